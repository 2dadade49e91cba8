package gltf

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/geometry"
	"plinth/scene"
)

// A skinReader adds the skins, and fits them to the meshes that they deform.
type skinReader struct {
	*input
	model    *scene.Model
	anchor   int             // a joint past the end of every skin
	anchored map[int]bool    // the meshes that have vertices with no weight
	fitted   map[[2]int]bool // by mesh and skin
}

func readSkins(accessors *accessorReader, model *scene.Model, nodes *nodeReader) *skinReader {
	r := &skinReader{input: accessors.input, model: model, anchored: map[int]bool{}, fitted: map[[2]int]bool{}}
	for i, source := range r.Skins {
		place := at("skins", i)
		binds := slices.Repeat([]mgl32.Mat4{mgl32.Ident4()}, len(source.Joints))
		if source.InverseBindMatrices != nil {
			binds = vectors[mgl32.Mat4](accessors, *source.InverseBindMatrices, place)
		}
		if len(binds) < len(source.Joints) || len(source.Joints) >= geometry.MaxJoints {
			r.fail(place, "it has %d joints and %d bind matrices", len(source.Joints), len(binds))
		}
		if !r.spend(16*len(source.Joints), place, "joints") {
			return r
		}
		r.anchor = max(r.anchor, len(source.Joints))
		var skin scene.Skin
		for j, node := range source.Joints {
			if item(r.input, r.Nodes, "nodes", node, place) == nil {
				return r
			}
			r.model.Nodes[nodes.nodeOf[node]].Bone = true
			skin.Joints = append(skin.Joints, scene.Joint{Node: nodes.nodeOf[node], InverseBind: binds[j]})
		}
		r.model.Skins = append(r.model.Skins, skin)
	}
	return r
}

// fit checks a part's joints against its skin. The mesh's unweighted vertices get a joint that never moves, past
// the end of every skin, since one mesh may be used with several.
func (r *skinReader) fit(part scene.Part, place string) {
	pair := [2]int{part.Mesh, part.Skin}
	if r.fitted[pair] || !r.spend(len(r.model.Meshes[part.Mesh].Positions), place, "skinned vertices") {
		return
	}
	r.fitted[pair] = true
	skin, known, anchor := &r.model.Skins[part.Skin], len(r.Skins[part.Skin].Joints), r.anchor
	for _, set := range r.model.Meshes[part.Mesh].Weights {
		for v := range set.Joints {
			for k, joint := range set.Joints[v] {
				switch {
				case joint == geometry.MaxJoints || r.anchored[part.Mesh] && int(joint) == anchor:
					set.Joints[v][k], r.anchored[part.Mesh] = uint16(anchor), true
					for len(skin.Joints) <= anchor && r.spend(32, place, "joints") {
						skin.Joints = append(skin.Joints, scene.Joint{Node: scene.None, InverseBind: mgl32.Ident4()})
					}
				case int(joint) >= known:
					r.fail(place, "vertex %d of its mesh uses joint %d, and its skin has %d", v, joint, known)
					return
				}
			}
		}
	}
}

// separateHidden gives each node that can be hidden a skin of its own, since a pose hides a part by its matrices.
func (r *skinReader) separateHidden() {
	model := r.model
	hideable := make([]bool, len(model.Nodes))
	for _, clip := range model.Clips {
		for _, c := range clip.Channels {
			hideable[c.Node] = hideable[c.Node] || c.Property == scene.Visibility
		}
	}
	for i, node := range model.Nodes {
		hideable[i] = hideable[i] || node.Hidden || node.Parent != scene.None && hideable[node.Parent]
	}
	own := map[int]int{} // by node
	for i := range model.Parts {
		part := &model.Parts[i]
		if part.Skin == scene.None || !hideable[part.Node] || r.err != nil {
			continue
		}
		if _, made := own[part.Node]; !made && r.spend(32*len(model.Skins[part.Skin].Joints), visibilityExtension, "joints") {
			own[part.Node] = len(model.Skins)
			model.Skins = append(model.Skins, scene.Skin{Joints: slices.Clone(model.Skins[part.Skin].Joints)})
		}
		part.Skin = own[part.Node]
	}
}
