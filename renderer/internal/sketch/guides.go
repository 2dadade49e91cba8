package sketch

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// addThing draws the space that a thing takes up in the game.
func (s *Sketch) addThing(thing *scene.Timing) {
	if thing.Radius <= 0 {
		return
	}
	color, up := mgl32.Vec4{0.35, 0.8, 0.55, 1}, mgl32.Vec3{0, float32(scene.MapStretch * thing.Height), 0}
	x, z := mgl32.Vec3{float32(thing.Radius), 0, 0}, mgl32.Vec3{0, 0, float32(thing.Radius)}
	s.Under = appendLoop(appendLoop(s.Under, ring(mgl32.Vec3{}, x, z), color, 1.5), ring(up, x, z), color, 1.5)
	for _, foot := range []mgl32.Vec3{x, z, x.Mul(-1), z.Mul(-1)} {
		s.Under = append(s.Under, Stroke{foot, foot.Add(up), color, 1.5})
	}
}

// addGuides draws a crosshair, and the edges of what the game shows on screens of two shapes.
func (s *Sketch) addGuides(weapon *scene.GameAsset) {
	at := func(x, y float32) mgl32.Vec3 { return s.view.Camera.Eye().Add(s.axes.Mul3x1(mgl32.Vec3{x, y, -1})) }
	const arm = 0.025
	s.Over = append(s.Over, Stroke{at(-arm, 0), at(arm, 0), white, 1.5}, Stroke{at(0, -arm), at(0, arm), white, 1.5})
	for i, aspect := range scene.GuideAspects() {
		x, color := weapon.WeaponSlope(aspect), [...]mgl32.Vec4{{0.94, 0.71, 0.33, 1}, {0.49, 0.7, 0.96, 1}}[i]
		s.Over = appendLoop(s.Over, []mgl32.Vec3{at(-x, -x/aspect), at(x, -x/aspect), at(x, x/aspect), at(-x, x/aspect)}, color, 1.5)
	}
}

// addDimensions writes each length on an edge at the box's outline: the lowest in the picture, or for the height the
// leftmost.
func (s *Sketch) addDimensions(box scene.Bounds) {
	s.box(box, &identity, mgl32.Vec4{0.92, 0.94, 0.97, 0.55})
	corners := box.Corners()
	middle := func(edge [2]int) mgl32.Vec3 { return corners[edge[0]].Add(corners[edge[1]]).Mul(0.5) }
	for axis, color := range axisColors {
		if mgl32.Abs(s.axes.At(axis, 2)) > 0.99 { // seen end on
			continue
		}
		across := 1
		if mgl32.Abs(s.axes.At(axis, 1)) > mgl32.Abs(s.axes.At(axis, 0)) && (axis == 1 || mgl32.Abs(s.axes.At(axis, 0)) < 0.1) {
			across = 0
		}
		edge := slices.MinFunc(boxEdges[4*axis:][:4], func(a, b [2]int) int {
			p, _ := s.view.Camera.Project(middle(a), 1)
			q, _ := s.view.Camera.Project(middle(b), 1)
			return cmp.Compare(p[across], q[across])
		})
		s.Over = append(s.Over, Stroke{corners[edge[0]], corners[edge[1]], color, 2})
		s.label(middle(edge), Label{Text: axisNames[axis] + " " + length(box.Size()[axis]), Color: color.Add(white).Mul(0.5), Centered: true})
	}
}

// addAxes draws the viewer's axes from the origin, and again as a compass in the picture's bottom left corner.
func (s *Sketch) addAxes() {
	camera, directions := s.view.Camera, mgl32.Ident3()
	for axis, color := range axisColors {
		tip := directions.Col(axis).Mul(cmp.Or(s.view.Floor.Radius, camera.HalfHeight()))
		s.Around = append(s.Around, Stroke{mgl32.Vec3{}, tip, color, 2})
		s.label(tip, Label{Text: axisNames[axis], Color: color, Centered: true, Optional: true})
	}

	const margin, arm = 48, 30
	flat := func(x, y float32) mgl32.Vec3 { // pixels from the compass's middle, at the target's depth
		unit := s.pixels(camera.Target, 1)
		return camera.Target.Add(s.axes.Mul3x1(mgl32.Vec3{(margin+x)*unit - camera.HalfHeight()*s.aspect(), (margin+y)*unit - camera.HalfHeight(), 0}))
	}
	order := []int{0, 1, 2}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(s.axes.At(a, 2), s.axes.At(b, 2)) })
	for _, axis := range order {
		tip := flat(arm*s.axes.At(axis, 0), arm*s.axes.At(axis, 1))
		s.Over = append(s.Over, Stroke{flat(0, 0), tip, axisColors[axis], 2}, Stroke{tip, tip, axisColors[axis], 17})
		s.label(tip, Label{Text: axisNames[axis], Color: ink, Centered: true, Bare: true})
	}
}

// addLights draws a directional light as a sun that aims at the camera's target, and a point light as a ringed dot.
func (s *Sketch) addLights() {
	target := s.view.Camera.Target
	for i, light := range s.view.Lighting.Lights {
		if !light.On {
			continue
		}
		at, color := s.view.LightPlace(i, s.aspect()), light.Color.Mul(0.75).Add(mgl32.Vec3{0.25, 0.22, 0.1}).Vec4(1)
		unit := s.pixels(at, 1)
		right, up := s.axes.Col(0).Mul(unit), s.axes.Col(1).Mul(unit)
		if light.Point {
			s.Over = appendLoop(s.Over, ring(at, right.Mul(14), up.Mul(14)), color, 1.5)
			s.Around = append(s.Around, Stroke{at, mgl32.Vec3{at[0], s.view.Floor.Center[1], at[2]}, color.Vec3().Vec4(0.4), 1})
		} else {
			s.Around = append(s.Around, Stroke{at, target, color.Vec3().Vec4(0.5), 1.5})
			if at.Sub(target).Dot(s.axes.Col(2)) < 0 { // one behind the model is dimmer
				color = color.Vec3().Mul(0.65).Vec4(1)
			}
			for ray := range 8 {
				sin, cos := math.Sincos(math.Pi * float64(ray) / 4)
				out := right.Mul(float32(cos)).Add(up.Mul(float32(sin)))
				s.Over = append(s.Over, Stroke{at.Add(out.Mul(12.5)), at.Add(out.Mul(16)), color, 2})
			}
		}
		s.dot(at, color, 17)
		s.label(at, Label{Text: strconv.Itoa(i + 1), Color: ink, Centered: true, Bare: true})
	}
}
