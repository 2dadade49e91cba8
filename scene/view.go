package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// A View is how models are looked at: all that a picture depends on, but for the models themselves.
type View struct {
	Camera     Camera
	Lighting   Lighting
	Shading    Shading
	Show       Overlays
	Background Background
	Floor      Floor
	Fog        Fog
	// FlipGreen takes normal maps as DirectX does, with green toward the bottom of the image.
	FlipGreen bool
	// UVSet is the one that UVShading shows.
	UVSet int
	// Filter overrules how each map is magnified.
	Filter Filter

	Environment Environment
	Quality     Quality
	ToneMap     ToneMap
	Exposure    float32 // in stops
	Bloom       float32 // how much of what is brighter than white spreads, from 0 to 1
	// Density is the texels a unit that DensityShading shows as green.
	Density float32
}

// A Filter is a choice of magnification filter for all maps.
type Filter uint8

// The filters.
const (
	AutoFilter Filter = iota // as each map's Nearest says
	NearestFilter
	LinearFilter
)

// LightDirection returns the direction toward a directional light, in the viewer's space.
func (v *View) LightDirection(light int) mgl32.Vec3 {
	direction := v.Lighting.Lights[light].Direction
	if direction == (mgl32.Vec3{}) {
		return mgl32.Vec3{0, 1, 0}
	}
	if v.Lighting.FollowCamera {
		direction = v.Camera.Axes().Mul3x1(direction)
	}
	return direction.Normalize()
}

// LightOrbit returns how far from the camera's target directional lights are drawn. It keeps them in the picture.
func (v *View) LightOrbit(aspect float32) float32 {
	return 0.8 * min(1, aspect) * v.Camera.HalfHeight()
}

// LightPlace returns the position at which a light's gizmo is drawn.
func (v *View) LightPlace(light int, aspect float32) mgl32.Vec3 {
	if v.Lighting.Lights[light].Point {
		return v.Lighting.Lights[light].Position
	}
	return v.Camera.Target.Add(v.LightDirection(light).Mul(v.LightOrbit(aspect)))
}

// A Shading is a view mode: lit, unlit, or one of the debug views.
type Shading uint8

// The view modes.
const (
	LitShading    Shading = iota
	UnlitShading          // the diffuse colour, exactly
	NormalShading         // the normal in the viewer's space, normal map included, as 0.5 + n/2

	// Each of these shows one map's own texels, in the order of MapKind. A surface without that map is hatched.

	DiffuseMapShading
	NormalMapShading
	SpecularMapShading
	EmissionMapShading
	LightMapShading

	VertexColorShading
	UVShading       // a lettered checker
	BackFaceShading // both sides are drawn: the front blue, and the back red
	WeightShading   // the marked nodes' weight, from blue at 0 to red at 1; with none, the same as BoneShading
	BoneShading     // each bone's BoneColor, mixed by weight
	FlexShading     // Flex's weights, in the colours of WeightShading
	// DensityShading shows the texel density of the diffuse map: green at View.Density, and from blue at a quarter of
	// that to red at four times as much.
	DensityShading
)

// Overlays is a set of things drawn beside the models.
type Overlays uint32

// The overlays.
const (
	Grid Overlays = 1 << iota
	Shadow
	Skeleton
	Cylinder // a thing's height and radius in the game
	Guides   // a weapon's crosshair, and the edges of screens of 4:3 and 16:9
	Wireframe
	Normals
	Tangents   // and bitangents
	Dimensions // the model's bounding box, with the lengths of its sides
	Axes
	Lights
	BoneNames
	BoneAxes
	BoneBoxes // oriented boxes around the vertices on which each bone is dominant
	PartBoxes
	Tags
	Shapes
	CullingBound
	ControlNet  // of Bezier patches
	Splines     // the curves of spline bones
	Anchors     // of Flexes
	Footprints  // where each foot is planted, on ground that passes at the clip's speed
	Trails      // the paths of the marked bones, or of the hands and feet
	HumanFigure // of 1.8 m, beside the models
	HeightScale
)

// Marks are highlights on pieces of one model, such as those that are selected.
type Marks struct {
	Parts, Nodes, Shapes []int
	// Face holds the posed vertices of one triangle, if any. The first is ringed.
	Face []mgl32.Vec3
	// Net holds both ends of each line of the posed control nets, and Anchors the posed anchors.
	Net, Anchors []mgl32.Vec3
	// Strokes are further lines, such as motion trails and footprints.
	Strokes []Stroke
}

// A Stroke is a line segment, or a dot if its ends are the same.
type Stroke struct {
	From, To mgl32.Vec3
	Color    mgl32.Vec4
	Width    float32 // in pixels
	// OnTop shows it through the models.
	OnTop bool
}

// A Background is what lies behind the models.
type Background struct {
	Kind  BackgroundKind
	Color mgl32.Vec3 // of a solid one
}

// A BackgroundKind is a kind of background.
type BackgroundKind uint8

// The kinds of background.
const (
	Backdrop BackgroundKind = iota // a soft gradient
	Solid
	Transparent           // it has no floor
	EnvironmentBackground // the view's panorama
)

// A Floor is the ground plane, which has the grid and the shadow.
type Floor struct {
	Center mgl32.Vec3
	Radius float32 // about that of the model; 0 for no floor
	// Turn and Scroll let the grid pass under a model that stays in place. A point of the floor shows the grid as it is
	// where that point would be after turning by these degrees about Y, and then moving by this much in X and Z.
	Turn   float32
	Scroll mgl32.Vec2
}

// Spacing returns the side of the grid's squares: 1, 2 or 5 times a power of ten.
func (f Floor) Spacing() float32 {
	wanted := float64(f.Radius) / 3
	decade := math.Pow(10, math.Floor(math.Log10(wanted)))
	for _, step := range []float64{5, 2} {
		if step*decade <= wanted {
			return float32(step * decade)
		}
	}
	return float32(decade)
}

// Fog fades surfaces to a colour, by their depth from the eye.
type Fog struct {
	On            bool
	Color         mgl32.Vec3
	Start, Length float32
}
