package format

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/atomicfile"
	"plinth/format/internal/codec/dmf"
	"plinth/format/internal/codec/gltf"
	"plinth/format/internal/codec/iqm"
	"plinth/format/internal/codec/md5"
	"plinth/format/internal/codec/obj"
	"plinth/format/internal/codec/quake"
	"plinth/format/internal/codec/states"
	"plinth/format/internal/codec/stl"
	"plinth/format/internal/doomsday/pack"
	"plinth/format/internal/fault"
	"plinth/format/internal/geometry"
	"plinth/format/internal/imagecodec"
	"plinth/format/internal/limit"
	"plinth/format/internal/writing"
	"plinth/scene"
)

// A Target is a format that Save writes.
type Target struct {
	Title     string
	Extension string

	write     writing.Func
	quakeAxes bool
}

// Targets lists the formats of models that Save writes.
func Targets() []Target {
	return []Target{
		{"GLB", ".glb", gltf.Write, false},
		{"Doomsday", pack.Extension, pack.Write, true},
		{"DMF", ".dmf", dmf.Write, false},
		{"MD5", ".md5mesh", md5.Write, true},
		{"IQM", ".iqm", iqm.Write, true},
		{"MD3", ".md3", quake.WriteMD3, true},
		{"MD2", ".md2", quake.WriteMD2, true},
		{"OBJ", ".obj", obj.Write, false},
		{"STL", ".stl", stl.Write, false},
	}
}

// StateTargets lists the formats in which Save writes only a model's states.
func StateTargets() []Target {
	return []Target{{"JSON", ".json", states.WriteJSON, false}, {"three.js", ".mjs", states.WriteModule, false}}
}

// TargetFor returns the format that a file's name asks for.
func TargetFor(name string) (Target, error) {
	var known []string
	for _, target := range slices.Concat(Targets(), StateTargets()) {
		if base := filepath.Base(name); strings.EqualFold(filepath.Ext(base), target.Extension) && len(base) > len(target.Extension) {
			return target, nil
		}
		known = append(known, target.Extension)
	}
	readOnly := map[string]string{".mdl": "Quake's and Half-Life's MDL are read only; ", ".dmd": "DMD is read only; "}[strings.ToLower(filepath.Ext(name))]
	return Target{}, fault.Unsupported("%s: %sPlinth writes only files whose names end in %s", name, readOnly, strings.Join(known, ", "))
}

// An Animator poses models, for the formats that store poses in a way of their own. anim.Sampler is one.
type Animator interface {
	// Poses returns a function that poses the model by a clip, or for scene.None at rest.
	Poses(model *scene.Model) func(clip int, seconds float64) *scene.Pose
	// Still returns a part's mesh as posed. The caller may change its positions and its normals.
	Still(model *scene.Model, pose *scene.Pose, part scene.Part) scene.Mesh
}

// SaveOptions say how a model is saved.
type SaveOptions struct {
	// Animator and Looks are required. Only the meshes that Looks shows are written, with the materials that it gives them.
	Animator Animator
	Looks    *scene.MaterialState
	// FrameRate, unless 0, replaces each clip's own in the formats that have frames.
	FrameRate float64
	// Force lets any file be replaced, and Replace those that it lists.
	Force   bool
	Replace []string
}

// Saved tells what Save did.
type Saved struct {
	Files []string // the one that was asked for comes first
	// Losses are sentences about what the format could not hold.
	Losses []string
}

// An ExistsError lists the files that Save would have replaced. It matches fs.ErrExist.
type ExistsError struct{ Files []string }

func (e *ExistsError) Error() string {
	if len(e.Files) == 1 {
		return e.Files[0] + " exists already"
	}
	return writing.ListNames(e.Files) + " exist already"
}

func (e *ExistsError) Unwrap() error { return fs.ErrExist }

