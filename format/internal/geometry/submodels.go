package geometry

import "plinth/scene"

// ChooseSubmodels makes optional all but one submodel of each body part: the first that the setup does not hide.
func ChooseSubmodels(model *scene.Model) {
	if len(model.BodyParts) == 0 {
		return
	}
	hiddenMeshes := model.HiddenBy(&model.Setup)
	hidden, spare := make([]bool, len(model.Nodes)), make([]bool, len(model.Nodes))
	for _, part := range model.Parts {
		if part.Node != scene.None {
			hidden[part.Node] = true
		}
	}
	for _, part := range model.Parts {
		if part.Node != scene.None && !hiddenMeshes[part.Mesh] {
			hidden[part.Node] = false
		}
	}
	for _, bodyPart := range model.BodyParts {
		chosen := false
		for _, node := range bodyPart.Submodels {
			spare[node] = chosen
			chosen = chosen || !hidden[node]
		}
	}
	for i := range model.Parts {
		if part := &model.Parts[i]; part.Node != scene.None && spare[part.Node] {
			part.Optional = true
		}
	}
}
