package scene_test

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A model is plain data, so a program can build one as a reader does.
func Example() {
	rest := scene.Identity()
	rest.Translation = mgl32.Vec3{0, 5, 0}
	model := &scene.Model{
		Orientation: mgl32.Ident4(),
		Nodes:       []scene.Node{scene.NewNode("mast", scene.None, rest)},
		Meshes:      []scene.Mesh{{Name: "flag", Positions: []mgl32.Vec3{{0, 0, 0}, {2, 0, 0}, {0, 1, 0}}, Indices: []uint32{0, 1, 2}}},
		Materials:   []scene.Material{scene.NewMaterial("cloth")},
		Parts:       []scene.Part{{Mesh: 0, Node: 0, Skin: scene.None}},
	}

	flag := &model.Meshes[model.FindMesh("flag")]
	mast := &model.Nodes[model.FindNode("mast")]
	box := scene.BoundsOf(flag.Positions).Transformed(&mast.Matrix)
	fmt.Println(flag.TriangleCount(), "triangle, from", box.Min, "to", box.Max)
	// Output: 1 triangle, from [0 5 0] to [2 6 0]
}
