package renderer

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/format"
	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

// capture sends a frame's own draws through the real vertex shader, and reads the corners back by transform feedback.
// It also returns what the CPU makes of the same corners: of vPosition or of vNormal.
func (b *bench) capture(model *scene.Model, pose *scene.Pose, output string) (onGPU, onCPU []mgl32.Vec3) {
	uploaded, err := b.renderer.Upload(Prepare(model))
	b.must(err)
	defer uploaded.Release()
	target, err := NewTarget(4, 4, 0)
	b.must(err)
	defer target.Release()
	instance := Instance{Model: uploaded, Pose: pose, Materials: anim.NewMaterialState(model)}
	_, err = b.renderer.Draw(target, &Frame{Instances: []Instance{instance}, View: frontView()})
	b.must(err)

	list := b.renderer.pipelines[0].list
	for _, it := range list.items {
		points := anim.Deform(nil, model, pose, model.Parts[it.part])
		if output == "vNormal" {
			points = anim.Sampler{}.Still(model, pose, model.Parts[it.part]).Normals
		}
		for _, index := range model.Meshes[model.Parts[it.part].Mesh].Indices {
			onCPU = append(onCPU, points[index])
		}
	}
	defines := uploaded.features | list.draws[0].features&deformers
	program, failure := gpu.Link(b.renderer.programs.Stages(modelProgram(defines)), output)
	if failure != nil {
		b.Fatal(failure)
	}
	defer program.Release()
	var buffer uint32
	gl.GenBuffers(1, &buffer)
	defer gl.DeleteBuffers(1, &buffer)
	gl.BindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, buffer)
	gl.BufferData(gl.TRANSFORM_FEEDBACK_BUFFER, 12*len(onCPU), nil, gl.STREAM_READ)
	list.bind()
	gl.BeginTransformFeedback(gl.TRIANGLES)
	for i := range list.draws {
		list.submit(program, &list.draws[i], list.draws[i].all)
	}
	gl.EndTransformFeedback()
	onGPU = make([]mgl32.Vec3, len(onCPU))
	gl.GetBufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 0, 12*len(onGPU), gl.Ptr(&onGPU[0][0]))
	b.must(gpu.Error("capturing"))
	return onGPU, onCPU
}

func (b *bench) wantAgreement(what string, model *scene.Model, pose *scene.Pose) {
	b.Helper()
	onGPU, onCPU := b.capture(model, pose, "vPosition")
	slack := 1e-5 * scene.BoundsOf(onCPU).Radius()
	bounds := b.renderer.pipelines[0].list.instances[0].bounds
	for i := range onCPU {
		if !(onGPU[i].Sub(onCPU[i]).Len() <= slack) {
			b.Fatalf("%s: corner %d is at %v on the GPU and %v on the CPU", what, i, onGPU[i], onCPU[i])
		}
		grown := bounds
		grown.Add(onCPU[i])
		if grown.Size().Sub(bounds.Size()).Len() > slack {
			b.Fatalf("%s: corner %d, at %v, is outside the bounds %v that set the depth range", what, i, onCPU[i], bounds)
		}
	}
}

// tangle has 1000 joints, 8 weights a vertex, morph targets, and rigid and skinned instances.
func tangle() *scene.Model {
	random := rand.New(rand.NewPCG(3, 4))
	vector := func() mgl32.Vec3 {
		return mgl32.Vec3{random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() - 0.5}
	}
	vectors := func(count int) (list []mgl32.Vec3) {
		for range count {
			list = append(list, vector())
		}
		return list
	}
	model := &scene.Model{Orientation: mgl32.HomogRotate3DY(1), Materials: []scene.Material{scene.NewMaterial("")}, Skins: make([]scene.Skin, 2)}
	for i := range 1000 {
		rest := scene.Transform{Translation: vector(), Rotation: mgl32.QuatRotate(random.Float32(), vector().Normalize()), Scale: vector().Mul(0.2).Add(mgl32.Vec3{1, 1, 1})}
		node := scene.NewNode("", random.IntN(i+1)-1, rest)
		node.Morph = []float32{random.Float32(), 0, -random.Float32()}
		model.Nodes = append(model.Nodes, node)
		for s := range model.Skins {
			model.Skins[s].Joints = append(model.Skins[s].Joints, scene.Joint{Node: random.IntN(i + 1), InverseBind: mgl32.Translate3D(vector().Elem())})
		}
	}
	for sets := range 3 {
		const count = 60
		mesh := scene.Mesh{Positions: vectors(count), Targets: []scene.Target{{Positions: vectors(count)}, {}, {Positions: vectors(count)}}[:3-sets]}
		for v := range count {
			mesh.Indices = append(mesh.Indices, uint32(count-1-v))
		}
		for range sets {
			var set scene.WeightSet
			for range count {
				joint := func() uint16 { return uint16(random.IntN(1000)) }
				set.Joints = append(set.Joints, [4]uint16{joint(), joint(), joint(), joint()})
				set.Weights = append(set.Weights, mgl32.Vec4{0.4, 0.3, 0.2, 0.1}.Mul(1/float32(sets)))
			}
			mesh.Weights = append(mesh.Weights, set)
		}
		model.Meshes = append(model.Meshes, mesh)
	}
	model.Parts = []scene.Part{{Mesh: 0, Node: 999, Skin: scene.None}, {Mesh: 1, Node: 5, Skin: 0}, {Mesh: 2, Node: 6, Skin: 0}, {Mesh: 2, Node: 7, Skin: 1}, {Mesh: 2, Node: 8, Skin: scene.None}}
	return model
}

