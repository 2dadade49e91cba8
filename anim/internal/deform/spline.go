package deform

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/internal/vecmath"
	"plinth/scene"
)

// A curve is one spline in one skin: cubic segments through the chain's bones, and on to a tip past the last.
type curve struct {
	bones  []chainBone
	joints []int        // those of the skin that belong to the chain
	knots  []mgl32.Vec3 // in the mesh's space at bind time: one for each bone, and the tip
}

// A chainBone is one bone of a chain. A skin may list only the bones that have weights, so its joint may be scene.None.
type chainBone struct {
	joint int
	scene.Joint
}

// findChains returns the nodes of each valid spline.
func (r *Rig) findChains() (chains [][]int) {
	for _, spline := range r.splines {
		if chain := r.findChain(spline, slices.Concat(chains...)); chain != nil {
			chains = append(chains, chain)
		}
	}
	return chains
}

func (r *Rig) findChain(spline scene.Spline, taken []int) (chain []int) {
	refuse := func(format string, args ...any) []int {
		r.addProblem("spline-bones", spline.Origin, "List two or more bones, each below the one before.",
			"spline %q is left out: "+format, append([]any{spline.Name}, args...)...)
		return nil
	}
	if len(spline.Bones) < 2 {
		return refuse("bones must name at least 2, and names %d", len(spline.Bones))
	}
	for i, name := range spline.Bones {
		node := r.model.FindNode(name)
		switch {
		case node == scene.None:
			return refuse("there is no bone %q", name)
		case slices.Contains(taken, node):
			return refuse("the bone %q is in another spline", name)
		case i > 0 && Chain(r.model, chain[i-1], node) == nil:
			return refuse("the bone %q is not below %q", name, spline.Bones[i-1])
		}
		chain = append(chain, node)
	}
	for _, part := range r.model.Parts {
		if part.Skin != scene.None && slices.ContainsFunc(r.model.Skins[part.Skin].Joints, func(j scene.Joint) bool { return slices.Contains(chain, j.Node) }) {
			return chain
		}
	}
	return refuse("no mesh is skinned to its bones")
}

// Chain returns the nodes from one down to a descendant of it, or nil if the second is not one.
func Chain(model *scene.Model, first, last int) (chain []int) {
	for node := last; node != scene.None && first != last; node = model.Nodes[node].Parent {
		chain = append(chain, node)
		if node == first {
			slices.Reverse(chain)
			return chain
		}
	}
	return nil
}

func (r *Rig) bindSplines(chains [][]int) {
	r.curves = make([][]curve, len(r.model.Skins))
	for _, chain := range chains {
		curves := make([]curve, len(r.model.Skins))
		for skin := range curves {
			curves[skin] = r.newCurve(chain, &r.model.Skins[skin])
		}
		// Every mesh must get the same tip, or they would part.
		overhang := r.overhang(curves)
		for skin, c := range curves {
			if len(c.joints) > 0 {
				last, before := c.knots[len(c.knots)-1], c.knots[len(c.knots)-2]
				c.knots = append(c.knots, last.Add(last.Sub(before).Mul(overhang)))
				r.curves[skin] = append(r.curves[skin], c)
			}
		}
	}
	bound := map[scene.Part]bool{} // two parts may be alike in all
	for _, part := range r.model.Parts {
		if bound[part] {
			continue
		}
		first := 0
		bound[part] = true
		for c := 0; part.Skin != scene.None && c < len(r.curves[part.Skin]); c++ {
			r.bindVertices(part, &r.curves[part.Skin][c], first)
			first += len(r.curves[part.Skin][c].bones)
		}
	}
}

