package reading

import (
	"fmt"
	"strings"
)

// DidYouMean returns the end of a message about a wrong name: the known one that is near it, or else nothing.
func DidYouMean(wrong string, known []string) string {
	const longest = 100 // the comparison takes the square of a name's length
	const maxKnown = 2000
	known = known[:min(len(known), maxKnown)]
	word := []rune(strings.ToLower(wrong))
	nearest, best := "", max(1, (len(word)+1)/3)+1
	for _, name := range known {
		if name == "" || name == wrong || len(name) > longest || len(word) > longest {
			continue
		}
		lowered := strings.ToLower(name)
		bare := lowered[strings.LastIndexAny(lowered, "|:")+1:] // exporters put the rig's name first
		// A name of one or two letters is near to every other.
		if edits := min(editDistance(word, []rune(lowered)), editDistance(word, []rune(bare))); edits < best && 2*edits < len(word) {
			nearest, best = name, edits
		}
	}
	if nearest == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", nearest)
}

// editDistance counts the letters to add, drop, change, or swap with a neighbour.
func editDistance(a, b []rune) int {
	twoAbove, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range above {
		above[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			change := above[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], twoAbove[j-1]+1)
			}
		}
		twoAbove, above, row = above, row, twoAbove
	}
	return above[len(b)]
}

// NamesOf lists the names of some items, for DidYouMean.
func NamesOf[T any](items []T, name func(T) string) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = name(item)
	}
	return names
}
