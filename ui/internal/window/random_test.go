//go:build linux

package window

import (
	"bytes"
	"flag"
	"image"
	"image/png"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"plinth/assets"
)

var inputSeed = flag.Uint64("input-seed", 1, "the seed of TestRandomInput")

// renderEvery spares the software renderer all but one of that many frames.
const renderEvery = 25

// X keysyms.
const (
	keyBackspace, keyTab, keyEnter, keyEscape, keyDelete = 0xff08, 0xff09, 0xff0d, 0xff1b, 0xffff
	keyHome, keyLeft, keyUp, keyRight, keyDown           = 0xff50, 0xff51, 0xff52, 0xff53, 0xff54
	keyPageUp, keyPageDown, keyEnd                       = 0xff55, 0xff56, 0xff57
	keyF1, keyF5, keyF12                                 = 0xffbe, 0xffc2, 0xffc9
	keyShift, keyControl, keyAlt                         = 0xffe1, 0xffe3, 0xffe9
)

// A monkey gives the window random input through XTEST, which is much quicker than starting xdotool.
type monkey struct {
	*desk
	random   *rand.Rand
	files    []string
	keycodes map[xproto.Keysym]xproto.Keycode

	target  xproto.Window
	size    image.Point
	widgets []image.Rectangle // as of the latest frame
	seen    map[string]bool   // every landmark so far
}

func oneOf[T any](m *monkey, choices ...T) T { return choices[m.random.IntN(len(choices))] }

func newMonkey(t *testing.T, seed uint64) *monkey {
	m := &monkey{desk: newDesk(t), random: rand.New(rand.NewPCG(seed, 0)), keycodes: map[xproto.Keysym]xproto.Keycode{}, seen: map[string]bool{}}
	// The window can write only under its home, and finds no other program to start.
	m.environment = append(m.environment, randomVariable+"=1", "PATH="+filepath.Join(m.home, "none"),
		"XDG_STATE_HOME="+filepath.Join(m.home, ".state"), "XDG_CACHE_HOME="+filepath.Join(m.home, ".cache"))
	m.must(xtest.Init(m.x))
	setup := xproto.Setup(m.x)
	mapping, err := xproto.GetKeyboardMapping(m.x, setup.MinKeycode, byte(setup.MaxKeycode-setup.MinKeycode)).Reply()
	m.must(err)
	for i := 0; i < len(mapping.Keysyms); i += int(mapping.KeysymsPerKeycode) {
		m.keycodes[mapping.Keysyms[i]] = setup.MinKeycode + xproto.Keycode(i/int(mapping.KeysymsPerKeycode))
	}

	m.must(os.CopyFS(m.home, assets.Demo))
	demo := filepath.Join(m.home, assets.DemoFolder)
	pack := filepath.Join(demo, "org.plinth.demo.pack")
	var texture bytes.Buffer
	m.must(png.Encode(&texture, image.NewGray(image.Rect(0, 0, 3, 5))))
	m.files = []string{
		demo, pack, pack, filepath.Join(demo, "rigged_lamp.dmf"), filepath.Join(pack, "pip.md5mesh"),
		m.zip("demo.zip", assets.Demo), m.write("more/crowd.gltf", []byte(crowd(60))), m.write("more/long.gltf", longClip(3e38)),
		m.write("more/short.gltf", longClip(0)), m.write("more/bare ## 100%.obj", []byte("mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nl 1 2\n")),
		m.write("more/empty.obj", nil), m.write("more/cut.gltf", []byte(`{"asset"`)), m.write("more/grey.png", texture.Bytes()), filepath.Join(m.home, "gone.dmf"),
	}
	clips, _ := filepath.Glob(filepath.Join(pack, "*.md5anim"))
	m.files = append(m.files, clips[0])
	return m
}

func (m *monkey) start() {
	m.launch()
	m.target = m.window()
	m.resizeTo(image.Pt(1024, 640))
}

func (m *monkey) fake(kind, detail byte) { xtest.FakeInput(m.x, kind, detail, 0, m.root, 0, 0, 0) }

func (m *monkey) moveTo(at image.Point) {
	xtest.FakeInput(m.x, xproto.MotionNotify, 0, 0, m.root, int16(at.X), int16(at.Y), 0)
}

// holding does something with a key down, or with 0 none.
func (m *monkey) holding(key xproto.Keysym, do func()) {
	if key != 0 {
		m.fake(xproto.KeyPress, byte(m.keycodes[key]))
		defer m.fake(xproto.KeyRelease, byte(m.keycodes[key]))
	}
	do()
}

func (m *monkey) tap(key xproto.Keysym) { m.holding(key, func() {}) }

func (m *monkey) clickButton(button byte) {
	m.fake(xproto.ButtonPress, button)
	m.fake(xproto.ButtonRelease, button)
}

