package renderer

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

// ring returns a torus of 20,000 triangles, which hides parts of itself.
func ring() scene.Mesh {
	const steps = 100
	var mesh scene.Mesh
	for i := range uint32(steps * steps) {
		turn := mgl32.Rotate3DY(2 * math.Pi * float32(i/steps) / steps)
		sin, cos := math.Sincos(2 * math.Pi * float64(i%steps) / steps)
		normal := mgl32.Vec3{float32(cos), float32(sin), 0}
		mesh.Positions, mesh.Normals = append(mesh.Positions, turn.Mul3x1(normal.Mul(0.3).Add(mgl32.Vec3{0.7}))), append(mesh.Normals, turn.Mul3x1(normal))
		beside, next := i/steps*steps+(i+1)%steps, (i+steps)%(steps*steps)
		mesh.Indices = append(mesh.Indices, i, next, beside, beside, next, (beside+steps)%(steps*steps))
	}
	return mesh
}

// differing counts the pixels in which any channel is more than a level off.
func differing(a, b *image.NRGBA) (pixels int) {
	for i := 0; i < len(a.Pix); i += 4 {
		for c := i; c < i+4; c++ {
			if off := int(a.Pix[c]) - int(b.Pix[c]); off > 1 || off < -1 {
				pixels++
				break
			}
		}
	}
	return pixels
}

// Clusters, depth first and deferred lighting must change no picture. A morph target keeps a mesh out of clusters.
func TestSavingWorkChangesNoPicture(t *testing.T) {
	b, random := newBench(t), rand.New(rand.NewPCG(8, 8))
	b.size = 96
	sent, all := map[bool]int{}, map[bool]int{} // by whether it has two sides
	for round := range 32 {
		place := scene.Transform{
			Translation: mgl32.Vec3{random.Float32(), 0, 0}, Rotation: mgl32.QuatRotate(6*random.Float32(), mgl32.Vec3{0.6, 0, 0.8}),
			Scale: mgl32.Vec3{[]float32{1, -1}[round/2%2], 0.5 + random.Float32(), 1},
		}
		model := &scene.Model{
			Orientation: mgl32.Ident4(), Nodes: []scene.Node{scene.NewNode("", scene.None, place)}, Meshes: []scene.Mesh{ring()}, Parts: []scene.Part{{Skin: scene.None}},
			Materials: []scene.Material{material(func(m *scene.Material) {
				m.Color, m.Specular, m.Roughness, m.DoubleSided = mgl32.Vec4{0.8, 0.5, 0.3, 1}, mgl32.Vec3{1, 1, 1}, 0.4, round%5 < 2
				if round%3 == 0 {
					m.Equation, m.Linear = scene.MetalRough, true
				}
			})},
		}
		if round%5 == 0 { // cut open, so that its inside shows
			mesh := &model.Meshes[0]
			mesh.Indices = mesh.Indices[:len(mesh.Indices)*3/4]
		}
		view := scene.View{Lighting: scene.StudioLighting(), Background: scene.Background{Kind: scene.Transparent}, Camera: scene.Camera{
			Target: place.Translation, Yaw: 360 * random.Float32(), Pitch: 160*random.Float32() - 80, Distance: 0.5 + 4*random.Float32(), FieldOfView: 40, Orthographic: round%2 == 0,
		}}
		b.setSoftware(true)
		quick := b.draw(model, view)
		sent[model.Materials[0].DoubleSided] += b.stats.Triangles
		model.Meshes[0].Targets = []scene.Target{{}}
		b.setSoftware(false)
		plain := b.draw(model, view)
		all[model.Materials[0].DoubleSided] += b.stats.Triangles
		if differing(quick, plain) > 0 {
			t.Errorf("round %d: %d pixels differ", round, differing(quick, plain))
		}
	}
	if all[false] != 18*20000 || sent[false] > all[false]*4/5 || sent[true] >= all[true] {
		t.Errorf("%v of %v triangles were sent", sent, all)
	}
}

