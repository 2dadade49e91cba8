package renderer

import (
	"errors"
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/atlas"
	"plinth/renderer/internal/geometry"
	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

// A Sheet is a flat picture of one of a model's maps, with meshes laid out over it, or of an atlas page that has some.
type Sheet struct {
	// Map gives the image, which may be absent, and how the meshes lie on it.
	Map scene.Map
	// Page, unless it is scene.None, shows that page instead, as Model.Storage counts them.
	Page    int
	Channel Channel
	// Center is the texture coordinate at the picture's middle, and Reach the half extent from there to the edges.
	Center, Reach mgl32.Vec2
	// Progressive is Frame's, but the sheet requests its levels itself.
	Progressive bool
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

var uvLayoutProgram = gpu.ProgramKey{Vertex: "sheet.vert.glsl", Fragment: "colored.frag.glsl"}

// DrawSheet replaces the target's picture. The meshes' edges are drawn over it.
func (r *Renderer) DrawSheet(target *Target, m *Model, sheet Sheet, meshes []int) (err error) {
	if err := r.requestSheetImage(target.Size(), m, &sheet); err != nil {
		return err
	}
	gl.Disable(gl.SCISSOR_TEST)
	target.framebuffer.BindAndClear()
	r.drawSheetImage(m, &sheet)
	if len(meshes) > 0 {
		err = r.drawUVLayout(target.Size(), m, &sheet, meshes)
	}
	target.framebuffer.Resolve()
	return errors.Join(err, r.programs.TakeError(), gpu.Error("drawing a texture"))
}

func (r *Renderer) requestSheetImage(size image.Point, m *Model, sheet *Sheet) error {
	streamed := m.images.streamed[sheet.Map.Image]
	if streamed == nil || sheet.Page != scene.None {
		return nil
	}
	texels := sheet.Map.Image.Size()
	footprint := 2 * min(sheet.Reach[0]*float32(texels.X)/float32(size.X), sheet.Reach[1]*float32(texels.Y)/float32(size.Y))
	if sheet.Map.NoMips {
		footprint = 0
	}
	streamed.Need(footprint)
	if sheet.Progressive {
		return nil
	}
	return r.streamer.Finish()
}

func (s *Sheet) window() mgl32.Vec4 { return s.Center.Vec4(s.Reach[0], s.Reach[1]) }

func (r *Renderer) drawSheetImage(m *Model, sheet *Sheet) {
	program := r.programs.Use(fullscreenProgram("sheet.frag.glsl", 0))
	if program == nil {
		return
	}
	var page *atlas.Page
	var packed [4]uint32
	var outsideOpacity float32
	if sheet.Page != scene.None {
		page = m.page(sheet.Page)
		packed = packRegion(image.Point{}, m.PageSize(sheet.Page), 1, &scene.Map{Nearest: true, WrapU: scene.Clamp, WrapV: scene.Clamp})
	} else {
		outsideOpacity = 0.16
		if region := m.images.regionOf(sheet.Map.Image); region != nil {
			sharp := sheet.Map
			sharp.Nearest = true
			page, packed = region.Page, newMapRecord(&sharp, region).region
		}
	}
	bindPage(program, scene.DiffuseMap, page)
	gl.Uniform4ui(program.Location("uRegion"), packed[0], packed[1], packed[2], packed[3])
	program.SetInt("uChannel", int(sheet.Channel))
	program.SetFloat("uOutsideOpacity", outsideOpacity)
	program.SetVec4("uWindow", sheet.window())
	r.drawFullscreen(gpu.Replace)
}

// layoutOpacity fades the edges of a mesh that are so short on the sheet that together they would hide the image.
func layoutOpacity(mesh *scene.Mesh, uvSet int, toPixels mgl32.Mat2) float32 {
	const samples, clearLength, faintest = 64, 24, 0.15
	uvs := mesh.UVs[uvSet]
	triangles := len(mesh.Indices) / 3
	if mesh.Primitive != scene.Triangles || triangles < samples || len(uvs) == 0 {
		return 1
	}
	var length float32
	for i := range samples {
		corners := mesh.Indices[3*(i*triangles/samples):]
		edge := uvs[corners[i%3]].Sub(uvs[corners[(i+1)%3]])
		length += toPixels.Mul2x1(edge).Len() / samples
	}
	return mgl32.Clamp(length/clearLength, faintest, 1)
}

func (r *Renderer) drawUVLayout(size image.Point, m *Model, sheet *Sheet, meshes []int) error {
	if err := m.geometry.Pool.Require(geometry.UV0 + geometry.Attribute(sheet.Map.UVSet)); err != nil {
		return err
	}
	program := r.programs.Use(uvLayoutProgram)
	if program == nil {
		return nil
	}
	transform := mgl32.Ident3()
	if sheet.Map.Transform != nil {
		transform = *sheet.Map.Transform
	}
	program.SetMat3("uTransform", transform)
	program.SetInt("uUVSet", sheet.Map.UVSet)
	program.SetVec4("uWindow", sheet.window())
	m.geometry.Pool.Bind()
	gpu.Translucent.WithDepthFunc(gl.ALWAYS).Set()
	gl.Disable(gl.CULL_FACE)
	gl.PolygonMode(gl.FRONT_AND_BACK, gl.LINE)
	toPixels := mgl32.Diag2(mgl32.Vec2{float32(size.X) / (2 * sheet.Reach[0]), float32(size.Y) / (2 * sheet.Reach[1])}).Mul2(transform.Mat2())
	// White lines, over a shadow a pixel away, show on any image.
	for i, color := range []mgl32.Vec4{{0, 0, 0, 0.25}, {1, 1, 1, 0.4}} {
		program.SetVec2("uOffset", float32(2-2*i)/float32(size.X), float32(2*i-2)/float32(size.Y))
		for _, index := range meshes {
			if mesh := &m.source.Meshes[index]; sheet.Map.UVSet < len(mesh.UVs) {
				opacity := layoutOpacity(mesh, sheet.Map.UVSet, toPixels)
				program.SetVec4("uFlatColor", color.Vec3().Vec4(color[3]*opacity))
				offset := uintptr(4 * m.geometry.SlotOfMesh(index).FirstIndex)
				gl.DrawElementsWithOffset(primitiveModes[mesh.Primitive], int32(len(mesh.Indices)), gl.UNSIGNED_INT, offset)
			}
		}
	}
	gl.PolygonMode(gl.FRONT_AND_BACK, gl.FILL)
	return nil
}
