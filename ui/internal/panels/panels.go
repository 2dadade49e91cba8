// Package panels draws the ImGui interface. A panel reads the viewer and sends commands; it changes nothing itself.
package panels

import (
	"image"
	"strings"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/ui/internal/capture"
	"plinth/ui/internal/desktop"
	"plinth/ui/internal/settings"
	"plinth/ui/internal/viewer"
)

// The windows' names, by which they are docked.
const (
	pictureWindow   = "Picture"
	libraryWindow   = "Library"
	clipsWindow     = "Clips"
	inspectorWindow = "Inspector"
	passesWindow    = "Passes"
	gameWindow      = "Game"
	lightsWindow    = "Lights"
	problemsWindow  = "###Problems" // its title counts them
	statesWindow    = "States"
	timelineWindow  = "Timeline"
	setupWindow     = "Setup"
)

// Panels holds what only the interface needs to remember.
type Panels struct {
	// Landmarks, if not nil, gets the place of each named widget in every frame.
	Landmarks map[string]image.Rectangle

	// Exporting, while an export runs, is how much of it is done.
	Exporting *float64

	// Modifiers are those that were held at the press of this frame's key. ImGui's own are those at the end of a frame,
	// by when a quick Ctrl+O may have let go of Ctrl.
	Modifiers imgui.Key

	Graphics Graphics

	// Preferences and Recent are the user's, for the window to store.
	Preferences settings.Preferences
	Recent      []string

	// AskSystem opens the system's file dialog, and does not wait for it.
	AskSystem func(desktop.Dialog) (result <-chan Chosen, cancel func())

	viewer *viewer.Viewer
	send   func(viewer.Command)
	scale  float32
	fonts  fonts
	asked  Requests

	layout       layout
	mostZoom     float32 // that the window has room for
	pictureClass *imgui.WindowClass
	clipper      *imgui.ListClipper
	hidden       bool // all but the picture
	commands     commandList

	subject    *viewer.Subject // the one that the fields below are about
	measured   measurement
	shownState int   // the one that the table last scrolled to
	damage     int32 // what the Damage button deals
	inspecting inspecting
	deforming  deforming
	showDeform bool
	shelf      shelf
	picker     picker
	timeline   timeline
	share      share
	export     exportChoices
	asking     *viewer.Question // the one on view
	gesture    int              // differs from one drag or click to the next
	search     string           // in the open list of choices
	renaming   string           // the state whose new name is being typed
	newName    string
	surface    int // the mesh whose material is in hand
	notice     string
	noticeEnd  time.Time

	dropTargets []dropTarget
}

// Requests are what the interface asks of the window.
type Requests struct {
	Picture      image.Rectangle // where the model is to be drawn
	SavePicture  bool
	Export       *capture.Plan
	CancelExport bool
	ClearRecent  bool
}

// New sets up the current ImGui context, as the user left it.
func New(v *viewer.Viewer, send func(viewer.Command), stored settings.Settings) *Panels {
	p := &Panels{viewer: v, send: send, damage: 10, pictureClass: imgui.NewWindowClass(), clipper: imgui.NewListClipper()}
	p.Preferences, p.Recent, p.layout.pending, p.scale = stored.Preferences, stored.Recent, stored.Layout, 1
	io := imgui.CurrentIO()
	io.SetIniFilename("")
	io.SetConfigFlags(imgui.ConfigFlagsDockingEnable)
	io.SetConfigDragClickToInputText(true)
	p.pictureClass.SetDockNodeFlagsOverrideSet(imgui.DockNodeFlags(imgui.DockNodeFlagsNoTabBar | imgui.DockNodeFlagsNoDockingOverMe))
	p.fonts.load()
	applyTheme(p.scale)
	styleGizmo(p.scale)
	return p
}

// Busy reports whether frames are needed though no input comes: a widget is held, or ImGui, which takes about one
// press a frame, has not caught up.
func (p *Panels) Busy() bool {
	return imgui.IsAnyItemActive() && imgui.IsAnyMouseDown() || imgui.CurrentContext().InputEventsQueue().Size > 0 ||
		p.layout.checkIn > 0 && p.subject != nil
}

// Announce shows a line over the picture for a few seconds.
func (p *Panels) Announce(notice string) {
	p.notice, p.noticeEnd = notice, time.Now().Add(4*time.Second)
}

// Announcing reports whether such a line is on view.
func (p *Panels) Announcing() bool { return p.notice != "" }

// Draw builds one frame of the interface.
func (p *Panels) Draw() Requests {
	p.asked = Requests{}
	clear(p.Landmarks)
	if s := p.viewer.Subject; s != p.subject {
		p.subject, p.measured, p.shownState = s, measurement{}, -1
	}
	p.followSubject()
	if !imgui.IsAnyItemActive() && !imgui.IsMouseDown(imgui.MouseButtonLeft) { // the gizmo is no item
		p.gesture++
	}
	afterTyping := p.runShortcuts()
	if !p.hidden {
		p.drawMenus()
	}
	p.dock()
	p.drawPicture()
	if !p.hidden {
		p.drawLibrary()
		if p.subject != nil {
			p.drawOutliner()
			p.drawTextures()
			p.drawClips()
			if p.dropTargets = p.dropTargets[:0]; p.rightColumnFits() {
				p.drawInspector()
				p.drawPasses()
				p.drawGame()
				p.drawLights()
				p.drawProblems()
			}
			p.drawDeform()
			p.drawSetup()
			p.drawStates()
			p.drawTimeline()
		}
	}
	if afterTyping != nil {
		afterTyping()
	}
	p.keepRoomForPicture()
	p.drawCommands()
	p.drawShare()
	p.drawExport()
	p.drawQuestion()
	p.awaitSystemDialog()
	p.drawPicker()
	p.fonts.coverMissing()
	return p.asked
}

// panel draws a docked window's content if it is on view.
func (p *Panels) panel(name string, content func()) {
	flags := imgui.WindowFlagsNoCollapse
	if name != texturesWindow && name != deformWindow { // these appear when asked for, so they come to the front
		flags |= imgui.WindowFlagsNoFocusOnAppearing
	}
	open := imgui.BeginV(name, nil, flags)
	if p.mark("tab " + strings.TrimSuffix(strings.TrimSuffix(name, atRight), asTab)); open {
		content()
	}
	imgui.End()
}

// mark names the latest widget for Landmarks.
func (p *Panels) mark(name string) {
	if p.Landmarks != nil {
		p.Landmarks[name] = rectangle(imgui.ItemRectMin(), imgui.ItemRectMax())
	}
}

func rectangle(low, high imgui.Vec2) image.Rectangle {
	return image.Rectangle{Min: image.Pt(int(low.X), int(low.Y)), Max: image.Pt(int(high.X), int(high.Y))}
}

// units converts a length at scale 1.
func (p *Panels) units(length float32) float32 { return length * p.scale }

// rows draws only those of a list's rows that are on view. All must be one line high.
func (p *Panels) rows(count int, row func(i int)) { clippedRows(p.clipper, count, row) }

func clippedRows(clipper *imgui.ListClipper, count int, row func(i int)) {
	for clipper.Begin(int32(count)); clipper.Step(); {
		for i := clipper.DisplayStart(); i < clipper.DisplayEnd(); i++ {
			imgui.PushIDInt(i)
			row(int(i))
			imgui.PopID()
		}
	}
}
