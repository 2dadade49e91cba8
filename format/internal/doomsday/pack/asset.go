package pack

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/script"
	"plinth/format/internal/geometry"
	"plinth/format/internal/reading"
	"plinth/scene"
)

// Tools are what an asset needs from outside to load.
type Tools struct {
	Read func(*reading.Job) (*scene.Model, error)
	// Join adds the clips of one model to a copy of another.
	Join func(model, source *scene.Model, pairs []scene.BonePair) (*scene.Model, error)
	// Edited, if set, has the attachments, the surfaces and the bone maps to apply in the place of those that are declared.
	Edited *scene.Setup
}

// An assetLoader is what the steps share that apply one asset's keys to its model. Each step is a type that embeds it.
type assetLoader struct {
	asset   *Asset
	top     block
	job     *reading.Job
	model   *scene.Model
	paths   *pathResolver
	shaders *shaderLibrary
	suggest *suggester
}

func (a *Asset) assetLoader(job *reading.Job, dependencies Dependencies) *assetLoader {
	job.Keep(a.Package.Report.Diagnostics...)
	paths := &pathResolver{own: a.Package, packages: newPackageSet(a.Package, dependencies, job.Report), report: job.Report}
	return &assetLoader{asset: a, top: block{a.record, a.ID, job.Report}, job: job, paths: paths, shaders: &shaderLibrary{job: job, paths: paths}}
}

func (l *assetLoader) setModel(model *scene.Model) {
	model.AssetID = l.asset.ID
	l.model = model
	l.suggest = &suggester{model: model}
}

// Load reads the asset's model file, and applies the asset to it. The job's file is set here.
func (a *Asset) Load(job *reading.Job, dependencies Dependencies, tools Tools) (*scene.Model, error) {
	l := a.assetLoader(job, dependencies)
	file, err := l.paths.modelFile(l.top)
	job.File = file
	if err != nil {
		return nil, err
	}
	job.Engine = true
	model, err := tools.Read(job)
	if err != nil {
		return nil, err
	}
	model.Name = a.ID
	l.setModel(model)
	game, materials, engine := gameLoader{l}, materialLoader{l}, engineChecker{l}
	game.addKeys()
	game.addReflections()
	l.orient()
	if job.Thorough {
		engine.checkNodes()
	}
	l.flatten()
	variants := materials.variants()
	passLoader{l}.addPasses(variants)
	materials.addMaterials(variants)
	model.States = nil
	setupLoader{l, tools}.addSetup()
	game.addTiming(dependencies.Definitions)
	if job.Thorough {
		checkKeys(l)
		engine.check()
	}
	return model, nil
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
	l.suggest.fileParts = l.model.Parts
	l.model.Parts = parts
}

func isScript(r *script.Record) bool { return r.Kind == "script" }
