package world

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/undo"
)

// A Stance is where an instance stands, in the world's units.
type Stance struct {
	Position mgl32.Vec3
	Yaw      float32 // degrees about the vertical axis
}

func (s Stance) matrix() mgl32.Mat4 {
	return mgl32.Translate3D(s.Position.Elem()).Mul4(mgl32.HomogRotate3DY(mgl32.DegToRad(s.Yaw)))
}

// StandMatrix takes the instance from its own space, with its up axis rotated, to the world's.
func (in *Instance) StandMatrix() mgl32.Mat4 {
	scale := in.Unit.Scale
	return in.Stance.matrix().Mul4(mgl32.Scale3D(scale, scale, scale))
}

// placementFor returns the instance's whole transform. The camera, which may be nil, is what a billboard faces.
func (in *Instance) placementFor(up Axis, camera *scene.Camera) mgl32.Mat4 {
	if camera != nil && in.Yaw != 0 {
		camera = &scene.Camera{Yaw: camera.Yaw - in.Yaw, Pitch: camera.Pitch}
	}
	return in.StandMatrix().Mul4(up.rotation()).Mul4(in.Playback.Run.Placement(camera))
}

// isThing reports whether a model is one of the game's things, whose origin is its feet wherever its mesh may be.
func isThing(model *scene.Model) bool { return model.Game != nil && !model.Game.Weapon }

// A Layout works out where the instances stand, and how large. It is good until the next command.
type Layout struct {
	instances  InstanceList
	up         Axis
	comparison *Comparison
}

// Layout returns the world's.
func (w *World) Layout() Layout { return Layout{w.Instances, w.Up, w.Comparison} }

// ownBox returns the room that an instance takes before its stance and scale. It is that of the beginning of what
// plays, so that no moment of a jump decides where the floor is.
func (l Layout) ownBox(in *Instance) scene.Bounds {
	if in.box != nil {
		return *in.box
	}
	poser := anim.NewPoser(in.Model)
	poser.Placement = l.up.rotation().Mul4(in.Playback.Run.Placement(nil))
	clip := in.Playback.Clip
	if clip == scene.None {
		clip = in.Playback.Run.RootClip()
	}
	poser.Rest()
	box := scene.BoundsOf(anim.Points(in.Model, poser.Pose(), in.Materials))
	if clip != scene.None {
		poser.PlayClip(clip, 0, false)
		// A clip may begin with the model shrunk to nothing.
		if posed := scene.BoundsOf(anim.Points(in.Model, poser.Pose(), in.Materials)); !posed.Empty() && (box.Empty() || posed.Radius() > box.Radius()/3) {
			box = posed
		}
	}
	if box.Empty() {
		box = scene.Bounds{}
	}
	if isThing(in.Model) {
		box.Min[1], box.Max[1] = 0, max(0, box.Max[1])
	}
	in.box = &box
	return box
}

// standingBox returns that room in the world, with the instance's crowd.
func (l Layout) standingBox(in *Instance) scene.Bounds {
	matrix := in.StandMatrix()
	box := l.ownBox(in).Transformed(&matrix)
	box.Join(scene.BoundsOf(in.crowdCorners(box)))
	return box
}

// Height returns an instance's, in its own units.
func (l Layout) Height(in *Instance) float32 { return l.ownBox(in).Size()[1] }

// Foot returns the point of an instance's base that it is moved by and turned about. That is under its origin, which a
// drawn sword does not shift, unless the origin is far from its middle.
func (l Layout) Foot(in *Instance) mgl32.Vec3 {
	box, matrix := l.ownBox(in), in.StandMatrix()
	center, size := box.Center(), box.Size()
	foot := mgl32.Vec3{center[0], box.Min[1], center[2]}
	if mgl32.Abs(center[0]) <= 0.35*size[0] && mgl32.Abs(center[2]) <= 0.35*size[2] {
		foot[0], foot[2] = 0, 0
	}
	return scene.TransformPoint(&matrix, foot)
}

// standInLine puts an instance on the first one's floor, to the right of all that come before it.
func (l Layout) standInLine(index int) {
	const gap = 0.3 // of the mean radius of the two neighbours
	in := l.instances[index]
	in.Stance = Stance{}
	if index == 0 {
		return
	}
	own, previous := l.standingBox(in), l.standingBox(l.instances[index-1])
	right := previous.Max[0]
	for _, other := range l.instances[:index-1] {
		right = max(right, l.standingBox(other).Max[0])
	}
	level := l.Foot(l.instances[0]).Sub(l.Foot(in))
	in.Position[0] = right - own.Min[0] + gap*(own.Radius()+previous.Radius())/2
	switch {
	case l.comparison == nil:
		in.Position[1], in.Position[2] = level[1], level[2]
	case l.comparison.Mode != SideBySide: // two versions share their origin, so that a shift shows
		in.Position[0] = 0
	}
}

// lineUp stands all instances anew. The first keeps its file's own coordinates.
func (l Layout) lineUp() {
	for _, in := range l.instances {
		in.box = nil
	}
	l.updateUnits()
	for i, in := range l.instances {
		removeSteps[*stanceStep](in)
		l.standInLine(i)
	}
}

// LineUp stands the instances in a row again, and frames them.
type LineUp struct{}

func (LineUp) apply(w *World) error {
	w.Layout().lineUp()
	w.fitView()
	return nil
}

// A stanceStep undoes the moving of an instance.
type stanceStep struct {
	instanceRef
	stance Stance
}

func (s *stanceStep) Swap() {
	in := s.instance()
	in.Stance, s.stance = s.stance, in.Stance
	s.refresh()
}

// MoveInstance turns the active instance about its foot, and then translates it.
type MoveInstance struct {
	Translation mgl32.Vec3
	Degrees     float32
	Gesture     int // as for undo.Record
}

func (c MoveInstance) apply(w *World) error {
	in := w.Active()
	if in == nil {
		return ErrNoModel
	}
	foot := w.Layout().Foot(in)
	turned := mgl32.Rotate3DY(mgl32.DegToRad(c.Degrees)).Mul3x1(in.Position.Sub(foot))
	stance := Stance{foot.Add(turned).Add(c.Translation), float32(math.Remainder(float64(in.Yaw+c.Degrees), 360))}
	if err := cmp.Or(checkFinite("a position", stance.Position[:]...), checkFinite("an angle", stance.Yaw)); err != nil {
		return err
	}
	undo.Record(in.History, "moving a model", c.Gesture, &stanceStep{instanceRef{w, in.ID}, in.Stance})
	in.Stance = stance
	// The camera stays while a model is dragged, and the floor only grows.
	w.framing.automatic = false
	box, floor := w.Layout().standingBox(in), &w.View.Floor
	floor.Radius = max(floor.Radius, box.Center().Sub(floor.Center).Len()+box.Radius()/2)
	return nil
}

// SetPosition moves the active instance.
type SetPosition struct{ Position mgl32.Vec3 }

func (c SetPosition) apply(w *World) error {
	if err := checkFinite("a position", c.Position[:]...); err != nil {
		return err
	}
	return w.changeActive(func(in *Instance) error {
		in.Position = c.Position
		return nil
	})
}
