package deform

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/internal/vecmath"
	"plinth/scene"
)

func (r *Rig) addFlex(flex scene.Flex) {
	if err := flex.Check(); err != nil {
		r.addProblem("flex-range", flex.Origin, "Correct the setting.", "flex %q is left out: %v", flex.Name, err)
		return
	}
	named := make([]bool, len(r.model.Meshes))
	bound := boundFlex{settings: flex}
	if len(flex.Meshes) == 0 {
		r.addProblem("flex-mesh", flex.Origin, "List them under the key meshes.", "flex %q has no meshes", flex.Name)
	}
	for _, ref := range flex.Meshes {
		meshes := r.model.MeshesNamed(ref)
		if len(meshes) == 0 {
			r.addProblem("flex-mesh", flex.Origin, "Use a mesh's name or @N.", "flex %q: there is no mesh %q", flex.Name, ref)
		}
		for _, mesh := range meshes {
			other := slices.IndexFunc(r.flexes, func(b boundFlex) bool {
				return slices.ContainsFunc(b.parts, func(part scene.Part) bool { return part.Mesh == mesh })
			})
			switch {
			case other >= 0:
				r.addProblem("flex-mesh", flex.Origin, "Give a mesh one flex.", "flex %q: the mesh %q already has flex %q", flex.Name, ref, r.flexes[other].settings.Name)
			case flex.Weights != scene.DistanceWeights && len(r.model.Meshes[mesh].Colors) == 0:
				r.addProblem("flex-weights", flex.Origin, "Paint them, or use weights = distance.", "flex %q: the mesh %q has no vertex colours", flex.Name, ref)
			default:
				named[mesh] = true
			}
		}
	}
	for _, part := range r.model.Parts {
		if named[part.Mesh] {
			bound.parts = append(bound.parts, part)
		}
	}
	if len(bound.parts) > 0 {
		r.flexes = append(r.flexes, bound)
	}
}

func (r *Rig) bindFlex(flex boundFlex) {
	anchors := []mgl64.Vec3{{}}
	if len(flex.settings.Anchors) > 0 {
		anchors = nil
		for _, anchor := range flex.settings.Anchors {
			anchors = append(anchors, vecmath.To64(anchor))
		}
	}
	box := scene.EmptyBounds()
	farthest := 0.0
	gradients := make([][]mgl64.Vec4, len(flex.parts)) // of the square of the distance, which comes last
	for i, part := range flex.parts {
		posed := NewPosedPart(r.model, r.rest, part)
		for v := range posed.mesh.Positions {
			point, jacobian := posed.Vertex(v)
			box.Add(point)
			nearest := mgl64.Vec4{3: math.Inf(1)}
			for _, anchor := range anchors {
				if delta := vecmath.To64(point).Sub(anchor); delta.LenSqr() < nearest[3] {
					nearest = vecmath.To64(jacobian.Transpose().Mul3x1(vecmath.To32(delta))).Mul(2).Vec4(delta.LenSqr())
				}
			}
			gradients[i] = append(gradients[i], nearest)
			farthest = max(farthest, nearest[3])
		}
	}
	r.radius = max(r.radius, 1e-20)
	if !box.Empty() {
		r.radius = max(r.radius, float64(box.Radius()))
	}
	for i, part := range flex.parts {
		softness := make([]mgl32.Vec4, len(gradients[i]))
		if flex.settings.Weights != scene.DistanceWeights {
			softnessFromColors(softness, &r.model.Meshes[part.Mesh], int(flex.settings.Weights-scene.RedWeights))
		} else if farthest > 0 {
			for v, gradient := range gradients[i] {
				softness[v] = vecmath.To32(gradient.Vec3().Mul(1 / farthest)).Vec4(float32(gradient[3] / farthest))
			}
		}
		r.binding(part).Softness = softness
	}
}

// softnessFromColors takes the weights from a channel of the vertex colours. A vertex's gradient is the mean, by area, over the
// triangles at its position, so that a seam does not show in the lighting.
func softnessFromColors(softness []mgl32.Vec4, mesh *scene.Mesh, channel int) {
	for v, color := range mesh.Colors {
		if color[channel] > 0 {
			softness[v][3] = min(color[channel], 1)
		}
	}
	sums := map[mgl32.Vec3]mgl64.Vec4{}
	for t := range mesh.TriangleCount() {
		vertices := mesh.Indices[3*t : 3*t+3]
		a, b, c := vecmath.Triangle(mesh.Indices, mesh.Positions, t)
		normal := b.Sub(a).Cross(c.Sub(a))
		rise := func(k int) float64 { return float64(softness[vertices[k]][3] - softness[vertices[0]][3]) }
		gradient := vecmath.Unit(normal).Cross(a.Sub(c).Mul(rise(1)).Add(b.Sub(a).Mul(rise(2))))
		for _, v := range vertices {
			sums[mesh.Positions[v]] = sums[mesh.Positions[v]].Add(gradient.Vec4(normal.Len()))
		}
	}
	for v, position := range mesh.Positions {
		if sum := sums[position]; sum[3] > 0 {
			softness[v] = vecmath.To32(sum.Vec3().Mul(1 / sum[3])).Vec4(softness[v][3])
		}
	}
}

// Anchors returns where the Flexes' anchors are in a pose. Each moves with the vertex that is nearest to it at rest.
func (r *Rig) Anchors(pose *scene.Pose) (positions []mgl32.Vec3) {
	for _, flex := range r.flexes {
		for _, anchor := range flex.settings.Anchors {
			if flex.settings.Weights == scene.DistanceWeights {
				positions = append(positions, TransferPoint(r.model, flex.parts, r.rest, pose, anchor))
			}
		}
	}
	return positions
}

// TransferPoint moves a point from one pose to another, along with the nearest vertex of some parts.
func TransferPoint(model *scene.Model, parts []scene.Part, from, to *scene.Pose, point mgl32.Vec3) mgl32.Vec3 {
	nearest := math.Inf(1)
	transferred := point
	for _, part := range parts {
		before, after := NewPosedPart(model, from, part), NewPosedPart(model, to, part)
		for v := range before.mesh.Positions {
			at, jacobian := before.Vertex(v)
			if distance := vecmath.To64(point.Sub(at)).LenSqr(); distance < nearest {
				moved, movedJacobian := after.Vertex(v)
				nearest = distance
				transferred = moved.Add(movedJacobian.Mul3(jacobian.Inv()).Mul3x1(point.Sub(at)))
			}
		}
	}
	return transferred
}
