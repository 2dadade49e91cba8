package writing

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Names hands out names that differ in more than their letter case, as files must. Its zero value is ready.
type Names struct {
	// MaxBytes, unless 0, cuts them short.
	MaxBytes int
	uses     map[string]int
}

// Unique returns the name or, if that is taken, the name and a number.
func (n *Names) Unique(wanted string) string {
	if n.uses == nil {
		n.uses = map[string]int{}
	}
	cut := func(suffix string) string {
		room := cmp.Or(n.MaxBytes, math.MaxInt) - len(suffix)
		return strings.ToValidUTF8(wanted[:min(len(wanted), room)], "") + suffix
	}
	name := cut("")
	for first := strings.ToLower(name); n.uses[strings.ToLower(name)] > 0; {
		n.uses[first]++
		name = cut("_" + strconv.Itoa(n.uses[first]))
	}
	n.uses[strings.ToLower(name)]++
	return name
}

// ReplaceForbidden replaces the forbidden characters of a name, and any control character.
func ReplaceForbidden(name, forbidden string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || strings.ContainsRune(forbidden, r) {
			return '_'
		}
		return r
	}, name)
}

// SafeName leaves only what is safe in a file's name on any system, and as one word in any text format.
func SafeName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' {
			return r
		}
		return '_'
	}, name)
}

// ListNames lists the first few of many names, each once.
func ListNames(names []string) string {
	const most = 4
	_, names = Deduplicate(names)
	if len(names) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// ClipNames returns a name for each clip that fits the format, and tells of those that change.
func (j *Job) ClipNames(maxBytes int, fit func(string) string) []string {
	names := Names{MaxBytes: maxBytes}
	var all, changed []string
	for i, clip := range j.Model.Clips {
		wanted := cmp.Or(clip.Name, "clip"+strconv.Itoa(i))
		if len(wanted) > maxBytes { // "Armature|Walk" is told apart by its end
			wanted = cmp.Or(wanted[strings.LastIndexByte(wanted, '|')+1:], wanted)
		}
		all = append(all, names.Unique(fit(wanted)))
		if all[i] != clip.Name && clip.Name != "" {
			changed = append(changed, fmt.Sprintf("%q to %q", clip.Name, all[i]))
		}
	}
	if len(changed) > 0 {
		j.ReportLoss("clips are renamed to suit %s: %s", j.Title, ListNames(changed))
	}
	return slices.Clip(all)
}

// AppendNumber writes the shortest decimal that reads back as the number. It has no exponent, which old parsers lack.
func AppendNumber(text []byte, number float32) []byte {
	if !(number >= -math.MaxFloat32 && number <= math.MaxFloat32) {
		number = 0
	}
	return strconv.AppendFloat(text, float64(number), 'f', -1, 32)
}

// AppendNumbers writes each number after a space.
func AppendNumbers(text []byte, numbers ...float32) []byte {
	for _, number := range numbers {
		text = AppendNumber(append(text, ' '), number+0) // the sum makes 0 of -0
	}
	return text
}
