package document

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/analysis"
	"plinth/scene"
)

// MatchFootfalls gives each sequence of the movement the phase at which its clip's first foot lands.
type MatchFootfalls struct{}

// Apply implements Command.
func (MatchFootfalls) Apply(d *Document, model *scene.Model) error {
	movement := d.Setup.FindState(scene.MovementState)
	if movement == scene.None {
		return fmt.Errorf("%s: it has no movement, whose footfalls could be matched", model.Name)
	}
	analyzer := analysis.New(model)
	return Edit{Name: "matching footfalls", Change: func(setup *scene.Setup) {
		for i := range setup.States[movement].Sequences {
			sequence := &setup.States[movement].Sequences[i]
			if clip := model.FindClip(sequence.Clip); clip != scene.None {
				report := analyzer.Clip(clip)
				if footfall, found := report.Footfall(); found && report.Speed() > 0 {
					sequence.Phase = mgl64.Round(footfall, 3)
				}
			}
		}
	}}.Apply(d, model)
}
