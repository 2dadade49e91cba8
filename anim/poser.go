package anim

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/internal/pose"
	"plinth/anim/internal/vecmath"
	"plinth/scene"
)

// A Poser evaluates the poses of one model, and owns their buffers. It allocates only when it is made, and for its first
// layer or crossfade.
type Poser struct {
	// Placement is the model's world transform, applied after its own orientation. A change shows in the next pose.
	Placement mgl32.Mat4
	// Shift translates a clip that plays on its own, as the input of that name translates a run.
	Shift mgl32.Vec3
	// Hand holds manual overrides of the next pose.
	Hand Hand

	// LockRoot removes the root motion from the next pose, so that clips play in place.
	LockRoot bool

	model         *scene.Model
	motionRoot    pose.MotionRoot
	layers        []pose.Layer
	blended       []pose.Layer // the layers, with their blends spelt out
	spinnerAngles []float64    // degrees

	mixer      pose.Mixer
	local      pose.Local
	result     scene.Pose
	rootMotion mgl32.Vec3
	// inheritedScales is nil unless some node has a scale inheritance of its own.
	inheritedScales []mgl32.Vec3
	// parameters holds the values of the model's parameters, and as much scratch space.
	parameters [2][]mgl32.Vec4
}

// NewPoser returns a poser in the rest pose.
func NewPoser(model *scene.Model) *Poser { return newPoser(model, pose.FindMotionRoot(model)) }

func newPoser(model *scene.Model, motionRoot pose.MotionRoot) *Poser {
	p := &Poser{
		Placement:     mgl32.Ident4(),
		model:         model,
		motionRoot:    motionRoot,
		spinnerAngles: make([]float64, len(model.Spinners)),
		local:         pose.NewLocal(len(model.Nodes)),
	}
	count := 1 + len(model.Nodes)
	for _, skin := range model.Skins {
		p.result.SkinStart = append(p.result.SkinStart, count)
		count += len(skin.Joints)
	}
	p.result.Matrices = make([]mgl32.Mat4, count)
	p.result.Morphs = p.local.Morphs
	p.result.Hidden = make([]bool, len(model.Nodes))
	if slices.ContainsFunc(model.Nodes, func(n scene.Node) bool { return n.ScaleInheritance != scene.InheritMatrix }) {
		p.inheritedScales = make([]mgl32.Vec3, len(model.Nodes))
	}
	if count := len(model.Parameters); count > 0 {
		p.result.Animated = scene.NewAnimated(model)
		p.parameters = [2][]mgl32.Vec4{make([]mgl32.Vec4, count), make([]mgl32.Vec4, count)}
	}
	p.Rest()
	return p
}

// restPose returns a rest pose in buffers of its own.
func restPose(model *scene.Model) *scene.Pose {
	return newPoser(model, pose.MotionRoot{Node: scene.None}).Pose()
}

// Pose returns the latest pose. The next call that poses overwrites it.
func (p *Poser) Pose() *scene.Pose { return &p.result }

// Rest poses the model with no clip.
func (p *Poser) Rest() {
	p.layers = p.layers[:0]
	p.spinTo(0)
	p.evaluate(mgl32.Vec3{})
}

// PlayClip poses the model by one clip. Past its end, the clip either loops or holds.
func (p *Poser) PlayClip(clip int, seconds float64, loop bool) {
	p.spinTo(seconds)
	if c := &p.model.Clips[clip]; loop && seconds > c.Duration {
		seconds = c.LoopStart + vecmath.Wrap(seconds-c.LoopStart, c.Duration-c.LoopStart)
	}
	p.layers = append(p.layers[:0], pose.Layer{Clip: clip, Root: scene.None, Seconds: seconds, Looping: loop, Weight: 1})
	p.evaluate(p.Shift)
}

// PlayRun poses the model by the layers that the run is playing.
func (p *Poser) PlayRun(run *Run) {
	p.layers = run.animator.Sequencer.AppendLayers(p.layers[:0], run.time)
	run.animator.Scripts.SpinnerAngles(p.spinnerAngles, run.time)
	p.evaluate(run.animator.Body.Offset.At(run.time))
	// Rule 22: the engine draws the vertices unskinned when a state has started nothing. Until the first trigger, the
	// model is at rest.
	if p.model.Game != nil && run.GameState() != "" && len(p.layers)+len(p.model.Spinners) == 0 {
		for i := 1 + len(p.model.Nodes); i < len(p.result.Matrices); i++ {
			p.result.Matrices[i] = *p.result.NodeMatrix(scene.None)
		}
	}
}

