package format_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
)

func saveOptions(model *scene.Model) format.SaveOptions {
	return format.SaveOptions{Animator: anim.Sampler{}, Looks: anim.NewMaterialState(model)}
}

// save writes into a folder of its own.
func save(t testing.TB, model *scene.Model, name string) format.Saved {
	t.Helper()
	saved, err := format.Save(t.Context(), filepath.Join(files{"keep": ""}.write(t), name), model, saveOptions(model))
	must(t, err)
	return saved
}

func reopen(t testing.TB, saved format.Saved) *scene.Model {
	t.Helper()
	model, err := loadAsset(t, saved.Files[0], "")
	must(t, err)
	return model
}

func wantLoss(t testing.TB, saved format.Saved, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if !strings.Contains(strings.Join(saved.Losses, "\n"), piece) {
			t.Errorf("want %q among the losses %q", piece, saved.Losses)
		}
	}
}

// khronosErrors returns what the validator finds, which .ci/packages installs.
func khronosErrors(t *testing.T, names ...string) string {
	t.Helper()
	validator, err := filepath.Abs("../bin/tools/node_modules/gltf-validator")
	must(t, err)
	output, err := exec.CommandContext(t.Context(), "node", slices.Concat([]string{"testdata/validate.js", validator}, names)...).CombinedOutput()
	found, finished := strings.CutSuffix(string(output), fmt.Sprintln("read", len(names)))
	if err != nil || !finished {
		t.Fatalf("the validator did not run (.ci/packages test installs it): %v\n%s", err, output)
	}
	return found
}

// frontCorners is corners with every triangle counter-clockwise from its front, as a mirrored part's are not.
func frontCorners(t testing.TB, model *scene.Model, clip string, seconds float64) (all []mgl32.Vec3) {
	t.Helper()
	pose := posed(t, model, clip, seconds)
	for i, visible := range anim.VisibleParts(model, anim.NewMaterialState(model)) {
		part := model.Parts[i]
		mesh, points, first := &model.Meshes[part.Mesh], anim.Deform(nil, model, pose, part), pose.FirstMatrix(part)
		if part.Skin != scene.None {
			first += int(mesh.Weights[0].Joints[0][0])
		}
		order := []int{0, 1, 2}
		if scene.Mirrors(&pose.Matrices[first]) {
			order = []int{0, 2, 1}
		}
		for corner := 0; visible && corner < 3*mesh.TriangleCount(); corner++ {
			all = append(all, points[mesh.Indices[corner-corner%3+order[corner%3]]])
		}
	}
	return all
}

// wantSamePose compares corner by corner, to a share of the model's size. A writer may reorder the meshes.
func wantSamePose(t testing.TB, what string, got, want []mgl32.Vec3, share float32) {
	t.Helper()
	if len(got) != len(want) || len(want) == 0 {
		t.Errorf("%s: %d corners, want %d", what, len(got), len(want))
		return
	}
	slack := share * 2 * scene.BoundsOf(want).Radius()
	near := func(a, b mgl32.Vec3) bool { return a.Sub(b).Len() <= slack }
	at := 0
	for triangle := range slices.Chunk(want, 3) {
		for tries := 0; !slices.EqualFunc(got[at:at+3], triangle, near); at = (at + 3) % len(got) {
			tries++
			if tries > len(got)/3 {
				t.Errorf("%s: no triangle lies within %g of %v", what, slack, triangle)
				return
			}
		}
		at = (at + 3) % len(got)
	}
}

// A maker builds random models.
type maker struct{ *rand.Rand }

func (m maker) within(reach float32) float32 { return (2*m.Float32() - 1) * reach }

func (m maker) vector(reach float32) mgl32.Vec3 {
	return mgl32.Vec3{m.within(reach), m.within(reach), m.within(reach)}
}

func (m maker) rotation() mgl32.Quat {
	return mgl32.QuatRotate(m.within(math.Pi), m.vector(1).Add(mgl32.Vec3{0, 0, 2}).Normalize())
}

