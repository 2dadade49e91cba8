package pack

import (
	"cmp"
	"image"
	"reflect"
	"slices"
	"strconv"

	"plinth/format/internal/codec/md5"
	"plinth/format/internal/doomsday/info"
	"plinth/format/internal/writing"
	"plinth/scene"
)

// renderSetup is what the material and render blocks say. Its meshes are numbered as in the MD5 file.
type renderSetup struct {
	variants  []scene.Variant
	passes    []scene.Pass
	variables []scene.Variable
}

// declaredRenderSetup keeps a package's own.
func (w *writer) declaredRenderSetup() renderSetup {
	l := renderSetup{passes: slices.Clone(w.model.Passes), variables: w.model.Game.Variables}
	for _, variant := range w.model.Variants {
		renumbered := scene.Variant{Name: variant.Name}
		for _, mesh := range w.rig.Meshes {
			renumbered.Materials = append(renumbered.Materials, variant.Materials[mesh.Part.Mesh])
		}
		l.variants = append(l.variants, renumbered)
	}
	for i, pass := range w.model.Passes {
		l.passes[i].Meshes = nil
		if len(l.passes) > 1 {
			l.passes[i].Name = cmp.Or(pass.Name, "model") // attachments have joined it
		}
		for number, mesh := range w.rig.Meshes {
			if slices.Contains(pass.Meshes, mesh.Part.Mesh) {
				l.passes[i].Meshes = append(l.passes[i].Meshes, number)
			}
		}
		if _, builtin := builtinShaders[pass.ShaderName]; !builtin {
			w.job.ReportLoss("the shader %s is named, but its definition is not carried over", pass.ShaderName)
		}
	}
	return l
}

// derivedRenderSetup makes a pass of the meshes that can be drawn alike. The engine sorts nothing, so what blends comes last.
func (w *writer) derivedRenderSetup() renderSetup {
	l := renderSetup{variants: []scene.Variant{{Name: defaultVariant}}}
	for _, mesh := range w.rig.Meshes {
		l.variants[0].Materials = append(l.variants[0].Materials, mesh.Material)
	}
	var names writing.Names
	for _, blended := range []bool{false, true} {
		var kinds []scene.Pass
		first := len(l.passes)
		for number, mesh := range w.rig.Meshes {
			material := w.job.ClassicMaterial(&w.model.Materials[mesh.Material])
			if blended != (material.Alpha == scene.Blend) {
				continue
			}
			pass := passFor(&material)
			i := slices.IndexFunc(kinds, func(other scene.Pass) bool { return reflect.DeepEqual(pass, other) })
			if i < 0 {
				i = len(kinds)
				kinds = append(kinds, pass)
				pass.Name = names.Unique(pass.Name)
				l.passes = append(l.passes, pass)
			}
			l.passes[first+i].Meshes = append(l.passes[first+i].Meshes, number)
		}
	}
	return l
}

func plainPass() scene.Pass {
	return scene.Pass{Enabled: true, ShaderName: genericShader, Source: scene.SourceAlpha, Destination: scene.OneMinusSourceAlpha, DepthWrite: true}
}

func passFor(m *scene.Material) scene.Pass {
	pass := plainPass()
	set := func(name string, value float32) {
		pass.Variables = append(pass.Variables, scene.Variable{Name: name, Value: []float32{value}})
	}
	pass.Name = "translucent"
	if m.Alpha != scene.Blend {
		pass.Name, pass.ShaderName = "solid", nameOf(scene.OpaqueShader, builtinShaders)
	}
	if m.Alpha == scene.Mask {
		set("uAlphaLimit", m.AlphaLimit)
	}
	if m.Equation == scene.Unlit {
		pass.Name, pass.ShaderName = "unlit", nameOf(scene.UnlitShader, builtinShaders)
		return pass
	}
	if m.Emission.Len() > 0 {
		set("uEmission", 1)
	}
	if m.Maps[scene.SpecularMap].Image != nil {
		set("uGlossiness", m.Glossiness)
	}
	return pass
}

func nameOf[T comparable](value T, names map[string]T) string {
	for name, other := range names {
		if other == value {
			return name
		}
	}
	return ""
}

// neutral returns a map that changes nothing, since the engine has no default for an absent one.
func (w *writer) neutral(kind scene.MapKind) *scene.Image {
	if w.maps[kind] == nil {
		texel := [...][]byte{{255, 255, 255, 255}, {127, 127, 255, 255}, {0, 0, 0, 255}, {0, 0, 0, 255}}[kind]
		pixels := &image.NRGBA{Pix: slices.Repeat(texel, 16), Stride: 16, Rect: image.Rect(0, 0, 4, 4)}
		w.maps[kind] = &scene.Image{Name: "no_" + kind.String(), Source: "neutral", Pixels: pixels}
	}
	return w.maps[kind]
}

func meshRef(number int) string { return "@" + strconv.Itoa(number) }

func (w *writer) materialBlock() info.Block {
	b := info.Block{Name: "material"}
	for _, variant := range w.renderSetup.variants {
		var meshes []info.Block
		for number, material := range variant.Materials {
			mesh := info.Block{Name: meshRef(number)}
			for kind, img := range md5.Maps(w.job, &w.model.Materials[material]) {
				mesh.Keys = append(mesh.Keys, key(mapKeys[kind], info.Quoted(w.job.ImageFile(cmp.Or(img, w.neutral(scene.MapKind(kind)))))))
			}
			meshes = append(meshes, mesh)
		}
		if variant.Name != defaultVariant {
			meshes = []info.Block{{Kind: "variant", Name: variant.Name, Blocks: meshes}}
		}
		b.Blocks = append(b.Blocks, meshes...)
	}
	return b
}

func (w *writer) passKeys(pass scene.Pass) []info.Key {
	factors := []scene.BlendFactor{pass.Source, pass.Destination}
	return []info.Key{
		key("shader", pass.ShaderName), key("material", info.Word(w.renderSetup.variants[pass.Variant].Name)), key("enabled", info.Flag(pass.Enabled)),
		key("blendFunc", info.List(factors, func(f scene.BlendFactor) string { return nameOf(f, blendFactors) })),
		key("blendOp", nameOf(pass.Operation, blendOperations)), key("depthFunc", nameOf(pass.DepthTest, depthTests)), key("depthWrite", info.Flag(pass.DepthWrite)),
	}
}

func (w *writer) renderBlock() info.Block {
	b := info.Block{Name: "render", Blocks: variableBlocks(w.renderSetup.variables)}
	for _, pass := range w.renderSetup.passes {
		keys := changed(w.passKeys(pass), w.passKeys(plainPass()))
		if pass.Name == "" {
			b.Keys = keys
			continue
		}
		keys = slices.Insert(keys, 0, key("meshes", info.List(pass.Meshes, meshRef)))
		b.Blocks = append(b.Blocks, info.Block{Kind: "pass", Name: pass.Name, Keys: keys, Blocks: variableBlocks(pass.Variables)})
	}
	return b
}

func variableBlocks(variables []scene.Variable) (blocks []info.Block) {
	for _, v := range variables {
		keys := []info.Key{key("value", info.List(v.Value, info.Number))}
		if len(v.Value) == 1 {
			keys[0].Value = info.Number(v.Value[0])
		}
		for component, ends := range v.Wrap {
			if ends[1] > ends[0] {
				keys = append(keys, key("wrap."+"xyzw"[component:component+1], info.List(ends[:], info.Number)))
			}
		}
		blocks = append(blocks, info.Block{Kind: "variable", Name: v.Name, Keys: keys})
	}
	return blocks
}
