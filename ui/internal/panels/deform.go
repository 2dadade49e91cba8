package panels

import (
	"fmt"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/viewer"
)

const deformWindow = "Deform"

// deforming is what the Deform panel has asked of the mouse over the picture.
type deforming struct {
	shakeTool bool
	shaking   bool
	// The next click puts this anchor of the Flex of that name, if there is a name.
	anchorOf string
	anchor   int
}

// drawDeformToggle is the toolbar's button for the panel.
func (p *Panels) drawDeformToggle() {
	if len(p.subject.Model.Parts) == 0 {
		return
	}
	if p.nextTool(deformWindow); p.toggle(deformWindow, p.showDeform) {
		p.showDeform, p.deforming = !p.showDeform, deforming{}
	}
	p.mark("deform")
	p.tooltip("Flex springs, smoothing by Bezier patches, and spline bones")
}

func (p *Panels) drawDeform() {
	s := p.subject
	if !p.showDeform || len(s.Model.Parts) == 0 {
		return
	}
	p.panel(deformWindow, func() {
		p.drawTessellation()
		p.drawFlexes()
		if len(s.Model.Skins) > 0 {
			p.drawSplines()
		}
	})
}

// overlayToggle draws a button for one overlay.
func (p *Panels) overlayToggle(label string, overlay scene.Overlays) {
	show := p.viewer.View.Show
	if p.toggle(label, show&overlay != 0) {
		p.send(viewer.SetOverlays{Show: show ^ overlay})
	}
	p.mark(label)
}

func (p *Panels) drawTessellation() {
	how := p.viewer.Tessellation
	p.heading("Patches")
	imgui.Checkbox("Smooth", &how.Smooth)
	p.mark("smooth")
	if p.tooltip("Preview every triangle as a patch, curved by its normals"); how.Changes(p.subject.Source) {
		imgui.SameLineV(p.units(88), 0)
		p.overlayToggle("Control net", scene.ControlNet)
		p.field("Divisions")
		divisions := int32(how.Divisions)
		imgui.SliderIntV("##divisions", &divisions, 1, anim.MaxDivisions, "%d", imgui.SliderFlagsAlwaysClamp|imgui.SliderFlagsLogarithmic)
		p.tooltip("How many pieces each edge is cut into")
		p.mark("divisions")
		how.Divisions = int(divisions)
	}
	if how != p.viewer.Tessellation {
		p.send(viewer.SetTessellation{Tessellation: how})
	}
}

func (p *Panels) drawFlexes() {
	s, view := p.subject, &p.viewer.View
	p.heading("Flex")
	meshes, tip := s.FlexCandidates(), "Give the selected meshes springs, which trail behind the animation"
	if len(meshes) == 0 {
		tip = "First select a mesh that has no flex, in the picture or the outliner"
	}
	if p.button("Add flex", tip, len(meshes) > 0) {
		p.send(viewer.AddFlex{Meshes: meshes})
		p.send(viewer.SetOverlays{Show: view.Show | scene.Anchors})
	}
	if !s.Flexes() {
		return
	}
	imgui.SameLine()
	if heat := view.Shading == scene.FlexShading; p.toggle("Heat map", heat) {
		shading := scene.FlexShading
		if heat {
			shading = scene.LitShading
		}
		p.send(viewer.SetShading{Shading: shading})
	}
	p.mark("Heat map")
	p.tooltip("Show the weights, from blue for rigid to red for soft")
	if imgui.SameLine(); p.toggle("Shake", p.deforming.shakeTool) {
		p.deforming = deforming{shakeTool: !p.deforming.shakeTool}
	}
	p.mark("Shake")
	p.tooltip("Drag the model about, and not the camera. Ctrl+drag always does.")
	for i, flex := range s.Draft.Setup.Deformers.Flexes {
		imgui.PushIDInt(int32(i))
		p.drawFlex(flex)
		imgui.PopID()
	}
}

// drawDeformerTitle draws a name, what it acts on, and the button that removes it.
func (p *Panels) drawDeformerTitle(name, detail string) {
	imgui.AlignTextToFramePadding()
	room := imgui.ContentRegionAvail().X - buttonWidth("Remove")
	p.text(shortened(name, room-p.units(8)))
	p.tooltip(detail)
	if imgui.SameLineV(imgui.CursorStartPos().X+room, 0); p.button("Remove", "", true) {
		p.send(viewer.RemoveDeformer{Name: name})
	}
	p.mark("remove " + name)
}

