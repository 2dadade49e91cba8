package pose

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// Control adds the bone controllers to a pose. Settings run from 0 to 1, by controller; one that has none is at rest.
func Control(dst *Local, controllers []scene.Controller, settings map[int]float32) {
	for i := range controllers {
		setting, given := settings[i]
		if !given {
			setting = controllers[i].Rest
		}
		for _, target := range controllers[i].Targets {
			value, transform := target.Start+setting*(target.End-target.Start), &dst.Transforms[target.Node]
			if target.Angle {
				transform.Rotation = addEulerAngle(transform.Rotation, target.Axis, mgl32.DegToRad(value))
			} else {
				transform.Translation[target.Axis] += value
			}
			dst.Animated[target.Node] = true
		}
	}
}

// addEulerAngle adds to one angle of the rotation Rz * Ry * Rx, whose Y angle is taken to be within a quarter turn.
func addEulerAngle(q mgl32.Quat, axis int, radians float32) mgl32.Quat {
	switch axis {
	case 0:
		return q.Mul(mgl32.QuatRotate(radians, mgl32.Vec3{1, 0, 0}))
	case 1:
		x := q.Rotate(mgl32.Vec3{1, 0, 0})
		sin, cos := math.Sincos(math.Atan2(float64(x[1]), float64(x[0]))) // of the Z angle
		return mgl32.QuatRotate(radians, mgl32.Vec3{float32(-sin), float32(cos), 0}).Mul(q)
	default:
		return mgl32.QuatRotate(radians, mgl32.Vec3{0, 0, 1}).Mul(q)
	}
}

// AppendBlends appends the layers, with each one whose clip has a blend replaced by the clips around a place in its grid.
// That place runs from 0 to 1 along each axis.
func AppendBlends(dst, layers []Layer, clips []scene.Clip, place [2]float32) []Layer {
	for _, layer := range layers {
		if layer.Clip == scene.None || clips[layer.Clip].Blend.Clips() < 2 || layer.Clip+clips[layer.Clip].Blend.Clips() > len(clips) {
			dst = append(dst, layer)
			continue
		}
		axes := &clips[layer.Clip].Blend.Axes
		total := 1 - layer.Weight // of what has been mixed so far
		for row := range axes[1].Clips {
			for column := range axes[0].Clips {
				share := layer.Weight * tent(column, axes[0].Clips, place[0]) * tent(row, axes[1].Clips, place[1])
				if share <= 0 {
					continue
				}
				total += share
				corner := layer
				corner.Clip += row*axes[0].Clips + column
				corner.Weight = share / total
				if layer.Additive {
					corner.Weight = share
				}
				dst = append(dst, corner)
			}
		}
	}
	return dst
}

// tent is the weight of one of some evenly spaced samples, under linear interpolation.
func tent(index, count int, place float32) float32 {
	return max(0, 1-mgl32.Abs(place*float32(count-1)-float32(index)))
}
