package panels

import (
	"fmt"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/viewer"
)

func (p *Panels) inspectMesh(index int) {
	s, model := p.subject, p.subject.Model
	mesh, parts := &model.Meshes[index], p.inspecting.partsOf[index]
	p.property([...]string{scene.Triangles: "Triangles", scene.Lines: "Lines", scene.Points: "Points"}[mesh.Primitive], grouped(len(mesh.Indices)/mesh.Primitive.Corners()))
	p.property("Vertices", grouped(len(mesh.Positions)))
	p.link("Material", viewer.Item{Kind: viewer.MaterialItem, Index: s.MaterialOf(index)}, "")
	if len(parts) == 1 && model.Parts[parts[0]].Node != scene.None {
		p.link("Node", viewer.Item{Kind: viewer.NodeItem, Index: model.Parts[parts[0]].Node}, "")
	}
	if len(model.Passes) > 0 {
		p.property("Passes", passesOf(model, index))
	}
	p.inspectCorner()
	if model.DMF != nil && index < len(model.DMF.Parts) {
		p.inspectDMFPart(&model.DMF.Parts[index])
	}
	p.section("Geometry", true, func() {
		p.property("Index", fmt.Sprint(index))
		if box := p.about().box; !box.Empty() {
			size := box.Size()
			p.numbers("Size", size[:]...)
			p.numbers("Least", box.Min[:]...)
			p.numbers("Most", box.Max[:]...)
		}
		p.property("Normals", yesOrNo(len(mesh.Normals) > 0))
		p.property("Tangents", yesOrNo(len(mesh.Tangents) > 0))
		p.property("Colours", yesOrNo(len(mesh.Colors) > 0))
		p.property("UV sets", fmt.Sprint(len(mesh.UVs)))
		if len(parts) > 0 && model.Parts[parts[0]].Skin != scene.None && model.DMF == nil {
			p.property("Weights", fmt.Sprintf("Up to %d of %d joints", 4*len(mesh.Weights), len(model.Skins[model.Parts[parts[0]].Skin].Joints)))
		}
		if len(mesh.Targets) > 0 && hasVertexFrames(model) {
			p.property("Frames", grouped(len(mesh.Targets)))
		} else if len(mesh.Targets) > 0 {
			p.property("Targets", grouped(len(mesh.Targets)))
		}
	})
	if len(parts) > 1 {
		p.section("Instances", true, func() {
			p.rows(len(parts), func(i int) {
				if node := model.Parts[parts[i]].Node; node != scene.None {
					p.link("", viewer.Item{Kind: viewer.NodeItem, Index: node}, "")
				} else {
					p.quiet("On no node")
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

// inspectCorner tells of the corner that was clicked, if any.
func (p *Panels) inspectCorner() {
	model, corner := p.subject.Model, p.subject.Picked
	if corner == nil {
		return
	}
	p.section("Picked corner", true, func() {
		part, vertex := model.Parts[corner.Part], corner.Vertex(model)
		mesh := &model.Meshes[part.Mesh]
		p.field("Triangle")
		if triangle := int32(corner.Triangle); imgui.InputInt("##triangle", &triangle) {
			p.send(viewer.PickCorner{Triangle: int(triangle), Index: corner.Index})
		}
		p.mark("triangle")
		// A DMF file's corners go the other way round, and are numbered as it has them.
		order, inDMF := [3]int{0, 1, 2}, model.DMF != nil && part.Mesh < len(model.DMF.Parts)
		if inDMF {
			order = [3]int{0, 2, 1}
		}
		p.field("Corner")
		if index, changed := p.choice("corner", order[corner.Index], "0", "1", "2"); changed {
			p.send(viewer.PickCorner{Triangle: corner.Triangle, Index: order[index]})
		}
		if inDMF {
			p.inspectDMFCorner(&model.DMF.Parts[part.Mesh].Corners[vertex])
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
					p.link("Weight", viewer.Item{Kind: viewer.NodeItem, Index: node}, fmt.Sprintf("%.3f", weight))
				}
			}
			imgui.PopID()
		}
	})
}

func (p *Panels) inspectVertex(mesh *scene.Mesh, vertex int) {
	p.property("Vertex", fmt.Sprint(vertex))
	position := mesh.Positions[vertex]
	for axis, origin := range p.subject.Model.Origin {
		position[axis] += float32(origin)
	}
	p.numbers("Position", position[:]...)
	if len(mesh.Normals) > 0 {
		p.numbers("Normal", mesh.Normals[vertex][:]...)
	}
	if len(mesh.Tangents) > 0 {
		p.numbers("Tangent", mesh.Tangents[vertex][:]...)
	}
	for set, uvs := range mesh.UVs {
		if len(uvs) > 0 {
			p.numbers(fmt.Sprint("UV ", set), uvs[vertex][:]...)
		}
	}
	if len(mesh.Colors) > 0 {
		p.swatch("Colour", mesh.Colors[vertex][:]...)
	}
}
