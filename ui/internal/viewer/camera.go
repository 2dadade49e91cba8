package viewer

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

// An Axis is the one of a model's axes that is turned to point up.
type Axis uint8

// The axes. The first leaves the model as it is.
const (
	YUp Axis = iota
	ZUp
	XUp
	YDown
	ZDown
	XDown
)

// Axes lists them.
var Axes = []Choice[Axis]{{"y", YUp}, {"z", ZUp}, {"x", XUp}, {"-y", YDown}, {"-z", ZDown}, {"-x", XDown}}

func (a Axis) turn() mgl32.Mat4 {
	x, y, z := mgl32.Vec3{1, 0, 0}, mgl32.Vec3{0, 1, 0}, mgl32.Vec3{0, 0, 1}
	frontAndUp := [...][2]mgl32.Vec3{
		YUp: {z, y}, ZUp: {y.Mul(-1), z}, XUp: {z, x}, YDown: {z, y.Mul(-1)}, ZDown: {y, z.Mul(-1)}, XDown: {z, x.Mul(-1)},
	}[a]
	return scene.Facing(frontAndUp[0], frontAndUp[1])
}

// Origin returns what to add to a posed point to get the position that the file gives it.
func (v *Viewer) Origin() [3]float64 {
	turn, origin := v.Up.turn(), v.Subject.Model.Origin
	var turned [3]float64
	for row := range turned {
		for column, value := range origin {
			turned[row] += float64(turn.At(row, column)) * value
		}
	}
	return turned
}

// A Viewpoint is a direction to look from.
type Viewpoint struct{ Yaw, Pitch float32 }

// The viewpoints that have keys.
var (
	Front = Viewpoint{0, 0}
	Right = Viewpoint{90, 0}
	Top   = Viewpoint{0, 90}
)

// Opposite returns the view from the other side.
func (p Viewpoint) Opposite() Viewpoint {
	if p.Pitch != 0 {
		return Viewpoint{p.Yaw, -p.Pitch}
	}
	return Viewpoint{float32(math.Remainder(float64(p.Yaw)+180, 360)), 0}
}

// Viewpoints lists the named ones, the default first.
var Viewpoints = []Choice[Viewpoint]{
	{"three-quarter", Viewpoint{scene.NewCamera().Yaw, scene.NewCamera().Pitch}},
	{"front", Front}, {"back", Front.Opposite()}, {"left", Right.Opposite()}, {"right", Right}, {"top", Top}, {"bottom", Top.Opposite()},
}

// survey puts the floor under the model as it stands, and frames it.
func (v *Viewer) survey() {
	s := v.Subject
	v.place()
	v.followed, v.surveyedAt = mgl32.Vec3{}, s.poser.Travel()
	s.outline = anim.Points(s.Model, s.Pose(), s.Materials)
	box := scene.BoundsOf(s.outline)
	if v.config.Interactive && s.Clip != scene.None {
		// A clip may begin with the model shrunk to nothing.
		later := anim.NewPoser(s.Model)
		later.Placement = s.poser.Placement
		later.PlayClip(s.Clip, s.End(), false)
		if grown := anim.Points(s.Model, later.Pose(), s.Materials); !box.Empty() && scene.BoundsOf(grown).Radius() > 3*box.Radius() {
			s.outline, box = grown, scene.BoundsOf(grown)
		}
	}
	if corners := s.crowdCorners(box); corners != nil {
		s.outline = append(s.outline, corners...)
		box.Join(scene.BoundsOf(corners))
	}
	if v.View.Floor = (scene.Floor{}); !box.Empty() {
		v.View.Floor = scene.Floor{Center: box.Center(), Radius: box.Radius()}
		v.View.Floor.Center[1] = box.Min[1]
	}
	if game := s.Model.Game; game != nil && !game.Weapon {
		v.View.Floor.Center[1] = 0 // a thing's origin is its feet, wherever its mesh may be
		if t := game.Timing; t != nil && v.View.Show&scene.Cylinder != 0 {
			r, h := float32(t.Radius), float32(scene.MapStretch*t.Height)
			s.outline = append(s.outline, mgl32.Vec3{r, 0, 0}, mgl32.Vec3{-r, h, 0}, mgl32.Vec3{0, 0, r}, mgl32.Vec3{0, h, -r})
		}
	}
	s.outline = append(s.outline, v.overlayPoints(box)...)
	s.Revision++
	v.frame()
}

