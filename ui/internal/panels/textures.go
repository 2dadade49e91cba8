package panels

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer"
	"plinth/scene"
	"plinth/ui/internal/viewer"
)

const texturesWindow = "Textures"

// A textureView is the state of the panel that lays meshes out over their maps.
type textureView struct {
	open    bool
	choices []sheetChoice // nil until the panel first shows the model
	chosen  int
	uvSet   int
	channel renderer.Channel
	noUVs   bool
	pan     mgl32.Vec2 // of the image's middle, in UV
	zoom    float32    // each step of 1 doubles the size

	followed viewer.Item
	meshes   []int // that are laid out
	revision int   // of the subject, when they were listed
}

// A sheetChoice is a texture, a page of the atlas, or with neither a blank to show UVs on.
type sheetChoice struct {
	name string
	use  scene.Map
	page int
}

func (p *Panels) texturesAction() action {
	view := &p.inspecting.textures
	return action{name: "Textures and UVs", keyName: "U", keys: plain(imgui.KeyU), checked: view.open, unavailable: p.subject == nil, run: func() { view.open = !view.open }}
}

func (p *Panels) sheetChoices() []sheetChoice {
	view, s := &p.inspecting.textures, p.subject
	if view.choices != nil {
		return view.choices
	}
	listed := map[*scene.Image]bool{nil: true}
	for i := range s.Model.Materials {
		for _, use := range s.Model.Materials[i].Maps {
			if !listed[use.Image] {
				item := viewer.Item{Kind: viewer.ImageItem, Index: len(view.choices)}
				listed[use.Image], view.choices = true, append(view.choices, sheetChoice{s.Name(item), use, scene.None})
			}
		}
	}
	view.choices = append(view.choices, sheetChoice{name: "No texture", page: scene.None})
	for page := range p.Graphics.Model().Storage().Pages {
		view.choices = append(view.choices, sheetChoice{name: fmt.Sprint("Atlas page ", page+1), page: page})
	}
	if view.meshes = nil; view.chosen >= len(view.choices) || view.chosen == 0 {
		view.choose(0)
	}
	return view.choices
}

func (v *textureView) choose(choice int) {
	if choice != v.chosen {
		v.pan, v.zoom = mgl32.Vec2{}, 0
	}
	v.chosen, v.uvSet, v.meshes = choice, v.choices[choice].use.UVSet, nil
}

func (p *Panels) showTexture(picture *scene.Image) {
	view := &p.inspecting.textures
	view.choose(slices.IndexFunc(p.sheetChoices(), func(c sheetChoice) bool { return c.use.Image == picture }))
	view.open, view.followed = true, p.subject.Active()
}

// followActive turns to a texture of what has just been selected, unless the one on view is among them.
func (p *Panels) followActive(view *textureView) {
	s, item := p.subject, p.subject.Active()
	if item == view.followed {
		return
	}
	view.followed = item
	material := item.Index
	switch item.Kind {
	case viewer.ImageItem:
		p.showTexture(s.Images()[item.Index])
		return
	case viewer.MeshItem:
		material = s.MaterialOf(item.Index)
	case viewer.MaterialItem:
	default:
		return
	}
	maps := s.Model.Materials[material].Maps[:]
	if shown := view.choices[view.chosen].use.Image; shown == nil || !usesImage(maps, shown) {
		p.showTexture(maps[max(0, slices.IndexFunc(maps, func(use scene.Map) bool { return use.Image != nil }))].Image)
	}
}

func usesImage(maps []scene.Map, picture *scene.Image) bool {
	return slices.ContainsFunc(maps, func(use scene.Map) bool { return use.Image == picture })
}

// laidOutMeshes returns the selected meshes or, with none, those on view that use the image.
func (p *Panels) laidOutMeshes(view *textureView, picture *scene.Image) []int {
	s := p.subject
	if view.meshes != nil && view.revision == s.Revision {
		return view.meshes
	}
	view.meshes, view.revision = append([]int{}, s.Selected(viewer.MeshItem)...), s.Revision
	if len(view.meshes) > 0 {
		return view.meshes
	}
	for mesh := range s.Model.Meshes {
		uses := picture == nil || usesImage(s.Model.Materials[s.MaterialOf(mesh)].Maps[:], picture) ||
			slices.ContainsFunc(s.Model.Variants, func(v scene.Variant) bool { return usesImage(s.Model.Materials[v.Materials[mesh]].Maps[:], picture) })
		if uses && p.meshDrawn(mesh) {
			view.meshes = append(view.meshes, mesh)
		}
	}
	return view.meshes
}

