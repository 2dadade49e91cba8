// Package format opens model files, folders, archives and packages.
//
// A file is a catalogue: opening it lists its assets, and each one loads when it is wanted.
//
//	catalog, err := format.Open(ctx, "bat.pack", format.Options{})
//	for _, asset := range catalog.Assets {
//		model, err := asset.Load(ctx, nil)
//	}
//
// An error names the file, the place and the cause, and may be an [ErrCorrupt], an [ErrUnsupported] or an [ErrLimit].
// What does not stop a model from opening is in its Diagnostics.
package format

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"plinth/format/internal/doomsday/classic"
	"plinth/format/internal/doomsday/ded"
	"plinth/format/internal/doomsday/pack"
	"plinth/format/internal/fault"
	"plinth/format/internal/geometry"
	"plinth/format/internal/imagecodec"
	"plinth/format/internal/limit"
	"plinth/format/internal/reading"
	"plinth/format/internal/texture"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

// Options apply to a catalogue and to all that it loads. The zero value is the default.
type Options struct {
	// NoLimits lifts the limits on a file's size, triangles, an image's size, and how far a file may expand.
	NoLimits bool
	// Thorough also looks for the problems that do not come up in loading: keys that nothing reads, and what a
	// package relies on that the engine will not do.
	Thorough bool
	// StreamTextures leaves images of over 1024x1024 texels encoded, for a renderer to decode when a picture needs them: see
	// scene.Image.Stream. Damage that only decoding shows is then found late.
	StreamTextures bool
	// InstalledGames are files of game definitions to try when no open catalogue has any that fit an asset.
	InstalledGames []string
	// Retargeter carries over the clips of the files of animations that an asset lists. With none, they move the nodes
	// of the same names.
	Retargeter Retargeter
	// SparseTargets stores a morph target that moves few vertices as a list of those: see scene.Target's Vertices.
	// Without it, every target has offsets for all of its mesh's vertices, or for none.
	SparseTargets bool
}

func (o Options) limits() limit.Limits {
	if o.NoLimits {
		return limit.None()
	}
	return limit.Default()
}

// A Catalog lists what a file or a folder holds. It holds no file open.
type Catalog struct {
	Name string
	// Assets is empty for one that only serves others: packages of shaders or textures, or the game's definitions.
	Assets []*Asset
	// Diagnostics tell of the packages and archives inside it that could not be read.
	Diagnostics []scene.Diagnostic

	path        vfs.Path
	options     Options
	packages    []*pack.Package
	definitions []ded.Source
	origins     texture.Origins
}

// An Asset is a model that can be loaded, from any goroutine.
type Asset struct {
	// ID is unique in its catalogue: the identifier that a package gives it, or else its path.
	ID string
	// Title, unless it is empty, is a better name to show than the ID: a Quake III player's folder.
	Title string
	// Package is the title of the package that declares it, if any.
	Package string

	catalog  *Catalog
	limits   limit.Limits
	file     vfs.Path
	scene    *int
	declared *pack.Asset
	thing    *classic.Thing
	edited   *scene.Setup
	relinked map[string]vfs.Path
	aliases  []string // further IDs: those of a player's other files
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
	defer recoverAsError(target.String(), &err)
	s := scanner{context: ctx, limits: options.limits(), taken: map[string]bool{}}
	opened := target
	target, err = s.start(target)
	if err != nil {
		return nil, err
	}
	s.addThings()
	catalog = &Catalog{Name: target.Base(), Assets: s.assets, Diagnostics: s.report.Diagnostics, path: opened, options: options, packages: s.packages}
	if len(s.definitions) > 0 {
		catalog.definitions = []ded.Source{{Name: target.String(), Files: s.definitions}}
	}
	for _, asset := range s.assets {
		asset.catalog = catalog
	}
	if len(s.assets) == 0 && (s.firstFailure != nil || !catalog.ServesOthers()) {
		return nil, cmp.Or(s.firstFailure, catalog.noModel())
	}
	return catalog, nil
}

func (c *Catalog) noModel() error {
	return fault.Unsupported("%s: it holds no model file, and no package with a model asset", c.path)
}

// ServesOthers reports whether the catalogue has anything that another's assets may use: packages or game definitions.
func (c *Catalog) ServesOthers() bool { return len(c.packages)+len(c.definitions) > 0 }

