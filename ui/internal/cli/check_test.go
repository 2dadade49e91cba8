package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/bmp"
)

// A package with nothing wrong, in which each case plants one fault.
const (
	soundInfo = `title: Bat
version: 1
license: MIT
tags: test
asset model.thing.bat {
    path = "bat.md5mesh"
    material {
        variant plain {
            @0 { diffuseMap = "skin.png"  normalMap = "skin.png"  specularMap = "skin.png" }
            @1 { diffuseMap = "skin.png" }
        }
    }
    render {
        pass body { meshes <@0>  material = plain  variable uAlpha { value = 1 } }
        pass eyes { meshes <@1>  material = plain  shader = model.skeletal.unlit.diffuse }
    }
    animation {
        timeline flash { script at 0 { body.uAlpha.setValue(0.5) } }
        state FLY { sequence glide { prob = 0.5  looping = True }  sequence flap { looping = True } }
        state HURT { sequence flap { priority = 2  timeline = flash } }
        state DIE { sequence glide { priority = 3  looping = True } }
    }
}
`
	soundMesh = `mesh { numverts 3 vert 0 ( 0 0 ) 0 1 vert 1 ( 0 0 ) 1 1 vert 2 ( 0 0 ) 2 1 numtris 1 tri 0 0 1 2
		numweights 3 weight 0 0 1 ( 0 0 0 ) weight 1 1 1 ( 0 0 9 ) weight 2 1 1 ( 0 9 0 ) }
`
	soundJoints = `MD5Version 10 numMeshes 2 numJoints 2 joints { "hips" -1 ( 0 0 0 ) ( 0 0 0 ) "wing" 0 ( 0 0 0 ) ( 0 0 0 ) }
`
	soundClip = `MD5Version 10 numFrames 2 numJoints 1 frameRate 1 numAnimatedComponents 1 hierarchy { "hips" -1 1 0 }
		baseframe { ( 0 0 0 ) ( 0 0 0 ) } frame 0 { 0 } frame 1 { 5 }`
	// Counter-clockwise from outside.
	soundTetrahedron = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
)

// plant writes the sound files to a folder, with each pair of texts replaced once. A name that is not there is a new file.
func plant(t *testing.T, name string, replacements ...string) string {
	t.Helper()
	var skin, other bytes.Buffer
	must(t, png.Encode(&skin, image.NewGray(image.Rect(0, 0, 1, 1))))
	must(t, bmp.Encode(&other, image.NewGray(image.Rect(0, 0, 1, 1))))
	const pack = "org.ex.bat.pack/"
	files := map[string]string{
		pack + "Info.dei": soundInfo, pack + "bat.md5mesh": soundJoints + soundMesh + soundMesh, pack + "skin.png": skin.String(), pack + "old.bmp": other.String(),
		pack + "bat_flap.md5anim": soundClip, pack + "bat_glide.md5anim": soundClip, "deep/er/rock.obj": soundTetrahedron,
		pack + "moving.gltf": movingGLTF,
	}
	for known := range files {
		if filepath.Base(known) == name {
			name = known
		}
	}
	for pair := range slices.Chunk(replacements, 2) {
		if !strings.Contains(files[name], pair[0]) {
			t.Fatalf("%s has no %q", name, pair[0])
		}
		files[name] = strings.Replace(files[name], pair[0], pair[1], 1)
	}
	folder := filepath.Join(t.TempDir(), "team")
	for name, content := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o644))
	}
	return folder
}

// Two triangles with no bones: one on a node that stands apart, and one with a morph target.
const movingGLTF = `{"asset": {"version": "2.0"}, "nodes": [{"name": "sword", "mesh": 0, "translation": [5, 0, 0]}, {"name": "face", "mesh": 1}],
	"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}, {"primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}]}]}],
	"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}], "bufferViews": [{"byteLength": 36}],
	"buffers": [{"uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}`

// heavyMesh has a joint for each weight, and the first few vertices share theirs.
func heavyMesh(joints, ofOneVertex int) string {
	var text, weights, vertices strings.Builder
	fmt.Fprintf(&text, `MD5Version 10 numMeshes 2 numJoints %d joints { "hips" -1 ( 0 0 0 ) ( 0 0 0 ) `, joints)
	for j := range joints {
		bias, first, count := 1.0, j, 1
		if j < ofOneVertex {
			bias, first, count = 1/float64(ofOneVertex), 0, ofOneVertex
		}
		fmt.Fprintf(&weights, "weight %d %d %g ( %d %d 0 ) ", j, j, bias, j, j*j)
		if j > 0 {
			fmt.Fprintf(&text, `"j%d" 0 ( 0 0 0 ) ( 0 0 0 ) `, j)
		}
		fmt.Fprintf(&vertices, "vert %d ( 0 0 ) %d %d ", j, first, count)
	}
	fmt.Fprintf(&text, "} mesh { numverts %d %s numtris 1 tri 0 0 %d %d numweights %d %s }", joints, &vertices, joints-1, joints-2, joints, &weights)
	return text.String()
}

