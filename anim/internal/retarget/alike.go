package retarget

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/internal/rig"
	"plinth/anim/internal/vecmath"
	"plinth/scene"
)

// linkAlike links rigs whose bones correspond one to one. It knows no anatomy: each bone is turned so that its children
// lie as the source's do. Between copies of one rig, translations are carried whole.
func (p *Plan) linkAlike(bones boneMap, same bool) {
	p.scale = p.sizeRatio(bones, same)
	turn := p.turnBetween(bones)
	p.sourceSpace, p.targetSpace = spaceAt(mgl64.Vec3{}, turn.Conjugate()), spaceAt(mgl64.Vec3{}, mgl64.QuatIdent())
	landmarks := p.landmarks(bones, same)
	sameAxes := p.axesAgree(bones, landmarks, turn)
	for node, from := range bones {
		if from == scene.None {
			continue
		}
		l := &p.links[node]
		theirs, ours := p.source.Rest[from].Rotation, p.target.Rest[node].Rotation
		l.from, l.axes = from, turn.Mul(theirs).Conjugate().Mul(ours)
		above := bones.above(p.target, node)
		switch {
		case sameAxes && (above != scene.None || len(landmarks[node]) > 0):
			l.axes = mgl64.QuatIdent()
		case above != scene.None: // it keeps its rest against its parent, until its own children say otherwise
			parentTurn := p.source.Rest[bones[above]].Rotation.Mul(p.links[above].axes).Mul(p.target.Rest[above].Rotation.Conjugate())
			l.axes = theirs.Conjugate().Mul(parentTurn).Mul(ours)
		}
		l.axes = align(l.axes, landmarks[node])

		switch {
		case above == scene.None:
			l.placement = absolute
		case same && p.source.Within(from, bones[above]) && (p.source.Parent(from) != bones[above] || p.sourceActivity[from].translations.Size().Len() > 0):
			l.placement, l.anchor = copied, above
		case p.source.Parent(from) == bones[above] && p.sourceActivity[from].roams():
			l.placement, l.anchor = shifted, above
		}
	}
	p.placeOrigin(same)
}

func (p *Plan) sizeRatio(bones boneMap, same bool) float64 {
	ratios, nodes := p.lengthRatios(bones)
	if same && len(ratios) > 0 {
		return median(ratios)
	}
	var ours, theirs float64
	for _, node := range nodes {
		above := bones.above(p.target, node)
		ours, theirs = ours+p.target.Distance(above, node), theirs+p.source.Distance(bones[above], bones[node])
	}
	switch {
	case ours > 0 && theirs > 0:
		return ours / theirs
	case p.target.Size > 0 && p.source.Size > 0:
		return p.target.Size / p.source.Size
	}
	return 1
}

// placeOrigin makes the first of the topmost bones move about its own rest, where the source's would be elsewhere. The
// stored pose of a file with no mesh tells nothing of that.
func (p *Plan) placeOrigin(same bool) {
	node := slices.IndexFunc(p.links, func(l link) bool { return l.placement == absolute })
	if node < 0 || !p.source.HasMesh {
		return
	}
	offset := p.target.Rest[node].Position.Sub(p.sourceSpace.Apply(p.source.Rest[p.links[node].from].Position).Mul(p.scale))
	if !same || offset.Len() > p.target.Size/4 {
		p.targetSpace = spaceAt(offset, mgl64.QuatIdent())
	}
}

