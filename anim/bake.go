package anim

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/internal/deform"
	"plinth/scene"
)

// A Sampler poses models for format.Save, which knows no time of its own.
type Sampler struct{}

// Poses returns a function that poses the model by a clip, or for scene.None at rest. Each call overwrites the
// pose of the one before.
func (Sampler) Poses(model *scene.Model) func(clip int, seconds float64) *scene.Pose {
	poser := NewPoser(model)
	return func(clip int, seconds float64) *scene.Pose {
		if clip == scene.None {
			poser.Rest()
		} else {
			poser.PlayClip(clip, seconds, false)
		}
		return poser.Pose()
	}
}

// Still bakes a pose into a part's mesh, which then has no weights and no morph targets. Where the pose mirrors it, its
// winding is reversed, so that triangles keep their fronts. It shares what posing does not change with the model.
func (Sampler) Still(model *scene.Model, pose *scene.Pose, part scene.Part) scene.Mesh {
	posed := deform.NewPosedPart(model, pose, part)
	return posed.Bake()
}

// Bake returns a static model in the pose: it has no bones and nothing to play. Its parts, passes and
// variants keep their numbers, so a MaterialState of the one model fits the other.
func Bake(model *scene.Model, pose *scene.Pose) *scene.Model {
	baked := &scene.Model{
		Name: model.Name, Format: model.Format, Orientation: mgl32.Ident4(), Origin: model.Origin, Materials: model.Materials, Shapes: model.Shapes,
		Passes: slices.Clone(model.Passes), Variants: slices.Clone(model.Variants), Unread: model.Unread, Metadata: model.Metadata,
	}
	for i, part := range model.Parts {
		baked.Meshes = append(baked.Meshes, Sampler{}.Still(model, pose, part))
		baked.Parts = append(baked.Parts, scene.Part{Mesh: i, Node: scene.None, Skin: scene.None, Optional: part.Optional})
	}
	for v, variant := range model.Variants {
		baked.Variants[v].Materials = make([]int, len(model.Parts))
		for i, part := range model.Parts {
			baked.Variants[v].Materials[i] = variant.Materials[part.Mesh]
		}
	}
	for p, pass := range model.Passes {
		baked.Passes[p].Meshes = nil
		for i, part := range model.Parts {
			if slices.Contains(pass.Meshes, part.Mesh) {
				baked.Passes[p].Meshes = append(baked.Passes[p].Meshes, i)
			}
		}
	}
	for i, node := range model.Nodes {
		if node.Tag {
			tag := scene.NewMatrixNode(node.Name, scene.None, *pose.NodeMatrix(i))
			tag.Tag = true
			baked.Nodes = append(baked.Nodes, tag)
		}
	}
	bakeParameters(baked, model, pose)
	return baked
}

// bakeParameters gives a baked model the materials, lights and cameras of the pose.
func bakeParameters(baked, model *scene.Model, pose *scene.Pose) {
	cameras := model.Cameras
	if pose.Animated != nil {
		cameras = pose.Animated.Cameras
		baked.Materials = make([]scene.Material, len(model.Materials))
		for i := range baked.Materials {
			baked.Materials[i] = pose.Animated.Materials[i].Clone()
			for _, use := range baked.Materials[i].AllMaps() {
				if use.Transform != nil { // the next pose overwrites it
					use.Transform = new(*use.Transform)
				}
			}
		}
	}
	addNode := func(node int) int {
		baked.Nodes = append(baked.Nodes, scene.NewMatrixNode(model.Nodes[node].Name, scene.None, *pose.NodeMatrix(node)))
		return len(baked.Nodes) - 1
	}
	for light := range model.PosedLights(pose) {
		light.Node = addNode(light.Node)
		baked.Lights = append(baked.Lights, light.PunctualLight)
	}
	for _, camera := range cameras {
		camera.Node = addNode(camera.Node)
		baked.Cameras = append(baked.Cameras, camera)
	}
}
