package panels

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/ui/internal/app"
	"plinth/ui/internal/settings"
	"plinth/ui/internal/world"
)

// The interface is never drawn so large that it has less room than this, at scale 1.
const minWidth, minHeight = 1024, 640

// A dockSlot is a place of the default layout.
type dockSlot uint8

const (
	dockLeftTop dockSlot = iota
	dockLeft
	dockLeftBottom
	dockRightTop
	dockRight
	dockRightBottom
	dockBesideViewport
	dockBottom
	dockBottomRight
	dockSlots
)

// dockWindows gives the slot of each window that a panel may use. Stored layouts know the windows by these names.
type dockWindows map[string]dockSlot

// These name the twin of a window: one that is docked at the right, and one that shares the outliner's place.
const (
	atRight = "##right"
	asTab   = "##tab"
)

// A layout docks the windows, and keeps what ImGui does not of their places.
type layout struct {
	*shared
	windows dockWindows // of all panels
	size    imgui.Vec2  // of the main window
	maxZoom float32     // that it has room for
	// besideViewport reports whether a panel is open in the slot of that name.
	besideViewport func() bool

	built   bool
	pending settings.Layout // to take the place of the default
	// A default layout that is built in a small window is provisional: it is rebuilt at every resize, and never stored.
	// The user's own is set aside meanwhile.
	provisional bool
	setAside    settings.Layout
	// settleFrames counts down until the panels have settled in a new size.
	settleFrames int

	bottom            imgui.ID // the dock node of the states and the timeline
	sized             bool     // its height suits the model on view
	stateless         bool     // that model has no states
	height, lowHeight float32  // at scale 1, with states and without; 0 for the default
}

func newLayout(ctx *shared, panels []dockedPanel, stored settings.Layout) *layout {
	l := &layout{shared: ctx, windows: dockWindows{}, pending: stored}
	for _, panel := range panels {
		maps.Copy(l.windows, panel.windows)
	}
	return l
}

// current returns the layout to store.
func (l *layout) current() settings.Layout {
	if l.pending.Panels != "" {
		return l.pending
	}
	if l.provisional {
		return l.setAside
	}
	stored := settings.NewLayout(imgui.SaveIniSettingsToMemory(), l.ui.Scale())
	stored.Bottom = l.height
	stored.LowBottom = l.lowHeight
	return stored
}

func (l *layout) zoom() float32 { return cmp.Or(l.host.Preferences.Zoom, 1) }

// fit scales the interface for the monitor and the window.
func (l *layout) fit(monitorScale float32) {
	size := imgui.CurrentIO().DisplaySize()
	if size.X <= 0 || size.Y <= 0 {
		return // minimised
	}
	const steps = 8 // so that dragging the window's edge does not rasterise the font in every frame
	room := max(1, float32(int(steps*min(size.X/minWidth, size.Y/minHeight)))/steps)
	l.maxZoom = min(room/monitorScale, settings.MaxZoom)
	scale := min(monitorScale*l.zoom(), room)
	if l.provisional && (size != l.size || scale != l.ui.Scale()) {
		l.rebuild(l.current())
	}
	if scale != l.ui.Scale() {
		if l.built {
			l.pending = l.current()
		}
		l.ui.SetScale(scale)
		styleGizmo(scale)
	}
	if size != l.size || l.built && l.pending.Panels != "" {
		l.size = size
		l.settleFrames = 3
		l.sized = false
		l.restore()
	}
}

var nodeSize = regexp.MustCompile(`SizeRef=(-?\d+),(-?\d+)`)

// squashed reports whether a layout has a node that is smaller than a splitter can make it. Settings may hold one
// from a tiny window, and ImGui asserts that no node is empty.
func squashed(stored settings.Layout) bool {
	const minSide = 24
	return slices.ContainsFunc(nodeSize.FindAllStringSubmatch(stored.Panels, -1), func(sides []string) bool {
		width, _ := strconv.Atoi(sides[1])
		height, _ := strconv.Atoi(sides[2])
		return float32(min(width, height)) < minSide*stored.Scale
	})
}

