package pack

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/script"
	"plinth/format/internal/geometry"
	"plinth/format/internal/reading"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

var (
	unattached    = reading.Error("attachment-unreadable", "Correct the attach block; the model shows without it.")
	unjoined      = reading.Error("animations-unreadable", "Correct the list of animations.")
	hiddenUnknown = reading.Warning("hidden-unknown", "Use the exact name of a mesh or of its node, or @N.")
)

// surfaceKeys begins in the order of scene.MapKind.
var surfaceKeys = []string{"diffuseUV", "normalUV", "specularUV", "emissiveUV", "lightUV", "heightUV", "opacity"}

// readSetup needs no model. It also returns the timelines that have names.
func readSetup(top block) (setup scene.Setup, timelines []*scene.Timeline) {
	setup.States, timelines = readStates(top.inner("animation"))
	setup.Hidden, setup.Animations = top.texts("hidden"), top.texts("animations")
	setup.Scenarios = readScenarios(top.inner(scenariosBlock))
	setup.Retargets = readRetargets(top)
	setup.Deformers = readDeformers(top.inner("deform"))
	for pair := range slices.Chunk(top.texts("relink"), 2) {
		if len(pair) < 2 {
			top.report.Add(badValue, top.whereIs("relink"), "relink has no image for the texture %q", pair[0])
		} else {
			setup.Relinks = append(setup.Relinks, scene.Relink{Texture: pair[0], Path: pair[1]})
		}
	}
	for _, b := range top.ofKind("attach") {
		setup.Attachments = append(setup.Attachments, scene.Attachment{
			Name: b.name, Path: b.text("path", ""), Node: b.text("node", ""),
			Offset: b.vector("offset", mgl32.Vec3{}), Turn: b.vector("turn", mgl32.Vec3{}), Scale: float32(b.within("scale", 1, 1e-6, 1e6)),
		})
	}
	isSurface := func(r *script.Record) bool { return !strings.EqualFold(r.Kind, "variant") && hasAny(r, surfaceKeys) }
	for _, b := range top.inner("material").descendants(isSurface, false) {
		if surface := readSurface(b); surface != scene.NewSurface(b.name) {
			setup.Surfaces = append(setup.Surfaces, surface)
		}
	}
	return setup, timelines
}

func readSurface(b block) scene.Surface {
	surface := scene.NewSurface(b.name)
	surface.Opacity = b.within("opacity", 1, 0, 1)
	set := func(key string, absent int) int {
		return int(math.Round(b.within(key, float64(absent), scene.None, scene.MaxUVSets-1)))
	}
	surface.UVSets[scene.NormalMap] = set("heightUV", scene.None)
	for kind := range surface.UVSets {
		surface.UVSets[kind] = set(surfaceKeys[kind], surface.UVSets[kind])
	}
	return surface
}

// addSetup reads the keys that an artist can edit, and applies those that change the model.
func (l *assetLoader) addSetup() {
	setup, timelines := readSetup(l.top)
	applied := cmp.Or(l.tools.Edited, &setup)
	for _, name := range within(l, setup.Animations, maxFiles, "files of animations") {
		l.addClips(name, applied.BonePairs(name))
	}
	for _, attachment := range within(l, applied.Attachments, maxFiles, "attachments") {
		l.attach(attachment)
	}
	for _, surface := range applied.Surfaces {
		l.addSurface(surface)
	}
	l.relink(applied.Relinks)
	if l.top.Member("animation") == nil {
		setup.States = l.model.States // those that its format gives it
	}
	l.model.Setup, l.model.Timelines, l.model.Declaration = setup, timelines, l.asset.Package.document.Text()
	l.checkStates()
	for _, ref := range setup.Hidden {
		if len(l.model.MeshesNamed(ref)) == 0 {
			l.job.Add(hiddenUnknown, l.top.whereIs("hidden"), "the model has no mesh %q%s", ref, l.suggestMesh(ref))
		}
	}
}

// findSideFile looks for a further file of the asset.
func (l *assetLoader) findSideFile(b block, key, name string) (vfs.Path, bool) {
	folders, relative := l.searchPath(l.asset.Package.document, b, key, name)
	for _, folder := range folders {
		if file, found := folder.Absolute(relative); found {
			return file, true
		}
		if file, found := folder.Find(relative); found {
			return file, true
		}
	}
	return vfs.Path{}, false
}

