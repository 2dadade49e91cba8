package renderer

import (
	"errors"
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/atlas"
	"plinth/scene"
)

// A Sheet is a flat picture of one of a model's maps, with meshes laid out over it, or of a page of its atlas.
type Sheet struct {
	// Map gives the image, which may be absent, and how the meshes lie on it.
	Map scene.Map
	// Page, unless it is scene.None, shows that page instead.
	Page    int
	Channel Channel
	// Center is the texture coordinate at the picture's middle, and Reach how far it is from there to the edges.
	Center, Reach mgl32.Vec2
}

// A Channel is the part of an image that a sheet shows.
type Channel uint8

// The channels. One alone is shown in grey.
const (
	AllChannels Channel = iota
	RedChannel
	GreenChannel
	BlueChannel
	AlphaChannel
)

// DrawSheet replaces the target's picture. The meshes' edges are drawn over it.
func (r *Renderer) DrawSheet(target *Target, m *Model, sheet Sheet, meshes []int) error {
	r.err = nil
	gl.Disable(gl.SCISSOR_TEST)
	target.begin()
	window := mgl32.Vec4{sheet.Center[0], sheet.Center[1], sheet.Reach[0], sheet.Reach[1]}
	if p, ok := r.use(programKey{"screen.vert.glsl", "sheet.frag.glsl", 0}); ok {
		sheet.Map.Nearest = true
		place, beyond := m.recordOf(&sheet.Map).place, float32(0.16)
		if sheet.Page != scene.None {
			place, beyond = placeOf(atlas.Place{Page: sheet.Page, Size: m.atlas.PageSize, Levels: 1}, &scene.Map{Nearest: true, WrapU: scene.Clamp, WrapV: scene.Clamp}), 0
		}
		m.bindTextures(&scene.MaterialState{})
		m.setAtlasTexel(p)
		gl.Uniform4ui(p.uniform("uPlace"), place[0], place[1], place[2], place[3])
		gl.Uniform1i(p.uniform("uChannel"), int32(sheet.Channel))
		gl.Uniform1f(p.uniform("uBeyond"), beyond)
		p.setVec4("uWindow", window)
		r.coverPicture()
	}
	if p, ok := r.use(programKey{"sheet.vert.glsl", "colored.frag.glsl", 0}); ok && len(meshes) > 0 {
		transform := mgl32.Ident3()
		if sheet.Map.Transform != nil {
			transform = *sheet.Map.Transform
		}
		gl.BindVertexArray(m.array)
		m.needUVs(sheet.Map.UVSet)
		gl.UniformMatrix3fv(p.uniform("uTransform"), 1, false, &transform[0])
		gl.Uniform1i(p.uniform("uWhich"), int32(sheet.Map.UVSet))
		p.setVec4("uWindow", window)
		setBlendAndDepth(&translucentPass)
		gl.Disable(gl.DEPTH_TEST)
		gl.PolygonMode(gl.FRONT_AND_BACK, gl.LINE)
		// White lines, over a shadow a pixel away, show on any image.
		for i, color := range []mgl32.Vec4{{0, 0, 0, 0.25}, {1, 1, 1, 0.4}} {
			gl.Uniform2f(p.uniform("uNudge"), float32(2-2*i)/float32(target.size.X), float32(2*i-2)/float32(target.size.Y))
			p.setVec4("uPlain", color)
			for _, index := range meshes {
				if mesh := &m.source.Meshes[index]; sheet.Map.UVSet < len(mesh.UVs) {
					gl.DrawElementsWithOffset(primitiveModes[mesh.Primitive], int32(len(mesh.Indices)), gl.UNSIGNED_INT, uintptr(4*m.meshes[index].firstIndex))
				}
			}
		}
		gl.PolygonMode(gl.FRONT_AND_BACK, gl.FILL)
	}
	target.resolve()
	return errors.Join(r.err, glError("drawing a texture"))
}

// Storage tells what a model takes up on the graphics card.
type Storage struct {
	GeometryBytes, TextureBytes int
	Pages                       int
	PageSize                    image.Point
}

// Storage counts what has been uploaded so far.
func (m *Model) Storage() Storage {
	s := Storage{GeometryBytes: m.bufferBytes + m.targets*sizeOf[mgl32.Vec3](), Pages: m.atlas.Pages, PageSize: m.atlas.PageSize}
	s.TextureBytes = 4 * s.PageSize.X * s.PageSize.Y * s.Pages
	if m.page != 0 {
		s.TextureBytes *= 2
	}
	for i := range m.cubes {
		s.TextureBytes += len(m.source.Game.Reflections[i].Image.Pixels.Pix) * 4 / 3 // with its mip levels
	}
	return s
}

// Tile returns where an image lies in the atlas, at its full size. The rectangle is empty for one that is not there.
func (m *Model) Tile(picture *scene.Image) (page int, texels image.Rectangle) {
	place := m.places[picture]
	return place.Page, image.Rectangle{Min: place.Corner, Max: place.Corner.Add(place.Size)}
}
