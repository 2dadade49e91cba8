package panels

import (
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/format"
	"plinth/ui/internal/app"
	"plinth/ui/internal/library"
	"plinth/ui/internal/panels/widgets"
)

const libraryWindow = "Library"

// The libraryPanel lists the open files and their assets.
type libraryPanel struct {
	*shared
	entries []*library.Entry // that the rows were made for
	list    []libraryRow
}

// A libraryRow is a file, one of its assets, or a file that is its only asset.
type libraryRow struct {
	entry  *library.Entry
	asset  *format.Asset
	nested bool
}

// EntryName returns the name that an open file goes by.
func EntryName(entry *library.Entry) string {
	if entry.Path == "" {
		return "Demo"
	}
	return entry.Catalog.Name
}

// libraryHasChoice reports whether there is anything to choose between.
func libraryHasChoice(a *app.App) bool {
	files := a.Library.Entries
	return len(files) > 1 || len(files) == 1 && len(files[0].Catalog.Assets) > 1
}

func (p *libraryPanel) draw() {
	if !libraryHasChoice(p.app) {
		return
	}
	if !slices.Equal(p.entries, p.app.Library.Entries) {
		p.entries = slices.Clone(p.app.Library.Entries)
		p.list = nil
		for _, entry := range p.app.Library.Entries {
			p.add(entry)
		}
	}
	p.window(libraryWindow, func() { p.ui.Rows(len(p.list), func(i int) { p.drawRow(p.list[i]) }) })
}

func (p *libraryPanel) add(entry *library.Entry) {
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
		if p.app.Documents.Unsaved(row.entry, row.asset.ID) {
			kind = "unsaved"
		}
		onView := p.instance != nil && p.source.Entry.Path == row.entry.Path && p.source.Asset.ID == row.asset.ID
		if p.ui.ListItem(name, kind, onView) && !onView {
			p.send(app.Show{Entry: row.entry, Asset: row.asset.ID})
		}
		p.ui.Mark("asset " + row.asset.ID)
	}
	if imgui.BeginPopupContextItemV("close", imgui.PopupFlagsMouseButtonRight) {
		drawActions(p.ui, p.addToViewActions(row.entry, row.asset))
		if row.asset != nil && !row.nested && row.asset.MayHoldClips() && p.instance != nil && p.source.Entry.Path != row.entry.Path &&
			imgui.MenuItemBool("Add its clips to the model on view") {
			p.send(app.AddClips{Entry: row.entry})
		}
		if imgui.MenuItemBool("Close this file") {
			p.send(app.CloseFile{Entry: row.entry})
		}
		widgets.CloseOnEscape()
		imgui.EndPopup()
	}
}
