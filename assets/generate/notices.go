package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const noticesHead = `Plinth contains the software below, under these licences.

Assimp (BSD 3-clause), libjpeg-turbo (IJG and BSD 3-clause) and libdeflate (MIT) are not contained: a build that
uses them loads the system's libraries. The Windows program also contains the runtimes of GCC and MinGW-w64, whose
notices come with it in a file of their own.
`

// A part is someone else's work that a module brings with it.
type part struct {
	name, file string
	// from and upTo, if set, mark the notice inside a longer file.
	from, upTo string
}

var partsOf = map[string][]part{
	"github.com/AllenDang/cimgui-go": {
		{name: "Dear ImGui", file: "cwrappers/imgui/LICENSE.txt"},
		{name: "ImGuizmo", file: "cwrappers/ImGuizmo/LICENSE"},
		{name: "stb_truetype, stb_rect_pack and stb_textedit", file: "cwrappers/imgui/imstb_truetype.h", from: "ALTERNATIVE A - MIT License", upTo: "-----"},
		{name: "The font ProggyClean", file: "cwrappers/imgui/imgui_draw.cpp", from: "// ProggyClean.ttf\n// Copyright", upTo: "// Download"},
	},
	"github.com/go-gl/glfw/v3.3/glfw": {{name: "GLFW", file: "glfw/LICENSE.md"}},
	"golang.org/x/image":              {{name: "The Go fonts", file: "font/gofont/ttfs/README"}},
}

func goCommand(system string, arguments ...string) string {
	command := exec.Command("go", arguments...)
	command.Env = append(os.Environ(), "GOOS="+system, "CGO_ENABLED=1")
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		log.Fatal(err)
	}
	return strings.TrimSpace(string(output))
}

// notices gathers the licence of each module that the program is linked with, on any system.
func notices() []byte {
	var modules []string
	for _, system := range []string{"linux", "windows", "darwin"} {
		list := goCommand(system, "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", "plinth")
		modules = append(modules, strings.Split(list, "\n")...)
	}
	slices.Sort(modules)
	text := bytes.NewBufferString(noticesHead)
	part{name: "Go", file: "LICENSE"}.write(text, goCommand("linux", "env", "GOROOT"))
	for _, module := range slices.Compact(modules) {
		path, folder, _ := strings.Cut(module, " ")
		licences, _ := filepath.Glob(filepath.Join(folder, "LICENSE*"))
		if len(licences) == 0 {
			log.Fatalf("%s has no licence file", path)
		}
		part{name: path, file: filepath.Base(licences[0])}.write(text, folder)
		for _, p := range partsOf[path] {
			p.write(text, folder)
		}
	}
	return text.Bytes()
}

func (p part) write(text *bytes.Buffer, folder string) {
	content, err := os.ReadFile(filepath.Join(folder, p.file))
	if err != nil {
		log.Fatal(err)
	}
	notice := strings.ReplaceAll(string(content), "\r\n", "\n")
	if p.from != "" {
		start := strings.Index(notice, p.from)
		if start < 0 {
			log.Fatalf("%s lacks the notice of %s", p.file, p.name)
		}
		notice, _, _ = strings.Cut(notice[start:], p.upTo)
	}
	fmt.Fprintf(text, "\n\n==== %s ====\n\n%s\n", p.name, strings.TrimSpace(notice))
}
