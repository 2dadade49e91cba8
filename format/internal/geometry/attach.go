package geometry

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// Attach makes another model a part of this one, below a new node that has the attachment's name. The other is used up.
func Attach(model, other *scene.Model, attachment scene.Attachment, parent int) {
	transform := mgl32.Translate3D(attachment.Offset.Elem())
	for axis, rotation := range slices.Backward([]func(float32) mgl32.Mat4{mgl32.HomogRotate3DX, mgl32.HomogRotate3DY, mgl32.HomogRotate3DZ}) {
		transform = transform.Mul4(rotation(mgl32.DegToRad(attachment.Turn[axis])))
	}
	transform = transform.Mul4(mgl32.Scale3D(attachment.Scale, attachment.Scale, attachment.Scale))
	axes := mgl32.Ident4()
	if model.Format == "iqm" && parent != scene.None && model.Nodes[parent].Bone { // a tag, on Quake's axes
		axes = QuakeAxes().Transpose().Mul4(other.Orientation)
	} else if other.Format != model.Format { // it stands upright where the node's axes are the model's
		axes = formatAxes(model).Inv().Mul4(formatAxes(other))
	}
	ChooseSubmodels(other)
	shared := parent == scene.None && sharesSkeleton(model, other)
	var followed map[int]int // by the other's bone, the node that moves its skin and its children
	if shared {
		followed = sharedBones(model, other)
	}
	root := len(model.Nodes)
	model.Nodes = append(model.Nodes, scene.NewMatrixNode(attachment.Name, parent, transform.Mul4(axes)))
	if shared && transform != mgl32.Ident4() { // the model's own bones would hold it in place
		model.Nodes = append(model.Nodes, scene.NewMatrixNode("", root, axes.Inv()))
		copyBones(model, followed, root+1)
	}
	firstNode, firstSkin, firstMesh := len(model.Nodes), len(model.Skins), len(model.Meshes)
	moved := func(node int) int {
		if node == scene.None {
			return root
		}
		return firstNode + node
	}
	driver := func(node int) int {
		if bone, follows := followed[node]; follows {
			return bone
		}
		return moved(node)
	}
	for _, skin := range other.Skins {
		for j := range skin.Joints {
			skin.Joints[j].Node = driver(skin.Joints[j].Node)
		}
		model.Skins = append(model.Skins, skin)
	}
	for i, node := range other.Nodes {
		if _, follows := followed[i]; follows && !slices.ContainsFunc(other.Parts, func(part scene.Part) bool { return part.Node == i }) {
			node.Parent = moved(node.Parent) // its own skeleton, which moves nothing
		} else {
			node.Parent = driver(node.Parent)
		}
		node.Bone = node.Bone && !shared
		model.Nodes = append(model.Nodes, node)
	}
	for _, part := range other.Parts {
		part.Mesh, part.Node = firstMesh+part.Mesh, moved(part.Node)
		if part.Skin != scene.None {
			part.Skin += firstSkin
		}
		model.Parts = append(model.Parts, part)
	}
	attachParameters(model, other, moved)
	attachMeshes(model, other, attachment.Name)
	for i, clip := range other.Clips {
		for c := range clip.Channels {
			clip.Channels[c].Node = moved(clip.Channels[c].Node)
		}
		if same := model.FindClip(clip.Name); same != scene.None && clip.Name != "" {
			model.Clips[same].Channels = slices.Concat(model.Clips[same].Channels, clip.Channels)
			model.Clips[same].ParameterChannels = slices.Concat(model.Clips[same].ParameterChannels, clip.ParameterChannels)
		} else if !shared {
			clip.Name = attachment.Name + "|" + other.ClipName(i)
			model.Clips = append(model.Clips, clip)
		}
	}
}

// attachParameters adds the other's lights, cameras and parameters, and renumbers its channels for them. It comes before
// the materials are added.
func attachParameters(model, other *scene.Model, moved func(node int) int) {
	for _, clip := range other.Clips {
		for c := range clip.ParameterChannels {
			clip.ParameterChannels[c].Parameter += len(model.Parameters)
		}
	}
	for _, p := range other.Parameters {
		switch {
		case p.Field.OfMaterial():
			p.Index += len(model.Materials)
		case p.Field.OfCamera():
			p.Index += len(model.Cameras)
		default:
			p.Index += len(model.Lights)
		}
		model.Parameters = append(model.Parameters, p)
	}
	for _, light := range other.Lights {
		light.Node = moved(light.Node)
		model.Lights = append(model.Lights, light)
	}
	for _, camera := range other.Cameras {
		camera.Node = moved(camera.Node)
		model.Cameras = append(model.Cameras, camera)
	}
}

// formatAxes leaves out the axes that Assimp knew nothing of. Stored attachments have rotations that make up for those.
func formatAxes(model *scene.Model) mgl32.Mat4 {
	if model.Format == "fbx" && model.Game == nil || hasRootedAxes(model) {
		return mgl32.Ident4()
	}
	return model.Orientation
}

func attachMeshes(model, other *scene.Model, name string) {
	pass := scene.Pass{
		Name: name, Enabled: true, Source: scene.SourceAlpha, Destination: scene.OneMinusSourceAlpha, DepthWrite: true,
	}
	for i, mesh := range other.Meshes {
		if len(other.Variants) > 0 {
			mesh.Material = other.Variants[0].Materials[i]
		}
		mesh.Name, mesh.Material = cmp.Or(mesh.Name, name), mesh.Material+len(model.Materials)
		for v := range model.Variants {
			model.Variants[v].Materials = append(slices.Clip(model.Variants[v].Materials), mesh.Material)
		}
		pass.Meshes = append(pass.Meshes, len(model.Meshes))
		model.Meshes = append(model.Meshes, mesh)
	}
	model.Materials = append(model.Materials, other.Materials...)
	if len(model.Passes) > 0 {
		pass.ShaderName = "model.skeletal.generic"
		model.Passes = append(model.Passes, pass)
	}
}