// Stale reports whether a file that was read for the catalogue or its assets has changed on disk, or one that was
// looked for has appeared. Opening it again then gives something else.
func (c *Catalog) Stale() bool { return c.path.Stale() }

// Folders returns those in which a change can make the catalogue stale, the latest used first.
func (c *Catalog) Folders() []string { return c.path.Folders() }

// Find returns the asset with that ID or title, or for "" the first.
func (c *Catalog) Find(id string) (*Asset, error) {
	if len(c.Assets) == 0 {
		return nil, c.noModel()
	}
	var ids []string
	for _, asset := range c.Assets {
		if asset.ID == id || id == "" {
			return asset, nil
		}
		ids = append(ids, asset.ID)
	}
	if i := slices.IndexFunc(c.Assets, func(a *Asset) bool { return a.Title == id || slices.Contains(a.aliases, id) }); i >= 0 {
		return c.Assets[i], nil
	}
	return nil, fmt.Errorf("%s: there is no asset %q; it has %s", c.Name, id, strings.Join(ids, ", "))
}

// Relinked returns the same asset, loading with image files in the place of some textures. The keys are those of a
// diagnostic's Texture.
func (a *Asset) Relinked(files map[string]string) *Asset {
	copied, store := *a, vfs.NewStore(a.limits)
	copied.relinked = map[string]vfs.Path{}
	for texture, file := range files {
		copied.relinked[texture] = store.Disk(file)
	}
	return &copied
}

// IsImage reports whether a file's name is that of an image that can be a texture.
func IsImage(name string) bool {
	return slices.Contains(imagecodec.Extensions, strings.ToLower(filepath.Ext(name)))
}

// Load reads the asset's model and decodes its textures, but for those that Options.StreamTextures leaves encoded.
// Progress may be nil. A package's asset may use the packages and the game definitions of the other catalogues.
func (a *Asset) Load(ctx context.Context, progress Progress, others ...*Catalog) (model *scene.Model, err error) {
	defer recoverAsError(a.file.String(), &err)
	job := a.newJob(ctx)
	if progress != nil {
		job.Progress = progress
	}
	join := func(model, source *scene.Model, pairs []scene.BonePair) (*scene.Model, error) {
		return JoinWith(model, source, a.catalog.options.Retargeter, pairs)
	}
	tools := pack.Tools{Read: readModel, Join: join, Edited: a.edited}
	switch {
	case a.declared != nil:
		model, err = a.declared.Load(job, a.dependencies(ctx, others), tools)
	case a.thing != nil:
		model, err = a.thing.Load(job, a.dependencies(ctx, others).Definitions)
	default:
		model, err = readModel(job)
		if err == nil {
			pack.ApplySidecar(job, model, tools)
			geometry.ChooseSubmodels(model)
		}
	}
	if err != nil {
		return nil, err
	}
	if err := job.CheckTriangles("", geometry.TriangleCount(model)); err != nil { // with its attachments
		return nil, err
	}
	if err := geometry.CheckExtent(job, model); err != nil {
		return nil, err
	}
	if err := texture.Resolve(job, model, &a.catalog.origins); err != nil {
		return nil, err
	}
	geometry.Finish(model)
	if job.SparseTargets {
		geometry.CompactTargets(model)
	}
	if job.Thorough {
		pack.CheckMaps(job.Report, model)
	}
	model.Diagnostics = job.Diagnostics
	return model, nil
}

func (a *Asset) newJob(ctx context.Context) *reading.Job {
	job := reading.NewJob(ctx, a.file, a.limits)
	job.Thorough, job.StreamTextures = a.catalog.options.Thorough, a.catalog.options.StreamTextures
	job.SparseTargets = a.catalog.options.SparseTargets
	job.Relinked, job.Scene = a.relinked, a.scene
	return job
}

// Audit looks for faulty geometry in a model that the asset has loaded. It goes over every triangle, so it is apart from
// Load, and the model may be drawn meanwhile.
func (a *Asset) Audit(ctx context.Context, model *scene.Model) []scene.Diagnostic {
	job := reading.NewJob(ctx, a.file, a.limits)
	geometry.Audit(job, model)
	return job.Diagnostics
}

// recoverAsError is the last guard: a fault in a reader must not take the window, and its edits, with it.
func recoverAsError(file string, err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%s: a fault in Plinth stopped the reading: %v", file, cause)
	}
}
