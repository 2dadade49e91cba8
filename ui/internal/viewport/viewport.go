// Package viewport draws a world. The window and the headless commands both go through it.
package viewport

import (
	"image"
	"slices"

	"plinth/renderer"
	"plinth/scene"
	"plinth/ui/internal/typeface"
	"plinth/ui/internal/world"
)

// A Viewport owns the renderer, the models on the GPU and the render targets. Its zero value is ready to Prepare models;
// the rest needs a current context, and Start.
type Viewport struct {
	Renderer *renderer.Renderer
	Stats    renderer.Stats // of the latest picture
	Scale    float32        // of lines and labels; 0 counts as 1
	// CatchShadows is renderer.Frame's.
	CatchShadows bool

	models  map[*scene.Model]*renderer.Model
	uploads map[*renderer.Upload]bool // under way
	targets map[int]*renderer.Target  // by samples
	sheets  map[string]sheet
	figure  renderer.Instance // it has no model until it is first shown

	// What was drawn last.
	key     frameKey
	refined bool
	maps    mapRequests
	// rendererShared says that another viewport has drawn with the renderer since.
	rendererShared bool
	instances      []instanceCache
	frame          renderer.Frame // kept for its memory
}

// A frameKey is all but the instances that decides what a target shows.
type frameKey struct {
	view        scene.View
	size        image.Point
	samples     int
	quality     scene.Quality // that it was drawn at, which may be below the view's
	progressive bool
}

// Start makes the renderer.
func (v *Viewport) Start() (err error) {
	v.models, v.targets, v.sheets = map[*scene.Model]*renderer.Model{}, map[int]*renderer.Target{}, map[string]sheet{}
	v.uploads = map[*renderer.Upload]bool{}
	v.Renderer, err = renderer.New()
	v.Renderer.SetFontFinder(new(typeface.Finder).Find)
	if err != nil {
		return err
	}
	return v.applyTextureBudget()
}

// Release frees all that the viewport has on the GPU.
func (v *Viewport) Release() {
	v.ReleaseUnused()
	for upload := range v.uploads {
		upload.Release()
	}
	v.figure.Model.Release()
	for _, target := range v.targets {
		target.Release()
	}
	for _, kept := range v.sheets {
		kept.target.Release()
	}
	v.Renderer.Release()
}

// ReleaseUnused frees the models that none of these worlds has.
func (v *Viewport) ReleaseUnused(worlds ...*world.World) {
	for model, uploaded := range v.models {
		shows := func(in *world.Instance) bool { return in.Model == model }
		if slices.ContainsFunc(worlds, func(w *world.World) bool { return slices.ContainsFunc(w.Instances, shows) }) {
			continue
		}
		uploaded.Release()
		delete(v.models, model)
		v.invalidateSheets()
		v.key, v.instances, v.frame.Instances = frameKey{}, nil, nil // so that the model's memory goes too
	}
}

// Model returns an instance's, as the GPU has it.
func (v *Viewport) Model(in *world.Instance) *renderer.Model { return v.models[in.Model] }

// Statistics returns those of the latest picture.
func (v *Viewport) Statistics() renderer.Stats { return v.Stats }

func (v *Viewport) samePoses(w *world.World) bool {
	return slices.EqualFunc(v.instances, w.Instances, instanceCache.isFor)
}

// Stale reports whether the world has changed since it was last drawn, at any number of samples.
func (v *Viewport) Stale(w *world.World, size image.Point) bool {
	return frameKey{w.View, size, v.key.samples, v.key.quality, v.key.progressive} != v.key || !v.samePoses(w)
}

// Draw returns the world's picture. It draws only if that has changed.
func (v *Viewport) Draw(w *world.World, size image.Point, samples int) (*renderer.Target, error) {
	return v.DrawAtMost(w, size, samples, scene.HighQuality)
}

// Refine takes the latest picture one step toward high quality.
func (v *Viewport) Refine() (err error) {
	if v.rendererShared { // it has lost what was accumulated
		v.refined = true
		return nil
	}
	if arrived, err := v.mapsForRefining(); !arrived {
		return err
	}
	v.refined, err = v.Renderer.Refine(v.targets[v.key.samples], &v.frame)
	return err
}

// Refined reports whether Refine has nothing left to do.
func (v *Viewport) Refined() bool { return v.refined }

// DrawAtMost is Draw with a limit on the quality.
func (v *Viewport) DrawAtMost(w *world.World, size image.Point, samples int, limit scene.Quality) (*renderer.Target, error) {
	return v.draw(w, frameKey{w.View, size, samples, min(w.View.Quality, limit), false})
}

// Preview is DrawAtMost for a window. It waits for no map, and Sharpen brings those that it lacks.
func (v *Viewport) Preview(w *world.World, size image.Point, samples int, limit scene.Quality) (*renderer.Target, error) {
	return v.draw(w, frameKey{w.View, size, samples, min(w.View.Quality, limit), true})
}

func (v *Viewport) draw(w *world.World, key frameKey) (target *renderer.Target, err error) {
	size, samples := key.size, key.samples
	target = v.targets[samples]
	samePoses := v.samePoses(w) && !v.maps.Changed
	if key == v.key && samePoses {
		return target, nil
	}
	before := v.key.view
	v.key = key // also when it fails, so that one failure is reported once
	v.refined, v.maps.Changed = true, false
	if err := v.collectInstances(w); err != nil {
		return nil, err
	}
	target, err = v.targetFor(size, samples)
	if err != nil {
		return nil, err
	}
	v.maps.noteFrame(key.progressive)
	v.frame.Scale, v.frame.Progressive = v.Scale, key.progressive
	v.frame.HideWipeLine = key.progressive // the window draws its own, clear of the toolbar
	v.frame.Quality, v.frame.CatchShadows = key.quality, v.CatchShadows
	v.frame.SamePose = samePoses && !v.rendererShared && before.Show == w.View.Show && before.Floor == w.View.Floor &&
		before.Background == w.View.Background && before.Camera.FirstPerson == w.View.Camera.FirstPerson
	v.addStudies(w)
	v.rendererShared = false
	v.Stats, err = v.Renderer.Draw(target, &v.frame)
	v.refined = err != nil || key.quality == scene.HighQuality
	return target, err
}

func (v *Viewport) targetFor(size image.Point, samples int) (target *renderer.Target, err error) {
	if v.targets[samples].Size() != size {
		v.targets[samples].Release()
		v.targets[samples], err = renderer.NewTarget(size.X, size.Y, samples)
	}
	return v.targets[samples], err
}

// WarmUp does what a first picture needs apart from its models, while those load: it makes the target, and has the driver
// start its shader compiler on one pixel of the backdrop. Whatever fails here fails again in Draw, which reports it.
func (v *Viewport) WarmUp(view scene.View, size image.Point, samples int) {
	_, _ = v.targetFor(size, samples)
	if pixel, err := renderer.NewTarget(1, 1, samples); err == nil {
		view.Quality = scene.DraftQuality
		_, _ = v.Renderer.Draw(pixel, &renderer.Frame{View: view})
		pixel.Release()
	}
}
