package geometry

import (
	"slices"

	"plinth/scene"
)

// sharesSkeleton reports whether the model has a node for every joint of the other, as it has for its clothes.
func sharesSkeleton(model, other *scene.Model) bool {
	return len(other.Skins) > 0 && !slices.ContainsFunc(other.Skins, func(skin scene.Skin) bool {
		return slices.ContainsFunc(skin.Joints, func(joint scene.Joint) bool {
			return joint.Node != scene.None && model.FindNode(other.Nodes[joint.Node].Name) == scene.None
		})
	})
}

// sharedBones returns, by the other's bones and joints, the model's nodes of the same names.
func sharedBones(model, other *scene.Model) map[int]int {
	bones := map[int]int{}
	share := func(node int) {
		if namesake := model.FindNode(other.Nodes[node].Name); namesake != scene.None {
			bones[node] = namesake
		}
	}
	for node := range other.Nodes {
		if other.Nodes[node].Bone {
			share(node)
		}
	}
	for _, skin := range other.Skins {
		for _, joint := range skin.Joints {
			if joint.Node != scene.None {
				share(joint.Node)
			}
		}
	}
	return bones
}

// copyBones repeats some of the model's nodes and their ancestors below a parent, with their keys in every clip. It
// puts the copies in their places among the map's values.
func copyBones(model *scene.Model, bones map[int]int, parent int) {
	wanted := make([]bool, parent)
	for _, bone := range bones {
		for node := bone; node != scene.None && !wanted[node]; node = model.Nodes[node].Parent {
			wanted[node] = true
		}
	}
	copies := map[int]int{scene.None: parent}
	for i, node := range model.Nodes[:parent] {
		if wanted[i] {
			node.Parent, node.Bone, node.Tag = copies[node.Parent], false, false
			copies[i] = len(model.Nodes)
			model.Nodes = append(model.Nodes, node)
		}
	}
	for i := range model.Clips {
		clip := &model.Clips[i]
		clip.Channels = slices.Clip(clip.Channels)
		for _, channel := range clip.Channels {
			if copied, found := copies[channel.Node]; found {
				channel.Node = copied
				clip.Channels = append(clip.Channels, channel)
			}
		}
	}
	for theirs, ours := range bones {
		bones[theirs] = copies[ours]
	}
}