func (p *Panels) drawTextures() {
	view := &p.inspecting.textures
	if !view.open {
		return
	}
	p.panel(texturesWindow, func() {
		choices := p.sheetChoices()
		p.followActive(view)
		imgui.SetNextItemWidth(-buttonWidth("Close") - imgui.CurrentStyle().ItemSpacing().X)
		if chosen, changed := p.combo("##sheet", len(choices), view.chosen, func(i int) string { return choices[i].name }); changed {
			view.choose(chosen)
		}
		p.mark("sheets")
		imgui.SameLine()
		view.open = !p.toggle("Close", false)
		if channel, changed := p.choice("channel", int(view.channel), "All", "R", "G", "B", "A"); changed {
			view.channel = renderer.Channel(channel)
		}
		if sets := p.inspecting.has.uvSets; sets > 0 && choices[view.chosen].page == scene.None {
			names, lit := []string{"UV 0", "1", "2", "3"}[:sets], view.uvSet
			if view.noUVs {
				lit = scene.None
			}
			flow(float32(sets-1)*buttonWidth("00") + buttonWidth(names[0]))
			if set, changed := p.choice("uv set", lit, names...); changed {
				view.uvSet, view.noUVs = set, set == lit
				p.send(viewer.SetUVSet{Set: set})
			}
			p.tooltip("The UV set that is laid out, and that the checker shows. Click again to hide the layout.")
		}
		p.drawSheet(view, choices[view.chosen])
	})
}

func (p *Panels) drawSheet(view *textureView, choice sheetChoice) {
	corner, size := imgui.CursorScreenPos(), imgui.ContentRegionAvail().Sub(imgui.Vec2{Y: imgui.TextLineHeightWithSpacing()})
	if size.X < 1 || size.Y < 1 {
		return
	}
	texels := image.Pt(1, 1)
	if choice.page != scene.None {
		texels = p.Graphics.Model().Storage().PageSize
	} else if choice.use.Image != nil {
		texels = choice.use.Image.Pixels.Rect.Size()
	}
	// span is the size on screen of UV 0 to 1.
	span := func() imgui.Vec2 {
		scale := 0.94 * min(size.X/float32(texels.X), size.Y/float32(texels.Y)) * float32(math.Exp2(float64(view.zoom)))
		return imgui.Vec2{X: scale * float32(texels.X), Y: scale * float32(texels.Y)}
	}
	toUV := func(offset imgui.Vec2) mgl32.Vec2 { return mgl32.Vec2{offset.X / span().X, offset.Y / span().Y} }
	middle, half := corner.Add(size.Mul(0.5)), mgl32.Vec2{0.5, 0.5}
	underMouse := func() mgl32.Vec2 { return half.Add(view.pan).Add(toUV(imgui.MousePos().Sub(middle))) }

	imgui.InvisibleButtonV("sheet", size, imgui.ButtonFlagsMouseButtonLeft|imgui.ButtonFlagsMouseButtonMiddle)
	p.mark("sheet")
	hovered, io := imgui.IsItemHovered(), imgui.CurrentIO()
	switch {
	case hovered && imgui.IsMouseDoubleClicked(imgui.MouseButtonLeft):
		view.pan, view.zoom = mgl32.Vec2{}, 0
	case hovered && io.MouseWheel() != 0:
		held := underMouse()
		view.zoom = mgl32.Clamp(view.zoom+io.MouseWheel()/3, -4, 10)
		view.pan = view.pan.Add(held.Sub(underMouse()))
	case imgui.IsItemActive() && !imgui.IsItemActivated():
		view.pan = view.pan.Sub(toUV(io.MouseDelta()))
	}

	sheet := renderer.Sheet{Map: choice.use, Page: choice.page, Channel: view.channel, Center: half.Add(view.pan), Reach: toUV(size.Mul(0.5))}
	if sheet.Map.UVSet != view.uvSet {
		sheet.Map.UVSet, sheet.Map.Transform = view.uvSet, nil
	}
	var meshes []int
	if choice.page == scene.None && !view.noUVs {
		meshes = p.laidOutMeshes(view, choice.use.Image)
	}
	p.paintSheet("sheet", corner, size, sheet, meshes)
	onScreen := func(uv mgl32.Vec2) imgui.Vec2 {
		uv = uv.Sub(sheet.Center)
		return middle.Add(imgui.Vec2{X: uv[0] * span().X, Y: uv[1] * span().Y})
	}
	imgui.PushClipRect(corner, corner.Add(size), true)
	imgui.WindowDrawList().AddRect(onScreen(mgl32.Vec2{}), onScreen(mgl32.Vec2{1, 1}), imgui.ColorU32Vec4(faded(quietColor, 0.8)))
	p.paintPickedFace(sheet.Map, meshes, onScreen)
	imgui.PopClipRect()

	status := "Drag to pan, and turn the wheel to zoom"
	if hovered {
		status = p.describeTexel(choice, texels, underMouse())
	}
	p.quiet(shortened(status, size.X))
	p.mark("texel " + status)
}

