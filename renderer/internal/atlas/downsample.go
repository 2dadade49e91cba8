package atlas

import (
	"encoding/binary"
	"image"
)

// downsample averages boxes of 2x2 texels. Along an odd side the last box takes 3, so that none is dropped.
func downsample(source *image.NRGBA, options Options) *image.NRGBA {
	out := image.NewNRGBA(image.Rectangle{Max: levelSize(source.Rect.Size(), 1)})
	downsampleInto(out, source, options)
	return out
}

func downsampleInto(out, source *image.NRGBA, options Options) {
	width, height := source.Rect.Dx(), source.Rect.Dy()
	switch even := !options.AlphaIsCoverage && width%2+height%2 == 0; {
	case even && options.SRGB:
		downsampleEvenSRGB(out, source)
		return
	case even:
		downsampleEven(out, source)
		return
	}
	transfer := plainTransfer()
	if options.SRGB {
		transfer = srgbTransfer()
	}
	end := func(i, count, total int) int {
		if i == count-1 {
			return total
		}
		return 2*i + 2
	}
	for y := range out.Rect.Dy() {
		bottom, to := end(y, out.Rect.Dy(), height), out.Pix[y*out.Stride:]
		for x := range out.Rect.Dx() {
			right := end(x, out.Rect.Dx(), width)
			var red, green, blue, alpha, weights, count uint32
			for row := 2 * y; row < bottom; row++ {
				for box := source.Pix[row*source.Stride+8*x : row*source.Stride+4*right]; len(box) >= 4; box = box[4:] {
					weight := uint32(1)
					if options.AlphaIsCoverage {
						weight += 16 * uint32(box[3])
					}
					red, green, blue = red+weight*transfer.decoded[box[0]], green+weight*transfer.decoded[box[1]], blue+weight*transfer.decoded[box[2]]
					alpha, weights, count = alpha+uint32(box[3]), weights+weight, count+1
				}
			}
			to[4*x], to[4*x+1] = transfer.encoded[(red+weights/2)/weights], transfer.encoded[(green+weights/2)/weights]
			to[4*x+2], to[4*x+3] = transfer.encoded[(blue+weights/2)/weights], uint8((alpha+count/2)/count)
		}
	}
}

// downsampleEven is downsample's usual case. It sums two channels of two texels at once, each in 16 bits of a word.
func downsampleEven(out, source *image.NRGBA) {
	const alternate, rounding = 0x00ff00ff00ff00ff, 0x00020002
	for y := range out.Rect.Dy() {
		top, bottom := source.Pix[2*y*source.Stride:], source.Pix[(2*y+1)*source.Stride:]
		for to := out.Pix[y*out.Stride:][:out.Stride]; len(to) >= 4; to, top, bottom = to[4:], top[8:], bottom[8:] {
			a, b := binary.LittleEndian.Uint64(top), binary.LittleEndian.Uint64(bottom)
			even, odd := a&alternate+b&alternate, a>>8&alternate+b>>8&alternate
			even, odd = (even+even>>32+rounding)>>2&alternate, (odd+odd>>32+rounding)>>2&alternate
			binary.LittleEndian.PutUint32(to, uint32(even|odd<<8))
		}
	}
}
