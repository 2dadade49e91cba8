// Package window opens Plinth's window and runs its main loop.
package window

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"runtime"

	"github.com/AllenDang/cimgui-go/imgui"
	imguiglfw "github.com/AllenDang/cimgui-go/impl/glfw"
	imguigl "github.com/AllenDang/cimgui-go/impl/opengl3"
	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"

	"plinth/assets"
	"plinth/renderer/headless"
	"plinth/scene"
	"plinth/ui/internal/cli"
	"plinth/ui/internal/panels"
	"plinth/ui/internal/viewer"
)

const programName = "Plinth"

// An observer sees the viewer after each frame, and where the named widgets lie. Tests aim their clicks by it.
type observer func(v *viewer.Viewer, landmarks map[string]image.Rectangle)

// Run shows the window until it is closed. It must be called on the main thread.
func Run(ctx context.Context, launch cli.Launch) error { return run(ctx, launch, nil) }

func run(ctx context.Context, launch cli.Launch, observe observer) error {
	if err := headless.InitGLFW(); err != nil {
		return fmt.Errorf("%w; the commands info, render and trace need none", err)
	}
	defer glfw.Terminate()

	// Loading begins before there is a window, since both take a while.
	l := &loop{samples: launch.Samples, observe: observe}
	l.viewer = viewer.New(viewer.Config{Options: launch.Options, Interactive: true, Watch: true, Prepare: l.stage.Prepare, Wake: glfw.PostEmptyEvent})
	defer l.viewer.Close()
	l.send(viewer.SetOverlays{Show: scene.Grid | scene.Shadow | scene.Cylinder | scene.Guides})
	l.pending = append(l.pending, launch.Commands...)
	l.applyCommands()

	var err error
	if l.window, err = create(launch.Size); err != nil {
		return err
	}
	if err := l.stage.Start(); err != nil {
		return err
	}
	defer l.stage.Release()
	l.listen()

	imgui.CreateContext()
	defer imgui.DestroyContext()
	l.panels = panels.New(l.viewer, l.send, interfaceScale(l.window))
	l.panels.Graphics = &l.stage
	if observe != nil {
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
	l.window.Show()
	for ctx.Err() == nil && !l.viewer.Quitting {
		l.frame()
		l.wait()
	}
	return nil
}

func create(size image.Point) (*glfw.Window, error) {
	if size == (image.Point{}) {
		size = defaultSize()
	}
	glfw.WindowHintString(glfw.X11ClassName, "plinth")
	glfw.WindowHintString(glfw.X11InstanceName, "plinth")
	glfw.WindowHint(glfw.DepthBits, 0) // the model is drawn off screen
	glfw.WindowHint(glfw.StencilBits, 0)
	window, err := glfw.CreateWindow(size.X, size.Y, programName, nil, nil)
	if err == nil && window == nil {
		err = errors.New("the display refused it")
	}
	if err == nil {
		window.MakeContextCurrent()
		err = gl.Init()
	}
	if err != nil {
		return nil, fmt.Errorf("a window with OpenGL 4.1 could not be opened (%w); update the graphics driver, "+
			"or on Linux try again with LIBGL_ALWAYS_SOFTWARE=1", err)
	}
	glfw.SwapInterval(1)
	if icon, err := png.Decode(bytes.NewReader(assets.IconPNG)); err == nil {
		window.SetIcon([]image.Image{icon})
	}
	return window, nil
}

// defaultSize is 1280x800 at the monitor's scale, or what fits.
func defaultSize() image.Point {
	size := image.Pt(1280, 800)
	monitor := glfw.GetPrimaryMonitor()
	if monitor == nil {
		return size
	}
	if scale, _ := monitor.GetContentScale(); runtime.GOOS != "darwin" && scale > 1 {
		size = size.Mul(int(scale * 100)).Div(100)
	}
	if _, _, width, height := monitor.GetWorkarea(); width > 0 && height > 0 {
		size = image.Pt(min(size.X, width), min(size.Y, height))
	}
	return size
}

// interfaceScale is 1 where the system scales the window's own coordinates, as macOS does.
func interfaceScale(window *glfw.Window) float32 {
	if runtime.GOOS == "darwin" {
		return 1
	}
	scale, _ := window.GetContentScale()
	return max(scale, 1)
}
