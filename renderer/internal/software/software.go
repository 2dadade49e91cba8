// Package software holds what serves only software rasterisers, such as Mesa's llvmpipe. There a pixel costs far more
// than on a GPU, and reading a buffer back costs little. None of it changes a picture.
//
// renderer/software.go is its one user, and puts its passes into the frame.
package software

import (
	"image"
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

// IsRasteriser reports whether a GL_RENDERER string names a software rasteriser.
func IsRasteriser(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "llvmpipe") || strings.Contains(name, "softpipe") || strings.Contains(name, "software")
}

// pixelsPerTriangle is how many covered pixels cost as much to shade as a triangle does to draw twice.
const pixelsPerTriangle = 24

// DepthPrepassLimit returns the number of triangles below which a depth prepass pays.
func DepthPrepassLimit(size image.Point) int { return size.X * size.Y / pixelsPerTriangle }

// DeferredThreshold returns the number of triangles above which deferred lighting pays. Eight pixels are shaded at
// once, also for a triangle that covers one.
func DeferredThreshold(size image.Point) int { return 3 * DepthPrepassLimit(size) }

// Buffers is what a render target keeps for these passes. Each part is made when it is first used.
type Buffers struct {
	Backdrop  BackdropCache
	Occlusion OcclusionBuffer
	Normals   gpu.Framebuffer
}

// BindNormals draws to a G-buffer of normals from then on, with the target's own depth.
func (b *Buffers) BindNormals(target *gpu.Framebuffer) error {
	if err := b.Normals.Ensure(gpu.FramebufferSpec{Size: target.Size, Format: gl.RGBA16, SharedDepth: target.DepthBuffer}); err != nil {
		target.Bind()
		return err
	}
	b.Normals.Bind()
	return nil
}

// Release frees the buffers.
func (b *Buffers) Release() {
	b.Backdrop.image.Release()
	b.Normals.Release()
	*b = Buffers{}
}

// A BackdropKey is all that a backdrop without its shadow depends on.
type BackdropKey struct {
	Grid, LightPool bool
	Solid           mgl32.Vec4
	Camera          scene.Camera
	Floor           scene.Floor
}

// A BackdropCache keeps the backdrop while the camera stands still, since the grid costs as much as a character.
type BackdropCache struct {
	image gpu.Framebuffer
	key   BackdropKey // of the latest frame
	seen  bool        // there has been a frame
	kept  bool        // the image has its backdrop
}

// CopyTo fills a target without multisampling, and binds it. A backdrop is kept only once it has come twice,
// which that of a lone picture or of a moving camera never does. Until then it is drawn.
func (c *BackdropCache) CopyTo(target *gpu.Framebuffer, key BackdropKey, draw func()) error {
	if !c.seen || c.key != key {
		c.key, c.seen, c.kept = key, true, false
		target.Bind()
		draw()
		return nil
	}
	defer target.Bind()
	if !c.kept {
		if err := c.image.Ensure(gpu.FramebufferSpec{Size: target.Size, Format: target.Format}); err != nil {
			return err
		}
		c.kept = true
		c.image.Bind()
		draw()
	}
	c.image.CopyColorTo(target, target.Bounds())
	return nil
}
