package shaderscript

import (
	"fmt"
	"strings"

	"plinth/scene"
)

// AddStatements gives a script that another format's reader has built the nearest statements of Quake III, which the
// Passes panel shows and an export to MD3 writes. It knows only what those readers use.
func AddStatements(script *scene.ShaderScript) {
	if script.Cull == scene.CullNoFaces {
		script.Text = append(script.Text, "cull none")
	}
	for i := range script.Stages {
		addStageStatements(&script.Stages[i])
	}
}

func addStageStatements(s *scene.Stage) {
	add := func(format string, args ...any) { s.Text = append(s.Text, fmt.Sprintf(format, args...)) }
	if s.Blends() {
		add("blendFunc %s %s", factorName(s.Source), factorName(s.Destination))
	}
	if s.Blends() && s.DepthWrite {
		add("depthWrite")
	}
	if s.DepthEqual {
		add("depthFunc equal")
	}
	for name, test := range alphaFuncs {
		if test == s.AlphaFunc {
			add("alphaFunc %s", strings.ToUpper(name))
		}
	}
	if s.Lit {
		add("rgbGen lightingDiffuse")
	} else {
		add("rgbGen const ( %g %g %g )", s.Color[0], s.Color[1], s.Color[2])
	}
	if s.Color[3] != 1 {
		add("alphaGen const %g", s.Color[3])
	}
	if s.TexCoordGen != scene.MeshTexCoords {
		add("tcGen environment")
	}
}

func factorName(factor scene.BlendFactor) string {
	for name, known := range blendFactors {
		if known == factor && name != "gl_src_alpha_saturate" {
			return strings.ToUpper(name)
		}
	}
	return "GL_ONE"
}
