package format_test

import (
	"image"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format"
	"plinth/scene"
)

// hostileName has what ends or changes a name in each format, in a path, and in a terminal.
const hostileName = "../../x\"' ''y}{)(<Part>\\ %s%n ## \x1b[2J\r\nv 9 9 9\nendsolid\n// /* é"

func TestNamesStayNamesInEveryExport(t *testing.T) {
	g := rig(2, [2][12]int{{1, 0, 0, 0, 1, 0, 0, 0, 1}, {1, 0, 0, 0, 1, 0, 0, 0, 1}})
	model := g.load(t)
	model.Clips = []scene.Clip{{Name: hostileName, Duration: 0.1, FrameRate: 10, Channels: []scene.Channel{
		{Node: model.FindNode("j1"), Times: []float32{0, 0.1}, Values: slices.Repeat(model.Nodes[model.FindNode("j1")].Rest.Translation[:], 2)},
	}}}
	for i := range model.Nodes {
		model.Nodes[i].Name = hostileName + string(rune('a'+i))
	}
	model.Meshes[0].Name, model.Materials[0].Name = hostileName, hostileName
	model.Meshes[0].UVs = [][]mgl32.Vec2{make([]mgl32.Vec2, 3)}
	img := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	img.SetNRGBA(0, 0, red)
	model.Materials[0].Maps[scene.DiffuseMap].Image = &scene.Image{Name: hostileName, Source: hostileName, Pixels: img, Opaque: true}
	want := corners(t, model, "", 0)
	for _, target := range format.Targets() {
		saved := save(t, model, "org.ex"+target.Extension)
		for _, file := range saved.Files {
			if relative, _ := filepath.Rel(filepath.Dir(saved.Files[0]), file); !filepath.IsLocal(relative) || strings.ContainsAny(relative, "\"\\\x1b\r\n<>") {
				t.Errorf("%s: it wrote %q", target.Title, file)
			}
		}
		again := reopen(t, saved)
		wantPoints(t, target.Title, corners(t, again, "", 0), want...)
		if target.Title != "STL" {
			wantMap(t, again.MaterialOf(0, len(again.Variants)-1), scene.DiffuseMap, red)
		}
		if target.Title == "GLB" {
			wantEqual(t, "names", again.Clips[0].Name+again.Meshes[0].Name[:len(hostileName)], hostileName+hostileName)
		}
	}
}
