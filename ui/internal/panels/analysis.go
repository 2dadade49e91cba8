package panels

import (
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/anim/analysis"
	"plinth/scene"
	"plinth/ui/internal/document"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

const analysisWindow = "Analysis"

// The analysisPanel judges the clip that plays, or a transition between two states.
type analysisPanel struct {
	sidePanel
	props      *widgets.Properties
	chooser    *widgets.Chooser
	transition transitionForm
	// showsPrints says that the panel has switched the footprints on, and so switches them off.
	showsPrints bool
	wasOpen     bool
}

func newAnalysisPanel(ctx *shared) *analysisPanel {
	chooser := widgets.NewChooser(ctx.ui)
	return &analysisPanel{
		sidePanel: sidePanel{shared: ctx}, props: widgets.NewProperties(ctx.ui), chooser: chooser,
		transition: transitionForm{shared: ctx, chooser: chooser},
	}
}

// followOpen has the footprints come and go with the panel.
func (p *analysisPanel) followOpen() {
	show := p.world.View.Show
	switch {
	case p.open && !p.wasOpen && show&scene.Footprints == 0:
		p.showsPrints = true
		p.sendWorld(world.SetOverlays{Show: show | scene.Footprints})
	case !p.open && p.showsPrints:
		p.showsPrints = false
		p.sendWorld(world.SetOverlays{Show: show &^ scene.Footprints})
	}
	p.wasOpen = p.open
}

func (p *analysisPanel) draw() {
	p.followOpen()
	p.drawWindow(analysisWindow, func() {
		in := p.instance
		if len(in.Model.Clips) == 0 {
			p.ui.Wrapped(widgets.MutedColor, noClips)
			return
		}
		if clip := p.drawClipChooser(); clip != scene.None {
			p.drawClip(clip, world.StudyOf(p.world, in).Clip(clip))
		}
		if len(in.Setup.States) > 1 {
			p.props.Section("Transition", true, p.transition.draw)
		}
	})
}

// clipOnView returns the clip that plays on its own, or else that of the whole model's layer, or scene.None.
func clipOnView(in *world.Instance) int {
	if in.Playback.Clip != scene.None {
		return in.Playback.Clip
	}
	return in.Playback.Run.RootClip()
}

func (p *analysisPanel) drawClipChooser() int {
	model, clip, name := p.instance.Model, clipOnView(p.instance), "Choose one"
	if clip != scene.None {
		name = p.info.clipLabels[clip]
	}
	p.ui.Field("Clip")
	p.chooser.Button("analysed clip", name)
	if chosen, picked := p.chooser.Popup("analysed clip", len(model.Clips), func(i int) (string, string) { return p.info.clipLabels[i], "" }); picked {
		p.sendWorld(world.PlayClip{Clip: indexRef(chosen)})
	}
	return clip
}

func (p *analysisPanel) drawClip(clip int, report *analysis.Report) {
	p.props.Property("Ground speed", describeSpeed(report, p.instance.Model))
	p.drawGroundSpeed(report)
	p.drawOverlayToggle("Footprints", scene.Footprints, "Outline each planted foot on a floor that passes at this speed. One that slides is red.")
	imgui.SameLine()
	p.drawOverlayToggle("Motion trails", scene.Trails, "Draw the paths of the selected bones, or of the hands and feet")
	p.drawMovementButtons(clip, report)
	list := findingList{shared: p.shared, report: report, goTo: func(seconds float64) {
		if p.instance.Playback.Clip != clip {
			p.sendWorld(world.PlayClip{Clip: indexRef(clip)})
		}
		p.sendWorld(world.Seek{Seconds: seconds})
	}}
	p.props.Section("Feet", true, list.drawFeet)
	p.props.Section("Loop seam", true, func() { list.drawSeam("The last pose is the first, and moves as it does.") })
	p.props.Section("Pops", true, list.drawPops)
}

func describeSpeed(report *analysis.Report, model *scene.Model) string {
	if report.Speed() == 0 {
		return "0: it stands"
	}
	text := widgets.FormatBrief(float32(report.Speed())) + " " + speedUnit(model)
	if model.MetresPerUnit > 0 && model.MetresPerUnit != 1 {
		text += fmt.Sprintf(" (%.2f m/s)", report.Speed()*model.MetresPerUnit)
	}
	if report.Travel.Len() > 0 {
		return text + ", travelling"
	}
	return text + ", in place"
}

func speedUnit(model *scene.Model) string {
	if model.MetresPerUnit == 1 {
		return "m/s"
	}
	return "units/s"
}

// describeFoot counts in centimetres, if the file says how long a unit is.
func describeFoot(foot *analysis.Foot, model *scene.Model) string {
	length := func(units float64) string {
		if model.MetresPerUnit > 0 {
			return fmt.Sprintf("%.1f cm", 100*units*model.MetresPerUnit)
		}
		return fmt.Sprintf("%.3g", units)
	}
	text := "slides " + length(foot.Slide)
	if sink := length(foot.Sink); sink != length(0) {
		text += ", sinks " + sink
	}
	return text
}

func (p *analysisPanel) drawGroundSpeed(report *analysis.Report) {
	if len(report.Feet) == 0 {
		return
	}
	given, speed := p.instance.GroundSpeed != nil, report.Speed()
	if given {
		speed = *p.instance.GroundSpeed
	}
	p.ui.Field("Slide at")
	if given {
		imgui.SetNextItemWidth(imgui.ContentRegionAvail().X - widgets.ButtonWidth("Its own") - imgui.CurrentStyle().ItemSpacing().X)
	}
	if widgets.DragNumber("##ground speed", &speed, float32(report.Feet[0].Length/20), 0, 1e9, "%.2f "+speedUnit(p.instance.Model)) {
		p.sendWorld(world.SetGroundSpeed{Speed: &speed})
	}
	p.ui.Mark("ground speed")
	p.ui.Tooltip("The speed that the game moves the character at. Drag, or click to type.")
	if given {
		imgui.SameLine()
		if p.ui.Button("Its own", "Measure the slide at the speed that each clip implies", true) {
			p.sendWorld(world.SetGroundSpeed{})
		}
	}
}

func (p *analysisPanel) drawOverlayToggle(name string, overlay scene.Overlays, tip string) {
	show := p.world.View.Show
	if p.ui.Toggle(name, show&overlay != 0) {
		p.sendWorld(world.SetOverlays{Show: show ^ overlay})
	}
	p.ui.Mark("overlay " + name)
	p.ui.Tooltip(tip)
}

func (p *analysisPanel) drawMovementButtons(clip int, report *analysis.Report) {
	if p.ui.Button("Set its velocity", "Place the clip in the movement's blend space, at the measured velocity", report.Speed() > 0) {
		p.sendEdit(document.BlendClips{Clips: []int{clip}, Again: true})
		p.toast.show(p.info.clipLabels[clip] + " is in the blend space, at its measured velocity.")
	}
	drawMatchFootfalls(p.shared)
}

// drawMatchFootfalls follows another button.
func drawMatchFootfalls(ctx *shared) {
	const label = "Match footfalls"
	widgets.Flow(widgets.ButtonWidth(label))
	if ctx.ui.Button(label, "Start each clip of the blend space where its left foot lands, so that they mix in step", ctx.instance.Playback.Run.BlendSpace() != nil) {
		ctx.sendEdit(document.MatchFootfalls{})
		ctx.toast.show("The clips of the blend space are in step.")
	}
}

// A findingList draws the parts of a report as rows, each of which leads to its moment and its bone.
type findingList struct {
	*shared
	report *analysis.Report
	begins float64 // the time at which the report's own is 0
	goTo   func(seconds float64)
}

// mostFindings is how many rows a list has. The worst come first.
const mostFindings = 8

// row is marked in a colour, unless that is the muted one.
func (l findingList) row(kind string, index, node int, seconds float64, detail string, color imgui.Vec4) {
	item := world.Item{Kind: world.NodeItem, Index: node}
	name := l.instance.Items.Name(item)
	seconds += l.begins
	at, width := imgui.CursorScreenPos(), imgui.ContentRegionAvail().X
	if imgui.SelectableBoolV(fmt.Sprint("##", kind, index), l.instance.Selection.Active() == item, 0, imgui.Vec2{}) {
		l.goTo(seconds)
		l.selectItem(item, false)
	}
	l.ui.Mark(kind + " " + name)
	l.ui.Mark(name + ": " + detail)
	l.ui.Tooltip(name + ": " + detail + "\nClick to go to " + widgets.FormatSeconds(seconds) + ", and select the bone.")
	detail = widgets.ElideEnd(detail, 0.75*width)
	l.ui.Paint(at, widgets.TextColor, widgets.ElideStart(name, width-widgets.TextWidth(detail)-l.ui.Units(8)))
	l.ui.Paint(imgui.Vec2{X: at.X + width - widgets.TextWidth(detail), Y: at.Y}, color, detail)
}

func (l findingList) drawFeet() {
	if len(l.report.Feet) == 0 {
		l.ui.Wrapped(widgets.MutedColor, "No feet were found: no bones are named like feet, and no two reach the floor.")
	}
	for i := range l.report.Feet {
		foot := &l.report.Feet[i]
		if len(foot.Contacts) == 0 {
			l.row("foot", i, foot.Node, 0, "never planted", widgets.MutedColor)
			continue
		}
		worst := foot.Contacts[0]
		for _, contact := range foot.Contacts {
			if contact.Slide > worst.Slide {
				worst = contact
			}
		}
		l.row("foot", i, foot.Node, worst.To, describeFoot(foot, l.instance.Model), contactColor(foot, foot.Slide))
	}
}

func contactColor(foot *analysis.Foot, slide float64) imgui.Vec4 {
	if world.Slides(foot, slide) {
		return widgets.ErrorColor
	}
	return widgets.PlayingColor
}

func describeJump(jump analysis.Jump) (string, imgui.Vec4) {
	switch {
	case jump.Visible:
		return "jumps " + jump.String(), widgets.ErrorColor
	case jump.Degrees > 0 || jump.Distance > 0:
		return "differs " + jump.String(), widgets.WaitingColor
	case jump.AngularVelocity > 0:
		return fmt.Sprintf("velocity %.0f°/s", jump.AngularVelocity), widgets.MutedColor
	}
	return fmt.Sprintf("velocity %.3g/s", jump.Velocity), widgets.MutedColor
}

func (l findingList) drawSeam(clean string) {
	jumps := l.report.Seam.Jumps
	if len(jumps) == 0 {
		l.ui.Wrapped(widgets.PlayingColor, clean)
	} else if l.report.Seam.Worst().Node == scene.None {
		l.ui.Wrapped(widgets.PlayingColor, "No pose jumps. These change velocity there:")
	}
	for i, jump := range jumps[:min(len(jumps), mostFindings)] {
		detail, color := describeJump(jump)
		l.row("jump", i, jump.Node, l.report.Seam.Time, detail, color)
	}
	l.drawRest(len(jumps))
}

func describePop(pop analysis.Pop) string {
	return analysis.Jump{Degrees: pop.Degrees, Distance: pop.Distance}.String()
}

func (l findingList) drawPops() {
	pops := l.report.Pops
	if len(pops) == 0 {
		l.ui.Wrapped(widgets.PlayingColor, "No bone pops.")
	}
	for i, pop := range pops[:min(len(pops), mostFindings)] {
		l.row("pop", i, pop.Node, pop.Time, describePop(pop)+" at "+widgets.FormatSeconds(l.begins+pop.Time), widgets.WaitingColor)
	}
	l.drawRest(len(pops))
}

func (l findingList) drawRest(count int) {
	if count > mostFindings {
		l.ui.Muted(fmt.Sprintf("and %d more", count-mostFindings))
	}
}