// readSideModel reads a further model file of the asset. It returns nil once it has reported why it cannot.
func (l *assetLoader) readSideModel(problem reading.Problem, b block, key, name string) *scene.Model {
	file, found := l.findSideFile(b, key, name)
	if !found {
		l.job.Add(problem, b.whereIs(key), "the model file %q is not there", name)
		return nil
	}
	job := l.job.For(file)
	job.Engine, job.Scene = false, nil
	model, err := l.tools.Read(job)
	if err != nil {
		l.job.Add(problem, b.whereIs(key), "%v", err)
	}
	return model
}

func (l *assetLoader) relink(links []scene.Relink) {
	files := map[string]vfs.Path{}
	for _, link := range links {
		if file, found := l.findSideFile(l.top, "path", link.Path); found {
			files[link.Texture] = file
		} else {
			l.job.Add(badValue, l.top.whereIs("relink"), "the image %q, which stands for the texture %q, is not there", link.Path, link.Texture)
		}
	}
	maps.Copy(files, l.job.Relinked)
	l.job.Relinked = files
}

func (l *assetLoader) attach(attachment scene.Attachment) {
	b := l.top.inner(attachment.Name)
	if b.Member("path") == nil { // it is not saved yet, or has none
		b = l.top
	}
	node := scene.None
	if attachment.Node != "" {
		node = l.model.FindNode(attachment.Node)
		if node == scene.None {
			l.job.Add(unknownNode, b.whereIs("node"), "the model has no node %q%s", attachment.Node, l.suggestNode(attachment.Node))
			return
		}
	}
	if other := l.readSideModel(unattached, b, "path", attachment.Path); other != nil {
		geometry.Attach(l.model, other, attachment, node)
	}
}

// meshesOf takes the name of a mesh or, failing that, of a material of the model's own.
func (l *assetLoader) meshesOf(name string) []int {
	meshes := l.model.MeshesNamed(name)
	if len(meshes) > 0 || l.model.Game != nil {
		return meshes
	}
	for mesh := range l.model.Meshes {
		if l.model.MaterialOf(mesh, scene.None).Name == name {
			meshes = append(meshes, mesh)
		}
	}
	return meshes
}

// change gives a mesh materials of its own, and hands each to a function: its own one, and those of its skins.
func (l *assetLoader) change(mesh int, change func(*scene.Material)) {
	uses := []*int{&l.model.Meshes[mesh].Material}
	for i := range l.model.Variants {
		if l.model.Game == nil || i == 0 { // a package's other variants have their own keys
			l.model.Variants[i].Materials = slices.Clone(l.model.Variants[i].Materials)
			uses = append(uses, &l.model.Variants[i].Materials[mesh])
		}
	}
	copies := map[int]int{}
	for _, use := range uses {
		if _, made := copies[*use]; !made {
			material := l.model.Materials[*use]
			change(&material)
			copies[*use] = len(l.model.Materials)
			l.model.Materials = append(l.model.Materials, material)
		}
		*use = copies[*use]
	}
}

func (l *assetLoader) addSurface(surface scene.Surface) {
	where := l.top.where()
	if b := l.top.inner("material").inner(surface.Mesh); b.Record != nil {
		where = b.whereFirst()
	}
	meshes := l.meshesOf(surface.Mesh)
	if len(meshes) == 0 && l.model.Game == nil { // a package's material block has said so
		l.job.Add(unknownMesh, where, "the model has no mesh %q%s", surface.Mesh, l.suggestMesh(surface.Mesh))
	}
	for _, mesh := range meshes {
		l.change(mesh, func(material *scene.Material) { l.adjust(material, mesh, surface, where) })
	}
}

func (l *assetLoader) adjust(material *scene.Material, mesh int, surface scene.Surface, where string) {
	if surface.Opacity < 1 {
		material.Color[3], material.Alpha = material.Color[3]*float32(surface.Opacity), scene.Blend
	}
	for kind, set := range surface.UVSets {
		if count := len(l.model.Meshes[mesh].UVs); set >= count {
			l.job.Add(badValue, where, "%s is %d, but the mesh %q has %d UV sets, counted from 0", surfaceKeys[kind], set, l.model.MeshName(mesh), count)
		} else if set != scene.None {
			material.Maps[kind].UVSet = set
		}
	}
}
