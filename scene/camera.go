package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// A Camera orbits a target. With no yaw and no pitch it looks from +Z.
type Camera struct {
	Target      mgl32.Vec3
	Yaw, Pitch  float32 // degrees; yaw moves toward +X, and pitch toward +Y
	Roll        float32 // degrees, counter-clockwise as seen from behind the camera
	Distance    float32
	FieldOfView float32 // degrees, vertical
	// FirstPerson gives the depth range of the engine's weapons.
	FirstPerson  bool
	Orthographic bool // shows at every depth what perspective shows at the target
}

// NewCamera returns the three-quarter view.
func NewCamera() Camera { return Camera{Yaw: 35, Pitch: 18, Distance: 1, FieldOfView: 32} }

// Axes returns the camera's right, up and backward directions as columns.
func (c Camera) Axes() mgl32.Mat3 {
	axes := mgl32.Rotate3DY(mgl32.DegToRad(c.Yaw)).Mul3(mgl32.Rotate3DX(mgl32.DegToRad(-c.Pitch)))
	if c.Roll != 0 {
		axes = axes.Mul3(mgl32.Rotate3DZ(mgl32.DegToRad(c.Roll)))
	}
	return axes
}

// Eye returns the camera's position.
func (c Camera) Eye() mgl32.Vec3 { return c.Target.Add(c.Axes().Col(2).Mul(c.Distance)) }

// HalfHeight returns half the height of what shows at the target's depth.
func (c Camera) HalfHeight() float32 { return c.Distance * c.tanHalfFov() }

func (c Camera) tanHalfFov() float32 {
	return float32(math.Tan(float64(mgl32.DegToRad(c.FieldOfView)) / 2))
}

// View returns the view matrix, from the viewer's space to the camera's.
func (c Camera) View() mgl32.Mat4 {
	eye := c.Eye()
	return c.Axes().Transpose().Mat4().Mul4(mgl32.Translate3D(-eye[0], -eye[1], -eye[2]))
}

// Projection returns a matrix whose depth range fits closely around what is visible, so that models of any
// size keep the depth buffer's precision.
func (c Camera) Projection(aspect float32, visible Bounds) mgl32.Mat4 {
	if c.FirstPerson {
		return mgl32.Perspective(mgl32.DegToRad(c.FieldOfView), aspect, 0.5, 1650)
	}
	depth, radius := c.Distance, c.Distance
	if !visible.Empty() {
		depth = c.Eye().Sub(visible.Center()).Dot(c.Axes().Col(2))
		radius = max(visible.Radius()*1.05, c.Distance*1e-3)
	}
	if c.Orthographic {
		half := c.HalfHeight()
		return mgl32.Ortho(-half*aspect, half*aspect, -half, half, depth-radius, depth+radius)
	}
	far := max(depth+radius, c.Distance)
	near := max(depth-radius, min(far*1e-3, c.Distance*0.05))
	return mgl32.Perspective(mgl32.DegToRad(c.FieldOfView), aspect, near, far)
}

// Frame fits the camera to some points: it aims at their centre, from the nearest distance at which they fill no more
// than that fraction of the picture's width and height.
func (c *Camera) Frame(points []mgl32.Vec3, aspect, fill float32) {
	box := BoundsOf(points)
	if box.Empty() {
		return
	}
	c.Target = box.Center()
	c.Distance = 0
	axes := c.Axes()
	tanHalfFov := c.tanHalfFov() * fill
	right := axes.Col(0).Mul(1 / (tanHalfFov * aspect))
	up := axes.Col(1).Mul(1 / tanHalfFov)
	back := axes.Col(2)
	if c.Orthographic {
		back = mgl32.Vec3{}
	}
	for i := range points { // written out, since there may be millions
		x, y, z := points[i][0]-c.Target[0], points[i][1]-c.Target[1], points[i][2]-c.Target[2]
		// The depths at which the point would just fit, and the one that it has.
		horizontal := x*right[0] + y*right[1] + z*right[2]
		vertical := x*up[0] + y*up[1] + z*up[2]
		depth := c.Distance - (x*back[0] + y*back[1] + z*back[2])
		if horizontal > depth || -horizontal > depth || vertical > depth || -vertical > depth {
			c.Distance += max(horizontal, -horizontal, vertical, -vertical) - depth
		}
	}
	if !c.Orthographic {
		c.Distance = max(c.Distance, box.Radius()*1.1)
	}
	if c.Distance == 0 { // a single point
		c.Distance = 1
	}
}

// Orbit rotates the camera about its target, as far as straight above or below.
func (c *Camera) Orbit(yaw, pitch float32) {
	c.Yaw = float32(math.Remainder(float64(c.Yaw+yaw), 360))
	c.Pitch = mgl32.Clamp(c.Pitch+pitch, -90, 90)
}

// Pan slides the picture right and up, by fractions of its height.
func (c *Camera) Pan(right, up float32) {
	c.Target = c.Target.Sub(c.Axes().Mul3x1(mgl32.Vec3{right, up, 0}).Mul(2 * c.HalfHeight()))
}

// Ray returns the picking ray through a point in normalised device coordinates.
func (c Camera) Ray(x, y, aspect float32) (origin, direction mgl32.Vec3) {
	axes := c.Axes()
	offset := axes.Mul3x1(mgl32.Vec3{x * aspect, y, 0})
	if c.Orthographic {
		return c.Eye().Add(offset.Mul(c.HalfHeight())), axes.Col(2).Mul(-1)
	}
	return c.Eye(), offset.Mul(c.tanHalfFov()).Sub(axes.Col(2)).Normalize()
}

// Project is the reverse of Ray. It reports whether the point is in front of the camera.
func (c Camera) Project(point mgl32.Vec3, aspect float32) (at mgl32.Vec2, ahead bool) {
	p := c.Axes().Transpose().Mul3x1(point.Sub(c.Eye()))
	half := c.HalfHeightAt(point)
	return mgl32.Vec2{p[0] / (half * aspect), p[1] / half}, half > 0
}

// HalfHeightAt returns half the height of what shows at a point's depth. It is negative behind the camera.
func (c Camera) HalfHeightAt(point mgl32.Vec3) float32 {
	if c.Orthographic {
		return c.HalfHeight()
	}
	return (c.Distance - point.Sub(c.Target).Dot(c.Axes().Col(2))) * c.tanHalfFov()
}
