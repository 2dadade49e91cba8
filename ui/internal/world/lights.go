package world

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// LightHandles answers what the mouse is over, among the lights as they are drawn.
type LightHandles struct {
	view   *scene.View
	aspect float32
}

// LightHandles returns those of the active view.
func (w *World) LightHandles() LightHandles { return LightHandles{w.ActiveView(), w.framing.aspect} }

// ActiveView returns the view with the lights that are edited: the active instance's own, if it has any. It is for reading.
func (w *World) ActiveView() *scene.View {
	in := w.Active()
	if in == nil || in.Lighting == nil {
		return &w.View
	}
	view := w.View
	view.Lighting = *in.Lighting
	return &view
}

// EditLighting returns the command that replaces the lights of ActiveView.
func (w *World) EditLighting(lighting scene.Lighting) Command {
	if in := w.Active(); in != nil && in.Lighting != nil {
		return SetOwnLighting{&lighting}
	}
	return SetLighting{lighting}
}

// At returns the light that is drawn at a point of the picture, or None.
func (h LightHandles) At(x, y, radius float32) int {
	found := scene.None
	for i, light := range h.view.Lighting.Lights {
		at := h.view.LightPlace(i, h.aspect)
		if distance := screenDistance(&h.view.Camera, h.aspect, x, y, at, at); light.On && h.view.Show&scene.Lights != 0 && distance <= radius {
			found, radius = i, distance
		}
	}
	return found
}

// orbitPoint returns the point of the lights' orbit, from its centre, that is drawn at a point of the picture. Outside
// the orbit it is the nearest.
func (h LightHandles) orbitPoint(x, y float32, behind bool) (point mgl32.Vec3, inside bool) {
	origin, direction := h.view.Camera.Ray(x, y, h.aspect)
	from, radius := origin.Sub(h.view.Camera.Target), h.view.LightOrbit(h.aspect)
	nearest := from.Sub(direction.Mul(from.Dot(direction)))
	depth := float32(math.Sqrt(float64(max(0, radius*radius-nearest.Dot(nearest)))))
	if !behind {
		depth = -depth
	}
	return nearest.Add(direction.Mul(depth)), depth != 0
}

// WithinOrbit reports whether a point is inside the circle that directional lights can be drawn in.
func (h LightHandles) WithinOrbit(x, y float32) bool {
	_, inside := h.orbitPoint(x, y, false)
	return inside
}

// Behind reports whether a directional light is on the far side of its orbit.
func (h LightHandles) Behind(light int) bool {
	at, _ := h.view.Camera.Project(h.view.LightPlace(light, h.aspect), h.aspect)
	_, ray := h.view.Camera.Ray(at[0], at[1], h.aspect)
	return h.view.LightDirection(light).Dot(ray) > 0
}

// DragLight moves a light so that it is drawn at a point of the picture. A point light keeps its depth.
type DragLight struct {
	Light  int
	X, Y   float32
	Behind bool // puts a directional light on the far side of the model
}

func (c DragLight) apply(w *World) error {
	if err := cmp.Or(checkRange("a light's index", c.Light, 0, len(w.View.Lighting.Lights)-1), checkFinite("a point of the picture", c.X, c.Y)); err != nil {
		return err
	}
	lighting := w.ActiveView().Lighting
	camera, light, aspect := w.View.Camera, &lighting.Lights[c.Light], w.framing.aspect
	if light.Point {
		now, _ := camera.Project(light.Position, aspect)
		move := mgl32.Vec3{(c.X - now[0]) * aspect, c.Y - now[1], 0}.Mul(camera.HalfHeightAt(light.Position))
		light.Position = light.Position.Add(camera.Axes().Mul3x1(move))
		return w.EditLighting(lighting).apply(w)
	}
	point, _ := w.LightHandles().orbitPoint(c.X, c.Y, c.Behind)
	light.Direction = point.Normalize()
	if lighting.FollowCamera {
		light.Direction = camera.Axes().Transpose().Mul3x1(light.Direction)
	}
	return w.EditLighting(lighting).apply(w)
}

// Lightings lists the presets, the default first. The game's is that of a room lit to 160 of 255.
var Lightings = []Choice[scene.Lighting]{
	{"studio", scene.StudioLighting()}, {"game", scene.GameLighting(160.0 / 255)}, {"none", scene.EnvironmentLighting()},
}

func checkLighting(lighting *scene.Lighting) error {
	for _, light := range lighting.Lights {
		if err := cmp.Or(checkFinite("a light's direction", light.Direction[:]...), checkFinite("a light's position", light.Position[:]...)); err != nil {
			return err
		}
	}
	return nil
}

// SetLighting replaces all the view's lights.
type SetLighting struct{ Lighting scene.Lighting }

func (c SetLighting) apply(w *World) error {
	if err := checkLighting(&c.Lighting); err != nil {
		return err
	}
	w.View.Lighting = c.Lighting
	return nil
}

// SetOwnLighting gives the active instance lights of its own, or with nil the view's again.
type SetOwnLighting struct{ Lighting *scene.Lighting }

func (c SetOwnLighting) apply(w *World) error {
	var own *scene.Lighting
	if c.Lighting != nil {
		own = new(*c.Lighting)
		if err := checkLighting(own); err != nil {
			return err
		}
	}
	return w.changeActive(func(in *Instance) error {
		in.Lighting = own
		return nil
	})
}
