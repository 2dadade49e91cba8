package world

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// The size of the human figure, in metres.
const (
	FigureHeight = 1.8
	figureWidth  = 0.66
	figureDepth  = 0.3
)

const gaugeOverlays = scene.HumanFigure | scene.HeightScale

// Gauges are what shows size: a human figure to the left of the models, and a height scale to the left of that.
type Gauges struct {
	// Figure takes a figure that is modelled in metres to its place.
	Figure mgl32.Mat4
	// The scale rises from its base, and its lines run rightward.
	ScaleBase               mgl32.Vec3
	ScaleHeight, ScaleWidth float32

	points []mgl32.Vec3 // to frame; replaced, never changed
}

// placeGauges stands those on view beside a box around the instances, on a floor at that height.
func placeGauges(show scene.Overlays, metresPerUnit float64, models scene.Bounds, floor float32) (g Gauges) {
	if models.Empty() {
		return g
	}
	left, top, middle := models.Min[0], models.Max[1], models.Center()[2]
	if show&scene.HumanFigure != 0 {
		metre := float32(1 / cmp.Or(metresPerUnit, 1))
		left -= 1.25 * figureWidth * metre
		g.Figure = mgl32.Translate3D(left+figureWidth/2*metre, floor, middle).Mul4(mgl32.Scale3D(metre, metre, metre))
		box := scene.Bounds{Min: mgl32.Vec3{-figureWidth / 2, 0, -figureDepth / 2}, Max: mgl32.Vec3{figureWidth / 2, FigureHeight, figureDepth / 2}}
		corners := box.Transformed(&g.Figure).Corners()
		g.points = corners[:]
		top = max(top, floor+FigureHeight*metre)
	}
	if show&scene.HeightScale != 0 && top > floor {
		g.ScaleHeight = 1.05 * (top - floor)
		g.ScaleBase = mgl32.Vec3{left - 0.1*g.ScaleHeight, floor, middle}
		g.ScaleWidth = models.Max[0] - g.ScaleBase[0]
		labels := mgl32.Vec3{-0.1 * g.ScaleHeight, 0, 0}
		g.points = append(g.points, g.ScaleBase.Add(labels), g.ScaleBase.Add(labels).Add(mgl32.Vec3{0, g.ScaleHeight, 0}))
	}
	return g
}