// model has scaled and mirrored roots, a skin that rests away from its bind pose, rigid parts on bones, an instanced
// mesh and two clips. With flexible, it also has morph targets and bones that scale.
func (m maker) model(flexible bool) *scene.Model {
	model := &scene.Model{Format: "made", Orientation: m.rotation().Mat4(), Materials: []scene.Material{scene.NewMaterial("paint")}}
	model.Materials[0].Color = mgl32.Vec4{1, 0.5, 0, 1}
	root := scene.Transform{Translation: m.vector(5), Rotation: m.rotation(), Scale: mgl32.Vec3{float32(4*m.IntN(2) - 2), 2, 2}}
	model.Nodes = []scene.Node{scene.NewNode("root", scene.None, root)}
	skin, binds := scene.Skin{}, []mgl32.Mat4{mgl32.Ident4()}
	for i := range 2 + m.IntN(8) {
		place := scene.Transform{Translation: m.vector(5), Rotation: m.rotation(), Scale: mgl32.Vec3{1, 1, 1}}
		parent := m.IntN(len(model.Nodes))
		binds = append(binds, binds[parent].Mul4(place.Matrix()))
		skin.Joints = append(skin.Joints, scene.Joint{Node: len(model.Nodes), InverseBind: binds[i+1].Inv()})
		place.Rotation = m.rotation()
		bone := scene.NewNode([]string{"arm", "leg \"left\"", ""}[i%3], parent, place)
		bone.Bone = true
		model.Nodes = append(model.Nodes, bone)
	}
	model.Skins = []scene.Skin{skin}
	model.Meshes = []scene.Mesh{m.mesh("body", len(skin.Joints)), m.mesh("sword", 0)}
	model.Parts = []scene.Part{{Mesh: 0, Node: 0}, {Mesh: 1, Node: 1, Skin: scene.None}, {Mesh: 1, Node: len(skin.Joints), Skin: scene.None}}
	for _, name := range []string{"walk", "run2"} {
		clip, times := scene.Clip{Name: name, Duration: 0.6, FrameRate: 10}, []float32{0, 0.2, 0.5}
		for node := 1; node < len(model.Nodes); node++ {
			turns, moves := scene.Channel{Node: node, Property: scene.Rotation, Times: times}, scene.Channel{Node: node, Times: times}
			for range times {
				turn, move := m.rotation(), m.vector(5)
				turns.Values, moves.Values = append(append(turns.Values, turn.V[:]...), turn.W), append(moves.Values, move[:]...)
			}
			clip.Channels = append(clip.Channels, []scene.Channel{turns, moves}[:1+m.IntN(2)]...)
		}
		if flexible {
			clip.Channels = append(clip.Channels,
				scene.Channel{Node: 0, Property: scene.MorphWeights, Times: times, Values: []float32{0, 1, 0.5}},
				scene.Channel{Node: 1, Property: scene.Scale, Times: times[:2], Values: []float32{1, 1, 1, 1.5, 1.5, 1.5}})
		}
		model.Clips = append(model.Clips, clip)
	}
	if flexible {
		model.Meshes[0].Targets = []scene.Target{{Name: "puff", Positions: slices.Clone(model.Meshes[0].Normals)}}
	}
	return model
}

func (m maker) mesh(name string, joints int) scene.Mesh {
	mesh := scene.Mesh{Name: name, UVs: make([][]mgl32.Vec2, 1)}
	count := 4 + m.IntN(8)
	for v := range uint32(count) {
		mesh.Positions, mesh.Normals = append(mesh.Positions, m.vector(8)), append(mesh.Normals, m.rotation().Rotate(mgl32.Vec3{1, 0, 0}))
		mesh.UVs[0] = append(mesh.UVs[0], mgl32.Vec2{m.Float32(), m.Float32()})
		if v >= 2 {
			mesh.Indices = append(mesh.Indices, v-2, v-1, v)
		}
	}
	for set := 0; joints > 0 && set < scene.MaxWeightSets; set++ {
		weights := scene.WeightSet{Joints: make([][4]uint16, count), Weights: slices.Repeat([]mgl32.Vec4{{0.2, 0.15, 0.1, 0.05}}, count)}
		for i := range 4 * count {
			weights.Joints[i/4][i%4] = uint16(m.IntN(joints))
		}
		mesh.Weights = append(mesh.Weights, weights)
	}
	return mesh
}
