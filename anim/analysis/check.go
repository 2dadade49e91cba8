package analysis

import (
	"fmt"
	"slices"

	"plinth/anim/internal/rig"
	"plinth/scene"
)

// CheckLoops reports the looping sequences whose last pose is clearly not their first.
func CheckLoops(model *scene.Model, states []scene.State) (problems []scene.Diagnostic) {
	var a *Analyzer
	for _, state := range states {
		for _, sequence := range state.Sequences {
			clip := model.FindClip(sequence.Clip)
			if !sequence.Looping || clip == scene.None || model.Clips[clip].LoopStart > 0 {
				continue
			}
			if a == nil {
				a = New(model)
			}
			jump, found := a.loopJump(model.Clips[clip], sequence)
			if !found {
				continue
			}
			where := sequence.Origin.String()
			if where == "" {
				where = model.Name
			}
			problems = append(problems, scene.Diagnostic{
				Severity: scene.Warning, Code: "loop-seam", Where: where,
				Message: fmt.Sprintf("%s loops in the state %s, and at its seam %q jumps by %s", model.ClipName(clip), state.Name, model.Nodes[jump.Node].Name, jump),
				Remedy:  "Make the clip's last pose the same as its first, or do not loop it.",
			})
		}
	}
	return problems
}

// loopJump samples only the frames beside the seam of a sequence, which may end early and play on a part of the model.
func (a *Analyzer) loopJump(clip scene.Clip, sequence scene.Sequence) (Jump, bool) {
	const beside = 3
	if sequence.Duration >= 0 && sequence.Duration < clip.Duration {
		clip.Duration, clip.Cyclic = sequence.Duration, false
	}
	times := rig.FrameTimes(&clip, 1)
	if len(times) > 2*beside {
		times = slices.Delete(times, beside, len(times)-beside)
	}
	motion := a.rig.SampleAt(&clip, times)
	seam := a.loopSeam(motion, a.jointMotions(motion, &clip), a.travel(motion), &clip)
	if sequence.Node != "" {
		root := a.rig.Model.FindNode(sequence.Node)
		seam.Jumps = slices.DeleteFunc(seam.Jumps, func(j Jump) bool { return !a.rig.Within(j.Node, root) })
	}
	return seam.Visible()
}

// String tells the jump in pose.
func (j Jump) String() string {
	switch {
	case j.Distance == 0:
		return fmt.Sprintf("%.1f°", j.Degrees)
	case j.Degrees == 0:
		return fmt.Sprintf("%.3g units", j.Distance)
	}
	return fmt.Sprintf("%.1f° and %.3g units", j.Degrees, j.Distance)
}
