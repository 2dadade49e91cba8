package renderer

import (
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/sketch"
	"plinth/scene"
)

// overlays holds what is drawn over and around the models. It is kept from frame to frame for its memory.
type overlays struct {
	sketch                    sketch.Sketch
	lettering                 sketch.Lettering
	strokes, corners, letters stream
	letterTexture             uint32

	tints       []mgl32.Vec3
	tintTexture bufferTexture

	// The marked parts are drawn again, on their own, as a mask to outline.
	mask     *Target
	marked   drawList
	unmarked []bool
	boxes    []scene.Bounds
}

// A stream is a vertex array of floats that is filled anew for each draw.
type stream struct{ array, buffer uint32 }

// newStream takes how many floats each attribute has.
func newStream(instanced bool, widths ...int32) (s stream) {
	gl.GenVertexArrays(1, &s.array)
	gl.GenBuffers(1, &s.buffer)
	gl.BindVertexArray(s.array)
	gl.BindBuffer(gl.ARRAY_BUFFER, s.buffer)
	var stride, offset int32
	for _, width := range widths {
		stride += 4 * width
	}
	for location, width := range widths {
		gl.EnableVertexAttribArray(uint32(location))
		gl.VertexAttribPointerWithOffset(uint32(location), width, gl.FLOAT, false, stride, uintptr(offset))
		if offset += 4 * width; instanced {
			gl.VertexAttribDivisor(uint32(location), 1)
		}
	}
	gl.BindVertexArray(0)
	return s
}

func pour[T any](s stream, values []T) {
	gl.BindVertexArray(s.array)
	gl.BindBuffer(gl.ARRAY_BUFFER, s.buffer)
	gl.BufferData(gl.ARRAY_BUFFER, len(values)*sizeOf[T](), nil, gl.STREAM_DRAW)
	write(gl.ARRAY_BUFFER, 0, values)
}

func (o *overlays) create() {
	o.strokes, o.corners, o.letters = newStream(true, 3, 3, 4, 1), newStream(false, 3, 4), newStream(true, 4, 2, 4)
	o.tintTexture.create(gl.RGB32F, tintsUnit)
	o.marked = newDrawList()
	var texture uint32
	gl.GenTextures(1, &texture)
	o.letterTexture = texture
}

func (o *overlays) release() {
	for _, s := range []stream{o.strokes, o.corners, o.letters} {
		gl.DeleteVertexArrays(1, &s.array)
		gl.DeleteBuffers(1, &s.buffer)
	}
	texture := o.letterTexture
	gl.DeleteTextures(1, &texture)
	o.tintTexture.release()
	o.marked.release()
	o.mask.Release()
}

// SetFontFinder gives labels somewhere to turn for a letter that the built-in font lacks. The function returns the
// content of a font file, or nil.
func (r *Renderer) SetFontFinder(find func(letter rune) []byte) { r.overlays.lettering.Find = find }

// sketchOverlays works out the frame's lines and labels. It returns what the depth range must hold for them.
func (r *Renderer) sketchOverlays(frame *Frame, target *Target) scene.Bounds {
	o := &r.overlays
	o.sketch.Begin(&frame.View, target.size, frame.Scale)
	for i, instance := range frame.Instances {
		if instance.ghost() {
			continue
		}
		o.boxes = o.boxes[:0]
		if frame.Show&(scene.Dimensions|scene.PartBoxes|scene.BoneBoxes) != 0 {
			o.boxes = slices.Grow(o.boxes, len(instance.Model.source.Parts))
			for range instance.Model.source.Parts {
				o.boxes = append(o.boxes, scene.EmptyBounds())
			}
			for _, it := range r.lists[i].items {
				if o.boxes[it.part] = r.lists[i].parts[it.part].box; instance.Boxes != nil {
					o.boxes[it.part] = instance.Boxes[it.part]
				}
			}
		}
		o.sketch.AddModel(instance.Model.figure, instance.Pose, instance.Marks, o.boxes)
	}
	o.sketch.End()
	return o.sketch.Bounds
}

