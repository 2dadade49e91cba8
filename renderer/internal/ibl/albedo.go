package ibl

import (
	"math"
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/parallel"
)

// AlbedoSide is the size of the table of directional albedos.
const AlbedoSide = 24

// DirectionalAlbedos returns how much of an even environment a lobe reflects. A row has one perceptual roughness, and a
// column one square root of NoV, each from 0 to 1. GGX reflects f0 * x + f90 * y, and the Charlie sheen z.
func DirectionalAlbedos() []mgl32.Vec4 {
	const samples = 256
	table := make([]mgl32.Vec4, AlbedoSide*AlbedoSide)
	parallel.For(AlbedoSide, func(y int) {
		roughness := float64(y) / (AlbedoSide - 1)
		alpha2, sheenAlpha := math.Pow(roughness, 4), max(roughness*roughness, 0.01)
		row := table[y*AlbedoSide:][:AlbedoSide]
		for i := range samples {
			// Each lobe's half vectors are drawn from its own D times NoH.
			u, cosAzimuth := (float64(i)+0.5)/samples, math.Cos(math.Pi*float64(radicalInverse(i)+0.5/samples))
			cos2 := (1 - u) / (1 + (alpha2-1)*u)
			ggx := halfVector{math.Sqrt(1-cos2) * cosAzimuth, math.Sqrt(cos2)}
			sin := math.Pow(u, sheenAlpha/(2*sheenAlpha+1))
			sheen := halfVector{sin * cosAzimuth, math.Sqrt(1 - sin*sin)}
			for x := range row {
				NoV := max(float64(x*x)/((AlbedoSide-1)*(AlbedoSide-1)), 1e-3)
				if NoL, VoH, weight := ggx.reflect(NoV); weight > 0 {
					weight *= 0.5 / (NoL*math.Sqrt(NoV*NoV*(1-alpha2)+alpha2) + NoV*math.Sqrt(NoL*NoL*(1-alpha2)+alpha2))
					grazing := (1 - VoH) * (1 - VoH) * (1 - VoH) * (1 - VoH) * (1 - VoH)
					row[x][0] += float32(weight * (1 - grazing) / samples)
					row[x][1] += float32(weight * grazing / samples)
				}
				if NoL, _, weight := sheen.reflect(NoV); weight > 0 {
					row[x][2] = min(1, row[x][2]+float32(weight/(4*(NoL+NoV-NoL*NoV))/samples))
				}
			}
		}
	})
	return table
}

// A halfVector has its components toward the viewer's side, and along the normal.
type halfVector struct{ x, z float64 }

// reflect takes NoV, and returns NoL, VoH and the sample's weight but for the visibility term. It is 0 below the horizon.
func (h halfVector) reflect(cosView float64) (cosLight, cosHalf, weight float64) {
	VoH := h.x*math.Sqrt(1-cosView*cosView) + h.z*cosView
	NoL := 2*VoH*h.z - cosView
	if NoL <= 0 || VoH <= 0 {
		return 0, 0, 0
	}
	return NoL, VoH, 4 * NoL * VoH / h.z
}

// radicalInverse returns van der Corput's sequence: 0, 1/2, 1/4, 3/4 and so on.
func radicalInverse(i int) float32 { return float32(bits.Reverse16(uint16(i))) / (1 << 16) }
