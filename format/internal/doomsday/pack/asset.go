package pack

import (
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/script"
	"plinth/format/internal/doomsday/info"
	"plinth/format/internal/fault"
	"plinth/format/internal/geometry"
	"plinth/format/internal/reading"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

var pathWithoutBlock = reading.Warning("path-without-block", `Write it inside a block, as in material.@0 { diffuseMap = "x.png" }.`)

// Tools are what an asset needs from outside to load.
type Tools struct {
	Read func(*reading.Job) (*scene.Model, error)
	// Join adds the clips of one model to a copy of another.
	Join func(model, source *scene.Model, pairs []scene.BonePair) (*scene.Model, error)
	// Edited, if set, has the attachments, the surfaces and the bone maps to apply in the place of those that are declared.
	Edited *scene.Setup
}

// An assetLoader applies one asset's keys to its model.
type assetLoader struct {
	asset *Asset
	top   block
	job   *reading.Job
	model *scene.Model
	tools Tools
	*packageSet
	shaders *shaderLibrary // once a pass has asked for one
	// fileParts are the model's before it was flattened.
	fileParts []scene.Part
	// compared counts the names that suggestions have gone through.
	compared int
}

func (a *Asset) assetLoader(job *reading.Job, dependencies Dependencies, tools Tools) *assetLoader {
	job.Keep(a.Package.Report.Diagnostics...)
	return &assetLoader{asset: a, top: block{a.record, a.ID, job.Report}, job: job, tools: tools, packageSet: newPackageSet(a.Package, dependencies, job.Report)}
}

// Load reads the asset's model file, and applies the asset to it. The job's file is set here.
func (a *Asset) Load(job *reading.Job, dependencies Dependencies, tools Tools) (*scene.Model, error) {
	l := a.assetLoader(job, dependencies, tools)
	var err error
	job.File, err = l.modelFile()
	if err != nil {
		return nil, err
	}
	job.Engine = true
	l.model, err = tools.Read(job)
	if err != nil {
		return nil, err
	}
	l.model.Name, l.model.AssetID = a.ID, a.ID
	l.addGameKeys()
	l.addReflections()
	l.orient()
	if job.Thorough {
		l.checkNodes()
	}
	l.flatten()
	variants := l.variants()
	l.addPasses(variants)
	l.addMaterials(variants)
	l.model.States = nil
	l.addSetup()
	l.addTiming(dependencies.Definitions)
	if job.Thorough {
		l.checkKeys()
		l.checkEngine()
	}
	return l.model, nil
}

func (l *assetLoader) modelFile() (vfs.Path, error) {
	name := l.top.text("path", "")
	if name == "" {
		return vfs.Path{}, fault.Corrupt("%s: the asset %s has no path to its model file", l.top.where(), l.asset.ID)
	}
	folders, relative := l.searchPath(l.asset.Package.document, l.top, "path", name)
	for _, folder := range folders {
		if file, found := folder.Find(relative); found {
			return file, nil
		}
	}
	return vfs.Path{}, fault.Missing("%s: the model file %q is not in the package", l.top.whereIs("path"), name)
}

// searchPath returns the folders that a block's path may be relative to, in the order to try them, and the path
// from there.
func (l *assetLoader) searchPath(document *info.Document, b block, key, name string) (folders []vfs.Path, relative string) {
	if rest, found := strings.CutPrefix(name, "/packs/"); found {
		id, inside, _ := strings.Cut(rest, "/")
		if other := l.find(id, b.whereIs(key)); other != nil {
			return []vfs.Path{other.Folder}, inside
		}
		return []vfs.Path{l.asset.Package.Folder}, name
	}
	if b.Place.File == "" {
		l.job.Add(pathWithoutBlock, b.whereIs(key), "the game cannot find a file that is named by a one-line dotted key")
	}
	places := append(slices.Clone(b.Inherited), b.Place)
	slices.Reverse(places)
	for _, place := range append(places, b.Member(key).Place) {
		if file, known := document.Files[place.File]; known && !slices.Contains(folders, file.Dir()) {
			folders = append(folders, file.Dir())
		}
	}
	if len(folders) == 0 { // a script made it
		folders = []vfs.Path{l.asset.Package.Folder}
	}
	return folders, name
}

func (l *assetLoader) orient() {
	front, up := l.top.vector("front", mgl32.Vec3{0, 0, 1}), l.top.vector("up", mgl32.Vec3{0, 1, 0})
	facing := scene.Facing(front, up)
	if !(mgl32.Abs(facing.Det()) > 1e-6) {
		l.job.Add(badValue, l.top.whereIs("front"), "front and up must be two different directions, so both are ignored")
		facing = mgl32.Ident4()
	}
	if l.top.flag("mirror", false) {
		facing = mgl32.Scale3D(-1, 1, 1).Mul4(facing)
	}
	origin := facing.Mat3().Mul3(l.model.Orientation.Mat3().Inv())
	l.model.Origin = geometry.Widen(origin.Mul3x1(geometry.Narrow(l.model.Origin)))
	l.model.Orientation = facing
}

// flatten draws each mesh once, and one without bones from its raw vertices, as the engine does.
func (l *assetLoader) flatten() {
	parts := make([]scene.Part, len(l.model.Meshes))
	for mesh := range parts {
		parts[mesh] = scene.Part{Mesh: mesh, Node: scene.None, Skin: scene.None}
	}
	for _, part := range slices.Backward(l.model.Parts) {
		parts[part.Mesh].Skin = part.Skin
	}
	l.model.Parts, l.fileParts = parts, l.model.Parts
}

func isScript(r *script.Record) bool { return r.Kind == "script" }
