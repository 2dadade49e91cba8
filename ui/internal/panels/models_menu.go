package panels

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/format"
	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/arrangement"
	"plinth/ui/internal/library"
	"plinth/ui/internal/world"
)

// addToViewActions are for the menu of an asset in the library. With no asset, they take the file's first.
func (p *shared) addToViewActions(entry *library.Entry, asset *format.Asset) []action {
	model := app.ModelRef{Path: entry.Path}
	if asset != nil {
		model.Asset = asset.ID
	}
	unusable := p.instance == nil || len(entry.Catalog.Assets) == 0
	return []action{
		{name: "Add to the view", tip: "Stand it beside what is on view", disabled: unusable, run: p.sends(app.AddToView{Models: []app.ModelRef{model}})},
		{name: "Compare with the model on view", tip: "Take it as the later version", disabled: unusable, run: p.sends(app.CompareWith{Model: model})},
	}
}

func overlayAction(ctx *shared, name, tip string, overlay scene.Overlays) action {
	shown := ctx.world.View.Show
	return action{name: name, tip: tip, checked: shown&overlay != 0, disabled: ctx.instance == nil, run: ctx.sendsWorld(world.SetOverlays{Show: shown ^ overlay})}
}

func figureAction(ctx *shared) action {
	return overlayAction(ctx, "Human figure", "Stand a figure of 1.8 m beside the models", scene.HumanFigure)
}

func heightScaleAction(ctx *shared) action {
	return overlayAction(ctx, "Height scale", "Draw a line at each round height", scene.HeightScale)
}

func addModelAction(ctx *shared, files *fileDialog) action {
	add := func(path string) { ctx.send(app.AddToView{Models: []app.ModelRef{{Path: path}}}) }
	return action{
		name: "Add a model to the view…", tip: "So does a drop with Shift held, or a right-click in the library", keyName: "Ctrl+Shift+O",
		keys: chords(imgui.ModCtrl|imgui.ModShift, imgui.KeyO), run: func() { files.askForFile("Add a model to the view", add) },
	}
}

func compareWithAction(ctx *shared, files *fileDialog) action {
	compare := func(path string) { ctx.send(app.CompareWith{Model: app.ModelRef{Path: path}}) }
	return action{
		name: "Compare with a later version…", tip: "List what has changed, and show it on the model", disabled: ctx.instance == nil,
		run: func() { files.askForFile("Choose the later version", compare) },
	}
}

func (p *menuBar) modelsMenu() menu {
	empty, alone := p.instance == nil, len(p.world.Instances) < 2
	save := func(name string) { p.send(app.SaveArrangement{Name: name}) }
	return menu{"Models", [][]action{{
		addModelAction(p.shared, p.files), compareWithAction(p.shared, p.files),
		{name: "Remove this model from the view", disabled: alone, run: func() { p.send(app.RemoveFromView{ID: p.instance.ID}) }},
	}, {
		{name: "Line the models up", disabled: alone, run: p.sendsWorld(world.LineUp{})},
		figureAction(p.shared), heightScaleAction(p.shared),
	}, {
		{
			name: "Save the arrangement…", tip: "Which models stand where, and what they play. It opens like a model.", disabled: empty,
			run: func() { p.files.askForName("Save the arrangement", "arrangement"+arrangement.Extension, save) },
		},
		{name: "Bring back the last arrangement", disabled: p.app.SetAside == nil, run: p.sends(app.BringBack{})},
	}}}
}

// DropBeside takes files that were let go with Shift held, and adds each to the view.
func (p *Panels) DropBeside(paths []string) {
	var add app.AddToView
	for _, path := range paths {
		if arrangement.Recognizes(path) {
			p.ctx.send(app.Open{Paths: []string{path}})
		} else if !format.IsImage(path) {
			add.Models = append(add.Models, app.ModelRef{Path: path})
		}
	}
	if len(add.Models) > 0 {
		p.ctx.send(add)
	}
}
