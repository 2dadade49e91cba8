package cli

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"plinth/anim"
	"plinth/anim/analysis"
	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/world"
)

// An analysisOutput is what analyze --json prints. Its keys are a promise to other programs.
type analysisOutput struct {
	Clips       []clipAnalysis       `json:"clips"`
	Transitions []transitionAnalysis `json:"transitions"`
}

type clipAnalysis struct {
	Name     string  `json:"name"`
	Duration float64 `json:"duration"`
	Speed    float64 `json:"speed"`
	// Velocity is rightward and forward, as a movement sequence has it.
	Velocity [2]float64 `json:"velocity"`
	Loop     jumpOutput `json:"loop"`
	findings
}

type transitionAnalysis struct {
	From  string     `json:"from"`
	To    string     `json:"to"`
	Time  float64    `json:"time"`
	Blend float64    `json:"blend"`
	Jump  jumpOutput `json:"jump"`
	findings
}

type findings struct {
	Seam []jumpOutput `json:"seam"`
	Feet []footOutput `json:"feet"`
	Pops []popOutput  `json:"pops"`
}

type jumpOutput struct {
	Bone            string  `json:"bone"`
	Degrees         float64 `json:"degrees"`
	Distance        float64 `json:"distance"`
	AngularVelocity float64 `json:"angular_velocity"`
	Velocity        float64 `json:"velocity"`
}

type footOutput struct {
	Bone     string       `json:"bone"`
	Contacts [][2]float64 `json:"contacts"`
	Slide    float64      `json:"slide"`
	Sink     float64      `json:"sink"`
}

type popOutput struct {
	Time     float64 `json:"time"`
	Bone     string  `json:"bone"`
	Degrees  float64 `json:"degrees"`
	Distance float64 `json:"distance"`
}

func (p *program) analyzeCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:     "analyze FILE [ANIMATION...]",
		Aliases: []string{"analyse"},
		Short:   "Measure the feet, speed and loop seam of each clip",
		Long: "Tells when each foot is planted, the ground speed that a clip implies, how far the feet slide and sink, how the loop's\n" +
			"seam jumps, and where a bone pops. With --speed, the slide is at that speed. With two or more of --trigger, it judges\n" +
			"the transitions between those states.",
		Example: "  plinth analyze knight.glb --clip Walk --speed 1.4\n  plinth analyze knight.glb --trigger WALK@0 --trigger HIT@0.6",
		Args:    modelAndClips,
		RunE: work(func(ctx context.Context, paths []string) error {
			changes, err := p.flags.takeAnalysisInputs()
			if err != nil {
				return err
			}
			return p.inspect(ctx, paths, func(a *app.App) error {
				output, err := analyze(ctx, a.World, p.flags.clip != "", changes)
				if err != nil {
					return err
				}
				p.printProblems(a, scene.Error)
				if asJSON {
					return newEncoder(p.Stdout, "  ").Encode(output)
				}
				return p.printAnalysis(output)
			})
		}),
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

// takeAnalysisInputs makes the ground's speed of --speed, and returns the changes from each trigger to the next.
func (f *flags) takeAnalysisInputs() (changes []world.StateChange, err error) {
	var triggers []world.TimedInput
	for _, timed := range f.inputs {
		switch input := timed.Input.(type) {
		case anim.SetVelocity:
			f.after = append(f.after, world.SetGroundSpeed{Speed: new(math.Hypot(input.Right, input.Forward))})
		case anim.EnterState:
			if last := len(triggers) - 1; last >= 0 {
				changes = append(changes, world.StateChange{From: triggers[last].Input.(anim.EnterState).State, To: input.State, After: timed.Seconds - triggers[last].Seconds})
			}
			triggers = append(triggers, timed)
		default:
			return nil, usagef("of the inputs, analyze takes only --speed and --trigger")
		}
	}
	if len(triggers) == 1 || slices.ContainsFunc(changes, func(c world.StateChange) bool { return c.After <= 0 }) {
		return nil, usagef("a transition takes two of --trigger, the second one later, as in --trigger WALK@0 --trigger HIT@0.6")
	}
	f.inputs = nil
	return changes, nil
}

func analyze(ctx context.Context, w *world.World, onlyPlaying bool, changes []world.StateChange) (analysisOutput, error) {
	in := w.Active()
	model, output := in.Model, analysisOutput{Clips: []clipAnalysis{}, Transitions: []transitionAnalysis{}}
	for clip := range model.Clips {
		if onlyPlaying && clip != in.Playback.Clip || !onlyPlaying && len(changes) > 0 || ctx.Err() != nil {
			continue
		}
		report := world.StudyOf(w, in).Clip(clip)
		output.Clips = append(output.Clips, clipAnalysis{
			Name: model.ClipName(clip), Duration: brief(model.Clips[clip].Duration), Speed: brief(report.Speed()),
			Velocity: [2]float64{shortest(0 - report.Velocity[0]), shortest(report.Velocity[2])},
			Loop:     jumpOf(model, report.Seam.Worst()), findings: findingsOf(model, report, 0),
		})
	}
	for _, change := range changes {
		report, err := world.StudyOf(w, in).Transition(change)
		if err != nil {
			return output, err
		}
		output.Transitions = append(output.Transitions, transitionAnalysis{
			From: change.From, To: change.To, Time: brief(report.Begins + report.Seam.Time), Blend: report.Blend,
			Jump: jumpOf(model, report.Seam.Worst()), findings: findingsOf(model, &report.Report, report.Begins),
		})
	}
	return output, ctx.Err()
}

