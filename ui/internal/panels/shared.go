package panels

import (
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/document"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

// shared is what every panel may use. State that belongs to one panel stays in that panel, and a panel that needs
// another has a field for it.
type shared struct {
	ui       *widgets.UI
	host     *Host
	requests Requests // of this frame
	toast    toast
	hidden   bool // all panels but the viewport

	workspaces *workspaces

	app   *app.App
	world *world.World
	// instance is the active one, and source where it is from. Both are nil with no model on view.
	instance *world.Instance
	source   *app.Source
	info     modelInfo
	views    *savedViews // which the menus, the toolbar and the Lights panel all offer

	send    func(app.Command)
	gesture int // differs from one drag or click to the next, so that one drag is one undo step
}

func (p *shared) sendWorld(command world.Command) { p.send(app.InWorld(command)) }
func (p *shared) sendEdit(edit document.Command)  { p.send(app.InDocument(edit)) }

// These return the function that sends a command, for an action.
func (p *shared) sends(command app.Command) func()        { return func() { p.send(command) } }
func (p *shared) sendsWorld(command world.Command) func() { return p.sends(app.InWorld(command)) }
func (p *shared) sendsEdit(edit document.Command) func()  { return p.sends(app.InDocument(edit)) }

// edit sends a change to the setup. Those of one drag are undone together.
func (p *shared) edit(name string, change func(*scene.Setup)) {
	p.sendEdit(document.Edit{Name: name, Change: change, Gesture: p.gesture})
}

// selectItem also applies a skin.
func (p *shared) selectItem(item world.Item, toggle bool) {
	p.sendWorld(world.Select{Item: item, Toggle: toggle})
	if item.Kind == world.VariantItem && len(p.instance.Skins()) > 0 {
		p.sendWorld(world.SetSkin{Skin: indexRef(item.Index)})
	}
}

// animated reports whether the model on view has anything to play.
func (p *shared) animated() bool {
	return p.instance != nil && (len(p.instance.Model.Clips)+len(p.instance.Playback.Run.States()) > 0 || p.instance.Model.Game != nil || p.instance.HasFlexes() ||
		slices.ContainsFunc(world.ShaderScriptsOf(p.instance), (*scene.ShaderScript).Animated))
}

// window draws a docked window's content if its tab is in front.
func (p *shared) window(name string, content func()) {
	p.windowWithFlags(name, imgui.WindowFlagsNoFocusOnAppearing, content)
}

// raisedWindow is a window that appears when asked for, and so comes to the front.
func (p *shared) raisedWindow(name string, content func()) { p.windowWithFlags(name, 0, content) }

func (p *shared) windowWithFlags(name string, flags imgui.WindowFlags, content func()) {
	open := imgui.BeginV(name, nil, flags|imgui.WindowFlagsNoCollapse)
	p.noteTab(name, open)
	if open {
		content()
	}
	imgui.End()
}

// noteTab follows the beginning of a docked window.
func (p *shared) noteTab(name string, inFront bool) {
	p.ui.Mark("tab " + name)
	p.workspaces.layout.tabs.note(name, inFront)
}

// dialog draws a modal window, unless a question is to be answered first: two would close one another in turn.
func (p *shared) dialog(title string, wanted bool, width float32, content func()) {
	if p.ui.Modal(title, wanted && p.app.Question == nil, width, content) {
		p.requests.Unsettled = true
	}
}
