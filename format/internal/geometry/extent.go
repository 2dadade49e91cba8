package geometry

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/format/internal/fault"
	"plinth/format/internal/reading"
	"plinth/scene"
)

// Cameras and shaders square lengths in float32, which holds the squares of these and little more.
const (
	maxExtent = 1e18
	minExtent = 1e-18
)

var (
	keysTooLarge = reading.Error("keys-too-large", "Correct those keys, and export the animation again.")
	zeroScale    = reading.Warning("scale-zero", "Play a clip, or give the node a scale of 1.")
)

// CheckExtent refuses a model that is too large or too small to draw, and drops the channels that would make it too large.
// It runs once the attachments are in place.
func CheckExtent(job *reading.Job, model *scene.Model) error {
	boxes := make([]scene.Bounds, len(model.Meshes))
	for i := range boxes {
		boxes[i] = scene.BoundsOf(model.Meshes[i].Positions)
		if radiusOf(boxes[i]) > maxExtent {
			dropOutliers(job, model, i)
			boxes[i] = scene.BoundsOf(model.Meshes[i].Positions)
		}
	}
	subtrees := subtreeRadii(model, boxes)
	if whole := subtrees[0]; !(whole.radius <= maxExtent) {
		return job.Fail(whole.cause.place(model), "%w", fault.Limit(
			"%s takes the model about %.3g units from the origin, over the limit of %g", whole.cause, whole.radius, maxExtent))
	}
	dropOversizedChannels(job, model, subtrees)
	return checkCollapse(job, model, boxes)
}

// dropOutliers leaves out the primitives that have a vertex beyond maxExtent, unless all of them do.
func dropOutliers(job *reading.Job, model *scene.Model, index int) {
	mesh := &model.Meshes[index]
	isOutlier := func(p mgl32.Vec3) bool { return maxMagnitude(p[:]) > maxExtent }
	var kept []uint32
	for primitive := range slices.Chunk(mesh.Indices, mesh.Primitive.Corners()) {
		if !slices.ContainsFunc(primitive, func(v uint32) bool { return isOutlier(mesh.Positions[v]) }) {
			kept = append(kept, primitive...)
		}
	}
	if len(kept) == 0 || len(mesh.Patches) > 0 { // a patch needs all its points
		return
	}
	job.Add(brokenVertices, job.At(fmt.Sprintf("mesh %q", model.MeshName(index))),
		"some positions are over the limit of %g units from the origin, first that of vertex %d; what uses them is left out",
		maxExtent, slices.IndexFunc(mesh.Positions, isOutlier))
	mesh.Indices = Sequence(len(kept))
	gather(mesh, kept)
}

// A factor is one of the numbers that a subtree's radius comes from.
type factor struct {
	kind       string
	value      float64
	node, mesh int // one is scene.None
}

func (f factor) String() string { return fmt.Sprintf("its %s of %.3g", f.kind, f.value) }

func (f factor) place(model *scene.Model) string {
	if f.node == scene.None {
		return fmt.Sprintf("mesh %q", model.MeshName(f.mesh))
	}
	return fmt.Sprintf("node %q", model.Nodes[f.node].Name)
}

// A boundingRadius is that of a sphere about a node's origin, and the largest factor in it.
type boundingRadius struct {
	radius float64
	cause  factor
}

func (b *boundingRadius) include(other boundingRadius) {
	if other.radius > b.radius || math.IsNaN(other.radius) {
		*b = other
	}
}

func (b *boundingRadius) blame(kind string, value float64, node int) {
	if !(value <= b.cause.value) {
		b.cause = factor{kind: kind, value: value, node: node, mesh: scene.None}
	}
}