func TestAKeptBackdropLooksAsAFreshOneDoes(t *testing.T) {
	b, model := newBench(t), squares(colored(1, 0, 0, 1))
	uploaded, err := b.renderer.Upload(Prepare(model))
	b.must(err)
	defer uploaded.Release()
	target, err := NewTarget(120, 90, 0)
	b.must(err)
	defer target.Release()
	poser := anim.NewPoser(model)
	frame := Frame{Instances: []Instance{{Model: uploaded, Pose: poser.Pose(), Materials: anim.NewMaterialState(model)}}, View: frontView()}
	frame.Camera, frame.Floor, frame.Background = scene.NewCamera(), scene.Floor{Center: mgl32.Vec3{0, -1, 0}, Radius: 1.5}, scene.Background{}
	frame.Camera.Distance = 7
	for i, change := range []func(){
		func() {}, func() { frame.Show = scene.Grid | scene.Shadow }, func() { frame.Camera.Yaw += 20 }, func() { frame.Camera.Distance = 2 },
		func() { poser.Placement = mgl32.HomogRotate3DX(1) }, func() { frame.Camera.Orthographic = true }, func() { frame.Floor.Radius = 3 },
		func() { frame.Background = scene.Background{Kind: scene.Solid, Color: mgl32.Vec3{1, 1, 1}} },
	} {
		change()
		poser.Rest()
		var pictures [4]*image.NRGBA // plain; and then drawn, kept and copied
		for k := range pictures {
			b.setSoftware(k > 0)
			_, err = b.renderer.Draw(target, &frame)
			b.must(err)
			pictures[k] = target.Read()
			if pixels := differing(pictures[0], pictures[k]); pixels > 0 {
				t.Errorf("in frame %d after change %d, %d pixels differ", k, i, pixels)
			}
		}
	}
}

func TestDepthFirstKeepsTheLaterOfTwoEqualSurfaces(t *testing.T) {
	b, model := newBench(t), squares(colored(1, 0, 0, 1), colored(0, 1, 0, 1))
	model.Meshes[1] = square(0, 1)
	for _, software := range []bool{true, false} {
		b.setSoftware(software)
		b.want("the decal", model, frontView(), 0, 255, 0)
	}
}

func TestCopiesLookAsInstancesOfTheirOwnDo(t *testing.T) {
	b, model := newBench(t), squares(colored(1, 0, 0, 1), colored(0, 1, 0, 1))
	b.size = 120
	for i := range 3 {
		place := scene.Identity()
		place.Translation, place.Scale = mgl32.Vec3{0.1 * float32(i), 0.1 * float32(i), 0}, mgl32.Vec3{0.04, 0.04, 0.04}
		model.Nodes = append(model.Nodes, scene.NewNode("", scene.None, place))
	}
	// The first mesh has a morph, and the second is instanced: it has too many vertices to be stored twice.
	model.Meshes[1] = withUnusedVertices(model.Meshes[1])
	model.Parts = []scene.Part{{Mesh: 0, Node: 0, Skin: scene.None}, {Mesh: 1, Node: 1, Skin: scene.None}, {Mesh: 1, Node: 2, Skin: scene.None}}
	model.Meshes[0].Targets = []scene.Target{{Positions: []mgl32.Vec3{{-3}, {}, {}, {-3}}}}
	model.Clips = []scene.Clip{{Duration: 1, Channels: []scene.Channel{{Property: scene.MorphWeights, Times: []float32{0, 1}, Values: []float32{0, 1}}}}}
	uploaded, err := b.renderer.Upload(Prepare(model))
	b.must(err)
	defer uploaded.Release()
	target, err := NewTarget(b.size, b.size, 0)
	b.must(err)
	defer target.Release()

	leader, view := anim.NewPoser(model), frontView()
	view.Camera.Pitch = 40
	own := Instance{Model: uploaded, Pose: leader.Pose(), Materials: anim.NewMaterialState(model)}
	crowd, apart := own, []Instance{own}
	crowd.Copies = anim.NewCrowd(model, 8, 0.6).Pose(leader, 0, 0)
	for _, pose := range crowd.Copies {
		own.Pose = pose
		apart = append(apart, own)
	}
	for _, view.Shading = range []scene.Shading{scene.LitShading, scene.BoneShading} {
		one, err := b.renderer.Draw(target, &Frame{Instances: apart[:1], View: view})
		b.must(err)
		alone := target.Read()
		_, err = b.renderer.Draw(target, &Frame{Instances: apart, View: view})
		b.must(err)
		want := target.Read()
		together, err := b.renderer.Draw(target, &Frame{Instances: []Instance{crowd}, View: view})
		b.must(err)
		if got := target.Read(); differing(got, want) > 0 || differing(got, alone) < 400 || together.DrawCalls != one.DrawCalls || together.Triangles != 9*one.Triangles {
			t.Errorf("%d pixels differ, and %d from one alone; it took %+v, and one %+v", differing(got, want), differing(got, alone), together, one)
		}
	}
}

func (b *bench) setSoftware(software bool) {
	b.renderer.software = software
	b.renderer.pipelines[0].release()
	b.renderer.pipelines[0] = newPipeline(b.renderer)
}

func withUnusedVertices(mesh scene.Mesh) scene.Mesh {
	const count = 20000
	mesh.Positions, mesh.Normals = slices.Repeat(mesh.Positions, count/4), slices.Repeat(mesh.Normals, count/4)
	mesh.Tangents, mesh.UVs = nil, nil
	return mesh
}
