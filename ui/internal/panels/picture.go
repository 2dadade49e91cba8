package panels

import (
	"errors"
	"slices"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/ui/internal/viewer"
)

const (
	degreesPerUnit = 0.4
	zoomPerUnit    = 0.008
	zoomPerNotch   = 0.2
)

// drawPicture lays out the see-through window that the model shows behind, and what floats over it.
func (p *Panels) drawPicture() {
	imgui.SetNextWindowClass(p.pictureClass)
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, imgui.Vec2{})
	open := imgui.BeginV(pictureWindow, nil, imgui.WindowFlagsNoBackground|imgui.WindowFlagsNoDecoration|imgui.WindowFlagsNoScrollWithMouse|imgui.WindowFlagsNoMove)
	imgui.PopStyleVar()
	defer imgui.End()
	corner, size := imgui.CursorScreenPos(), imgui.ContentRegionAvail()
	transport := p.animated() && !p.hidden
	if transport {
		size.Y -= imgui.FrameHeight() + 2*imgui.CurrentStyle().WindowPadding().Y
	}
	if !open || size.X < 1 || size.Y < 1 {
		return
	}
	p.asked.Picture = rectangle(corner, corner.Add(size))

	if p.drawGizmo(corner, size) {
		imgui.Dummy(size)
	} else {
		imgui.SetNextItemAllowOverlap()
		imgui.InvisibleButtonV("model", size, imgui.ButtonFlagsMouseButtonLeft|imgui.ButtonFlagsMouseButtonRight|imgui.ButtonFlagsMouseButtonMiddle)
	}
	if p.mark("picture"); !p.deformByMouse(corner, size) && !p.point(corner, size) {
		p.steerCamera(corner, size)
	}
	if p.subject != nil && !p.hidden {
		p.drawLegend(corner, size)
	}

	if transport {
		imgui.SetCursorScreenPos(imgui.Vec2{X: corner.X, Y: corner.Y + size.Y})
		p.drawTransport()
	}
	margin := imgui.Vec2{X: p.units(8), Y: p.units(8)}
	if imgui.SetCursorScreenPos(corner.Add(margin)); p.subject != nil && !p.hidden {
		p.drawToolbar()
	} else {
		imgui.Dummy(imgui.Vec2{})
	}
	p.drawMessages(corner, size)
}

// steerCamera answers the mouse over the latest widget.
func (p *Panels) steerCamera(corner, size imgui.Vec2) {
	io := imgui.CurrentIO()
	if imgui.IsItemHovered() {
		if wheel := io.MouseWheel(); wheel != 0 {
			p.send(viewer.Zoom{Steps: wheel * zoomPerNotch})
		}
		if at := imgui.MousePos().Sub(corner); imgui.IsMouseDoubleClicked(imgui.MouseButtonLeft) {
			p.send(viewer.Pivot{X: 2*at.X/size.X - 1, Y: 1 - 2*at.Y/size.Y})
		}
	}
	moved := io.MouseDelta()
	if !imgui.IsItemActive() || imgui.IsItemActivated() || moved == (imgui.Vec2{}) {
		return
	}
	switch left := imgui.IsMouseDown(imgui.MouseButtonLeft); {
	case imgui.IsMouseDown(imgui.MouseButtonMiddle), left && io.KeyShift():
		p.send(viewer.Pan{Right: moved.X / size.Y, Up: -moved.Y / size.Y})
	case left:
		p.send(viewer.Orbit{Yaw: -moved.X / p.scale * degreesPerUnit, Pitch: moved.Y / p.scale * degreesPerUnit})
	default:
		p.send(viewer.Zoom{Steps: -moved.Y / p.scale * zoomPerUnit})
	}
}

