package gltf

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A partReader puts meshes on nodes.
type partReader struct {
	*input
	model     *scene.Model
	accessors *accessorReader
	meshes    *meshReader
	skins     *skinReader
}

// add takes a node's index in the file and in the model.
func (r *partReader) add(index, parent int) {
	source, place := &r.Nodes[index], at("nodes", index)
	if source.Mesh == nil {
		return
	}
	mesh := item(r.input, r.Meshes, "meshes", *source.Mesh, place)
	if source.Skin != nil {
		item(r.input, r.Skins, "skins", *source.Skin, place)
	}
	if r.err != nil {
		return
	}
	meshes := r.meshes.read(*source.Mesh, source.Name)
	morph := source.Weights
	if morph == nil {
		morph = mesh.Weights
	}
	for _, node := range r.instances(index, parent) {
		r.model.Nodes[node].Morph = morph
		if !r.spend(16*len(meshes), place, "instances") {
			return
		}
		for _, m := range meshes {
			part := scene.Part{Mesh: m, Node: node, Skin: scene.None}
			if source.Skin != nil && len(r.model.Meshes[m].Weights) > 0 {
				part.Skin = *source.Skin
				r.skins.fit(part, place)
			}
			r.model.Parts = append(r.model.Parts, part)
		}
	}
}

// instances returns the node itself or, if it is instanced, a new child for each instance.
func (r *partReader) instances(index, parent int) (nodes []int) {
	instancing := r.Nodes[index].Extensions.Instancing
	place := at("nodes", index)
	if instancing == nil {
		return []int{parent}
	}
	translations := attribute[mgl32.Vec3](r.accessors, instancing.Attributes, "TRANSLATION", place)
	scales := attribute[mgl32.Vec3](r.accessors, instancing.Attributes, "SCALE", place)
	rotations := attribute[mgl32.Vec4](r.accessors, instancing.Attributes, "ROTATION", place)
	count := max(len(translations), len(rotations), len(scales))
	if !r.spend(128*count, place, "instances") {
		return nil
	}
	r.model.Nodes = slices.Grow(r.model.Nodes, count)
	for i := range count {
		t := scene.Identity()
		if i < len(translations) {
			t.Translation = translations[i]
		}
		if i < len(rotations) {
			t.Rotation = rotationOf(rotations[i])
		}
		if i < len(scales) {
			t.Scale = scales[i]
		}
		nodes = append(nodes, len(r.model.Nodes))
		r.model.Nodes = append(r.model.Nodes, scene.NewNode("", parent, t))
	}
	return nodes
}