// brief keeps the digits that a measurement of float32 poses has, and makes 0 of one that those could not hold.
func brief(value float64) float64 {
	if value < 1e38 {
		return shortest(float32(value))
	}
	return 0
}

func boneName(model *scene.Model, node int) string {
	switch {
	case node == scene.None:
		return ""
	case model.Nodes[node].Name == "":
		return fmt.Sprint("@", node)
	}
	return model.Nodes[node].Name
}

func jumpOf(model *scene.Model, j analysis.Jump) jumpOutput {
	return jumpOutput{boneName(model, j.Node), brief(j.Degrees), brief(j.Distance), brief(j.AngularVelocity), brief(j.Velocity)}
}

func findingsOf(model *scene.Model, report *analysis.Report, begins float64) findings {
	f := findings{Seam: []jumpOutput{}, Feet: []footOutput{}, Pops: []popOutput{}}
	for _, jump := range report.Seam.Jumps {
		f.Seam = append(f.Seam, jumpOf(model, jump))
	}
	for _, foot := range report.Feet {
		output := footOutput{Bone: boneName(model, foot.Node), Contacts: [][2]float64{}, Slide: brief(foot.Slide), Sink: brief(foot.Sink)}
		for _, contact := range foot.Contacts {
			output.Contacts = append(output.Contacts, [2]float64{brief(begins + contact.From), brief(begins + contact.To)})
		}
		f.Feet = append(f.Feet, output)
	}
	for _, pop := range report.Pops {
		f.Pops = append(f.Pops, popOutput{brief(begins + pop.Time), boneName(model, pop.Node), brief(pop.Degrees), brief(pop.Distance)})
	}
	return f
}

func (p *program) printAnalysis(output analysisOutput) error {
	if len(output.Clips)+len(output.Transitions) == 0 {
		_, err := fmt.Fprintln(p.Stdout, "It has no clips.")
		return err
	}
	table := tabwriter.NewWriter(p.Stdout, 0, 0, 2, ' ', 0)
	for _, clip := range output.Clips {
		fmt.Fprintf(table, "%s: %.3g s, %.4g units a second\n", printable(clip.Name), clip.Duration, clip.Speed)
		clip.print(table, "loop", clip.Loop)
	}
	for _, t := range output.Transitions {
		fmt.Fprintf(table, "%s to %s: at %.3g s, with a blend of %.3g s\n", printable(t.From), printable(t.To), t.Time, t.Blend)
		t.print(table, "pose", t.Jump)
	}
	return table.Flush()
}

func (f findings) print(table *tabwriter.Writer, seam string, worst jumpOutput) {
	const mostListed = 6
	for _, foot := range f.Feet {
		var contacts []string
		for _, contact := range foot.Contacts[:min(len(foot.Contacts), mostListed)] {
			contacts = append(contacts, fmt.Sprintf("%.2f-%.2f s", contact[0], contact[1]))
		}
		if more := len(foot.Contacts) - len(contacts); more > 0 {
			contacts = append(contacts, fmt.Sprintf("and %d more", more))
		}
		if len(contacts) == 0 {
			fmt.Fprintf(table, "  foot\t%s\tnever planted\n", printable(foot.Bone))
		} else {
			fmt.Fprintf(table, "  foot\t%s\tslides %.3g, sinks %.3g; planted %s\n", printable(foot.Bone), foot.Slide, foot.Sink, strings.Join(contacts, ", "))
		}
	}
	if worst.Bone == "" {
		fmt.Fprintf(table, "  %s\t\tno jump\n", seam)
	} else {
		fmt.Fprintf(table, "  %s\t%s\tjumps by %s\n", seam, printable(worst.Bone), analysis.Jump{Degrees: worst.Degrees, Distance: worst.Distance})
	}
	var sharpest jumpOutput
	for _, jump := range f.Seam {
		if jump.AngularVelocity > sharpest.AngularVelocity || sharpest.AngularVelocity == 0 && jump.Velocity > sharpest.Velocity {
			sharpest = jump
		}
	}
	if sharpest.Bone != "" {
		fmt.Fprintf(table, "  velocity\t%s\tjumps by %s a second\n", printable(sharpest.Bone), analysis.Jump{Degrees: sharpest.AngularVelocity, Distance: sharpest.Velocity})
	}
	for _, pop := range f.Pops {
		fmt.Fprintf(table, "  pop\t%s\t%s at %.2f s\n", printable(pop.Bone), analysis.Jump{Degrees: pop.Degrees, Distance: pop.Distance}, pop.Time)
	}
}
