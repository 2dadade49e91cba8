package atlas

import (
	"cmp"
	"image"
	"math"
	"math/bits"
	"slices"
)

const (
	gutter = 1
	// maxTextureSide is the texture size that every OpenGL 4.1 device has.
	maxTextureSide = 16384
)

func levelCount(size image.Point, mips bool) int {
	if !mips {
		return 1
	}
	return bits.Len(uint(max(size.X, size.Y)))
}

func levelSize(size image.Point, level int) image.Point {
	return image.Pt(max(1, size.X>>level), max(1, size.Y>>level))
}

// levelOffset returns where a level lies from the top level's corner.
func levelOffset(size image.Point, level int) image.Point {
	if level == 0 {
		return image.Point{}
	}
	// The levels above this one take at most Y - Y>>(level-1) rows, and 3 more each for gutters and rounding.
	return image.Pt(size.X+2*gutter, size.Y-size.Y>>(level-1)+3*(level-1))
}

// blockSize returns the room that an image takes with its levels and gutters.
func blockSize(size image.Point, mips bool) image.Point {
	block := size
	for level := 1; level < levelCount(size, mips); level++ {
		end := levelOffset(size, level).Add(levelSize(size, level))
		block = image.Pt(max(block.X, end.X), max(block.Y, end.Y))
	}
	return block.Add(image.Pt(2*gutter, 2*gutter))
}

func fitsAPage(size image.Point, mips bool) bool {
	block := blockSize(size, mips)
	return max(block.X, block.Y) <= maxTextureSide
}

func area(size image.Point) int { return size.X * size.Y }

// A packing places blocks on pages.
type packing struct {
	pageSizes []image.Point
	spots     []spot // by block
}

type spot struct {
	page   int
	corner image.Point
}

func (p packing) texels() (total int) {
	for _, size := range p.pageSizes {
		total += area(size)
	}
	return total
}

// pack lays blocks out on few pages, and then on few texels. No page has a side over maxSide, unless a block has. The size of the
// result does not depend on the order of the blocks.
func pack(blocks []image.Point, maxSide int) packing {
	order := make([]int, len(blocks))
	widestBlock, texels := 0, 0
	for i, block := range blocks {
		order[i] = i
		widestBlock = max(widestBlock, block.X)
		texels += area(block)
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(blocks[b].Y-blocks[a].Y, blocks[b].X-blocks[a].X)
	})

	// Shelves waste least at some width, so a few are tried, from the widest block to well past a square.
	var best packing
	widestPage := max(widestBlock, min(maxSide, 2*int(math.Sqrt(float64(texels)))))
	const tries = 12
	for try := range tries {
		width := widestBlock + (widestPage-widestBlock)*try/(tries-1)
		p := packShelves(blocks, order, image.Pt(width, maxSide))
		if try == 0 || cmp.Or(len(p.pageSizes)-len(best.pageSizes), p.texels()-best.texels()) < 0 {
			best = p
		}
	}
	return best
}

// packShelves fills rows with the blocks, tallest first. Short blocks stack up in a column where a row has the height.
func packShelves(blocks []image.Point, order []int, limit image.Point) packing {
	p := packing{spots: make([]spot, len(blocks))}
	var shelf, column image.Rectangle // what each holds so far
	for _, i := range order {
		block, begun := blocks[i], len(p.pageSizes) > 0
		var at image.Point
		switch {
		case begun && block.X <= column.Dx() && column.Max.Y+block.Y <= shelf.Max.Y:
			at = image.Pt(column.Min.X, column.Max.Y)
			column.Max.Y += block.Y
		case begun && shelf.Max.X+block.X <= limit.X:
			at = image.Pt(shelf.Max.X, shelf.Min.Y)
			column = image.Rectangle{at, at.Add(block)}
			shelf.Max.X = column.Max.X
		default:
			at.Y = shelf.Max.Y
			if !begun || at.Y+block.Y > limit.Y {
				at.Y = 0
				p.pageSizes = append(p.pageSizes, image.Point{})
			}
			shelf = image.Rectangle{at, at.Add(block)}
			column = shelf
		}
		page := len(p.pageSizes) - 1
		p.spots[i] = spot{page, at}
		p.pageSizes[page] = image.Pt(max(p.pageSizes[page].X, shelf.Max.X), max(p.pageSizes[page].Y, shelf.Max.Y))
	}
	return p
}

// A freeList holds the vacant rectangles of a page.
type freeList []image.Rectangle

// take cuts a block out of the smallest rectangle that holds it, as a guillotine would.
func (f *freeList) take(block image.Point) (corner image.Point, found bool) {
	best := -1
	for i, free := range *f {
		if block.X <= free.Dx() && block.Y <= free.Dy() && (best < 0 || area(free.Size()) < area((*f)[best].Size())) {
			best = i
		}
	}
	if best < 0 {
		return image.Point{}, false
	}
	free := (*f)[best]
	end := free.Min.Add(block)
	*f = slices.Delete(*f, best, best+1)
	for _, rest := range []image.Rectangle{image.Rect(end.X, free.Min.Y, free.Max.X, end.Y), image.Rect(free.Min.X, end.Y, free.Max.X, free.Max.Y)} {
		if !rest.Empty() {
			*f = append(*f, rest)
		}
	}
	return free.Min, true
}
