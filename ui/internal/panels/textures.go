package panels

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer"
	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

const texturesWindow = "Textures"

// The texturesPanel draws the meshes' UV layout over their maps.
type texturesPanel struct {
	*shared
	open bool
	textureView
}

// A textureView is the part of its state that is about one model.
type textureView struct {
	choices []sheetChoice // nil until the panel first shows the model
	chosen  int
	uvSet   int
	channel renderer.Channel
	noUVs   bool
	pan     mgl32.Vec2 // of the image's middle, in UV
	zoom    float32    // each step of 1 doubles the size

	pointedAt decodedImage

	followed world.Item
	meshes   []int // that are laid out
	revision int   // of the subject, when they were listed
}

func (p *texturesPanel) modelChanged(reloaded bool) {
	if !reloaded {
		p.textureView = textureView{}
	}
	p.choices = nil
}

// A sheetChoice is a texture, a page of the atlas, or with neither a blank to show UVs on.
type sheetChoice struct {
	name string
	use  scene.Map
	page int
}

func (p *texturesPanel) toggleAction() action {
	return action{name: "Textures and UVs", keyName: "U", keys: plain(imgui.KeyU), checked: p.open, disabled: p.instance == nil, run: func() { p.open = !p.open }}
}

func (p *texturesPanel) sheetChoices() []sheetChoice {
	in := p.instance
	if p.choices != nil {
		return p.choices
	}
	listed := map[*scene.Image]bool{nil: true}
	for i := range in.Model.Materials {
		for _, use := range in.Model.Materials[i].AllMaps() {
			if !listed[use.Image] {
				item := world.Item{Kind: world.ImageItem, Index: slices.Index(in.Items.Images, use.Image)}
				listed[use.Image] = true
				p.choices = append(p.choices, sheetChoice{in.Items.Name(item), *use, scene.None})
			}
		}
	}
	p.choices = append(p.choices, sheetChoice{name: "No texture", page: scene.None})
	for page := range p.host.Graphics.Model(p.instance).Storage().Pages {
		p.choices = append(p.choices, sheetChoice{name: fmt.Sprint("Atlas page ", page+1), page: page})
	}
	p.meshes = nil
	if p.chosen >= len(p.choices) || p.chosen == 0 {
		p.choose(0)
	}
	return p.choices
}

func (v *textureView) choose(choice int) {
	if choice != v.chosen {
		v.pan, v.zoom = mgl32.Vec2{}, 0
	}
	v.chosen = choice
	v.uvSet = v.choices[choice].use.UVSet
	v.meshes = nil
}

func (p *texturesPanel) showTexture(img *scene.Image) {
	p.choose(slices.IndexFunc(p.sheetChoices(), func(c sheetChoice) bool { return c.use.Image == img }))
	p.workspaces.show(texturesWindow)
	p.followed = p.instance.Selection.Active()
}

// followActive switches to a texture of what has just been selected, unless the one on view is among them.
func (p *texturesPanel) followActive() {
	in := p.instance
	item := p.instance.Selection.Active()
	if item == p.followed {
		return
	}
	p.followed = item
	material := item.Index
	switch item.Kind {
	case world.ImageItem:
		p.showTexture(in.Items.Images[item.Index])
		return
	case world.MeshItem:
		material = in.MaterialOf(item.Index)
	case world.MaterialItem:
	default:
		return
	}
	m := &in.Model.Materials[material]
	if m.UsesImage(p.choices[p.chosen].use.Image) {
		return
	}
	var first *scene.Image
	for _, use := range m.AllMaps() {
		first = cmp.Or(first, use.Image)
	}
	p.showTexture(first)
}

// meshesToDraw returns the selected meshes or, with none, those on view that use the image.
func (p *texturesPanel) meshesToDraw(img *scene.Image) []int {
	in := p.instance
	if p.meshes != nil && p.revision == in.Revision {
		return p.meshes
	}
	p.meshes = append([]int{}, in.Selection.Indices(world.MeshItem)...)
	p.revision = in.Revision
	if len(p.meshes) > 0 {
		return p.meshes
	}
	for mesh := range in.Model.Meshes {
		uses := img == nil || in.Model.Materials[in.MaterialOf(mesh)].UsesImage(img) ||
			slices.ContainsFunc(in.Model.Variants, func(v scene.Variant) bool { return in.Model.Materials[v.Materials[mesh]].UsesImage(img) })
		if uses && p.info.meshDrawn(mesh) {
			p.meshes = append(p.meshes, mesh)
		}
	}
	return p.meshes
}

