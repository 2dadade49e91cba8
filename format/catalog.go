// Package format opens model files, folders, archives and packages.
//
// A file is a catalogue: opening it lists its assets, and each one loads when it is wanted.
//
//	catalog, err := format.Open(ctx, "bat.pack", format.Options{})
//	for _, asset := range catalog.Assets {
//		model, err := asset.Load(ctx, nil)
//	}
//
// An error names the file, the place and the cause. What does not stop a model from opening is in its Diagnostics.
package format

import (
	"context"
	"fmt"
	"io/fs"
	"strings"

	"plinth/format/internal/geometry"
	"plinth/format/internal/limit"
	"plinth/format/internal/pack"
	"plinth/format/internal/reading"
	"plinth/format/internal/texture"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

// Options apply to a catalogue and to all that it loads. The zero value is the default.
type Options struct {
	// NoLimits lifts the limits on a file's size, triangles, an image's size and bytes unpacked.
	NoLimits bool
}

func (o Options) limits() limit.Limits {
	if o.NoLimits {
		return limit.None()
	}
	return limit.Default()
}

// A Catalog lists what a file or a folder holds. It holds no file open.
type Catalog struct {
	Name   string
	Assets []*Asset // at least one
	// Diagnostics tell of the packages and archives inside it that could not be read.
	Diagnostics []scene.Diagnostic
}

// An Asset is a model that can be loaded, from any goroutine.
type Asset struct {
	// ID is unique in its catalogue: the identifier that a package gives it, or else its path.
	ID string
	// Package is the title of the package that declares it, if any.
	Package string

	limits   limit.Limits
	file     vfs.Path
	scene    *int
	declared *pack.Asset
}

// Progress takes the step in hand and how much is done, from 0 to 1. It may be called from several goroutines.
type Progress func(step string, done float64)

// Open lists the assets of a file or folder on this computer.
func Open(ctx context.Context, name string, options Options) (*Catalog, error) {
	return open(ctx, vfs.NewStore(options.limits()).Disk(name), options)
}

// OpenFS lists the assets of a file or folder in a file system, such as an embedded one.
func OpenFS(ctx context.Context, files fs.FS, name string, options Options) (*Catalog, error) {
	return open(ctx, vfs.NewStore(options.limits()).Embedded(files, name), options)
}

func open(ctx context.Context, target vfs.Path, options Options) (catalog *Catalog, err error) {
	defer refuseToPanic(target.String(), &err)
	s := scanner{context: ctx, limits: options.limits(), taken: map[string]bool{}}
	if target, err = s.start(target); err != nil {
		return nil, err
	}
	if len(s.assets) == 0 {
		if s.firstFailure != nil {
			return nil, s.firstFailure
		}
		return nil, fmt.Errorf("%s: it holds no model file, and no package with a model asset", target)
	}
	return &Catalog{Name: target.Base(), Assets: s.assets, Diagnostics: s.report.Diagnostics}, nil
}

// Find returns the asset with that ID, or for "" the first.
func (c *Catalog) Find(id string) (*Asset, error) {
	var ids []string
	for _, asset := range c.Assets {
		if asset.ID == id || id == "" {
			return asset, nil
		}
		ids = append(ids, asset.ID)
	}
	return nil, fmt.Errorf("%s: there is no asset %q; it has %s", c.Name, id, strings.Join(ids, ", "))
}

// Load reads the asset's model and decodes its textures. Progress may be nil.
func (a *Asset) Load(ctx context.Context, progress Progress) (model *scene.Model, err error) {
	defer refuseToPanic(a.file.String(), &err)
	job := reading.NewJob(ctx, a.file, a.limits)
	if job.Scene = a.scene; progress != nil {
		job.Progress = progress
	}
	if a.declared != nil {
		model, err = a.declared.Load(job, readModel)
	} else {
		model, err = readModel(job)
	}
	if err != nil {
		return nil, err
	}
	if err := texture.Resolve(job, model); err != nil {
		return nil, err
	}
	geometry.Finish(model)
	model.Diagnostics = job.Diagnostics
	return model, nil
}

// refuseToPanic is the last guard: a fault in a reader must not take the window, and its edits, with it.
func refuseToPanic(file string, err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%s: a fault in Plinth stopped the reading: %v", file, cause)
	}
}
