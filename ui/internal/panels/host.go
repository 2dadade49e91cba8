package panels

import (
	"image"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/renderer"
	"plinth/ui/internal/capture"
	"plinth/ui/internal/desktop"
	"plinth/ui/internal/settings"
	"plinth/ui/internal/thumbnail"
	"plinth/ui/internal/viewport"
	"plinth/ui/internal/world"
)

// Host is what the window provides to the interface.
type Host struct {
	// Landmarks, if not nil, gets the rectangle of each named widget in every frame.
	Landmarks map[string]image.Rectangle

	// Exporting, while an export runs, is how much of it is done.
	Exporting *float64
	// AwaitingMaps is since when the picture has lacked maps that are on their way, or zero.
	AwaitingMaps time.Time

	// Modifiers are those that were held at the press of this frame's key. ImGui's own are those at the end of a frame,
	// by when a quick Ctrl+O may have let go of Ctrl.
	Modifiers imgui.Key

	Graphics Graphics
	// Thumbnails are shown through Pictures. The window ends the frames of these three.
	Thumbnails  *thumbnail.Queue
	Pictures    viewport.Pictures
	ClipPreview *viewport.ClipPreview

	// Preferences, Recent and Saved are the user's, for the window to store.
	Preferences settings.Preferences
	Recent      []string
	Saved       settings.Saved

	// DialogRoot, if set, is a folder that the built-in file dialog cannot leave. Tests with random input need one.
	DialogRoot string

	// Gamepad reads the one that is connected, if any is.
	Gamepad func() (pad Gamepad, connected bool)

	// AskSystem opens the system's file dialog, and does not wait for it.
	AskSystem func(desktop.Dialog) (result <-chan Chosen, cancel func())
}

// Graphics is what the panels can ask of whoever renders the viewport.
type Graphics interface {
	Model(*world.Instance) *renderer.Model
	// Sheet renders a 2D view of a model's textures, and returns its texture. Each slot keeps one image.
	Sheet(slot string, model *renderer.Model, size image.Point, sheet renderer.Sheet, meshes []int) (texture uint32, err error)
	Statistics() renderer.Stats
}

// Chosen is the outcome of the system's file dialog. The path is empty if it was cancelled.
type Chosen struct {
	Path string
	Err  error
}

// Requests are what the interface asks of the window.
type Requests struct {
	Viewport image.Rectangle // where the model is to be drawn
	// Unsettled says that the panels are on their way to other places, so that another frame should be built before one is shown.
	Unsettled    bool
	Screenshot   bool
	Export       *capture.Plan
	CancelExport bool
	ClearRecent  bool
	// Remember is a change to store in the settings. It is also called on another goroutine.
	Remember func(*settings.Settings)
}
