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
	"plinth/ui/internal/app"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

// The exportDialog writes the model in another format. It keeps its choices from one export to the next.
type exportDialog struct {
	*shared
	files *fileDialog

	open   bool
	target int
	bake   bool
	factor float32 // for every length
	rate   int32   // 0 for each clip's own
}

var targetHints = map[string]string{
	".glb":     "Skins, morphs, clips, textures and states, in one file.",
	".pack":    "An MD5 model with its textures and its states, ready for the game.",
	".dmf":     "Meshes and bones, with no clips. A DMF keeps all that it has.",
	".md5mesh": "A skeleton and its meshes, with a file for each clip.",
	".iqm":     "A skeleton, its meshes and its clips in one file, with a texture for each mesh.",
	".md3":     "Clips as vertex frames, with tags.",
	".md2":     "Clips as vertex frames, on one mesh with one texture.",
	".obj":     "Static meshes, with materials and textures.",
	".stl":     "Static triangles.",
	".json":    "Only the states, for an engine of your own.",
	".mjs":     "A module that plays the states on three.js. It goes with a GLB.",
}

func (p *exportDialog) show() {
	p.open = true
	p.factor = cmp.Or(p.factor, 1)
}

func (p *exportDialog) draw() {
	targets := slices.Concat(format.Targets(), format.StateTargets())
	p.dialog("Export", p.open && p.instance != nil, 420, func() {
		for i, target := range targets {
			if imgui.RadioButtonBool(target.Title+" ("+target.Extension+")", i == p.target) {
				p.target = i
			}
			p.ui.Mark("target " + target.Extension)
		}
		imgui.Separator()
		p.ui.Wrapped(widgets.MutedColor, targetHints[targets[p.target].Extension])
		imgui.Checkbox("Only the pose on view, as static meshes", &p.bake)
		p.ui.Tooltip("Leave out the bones and the clips")
		p.ui.Mark("bake")
		if p.bake && p.world.Clock.Playing { // or the pose would pass while a name is chosen
			p.sendWorld(world.SetPlaying{})
		}
		p.ui.Field("Scale")
		imgui.DragFloatV("##scale", &p.factor, 0.05, 1e-6, 1e6, "%g", imgui.SliderFlagsAlwaysClamp)
		p.ui.Tooltip("Multiply every length. Drag, or click to type.")
		if slices.Contains([]string{".pack", ".md5mesh", ".md3", ".md2"}, targets[p.target].Extension) && !p.bake {
			p.ui.Field("Rate")
			imgui.DragIntV("##rate", &p.rate, 0.2, 0, 120, map[bool]string{true: "Automatic", false: "%d frames a second"}[p.rate == 0], imgui.SliderFlagsAlwaysClamp)
			p.ui.Mark("export rate")
			p.ui.Tooltip("Fewer frames make a smaller file. Automatic is each clip's own, or 10 for MD2.")
		}
		if p.ui.Button("Export…", "", true) || widgets.Confirmed() {
			p.open = false
			p.askForPath(targets[p.target])
		}
		if p.ui.CancelButton() {
			p.open = false
		}
	})
	p.drawProgress()
}

func (p *exportDialog) askForPath(target format.Target) {
	stem := strings.TrimSuffix(p.instance.Model.Name, filepath.Ext(p.instance.Model.Name))
	id := p.instance.Model.AssetID
	if p.instance.Model.Game != nil {
		stem = id[strings.LastIndexByte(id, '.')+1:]
	}
	if target.Extension == ".pack" { // the game wants a dot in it, and takes what follows _ as a version
		stem = "org.example." + strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(stem))
	}
	name := stem + target.Extension
	if strings.EqualFold(name, p.source.Name()) {
		name = stem + "-export" + target.Extension
	} else if home, err := os.UserHomeDir(); err == nil && p.source.Entry.Path == "" { // the demo
		name = filepath.Join(home, name)
	}
	export := app.ExportModel{Bake: p.bake, Scale: p.factor, FrameRate: float64(p.rate)}
	p.files.askForName("Export as "+target.Extension, name, func(path string) {
		if _, err := format.TargetFor(path); err != nil { // it has a dot, but no extension
			path += target.Extension
		} else {
			export.Replace = []string{path} // the dialog has asked
		}
		export.Name = path
		p.send(export)
	})
}

func (p *exportDialog) drawProgress() {
	e := p.app.Export
	p.dialog("Exporting", e != nil && e.Saved == nil, 420, func() {
		p.ui.Wrapped(widgets.TextColor, "Writing "+filepath.Base(e.Name)+"…")
		if p.ui.Button("Cancel", "", true) || imgui.IsKeyPressedBool(imgui.KeyEscape) {
			p.send(app.EndExport{})
		}
	})
	p.dialog("Exported", e != nil && e.Saved != nil, 520, func() {
		written := "Wrote " + e.Name
		if beside := len(e.Saved.Files) - 1; beside > 0 {
			written += fmt.Sprintf(", and %d more beside it", beside)
		}
		p.ui.Wrapped(widgets.TextColor, written+".")
		for _, loss := range e.Saved.Losses {
			imgui.Spacing()
			p.ui.Wrapped(widgets.WaitingColor, widgets.Capitalize(strings.ReplaceAll(loss, "--scale", "the Scale field"))+".")
		}
		imgui.Spacing()
		if p.ui.Button("Close", "", true) || widgets.Confirmed() || imgui.IsKeyPressedBool(imgui.KeyEscape) {
			p.send(app.EndExport{})
		}
	})
}
