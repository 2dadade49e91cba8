package window

import (
	"image"
	"strings"
	"sync/atomic"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"
	imguigl "github.com/AllenDang/cimgui-go/impl/opengl3"
	"github.com/go-gl/glfw/v3.3/glfw"

	"plinth/renderer"
	"plinth/ui/internal/app"
	"plinth/ui/internal/capture"
	"plinth/ui/internal/panels"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/viewport"
	"plinth/ui/internal/world"
)

const (
	// minFrameTime caps the rate where the driver ignores the request to wait for the display.
	minFrameTime = time.Second / 144
	// maxTimeStep keeps a stall from skipping a stretch of the animation.
	maxTimeStep = 250 * time.Millisecond
	// ImGui takes a few frames to settle its layout.
	framesAfterInput = 4
	// Tooltips come a little after the last input.
	idleDelay, idlePollInterval = 700 * time.Millisecond, 100 * time.Millisecond
)

// A loop draws a frame when something has happened, and otherwise sleeps.
type loop struct {
	window   *glfw.Window
	app      *app.App
	viewport viewport.Viewport
	panels   *panels.Panels
	probe    probe
	system   string // as in runtime.GOOS
	samples  int
	pacer    pacer
	settings settingsStore
	keys     keyboard

	dialogs  atomic.Int32 // of the system, that are open
	answered atomic.Bool  // one has closed since the last frame

	pending []app.Command
	title   string
	export  *capture.Export // under way

	framesToDraw int
	waiting      bool // for events, so that a callback may draw a frame
	wasMoving    bool
	frameBegan   time.Time
	lastInput    time.Time
	lastChanged  time.Time // what the viewport shows
}

func (l *loop) send(command app.Command) { l.pending = append(l.pending, command) }

// applyCommands is the one place where the window changes the app.
func (l *loop) applyCommands() {
	for _, command := range l.pending {
		if err := l.app.Do(command); err != nil {
			_ = l.app.Do(app.Fail{Err: err})
		}
		l.wake()
	}
	l.pending = l.pending[:0]
}

func (l *loop) wake() {
	l.framesToDraw = framesAfterInput
	l.lastInput = time.Now()
}

// installCallbacks must come before ImGui installs its own callbacks, which then call these too.
func (l *loop) installCallbacks() {
	l.window.SetDropCallback(func(_ *glfw.Window, paths []string) {
		x, y := l.window.GetCursorPos()
		if shiftHeld(l.window) {
			l.panels.DropBeside(paths)
		} else if len(paths) > 0 {
			l.panels.Drop(paths, image.Pt(int(x), int(y)))
		}
	})
	l.window.SetCursorPosCallback(func(*glfw.Window, float64, float64) { l.wake() })
	l.window.SetMouseButtonCallback(func(*glfw.Window, glfw.MouseButton, glfw.Action, glfw.ModifierKey) { l.wake() })
	l.window.SetScrollCallback(func(*glfw.Window, float64, float64) { l.wake() })
	l.keys.aliases = map[glfw.Key]imgui.Key{}
	l.window.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, scancode int, action glfw.Action, held glfw.ModifierKey) {
		l.wake()
		if l.window.GetKey(glfw.KeyRightAlt) == glfw.Press && held&glfw.ModAlt == 0 { // AltGr, which only Windows reports so
			held |= glfw.ModControl | glfw.ModAlt
		}
		l.keys.holdModifiers(key)
		if action != glfw.Release {
			l.keys.press(key, held)
		}
		l.keys.sendAlias(key, scancode, action, held)
	})
	l.window.SetCharCallback(func(_ *glfw.Window, character rune) { l.keys.typed(character) })
	l.window.SetCloseCallback(func(*glfw.Window) { l.send(app.Quit{}) })
	l.window.SetContentScaleCallback(func(*glfw.Window, float32, float32) { l.wake() })
	l.window.SetSizeCallback(func(*glfw.Window, int, int) { l.wake() })
	l.window.SetRefreshCallback(func(*glfw.Window) {
		l.wake()
		// Windows and macOS do not return from waiting for events while the window's edge is dragged.
		if l.waiting && l.system != "linux" {
			l.waiting = false
			l.frame()
			l.waiting = true
		}
	})
}

