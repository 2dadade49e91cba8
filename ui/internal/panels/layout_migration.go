package panels

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// storedWindow matches a window's section of ImGui's settings, as far as the node that it is docked in, if any.
var storedWindow = regexp.MustCompile(`(?m)^\[Window\]\[(.*)\]\n(?:[A-Z].*\n)*?(?:DockId=(0x\w+).*\n|\n)`)

// dockNewWindows gives a layout the windows that the release which stored it did not have. Each becomes a tab of one
// that shares its slot in the default layout. It reports false if there is none, since the window would then float.
func dockNewWindows(stored string, windows dockWindows) (migrated string, complete bool) {
	identity := func(name string) string {
		if _, id, found := strings.Cut(name, "###"); found {
			return id
		}
		return name
	}
	nodes := map[string]string{} // by window; empty for one that floats
	for _, match := range storedWindow.FindAllStringSubmatch(stored, -1) {
		nodes[identity(match[1])] = match[2]
	}
	names := slices.Sorted(maps.Keys(windows))
	var added strings.Builder
	for _, name := range names {
		if _, known := nodes[identity(name)]; known {
			continue
		}
		sibling := slices.IndexFunc(names, func(other string) bool { return windows[other] == windows[name] && nodes[identity(other)] != "" })
		if sibling < 0 {
			return stored, false
		}
		fmt.Fprintf(&added, "[Window][%s]\nDockId=%s\n\n", name, nodes[identity(names[sibling])])
	}
	return added.String() + stored, true
}