// subtreeRadii bounds each node's subtree in the rest pose, in the node's own space. The model's own space comes
// first. A node counts as at least a unit sphere, so that its matrix stays in range too.
func subtreeRadii(model *scene.Model, boxes []scene.Bounds) []boundingRadius {
	subtrees := slices.Repeat([]boundingRadius{{radius: 1}}, 1+len(model.Nodes))
	meshes := make([]float64, len(model.Meshes))
	for i := range meshes {
		meshes[i] = radiusOf(boxes[i])
		for _, target := range model.Meshes[i].Targets {
			meshes[i] = max(meshes[i], radiusOf(scene.BoundsOf(target.Positions)))
		}
	}
	skins := make([]boundingRadius, len(model.Skins))
	for _, part := range model.Parts {
		mesh := boundingRadius{meshes[part.Mesh], factor{kind: "vertex coordinate", value: meshes[part.Mesh], node: scene.None, mesh: part.Mesh}}
		if part.Node != scene.None {
			weight := maxMagnitude(model.Nodes[part.Node].Morph)
			mesh.radius *= max(1, weight)
			mesh.blame("morph weight", weight, part.Node)
		}
		if part.Skin == scene.None {
			subtrees[1+part.Node].include(mesh)
		} else {
			skins[part.Skin].include(mesh)
		}
	}
	for s, skin := range model.Skins {
		for _, joint := range skin.Joints {
			bound := skins[s]
			bound.radius = translationOf(&joint.InverseBind) + scaleOf(&joint.InverseBind)*bound.radius
			if joint.Node != scene.None {
				bound.blame("inverse bind matrix", maxMagnitude(joint.InverseBind[:]), joint.Node)
			}
			subtrees[1+joint.Node].include(bound)
		}
	}
	for i := len(model.Nodes) - 1; i >= 0; i-- {
		node := &model.Nodes[i]
		translation, scale := translationOf(&node.Matrix), scaleOf(&node.Matrix)
		bound := subtrees[1+i]
		bound.radius = translation + scale*bound.radius
		bound.blame("translation", translation, i)
		bound.blame("scale", scale, i)
		subtrees[1+node.Parent].include(bound)
	}
	return subtrees
}

// dropOversizedChannels goes down the hierarchy with the largest translation and scale that any mix of clips gives a node.
func dropOversizedChannels(job *reading.Job, model *scene.Model, subtrees []boundingRadius) {
	type channelRef struct{ clip, channel int }
	byNode := make([][]channelRef, len(model.Nodes))
	for i := range model.Clips {
		for k, c := range model.Clips[i].Channels {
			if c.Property != scene.Rotation && c.Property != scene.VertexFrame {
				byNode[c.Node] = append(byNode[c.Node], channelRef{i, k})
			}
		}
	}
	type limits struct{ translation, scale float64 }
	world := make([]limits, 1+len(model.Nodes))
	world[0].scale = 1
	for i := range model.Nodes {
		node := &model.Nodes[i]
		parent := world[1+node.Parent]
		local := limits{translationOf(&node.Matrix), scaleOf(&node.Matrix)}
		for _, ref := range byNode[i] {
			c := &model.Clips[ref.clip].Channels[ref.channel]
			keyed := local
			kind := "morph weight"
			weight := 1.0
			peak := peakOf(c)
			switch c.Property {
			case scene.Translation:
				kind = "translation"
				keyed.translation = max(local.translation, peak)
			case scene.Scale:
				kind = "scale"
				keyed.scale = max(local.scale, peak)
			default:
				weight = max(1, peak)
			}
			if parent.translation+parent.scale*(keyed.translation+keyed.scale*weight*subtrees[1+i].radius) <= maxExtent {
				local = keyed
				continue
			}
			job.Add(keysTooLarge, job.At(fmt.Sprintf("clip %q", model.ClipName(ref.clip))),
				"the %s keys of node %q go up to %.3g, which takes the model over the limit of %g units from the origin, so they are left out",
				kind, node.Name, maxMagnitude(c.Values), maxExtent)
			c.Times = nil
		}
		world[1+i] = limits{parent.translation + parent.scale*local.translation, parent.scale * local.scale}
	}
	for i := range model.Clips {
		model.Clips[i].Channels = slices.DeleteFunc(model.Clips[i].Channels, func(c scene.Channel) bool { return c.Times == nil })
	}
}

// peakOf bounds a channel's values, between its keys too.
func peakOf(c *scene.Channel) float64 {
	if c.Interpolation != scene.Cubic {
		return maxMagnitude(c.Values)
	}
	const tangentBasisPeak = 4.0 / 27 // of the Hermite polynomial t^3 - 2t^2 + t
	var values, overshoot float64
	width := c.Width()
	for key, time := range c.Times {
		numbers := c.Values[3*width*key:][:3*width]
		values = max(values, maxMagnitude(numbers[width:2*width]))
		before := float64(time - c.Times[max(key-1, 0)])
		after := float64(c.Times[min(key+1, len(c.Times)-1)] - time)
		overshoot = max(overshoot, before*maxMagnitude(numbers[:width]), after*maxMagnitude(numbers[2*width:]))
	}
	return values + 2*tangentBasisPeak*overshoot
}

