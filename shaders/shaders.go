// Package shaders holds Plinth's GLSL.
//
//	vertex := shaders.Source("model.vert.glsl", "SKIN", "DIFFUSE_MAP")
package shaders

import (
	"embed"
	"strings"
)

//go:embed *.glsl engine
var files embed.FS

// Source returns a complete shader: the version, the defines, and the file with its #include lines expanded.
// It panics if a file is not one of this package's.
func Source(name string, defines ...string) string {
	var source strings.Builder
	source.WriteString("#version 410 core\n")
	for _, define := range defines {
		source.WriteString("#define " + define + "\n")
	}
	expand(&source, name)
	return source.String()
}

// Engine returns Plinth's own version of one of the files that a package's shader can include from the Doomsday engine.
func Engine(name string) (text string, found bool) {
	if _, err := files.ReadFile("engine/" + name); err != nil {
		return "", false
	}
	var source strings.Builder
	expand(&source, "engine/"+name)
	return source.String(), true
}

func expand(source *strings.Builder, name string) {
	text, err := files.ReadFile(name)
	if err != nil {
		panic(err)
	}
	for line := range strings.Lines(string(text)) {
		if included, found := strings.CutPrefix(line, "#include "); found {
			expand(source, strings.Trim(included, "\"\r\n"))
		} else {
			source.WriteString(line)
		}
	}
}
