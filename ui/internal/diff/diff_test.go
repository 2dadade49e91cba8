package diff

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// rig returns a skinned square, and a rigid triangle on its second bone.
func rig() *scene.Model {
	raised := scene.Identity()
	raised.Translation[1] = 2
	m := &scene.Model{
		Orientation: mgl32.Ident4(),
		Nodes:       []scene.Node{scene.NewNode("hip", scene.None, scene.Identity()), scene.NewNode("head", 0, raised), scene.NewNode("hat", 1, raised)},
		Meshes: []scene.Mesh{
			{
				Name: "body", Positions: []mgl32.Vec3{{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}}, Indices: []uint32{0, 1, 2, 0, 2, 3},
				UVs:     [][]mgl32.Vec2{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}},
				Weights: []scene.WeightSet{{Joints: [][4]uint16{{0}, {0}, {1}, {1}}, Weights: []mgl32.Vec4{{1}, {1}, {1}, {1}}}},
			},
			{Name: "hat", Positions: []mgl32.Vec3{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, Indices: []uint32{0, 1, 2}, Material: 1},
		},
		Parts:     []scene.Part{{Mesh: 0, Node: scene.None}, {Mesh: 1, Node: 2, Skin: scene.None}},
		Skins:     []scene.Skin{{Joints: []scene.Joint{{Node: 0, InverseBind: mgl32.Ident4()}, {Node: 1, InverseBind: mgl32.Translate3D(0, -2, 0)}}}},
		Materials: []scene.Material{scene.NewMaterial("skin"), scene.NewMaterial("felt")},
		Clips: []scene.Clip{{Name: "nod", Duration: 1, Channels: []scene.Channel{
			{Node: 1, Property: scene.Rotation, Times: []float32{0, 1}, Values: []float32{0, 0, 0, 1, 0.6, 0, 0, 0.8}},
		}}},
	}
	m.Nodes[0].Bone, m.Nodes[1].Bone = true, true
	m.Materials[0].Maps[scene.DiffuseMap].Image = &scene.Image{Name: "skin.png", Pixels: image.NewNRGBA(image.Rect(0, 0, 4, 2))}
	m.States = []scene.State{{Name: "YES", Sequences: []scene.Sequence{scene.NewSequence("nod")}}}
	m.Nodes = append(m.Nodes, scene.NewNode("lamp", scene.None, raised), scene.NewNode("tripod", scene.None, raised))
	m.Lights = []scene.PunctualLight{{Node: 3, Kind: scene.PointLight, Intensity: 20}}
	m.Cameras = []scene.NodeCamera{{Name: "close", Node: 4, FieldOfView: mgl32.DegToRad(30)}}
	m.Shapes, m.Hitboxes = []scene.Shape{{Name: "trunk", Type: 3, Radius: 1}}, []scene.Hitbox{{Node: 1, Group: 1}}
	m.Deformers = scene.Deformers{Flexes: []scene.Flex{scene.NewFlex("brim", "hat")}, Splines: []scene.Spline{{Name: "neck", Bones: []string{"hip", "head"}}}}
	return m
}

func describe(before, after *scene.Model) string {
	var lines []string
	for _, c := range Compare(Of(before), Of(after)) {
		lines = append(lines, fmt.Sprintf("%s %s %s: %s", c.Status, c.Kind, c.Name, c.Detail))
	}
	return strings.Join(lines, " | ")
}

