package animator

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

// A Body is the object that is animated: what the game knows of it, and where it has got to.
type Body struct {
	// Thing stands in for the game's object, and Turn is how many degrees a second that turns to its left.
	Thing Thing
	Turn  float64

	Offset OffsetTween
	travel Travel // at the latest tic
}

// travelAfter returns where it is some seconds after the latest tic. Mobility is the share of the velocity that carries it.
func (b *Body) travelAfter(seconds float64, velocity mgl64.Vec2, mobility float64, turns bool) Travel {
	travel := b.travel
	if velocity == (mgl64.Vec2{}) && b.Turn == 0 {
		return travel
	}
	step := mgl64.Vec3{-velocity[0], 0, velocity[1]}.Mul(seconds * mobility)
	travel.Position = travel.Position.Add(mgl64.Rotate3DY(mgl64.DegToRad(travel.Heading)).Mul3x1(step))
	if turns {
		travel.Heading += b.Turn * seconds
	}
	return travel
}

// A Thing has the fields of anim.Thing.
type Thing struct {
	Health   float64
	Height   float64
	Momentum mgl32.Vec3
}

// defaultThing takes what it can from the game's definitions. Otherwise it is like Doom's player.
func defaultThing(model *scene.Model) Thing {
	thing := Thing{Health: 100, Height: 56}
	if model.Game != nil && model.Game.Timing != nil {
		thing.Health = cmp.Or(model.Game.Timing.Health, thing.Health)
		thing.Height = cmp.Or(model.Game.Timing.Height, thing.Height)
	}
	return thing
}

// SetSpeed sets the speed of the game's object, and keeps its direction.
func (t *Thing) SetSpeed(speed float64) {
	direction := mgl32.Vec3{0, -1, 0} // south, which it faces
	if momentum := t.Momentum; momentum.Len() > 0 {
		direction = momentum.Normalize()
	}
	t.Momentum = direction.Mul(float32(speed))
}

// SetVelocity sets the object's velocity, rightward and forward. It faces south, so its right is west.
func (t *Thing) SetVelocity(velocity mgl64.Vec2) {
	t.Momentum = mgl32.Vec3{0 - float32(velocity[0]), 0 - float32(velocity[1]), 0}
}

// Velocity returns the object's velocity as it was set. The subtractions leave no negative zero.
func (t *Thing) Velocity() mgl64.Vec2 {
	return mgl64.Vec2{0 - float64(t.Momentum[0]), 0 - float64(t.Momentum[1])}
}

// A Travel has the fields of anim.Travel.
type Travel struct {
	Position mgl64.Vec3
	Heading  float64
}

// An OffsetTween translates the whole model at an even pace.
type OffsetTween struct {
	from, to        mgl32.Vec3
	start, duration float64
}

func (t *OffsetTween) finished(seconds float64) bool {
	return t.duration <= 0 || seconds >= t.start+t.duration
}

// At returns the whole model's translation at a time.
func (t *OffsetTween) At(seconds float64) mgl32.Vec3 {
	if t.finished(seconds) {
		return t.to
	}
	return t.from.Add(t.to.Sub(t.from).Mul(float32(max(0, seconds-t.start) / t.duration)))
}

// MoveTo translates the whole model to an offset, over some seconds from now.
func (t *OffsetTween) MoveTo(offset mgl32.Vec3, now, seconds float64) {
	from := t.from
	if t.start < now { // one that replaces another of its tic must end up as if that had never been
		from = t.At(now)
	}
	*t = OffsetTween{from: from, to: offset, start: now, duration: seconds}
}
