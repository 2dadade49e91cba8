package panels

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/library"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

// show opens the panel, on the clips that were refused last if there are any.
func (p *boneMapPanel) show() {
	p.workspaces.show(boneMapWindow)
	p.refused = p.app.Refusal()
}

// drawShowButton leads here from a message.
func (p *boneMapPanel) drawShowButton(label string) (clicked bool) {
	clicked = p.ui.Button(label, "See and choose which bone drives which", true)
	if clicked {
		p.show()
	}
	return clicked
}

// followRefusal takes up a new one, and lets go of it once its clips are joined or its model is not the active one.
func (p *boneMapPanel) followRefusal() {
	p.refused = cmp.Or(p.app.Refusal(), p.refused)
	if p.refused == nil {
		return
	}
	joined := slices.IndexFunc(p.instance.Model.Joins, func(j scene.Join) bool { return library.SamePath(j.Path, p.refused.Join.Path) })
	if joined >= 0 {
		p.join = joined
	}
	if joined >= 0 || p.refused.Model != p.source.Key() {
		p.refused = nil
	}
}

func (p *boneMapPanel) drawRefused() {
	p.ui.Wrapped(widgets.WaitingColor, "The bones of "+p.refused.Join.Name+" could not be matched to this model's.")
	p.ui.Wrapped(widgets.MutedColor, "Choose which of them drives each bone. The first pair adds its clips.")
	if p.ui.Button("Leave them out", "", true) {
		p.send(app.Dismiss{})
		p.open, p.refused = false, nil
		return
	}
	p.drawPairList(p.instance, nil, p.refused.Join)
}

// drawUnjoined offers the files that the setup lists in vain. Adding one again says why it does not fit.
func (p *boneMapPanel) drawUnjoined(in *world.Instance) {
	folder, onDisk := p.app.Source(in).Asset.SetupFolder()
	for i, name := range in.Setup.Animations {
		if !onDisk || slices.ContainsFunc(in.Model.Joins, func(j scene.Join) bool { return j.Name == name }) {
			continue
		}
		imgui.PushIDInt(int32(i))
		p.ui.Wrapped(widgets.WaitingColor, "The clips of "+name+" could not be added.")
		if p.ui.Button("Pair its bones…", "", true) {
			path := filepath.FromSlash(name)
			if !filepath.IsAbs(path) {
				path = filepath.Join(folder, path)
			}
			p.sendTo(in, app.AddClipsFrom{Path: path})
		}
		imgui.PopID()
	}
}