func (p *texturesPanel) draw() {
	if !p.open {
		return
	}
	p.raisedWindow(texturesWindow, func() {
		choices := p.sheetChoices()
		p.followActive()
		imgui.SetNextItemWidth(-widgets.ButtonWidth("Close") - imgui.CurrentStyle().ItemSpacing().X)
		if chosen, changed := p.ui.Combo("##sheet", len(choices), p.chosen, func(i int) string { return choices[i].name }); changed {
			p.choose(chosen)
		}
		p.ui.Mark("sheets")
		imgui.SameLine()
		p.open = !p.ui.Toggle("Close", false)
		if channel, changed := p.ui.Segmented("channel", int(p.channel), "All", "R", "G", "B", "A"); changed {
			p.channel = renderer.Channel(channel)
		}
		if sets := p.info.has.uvSets; sets > 0 && choices[p.chosen].page == scene.None {
			names := []string{"UV 0", "1", "2", "3"}[:sets]
			lit := p.uvSet
			if p.noUVs {
				lit = scene.None
			}
			widgets.Flow(float32(sets-1)*widgets.ButtonWidth("00") + widgets.ButtonWidth(names[0]))
			if set, changed := p.ui.Segmented("uv set", lit, names...); changed {
				p.uvSet = set
				p.noUVs = set == lit
				p.sendWorld(world.SetUVSet{Set: set})
			}
			p.ui.Tooltip("The UV set that is laid out, and that the checker shows. Click again to hide the layout.")
		}
		p.drawSheet(choices[p.chosen])
	})
}

func (p *texturesPanel) drawSheet(choice sheetChoice) {
	origin, size := imgui.CursorScreenPos(), imgui.ContentRegionAvail().Sub(imgui.Vec2{Y: imgui.TextLineHeightWithSpacing()})
	if size.X < 1 || size.Y < 1 {
		return
	}
	texels := image.Pt(1, 1)
	if choice.page != scene.None {
		texels = cmp.Or(p.host.Graphics.Model(p.instance).PageSize(choice.page), texels) // pages can merge as models leave
	} else if choice.use.Image != nil {
		texels = choice.use.Image.Size()
	}
	// span is the size on screen of UV 0 to 1.
	span := func() imgui.Vec2 {
		scale := 0.94 * min(size.X/float32(texels.X), size.Y/float32(texels.Y)) * float32(math.Exp2(float64(p.zoom)))
		return imgui.Vec2{X: scale * float32(texels.X), Y: scale * float32(texels.Y)}
	}
	toUV := func(offset imgui.Vec2) mgl32.Vec2 { return mgl32.Vec2{offset.X / span().X, offset.Y / span().Y} }
	center := origin.Add(size.Mul(0.5))
	half := mgl32.Vec2{0.5, 0.5}
	underMouse := func() mgl32.Vec2 { return half.Add(p.pan).Add(toUV(imgui.MousePos().Sub(center))) }

	imgui.InvisibleButtonV("sheet", size, imgui.ButtonFlagsMouseButtonLeft|imgui.ButtonFlagsMouseButtonMiddle)
	p.ui.Mark("sheet")
	hovered := imgui.IsItemHovered()
	io := imgui.CurrentIO()
	switch {
	case hovered && imgui.IsMouseDoubleClicked(imgui.MouseButtonLeft):
		p.pan = mgl32.Vec2{}
		p.zoom = 0
	case hovered && io.MouseWheel() != 0:
		held := underMouse()
		p.zoom = mgl32.Clamp(p.zoom+io.MouseWheel()/3, -4, 10)
		p.pan = p.pan.Add(held.Sub(underMouse()))
	case imgui.IsItemActive() && !imgui.IsItemActivated():
		p.pan = p.pan.Sub(toUV(io.MouseDelta()))
	}

	sheet := renderer.Sheet{Map: choice.use, Page: choice.page, Channel: p.channel, Center: half.Add(p.pan), Reach: toUV(size.Mul(0.5))}
	if sheet.Map.UVSet != p.uvSet {
		sheet.Map.UVSet = p.uvSet
		sheet.Map.Transform = nil
	}
	var meshes []int
	if choice.page == scene.None && !p.noUVs {
		meshes = p.meshesToDraw(choice.use.Image)
	}
	paintSheet(p.shared, "sheet", origin, size, sheet, meshes)
	onScreen := func(uv mgl32.Vec2) imgui.Vec2 {
		uv = uv.Sub(sheet.Center)
		return center.Add(imgui.Vec2{X: uv[0] * span().X, Y: uv[1] * span().Y})
	}
	imgui.PushClipRect(origin, origin.Add(size), true)
	imgui.WindowDrawList().AddRect(onScreen(mgl32.Vec2{}), onScreen(mgl32.Vec2{1, 1}), imgui.ColorU32Vec4(widgets.WithAlpha(widgets.MutedColor, 0.8)))
	p.paintPickedFace(sheet.Map, meshes, onScreen)
	imgui.PopClipRect()

	status := "Drag to pan, and turn the wheel to zoom"
	if len(meshes) > 0 && !slices.ContainsFunc(meshes, p.hasLayout) {
		status = fmt.Sprintf("No layout in UV set %d", p.uvSet)
	}
	if hovered {
		status = p.describeTexel(choice, texels, underMouse())
	}
	p.ui.Muted(widgets.ElideStart(status, size.X))
	p.ui.Mark("texel " + status)
}