func (r *Renderer) drawOverlays(frame *Frame, target *Target) {
	for i, instance := range frame.Instances {
		if instance.ghost() {
			continue
		}
		if frame.Show&scene.Wireframe != 0 {
			r.drawWireframe(instance, &r.lists[i])
		}
		if frame.Show&(scene.Normals|scene.Tangents) != 0 {
			r.drawVectors(instance, &r.lists[i], &frame.View)
		}
		if len(instance.Marks.Parts) > 0 {
			r.drawOutline(instance, frame.Camera, target)
		}
	}

	s := &r.overlays.sketch
	setBlendAndDepth(&translucentPass)
	gl.Disable(gl.CULL_FACE)
	gl.Enable(gl.DEPTH_CLAMP)
	r.drawStrokes(s.Around, target, 1)
	gl.DepthFunc(gl.GREATER)
	r.drawStrokes(s.Around, target, hiddenOpacity)
	gl.Disable(gl.DEPTH_TEST)
	r.drawTriangles(s.Veils)
	r.drawStrokes(s.Under, target, 1)
	if len(s.Solids) > 0 {
		setBlendAndDepth(&opaquePass)
		gl.Clear(gl.DEPTH_BUFFER_BIT)
		r.drawTriangles(s.Solids)
		setBlendAndDepth(&translucentPass)
		gl.Disable(gl.DEPTH_TEST)
	}
	r.drawStrokes(s.Over, target, 1)
	gl.Disable(gl.DEPTH_CLAMP)
	r.drawLabels(target)
}

// hiddenOpacity is how much shows of a line that a model stands in front of.
const hiddenOpacity = 0.35

// drawOutline goes around all of the marked parts, also where others hide them.
func (r *Renderer) drawOutline(instance Instance, camera scene.Camera, target *Target) {
	o := &r.overlays
	if o.mask.Size() != target.size || o.mask.samples != target.samples {
		o.mask.Release()
		mask, err := NewTarget(target.size.X, target.size.Y, target.samples)
		if o.mask = mask; err != nil {
			r.err = err
			return
		}
	}
	alone := *instance.Materials
	o.unmarked = o.unmarked[:0]
	for range alone.Hidden {
		o.unmarked = append(o.unmarked, true)
	}
	for _, part := range instance.Marks.Parts {
		o.unmarked[part] = alone.Hidden[part]
	}
	alone.Hidden, instance.Materials = o.unmarked, &alone
	o.marked.build(instance, camera, framePlan{})
	o.marked.bind(instance)
	o.mask.begin()
	setFlat()
	r.sendInspection(instance.Model, &o.marked, inspection{plain: mgl32.Vec4{1, 1, 1, 1}}, true)
	o.mask.resolve()

	gl.BindFramebuffer(gl.FRAMEBUFFER, target.drawn)
	if p, ok := r.use(programKey{"screen.vert.glsl", "outline.frag.glsl", 0}); ok {
		o.mask.bindTexture()
		width := 2 * o.sketch.Scale
		gl.Uniform2f(p.uniform("uStep"), width/float32(target.size.X), width/float32(target.size.Y))
		p.setVec4("uPlain", sketch.MarkColor)
		setBlendAndDepth(&translucentPass)
		gl.Disable(gl.DEPTH_TEST)
		gl.BindVertexArray(r.nothing)
		gl.DrawArrays(gl.TRIANGLES, 0, 3)
	}
}

func (r *Renderer) drawTriangles(corners []sketch.Corner) {
	if len(corners) == 0 {
		return
	}
	if _, ok := r.use(programKey{"colored.vert.glsl", "colored.frag.glsl", 0}); ok {
		pour(r.overlays.corners, corners)
		gl.DrawArrays(gl.TRIANGLES, 0, int32(len(corners)))
	}
}

func (r *Renderer) drawStrokes(strokes []sketch.Stroke, target *Target, opacity float32) {
	if len(strokes) == 0 {
		return
	}
	if p, ok := r.use(programKey{"stroke.vert.glsl", "stroke.frag.glsl", 0}); ok {
		gl.Uniform3f(p.uniform("uPicture"), float32(target.size.X)/2, float32(target.size.Y)/2, r.overlays.sketch.Scale)
		gl.Uniform1f(p.uniform("uOpacity"), opacity)
		pour(r.overlays.strokes, strokes)
		gl.DrawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, int32(len(strokes)))
	}
}

func (r *Renderer) drawLabels(target *Target) {
	o := &r.overlays
	quads, changed := o.lettering.Set(o.sketch.Labels, target.size, o.sketch.Scale)
	gl.ActiveTexture(gl.TEXTURE0 + imageUnit)
	gl.BindTexture(gl.TEXTURE_2D, o.letterTexture)
	if changed != nil {
		size := changed.Rect.Size()
		gl.TexImage2D(gl.TEXTURE_2D, 0, gl.R8, int32(size.X), int32(size.Y), 0, gl.RED, gl.UNSIGNED_BYTE, gl.Ptr(changed.Pix))
		filterLinearly(gl.TEXTURE_2D)
	}
	if len(quads) == 0 {
		return
	}
	if p, ok := r.use(programKey{"label.vert.glsl", "label.frag.glsl", 0}); ok {
		gl.Uniform3f(p.uniform("uPicture"), float32(target.size.X)/2, float32(target.size.Y)/2, 0)
		pour(o.letters, quads)
		gl.DrawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, int32(len(quads)))
	}
}
