package viewport

import (
	"fmt"
	"image"
	"math"
	"time"

	"plinth/renderer"
	"plinth/scene"
	"plinth/ui/internal/world"
)

// framedPoses is how many moments of a clip its preview is framed on.
const framedPoses = 6

// A ClipPreview plays one clip of a model on view in a small picture, and leaves the world as it is. It borrows a
// viewport's renderer and models.
type ClipPreview struct {
	main  *Viewport
	aside Viewport

	stage *world.World // nil while nothing is previewed
	began time.Time
	used  bool // in this frame
}

// NewClipPreview takes a viewport that has started.
func NewClipPreview(main *Viewport) *ClipPreview {
	return &ClipPreview{main: main, aside: Viewport{Renderer: main.Renderer, models: main.models, targets: map[int]*renderer.Target{}}}
}

// Draw returns the texture of the clip's present moment. The clip begins when it is first asked for, and loops.
func (p *ClipPreview) Draw(w *world.World, in *world.Instance, clip, side int) (texture uint32, err error) {
	p.used = true
	if p.stage == nil || p.stage.Active().Model != in.Model || p.stage.Active().Playback.Clip != clip {
		if err := p.begin(w, in, clip); err != nil {
			return 0, err
		}
	}
	seconds := 0.0
	if duration := in.Model.Clips[clip].Duration; duration > 0 {
		seconds = math.Mod(time.Since(p.began).Seconds(), duration)
	}
	if err := p.stage.Do(world.Seek{Seconds: seconds}); err != nil {
		return 0, err
	}
	p.main.rendererShared, p.aside.rendererShared = true, true
	p.aside.maps.Changed = true // the main viewport's Sharpen brings them, also for a clip that stands still
	target, err := p.aside.Preview(p.stage, image.Pt(side, side), 0, scene.DraftQuality)
	if err != nil || target == nil {
		return 0, err
	}
	return target.Texture(), p.aside.requestMaps()
}

func (p *ClipPreview) begin(w *world.World, in *world.Instance, clip int) error {
	p.stage, p.began = world.New(world.Config{Drawn: true}), time.Now()
	p.stage.Add(world.Content{Model: in.Model, Setup: in.Setup, Attachments: in.Attachments})
	framing := world.FramePoses{Always: true}
	for i := range framedPoses {
		framing.Poses = append(framing.Poses, []world.Command{world.Seek{Seconds: in.Model.Clips[clip].Duration * float64(i) / (framedPoses - 1)}})
	}
	return p.stage.Do(world.SetUpAxis{Axis: w.Up}, world.SetRootMotion{Motion: world.LockedRoot}, world.PlayClip{Clip: fmt.Sprint("@", clip)}, framing)
}

// Playing reports whether the latest frame had a preview, so that more frames are needed.
func (p *ClipPreview) Playing() bool { return p.stage != nil }

// EndFrame lets the model go, unless this frame has previewed it.
func (p *ClipPreview) EndFrame() {
	if !p.used && p.stage != nil {
		p.stage = nil
		p.main.key = frameKey{} // so that it is drawn, and then refined, afresh
		p.aside = Viewport{Renderer: p.aside.Renderer, models: p.aside.models, targets: p.aside.targets}
	}
	p.used = false
}

// Release frees the picture.
func (p *ClipPreview) Release() {
	for _, target := range p.aside.targets {
		target.Release()
	}
}