// turnBetween returns the rotation from the source's axes to the target's. That is none, unless quarter turns make the rest
// poses far more alike.
func (p *Plan) turnBetween(bones boneMap) mgl64.Quat {
	if ours, theirs := p.target.Humanoid(), p.source.Humanoid(); ours != nil && theirs != nil {
		firsts, _ := p.source.Glimpses()
		return facingOf(p.target, ours, nil).Mul(facingOf(p.source, theirs, firsts).Conjugate())
	}
	misfit := func(turn mgl64.Quat) (sum float64) {
		total := 0.0
		for node, from := range bones {
			if above := bones.above(p.target, node); from != scene.None && above != scene.None {
				ours := p.target.Rest.Between(above, node)
				sum += ours.Sub(turn.Rotate(p.source.Rest.Between(bones[above], from)).Mul(p.scale)).Len()
				total += ours.Len()
			}
		}
		return sum / total
	}
	best, least := mgl64.QuatIdent(), min(misfit(mgl64.QuatIdent())/2, 0.5)
	if len(slices.DeleteFunc(slices.Clone(bones), func(from int) bool { return from == scene.None })) < 6 {
		return best // a short chain that is posed looks like one that is turned
	}
	axes := []mgl64.Vec3{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}, {0, 0, -1}, {-1, 0, 0}, {0, -1, 0}}
	for _, y := range axes {
		for _, z := range axes {
			if turn := rig.RotationOf(y, z); y.Dot(z) == 0 && misfit(turn) < least-1e-3 {
				best, least = turn, misfit(turn)
			}
		}
	}
	return best
}

// A landmark is where one child lies, in the axes of its parent in either rig.
type landmark struct{ ours, theirs mgl64.Vec3 }

// landmarks returns those of each of the target's nodes.
func (p *Plan) landmarks(bones boneMap, same bool) [][]landmark {
	all := make([][]landmark, len(bones))
	for node, from := range bones {
		above := bones.above(p.target, node)
		if from == scene.None || above == scene.None || !p.source.Within(from, bones[above]) {
			continue
		}
		mark := landmark{p.target.Offset(above, node), p.source.Offset(bones[above], from)}
		free := p.sourceActivity[from].roams() && (!p.source.HasMesh || !same || bones.above(p.target, above) == scene.None)
		if !free && mark.ours.Len() > p.target.Size/200 && mark.theirs.Len() > p.source.Size/200 {
			all[above] = append(all[above], mark)
		}
	}
	return all
}

// axesAgree reports whether the bones have the same local axes in both rigs, which then tell their twist in any pose. Rigs
// that were bound in one pose need no such help, and may have rolled their bones.
func (p *Plan) axesAgree(bones boneMap, landmarks [][]landmark, turn mgl64.Quat) bool {
	var count, agreeing, parallel int
	for node, marks := range landmarks {
		for _, mark := range marks {
			count++
			if rig.Degrees(mark.ours, mark.theirs) < 15 {
				agreeing++
			}
			if rig.Degrees(p.target.Rest[node].Rotation.Rotate(mark.ours), turn.Mul(p.source.Rest[bones[node]].Rotation).Rotate(mark.theirs)) < 2 {
				parallel++
			}
		}
	}
	return count > 0 && 10*agreeing >= 9*count && (!p.source.HasMesh || parallel < count)
}

// align corrects a guess of the rotation that takes our landmarks to theirs. What they leave open stays as guessed.
func align(axes mgl64.Quat, marks []landmark) mgl64.Quat {
	if len(marks) == 0 {
		return axes
	}
	first := slices.MaxFunc(marks, func(a, b landmark) int { return cmp.Compare(a.ours.Len(), b.ours.Len()) })
	axes = rig.Swing(axes.Rotate(first.ours), first.theirs).Mul(axes)
	along := vecmath.Unit(first.ours)
	second := slices.MaxFunc(marks, func(a, b landmark) int { return cmp.Compare(a.ours.Cross(along).Len(), b.ours.Cross(along).Len()) })
	if second.ours.Cross(along).Len() < first.ours.Len()/20 {
		return axes
	}
	axes = rig.Twist(first.theirs, axes.Rotate(second.ours), second.theirs).Mul(axes)
	// Where proportions differ, no rotation fits all, so each pulls toward its own.
	for range 16 {
		var torque mgl64.Vec3
		for _, mark := range marks {
			torque = torque.Add(vecmath.Unit(axes.Rotate(mark.ours)).Cross(vecmath.Unit(mark.theirs)))
		}
		axes = mgl64.QuatRotate(torque.Len()/float64(len(marks)), vecmath.Unit(torque)).Mul(axes)
	}
	return axes.Normalize()
}
