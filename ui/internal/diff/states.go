package diff

import (
	"slices"
	"strings"

	"plinth/scene"
)

func (c *comparer) listStates() {
	before, after := c.before.Setup.States, c.after.Setup.States
	c.list(lister{
		kind: State,
		name: func(s *side, i int) string { return s.Setup.States[i].Name },
		summary: func(s *side, i int) string {
			var clips []string
			for _, sequence := range s.Setup.States[i].Sequences {
				clips = append(clips, sequence.Clip)
			}
			return strings.Join(clips, ", ")
		},
		differences: func(pair Pair) details { return stateDetails(&before[pair.Before], &after[pair.After]) },
	}, match(before, after, func(s *scene.State) string { return s.Name }, nil).pairs())
}

func stateDetails(a, b *scene.State) details {
	d := fieldDetails(a, b, "Origin", "Serial", "Sequences", "Timeline")
	d.addIf(!sameScripts(a.Timeline, b.Timeline), "timeline")
	var order []int
	for _, pair := range match(a.Sequences, b.Sequences, func(s *scene.Sequence) string { return s.Clip }, nil).pairs() {
		switch {
		case pair.After == scene.None:
			d.add("sequence %s removed", a.Sequences[pair.Before].Clip)
		case pair.Before == scene.None:
			d.add("sequence %s added", b.Sequences[pair.After].Clip)
		default:
			was, is := &a.Sequences[pair.Before], &b.Sequences[pair.After]
			inner := fieldDetails(was, is, "Origin", "Serial", "Timeline")
			inner.addIf(!sameScripts(was.Timeline, is.Timeline), "timeline")
			d.addUnder("sequence "+is.Clip, inner)
			order = append(order, pair.After)
		}
	}
	d.addIf(!slices.IsSorted(order), "order of the sequences")
	return d
}

func sameScripts(a, b *scene.Timeline) bool {
	if a == nil || b == nil {
		return a == b
	}
	return slices.EqualFunc(a.Scripts, b.Scripts, func(x, y scene.TimedScript) bool { return x.At == y.At && x.Source == y.Source })
}
