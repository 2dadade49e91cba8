package panels

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/viewer"
)

// drawInspector tells of the item that was selected last, or else of the model.
func (p *Panels) drawInspector() {
	p.panel(inspectorWindow, func() {
		item := p.subject.Active()
		if item.Kind == viewer.NoItem {
			p.inspectModel()
			return
		}
		p.drawItemTitle(item)
		switch item.Kind {
		case viewer.NodeItem:
			p.inspectNode(item.Index)
		case viewer.MeshItem:
			p.inspectMesh(item.Index)
		case viewer.ShapeItem:
			p.inspectShape(&p.subject.Model.Shapes[item.Index])
		case viewer.MaterialItem:
			p.inspectMaterial(&p.subject.Model.Materials[item.Index])
		case viewer.ImageItem:
			p.inspectImage(p.subject.Images()[item.Index])
		case viewer.VariantItem:
			p.inspectVariant(&p.subject.Model.Variants[item.Index])
		case viewer.FrameItem:
			p.inspectFrame(item)
		}
	})
}

func (p *Panels) drawItemTitle(item viewer.Item) {
	at, width, side := imgui.CursorScreenPos(), imgui.ContentRegionAvail().X, imgui.TextLineHeight()
	p.paintSymbol(at, item, 1)
	imgui.SetCursorScreenPos(imgui.Vec2{X: at.X + side + p.units(4), Y: at.Y})
	name := p.subject.Name(item)
	if others := len(p.subject.Selection) - 1; others > 0 {
		name = fmt.Sprintf("%s  (and %d more)", name, others)
	}
	p.text(shortened(name, width-2*side-p.units(10)))
	p.copies("Name", p.subject.Name(item))

	corner, color := imgui.Vec2{X: at.X + width - side, Y: at.Y}, quietColor
	imgui.SetCursorScreenPos(corner)
	if imgui.InvisibleButton("deselect", imgui.Vec2{X: side, Y: side}) {
		p.send(viewer.Select{})
	}
	if p.mark("deselect"); imgui.IsItemHovered() {
		color = textColor
	}
	p.tooltip("Back to the model (Esc)")
	cross := p.penAt(corner, color)
	cross.open(-0.7, -0.7, 0.7, 0.7)
	cross.open(-0.7, 0.7, 0.7, -0.7)
	imgui.Separator()
}

func (p *Panels) inspectModel() {
	s, model, measured := p.subject, p.subject.Model, p.measure()
	p.wrapped(textColor, model.Name)
	imgui.Separator()
	p.property("Package", s.Asset.Package)
	p.property("Format", strings.ToUpper(model.Format))
	p.property("Triangles", grouped(measured.Triangles))
	p.property("Vertices", grouped(measured.Vertices))
	if bones := p.inspecting.has.bones; bones > 0 {
		p.property("Bones", grouped(bones))
	}
	if size := measured.Bounds.Size(); !measured.Bounds.Empty() {
		p.property("Size", fmt.Sprintf("%s × %s × %s", briefly(size[0]), briefly(size[1]), briefly(size[2])))
	}
	if p.inspecting.has.detail {
		p.field("Detail")
		if level, changed := p.choice("detail", s.Detail, "Low", "Medium", "High"); changed {
			p.send(viewer.SetDetail{Level: level})
		}
	}
	if skins := s.Skins(); len(skins) > 1 {
		p.field("Skin")
		if skin, changed := p.combo("##skin", len(skins), s.Materials.Variant, func(i int) string { return skins[i].Name }); changed {
			p.send(viewer.SetSkin{Skin: indexRef(skin)})
		}
	}
	if model.DMF != nil {
		p.inspectDMF(model.DMF)
	}
	p.section("Statistics", true, p.drawStatistics)
	p.section("Contents", false, func() {
		p.property("File", s.Entry.Path)
		for _, counted := range []struct {
			label string
			count int
		}{
			{"Nodes", len(model.Nodes)}, {"Meshes", len(model.Meshes)}, {"Instances", len(model.Parts)}, {"Materials", len(model.Materials)},
			{"Textures", len(s.Images())}, {"Shapes", len(model.Shapes)}, {"Clips", len(model.Clips)}, {"Passes", len(model.Passes)},
		} {
			if counted.count > 0 {
				p.property(counted.label, grouped(counted.count))
			}
		}
		p.numbers("Area", float32(measured.Area))
	})
}

func (p *Panels) drawStatistics() {
	stats, storage := p.Graphics.Statistics(), p.Graphics.Model().Storage()
	p.fact("Frame", frameText(p.inspecting.frameTimes))
	p.tooltip("The median of the latest frames in which the picture changed, with the wait for the display")
	p.property("Draw calls", grouped(stats.DrawCalls))
	p.property("Drawn", grouped(stats.Triangles)+" triangles")
	p.property("Geometry", bytesText(storage.GeometryBytes))
	if storage.Pages > 0 {
		p.property("Textures", bytesText(storage.TextureBytes))
		p.property("Atlas", fmt.Sprintf("%s, %s", pagesText(storage.Pages), sizeText(storage.PageSize)))
	}
}

func frameText(times []time.Duration) string {
	if len(times) < 5 { // the first ones also load and compile
		return "Orbit to measure"
	}
	took := max(slices.Sorted(slices.Values(times))[len(times)/2], time.Microsecond)
	return fmt.Sprintf("%.1f ms, %.0f a second", 1000*took.Seconds(), 1/took.Seconds())
}

func pagesText(pages int) string {
	if pages == 1 {
		return "1 page"
	}
	return fmt.Sprint(pages, " pages")
}

func (p *Panels) inspectVariant(variant *scene.Variant) {
	p.section("Materials", true, func() {
		p.rows(len(variant.Materials), func(mesh int) {
			p.link(shortened(p.subject.Model.MeshName(mesh), p.units(74)), viewer.Item{Kind: viewer.MaterialItem, Index: variant.Materials[mesh]}, "")
		})
	})
}

func (p *Panels) inspectFrame(item viewer.Item) {
	s := p.subject
	part := s.Model.Parts[item.Part]
	p.property("Index", fmt.Sprintf("%d of %d", item.Index, len(s.Model.Meshes[part.Mesh].Targets)))
	p.link("Node", viewer.Item{Kind: viewer.NodeItem, Index: part.Node}, "")
	if rest := s.Model.Nodes[part.Node].Morph; item.Index < len(rest) {
		p.numbers("At rest", rest[item.Index])
	}
	if box := p.about().box; !box.Empty() {
		p.numbers("Least move", box.Min[:]...)
		p.numbers("Most move", box.Max[:]...)
	}
	p.field("Weight")
	if weight := s.FrameWeight; imgui.SliderFloatV("##weight", &weight, 0, 1, "%.2f", imgui.SliderFlagsAlwaysClamp) {
		p.send(viewer.SetFrameWeight{Weight: weight})
	}
	p.tooltip("How much of this shape is blended in")
	p.mark("frame weight")
	p.wrapped(quietColor, "It shows for as long as it is selected. Up and Down go through the list.")
}

// drawMeshLinks lists the meshes that the active item stands for.
func (p *Panels) drawMeshLinks(title string) {
	if meshes := p.about().meshes; len(meshes) > 0 {
		p.section(title, true, func() {
			p.rows(len(meshes), func(i int) { p.link("", viewer.Item{Kind: viewer.MeshItem, Index: meshes[i]}, "") })
		})
	}
}
