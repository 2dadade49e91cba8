package panels

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/format"
	"plinth/ui/internal/app"
	"plinth/ui/internal/arrangement"
	"plinth/ui/internal/capture"
	"plinth/ui/internal/desktop"
	"plinth/ui/internal/panels/widgets"
)

// The fileDialog asks for a path, through the system's dialog or with its own.
type fileDialog struct {
	*shared
	fileRequest
	open, appearing bool
	refocus         bool // the path, which Enter has left for a folder
	system          systemDialog

	folder    string
	typed     string
	names     []folderEntry
	problem   string
	replacing string // the file that the user is being asked about
}

type fileRequest struct {
	title string
	// suggested is the name of a file to write. It is empty when one is to be read.
	suggested string
	onChosen  func(path string)
}

func (p *fileDialog) openModel() { p.askForFile("Open a model, a folder or a package", p.sendOpen) }

func (p *fileDialog) openFolder() {
	p.ask(fileRequest{title: "Open a folder of models", onChosen: p.sendOpen}, desktop.ReadFolder, p.modelFolder())
}

func (p *fileDialog) sendOpen(path string) { p.send(app.Open{Paths: []string{path}}) }

func (p *fileDialog) draw() {
	p.awaitSystemDialog()
	p.drawBuiltIn()
}

type folderEntry struct {
	name   string
	folder bool
}

// modelFolder returns the one that dialogs begin in.
func (p *fileDialog) modelFolder() string {
	if p.instance != nil && p.source.Entry.Path != "" {
		if file, onDisk := p.source.Asset.File(); onDisk {
			return filepath.Dir(file)
		}
		return filepath.Dir(p.source.Entry.Path)
	}
	if p.folder == "" && len(p.host.Recent) > 0 {
		return filepath.Dir(p.host.Recent[0])
	}
	return cmp.Or(p.folder, ".")
}

// askForFile lets the user choose a model to read.
func (p *fileDialog) askForFile(title string, onChosen func(path string)) {
	p.ask(fileRequest{title: title, onChosen: onChosen}, desktop.ReadFile, p.modelFolder())
}

// askForName lets the user name a file to write, and asks before one is replaced. A name with no extension gets that
// of the suggested one, which lies by the model unless it says where.
func (p *fileDialog) askForName(title, suggested string, onChosen func(path string)) {
	folder := filepath.Dir(suggested)
	if filepath.Base(suggested) == suggested {
		folder = p.modelFolder()
	}
	p.ask(fileRequest{title: title, suggested: filepath.Base(suggested), onChosen: onChosen}, desktop.WriteFile, folder)
}

func (p *fileDialog) show() {
	p.open = true
	p.appearing = true
}

func (p *fileDialog) lists(name string) bool {
	if p.suggested != "" {
		return strings.EqualFold(filepath.Ext(name), filepath.Ext(p.suggested))
	}
	return format.Recognizes(name) || arrangement.Recognizes(name)
}

// reaches reports whether an absolute path lies within the host's DialogRoot, if it has one.
func (p *fileDialog) reaches(path string) bool {
	if p.host.DialogRoot == "" {
		return true
	}
	relative, err := filepath.Rel(p.host.DialogRoot, path)
	return err == nil && filepath.IsLocal(relative)
}

// enter lists a folder's folders, and then the files of the wanted kind.
func (p *fileDialog) enter(folder string) {
	if absolute, err := filepath.Abs(folder); err == nil {
		folder = absolute
	}
	if !p.reaches(folder) {
		folder = p.host.DialogRoot
	}
	entries, err := os.ReadDir(folder)
	p.problem = ""
	if err != nil {
		p.problem = err.Error()
	}
	p.folder = folder
	p.typed = filepath.Join(folder, p.suggested)
	var folders, files []folderEntry
	for _, entry := range entries {
		info, err := os.Stat(filepath.Join(folder, entry.Name()))
		switch {
		case err != nil || strings.HasPrefix(entry.Name(), "."):
		case info.IsDir():
			folders = append(folders, folderEntry{entry.Name(), true})
		case p.lists(entry.Name()):
			files = append(files, folderEntry{entry.Name(), false})
		}
	}
	p.names = slices.Concat([]folderEntry{{"..", true}}, folders, files)
}

