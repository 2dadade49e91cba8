package panels

import (
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/format"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/viewer"
)

const libraryWindow = "Library"

// The libraryPanel lists the open files and their assets.
type libraryPanel struct {
	*shared
	entries []*viewer.Entry // that the rows were made for
	list    []libraryRow
}

// A libraryRow is a file, one of its assets, or a file that is its only asset.
type libraryRow struct {
	entry  *viewer.Entry
	asset  *format.Asset
	nested bool
}

// EntryName returns the name that an open file goes by.
func EntryName(entry *viewer.Entry) string {
	if entry.Path == "" {
		return "Demo"
	}
	return entry.Catalog.Name
}

// libraryHasChoice reports whether there is anything to choose between.
func libraryHasChoice(v *viewer.Viewer) bool {
	files := v.Library
	return len(files) > 1 || len(files) == 1 && len(files[0].Catalog.Assets) > 1
}

func (p *libraryPanel) draw() {
	if !libraryHasChoice(p.viewer) {
		return
	}
	if !slices.Equal(p.entries, p.viewer.Library) {
		p.entries = slices.Clone(p.viewer.Library)
		p.list = nil
		for _, entry := range p.viewer.Library {
			p.add(entry)
		}
	}
	p.window(libraryWindow, func() { p.ui.Rows(len(p.list), func(i int) { p.drawRow(p.list[i]) }) })
}

func (p *libraryPanel) add(entry *viewer.Entry) {
	listed := entry.Catalog.Assets
	if len(listed) == 1 && listed[0].ID == entry.Catalog.Name {
		p.list = append(p.list, libraryRow{entry: entry, asset: listed[0]})
		return
	}
	p.list = append(p.list, libraryRow{entry: entry})
	for _, asset := range listed {
		p.list = append(p.list, libraryRow{entry, asset, true})
	}
}

func (p *libraryPanel) drawRow(row libraryRow) {
	if row.asset == nil {
		p.ui.Muted(widgets.ElideStart(EntryName(row.entry), imgui.ContentRegionAvail().X))
	} else {
		if row.nested {
			imgui.IndentV(p.ui.Units(12))
			defer imgui.UnindentV(p.ui.Units(12))
		}
		name := row.asset.ID
		kind := ""
		for _, known := range []string{"thing", "weapon"} {
			if short, found := strings.CutPrefix(name, "model."+known+"."); found && row.asset.Package != "" {
				name = short
				kind = known
			}
		}
		if p.viewer.Unsaved(row.entry, row.asset.ID) {
			kind = "unsaved"
		}
		onView := p.subject != nil && p.subject.Entry.Path == row.entry.Path && p.subject.Asset.ID == row.asset.ID
		if p.ui.ListItem(name, kind, onView) && !onView {
			p.send(viewer.Show{Entry: row.entry, Asset: row.asset.ID})
		}
		p.ui.Mark("asset " + row.asset.ID)
	}
	if imgui.BeginPopupContextItemV("close", imgui.PopupFlagsMouseButtonRight) {
		if row.asset != nil && !row.nested && row.asset.MayHoldClips() && p.subject != nil && p.subject.Entry.Path != row.entry.Path &&
			imgui.MenuItemBool("Add its clips to the model on view") {
			p.send(viewer.AddClips{Entry: row.entry})
		}
		if imgui.MenuItemBool("Close this file") {
			p.send(viewer.Forget{Entry: row.entry})
		}
		widgets.CloseOnEscape()
		imgui.EndPopup()
	}
}
