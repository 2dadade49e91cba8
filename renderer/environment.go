package renderer

import (
	"image"
	"sync"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/gpu"
	"plinth/renderer/internal/ibl"
	"plinth/scene"
)

// maxBackgroundSide is a size of texture that any device of OpenGL 4.1 has.
const maxBackgroundSide = 4096

var (
	directionalAlbedos = sync.OnceValue(ibl.DirectionalAlbedos)
	// evenEnvironment gives ambient light that has no panorama its directions to cast shadows from.
	evenEnvironment = sync.OnceValue(func() *ibl.Environment {
		return ibl.New(&scene.Panorama{Width: 1, Height: 1, Radiance: []mgl32.Vec3{{1, 1, 1}}})
	})
)

// Prefilter convolves a panorama ahead of time, for its Prefiltered field. It needs no context. The result holds for this
// version of the renderer only.
func Prefilter(panorama scene.Panorama) ([]byte, error) {
	if err := checkEnvironment(&panorama); err != nil {
		return nil, err
	}
	panorama.Prefiltered = nil
	return ibl.New(&panorama).Convolved(), nil
}

type filteredPanorama struct {
	panorama *scene.Panorama
	filtered *ibl.Environment
}

// An environmentCache has the latest panorama on the GPU. Each part is made when a frame first needs it.
type environmentCache struct {
	filteredPanorama
	// previous spares prefiltering again where two views take turns.
	previous filteredPanorama

	levels, background, albedos gpu.Texture
}

func (c *environmentCache) release() {
	c.levels.Release()
	c.background.Release()
	c.albedos.Release()
}

// bind returns the panorama as it is prefiltered.
func (c *environmentCache) bind(panorama *scene.Panorama) *ibl.Environment {
	if c.panorama != panorama {
		c.levels.Release()
		c.background.Release()
		c.filteredPanorama, c.previous = c.previous, c.filteredPanorama
		if c.panorama != panorama {
			c.panorama, c.filtered = panorama, ibl.New(panorama)
		}
		c.levels = gpu.NewFloatTexture(c.filtered.Size, gl.RGBA32F, gl.RGBA, &c.filtered.Texels[0][0])
	}
	c.levels.Bind(gpu.EnvironmentUnit)
	return c.filtered
}

// bindBackground comes after bind.
func (c *environmentCache) bindBackground() {
	if c.background.ID == 0 {
		sharp := ibl.Reduce(c.panorama, maxBackgroundSide)
		c.background = gpu.NewFloatTexture(image.Pt(sharp.Width, sharp.Height), gl.RGB32F, gl.RGB, &sharp.Radiance[0][0])
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.REPEAT)
	}
	c.background.Bind(gpu.PanoramaUnit)
}

func (c *environmentCache) bindAlbedos() {
	if c.albedos.ID == 0 {
		c.albedos = gpu.NewFloatTexture(image.Pt(ibl.AlbedoSide, ibl.AlbedoSide), gl.RGBA32F, gl.RGBA, &directionalAlbedos()[0][0])
	}
	c.albedos.Bind(gpu.AlbedosUnit)
}
