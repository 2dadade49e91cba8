package atlas

import (
	"cmp"
	"errors"
	"image"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"

	"plinth/renderer/internal/gpu"
)

// A Shape is the room that an image asks for.
type Shape struct {
	Size image.Point
	Mips bool
	// Apart gives it a page of its own, so that no other is copied to make room for it.
	Apart bool
}

// Level returns the shape without that many top levels, and without any more that no page could hold.
func (s Shape) Level(level int) Shape {
	s.Size = levelSize(s.Size, level)
	for !fitsAPage(s.Size, s.Mips) {
		s.Size = levelSize(s.Size, 1)
	}
	return s
}

// Reserve returns an empty region for each shape. While memory is short, the largest lose their top level.
func (a *Atlas) Reserve(wanted []Shape) ([]*Region, error) {
	shapes, dropped := slices.Clone(wanted), make([]int, len(wanted))
	for {
		regions := make([]*Region, len(shapes))
		for i, shape := range shapes {
			block := image.Rectangle{Max: blockSize(shape.Size, shape.Mips)}
			regions[i] = &Region{Size: shape.Size, Levels: levelCount(shape.Size, shape.Mips), Dropped: dropped[i], block: block, apart: shape.Apart}
		}
		err := a.allocate(regions)
		if err == nil {
			return regions, nil
		}
		a.Remove(regions)
		gl.Finish() // the driver frees a deleted texture only once it has done with it
		if !errors.Is(err, gpu.ErrOutOfMemory) || !dropTopLevels(shapes, dropped) {
			return nil, err
		}
	}
}

// dropTopLevels halves the largest shapes, until a quarter of the texels are saved. It reports whether any could be.
func dropTopLevels(shapes []Shape, dropped []int) bool {
	total := 0
	for _, shape := range shapes {
		total += area(shape.Size)
	}
	saved := 0
	for 4*saved < total {
		largest := slices.MaxFunc(shapes, func(a, b Shape) int { return cmp.Compare(area(a.Size), area(b.Size)) })
		if area(largest.Size) == 1 {
			break
		}
		i := slices.Index(shapes, largest)
		shapes[i] = largest.Level(1)
		dropped[i]++
		saved += area(largest.Size) - area(shapes[i].Size)
	}
	return saved > 0
}

// stepTexels are copied in about a millisecond.
const stepTexels = 1 << 19

// A Fill copies images to their regions, in steps between which the regions may move.
type Fill struct {
	pieces []piece
}

type piece struct {
	region *Region
	tile   // its offset is from the region's corner
}

// Add queues a chain, without the top levels that its region has no room for.
func (f *Fill) Add(region *Region, chain *MipChain) {
	for area(chain.Size()) > area(region.Size) {
		chain = chain.withoutTopLevel()
	}
	for i, level := range chain.levels {
		for _, t := range level.tiles {
			f.pieces = append(f.pieces, piece{region, tile{t.offset.Add(levelOffset(region.Size, i)), t.pixels}})
		}
	}
}

// Done reports whether all that was added is on the pages.
func (f *Fill) Done() bool { return len(f.pieces) == 0 }

// Step copies the next few rows.
func (f *Fill) Step() {
	for sent := 0; sent < stepTexels && !f.Done(); {
		p := &f.pieces[0]
		band := p.pixels.Rect
		band.Max.Y = min(band.Max.Y, band.Min.Y+max(1, stepTexels/band.Dx()))
		p.region.Page.Write(band.Add(p.region.Corner()).Add(p.offset), gl.RGBA, p.pixels.Pix)
		sent += area(band.Size())
		if band == p.pixels.Rect {
			*p = piece{}
			f.pieces = f.pieces[1:]
			continue
		}
		rest := p.pixels.Rect
		rest.Min.Y = band.Max.Y
		p.pixels = &image.NRGBA{Pix: p.pixels.Pix[band.Dy()*p.pixels.Stride:], Stride: p.pixels.Stride, Rect: rest}
	}
}
