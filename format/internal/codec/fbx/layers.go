package fbx

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

func (l *layerTrack) at(time float64) mgl64.Vec3 {
	value := l.value
	for i, c := range l.curves {
		if c != nil {
			value[i] = c.at(time)
		}
	}
	return value
}

// appendCurves appends all that the track depends on. A nil track has none.
func (t *track) appendCurves(curves []*curve) []*curve {
	if t == nil {
		return curves
	}
	for i := range t.layers {
		l := &t.layers[i]
		for _, c := range [...]*curve{l.curves[0], l.curves[1], l.curves[2], l.layer.weight.curves[0]} {
			if c != nil {
				curves = append(curves, c)
			}
		}
	}
	return curves
}

// blended reports whether the track is more than the curves of one layer.
func (t *track) blended() bool {
	return t != nil && (len(t.layers) > 1 || t.layers[0].layer.mode != override)
}

// at applies each layer in turn to a property's static value. The order is for rotations.
func (t *track) at(time float64, value mgl64.Vec3, order eulerOrder) mgl64.Vec3 {
	if t == nil {
		return value
	}
	for i := range t.layers {
		l, above := t.layers[i].layer, t.layers[i].at(time)
		if l.mode == override {
			value = above
			continue
		}
		weight := mgl64.Clamp(l.weight.at(time)[0]/100, 0, 1)
		switch {
		case l.byQuaternion && t.property == stackProperties[rotation]:
			value = order.degrees(l.blendRotations(order.quaternion(value), order.quaternion(above), weight))
		case l.byProduct && t.property == stackProperties[scaling]:
			value = times(power(value, l.kept(weight)), power(above, weight))
		default:
			value = value.Mul(l.kept(weight)).Add(above.Mul(weight))
		}
	}
	return value
}

// kept returns how much the layers below still count.
func (l *layer) kept(weight float64) float64 {
	if l.mode == additive {
		return 1
	}
	return 1 - weight
}

func (l *layer) blendRotations(below, above mgl64.Quat, weight float64) mgl64.Quat {
	if l.mode == additive {
		return below.Mul(shortSlerp(mgl64.QuatIdent(), above, weight))
	}
	return shortSlerp(below, above, weight)
}

func shortSlerp(from, to mgl64.Quat, share float64) mgl64.Quat {
	if from.Dot(to) < 0 {
		to = to.Scale(-1)
	}
	return mgl64.QuatSlerp(from, to, share)
}

// power keeps the sign of a scale that mirrors.
func power(scale mgl64.Vec3, exponent float64) mgl64.Vec3 {
	if exponent == 0 {
		return unitScale
	}
	for i, factor := range scale {
		scale[i] = math.Copysign(math.Pow(math.Abs(factor), exponent), factor)
	}
	return scale
}

// keyed reports whether any layer has a curve for the track.
func (t *track) keyed() bool {
	return t != nil && slices.ContainsFunc(t.layers, func(l layerTrack) bool { return l.curves != [3]*curve{} })
}
