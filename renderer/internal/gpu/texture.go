package gpu

import (
	"image"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// A Unit is a texture unit. OpenGL 4.1 promises 16 to a shader stage.
type Unit uint32

// The units of all the shaders.
const (
	// ImageUnit has a pass's input. Textures are also bound to it to be made and written.
	ImageUnit Unit = iota
	CubeUnit
	MatricesUnit
	PartsUnit
	TargetsUnit
	MaterialsUnit
	BindingsUnit
	TintsUnit
	// FirstPageUnit has the atlas page of the diffuse maps, and the next four those of the other kinds.
	FirstPageUnit
)

// The units of the lighting. No one shader has more than 16 of all these.
const (
	LobePageUnit = FirstPageUnit + 5 + iota
	LobesUnit
	EnvironmentUnit
	AlbedosUnit
	PanoramaUnit
	ShadowMapsUnit
	OcclusionUnit
	RadianceUnit
	BehindUnit
	OddLayersUnit
	EvenLayersUnit
)

// samplerUnits gives each sampler uniform its unit, as GLSL 4.10 cannot.
var samplerUnits = map[string]Unit{
	"uImage": ImageUnit, "uShadow": ImageUnit, "uTex": ImageUnit, "uCube": CubeUnit,
	"uMatrices": MatricesUnit, "uParts": PartsUnit, "uTargets": TargetsUnit, "uMaterials": MaterialsUnit,
	"uBindings": BindingsUnit, "uTints": TintsUnit,
	"uDiffusePage": FirstPageUnit, "uNormalPage": FirstPageUnit + 1, "uSpecularPage": FirstPageUnit + 2,
	"uEmissionPage": FirstPageUnit + 3, "uLightPage": FirstPageUnit + 4,
	"uLobePage": LobePageUnit, "uLobes": LobesUnit, "uEnvironment": EnvironmentUnit, "uAlbedos": AlbedosUnit, "uPanorama": PanoramaUnit,
	"uShadowMaps": ShadowMapsUnit, "uOcclusion": OcclusionUnit, "uRadiance": RadianceUnit, "uBehind": BehindUnit,
	"uOddLayers": OddLayersUnit, "uEvenLayers": EvenLayersUnit,
}

// Bind binds a texture to the unit, which becomes the active one.
func (u Unit) Bind(target, texture uint32) {
	gl.ActiveTexture(gl.TEXTURE0 + uint32(u))
	gl.BindTexture(target, texture)
}

// A Texture is a 2D texture of one level, with a bilinear filter and clamped edges.
type Texture struct {
	ID   uint32
	Size image.Point
}

// NewTexture leaves the texels undefined. The caller checks Error.
func NewTexture(size image.Point, format int32) Texture {
	return newTexture(size, format, gl.RGBA, gl.UNSIGNED_BYTE, nil)
}

// NewFloatTexture copies tightly packed floats, from the first, and leaves the texture bound. With nil they are undefined.
func NewFloatTexture(size image.Point, format int32, channels uint32, first *float32) Texture {
	return newTexture(size, format, channels, gl.FLOAT, unsafe.Pointer(first))
}

func newTexture(size image.Point, format int32, channels, kind uint32, pixels unsafe.Pointer) Texture {
	t := Texture{ID: generate(gl.GenTextures), Size: size}
	t.Bind(ImageUnit)
	gl.TexImage2D(gl.TEXTURE_2D, 0, format, int32(size.X), int32(size.Y), 0, channels, kind, pixels)
	setBilinearClamped(gl.TEXTURE_2D)
	return t
}

// GenerateMips binds the texture to a unit, and gives it mip levels and a trilinear filter.
func (t Texture) GenerateMips(unit Unit) {
	t.Bind(unit)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR)
	gl.GenerateMipmap(gl.TEXTURE_2D)
}

