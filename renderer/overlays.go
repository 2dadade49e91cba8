package renderer

import (
	"cmp"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/geometry"
	"plinth/renderer/internal/gpu"
	"plinth/renderer/internal/overlay"
	"plinth/scene"
)

// overlays holds what is drawn over and around the models. It is kept from frame to frame for its memory.
type overlays struct {
	builder overlay.Builder
	painter *overlay.Painter
	boxes   []scene.Bounds

	// The marked parts are drawn again, on their own, as a mask to outline.
	mask            gpu.Framebuffer
	markedList      *drawList
	markedInstances []Instance
	markedMaterials []scene.MaterialState
}

func newOverlays(programs *gpu.ProgramCache) overlays {
	return overlays{painter: overlay.NewPainter(programs), markedList: newDrawList()}
}

func (o *overlays) release() {
	o.painter.Release()
	o.markedList.release()
	o.mask.Release()
}

// SetFontFinder gives labels somewhere to turn for a letter that the built-in font lacks. The function returns the
// content of a font file, or nil.
func (r *Renderer) SetFontFinder(find func(letter rune) []byte) {
	r.overlays.painter.SetFontFinder(find)
}

// An overlayPass draws what lies over the finished surfaces.
type overlayPass struct {
	*frameState
	debug *debugPass
}

// build works out the frame's lines and labels, which the depth range must hold too.
func (p *overlayPass) build() {
	builder := &p.overlays.builder
	builder.Begin(&p.frame.View, p.target.Size(), p.frame.Scale)
	boxes := p.drawnPartBoxes()
	for i := range p.list.instances {
		instance := &p.list.instances[i]
		if instance.isGhost() {
			continue
		}
		var own []scene.Bounds
		if boxes != nil {
			own = boxes[instance.firstPart:][:len(instance.Model.source.Parts)]
		}
		stand := cmp.Or(instance.Transform, mgl32.Ident4()).Mul4(cmp.Or(instance.Stand, mgl32.Ident4()))
		builder.AddModel(instance.Model.overlayCache, instance.Pose, instance.Marks, own, stand)
	}
	scale := &p.frame.HeightScale
	builder.AddHeightScale(scale.Base, scale.Height, scale.Width, scale.MetresPerUnit)
	builder.End()
}

// drawnPartBoxes returns a box for each of the list's posed parts, empty unless it is drawn; or nil if no overlay shows any.
func (p *overlayPass) drawnPartBoxes() []scene.Bounds {
	if p.frame.Show&(scene.Dimensions|scene.PartBoxes|scene.BoneBoxes) == 0 {
		return nil
	}
	o := &p.overlays
	o.boxes = resized(o.boxes, len(p.list.parts))
	for i := range o.boxes {
		o.boxes[i] = scene.EmptyBounds()
	}
	for _, item := range p.list.items {
		instance := &p.list.instances[item.instance]
		box := p.list.posed(instance, 0, item.part).box
		if instance.Boxes != nil {
			box = instance.Boxes[item.part]
		}
		o.boxes[instance.firstPart+item.part] = box
	}
	return o.boxes
}

func (p *overlayPass) drawGuides() { p.overlays.painter.Draw(&p.overlays.builder) }

// solidQueues are all but the ghosts.
var solidQueues = [...]renderQueue{opaqueQueue, heatQueue, blendedQueue}

// wireframeColor is a middle tone, which shows on both white and black.
var wireframeColor = mgl32.Vec4{0.1, 0.5, 0.6, 0.75}

func (p *overlayPass) drawWireframe() {
	if p.frame.Show&scene.Wireframe == 0 {
		return
	}
	gpu.Translucent.Set()
	gl.PolygonMode(gl.FRONT_AND_BACK, gl.LINE)
	gl.Enable(gl.POLYGON_OFFSET_LINE)
	gl.PolygonOffset(-1, -8)
	for _, queue := range solidQueues {
		p.debug.submit(p.list, p.list.queue(queue), debugView{color: wireframeColor})
	}
	gl.Disable(gl.POLYGON_OFFSET_LINE)
	gl.PolygonMode(gl.FRONT_AND_BACK, gl.FILL)
}

