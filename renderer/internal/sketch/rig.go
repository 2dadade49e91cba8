package sketch

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// addRig draws bones and tags, and any node that is marked.
func (s *Sketch) addRig(model *scene.Model, pose *scene.Pose, marked []int) {
	// A skeleton with no mesh would otherwise be an empty picture.
	skeleton := s.shows(scene.Skeleton) || len(model.Parts) == 0
	if !skeleton && len(marked) == 0 && !s.shows(scene.BoneNames|scene.BoneAxes|scene.Tags) {
		return
	}
	for limb := range model.Limbs(pose) {
		// A marked bone shows without the rest, but not over its own heat map.
		if isMarked := slices.Contains(marked, limb.Bone); skeleton || isMarked && s.view.Shading != scene.WeightShading {
			s.addLimb(limb, isMarked)
		}
	}
	for i := range model.Nodes {
		node, at := &model.Nodes[i], pose.NodePlace(i)
		tag := node.Tag && s.shows(scene.Tags)
		if slices.Contains(marked, i) || !tag && !node.Bone {
			continue
		}
		color := scene.BoneColor(i).Vec4(1)
		if tag {
			s.addTripod(pose.NodeMatrix(i), 30)
		} else if s.shows(scene.BoneAxes) {
			s.addTripod(pose.NodeMatrix(i), 18)
		}
		if tag || skeleton || s.shows(scene.BoneNames) {
			s.Bounds.Add(at)
			s.dot(at, color, 5)
		}
		if tag || s.shows(scene.BoneNames) {
			s.label(at, Label{Text: node.Name, Color: color.Add(white).Mul(0.5), Optional: true})
		}
	}
	for _, i := range marked {
		s.addTripod(pose.NodeMatrix(i), 30)
		s.dot(pose.NodePlace(i), MarkColor, 7)
		s.label(pose.NodePlace(i), Label{Text: model.Nodes[i].Name, Color: MarkColor})
	}
}

// addLimb draws a spindle, each face shaded by how it is turned.
func (s *Sketch) addLimb(limb scene.Limb, marked bool) {
	along := limb.To.Sub(limb.From)
	if !(along.Len() > 0) {
		return
	}
	s.Bounds.Add(limb.From)
	s.Bounds.Add(limb.To)
	turn := mgl32.QuatBetweenVectors(mgl32.Vec3{0, 0, 1}, along)
	// A long bone, such as the one from the floor to the hips, stays slim.
	girth := min(0.1*along.Len(), s.pixels(limb.From, 7))
	var waist [4]mgl32.Vec3
	for i, corner := range [4]mgl32.Vec3{{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}} {
		waist[i] = limb.From.Add(along.Mul(0.18)).Add(turn.Rotate(corner.Mul(girth)))
	}
	rim, width := ink, float32(2.5)
	if marked {
		rim, width = MarkColor, 5
	}
	light := s.axes.Mul3x1(mgl32.Vec3{-0.5, 0.6, 0.62})
	for i, corner := range waist {
		next := waist[(i+1)%len(waist)]
		s.Under = append(s.Under, Stroke{limb.From, corner, rim, width}, Stroke{corner, limb.To, rim, width}, Stroke{corner, next, rim, width})
		for _, face := range [2][3]mgl32.Vec3{{limb.From, next, corner}, {limb.To, corner, next}} {
			normal := face[1].Sub(face[0]).Normalize().Cross(face[2].Sub(face[1]).Normalize()).Normalize()
			color := scene.BoneColor(limb.Bone).Mul(0.72 + 0.28*normal.Dot(light)).Vec4(1)
			s.Solids = append(s.Solids, Corner{face[0], color}, Corner{face[1], color}, Corner{face[2], color})
		}
	}
}

// addTripod draws a matrix's axes, that many pixels long.
func (s *Sketch) addTripod(matrix *mgl32.Mat4, pixels float32) {
	at := matrix.Col(3).Vec3()
	reach := s.pixels(at, pixels)
	for axis, color := range axisColors {
		if along := matrix.Col(axis).Vec3(); along.Len() > 0 {
			tip := at.Add(along.Mul(reach / along.Len()))
			s.Under = append(s.Under, Stroke{at, tip, ink, 3.5})
			s.Over = append(s.Over, Stroke{at, tip, color, 2})
		}
	}
}

// addBoneBoxes joins the boxes that the drawn parts have on each node.
func (s *Sketch) addBoneBoxes(f *Figure, pose *scene.Pose, partBoxes []scene.Bounds) {
	s.byNode = s.byNode[:0]
	for range f.model.Nodes {
		s.byNode = append(s.byNode, scene.EmptyBounds())
	}
	for part, boxes := range f.boneBoxes() {
		for _, b := range boxes {
			if !partBoxes[part].Empty() {
				s.byNode[b.node].Join(b.box)
			}
		}
	}
	for node, box := range s.byNode {
		s.box(box, pose.NodeMatrix(node), scene.BoneColor(f.Carrier(node)).Vec4(1))
	}
}
