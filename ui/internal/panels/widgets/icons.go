package widgets

import "github.com/AllenDang/cimgui-go/imgui"

// An Icon is a figure of triangles, in a square from -1 to 1.
type Icon [][3]imgui.Vec2

func bar(left, right float32) Icon {
	a, b, c, d := imgui.Vec2{X: left, Y: -1}, imgui.Vec2{X: right, Y: -1}, imgui.Vec2{X: right, Y: 1}, imgui.Vec2{X: left, Y: 1}
	return Icon{{a, b, c}, {a, c, d}}
}

// The transport's icons.
var (
	PlayIcon    = Icon{{{X: -0.7, Y: -1.1}, {X: 1.1}, {X: -0.7, Y: 1.1}}}
	PauseIcon   = append(bar(-0.9, -0.25), bar(0.25, 0.9)...)
	ReverseIcon = Icon{{{X: 0.7, Y: 1.1}, {X: -1.1}, {X: 0.7, Y: -1.1}}}
	BackIcon    = append(bar(0.5, 0.9), [3]imgui.Vec2{{X: 0.2, Y: 0.8}, {X: -1}, {X: 0.2, Y: -0.8}})
	ForwardIcon = append(bar(-0.9, -0.5), [3]imgui.Vec2{{X: -0.2, Y: -0.8}, {X: 1}, {X: -0.2, Y: 0.8}})
	RewindIcon  = append(bar(-1, -0.6), [3]imgui.Vec2{{X: 1, Y: 1}, {X: -0.5}, {X: 1, Y: -1}})
)

func (ui *UI) IconButton(name string, icon Icon, tip string) bool {
	clicked := imgui.ButtonV("##"+name, imgui.Vec2{X: 1.25 * imgui.FrameHeight()})
	center := imgui.ItemRectMin().Add(imgui.ItemRectMax()).Mul(0.5)
	list := imgui.WindowDrawList()
	// Smoothed edges would show the seam between a bar's two triangles.
	flags := list.Flags()
	if len(icon) > 1 {
		list.SetFlags(flags &^ imgui.DrawListFlagsAntiAliasedFill)
	}
	for _, t := range icon {
		at := func(i int) imgui.Vec2 { return center.Add(t[i].Mul(ui.Units(5.5))) }
		list.AddTriangleFilled(at(0), at(1), at(2), imgui.ColorU32Vec4(TextColor))
	}
	list.SetFlags(flags)
	ui.Mark(name)
	ui.Tooltip(tip)
	return clicked
}
