package anim

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A Thing stands in for the game's object, or for the player who holds a weapon.
type Thing struct {
	Health   float64
	Height   float64
	Momentum mgl32.Vec3 // east, north and up, as scripts have it
}

// Placement returns the world transform that the game gives a thing that faces south, which is +Z: its scale, alignment
// and offset. Without a camera, a thing that turns toward the view stays as it is.
func (r *Run) Placement(camera *scene.Camera) mgl32.Mat4 {
	game := r.model.Game
	thing := r.Thing()
	if game == nil || game.Weapon {
		return mgl32.Ident4()
	}
	// The seed stands for the object, and the first one is not turned.
	const goldenAngle = 137.50776
	east, north, up := float64(thing.Momentum[0]), float64(thing.Momentum[1]), float64(thing.Momentum[2])
	var facing scene.Camera
	switch {
	case game.Yaw == scene.ToView && camera != nil:
		facing.Yaw = camera.Yaw
	case game.Yaw == scene.ToMovement && (east != 0 || north != 0):
		facing.Yaw = mgl32.RadToDeg(float32(math.Atan2(east, -north)))
	case game.Yaw == scene.AtRandom:
		facing.Yaw = float32(math.Mod(float64((r.seed-1)%100000)*goldenAngle, 360))
	}
	if game.Pitch == scene.ToView && camera != nil {
		facing.Pitch = camera.Pitch
	} else if game.Pitch == scene.ToMovement {
		facing.Pitch = mgl32.RadToDeg(float32(math.Atan2(up, math.Hypot(east, north))))
	}
	scale := float32(1)
	if game.Autoscale && r.unposedHeight != 0 {
		scale = scene.MapStretch * float32(thing.Height) / r.unposedHeight
	}
	return mgl32.Translate3D(game.Offset[0], game.Offset[1], -game.Offset[2]).Mul4(facing.Axes().Mul(scale).Mat4())
}

// unposedHeight is what autoscale divides by. As in the engine, the box's upper corner is never below 0.
func unposedHeight(model *scene.Model) float32 {
	box := scene.EmptyBounds()
	for i := range model.Meshes {
		box.Join(scene.BoundsOf(model.Meshes[i].Positions))
	}
	if box.Empty() {
		return 0
	}
	box.Max = mgl32.Vec3{max(box.Max[0], 0), max(box.Max[1], 0), max(box.Max[2], 0)}
	return model.Orientation.Row(1).Vec3().Dot(box.Size())
}