// hasLayout is also false for UVs that are all one point, as formats that must have some give to an unmapped mesh.
func (p *texturesPanel) hasLayout(mesh int) bool {
	sets := p.instance.Model.Meshes[mesh].UVs
	return p.uvSet < len(sets) && slices.ContainsFunc(sets[p.uvSet], func(uv mgl32.Vec2) bool { return uv != sets[p.uvSet][0] })
}

func (p *texturesPanel) paintPickedFace(use scene.Map, meshes []int, onScreen func(mgl32.Vec2) imgui.Vec2) {
	model := p.instance.Model
	picked := p.instance.Selection.Picked
	if picked == nil || !slices.Contains(meshes, model.Parts[picked.Part].Mesh) {
		return
	}
	sets := model.Meshes[model.Parts[picked.Part].Mesh].UVs
	if use.UVSet >= len(sets) || len(sets[use.UVSet]) == 0 {
		return
	}
	var at [3]imgui.Vec2
	for i := range at {
		uv := sets[use.UVSet][world.TriangleVertex{Part: picked.Part, Triangle: picked.Triangle, Index: i}.MeshIndex(model)]
		if use.Transform != nil {
			uv = use.Transform.Mul3x1(uv.Vec3(1)).Vec2()
		}
		at[i] = onScreen(uv)
	}
	list := imgui.WindowDrawList()
	color := imgui.ColorU32Vec4(widgets.RGB(0xffa833))
	list.AddTriangleV(at[0], at[1], at[2], color, p.ui.Units(2))
	list.AddCircleFilled(at[picked.Index], p.ui.Units(4), color)
}

func (p *texturesPanel) describeTexel(choice sheetChoice, texels image.Point, uv mgl32.Vec2) string {
	texel := image.Pt(int(math.Floor(float64(uv[0])*float64(texels.X))), int(math.Floor(float64(uv[1])*float64(texels.Y))))
	if choice.page != scene.None {
		for _, img := range p.instance.Items.Images {
			if page, tile := p.host.Graphics.Model(p.instance).Tile(img); page == choice.page && texel.In(tile) {
				return fmt.Sprintf("%s, %s", img.Name, widgets.FormatSize(tile.Size()))
			}
		}
		return widgets.FormatSize(texels)
	}
	text := fmt.Sprintf("UV %.3f, %.3f", uv[0], uv[1])
	if img := choice.use.Image; img != nil && texel.In(image.Rectangle{Max: texels}) {
		text += fmt.Sprintf("    %d, %d", texel.X, texel.Y)
		if pixels := p.pointedAt.pixelsOf(img); pixels != nil {
			c := pixels.NRGBAAt(texel.X, texel.Y)
			text += fmt.Sprintf("    #%02x%02x%02x%02x", c.R, c.G, c.B, c.A)
		}
	}
	return text
}