func (p *fileDialog) drawBuiltIn() {
	title := p.title + "###picker"
	if p.appearing && p.open {
		imgui.OpenPopupStr(title)
		room := imgui.MainViewport().Size()
		imgui.SetNextWindowSize(imgui.Vec2{X: min(p.ui.Units(640), 0.9*room.X), Y: min(p.ui.Units(480), 0.9*room.Y)})
		imgui.SetNextWindowPosV(imgui.MainViewport().Center(), imgui.CondAlways, imgui.Vec2{X: 0.5, Y: 0.5})
	}
	if !widgets.BeginDialog(title, &p.open, 0) {
		return
	}
	defer imgui.EndPopup()
	if p.appearing || p.refocus && !imgui.IsKeyDown(imgui.KeyEnter) && !imgui.IsKeyDown(imgui.KeyKeypadEnter) {
		p.appearing = false
		p.refocus = false
		imgui.SetKeyboardFocusHere()
	}
	imgui.SetNextItemWidth(-1)
	p.ui.RequireGlyphs(p.typed)
	if imgui.InputTextWithHint("##path", "Path", &p.typed, imgui.InputTextFlagsEnterReturnsTrue|imgui.InputTextFlagsAutoSelectAll, nil) {
		p.pick(p.typed, !p.offersListedFolder())
		p.refocus = p.replacing != p.typed
	}
	p.ui.Mark("path")
	if imgui.BeginChildStrV("names", imgui.Vec2{Y: -imgui.FrameHeightWithSpacing()}, imgui.ChildFlagsBorders, 0) {
		names := p.names // entering a folder replaces the list
		p.ui.Rows(len(names), func(i int) { p.drawEntry(names[i]) })
	}
	imgui.EndChild()
	p.drawButtons()
	if !p.open {
		imgui.CloseCurrentPopup()
	}
}

func (p *fileDialog) offersListedFolder() bool { return p.suggested == "" && p.typed == p.folder }

func (p *fileDialog) drawButtons() {
	label := "Open"
	tip := "A folder opens as all the models and packages in it."
	note := p.problem
	color := widgets.ErrorColor
	switch {
	case p.replacing == p.typed && p.typed != "":
		label = "Replace"
		tip = ""
		note = filepath.Base(p.typed) + " exists. Replace it?"
		color = widgets.WaitingColor
	case p.suggested != "":
		label = "Write"
		tip = ""
	case p.offersListedFolder():
		label = "Open this folder"
	}
	if p.ui.Button(label, tip, p.typed != "") {
		p.pick(p.typed, p.suggested != "")
	}
	if p.ui.CancelButton() {
		p.open = false
	}
	imgui.SameLine()
	p.ui.Colored(color, note)
}

func (p *fileDialog) drawEntry(n folderEntry) {
	path := filepath.Join(p.folder, n.name)
	detail := ""
	if n.folder {
		detail = "folder"
	}
	if p.ui.ListItem(n.name, detail, path == p.typed) {
		p.typed = path
		if imgui.IsMouseDoubleClicked(imgui.MouseButtonLeft) {
			p.pick(path, true)
		}
	}
}

// pick takes a path, or if it may, enters a plain folder.
func (p *fileDialog) pick(path string, mayEnter bool) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(p.folder, path)
	}
	if !p.reaches(path) {
		p.problem = "That is outside " + p.host.DialogRoot
		return
	}
	if info, err := os.Stat(path); mayEnter && err == nil && info.IsDir() && (p.suggested != "" || !format.Recognizes(path)) {
		p.enter(path)
		return
	}
	if p.suggested != "" {
		if filepath.Ext(path) == "" {
			path += filepath.Ext(p.suggested)
		}
		if _, err := os.Lstat(capture.FrameName(path, 0)); err == nil && p.replacing != path {
			p.typed = path
			p.replacing = path
			return
		}
	}
	p.open = false
	p.onChosen(path)
}
