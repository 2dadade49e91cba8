package format_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format"
	"plinth/scene"
)

func sidecar(body string) files {
	return bat.with(files{"bat.md5mesh": twoMeshes, "bat.md5mesh.dei": "asset model.thing.bat { path = bat.md5mesh\n" + body + "\n}\n"})
}

func TestASidecarGivesAPlainModelStates(t *testing.T) {
	f := sidecar(`hidden <@1>
		animation {
			state FLY { sequence flap { looping = True  blend = 0.2  speed = 1.5 }  timeline { script at 0.5 { pass } } }
			state BITE { sequence flap { node = root }  next = FLY }
			movement { sequence flap { minSpeed = 4 } }
		}`)
	for _, name := range []string{"bat.md5mesh", "bat.md5mesh.dei"} {
		model := f.load(t, name)
		wantNoProblem(t, model)
		// In the model's own axes, as without the sidecar, and only the mesh that is not hidden.
		wantPoints(t, "corners", corners(t, model, "", 0), corners(t, bat.load(t, "bat.md5mesh"), "", 0)...)
		fly, bite, movement := model.States[0], model.States[1], model.States[2].Sequences[0]
		wantEqual(t, "keys", fmt.Sprint(fly.Sequences[0].Blend, fly.Sequences[0].Speed, fly.Timeline.Scripts[0].At, movement.MinSpeed, movement.Looping), "0.2 1.5 0.5 4 true")
		wantEqual(t, "names", bite.Next+" "+model.States[2].Name, "FLY movement")
	}
}

func TestASidecarsFaultsLeaveTheModelOnView(t *testing.T) {
	for body, want := range map[string][]string{
		"animation {":   {"sidecar-unreadable", "line 1", "no closing"},
		"hidden <wing>": {"hidden-unknown", "line 2", "wing"},
		"animation { state A { sequence flap { speed = 0 } } }": {"value-invalid", "speed must be from 0.01 to 100"},
		"animation { state A { next = B } }":                    {"state-unknown", `"B"`},
		"attach lamp { path = gone.obj }":                       {"attachment-unreadable", "gone.obj"},
		"attach lamp { path = bat.md5mesh  node = hand }":       {"node-unknown", "hand"},
		"material { @0 { diffuseUV = 1 } }":                     {"value-invalid", "has 1 UV sets"},
		"render { pass a { meshes <@0> } }":                     {"sidecar-key"},
	} {
		model := sidecar(body).load(t, "bat.md5mesh")
		wantProblem(t, model.Diagnostics, want[0], append(want[1:], "bat.md5mesh.dei")...)
		wantEqual(t, body+": corners", len(corners(t, model, "", 0)), 6)
	}
}

func TestSurfaces(t *testing.T) {
	const body = "material { @1 { opacity = 0.5  diffuseMap = green.png } }"
	for _, model := range []*scene.Model{sidecar(body).with(files{"green.png": pixels(green)}).load(t, "bat.md5mesh"), batPack(body).loadPack(t)} {
		variant := len(model.Variants) - 1
		wantEqual(t, "opacities", [2]float32{model.MaterialOf(0, variant).Color[3], model.MaterialOf(1, variant).Color[3]}, [2]float32{1, 0.5})
		wantEqual(t, "blending", model.MaterialOf(1, variant).Alpha, scene.Blend)
		wantMap(t, model.MaterialOf(1, variant), scene.DiffuseMap, green)
	}
	const twoSets = "DMF1\n<Part> Name(wall) Texture[0](green.png) <Triangle> X[1](1) Y[2](1) U1[1](1)"
	model := files{"a.dmf": twoSets, "green.png": pixels(green), "a.dmf.dei": "asset a { path = a.dmf  material { wall { diffuseUV = 1 } } }"}.load(t, "a.dmf")
	wantEqual(t, "the UV set", model.MaterialOf(0, scene.None).Maps[scene.DiffuseMap].UVSet, 1)
}

