package renderer

import (
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/geometry"
	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

// A debugView is what shaders/inspect.frag.glsl is to show.
type debugView struct {
	mode  int
	index int        // the kind of map, or the UV set
	color mgl32.Vec4 // of flatColorMode; for texelDensityMode, its red is the density that shows as green
	// noCulling draws both faces of every triangle.
	noCulling bool
}

// The modes of shaders/inspect.glsl.
const (
	flatColorMode = iota
	mapMode
	vertexColorMode
	checkerMode
	faceOrientationMode
	boneColorMode
	boneWeightMode
	flexWeightMode
	heatMapMode
	texelDensityMode
)

func debugProgram(f features) gpu.ProgramKey {
	return gpu.ProgramKey{Vertex: "inspect.vert.glsl", Fragment: "inspect.frag.glsl", Defines: uint64(f & (vertexFeatures | vertexColor | mips))}
}

// debugOpaque makes every surface opaque, and shows the first pass of a mesh that is in several.
var debugOpaque = gpu.Opaque.WithDepthFunc(gl.LESS)

// A debugPass draws the views that show one fact about each surface.
type debugPass struct{ *frameState }

// draw takes the view from the frame's shading.
func (p *debugPass) draw(draws []draw) Stats {
	if len(draws) == 0 {
		return Stats{}
	}
	var view debugView
	switch p.frame.Shading {
	case scene.VertexColorShading:
		view.mode = vertexColorMode
	case scene.UVShading:
		view = debugView{mode: checkerMode, index: min(max(p.frame.UVSet, 0), scene.MaxUVSets-1)}
		p.require(draws, geometry.UV0+geometry.Attribute(view.index))
	case scene.BackFaceShading:
		view = debugView{mode: faceOrientationMode, noCulling: true}
	case scene.DensityShading:
		view = debugView{mode: texelDensityMode, index: int(scene.DiffuseMap), color: mgl32.Vec4{p.frame.Density}}
	case scene.FlexShading:
		view.mode = flexWeightMode
	case scene.WeightShading, scene.BoneShading:
		view.mode = boneColorMode
		if p.frame.Shading == scene.WeightShading && slices.ContainsFunc(p.instances, func(i Instance) bool { return len(i.Marks.Nodes) > 0 }) {
			view.mode = boneWeightMode
		}
		p.tints.uploadBones(p.list, view.mode == boneWeightMode)
	default:
		view = debugView{mode: mapMode, index: int(p.frame.Shading - scene.DiffuseMapShading)}
	}
	debugOpaque.Set()
	return p.submit(p.list, draws, view)
}

func (p *debugPass) drawHeatMaps() {
	draws := p.list.queue(heatQueue)
	if len(draws) == 0 || p.failed(p.tints.uploadHeat(p.list)) {
		return
	}
	debugOpaque.Set()
	p.stats.add(p.submit(p.list, draws, debugView{mode: heatMapMode}))
}

// require uploads an attribute that no material uses, when a view first shows it.
func (p *debugPass) require(draws []draw, attribute geometry.Attribute) {
	for i := range draws {
		p.failed(draws[i].pool.Require(attribute))
	}
}

func (p *debugPass) submit(list *drawList, draws []draw, view debugView) (stats Stats) {
	list.bind()
	for i := range draws {
		d := &draws[i]
		program := p.programs.Use(debugProgram(d.features))
		if program == nil {
			break
		}
		d.faces.Set(d.mirrored)
		if view.noCulling {
			gl.Disable(gl.CULL_FACE)
		}
		if view.mode == mapMode {
			bindPage(program, scene.DiffuseMap, d.pages[view.index])
		}
		program.SetInt("uMode", view.mode)
		program.SetInt("uIndex", view.index)
		program.SetVec4("uFlatColor", view.color)
		stats.add(list.submit(program, d, d.all))
	}
	return stats
}

// tints hold what the debug views colour vertices by.
type tints struct {
	bones                    []mgl32.Vec3
	boneTexture, heatTexture gpu.BufferTexture
}

func newTints() tints {
	return tints{boneTexture: gpu.NewBufferTexture(gl.RGB32F, gpu.TintsUnit), heatTexture: gpu.NewBufferTexture(gl.R32F, gpu.TintsUnit)}
}

func (t *tints) release() {
	t.boneTexture.Release()
	t.heatTexture.Release()
}

// uploadBones gives each matrix of the list its bone's colour or, for weights, 1 if that bone is marked.
func (t *tints) uploadBones(list *drawList, weights bool) {
	t.bones = resized(t.bones, len(list.poses.matrices))
	clear(t.bones)
	for i := range list.instances {
		instance := &list.instances[i]
		own := t.bones[instance.firstMatrix:][:len(instance.Pose.Matrices)]
		tintBones(own, instance.Instance, weights)
		for c := range instance.Copies {
			copy(t.bones[instance.firstMatrix+(1+c)*len(own):], own)
		}
	}
	gpu.Upload(&t.boneTexture, t.bones)
}

func tintBones(byMatrix []mgl32.Vec3, instance *Instance, weights bool) {
	model, marked := instance.Model.source, instance.Marks.Nodes
	for node := scene.None; node < len(model.Nodes); node++ {
		bone := instance.Model.overlayCache.Carrier(node)
		switch {
		case weights && (slices.Contains(marked, bone) || slices.Contains(marked, node)):
			byMatrix[1+node][0] = 1
		case weights:
		case bone == scene.None:
			byMatrix[1+node] = mgl32.Vec3{0.5, 0.5, 0.5}
		default:
			byMatrix[1+node] = scene.BoneColor(bone)
		}
	}
	for s, skin := range model.Skins {
		for j, joint := range skin.Joints {
			byMatrix[instance.Pose.SkinStart[s]+j] = byMatrix[1+joint.Node]
		}
	}
}

// heatOf returns a mesh's values, or nil unless it has one for each vertex.
func (i *Instance) heatOf(mesh int) []float32 {
	if meshes := i.Model.source.Meshes; mesh >= len(meshes) || len(i.Heat[mesh]) != len(meshes[mesh].Positions) {
		return nil
	}
	return i.Heat[mesh]
}

func (t *tints) uploadHeat(list *drawList) error {
	if size := 4 * list.heatValues; size > t.heatTexture.Size {
		if err := t.heatTexture.Resize(size); err != nil {
			return err
		}
	}
	first := 0
	for i := range list.instances {
		for mesh := range list.instances[i].Heat {
			values := list.instances[i].heatOf(mesh)
			gpu.Write(&t.heatTexture.Buffer, first, values)
			first += len(values)
		}
	}
	t.heatTexture.Attach()
	return nil
}