// somewhere is mostly on a widget, since few points of the window do anything.
func (m *monkey) somewhere() image.Point {
	area := image.Rectangle{Max: m.size}
	if len(m.widgets) > 0 && m.random.IntN(4) > 0 {
		area = oneOf(m, m.widgets...)
	}
	return area.Min.Add(image.Pt(m.random.IntN(area.Dx()), m.random.IntN(area.Dy())))
}

func (m *monkey) resizeTo(size image.Point) {
	m.size = size
	xproto.ConfigureWindow(m.x, m.target, xproto.ConfigWindowWidth|xproto.ConfigWindowHeight, []uint32{uint32(size.X), uint32(size.Y)})
}

func (m *monkey) useMouse() {
	m.moveTo(m.somewhere())
	switch roll := m.random.IntN(20); {
	case roll < 14:
		m.clickButton(1)
	case roll < 15:
		m.clickButton(1)
		m.clickButton(1)
	case roll < 17:
		m.clickButton(oneOf[byte](m, 2, 3, 3, 4, 5)) // 4 and 5 are the wheel
	default:
		button := oneOf[byte](m, 1, 1, 1, 2, 3)
		m.fake(xproto.ButtonPress, button)
		m.moveTo(m.somewhere())
		m.fake(xproto.ButtonRelease, button)
	}
}

func (m *monkey) useKeyboard() {
	letter := func(letters string) xproto.Keysym { return xproto.Keysym(oneOf(m, []byte(letters)...)) }
	switch roll := m.random.IntN(20); {
	case roll < 8:
		m.tap(letter("0123456789..--e  /[]bfhoruw"))
	case roll < 11:
		m.holding(keyControl, func() { m.tap(letter("acxvvzzzyssfpwoeg=-0137")) })
	case roll < 12:
		m.holding(oneOf[xproto.Keysym](m, keyAlt, keyShift), func() { m.tap(letter("12345 ")) })
	case roll < 16:
		m.tap(oneOf[xproto.Keysym](m, keyEscape, keyEscape, keyEnter))
	case roll < 19:
		m.tap(oneOf[xproto.Keysym](m, keyBackspace, keyDelete, keyHome, keyEnd, keyLeft, keyRight, keyUp, keyDown, keyDown))
	default:
		m.tap(oneOf[xproto.Keysym](m, keyPageUp, keyPageDown, keyF1, keyF5, keyF12, keyTab))
	}
}

// act does one random thing.
func (m *monkey) act() {
	switch roll := m.random.IntN(1000); {
	case roll < 600:
		m.holding(oneOf[xproto.Keysym](m, 0, 0, 0, 0, 0, 0, 0, 0, keyControl, keyShift), m.useMouse)
	case roll < 985:
		m.useKeyboard()
	case roll < 993:
		m.drop([]string{oneOf(m, m.files...), oneOf(m, m.files...)}[m.random.IntN(2):]...)
	case roll < 998:
		m.resizeTo(oneOf(m, image.Pt(1024, 640), image.Pt(1024, 640), image.Pt(1280, 800)))
	default:
		m.resizeTo(image.Pt(1+m.random.IntN(1<<m.random.IntN(11)), 1+m.random.IntN(800)))
	}
}

// catchUp waits until the window has handled the input so far, and notes where its widgets are. If the input has made it
// quit, it is started again, with the settings that it left.
func (m *monkey) catchUp() {
	frame := m.now().Frame
	xproto.ClearArea(m.x, true, m.target, 0, 0, 1, 1) // an idle window draws when it is exposed
	m.x.Sync()
	s, running := m.awaitOrEnd("the window to catch up", func(s snapshot) bool { return s.Frame > frame && s.Queued == 0 })
	if !running {
		if !m.child.ProcessState.Success() {
			m.Fatalf("with seed %d the program ended: %v", *inputSeed, m.child.ProcessState)
		}
		m.start()
		return
	}
	m.widgets = m.widgets[:0]
	for _, name := range slices.Sorted(maps.Keys(s.Landmarks)) {
		m.seen[name] = true
		area := s.Landmarks[name].Intersect(image.Rectangle{Max: m.size})
		if !area.Empty() && !strings.HasPrefix(name, "fact ") { // those are many, and only copy
			m.widgets = append(m.widgets, area)
		}
	}
	if !s.Landmarks["exporting"].Empty() {
		m.tap(keyEscape) // it would take most of the time
	}
	if len(m.widgets) > 0 && s.Landmarks["menu File"].Empty() && m.random.IntN(3) == 0 {
		m.tap(keyTab) // the panels are hidden
	}
}

// The seed fixes the random choices. What they hit also depends on how fast files load, so runs differ.
func TestRandomInput(t *testing.T) {
	const actions, perFrame = 10000, 10
	m := newMonkey(t, *inputSeed)
	m.start()
	for range actions / perFrame {
		for range perFrame {
			m.act()
		}
		m.catchUp()
	}
	m.catchUp()
	t.Logf("%d different widgets came up", len(m.seen))
	if len(m.seen) < 300 {
		t.Errorf("the input has hardly got anywhere: %q", slices.Sorted(maps.Keys(m.seen)))
	}
}
