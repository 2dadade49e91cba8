package panels

import (
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

// A transitionForm chooses a change of states, and shows what is found across it.
type transitionForm struct {
	*shared
	chooser *widgets.Chooser
	change  world.StateChange

	judged transitionKey
	report *world.TransitionReport
	err    error
}

// A transitionKey is all that a report depends on.
type transitionKey struct {
	change world.StateChange
	model  *scene.Model
	setup  *scene.Setup
	seed   uint64
	up     world.Axis
}

func (f *transitionForm) draw() {
	in := f.instance
	f.drawState("From", &f.change.From)
	f.drawState("To", &f.change.To)
	if f.change.After == 0 {
		f.change.After = 0.5
	}
	f.ui.Field("After")
	widgets.DragNumber("##after", &f.change.After, 0.005, 1.0/anim.TicsPerSecond, 60, "%.2f s")
	f.ui.Tooltip("How long the first state has played when the second is triggered")
	if f.change.From == "" || f.change.To == "" {
		return
	}
	if key := (transitionKey{f.change, in.Model, in.Setup, in.Playback.Run.Seed(), f.world.Up}); key != f.judged {
		f.judged = key
		f.report, f.err = world.StudyOf(f.world, in).Transition(f.change)
	}
	if f.err != nil {
		f.ui.Wrapped(widgets.WaitingColor, f.err.Error())
		return
	}
	report := f.report
	if f.ui.Button("Play it", "Replace the triggers with these two, and loop around the transition", true) {
		f.sendWorld(world.Schedule{Inputs: f.change.Inputs()})
		f.sendWorld(world.SetRange{Range: world.Range{From: report.Begins, To: report.Begins + report.Duration}})
		f.sendWorld(world.Seek{Seconds: report.Begins})
		f.sendWorld(world.SetPlaying{On: true})
	}
	imgui.SameLine()
	f.ui.Muted(fmt.Sprintf("at %s, blend %s", widgets.FormatSeconds(report.Begins+report.Seam.Time), widgets.FormatSeconds(report.Blend)))
	list := findingList{shared: f.shared, report: &report.Report, begins: report.Begins, goTo: func(seconds float64) {
		f.sendWorld(world.Schedule{Inputs: f.change.Inputs()})
		f.sendWorld(world.Seek{Seconds: seconds})
	}}
	list.drawFeet()
	list.drawSeam("No bone jumps there.")
	list.drawPops()
}

func (f *transitionForm) drawState(label string, name *string) {
	setup := f.instance.Setup
	if setup.FindState(*name) == scene.None {
		*name = ""
	}
	f.ui.Field(label)
	f.chooser.Name("transition "+label, name, "Choose a state", func() (names []string) {
		for _, state := range setup.States {
			names = append(names, state.Name)
		}
		return names
	})
}
