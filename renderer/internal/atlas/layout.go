// Package atlas packs images and their mip levels onto pages. It knows no GPU.
//
// Each image is a block: the full image and, in a column to its right, its smaller levels. Each level is a tile
// with a gutter of one texel that repeats it, so the hardware's bilinear filter never reaches a neighbour.
// shaders/atlas.glsl finds the tiles by the same arithmetic.
package atlas

import (
	"cmp"
	"image"
	"math"
	"math/bits"
	"slices"
)

const gutter = 1

// An Entry is an image to be packed.
type Entry struct {
	Pixels *image.NRGBA
	Mips   bool
	// Coverage says that alpha is how much of a texel is there, so that an invisible colour must not spread
	// into the smaller levels.
	Coverage bool
}

// A Place is where an image lies.
type Place struct {
	Page   int
	Corner image.Point // of the full image, inside its gutter
	Size   image.Point
	Levels int
}

// A Layout places entries on pages of one size.
type Layout struct {
	PageSize image.Point
	Pages    int
	Places   []Place // by entry
}

func (p Place) levelSize(level int) image.Point {
	return image.Pt(max(1, p.Size.X>>level), max(1, p.Size.Y>>level))
}

func (p Place) levelCorner(level int) image.Point {
	if level == 0 {
		return p.Corner
	}
	// The levels above this one take at most Y - Y>>(level-1) rows, and 3 more each for gutters and rounding.
	return p.Corner.Add(image.Pt(p.Size.X+2*gutter, p.Size.Y-p.Size.Y>>(level-1)+3*(level-1)))
}

func (p Place) blockSize() image.Point {
	size := p.Size
	for level := 1; level < p.Levels; level++ {
		end := p.levelCorner(level).Sub(p.Corner).Add(p.levelSize(level))
		size = image.Pt(max(size.X, end.X), max(size.Y, end.Y))
	}
	return size.Add(image.Pt(2*gutter, 2*gutter))
}

// Pack lays the entries out on as little as it can. No page has a side over maxSide; an image that is too large
// for that is halved until it fits.
func Pack(entries []Entry, maxSide int) Layout {
	places, blocks := make([]Place, len(entries)), make([]image.Point, len(entries))
	var largest image.Point
	area := 0
	for i, entry := range entries {
		for place := (Place{Size: entry.Pixels.Rect.Size(), Levels: 1}); ; place.Size = place.levelSize(1) {
			if entry.Mips {
				place.Levels = bits.Len(uint(max(place.Size.X, place.Size.Y)))
			}
			if places[i], blocks[i] = place, place.blockSize(); max(blocks[i].X, blocks[i].Y) <= maxSide {
				break
			}
		}
		largest = image.Pt(max(largest.X, blocks[i].X), max(largest.Y, blocks[i].Y))
		area += blocks[i].X * blocks[i].Y
	}
	order := make([]int, len(entries))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(blocks[b].Y, blocks[a].Y) })

	// Shelves waste least at some width, so a few are tried, from the widest block to well past a square.
	var best Layout
	widest := min(maxSide, max(largest.X, 2*int(math.Sqrt(float64(area)))))
	const tries = 12
	for try := range tries {
		width := largest.X + (widest-largest.X)*try/(tries-1)
		if l := shelve(places, blocks, order, image.Pt(width, maxSide)); try == 0 || l.cost() < best.cost() {
			best = l
		}
	}
	return best
}

// cost is the memory, with a little added for each page so that one page wins a tie.
func (l Layout) cost() int { return l.PageSize.X * l.PageSize.Y * (20*l.Pages + l.Pages - 1) }

// shelve fills rows with the blocks, tallest first. Short blocks stack up in a column where a row has the height.
func shelve(unplaced []Place, blocks []image.Point, order []int, limit image.Point) Layout {
	l := Layout{Places: slices.Clone(unplaced)}
	var row, column image.Rectangle // what each holds so far
	for _, i := range order {
		block := blocks[i]
		var at image.Point
		switch {
		case l.Pages > 0 && block.X <= column.Dx() && column.Max.Y+block.Y <= row.Max.Y:
			at = image.Pt(column.Min.X, column.Max.Y)
			column.Max.Y += block.Y
		case l.Pages > 0 && row.Max.X+block.X <= limit.X:
			at = image.Pt(row.Max.X, row.Min.Y)
			column, row.Max.X = image.Rectangle{at, at.Add(block)}, at.X+block.X
		default:
			if at.Y = row.Max.Y; l.Pages == 0 || at.Y+block.Y > limit.Y {
				at.Y = 0
				l.Pages++
			}
			row = image.Rectangle{at, at.Add(block)}
			column = row
		}
		l.Places[i].Page, l.Places[i].Corner = l.Pages-1, at.Add(image.Pt(gutter, gutter))
		l.PageSize = image.Pt(max(l.PageSize.X, row.Max.X), max(l.PageSize.Y, row.Max.Y))
	}
	return l
}
