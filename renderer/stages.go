package renderer

import (
	"slices"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/gpu"
	"plinth/renderer/internal/stage"
	"plinth/scene"
)

// A listedStage is one stage of a shader script, on one part. It changes with time, so it is a draw of its own, with
// uniforms in the place of a row of the material table.
type listedStage struct {
	uniforms stage.Uniforms
	region   [4]uint32
	sprite   spriteVertices
}

// spriteVertices says where among the matrices a sprite's vertices are.
type spriteVertices struct {
	base       int32 // that of the pool's vertex 0
	copyStride int32 // 0 for a part that is no sprite
}

var facesOfCull = [...]gpu.Faces{scene.CullBackFaces: gpu.FrontFaces, scene.CullFrontFaces: gpu.BackFaces, scene.CullNoFaces: gpu.BothFaces}

// addStages draws an opaque script's first stage with the opaque surfaces, and all others in the order of their sort.
func (l *drawList) addStages(item drawItem, common *drawState, script *scene.ShaderScript) {
	instance := &l.instances[item.instance]
	seconds := float64(instance.Materials.Time)
	if script.ClampTime != 0 {
		seconds = min(seconds, float64(script.ClampTime))
	}
	sprite := l.addSprite(&item, script)
	l.boundWaves(&item, script)
	item.sort = script.Sort - scene.BlendedSort
	for i := range script.Stages {
		if slices.Contains(instance.Materials.StagesOff, scene.StageRef{Script: script.Name, Stage: i}) {
			continue
		}
		s := &script.Stages[i]
		listed := listedStage{uniforms: stage.Evaluate(script, s, seconds), sprite: sprite}
		state := drawState{fixedState: common.fixedState, lightRig: common.lightRig}
		state.features = common.features&(vertexFeatures|faceNormals|vertexNormals) | l.lightRigs[common.lightRig].features() | staged | alphaTest | unlit.when(!s.Lit)
		state.blend, state.faces = blendStateOfStage(s), facesOfCull[script.Cull]
		state.mirrored = state.mirrored && sprite.copyStride == 0
		if i > 0 || s.Blends() || script.Sort > scene.OpaqueSort {
			state.queue = blendedQueue
		}
		if frame := stage.Frame(s, seconds); frame != nil {
			use, region := *frame, instance.Model.images.regionOf(frame.Image)
			if l.materials.filter != scene.AutoFilter {
				use.Nearest = l.materials.filter == scene.NearestFilter
			}
			listed.region, state.pages[scene.DiffuseMap] = newMapRecord(&use, region).region, region.Page
			state.features |= diffuseMap | mips
		}
		item.stage = len(l.stages)
		l.stages = append(l.stages, listed)
		l.addItem(item, &state)
	}
}

func blendStateOfStage(s *scene.Stage) gpu.BlendDepthState {
	pass := scene.Pass{Source: s.Source, Destination: s.Destination, DepthTest: scene.LessOrEqual, DepthWrite: s.DepthWrite}
	if s.DepthEqual {
		pass.DepthTest = scene.Equal
	}
	state := blendStateOf(&pass)
	state.Blend = s.Blends()
	return state
}

// boundWaves keeps the depth range around vertices that a script moves.
func (l *drawList) boundWaves(item *drawItem, script *scene.ShaderScript) {
	instance := &l.instances[item.instance]
	toWorld := &instance.Pose.Matrices[instance.Pose.FirstMatrix(instance.Model.source.Parts[item.part])]
	if reach := stage.Reach(script) * mgl32.ExtractMaxScale(*toWorld); reach > 0 {
		box, margin := l.posed(instance, 0, item.part).box, mgl32.Vec3{reach, reach, reach}
		instance.bounds.Join(scene.Bounds{Min: box.Min.Sub(margin), Max: box.Max.Add(margin)})
	}
}

// addSprite poses a sprite on the processor, since each of its vertices depends on three others.
func (l *drawList) addSprite(item *drawItem, script *scene.ShaderScript) spriteVertices {
	instance := &l.instances[item.instance]
	part := instance.Model.source.Parts[item.part]
	kind, isSprite := stage.SpriteKind(script)
	if !isSprite || part.Skin != scene.None {
		return spriteVertices{}
	}
	mesh, first := &instance.Model.source.Meshes[part.Mesh], len(l.poses.matrices)
	for c := range 1 + len(instance.Copies) {
		pose := instance.Pose
		if c > 0 {
			pose = instance.Copies[c-1]
		}
		l.poses.matrices = appendPosedVertices(l.poses.matrices, mesh, pose, part)
		vertices := l.poses.matrices[first+c*len(mesh.Positions):]
		stage.FaceCamera(vertices, mesh.Indices, kind, l.cameraAxes)
		for i := range vertices {
			instance.bounds.Add(vertices[i][stage.Position].Vec3())
		}
	}
	return spriteVertices{int32(first - l.slotOf(item).FirstVertex), int32(len(mesh.Positions))}
}

func appendPosedVertices(vertices []stage.Vertex, mesh *scene.Mesh, pose *scene.Pose, part scene.Part) []stage.Vertex {
	for v, position := range mesh.Positions {
		for _, morph := range pose.MorphOf(part) {
			if morph.Target < len(mesh.Targets) {
				offset, _ := mesh.Targets[morph.Target].Offsets(v)
				position = position.Add(offset.Mul(morph.Weight))
			}
		}
		vertex := stage.Vertex{stage.Position: scene.TransformPoint(pose.NodeMatrix(part.Node), position).Vec4(1)}
		if len(mesh.UVs) > 0 && len(mesh.UVs[0]) > 0 {
			vertex[stage.UV] = mesh.UVs[0][v].Vec4(0, 0)
		}
		vertices = append(vertices, vertex)
	}
	return vertices
}

// set gives the current program the stage's uniforms.
func (s *listedStage) set(program *gpu.Program) {
	floats := unsafe.Slice(&s.uniforms.Color[0], unsafe.Sizeof(s.uniforms)/4)
	program.SetVectors("uStage", 4, floats)
	gl.Uniform4ui(program.Location("uStageRegion"), s.region[0], s.region[1], s.region[2], s.region[3])
	gl.Uniform2i(program.Location("uSprite"), s.sprite.base, s.sprite.copyStride)
}
