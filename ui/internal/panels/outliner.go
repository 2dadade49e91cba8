package panels

import (
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

const outlinerWindow = "Outliner"

// The outlinerPanel shows the model's items as a tree, to search and select.
type outlinerPanel struct {
	*shared
	outline     *outline
	focusSearch bool
}

func (p *outlinerPanel) modelChanged(reloaded bool) {
	before := p.outline
	p.outline = newOutline(p.instance)
	if reloaded {
		p.outline.resume(before)
	}
}

func (p *outlinerPanel) beginSearch() {
	p.focusSearch = true
	p.workspaces.showIn(inspectJob, outlinerWindow)
}

func (p *outlinerPanel) draw() {
	if p.focusSearch { // another tab may cover it
		imgui.SetNextWindowFocus()
	}
	p.window(outlinerWindow, func() {
		o := p.outline
		imgui.SetNextItemWidth(-widgets.ButtonWidth("Isolate") - imgui.CurrentStyle().ItemSpacing().X)
		if p.focusSearch {
			imgui.SetKeyboardFocusHere()
			p.focusSearch = p.workspaces.layout.settling()
		}
		if imgui.InputTextWithHint("##search", "Search", &o.search, imgui.InputTextFlagsEscapeClearsAll, nil) {
			p.ui.RequireGlyphs(o.search)
			o.relist()
		}
		p.ui.Mark("search")
		imgui.SameLine()
		isolate := isolateAction(p.shared)
		imgui.BeginDisabledV(isolate.disabled)
		if p.ui.Toggle("Isolate", isolate.checked) {
			isolate.run()
		}
		imgui.EndDisabled()
		p.ui.Mark("isolate")
		p.ui.Tooltip("Show only what is selected (/)")

		imgui.PushStyleVarVec2(imgui.StyleVarItemSpacing, imgui.Vec2{X: p.ui.Units(6), Y: p.ui.Units(4)})
		if imgui.BeginChildStr("rows") {
			p.followSelection(o)
			listed := o.listed
			toggled := scene.None
			p.ui.Rows(len(listed), func(i int) {
				if p.drawRow(o, listed[i]) {
					toggled = listed[i]
				}
			})
			if toggled != scene.None {
				o.rows[toggled].open = !o.rows[toggled].open
				o.relist()
			}
			if len(listed) == 0 && o.searching() {
				p.ui.Muted("Nothing has that name.")
			}
		}
		imgui.EndChild()
		imgui.PopStyleVar()
	})
}

// followSelection scrolls to what has just been selected elsewhere, and lets the arrow keys move the selection.
func (p *outlinerPanel) followSelection(o *outline) {
	active := p.instance.Selection.Active()
	line := imgui.TextLineHeightWithSpacing()
	if active != o.followed {
		o.followed = active
		if top := line * float32(o.reveal(active)); top >= 0 && (top < imgui.ScrollY() || top+line > imgui.ScrollY()+imgui.WindowHeight()) {
			imgui.SetScrollYFloat(top - imgui.WindowHeight()/2)
		}
	}
	for key, step := range map[imgui.Key]int{imgui.KeyUpArrow: -1, imgui.KeyDownArrow: 1} {
		if !imgui.IsKeyPressedBool(key) || imgui.CurrentIO().WantTextInput() || imgui.IsPopupOpenStrV("", imgui.PopupFlagsAnyPopup) {
			continue
		}
		for place := o.reveal(active) + step; place >= 0 && place < len(o.listed); place += step {
			if item := o.rows[o.listed[place]].item; item.Kind != world.NoItem {
				o.cursor = o.listed[place]
				p.selectItem(item, false)
				break
			}
		}
	}
}

// drawRow reports whether the row is to be collapsed or expanded.
func (p *outlinerPanel) drawRow(o *outline, index int) (toggled bool) {
	in := p.instance
	row := &o.rows[index]
	side := imgui.TextLineHeight()
	at := imgui.CursorScreenPos()
	width := imgui.ContentRegionAvail().X
	isGroup := row.item.Kind == world.NoItem
	depth := row.depth
	expandable := row.hasChildren && !o.searching()
	if o.searching() {
		depth = min(depth, 1)
	}
	// A deep rig stops stepping right before its names are squeezed out.
	arrow := at.X + min(p.ui.Units(8)*float32(max(0, depth-1)), 0.4*width)
	eye := at.X + width - side - p.ui.Units(2)

	selected := slices.Contains(in.Selection.Items, row.item)
	hovered := widgets.HoverColor
	if selected {
		hovered = widgets.WithAlpha(widgets.AccentColor, 0.6)
	}
	imgui.PushStyleColorVec4(imgui.ColHeaderHovered, hovered)
	imgui.SelectableBoolV("##row", selected, 0, imgui.Vec2{})
	imgui.PopStyleColor()
	p.ui.Mark("row " + row.name)
	mouse := imgui.MousePos().X
	if imgui.IsItemClicked() {
		switch {
		case isGroup || expandable && mouse < arrow+side:
			toggled = expandable
		case row.item.Kind == world.MeshItem && mouse >= eye-p.ui.Units(3):
			p.send(app.ShowMeshes{Meshes: []int{row.item.Index}, On: p.info.meshHidden(row.item.Index)})
		case imgui.IsMouseDoubleClicked(imgui.MouseButtonLeft):
			p.sendWorld(world.FrameSelection{})
		default:
			o.cursor = index
			p.selectItem(row.item, imgui.CurrentIO().KeyCtrl())
		}
	}
	if !isGroup && imgui.IsItemClickedV(imgui.MouseButtonRight) && !selected {
		p.selectItem(row.item, false)
	}

	color := widgets.TextColor
	left := arrow + side
	right := at.X + width - p.ui.Units(3)
	if expandable {
		widgets.PaintArrow(p.ui, imgui.Vec2{X: arrow, Y: at.Y}, row.open)
	}
	if row.item.Kind == world.MeshItem {
		if !p.info.meshDrawn(row.item.Index) {
			color = widgets.WithAlpha(widgets.MutedColor, 0.6)
		}
		origin := imgui.Vec2{X: eye, Y: at.Y}
		widgets.PaintEye(p.ui, origin, !p.info.meshHidden(row.item.Index))
		p.ui.MarkArea("mesh "+row.name, origin, origin.Add(imgui.Vec2{X: side, Y: side}))
		right = eye - p.ui.Units(6)
	}
	if isGroup {
		color = widgets.MutedColor
	} else {
		paintItemIcon(p.shared, imgui.Vec2{X: left, Y: at.Y}, row.item, color.W)
		left += side + p.ui.Units(4)
	}
	detail := row.detail
	if row.item.Kind == world.VariantItem && len(in.Skins()) > 1 && in.Materials.Variant == row.item.Index {
		detail = "active"
	}
	if detail != "" && (isGroup || left+widgets.TextWidth(row.name)+p.ui.Units(8)+widgets.TextWidth(detail) <= right) {
		p.ui.Paint(imgui.Vec2{X: right - widgets.TextWidth(detail), Y: at.Y}, widgets.WithAlpha(widgets.DetailColor(selected), 0.85*color.W), detail)
		right -= widgets.TextWidth(detail) + p.ui.Units(8)
	}
	after := left + widgets.TextWidth(row.name) + p.ui.Units(6)
	if row.hint != "" {
		p.ui.Paint(imgui.Vec2{X: after, Y: at.Y}, widgets.WithAlpha(widgets.MutedColor, color.W), widgets.ElideStart(row.hint, right-after))
	}
	name := widgets.ElideStart(row.name, right-left+1)
	p.ui.Paint(imgui.Vec2{X: left, Y: at.Y}, color, name)
	if name != row.name {
		p.ui.Tooltip(row.name)
	}
	if !isGroup {
		imgui.PushStyleVarVec2(imgui.StyleVarItemSpacing, imgui.Vec2{X: p.ui.Units(6), Y: p.ui.Units(5)})
		if imgui.BeginPopupContextItem() {
			drawActions(p.ui, selectionActions(p.shared))
			imgui.EndPopup()
		}
		imgui.PopStyleVar()
	}
	return toggled
}
