package pack

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/script"
	"plinth/scene"
)

// surfaceKeys begins in the order of scene.MapKind.
var surfaceKeys = []string{"diffuseUV", "normalUV", "specularUV", "emissiveUV", "lightUV", "heightUV", "opacity"}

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

// A surfaceEditor changes the materials that a model already has, mesh by mesh.
type surfaceEditor struct{ *assetLoader }

// meshesOf takes the name of a mesh or, failing that, of a material of the model's own.
func (e surfaceEditor) meshesOf(name string) []int {
	meshes := e.model.MeshesNamed(name)
	if len(meshes) > 0 || e.model.Game != nil {
		return meshes
	}
	for mesh := range e.model.Meshes {
		if e.model.MaterialOf(mesh, scene.None).Name == name {
			meshes = append(meshes, mesh)
		}
	}
	return meshes
}

// change gives each mesh materials of its own, and hands each to a function: its own one, and those of its skins.
func (e surfaceEditor) change(meshes []int, change func(material *scene.Material, mesh int)) {
	users := e.materialUsers()
	for _, mesh := range meshes {
		uses := e.materialsOf(mesh)
		for _, use := range uses {
			users[*use]--
		}
		changed := map[int]int{}
		for _, use := range uses {
			if _, made := changed[*use]; !made {
				changed[*use] = *use
				if users[*use] > 0 { // the last user keeps the original, or that would be listed and never drawn
					changed[*use] = len(e.model.Materials)
					e.model.Materials = append(e.model.Materials, e.model.Materials[*use])
				}
				change(&e.model.Materials[changed[*use]], mesh)
			}
			*use = changed[*use]
		}
	}
}

// materialUsers counts, by material, the meshes and the meshes of variants that have it.
func (e surfaceEditor) materialUsers() []int {
	users := make([]int, len(e.model.Materials))
	for i := range e.model.Meshes {
		users[e.model.Meshes[i].Material]++
	}
	for _, variant := range e.model.Variants {
		for _, material := range variant.Materials {
			users[material]++
		}
	}
	return users
}

// materialsOf returns the indices that an edit of the mesh may change.
func (e surfaceEditor) materialsOf(mesh int) []*int {
	uses := []*int{&e.model.Meshes[mesh].Material}
	for i := range e.model.Variants {
		if e.model.Game == nil || i == 0 { // a package's other variants have their own keys
			e.model.Variants[i].Materials = slices.Clone(e.model.Variants[i].Materials)
			uses = append(uses, &e.model.Variants[i].Materials[mesh])
		}
	}
	return uses
}

func (e surfaceEditor) addSurface(surface scene.Surface) {
	where := e.top.where()
	if b := e.top.inner("material").inner(surface.Mesh); b.Record != nil {
		where = b.whereFirst()
	}
	meshes := e.meshesOf(surface.Mesh)
	if len(meshes) == 0 && e.model.Game == nil { // a package's material block has said so
		e.job.Add(unknownMesh, where, "the model has no mesh %q%s", surface.Mesh, e.suggest.mesh(surface.Mesh))
	}
	e.change(meshes, func(material *scene.Material, mesh int) { e.adjust(material, mesh, surface, where) })
}

func (e surfaceEditor) adjust(material *scene.Material, mesh int, surface scene.Surface, where string) {
	if surface.Opacity < 1 {
		material.Color[3], material.Alpha = material.Color[3]*float32(surface.Opacity), scene.Blend
	}
	for kind, set := range surface.UVSets {
		if count := len(e.model.Meshes[mesh].UVs); set >= count {
			e.job.Add(badValue, where, "%s is %d, but the mesh %q has %d UV sets, counted from 0", surfaceKeys[kind], set, e.model.MeshName(mesh), count)
		} else if set != scene.None {
			material.Maps[kind].UVSet = set
		}
	}
}

// replaceMaps puts the images that a sidecar names in the model's own materials.
func (e surfaceEditor) replaceMaps() {
	for _, maps := range e.top.inner("material").descendants(func(r *script.Record) bool { return hasAny(r, mapKeys) }, false) {
		meshes := e.meshesOf(maps.name)
		if len(meshes) == 0 {
			e.job.Add(unknownMesh, maps.whereFirst(), "the model has no mesh %q%s", maps.name, e.suggest.mesh(maps.name))
		}
		e.change(meshes, func(material *scene.Material, _ int) { e.replaceMapsOf(material, maps) })
	}
}

func (e surfaceEditor) replaceMapsOf(material *scene.Material, maps block) {
	for i, kind := range []scene.MapKind{scene.DiffuseMap, scene.NormalMap, scene.SpecularMap, scene.EmissionMap, scene.NormalMap} {
		ref := e.paths.textureAt(maps, mapKeys[i])
		if ref == nil {
			continue
		}
		// A colour multiplies its map, and one that stood alone would hide it.
		if material.Maps[kind].Image == nil {
			white := mgl32.Vec3{1, 1, 1}
			switch kind {
			case scene.DiffuseMap:
				material.Color = white.Vec4(material.Color[3])
			case scene.SpecularMap:
				material.Specular = white
			case scene.EmissionMap:
				material.Emission = white
			}
		}
		ref.Exact = false
		material.Maps[kind].Image = e.job.Texture(*ref)
	}
}