// checkCollapse finds a model whose meshes are all scaled to nothing at rest. For some of them, that is a usual way to hide
// them.
func checkCollapse(job *reading.Job, model *scene.Model, boxes []scene.Bounds) error {
	world := make([]mgl64.Mat3, 1+len(model.Nodes))
	world[0] = mgl64.Ident3()
	for i := range model.Nodes {
		world[1+i] = world[1+model.Nodes[i].Parent].Mul3(widenMatrix(model.Nodes[i].Matrix).Mat3())
	}
	collapsed := scene.None // a part
	for i, part := range model.Parts {
		mesh := &model.Meshes[part.Mesh]
		if len(mesh.Indices) == 0 {
			continue
		}
		radius := float64(boxes[part.Mesh].Radius())
		shows := func(joint scene.Joint) bool {
			matrix := world[1+joint.Node].Mul3(widenMatrix(joint.InverseBind).Mat3())
			return !(radius*visibleScale(matrix, mesh.Primitive) < minExtent)
		}
		if radius == 0 || slices.ContainsFunc(weightedJoints(model, part), shows) { // a single point is no fault of a scale
			return nil
		}
		collapsed = i
	}
	if collapsed == scene.None {
		return nil
	}
	cause := smallestFactor(model, model.Parts[collapsed], boxes)
	for _, clip := range model.Clips {
		for _, c := range clip.Channels {
			if c.Property == scene.Scale && c.Node == cause.node && maxMagnitude(c.Values) > cause.value {
				job.Add(zeroScale, job.At(cause.place(model)), "%s leaves nothing to see until a clip scales it up", cause)
				return nil
			}
		}
	}
	return job.Fail(cause.place(model), "%w", fault.Limit("%s leaves nothing to see: the model is under the limit of %g units across", cause, minExtent))
}

// weightedJoints returns the joints that move a part's vertices. A rigid part's node counts as one.
func weightedJoints(model *scene.Model, part scene.Part) (joints []scene.Joint) {
	if part.Skin != scene.None {
		skin := model.Skins[part.Skin].Joints
		seen := make([]bool, len(skin))
		for _, set := range model.Meshes[part.Mesh].Weights {
			for v, weights := range set.Weights {
				for k, weight := range weights {
					if j := set.Joints[v][k]; weight != 0 && !seen[j] {
						seen[j] = true
						joints = append(joints, skin[j])
					}
				}
			}
		}
	}
	if len(joints) == 0 {
		return []scene.Joint{{Node: part.Node, InverseBind: mgl32.Ident4()}}
	}
	return joints
}

// smallestFactor returns what shrinks a part most: its mesh's size, or the scale of a node above it.
func smallestFactor(model *scene.Model, part scene.Part, boxes []scene.Bounds) factor {
	smallest := factor{kind: "size", value: 2 * float64(boxes[part.Mesh].Radius()), node: scene.None, mesh: part.Mesh}
	consider := func(kind string, m mgl32.Mat4, node int) {
		if scale := visibleScale(widenMatrix(m).Mat3(), model.Meshes[part.Mesh].Primitive); scale <= smallest.value && node != scene.None {
			smallest = factor{kind: kind, value: scale, node: node, mesh: scene.None}
		}
	}
	joint := weightedJoints(model, part)[0]
	if part.Skin != scene.None {
		consider("inverse bind matrix's scale", joint.InverseBind, joint.Node)
	}
	for node := joint.Node; node != scene.None; node = model.Nodes[node].Parent {
		consider("scale", model.Nodes[node].Matrix, node)
	}
	return smallest
}

// visibleScale returns how much a matrix scales a primitive at most. A triangle needs two axes to show.
func visibleScale(m mgl64.Mat3, primitive scene.Primitive) float64 {
	x, y, z := m.Cols()
	if primitive == scene.Triangles {
		return math.Sqrt(max(x.Cross(y).Len(), y.Cross(z).Len(), z.Cross(x).Len()))
	}
	return max(x.Len(), y.Len(), z.Len())
}

func scaleOf(m *mgl32.Mat4) float64 { return visibleScale(widenMatrix(*m).Mat3(), scene.Lines) }

func translationOf(m *mgl32.Mat4) float64 { return maxMagnitude(m[12:15]) }

func radiusOf(box scene.Bounds) float64 {
	if box.Empty() {
		return 0
	}
	return max(maxMagnitude(box.Min[:]), maxMagnitude(box.Max[:]))
}

func maxMagnitude(numbers []float32) float64 {
	var most float32
	for _, n := range numbers {
		most = max(most, n, -n)
	}
	return float64(most)
}
