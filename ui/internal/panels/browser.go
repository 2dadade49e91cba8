package panels

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/format"
	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/library"
	"plinth/ui/internal/panels/widgets"
)

// manyAssets is how many an archive or a package needs to open in the browser. The library's list serves for fewer.
const manyAssets = 8

// The browser is the Browse workspace. It takes the place of all the panels, and shows the library as a grid of thumbnails.
type browser struct {
	*shared
	files *fileDialog
	open  bool
	// uninvited is the file that it has opened for by itself, until the first model of that has come.
	uninvited *library.Entry
	// closeAt, after a click, is when a second one can no longer follow. That would else land on a panel.
	closeAt time.Time
	known   []*library.Entry

	search string
	grid   tileGrid
}

func newBrowser(ctx *shared, files *fileDialog) *browser {
	return &browser{shared: ctx, files: files, grid: tileGrid{shared: ctx, folded: map[string]bool{}}}
}

func (p *browser) toggleAction() action {
	return action{
		name: "Browse by picture", tip: "Thumbnails of all that is open, with a search", keyName: "Ctrl+B", keys: control(imgui.KeyB),
		checked: p.open, disabled: len(p.app.Library.Entries) == 0, run: func() {
			if p.open {
				p.close()
			} else {
				p.show()
			}
		},
	}
}

func (p *browser) show() {
	p.open, p.closeAt = true, time.Time{}
	if p.instance != nil {
		p.grid.moveTo(p.app.Library.Index().Find(p.source.Entry, p.source.Asset.ID))
	}
}

func (p *browser) close() { p.open, p.uninvited = false, nil }

// followLibrary opens the browser for a collection that has just been opened, and closes it for anything else.
func (p *browser) followLibrary() {
	entries := p.app.Library.Entries
	if !slices.Equal(p.known, entries) {
		for _, entry := range entries {
			isNew := !slices.ContainsFunc(p.known, func(other *library.Entry) bool { return other.Path == entry.Path })
			if isNew && len(entry.Catalog.Assets) > 0 {
				p.greet(entry)
			}
		}
		p.known = slices.Clone(entries)
	}
	if p.uninvited != nil && p.source != nil && p.source.Entry == p.uninvited {
		named := p.source.Asset != p.uninvited.Catalog.Assets[0] // as by --asset
		p.open, p.uninvited = p.open && !named, nil
	}
	if len(entries) == 0 {
		p.close()
	}
}

// isCollection reports whether a file is one to choose from: a folder of loose models, or anything with many.
func isCollection(entry *library.Entry) bool {
	assets := entry.Catalog.Assets
	if len(assets) < 2 || assets[0].ID == entry.Catalog.Name { // the other assets of one model file are its scenes
		return false
	}
	info, err := os.Stat(entry.Path)
	loose := slices.ContainsFunc(assets, func(asset *format.Asset) bool { return asset.Package == "" })
	return len(assets) >= manyAssets || err == nil && info.IsDir() && loose
}

func (p *browser) greet(entry *library.Entry) {
	assets := entry.Catalog.Assets
	if !isCollection(entry) || p.app.Library.IsPreview(entry) {
		p.close()
		return
	}
	p.open, p.uninvited, p.closeAt, p.search = true, entry, time.Time{}, ""
	p.grid.moveTo(nil)
	if len(p.app.Library.Entries) > 1 {
		p.grid.moveTo(p.app.Library.Index().Find(entry, assets[0].ID))
	}
}

func (p *browser) draw() {
	main := imgui.MainViewport()
	imgui.SetNextWindowPos(main.WorkPos())
	imgui.SetNextWindowSize(main.WorkSize())
	imgui.PushStyleVarFloat(imgui.StyleVarWindowRounding, 0)
	const flags = imgui.WindowFlagsNoDecoration | imgui.WindowFlagsNoMove | imgui.WindowFlagsNoDocking | imgui.WindowFlagsNoSavedSettings
	shown := imgui.BeginV("Browser", nil, flags)
	imgui.PopStyleVar()
	defer imgui.End()
	if !shown {
		return
	}
	p.ui.MarkArea("browser", main.WorkPos(), main.WorkPos().Add(main.WorkSize()))
	hasKeys := !imgui.IsPopupOpenStrV("", imgui.PopupFlagsAnyPopup) && p.closeAt.IsZero()
	index := p.app.Library.Index()
	p.drawBar(index, hasKeys)
	messages := p.messages() // they go below the grid, so that no tile moves as they come and go
	chosen, how := p.grid.draw(index, p.search, -float32(len(messages))*imgui.TextLineHeightWithSpacing(), hasKeys)
	for _, m := range messages {
		p.ui.Colored(m.color, widgets.ElideEnd(m.text, imgui.ContentRegionAvail().X))
		p.ui.Mark(m.mark)
		p.ui.Tooltip(m.tip)
	}
	switch how {
	case byMenu:
		p.close()
	case byKey:
		p.choose(chosen)
		p.close()
	case byClick:
		if p.closeAt.IsZero() {
			p.choose(chosen)
			p.closeAt = time.Now().Add(time.Duration(float64(imgui.CurrentIO().MouseDoubleClickTime()) * float64(time.Second)))
		}
	}
	if !p.closeAt.IsZero() && time.Now().After(p.closeAt) && !imgui.IsAnyMouseDown() {
		p.close()
	}
}

