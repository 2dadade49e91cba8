package panels

import (
	"fmt"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/format"
	"plinth/scene"
	"plinth/ui/internal/viewer"
)

// EntryName returns the name that an open file goes by.
func EntryName(entry *viewer.Entry) string {
	if entry.Path == "" {
		return "Demo"
	}
	return entry.Catalog.Name
}

// A libraryRow is a file, one of its assets, or a file that is its only asset.
type libraryRow struct {
	entry *viewer.Entry
	asset *format.Asset
	inner bool
}

// libraryShows reports whether there is anything to choose between.
func (p *Panels) libraryShows() bool {
	library := p.viewer.Library
	return len(library) > 1 || len(library) == 1 && len(library[0].Catalog.Assets) > 1
}

func (p *Panels) drawLibrary() {
	if !p.libraryShows() {
		return
	}
	if !slices.Equal(p.shelf.entries, p.viewer.Library) {
		p.shelf = shelf{entries: slices.Clone(p.viewer.Library)}
		for _, entry := range p.viewer.Library {
			p.shelf.add(entry)
		}
	}
	p.panel(libraryWindow, func() { p.rows(len(p.shelf.rows), func(i int) { p.drawLibraryRow(p.shelf.rows[i]) }) })
}

// A shelf keeps the library's rows until other files are open.
type shelf struct {
	entries []*viewer.Entry
	rows    []libraryRow
}

func (s *shelf) add(entry *viewer.Entry) {
	listed := entry.Catalog.Assets
	if len(listed) == 1 && listed[0].ID == entry.Catalog.Name {
		s.rows = append(s.rows, libraryRow{entry: entry, asset: listed[0]})
		return
	}
	s.rows = append(s.rows, libraryRow{entry: entry})
	for _, asset := range listed {
		s.rows = append(s.rows, libraryRow{entry, asset, true})
	}
}

func (p *Panels) drawLibraryRow(row libraryRow) {
	if row.asset == nil {
		p.quiet(shortened(EntryName(row.entry), imgui.ContentRegionAvail().X))
	} else {
		if row.inner {
			imgui.IndentV(p.units(12))
			defer imgui.UnindentV(p.units(12))
		}
		name, kind := row.asset.ID, ""
		for _, known := range []string{"thing", "weapon"} {
			if short, found := strings.CutPrefix(name, "model."+known+"."); found && row.asset.Package != "" {
				name, kind = short, known
			}
		}
		if p.viewer.Unsaved(row.entry, row.asset.ID) {
			kind = "unsaved"
		}
		onView := p.subject != nil && p.subject.Entry.Path == row.entry.Path && p.subject.Asset.ID == row.asset.ID
		if p.entry(name, kind, onView) && !onView {
			p.send(viewer.Show{Entry: row.entry, Asset: row.asset.ID})
		}
		p.mark("asset " + row.asset.ID)
	}
	if imgui.BeginPopupContextItemV("close", imgui.PopupFlagsMouseButtonRight) {
		if row.asset != nil && !row.inner && row.asset.MayHoldClips() && p.subject != nil && p.subject.Entry.Path != row.entry.Path &&
			imgui.MenuItemBool("Add its clips to the model on view") {
			p.send(viewer.AddClips{Entry: row.entry})
		}
		if imgui.MenuItemBool("Close this file") {
			p.send(viewer.Forget{Entry: row.entry})
		}
		closeOnEscape()
		imgui.EndPopup()
	}
}

func (p *Panels) drawClips() {
	s := p.subject
	if len(s.Model.Clips) == 0 {
		return
	}
	window, withoutClip := clipsWindow, "Rest pose"
	if len(s.Run.States()) > 0 { // those take the room that it had
		window, withoutClip = clipsWindow+asTab, "By state"
	}
	p.panel(window, func() {
		if p.entry(withoutClip, "", s.Clip == scene.None) {
			p.send(viewer.PlayClip{})
		}
		imgui.Separator()
		p.rows(len(s.Model.Clips), func(i int) {
			if p.entry(s.Model.ClipName(i), fmt.Sprintf("%.2f s", s.Model.Clips[i].Duration), s.Clip == i) {
				p.send(viewer.PlayClip{Clip: fmt.Sprint("@", i)})
			}
			p.mark("clip " + s.Model.ClipName(i))
		})
	})
}
