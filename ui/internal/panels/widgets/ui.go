// Package widgets has the ImGui controls and the theme that the panels share. It knows nothing of models.
//
// Names from files are drawn by these widgets and never used as ImGui's labels or formats, where "##" and "%" have a
// meaning. Only Wrapped and Tooltip break a line at a newline.
package widgets

import (
	"image"

	"github.com/AllenDang/cimgui-go/imgui"
)

// A UI holds what all widgets share: the scale, the fonts and the record of where they were drawn.
type UI struct {
	// Landmarks, if not nil, gets the rectangle of each named widget. Tests aim their clicks by it.
	Landmarks map[string]image.Rectangle

	scale   float32
	fonts   fonts
	clipper *imgui.ListClipper
}

// New loads the font and the theme into the current ImGui context.
func New() *UI {
	ui := &UI{clipper: imgui.NewListClipper()}
	ui.fonts.load()
	ui.SetScale(1)
	return ui
}

// Scale returns how many of the window's units the interface draws for one of its own.
func (ui *UI) Scale() float32 { return ui.scale }

// SetScale must be called between frames.
func (ui *UI) SetScale(scale float32) {
	ui.scale = scale
	applyTheme(scale)
}

// Units converts a length at scale 1.
func (ui *UI) Units(length float32) float32 { return length * ui.scale }

// RequireGlyphs is for text that ImGui draws itself, as in an input field.
func (ui *UI) RequireGlyphs(text string) { ui.fonts.require(text) }

// BeginFrame must come before anything reads the keys.
func (ui *UI) BeginFrame() { routeEscape() }

// EndFrame comes after all widgets. It loads the fallback fonts that this frame's text has needed.
func (ui *UI) EndFrame() {
	selectWholeNumber()
	ui.fonts.loadFallbacks()
}

// Mark names the latest widget for Landmarks.
func (ui *UI) Mark(name string) {
	if ui.Landmarks != nil {
		ui.MarkArea(name, imgui.ItemRectMin(), imgui.ItemRectMax())
	}
}

// MarkArea names a rectangle for Landmarks.
func (ui *UI) MarkArea(name string, low, high imgui.Vec2) {
	if ui.Landmarks != nil {
		ui.Landmarks[name] = Rect(low, high)
	}
}

// Rows draws only those of a list's rows that are visible. All must be one line high.
func (ui *UI) Rows(count int, row func(i int)) { clipRows(ui.clipper, count, row) }

func clipRows(clipper *imgui.ListClipper, count int, row func(i int)) {
	for clipper.Begin(int32(count)); clipper.Step(); {
		for i := clipper.DisplayStart(); i < clipper.DisplayEnd(); i++ {
			imgui.PushIDInt(i)
			row(int(i))
			imgui.PopID()
		}
	}
}

// Rect truncates to whole pixels.
func Rect(low, high imgui.Vec2) image.Rectangle {
	return image.Rectangle{Min: image.Pt(int(low.X), int(low.Y)), Max: image.Pt(int(high.X), int(high.Y))}
}
