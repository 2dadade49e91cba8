package panels

import (
	"fmt"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/format"
	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/library"
	"plinth/ui/internal/panels/widgets"
)

const libraryWindow = "Library"

// The libraryPanel lists the open files and their assets.
type libraryPanel struct {
	*shared
	browser *browser
	entries []*library.Entry // that the rows were made for
	list    []libraryRow
	// followFrames counts down while the list scrolls to the model on view. A window that appears takes some to find its size.
	followFrames int
}

// A libraryRow is a file, one of its assets, or a file that is its only asset.
type libraryRow struct {
	entry  *library.Entry
	asset  *format.Asset
	nested bool
}

// libraryHasChoice reports whether there is anything to choose between.
func libraryHasChoice(a *app.App) bool {
	files := a.Library.Entries
	return len(files) > 1 || len(files) == 1 && len(files[0].Catalog.Assets) > 1
}

// onView reports whether an asset is the active instance's.
func (p *shared) onView(entry *library.Entry, asset *format.Asset) bool {
	return p.instance != nil && asset != nil && p.source.Entry.Path == entry.Path && p.source.Asset.ID == asset.ID
}

func (p *libraryPanel) modelChanged(reloaded bool) {
	if !reloaded {
		p.followFrames = 3
	}
}

func (p *libraryPanel) draw() {
	if !libraryHasChoice(p.app) && !p.workspaces.current.keeps(libraryWindow) {
		return
	}
	if !slices.Equal(p.entries, p.app.Library.Entries) {
		p.entries = slices.Clone(p.app.Library.Entries)
		p.list = nil
		for _, entry := range p.app.Library.Entries {
			p.add(entry)
		}
	}
	p.window(libraryWindow, func() {
		imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, imgui.Vec2{Y: p.ui.Units(2)})
		if imgui.ButtonV("Browse by picture", imgui.Vec2{X: -1}) {
			p.browser.show()
		}
		imgui.PopStyleVar()
		p.ui.Mark("browse")
		p.ui.Tooltip(widgets.KeyNames("Thumbnails of all that is open, with a search (Ctrl+B)"))
		if imgui.BeginChildStrV("assets", imgui.Vec2{}, 0, 0) {
			p.follow()
			p.ui.Rows(len(p.list), func(i int) { p.drawRow(p.list[i]) })
		}
		imgui.EndChild()
	})
}

// follow scrolls the model on view to the middle, unless it is in sight.
func (p *libraryPanel) follow() {
	if p.followFrames == 0 {
		return
	}
	p.followFrames--
	row := slices.IndexFunc(p.list, func(row libraryRow) bool { return p.onView(row.entry, row.asset) })
	line, height := imgui.TextLineHeightWithSpacing(), imgui.WindowHeight()
	if top := float32(row) * line; row >= 0 && (top < imgui.ScrollY() || top+imgui.TextLineHeight() > imgui.ScrollY()+height) {
		imgui.SetScrollYFloat(max(0, top-(height-line)/2))
	}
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
		p.drawHeading(row.entry)
	} else {
		if row.nested {
			imgui.IndentV(p.ui.Units(12))
			defer imgui.UnindentV(p.ui.Units(12))
		}
		name, kind := library.ShortName(row.asset)
		if p.app.Documents.Unsaved(row.entry, row.asset.ID) {
			kind = "unsaved"
		}
		onView := p.onView(row.entry, row.asset)
		if p.ui.ListItem(name, kind, onView) && !onView {
			p.send(app.Show{Entry: row.entry, Asset: row.asset.ID})
		}
		p.ui.Mark("asset " + row.asset.ID)
	}
	p.assetMenu(row.entry, row.asset)
}

// drawHeading names a file, and tells of the packages and archives in it that have problems.
func (p *libraryPanel) drawHeading(entry *library.Entry) {
	name, problems := widgets.ElideStart(entry.Name(), imgui.ContentRegionAvail().X), entry.Catalog.Diagnostics
	if len(problems) == 0 {
		p.ui.Muted(name)
		return
	}
	p.ui.Colored(widgets.WaitingColor, name)
	p.ui.Tooltip(listProblems(problems))
}

// listProblems has a paragraph for each of the first few.
func listProblems(problems []scene.Diagnostic) string {
	const most = 5
	var paragraphs []string
	for _, d := range problems[:min(len(problems), most)] {
		paragraphs = append(paragraphs, d.Message)
	}
	if len(problems) > most {
		paragraphs = append(paragraphs, fmt.Sprintf("And %d more, which plinth check lists.", len(problems)-most))
	}
	return strings.Join(paragraphs, "\n\n")
}
