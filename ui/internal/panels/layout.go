package panels

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/ui/internal/settings"
)

// The interface is never drawn so large that it has less room than this, at scale 1.
const minWidth, minHeight = 1024, 640

// dockSpace is the root node of every layout, the stored ones too.
const dockSpace imgui.ID = 0xD6C4A87D

// framesToSettle is how many ImGui takes to place windows that have come or gone, and to bring their tabs to the front.
const framesToSettle = 5

// A layout docks the windows of one workspace at a time. Until the user changes it, it follows the size of the main window.
type layout struct {
	*shared
	panels    []dockedPanel
	workspace *workspace
	tabs      tabs
	size      imgui.Vec2 // of the main window
	maxZoom   float32    // that it has room for

	// setAside says that the workspace's own layout leaves the viewport no room at this size, so the default stands in.
	setAside bool
	// arrangedAt is the main window's size when the user last dragged something, and so took the viewport as it is.
	arrangedAt map[*job]imgui.Vec2
	// ImGui puts only the windows that it has just drawn in their order, so a new set of them is loaded twice.
	loadNow, loadAgain bool
	settleFrames       int
	placesAtClick      []string
	hasDialog          bool
}

func newLayout(ctx *shared, panels []dockedPanel, first *workspace) *layout {
	l := &layout{shared: ctx, panels: panels, arrangedAt: map[*job]imgui.Vec2{}}
	l.use(first)
	return l
}

// use takes effect before the next frame.
func (l *layout) use(w *workspace) {
	if l.workspace != nil {
		l.keep()
	}
	l.workspace = w
	l.setAside = false
	l.loadNow = true
	l.loadAgain = true
	l.settleFrames = framesToSettle
}

func (l *layout) usesOwn() bool { return l.workspace.own.Panels != "" && !l.setAside }

// keep brings the workspace's own layout up to date.
func (l *layout) keep() {
	if l.usesOwn() && !l.loadNow && !l.loadAgain {
		l.workspace.own = settings.NewLayout(imgui.SaveIniSettingsToMemory(), l.ui.Scale())
	}
}

func (l *layout) zoom() float32 { return cmp.Or(l.host.Preferences.Zoom, 1) }

// fit scales the interface for the monitor and the window, and loads the layout that is due. It comes between frames.
func (l *layout) fit(monitorScale float32) {
	size := imgui.CurrentIO().DisplaySize()
	if size.X <= 0 || size.Y <= 0 {
		return // minimised
	}
	const steps = 8 // so that dragging the window's edge does not rasterise the font in every frame
	room := max(1, float32(int(steps*min(size.X/minWidth, size.Y/minHeight)))/steps)
	l.maxZoom = min(room/monitorScale, settings.MaxZoom)
	scale := min(monitorScale*l.zoom(), room)
	if size != l.size || scale != l.ui.Scale() {
		l.keep()
		l.size = size
		l.setAside = false
		l.loadNow = true
	}
	if scale != l.ui.Scale() {
		l.ui.SetScale(scale)
		styleGizmo(scale)
	}
	if l.loadNow {
		l.load()
	}
}

func (l *layout) load() {
	w := l.workspace
	places := w.places(l.panels)
	if l.usesOwn() {
		imgui.LoadIniSettingsFromMemory(rescale(dockNewWindows(w.own.Panels, places), l.ui.Scale()/w.own.Scale))
	} else {
		room := l.size.Mul(1 / l.ui.Scale())
		imgui.LoadIniSettingsFromMemory(rescale(defaultNodes(w.job, places, room).describe(), l.ui.Scale()))
	}
	l.loadNow = false
	l.settleFrames = framesToSettle
}

// raise brings a window's tab to the front.
func (l *layout) raise(window string) {
	w := l.workspace
	w.fronts = slices.Insert(slices.DeleteFunc(w.fronts, func(other string) bool { return other == window }), 0, window)
	l.settleFrames = framesToSettle
}

// settling reports whether this frame is one on the way to another layout, and so is not worth showing.
func (l *layout) settling() bool { return l.settleFrames > 0 }

