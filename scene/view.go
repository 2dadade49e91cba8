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
}

// A Shading is a way to colour surfaces.
type Shading uint8

// The shadings.
const (
	LitShading    Shading = iota
	UnlitShading          // the diffuse colour, exactly
	NormalShading         // the normal in the viewer's space, normal map included, as 0.5 + n/2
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
)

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
	Transparent // it has no floor
)

// A Floor carries the grid and the shadow.
type Floor struct {
	Center mgl32.Vec3
	Radius float32 // about that of the model; 0 for no floor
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
