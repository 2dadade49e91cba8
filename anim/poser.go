package anim

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A Poser works out the poses of one model. It allocates only when it is made, and for its first fade.
type Poser struct {
	// Placement is applied after the model's own orientation. A change shows in the next pose.
	Placement mgl32.Mat4
	// Shift moves a clip that plays on its own, as the input of that name moves a run.
	Shift mgl32.Vec3
	// Hand is laid over the next pose.
	Hand Hand

	// LockRoot takes the root's travel over the floor out of the next pose.
	LockRoot bool

	model *scene.Model
	pose  scene.Pose
	local localPose
	// A fade needs the pose that fades in, and the one that the layers above give.
	incoming, above localPose
	inLayer         []bool    // by node: whether the layer in hand moves it
	angles          []float64 // by spinner
	spinner         []int     // by node
	layers          []layer
	raw             bool // the vertices are drawn as they are stored
	root            rootMotion
}

// NewPoser returns a poser at rest.
func NewPoser(model *scene.Model) *Poser { return newPoser(model, findRootMotion(model)) }

func newPoser(model *scene.Model, root rootMotion) *Poser {
	nodes := len(model.Nodes)
	p := &Poser{
		Placement: mgl32.Ident4(),
		model:     model,
		local:     newLocalPose(nodes),
		inLayer:   make([]bool, nodes),
		root:      root,
		angles:    make([]float64, len(model.Spinners)),
		spinner:   make([]int, nodes),
	}
	for i := range p.spinner {
		p.spinner[i] = scene.None
	}
	for i, spinner := range model.Spinners {
		p.spinner[spinner.Node] = i
	}
	count := 1 + nodes
	for _, skin := range model.Skins {
		p.pose.SkinStart = append(p.pose.SkinStart, count)
		count += len(skin.Joints)
	}
	p.pose.Matrices = make([]mgl32.Mat4, count)
	p.pose.Morphs = p.local.morphs
	p.Rest()
	return p
}

// Pose returns the latest pose. The next call that poses overwrites it.
func (p *Poser) Pose() *scene.Pose { return &p.pose }

// Rest poses the model with no clip.
func (p *Poser) Rest() {
	p.layers, p.raw = p.layers[:0], false
	p.spinTo(0)
	p.evaluate(mgl32.Vec3{})
}

// PlayClip poses the model by one clip. Past its end, the clip either loops or holds.
func (p *Poser) PlayClip(clip int, seconds float64, loop bool) {
	p.spinTo(seconds)
	if p.raw = false; loop && seconds > p.model.Clips[clip].Duration {
		seconds = wrap(seconds, p.model.Clips[clip].Duration)
	}
	p.layers = append(p.layers[:0], layer{clip: clip, node: scene.None, time: seconds, looping: loop, weight: 1})
	p.evaluate(p.Shift)
}

// PlayRun poses the model as the run stands.
func (p *Poser) PlayRun(run *Run) {
	p.layers = p.layers[:0]
	for _, entries := range [2][]entry{run.animator.fading, run.animator.active} {
		for i := range entries {
			e := &entries[i]
			l := layer{clip: e.clip, node: e.node, looping: e.Looping, weight: float32(e.weight(max(run.time, e.began)))}
			if e.clip != scene.None {
				l.time = e.clipTime(run.sinceTic(), p.model.Clips[e.clip].Duration)
			}
			p.layers = append(p.layers, l)
		}
	}
	slices.SortStableFunc(p.layers, func(a, b layer) int { return a.node - b.node }) // parents come before their children
	// Rule 22: what the engine draws when a state has started nothing. Until the first trigger, the model is at rest.
	p.raw = p.model.Game != nil && run.GameState() != "" && len(p.layers)+len(p.model.Spinners) == 0
	for i, s := range run.animator.object.spinners {
		p.angles[i] = s.angle.at(run.time) + s.speed.at(run.time)*run.sinceTic()
	}
	p.evaluate(run.animator.glide.at(run.time))
}

func (p *Poser) spinTo(seconds float64) {
	for i, spinner := range p.model.Spinners {
		p.angles[i] = wrap(spinner.Angle+spinner.Speed*seconds, 360)
	}
}

func (p *Poser) evaluate(shift mgl32.Vec3) {
	p.mixLayers()
	p.Hand.morph(&p.pose)
	p.placeNodes(shift)
	p.root.apply(&p.pose, len(p.model.Nodes), p.LockRoot)
	p.placeJoints()
}

func (p *Poser) placeNodes(shift mgl32.Vec3) {
	space := mgl32.Translate3D(shift.Elem()).Mul4(p.Placement).Mul4(p.model.Orientation)
	*p.pose.NodeMatrix(scene.None) = space
	if p.model.Game != nil && len(p.model.Nodes) > 0 && p.model.Nodes[0].Matrix.Det() != 0 {
		space = space.Mul4(p.model.Nodes[0].Matrix.Inv()) // rule 20: the engine cancels the root's transform
	}
	p.root.home = scene.TransformPoint(&space, p.root.rest)
	for i := range p.model.Nodes {
		parent := &space
		if above := p.model.Nodes[i].Parent; above != scene.None {
			parent = p.pose.NodeMatrix(above)
		}
		*p.pose.NodeMatrix(i) = parent.Mul4(p.Hand.moved(i, p.localMatrix(i)))
	}
}

// localMatrix follows rule 20: a spinner comes between T and R where there is a channel, and first otherwise.
func (p *Poser) localMatrix(node int) mgl32.Mat4 {
	spinner := p.spinner[node]
	if spinner == scene.None {
		if p.local.animated[node] {
			return p.local.transforms[node].Matrix()
		}
		return p.model.Nodes[node].Matrix
	}
	turn := mgl32.HomogRotate3D(mgl32.DegToRad(float32(p.angles[spinner])), p.model.Spinners[spinner].Axis)
	if !p.local.animated[node] {
		return turn.Mul4(p.model.Nodes[node].Matrix)
	}
	matrix := turn.Mul4(p.local.transforms[node].Matrix())
	matrix.SetCol(3, p.local.transforms[node].Translation.Vec4(1))
	return matrix
}

func (p *Poser) placeJoints() {
	for s, skin := range p.model.Skins {
		matrices := p.pose.Matrices[p.pose.SkinStart[s]:]
		for j := range skin.Joints {
			if joint := &skin.Joints[j]; p.raw {
				matrices[j] = *p.pose.NodeMatrix(scene.None)
			} else {
				matrices[j] = p.pose.NodeMatrix(joint.Node).Mul4(joint.InverseBind)
			}
		}
	}
}

// wrap brings a value into [0, period).
func wrap(value, period float64) float64 {
	if period <= 0 {
		return 0
	}
	return value - period*math.Floor(value/period)
}
