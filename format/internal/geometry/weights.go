package geometry

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/reading"
	"plinth/scene"
)

// MaxJoints is the most that one skin can have, with room for an anchor.
const MaxJoints = math.MaxUint16

var (
	tooManyWeights = reading.Warning("weights-too-many", "Limit the weights of each vertex to 8 or fewer when exporting.")
	noWeights      = reading.Warning("weights-none", "Weight every vertex of a skinned mesh to a bone.")
	badWeights     = reading.Warning("weights-invalid", "Clean the weights up, and export the mesh again.")
	unevenWeights  = reading.Warning("weights-sum", "Normalise the weights: a program that takes them as they are will distort the mesh.")
)

// An Influence is one joint's weight on a vertex.
type Influence struct {
	Joint  int
	Weight float32
}

// A WeightBuilder gives a mesh its weights, a vertex at a time.
type WeightBuilder struct {
	mesh     *scene.Mesh
	anchor   int
	trimmed  int
	anchored int
	invalid  occurrences
	uneven   occurrences
	worstSum float64 // of the uneven ones, the furthest from 1
}

// NewWeightBuilder starts on a mesh that has its positions. A vertex with no weight is given to the anchor joint.
func NewWeightBuilder(mesh *scene.Mesh, anchor int) *WeightBuilder {
	w := &WeightBuilder{mesh: mesh, anchor: anchor}
	w.addSet()
	return w
}

func (w *WeightBuilder) addSet() {
	count := len(w.mesh.Positions)
	w.mesh.Weights = append(w.mesh.Weights, scene.WeightSet{Joints: make([][4]uint16, count), Weights: make([]mgl32.Vec4, count)})
}

// Set keeps a vertex's largest weights, and scales them to sum to 1. It reorders the argument.
func (w *WeightBuilder) Set(vertex int, influences []Influence) {
	const slack = 0.02 // enough for weights that were stored as bytes, or with two decimals
	if slices.ContainsFunc(influences, func(i Influence) bool { return !(i.Weight > -slack && i.Weight <= math.MaxFloat32) }) {
		w.invalid.add(vertex)
	}
	influences = slices.DeleteFunc(influences, func(i Influence) bool { return !(i.Weight > 0 && i.Weight <= math.MaxFloat32) })
	if len(influences) == 0 {
		w.anchored++
		influences = append(influences, Influence{Joint: w.anchor, Weight: 1})
	}
	if sum := total(influences); math.Abs(sum-1) > slack {
		if w.uneven.count == 0 || math.Abs(sum-1) > math.Abs(w.worstSum-1) {
			w.worstSum = sum
		}
		w.uneven.add(vertex)
	}
	if most := 4 * scene.MaxWeightSets; len(influences) > most {
		slices.SortStableFunc(influences, func(a, b Influence) int { return cmp.Compare(b.Weight, a.Weight) })
		influences = influences[:most]
		w.trimmed++
	}
	sum := total(influences)
	for i, influence := range influences {
		if i/4 == len(w.mesh.Weights) {
			w.addSet()
		}
		set := w.mesh.Weights[i/4]
		set.Joints[vertex][i%4] = uint16(influence.Joint)
		set.Weights[vertex][i%4] = float32(float64(influence.Weight) / sum)
	}
}

func total(influences []Influence) (sum float64) {
	for _, influence := range influences {
		sum += float64(influence.Weight)
	}
	return sum
}

// UsedAnchor reports whether any vertex had no weight.
func (w *WeightBuilder) UsedAnchor() bool { return w.anchored > 0 }

// Report warns of what had to be changed.
func (w *WeightBuilder) Report(report *reading.Report, where string) {
	if w.trimmed > 0 {
		report.Add(tooManyWeights, where, "%d vertices have more than %d weights; the largest are kept", w.trimmed, 4*scene.MaxWeightSets)
	}
	if w.invalid.count > 0 {
		report.Add(badWeights, where, "%d vertices have a weight that is negative or not a number, first vertex %d; those are ignored", w.invalid.count, w.invalid.first)
	}
	if w.uneven.count > 0 {
		report.Add(unevenWeights, where, "the weights of %d vertices do not sum to 1, first those of vertex %d, and at worst to %.3g; they are scaled", w.uneven.count, w.uneven.first, w.worstSum)
	}
	if w.anchored > 0 {
		report.Add(noWeights, where, "%d vertices have no weight, so no bone moves them", w.anchored)
	}
}

// ParentsFirst orders a forest so that each item follows its parent, and otherwise keeps its place. It returns the
// items in their new order, and each item's new index. A parent that is out of range, or that closes a cycle, is
// changed to scene.None in the argument, and its child is listed in cut.
func ParentsFirst(parents []int) (order, newIndex, cut []int) {
	const unplaced, climbing = -1, -2
	newIndex = make([]int, len(parents))
	for i := range newIndex {
		newIndex[i] = unplaced
	}
	var chain []int
	for start := range parents {
		chain = chain[:0]
		for item := start; item != scene.None && newIndex[item] == unplaced; item = parents[item] {
			newIndex[item] = climbing
			chain = append(chain, item)
			if parent := parents[item]; parent < 0 {
				parents[item] = scene.None
			} else if parent >= len(parents) || newIndex[parent] == climbing {
				parents[item] = scene.None
				cut = append(cut, item)
			}
		}
		for _, item := range slices.Backward(chain) {
			newIndex[item] = len(order)
			order = append(order, item)
		}
	}
	return order, newIndex, cut
}
