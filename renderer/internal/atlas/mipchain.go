package atlas

import (
	"encoding/binary"
	"image"
)

// Options say how an image is sampled.
type Options struct {
	Mips bool
	// AlphaIsCoverage keeps the colour of invisible texels from spreading into the smaller levels.
	AlphaIsCoverage bool
	// SRGB averages the colours in linear light.
	SRGB bool
	// MaxSide, unless it is 0, halves the image until it is no larger.
	MaxSide int
}

// A MipChain is an image's levels with their gutters, ready to upload. Making one needs no context.
type MipChain struct {
	Options
	levels []level
}

type level struct {
	pixels *image.NRGBA
	tiles  []tile
}

// A tile is pixels to copy onto a page.
type tile struct {
	offset image.Point // from its level's corner
	pixels *image.NRGBA
}

// NewMipChain halves an image that is too large for any page until it fits.
func NewMipChain(pixels *image.NRGBA, options Options) *MipChain {
	for options.MaxSide > 0 && max(pixels.Rect.Dx(), pixels.Rect.Dy()) > options.MaxSide {
		pixels = downsample(pixels, options)
	}
	for !fitsAPage(pixels.Rect.Size(), options.Mips) {
		pixels = downsample(pixels, options)
	}
	chain := &MipChain{Options: options}
	for i := range levelCount(pixels.Rect.Size(), options.Mips) {
		if i > 0 {
			pixels = downsample(pixels, options)
		}
		chain.levels = append(chain.levels, level{pixels, tilesWithGutter(pixels)})
	}
	return chain
}

// Size returns that of the top level.
func (c *MipChain) Size() image.Point { return c.levels[0].pixels.Rect.Size() }

// Shape returns the room that it needs.
func (c *MipChain) Shape() Shape { return Shape{Size: c.Size(), Mips: c.Mips} }

func (c *MipChain) withoutTopLevel() *MipChain {
	if len(c.levels) > 1 {
		return &MipChain{c.Options, c.levels[1:]}
	}
	return NewMipChain(downsample(c.levels[0].pixels, c.Options), c.Options)
}

// tilesWithGutter copies a small level into one tile with its gutter. A large one is not worth copying, so it goes
// as it is, with four strips around it.
func tilesWithGutter(pixels *image.NRGBA) (tiles []tile) {
	const smallTexels = 128 * 128
	width, height := pixels.Rect.Dx(), pixels.Rect.Dy()
	pieces := []image.Rectangle{image.Rect(-gutter, -gutter, width+gutter, height+gutter)}
	if width*height > smallTexels {
		tiles = append(tiles, tile{pixels: pixels})
		pieces = []image.Rectangle{
			image.Rect(-gutter, -gutter, width+gutter, 0), image.Rect(-gutter, height, width+gutter, height+gutter),
			image.Rect(-gutter, 0, 0, height), image.Rect(width, 0, width+gutter, height),
		}
	}
	for _, piece := range pieces {
		tiles = append(tiles, tile{piece.Min, cropRepeating(pixels, piece)})
	}
	return tiles
}

// cropRepeating cuts a piece out of the plane that the image tiles.
func cropRepeating(source *image.NRGBA, piece image.Rectangle) *image.NRGBA {
	width, height := source.Rect.Dx(), source.Rect.Dy()
	out := image.NewNRGBA(image.Rectangle{Max: piece.Size()})
	for y := range piece.Dy() {
		from := source.Pix[(piece.Min.Y+y+height)%height*source.Stride:][:4*width]
		to := out.Pix[y*out.Stride:][:out.Stride]
		for start := (piece.Min.X + width) % width; len(to) > 0; start = 0 {
			to = to[copy(to, from[4*start:]):]
		}
	}
	return out
}

// downsample averages boxes of 2x2 texels. Along an odd side the last box takes 3, so that none is dropped.
func downsample(source *image.NRGBA, options Options) *image.NRGBA {
	width, height := source.Rect.Dx(), source.Rect.Dy()
	out := image.NewNRGBA(image.Rect(0, 0, max(1, width/2), max(1, height/2)))
	switch even := !options.AlphaIsCoverage && width%2+height%2 == 0; {
	case even && options.SRGB:
		downsampleEvenSRGB(out, source)
		return out
	case even:
		downsampleEven(out, source)
		return out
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
	return out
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