// Save writes a model in the format of the name's extension, with its textures and any other files beside it. If it
// fails, it has changed no file.
//
//	saved, err := format.Save(ctx, "bat.glb", model, format.SaveOptions{Animator: anim.Sampler{}, Looks: anim.NewMaterialState(model)})
func Save(ctx context.Context, name string, model *scene.Model, options SaveOptions) (Saved, error) {
	target, err := TargetFor(name)
	if err != nil {
		return Saved{}, err
	}
	job := writing.NewJob(ctx, name, options.Animator)
	job.Title = target.Title
	job.Source = model
	job.MaterialState = options.Looks
	job.Rate = options.FrameRate
	data, err := target.run(job)
	if err != nil {
		return Saved{}, fmt.Errorf("%s cannot be written: %w", name, err)
	}

	warnOfLeftovers(job, target)
	saved := Saved{Files: []string{name}, Losses: job.Losses}
	var files []atomicfile.File
	for _, file := range job.Files {
		if path := filepath.Join(job.Folder, file.Name); !holdsAlready(path, file) {
			files = append(files, atomicfile.Bytes(path, file.Data))
			saved.Files = append(saved.Files, path)
		}
	}
	taken := slices.DeleteFunc(slices.Clone(saved.Files), func(path string) bool {
		_, err := os.Lstat(path)
		return err != nil || slices.Contains(options.Replace, path)
	})
	if len(taken) > 0 && !options.Force {
		return Saved{}, &ExistsError{taken}
	}
	if err := ctx.Err(); err != nil {
		return Saved{}, err
	}
	// The model comes last, so that whoever sees it finds the rest.
	if err := atomicfile.WriteAll(append(files, atomicfile.Bytes(name, data))...); err != nil {
		return Saved{}, err
	}
	return saved, nil
}

func (t Target) run(job *writing.Job) (data []byte, err error) {
	defer func() { // a fault in a writer must not take the window, and its edits, with it
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a fault in Plinth stopped the writing: %v", cause)
		}
	}()
	if info, err := os.Stat(job.Folder); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("there is no folder %s", job.Folder)
	}
	job.Source, err = withPixels(job.Source)
	if err != nil {
		return nil, err
	}
	axes, model := mgl32.Ident4(), job.Source
	if t.quakeAxes {
		axes = geometry.QuakeAxes()
	}
	switch {
	case t.Extension == ".json" || t.Extension == ".mjs", t.Extension == ".dmf" && dmf.KeepsAll(model):
	case t.Extension == pack.Extension && len(model.Passes) > 0 && model.Game != nil:
		model = pack.Declared(model, job.MaterialState)
	default:
		model = job.VisibleModel()
	}
	job.SetModel(model, axes)
	return t.write(job)
}

// warnOfLeftovers tells of the side files of an earlier export that would load with this one. They are not Save's to remove.
func warnOfLeftovers(job *writing.Job, target Target) {
	kinds := map[string][]string{".md5mesh": {".md5anim"}, ".md3": {".skin", ".cfg", ".shader"}}[target.Extension]
	entries, _ := os.ReadDir(job.Folder)
	var left []string
	for _, entry := range entries {
		name := entry.Name()
		ours := slices.ContainsFunc(job.Files, func(f writing.File) bool { return f.Name == name })
		if !ours && strings.HasPrefix(name, job.Stem+"_") && slices.Contains(kinds, filepath.Ext(name)) {
			left = append(left, name)
		}
	}
	if len(left) > 0 {
		job.ReportLoss("files that are not of this export lie beside it, and will load with it: %s", writing.ListNames(left))
	}
}

// holdsAlready reports whether a side file is there as it should be, so that it need not be replaced.
func holdsAlready(path string, file writing.File) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > limit.Default().FileBytes {
		return false
	}
	data, err := os.ReadFile(path)
	if err != nil || file.Image == nil || bytes.Equal(data, file.Data) {
		return err == nil && bytes.Equal(data, file.Data)
	}
	pixels, err := (&imagecodec.Decoder{Limits: limit.Default()}).Decode(data)
	return err == nil && pixels.Rect == file.Image.Pixels.Rect && bytes.Equal(pixels.Pix, file.Image.Pixels.Pix)
}
