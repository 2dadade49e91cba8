package viewport

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/renderer"
	"plinth/scene"
	"plinth/ui/internal/world"
)

// A limb is a tapered capsule, in metres. Depth flattens it from front to back.
type limb struct {
	from, to             mgl32.Vec3
	fromRadius, toRadius float32
	depth                float32
}

// figureLimbs are the middle and the left half of a mannequin that is world.FigureHeight tall.
var figureLimbs = []limb{
	{mgl32.Vec3{0, 1.645, 0.012}, mgl32.Vec3{0, world.FigureHeight - 0.086, 0}, 0.07, 0.086, 1.12}, // head
	{mgl32.Vec3{0, 1.47, -0.01}, mgl32.Vec3{0, 1.62, 0}, 0.055, 0.046, 1},                          // neck
	{mgl32.Vec3{0, 1.15, 0}, mgl32.Vec3{0, 1.35, 0}, 0.135, 0.175, 0.68},                           // chest
	{mgl32.Vec3{0, 0.99, 0}, mgl32.Vec3{0, 1.13, 0}, 0.16, 0.133, 0.7},                             // pelvis
	{mgl32.Vec3{0.05, 1.465, -0.005}, mgl32.Vec3{0.19, 1.435, 0}, 0.06, 0.058, 1},                  // shoulder
	{mgl32.Vec3{0.2, 1.43, 0}, mgl32.Vec3{0.25, 1.14, -0.015}, 0.055, 0.041, 1},                    // upper arm
	{mgl32.Vec3{0.25, 1.14, -0.015}, mgl32.Vec3{0.28, 0.89, 0.02}, 0.042, 0.028, 1},                // forearm
	{mgl32.Vec3{0.283, 0.85, 0.018}, mgl32.Vec3{0.286, 0.75, 0.022}, 0.027, 0.02, 1.5},             // hand
	{mgl32.Vec3{0.085, 0.93, 0}, mgl32.Vec3{0.105, 0.51, 0.01}, 0.088, 0.056, 1},                   // thigh
	{mgl32.Vec3{0.105, 0.5, 0.005}, mgl32.Vec3{0.115, 0.08, -0.02}, 0.058, 0.036, 1},               // shin
	{mgl32.Vec3{0.115, 0.044, -0.035}, mgl32.Vec3{0.135, 0.03, 0.12}, 0.044, 0.03, 1},              // foot
}

func (l limb) mirrored() limb {
	l.from[0], l.to[0] = -l.from[0], -l.to[0]
	return l
}

// addTo revolves two quarter circles about the limb's axis.
func (l limb) addTo(mesh *scene.Mesh) {
	const sides, capRings = 16, 6
	if l.to[1] < l.from[1] { // nearly opposite directions have no one rotation between them
		limb{l.to, l.from, l.toRadius, l.fromRadius, l.depth}.addTo(mesh)
		return
	}
	rotation := mgl32.QuatBetweenVectors(mgl32.Vec3{0, 1, 0}, l.to.Sub(l.from).Normalize())
	first := uint32(len(mesh.Positions))
	for ring := range 2 * capRings {
		center, radius, step := l.from, l.fromRadius, ring-(capRings-1)
		if ring >= capRings {
			center, radius, step = l.to, l.toRadius, ring-capRings
		}
		up, out := math.Sincos(math.Pi / 2 * float64(step) / (capRings - 1))
		for side := range sides {
			sin, cos := math.Sincos(2 * math.Pi * float64(side) / sides)
			normal := rotation.Rotate(mgl32.Vec3{float32(out * sin), float32(up), float32(out * cos)})
			mesh.Positions = append(mesh.Positions, center.Add(mgl32.Vec3{normal[0], normal[1], normal[2] * l.depth}.Mul(radius)))
			mesh.Normals = append(mesh.Normals, mgl32.Vec3{normal[0], normal[1], normal[2] / l.depth}.Normalize())
			if ring > 0 {
				a, b := first+uint32((ring-1)*sides+side), first+uint32((ring-1)*sides+(side+1)%sides)
				mesh.Indices = append(mesh.Indices, a, b, b+sides, a, b+sides, a+sides)
			}
		}
	}
}

func figureModel() *scene.Model {
	var mesh scene.Mesh
	for _, l := range figureLimbs {
		l.addTo(&mesh)
		if l.to[0] != 0 {
			l.mirrored().addTo(&mesh)
		}
	}
	material := scene.NewMaterial("figure")
	material.Color = mgl32.Vec4{0.47, 0.53, 0.62, 1}
	return &scene.Model{
		Name: "figure", Orientation: mgl32.Ident4(), Meshes: []scene.Mesh{mesh}, Materials: []scene.Material{material},
		Parts: []scene.Part{{Node: scene.None, Skin: scene.None}},
	}
}

// addGauges puts the human figure and the height scale in the frame, if they are on view.
func (v *Viewport) addGauges(w *world.World) error {
	gauges := &w.Gauges
	v.frame.HeightScale = renderer.HeightScale{Base: gauges.ScaleBase, Height: gauges.ScaleHeight, Width: gauges.ScaleWidth, MetresPerUnit: w.Instances.MetresPerUnit()}
	if gauges.Figure == (mgl32.Mat4{}) || len(w.Instances) == 0 || w.View.Camera.FirstPerson {
		return nil
	}
	if v.figure.Model == nil {
		model := figureModel()
		uploaded, err := v.Renderer.Upload(renderer.Prepare(model))
		if err != nil {
			return err
		}
		// With an empty box it stays out of the models' dimensions.
		v.figure = renderer.Instance{Model: uploaded, Pose: anim.NewPoser(model).Pose(), Materials: anim.NewMaterialState(model), Boxes: []scene.Bounds{scene.EmptyBounds()}}
	}
	v.figure.Transform = gauges.Figure
	v.frame.Instances = append(v.frame.Instances, v.figure)
	return nil
}
