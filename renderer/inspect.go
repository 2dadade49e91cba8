package renderer

import (
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// An inspection is what shaders/inspect.frag.glsl is to show.
type inspection struct {
	mode  int32
	which int        // the kind of map, or the UV set; for heat, 1 shows Flex's weights
	plain mgl32.Vec4 // the colour of plainMode
}

// The modes of shaders/inspect.glsl.
const (
	plainMode = iota
	mapMode
	colorsMode
	checkerMode
	sidesMode
	heatMode
	tintsMode
)

// surfaceOnly are the features that move no vertex, and that the inspecting shaders do without.
const surfaceOnly = diffuseMap | normalMap | specularMap | emissionMap | lightMap | uvTransform | faceNormals | specular |
	physical | specularGloss | linear | unlit | cutout | reflection

// inspect draws an instance in a shading that shows one fact about it. Every surface is solid then, and of a mesh in
// several passes the first shows.
func (r *Renderer) inspect(instance Instance, list *drawList, view *scene.View) {
	list.bind(instance)
	var shown inspection
	switch view.Shading {
	case scene.VertexColorShading:
		shown.mode = colorsMode
	case scene.UVShading:
		shown = inspection{mode: checkerMode, which: min(max(view.UVSet, 0), scene.MaxUVSets-1)}
		instance.Model.needUVs(shown.which)
	case scene.BackFaceShading:
		shown.mode = sidesMode
	case scene.FlexShading:
		shown = inspection{mode: heatMode, which: 1}
	case scene.WeightShading, scene.BoneShading:
		if shown.mode = tintsMode; view.Shading == scene.WeightShading && len(instance.Marks.Nodes) > 0 {
			shown.mode = heatMode
		}
		r.overlays.uploadTints(instance, len(list.rows), shown.mode == heatMode)
	default:
		shown = inspection{mode: mapMode, which: int(view.Shading - scene.DiffuseMapShading)}
	}
	setBlendAndDepth(&opaquePass)
	gl.DepthFunc(gl.LESS)
	gl.PointSize(3)
	r.sendInspection(instance.Model, list, shown, shown.mode == sidesMode)
}

func (r *Renderer) sendInspection(m *Model, list *drawList, shown inspection, bothSides bool) {
	for i := range list.draws {
		d := &list.draws[i]
		p, ok := r.use(programKey{"inspect.vert.glsl", "inspect.frag.glsl", d.state.features &^ surfaceOnly})
		if !ok {
			return
		}
		if setFaces(d.state); bothSides {
			gl.Disable(gl.CULL_FACE)
		}
		gl.Uniform1i(p.uniform("uMode"), shown.mode)
		gl.Uniform1i(p.uniform("uWhich"), int32(shown.which))
		p.setVec4("uPlain", shown.plain)
		m.setAtlasTexel(p)
		r.callCounted(m, list, p, d)
	}
}

func (p *program) setVec4(name string, v mgl32.Vec4) {
	gl.Uniform4f(p.uniform(name), v[0], v[1], v[2], v[3])
}

// uploadTints gives each matrix of the pose its bone's colour or, for a heat map, 1 if that bone is marked.
func (o *overlays) uploadTints(instance Instance, matrices int, heat bool) {
	model, marked := instance.Model.source, instance.Marks.Nodes
	o.tints = slices.Grow(o.tints[:0], matrices)[:matrices]
	clear(o.tints)
	for node := scene.None; node < len(model.Nodes); node++ {
		switch carrier := instance.Model.figure.Carrier(node); {
		case heat && (slices.Contains(marked, carrier) || slices.Contains(marked, node)):
			o.tints[1+node][0] = 1
		case heat:
		case carrier == scene.None:
			o.tints[1+node] = mgl32.Vec3{0.5, 0.5, 0.5}
		default:
			o.tints[1+node] = scene.BoneColor(carrier)
		}
	}
	for s, skin := range model.Skins {
		for j, joint := range skin.Joints {
			o.tints[instance.Pose.SkinStart[s]+j] = o.tints[1+joint.Node]
		}
	}
	for i, own := 1, o.tints[:len(instance.Pose.Matrices)]; i <= len(instance.Copies); i++ { // theirs come last
		copy(o.tints[matrices-i*len(own):], own)
	}
	fill(&o.tintTexture, o.tints)
}

func (r *Renderer) drawWireframe(instance Instance, list *drawList) {
	list.bind(instance)
	setBlendAndDepth(&translucentPass)
	gl.PolygonMode(gl.FRONT_AND_BACK, gl.LINE)
	gl.Enable(gl.POLYGON_OFFSET_LINE)
	gl.PolygonOffset(-1, -8)
	r.sendInspection(instance.Model, list, inspection{plain: wireColor}, false)
	gl.Disable(gl.POLYGON_OFFSET_LINE)
	gl.PolygonMode(gl.FRONT_AND_BACK, gl.FILL)
}

// wireColor is a middle tone, which shows on both white and black.
var wireColor = mgl32.Vec4{0.1, 0.5, 0.6, 0.75}

// drawVectors keeps the lines to one length on screen, so that zooming in tells them apart.
func (r *Renderer) drawVectors(instance Instance, list *drawList, view *scene.View) {
	m := instance.Model
	list.bind(instance)
	var normals, tangents float32
	if view.Show&scene.Normals != 0 {
		normals = 0.04 * view.Camera.HalfHeight()
	}
	if view.Show&scene.Tangents != 0 {
		tangents = 0.03 * view.Camera.HalfHeight()
		if m.needUVs(0); !m.tangents {
			m.uploadTangents()
		}
	}
	setBlendAndDepth(&translucentPass)
	gl.Enable(gl.DEPTH_CLAMP)
	for i := range list.draws {
		if d := &list.draws[i]; d.state.primitive == scene.Triangles {
			if p, ok := r.use(programKey{"vectors.vert.glsl", "colored.frag.glsl", d.state.features &^ surfaceOnly}); ok {
				gl.Uniform2f(p.uniform("uLengths"), normals, tangents)
				list.call(m, p, d)
			}
		}
	}
	gl.Disable(gl.DEPTH_CLAMP)
}