// dock makes the places for the panels. One whose panels all stay away goes to the viewport.
func (l *layout) dock() {
	l.tabs.beginFrame()
	if imgui.IsMouseClickedBool(imgui.MouseButtonLeft) {
		l.placesAtClick = dockPlaces()
	}
	// The viewport is already on screen when the interface is drawn, so nothing may paint behind the panels.
	imgui.PushStyleColorVec4(imgui.ColWindowBg, imgui.Vec4{})
	flags := imgui.DockNodeFlagsPassthruCentralNode | imgui.DockNodeFlags(imgui.DockNodeFlagsNoWindowMenuButton|imgui.DockNodeFlagsNoCloseButton)
	// Four tabs then fit the narrowest column.
	imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, imgui.Vec2{X: l.ui.Units(5), Y: imgui.CurrentStyle().FramePadding().Y})
	imgui.DockSpaceOverViewportV(dockSpace, imgui.MainViewport(), flags, imgui.NewEmptyWindowClass())
	imgui.PopStyleVar()
	imgui.PopStyleColor()
}

// endFrame follows the panels.
func (l *layout) endFrame() {
	// After a dialog, ImGui may give the focus to a tab that was behind, which brings that one forward.
	hadDialog := l.hasDialog
	l.hasDialog = imgui.InternalTopMostPopupModal().CData != nil
	if l.tabs.changed() || hadDialog && !l.hasDialog {
		l.settleFrames = framesToSettle
		l.placesAtClick = nil
	}
	switch {
	case l.loadNow || l.instance == nil || l.tabs.none():
		l.settleFrames = max(0, l.settleFrames-1)
	case l.loadAgain:
		l.loadAgain = false
		l.loadNow = true
		l.settleFrames = framesToSettle
	case l.settling():
		l.settle()
	default:
		l.noteFronts()
		l.noteDrag()
	}
}

// noteFronts lists them in the job's order, which then decides between two whose slots a narrow window merges.
func (l *layout) noteFronts() {
	w := l.workspace
	order := slices.Concat(w.windows[:]...)
	w.fronts = l.tabs.fronts(w.fronts[:0])
	slices.SortFunc(w.fronts, func(a, b string) int {
		return cmp.Or(slices.Index(order, a)-slices.Index(order, b), cmp.Compare(a, b))
	})
}

func (l *layout) settle() {
	l.placesAtClick = nil
	l.settleFrames--
	wanted := l.workspace.fronts
	if !l.usesOwn() { // an own layout knows its front tabs
		wanted = slices.Concat(wanted, slices.Concat(l.workspace.windows[:]...))
	}
	l.tabs.bringForward(wanted)

	viewport := l.requests.Viewport.Size()
	cramped := float32(viewport.X) < l.size.X/5 || float32(viewport.Y) < l.size.Y/5
	if !l.settling() && cramped && l.usesOwn() && l.arrangedAt[l.workspace.job] != l.size {
		l.setAside = true
		l.loadNow = true
		l.settleFrames = framesToSettle
	}
}

var dockPlace = regexp.MustCompile(`DockId=.*|SizeRef=\S*`)

// dockPlaces returns what changes when a splitter or a tab is dragged.
func dockPlaces() []string { return dockPlace.FindAllString(imgui.SaveIniSettingsToMemory(), -1) }

// noteDrag makes the layout the user's own, once a drag has changed it.
func (l *layout) noteDrag() {
	dragged := imgui.IsMouseReleased(imgui.MouseButtonLeft) && imgui.MouseDragDelta() != (imgui.Vec2{})
	if !dragged || l.placesAtClick == nil {
		return
	}
	// A floating panel moves without any change to the nodes.
	if !slices.Equal(l.placesAtClick, dockPlaces()) || l.usesOwn() {
		l.setAside = false
		l.arrangedAt[l.workspace.job] = l.size
		l.workspace.own = settings.NewLayout(imgui.SaveIniSettingsToMemory(), l.ui.Scale())
		l.workspace.changed = true
	}
}