func (v *Viewer) frame() {
	fill := float32(0.88)
	if v.config.Interactive { // with room to move, and to be orbited
		fill = 0.8
	}
	if v.framed = true; v.Subject != nil && v.View.Camera.FirstPerson {
		v.lookFirstPerson(true)
	} else if v.Subject != nil {
		v.View.Camera.Frame(v.Subject.outline, v.aspect, fill)
		v.View.Camera.Target = v.View.Camera.Target.Add(v.followed)
	}
}

// Survey frames the model as it stands, and puts the floor under it.
type Survey struct{}

func (Survey) apply(v *Viewer) error {
	if v.Subject != nil {
		v.survey()
	}
	return nil
}

// Frame brings the model into view as it stands.
type Frame struct{}

func (Frame) apply(v *Viewer) error {
	if s := v.Subject; s != nil {
		s.outline = v.pointsAsSurveyed()
		s.outline = append(s.outline, s.crowdCorners(scene.BoundsOf(s.outline))...)
		s.outline = append(s.outline, v.overlayPoints(scene.BoundsOf(s.outline))...)
	}
	v.frame()
	return nil
}

// Resize tells the picture's width over its height.
type Resize struct{ Aspect float32 }

func (c Resize) apply(v *Viewer) error {
	if changed := c.Aspect != v.aspect; changed && c.Aspect > 0 {
		if v.aspect = c.Aspect; v.framed {
			v.frame()
		}
	}
	return nil
}

// LookFrom turns the camera to a viewpoint.
type LookFrom struct{ Viewpoint Viewpoint }

func (c LookFrom) apply(v *Viewer) error {
	v.lookFirstPerson(false)
	if v.View.Camera.Yaw, v.View.Camera.Pitch = c.Viewpoint.Yaw, c.Viewpoint.Pitch; v.framed {
		v.frame()
	}
	return nil
}

// SetOrthographic switches the projection.
type SetOrthographic struct{ On bool }

func (c SetOrthographic) apply(v *Viewer) error {
	if v.View.Camera.Orthographic = c.On; v.framed {
		v.frame()
	}
	return nil
}

// SetUp turns this and later models.
type SetUp struct{ Axis Axis }

func (c SetUp) apply(v *Viewer) error {
	if v.Up = c.Axis; v.Subject != nil {
		v.survey()
	}
	return nil
}

// Orbit turns the camera about its target, by degrees.
type Orbit struct{ Yaw, Pitch float32 }

func (c Orbit) apply(v *Viewer) error {
	v.leaveFirstPerson()
	v.View.Camera.Orbit(c.Yaw, c.Pitch)
	v.framed = false
	return nil
}

// Pan slides the picture, by shares of its height.
type Pan struct{ Right, Up float32 }

func (c Pan) apply(v *Viewer) error {
	v.leaveFirstPerson()
	v.View.Camera.Pan(c.Right, c.Up)
	v.framed = false
	return nil
}

// Zoom moves the camera toward its target. Each step of 1 halves the distance.
type Zoom struct{ Steps float32 }

func (c Zoom) apply(v *Viewer) error {
	v.leaveFirstPerson()
	camera, size := &v.View.Camera, v.View.Floor.Radius
	if size == 0 {
		size = 1
	}
	camera.Distance = mgl32.Clamp(camera.Distance*float32(math.Exp2(-float64(c.Steps))), size/500, size*500)
	v.framed = false
	return nil
}

// Pivot makes the point of the model under a place in the picture the camera's target. The place runs from -1 to 1,
// rightward and upward.
type Pivot struct{ X, Y float32 }

func (c Pivot) apply(v *Viewer) error {
	v.leaveFirstPerson()
	if v.Subject == nil {
		return nil
	}
	if hit, found := v.raycast(c.X, c.Y); found {
		camera := &v.View.Camera
		if !camera.Orthographic {
			camera.Distance = hit.point.Sub(camera.Eye()).Len()
		}
		camera.Target, v.framed = hit.point, false
	}
	return nil
}