// closing reports whether frames are needed for the browser to go.
func (p *browser) closing() bool { return p.open && !p.closeAt.IsZero() }

func (p *browser) choose(item *library.Item) {
	if _, loading := p.app.Library.Loading(); loading || !p.onView(item.Entry, item.Asset) {
		p.send(app.Show{Entry: item.Entry, Asset: item.Asset.ID})
		p.workspaces.expectModel()
	}
}

// drawBar keeps the keyboard in the search field, so that typing always searches.
func (p *browser) drawBar(index *library.Index, hasKeys bool) {
	if hasKeys && !imgui.IsAnyItemActive() && !imgui.IsAnyMouseDown() && !imgui.IsMouseReleased(imgui.MouseButtonLeft) {
		imgui.SetKeyboardFocusHere()
	}
	before := p.search
	imgui.SetNextItemWidth(min(p.ui.Units(340), imgui.ContentRegionAvail().X))
	p.ui.RequireGlyphs(p.search)
	imgui.InputTextWithHint("##search", "Search files, asset IDs and package titles", &p.search, 0, nil)
	p.ui.Mark("browser search")
	if hasKeys && imgui.IsKeyPressedBoolV(imgui.KeyEscape, false) {
		p.search = ""
		p.open = before != ""
	}
	widgets.Flow(widgets.ButtonWidth("By folder") + widgets.ButtonWidth("By package"))
	if by, changed := p.ui.Segmented("group", int(p.grid.grouping), "By folder", "By package"); changed {
		p.grid.grouping = library.Grouping(by)
	}
	label := "Fold all"
	if p.grid.allFolded() {
		label = "Unfold all"
	}
	widgets.Flow(widgets.ButtonWidth(label))
	if p.ui.Button(label, "", p.search == "") {
		p.grid.foldAll(!p.grid.allFolded())
	}
	const openFolder = "Open a folder…"
	widgets.Flow(widgets.ButtonWidth(openFolder))
	if p.ui.Button(openFolder, "Add its models to these", true) {
		p.files.openFolder()
	}
	count := widgets.FormatCount(len(index.Items))
	if p.search != "" {
		count = widgets.FormatCount(p.grid.matches) + " of " + count
	}
	count = "Assets: " + count
	widgets.Flow(widgets.TextWidth(count))
	imgui.AlignTextToFramePadding()
	p.ui.Muted(count)

	const back = "Back to the model"
	widgets.Flow(widgets.ButtonWidth(back))
	imgui.SetCursorPosX(imgui.CursorPosX() + max(0, imgui.ContentRegionAvail().X-widgets.ButtonWidth(back)))
	if p.ui.Button(back, widgets.KeyNames("Esc or Ctrl+B"), true) {
		p.close()
	}
}

type browserMessage struct {
	color           imgui.Vec4
	mark, text, tip string
}

// messages tell what the hidden viewport would, and of the packages and archives that have no tile.
func (p *browser) messages() (lines []browserMessage) {
	line := func(color imgui.Vec4, mark, text, tip string) {
		lines = append(lines, browserMessage{color, mark, text, tip})
	}
	var problems []scene.Diagnostic
	for _, entry := range p.app.Library.Entries {
		problems = append(problems, entry.Catalog.Diagnostics...)
	}
	if len(problems) > 0 {
		text := fmt.Sprintf("Problems in packages and archives (%d): %s", len(problems), problems[0].Message)
		line(widgets.WaitingColor, "collection problems", text, listProblems(problems))
	}
	if len(p.app.Failures) > 0 {
		text := p.app.Failures[0].Error()
		line(widgets.ErrorColor, "failure", text, text)
	}
	if time.Now().After(p.toast.expires) {
		p.toast.text = ""
	} else if p.toast.text != "" {
		line(widgets.TextColor, "notice", p.toast.text, p.toast.text)
	}
	return lines
}
