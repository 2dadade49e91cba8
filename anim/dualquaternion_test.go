package anim_test

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

// limb has a triangle whose first vertex is at (1, 0, 0). All three follow two joints by halves.
func limb(first, second scene.Transform) *scene.Model {
	return &scene.Model{
		Orientation: mgl32.Ident4(), Materials: []scene.Material{scene.NewMaterial("")}, Parts: []scene.Part{{Node: scene.None}},
		Nodes: []scene.Node{scene.NewNode("", scene.None, first), scene.NewNode("", scene.None, second)},
		Skins: []scene.Skin{{DualQuaternion: true, Joints: []scene.Joint{{Node: 0, InverseBind: mgl32.Ident4()}, {Node: 1, InverseBind: mgl32.Ident4()}}}},
		Meshes: []scene.Mesh{{
			Indices: []uint32{0, 1, 2}, Positions: []mgl32.Vec3{{1, 0, 0}, {1, 1, 0}, {1, 0, 1}},
			Weights: []scene.WeightSet{{Joints: slices.Repeat([][4]uint16{{0, 1}}, 3), Weights: slices.Repeat([]mgl32.Vec4{{0.5, 0.5}}, 3)}},
		}},
	}
}

func twisted(degrees, height, scale float32) scene.Transform {
	return scene.Transform{
		Translation: mgl32.Vec3{0, height, 0}, Rotation: mgl32.QuatRotate(mgl32.DegToRad(degrees), mgl32.Vec3{0, 1, 0}), Scale: mgl32.Vec3{scale, scale, scale},
	}
}

func firstVertex(model *scene.Model) mgl32.Vec3 {
	return anim.Deform(nil, model, anim.NewPoser(model).Pose(), model.Parts[0])[0]
}

func TestATwistOf180DegreesKeepsItsRadius(t *testing.T) {
	// Halfway is a quarter turn, either way round. Linear skinning puts the vertex on the axis.
	model := limb(scene.Identity(), twisted(180, 0, 1))
	for _, blend := range []float32{1, 0.25, 0} {
		model.Meshes[0].DualQuaternionBlend = []float32{blend, 1, 1}
		if got := firstVertex(model); !(mgl32.Vec3{got[0], got[1], mgl32.Abs(got[2]) - blend}.Len() < 1e-5) {
			t.Errorf("with a blend of %v it is at %v", blend, got)
		}
	}
}

func TestDualQuaternionSkinning(t *testing.T) {
	const sin60 = float32(1.7320508 / 2)
	identity := mgl32.Ident4()
	for _, tc := range []struct {
		name          string
		first, second scene.Transform
		orientation   mgl32.Mat4
		want          mgl32.Vec3
	}{
		{"half of 120 degrees", scene.Identity(), twisted(120, 0, 1), identity, mgl32.Vec3{0.5, 0, -sin60}},
		{"half of a screw", scene.Identity(), twisted(120, 4, 1), identity, mgl32.Vec3{0.5, 2, -sin60}},
		{"the mean of scales 1 and 3 comes first", scene.Identity(), twisted(120, 4, 3), identity, mgl32.Vec3{1, 2, -2 * sin60}},
		{"the shorter arc from 100 to -100 degrees", twisted(100, 0, 1), twisted(-100, 0, 1), identity, mgl32.Vec3{-1, 0, 0}},
		{"a mirrored model", scene.Identity(), twisted(120, 4, 1), mgl32.Scale3D(1, 1, -1), mgl32.Vec3{0.5, 2, sin60}},
		{"a model with Z up", scene.Identity(), twisted(120, 4, 1), mgl32.HomogRotate3DX(-math.Pi / 2), mgl32.Vec3{0.5, -sin60, -2}},
		{"a stretched model", scene.Identity(), twisted(120, 4, 1), mgl32.Scale3D(2, 1, 1), mgl32.Vec3{1, 2, -sin60}},
	} {
		model := limb(tc.first, tc.second)
		model.Orientation = tc.orientation
		if got := firstVertex(model); !(got.Sub(tc.want).Len() < 1e-5) {
			t.Errorf("%s: got %v, want %v", tc.name, got, tc.want)
		}
	}
}

func TestTessellationKeepsTheDualQuaternionBlend(t *testing.T) {
	model := limb(scene.Identity(), twisted(120, 0, 1))
	model.Meshes[0].DualQuaternionBlend = []float32{0, 1, 0} // as the height
	smooth, err := anim.Tessellate(model, anim.Tessellation{Divisions: 4, Smooth: true})
	if err != nil {
		t.Fatal(err)
	}
	mesh := &smooth.Meshes[0]
	if len(mesh.Positions) != 15 || len(mesh.DualQuaternionBlend) != 15 {
		t.Fatalf("%d vertices have %d values", len(mesh.Positions), len(mesh.DualQuaternionBlend))
	}
	for v, blend := range mesh.DualQuaternionBlend {
		if !(mgl32.Abs(blend-mesh.Positions[v][1]) < 1e-4) {
			t.Errorf("it is %v at %v", blend, mesh.Positions[v])
		}
	}
}
