package pack

import (
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/script"
	"plinth/format/internal/reading"
	"plinth/scene"
)

const defaultVariant = "default"

var (
	unknownMesh = reading.Error("mesh-unknown", "Use the mesh's exact name, or @N. In an FBX file it is the name of the geometry, not of the object.")
	noDiffuse   = reading.Warning("diffuse-absent", "Give it a diffuseMap: the game would show an arbitrary colour.")
)

// mapKeys begins in the order of scene.MapKind.
var mapKeys = []string{"diffuseMap", "normalMap", "specularMap", "emissiveMap", "heightMap"}

// A variant holds the blocks that give the maps of each mesh.
type variant struct {
	name   string
	meshes []block // by mesh
	// declared is set for a variant block. What stands outside those is in the model's Setup.
	declared bool
}

// A materialLoader reads a package's material block.
type materialLoader struct{ *assetLoader }

func (l materialLoader) variants() []variant {
	materials := l.top.inner("material")
	isVariant := func(r *script.Record) bool { return strings.EqualFold(r.Kind, "variant") }
	variants := []variant{l.readVariant(defaultVariant, materials)}
	for _, b := range within(l.assetLoader, materials.descendants(isVariant, false), l.maxVariants(), "variants of these meshes") {
		b.warnIfDotted()
		v := l.readVariant(b.name, b)
		if b.name == defaultVariant {
			variants[0] = v
		} else {
			variants = append(variants, v)
		}
	}
	return variants
}

// maxVariants allows for each having a material for every mesh.
func (l materialLoader) maxVariants() int {
	return int(l.job.Limits.Items / int64(max(1, len(l.model.Meshes))))
}

func (l materialLoader) readVariant(name string, b block) variant {
	v := variant{name: name, meshes: make([]block, len(l.model.Meshes)), declared: b.Record != nil && strings.EqualFold(b.Kind, "variant")}
	isMesh := func(r *script.Record) bool {
		return !strings.EqualFold(r.Kind, "variant") && hasAny(r, mapKeys, surfaceKeys)
	}
	for _, maps := range b.descendants(isMesh, false) {
		mesh := l.model.FindMesh(maps.name)
		if mesh == scene.None {
			l.job.Add(unknownMesh, maps.whereFirst(), "the model has no mesh %q, so the rest of the material %q is abandoned%s", maps.name, name, l.suggest.mesh(maps.name))
			break
		}
		maps.warnIfDotted()
		v.meshes[mesh] = maps
	}
	return v
}

// addMaterials replaces the model's own materials with one for each mesh in each variant.
func (l materialLoader) addMaterials(variants []variant) {
	declared := map[[2]int]bool{}
	for _, pass := range l.model.Passes {
		for _, mesh := range pass.Meshes {
			declared[[2]int{pass.Variant, mesh}] = true
		}
	}
	var materials []scene.Material
	l.model.Variants = nil
	for i, v := range variants {
		made := scene.Variant{Name: v.name}
		for mesh := range l.model.Meshes {
			made.Materials = append(made.Materials, len(materials))
			materials = append(materials, l.material(v, mesh, declared[[2]int{i, mesh}]))
		}
		l.model.Variants = append(l.model.Variants, made)
	}
	l.model.Materials = materials
	// The engine has no use for a file's lights, and what its clips did to materials went with those.
	l.model.Lights, l.model.Parameters = nil, nil
	for i := range l.model.Clips {
		l.model.Clips[i].ParameterChannels = nil
	}
	for mesh := range l.model.Meshes {
		l.model.Meshes[mesh].Material = l.model.Variants[0].Materials[mesh]
	}
}

// material takes each map from its key or, failing that, from the model file. The file's colours are ignored.
func (l materialLoader) material(v variant, mesh int, drawn bool) scene.Material {
	maps, own := v.meshes[mesh], l.model.MaterialOf(mesh, scene.None)
	material := scene.NewMaterial(v.name)
	material.Alpha = scene.Blend
	for i, key := range mapKeys[:scene.LightMap] {
		kind := scene.MapKind(i)
		var fallback *reading.TextureRef
		if ref := l.job.Textures[own.Maps[kind].Image]; ref != nil {
			copied := *ref
			copied.Optional = copied.Optional || !drawn
			fallback = &copied
		}
		// A normal map of the file's own comes before the package's heights.
		sources := []*reading.TextureRef{l.paths.textureAt(maps, key), fallback}
		if kind == scene.NormalMap {
			sources = append(sources, l.paths.textureAt(maps, "heightMap"))
			if fallback != nil && len(fallback.Filters) > 0 {
				sources[1], sources[2] = sources[2], sources[1]
			}
		}
		if ref := chain(sources); ref != nil {
			material.Maps[kind] = scene.Map{Image: l.job.Texture(*ref), NoMips: true}
		}
	}
	if material.Maps[scene.SpecularMap].Image != nil {
		material.Specular = mgl32.Vec3{1, 1, 1}
	}
	if material.Maps[scene.EmissionMap].Image != nil {
		material.Emission = mgl32.Vec3{1, 1, 1}
	}
	if v.declared && maps.Record != nil {
		surfaceEditor(l).adjust(&material, mesh, readSurface(maps), maps.whereFirst())
	}
	if drawn && material.Maps[scene.DiffuseMap].Image == nil {
		l.job.Add(noDiffuse, l.top.where(), "the mesh %q has no diffuse map in the material %q, so it is white", l.model.MeshName(mesh), v.name)
	}
	return material
}

// chain makes each source fall back on the next, and leaves out the nil ones.
func chain(sources []*reading.TextureRef) *reading.TextureRef {
	if len(sources) == 0 {
		return nil
	}
	if sources[0] == nil {
		return chain(sources[1:])
	}
	first := *sources[0]
	first.Fallback = chain(append([]*reading.TextureRef{first.Fallback}, sources[1:]...))
	return &first
}