func TestAnAttachmentFollowsItsBone(t *testing.T) {
	const attach = `attach lamp { path = "lamp.obj"  node = "arm é"  scale = 2  offset <0, 0, 1> }`
	lamp := files{"lamp.obj": "v 0 0 0\nv 0 0 1\nv 0 1 0\nf 1 2 3\n"}
	model := sidecar("hidden <@0, @1>\n"+attach).with(lamp).load(t, "bat.md5mesh")
	// The arm is 1 up, and the offset is along the bone's own z, which is up too. The lamp stands upright.
	wantPoints(t, "at rest", corners(t, model, "", 0), mgl32.Vec3{0, 2, 0}, mgl32.Vec3{0, 2, 2}, mgl32.Vec3{0, 4, 0})
	// The root has gone 4 forward, and the arm's up has turned to the file's +y, which is the viewer's +X.
	wantPoints(t, "posed", corners(t, model, "flap", 0.5), mgl32.Vec3{1, 1, 4}, mgl32.Vec3{1, 1, 6}, mgl32.Vec3{3, 1, 4})
	wantEqual(t, "corners in a package", len(corners(t, batPack(attach).with(lamp).loadPack(t), "flap", 0)), 9)

	dressed := sidecar("hidden <@0, @1>  attach coat { path = coat.md5mesh }").with(files{"coat.md5mesh": md5Mesh}).load(t, "bat.md5mesh")
	wantPoints(t, "a coat on the same bones", corners(t, dressed, "flap", 0.5), corners(t, bat.load(t, "bat.md5mesh"), "flap", 0.5)...)
}

// dressable is a triangle on a bone, and a rigid one that hangs 5 above that bone. With clips, the bone rises by 2.
func dressable(clips bool) string {
	g := newGLTF().add(`"VEC4", "componentType": 5121, "count": 3`, make([]byte, 12)).
		floats("VEC4", 3, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0).floats("SCALAR", 2, 0, 1).floats("VEC3", 2, 0, 0, 0, 0, 2, 0)
	rest := `"nodes": [{"name": "hips", "children": [2]}, {"mesh": 0, "skin": 0}, {"name": "hat", "mesh": 1, "translation": [0, 5, 0]}],
		"skins": [{"joints": [0]}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}]},
		{"primitives": [{"attributes": {"POSITION": 0}}]}]`
	if clips {
		rest += `, "animations": [{"name": "rise", "samplers": [{"input": 3, "output": 4}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]`
	}
	return g.with(rest).embedded()
}

func TestClothesMoveAsAWhole(t *testing.T) {
	// Halfway through the clip, the first corner of the skinned triangle is 1 up, and that of the hat 6.
	for placement, want := range map[string][2]mgl32.Vec3{
		"":                 {{0, 1, 0}, {0, 6, 0}},
		"offset <3, 0, 0>": {{3, 1, 0}, {3, 6, 0}},
		"turn <0, 0, 90>":  {{-1, 0, 0}, {-6, 0, 0}},
		"scale = 2":        {{0, 2, 0}, {0, 12, 0}},
	} {
		for _, ownClips := range []bool{false, true} {
			model := files{
				"body.gltf": dressable(true), "coat.gltf": dressable(ownClips),
				"body.gltf.dei": "asset model.thing.body { hidden <@0, @1>  attach coat { path = coat.gltf  " + placement + " } }",
			}.load(t, "body.gltf")
			all := corners(t, model, "rise", 0.5)
			got := []mgl32.Vec3{all[0], all[3]}
			slices.SortFunc(got, func(a, b mgl32.Vec3) int { return cmp.Compare(a.Len(), b.Len()) })
			wantPoints(t, fmt.Sprintf("with %q, and clips of its own: %v", placement, ownClips), got, want[:]...)
		}
	}
}

func TestACatalogueKnowsWhenItIsStale(t *testing.T) {
	for name, want := range map[string]bool{
		"bat.md5mesh": true, "skin.png": true, "bat.md5mesh.dei": true, "bat_new.md5anim": true, "notes.txt": false, "bat.gif": false,
	} {
		root := bat.write(t)
		catalog, err := format.Open(t.Context(), filepath.Join(root, "bat.md5mesh"), format.Options{})
		must(t, err)
		_, err = catalog.Assets[0].Load(t.Context(), nil)
		must(t, err)
		wantEqual(t, "before any change", catalog.Stale(), false)
		must(t, os.WriteFile(filepath.Join(root, name), []byte(strings.Repeat("x", 7)), 0o644))
		wantEqual(t, name, catalog.Stale(), want)
	}
}

func TestAnEditedMaterialLeavesNoUnusedOneBehind(t *testing.T) {
	shared := files{"a.obj": objStart + "usemtl m\no first\nf 1 2 3\no second\nf 1 2 3\n", "a.mtl": "newmtl m\n"}
	for edits, want := range map[string]string{
		"first { opacity = 0.5 }":                            "2 0.5 1",
		"first { opacity = 0.5 }  second { opacity = 0.25 }": "2 0.5 0.25",
	} {
		model := shared.with(files{"a.obj.dei": "asset model.thing.a { path = a.obj  material { " + edits + " } }"}).load(t, "a.obj")
		wantEqual(t, edits, fmt.Sprint(len(model.Materials), model.MaterialOf(0, scene.None).Color[3], model.MaterialOf(1, scene.None).Color[3]), want)
	}
}
