package panels

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"plinth/ui/internal/settings"
)

// squashed reports whether a layout has a node that is smaller than a splitter can make it. Settings may hold one
// from a tiny window, and ImGui asserts that no node is empty.
func squashed(stored settings.Layout) bool {
	const minSide = 24
	return slices.ContainsFunc(nodeSize.FindAllStringSubmatch(stored.Panels, -1), func(sides []string) bool {
		width, _ := strconv.Atoi(sides[1])
		height, _ := strconv.Atoi(sides[2])
		return float32(min(width, height)) < minSide*stored.Scale
	})
}

// storedWindow matches a window's section of ImGui's settings, as far as the node that it is docked in, if any.
var storedWindow = regexp.MustCompile(`(?m)^\[Window\]\[(.*)\]\n(?:[A-Z].*\n)*?(?:DockId=(0x\w+).*\n|\n)`)

// dockNewWindows gives a layout the windows that the release which stored it did not have. Each becomes a tab of one
// that shares its slot in the default layout, or else of the inspector. If that floats, so does the new one.
func dockNewWindows(stored string, places [dockSlots][]string) string {
	nodes := map[string]string{} // by window; empty for one that floats
	for _, match := range storedWindow.FindAllStringSubmatch(stored, -1) {
		nodes[windowID(match[1])] = match[2]
	}
	var added strings.Builder
	for _, tabs := range places {
		node := nodes[inspectorWindow]
		if sibling := slices.IndexFunc(tabs, func(window string) bool { return nodes[window] != "" }); sibling >= 0 {
			node = nodes[tabs[sibling]]
		}
		for _, window := range tabs {
			if _, known := nodes[window]; !known {
				fmt.Fprintf(&added, "[Window][%s]\nPos=80,80\nSize=300,400\nDockId=%s\n\n", window, cmp.Or(node, "0x0"))
			}
		}
	}
	return added.String() + stored
}

// bottomNode matches the node of the states and the timeline in the single layout, whose height is stored beside it.
var bottomNode = regexp.MustCompile(`(ID=0x00000002 Parent=\w+ SizeRef=\d+),\d+`)

// migrateSingleLayout makes a workspace of the one layout that there was before workspaces. That had twins of some
// windows, and showed those at the right for a still model, and the others for one with states. So it was two layouts,
// which become Inspect and Animate. Both had the lights.
func migrateSingleLayout(single settings.Layout, j *job) settings.Workspace {
	if single.Panels == "" || squashed(single) {
		return settings.Workspace{}
	}
	text := single.Panels
	forget := func(window string) {
		text = regexp.MustCompile(`\[Window\]\[`+window+`\]\n(?:.+\n)*\n`).ReplaceAllString(text, "")
	}
	takeTwin := func(window, suffix string) {
		forget(window)
		text = strings.Replace(text, "[Window]["+window+suffix+"]", "[Window]["+window+"]", 1)
	}
	switch j {
	case inspectJob:
		takeTwin(outlinerWindow, "##right")
		takeTwin(setupWindow, "##right")
		forget(clipsWindow + "(##tab)?")
		forget(libraryWindow) // these would open a left column
	case animateJob:
		takeTwin(clipsWindow, "##tab")
		forget(".*##right")
		height := cmp.Or(single.Bottom, max(single.LowBottom, 284)) * single.Scale
		text = bottomNode.ReplaceAllString(text, fmt.Sprintf("${1},%.0f", height))
	default:
		return settings.Workspace{}
	}
	return settings.Workspace{Layout: settings.NewLayout(text, single.Scale), Panels: map[string]bool{lightsWindow: true}}
}
