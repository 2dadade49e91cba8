package panels

import (
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/viewer"
)

// shared is what every panel may use. State that belongs to one panel stays in that panel, and a panel that needs
// another has a field for it.
type shared struct {
	ui       *widgets.UI
	host     *Host
	requests Requests // of this frame
	toast    toast
	hidden   bool // all panels but the viewport

	viewer  *viewer.Viewer
	subject *viewer.Subject // nil with no model on view
	info    modelInfo

	send    func(viewer.Command)
	gesture int // differs from one drag or click to the next, so that one drag is one undo step
}

func (p *shared) sends(command viewer.Command) func() { return func() { p.send(command) } }

// edit sends a change to the setup. Those of one drag are undone together.
func (p *shared) edit(name string, change func(*scene.Setup)) {
	p.send(viewer.Edit{Name: name, Change: change, Gesture: p.gesture})
}

// selectItem also applies a skin.
func (p *shared) selectItem(item viewer.Item, toggle bool) {
	p.send(viewer.Select{Item: item, Toggle: toggle})
	if item.Kind == viewer.VariantItem && len(p.subject.Skins()) > 0 {
		p.send(viewer.SetSkin{Skin: indexRef(item.Index)})
	}
}

// animated reports whether the model on view has anything to play.
func (p *shared) animated() bool {
	return p.subject != nil && (len(p.subject.Model.Clips)+len(p.subject.Run.States()) > 0 || p.subject.Model.Game != nil || p.subject.Flexes())
}

// window draws a docked window's content if its tab is in front.
func (p *shared) window(name string, content func()) {
	p.windowWithFlags(name, imgui.WindowFlagsNoFocusOnAppearing, content)
}

// raisedWindow is a window that appears when asked for, and so comes to the front.
func (p *shared) raisedWindow(name string, content func()) { p.windowWithFlags(name, 0, content) }

// leftWindow is a window of the left column. Where no library or clips need that column, it goes to the right and
// leaves the viewport wide.
func (p *shared) leftWindow(name string, content func()) {
	if !hasLeftColumn(p.viewer) {
		name += atRight
	}
	p.window(name, content)
}

func (p *shared) windowWithFlags(name string, flags imgui.WindowFlags, content func()) {
	open := imgui.BeginV(name, nil, flags|imgui.WindowFlagsNoCollapse)
	p.ui.Mark("tab " + strings.TrimSuffix(strings.TrimSuffix(name, atRight), asTab))
	if open {
		content()
	}
	imgui.End()
}

// dialog draws a modal window, unless a question is to be answered first: two would close one another in turn.
func (p *shared) dialog(title string, wanted bool, width float32, content func()) {
	p.ui.Modal(title, wanted && p.viewer.Question == nil, width, content)
}
