package panels

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/format"
	"plinth/ui/internal/app"
	"plinth/ui/internal/library"
)

// assetActions are those of an asset of the library, or with nil of a whole file.
func (p *shared) assetActions(entry *library.Entry, asset *format.Asset) []action {
	actions := p.addToViewActions(entry, asset)
	wholeFile := asset != nil && asset.ID == entry.Catalog.Name && len(entry.Catalog.Assets) == 1
	if wholeFile && asset.MayHoldClips() && p.instance != nil && p.source.Entry.Path != entry.Path {
		actions = append(actions, action{name: "Add its clips to the model on view", run: p.sends(app.AddClips{Entry: entry})})
	}
	return append(actions, action{name: "Close this file", tip: entry.Name(), run: p.sends(app.CloseFile{Entry: entry})})
}

// assetMenu opens on a right click on the latest widget. It reports whether one of its actions has run.
func (p *shared) assetMenu(entry *library.Entry, asset *format.Asset) (ran bool) {
	if !imgui.BeginPopupContextItemV("asset", imgui.PopupFlagsMouseButtonRight) {
		return false
	}
	actions := p.assetActions(entry, asset)
	noteRuns(actions, &ran)
	drawActions(p.ui, actions)
	imgui.EndPopup()
	return ran
}

// noteRuns makes each action also set a flag.
func noteRuns(actions []action, ran *bool) {
	for i, a := range actions {
		noteRuns(a.submenu, ran)
		actions[i].run = func() {
			a.run()
			*ran = true
		}
	}
}
