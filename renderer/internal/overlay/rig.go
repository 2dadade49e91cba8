package overlay

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// addRig draws bones and tags, and any node that is marked.
func (b *Builder) addRig(model *scene.Model, pose *scene.Pose, marked []int) {
	// A skeleton with no mesh would otherwise be an empty picture.
	skeleton := b.shows(scene.Skeleton) || len(model.Parts) == 0
	if !skeleton && len(marked) == 0 && !b.shows(scene.BoneNames|scene.BoneAxes|scene.Tags) {
		return
	}
	for limb := range model.Limbs(pose) {
		// A marked bone shows without the rest, but not over its own heat map.
		if isMarked := slices.Contains(marked, limb.Bone); skeleton || isMarked && b.view.Shading != scene.WeightShading {
			b.addBone(limb, isMarked)
		}
	}
	for i := range model.Nodes {
		node, at := &model.Nodes[i], pose.NodePlace(i)
		tag := node.Tag && b.shows(scene.Tags)
		if slices.Contains(marked, i) || !tag && !node.Bone {
			continue
		}
		color := scene.BoneColor(i).Vec4(1)
		if tag {
			b.addAxesOf(pose.NodeMatrix(i), 30)
		} else if b.shows(scene.BoneAxes) {
			b.addAxesOf(pose.NodeMatrix(i), 18)
		}
		if tag || skeleton || b.shows(scene.BoneNames) {
			b.Bounds.Add(at)
			b.addDot(at, color, 5)
		}
		if tag || b.shows(scene.BoneNames) {
			b.addLabel(at, Label{Text: node.Name, Color: color.Add(white).Mul(0.5), Optional: true})
		}
	}
	for _, i := range marked {
		b.addAxesOf(pose.NodeMatrix(i), 30)
		b.addDot(pose.NodePlace(i), MarkColor, 7)
		b.addLabel(pose.NodePlace(i), Label{Text: model.Nodes[i].Name, Color: MarkColor})
	}
}

// addBone draws a spindle, each face shaded by how it is turned.
func (b *Builder) addBone(limb scene.Limb, marked bool) {
	along := limb.To.Sub(limb.From)
	if !(along.Len() > 0) {
		return
	}
	b.Bounds.Add(limb.From)
	b.Bounds.Add(limb.To)
	rotation := mgl32.QuatBetweenVectors(mgl32.Vec3{0, 0, 1}, along)
	// A long bone, such as the one from the floor to the hips, stays slim.
	radius := min(0.1*along.Len(), b.worldLength(limb.From, 7))
	var waist [4]mgl32.Vec3
	for i, corner := range [4]mgl32.Vec3{{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}} {
		waist[i] = limb.From.Add(along.Mul(0.18)).Add(rotation.Rotate(corner.Mul(radius)))
	}
	rim, width := outlineColor, float32(2.5)
	if marked {
		rim, width = MarkColor, 5
	}
	light := b.axes.Mul3x1(mgl32.Vec3{-0.5, 0.6, 0.62})
	for i, corner := range waist {
		next := waist[(i+1)%len(waist)]
		b.BackLines = append(b.BackLines, Line{limb.From, corner, rim, width}, Line{corner, limb.To, rim, width}, Line{corner, next, rim, width})
		for _, face := range [2][3]mgl32.Vec3{{limb.From, next, corner}, {limb.To, corner, next}} {
			normal := face[1].Sub(face[0]).Normalize().Cross(face[2].Sub(face[1]).Normalize()).Normalize()
			color := scene.BoneColor(limb.Bone).Mul(0.72 + 0.28*normal.Dot(light)).Vec4(1)
			b.OpaqueTriangles = append(b.OpaqueTriangles, Vertex{face[0], color}, Vertex{face[1], color}, Vertex{face[2], color})
		}
	}
}

// addAxesOf draws a matrix's axes, that many pixels long.
func (b *Builder) addAxesOf(matrix *mgl32.Mat4, pixels float32) {
	at := matrix.Col(3).Vec3()
	length := b.worldLength(at, pixels)
	for axis, color := range axisColors {
		if along := matrix.Col(axis).Vec3(); along.Len() > 0 {
			tip := at.Add(along.Mul(length / along.Len()))
			b.BackLines = append(b.BackLines, Line{at, tip, outlineColor, 3.5})
			b.FrontLines = append(b.FrontLines, Line{at, tip, color, 2})
		}
	}
}

// addBoneBoxes joins the boxes that the drawn parts have on each node.
func (b *Builder) addBoneBoxes(c *ModelCache, pose *scene.Pose, partBoxes []scene.Bounds) {
	b.byNode = b.byNode[:0]
	for range c.model.Nodes {
		b.byNode = append(b.byNode, scene.EmptyBounds())
	}
	for part, boxes := range c.boneBoxes() {
		for _, bone := range boxes {
			if !partBoxes[part].Empty() {
				b.byNode[bone.node].Join(bone.box)
			}
		}
	}
	for node, box := range b.byNode {
		b.addBox(box, pose.NodeMatrix(node), scene.BoneColor(c.Carrier(node)).Vec4(1))
	}
}
