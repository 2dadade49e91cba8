package anim

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/internal/tessellate"
	"plinth/scene"
)

type vec3 = mgl32.Vec3

func wantNear(t *testing.T, what string, got, want vec3, slack float32) {
	t.Helper()
	if !(got.Sub(want).Len() <= slack) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func modelOf(meshes ...scene.Mesh) *scene.Model {
	model := &scene.Model{Orientation: mgl32.Ident4(), Meshes: meshes}
	for i := range meshes {
		model.Parts = append(model.Parts, scene.Part{Mesh: i, Node: scene.None, Skin: scene.None})
	}
	return model
}

func cutInto(t *testing.T, model *scene.Model, how Tessellation) *scene.Model {
	t.Helper()
	made, err := Tessellate(model, how)
	if err != nil {
		t.Fatal(err)
	}
	return made
}

func counting(count int) (numbers []uint32) {
	for i := range uint32(count) {
		numbers = append(numbers, i)
	}
	return numbers
}

func scattered(random *rand.Rand, count int) (points []vec3) {
	for range count {
		points = append(points, vec3{random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() - 0.5})
	}
	return points
}

func TestATrianglePatch(t *testing.T) {
	outline := []vec3{{0, 0, 0}, {3, 0, 0}, {0, 3, 0}, {1, 0, 1}, {2, 0, 1}, {2, 1, 1}, {1, 2, 1}, {0, 2, 1}, {0, 1, 1}}
	for auto, interior := range map[bool]vec3{true: {99, 99, 99}, false: {1, 1, 2}} { // the parallelograms all end at the second
		control := scene.Mesh{Positions: append(outline[:9:9], interior, interior, interior), Patches: []scene.Patch{{Points: counting(12), AutoInterior: auto}}}
		mesh := cutInto(t, modelOf(control), Tessellation{Divisions: 12}).Meshes[0]
		if len(mesh.Positions) != 13*14/2 || mesh.TriangleCount() != 12*12 {
			t.Errorf("it has %d points and %d triangles", len(mesh.Positions), mesh.TriangleCount())
		}
		index := func(u, v int) int { return 13*v - v*(v-1)/2 + u }
		wantNear(t, "(1/3, 1/3)", mesh.Positions[index(4, 4)], vec3{1, 1, 4.0 / 3}, 1e-6)
		wantNear(t, "(0.5, 0)", mesh.Positions[index(6, 0)], vec3{1.5, 0, 0.75}, 1e-6)
		wantNear(t, "(0.5, 0.25)", mesh.Positions[index(6, 3)], vec3{1.453125, 0.7734375, 1.21875}, 1e-6)
		wantNear(t, "the normal at the top", mesh.Normals[index(4, 4)], vec3{0, 0, 1}, 1e-6)
		wantNear(t, "the normal at a", mesh.Normals[0], vec3{-1, -1, 1}.Normalize(), 1e-6)
	}
}

func TestAQuadsAutomaticInterior(t *testing.T) {
	control := scene.Mesh{Patches: []scene.Patch{{Points: counting(16), Columns: 4, AutoInterior: true}}}
	for i, z := range []float32{0, 1, 1, 0, 1, 99, 99, 1, 1, 99, 99, 1, 0, 1, 1, 0} {
		control.Positions = append(control.Positions, vec3{float32(i % 4), float32(i / 4), z})
	}
	mesh := cutInto(t, modelOf(control), Tessellation{Divisions: 2}).Meshes[0]
	wantNear(t, "the middle", mesh.Positions[4], vec3{1.5, 1.5, 1.5}, 1e-6) // the interiors are at 2: (8*3*1 + 4*9*2) / 64
	if lines := len(mesh.Net.Indices) / 2; lines != 12 {
		t.Errorf("the net has %d lines, want the 12 of its edges", lines)
	}
}

func TestNormalsAreThoseOfTheSurface(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	quad := scene.Mesh{Patches: []scene.Patch{{Points: counting(15), Columns: 5}}}
	for i, jitter := range scattered(random, 15) {
		quad.Positions = append(quad.Positions, vec3{float32(i % 5), float32(i / 5), 0}.Add(jitter.Mul(0.5)))
		quad.Patches[0].Weights = append(quad.Patches[0].Weights, 1+random.Float32())
	}
	triangle := scene.Mesh{Patches: []scene.Patch{{Points: counting(12)}}}
	const third = 1.0 / 3
	flat := [12]vec3{
		{0, 0}, {1, 0}, {0, 1}, {third, 0}, {2 * third, 0}, {2 * third, third}, {third, 2 * third}, {0, 2 * third}, {0, third},
		{0.25, 0.25}, {0.5, 0.25}, {0.25, 0.5},
	}
	for i, jitter := range scattered(random, 12) {
		triangle.Positions = append(triangle.Positions, flat[i].Add(jitter.Mul(0.1)))
	}
	for _, mesh := range cutInto(t, modelOf(quad, triangle), Tessellation{Divisions: 64}).Meshes {
		for i := range slices.Chunk(mesh.Indices, 3) {
			face := mesh.Positions[i[1]].Sub(mesh.Positions[i[0]]).Cross(mesh.Positions[i[2]].Sub(mesh.Positions[i[0]])).Normalize()
			wantNear(t, "the mean of a small triangle's normals", mesh.Normals[i[0]].Add(mesh.Normals[i[1]]).Add(mesh.Normals[i[2]]).Normalize(), face, 0.02)
		}
	}
}

func TestACollapsedEdgeHasANormal(t *testing.T) {
	cone := scene.Mesh{Positions: []vec3{{0, 0, 0}, {2, 0, 0}, {1, 1, 1}, {1, 1, 1}}, Patches: []scene.Patch{{Points: counting(4), Columns: 2}}}
	dot := scene.Mesh{Positions: make([]vec3, 4), Patches: cone.Patches}
	meshes := cutInto(t, modelOf(cone, dot), Tessellation{Divisions: 3}).Meshes
	for v := range meshes[0].Normals {
		wantNear(t, "a normal of the flat wedge", meshes[0].Normals[v], vec3{0, -1, 1}.Normalize(), 1e-6)
		wantNear(t, "a normal of a patch with no area", meshes[1].Normals[v], vec3{}, 0)
	}
}

// openEdges counts the edges that no other triangle runs back along, to the last bit.
func openEdges(meshes []scene.Mesh) (open int) {
	edges := map[[2]vec3]bool{}
	for _, mesh := range meshes {
		for i, v := range mesh.Indices {
			edges[[2]vec3{mesh.Positions[v], mesh.Positions[mesh.Indices[i-i%3+(i+1)%3]]}] = true
		}
	}
	for edge := range edges {
		if !edges[[2]vec3{edge[1], edge[0]}] {
			open++
		}
	}
	return open
}

func TestNeighboursDoNotCrack(t *testing.T) {
	// A quad, with a triangle on its first row and another quad, the other way up, on its last.
	control := scene.Mesh{Positions: scattered(rand.New(rand.NewPCG(5, 6)), 36), Patches: []scene.Patch{
		{Points: counting(16), Columns: 4, AutoInterior: true},
		{Points: []uint32{16, 3, 0, 17, 18, 2, 1, 19, 20, 21, 22, 23}},
		{Points: append(counting(36)[24:], 15, 14, 13, 12), Columns: 4},
	}}
	for _, n := range []int{1, 3, 7, 10} {
		if open := openEdges(cutInto(t, modelOf(control), Tessellation{Divisions: n}).Meshes); open != 7*n {
			t.Errorf("%d divisions leave %d edges open, want the %d of the outline", n, open, 7*n)
		}
	}
}

// octahedron has the normals of a sphere.
func octahedron() scene.Mesh {
	points := []vec3{{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}
	mesh := scene.Mesh{Positions: points, Normals: points}
	for i := range uint32(4) {
		mesh.Indices = append(mesh.Indices, i, (i+1)%4, 4, (i+1)%4, i, 5)
	}
	return mesh
}

func TestSmoothing(t *testing.T) {
	ball := octahedron()
	ball.UVs = [][]mgl32.Vec2{{{0, 0}, {6, 0}, {}, {}, {0, 6}, {}}}
	mesh := cutInto(t, modelOf(ball), Tessellation{Divisions: 6, Smooth: true}).Meshes[0]
	// The handles are (1, 1/3, 0) and (1/3, 1, 0), and the cubic's middle point is 8/3/4 - 1/6 = 1/2 along each axis.
	wantNear(t, "the middle of an edge", mesh.Positions[3], vec3{0.625, 0.625, 0}, 1e-6)
	wantNear(t, "the middle of a face", mesh.Positions[15], vec3{1, 1, 1}.Mul((1+3*8.0/3+6*0.5)/27), 1e-6)
	wantNear(t, "the UV at (3/6, 1/6)", mesh.UVs[0][10].Vec3(0), vec3{3, 1, 0}, 1e-5)
	ball.Normals = nil // the faces around each corner give the same ones
	wantNear(t, "the same edge, without normals", cutInto(t, modelOf(ball), Tessellation{Divisions: 6, Smooth: true}).Meshes[0].Positions[3], vec3{0.625, 0.625, 0}, 1e-6)
	if open := openEdges([]scene.Mesh{mesh}); open != 0 || mesh.TriangleCount() != 8*36 {
		t.Errorf("it has %d triangles, and %d open edges", mesh.TriangleCount(), open)
	}
}

func TestSmoothingKeepsACreaseShut(t *testing.T) {
	var cones [2]scene.Mesh // tip to tip, each a mesh of its own
	for half := range cones {
		up := float32(1 - 2*half)
		cones[half] = octahedron()
		cones[half].Normals, cones[half].Indices = nil, nil
		for _, p := range cones[half].Positions {
			cones[half].Normals = append(cones[half].Normals, p.Add(vec3{0, 0, up}))
		}
		for face := range 4 {
			cones[half].Indices = append(cones[half].Indices, octahedron().Indices[6*face+3*half:][:3]...)
		}
	}
	meshes := cutInto(t, modelOf(cones[:]...), Tessellation{Divisions: 4, Smooth: true}).Meshes
	wantNear(t, "the middle of the rim", meshes[0].Positions[2], vec3{0.625, 0.625, 0}, 1e-6)
	if open := openEdges(meshes); open != 0 {
		t.Errorf("%d edges are open", open)
	}
}

func TestControlPointsAreSkinnedAndMorphed(t *testing.T) {
	random, ball := rand.New(rand.NewPCG(7, 8)), octahedron()
	ball.Weights = make([]scene.WeightSet, 1)
	for v := range uint16(6) {
		ball.Weights[0].Joints = append(ball.Weights[0].Joints, [4]uint16{v, v + 1})
		ball.Weights[0].Weights = append(ball.Weights[0].Weights, mgl32.Vec4{0.75, 0.25})
	}
	model := modelOf(ball)
	model.Skins, model.Parts[0].Skin = make([]scene.Skin, 1), 0
	for i, axis := range scattered(random, 7) {
		model.Nodes = append(model.Nodes, scene.NewMatrixNode("", scene.None, mgl32.Translate3D(axis.Elem()).Mul4(mgl32.HomogRotate3D(1, axis.Normalize()))))
		model.Skins[0].Joints = append(model.Skins[0].Joints, scene.Joint{Node: i, InverseBind: mgl32.Ident4()})
	}
	how, pose := Tessellation{Divisions: 5, Smooth: true}, NewPoser(model).Pose()
	smooth := cutInto(t, model, how)
	net := *smooth
	net.Meshes = []scene.Mesh{*smooth.Meshes[0].Net}
	posed := scene.Mesh{Positions: Deform(nil, &net, pose, model.Parts[0])}
	for points := range slices.Chunk(counting(8*12), 12) {
		posed.Patches = append(posed.Patches, scene.Patch{Points: points})
	}
	want := cutInto(t, modelOf(posed), how).Meshes[0].Positions
	for v, got := range Deform(nil, smooth, pose, model.Parts[0]) {
		wantNear(t, "a skinned point of the tessellation", got, want[v], 1e-5)
	}

	// A frame that is the mesh turned round gives the smooth mesh turned round.
	turn, framed := mgl32.Rotate3DY(1), octahedron()
	framed.Targets = make([]scene.Target, 1)
	for _, p := range framed.Positions {
		framed.Targets[0].Positions = append(framed.Targets[0].Positions, turn.Mul3x1(p).Sub(p))
	}
	framed.Targets[0].Normals = framed.Targets[0].Positions
	mesh := cutInto(t, modelOf(framed), how).Meshes[0]
	for v, p := range mesh.Positions {
		wantNear(t, "a point in the frame", p.Add(mesh.Targets[0].Positions[v]), turn.Mul3x1(p), 1e-5)
		wantNear(t, "its normal", mesh.Normals[v].Add(mesh.Targets[0].Normals[v]), turn.Mul3x1(mesh.Normals[v]), 1e-5)
	}
}

func TestDivisionsAreBounded(t *testing.T) {
	model := modelOf(octahedron())
	for _, n := range []int{-1, 0, 65, math.MaxInt} {
		if _, err := Tessellate(model, Tessellation{Divisions: n}); err == nil || !strings.Contains(err.Error(), "divisions is") {
			t.Errorf("%d divisions: got %v", n, err)
		}
	}
	many := modelOf(scene.Mesh{Positions: make([]vec3, 4), Patches: slices.Repeat([]scene.Patch{{Points: counting(4), Columns: 2}}, 1000)})
	if n := tessellate.DivisionsWithinLimit(many, 64, false); n != 62 { // 1000 * 63 * 63 is the last under 4 million
		t.Errorf("1000 quads get %d divisions", n)
	}
	if cutInto(t, model, Tessellation{Divisions: 8}) != model {
		t.Error("a model with no patches was copied")
	}
}