func TestEachEditIsOneChange(t *testing.T) {
	texture := func(m *scene.Model) *scene.Map { return &m.Materials[0].Maps[scene.DiffuseMap] }
	for _, c := range []struct {
		edit func(m *scene.Model)
		want string
	}{
		{func(m *scene.Model) { m.Meshes, m.Parts = m.Meshes[:1], m.Parts[:1] }, "removed mesh hat: 1 triangle"},
		{func(m *scene.Model) { m.Meshes[0].Positions[2] = mgl32.Vec3{5, 6, 0} }, "changed mesh body: 1 vertex moved, by up to 5"},
		{func(m *scene.Model) { m.Meshes[0].Indices = []uint32{0, 1, 3, 1, 2, 3} }, "changed mesh body: topology"},
		{func(m *scene.Model) { m.Meshes[0].Indices = m.Meshes[0].Indices[:3] }, "changed mesh body: triangles 2 → 1"},
		{func(m *scene.Model) { m.Meshes[0].UVs[0][3][0] = 0.001 }, "changed mesh body: UVs"},
		{func(m *scene.Model) { m.Meshes[0].Weights[0].Joints[0][0] = 1 }, "changed mesh body: bone weights"},
		{func(m *scene.Model) { m.Meshes[1].Material = 0 }, "changed mesh hat: material felt → skin"},
		{func(m *scene.Model) { m.Nodes[2].Matrix[12] = 0.01 }, "changed mesh hat: moved by 0.01"},
		{func(m *scene.Model) { m.Hidden = []string{"hat"} }, "changed mesh hat: now hidden"},
		{func(m *scene.Model) { m.Materials[1].Roughness = 0.25 }, "changed material felt: roughness 1 → 0.25"},
		{func(m *scene.Model) { m.Materials[1].Physical = &scene.Physical{} }, "changed material felt: ior 1.5 → 0"},
		{func(m *scene.Model) { texture(m).UVSet = 1 }, "changed material skin: diffuse map: uv set 0 → 1"},
		{func(m *scene.Model) { texture(m).Image = nil }, "changed material skin: diffuse map skin.png → none | removed texture skin.png: 4x2"},
		{func(m *scene.Model) { texture(m).Image.Pixels.Pix[21] = 1 }, "changed texture skin.png: 1 of 8 texels"},
		{func(m *scene.Model) { m.Nodes[1].Matrix[13] = 2.5 }, "changed bone head: moved by 0.5"},
		{func(m *scene.Model) { m.Nodes[0].Matrix = mgl32.HomogRotate3DY(mgl32.DegToRad(30)) }, "changed bone hip: rotated by 30°"},
		{func(m *scene.Model) { m.Nodes[1].Parent = scene.None }, "changed bone head: parent hip → none"},
		{func(m *scene.Model) { m.Skins[0].Joints[1].InverseBind[13] = -3 }, "changed bone head: bind pose"},
		{func(m *scene.Model) { m.Clips[0].Channels[0].Values[4] = -0.6 }, "changed clip nod: keys of head"},
		{func(m *scene.Model) { m.Clips[0].Channels = nil }, "changed clip nod: keys of head"},
		{func(m *scene.Model) { m.Clips[0].Name = "bow" }, "removed clip nod: 1 s | added clip bow: 1 s, renamed from nod"},
		{func(m *scene.Model) { m.Clips[0].Name, m.Clips[0].Channels = "bow", nil }, "removed clip nod: 1 s | added clip bow: 1 s"},
		{func(m *scene.Model) { m.States[0].Sequences[0].Priority = 3 }, "changed state YES: sequence nod: priority 1 → 3"},
		{func(m *scene.Model) { m.States[0].Next = "YES" }, `changed state YES: next "" → "YES"`},
		{func(m *scene.Model) { m.Lights[0].Intensity = 5 }, "changed light lamp: intensity 20 → 5"},
		{func(m *scene.Model) { m.Lights[0].Kind = scene.SpotLight }, "changed light lamp: point → spot"},
		{func(m *scene.Model) { m.Nodes[3].Matrix[12] = 1 }, "changed light lamp: moved by 1"},
		{func(m *scene.Model) { m.Cameras[0].FieldOfView *= 2 }, "changed camera close: field of view 30 → 60"},
		{func(m *scene.Model) { m.Cameras = nil }, "removed camera close: 30°"},
		{func(m *scene.Model) { m.Shapes[0].Radius = 2 }, "changed shape trunk: radius 1 → 2"},
		{func(m *scene.Model) { m.Hitboxes[0].Box.Max[1] = 2 }, "changed shape hitbox of head: box"},
		{func(m *scene.Model) { m.Deformers.Flexes[0].Sway = 2 }, "changed deformer flex brim: sway 7 → 2"},
		{func(m *scene.Model) { m.Deformers.Splines = nil }, "removed deformer spline neck: 2 bones"},
	} {
		after := rig()
		c.edit(after)
		got := describe(rig(), after)
		if strings.Contains(c.want, "ior") { // and every other default
			got, _, _ = strings.Cut(got, ";")
		}
		if got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestAMeshWithThreeMaterialsIsOneItem(t *testing.T) {
	hatted := func() *scene.Model {
		m := rig()
		for range 2 {
			m.Parts = append(m.Parts, scene.Part{Mesh: len(m.Meshes), Node: 2, Skin: scene.None})
			m.Meshes = append(m.Meshes, rig().Meshes[1])
			m.Meshes[len(m.Meshes)-1].Material = len(m.Materials)
			m.Materials = append(m.Materials, scene.NewMaterial(fmt.Sprint("band ", len(m.Materials))))
		}
		return m
	}
	for wanted, edit := range map[string]func(*scene.Model){
		"changed mesh hat: moved by 0.5": func(m *scene.Model) { m.Nodes[2].Matrix[12] = 0.5 },
		"changed mesh hat: now hidden":   func(m *scene.Model) { m.Hidden = []string{"hat"} },
		"removed mesh hat: 3 triangles":  func(m *scene.Model) { m.Meshes, m.Parts = m.Meshes[:1], m.Parts[:1] },
		"removed mesh hat: 1 triangle":   func(m *scene.Model) { m.Meshes, m.Parts = m.Meshes[:3], m.Parts[:3] },
		"changed mesh hat: 2 vertices moved, by up to 4": func(m *scene.Model) {
			m.Meshes[2].Positions[0][2], m.Meshes[3].Positions[1][2] = 4, 3
		},
	} {
		after := hatted()
		edit(after)
		if got := describe(hatted(), after); got != wanted {
			t.Errorf("got %q, want %q", got, wanted)
		}
	}
	before, after := hatted(), hatted()
	before.Parts[3].Node = 3 // so this is another object, of the same name
	after.Meshes, after.Parts = after.Meshes[:1], after.Parts[:1]
	if got := describe(before, after); got != "removed mesh hat: 2 triangles | removed mesh hat: 1 triangle" {
		t.Errorf("with a namesake on another node, got %q", got)
	}
	if further := Compare(Of(before), Of(after))[0].Further; len(further) != 1 || further[0] != (Pair{2, scene.None}) {
		t.Errorf("the further pieces are %v", further)
	}
}

func TestAnotherExportOfTheSameModelHasNoChanges(t *testing.T) {
	after := rig()
	body := &after.Meshes[0]
	body.Positions = []mgl32.Vec3{{0, 2, 0}, {2, 2.000001, 0}, {2, 0, 0}, {0, 0, 0}} // in reverse, and rounded
	body.Indices, body.UVs[0] = []uint32{3, 2, 1, 3, 1, 0}, []mgl32.Vec2{{0, 0}, {1, 0}, {1, 1}, {0, 1}}
	joints := after.Skins[0].Joints
	joints[0], joints[1] = joints[1], joints[0] // which leaves the reversed vertices' joint numbers as they are
	after.Materials[0], after.Materials[1] = after.Materials[1], after.Materials[0]
	after.Materials[1].Maps[scene.DiffuseMap].Image.Name = "skin" // embedded
	body.Material, after.Meshes[1].Material = 1, 0
	copy(after.Clips[0].Channels[0].Values[4:], []float32{-0.6, 0, 0, -0.8})
	if got := describe(rig(), after); got != "" {
		t.Errorf("got %s", got)
	}
	if got := fmt.Sprint(Correspondences(rig(), after)); got != "[{{0 0} [3 2 1 0]} {{1 1} [0 1 2]}]" {
		t.Errorf("the vertices correspond as %s", got)
	}
}

func TestAShaderScriptIsComparedWhereverItsImagesLie(t *testing.T) {
	scripted := func(folder string, red uint8) *scene.Model {
		m := rig()
		glow := &scene.Image{Name: "glow.tga", Source: folder + "/glow.tga", Pixels: image.NewNRGBA(image.Rect(0, 0, 1, 1))}
		glow.Pixels.Pix[0] = red
		m.Materials[1].Script = &scene.ShaderScript{Stages: []scene.Stage{{Frames: []scene.Map{{Image: glow}}}}}
		return m
	}
	for red, want := range []string{"", "changed material felt: script"} {
		if got := describe(scripted("old", 0), scripted("new", uint8(red))); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestRemovingAnUnnamedMeshDoesNotShiftTheOthers(t *testing.T) {
	before, after := rig(), rig()
	before.Meshes[0].Name, before.Meshes[1].Name, after.Meshes[1].Name = "", "", ""
	after.Meshes, after.Parts = after.Meshes[1:], []scene.Part{{Node: 2, Skin: scene.None}}
	if got, want := describe(before, after), "removed mesh @0: 2 triangles"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