func TestCheckFindsAPlantedFaultOfEachKind(t *testing.T) {
	const info, mesh, rock = "Info.dei", "bat.md5mesh", "rock.obj"
	for _, c := range []struct {
		code, severity, says string
		file                 string
		replace              []string
	}{
		{"texture-missing", "warning", "line 10|tried|bat.pack/fur.png", info, []string{`@1 { diffuseMap = "skin`, `@1 { diffuseMap = "fur`}},
		{"file-unreadable", "error", "rock.obj: line 8|vertex 9", rock, []string{"f 2 3 4", "f 2 3 9"}},
		{"package-unreadable", "error", "Info.dei", info, []string{"<@0>", "<@0"}},

		{"weights-sum", "warning", "vertex 1", mesh, []string{"weight 1 1 1", "weight 1 1 0.5"}},
		{"weights-invalid", "warning", "negative", mesh, []string{"weight 1 1 1", "weight 1 1 -1"}},
		{"weights-none", "warning", "1 vertices", mesh, []string{") 1 1 vert", ") 1 0 vert"}},
		{"weights-invalid", "warning", "BDW|1 bones", "a.dmf", []string{"", "DMF1 <Bone> <Part> <Triangle> X[1](1) Y[2](1) BDW[0](1)"}},
		{"triangles-degenerate", "warning", "1 of its 5|triangle 4", rock, []string{"f 2 3 4\n", "f 2 3 4\nv 2 0 0\nf 1 2 5\n"}},
		{"mesh-inside-out", "warning", "inward", rock, []string{"v 0 0 1", "v 0 0 -1"}},
		{"mesh-inside-out", "warning", "normals", "a.obj", []string{"", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 -1\nf 1//1 2//1 3//1"}},
		{"faces-flipped", "warning", "neighbours", rock, []string{"f 1 3 2", "f 1 2 3"}},

		{"clip-unknown", "error", `line 20|did you mean "flap"?`, info, []string{"flap { priority", "flpa { priority"}},
		{"mesh-unknown", "error", `did you mean "sword"?`, info, []string{"bat.md5mesh", "moving.gltf", "@0 {", "Sword {"}},
		{"pass-dropped", "error", `line 14|did you mean "sword"?`, info, []string{"bat.md5mesh", "moving.gltf", "<@0>", "<swrd>"}},
		{"node-unknown", "error", `did you mean "wing"?`, info, []string{"priority = 2", "node = wings"}},
		{"timeline-unknown", "warning", `did you mean "flash"?`, info, []string{"= flash", "= flesh"}},
		{"material-unknown", "warning", `did you mean "plain"?`, info, []string{"= plain", "= plane"}},
		{"shader-missing", "warning", `did you mean "model.skeletal.unlit.diffuse"?`, info, []string{"unlit.diffuse", "unlit.difuse"}},
		{"key-unknown", "warning", `line 19|did you mean "looping"?`, info, []string{"looping", "loping"}},
		{"key-unknown", "warning", `did you mean "diffuseMap"?`, info, []string{"@1 { diffuseMap", "@1 { diffusemap"}},
		{"key-unknown", "warning", `did you mean "sequence"?`, info, []string{"sequence glide", "sequnce glide"}},
		{"key-unknown", "warning", `did you mean "animation"?`, info, []string{"animation {", "animaton {"}},
		{"key-unknown", "warning", `line 6|did you mean "yaw"?`, info, []string{"path =", "alignment.jaw = view  path ="}},
		{"key-unknown", "warning", `did you mean "requires"?`, info, []string{"tags:", "require <a.b>\ntags:"}},
		{"key-unknown", "warning", `rock.obj.dei|did you mean "hidden"?`, "deep/er/rock.obj.dei", []string{"", "asset model.thing.rock { hiden <a> }"}},
		{"variable-unknown", "warning", `did you mean "uColor"?`, info, []string{"variable uAlpha", "variable uColour { value = 1 } variable uAlpha"}},
		{"script-error", "error", "line 18|bdy", info, []string{"body.uAlpha", "bdy.uAlpha"}},
		{"shader-compile", "warning", "", info, []string{"model.skeletal.unlit.diffuse", "broken"}},

		{"sequence-unreachable", "warning", "prob is 0", info, []string{"prob = 0.5", "prob = 0"}},
		{"sequence-unreachable", "warning", "flap can never start|alwaysTrigger", info, []string{"prob = 0.5", "alwaysTrigger = True"}},
		{"sequence-unreachable", "warning", `unknown clip "soar"`, info, []string{"glide { prob = 0.5", "soar {"}},
		{"sequence-blocked", "warning", "line 20|FLY", info, []string{"priority = 2", "priority = 2  looping = True"}},
		{"script-unreachable", "warning", "at 3 s", info, []string{"prob = 0.5", "prob = 0.5  timeline { script at 3 { pass } }"}},
		{"mesh-undrawn", "warning", `"@1"`, info, []string{"meshes <@1>", "meshes <@0>"}},
		{"material-not-inherited", "warning", `"body"`, info, []string{"material = plain", "", "render {", "render { material = plain"}},

		{"engine-bones", "warning", "66 bones", mesh, []string{soundJoints + soundMesh, heavyMesh(66, 1)}},
		{"engine-weights", "warning", "more than 4", mesh, []string{soundJoints + soundMesh, heavyMesh(8, 5)}},
		{"engine-layers", "warning", `"wing"`, info, []string{"priority = 2", "node = wing"}},
		{"engine-map-absent", "warning", "no normal map", info, []string{`normalMap = "skin.png"`, ""}},
		{"engine-map-absent", "warning", "no emission map", info, []string{"variable uAlpha", "variable uEmission { value = 1 } variable uAlpha"}},
		{"engine-rigid-mesh", "warning", `"sword"`, info, []string{"bat.md5mesh", "moving.gltf"}},
		{"engine-morphs", "warning", `"face"`, info, []string{"bat.md5mesh", "moving.gltf"}},
		{"engine-key", "warning", `"next"`, info, []string{"state HURT {", "state HURT { next = FLY"}},
		{"engine-image", "warning", "old.bmp", info, []string{"skin.png", "old.bmp"}},
		{"engine-texture-mapping", "warning", "swapped", info, []string{"model.skeletal.unlit.diffuse", "swapped"}},
		{"package-rejected", "warning", "license", info, []string{"license: MIT", ""}},
	} {
		t.Run(c.code, func(t *testing.T) {
			folder := plant(t, c.file, c.replace...)
			must(t, os.WriteFile(filepath.Join(folder, "org.ex.bat.pack/shaders.dei"), []byte(`
				shader broken inherits model.skeletal.unlit.diffuse { fragment = "void main() { oops }" }
				shader swapped inherits model.skeletal.generic { textureMapping <normals, diffuse> }`), 0o644))
			result := plinth(t, "check", "--json", "--strict", folder)
			var report struct {
				Warnings []struct{ Severity, Code, Where, Message, Remedy string }
			}
			must(t, json.Unmarshal([]byte(result.stdout), &report))
			for _, p := range report.Warnings {
				lacks := func(piece string) bool { return !strings.Contains(p.Where+": "+p.Message, piece) }
				if p.Code == c.code && p.Severity == c.severity && p.Where != "" && p.Remedy != "" && !slices.ContainsFunc(strings.Split(c.says, "|"), lacks) && result.code == 1 {
					return
				}
			}
			t.Errorf("want the code 1, and a %s that says %q; got %+v", c.severity, c.says, result)
		})
	}
}

func TestCheckFindsNothingInSoundFiles(t *testing.T) {
	deformed := plant(t, "Info.dei", "path =", "deform { spline tail { bones <hips, wing> } flex ears { meshes <@1>  flex = 1  strength = 3  sway = 7  start = 0 "+
		"gravity <0, -1, 0>  wind <0, 0, 0>  anchor <0, 1, 0>  weights = distance } } path =")
	for folder, assets := range map[string]string{demo: "3", plant(t, ""): "2", deformed: "2"} {
		if result := plinth(t, "check", "--strict", folder); result != (outcome{0, "", "no problems in " + assets + " assets\n"}) {
			t.Errorf("%s: got %+v", folder, result)
		}
	}
}

func TestCheckExitCodes(t *testing.T) {
	warned, wrong := plant(t, "Info.dei", "looping", "loping"), plant(t, "Info.dei", "sequence flap", "sequence flop")
	wantOutcome(t, plinth(t, "check", warned), 0, "warning: ", "line 19", "[key-unknown]\n    Correct", "0 errors and 1 warning in 2 assets")
	wantOutcome(t, plinth(t, "check", warned, "--strict"), 1, "1 warning")
	wantOutcome(t, plinth(t, "check", warned, wrong), 1, "[key-unknown]", "[clip-unknown]", "in 4 assets")
	wantOutcome(t, plinth(t, "check", wrong, "--asset", "deep/er/rock.obj"), 0, "no problems in 1 asset")
	wantOutcome(t, plinth(t, "check", wrong, "--asset", "none"), 1, `no asset "none"`)
	wantOutcome(t, plinth(t, "check", warned+"x", warned), 1, "teamx", "[file-unreadable]", "[key-unknown]")
	wantOutcome(t, plinth(t, "check", t.TempDir()), 1, "holds no model")
	wantOutcome(t, plinth(t, "check"), 2, "one or more")
}