func (l *layout) restore() {
	saved := l.pending
	if !l.built || saved.Panels == "" {
		return
	}
	l.pending = settings.Layout{}
	if squashed(saved) {
		return
	}
	panels, complete := dockNewWindows(saved.Panels, l.windows)
	if !complete {
		return
	}
	imgui.LoadIniSettingsFromMemory(nodeSize.ReplaceAllStringFunc(panels, func(size string) string {
		sides := nodeSize.FindStringSubmatch(size)
		scaled := func(side string) float64 {
			length, _ := strconv.ParseFloat(side, 32)
			return max(1, length*float64(l.ui.Scale()/saved.Scale))
		}
		return fmt.Sprintf("SizeRef=%.0f,%.0f", scaled(sides[1]), scaled(sides[2]))
	}))
	l.provisional = false
	l.height = saved.Bottom
	l.lowHeight = saved.LowBottom
	l.sized = false
}

// rebuild has the default layout built in the next frame, and then replaced by another, if that is not empty.
func (l *layout) rebuild(then settings.Layout) {
	l.built = false
	l.pending = then
	l.provisional = false
	l.setAside = settings.Layout{}
	l.sized = false
	l.height = 0
	l.lowHeight = 0
}

func (l *layout) reset() {
	l.rebuild(settings.Layout{})
	l.hidden = false
}

func (l *layout) settling() bool { return l.settleFrames > 0 && l.instance != nil }

// keepRoomForViewport gives up a layout that was made for a much larger window.
func (l *layout) keepRoomForViewport() {
	if !l.settling() {
		return
	}
	l.settleFrames--
	viewport := l.requests.Viewport.Size()
	cramped := float32(viewport.X) < l.size.X/5 || float32(viewport.Y) < l.size.Y/5
	if l.settleFrames == 0 && cramped && !l.provisional {
		own := l.current()
		l.rebuild(settings.Layout{})
		l.setAside = own
	}
}

// dock makes the places for the panels. One whose panels all stay away goes to the viewport.
func (l *layout) dock() {
	viewport := imgui.MainViewport()
	space := imgui.IDStr("dock")
	if !l.built && viewport.Size().X > 0 && viewport.Size().Y > 0 {
		l.build(space, workSize())
	}
	l.sizeBottom()
	// The viewport is already on screen when the interface is drawn, so nothing may paint behind the panels.
	imgui.PushStyleColorVec4(imgui.ColWindowBg, imgui.Vec4{})
	flags := imgui.DockNodeFlagsPassthruCentralNode | imgui.DockNodeFlags(imgui.DockNodeFlagsNoWindowMenuButton|imgui.DockNodeFlagsNoCloseButton)
	imgui.DockSpaceOverViewportV(space, viewport, flags, imgui.NewEmptyWindowClass())
	imgui.PopStyleColor()
	if draggingSplitter() {
		l.provisional = false // the user has made it their own
		l.noteBottomHeight()
	}
}

// draggingSplitter must follow the dock space, which sets the cursor for its splitters.
func draggingSplitter() bool {
	cursor := imgui.CurrentMouseCursor()
	return imgui.IsAnyItemActive() && imgui.IsMouseDragging(imgui.MouseButtonLeft) &&
		(cursor == imgui.MouseCursorResizeEW || cursor == imgui.MouseCursorResizeNS)
}

// workSize is the room under the menu bar, or the least in which every dock node has a size: ImGui asserts that.
func workSize() imgui.Vec2 {
	size := imgui.MainViewport().WorkSize()
	return imgui.Vec2{X: max(size.X, 480), Y: max(size.Y, 360)}
}

