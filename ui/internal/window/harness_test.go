//go:build linux

package window

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/cli"
)

// The tests run the real window in a child process, on an X server of their own. They act only through that server,
// as a user does, and the child prints a snapshot after each frame.

const childVariable, randomVariable = "PLINTH_TEST_WINDOW", "PLINTH_TEST_RANDOM_INPUT"

type snapshot struct {
	Frame int
	// Queued counts the input events that ImGui has not come to.
	Queued   int
	Typing   bool // a field has the keyboard
	Browsing browsingTimes
	// Refreshes counts the frames that were drawn from within the wait for events.
	Refreshes int
	// FirstModelAt is when the first frame that had a model was shown.
	FirstModelAt time.Time

	Inspection  inspection
	Deformation deformation
	Company     company

	Landmarks map[string]image.Rectangle
	Asset     string
	Files     int
	Failures  string
	Loading   bool
	Lanes     []anim.Lane
	States    []scene.State
	Clip      string
	Time      float64
	Playing   bool
	View      scene.View // without its panorama, which has too many texels to print
	Panorama  string
	Passes    []scene.PassState
	Health    float64
}

func init() { runtime.LockOSThread() }

func TestMain(m *testing.M) {
	if os.Getenv(childVariable) == "" {
		os.Exit(m.Run())
	}
	encoder, frame := json.NewEncoder(os.Stdout), 0
	var browsing browsingTimes
	var firstModelAt time.Time
	observe := func(a *app.App, landmarks map[string]image.Rectangle) {
		frame++
		s := snapshot{Frame: frame, Landmarks: landmarks, Files: len(a.Library.Entries), Failures: fmt.Sprint(a.Failures), View: a.World.View}
		s.Panorama, s.View.Environment.Panorama = s.View.Environment.Panorama.Name, nil
		s.Browsing, s.Refreshes = browsing, countRefreshes()
		s.Queued = imgui.CurrentContext().InputEventsQueue().Size
		s.Typing = imgui.CurrentIO().WantTextInput()
		_, s.Loading = a.Library.Loading()
		if instance := a.World.Active(); instance != nil {
			s.Asset, s.Lanes, s.States, s.Time, s.Playing = a.Active().Asset.ID, instance.Playback.Run.Lanes(), instance.Playback.Run.States(), a.World.Clock.Time, a.World.Clock.Playing
			s.Passes, s.Health = instance.Materials.Passes, instance.Playback.Run.Thing().Health
			s.Inspection, s.Deformation = inspectionOf(instance), deformationOf(instance)
			if instance.Playback.Clip != scene.None {
				s.Clip = instance.Model.ClipName(instance.Playback.Clip)
			}
		}
		if s.Asset != "" && firstModelAt.IsZero() {
			firstModelAt = time.Now()
		}
		s.FirstModelAt = firstModelAt
		if s.Asset == crashingAsset {
			panic("a fault on the main thread")
		}
		s.Company = companyOf(a.World)
		if err := encoder.Encode(s); err != nil {
			panic(err)
		}
	}
	open := func(ctx context.Context, launch cli.Launch) error {
		probe := probe{observe: observe, timeInterface: browsing.timeFrame, system: os.Getenv(systemVariable)}
		if os.Getenv(randomVariable) != "" {
			probe.dialogRoot = os.Getenv("HOME")
			probe.skipRender = func() bool { return frame%renderEvery != 0 }
		}
		return run(ctx, launch, probe)
	}
	ctx, _ := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	os.Exit(cli.Run(ctx, os.Args[1:], cli.Environment{Stdout: os.Stderr, Stderr: os.Stderr, OpenWindow: open}))
}

// A desk is an X server with Plinth's window at its top left corner.
type desk struct {
	testing.TB
	home        string
	environment []string
	x           *xgb.Conn
	root        xproto.Window
	server      *os.Process
	child       *exec.Cmd
	ended       chan struct{}

	mutex  sync.Mutex
	latest snapshot
}

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func newDesk(t testing.TB) *desk {
	d := &desk{TB: t, home: t.TempDir()}
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset")
	output, err := server.StdoutPipe()
	d.must(err)
	d.must(server.Start())
	d.server = server.Process
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	})
	number, err := bufio.NewReader(output).ReadString('\n')
	d.must(err)
	display := ":" + strings.TrimSpace(number)
	d.environment = append(os.Environ(), "DISPLAY="+display, "HOME="+d.home, "XDG_CONFIG_HOME=", "XDG_STATE_HOME=", "XDG_CACHE_HOME="+d.home+"/.cache", "XDG_CURRENT_DESKTOP=", childVariable+"=1")
	// With a home of its own, each test would compile every shader again.
	if cache, err := os.UserCacheDir(); err == nil {
		d.environment = append(d.environment, "MESA_SHADER_CACHE_DIR="+cache)
	}

	xgb.Logger.SetOutput(&strings.Builder{}) // it remarks on the lack of an authority file
	d.x, err = xgb.NewConnDisplay(display)
	d.must(err)
	t.Cleanup(d.x.Close)
	d.root = xproto.Setup(d.x).DefaultScreen(d.x).Root
	return d
}

