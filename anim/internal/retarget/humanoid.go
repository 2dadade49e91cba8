package retarget

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/internal/rig"
	"plinth/scene"
)

// bodies is what a plan between humanoids knows of them.
type bodies struct {
	target, source *body
	// pelvisOffset is where the target's hip joints lie in the axes of its hips.
	pelvisOffset mgl64.Vec3
	// sourceRoot is the bone above the source's hips that travels, and sourceRootRest where it starts.
	sourceRoot     int
	sourceRootRest mgl64.Vec3
}

func (p *Plan) linkHumanoids(pairs []scene.BonePair) {
	ours, theirs := newBody(p.target), newBody(p.source)
	p.bodies = &bodies{target: ours, source: theirs}
	p.targetSpace, p.sourceSpace, p.scale = ours.space, theirs.space, ours.leg/theirs.leg

	p.join(ours.Hips, theirs.Hips, scene.None)
	p.links[ours.Hips].placement = atPelvis
	p.bodies.pelvisOffset = p.target.Rest[ours.Hips].Local(rig.Frame{Position: ours.Pelvis(p.target.Rest)}).Position
	p.joinSpine()
	p.joinNeck()
	for side := range ours.Legs {
		p.joinLimb(ours.Legs[side], theirs.Legs[side], ours.Hips)
		p.joinLimb(ours.Arms[side], theirs.Arms[side], ours.Chest())
	}
	p.joinNamesakes()
	p.overruleHumanoid(pairs)
	p.joinRoots()
	p.anchorStrays()
}

func (p *Plan) driveOf(node, from int) drive {
	return drive{from: from, axes: p.bodies.source.tPose[from].Conjugate().Mul(p.bodies.target.tPose[node])}
}

// join links a bone, which may be missing from either rig. One that does not hang from the bone that it belongs to is
// anchored there.
func (p *Plan) join(node, from, belongsTo int) {
	if node == scene.None {
		return
	}
	if belongsTo != scene.None && !p.target.Within(node, belongsTo) {
		p.links[node].anchor = belongsTo
	}
	if from != scene.None && !p.target.Names[node].Tip {
		p.links[node].drive = p.driveOf(node, from)
	}
}

// joinSpine gives each bone the rotation that the source's spine has as far up as it is.
func (p *Plan) joinSpine() {
	ours, theirs := p.bodies.target, p.bodies.source
	sources := append([]int{theirs.Hips}, theirs.Spine...)
	ourHeights, theirHeights := ours.spineHeights(), theirs.spineHeights()
	below := ours.Hips
	for i, node := range ours.Spine {
		place := float64(i + 1)
		if len(ours.Spine) != len(theirs.Spine) {
			place = placeAmong(theirHeights, ourHeights[i+1])
		}
		if i == len(ours.Spine)-1 {
			place = float64(len(sources) - 1)
		}
		nearest := int(math.Round(place))
		p.join(node, sources[nearest], below)
		if part := place - float64(nearest); math.Abs(part) > 0.01 {
			p.links[node].second, p.links[node].part = p.driveOf(node, sources[nearest+int(math.Copysign(1, part))]), math.Abs(part)
		}
		below = node
	}
}

// spineHeights returns how far up the trunk the hips and the middle of each bone of the spine are, from 0 to 1.
func (b *body) spineHeights() []float64 {
	rest := b.rig.Rest
	pelvis, trunk := b.Pelvis(rest), b.Trunk(rest)
	height := func(i int) float64 {
		if i == len(b.Spine) {
			return 1
		}
		return mgl64.Clamp(rest[b.Spine[i]].Position.Sub(pelvis).Dot(trunk)/trunk.LenSqr(), 0, 1)
	}
	heights := []float64{height(0) / 2}
	for i := range b.Spine {
		heights = append(heights, max(heights[i], (height(i)+height(i+1))/2))
	}
	return heights
}

// placeAmong returns the fractional index of a value among ascending ones.
func placeAmong(values []float64, value float64) float64 {
	next, _ := slices.BinarySearch(values, value)
	if next == 0 || next == len(values) {
		return float64(max(0, next-1))
	}
	return float64(next) - (values[next]-value)/(values[next]-values[next-1])
}

func (p *Plan) joinNeck() {
	ours, theirs := p.bodies.target, p.bodies.source
	below := ours.Chest()
	for i, node := range ours.Neck {
		if len(theirs.Neck) > 0 {
			p.join(node, theirs.Neck[(2*i+1)*len(theirs.Neck)/(2*len(ours.Neck))], below)
		} else {
			p.join(node, theirs.Chest(), below)
			if theirs.Head != scene.None {
				p.links[node].second, p.links[node].part = p.driveOf(node, theirs.Head), float64(i+1)/float64(len(ours.Neck)+1)
			}
		}
		below = node
	}
	p.join(ours.Head, theirs.Head, below)
}

func (p *Plan) joinLimb(ours, theirs rig.Limb, trunk int) {
	p.join(ours.Clavicle, theirs.Clavicle, trunk)
	if ours.Clavicle != scene.None {
		trunk = ours.Clavicle
	}
	p.join(ours.Upper, theirs.Upper, trunk)
	p.join(ours.Lower, theirs.Lower, ours.Upper)
	if p.isOneOfPalms(ours.End) {
		return
	}
	p.join(ours.End, theirs.End, ours.Lower)
	p.join(ours.Toe, theirs.Toe, ours.End)
	for finger, chain := range ours.Fingers {
		sources := nearestFinger(theirs, finger)
		for i, node := range chain[:min(len(chain), len(sources), 3)] {
			p.join(node, sources[i], ours.End)
		}
	}
}