func (l *layout) build(space imgui.ID, size imgui.Vec2) {
	l.built = true
	l.provisional = l.size.X < l.ui.Units(minWidth) || l.size.Y < l.ui.Units(minHeight)
	imgui.InternalDockBuilderAddNodeV(space, imgui.DockNodeFlags(imgui.DockNodeFlagsDockSpace))
	imgui.InternalDockBuilderSetNodeSize(space, size)
	split := func(from *imgui.ID, side imgui.Dir, ratio float32) (part imgui.ID) {
		imgui.InternalDockBuilderSplitNode(*from, side, mgl32.Clamp(ratio, 0.02, 0.98), &part, from)
		return part
	}
	var nodes [dockSlots]imgui.ID
	center := space
	leftWidth := min(l.ui.Units(230), 0.22*size.X)
	nodes[dockBottom] = split(&center, imgui.DirDown, l.bottomHeight()/size.Y)
	l.bottom = nodes[dockBottom]
	nodes[dockLeftTop] = split(&center, imgui.DirLeft, leftWidth/size.X)
	nodes[dockRight] = split(&center, imgui.DirRight, min(l.ui.Units(278)/(size.X-leftWidth), 0.36))
	nodes[dockBottomRight] = split(&nodes[dockBottom], imgui.DirRight, 0.55)
	nodes[dockLeft] = split(&nodes[dockLeftTop], imgui.DirDown, min(0.79, 1-l.ui.Units(134)/(size.Y-l.bottomHeight())))
	nodes[dockLeftBottom] = split(&nodes[dockLeft], imgui.DirDown, 0.42)
	nodes[dockRightTop] = split(&nodes[dockRight], imgui.DirUp, 0.34)
	nodes[dockBesideViewport] = split(&center, imgui.DirRight, l.ui.Units(330)/max(size.X-leftWidth-l.ui.Units(278), l.ui.Units(700)))
	nodes[dockRightBottom] = split(&nodes[dockRight], imgui.DirDown, 0.3)
	for _, name := range slices.Sorted(maps.Keys(l.windows)) {
		imgui.InternalDockBuilderDockWindow(name, nodes[l.windows[name]])
	}
	imgui.InternalDockBuilderDockWindow(viewportWindow, center)
	imgui.InternalDockBuilderFinish(space)
}

// sizeBottom keeps two heights for the lowest panels, since a model with no states needs little.
func (l *layout) sizeBottom() {
	node := imgui.InternalDockBuilderGetNode(l.bottom)
	if l.instance == nil || node.CData == nil {
		return
	}
	// It goes by all models, or the picture would change its size under a click on another.
	stateless := !slices.ContainsFunc(l.world.Instances, func(in *world.Instance) bool { return len(in.Playback.Run.States()) > 0 })
	if !l.sized || stateless != l.stateless {
		l.sized = true
		l.stateless = stateless
		imgui.InternalDockBuilderSetNodeSize(l.bottom, imgui.Vec2{X: workSize().X, Y: l.bottomHeight()})
	}
}

// noteBottomHeight remembers the height that the user has dragged the lowest panels to.
func (l *layout) noteBottomHeight() {
	node := imgui.InternalDockBuilderGetNode(l.bottom)
	switch {
	case l.instance == nil || node.CData == nil || node.SizeRef().Y == l.bottomHeight():
	case l.stateless:
		l.lowHeight = node.SizeRef().Y / l.ui.Scale()
	default:
		l.height = node.SizeRef().Y / l.ui.Scale()
	}
}

func (l *layout) bottomHeight() float32 {
	room := workSize().Y
	chosen := l.height
	fallback := min(l.ui.Units(284), 0.38*room)
	if l.stateless {
		chosen = l.lowHeight
		fallback = l.ui.Units(122)
	}
	return float32(int(mgl32.Clamp(cmp.Or(l.ui.Units(chosen), fallback), l.ui.Units(32), 0.75*room)))
}

func hasLeftColumn(a *app.App) bool {
	return libraryHasChoice(a) || sizesMatter(a.World) || len(a.World.Active().Model.Clips) > 0
}

// shows reports whether the panel with these windows is to be drawn. Only the library needs no model.
func (l *layout) shows(windows dockWindows) bool {
	_, isLibrary := windows[libraryWindow]
	if l.hidden || l.instance == nil && !isLibrary {
		return false
	}
	for _, slot := range windows {
		if slot != dockRight && slot != dockRightBottom {
			return true
		}
	}
	return l.rightColumnFits()
}

// rightColumnFits reports whether it would leave a viewport to speak of, beside the textures or the deformers.
func (l *layout) rightColumnFits() bool {
	const threeColumnsAndViewport = 1200
	return !l.besideViewport() || !hasLeftColumn(l.app) || l.size.X >= l.ui.Units(threeColumnsAndViewport)
}
