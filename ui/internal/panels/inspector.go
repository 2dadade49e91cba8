package panels

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

const inspectorWindow = "Inspector"

// The inspectorPanel shows the properties of the item that was selected last, or else of the model.
type inspectorPanel struct {
	*shared
	props    *widgets.Properties
	gizmo    *gizmo
	states   *stateEditor
	textures *texturesPanel
	budget   budgetSection

	euler      mgl32.Vec3      // the manual pose's rotation, as it is shown
	frameTimes []time.Duration // the latest
}

func (p *inspectorPanel) modelChanged(reloaded bool) {
	if !reloaded {
		p.frameTimes = nil
	}
}

func (p *inspectorPanel) addFrameTime(took time.Duration) {
	const kept = 31
	p.frameTimes = append(p.frameTimes[max(0, len(p.frameTimes)+1-kept):], took)
}

func (p *inspectorPanel) draw() {
	p.window(inspectorWindow, func() {
		if p.states.draw() {
			return
		}
		item := p.instance.Selection.Active()
		if item.Kind == world.NoItem {
			p.inspectModel()
			return
		}
		p.drawItemTitle(item)
		switch item.Kind {
		case world.NodeItem:
			p.inspectNode(item.Index)
		case world.MeshItem:
			p.inspectMesh(item.Index)
		case world.ShapeItem:
			p.inspectShape(&p.instance.Model.Shapes[item.Index])
		case world.MaterialItem:
			p.inspectMaterial(&p.instance.Model.Materials[item.Index])
		case world.ImageItem:
			p.inspectImage(p.instance.Items.Images[item.Index])
		case world.VariantItem:
			p.inspectVariant(&p.instance.Model.Variants[item.Index])
		case world.MorphItem:
			p.inspectFrame(item)
		}
	})
}

func (p *inspectorPanel) drawItemTitle(item world.Item) {
	at := imgui.CursorScreenPos()
	width := imgui.ContentRegionAvail().X
	side := imgui.TextLineHeight()
	paintItemIcon(p.shared, at, item, 1)
	imgui.SetCursorScreenPos(imgui.Vec2{X: at.X + side + p.ui.Units(4), Y: at.Y})
	name := p.instance.Items.Name(item)
	if others := len(p.instance.Selection.Items) - 1; others > 0 {
		name = fmt.Sprintf("%s  (and %d more)", name, others)
	}
	p.ui.Text(widgets.ElideStart(name, width-2*side-p.ui.Units(10)))
	p.props.CopyOnClick("Name", p.instance.Items.Name(item))

	origin := imgui.Vec2{X: at.X + width - side, Y: at.Y}
	color := widgets.MutedColor
	imgui.SetCursorScreenPos(origin)
	if imgui.InvisibleButton("deselect", imgui.Vec2{X: side, Y: side}) {
		p.sendWorld(world.Select{})
	}
	p.ui.Mark("deselect")
	if imgui.IsItemHovered() {
		color = widgets.TextColor
	}
	p.ui.Tooltip("Back to the model (Esc)")
	cross := widgets.NewPen(p.ui, origin, color)
	cross.Polyline(-0.7, -0.7, 0.7, 0.7)
	cross.Polyline(-0.7, 0.7, 0.7, -0.7)
	imgui.Separator()
}

func (p *inspectorPanel) inspectModel() {
	in := p.instance
	model := p.instance.Model
	measured := p.info.measure(imgui.IsMouseDown(imgui.MouseButtonLeft))
	p.ui.Wrapped(widgets.TextColor, widgets.OneLine(model.Name))
	imgui.Separator()
	p.props.Property("Package", p.source.Asset.Package)
	p.props.Property("Format", strings.ToUpper(model.Format))
	p.props.Property("Triangles", widgets.FormatCount(measured.Triangles))
	p.props.Property("Vertices", widgets.FormatCount(measured.Vertices))
	if bones := p.info.has.bones; bones > 0 {
		p.props.Property("Bones", widgets.FormatCount(bones))
	}
	size := measured.Bounds.Size()
	if !measured.Bounds.Empty() {
		p.props.Property("Size", fmt.Sprintf("%s × %s × %s", widgets.FormatBrief(size[0]), widgets.FormatBrief(size[1]), widgets.FormatBrief(size[2])))
	}
	p.drawTexelDensity(scene.None)
	if p.info.has.detail {
		p.ui.Field("Detail")
		if level, changed := p.ui.Segmented("detail", in.Detail, "Low", "Medium", "High"); changed {
			p.sendWorld(world.SetDetail{Level: level})
		}
	}
	if skins := in.Skins(); len(skins) > 1 {
		p.ui.Field("Skin")
		if skin, changed := p.ui.Combo("##skin", len(skins), in.Materials.Variant, func(i int) string { return skins[i].Name }); changed {
			p.sendWorld(world.SetSkin{Skin: indexRef(skin)})
		}
	}
	p.drawControls()
	if model.DMF != nil {
		p.inspectDMF(model.DMF)
	}
	p.drawMorphMixer(func(scene.Part) bool { return true })
	p.props.Section("Statistics", true, func() { p.drawStatistics(measured.Area) })
	p.props.Section("Budget", p.host.Preferences.Budget != "", p.budget.draw)
	p.props.Section("Rendering", false, p.drawRendering)
}

