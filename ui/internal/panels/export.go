package panels

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/format"
	"plinth/ui/internal/viewer"
)

// exportChoices are those of the dialog, which it keeps from one export to the next.
type exportChoices struct {
	open   bool
	target int
	bake   bool
	scale  float32
	rate   int32 // 0 for each clip's own
}

var targetHints = map[string]string{
	".glb":     "Skins, morphs, clips and textures, in one file.",
	".pack":    "An MD5 model with its textures and its states, ready for the game.",
	".dmf":     "Meshes and bones, with no clips. A DMF keeps all that it has.",
	".md5mesh": "A skeleton and its meshes, with a file for each clip.",
	".md3":     "Clips as vertex frames, with tags.",
	".md2":     "Clips as vertex frames, on one mesh with one texture.",
	".obj":     "Still meshes, with materials and textures.",
	".stl":     "Still triangles.",
}

func (p *Panels) openExport() { p.export.open, p.export.scale = true, cmp.Or(p.export.scale, 1) }

func (p *Panels) drawExport() {
	choices, targets := &p.export, format.Targets()
	p.dialog("Export", choices.open && p.subject != nil, 420, func() {
		for i, target := range targets {
			if imgui.RadioButtonBool(target.Title+" ("+target.Extension+")", i == choices.target) {
				choices.target = i
			}
			p.mark("target " + target.Extension)
		}
		imgui.Separator()
		p.wrapped(quietColor, targetHints[targets[choices.target].Extension])
		imgui.Checkbox("Only the pose on view, as still meshes", &choices.bake)
		p.tooltip("Leave out the bones and the clips")
		if p.mark("bake"); choices.bake && p.subject.Playing { // or the pose would pass while a name is chosen
			p.send(viewer.SetPlaying{})
		}
		p.field("Scale")
		imgui.DragFloatV("##scale", &choices.scale, 0.05, 1e-6, 1e6, "%g", imgui.SliderFlagsAlwaysClamp)
		p.tooltip("Multiply every length. Drag, or click to type.")
		if slices.Contains([]string{".pack", ".md5mesh", ".md3", ".md2"}, targets[choices.target].Extension) && !choices.bake {
			p.field("Rate")
			imgui.DragIntV("##rate", &choices.rate, 0.2, 0, 120, map[bool]string{true: "Automatic", false: "%d frames a second"}[choices.rate == 0], imgui.SliderFlagsAlwaysClamp)
			p.mark("export rate")
			p.tooltip("Fewer frames make a smaller file. Automatic is each clip's own, or 10 for MD2.")
		}
		if p.button("Export…", "", true) || confirmed() {
			choices.open = false
			p.askForExportName(targets[choices.target])
		}
		if p.cancelButton() {
			choices.open = false
		}
	})
	p.drawExporting()
}

func (p *Panels) askForExportName(target format.Target) {
	stem := strings.TrimSuffix(p.subject.Model.Name, filepath.Ext(p.subject.Model.Name))
	if id := p.subject.Model.AssetID; p.subject.Model.Game != nil {
		stem = id[strings.LastIndexByte(id, '.')+1:]
	}
	if target.Extension == ".pack" { // the game wants a dot in it, and takes what follows _ as a version
		stem = "org.example." + strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(stem))
	}
	name := stem + target.Extension
	if strings.EqualFold(name, filepath.Base(p.subject.Entry.Path)) {
		name = stem + "-export" + target.Extension
	} else if home, err := os.UserHomeDir(); err == nil && p.subject.Entry.Path == "" { // the demo
		name = filepath.Join(home, name)
	}
	export := viewer.Export{Bake: p.export.bake, Scale: p.export.scale, FrameRate: float64(p.export.rate)}
	p.askForName("Export as "+target.Extension, name, func(path string) {
		if _, err := format.TargetFor(path); err != nil { // it has a dot, but no extension
			path += target.Extension
		} else {
			export.Replace = []string{path} // the dialog has asked
		}
		export.Name = path
		p.send(export)
	})
}

func (p *Panels) drawExporting() {
	e := p.viewer.Exporting
	p.dialog("Exporting", e != nil && e.Saved == nil, 420, func() {
		if p.wrapped(textColor, "Writing "+filepath.Base(e.Name)+"…"); p.button("Cancel", "", true) || imgui.IsKeyPressedBool(imgui.KeyEscape) {
			p.send(viewer.EndExport{})
		}
	})
	p.dialog("Exported", e != nil && e.Saved != nil, 520, func() {
		written := "Wrote " + e.Name
		if beside := len(e.Saved.Files) - 1; beside > 0 {
			written += fmt.Sprintf(", and %d more beside it", beside)
		}
		p.wrapped(textColor, written+".")
		for _, loss := range e.Saved.Losses {
			imgui.Spacing()
			p.wrapped(waitingColor, capitalised(strings.ReplaceAll(loss, "--scale", "the Scale field"))+".")
		}
		if imgui.Spacing(); p.button("Close", "", true) || confirmed() || imgui.IsKeyPressedBool(imgui.KeyEscape) {
			p.send(viewer.EndExport{})
		}
	})
}
