package world

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

// A Curve is one channel of a clip, ready to plot. A rotation is in Euler angles: degrees about X, then Y, then Z.
type Curve struct {
	Title string
	Names []string // of its components
	// Points has the keys, unless they are very many, and enough between them for a smooth line.
	Points    []CurvePoint
	KeyCount  int
	Low, High float32 // never the same
}

// A CurvePoint is a curve's components at one time.
type CurvePoint struct {
	Seconds float64
	Values  []float32
	Key     bool
}

// mostCurves bounds the curves, and the morph targets in one.
const mostCurves = 12

// Curves returns what a clip does to a node, a morph target or a mesh. With no item, it returns those of morph weights.
func (s Study) Curves(clip int, item Item) (curves []Curve) {
	in, model := s.instance, s.instance.Model
	for i := range model.Clips[clip].Channels {
		c := &model.Clips[clip].Channels[i]
		onNode := func(part scene.Part) bool {
			return part.Node == c.Node && (item.Kind != MeshItem || part.Mesh == item.Index)
		}
		part := slices.IndexFunc(model.Parts, onNode)
		ofItem := item.Kind == NodeItem && item.Index == c.Node
		switch {
		case len(curves) == mostCurves:
		case c.Property <= scene.Scale && ofItem:
			curves = append(curves, newCurve([]string{"Translation", "Rotation", "Scale"}[c.Property], c, model.Clips[clip].Duration, []string{"X", "Y", "Z"}, []int{0, 1, 2}))
		case c.Property != scene.MorphWeights || part < 0:
		case item.Kind == MorphItem && model.Parts[item.Part].Node == c.Node && item.Index < c.Width():
			curves = append(curves, newCurve("Morph weight", c, model.Clips[clip].Duration, []string{in.Items.Name(item)}, []int{item.Index}))
		case ofItem || item.Kind == NoItem || item.Kind == MeshItem:
			curves = append(curves, morphCurve(in, c, part, model.Clips[clip].Duration))
		}
	}
	slices.SortStableFunc(curves, func(a, b Curve) int {
		order := []string{"Translation", "Rotation", "Scale"}
		return cmp.Compare(uint(slices.Index(order, a.Title)), uint(slices.Index(order, b.Title)))
	})
	return slices.DeleteFunc(curves, func(c Curve) bool { return len(c.Names) == 0 })
}

// morphCurve has the targets that ever have any weight.
func morphCurve(in *Instance, c *scene.Channel, part int, duration float64) Curve {
	var names []string
	var targets []int
	width := c.Width()
	for target := range min(width, len(in.Model.Meshes[in.Model.Parts[part].Mesh].Targets)) {
		for key := target; key < len(c.Values) && len(targets) < mostCurves; key += width {
			if c.Values[key] != 0 {
				names, targets = append(names, in.Items.Name(Item{Kind: MorphItem, Index: target, Part: part})), append(targets, target)
				break
			}
		}
	}
	return newCurve("Morph weights of "+in.Items.Name(Item{Kind: NodeItem, Index: c.Node}), c, duration, names, targets)
}

func newCurve(title string, c *scene.Channel, duration float64, names []string, components []int) Curve {
	const between, mostKeys = 160, 1200
	curve := Curve{Title: title, Names: names, KeyCount: len(c.Times), Low: math.MaxFloat32, High: -math.MaxFloat32}
	for i := range between + 1 {
		curve.Points = append(curve.Points, CurvePoint{Seconds: duration * float64(i) / between})
	}
	for key := 0; key < len(c.Times); key += 1 + len(c.Times)/mostKeys {
		curve.Points = append(curve.Points, CurvePoint{Seconds: float64(c.Times[key]), Key: true})
	}
	slices.SortStableFunc(curve.Points, func(a, b CurvePoint) int { return cmp.Compare(a.Seconds, b.Seconds) })
	var value []float32
	var angles mgl32.Vec3
	for i := range curve.Points {
		point := &curve.Points[i]
		value = anim.SampleChannel(value[:0], c, float32(point.Seconds))
		if c.Property == scene.Rotation {
			angles = nearestEuler(mgl32.Quat{V: mgl32.Vec3(value), W: value[3]}, angles)
			copy(value, angles[:])
		}
		largest := max(slices.Max(value), -slices.Min(value))
		for _, component := range components {
			if mgl32.Abs(value[component]) < 1e-5*largest { // left by rounding
				value[component] = 0
			}
			point.Values = append(point.Values, value[component])
			curve.Low, curve.High = min(curve.Low, value[component]), max(curve.High, value[component])
		}
	}
	if flat := 1e-3 * max(mgl32.Abs(curve.Low), mgl32.Abs(curve.High)); !(curve.High-curve.Low > flat) {
		room := cmp.Or(100*flat, 1)
		curve.Low, curve.High = curve.Low-room, curve.High+room
	}
	return curve
}

// nearestEuler returns the angles of a rotation that go on best from others, so that a curve does not jump by a turn.
func nearestEuler(q mgl32.Quat, previous mgl32.Vec3) mgl32.Vec3 {
	m := q.Mat4()
	degrees := func(y, x float32) float32 { return mgl32.RadToDeg(float32(math.Atan2(float64(y), float64(x)))) }
	first := mgl32.Vec3{degrees(m.At(2, 1), m.At(2, 2)), degrees(-m.At(2, 0), mgl32.Vec2{m.At(0, 0), m.At(1, 0)}.Len()), degrees(m.At(1, 0), m.At(0, 0))}
	second := mgl32.Vec3{first[0] + 180, 180 - first[1], first[2] + 180}
	for axis := range previous {
		first[axis] += 360 * float32(math.Round(float64(previous[axis]-first[axis])/360))
		second[axis] += 360 * float32(math.Round(float64(previous[axis]-second[axis])/360))
	}
	if second.Sub(previous).Len() < first.Sub(previous).Len() {
		return second
	}
	return first
}

// ValuesAt interpolates between the points.
func (c *Curve) ValuesAt(seconds float64) []float32 {
	next, _ := slices.BinarySearchFunc(c.Points, seconds, func(p CurvePoint, seconds float64) int { return cmp.Compare(p.Seconds, seconds) })
	from, to := c.Points[max(0, next-1)], c.Points[min(next, len(c.Points)-1)]
	values := slices.Clone(from.Values)
	for i := 0; i < len(values) && to.Seconds > from.Seconds; i++ {
		values[i] += (to.Values[i] - from.Values[i]) * float32((seconds-from.Seconds)/(to.Seconds-from.Seconds))
	}
	return values
}
