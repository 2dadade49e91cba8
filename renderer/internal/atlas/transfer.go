package atlas

import (
	"image"
	"math"
	"sync"
)

// linearLevels are enough to tell all of sRGB's dark levels apart.
const linearLevels = 1 << 13

// A transfer is a pair of tables between a map's bytes and the numbers that are averaged.
type transfer struct {
	decoded [256]uint32
	encoded [linearLevels]uint8
}

var plainTransfer = sync.OnceValue(func() *transfer {
	t := &transfer{}
	for i := range t.decoded {
		t.decoded[i], t.encoded[i] = uint32(i), uint8(i)
	}
	return t
})

var srgbTransfer = sync.OnceValue(func() *transfer {
	toLinear := func(level float64) uint32 {
		c := level / 255
		if c <= 0.04045 {
			return uint32(math.Round(c / 12.92 * (linearLevels - 1)))
		}
		return uint32(math.Round(math.Pow((c+0.055)/1.055, 2.4) * (linearLevels - 1)))
	}
	t := &transfer{}
	var next uint32
	for level := range t.decoded {
		t.decoded[level] = toLinear(float64(level))
		for end := min(toLinear(float64(level)+0.5), linearLevels-1); next <= end; next++ {
			t.encoded[next] = uint8(level)
		}
	}
	return t
})

// downsampleEvenSRGB is downsample's usual case for a colour map.
func downsampleEvenSRGB(out, source *image.NRGBA) {
	t := srgbTransfer()
	for y := range out.Rect.Dy() {
		top, bottom := source.Pix[2*y*source.Stride:], source.Pix[(2*y+1)*source.Stride:]
		for to := out.Pix[y*out.Stride:][:out.Stride]; len(to) >= 4; to, top, bottom = to[4:], top[8:], bottom[8:] {
			a, b := (*[8]byte)(top), (*[8]byte)(bottom)
			to[0] = t.encoded[(t.decoded[a[0]]+t.decoded[a[4]]+t.decoded[b[0]]+t.decoded[b[4]]+2)/4%linearLevels]
			to[1] = t.encoded[(t.decoded[a[1]]+t.decoded[a[5]]+t.decoded[b[1]]+t.decoded[b[5]]+2)/4%linearLevels]
			to[2] = t.encoded[(t.decoded[a[2]]+t.decoded[a[6]]+t.decoded[b[2]]+t.decoded[b[6]]+2)/4%linearLevels]
			to[3] = uint8((uint32(a[3]) + uint32(a[7]) + uint32(b[3]) + uint32(b[7]) + 2) / 4)
		}
	}
}
