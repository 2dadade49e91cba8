package panels

import (
	"fmt"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

func (p *inspectorPanel) inspectMesh(index int) {
	in := p.instance
	model := p.instance.Model
	mesh := &model.Meshes[index]
	parts := p.info.partsOf[index]
	p.props.Property([...]string{scene.Triangles: "Triangles", scene.Lines: "Lines", scene.Points: "Points"}[mesh.Primitive], widgets.FormatCount(len(mesh.Indices)/mesh.Primitive.Corners()))
	p.props.Property("Vertices", widgets.FormatCount(len(mesh.Positions)))
	p.link("Material", world.Item{Kind: world.MaterialItem, Index: in.MaterialOf(index)}, "")
	if len(parts) == 1 && model.Parts[parts[0]].Node != scene.None {
		p.link("Node", world.Item{Kind: world.NodeItem, Index: model.Parts[parts[0]].Node}, "")
	}
	if len(model.Passes) > 0 {
		p.props.Property("Passes", passesOf(model, index))
	}
	p.drawTexelDensity(index)
	p.inspectPickedVertex()
	p.drawMorphMixer(func(part scene.Part) bool {
		return slices.ContainsFunc(parts, func(own int) bool { return model.Parts[own].Node == part.Node })
	})
	if model.DMF != nil && index < len(model.DMF.Parts) {
		p.inspectDMFPart(&model.DMF.Parts[index])
	}
	p.props.Section("Geometry", true, func() {
		p.props.Property("Index", fmt.Sprint(index))
		if box := p.info.active().box; !box.Empty() {
			size := box.Size()
			p.props.Numbers("Size", size[:]...)
			p.props.Numbers("Minimum", box.Min[:]...)
			p.props.Numbers("Maximum", box.Max[:]...)
		}
		p.props.Property("Normals", widgets.FormatBool(len(mesh.Normals) > 0))
		p.props.Property("Tangents", widgets.FormatBool(len(mesh.Tangents) > 0))
		p.props.Property("Colours", widgets.FormatBool(len(mesh.Colors) > 0))
		p.props.Property("UV sets", fmt.Sprint(len(mesh.UVs)))
		if len(parts) > 0 && model.Parts[parts[0]].Skin != scene.None && model.DMF == nil {
			p.props.Property("Weights", fmt.Sprintf("Up to %d of %d joints", 4*len(mesh.Weights), len(model.Skins[model.Parts[parts[0]].Skin].Joints)))
		}
		if len(mesh.Targets) > 0 && hasVertexFrames(model) {
			p.props.Property("Frames", widgets.FormatCount(len(mesh.Targets)))
		} else if len(mesh.Targets) > 0 {
			p.props.Property("Targets", widgets.FormatCount(len(mesh.Targets)))
		}
	})
	if len(parts) > 1 {
		p.props.Section("Instances", true, func() {
			p.ui.Rows(len(parts), func(i int) {
				if node := model.Parts[parts[i]].Node; node != scene.None {
					p.link("", world.Item{Kind: world.NodeItem, Index: node}, "")
				} else {
					p.ui.Muted("On no node")
				}
			})
		})
	}
}

func passesOf(model *scene.Model, mesh int) string {
	var names []string
	for i, pass := range model.Passes {
		if _, has := slices.BinarySearch(pass.Meshes, mesh); has && pass.Name == "" {
			names = append(names, indexRef(i))
		} else if has {
			names = append(names, pass.Name)
		}
	}
	if len(names) == 0 {
		return "None, so it is never drawn"
	}
	return strings.Join(names, ", ")
}

// inspectPickedVertex shows the vertex that was clicked, if any.
func (p *inspectorPanel) inspectPickedVertex() {
	model := p.instance.Model
	picked := p.instance.Selection.Picked
	if picked == nil {
		return
	}
	p.props.Section("Picked vertex", true, func() {
		part := model.Parts[picked.Part]
		vertex := picked.MeshIndex(model)
		mesh := &model.Meshes[part.Mesh]
		p.ui.Field("Triangle")
		if triangle := int32(picked.Triangle); imgui.InputInt("##triangle", &triangle) {
			p.sendWorld(world.PickVertex{Triangle: int(triangle), Index: picked.Index})
		}
		p.ui.Mark("triangle")
		// A DMF file's triangles have the opposite winding, and their vertices are numbered as it has them.
		order := [3]int{0, 1, 2}
		inDMF := model.DMF != nil && part.Mesh < len(model.DMF.Parts)
		if inDMF {
			order = [3]int{0, 2, 1}
		}
		p.ui.Field("Vertex")
		if index, changed := p.ui.Segmented("vertex", order[picked.Index], "0", "1", "2"); changed {
			p.sendWorld(world.PickVertex{Triangle: picked.Triangle, Index: order[index]})
		}
		if inDMF {
			p.inspectDMFVertex(&model.DMF.Parts[part.Mesh].Corners[vertex])
		} else {
			p.inspectVertex(mesh, vertex)
		}
		if part.Skin == scene.None {
			return
		}
		for i, set := range mesh.Weights {
			imgui.PushIDInt(int32(i))
			for k, weight := range set.Weights[vertex] {
				if node := model.Skins[part.Skin].Joints[set.Joints[vertex][k]].Node; weight > 0 && node != scene.None {
					p.link("Weight", world.Item{Kind: world.NodeItem, Index: node}, fmt.Sprintf("%.3f", weight))
				}
			}
			imgui.PopID()
		}
	})
}

func (p *inspectorPanel) inspectVertex(mesh *scene.Mesh, vertex int) {
	p.props.Property("Vertex ID", fmt.Sprint(vertex))
	position := mesh.Positions[vertex]
	for axis, origin := range p.instance.Model.Origin {
		position[axis] += float32(origin)
	}
	p.props.Numbers("Position", position[:]...)
	if len(mesh.Normals) > 0 {
		p.props.Numbers("Normal", mesh.Normals[vertex][:]...)
	}
	if len(mesh.Tangents) > 0 {
		p.props.Numbers("Tangent", mesh.Tangents[vertex][:]...)
	}
	for set, uvs := range mesh.UVs {
		if len(uvs) > 0 {
			p.props.Numbers(fmt.Sprint("UV ", set), uvs[vertex][:]...)
		}
	}
	if len(mesh.Colors) > 0 {
		p.props.Swatch("Colour", mesh.Colors[vertex][:]...)
	}
}
