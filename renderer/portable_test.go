package renderer

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/gl/v4.1-core/gl"

	"plinth/scene"
)

// Mesa accepts GLSL that other drivers refuse, so Khronos' reference compiler reads it too.
func wantPortable(t *testing.T, what string, stages ...stage) {
	t.Helper()
	folder, arguments := t.TempDir(), []string{"-l"}
	for _, s := range stages {
		name := filepath.Join(folder, map[uint32]string{gl.VERTEX_SHADER: "s.vert", gl.GEOMETRY_SHADER: "s.geom", gl.FRAGMENT_SHADER: "s.frag"}[s.kind])
		if err := os.WriteFile(name, []byte(s.source), 0o644); err != nil {
			t.Fatal(err)
		}
		arguments = append(arguments, name)
	}
	if output, err := exec.CommandContext(t.Context(), "glslangValidator", arguments...).CombinedOutput(); err != nil {
		t.Errorf("%s: %v\n%s", what, err, output)
	}
}

func TestEveryProgramIsStandardGLSL(t *testing.T) {
	keys := []programKey{
		{"screen.vert.glsl", "blur.frag.glsl", 0}, {"screen.vert.glsl", "outline.frag.glsl", 0}, {"screen.vert.glsl", "sheet.frag.glsl", 0},
		{"colored.vert.glsl", "colored.frag.glsl", 0}, {"stroke.vert.glsl", "stroke.frag.glsl", 0}, {"label.vert.glsl", "label.frag.glsl", 0},
		{"sheet.vert.glsl", "colored.frag.glsl", 0}, {"screen.vert.glsl", "backdrop.frag.glsl", grid | castShadow},
		{"screen.vert.glsl", "backdrop.frag.glsl", deferred | castShadow}, {"deferred.vert.glsl", "model.frag.glsl", deferred | physical | linear},
		modelProgram(deferred | showNormals),
	}
	const modes = unlit | showNormals | castShadow | ghost | depthOnly | deferred | grid
	random := rand.New(rand.NewPCG(1, 1))
	for _, f := range []features{0, ^features(0), features(random.Uint32()), features(random.Uint32()), features(random.Uint32())} {
		f &= (deferred<<1 - 1) &^ modes
		for _, mode := range []features{0, unlit, showNormals, castShadow, ghost, depthOnly} {
			keys = append(keys, modelProgram(f|mode))
		}
		keys = append(keys, programKey{"inspect.vert.glsl", "inspect.frag.glsl", f &^ surfaceOnly}, programKey{"vectors.vert.glsl", "colored.frag.glsl", f &^ surfaceOnly})
	}
	read := map[string]bool{}
	for _, key := range keys {
		read[key.vertex], read[key.fragment], read[geometryStages[key.vertex]] = true, true, true
		wantPortable(t, fmt.Sprint(key.vertex, " and ", key.fragment, " with ", key.features.defines()), key.stages()...)
	}
	files, _ := filepath.Glob("../shaders/*.*.glsl")
	for _, file := range files {
		if !read[filepath.Base(file)] {
			t.Errorf("%s is in none of this test's programs", file)
		}
	}
}

func TestTheEnginesIncludeFilesAreStandardGLSL(t *testing.T) {
	custom := &scene.CustomShader{Vertex: []scene.Source{{Engine: "builtin.vertex.glsl"}}, Fragment: []scene.Source{{Engine: "builtin.fragment.glsl"}}}
	for width, names := range []string{1: "uAlpha uAlphaLimit uSpecular uGlossiness uEmission uReflection uReflectionBlur", 2: "uOffsetUV", 3: "uColor"} {
		for name := range strings.FieldsSeq(names) {
			custom.Variables = append(custom.Variables, scene.Variable{Name: name, Value: make([]float32, width)})
		}
	}
	for nearest := range scene.UnlitShader + 1 {
		defines := append((skin | eightWeights | vertexColor | leans | bent).defines(), fmt.Sprint("PLINTH_BUILTIN ", nearest))
		vertex, vertexErr := assemble(custom, "vertex", custom.Vertex, defines)
		fragment, fragmentErr := assemble(custom, "fragment", custom.Fragment, defines)
		if vertexErr != nil || fragmentErr != nil {
			t.Fatal(vertexErr, fragmentErr)
		}
		wantPortable(t, fmt.Sprint("built-in shader ", nearest), stage{gl.VERTEX_SHADER, vertex.text.String()}, stage{gl.FRAGMENT_SHADER, fragment.text.String()})
	}
}
