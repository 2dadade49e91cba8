package scene

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// A NodeCamera is a camera of the model's own. It looks along its node's -Z, with +Y up.
type NodeCamera struct {
	Name         string
	Node         int
	Orthographic bool
	FieldOfView  float32 // radians, vertical
	AspectRatio  float32 // 0 takes the picture's
	// HalfWidth and HalfHeight are those of what an orthographic camera shows.
	HalfWidth, HalfHeight float32
	Near, Far             float32 // a Far of 0 is infinite
	Extras                Extras
}

// CameraName returns the camera's name, or its node's, or "@N".
func (m *Model) CameraName(camera int) string {
	return nameOrIndex(cmp.Or(m.Cameras[camera].Name, m.Nodes[m.Cameras[camera].Node].Name), camera)
}

// PosedCamera returns the orbiting camera that shows what one of the model's own does. Its target lies as deep as the
// subject, where that is ahead.
func (m *Model) PosedCamera(camera int, pose *Pose, subject mgl32.Vec3) Camera {
	own := m.Cameras[camera]
	if pose.Animated != nil {
		own = pose.Animated.Cameras[camera]
	}
	matrix := pose.NodeMatrix(own.Node)
	eye, up, back := pose.NodePlace(own.Node), matrix.Col(1).Vec3(), matrix.Col(2).Vec3()
	if back.Len() == 0 {
		back = mgl32.Vec3{0, 0, 1}
	}
	back = back.Normalize()
	degrees := func(y, x float32) float32 { return mgl32.RadToDeg(float32(math.Atan2(float64(y), float64(x)))) }
	posed := Camera{
		Yaw: degrees(back[0], back[2]), Pitch: degrees(back[1], mgl32.Vec2{back[0], back[2]}.Len()),
		FieldOfView: mgl32.Clamp(mgl32.RadToDeg(own.FieldOfView), 0.01, 179), Orthographic: own.Orthographic,
	}
	level := posed.Axes()
	posed.Roll = degrees(-up.Dot(level.Col(0)), up.Dot(level.Col(1)))
	posed.Distance = eye.Sub(subject).Dot(back)
	if posed.Distance <= 0 {
		posed.Distance = cmp.Or(eye.Sub(subject).Len(), 1)
	}
	posed.Target = eye.Sub(back.Mul(posed.Distance))
	if own.Orthographic {
		posed.FieldOfView = NewCamera().FieldOfView
		posed.Distance = cmp.Or(mgl32.Abs(own.HalfHeight), 1) / posed.tanHalfFov()
	}
	return posed
}