// Travel returns the root motion: how far over the floor the clips have moved the root from its rest position, whether
// or not it is locked.
func (p *Poser) Travel() mgl32.Vec3 { return p.rootMotion }

// CanTravel reports whether any clip has root motion.
func (p *Poser) CanTravel() bool { return p.motionRoot.Node != scene.None }

func (p *Poser) spinTo(seconds float64) {
	for i, spinner := range p.model.Spinners {
		p.spinnerAngles[i] = vecmath.Wrap(spinner.Angle+spinner.Speed*seconds, 360)
	}
}

// evaluate runs the jobs, from the layers to the skin matrices.
func (p *Poser) evaluate(offset mgl32.Vec3) {
	model := p.model
	world := p.result.NodeMatrix(scene.None)
	*world = mgl32.Translate3D(offset.Elem()).Mul4(p.Placement).Mul4(model.Orientation)
	root := *world
	if model.Game != nil && len(model.Nodes) > 0 && model.Nodes[0].Matrix.Det() != 0 {
		root = root.Mul4(model.Nodes[0].Matrix.Inv()) // rule 20: the engine cancels the root's transform
	}
	matrices := p.result.Matrices[1:][:len(model.Nodes)]

	layers := p.layers
	if p.Hand.Blend != [2]float32{} {
		p.blended = pose.AppendBlends(p.blended[:0], layers, model.Clips, p.Hand.Blend)
		layers = p.blended
	}
	p.mixer.Mix(&p.local, model, layers)
	pose.Control(&p.local, model.Controllers, p.Hand.Controllers)
	pose.LocalMatrices(matrices, model.Nodes, &p.local)
	pose.Spin(matrices, model, &p.local, p.spinnerAngles)
	p.Hand.apply(matrices, p.local.Morphs)
	if p.inheritedScales != nil {
		pose.InheritScales(matrices, p.inheritedScales, model.Nodes, &p.local)
	}
	pose.LocalToModel(matrices, model.Nodes, &root)
	p.rootMotion = p.motionRoot.Displacement(matrices, &root)
	if p.LockRoot {
		pose.RemoveRootMotion(matrices, p.rootMotion)
	}
	for s, start := range p.result.SkinStart {
		pose.SkinMatrices(p.result.Matrices[start:], &model.Skins[s], matrices, world)
	}
	pose.Hide(&p.result, model, &p.local)
	if p.result.Animated != nil {
		pose.MixParameters(p.parameters[0], p.parameters[1], model, p.layers)
		p.result.Animated.Set(model.Parameters, p.parameters[0])
	}
}

// A Hand holds manual overrides of a pose, on top of whatever plays. Its zero value changes nothing.
type Hand struct {
	// Offsets transform nodes in their local space, along with their descendants.
	Offsets map[int]scene.Transform
	// Morphs replace all the morph weights of nodes with one.
	Morphs map[int]scene.MorphWeight
	// Mix then sets the weights of single targets, and leaves a node's others.
	Mix []MixedMorph
	// Controllers set the model's bone controllers, from 0 to 1 of their ranges. The others are at rest.
	Controllers map[int]float32
	// Blend is where the clips that have a blend are in it, from 0 to 1 along each axis.
	Blend [2]float32
}

// A MixedMorph is the weight of one morph target of the parts on a node.
type MixedMorph struct {
	Node, Target int
	Weight       float32
}

func (h *Hand) apply(locals []mgl32.Mat4, morphs [][]scene.MorphWeight) {
	for node, offset := range h.Offsets {
		if node >= 0 && node < len(locals) {
			locals[node] = locals[node].Mul4(offset.Matrix())
		}
	}
	for node, weight := range h.Morphs {
		morphs[node] = append(morphs[node][:0], weight)
	}
	for _, mixed := range h.Mix {
		if mixed.Node >= 0 && mixed.Node < len(morphs) {
			others := slices.DeleteFunc(morphs[mixed.Node], func(w scene.MorphWeight) bool { return w.Target == mixed.Target })
			morphs[mixed.Node] = append(others, scene.MorphWeight{Target: mixed.Target, Weight: mixed.Weight})
		}
	}
}
