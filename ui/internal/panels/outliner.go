package panels

import (
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/viewer"
)

const outlinerWindow = "Outliner"

func (p *Panels) drawOutliner() {
	if p.inspecting.focusSearch { // another tab may cover it
		imgui.SetNextWindowFocus()
	}
	p.leftPanel(outlinerWindow, func() {
		o := p.inspecting.outline
		imgui.SetNextItemWidth(-buttonWidth("Isolate") - imgui.CurrentStyle().ItemSpacing().X)
		if p.inspecting.focusSearch {
			imgui.SetKeyboardFocusHere()
			p.inspecting.focusSearch = false
		}
		if imgui.InputTextWithHint("##search", "Search", &o.search, imgui.InputTextFlagsEscapeClearsAll, nil) {
			p.fonts.notice(o.search)
			o.relist()
		}
		p.mark("search")
		imgui.SameLine()
		isolate := p.isolateAction()
		imgui.BeginDisabledV(isolate.unavailable)
		if p.toggle("Isolate", isolate.checked) {
			isolate.run()
		}
		imgui.EndDisabled()
		p.mark("isolate")
		p.tooltip("Show only what is selected (/)")

		imgui.PushStyleVarVec2(imgui.StyleVarItemSpacing, imgui.Vec2{X: p.units(6), Y: p.units(4)})
		if imgui.BeginChildStr("rows") {
			p.followSelection(o)
			listed := o.listed
			refolded := scene.None
			p.rows(len(listed), func(i int) {
				if p.drawOutlineRow(o, listed[i]) {
					refolded = listed[i]
				}
			})
			if refolded != scene.None {
				o.rows[refolded].open = !o.rows[refolded].open
				o.relist()
			}
			if len(listed) == 0 && o.searching() {
				p.quiet("Nothing has that name.")
			}
		}
		imgui.EndChild()
		imgui.PopStyleVar()
	})
}

// followSelection scrolls to what has just been selected elsewhere, and lets the arrow keys move the selection.
func (p *Panels) followSelection(o *outline) {
	active, line := p.subject.Active(), imgui.TextLineHeightWithSpacing()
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
			if item := o.rows[o.listed[place]].item; item.Kind != viewer.NoItem {
				o.cursor = o.listed[place]
				p.selectItem(item, false)
				break
			}
		}
	}
}

// selectItem also puts a skin on.
func (p *Panels) selectItem(item viewer.Item, toggle bool) {
	p.send(viewer.Select{Item: item, Toggle: toggle})
	if item.Kind == viewer.VariantItem && len(p.subject.Skins()) > 0 {
		p.send(viewer.SetSkin{Skin: indexRef(item.Index)})
	}
}

// drawOutlineRow reports whether the row is to be folded or unfolded.
func (p *Panels) drawOutlineRow(o *outline, index int) (refold bool) {
	s, row, side := p.subject, &o.rows[index], imgui.TextLineHeight()
	at, width := imgui.CursorScreenPos(), imgui.ContentRegionAvail().X
	isGroup, depth, foldable := row.item.Kind == viewer.NoItem, row.depth, row.holds && !o.searching()
	if o.searching() {
		depth = min(depth, 1)
	}
	// A deep rig stops stepping right before its names are squeezed out.
	arrow := at.X + min(p.units(8)*float32(max(0, depth-1)), 0.4*width)
	eye := at.X + width - side - p.units(2)

	selected, hovered := slices.Contains(s.Selection, row.item), hoverColor
	if selected {
		hovered = faded(accentColor, 0.6)
	}
	imgui.PushStyleColorVec4(imgui.ColHeaderHovered, hovered)
	imgui.SelectableBoolV("##row", selected, 0, imgui.Vec2{})
	imgui.PopStyleColor()
	p.mark("row " + row.name)
	if mouse := imgui.MousePos().X; imgui.IsItemClicked() {
		switch {
		case isGroup || foldable && mouse < arrow+side:
			refold = foldable
		case row.item.Kind == viewer.MeshItem && mouse >= eye-p.units(3):
			p.send(viewer.ShowMeshes{Meshes: []int{row.item.Index}, On: p.meshHidden(row.item.Index)})
		case imgui.IsMouseDoubleClicked(imgui.MouseButtonLeft):
			p.send(viewer.FrameSelection{})
		default:
			o.cursor = index
			p.selectItem(row.item, imgui.CurrentIO().KeyCtrl())
		}
	}
	if !isGroup && imgui.IsItemClickedV(imgui.MouseButtonRight) && !selected {
		p.selectItem(row.item, false)
	}

	color, left, right := textColor, arrow+side, at.X+width-p.units(3)
	if foldable {
		p.paintArrow(imgui.Vec2{X: arrow, Y: at.Y}, row.open)
	}
	if row.item.Kind == viewer.MeshItem {
		if !p.meshDrawn(row.item.Index) {
			color = faded(quietColor, 0.6)
		}
		corner := imgui.Vec2{X: eye, Y: at.Y}
		p.paintEye(corner, !p.meshHidden(row.item.Index))
		p.markArea("mesh "+row.name, corner, corner.Add(imgui.Vec2{X: side, Y: side}))
		right = eye - p.units(6)
	}
	if isGroup {
		color = quietColor
	} else {
		p.paintSymbol(imgui.Vec2{X: left, Y: at.Y}, row.item, color.W)
		left += side + p.units(4)
	}
	detail := row.detail
	if row.item.Kind == viewer.VariantItem && len(s.Skins()) > 1 && s.Materials.Variant == row.item.Index {
		detail = "worn"
	}
	if detail != "" && (isGroup || left+widthOf(row.name)+p.units(8)+widthOf(detail) <= right) {
		p.paint(imgui.Vec2{X: right - widthOf(detail), Y: at.Y}, faded(quietColor, 0.85*color.W), detail)
		right -= widthOf(detail) + p.units(8)
	}
	if after := left + widthOf(row.name) + p.units(6); row.hint != "" {
		p.paint(imgui.Vec2{X: after, Y: at.Y}, faded(quietColor, color.W), shortened(row.hint, right-after))
	}
	name := shortened(row.name, right-left+1)
	if p.paint(imgui.Vec2{X: left, Y: at.Y}, color, name); name != row.name {
		p.tooltip(row.name)
	}
	if !isGroup {
		imgui.PushStyleVarVec2(imgui.StyleVarItemSpacing, imgui.Vec2{X: p.units(6), Y: p.units(5)})
		if imgui.BeginPopupContextItem() {
			p.drawActions(p.selectionActions())
			closeOnEscape()
			imgui.EndPopup()
		}
		imgui.PopStyleVar()
	}
	return refold
}

// meshHidden reports whether a mesh has been switched off, by hand or by its detail level.
func (p *Panels) meshHidden(mesh int) bool {
	parts := p.inspecting.partsOf[mesh]
	return len(parts) > 0 && p.subject.Materials.Hidden[parts[0]]
}

// meshDrawn also asks whether it is in a pass that is on, and not left out by isolation.
func (p *Panels) meshDrawn(mesh int) bool {
	parts := p.inspecting.partsOf[mesh]
	return len(parts) > 0 && p.measure().visible[parts[0]]
}
