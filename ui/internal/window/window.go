// Package window opens Plinth's window and runs its main loop.
package window

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"runtime"

	"github.com/AllenDang/cimgui-go/imgui"
	imguiglfw "github.com/AllenDang/cimgui-go/impl/glfw"
	imguigl "github.com/AllenDang/cimgui-go/impl/opengl3"
	"github.com/go-gl/glfw/v3.3/glfw"

	"plinth/assets"
	"plinth/renderer/headless"
	"plinth/ui/internal/app"
	"plinth/ui/internal/cli"
	"plinth/ui/internal/desktop"
	"plinth/ui/internal/panels"
	"plinth/ui/internal/settings"
)

const programName = "Plinth"

// An observer sees the app after each frame, and where the named widgets lie. Tests aim their clicks by it.
type observer func(a *app.App, landmarks map[string]image.Rectangle)

// A probe is a test's hold on the window.
type probe struct {
	observe    observer
	dialogRoot string // the folder that the file dialog may not leave
	system     string // if set, the one whose keys and event loop the window goes by
	// skipRender, if not nil, chooses frames that handle input but are not rendered, which in software takes far longer.
	skipRender func() bool
	// timeInterface, if not nil, is called as a frame of the interface begins, and what it returns once that is built.
	timeInterface func() (end func(browsing bool))
}

// Run shows the window until it is closed. It must be called on the main thread.
func Run(ctx context.Context, launch cli.Launch) error { return run(ctx, launch, probe{}) }

func run(ctx context.Context, launch cli.Launch, probe probe) error {
	prepareSystem()
	if err := headless.InitGLFW(); err != nil {
		return fmt.Errorf("%w; the commands, such as info and render, need none", err)
	}
	defer glfw.Terminate()

	// Loading begins before there is a window, since both take a while.
	l := &loop{samples: launch.Samples, probe: probe, system: cmp.Or(probe.system, runtime.GOOS)}
	l.app = app.New(app.Config{
		Options: launch.Options, Interactive: true, Watch: true,
		Prepare: l.viewport.Prepare, Wake: glfw.PostEmptyEvent, RecoveryFolder: settings.RecoveryFolder(),
	})
	defer l.app.Close()
	var loadErr error
	l.settings.start = l.app.Go
	l.settings.file = settings.UserFile()
	l.settings.stored, loadErr = l.settings.file.Load()
	l.pending = []app.Command{l.settings.restoreCommand()}
	if !launch.Bare || len(l.settings.stored.Recent) == 0 { // else the start page offers those files
		l.pending = append(l.pending, launch.Commands...)
	}
	l.applyCommands()

	var err error
	l.window, err = create(launch.Size, l.settings.stored.Window)
	if err != nil {
		return err
	}
	logWindowSystemErrors()
	if err := l.viewport.Start(); err != nil {
		return err
	}
	defer l.viewport.Release()
	defer func() { l.export.Close() }()
	l.installCallbacks()

	imgui.CreateContext()
	defer imgui.DestroyContext()
	imgui.CurrentIO().SetConfigMacOSXBehaviors(l.system == "darwin")
	l.panels = panels.New(l.app, l.send, l.settings.stored)
	if loadErr != nil {
		notice := "The default settings are used. " + loadErr.Error()
		fmt.Fprintln(os.Stderr, "plinth:", notice)
		l.panels.Announce(notice)
	}
	l.panels.Graphics = &l.viewport
	defer l.startPreviews(launch.Options)()
	l.panels.DialogRoot = probe.dialogRoot
	if probe.observe != nil {
		l.panels.Landmarks = map[string]image.Rectangle{}
	}
	if !imguiglfw.InitForOpenGL(imguiglfw.NewGLFWwindowFromC(l.window.Handle()), true) {
		return errors.New("the interface could not be attached to the window")
	}
	defer imguiglfw.Shutdown()
	if !imguigl.InitV("#version 410 core") {
		return errors.New("the interface could not be attached to OpenGL")
	}
	defer imguigl.Shutdown()

	defer context.AfterFunc(ctx, glfw.PostEmptyEvent)()
	defer l.awaitDialogs()
	asking, cancel := context.WithCancel(ctx)
	defer cancel()
	l.panels.Gamepad = readGamepad
	l.panels.AskSystem = func(d desktop.Dialog) (<-chan panels.Chosen, func()) { return l.askSystem(asking, d) }
	l.window.Show()
	l.settings.atStart = l.currentSettings()
	if launch.Size == (image.Point{}) && l.settings.stored.Window.Maximized {
		l.window.Maximize()
		l.settings.atStart.Window.Maximized = true
	}
	defer l.app.Documents.Flush() // after a panic it comes first, since what is torn down may fail in turn
	for ctx.Err() == nil && !l.app.Quitting {
		l.frame()
		l.wait()
	}
	l.saveSettings()
	return nil
}

// create puts the window where it last was, unless a size is asked for.
func create(size image.Point, last settings.Window) (*glfw.Window, error) {
	var place image.Rectangle
	if size == (image.Point{}) {
		place = fitToMonitor(last)
		size = cmp.Or(place.Size(), defaultSize())
	}
	glfw.WindowHintString(glfw.X11ClassName, "plinth")
	glfw.WindowHintString(glfw.X11InstanceName, "plinth")
	glfw.WindowHint(glfw.DepthBits, 0) // the model is drawn off screen
	glfw.WindowHint(glfw.StencilBits, 0)
	window, err := headless.NewWindow(size, programName)
	if err != nil {
		return nil, fmt.Errorf("the graphics driver does not offer OpenGL 4.1.\n%s\nThe driver said: %w", driverAdvice(), err)
	}
	if !place.Empty() {
		window.SetPos(place.Min.X, place.Min.Y)
	}
	glfw.SwapInterval(1)
	if icon, err := png.Decode(bytes.NewReader(assets.IconPNG)); err == nil && runtime.GOOS != "darwin" { // there, the bundle has it
		window.SetIcon([]image.Image{icon})
	}
	return window, nil
}

func driverAdvice() string {
	switch runtime.GOOS {
	case "windows":
		return "Install the driver from the maker of your graphics card: AMD, Intel or NVIDIA. In a virtual machine or over " +
			"Remote Desktop, put the DLLs of Mesa's software driver, opengl32.dll among them, beside plinth.exe."
	case "darwin":
		return "Every Mac from 2012 on has it, but a virtual machine may not."
	}
	return "Update it, or draw in software: install Mesa (libgl1-mesa-dri and libglx-mesa0 on Debian), and run LIBGL_ALWAYS_SOFTWARE=1 plinth."
}
