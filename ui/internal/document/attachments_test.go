package document

import (
	"slices"
	"testing"

	"plinth/scene"
)

func TestRemovingClothesForgetsThePiecesThatHangOnTheModelsBones(t *testing.T) {
	model := &scene.Model{
		Nodes: []scene.Node{
			{Name: "head", Parent: scene.None, Bone: true}, {Name: "coat", Parent: scene.None}, {Name: "hat", Parent: 0}, {Name: "lamp", Parent: 0},
		},
		Meshes: make([]scene.Mesh, 3),
		Parts:  []scene.Part{{Node: 0, Mesh: 0}, {Node: 2, Mesh: 1}, {Node: 3, Mesh: 2}},
	}
	setup := scene.Setup{Hidden: []string{"@0", "@1", "@2"}, Attachments: []scene.Attachment{{Name: "lamp"}}}
	removeSubtreeReferences(&setup, model, model.FindNode("coat"))
	if !slices.Equal(setup.Hidden, []string{"@0", "@1"}) {
		t.Errorf("%q are hidden, want the head and the lamp, which is now the second mesh", setup.Hidden)
	}
}
