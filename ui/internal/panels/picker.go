package panels

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/format"
	"plinth/ui/internal/viewer"
)

const pickerTitle = "Open a model, a folder or a package"

// A picker is the built-in dialog for choosing a file.
type picker struct {
	open, appearing bool
	folder          string
	typed           string
	names           []pickerName
	problem         string
}

type pickerName struct {
	name   string
	folder bool
}

func (p *Panels) openPicker() {
	start := p.picker.folder
	if p.subject != nil && p.subject.Entry.Path != "" {
		start = filepath.Dir(p.subject.Entry.Path)
	}
	p.picker.open, p.picker.appearing = true, true
	p.picker.enter(cmp.Or(start, "."))
}

// enter lists a folder's folders, and then the files that may be models.
func (d *picker) enter(folder string) {
	if absolute, err := filepath.Abs(folder); err == nil {
		folder = absolute
	}
	entries, err := os.ReadDir(folder)
	if d.problem = ""; err != nil {
		d.problem = err.Error()
	}
	d.folder, d.typed = folder, folder
	var folders, files []pickerName
	for _, entry := range entries {
		info, err := os.Stat(filepath.Join(folder, entry.Name()))
		switch {
		case err != nil || strings.HasPrefix(entry.Name(), "."):
		case info.IsDir():
			folders = append(folders, pickerName{entry.Name(), true})
		case format.Recognizes(entry.Name()):
			files = append(files, pickerName{entry.Name(), false})
		}
	}
	d.names = slices.Concat([]pickerName{{"..", true}}, folders, files)
}

func (p *Panels) drawPicker() {
	d := &p.picker
	if d.appearing {
		imgui.OpenPopupStr(pickerTitle)
		room := imgui.MainViewport().Size()
		imgui.SetNextWindowSize(imgui.Vec2{X: min(p.units(640), 0.9*room.X), Y: min(p.units(480), 0.9*room.Y)})
		imgui.SetNextWindowPosV(imgui.MainViewport().Center(), imgui.CondAlways, imgui.Vec2{X: 0.5, Y: 0.5})
	}
	if !imgui.BeginPopupModalV(pickerTitle, &d.open, 0) {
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
		p.pick(d.typed)
	}
	p.mark("path")
	if imgui.BeginChildStrV("names", imgui.Vec2{Y: -imgui.FrameHeightWithSpacing()}, imgui.ChildFlagsBorders, 0) {
		names := d.names // entering a folder replaces the list
		p.rows(len(names), func(i int) { p.drawPickerName(names[i]) })
	}
	imgui.EndChild()
	if imgui.Button("Open") {
		p.send(viewer.Open{Paths: []string{d.typed}})
		d.open = false
	}
	p.tooltip("A folder opens as all the models and packages in it.")
	if imgui.SameLine(); imgui.Button("Cancel") || imgui.IsKeyPressedBool(imgui.KeyEscape) {
		d.open = false
	}
	imgui.SameLine()
	if p.colored(errorColor, d.problem); !d.open {
		imgui.CloseCurrentPopup()
	}
}

func (p *Panels) drawPickerName(n pickerName) {
	path, detail := filepath.Join(p.picker.folder, n.name), ""
	if n.folder {
		detail = "folder"
	}
	if p.entry(n.name, detail, path == p.picker.typed) {
		if p.picker.typed = path; imgui.IsMouseDoubleClicked(imgui.MouseButtonLeft) {
			p.pick(path)
		}
	}
}

// pick enters a plain folder, and opens anything else.
func (p *Panels) pick(path string) {
	if info, err := os.Stat(path); err == nil && info.IsDir() && !format.Recognizes(path) {
		p.picker.enter(path)
		return
	}
	p.send(viewer.Open{Paths: []string{path}})
	p.picker.open = false
}
