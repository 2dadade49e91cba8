package panels

import (
	"fmt"
	"path/filepath"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/ui/internal/app"
	"plinth/ui/internal/diff"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

const compareWindow = "Compare"

// The comparePanel says how two versions are shown, and lists what has changed between them.
type comparePanel struct {
	*shared
	shown diff.Change // that was clicked last
}

func (p *comparePanel) draw() {
	comparison := p.world.Comparison
	if comparison == nil {
		p.shown = diff.Change{}
		return
	}
	p.raisedWindow(compareWindow, func() {
		p.drawModes(comparison)
		imgui.Separator()
		changes, ready := p.app.Changes()
		switch {
		case !ready:
			p.ui.Muted("Looking for changes…")
		case len(changes) == 0:
			p.ui.Wrapped(widgets.MutedColor, "No mesh, material, texture, bone, clip or state has changed.")
			p.ui.Mark("no changes")
		default:
			if imgui.BeginChildStr("changes") {
				p.ui.Rows(len(changes), func(i int) { p.drawChange(changes[i]) })
			}
			imgui.EndChild()
		}
	})
}

// versionNames returns the shortest that tell the two apart.
func versionNames(a *app.App) (names [2]string) {
	for _, nameOf := range []func(*app.Source, *world.Instance) string{
		func(_ *app.Source, in *world.Instance) string { return instanceName(a, in) },
		func(s *app.Source, _ *world.Instance) string { return s.Entry.Name() },
		func(s *app.Source, _ *world.Instance) string {
			return filepath.Join(filepath.Base(filepath.Dir(s.Key().Path)), s.Entry.Name())
		},
	} {
		for i, in := range a.World.Instances {
			names[i] = nameOf(a.Source(in), in)
		}
		if names[0] != names[1] {
			break
		}
	}
	return names
}

func (p *comparePanel) drawModes(c *world.Comparison) {
	set := world.SetComparison{Mode: c.Mode, Wipe: c.Wipe, Heat: c.Heat}
	if mode, changed := p.ui.Segmented("compare", int(c.Mode), "Side by side", "Wipe", "Ghost"); changed {
		set.Mode = world.CompareModes[mode].Value
		p.sendWorld(set)
	}
	if p.ui.Toggle("Heat map", c.Heat) {
		set.Heat = !c.Heat
		p.sendWorld(set)
	}
	p.ui.Mark("heat map")
	p.ui.Tooltip("Colour the later version by how far its vertices have moved. A mesh that is new, or has another topology, is hatched.")
	imgui.SameLine()
	if p.ui.Button("Swap", "Make the earlier version the later", true) {
		p.sendWorld(world.SwapVersions{})
	}
	imgui.SameLine()
	if p.ui.Button("Done", "Leave both on view, as two models", true) {
		p.sendWorld(world.EndComparison{})
	}
}

var statusColors = map[diff.Status]imgui.Vec4{diff.Added: widgets.RGB(0x7fd68a), diff.Removed: widgets.ErrorColor, diff.Changed: widgets.WaitingColor}

// drawChange takes two lines: the item, and what has become of it.
func (p *comparePanel) drawChange(change diff.Change) {
	at, width, line := imgui.CursorScreenPos(), imgui.ContentRegionAvail().X, imgui.TextLineHeight()
	shown := change.Kind == p.shown.Kind && change.Name == p.shown.Name && change.Pair == p.shown.Pair
	if imgui.SelectableBoolV("##change", shown, 0, imgui.Vec2{Y: 2 * line}) {
		p.shown = change
		p.sendWorld(world.ShowChange{Change: change})
	}
	status := fmt.Sprint(change.Kind, " ", change.Status)
	p.ui.Mark(fmt.Sprint("change ", status, " ", change.Name))
	name := widgets.ElideStart(change.Name, width-widgets.TextWidth(status)-p.ui.Units(8))
	detail := widgets.ElideEnd(change.Detail, width)
	if name != change.Name || detail != change.Detail {
		p.ui.Tooltip(change.Name + "\n" + change.Detail)
	}
	p.ui.Paint(at.Add(imgui.Vec2{X: width - widgets.TextWidth(status)}), statusColors[change.Status], status)
	p.ui.Paint(at, widgets.TextColor, name)
	p.ui.Paint(at.Add(imgui.Vec2{Y: line}), widgets.MutedColor, detail)
}
