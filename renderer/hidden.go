package renderer

import (
	"image"
	"math"
	"slices"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A two-sided mesh may show its inside through a hole, so its clusters that face away cannot simply be left out. In
// software, where reading the depth back costs little, they are held against what the other clusters have covered.

// A back is such a cluster: its indices, and its box in the viewer's space.
type back struct {
	first, count int
	box          scene.Bounds
}

const depthTileSide = 8

// depthTiles holds the farthest depth in each square of a picture.
type depthTiles struct {
	size          image.Point // in pixels
	across        int
	pixels, tiles []uint32
}

// farthest waits for what has been drawn, and reads its depth.
func (t *Target) farthest() *depthTiles {
	d := &t.depths
	if d.pixels == nil {
		d.size, d.across, d.pixels = t.size, t.size.X/depthTileSide+1, make([]uint32, t.size.X*t.size.Y)
		d.tiles = make([]uint32, d.across*(t.size.Y/depthTileSide+1))
	}
	gl.ReadPixels(0, 0, int32(t.size.X), int32(t.size.Y), gl.DEPTH_COMPONENT, gl.UNSIGNED_INT, unsafe.Pointer(&d.pixels[0]))
	clear(d.tiles)
	for y := range t.size.Y {
		tiles := d.tiles[y/depthTileSide*d.across:]
		for x, depth := range d.pixels[y*t.size.X:][:t.size.X] {
			if tile := &tiles[uint(x)/depthTileSide]; depth > *tile {
				*tile = depth
			}
		}
	}
	return d
}

// hide reports whether all of a box lies behind what is drawn.
func (d *depthTiles) hide(box scene.Bounds, viewProjection *mgl32.Mat4) bool {
	onScreen := scene.EmptyBounds()
	for _, corner := range box.Corners() {
		p := viewProjection.Mul4x1(corner.Vec4(1))
		if !(p[3] > 0) {
			return false
		}
		onScreen.Add(p.Vec3().Mul(0.5 / p[3]).Add(mgl32.Vec3{0.5, 0.5, 0.5}))
	}
	tile := func(share float32, pixels int) int {
		return int(mgl32.Clamp(share*float32(pixels), 0, float32(pixels-1))) / depthTileSide
	}
	const rounding = 1e-5
	nearest := uint32(float64(mgl32.Clamp(onScreen.Min[2]-rounding, 0, 1)) * math.MaxUint32)
	for y := tile(onScreen.Min[1], d.size.Y); y <= tile(onScreen.Max[1], d.size.Y); y++ {
		if row := d.tiles[y*d.across:]; slices.Max(row[tile(onScreen.Min[0], d.size.X):tile(onScreen.Max[0], d.size.X)+1]) >= nearest {
			return false
		}
	}
	return true
}

// unhiddenBacks returns the ranges of those that may show.
func (l *drawList) unhiddenBacks(depths *depthTiles, viewProjection *mgl32.Mat4) ranges {
	shown := ranges{first: len(l.counts)}
	for _, b := range l.backs {
		if !depths.hide(b.box, viewProjection) {
			l.extend(&shown, b.first, b.count)
		}
	}
	return shown
}
