package pack

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"plinth/format/internal/doomsday/info"
	"plinth/format/internal/reading"
	"plinth/scene"
)

const genericShader = "model.skeletal.generic"

var (
	droppedPass    = reading.Error("pass-dropped", "Correct the pass; the game drops it too.")
	unknownVariant = reading.Warning("material-unknown", "Name a variant of the asset's material block.")
	missingShader  = reading.Warning("shader-missing", "Open the package that has its shaders.dei too, or name a built-in shader.")
)

var (
	builtinShaders = map[string]scene.Shader{
		genericShader:                       scene.GenericShader,
		"model.skeletal.opaque.generic":     scene.OpaqueShader,
		"model.skeletal.opaque.nonemissive": scene.NonEmissiveShader,
		"model.skeletal.opaque.matte":       scene.MatteShader,
		"model.skeletal.unlit.diffuse":      scene.UnlitShader,
	}
	blendFactors = map[string]scene.BlendFactor{
		"Zero": scene.Zero, "One": scene.One,
		"SrcColor": scene.SourceColor, "OneMinusSrcColor": scene.OneMinusSourceColor,
		"SrcAlpha": scene.SourceAlpha, "OneMinusSrcAlpha": scene.OneMinusSourceAlpha,
		"DestColor": scene.DestinationColor, "OneMinusDestColor": scene.OneMinusDestinationColor,
		"DestAlpha": scene.DestinationAlpha, "OneMinusDestAlpha": scene.OneMinusDestinationAlpha,
	}
	blendOperations = map[string]scene.BlendOperation{"Add": scene.Add, "Subtract": scene.Subtract, "ReverseSubtract": scene.ReverseSubtract}
	depthTests      = map[string]scene.DepthTest{
		"Never": scene.Never, "Always": scene.Always, "Equal": scene.Equal, "NotEqual": scene.NotEqual,
		"Less": scene.Less, "Greater": scene.Greater, "LessOrEqual": scene.LessOrEqual, "GreaterOrEqual": scene.GreaterOrEqual,
	}
)

// A passLoader reads the render block.
type passLoader struct{ *assetLoader }

func (l passLoader) addPasses(variants []variant) {
	render := l.top.inner("render")
	l.model.Game.Variables = readVariables(render)
	for _, b := range within(l.assetLoader, render.ofKind("pass"), maxPasses, "passes") {
		pass := l.newPass(render, b, variants)
		pass.Name, pass.Origin = b.name, info.OriginOf(b.Place)
		if key, err := l.readPass(&pass, b); err != nil {
			l.job.Add(droppedPass, b.whereIs(key), "the pass %q is dropped: %v", b.name, err)
			continue
		}
		l.model.Passes = append(l.model.Passes, pass)
	}
	if len(l.model.Passes) == 0 {
		pass := l.newPass(render, render, variants)
		for mesh := range l.model.Meshes {
			pass.Meshes = append(pass.Meshes, mesh)
		}
		l.model.Passes = []scene.Pass{pass}
	}
}

// newPass reads what a pass and the render block both may say. A pass inherits the shader, but not the material.
func (l passLoader) newPass(render, b block, variants []variant) scene.Pass {
	pass := scene.Pass{Enabled: true, Source: scene.SourceAlpha, Destination: scene.OneMinusSourceAlpha, DepthWrite: true}

	material := b.text("material", defaultVariant)
	pass.Variant = slices.IndexFunc(variants, func(v variant) bool { return v.name == material })
	if pass.Variant < 0 {
		l.job.Add(unknownVariant, b.whereIs("material"), "there is no material %q, so the default one is used%s", material,
			reading.DidYouMean(material, reading.NamesOf(variants, func(v variant) string { return v.name })))
		pass.Variant = 0
	}

	chooser := b
	if b.Member("shader") == nil {
		chooser = render
	}
	pass.ShaderName = chooser.text("shader", genericShader)
	var builtin bool
	pass.Shader, builtin = builtinShaders[pass.ShaderName]
	if !builtin {
		pass.Custom, pass.Shader = l.shaders.customShader(pass.ShaderName, chooser.whereIs("shader"))
	}
	if b.Record != render.Record {
		pass.Variables = readVariables(b)
	}
	return pass
}

func readVariables(b block) (variables []scene.Variable) {
	for _, declared := range b.ofKind("variable") {
		if slices.Contains(boundUniforms, declared.name) {
			continue
		}
		v := scene.Variable{Name: declared.name, Value: declared.numbers("value")}
		if len(v.Value) < 1 || len(v.Value) > len(v.Wrap) {
			b.report.Add(badValue, declared.whereIs("value"), "the variable %s needs a value of one to four numbers, so it is ignored", v.Name)
			continue
		}
		for i, key := range []string{"wrap", "wrap.x", "wrap.y", "wrap.z", "wrap.w"} {
			if declared.Member(key) == nil || declared.Record.Record(key) != nil {
				continue
			}
			if ends := declared.numbers(key); len(ends) == 2 {
				v.Wrap[max(0, i-1)] = [2]float32(ends)
			} else {
				b.report.Add(badValue, declared.whereIs(key), "%s must be a list of two numbers, so it is ignored", key)
			}
		}
		variables = append(variables, v)
	}
	return variables
}

// readPass returns the key that is at fault, with its error.
func (l passLoader) readPass(pass *scene.Pass, b block) (key string, err error) {
	pass.Enabled, pass.DepthWrite = b.flag("enabled", true), b.flag("depthWrite", true)
	if b.Member("meshes") == nil {
		return "meshes", errors.New("it has no list of meshes")
	}
	for _, name := range b.texts("meshes") {
		mesh := l.model.FindMesh(name)
		if mesh == scene.None {
			return "meshes", fmt.Errorf("the model has no mesh %q%s", name, l.suggest.mesh(name))
		}
		pass.Meshes = append(pass.Meshes, mesh)
	}
	slices.Sort(pass.Meshes)
	pass.Meshes = slices.Compact(pass.Meshes)

	if b.Member("blendFunc") != nil {
		words := b.texts("blendFunc")
		if len(words) != 2 {
			return "blendFunc", errors.New("blendFunc must be a list of two factors")
		}
		if err := cmp.Or(choose(&pass.Source, words[0], blendFactors), choose(&pass.Destination, words[1], blendFactors)); err != nil {
			return "blendFunc", err
		}
	}
	if err := choose(&pass.Operation, b.text("blendOp", "Add"), blendOperations); err != nil {
		return "blendOp", err
	}
	return "depthFunc", choose(&pass.DepthTest, b.text("depthFunc", "Less"), depthTests)
}

func choose[T any](chosen *T, word string, choices map[string]T) error {
	var known bool
	*chosen, known = choices[word]
	if !known {
		words := slices.Sorted(maps.Keys(choices))
		return fmt.Errorf("%q is not one of %s%s", word, strings.Join(words, ", "), reading.DidYouMean(word, words))
	}
	return nil
}
