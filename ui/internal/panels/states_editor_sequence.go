package panels

import (
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
	"plinth/ui/internal/document"
	"plinth/ui/internal/panels/widgets"
)

const dampingTip = "damping: the seconds in which the mix goes about two thirds of the way to a new velocity."

func editDamping(state *scene.State) {
	widgets.DragNumber("##damping", &state.Damping, 0.005, 0, 10, "%.2f s")
}

func editPriority(s *scene.Sequence) {
	if priority := int32(s.Priority); imgui.InputIntV("##priority", &priority, 1, 10, 0) {
		s.Priority = int(priority)
	}
}

func editChance(s *scene.Sequence) {
	if percent := float32(100 * s.Chance); imgui.DragFloatV("##chance", &percent, 0.5, 0, 100, "%.0f%%", imgui.SliderFlagsAlwaysClamp) {
		s.Chance = float64(percent) / 100
	}
}

func editFade(s *scene.Sequence) { widgets.DragNumber("##fade", &s.Blend, 0.005, 0, 10, "%.2f s") }

func editDuration(s *scene.Sequence) {
	seconds := max(0, s.Duration)
	format := "%.2f s"
	if s.Duration < 0 {
		format = "The clip's"
	}
	if widgets.DragNumber("##duration", &seconds, 0.01, 0, 3600, format) {
		s.Duration = seconds
		if seconds == 0 {
			s.Duration = -1
		}
	}
}

func editVelocity(s *scene.Sequence, topSpeed float64) {
	velocity := [2]float32{float32(s.Velocity[0]), float32(s.Velocity[1])}
	if imgui.DragFloat2V("##velocity", &velocity, float32(max(topSpeed, 1e-3)/200), -1e9, 1e9, "%.4g", imgui.SliderFlagsAlwaysClamp|imgui.SliderFlagsNoRoundToFormat) {
		s.Velocity = mgl64.Vec2{mgl64.Round(float64(velocity[0]), 3), mgl64.Round(float64(velocity[1]), 3)}
		s.HasVelocity = true
	}
}

// drawSequence has every key that counts. A blend space plays as one, by the keys of its first sequence.
func (p *stateEditor) drawSequence(state *scene.State, stateIndex, index int) {
	model, s := p.instance.Model, state.Sequences[index]
	space := p.instance.Playback.Run.BlendSpace()
	blended := state.Name == scene.MovementState && space != nil
	name, _ := clipOf(model, s)
	p.ui.Field("Clip")
	p.clips.Button("sequence clip", name)
	if clip, picked := p.clips.popup("sequence clip", sequenceHint); picked {
		s.Clip = model.ClipRef(clip)
	}
	if blended {
		p.key("Velocity", "velocity: rightward and forward, in the model's units a second.", func() { editVelocity(&s, p.instance.Playback.Gaits().TopSpeed()) })
		p.key("Phase", "phase: how far into the clip it is when the shared cycle begins. It puts the feet in step.", func() {
			widgets.DragNumber("##phase", &s.Phase, 0.002, 0, 1, "%.2f")
		})
	} else if state.Name == scene.MovementState {
		p.key("Min. speed", "minSpeed: it plays while the object has at least this ground speed.", func() { widgets.DragNumber("##minSpeed", &s.MinSpeed, 0.05, 0, 1e6, "%.2f") })
	}
	if !blended || index == space.Points[0].Sequence {
		p.chooseLayer(&s, !blended)
		p.key("Priority", sequenceColumns[2].tip, func() { editPriority(&s) })
		p.key("Fade", "blend: "+sequenceColumns[4].tip, func() { editFade(&s) })
	}
	p.key("Play rate", "speed: how fast the clip plays.", func() {
		widgets.DragNumber("##speed", &s.Speed, 0.01, scene.SlowestSpeed, scene.FastestSpeed, "%.2f×")
	})
	p.key("Duration", "Where in the clip it ends or loops. At 0 it has the clip's own length.", func() { editDuration(&s) })
	p.chooseTimeline(&s.Timeline)
	if !blended {
		p.key("Chance", "prob: "+sequenceColumns[3].tip, func() { editChance(&s) })
		p.flag("Loop", "looping: "+sequenceColumns[5].tip, &s.Looping)
		p.flag("Restart if it is playing", "alwaysTrigger: without it, triggering a clip that plays or holds does nothing.", &s.AlwaysTrigger)
		p.flag("Must finish", "mustFinish: equal priority cannot interrupt its first run.", &s.MustFinish)
		p.flag("Additive", "additive: it adds its change from its first frame to whatever else plays. For a flinch, or breathing.", &s.Additive)
	}
	if model.Game != nil && (s.Blend != 0 || s.Speed != 1 || s.Additive) {
		p.ui.Wrapped(widgets.WaitingColor, "Fade, play rate and additive are Plinth's own. Doomsday ignores them.")
	}
	if s != state.Sequences[index] {
		p.edit("changing a sequence", func(setup *scene.Setup) { setup.States[stateIndex].Sequences[index] = s })
	}
	p.drawOrderButtons(index, len(state.Sequences), func(other int) {
		p.edit("moving a sequence", func(setup *scene.Setup) {
			list := setup.States[stateIndex].Sequences
			list[index], list[other] = list[other], list[index]
		})
	}, p.sendsEdit(document.Edit{Name: "deleting a sequence", Change: func(setup *scene.Setup) {
		setup.States[stateIndex].Sequences = slices.Delete(setup.States[stateIndex].Sequences, index, index+1)
	}}))
}

func (p *stateEditor) chooseLayer(s *scene.Sequence, offerUpperBody bool) {
	model := p.instance.Model
	p.key("Layer", "node: it moves only this bone and those below it, while other sequences move the rest.", func() {
		p.clips.Name("layer", &s.Node, "The whole model", func() []string { return nodeNames(model) })
	})
	if bone := upperBody(model); offerUpperBody && s.Node == "" && bone != "" {
		p.ui.Field("")
		if p.ui.Button("Upper body only", "Play it from the bone "+bone+" up, so that the legs keep moving", true) {
			s.Node = bone
		}
	}
}

// upperBody returns the highest bone that is named like the spine, or nothing.
func upperBody(model *scene.Model) string {
	for i := range model.Nodes {
		name := strings.ToLower(model.Nodes[i].Name)
		if model.Nodes[i].Bone && (strings.Contains(name, "spine") || strings.Contains(name, "chest") || strings.Contains(name, "torso")) && !carriesLegs(model, i) {
			return model.Nodes[i].Name
		}
	}
	return ""
}

// carriesLegs is true where a rig calls its pelvis the first bone of the spine.
func carriesLegs(model *scene.Model, bone int) bool {
	return slices.ContainsFunc(model.Nodes, func(n scene.Node) bool {
		name := strings.ToLower(n.Name)
		return n.Parent == bone && (strings.Contains(name, "leg") || strings.Contains(name, "thigh") || strings.Contains(name, "pelvis"))
	})
}