func (p *Panels) paintPickedFace(use scene.Map, meshes []int, onScreen func(mgl32.Vec2) imgui.Vec2) {
	model, picked := p.subject.Model, p.subject.Picked
	if picked == nil || !slices.Contains(meshes, model.Parts[picked.Part].Mesh) {
		return
	}
	sets := model.Meshes[model.Parts[picked.Part].Mesh].UVs
	if use.UVSet >= len(sets) || len(sets[use.UVSet]) == 0 {
		return
	}
	var at [3]imgui.Vec2
	for i := range at {
		uv := sets[use.UVSet][viewer.Corner{Part: picked.Part, Triangle: picked.Triangle, Index: i}.Vertex(model)]
		if use.Transform != nil {
			uv = use.Transform.Mul3x1(uv.Vec3(1)).Vec2()
		}
		at[i] = onScreen(uv)
	}
	list, color := imgui.WindowDrawList(), imgui.ColorU32Vec4(rgb(0xffa833))
	list.AddTriangleV(at[0], at[1], at[2], color, p.units(2))
	list.AddCircleFilled(at[picked.Index], p.units(4), color)
}

func (p *Panels) describeTexel(choice sheetChoice, texels image.Point, uv mgl32.Vec2) string {
	texel := image.Pt(int(math.Floor(float64(uv[0])*float64(texels.X))), int(math.Floor(float64(uv[1])*float64(texels.Y))))
	if choice.page != scene.None {
		for _, picture := range p.subject.Images() {
			if page, tile := p.Graphics.Model().Tile(picture); page == choice.page && texel.In(tile) {
				return fmt.Sprintf("%s, %s", picture.Name, sizeText(tile.Size()))
			}
		}
		return sizeText(texels)
	}
	text := fmt.Sprintf("UV %.3f, %.3f", uv[0], uv[1])
	if picture := choice.use.Image; picture != nil && texel.In(image.Rectangle{Max: texels}) {
		c := picture.Pixels.NRGBAAt(texel.X, texel.Y)
		text += fmt.Sprintf("    %d, %d    #%02x%02x%02x%02x", texel.X, texel.Y, c.R, c.G, c.B, c.A)
	}
	return text
}

// paintSheet draws a sheet at the screen's own density, and takes no room in the layout.
func (p *Panels) paintSheet(slot string, corner, size imgui.Vec2, sheet renderer.Sheet, meshes []int) {
	density := imgui.CurrentIO().DisplayFramebufferScale()
	corner, size = imgui.Vec2{X: float32(int(corner.X)), Y: float32(int(corner.Y))}, imgui.Vec2{X: float32(max(1, int(size.X))), Y: float32(max(1, int(size.Y)))}
	texture, err := p.Graphics.Sheet(slot, image.Pt(max(1, int(size.X*density.X)), max(1, int(size.Y*density.Y))), sheet, meshes)
	if err != nil {
		p.send(viewer.Fail{Err: err})
		return
	}
	ref := imgui.NewTextureRefTextureID(imgui.TextureID(texture))
	defer ref.Destroy()
	imgui.WindowDrawList().AddImageV(*ref, corner, corner.Add(size), imgui.Vec2{Y: 1}, imgui.Vec2{X: 1}, math.MaxUint32)
}
