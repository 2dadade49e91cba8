package panels

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl32"
)

// A dockNode holds windows, or is split in two.
type dockNode struct {
	width, height float32
	windows       []string
	axis          string // X or Y
	halves        []dockNode
}

func sideBySide(left, right dockNode) dockNode {
	return dockNode{width: left.width + right.width, height: left.height, axis: "X", halves: []dockNode{left, right}}
}

func stacked(top, bottom dockNode) dockNode {
	return dockNode{width: top.width, height: top.height + bottom.height, axis: "Y", halves: []dockNode{top, bottom}}
}

// defaultNodes divides a main window of some size, at scale 1. A column is as wide as its widgets need, and grows with a
// large window for longer names. What the job leaves empty goes to the viewport.
func defaultNodes(j *job, tabs [dockSlots][]string, room imgui.Vec2) dockNode {
	width := max(room.X, 480)
	height := max(room.Y, 360) - menuBarHeight
	left := min(mgl32.Clamp(0.14*width, 240, 400), 0.24*width)
	right := min(mgl32.Clamp(0.18*width, 278, 480), 0.32*width)
	bottom := min(mgl32.Clamp(0.3*height, 284, 460), 0.39*height)
	hasBottom := len(j.windows[dockBottom]) > 0

	middle, upper, toolShare := width-right, height, float32(0.42)
	if hasBottom {
		middle -= left
		upper -= bottom
		toolShare = 0.32
	}
	tools := min(max(toolShare*middle, 330), 0.6*middle)
	center := sideBySide(dockNode{width: middle - tools, height: upper, windows: []string{viewportWindow}}, dockNode{width: tools, height: upper, windows: tabs[dockBesideViewport]})
	bottomRow := func(width float32) dockNode {
		states := max(min(0.47*width, 760), 0.3*width)
		return sideBySide(dockNode{width: states, height: bottom, windows: tabs[dockBottom]}, dockNode{width: width - states, height: bottom, windows: tabs[dockBottomRight]})
	}

	// The states and the timeline need this much between them. With less they take the whole width, and the right
	// column, which is then too low to be split, hands its upper tabs to the left one.
	const bottomRowWidth = 1180
	if hasBottom && width-right < bottomRowWidth {
		lists := dockNode{width: left, height: upper, windows: slices.Concat(tabs[dockLeft], tabs[dockRightTop])}
		return stacked(sideBySide(lists, sideBySide(center, dockNode{width: right, height: upper, windows: tabs[dockRight]})), bottomRow(width))
	}
	top := j.rightTopHeight(height)
	return sideBySide(
		stacked(sideBySide(dockNode{width: left, height: upper, windows: tabs[dockLeft]}, center), bottomRow(width-right)),
		stacked(dockNode{width: right, height: top, windows: tabs[dockRightTop]}, dockNode{width: right, height: height - top, windows: tabs[dockRight]}))
}

// describe returns the nodes as ImGui's settings.
func (n dockNode) describe() string {
	var text layoutText
	fmt.Fprintf(&text.nodes, "[Docking][Data]\nDockSpace ID=0x%08X Pos=0,0 Size=%.0f,%.0f Split=%s\n", uint32(dockSpace), n.width, n.height, n.axis)
	text.addHalves(n, dockSpace)
	return text.windows.String() + text.nodes.String()
}

// A layoutText is ImGui's settings as they are being written.
type layoutText struct {
	windows, nodes strings.Builder
	lastID         imgui.ID
}

func (t *layoutText) addHalves(parent dockNode, parentID imgui.ID) {
	for _, node := range parent.halves {
		t.lastID++
		id := t.lastID
		fmt.Fprintf(&t.nodes, "DockNode ID=0x%08X Parent=0x%08X SizeRef=%.0f,%.0f", uint32(id), uint32(parentID), node.width, node.height)
		if node.axis != "" {
			t.nodes.WriteString(" Split=" + node.axis)
		}
		if slices.Contains(node.windows, viewportWindow) {
			t.nodes.WriteString(" CentralNode=1")
		}
		t.nodes.WriteString("\n")
		for order, window := range node.windows {
			fmt.Fprintf(&t.windows, "[Window][%s]\nDockId=0x%08X,%d\n\n", window, uint32(id), order)
		}
		t.addHalves(node, id)
	}
}

var nodeSize = regexp.MustCompile(`SizeRef=(-?\d+),(-?\d+)`)

// rescale multiplies the sizes of a layout's nodes.
func rescale(layout string, factor float32) string {
	scaled := func(side string) float64 {
		length, _ := strconv.ParseFloat(side, 32)
		return max(1, length*float64(factor))
	}
	return nodeSize.ReplaceAllStringFunc(layout, func(size string) string {
		sides := nodeSize.FindStringSubmatch(size)
		return fmt.Sprintf("SizeRef=%.0f,%.0f", scaled(sides[1]), scaled(sides[2]))
	})
}
