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

// defaultLayout returns ImGui's description of a job's panels in a main window of some size, both at scale 1. A column
// is as wide as its widgets need, and grows with a large window for longer names.
func defaultLayout(j *job, tabs [dockSlots][]string, room imgui.Vec2) string {
	width := max(room.X, 480)
	height := max(room.Y, 360) - menuBarHeight
	left := min(mgl32.Clamp(0.15*width, 240, 440), 0.24*width)
	right := min(mgl32.Clamp(0.18*width, 278, 520), 0.32*width)
	bottom := min(mgl32.Clamp(0.34*height, 284, 600), 0.39*height)
	states := max(min(0.47*width, 760), 0.28*width)

	// What the job leaves empty goes to the viewport and to the other panels.
	middle := width - right
	if len(j.windows[dockLeft]) > 0 {
		middle -= left
	}
	column := height
	if len(j.windows[dockBottom]) > 0 {
		column -= bottom
	}
	tools := min(max(0.42*middle, 330), 0.6*middle)

	twoSlots := func(top, main dockSlot, width, topHeight, splitFrom float32) dockNode {
		if room.Y < splitFrom {
			return dockNode{width: width, height: column, windows: slices.Concat(tabs[top], tabs[main])}
		}
		return stacked(dockNode{width: width, height: topHeight, windows: tabs[top]}, dockNode{width: width, height: column - topHeight, windows: tabs[main]})
	}
	center := sideBySide(
		dockNode{width: middle - tools, height: column, windows: []string{viewportWindow}},
		dockNode{width: tools, height: column, windows: tabs[dockBesideViewport]})
	root := stacked(
		sideBySide(
			twoSlots(dockLeftTop, dockLeft, left, 0.45*column, j.splitLeftFrom),
			sideBySide(center, twoSlots(dockRightTop, dockRight, right, j.rightTopHeight(column), j.splitRightFrom))),
		sideBySide(
			dockNode{width: states, height: bottom, windows: tabs[dockBottom]},
			dockNode{width: width - states, height: bottom, windows: tabs[dockBottomRight]}))

	var text layoutText
	fmt.Fprintf(&text.nodes, "[Docking][Data]\nDockSpace ID=0x%08X Pos=0,0 Size=%.0f,%.0f Split=%s\n", uint32(dockSpace), width, height, root.axis)
	text.addHalves(root, dockSpace)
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
