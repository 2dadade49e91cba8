package panels

import (
	"fmt"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/document"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

const deformWindow = "Deform"

// The deformPanel edits tessellation, Flex springs and spline bones.
type deformPanel struct {
	*shared
	open bool
	tool deformTool
}

// A deformTool is what the panel has asked of the mouse over the viewport.
type deformTool struct {
	shakeTool bool
	shaking   bool
	// The next click puts this anchor of the Flex of that name, if there is a name.
	anchorOf string
	anchor   int
}

func (p *deformPanel) modelChanged(reloaded bool) {
	if !reloaded {
		p.tool = deformTool{}
		p.open = p.open || p.instance.Model != p.source.Source // a file of patches wants its slider
	}
}

func (p *deformPanel) visible() bool { return p.open && len(p.instance.Model.Parts) > 0 }

func (p *deformPanel) toggleOpen() {
	p.open = !p.open
	p.tool = deformTool{}
}

func (p *deformPanel) draw() {
	in := p.instance
	if !p.visible() {
		return
	}
	p.raisedWindow(deformWindow, func() {
		p.drawTessellation()
		p.drawFlexes()
		if len(in.Model.Skins) > 0 {
			p.drawSplines()
		}
	})
}

// overlayToggle draws a button for one overlay.
func (p *deformPanel) overlayToggle(label string, overlay scene.Overlays) {
	show := p.world.View.Show
	if p.ui.Toggle(label, show&overlay != 0) {
		p.sendWorld(world.SetOverlays{Show: show ^ overlay})
	}
	p.ui.Mark(label)
}

func (p *deformPanel) drawTessellation() {
	tessellation := p.app.Tessellation
	p.ui.Heading("Patches")
	imgui.Checkbox("Smooth", &tessellation.Smooth)
	p.ui.Mark("smooth")
	p.ui.Tooltip("Preview every triangle as a patch, curved by its normals")
	if tessellation.Changes(p.source.Source) {
		p.ui.ValueColumn()
		p.overlayToggle("Control net", scene.ControlNet)
		p.ui.Field("Divisions")
		divisions := float32(tessellation.Divisions)
		p.ui.Slider("##divisions", &divisions, 1, anim.MaxDivisions, "%.0f", imgui.SliderFlagsAlwaysClamp|imgui.SliderFlagsLogarithmic)
		p.ui.Tooltip("How many segments each edge is divided into")
		p.ui.Mark("divisions")
		tessellation.Divisions = int(divisions)
	}
	if tessellation != p.app.Tessellation {
		p.send(app.SetTessellation{Tessellation: tessellation})
	}
}

func (p *deformPanel) drawFlexes() {
	in := p.instance
	view := &p.world.View
	p.ui.Heading("Flex")
	meshes := in.FlexCandidates()
	tip := "Give the selected meshes springs, which trail behind the animation"
	if len(meshes) == 0 {
		tip = "First select a mesh that has no flex, in the viewport or the outliner"
	}
	if p.ui.Button("Add flex", tip, len(meshes) > 0) {
		p.send(app.AddFlex{Meshes: meshes})
		p.sendWorld(world.SetOverlays{Show: view.Show | scene.Anchors})
	}
	if !in.HasFlexes() {
		return
	}
	imgui.SameLine()
	if heat := view.Shading == scene.FlexShading; p.ui.Toggle("Heat map", heat) {
		shading := scene.FlexShading
		if heat {
			shading = scene.LitShading
		}
		p.sendWorld(world.SetShading{Shading: shading})
	}
	p.ui.Mark("Heat map")
	p.ui.Tooltip("Show the weights, from blue for rigid to red for soft")
	imgui.SameLine()
	if p.ui.Toggle("Shake", p.tool.shakeTool) {
		p.tool = deformTool{shakeTool: !p.tool.shakeTool}
	}
	p.ui.Mark("Shake")
	p.ui.Tooltip(widgets.KeyNames("Drag the model about, and not the camera. Ctrl+drag always does."))
	for i, flex := range in.Setup.Deformers.Flexes {
		imgui.PushIDInt(int32(i))
		p.drawFlex(flex)
		imgui.PopID()
	}
}

// drawDeformerTitle draws a name, what it acts on, and the button that removes it.
func (p *deformPanel) drawDeformerTitle(name, detail string) {
	imgui.AlignTextToFramePadding()
	room := imgui.ContentRegionAvail().X - widgets.ButtonWidth("Remove")
	p.ui.Text(widgets.ElideStart(name, room-p.ui.Units(8)))
	p.ui.Tooltip(detail)
	imgui.SameLineV(imgui.CursorStartPos().X+room, 0)
	if p.ui.Button("Remove", "", true) {
		p.sendEdit(document.RemoveDeformer{Name: name})
	}
	p.ui.Mark("remove " + name)
}

func (p *deformPanel) drawFlex(old scene.Flex) {
	flex := old
	changed := false
	flex.Anchors = slices.Clone(old.Anchors)
	imgui.Separator()
	p.drawDeformerTitle(flex.Name, "Meshes: "+strings.Join(flex.Meshes, ", "))
	number := func(label, tip string, value *float64, speed, maximum float32, format string) {
		p.ui.Field(label)
		if widgets.DragNumber("##"+label, value, speed, 0, maximum, format) {
			changed = true
		}
		p.ui.Mark(strings.ToLower(label) + " of " + flex.Name)
		p.ui.Tooltip(tip)
	}
	vector := func(label string, value *mgl32.Vec3) {
		const maximum = 1e6
		p.ui.Field(label)
		if imgui.DragFloat3V("##"+label, (*[3]float32)(value), p.world.View.Floor.Radius/20, -maximum, maximum, "%.3g", imgui.SliderFlagsAlwaysClamp) {
			changed = true
		}
		p.ui.Tooltip("An acceleration along X, Y and Z, in units a second squared")
	}
	number("Flex", "How much of the trailing shows", &flex.Amount, 0.01, scene.MaxFlex, "%.2f")
	number("Strength", "A stronger spring trails less, and swings faster", &flex.Strength, 0.1, scene.MaxStrength, "%.1f")
	number("Sway", "More sway settles sooner; with none it swings for ever", &flex.Sway, 0.1, scene.MaxSway, "%.1f")
	p.ui.Field("Weights")
	if source, picked := p.ui.Combo("##weights", int(scene.AlphaWeights)+1, int(flex.Weights), func(i int) string {
		return [...]string{"Distance from anchors", "Vertex colour: red", "Vertex colour: green", "Vertex colour: blue", "Vertex colour: alpha"}[i]
	}); picked {
		flex.Weights = scene.FlexWeights(source)
		changed = true
	}
	p.ui.Tooltip("What says tessellation freely each vertex moves")
	if flex.Weights == scene.DistanceWeights {
		if p.drawAnchors(&flex) {
			changed = true
		}
	}
	vector("Gravity", &flex.Gravity)
	vector("Wind", &flex.Wind)
	number("Start", "The time at which the springs are let go", &flex.Start, 0.01, 3600, "%.2f s")
	if changed {
		p.sendEdit(document.EditFlex{Flex: flex, Gesture: p.gesture})
	}
}

// drawAnchors reports whether it has changed them.
func (p *deformPanel) drawAnchors(flex *scene.Flex) (changed bool) {
	placeButton := func(label string, anchor int) {
		placing := deformTool{anchorOf: flex.Name, anchor: anchor}
		if p.ui.Toggle(label, p.tool == placing) {
			if p.tool == placing {
				placing = deformTool{}
			}
			p.tool = placing
			p.sendWorld(world.SetOverlays{Show: p.world.View.Show | scene.Anchors})
		}
		p.ui.Mark(fmt.Sprint("place anchor ", anchor, " of ", flex.Name))
		p.ui.Tooltip("Then click on the model, where it is to be rigid")
	}
	for i := range flex.Anchors {
		imgui.PushIDInt(int32(i))
		placeButton("Anchor…", i)
		p.ui.ValueColumn()
		imgui.SetNextItemWidth(-1)
		if imgui.DragFloat3V("##anchor", (*[3]float32)(&flex.Anchors[i]), p.world.View.Floor.Radius/200, 0, 0, "%.4g", 0) {
			changed = true
		}
		imgui.PopID()
	}
	imgui.SetCursorPosX(p.ui.Units(widgets.LabelWidth))
	placeButton("Add anchor…", len(flex.Anchors))
	if len(flex.Anchors) > 1 {
		widgets.Flow(widgets.ButtonWidth("Remove last"))
		if p.ui.Button("Remove last", "Remove the last anchor", true) {
			flex.Anchors = flex.Anchors[:len(flex.Anchors)-1]
			changed = true
		}
	}
	return changed
}

func (p *deformPanel) drawSplines() {
	in := p.instance
	p.ui.Heading("Spline bones")
	chain := in.SelectedChain()
	tip := widgets.KeyNames("First select the first bone of a chain in the outliner, and with Ctrl its last")
	if len(chain) > 0 {
		tip = fmt.Sprintf("Turn the %d bones from %s to %s into a curve", len(chain), in.Model.Nodes[chain[0]].Name, in.Model.Nodes[chain[len(chain)-1]].Name)
	}
	if p.ui.Button("Add spline", tip, len(chain) > 0) {
		p.sendEdit(document.AddSpline{Chain: chain})
		p.sendWorld(world.SetOverlays{Show: p.world.View.Show | scene.Splines})
	}
	splines := in.Setup.Deformers.Splines
	if len(splines) > 0 {
		imgui.SameLine()
		p.overlayToggle("Curves", scene.Splines)
	}
	for _, spline := range splines {
		imgui.PushIDStr(spline.Name)
		p.drawDeformerTitle(spline.Name, "Bones: "+strings.Join(spline.Bones, ", "))
		imgui.PopID()
	}
}

// handleMouse places anchors on the latest widget, and shakes the model. It reports whether it has taken the mouse.
func (p *deformPanel) handleMouse(origin, size imgui.Vec2) bool {
	d := &p.tool
	io := imgui.CurrentIO()
	if p.instance == nil || !p.instance.HasFlexes() || imgui.IsKeyPressedBool(imgui.KeyEscape) {
		*d = deformTool{shaking: d.shaking && p.instance != nil}
	}
	held := imgui.IsItemActive() && imgui.IsMouseDown(imgui.MouseButtonLeft)
	moved := io.MouseDelta() != imgui.Vec2{}
	if d.anchorOf != "" {
		if imgui.IsItemHovered() {
			imgui.SetMouseCursor(imgui.MouseCursorHand)
		}
		at := imgui.MousePos().Sub(origin)
		if held && (moved || imgui.IsItemActivated()) {
			p.send(app.PlaceAnchor{Flex: d.anchorOf, Anchor: d.anchor, X: 2*at.X/size.X - 1, Y: 1 - 2*at.Y/size.Y, Gesture: p.gesture})
		}
		done := imgui.IsItemDeactivated() && imgui.IsMouseReleased(imgui.MouseButtonLeft)
		if done {
			d.anchorOf = ""
		}
		return held || done
	}
	if d.shakeTool && imgui.IsItemHovered() {
		imgui.SetMouseCursor(imgui.MouseCursorResizeAll)
	}
	if d.shaking && !held {
		d.shaking = false
		p.sendWorld(world.Shake{})
		return true
	}
	wanted := held && p.instance != nil && p.instance.HasFlexes() && (d.shakeTool || d.shaking || io.KeyCtrl())
	if drag := imgui.MouseDragDeltaV(imgui.MouseButtonLeft, p.ui.Units(dragThreshold)); wanted && moved && drag != (imgui.Vec2{}) {
		d.shaking = true
		p.sendWorld(world.Shake{Right: drag.X / size.Y, Up: -drag.Y / size.Y})
	}
	return wanted
}