// launch starts Plinth, and waits until it has loaded what it was given.
func (d *desk) launch(arguments ...string) *desk {
	d.latest, d.ended = snapshot{}, make(chan struct{})
	child, ended := exec.Command(os.Args[0], arguments...), d.ended
	child.Env, child.Stderr, d.child = d.environment, os.Stderr, child
	output, err := child.StdoutPipe()
	d.must(err)
	d.must(child.Start())
	go func() {
		defer close(ended)
		for decoder := json.NewDecoder(output); ; {
			var s snapshot
			if decoder.Decode(&s) != nil {
				_ = child.Wait()
				return
			}
			d.mutex.Lock()
			d.latest = s
			d.mutex.Unlock()
		}
	}()
	d.Cleanup(func() {
		_ = child.Process.Kill()
		<-ended
	})
	d.await("the first model", func(s snapshot) bool { return s.Frame > 0 && !s.Loading })
	d.xdotool("windowfocus", d.window(), "mousemove", 640, 300)
	d.settle()
	return d
}

func (d *desk) now() snapshot {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.latest
}

func (d *desk) await(what string, reached func(snapshot) bool) snapshot {
	d.Helper()
	s, running := d.awaitOrEnd(what, reached)
	if !running {
		d.Fatalf("the program ended while waiting for %s", what)
	}
	return s
}

// awaitOrEnd gives up only after long enough that a slow machine is not the cause.
func (d *desk) awaitOrEnd(what string, reached func(snapshot) bool) (s snapshot, running bool) {
	d.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(2 * time.Millisecond) {
		s = d.now()
		if reached(s) {
			return s, true
		}
		select {
		case <-d.ended:
			return s, false
		default:
		}
		if time.Now().After(deadline) {
			s.Landmarks = nil
			d.Fatalf("gave up waiting for %s; the window shows %+v", what, s)
		}
	}
}

// settle waits for the frames in which ImGui takes the latest input and lays itself out.
func (d *desk) settle() {
	d.Helper()
	for range 3 {
		frame := d.now().Frame
		d.xdotool("mousemove_relative", 1, 0, "mousemove_relative", "--", -1, 0) // an idle window draws only on input
		d.await("a frame", func(s snapshot) bool { return s.Frame > frame })
	}
}

func (d *desk) xdotool(arguments ...any) {
	d.Helper()
	command := exec.Command("xdotool")
	for _, argument := range arguments {
		command.Args = append(command.Args, fmt.Sprint(argument))
	}
	command.Env = d.environment
	if output, err := command.CombinedOutput(); err != nil {
		d.Fatalf("%q: %v: %s", command.Args, err, output)
	}
}

// point moves the pointer to a share of the way across a widget.
func (d *desk) point(landmark string, across float64) {
	d.Helper()
	d.await(landmark, func(s snapshot) bool { return !s.Landmarks[landmark].Empty() })
	d.settle()
	area := d.now().Landmarks[landmark]
	d.xdotool("mousemove", area.Min.X+int(across*float64(area.Dx())), (area.Min.Y+area.Max.Y)/2)
	d.settle()
}

func (d *desk) clickAt(landmark string, across float64) {
	d.Helper()
	d.point(landmark, across)
	d.xdotool("click", 1)
	d.settle()
}

func (d *desk) click(landmark string) { d.clickAt(landmark, 0.5) }

func (d *desk) drag(landmark string, button, right, down int) {
	d.Helper()
	d.point(landmark, 0.5)
	for _, step := range [][]any{{"mousedown", button}, {"mousemove_relative", "--", right, down}, {"mouseup", button}} {
		d.xdotool(step...)
		d.settle()
	}
}

func (d *desk) press(keys string) {
	d.Helper()
	d.xdotool("key", keys)
	d.settle()
}

func (d *desk) atom(name string) xproto.Atom {
	reply, err := xproto.InternAtom(d.x, false, uint16(len(name)), name).Reply()
	d.must(err)
	return reply.Atom
}

func (d *desk) property(window xproto.Window, name string) string {
	reply, err := xproto.GetProperty(d.x, false, window, d.atom(name), xproto.AtomAny, 0, 1024).Reply()
	d.must(err)
	return string(reply.Value)
}

func (d *desk) window() xproto.Window {
	tree, err := xproto.QueryTree(d.x, d.root).Reply()
	d.must(err)
	for _, window := range tree.Children {
		if strings.HasPrefix(d.property(window, "WM_CLASS"), "plinth") {
			return window
		}
	}
	d.Fatal("there is no window")
	return 0
}

func (d *desk) title() string { return d.property(d.window(), "_NET_WM_NAME") }

// share returns how much of the picture, as the X server has it, is of the wanted colours.
func (d *desk) share(wanted func(color.RGBA) bool) float64 { return d.shareOf("picture", wanted) }

func (d *desk) shareOf(landmark string, wanted func(color.RGBA) bool) float64 {
	d.settle()
	return d.shareIn(d.now().Landmarks[landmark], wanted)
}

func (d *desk) shareIn(area image.Rectangle, wanted func(color.RGBA) bool) float64 {
	reply, err := xproto.GetImage(d.x, xproto.ImageFormatZPixmap, xproto.Drawable(d.root),
		int16(area.Min.X), int16(area.Min.Y), uint16(area.Dx()), uint16(area.Dy()), 1<<24-1).Reply()
	d.must(err)
	count := 0
	for pixel := reply.Data; len(pixel) >= 4; pixel = pixel[4:] {
		if wanted(color.RGBA{R: pixel[2], G: pixel[1], B: pixel[0]}) {
			count++
		}
	}
	return float64(count) / float64(area.Dx()*area.Dy())
}
