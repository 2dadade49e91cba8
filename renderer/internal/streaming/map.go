// Package streaming keeps in the atlas only those mip levels of a large map that some picture has needed. A map is
// decoded on another goroutine each time that it needs finer ones, and its pixels are dropped once they are uploaded.
package streaming

import (
	"errors"
	"image"
	"math"
	"math/bits"

	"plinth/renderer/internal/atlas"
	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

// noLevel is coarser than any.
const noLevel = math.MaxInt

// maxSharedTexels bounds a map that shares a page. A larger one would take too long to copy when the page is repacked.
const maxSharedTexels = 1024 * 1024

// A Map is one large image in the atlas. All the models that have the image share it.
type Map struct {
	// Err says why it could not be decoded.
	Err error

	identity
	stream *scene.ImageStream
	file   fileKey
	users  int

	region *atlas.Region
	// The top levels that the region was made for, and that is needed.
	level, wanted int
	load          *load
	// previous is an earlier version of the same file, which shows until this one has a region.
	previous *Map
}

type identity struct {
	digest  uint64
	options atlas.Options
}

type fileKey struct{ name, source string }

// Region returns what there is to show of it, which is nil at first. A nil map has none.
func (m *Map) Region() *atlas.Region {
	switch {
	case m == nil:
		return nil
	case m.region == nil:
		return m.previous.Region()
	}
	return m.region
}

// Need asks for the levels that a filter reads whose footprint, in texels of the whole image, is at least that wide.
func (m *Map) Need(footprint float32) {
	level, size := 0, m.stream.Size
	if m.options.Mips && footprint >= 2 {
		level = bits.Len(uint(min(footprint, float32(max(size.X, size.Y))))) - 1
	}
	m.wanted = min(m.wanted, level)
}

// Whole reports whether it has all the levels that it will ever have.
func (m *Map) Whole() bool {
	return m.level == 0 || m.Err != nil || m.region != nil && m.region.Dropped > 0
}

// retry lets it have the levels that memory was short for, which may since have been freed.
func (m *Map) retry() {
	if errors.Is(m.Err, gpu.ErrOutOfMemory) {
		m.Err = nil
	}
	if m.region != nil {
		m.level += m.region.Dropped
		m.region.Dropped = 0
	}
}

func (m *Map) lacksLevels() bool { return m.wanted < m.level && !m.Whole() }

func (m *Map) shapeAt(level int) atlas.Shape {
	shape := atlas.Shape{Size: m.stream.Size, Mips: m.options.Mips}.Level(level)
	shape.Apart = texels(shape.Size) > maxSharedTexels
	return shape
}

func texels(size image.Point) int { return size.X * size.Y }
