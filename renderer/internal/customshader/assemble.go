// Package customshader joins a package's own GLSL to Plinth's versions of the engine's include files.
package customshader

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"plinth/scene"
	"plinth/shaders"
)

var (
	// An include file depends on others, which the engine's own lists name and a package's may not.
	includeDependencies = map[string][]string{
		"tangentspace.glsl": {"texture.glsl"}, "lighting.glsl": {"texture.glsl"}, "reflection.glsl": {"texture.glsl", "lighting.glsl"},
		"builtin.vertex.glsl":   {"skeletal.glsl", "tangentspace.glsl", "lighting.glsl"},
		"builtin.fragment.glsl": {"tangentspace.glsl", "reflection.glsl", "fog.glsl"},
	}
	// givenUniforms are set for every custom shader. Each is its declaration, by name.
	givenUniforms = map[string]string{
		"uMvpMatrix": "mat4 uMvpMatrix", "uViewMatrix": "mat4 uViewMatrix", "uProjectionMatrix": "mat4 uProjectionMatrix", "uMapTime": "float uMapTime",
	}

	declaration  = regexp.MustCompile(`\b(uniform|in|attribute|out)\s+(?:(?:highp|mediump|lowp)\s+)?\w+\s+(\w+(?:\s*\[\s*\d+\s*\])?(?:\s*,\s*\w+(?:\s*\[\s*\d+\s*\])?)*)\s*;`)
	engineInputs = strings.Fields("aVertex aColor aUV aNormal aTangent aBitangent aBounds aBounds2 aBounds3 aBounds4 out_FragColor")
	versionLine  = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*version.*$`)
	// Drivers write a line as 0:12(3), 0(12) or 0:12.
	errorLine = regexp.MustCompile(`\b\d+[:(](\d+)\)?(?:\(\d+\))?\s*:\s*`)
)

// An Assembly is one stage of a custom shader as one text, and where each chunk of it came from.
type Assembly struct {
	text     strings.Builder
	lines    int
	chunks   []chunk
	included map[string]bool
	provided map[string]bool // names that our own text has declared
}

type chunk struct {
	firstLine int
	origin    scene.Origin
	builtIn   bool
}

// Source returns the text to compile.
func (a *Assembly) Source() string { return a.text.String() }

func (a *Assembly) add(text string, origin scene.Origin, builtIn bool) {
	a.chunks = append(a.chunks, chunk{a.lines + 1, origin, builtIn})
	a.text.WriteString(text + "\n")
	a.lines += strings.Count(text, "\n") + 1
}

func declaredNames(list string) (names []string) {
	for item := range strings.SplitSeq(list, ",") {
		name, _, _ := strings.Cut(item, "[")
		names = append(names, strings.TrimSpace(name))
	}
	return names
}

// withoutProvided takes out the declarations of what is there already, and keeps every line where it is.
func (a *Assembly) withoutProvided(text string) string {
	return declaration.ReplaceAllStringFunc(versionLine.ReplaceAllString(text, ""), func(whole string) string {
		list := declaration.FindStringSubmatch(whole)[2]
		kept := slices.DeleteFunc(strings.Split(list, ","), func(item string) bool { return a.provided[declaredNames(item)[0]] })
		if len(kept) == 0 {
			return strings.Repeat("\n", strings.Count(whole, "\n"))
		}
		return whole[:strings.LastIndex(whole, list)] + strings.Join(kept, ",") + ";"
	})
}

func (a *Assembly) include(name string, origin scene.Origin) error {
	if a.included[name] {
		return nil
	}
	a.included[name] = true
	for _, needed := range includeDependencies[name] {
		if err := a.include(needed, origin); err != nil {
			return err
		}
	}
	text, found := shaders.Engine(name)
	if !found {
		return fmt.Errorf("it includes the engine's %s, which Plinth does not have", name)
	}
	a.add(a.withoutProvided(text), origin, true)
	for _, match := range declaration.FindAllStringSubmatch(text, -1) {
		for _, declared := range declaredNames(match[2]) {
			a.provided[declared] = a.provided[declared] || match[1] == "uniform"
		}
	}
	return nil
}

// Assemble declares the shader's variables itself, so that a hook can use one with no declaration of its own.
func Assemble(custom *scene.CustomShader, stage string, sources []scene.Source, defines []string) (*Assembly, error) {
	a := &Assembly{included: map[string]bool{}, provided: map[string]bool{}}
	a.add(shaders.Source("engine/prelude."+stage+".glsl", defines...), custom.Origin, true)
	for _, name := range engineInputs {
		a.provided[name] = true
	}
	for _, define := range custom.Defines {
		a.add("#define "+define[0]+" "+strings.NewReplacer("\r", "", "\n", " ").Replace(define[1]), custom.Origin, true)
	}
	uniforms := maps.Clone(givenUniforms)
	for _, v := range custom.Variables {
		uniforms[v.Name] = [...]string{"", "float ", "vec2 ", "vec3 ", "vec4 "}[len(v.Value)] + v.Name
	}
	// Where the package declares one itself, that type holds.
	for _, source := range slices.Concat(custom.Vertex, custom.Fragment) {
		for _, match := range declaration.FindAllStringSubmatch(source.Text, -1) {
			words := strings.Fields(match[0][:strings.LastIndex(match[0], match[2])])
			for _, name := range declaredNames(match[2]) {
				if uniforms[name] != "" && match[1] == "uniform" {
					uniforms[name] = words[len(words)-1] + " " + name
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(uniforms)) {
		a.add("uniform "+uniforms[name]+";", custom.Origin, true)
		a.provided[name] = true
	}
	for _, source := range sources {
		if source.Engine == "" {
			a.add(a.withoutProvided(source.Text), source.Origin, false)
		} else if err := a.include(source.Engine, source.Origin); err != nil {
			return nil, err
		}
	}
	return a, nil
}

// Locate returns the first of a compiler's messages, and the package's own line for it. A fault in our text comes from
// a hook, and so from the shader's definition.
func (a *Assembly) Locate(log string, otherwise scene.Origin) (scene.Origin, string) {
	lines := strings.Split(log, "\n")
	first := lines[max(0, slices.IndexFunc(lines, func(line string) bool { return strings.Contains(strings.ToLower(line), "error") }))]
	match := errorLine.FindStringSubmatch(first)
	if match == nil {
		return otherwise, first
	}
	line, _ := strconv.Atoi(match[1])
	for _, p := range slices.Backward(a.chunks) {
		if p.firstLine <= line {
			otherwise = p.origin
			if !p.builtIn {
				otherwise.Line += line - p.firstLine
			}
			break
		}
	}
	return otherwise, strings.Replace(first, match[0], "", 1)
}