// newCurve has no tip yet. It has no joints if the skin has none of the chain.
func (r *Rig) newCurve(chain []int, skin *scene.Skin) (c curve) {
	whole := Chain(r.model, chain[0], chain[len(chain)-1]) // a bone that the list skips gives its vertices to the curve too
	for j, joint := range skin.Joints {
		if slices.Contains(whole, joint.Node) {
			c.joints = append(c.joints, j)
		}
	}
	if len(c.joints) == 0 {
		return c
	}
	known := skin.Joints[c.joints[0]]
	meshToRest := r.rest.NodeMatrix(known.Node).Mul4(known.InverseBind)
	for _, node := range chain {
		l := chainBone{slices.IndexFunc(skin.Joints, func(j scene.Joint) bool { return j.Node == node }), scene.Joint{Node: node}}
		if l.joint != scene.None {
			l.Joint = skin.Joints[l.joint]
		} else {
			l.InverseBind = invert(*r.rest.NodeMatrix(node)).Mul4(meshToRest)
		}
		c.bones = append(c.bones, l)
		c.knots = append(c.knots, invert(l.InverseBind).Col(3).Vec3())
	}
	return c
}

// invert works in float64, since mgl32 takes the determinant of a small scale for 0.
func invert(m mgl32.Mat4) mgl32.Mat4 {
	var wide mgl64.Mat4
	for i, value := range m {
		wide[i] = float64(value)
	}
	for i, value := range wide.Inv() {
		m[i] = float32(value)
	}
	return m
}

// overhang returns how far the last bone's vertices extend past it, in lengths of the bone before.
func (r *Rig) overhang(bySkin []curve) float32 {
	most := 0.25
	for _, part := range r.model.Parts {
		if part.Skin == scene.None || len(bySkin[part.Skin].joints) == 0 {
			continue
		}
		c, mesh := &bySkin[part.Skin], &r.model.Meshes[part.Mesh]
		last := len(c.bones) - 1
		along := vecmath.To64(c.knots[last].Sub(c.knots[last-1]))
		for v, position := range mesh.Positions {
			if along.LenSqr() > 0 && weightOn(mesh, v, []int{c.bones[last].joint}) > 0 {
				most = max(most, vecmath.To64(position.Sub(c.knots[last])).Dot(along)/along.LenSqr())
			}
		}
	}
	return float32(most)
}

func weightOn(mesh *scene.Mesh, v int, joints []int) (total float32) {
	for _, set := range mesh.Weights {
		for k, weight := range set.Weights[v] {
			if weight != 0 && slices.Contains(joints, int(set.Joints[v][k])) {
				total += weight
			}
		}
	}
	return total
}

// bindVertices gives the curve the weight that a part's vertices have on its bones.
func (r *Rig) bindVertices(part scene.Part, c *curve, firstSegment int) {
	mesh := &r.model.Meshes[part.Mesh]
	segments := make([][4]mgl32.Vec3, len(c.bones))
	for s := range segments {
		segments[s] = segmentThrough(s, len(c.knots), func(k int) mgl32.Vec3 { return c.knots[k] })
	}
	for v, position := range mesh.Positions {
		weight := weightOn(mesh, v, c.joints)
		if weight <= 0 {
			continue
		}
		b := r.binding(part)
		free := slices.IndexFunc(b.Ties, func(ties []scene.Tie) bool { return ties[v].Weight == 0 })
		if free < 0 {
			free = len(b.Ties)
			b.Ties = append(b.Ties, make([]scene.Tie, len(mesh.Positions)))
		}
		segment, at, distance := closestPoint(segments, position)
		b.Ties[free][v] = scene.Tie{Segment: int32(firstSegment + segment), At: at, Weight: min(weight, 1)}
		b.Reach = max(b.Reach, distance)
	}
}

// closestPoint samples every quarter of every segment, and then bisects around each segment's best.
func closestPoint(segments [][4]mgl32.Vec3, point mgl32.Vec3) (segment int, at, distance float32) {
	least := math.Inf(1)
	for s := range segments {
		best := math.Inf(1)
		bestAt := float32(0)
		try := func(t float32) {
			on, _ := evaluateCubic(&segments[s], t)
			if d := vecmath.To64(on.Sub(point)).LenSqr(); d < best && t >= 0 && t <= 1 {
				best = d
				bestAt = t
			}
		}
		for quarter := range 5 {
			try(float32(quarter) / 4)
		}
		for step := float32(0.125); step > 1e-4; step /= 2 {
			from := bestAt
			try(from - step)
			try(from + step)
		}
		if best < least {
			least = best
			segment = s
			at = bestAt
		}
	}
	return segment, at, float32(math.Sqrt(least))
}