// isOneOfPalms reports whether a hand is only one of several bones that begin at the wrist, so that turning it would tear
// the fingers apart.
func (p *Plan) isOneOfPalms(hand int) bool {
	t := p.target
	parent := t.Parent(hand)
	return parent != scene.None && t.Names[hand].Word == "palm" && slices.ContainsFunc(t.Children[parent], func(other int) bool {
		return other != hand && t.Joint[other] && t.Names[other].Word == "palm"
	})
}

// nearestFinger lets a hand with fewer fingers close one that has all five. A thumb stands in for no other.
func nearestFinger(arm rig.Limb, finger int) []int {
	for distance := range rig.Fingers {
		for _, other := range []int{finger - distance, finger + distance} {
			if (distance == 0 || finger > 0 && other > 0 && other < rig.Fingers) && len(arm.Fingers[other]) > 0 {
				return arm.Fingers[other]
			}
		}
	}
	return nil
}

// joinNamesakes adds the further bones that both have in the same place, such as a jaw or a cape.
func (p *Plan) joinNamesakes() {
	leadsToBody := make([]bool, len(p.links))
	for node := len(p.links) - 1; node >= 0; node-- {
		leadsToBody[node] = leadsToBody[node] || p.links[node].from != scene.None
		if parent := p.target.Parent(node); parent != scene.None && leadsToBody[node] {
			leadsToBody[parent] = true
		}
	}
	for from, node := range p.namesakes {
		if node == scene.None || leadsToBody[node] || !p.target.Deforms[node] || !p.source.Joint[from] || !p.sourceActivity[from].keyed {
			continue
		}
		if parent := p.target.Parent(node); parent != scene.None && p.links[parent].from != scene.None && p.links[parent].from == p.source.Parent(from) {
			p.join(node, from, scene.None)
		}
	}
}

func (p *Plan) overruleHumanoid(pairs []scene.BonePair) {
	bones := p.emptyMap()
	for node := range bones {
		bones[node] = p.links[node].from
	}
	for node, from := range p.overruled(bones, pairs) {
		l := &p.links[node]
		named := slices.ContainsFunc(pairs, func(pair scene.BonePair) bool { return pair.Target == p.target.Model.Nodes[node].Name })
		if from == l.from && !named {
			continue
		}
		l.drive, l.part = drive{from: scene.None}, 0
		if from == scene.None {
			continue
		}
		l.drive = p.driveOf(node, from)
		// Bones of different limbs point different ways in the T-pose, and are to point the same way.
		ours, theirs := p.bodies.target.limbAxis(node), p.bodies.source.limbAxis(from)
		l.axes = rig.Swing(l.axes.Rotate(ours), theirs).Mul(l.axes)
	}
}

// limbAxis returns where the upper or the lower bone of a limb points, in its own axes. For other nodes it is zero.
func (b *body) limbAxis(node int) mgl64.Vec3 {
	for _, limb := range slices.Concat(b.Arms[:], b.Legs[:]) {
		switch node {
		case limb.Upper:
			return b.rig.Offset(node, limb.Lower)
		case limb.Lower:
			return b.rig.Offset(node, limb.End)
		}
	}
	return mgl64.Vec3{}
}

// joinRoots keeps root motion on the root bone, where a game looks for it, if both rigs have one.
func (p *Plan) joinRoots() {
	root := func(b *body) int {
		above := b.rig.Path(scene.None, b.rig.Parent(b.Hips))
		if i := slices.IndexFunc(above, func(node int) bool { return b.rig.Model.Nodes[node].Bone && !b.rig.IsControl(node) }); i >= 0 {
			return above[i]
		}
		return scene.None
	}
	ours, theirs := root(p.bodies.target), root(p.bodies.source)
	if ours != scene.None && theirs != scene.None && p.links[ours].from == scene.None {
		p.links[ours].placement = travelling
		p.bodies.sourceRoot, p.bodies.sourceRootRest = theirs, p.sourceSpace.Apply(p.source.Rest[theirs].Position)
	}
}

// anchorStrays ties the bones that deform, but hang from nothing that is driven, to the nearest bone that is. In the
// file that they came from, constraints did so.
func (p *Plan) anchorStrays() {
	t := p.target
	var driven []int
	follows := make([]bool, len(p.links))
	for node, l := range p.links {
		if l.from != scene.None {
			driven = append(driven, node)
		}
	}
	for node, l := range p.links {
		parent := t.Parent(node)
		follows[node] = l.from != scene.None || l.anchor != parent || l.placement == atPelvis || parent != scene.None && follows[parent]
		if follows[node] || !t.Deforms[node] || t.Within(p.bodies.target.Hips, node) {
			continue
		}
		nearest := math.Inf(1)
		for _, bone := range driven {
			middle := t.Rest[bone].Apply(p.bodies.target.limbAxis(bone).Mul(0.5))
			if distance := middle.Sub(t.Rest[node].Position).Len(); distance < nearest && !t.Within(bone, node) {
				p.links[node].anchor, nearest = bone, distance
			}
		}
		follows[node] = true
	}
}
