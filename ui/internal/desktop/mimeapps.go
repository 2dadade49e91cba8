//go:build !windows

package desktop

import (
	"slices"
	"strings"
)

const defaultsGroup = "[Default Applications]"

// withDefault returns the text of a mimeapps.list with Plinth first among a type's defaults, or else not among
// them. Every other line stays as it is.
func withDefault(list, mimeType string, ours bool) string {
	lines := slices.Collect(strings.Lines(list))
	if last := len(lines) - 1; ours && last >= 0 && !strings.HasSuffix(lines[last], "\n") {
		lines[last] += "\n"
	}
	group := ""
	start := -1
	for i, line := range lines {
		if trimmed := strings.TrimSpace(line); strings.HasPrefix(trimmed, "[") {
			group = trimmed
			if group == defaultsGroup {
				start = i + 1
			}
		}
		key, value, _ := strings.Cut(line, "=")
		if group != defaultsGroup || strings.TrimSpace(key) != mimeType {
			continue
		}
		programs := slices.DeleteFunc(strings.Split(strings.TrimSpace(value), ";"), func(p string) bool { return p == "" || p == entryName })
		if ours {
			programs = slices.Insert(programs, 0, entryName)
		}
		lines[i] = ""
		if len(programs) > 0 {
			lines[i] = mimeType + "=" + strings.Join(programs, ";") + ";\n"
		}
		return strings.Join(lines, "")
	}
	if !ours {
		return list
	}
	if start < 0 {
		lines = append(lines, defaultsGroup+"\n")
		start = len(lines)
	}
	return strings.Join(slices.Insert(lines, start, mimeType+"="+entryName+";\n"), "")
}