func (p *Panels) drawFlex(old scene.Flex) {
	flex, changed := old, false
	flex.Anchors = slices.Clone(old.Anchors)
	imgui.Separator()
	p.drawDeformerTitle(flex.Name, "Meshes: "+strings.Join(flex.Meshes, ", "))
	number := func(label, tip string, value *float64, speed, most float32, layout string) {
		p.field(label)
		changed = dragNumber("##"+label, value, speed, 0, most, layout) || changed
		p.mark(strings.ToLower(label) + " of " + flex.Name)
		p.tooltip(tip)
	}
	vector := func(label string, value *mgl32.Vec3) {
		const most = 1e6
		p.field(label)
		changed = imgui.DragFloat3V("##"+label, (*[3]float32)(value), p.viewer.View.Floor.Radius/20, -most, most, "%.3g", imgui.SliderFlagsAlwaysClamp) || changed
		p.tooltip("An acceleration along X, Y and Z, in units a second squared")
	}
	number("Flex", "How much of the trailing shows", &flex.Amount, 0.01, scene.MaxFlex, "%.2f")
	number("Strength", "A stronger spring trails less, and swings faster", &flex.Strength, 0.1, scene.MaxStrength, "%.1f")
	number("Sway", "More sway settles sooner; with none it swings for ever", &flex.Sway, 0.1, scene.MaxSway, "%.1f")
	p.field("Weights")
	if source, picked := p.combo("##weights", int(scene.AlphaWeights)+1, int(flex.Weights), func(i int) string {
		return [...]string{"Distance from anchors", "Vertex colour: red", "Vertex colour: green", "Vertex colour: blue", "Vertex colour: alpha"}[i]
	}); picked {
		flex.Weights, changed = scene.FlexWeights(source), true
	}
	p.tooltip("What says how freely each vertex moves")
	if flex.Weights == scene.DistanceWeights {
		changed = p.drawAnchors(&flex) || changed
	}
	vector("Gravity", &flex.Gravity)
	vector("Wind", &flex.Wind)
	number("Start", "The time at which the springs are let go", &flex.Start, 0.01, 3600, "%.2f s")
	if changed {
		p.send(viewer.EditFlex{Flex: flex, Gesture: p.gesture})
	}
}

// drawAnchors reports whether it has changed them.
func (p *Panels) drawAnchors(flex *scene.Flex) (changed bool) {
	placeButton := func(label string, anchor int) {
		placing := deforming{anchorOf: flex.Name, anchor: anchor}
		if p.toggle(label, p.deforming == placing) {
			if p.deforming == placing {
				placing = deforming{}
			}
			p.deforming = placing
			p.send(viewer.SetOverlays{Show: p.viewer.View.Show | scene.Anchors})
		}
		p.mark(fmt.Sprint("place anchor ", anchor, " of ", flex.Name))
		p.tooltip("Then click on the model, where it is to be rigid")
	}
	for i := range flex.Anchors {
		imgui.PushIDInt(int32(i))
		placeButton("Anchor…", i)
		imgui.SameLineV(p.units(88), 0)
		imgui.SetNextItemWidth(-1)
		changed = imgui.DragFloat3V("##anchor", (*[3]float32)(&flex.Anchors[i]), p.viewer.View.Floor.Radius/200, 0, 0, "%.4g", 0) || changed
		imgui.PopID()
	}
	imgui.SetCursorPosX(p.units(88))
	if placeButton("Add anchor…", len(flex.Anchors)); len(flex.Anchors) > 1 {
		if flow(buttonWidth("Drop last")); p.button("Drop last", "Remove the last anchor", true) {
			flex.Anchors, changed = flex.Anchors[:len(flex.Anchors)-1], true
		}
	}
	return changed
}

func (p *Panels) drawSplines() {
	s := p.subject
	p.heading("Spline bones")
	chain, tip := s.SelectedChain(), "First select the first bone of a chain in the outliner, and with Ctrl its last"
	if len(chain) > 0 {
		tip = fmt.Sprintf("Turn the %d bones from %s to %s into a curve", len(chain), s.Model.Nodes[chain[0]].Name, s.Model.Nodes[chain[len(chain)-1]].Name)
	}
	if p.button("Add spline", tip, len(chain) > 0) {
		p.send(viewer.AddSpline{Chain: chain})
		p.send(viewer.SetOverlays{Show: p.viewer.View.Show | scene.Splines})
	}
	splines := s.Draft.Setup.Deformers.Splines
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

// deformByMouse places anchors on the latest widget, and shakes the model. It reports whether it has taken the mouse.
func (p *Panels) deformByMouse(corner, size imgui.Vec2) bool {
	d, io := &p.deforming, imgui.CurrentIO()
	if p.subject == nil || !p.subject.Flexes() || imgui.IsKeyPressedBool(imgui.KeyEscape) {
		*d = deforming{shaking: d.shaking && p.subject != nil}
	}
	held := imgui.IsItemActive() && imgui.IsMouseDown(imgui.MouseButtonLeft)
	moved := io.MouseDelta() != imgui.Vec2{}
	if d.anchorOf != "" {
		if imgui.IsItemHovered() {
			imgui.SetMouseCursor(imgui.MouseCursorHand)
		}
		if at := imgui.MousePos().Sub(corner); held && (moved || imgui.IsItemActivated()) {
			p.send(viewer.PlaceAnchor{Flex: d.anchorOf, Anchor: d.anchor, X: 2*at.X/size.X - 1, Y: 1 - 2*at.Y/size.Y, Gesture: p.gesture})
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
		p.send(viewer.Shake{})
		return true
	}
	wanted := held && p.subject != nil && p.subject.Flexes() && (d.shakeTool || d.shaking || io.KeyCtrl())
	if drag := imgui.MouseDragDeltaV(imgui.MouseButtonLeft, p.units(clickSlack)); wanted && moved && drag != (imgui.Vec2{}) {
		d.shaking = true
		p.send(viewer.Shake{Right: drag.X / size.Y, Up: -drag.Y / size.Y})
	}
	return wanted
}
