package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/world"
)

// traceTail is how long a trace goes on after the last trigger, unless told.
const traceTail = 5

// A traceLine is one line of trace --json. Its keys are a promise to other programs.
type traceLine struct {
	Time     float64    `json:"time"`
	Event    anim.Event `json:"event"`
	State    string     `json:"state"`
	Clip     string     `json:"clip"`
	Node     string     `json:"node"`
	Priority int        `json:"priority"`
	Reason   string     `json:"reason"`
	// Weights are a blend space's, by clip.
	Weights map[string]float64 `json:"weights,omitempty"`
}

func weightsOf(d *anim.Decision) map[string]float64 {
	weights := map[string]float64{}
	for _, w := range d.Weights {
		if w.Weight > 0 {
			weights[w.Clip] += math.Round(w.Weight*1e6) / 1e6
		}
	}
	return weights
}

func (p *program) traceCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:     "trace FILE [ANIMATION...]",
		Short:   "Tell what the state animator does, and why",
		Long:    "Run the state animator through the triggers, and print each decision. With no --trigger, the first state is entered.",
		Example: "  plinth trace bat.pack --trigger BAT_FLY1@0 --trigger BAT_PAIN@0.5 --until 3",
		Args:    modelAndClips,
		RunE: work(func(ctx context.Context, paths []string) error {
			if p.flags.clip != "" {
				return usagef("trace follows states, so it takes --trigger and not --clip")
			}
			return p.inspect(ctx, paths, func(a *app.App) error {
				decisions, err := p.trace(a)
				if err != nil {
					return err
				}
				p.printProblems(a, scene.Error)
				if asJSON {
					return p.printTraceJSON(decisions)
				}
				return p.printTrace(decisions)
			})
		}),
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print one JSON object a line")
	return command
}

func (p *program) trace(a *app.App) ([]anim.Decision, error) {
	if len(a.World.Active().Model.States) == 0 {
		return nil, fmt.Errorf("%s: it has no states to trace", a.World.Active().Model.Name)
	}
	var commands []world.Command
	if !p.flags.playsStates() {
		commands = append(commands, world.ResetStates{})
	}
	until := 0.0
	for _, timed := range p.flags.inputs {
		until = max(until, timed.Seconds)
	}
	if p.flags.scenario != "" {
		until = a.World.End()
	}
	until = *cmp.Or(p.flags.until, p.flags.time, p.flags.scenarioEnd(a.World.Active().Setup), new(until+traceTail))
	err := a.World.Do(append(commands, world.Seek{Seconds: until})...)
	return a.World.Active().Playback.Run.Decisions(), err
}

func (p *program) printTraceJSON(decisions []anim.Decision) error {
	encoder := newEncoder(p.Stdout, "")
	for _, d := range decisions {
		if err := encoder.Encode(traceLine{math.Round(d.Time*1e9) / 1e9, d.Event, d.State, d.Clip, d.Node, d.Priority, d.Reason, weightsOf(&d)}); err != nil {
			return err
		}
	}
	return nil
}

func (p *program) printTrace(decisions []anim.Decision) error {
	table := tabwriter.NewWriter(p.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TIME\tEVENT\tSTATE\tCLIP\tPRIORITY\tREASON")
	for _, d := range decisions {
		clip, priority := d.Clip, ""
		if d.Clip != "" {
			priority = strconv.Itoa(d.Priority)
		}
		if d.Node != "" {
			clip += " on " + d.Node
		}
		fmt.Fprintf(table, "%.3f\t%s\t%s\t%s\t%s\t%s\n", d.Time, d.Event, printable(d.State), printable(clip), priority, printable(d.Reason))
	}
	return table.Flush()
}
