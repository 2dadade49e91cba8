package meshopt

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"plinth/format/internal/fault"
)

// unfilter turns the elements from the form in which they compress well into the one that accessors read.
func unfilter(data []byte, view View) error {
	var convert func(signed [4]int, mask int) [4]float64
	fits := view.Stride == 4 || view.Stride == 8
	switch view.Filter {
	case "", "NONE":
		return nil
	case "EXPONENTIAL":
		fromExponential(data)
		return nil
	case "OCTAHEDRAL":
		convert = fromOctahedral
	case "QUATERNION":
		convert, fits = fromSmallestThree, view.Stride == 8
	case "COLOR":
		convert = fromYCoCg
	default:
		return fault.Unsupported("it has the meshopt filter %q", view.Filter)
	}
	if !fits {
		return fmt.Errorf("the filter %s cannot have elements of %d bytes", view.Filter, view.Stride)
	}
	for element := range slices.Chunk(data, view.Stride) {
		var signed [4]int
		for c := range signed {
			signed[c] = int(int8(element[c]))
			if view.Stride == 8 {
				signed[c] = int(int16(binary.LittleEndian.Uint16(element[2*c:])))
			}
		}
		for c, value := range convert(signed, 1<<(2*view.Stride)-1) {
			rounded := int(math.Round(value))
			if view.Stride == 8 {
				binary.LittleEndian.PutUint16(element[2*c:], uint16(rounded))
			} else {
				element[c] = byte(rounded)
			}
		}
	}
	return nil
}

// fromExponential makes floats of 24-bit mantissas with 8-bit exponents.
func fromExponential(data []byte) {
	for at := 0; at+4 <= len(data); at += 4 {
		packed := int32(binary.LittleEndian.Uint32(data[at:]))
		binary.LittleEndian.PutUint32(data[at:], math.Float32bits(float32(math.Ldexp(float64(packed<<8>>8), int(packed>>24)))))
	}
}

// fromOctahedral makes a unit vector. The third component says what stands for 1, and the fourth stays.
func fromOctahedral(v [4]int, mask int) [4]float64 {
	x, y := float64(v[0]), float64(v[1])
	z := float64(v[2]) - math.Abs(x) - math.Abs(y)
	fold := min(z, 0)
	x += math.Copysign(1, x) * fold
	y += math.Copysign(1, y) * fold
	scale := float64(mask/2) / max(math.Sqrt(x*x+y*y+z*z), 0.5)
	return [4]float64{x * scale, y * scale, z * scale, float64(v[3])}
}

// fromSmallestThree restores the largest component of a quaternion. The fourth number holds its place and the scale.
func fromSmallestThree(v [4]int, _ int) (q [4]float64) {
	largest, scale := v[3]&3, 1/(math.Sqrt2*float64(v[3]|3))
	rest := 1.0
	for c, stored := range v[:3] {
		value := float64(stored) * scale
		q[(largest+1+c)%4] = value * math.MaxInt16
		rest -= value * value
	}
	q[largest] = math.Sqrt(max(rest, 0)) * math.MaxInt16
	return q
}

// fromYCoCg makes RGBA. The highest bit of the stored alpha marks how many bits the channels have.
func fromYCoCg(v [4]int, mask int) [4]float64 {
	luma, orange, green, marked := v[0]&mask, v[1], v[2], v[3]&mask
	full := max(1<<bits.Len(uint(marked))-1, 1)
	alpha := marked<<1&full | marked&1
	scale := float64(mask) / float64(full)
	return [4]float64{float64(luma+orange-green) * scale, float64(luma+green) * scale, float64(luma-orange-green) * scale, float64(alpha) * scale}
}
