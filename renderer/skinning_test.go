package renderer

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
	"plinth/shaders"
)

// capture sends a frame's own draws through the real vertex shader, and reads the corners back by transform feedback.
// It also returns what the CPU makes of the same corners: of vPosition or of vNormal.
func (b *bench) capture(model *scene.Model, pose *scene.Pose, output string) (gpu, cpu []mgl32.Vec3) {
	uploaded, err := b.renderer.Upload(Prepare(model))
	b.must(err)
	defer uploaded.Release()
	target, err := NewTarget(4, 4, 0)
	b.must(err)
	defer target.Release()
	instance := Instance{Model: uploaded, Pose: pose, Materials: anim.NewMaterialState(model)}
	_, err = b.renderer.Draw(target, &Frame{Instances: []Instance{instance}, View: frontView()})
	b.must(err)

	list := &b.renderer.lists[0]
	for _, it := range list.items {
		points := anim.Deform(nil, model, pose, model.Parts[it.part])
		if output == "vNormal" {
			points = anim.Sampler{}.Still(model, pose, model.Parts[it.part]).Normals
		}
		for _, index := range model.Meshes[it.mesh].Indices {
			cpu = append(cpu, points[index])
		}
	}
	defines := (uploaded.features | list.draws[0].state.features&bent).defines()
	p := newProgram(shaders.Source("model.vert.glsl", defines...), shaders.Source("model.frag.glsl", defines...), []string{output + "\x00"})
	b.must(p.err)
	defer gl.DeleteProgram(p.id)
	var buffer uint32
	gl.GenBuffers(1, &buffer)
	defer gl.DeleteBuffers(1, &buffer)
	gl.BindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, buffer)
	gl.BufferData(gl.TRANSFORM_FEEDBACK_BUFFER, 12*len(cpu), nil, gl.STREAM_READ)
	list.bind(instance)
	gl.BeginTransformFeedback(gl.TRIANGLES)
	for i := range list.draws {
		list.call(uploaded, p, &list.draws[i])
	}
	gl.EndTransformFeedback()
	gpu = make([]mgl32.Vec3, len(cpu))
	gl.GetBufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 0, 12*len(gpu), gl.Ptr(&gpu[0][0]))
	b.must(glError("capturing"))
	return gpu, cpu
}

func (b *bench) wantAgreement(what string, model *scene.Model, pose *scene.Pose) {
	b.Helper()
	gpu, cpu := b.capture(model, pose, "vPosition")
	slack := 1e-5 * scene.BoundsOf(cpu).Radius()
	bounds := b.renderer.lists[0].bounds
	for i := range cpu {
		if !(gpu[i].Sub(cpu[i]).Len() <= slack) {
			b.Fatalf("%s: corner %d is at %v on the GPU and %v on the CPU", what, i, gpu[i], cpu[i])
		}
		grown := bounds
		if grown.Add(cpu[i]); grown.Size().Sub(bounds.Size()).Len() > slack {
			b.Fatalf("%s: corner %d, at %v, is outside the bounds %v that set the depth range", what, i, cpu[i], bounds)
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
