package ibl

import (
	"encoding/binary"
	"iter"
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// The convolved levels are all but the mirror's. They are stored in order, row by row, as little-endian RGB floats.
const storedTexelSize = 12

func (e *Environment) convolvedTexels() iter.Seq[*mgl32.Vec4] {
	return func(yield func(*mgl32.Vec4) bool) {
		for _, area := range e.Areas[1:] {
			for i := range area.Dx() * area.Dy() {
				if !yield(&e.Texels[(area.Min.Y+i/area.Dx())*e.Size.X+area.Min.X+i%area.Dx()]) {
					return
				}
			}
		}
	}
}

// Convolved returns the levels that take long to make, for scene.Panorama.Prefiltered.
func (e *Environment) Convolved() (stored []byte) {
	for texel := range e.convolvedTexels() {
		for _, channel := range texel[:3] {
			stored = binary.LittleEndian.AppendUint32(stored, math.Float32bits(channel))
		}
	}
	return stored
}

// setConvolved reports whether the bytes are just as many as its levels take.
func (e *Environment) setConvolved(stored []byte) bool {
	for texel := range e.convolvedTexels() {
		if len(stored) < storedTexelSize {
			return false
		}
		for channel := range 3 {
			texel[channel] = math.Float32frombits(binary.LittleEndian.Uint32(stored[4*channel:]))
		}
		texel[3] = 1
		stored = stored[storedTexelSize:]
	}
	return len(stored) == 0
}
