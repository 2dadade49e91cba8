package cli

import (
	"fmt"
	"slices"

	"plinth/scene"
)

// printGroups prints the problems of one kind together, under the first of them, with their remedy once.
func (c *checker) printGroups(diagnostics []scene.Diagnostic) {
	const maxRepeats = 5 // of a warning or a note
	for len(diagnostics) > 0 {
		first := diagnostics[0]
		alike := func(d scene.Diagnostic) bool {
			return d.Code == first.Code && d.Severity == first.Severity && d.Remedy == first.Remedy
		}
		fmt.Fprintf(c.Stdout, "%s: %s: %s [%s]\n", first.Severity, printable(first.Where), printable(first.Message), first.Code)
		repeats := slices.DeleteFunc(slices.Clone(diagnostics[1:]), func(d scene.Diagnostic) bool { return !alike(d) })
		for i, d := range repeats {
			if i == maxRepeats && first.Severity != scene.Error {
				fmt.Fprintf(c.Stdout, "  and %d more, which --json lists\n", len(repeats)-i)
				break
			}
			if d.Message == first.Message {
				fmt.Fprintf(c.Stdout, "  also %s\n", printable(d.Where))
			} else {
				fmt.Fprintf(c.Stdout, "  also %s: %s\n", printable(d.Where), printable(d.Message))
			}
		}
		if first.Remedy != "" {
			fmt.Fprintf(c.Stdout, "    %s\n", printable(first.Remedy))
		}
		diagnostics = slices.DeleteFunc(diagnostics, alike)
	}
}