func (p *Panels) drawToolbar() {
	imgui.PushStyleColorVec4(imgui.ColButton, faded(chromeColor, 0.55))
	defer imgui.PopStyleColor()
	dropDown := func(id, label, tip string, actions []action) {
		if i := slices.IndexFunc(actions, func(a action) bool { return a.checked }); i >= 0 && label == "" {
			label = actions[i].name
		}
		if id != "shading" {
			p.nextTool(label + " ▼")
		}
		if p.toggle(label+" ▼", false) {
			imgui.OpenPopupStr(id)
		}
		p.mark(id)
		p.tooltip(tip)
		imgui.SetNextWindowPos(imgui.Vec2{X: imgui.ItemRectMin().X, Y: imgui.ItemRectMax().Y + p.units(2)})
		if imgui.BeginPopup(id) {
			p.drawActions(actions)
			imgui.EndPopup()
		}
	}
	dropDown("shading", "", "How surfaces are coloured", p.shadingActions())
	dropDown("overlays", "Overlays", "What is drawn beside the model", p.overlayActions())
	dropDown("camera", "Camera", "The side to look from", p.viewpointActions())
	if p.nextTool("Frame"); p.toggle("Frame", false) {
		p.send(viewer.Frame{})
	}
	p.tooltip("Bring the model into view (F)")
	textures := p.texturesAction()
	if p.nextTool("UVs"); p.toggle("UVs", textures.checked) {
		textures.run()
	}
	p.mark("uvs")
	p.tooltip("Textures, with the meshes laid out over them (U)")
	p.drawDeformToggle()
}

// nextTool goes on to another line over a narrow picture, so that every tool stays within reach.
func (p *Panels) nextTool(label string) {
	flow(buttonWidth(label))
	imgui.SetCursorPosX(max(imgui.CursorPosX(), p.units(8)))
}

// drawMessages shows what is loading, what failed, and what to do with an empty window.
func (p *Panels) drawMessages(corner, size imgui.Vec2) {
	width := min(p.units(560), size.X-p.units(24))
	imgui.SetCursorScreenPos(imgui.Vec2{X: corner.X, Y: corner.Y + p.units(44)})
	imgui.Dummy(imgui.Vec2{})
	card := func(id string, color imgui.Vec4, content func()) {
		imgui.SetCursorPosX((size.X - width) / 2)
		imgui.PushStyleColorVec4(imgui.ColChildBg, color)
		imgui.SetNextWindowSizeConstraints(imgui.Vec2{}, imgui.Vec2{X: width, Y: 0.7 * size.Y})
		if imgui.BeginChildStrV(id, imgui.Vec2{X: width}, imgui.ChildFlagsAutoResizeY|imgui.ChildFlagsAlwaysUseWindowPadding, 0) {
			content()
		}
		imgui.EndChild()
		p.mark(id)
		imgui.PopStyleColor()
	}
	progress, loading := p.viewer.Loading()
	// A card that flashed at every save would only be in the way.
	if loading && (!progress.Reloading || time.Since(progress.Began) > time.Second) {
		card("loading", faded(panelColor, 0.95), func() { p.drawProgress(progress) })
	}
	if len(p.viewer.Failures) > 0 {
		card("failure", faded(rgb(0x43222a), 0.97), p.drawFailures)
	}
	if time.Now().After(p.noticeEnd) || p.notice == "" {
		p.notice = ""
	} else {
		card("notice", faded(panelColor, 0.95), func() { p.wrapped(textColor, p.notice) })
	}
	if p.subject == nil && !loading {
		const hint = "Drop a model, a folder or a package here, or press Ctrl+O"
		p.paint(corner.Add(size.Mul(0.5)).Sub(imgui.Vec2{X: widthOf(hint) / 2}), quietColor, hint)
	}
}

func (p *Panels) drawProgress(progress viewer.Progress) {
	p.text(progress.Step)
	imgui.ProgressBarV(float32(progress.Done), imgui.Vec2{X: -buttonWidth("Cancel") - imgui.CurrentStyle().ItemSpacing().X}, "")
	if imgui.SameLine(); imgui.Button("Cancel") {
		p.send(viewer.Cancel{})
	}
}

func (p *Panels) drawFailures() {
	for _, err := range p.viewer.Failures {
		p.wrapped(rgb(0xffdada), err.Error())
	}
	if imgui.Button("Dismiss") || imgui.IsKeyPressedBool(imgui.KeyEscape) {
		p.send(viewer.Dismiss{})
	}
	p.mark("dismiss")
	if imgui.SameLine(); imgui.Button("Copy") {
		imgui.SetClipboardText(errors.Join(p.viewer.Failures...).Error())
	}
	p.tooltip("Put the message on the clipboard")
}
