package overlay

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// addThingCylinder draws the space that a thing takes up in the game.
func (b *Builder) addThingCylinder(thing *scene.Timing, stand *mgl32.Mat4) {
	if thing.Radius <= 0 {
		return
	}
	origin := stand.Col(3).Vec3()
	color, up := mgl32.Vec4{0.35, 0.8, 0.55, 1}, stand.Col(1).Vec3().Mul(float32(scene.MapStretch*thing.Height))
	x, z := stand.Col(0).Vec3().Mul(float32(thing.Radius)), stand.Col(2).Vec3().Mul(float32(thing.Radius))
	b.BackLines = appendLoop(appendLoop(b.BackLines, ellipse(origin, x, z), color, 1.5), ellipse(origin.Add(up), x, z), color, 1.5)
	for _, foot := range []mgl32.Vec3{origin.Add(x), origin.Add(z), origin.Sub(x), origin.Sub(z)} {
		b.BackLines = append(b.BackLines, Line{foot, foot.Add(up), color, 1.5})
	}
}

// addWeaponGuides draws a crosshair, and the edges of what the game shows on screens of two shapes.
func (b *Builder) addWeaponGuides(weapon *scene.GameAsset) {
	at := func(x, y float32) mgl32.Vec3 { return b.view.Camera.Eye().Add(b.axes.Mul3x1(mgl32.Vec3{x, y, -1})) }
	const arm = 0.025
	b.FrontLines = append(b.FrontLines, Line{at(-arm, 0), at(arm, 0), white, 1.5}, Line{at(0, -arm), at(0, arm), white, 1.5})
	for i, aspect := range scene.GuideAspects() {
		x, color := weapon.WeaponSlope(aspect), [...]mgl32.Vec4{{0.94, 0.71, 0.33, 1}, {0.49, 0.7, 0.96, 1}}[i]
		b.FrontLines = appendLoop(b.FrontLines, []mgl32.Vec3{at(-x, -x/aspect), at(x, -x/aspect), at(x, x/aspect), at(-x, x/aspect)}, color, 1.5)
	}
}

// addDimensions writes each length on an edge at the box's outline: the lowest in the picture, or for the height the
// leftmost.
func (b *Builder) addDimensions(box scene.Bounds) {
	b.addBox(box, &identity, mgl32.Vec4{0.92, 0.94, 0.97, 0.55})
	corners := box.Corners()
	middle := func(edge [2]int) mgl32.Vec3 { return corners[edge[0]].Add(corners[edge[1]]).Mul(0.5) }
	for axis, color := range axisColors {
		if mgl32.Abs(b.axes.At(axis, 2)) > 0.99 { // seen end on
			continue
		}
		across := 1
		if mgl32.Abs(b.axes.At(axis, 1)) > mgl32.Abs(b.axes.At(axis, 0)) && (axis == 1 || mgl32.Abs(b.axes.At(axis, 0)) < 0.1) {
			across = 0
		}
		edge := slices.MinFunc(boxEdges[4*axis:][:4], func(first, second [2]int) int {
			p, _ := b.view.Camera.Project(middle(first), 1)
			q, _ := b.view.Camera.Project(middle(second), 1)
			return cmp.Compare(p[across], q[across])
		})
		b.FrontLines = append(b.FrontLines, Line{corners[edge[0]], corners[edge[1]], color, 2})
		b.addLabel(middle(edge), Label{Text: axisNames[axis] + " " + formatDimension(box.Size()[axis], b.metresPerUnit), Color: color.Add(white).Mul(0.5), Centered: true})
	}
}

// formatDimension gives a length in the file's own numbers and, where the unit is known, in metres.
func formatDimension(length float32, metresPerUnit float64) string {
	switch metresPerUnit {
	case 0:
		return formatLength(length)
	case 1:
		return formatLength(length) + " m"
	default:
		return formatLength(length) + " (" + formatLength(length*float32(metresPerUnit)) + " m)"
	}
}

// addAxes draws the viewer's axes from the origin, and again as a compass in the picture's bottom left corner.
func (b *Builder) addAxes() {
	camera, directions := b.view.Camera, mgl32.Ident3()
	for axis, color := range axisColors {
		tip := directions.Col(axis).Mul(cmp.Or(b.view.Floor.Radius, camera.HalfHeight()))
		b.DepthTestedLines = append(b.DepthTestedLines, Line{mgl32.Vec3{}, tip, color, 2})
		b.addLabel(tip, Label{Text: axisNames[axis], Color: color, Centered: true, Optional: true})
	}

	const margin, arm = 48, 30
	inCompass := func(x, y float32) mgl32.Vec3 { // pixels from the compass's middle, at the target's depth
		unit := b.worldLength(camera.Target, 1)
		return camera.Target.Add(b.axes.Mul3x1(mgl32.Vec3{(margin+x)*unit - camera.HalfHeight()*b.aspect(), (margin+y)*unit - camera.HalfHeight(), 0}))
	}
	order := []int{0, 1, 2}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(b.axes.At(i, 2), b.axes.At(j, 2)) })
	for _, axis := range order {
		tip := inCompass(arm*b.axes.At(axis, 0), arm*b.axes.At(axis, 1))
		b.FrontLines = append(b.FrontLines, Line{inCompass(0, 0), tip, axisColors[axis], 2}, Line{tip, tip, axisColors[axis], 17})
		b.addLabel(tip, Label{Text: axisNames[axis], Color: outlineColor, Centered: true, NoPlate: true})
	}
}

// addLights draws a directional light as a sun that aims at the camera's target, and a point light as a ringed dot.
func (b *Builder) addLights() {
	target := b.view.Camera.Target
	for i, light := range b.view.Lighting.Lights {
		if !light.On {
			continue
		}
		at, color := b.view.LightPlace(i, b.aspect()), light.Color.Mul(0.75).Add(mgl32.Vec3{0.25, 0.22, 0.1}).Vec4(1)
		unit := b.worldLength(at, 1)
		right, up := b.axes.Col(0).Mul(unit), b.axes.Col(1).Mul(unit)
		if light.Point {
			b.FrontLines = appendLoop(b.FrontLines, ellipse(at, right.Mul(14), up.Mul(14)), color, 1.5)
			b.DepthTestedLines = append(b.DepthTestedLines, Line{at, mgl32.Vec3{at[0], b.view.Floor.Center[1], at[2]}, color.Vec3().Vec4(0.4), 1})
		} else {
			b.DepthTestedLines = append(b.DepthTestedLines, Line{at, target, color.Vec3().Vec4(0.5), 1.5})
			if at.Sub(target).Dot(b.axes.Col(2)) < 0 { // one behind the model is dimmer
				color = color.Vec3().Mul(0.65).Vec4(1)
			}
			for ray := range 8 {
				sin, cos := math.Sincos(math.Pi * float64(ray) / 4)
				out := right.Mul(float32(cos)).Add(up.Mul(float32(sin)))
				b.FrontLines = append(b.FrontLines, Line{at.Add(out.Mul(12.5)), at.Add(out.Mul(16)), color, 2})
			}
		}
		b.addDot(at, color, 17)
		b.addLabel(at, Label{Text: strconv.Itoa(i + 1), Color: outlineColor, Centered: true, NoPlate: true})
	}
}
