package panels

import (
	"fmt"
	"math"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/document"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

const blendSpaceWindow = "Blend space"

// The blendSpacePanel plots the movement's sequences by their velocities: forward is up, and rightward is right.
type blendSpacePanel struct {
	*shared
	editor *stateEditor

	// The range stays as it is during a drag, or the plot would run from the pointer.
	low, high mgl64.Vec2
	dragged   int // a sequence, or scene.None for the object's velocity
}

// A velocityPlot places velocities on the screen.
type velocityPlot struct {
	low, high    mgl64.Vec2
	origin, size imgui.Vec2
}

func (v *velocityPlot) at(velocity mgl64.Vec2) imgui.Vec2 {
	across := float32((velocity[0] - v.low[0]) / (v.high[0] - v.low[0]))
	down := float32((v.high[1] - velocity[1]) / (v.high[1] - v.low[1]))
	return v.origin.Add(imgui.Vec2{X: v.size.X * min(max(across, 0), 1), Y: v.size.Y * min(max(down, 0), 1)})
}

// velocity snaps to the axes, so that a line stays one.
func (v *velocityPlot) velocity(at imgui.Vec2, snap float32) (velocity mgl64.Vec2) {
	zero := v.at(mgl64.Vec2{})
	if math.Abs(float64(at.X-zero.X)) > float64(snap) {
		velocity[0] = v.low[0] + (v.high[0]-v.low[0])*mgl64.Clamp(float64((at.X-v.origin.X)/v.size.X), 0, 1)
	}
	if math.Abs(float64(at.Y-zero.Y)) > float64(snap) {
		velocity[1] = v.high[1] - (v.high[1]-v.low[1])*mgl64.Clamp(float64((at.Y-v.origin.Y)/v.size.Y), 0, 1)
	}
	return document.RoundVelocity(velocity)
}

func (p *blendSpacePanel) draw() {
	in := p.instance
	if len(in.Setup.States)+len(in.Model.Clips) == 0 {
		return
	}
	p.window(blendSpaceWindow, func() {
		space := in.Playback.Run.BlendSpace()
		if space == nil {
			p.drawOffer()
			return
		}
		movement := in.Setup.FindState(scene.MovementState)
		size := imgui.ContentRegionAvail().Sub(imgui.Vec2{Y: imgui.FrameHeightWithSpacing()})
		p.drawPlot(space, movement, imgui.Vec2{X: max(size.X, 1), Y: max(size.Y, p.ui.Units(60))})
		p.drawTools(movement)
	})
}

func (p *blendSpacePanel) drawOffer() {
	in := p.instance
	p.ui.Wrapped(widgets.MutedColor, "A blend space mixes idle, walk, run and sidesteps by the object's velocity, with their cycles in step.")
	if in.Playback.Gaits().Any() {
		if p.ui.Button("Blend the movement", "Mix its sequences, where the speed now switches between them", true) {
			p.sendEdit(document.BlendClips{})
		}
		return
	}
	clips := document.MovementClips(in.Model)
	var names []string
	for _, clip := range clips {
		names = append(names, p.info.clipLabels[clip])
	}
	if len(clips) > 0 {
		if p.ui.Button("Make a blend space", "Of "+strings.Join(names, ", "), true) {
			p.sendEdit(document.BlendClips{Clips: clips})
		}
		imgui.SameLine()
	}
	p.drawAddButton()
}

func (p *blendSpacePanel) drawAddButton() {
	if clip, picked := p.editor.clips.button("Add a clip…", movementHint, "It is placed at its measured speed, or else where its name suggests"); picked {
		p.sendEdit(document.BlendClips{Clips: []int{clip}})
	}
}

func (p *blendSpacePanel) drawTools(movement int) {
	p.drawAddButton()
	imgui.SameLine()
	imgui.SetNextItemWidth(p.ui.Units(120))
	if damping := p.instance.Setup.States[movement].Damping; widgets.DragNumber("##damping", &damping, 0.005, 0, 10, "Damping %.2f s") {
		p.edit("changing the damping", func(setup *scene.Setup) { setup.States[movement].Damping = damping })
	}
	p.ui.Mark("damping")
	p.ui.Tooltip(dampingTip)
	drawMatchFootfalls(p.shared)
}

// fit takes in every point and the standstill, with room to drag them further.
func (p *blendSpacePanel) fit(space *scene.BlendSpace) {
	p.low = mgl64.Vec2{}
	p.high = mgl64.Vec2{}
	for _, point := range space.Points {
		p.low[1] = min(p.low[1], point.Velocity[1])
		p.high = mgl64.Vec2{max(p.high[0], math.Abs(point.Velocity[0])), max(p.high[1], point.Velocity[1])}
	}
	extent := max(p.high[1]-p.low[1], p.high[0])
	if extent == 0 {
		extent = 1
	}
	p.high = mgl64.Vec2{max(2.2*p.high[0], 0.6*extent), p.high[1] + 0.14*extent}
	p.low = mgl64.Vec2{-p.high[0], p.low[1] - 0.14*extent}
}

func (p *blendSpacePanel) drawPlot(space *scene.BlendSpace, movement int, size imgui.Vec2) {
	origin := imgui.CursorScreenPos()
	imgui.InvisibleButton("plot", size)
	p.ui.Mark("blend plot")
	if !imgui.IsItemActive() || p.low == p.high {
		p.fit(space)
	}
	plot := velocityPlot{p.low, p.high, origin, size}
	list := imgui.WindowDrawList()
	list.PushClipRectV(origin, origin.Add(size), true)
	p.drawBackground(&plot, space)
	hovered := p.drawPoints(&plot, space, movement)
	list.PopClipRect()
	if !imgui.IsItemActive() && hovered == scene.None {
		p.ui.Tooltip("Drag here to set the object's velocity. Drag a point to move its clip.")
	}
	p.handleMouse(&plot, movement, hovered)
}

func (p *blendSpacePanel) drawBackground(plot *velocityPlot, space *scene.BlendSpace) {
	list, end, zero := imgui.WindowDrawList(), plot.origin.Add(plot.size), plot.at(mgl64.Vec2{})
	faint := widgets.WithAlpha(widgets.MutedColor, 0.2)
	widgets.FillRect(plot.origin, end, widgets.ChromeColor, 0)
	widgets.VerticalLine(zero.X, plot.origin.Y, end.Y, faint)
	widgets.FillRect(imgui.Vec2{X: plot.origin.X, Y: zero.Y}, imgui.Vec2{X: end.X, Y: zero.Y + 1}, faint, 0)
	margin := p.ui.Units(5)
	target, _ := p.instance.Playback.Run.Velocity()
	p.ui.Paint(plot.origin.Add(imgui.Vec2{X: margin, Y: margin}), widgets.MutedColor, fmt.Sprintf("forward %.3g", target[1]))
	p.ui.Paint(plot.origin.Add(imgui.Vec2{X: margin, Y: margin + imgui.TextLineHeight()}), widgets.MutedColor, fmt.Sprintf("right %.3g", target[0]))
	at := func(point int) imgui.Vec2 { return plot.at(space.Points[point].Velocity) }
	for _, t := range space.Triangles {
		list.AddTriangleFilled(at(t[0]), at(t[1]), at(t[2]), imgui.ColorU32Vec4(widgets.WithAlpha(widgets.AccentColor, 0.12)))
	}
	for _, edge := range space.Edges {
		list.AddLineV(at(edge[0]), at(edge[1]), imgui.ColorU32Vec4(widgets.WithAlpha(widgets.AccentColor, 0.7)), p.ui.Units(1.2))
	}
}

// drawPoints rings each clip by its weight, and marks the velocity. It returns the sequence under the mouse.
func (p *blendSpacePanel) drawPoints(plot *velocityPlot, space *scene.BlendSpace, movement int) (hovered int) {
	list, run := imgui.WindowDrawList(), p.instance.Playback.Run
	target, damped := run.Velocity()
	weights := make([]float64, len(space.Points))
	for _, w := range space.Weights(damped) {
		weights[w.Point] += w.Weight
	}
	selectedState, selectedSequence := p.editor.selected()
	hovered = scene.None
	for i, point := range space.Points {
		at, color := plot.at(point.Velocity), clipColor(point.Sequence)
		reach := imgui.Vec2{X: p.ui.Units(8), Y: p.ui.Units(8)}
		name := p.instance.Model.ClipName(point.Clip)
		p.ui.MarkArea("point "+name, at.Sub(reach), at.Add(reach))
		if widgets.Hovered(at.Sub(reach), at.Add(reach)) {
			hovered = point.Sequence
			p.ui.Tooltip(fmt.Sprintf("%s at <%g, %g>. Drag to move it.", name, point.Velocity[0], point.Velocity[1]))
		}
		label, textColor := p.info.clipLabels[point.Clip], widgets.MutedColor
		if weights[i] >= 0.005 {
			list.AddCircleFilled(at, p.ui.Units(6+12*float32(math.Sqrt(weights[i]))), imgui.ColorU32Vec4(widgets.WithAlpha(color, 0.45)))
			label = fmt.Sprintf("%s  %.0f%%", label, 100*weights[i])
			textColor = widgets.TextColor
		}
		list.AddCircleFilled(at, p.ui.Units(6), imgui.ColorU32Vec4(color))
		if hovered == point.Sequence || selectedState == movement && selectedSequence == point.Sequence {
			list.AddCircleV(at, p.ui.Units(7), imgui.ColorU32Vec4(widgets.TextColor), 0, p.ui.Units(1.5))
		}
		beside := p.ui.Units(14)
		if point.Velocity[0] < 0 {
			beside = -beside - widgets.TextWidth(label)
		}
		p.ui.Paint(at.Add(imgui.Vec2{X: beside, Y: -imgui.TextLineHeight() / 2}), textColor, label)
	}
	list.AddCircleV(plot.at(target), p.ui.Units(5), imgui.ColorU32Vec4(widgets.WaitingColor), 4, p.ui.Units(1.5))
	list.AddCircleFilledV(plot.at(damped), p.ui.Units(4), imgui.ColorU32Vec4(widgets.WaitingColor), 4)
	return hovered
}

func (p *blendSpacePanel) handleMouse(plot *velocityPlot, movement, hovered int) {
	if !imgui.IsItemActive() {
		return
	}
	state, began := &p.instance.Setup.States[movement], imgui.IsItemActivated()
	if began {
		p.dragged = hovered
		if hovered != scene.None {
			p.editor.selectState(state, hovered)
		}
	}
	velocity, index := plot.velocity(imgui.MousePos(), p.ui.Units(6)), p.dragged
	switch moved := imgui.CurrentIO().MouseDelta() != (imgui.Vec2{}); {
	case index == scene.None && (began || moved):
		p.sendWorld(world.SendInput{Input: anim.SetVelocity{Right: velocity[0], Forward: velocity[1]}})
	case index != scene.None && index < len(state.Sequences) && imgui.IsMouseDragging(imgui.MouseButtonLeft) && !placedAt(state, velocity):
		p.edit("moving a clip in the blend space", func(setup *scene.Setup) { setup.States[movement].Sequences[index].Velocity = velocity })
	}
}

// placedAt keeps a point from being dropped on another, where it would vanish.
func placedAt(state *scene.State, velocity mgl64.Vec2) bool {
	for _, s := range state.Sequences {
		if s.HasVelocity && s.Velocity == velocity {
			return true
		}
	}
	return false
}

// clipColor tells a blend space's sequences apart, here and in the timeline.
func clipColor(sequence int) imgui.Vec4 { return barColors[sequence%len(barColors)] }
