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
func (d *dresser) addSetup() {
	setup, timelines := readSetup(d.top)
	applied := cmp.Or(d.tools.Edited, &setup)
	for _, name := range within(d, setup.Animations, mostFiles, "files of animations") {
		d.addClips(name)
	}
	for _, attachment := range within(d, applied.Attachments, mostFiles, "attachments") {
		d.attach(attachment)
	}
	for _, surface := range applied.Surfaces {
		d.addSurface(surface)
	}
	d.relink(applied.Relinks)
	if d.top.Member("animation") == nil {
		setup.States = d.model.States // those that its format gives it
	}
	d.model.Setup, d.model.Timelines, d.model.Declaration = setup, timelines, d.asset.Package.document.Text()
	d.checkStates()
	for _, ref := range setup.Hidden {
		if len(d.model.MeshesNamed(ref)) == 0 {
			d.job.Add(hiddenUnknown, d.top.whereIs("hidden"), "the model has no mesh %q%s", ref, d.nearMesh(ref))
		}
	}
}

// findBeside looks for a further file of the asset.
func (d *dresser) findBeside(b block, key, name string) (vfs.Path, bool) {
	folders, relative := d.searchPath(d.asset.Package.document, b, key, name)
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

// readBeside reads a further model file of the asset. It returns nil once it has reported why it cannot.
func (d *dresser) readBeside(problem reading.Problem, b block, key, name string) *scene.Model {
	file, found := d.findBeside(b, key, name)
	if !found {
		d.job.Add(problem, b.whereIs(key), "the model file %q is not there", name)
		return nil
	}
	job := d.job.For(file)
	job.Engine, job.Scene = false, nil
	model, err := d.tools.Read(job)
	if err != nil {
		d.job.Add(problem, b.whereIs(key), "%v", err)
	}
	return model
}

func (d *dresser) relink(links []scene.Relink) {
	files := map[string]vfs.Path{}
	for _, link := range links {
		if file, found := d.findBeside(d.top, "path", link.Path); found {
			files[link.Texture] = file
		} else {
			d.job.Add(badValue, d.top.whereIs("relink"), "the image %q, which stands for the texture %q, is not there", link.Path, link.Texture)
		}
	}
	maps.Copy(files, d.job.Relinked)
	d.job.Relinked = files
}

func (d *dresser) addClips(name string) {
	if source := d.readBeside(unjoined, d.top, "animations", name); source != nil {
		joined, err := d.tools.Join(d.model, source)
		if err != nil {
			d.job.Add(unjoined, d.top.whereIs("animations"), "%v", err)
			return
		}
		d.job.Keep(joined.Diagnostics...)
		d.model.Clips = joined.Clips
	}
}

func (d *dresser) attach(attachment scene.Attachment) {
	b := d.top.inner(attachment.Name)
	if b.Member("path") == nil { // it is not saved yet, or has none
		b = d.top
	}
	node := scene.None
	if attachment.Node != "" {
		node = d.model.FindNode(attachment.Node)
		if node == scene.None {
			d.job.Add(unknownNode, b.whereIs("node"), "the model has no node %q%s", attachment.Node, d.nearNode(attachment.Node))
			return
		}
	}
	if other := d.readBeside(unattached, b, "path", attachment.Path); other != nil {
		geometry.Attach(d.model, other, attachment, node)
	}
}

// meshesOf takes the name of a mesh or, failing that, of a material of the model's own.
func (d *dresser) meshesOf(name string) []int {
	meshes := d.model.MeshesNamed(name)
	if len(meshes) > 0 || d.model.Game != nil {
		return meshes
	}
	for mesh := range d.model.Meshes {
		if d.model.MaterialOf(mesh, scene.None).Name == name {
			meshes = append(meshes, mesh)
		}
	}
	return meshes
}

// change gives a mesh materials of its own, and hands each to a function: its own one, and those of its skins.
func (d *dresser) change(mesh int, change func(*scene.Material)) {
	uses := []*int{&d.model.Meshes[mesh].Material}
	for i := range d.model.Variants {
		if d.model.Game == nil || i == 0 { // a package's other variants have their own keys
			d.model.Variants[i].Materials = slices.Clone(d.model.Variants[i].Materials)
			uses = append(uses, &d.model.Variants[i].Materials[mesh])
		}
	}
	copies := map[int]int{}
	for _, use := range uses {
		if _, made := copies[*use]; !made {
			material := d.model.Materials[*use]
			change(&material)
			copies[*use], d.model.Materials = len(d.model.Materials), append(d.model.Materials, material)
		}
		*use = copies[*use]
	}
}

func (d *dresser) addSurface(surface scene.Surface) {
	where := d.top.where()
	if b := d.top.inner("material").inner(surface.Mesh); b.Record != nil {
		where = b.whereFirst()
	}
	meshes := d.meshesOf(surface.Mesh)
	if len(meshes) == 0 && d.model.Game == nil { // a package's material block has said so
		d.job.Add(unknownMesh, where, "the model has no mesh %q%s", surface.Mesh, d.nearMesh(surface.Mesh))
	}
	for _, mesh := range meshes {
		d.change(mesh, func(material *scene.Material) { d.adjust(material, mesh, surface, where) })
	}
}

func (d *dresser) adjust(material *scene.Material, mesh int, surface scene.Surface, where string) {
	if surface.Opacity < 1 {
		material.Color[3], material.Alpha = material.Color[3]*float32(surface.Opacity), scene.Blend
	}
	for kind, set := range surface.UVSets {
		if count := len(d.model.Meshes[mesh].UVs); set >= count {
			d.job.Add(badValue, where, "%s is %d, but the mesh %q has %d UV sets, counted from 0", surfaceKeys[kind], set, d.model.MeshName(mesh), count)
		} else if set != scene.None {
			material.Maps[kind].UVSet = set
		}
	}
}