func setBilinearClamped(target uint32) {
	gl.TexParameteri(target, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
	gl.TexParameteri(target, gl.TEXTURE_MAG_FILTER, gl.LINEAR)
	gl.TexParameteri(target, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE)
	gl.TexParameteri(target, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE)
}

// Bind binds the texture to a unit.
func (t Texture) Bind(unit Unit) { unit.Bind(gl.TEXTURE_2D, t.ID) }

// Write copies tightly packed bytes, whose channels are gl.RGBA or gl.RED, into an area.
func (t Texture) Write(area image.Rectangle, channels uint32, pixels []byte) {
	t.Bind(ImageUnit)
	gl.TexSubImage2D(gl.TEXTURE_2D, 0, int32(area.Min.X), int32(area.Min.Y), int32(area.Dx()), int32(area.Dy()),
		channels, gl.UNSIGNED_BYTE, gl.Ptr(&pixels[0]))
}

// WhileAttached runs a function with the texture as the framebuffer, and then binds the one from before.
func (t Texture) WhileAttached(run func()) {
	drawn, read := Integer(gl.DRAW_FRAMEBUFFER_BINDING), Integer(gl.READ_FRAMEBUFFER_BINDING)
	framebuffer := generate(gl.GenFramebuffers)
	gl.BindFramebuffer(gl.FRAMEBUFFER, framebuffer)
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, t.ID, 0)
	gl.Disable(gl.SCISSOR_TEST)
	run()
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, uint32(drawn))
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, uint32(read))
	remove(gl.DeleteFramebuffers, framebuffer)
}

// CopyFromFramebuffer copies an area of the bound framebuffer into the texture.
func (t Texture) CopyFromFramebuffer(from image.Rectangle, to image.Point) {
	t.Bind(ImageUnit)
	gl.CopyTexSubImage2D(gl.TEXTURE_2D, 0, int32(to.X), int32(to.Y), int32(from.Min.X), int32(from.Min.Y), int32(from.Dx()), int32(from.Dy()))
}

// Release frees the texture.
func (t *Texture) Release() {
	remove(gl.DeleteTextures, t.ID)
	*t = Texture{}
}

// A CubeMap is a cube texture with mip levels. Its zero value samples as black.
type CubeMap uint32

// NewCubeMap takes six faces in a row: -X, +Z, +X, -Z, -Y and +Y.
func NewCubeMap(strip *image.NRGBA) CubeMap {
	cube, side := CubeMap(generate(gl.GenTextures)), strip.Rect.Dy()
	cube.Bind()
	setBilinearClamped(gl.TEXTURE_CUBE_MAP)
	gl.PixelStorei(gl.UNPACK_ROW_LENGTH, int32(6*side))
	for i, face := range []uint32{
		gl.TEXTURE_CUBE_MAP_NEGATIVE_X, gl.TEXTURE_CUBE_MAP_POSITIVE_Z, gl.TEXTURE_CUBE_MAP_POSITIVE_X,
		gl.TEXTURE_CUBE_MAP_NEGATIVE_Z, gl.TEXTURE_CUBE_MAP_NEGATIVE_Y, gl.TEXTURE_CUBE_MAP_POSITIVE_Y,
	} {
		gl.TexImage2D(face, 0, gl.RGBA8, int32(side), int32(side), 0, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(strip.Pix[4*i*side:]))
	}
	gl.PixelStorei(gl.UNPACK_ROW_LENGTH, 0)
	gl.TexParameteri(gl.TEXTURE_CUBE_MAP, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR)
	gl.GenerateMipmap(gl.TEXTURE_CUBE_MAP)
	gl.Enable(gl.TEXTURE_CUBE_MAP_SEAMLESS)
	return cube
}

// Bind binds the texture to CubeUnit.
func (c CubeMap) Bind() { CubeUnit.Bind(gl.TEXTURE_CUBE_MAP, uint32(c)) }

// Release frees the texture.
func (c *CubeMap) Release() {
	remove(gl.DeleteTextures, uint32(*c))
	*c = 0
}
