package panels

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/ui/internal/settings"
)

// The interface is never drawn so large that it has less room than this, at scale 1.
const leastWidth, leastHeight = 1024, 640

// A layout is what ImGui does not keep of the panels' places.
type layout struct {
	built   bool
	panels  []string        // that have a place
	pending settings.Layout // to take the place of the default
	size    imgui.Vec2      // of the window
	// checkIn counts the frames until the panels have settled in a new size.
	checkIn int

	bottom            imgui.ID // the place of the states and the timeline
	sized             bool     // its height suits the model on view
	stateless         bool     // that model has no states
	height, lowHeight float32  // at scale 1, with states and without; 0 for the default
}

var nodeSize = regexp.MustCompile(`SizeRef=(\d+),(\d+)`)

// Layout returns the panels' places as they are now.
func (p *Panels) Layout() settings.Layout {
	if p.layout.pending.Panels != "" {
		return p.layout.pending
	}
	l := settings.NewLayout(imgui.SaveIniSettingsToMemory(), p.scale)
	l.Bottom, l.LowBottom = p.layout.height, p.layout.lowHeight
	return l
}

// Scale returns how many of the window's units the interface draws for one of its own.
func (p *Panels) Scale() float32 { return p.scale }

// Fit comes before each frame. It sizes the interface for the monitor and the window.
func (p *Panels) Fit(monitorScale float32) {
	size := imgui.CurrentIO().DisplaySize()
	if size.X <= 0 || size.Y <= 0 {
		return // minimised
	}
	const steps = 8 // so that dragging the window's edge does not draw the font anew in every frame
	room := max(1, float32(int(steps*min(size.X/leastWidth, size.Y/leastHeight)))/steps)
	p.mostZoom = min(room/monitorScale, settings.MostZoom)
	if scale := min(monitorScale*p.zoom(), room); scale != p.scale {
		if p.layout.built {
			p.layout.pending = p.Layout()
		}
		p.scale = scale
		applyTheme(scale)
		styleGizmo(scale)
	}
	if l := &p.layout; size != l.size || l.built && l.pending.Panels != "" {
		l.size, l.checkIn = size, 3
		p.restoreLayout()
	}
}

func (p *Panels) restoreLayout() {
	saved := p.layout.pending
	if !p.layout.built || saved.Panels == "" {
		return
	}
	p.layout.pending = settings.Layout{}
	for _, name := range p.layout.panels {
		if !strings.Contains(saved.Panels, strings.TrimPrefix(name, "###")+"]\n") {
			return // it is from a release that lacked this panel, which would float
		}
	}
	imgui.LoadIniSettingsFromMemory(nodeSize.ReplaceAllStringFunc(saved.Panels, func(size string) string {
		sides := nodeSize.FindStringSubmatch(size)
		scaled := func(side string) float64 {
			length, _ := strconv.ParseFloat(side, 32)
			return max(1, length*float64(p.scale/saved.Scale))
		}
		return fmt.Sprintf("SizeRef=%.0f,%.0f", scaled(sides[1]), scaled(sides[2]))
	}))
	p.layout.height, p.layout.lowHeight, p.layout.sized = saved.Bottom, saved.LowBottom, false
}

func (p *Panels) resetLayout() { p.layout, p.hidden = layout{size: p.layout.size}, false }

// keepRoomForPicture gives up a layout that was made for a much larger window.
func (p *Panels) keepRoomForPicture() {
	if l := &p.layout; l.checkIn > 0 && p.subject != nil {
		picture := p.asked.Picture.Size()
		if l.checkIn--; l.checkIn == 0 && (float32(picture.X) < l.size.X/5 || float32(picture.Y) < l.size.Y/5) {
			p.resetLayout()
		}
	}
}

// dock makes the places for the panels. One whose panels all stay away goes to the picture.
func (p *Panels) dock() {
	viewport, space := imgui.MainViewport(), imgui.IDStr("dock")
	if size := viewport.WorkSize(); !p.layout.built && size.X > 0 && size.Y > 0 {
		p.buildLayout(space, size)
	}
	p.sizeBottom()
	// The picture is already on screen when the interface is drawn, so nothing may paint behind the panels.
	imgui.PushStyleColorVec4(imgui.ColWindowBg, imgui.Vec4{})
	flags := imgui.DockNodeFlagsPassthruCentralNode | imgui.DockNodeFlags(imgui.DockNodeFlagsNoWindowMenuButton|imgui.DockNodeFlagsNoCloseButton)
	imgui.DockSpaceOverViewportV(space, viewport, flags, imgui.NewEmptyWindowClass())
	imgui.PopStyleColor()
}