// segmentThrough returns the Bezier points of one piece of a smooth curve through some knots. At a knot the curve runs
// from the one before toward the one after, and a handle is a third as long as its own piece, so that it cannot loop.
func segmentThrough(s, knots int, knot func(int) mgl32.Vec3) [4]mgl32.Vec3 {
	from, to := knot(s), knot(s+1)
	handleLength := vecmath.To64(to.Sub(from)).Len() / 3
	outTangent, inTangent := vecmath.Unit(vecmath.To64(to.Sub(knot(max(s-1, 0))))), vecmath.Unit(vecmath.To64(knot(min(s+2, knots-1)).Sub(from)))
	return [4]mgl32.Vec3{from, from.Add(vecmath.To32(outTangent.Mul(handleLength))), to.Sub(vecmath.To32(inTangent.Mul(handleLength))), to}
}

// evaluateCubic returns a point of a Bezier segment, and a third of its derivative there.
func evaluateCubic(p *[4]mgl32.Vec3, t float32) (point, tangent mgl32.Vec3) {
	lerp := func(a, b mgl32.Vec3) mgl32.Vec3 { return a.Add(b.Sub(a).Mul(t)) }
	middle := lerp(p[1], p[2])
	first, second := lerp(lerp(p[0], p[1]), middle), lerp(middle, lerp(p[2], p[3]))
	return lerp(first, second), second.Sub(first)
}

// appendSegments appends the curve's segments to a bend, and makes its joints move as its first.
func (c *curve) appendSegments(bend *scene.Bend, pose *scene.Pose, joints []mgl32.Mat4) {
	matrix := func(k int) mgl32.Mat4 {
		l := &c.bones[min(k, len(c.bones)-1)]
		if l.joint != scene.None {
			return joints[l.joint]
		}
		return pose.NodeMatrix(l.Node).Mul4(l.InverseBind)
	}
	rigid := matrix(0)
	for _, joint := range c.joints {
		bend.Joints[joint] = rigid
	}
	for s := range c.bones {
		segment := scene.Segment{
			Carried: segmentThrough(s, len(c.knots), func(k int) mgl32.Vec3 { return c.knots[k] }),
			Posed: segmentThrough(s, len(c.knots), func(k int) mgl32.Vec3 {
				m := matrix(k)
				return scene.TransformPoint(&m, c.knots[k])
			}),
		}
		for i, point := range segment.Carried {
			segment.Carried[i] = scene.TransformPoint(&rigid, point)
		}
		bend.Segments = append(bend.Segments, segment)
	}
}

// followSpline takes a point from the rigid curve to the posed one, as far as its weight says. It also returns the rotation.
func followSpline(point mgl32.Vec3, segment *scene.Segment, binding scene.Tie) (mgl32.Vec3, mgl32.Mat3) {
	from, before := evaluateCubic(&segment.Carried, binding.At)
	to, after := evaluateCubic(&segment.Posed, binding.At)
	t0, t1 := vecmath.Unit(vecmath.To64(before)), vecmath.Unit(vecmath.To64(after))
	axis := t0.Cross(t1)
	cosine := t0.Dot(t1)
	rotation := mgl32.Ident3()
	sine := axis.Len()
	if sine < 1e-6 && cosine < 0 { // half a turn, about an axis that nothing decides
		axis = t0.Cross(mgl64.Vec3{t0[1] - 2*t0[2], t0[2] + 2*t0[0], -t0[0]})
	}
	if axis.Len() >= 1e-6 {
		rotation = mgl32.HomogRotate3D(binding.Weight*float32(math.Atan2(sine, cosine)), vecmath.To32(axis.Normalize())).Mat3()
	}
	return from.Add(rotation.Mul3x1(point.Sub(from))).Add(to.Sub(from).Mul(binding.Weight)), rotation
}