func vertexVectorsProgram(f features) gpu.ProgramKey {
	return gpu.ProgramKey{Vertex: "vectors.vert.glsl", Geometry: "vectors.geom.glsl", Fragment: "colored.frag.glsl", Defines: uint64(f & vertexFeatures)}
}

// drawVertexVectors keeps normals and tangents to one length on screen, so that zooming in tells them apart.
func (p *overlayPass) drawVertexVectors() {
	if p.frame.Show&(scene.Normals|scene.Tangents) == 0 {
		return
	}
	var normalLength, tangentLength float32
	if p.frame.Show&scene.Normals != 0 {
		normalLength = 0.04 * p.frame.Camera.HalfHeight()
	}
	if p.frame.Show&scene.Tangents != 0 {
		tangentLength = 0.03 * p.frame.Camera.HalfHeight()
		p.debug.require(p.list.draws, geometry.UV0)
		p.debug.require(p.list.draws, geometry.Tangent)
	}
	gpu.Translucent.Set()
	gl.Enable(gl.DEPTH_CLAMP)
	p.list.bind()
	for i := range p.list.draws {
		d := &p.list.draws[i]
		if d.queue == ghostQueue || d.primitive != scene.Triangles {
			continue
		}
		if program := p.programs.Use(vertexVectorsProgram(d.features)); program != nil {
			program.SetVec2("uLengths", normalLength, tangentLength)
			p.list.submit(program, d, d.all)
		}
	}
	gl.Disable(gl.DEPTH_CLAMP)
}

// drawSelectionOutline goes around all of the marked parts, also where others hide them.
func (p *overlayPass) drawSelectionOutline() {
	o, target := &p.overlays, &p.target.framebuffer
	marked := o.onlyMarkedParts(p.instances)
	if len(marked) == 0 {
		return
	}
	defer clear(marked)
	if p.failed(o.mask.Ensure(gpu.FramebufferSpec{Size: target.Size, Samples: target.Samples, Format: gl.RGBA8})) {
		target.Bind()
		return
	}
	o.markedList.build(marked, &p.frame.View, listOptions{atlasRevision: p.atlas.Revision, aspect: target.Aspect()})
	o.mask.BindAndClear()
	gpu.Replace.Set()
	p.debug.submit(o.markedList, o.markedList.draws, debugView{color: mgl32.Vec4{1, 1, 1, 1}, noCulling: true})
	o.mask.Resolve()

	target.Bind()
	if program := p.programs.Use(fullscreenProgram("outline.frag.glsl", 0)); program != nil {
		width := 2 * o.builder.Scale
		o.mask.Color.Bind(gpu.ImageUnit)
		program.SetVec2("uStep", width/float32(target.Size.X), width/float32(target.Size.Y))
		program.SetVec4("uFlatColor", overlay.MarkColor)
		p.drawFullscreen(gpu.Translucent.WithDepthFunc(gl.ALWAYS))
	}
}

// onlyMarkedParts returns the instances that have marked parts, with all their other parts hidden.
func (o *overlays) onlyMarkedParts(instances []Instance) []Instance {
	o.markedInstances = o.markedInstances[:0]
	o.markedMaterials = resized(o.markedMaterials, len(instances))
	for i, instance := range instances {
		if instance.isGhost() || len(instance.Marks.Parts) == 0 {
			continue
		}
		materials := &o.markedMaterials[i]
		hidden := resized(materials.Hidden, len(instance.Materials.Hidden))
		for part := range hidden {
			hidden[part] = true
		}
		for _, part := range instance.Marks.Parts {
			hidden[part] = instance.Materials.Hidden[part]
		}
		*materials = *instance.Materials
		materials.Hidden = hidden
		instance.Materials = materials
		o.markedInstances = append(o.markedInstances, instance)
	}
	return o.markedInstances
}
