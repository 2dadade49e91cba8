package gltf

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/format/internal/geometry"
	"plinth/scene"
)

// build takes all the nodes, since a skin may use any, and the meshes of one scene.
func (r *reader) build() {
	if len(r.Nodes) == 0 { // a library of meshes
		for i := range r.Meshes {
			r.Nodes = append(r.Nodes, nodeJSON{Mesh: &i})
		}
		r.Scenes = nil
	}
	r.borrows = !r.mostlyImages()
	r.model.Nodes = make([]scene.Node, 0, len(r.Nodes))
	r.model.Meshes = make([]scene.Mesh, 0, len(r.Meshes))
	order := r.addNodes()
	r.addSkins()
	r.addMaterials()
	shown := r.shownNodes()
	for i, node := range order {
		if i%64 == 0 {
			r.err = cmp.Or(r.err, r.job.Advance(float64(i)/float64(len(order))))
		}
		if r.err != nil || !shown[r.nodeOf[node]] {
			continue
		}
		if r.Nodes[node].Mesh != nil {
			r.addParts(node)
		}
		r.addLight(node)
		r.addCamera(node)
	}
	for i := range r.Animations {
		r.addClip(i)
	}
	r.addVariants()
	r.dropUnusedDefaultMaterial()
	r.separateHiddenSkins()
	if r.err != nil {
		return
	}
	translations := make([]mgl64.Vec3, len(r.model.Nodes))
	for i := range r.model.Nodes {
		node := &r.model.Nodes[i]
		translations[i] = geometry.Widen(node.Rest.Translation)
		if i < len(order) {
			translations[i] = r.Nodes[order[i]].translation()
		}
		// An animation that was exported alone has no skin to say what its bones are.
		node.Bone = node.Bone || len(r.model.Parts) == 0 && len(r.model.Clips) > 0 && len(r.Skins) == 0
	}
	geometry.Recentre(r.model, translations)
}

func (n *nodeJSON) translation() mgl64.Vec3 {
	if n.Matrix != nil {
		return mgl64.Vec3(n.Matrix[12:15])
	}
	return n.Translation
}

func rotationOf(q [4]float32) mgl32.Quat {
	return mgl32.Quat{V: mgl32.Vec3(q[:3]), W: q[3]}.Normalize()
}

// addNodes returns the file's nodes in the model's order.
func (r *reader) addNodes() (order []int) {
	parents := slices.Repeat([]int{scene.None}, len(r.Nodes))
	for i, node := range r.Nodes {
		for _, child := range node.Children {
			if item(r, r.Nodes, "nodes", child, at("nodes", i)) == nil {
				return nil
			}
			if parents[child] != scene.None {
				r.fail(at("nodes", child), "it is a child of both nodes[%d] and nodes[%d]", parents[child], i)
			}
			parents[child] = i
		}
	}
	var cut []int
	order, r.nodeOf, cut = geometry.ParentsFirst(parents)
	if len(cut) > 0 {
		r.fail(at("nodes", cut[0]), "it is its own ancestor")
	}
	for _, i := range order {
		source, parent := &r.Nodes[i], parents[i]
		if parent != scene.None {
			parent = r.nodeOf[parent]
		}
		node := scene.NewNode(source.Name, parent, scene.Transform{
			Translation: geometry.Narrow(source.Translation), Rotation: rotationOf(or(source.Rotation, [4]float32{3: 1})), Scale: or(source.Scale, [3]float32{1, 1, 1}),
		})
		if source.Matrix != nil {
			for k, v := range source.Matrix {
				node.Matrix[k] = float32(v)
			}
			node.Rest = scene.Decompose(node.Matrix)
		}
		node.Hidden = !or(source.Extensions.Visibility.Visible, true)
		node.Extras = extrasOf(source.Extras)
		r.model.Nodes = append(r.model.Nodes, node)
	}
	return order
}

func (r *reader) sceneIndex() int { return or(cmp.Or(r.job.Scene, r.Scene), 0) }

// separateHiddenSkins gives each node that can be hidden a skin of its own, since a pose hides a part by its matrices.
func (r *reader) separateHiddenSkins() {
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

// shownNodes marks the model's nodes that are in the wanted scene, or all of them in a file that has none.
func (r *reader) shownNodes() []bool {
	if len(r.Scenes) == 0 {
		return slices.Repeat([]bool{true}, len(r.model.Nodes))
	}
	shown, index := make([]bool, len(r.model.Nodes)), r.sceneIndex()
	if s := item(r, r.Scenes, "scenes", index, "scene"); s != nil {
		for _, root := range s.Nodes {
			if item(r, r.Nodes, "nodes", root, at("scenes", index)) != nil {
				shown[r.nodeOf[root]] = true
			}
		}
	}
	for i, node := range r.model.Nodes {
		shown[i] = shown[i] || node.Parent != scene.None && shown[node.Parent]
	}
	return shown
}

func (r *reader) addSkins() {
	for i, source := range r.Skins {
		place := at("skins", i)
		binds := slices.Repeat([]mgl32.Mat4{mgl32.Ident4()}, len(source.Joints))
		if source.InverseBindMatrices != nil {
			binds = vectors[mgl32.Mat4](r, *source.InverseBindMatrices, place)
		}
		if len(binds) < len(source.Joints) || len(source.Joints) >= geometry.MaxJoints {
			r.fail(place, "it has %d joints and %d bind matrices", len(source.Joints), len(binds))
		}
		if !r.spend(16*len(source.Joints), place, "joints") {
			return
		}
		r.anchor = max(r.anchor, len(source.Joints))
		var skin scene.Skin
		for j, node := range source.Joints {
			if item(r, r.Nodes, "nodes", node, place) == nil {
				return
			}
			r.model.Nodes[r.nodeOf[node]].Bone = true
			skin.Joints = append(skin.Joints, scene.Joint{Node: r.nodeOf[node], InverseBind: binds[j]})
		}
		r.model.Skins = append(r.model.Skins, skin)
	}
}

func (r *reader) addParts(index int) {
	source, place := &r.Nodes[index], at("nodes", index)
	mesh := item(r, r.Meshes, "meshes", *source.Mesh, place)
	if source.Skin != nil {
		item(r, r.Skins, "skins", *source.Skin, place)
	}
	if r.err != nil {
		return
	}
	meshes := r.meshes(*source.Mesh, source.Name)
	morph := source.Weights
	if morph == nil {
		morph = mesh.Weights
	}
	for _, node := range r.instances(index) {
		r.model.Nodes[node].Morph = morph
		if !r.spend(16*len(meshes), place, "instances") {
			return
		}
		for _, m := range meshes {
			part := scene.Part{Mesh: m, Node: node, Skin: scene.None}
			if source.Skin != nil && len(r.model.Meshes[m].Weights) > 0 {
				part.Skin = *source.Skin
				r.fitSkin(part, place)
			}
			r.model.Parts = append(r.model.Parts, part)
		}
	}
}

// instances returns the node itself or, if it is instanced, a new child for each instance.
func (r *reader) instances(index int) (nodes []int) {
	instancing := r.Nodes[index].Extensions.Instancing
	parent := r.nodeOf[index]
	place := at("nodes", index)
	if instancing == nil {
		return []int{parent}
	}
	translations := attribute[mgl32.Vec3](r, instancing.Attributes, "TRANSLATION", place)
	scales := attribute[mgl32.Vec3](r, instancing.Attributes, "SCALE", place)
	rotations := attribute[mgl32.Vec4](r, instancing.Attributes, "ROTATION", place)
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
