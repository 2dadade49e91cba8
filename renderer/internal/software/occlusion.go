package software

import (
	"image"
	"math"
	"slices"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

const tileSide = 8

// An OcclusionBuffer holds the farthest depth in each tile of a picture, for occlusion culling.
type OcclusionBuffer struct {
	size          image.Point // in pixels
	columns       int
	pixels, tiles []uint32
}

// Read waits for what has been drawn to the bound framebuffer, and reads its depth.
func (o *OcclusionBuffer) Read(size image.Point) {
	if o.size != size {
		o.size, o.columns = size, size.X/tileSide+1
		o.pixels = make([]uint32, size.X*size.Y)
		o.tiles = make([]uint32, o.columns*(size.Y/tileSide+1))
	}
	gl.ReadPixels(0, 0, int32(size.X), int32(size.Y), gl.DEPTH_COMPONENT, gl.UNSIGNED_INT, unsafe.Pointer(&o.pixels[0]))
	clear(o.tiles)
	for y := range size.Y {
		tiles := o.tiles[y/tileSide*o.columns:]
		for x, depth := range o.pixels[y*size.X:][:size.X] {
			if tile := &tiles[uint(x)/tileSide]; depth > *tile {
				*tile = depth
			}
		}
	}
}

// Occludes reports whether all of a box lies behind what was read.
func (o *OcclusionBuffer) Occludes(box scene.Bounds, viewProjection *mgl32.Mat4) bool {
	onScreen := scene.EmptyBounds()
	for _, corner := range box.Corners() {
		clip := viewProjection.Mul4x1(corner.Vec4(1))
		if !(clip[3] > 0) {
			return false
		}
		onScreen.Add(clip.Vec3().Mul(0.5 / clip[3]).Add(mgl32.Vec3{0.5, 0.5, 0.5}))
	}
	tile := func(fraction float32, pixels int) int {
		return int(mgl32.Clamp(fraction*float32(pixels), 0, float32(pixels-1))) / tileSide
	}
	const rounding = 1e-5
	nearest := uint32(float64(mgl32.Clamp(onScreen.Min[2]-rounding, 0, 1)) * math.MaxUint32)
	left, right := tile(onScreen.Min[0], o.size.X), tile(onScreen.Max[0], o.size.X)
	for y := tile(onScreen.Min[1], o.size.Y); y <= tile(onScreen.Max[1], o.size.Y); y++ {
		if slices.Max(o.tiles[y*o.columns:][left:right+1]) >= nearest {
			return false
		}
	}
	return true
}
