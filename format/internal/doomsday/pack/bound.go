package pack

import (
	"regexp"
	"slices"

	"plinth/format/internal/reading"
	"plinth/scene"
)

var unboundUniform = reading.Warning("engine-uniform", "Declare it as an empty variable, in the shader or in the pass.")

// boundUniforms are set by the engine, but only where they are declared as variables. Those need no value.
var boundUniforms = []string{"uMapTime", "uViewMatrix", "uProjectionMatrix"}

// notUses matches comments, and the declarations of uniforms.
var notUses = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)|\buniform\s[^;]*;`)

// usesName reports whether a shader's own code reads a uniform.
func usesName(custom *scene.CustomShader, name string) bool {
	word := regexp.MustCompile(`\b` + name + `\b`)
	return slices.ContainsFunc(custom.Defines, func(define [2]string) bool { return word.MatchString(define[1]) }) ||
		slices.ContainsFunc(slices.Concat(custom.Vertex, custom.Fragment), func(s scene.Source) bool {
			return word.MatchString(notUses.ReplaceAllString(s.Text, " "))
		})
}

// checkBoundUniforms warns of those that a pass's shader reads, and that neither it nor any of the blocks declares.
func (c engineChecker) checkBoundUniforms(pass *scene.Pass, blocks ...block) {
	if pass.Custom == nil {
		return
	}
	blocks = append(blocks, c.shaders.definition(pass.ShaderName))
	for _, name := range boundUniforms {
		declared := slices.ContainsFunc(blocks, func(b block) bool { return b.Record.Record(name) != nil })
		if !declared && usesName(pass.Custom, name) {
			c.job.Add(unboundUniform, pass.Custom.Origin.String(), "the shader %q reads %s, which the game sets only where there is a line: variable %[2]s {}", pass.ShaderName, name)
		}
	}
}
