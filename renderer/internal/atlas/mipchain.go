package atlas

import "image"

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
