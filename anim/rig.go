package anim

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

// A Rig is deformers bound to a model's vertices. It does not change, so any number of poses can share it.
//
//	rig := anim.NewRig(model, deformers, nil)
//	flexer := anim.NewFlexer(rig, nil)
//	flexer.Seek(seconds, history)
//	flexer.Show(history(seconds))
type Rig struct {
	// Problems tells of the deformers that are left out, in whole or in part.
	Problems []scene.Diagnostic

	model    *scene.Model
	rest     *scene.Pose
	radius   float64
	flexes   []boundFlex
	splines  []scene.Spline
	curves   [][]curve // by skin
	bindings map[scene.Part]*scene.Binding
}

type boundFlex struct {
	settings scene.Flex
	parts    []scene.Part
}

// NewRig binds deformers to a model. What an earlier rig, which may be nil, has bound in the same way is not bound again.
func NewRig(model *scene.Model, deformers scene.Deformers, earlier *Rig) *Rig {
	deformers = deformers.Clone()
	r := &Rig{model: model, splines: deformers.Splines}
	if deformers.Empty() {
		return r
	}
	for _, flex := range deformers.Flexes {
		r.addFlex(flex)
	}
	chains := r.findChains()
	if r.bindsAs(earlier) {
		r.rest, r.radius, r.curves, r.bindings = earlier.rest, earlier.radius, earlier.curves, earlier.bindings
	} else {
		r.rest, r.bindings = NewPoser(model).Pose(), map[scene.Part]*scene.Binding{}
		for _, flex := range r.flexes {
			r.bindFlex(flex)
		}
		r.bindSplines(chains)
	}
	return r
}

func (r *Rig) bindsAs(other *Rig) bool {
	return other != nil && other.model == r.model && other.bindings != nil &&
		slices.EqualFunc(r.splines, other.splines, func(a, b scene.Spline) bool { return slices.Equal(a.Bones, b.Bones) }) &&
		slices.EqualFunc(r.flexes, other.flexes, func(a, b boundFlex) bool {
			return slices.Equal(a.parts, b.parts) && a.settings.Weights == b.settings.Weights && slices.Equal(a.settings.Anchors, b.settings.Anchors)
		})
}

func (r *Rig) complain(code string, origin scene.Origin, remedy, format string, args ...any) {
	where := r.model.Name
	if origin.File != "" {
		where = origin.String()
	}
	r.Problems = append(r.Problems, scene.Diagnostic{Severity: scene.Error, Code: code, Where: where, Message: fmt.Sprintf(format, args...), Remedy: remedy})
}

