package panels

import (
	"cmp"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

// The decisionLog tells why the animator is in its present state.
type decisionLog struct{ *shared }

// verbs turns an event into what a sequence does.
var verbs = map[anim.Event]struct {
	text  string
	color imgui.Vec4
}{
	anim.Start:  {"starts", widgets.PlayingColor},
	anim.Queue:  {"waits", widgets.WaitingColor},
	anim.Skip:   {"is skipped", widgets.MutedColor},
	anim.Loop:   {"loops", widgets.MutedColor},
	anim.Blend:  {"leads the mix", widgets.PlayingColor},
	anim.Finish: {"finishes", widgets.TextColor},
}

// maxDecisions is how many of the latest the log has.
const maxDecisions = 500

func (p *decisionLog) draw() {
	in := p.instance
	if in.Playback.Clip != scene.None {
		p.ui.Wrapped(widgets.MutedColor, p.info.clipLabels[in.Playback.Clip]+" plays on its own. Click a state to go back to the states.")
		return
	}
	if final := in.Playback.Run.FinalState(); final != scene.None {
		if imgui.SmallButton("Revive") {
			p.sendWorld(world.SendInput{Input: anim.ResetObject{}})
		}
		p.ui.Mark("Revive")
		p.ui.Tooltip("Reset the object at this time, and keep the triggers")
		imgui.SameLine()
		p.ui.Wrapped(widgets.WaitingColor, in.Setup.States[final].Name+" is final, so nothing else plays.")
	}
	for _, lane := range in.Playback.Run.Lanes() {
		if lane.Waiting != nil {
			p.ui.Wrapped(widgets.WaitingColor, p.info.labeller.Replace(lane.Waiting.Clip+" waits: "+lane.Waiting.Reason))
		}
	}
	decisions := in.Playback.Run.Decisions()
	decisions = slices.Clone(decisions[max(0, len(decisions)-maxDecisions):])
	// A loop that only goes round again would bury what matters.
	uneventful := func(i int) bool {
		return i >= 0 && i+2 < len(decisions) && decisions[i].Event == anim.Loop && decisions[i+1].Event == anim.Trigger &&
			decisions[i+2].Event == anim.Skip && decisions[i+2].Clip == decisions[i].Clip &&
			(i+3 == len(decisions) || decisions[i+3].Time > decisions[i].Time || decisions[i+3].Event == anim.Script)
	}
	cycles := func(d *anim.Decision) bool {
		return d.Event == anim.Loop && d.State == scene.MovementState && in.Playback.Run.BlendSpace() != nil
	}
	for i := range decisions {
		decisions[i].Routine = decisions[i].Routine || cycles(&decisions[i]) || uneventful(i) || uneventful(i-1) || uneventful(i-2)
	}
	if imgui.BeginChildStr("decisions") {
		p.drawRows(slices.DeleteFunc(decisions, func(d anim.Decision) bool { return d.Routine }))
	}
	imgui.EndChild()
}

// drawRows follows the latest decision, unless it has been scrolled back.
func (p *decisionLog) drawRows(decisions []anim.Decision) {
	following := imgui.ScrollY() >= imgui.ScrollMaxY()-imgui.TextLineHeight()
	p.ui.Rows(len(decisions), func(i int) {
		d := &decisions[i]
		instance := d.State
		color := triggerColor
		if d.Event == anim.Script {
			instance = "script"
			color = scriptColor
			if strings.HasPrefix(d.Reason, "error") {
				color = widgets.ErrorColor
			}
		} else if verb, ofSequence := verbs[d.Event]; ofSequence {
			instance = cmp.Or(p.info.labeller.Replace(d.Clip), d.State) + " " + verb.text
			color = verb.color
		}
		imgui.BeginGroup()
		p.ui.Muted(widgets.FormatSeconds(d.Time))
		imgui.SameLineV(p.ui.Units(66), 0)
		p.ui.Colored(color, instance+":")
		imgui.SameLine()
		reason := p.info.labeller.Replace(d.Reason)
		shown := widgets.ElideEnd(reason, imgui.ContentRegionAvail().X)
		p.ui.Muted(shown)
		imgui.EndGroup()
		if shown != reason {
			p.ui.Tooltip(instance + ": " + reason)
		}
	})
	if following {
		imgui.SetScrollHereYV(1)
	}
}