// drawStatistics has what the asset holds, whichever program draws it.
func (p *inspectorPanel) drawStatistics(area float64) {
	model := p.instance.Model
	if len(p.app.AssetProblems()) == 0 { // so the Problems panel is away
		p.props.Property("Problems", "None found")
	}
	for _, counted := range []struct {
		label string
		count int
	}{
		{"Meshes", len(model.Meshes)}, {"Instances", len(model.Parts)}, {"Materials", len(model.Materials)}, {"Textures", len(p.instance.Items.Images)},
		{"Nodes", len(model.Nodes)}, {"Shapes", len(model.Shapes)}, {"Clips", len(model.Clips)}, {"Passes", len(model.Passes)},
	} {
		if counted.count > 0 && (counted.label != "Instances" || counted.count != len(model.Meshes)) {
			p.props.Property(counted.label, widgets.FormatCount(counted.count))
		}
	}
	p.props.Numbers("Area", float32(area))
	file, _ := p.source.Asset.File()
	p.props.Path("File", file)
}

// drawRendering has what Plinth makes of all that is on view.
func (p *inspectorPanel) drawRendering() {
	stats := p.host.Graphics.Statistics()
	storage := p.host.Graphics.Model(p.instance).Storage()
	p.ui.Fact("Frame time", frameText(p.frameTimes))
	p.ui.Tooltip("The median of the latest frames in which the viewport changed, with the wait for the display")
	p.props.Property("Draw calls", widgets.FormatCount(stats.DrawCalls)+", batched")
	p.props.Property("Drawn", widgets.FormatCount(stats.Triangles)+" triangles")
	p.props.Property("Geometry", widgets.FormatBytes(storage.GeometryBytes))
	if storage.Pages > 0 {
		p.props.Property("Textures", widgets.FormatBytes(storage.TextureBytes))
		p.props.Property("Atlas", fmt.Sprintf("%s, %s", pagesText(storage.Pages), widgets.FormatSize(storage.PageSize)))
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

func (p *inspectorPanel) inspectVariant(variant *scene.Variant) {
	p.props.Section("Materials", true, func() {
		p.ui.Rows(len(variant.Materials), func(mesh int) {
			p.link(widgets.ElideStart(p.instance.Model.MeshName(mesh), p.ui.Units(74)), world.Item{Kind: world.MaterialItem, Index: variant.Materials[mesh]}, "")
		})
	})
}

func (p *inspectorPanel) inspectFrame(item world.Item) {
	in := p.instance
	part := in.Model.Parts[item.Part]
	p.props.Property("Index", fmt.Sprintf("%d of %d", item.Index, len(in.Model.Meshes[part.Mesh].Targets)))
	p.link("Node", world.Item{Kind: world.NodeItem, Index: part.Node}, "")
	if rest := in.Model.Nodes[part.Node].Morph; item.Index < len(rest) {
		p.props.Numbers("Rest weight", rest[item.Index])
	}
	if box := p.info.active().box; !box.Empty() {
		p.props.Numbers("Min offset", box.Min[:]...)
		p.props.Numbers("Max offset", box.Max[:]...)
	}
	p.ui.Field("Weight")
	if weight := in.Selection.MorphWeight; p.ui.Slider("##weight", &weight, 0, 1, "%.2f", imgui.SliderFlagsAlwaysClamp) {
		p.sendWorld(world.SetMorphWeight{Weight: weight})
	}
	p.ui.Tooltip("How much of this morph target is blended in")
	p.ui.Mark("frame weight")
	p.ui.Wrapped(widgets.MutedColor, "It shows for as long as it is selected. Up and Down go through the list.")
	p.drawMorphMixer(func(other scene.Part) bool { return other.Node == part.Node })
}

// drawMeshLinks lists the meshes that the active item stands for.
func (p *inspectorPanel) drawMeshLinks(title string) {
	if meshes := p.info.active().meshes; len(meshes) > 0 {
		p.props.Section(title, true, func() {
			p.ui.Rows(len(meshes), func(i int) { p.link("", world.Item{Kind: world.MeshItem, Index: meshes[i]}, "") })
		})
	}
}

// link draws another item, which a click selects. The label may be empty.
func (p *inspectorPanel) link(label string, item world.Item, detail string) {
	if label != "" {
		p.ui.Muted(label)
		p.ui.ValueColumn()
	}
	at := imgui.CursorScreenPos()
	width := imgui.ContentRegionAvail().X
	indent := imgui.TextLineHeight() + p.ui.Units(4)
	name := p.instance.Items.Name(item)
	if imgui.SelectableBool(fmt.Sprint("##", label, item)) {
		p.selectItem(item, false)
	}
	p.ui.Mark("link " + name)
	if detail != "" {
		p.ui.Paint(imgui.Vec2{X: at.X + width - widgets.TextWidth(detail), Y: at.Y}, widgets.MutedColor, detail)
		width -= widgets.TextWidth(detail) + p.ui.Units(8)
	}
	paintItemIcon(p.shared, at, item, 1)
	p.ui.Paint(imgui.Vec2{X: at.X + indent, Y: at.Y}, widgets.RGB(0x9cc4f7), widgets.ElideStart(name, width-indent))
}