func TestTheGPUSkinsAsTheCPUDoes(t *testing.T) {
	model := tangle()
	newBench(t).wantAgreement("a random rig", model, anim.NewPoser(model).Pose())
}

func TestTheGPUSkinsDualQuaternionsAsTheCPUDoes(t *testing.T) {
	b := newBench(t)
	for name, orientation := range map[string]mgl32.Mat4{
		"rotated": mgl32.HomogRotate3DY(1), "mirrored": mgl32.Scale3D(1, 1, -1), "stretched": mgl32.Scale3D(1, 1.2, 1).Mul4(mgl32.HomogRotate3DX(0.5)),
	} {
		model := tangle()
		model.Orientation, model.Skins[0].DualQuaternion = orientation, true
		for v := range model.Meshes[2].Positions {
			model.Meshes[2].DualQuaternionBlend = append(model.Meshes[2].DualQuaternionBlend, float32(v%5)/4)
		}
		b.wantAgreement(name, model, anim.NewPoser(model).Pose())
	}

	plain := writhing()
	plain.Skins[0].DualQuaternion = true
	smooth, err := anim.Tessellate(plain, anim.Tessellation{Divisions: 2, Smooth: true})
	b.must(err)
	deformers := scene.Deformers{Flexes: []scene.Flex{scene.NewFlex("far", "mesh1")}, Splines: []scene.Spline{{Bones: []string{"0", "1", "2"}}}}
	b.wantAgreement("tessellated and bent", smooth, bentPose(t, smooth, deformers, 0.81))
}

// Linear skinning would pull the square onto the axis, and its joints' boxes lie near the plane z = 0.
func TestATwistedDualQuaternionSkinStaysInItsBounds(t *testing.T) {
	twisted := scene.Identity()
	twisted.Rotation = mgl32.QuatRotate(3.1, mgl32.Vec3{0, 1, 0})
	model := squares(scene.NewMaterial(""))
	model.Nodes, model.Parts[0].Skin = []scene.Node{scene.NewNode("", scene.None, twisted)}, 0
	model.Skins = []scene.Skin{{DualQuaternion: true, Joints: []scene.Joint{{Node: scene.None, InverseBind: mgl32.Ident4()}, {InverseBind: mgl32.Ident4()}}}}
	model.Meshes[0].Weights = []scene.WeightSet{{Joints: slices.Repeat([][4]uint16{{0, 1}}, 4), Weights: slices.Repeat([]mgl32.Vec4{{0.5, 0.5}}, 4)}}
	newBench(t).wantAgreement("a twist", model, anim.NewPoser(model).Pose())
}

func TestTheGPUSkinsRealModelsAsTheCPUDoes(t *testing.T) {
	corpus := os.Getenv("PLINTH_CORPUS")
	if corpus == "" {
		t.Skip("it needs real models in the folder that PLINTH_CORPUS names")
	}
	b := newBench(t)
	for _, name := range []string{
		"dmf/Model_Barrel.dmf", "md5/unvanquished-marauder/models/players/level2/body.md5mesh", "fbx/Quaternius-Robot/Robot.fbx", "pack/pinky-spectre.pack",
	} {
		catalog, err := format.Open(t.Context(), filepath.Join(corpus, name), format.Options{})
		b.must(err)
		model, err := catalog.Assets[0].Load(t.Context(), nil)
		b.must(err)
		poser := anim.NewPoser(model)
		b.wantAgreement(name, model, poser.Pose())
		for clip := range min(3, len(model.Clips)) {
			poser.PlayClip(clip, 0.3, true)
			b.wantAgreement(name+" "+model.ClipName(clip), model, poser.Pose())
		}
	}
}
