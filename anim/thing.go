package anim

import (
	"cmp"
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/script"
	"plinth/scene"
)

// A Thing stands in for the game's object, or for the player who holds a weapon.
type Thing struct {
	Health   float64
	Height   float64
	Momentum mgl32.Vec3 // east, north and up, as scripts have it
}

// defaultThing takes what it can from the game's definitions. Otherwise it is like Doom's player.
func defaultThing(model *scene.Model) Thing {
	thing := Thing{Health: 100, Height: 56}
	if model.Game != nil && model.Game.Timing != nil {
		thing.Health, thing.Height = cmp.Or(model.Game.Timing.Health, thing.Health), cmp.Or(model.Game.Timing.Height, thing.Height)
	}
	return thing
}

// newOwner returns the stand-in as scripts see it. It has the methods of both a thing and a player.
func (o *object) newOwner() *script.Record {
	owner := &script.Record{}
	give := func(name string, parameters []string, value func() script.Value) {
		owner.Set(name, &script.Native{Parameters: parameters, Call: func([]script.Value) (script.Value, error) { return value(), nil }})
	}
	vector := func(v mgl32.Vec3) script.Value {
		return &script.Array{Items: []script.Value{script.Number(v[0]), script.Number(v[1]), script.Number(v[2])}}
	}
	zero := func() script.Value { return script.Number(0) }
	give("health", nil, func() script.Value { return script.Number(o.thing.Health) })
	give("height", nil, func() script.Value { return script.Number(o.thing.Height) })
	give("id", nil, func() script.Value { return script.Number(1) })
	give("type", nil, func() script.Value {
		id := script.AsText(o.record.Get("ID"))
		return script.Text(strings.ToUpper(id[strings.LastIndexByte(id, '.')+1:]))
	})
	give("state", nil, func() script.Value { return script.Text(o.animator.gameState) })
	give("pos", nil, func() script.Value { return vector(mgl32.Vec3{}) })
	give("mom", nil, func() script.Value { return vector(o.thing.Momentum) })
	give("armor", nil, zero)
	give("power", []string{"type"}, zero)
	owner.Set("startSound", &script.Native{
		Parameters: []string{"id", "volume"}, Defaults: []script.Value{script.Number(1)},
		Call: func(arguments []script.Value) (script.Value, error) {
			o.animator.noteScript("sound: %s", script.AsText(arguments[0]))
			return nil, nil
		},
	})
	return owner
}

// Placement returns where the game puts a thing that faces south, which is +Z: its scale, its alignment and its offset.
// Without a camera, a thing that turns toward the view stays as it is.
func (r *Run) Placement(camera *scene.Camera) mgl32.Mat4 {
	game, thing := r.model.Game, r.Thing()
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
	if game.Autoscale && r.rawHeight != 0 {
		scale = scene.MapStretch * float32(thing.Height) / r.rawHeight
	}
	return mgl32.Translate3D(game.Offset[0], game.Offset[1], -game.Offset[2]).Mul4(facing.Axes().Mul(scale).Mat4())
}

// rawHeight is what autoscale divides by. As in the engine, the box's upper corner is never below 0.
func rawHeight(model *scene.Model) float32 {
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