func (r *Rig) addFlex(flex scene.Flex) {
	if err := flex.Check(); err != nil {
		r.complain("flex-range", flex.Origin, "Correct the setting.", "flex %q is left out: %v", flex.Name, err)
		return
	}
	named, bound := make([]bool, len(r.model.Meshes)), boundFlex{settings: flex}
	if len(flex.Meshes) == 0 {
		r.complain("flex-mesh", flex.Origin, "List them under the key meshes.", "flex %q has no meshes", flex.Name)
	}
	for _, ref := range flex.Meshes {
		meshes := r.model.MeshesNamed(ref)
		if len(meshes) == 0 {
			r.complain("flex-mesh", flex.Origin, "Use a mesh's name or @N.", "flex %q: there is no mesh %q", flex.Name, ref)
		}
		for _, mesh := range meshes {
			other := slices.IndexFunc(r.flexes, func(b boundFlex) bool {
				return slices.ContainsFunc(b.parts, func(part scene.Part) bool { return part.Mesh == mesh })
			})
			switch {
			case other >= 0:
				r.complain("flex-mesh", flex.Origin, "Give a mesh one flex.", "flex %q: the mesh %q already has flex %q", flex.Name, ref, r.flexes[other].settings.Name)
			case flex.Weights != scene.DistanceWeights && len(r.model.Meshes[mesh].Colors) == 0:
				r.complain("flex-weights", flex.Origin, "Paint them, or use weights = distance.", "flex %q: the mesh %q has no vertex colours", flex.Name, ref)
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

func (r *Rig) binding(part scene.Part) *scene.Binding {
	if r.bindings[part] == nil {
		r.bindings[part] = &scene.Binding{}
	}
	return r.bindings[part]
}

func (r *Rig) bindFlex(flex boundFlex) {
	anchors := []mgl64.Vec3{{}}
	if len(flex.settings.Anchors) > 0 {
		anchors = nil
		for _, anchor := range flex.settings.Anchors {
			anchors = append(anchors, widen(anchor))
		}
	}
	box, farthest := scene.EmptyBounds(), 0.0
	slopes := make([][]mgl64.Vec4, len(flex.parts)) // of the square of the distance, which comes last
	for i, part := range flex.parts {
		posed := newPosedPart(r.model, r.rest, part)
		for v := range posed.mesh.Positions {
			point, linear := posed.vertex(v)
			box.Add(point)
			nearest := mgl64.Vec4{3: math.Inf(1)}
			for _, anchor := range anchors {
				if away := widen(point).Sub(anchor); away.LenSqr() < nearest[3] {
					nearest = widen(linear.Transpose().Mul3x1(narrow(away))).Mul(2).Vec4(away.LenSqr())
				}
			}
			slopes[i], farthest = append(slopes[i], nearest), max(farthest, nearest[3])
		}
	}
	if r.radius = max(r.radius, 1e-20); !box.Empty() {
		r.radius = max(r.radius, float64(box.Radius()))
	}
	for i, part := range flex.parts {
		softness := make([]mgl32.Vec4, len(slopes[i]))
		if flex.settings.Weights != scene.DistanceWeights {
			paintSoftness(softness, &r.model.Meshes[part.Mesh], int(flex.settings.Weights-scene.RedWeights))
		} else if farthest > 0 {
			for v, slope := range slopes[i] {
				softness[v] = narrow(slope.Vec3().Mul(1 / farthest)).Vec4(float32(slope[3] / farthest))
			}
		}
		r.binding(part).Softness = softness
	}
}

// paintSoftness takes the weights from a channel of the vertex colours. A vertex's gradient is the mean, by area, over the
// triangles at its position, so that a seam does not show in the lighting.
func paintSoftness(softness []mgl32.Vec4, mesh *scene.Mesh, channel int) {
	for v, color := range mesh.Colors {
		if color[channel] > 0 {
			softness[v][3] = min(color[channel], 1)
		}
	}
	sums := map[mgl32.Vec3]mgl64.Vec4{}
	for t := range mesh.TriangleCount() {
		corners := mesh.Indices[3*t : 3*t+3]
		a, b, c := triangle(mesh, mesh.Positions, t)
		normal := b.Sub(a).Cross(c.Sub(a))
		rise := func(corner int) float64 { return float64(softness[corners[corner]][3] - softness[corners[0]][3]) }
		gradient := unit(normal).Cross(a.Sub(c).Mul(rise(1)).Add(b.Sub(a).Mul(rise(2))))
		for _, v := range corners {
			sums[mesh.Positions[v]] = sums[mesh.Positions[v]].Add(gradient.Vec4(normal.Len()))
		}
	}
	for v, position := range mesh.Positions {
		if sum := sums[position]; sum[3] > 0 {
			softness[v] = narrow(sum.Vec3().Mul(1 / sum[3])).Vec4(softness[v][3])
		}
	}
}

// Bend adds the splines to a pose, and no springs. It must follow every change to the pose.
func (r *Rig) Bend(pose *scene.Pose) {
	maps.DeleteFunc(pose.Bends, func(part scene.Part, _ *scene.Bend) bool { return r.bindings[part] == nil })
	if pose.Bends == nil && len(r.bindings) > 0 {
		pose.Bends = map[scene.Part]*scene.Bend{}
	}
	for part, binding := range r.bindings {
		if pose.Bends[part] == nil {
			pose.Bends[part] = &scene.Bend{}
		}
		bend := pose.Bends[part]
		*bend = scene.Bend{Binding: binding, Joints: bend.Joints[:0], Segments: bend.Segments[:0], Lags: bend.Lags[:0]}
		if len(binding.Ties) == 0 {
			continue
		}
		joints := matricesOf(r.model, pose, part)
		bend.Joints = append(bend.Joints, joints...)
		for c := range r.curves[part.Skin] {
			r.curves[part.Skin][c].pose(bend, pose, joints)
		}
	}
}

// Anchors returns where the Flexes' anchors are in a pose. Each moves with the vertex that is nearest to it at rest.
func (r *Rig) Anchors(pose *scene.Pose) (places []mgl32.Vec3) {
	for _, flex := range r.flexes {
		for _, anchor := range flex.settings.Anchors {
			if flex.settings.Weights == scene.DistanceWeights {
				places = append(places, carry(r.model, flex.parts, r.rest, pose, anchor))
			}
		}
	}
	return places
}

// AtRest returns where a point on a posed part lies when the model is at rest, which is how anchors are given.
func AtRest(model *scene.Model, pose *scene.Pose, part scene.Part, point mgl32.Vec3) mgl32.Vec3 {
	return carry(model, []scene.Part{part}, pose, NewPoser(model).Pose(), point)
}

// carry moves a point from one pose to another, along with the nearest vertex of some parts.
func carry(model *scene.Model, parts []scene.Part, from, to *scene.Pose, point mgl32.Vec3) mgl32.Vec3 {
	nearest, carried := math.Inf(1), point
	for _, part := range parts {
		before, after := newPosedPart(model, from, part), newPosedPart(model, to, part)
		for v := range before.mesh.Positions {
			at, linear := before.vertex(v)
			if distance := widen(point.Sub(at)).LenSqr(); distance < nearest {
				moved, turned := after.vertex(v)
				nearest, carried = distance, moved.Add(turned.Mul3(linear.Inv()).Mul3x1(point.Sub(at)))
			}
		}
	}
	return carried
}