func (p *Panels) buildLayout(space imgui.ID, size imgui.Vec2) {
	p.layout.built = true
	imgui.InternalDockBuilderAddNodeV(space, imgui.DockNodeFlags(imgui.DockNodeFlagsDockSpace))
	imgui.InternalDockBuilderSetNodeSize(space, size)
	split := func(from *imgui.ID, side imgui.Dir, share float32, windows ...string) (part imgui.ID) {
		imgui.InternalDockBuilderSplitNode(*from, side, share, &part, from)
		for _, name := range windows {
			imgui.InternalDockBuilderDockWindow(name, part)
		}
		p.layout.panels = append(p.layout.panels, windows...)
		return part
	}
	middle, leftWidth := space, min(p.units(230), 0.22*size.X)
	bottom := split(&middle, imgui.DirDown, p.bottomHeight()/size.Y, statesWindow)
	p.layout.bottom = bottom
	left := split(&middle, imgui.DirLeft, leftWidth/size.X, libraryWindow)
	right := split(&middle, imgui.DirRight, min(p.units(278)/(size.X-leftWidth), 0.36), inspectorWindow, passesWindow, gameWindow, lightsWindow, setupWindow+atRight)
	split(&bottom, imgui.DirRight, 0.55, timelineWindow)
	left = split(&left, imgui.DirDown, min(0.79, 1-p.units(102)/(size.Y-p.bottomHeight())), outlinerWindow, clipsWindow+asTab, setupWindow)
	split(&left, imgui.DirDown, 0.42, clipsWindow)
	split(&right, imgui.DirUp, 0.34, outlinerWindow+atRight)
	split(&middle, imgui.DirRight, p.units(330)/max(size.X-leftWidth-p.units(278), p.units(700)), deformWindow, texturesWindow)
	split(&right, imgui.DirDown, 0.3, problemsWindow)
	imgui.InternalDockBuilderDockWindow(pictureWindow, middle)
	imgui.InternalDockBuilderFinish(space)
}

// sizeBottom keeps two heights for the lowest panels, since a model with no states needs little.
func (p *Panels) sizeBottom() {
	l, node := &p.layout, imgui.InternalDockBuilderGetNode(p.layout.bottom)
	if p.subject == nil || node.CData == nil {
		return
	}
	switch stateless := len(p.subject.Run.States()) == 0; {
	case !l.sized || stateless != l.stateless:
		l.sized, l.stateless = true, stateless
		imgui.InternalDockBuilderSetNodeSize(l.bottom, imgui.Vec2{X: imgui.MainViewport().WorkSize().X, Y: p.bottomHeight()})
	case !imgui.IsMouseReleased(imgui.MouseButtonLeft) || node.SizeRef().Y == p.bottomHeight():
	case stateless:
		l.lowHeight = node.SizeRef().Y / p.scale
	default:
		l.height = node.SizeRef().Y / p.scale
	}
}

func (p *Panels) bottomHeight() float32 {
	room := imgui.MainViewport().WorkSize().Y
	chosen, usual := p.layout.height, min(p.units(284), 0.38*room)
	if p.layout.stateless {
		chosen, usual = p.layout.lowHeight, p.units(122)
	}
	return max(1, float32(int(min(cmp.Or(p.units(chosen), usual), 0.75*room))))
}

// These name the twin of a window: one that is docked at the right, and one that shares the outliner's place.
const (
	atRight = "##right"
	asTab   = "##tab"
)

func (p *Panels) hasLeftColumn() bool { return p.libraryShows() || len(p.subject.Model.Clips) > 0 }

// leftPanel is a panel that stands at the left. Where no library or clips need that column, it goes to the right and
// leaves the picture wide.
func (p *Panels) leftPanel(name string, content func()) {
	if !p.hasLeftColumn() {
		name += atRight
	}
	p.panel(name, content)
}

// rightColumnFits reports whether it would leave a picture to speak of, beside the textures or the deformers.
func (p *Panels) rightColumnFits() bool {
	const threeColumnsAndAPicture = 1200
	besidePicture := p.inspecting.textures.open || p.showDeform && len(p.subject.Model.Parts) > 0
	return !besidePicture || !p.hasLeftColumn() || p.layout.size.X >= p.units(threeColumnsAndAPicture)
}