func (l *loop) wait() {
	l.waiting = true
	defer func() { l.waiting = false }()
	_, loading := l.app.Library.Loading()
	shown := l.window.GetAttrib(glfw.Iconified) == glfw.False
	sharpening, uploading := l.viewport.Sharpening()
	l.framesToDraw--
	switch {
	case l.export != nil || l.app.Quitting || shown && (l.pacer.refining || uploading):
		glfw.PollEvents()
	case shown && (l.framesToDraw > 0 || l.moving() || l.panels.Busy()):
		time.Sleep(minFrameTime - time.Since(l.frameBegan))
		glfw.PollEvents()
	case loading || shown && (l.pacer.unfinished || sharpening) || time.Since(l.lastInput) < idleDelay || time.Since(l.lastChanged) < idleDelay || l.panels.Announcing():
		glfw.WaitEventsTimeout(idlePollInterval.Seconds())
	case shown && l.panels.Thumbnails.Busy():
		glfw.WaitEventsTimeout(thumbnailInterval.Seconds())
	default:
		glfw.WaitEvents()
	}
}

func (l *loop) frame() {
	now := time.Now()
	if l.wasMoving {
		l.app.World.Advance(min(now.Sub(l.frameBegan), maxTimeStep).Seconds())
	}
	l.frameBegan = now
	before := l.app.World.Active()
	if l.app.Poll() {
		l.wake()
	}
	if l.app.World.Active() != before {
		l.noteRecent()
	}
	if l.export != nil {
		l.advanceExport()
	}
	if paths := takeFinderDocuments(); paths != nil {
		l.panels.Open(paths)
	}
	if l.answered.Swap(false) {
		l.wake()
	}
	if notice := l.app.TakeNotice(); notice != "" {
		l.panels.Announce(notice)
	}

	requests := l.handleInput()
	area := l.toFramebuffer(requests.Viewport)
	l.applyCommands()
	l.pacer.unfinished, l.pacer.refining = false, false
	if l.probe.skipRender == nil || !l.probe.skipRender() {
		l.render(area)
	}
	if requests.Screenshot && !area.Empty() {
		l.saveScreenshot(area.Size())
	}
	if requests.Export != nil {
		l.beginExport(*requests.Export)
	}
	l.updateTitle()
	if l.probe.observe != nil {
		l.probe.observe(l.app, l.panels.Landmarks)
	}
}

// render draws the model into an area of the framebuffer and the interface over it, and shows them.
func (l *loop) render(area image.Rectangle) {
	var target *renderer.Target
	if l.export != nil {
		l.viewport.ReleaseUnused(l.app.World, l.export.World)
		target = l.previewExport(area.Size())
	} else {
		l.viewport.ReleaseUnused(l.app.World)
		l.wasMoving = l.moving()
		target = l.drawViewport(area.Size())
	}
	target.Present(area.Min, panels.Background)
	imguigl.RenderDrawData(imgui.CurrentDrawData())
	l.window.SwapBuffers()
	if !l.lastChanged.Before(l.frameBegan) {
		l.panels.NoteFrameTime(time.Since(l.frameBegan))
		l.pacer.noteFrame(l.app.World.Active(), time.Since(l.frameBegan))
	}
	l.sharpen()
}

// toFramebuffer converts from the window's coordinates to pixels that count from the bottom.
func (l *loop) toFramebuffer(area image.Rectangle) image.Rectangle {
	width, height := l.window.GetSize()
	pixelsX, pixelsY := l.window.GetFramebufferSize()
	if width == 0 || height == 0 || area.Empty() {
		return image.Rectangle{}
	}
	return image.Rect(area.Min.X*pixelsX/width, pixelsY-area.Max.Y*pixelsY/height, area.Max.X*pixelsX/width, pixelsY-area.Min.Y*pixelsY/height)
}

// drawViewport returns nil if there is none.
func (l *loop) drawViewport(size image.Point) *renderer.Target {
	if size.X <= 0 || size.Y <= 0 {
		return nil
	}
	_ = l.app.World.Do(world.Resize{Aspect: float32(size.X) / float32(size.Y)}) // it is above 0
	if l.viewport.Stale(l.app.World, size) {
		l.lastChanged = time.Now()
	}
	l.viewport.Scale = l.panels.Scale() * imgui.CurrentIO().DisplayFramebufferScale().Y
	target, err := l.drawPaced(size)
	if err != nil {
		l.send(app.Fail{Err: err})
	}
	return target
}

func (l *loop) updateTitle() {
	title := programName
	if source := l.app.Active(); source != nil {
		title = widgets.OneLine(strings.ToValidUTF8(source.Name(), "?")) + " - " + programName
		if source.Document.Unsaved() {
			title = "*" + title
		}
	}
	if title != l.title {
		l.title = title
		l.window.SetTitle(title)
	}
}
