package anim

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

// A trail is the springs of one part's matrices. A vertex's target is a sum of those matrices' columns, each times a
// number that never changes, and a step is linear: so its own spring is the same sum of these.
type trail struct {
	origins []spring // one for each matrix
	layers  []trailLayer
}

// A trailLayer has a spring for the three axes of each matrix, times a target's weight, and last one for that weight.
type trailLayer struct {
	target int // scene.None, in the first layer, for the mesh's own positions
	axes   []spring
}

func (t trail) cloneInto(to *trail) {
	to.origins = append(to.origins[:0], t.origins...)
	to.layers = slices.Grow(to.layers[:0], len(t.layers))[:len(t.layers)]
	for i, layer := range t.layers {
		to.layers[i] = trailLayer{layer.target, append(to.layers[i].axes[:0], layer.axes...)}
	}
}

// originsRun stands for a trail's origins where the index of a layer would.
const originsRun = -1

// eachRun visits a trail's origins and then its layers, with their targets in a pose. A morph target gets its layer when
// it first has any weight.
func (f *Flexer) eachRun(t *trail, pose *scene.Pose, part scene.Part, law springLaw, visit func(law springLaw, layer int, springs []spring, targets []mgl64.Vec3)) {
	model := f.rig.model
	matrices, morphs := matricesOf(model, pose, part), pose.MorphOf(part)
	addLayer := func(target int) {
		if target < len(model.Meshes[part.Mesh].Targets) && !slices.ContainsFunc(t.layers, func(l trailLayer) bool { return l.target == target }) {
			t.layers = append(t.layers, trailLayer{target, make([]spring, 3*len(matrices)+1)})
		}
	}
	if addLayer(scene.None); t.origins == nil {
		t.origins = make([]spring, len(matrices))
	}
	for _, morph := range morphs {
		addLayer(morph.Target)
	}
	f.targets = f.targets[:0]
	for m := range matrices {
		f.targets = append(f.targets, widen(mgl32.Vec3(matrices[m][12:15])))
	}
	visit(law, originsRun, t.origins, f.targets)
	for l, layer := range t.layers {
		weight := 0.0
		if layer.target == scene.None {
			weight = 1
		}
		for _, morph := range morphs {
			if morph.Target == layer.target {
				weight += float64(morph.Weight)
			}
		}
		f.targets = f.targets[:0]
		for i := range 3 * len(matrices) {
			f.targets = append(f.targets, widen(mgl32.Vec3(matrices[i/3][4*(i%3):][:3])).Mul(weight))
		}
		f.targets = append(f.targets, mgl64.Vec3{weight})
		visit(law.unforced(), l, layer.axes, f.targets)
	}
}

// stepTrail drops the layers of the targets that have died away, so that a vertex sums only a few.
func (f *Flexer) stepTrail(t *trail, pose *scene.Pose, part scene.Part, law springLaw) {
	f.eachRun(t, pose, part, law, func(law springLaw, _ int, springs []spring, targets []mgl64.Vec3) { law.step(springs, targets, 1) })
	t.layers = slices.DeleteFunc(t.layers, func(l trailLayer) bool {
		weight := l.axes[len(l.axes)-1]
		return math.Abs(weight.position[0])+math.Abs(weight.velocity[0]) < 1e-9
	})
}

// writeLags takes the scratch trail a share of a step on, and writes its lags. It returns how far its vertices have still to
// move, as a share of the model's size.
func (f *Flexer) writeLags(bend *scene.Bend, pose *scene.Pose, part scene.Part, law springLaw, share float64) (unrest float64) {
	count := len(f.scratch.origins)
	bend.Lags = bend.Lags[:0]
	f.eachRun(&f.scratch, pose, part, law, func(law springLaw, layer int, springs []spring, targets []mgl64.Vec3) {
		left := law.unrest(springs, targets)
		law.step(springs, targets, share)
		behind := func(i int) mgl32.Vec3 { return narrow(springs[i].position.Sub(targets[i])) }
		if layer != 0 { // the first layer shares the origins' matrices
			bend.Lags = slices.Grow(bend.Lags, 1)[:len(bend.Lags)+1]
			lag := &bend.Lags[len(bend.Lags)-1]
			lag.Matrices = slices.Grow(lag.Matrices[:0], count)[:count]
			clear(lag.Matrices)
		}
		lag := &bend.Lags[len(bend.Lags)-1]
		if layer == originsRun {
			for m := range count {
				lag.Matrices[m].SetCol(3, behind(m).Vec4(0))
			}
			unrest = left / (f.rig.radius * float64(max(pose.NodeMatrix(scene.None).Col(0).Len(), 1e-20)))
			return
		}
		for i := range 3 * count {
			lag.Matrices[i/3].SetCol(i%3, behind(i).Vec4(0))
		}
		lag.Target, lag.Weight = f.scratch.layers[layer].target, behind(3 * count)[0]
		unrest = max(unrest, left/max(targets[0].Len(), 1))
	})
	return unrest
}
