package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// A Panorama is the radiance from all directions, as an equirectangular image in linear light.
type Panorama struct {
	Name          string
	Path          string // of its file, if it has one
	Width, Height int
	Radiance      []mgl32.Vec3 // by row, from the top
	// Neutral marks one that only stands in for ambient light. Beside a rig's lights, the classic equation takes it as even.
	Neutral bool
	// Prefiltered may hold what renderer.Prefilter has returned for this radiance, which spares the renderer that work.
	Prefiltered []byte
}

// PanoramaDirection returns the direction that a panorama shows at (u, v). Its middle is +X, and v runs down from +Y.
func PanoramaDirection(u, v float32) mgl32.Vec3 {
	sinAzimuth, cosAzimuth := math.Sincos(2 * math.Pi * (float64(u) - 0.5))
	sinPolar, cosPolar := math.Sincos(math.Pi * float64(v))
	return mgl32.Vec3{float32(sinPolar * cosAzimuth), float32(cosPolar), float32(sinPolar * sinAzimuth)}
}

// An Environment is image-based light. Lighting.Ambient multiplies it.
type Environment struct {
	// Panorama must not change once it has been drawn. With nil, the ambient light has no image.
	Panorama *Panorama
	Rotation float32 // degrees about +Y, counter-clockwise from above
	// Blur is how an EnvironmentBackground shows it, from 0 for sharp to 1.
	Blur float32
}

// A Quality says how much work a picture is worth.
type Quality uint8

// The qualities.
const (
	DraftQuality  Quality = iota // the environment's light, with no cast shadows or computed occlusion
	NormalQuality                // adds those, in one frame
	HighQuality                  // accumulates many frames
)

// A ToneMap is a curve from linear light to what the screen shows.
type ToneMap uint8

// The tone maps.
const (
	NeutralToneMap ToneMap = iota // Khronos' PBR Neutral. It leaves classic and unlit materials as they are.
	ACESToneMap
	AgXToneMap
	NoToneMap // clips at 1
)
