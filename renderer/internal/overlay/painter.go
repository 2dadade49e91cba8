package overlay

import (
	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/gpu"
)

// The painter's programs.
var (
	TriangleProgram = gpu.ProgramKey{Vertex: "colored.vert.glsl", Fragment: "colored.frag.glsl"}
	LineProgram     = gpu.ProgramKey{Vertex: "stroke.vert.glsl", Fragment: "stroke.frag.glsl"}
	LabelProgram    = gpu.ProgramKey{Vertex: "label.vert.glsl", Fragment: "label.frag.glsl"}
)

// occludedOpacity is how much shows of a line that a model stands in front of.
const occludedOpacity = 0.35

// A Painter draws what a Builder holds.
type Painter struct {
	programs               *gpu.ProgramCache
	lines, vertices, quads gpu.VertexStream
	text                   textLayout
	glyphs                 gpu.Texture
}

// NewPainter needs a current context.
func NewPainter(programs *gpu.ProgramCache) *Painter {
	return &Painter{
		programs: programs,
		lines:    gpu.NewVertexStream(true, 3, 3, 4, 1),
		vertices: gpu.NewVertexStream(false, 3, 4),
		quads:    gpu.NewVertexStream(true, 4, 2, 4),
	}
}

// SetFontFinder takes a function that returns a font file with the letter, or nil.
func (p *Painter) SetFontFinder(find func(letter rune) []byte) { p.text.findFont = find }

// Release frees what the painter has on the GPU.
func (p *Painter) Release() {
	p.lines.Release()
	p.vertices.Release()
	p.quads.Release()
	p.glyphs.Release()
}

// Draw draws over the bound framebuffer, and may clear its depth.
func (p *Painter) Draw(b *Builder) {
	onTop := gpu.Translucent.WithDepthFunc(gl.ALWAYS)
	gl.Disable(gl.CULL_FACE)
	gl.Enable(gl.DEPTH_CLAMP)
	gpu.Translucent.Set()
	p.drawLines(b, b.DepthTestedLines, 1)
	gpu.Translucent.WithDepthFunc(gl.GREATER).Set()
	p.drawLines(b, b.DepthTestedLines, occludedOpacity)
	onTop.Set()
	p.drawTriangles(b.TranslucentTriangles)
	p.drawLines(b, b.BackLines, 1)
	if len(b.OpaqueTriangles) > 0 {
		gpu.Opaque.Set()
		gl.Clear(gl.DEPTH_BUFFER_BIT)
		p.drawTriangles(b.OpaqueTriangles)
		onTop.Set()
	}
	p.drawLines(b, b.FrontLines, 1)
	gl.Disable(gl.DEPTH_CLAMP)
	p.drawLabels(b)
}

func (p *Painter) drawTriangles(vertices []Vertex) {
	if len(vertices) > 0 && p.programs.Use(TriangleProgram) != nil {
		gpu.StreamVertices(&p.vertices, vertices)
		gl.DrawArrays(gl.TRIANGLES, 0, int32(len(vertices)))
	}
}

func (b *Builder) viewportUniform() mgl32.Vec3 {
	return mgl32.Vec3{float32(b.size.X) / 2, float32(b.size.Y) / 2, b.Scale}
}

func (p *Painter) drawLines(b *Builder, lines []Line, opacity float32) {
	if len(lines) == 0 {
		return
	}
	if program := p.programs.Use(LineProgram); program != nil {
		program.SetVec3("uViewport", b.viewportUniform())
		program.SetFloat("uOpacity", opacity)
		gpu.StreamVertices(&p.lines, lines)
		gl.DrawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, int32(len(lines)))
	}
}

func (p *Painter) drawLabels(b *Builder) {
	quads, changed := p.text.layOut(b.Labels, b.size, b.Scale)
	if changed != nil {
		if p.glyphs.ID == 0 {
			p.glyphs = gpu.NewTexture(changed.Rect.Size(), gl.R8)
		}
		p.glyphs.Write(changed.Rect, gl.RED, changed.Pix)
	}
	if len(quads) == 0 {
		return
	}
	if program := p.programs.Use(LabelProgram); program != nil {
		p.glyphs.Bind(gpu.ImageUnit)
		program.SetVec3("uViewport", b.viewportUniform())
		gpu.StreamVertices(&p.quads, quads)
		gl.DrawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, int32(len(quads)))
	}
}
