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

	"plinth/renderer/internal/customshader"
	"plinth/renderer/internal/gpu"
	"plinth/renderer/internal/overlay"
	"plinth/scene"
)

// Mesa accepts GLSL that other drivers refuse, so Khronos' reference compiler reads it too.
func wantPortable(t *testing.T, what string, stages ...gpu.Stage) {
	t.Helper()
	folder, arguments := t.TempDir(), []string{"-l"}
	for _, s := range stages {
		name := filepath.Join(folder, map[uint32]string{gl.VERTEX_SHADER: "s.vert", gl.GEOMETRY_SHADER: "s.geom", gl.FRAGMENT_SHADER: "s.frag"}[s.Kind])
		if err := os.WriteFile(name, []byte(s.Source), 0o644); err != nil {
			t.Fatal(err)
		}
		arguments = append(arguments, name)
	}
	if output, err := exec.CommandContext(t.Context(), "glslangValidator", arguments...).CombinedOutput(); err != nil {
		t.Errorf("%s: %v\n%s", what, err, output)
	}
}

func TestEveryProgramIsStandardGLSL(t *testing.T) {
	keys := []gpu.ProgramKey{
		fullscreenProgram("blur.frag.glsl", 0), fullscreenProgram("outline.frag.glsl", 0), fullscreenProgram("sheet.frag.glsl", 0),
		fullscreenProgram("backdrop.frag.glsl", grid|shadow), fullscreenProgram("backdrop.frag.glsl", deferred|shadow),
		fullscreenProgram("backdrop.frag.glsl", shadow|lightPool|castShadows|environment|detailed|aces), fullscreenProgram("composite.frag.glsl", agx|multisampled),
		fullscreenProgram("composite.frag.glsl", noToneMap), fullscreenProgram("copy.frag.glsl", 0), fullscreenProgram("behind.frag.glsl", aces),
		fullscreenProgram("highlights.frag.glsl", 0), fullscreenProgram("bloom.frag.glsl", 0),
		fullscreenProgram("occlusion.frag.glsl", 0), fullscreenProgram("occlusion_blur.frag.glsl", 0),
		modelProgram(physical | linear | allLobes | environment | detailed | castShadows | linearLight),
		overlay.TriangleProgram, overlay.LineProgram, overlay.LabelProgram, uvLayoutProgram,
		deferredLightingProgram(physical | linear), modelProgram(deferred | showNormals),
	}
	const modes = unlit | showNormals | shadow | ghost | depthOnly | deferred | grid
	random := rand.New(rand.NewPCG(1, 1))
	for _, f := range []features{0, ^features(0), features(random.Uint64()), features(random.Uint64()), features(random.Uint64())} {
		f &^= modes
		for _, mode := range []features{0, unlit, showNormals, shadow, ghost, depthOnly} {
			keys = append(keys, modelProgram((f | mode).needed()))
		}
		keys = append(keys, debugProgram(f), vertexVectorsProgram(f), footprintProgram(f))
	}
	programs, read := gpu.ProgramCache{DefineNames: featureNames}, map[string]bool{}
	for _, key := range keys {
		read[key.Vertex], read[key.Geometry], read[key.Fragment] = true, true, true
		wantPortable(t, fmt.Sprint(key.Vertex, " and ", key.Fragment, " with ", programs.Defines(key.Defines)), programs.Stages(key)...)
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
		defines := (&Renderer{programs: &gpu.ProgramCache{DefineNames: featureNames}}).customDefines(^features(0), nearest)
		vertex, vertexErr := customshader.Assemble(custom, "vertex", custom.Vertex, defines)
		fragment, fragmentErr := customshader.Assemble(custom, "fragment", custom.Fragment, defines)
		if vertexErr != nil || fragmentErr != nil {
			t.Fatal(vertexErr, fragmentErr)
		}
		wantPortable(t, fmt.Sprint("built-in shader ", nearest),
			gpu.Stage{Kind: gl.VERTEX_SHADER, Source: vertex.Source()}, gpu.Stage{Kind: gl.FRAGMENT_SHADER, Source: fragment.Source()})
	}
}
