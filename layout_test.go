package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"plinth/shaders"
)

// sources returns the text of the files with that extension, by name. Tests are left out.
func sources(t *testing.T, extension string) map[string]string {
	t.Helper()
	found := map[string]string{}
	err := filepath.WalkDir(".", func(name string, _ fs.DirEntry, err error) error {
		if filepath.Base(name) == "testdata" {
			return fs.SkipDir
		}
		if err != nil || filepath.Ext(name) != extension || strings.HasSuffix(name, "_test.go") {
			return err
		}
		text, err := os.ReadFile(name)
		found[filepath.ToSlash(name)] = string(text)
		return err
	})
	if err != nil || len(found) == 0 {
		t.Fatalf("found %d %s files: %v", len(found), extension, err)
	}
	return found
}

func layerOf(path string) string {
	if strings.HasPrefix(path, "anim/script") {
		return "anim/script"
	}
	layer, _, _ := strings.Cut(path, "/")
	return layer
}

func TestEachLayerImportsOnlyWhatItMay(t *testing.T) {
	mayImport := map[string][]string{
		"main.go":  {"ui"},
		"scene":    {"anim/script"},
		"anim":     {"scene", "anim/script"},
		"format":   {"scene", "anim/script"},
		"renderer": {"scene", "shaders"},
		"ui":       {"scene", "anim", "anim/script", "format", "renderer", "shaders", "assets"},
	}
	graphics := regexp.MustCompile(`go-gl/gl/|go-gl/glfw|cimgui|plinth/renderer`)
	stateOnly := regexp.MustCompile(`^ui/internal/(app|library|document|world|task|undo)/`)
	for name, text := range sources(t, ".go") {
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		layer := layerOf(name)
		mayDraw := layer == "renderer" || layer == "ui" && !stateOnly.MatchString(name)
		for _, spec := range file.Imports {
			path := strings.Trim(spec.Path.Value, `"`)
			if ours, found := strings.CutPrefix(path, "plinth/"); found && layerOf(ours) != layer && !slices.Contains(mayImport[layer], layerOf(ours)) {
				t.Errorf("%s imports %s", name, path)
			}
			if graphics.MatchString(path) && !mayDraw {
				t.Errorf("%s imports %s, and must know no graphics", name, path)
			}
		}
	}
}

// Mesa and the binding both let later calls through, so only macOS would notice them.
func TestNothingLaterThanOpenGL41(t *testing.T) {
	later := regexp.MustCompile(`\bgl\.(\w*(ARB|EXT|KHR|NV|AMD|INTEL|OVR)|` +
		`Copy(Image|Texture|Named)\w*|Tex(ture)?Storage\w*|TexBufferRange|TextureView|Texture(Sub|Param|Buffer|Barrier)\w*|\w*BaseInstance|Multi\w*Indirect\w*|` +
		`(Get|Clear|Map|Unmap|Blit|Check|Flush)?Named\w+|Create(Buffers|Textures|Framebuffers|Renderbuffers|VertexArrays|Samplers|Queries)|` +
		`BufferStorage|Clear(Tex|Buffer(Sub)?Data)\w*|Bind(Image\w*|Textures|TextureUnit|Samplers|Buffers\w*|VertexBuffers?)|VertexArray\w+|` +
		`VertexAttrib\w?(Format|Binding)|VertexBindingDivisor|Dispatch\w*|MemoryBarrier\w*|Debug\w*|\w*DebugGroup|Object\w*Label|Invalidate\w*|` +
		`ClipControl|PolygonOffsetClamp|GetProgram(Resource|Interface)\w*|GetInternalformat\w*|GetTexture\w+|GenerateTextureMipmap|ReadnPixels|` +
		`FramebufferParameteri|ShaderStorage\w*|SpecializeShader|\w*MAX_ANISOTROPY\w*)\b`)
	for name, text := range sources(t, ".go") {
		if call := later.FindString(text); call != "" {
			t.Errorf("%s uses %s", name, call)
		}
		if strings.Count(text, "go-gl/gl/") != strings.Count(text, "go-gl/gl/v4.1-core/gl") {
			t.Errorf("%s imports another version's binding", name)
		}
	}
	for name := range sources(t, ".glsl") {
		source := shaders.Source(strings.TrimPrefix(name, "shaders/"))
		if !strings.HasPrefix(source, "#version 410 core\n") || strings.Count(source, "#version") != 1 || strings.Contains(source, "#extension") {
			t.Errorf("%s is not plain GLSL 4.10", name)
		}
	}
}
