package geometry

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

// farFactor is how many times its own size a model may stand from the origin before it is moved.
const farFactor = 100

// A Recentrer finds the origin to take off a model that lies so far out that float32 would coarsen it.
type Recentrer struct {
	low, high mgl64.Vec3
	started   bool
}

// Add takes one of the model's points.
func (r *Recentrer) Add(p mgl64.Vec3) {
	if !r.started {
		r.low, r.high, r.started = p, p, true
	}
	for axis := range p {
		if v := p[axis]; v < r.low[axis] {
			r.low[axis] = v
		} else if v > r.high[axis] {
			r.high[axis] = v
		}
	}
}

func (r *Recentrer) farDistance() float64 { return farFactor * r.high.Sub(r.low).Len() }

// Origin is zero for a model that lies near enough, and for a single point.
func (r *Recentrer) Origin() mgl64.Vec3 {
	if center := r.low.Add(r.high).Mul(0.5); center.Len() > r.farDistance() && r.low != r.high {
		return center
	}
	return mgl64.Vec3{}
}

// Recentre moves a far model to the origin. It takes the distance out where the file put it in, be that a node or the
// vertices, since two large numbers that cancel would still shake. Translations, if not nil, has each node's in full
// precision.
func Recentre(model *scene.Model, translations []mgl64.Vec3) {
	if model.Origin != (mgl64.Vec3{}) {
		return
	}
	locals, worlds := make([]mgl64.Mat4, len(model.Nodes)), make([]mgl64.Mat4, len(model.Nodes)+1)
	worlds[0] = mgl64.Ident4()
	for i, node := range model.Nodes {
		locals[i] = widenMatrix(node.Matrix)
		if translations != nil {
			locals[i].SetCol(3, translations[i].Vec4(1))
		}
		worlds[1+i] = worlds[1+node.Parent].Mul4(locals[i])
	}
	var r Recentrer
	boxes, uses := make([]scene.Bounds, len(model.Meshes)), make([]int, len(model.Meshes))
	for i := range boxes {
		boxes[i] = scene.BoundsOf(model.Meshes[i].Positions)
	}
	for _, part := range model.Parts {
		uses[part.Mesh]++
		toWorld := worlds[1+part.Node]
		if part.Skin != scene.None {
			joint := model.Skins[part.Skin].Joints[0]
			toWorld = worlds[1+joint.Node].Mul4(widenMatrix(joint.InverseBind))
		}
		if box := boxes[part.Mesh]; !box.Empty() {
			r.Add(mgl64.TransformCoordinate(Widen(box.Min), toWorld))
			r.Add(mgl64.TransformCoordinate(Widen(box.Max), toWorld))
		}
	}
	origin := r.Origin()
	if origin == (mgl64.Vec3{}) {
		return
	}
	model.Origin = Widen(model.Orientation.Col(0).Vec3()).Mul(origin[0]).
		Add(Widen(model.Orientation.Col(1).Vec3()).Mul(origin[1])).Add(Widen(model.Orientation.Col(2).Vec3()).Mul(origin[2]))

	pinned := make([]bool, len(model.Nodes)) // nodes whose content cannot be shifted
	for _, part := range model.Parts {
		if uses[part.Mesh] > 1 && part.Node != scene.None {
			pinned[part.Node] = true
		}
	}
	for i := range model.Nodes {
		pinned[i] = pinned[i] || model.Nodes[i].Bone
	}
	for _, clip := range model.Clips {
		for _, channel := range clip.Channels {
			pinned[channel.Node] = true
		}
	}
	owed, taken := make([]mgl64.Vec3, len(model.Nodes)+1), make([]mgl64.Vec3, len(model.Nodes))
	owed[0] = origin // what is still to be taken off, in each node's own space
	for i := range model.Nodes {
		node, translation := &model.Nodes[i], locals[i].Col(3).Vec3()
		taken[i] = owed[1+node.Parent]
		near := worlds[1+i].Col(3).Vec3().Sub(origin).Len() <= r.farDistance()
		if taken[i] != (mgl64.Vec3{}) && !near && !pinned[i] && locals[i].Det() != 0 {
			owed[1+i], taken[i] = locals[i].Mat3().Inv().Mul3x1(taken[i].Sub(translation)), translation
		}
		node.Rest.Translation = Narrow(translation.Sub(taken[i]))
		node.Matrix.SetCol(3, node.Rest.Translation.Vec4(1))
	}
	for _, part := range model.Parts {
		mesh, shift := &model.Meshes[part.Mesh], owed[1+part.Node]
		if shift != (mgl64.Vec3{}) && part.Skin == scene.None {
			mesh.Positions = slices.Clone(mesh.Positions) // readers may share them between meshes
			for v, p := range mesh.Positions {
				mesh.Positions[v] = Narrow(Widen(p).Sub(shift))
			}
		}
	}
	shiftChannels(model, taken)
}

func shiftChannels(model *scene.Model, taken []mgl64.Vec3) {
	for _, clip := range model.Clips {
		for i := range clip.Channels {
			c := &clip.Channels[i]
			if c.Property != scene.Translation {
				continue
			}
			c.Values = slices.Clone(c.Values)
			for k := range c.Values {
				if isTangent := c.Interpolation == scene.Cubic && k/3%3 != 1; !isTangent {
					c.Values[k] = float32(float64(c.Values[k]) - taken[c.Node][k%3])
				}
			}
		}
	}
}

func widenMatrix(m mgl32.Mat4) (wide mgl64.Mat4) {
	for k, v := range m {
		wide[k] = float64(v)
	}
	return wide
}
