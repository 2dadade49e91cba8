package panels

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/format"
	"plinth/ui/internal/capture"
	"plinth/ui/internal/desktop"
	"plinth/ui/internal/viewer"
)

// A picker is the built-in dialog for choosing a file.
type picker struct {
	open, appearing bool
	title           string
	// suggested is the name of a file to write. It is empty when one is to be read.
	suggested string
	take      func(path string)
	system    systemDialog

	folder    string
	typed     string
	names     []pickerName
	problem   string
	replacing string // the file that the artist is being asked about
}

type pickerName struct {
	name   string
	folder bool
}

// modelFolder returns the one that dialogs begin in.
func (p *Panels) modelFolder() string {
	if p.subject != nil && p.subject.Entry.Path != "" {
		return filepath.Dir(p.subject.Entry.Path)
	}
	if p.picker.folder == "" && len(p.Recent) > 0 {
		return filepath.Dir(p.Recent[0])
	}
	return cmp.Or(p.picker.folder, ".")
}

func (p *Panels) openPicker() {
	p.askForFile("Open a model, a folder or a package", func(path string) { p.send(viewer.Open{Paths: []string{path}}) })
}

// askForFile lets the artist choose a model to read.
func (p *Panels) askForFile(title string, take func(path string)) {
	p.ask(picker{title: title, take: take}, desktop.ReadFile, p.modelFolder())
}

// askForName lets the artist name a file to write, and asks before one is replaced. A name with no extension gets that
// of the suggested one, which lies by the model unless it says where.
func (p *Panels) askForName(title, suggested string, take func(path string)) {
	folder := filepath.Dir(suggested)
	if filepath.Base(suggested) == suggested {
		folder = p.modelFolder()
	}
	p.ask(picker{title: title, suggested: filepath.Base(suggested), take: take}, desktop.WriteFile, folder)
}

func (d *picker) show() { d.open, d.appearing = true, true }

func (d *picker) lists(name string) bool {
	if d.suggested != "" {
		return strings.EqualFold(filepath.Ext(name), filepath.Ext(d.suggested))
	}
	return format.Recognizes(name)
}

// enter lists a folder's folders, and then the files of the wanted kind.
func (d *picker) enter(folder string) {
	if absolute, err := filepath.Abs(folder); err == nil {
		folder = absolute
	}
	entries, err := os.ReadDir(folder)
	if d.problem = ""; err != nil {
		d.problem = err.Error()
	}
	d.folder, d.typed = folder, filepath.Join(folder, d.suggested)
	var folders, files []pickerName
	for _, entry := range entries {
		info, err := os.Stat(filepath.Join(folder, entry.Name()))
		switch {
		case err != nil || strings.HasPrefix(entry.Name(), "."):
		case info.IsDir():
			folders = append(folders, pickerName{entry.Name(), true})
		case d.lists(entry.Name()):
			files = append(files, pickerName{entry.Name(), false})
		}
	}
	d.names = slices.Concat([]pickerName{{"..", true}}, folders, files)
}

func (p *Panels) drawPicker() {
	d := &p.picker
	title := d.title + "###picker"
	if d.appearing && d.open {
		imgui.OpenPopupStr(title)
		room := imgui.MainViewport().Size()
		imgui.SetNextWindowSize(imgui.Vec2{X: min(p.units(640), 0.9*room.X), Y: min(p.units(480), 0.9*room.Y)})
		imgui.SetNextWindowPosV(imgui.MainViewport().Center(), imgui.CondAlways, imgui.Vec2{X: 0.5, Y: 0.5})
	}
	if !imgui.BeginPopupModalV(title, &d.open, 0) {
		return
	}
	defer imgui.EndPopup()
	if d.appearing {
		d.appearing = false
		imgui.SetKeyboardFocusHere()
	}
	imgui.SetNextItemWidth(-1)
	p.fonts.notice(d.typed)
	if imgui.InputTextWithHint("##path", "Path", &d.typed, imgui.InputTextFlagsEnterReturnsTrue|imgui.InputTextFlagsAutoSelectAll, nil) {
		d.pick(d.typed, true)
	}
	p.mark("path")
	if imgui.BeginChildStrV("names", imgui.Vec2{Y: -imgui.FrameHeightWithSpacing()}, imgui.ChildFlagsBorders, 0) {
		names := d.names // entering a folder replaces the list
		p.rows(len(names), func(i int) { p.drawPickerName(names[i]) })
	}
	imgui.EndChild()
	if p.drawPickerButtons(); !d.open {
		imgui.CloseCurrentPopup()
	}
}

func (p *Panels) drawPickerButtons() {
	d := &p.picker
	label, tip, note, color := "Open", "A folder opens as all the models and packages in it.", d.problem, errorColor
	if d.replacing == d.typed && d.typed != "" {
		label, tip, note, color = "Replace", "", filepath.Base(d.typed)+" exists. Replace it?", waitingColor
	} else if d.suggested != "" {
		label, tip = "Write", ""
	}
	if p.button(label, tip, d.typed != "") {
		d.pick(d.typed, d.suggested != "")
	}
	if p.cancelButton() {
		d.open = false
	}
	imgui.SameLine()
	p.colored(color, note)
}

func (p *Panels) drawPickerName(n pickerName) {
	d := &p.picker
	path, detail := filepath.Join(d.folder, n.name), ""
	if n.folder {
		detail = "folder"
	}
	if p.entry(n.name, detail, path == d.typed) {
		if d.typed = path; imgui.IsMouseDoubleClicked(imgui.MouseButtonLeft) {
			d.pick(path, true)
		}
	}
}

// pick takes a path, or if it may, enters a plain folder.
func (d *picker) pick(path string, mayEnter bool) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(d.folder, path)
	}
	if info, err := os.Stat(path); mayEnter && err == nil && info.IsDir() && (d.suggested != "" || !format.Recognizes(path)) {
		d.enter(path)
		return
	}
	if d.suggested != "" {
		if filepath.Ext(path) == "" {
			path += filepath.Ext(d.suggested)
		}
		if _, err := os.Lstat(capture.FrameName(path, 0)); err == nil && d.replacing != path {
			d.typed, d.replacing = path, path
			return
		}
	}
	d.open = false
	d.take(path)
}
