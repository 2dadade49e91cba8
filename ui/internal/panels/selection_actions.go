package panels

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/ui/internal/app"
	"plinth/ui/internal/world"
)

func isolateAction(ctx *shared) action {
	in := ctx.instance
	isolated := in != nil && len(in.Selection.Isolated) > 0
	return action{
		name: "Isolate", keyName: "/", keys: plain(imgui.KeySlash, imgui.KeyKeypadDivide), checked: isolated,
		disabled: !isolated && (in == nil || len(ctx.info.active().meshes)+len(ctx.info.active().influences) == 0), run: ctx.sendsWorld(world.Isolate{On: !isolated}),
	}
}

// selectionActions are in the Select menu, and in that of a row of the outliner.
func selectionActions(ctx *shared) []action {
	in := ctx.instance
	nothing := in == nil || len(in.Selection.Items) == 0
	return []action{
		{name: "Frame the selection", keyName: ".", keys: plain(imgui.KeyPeriod, imgui.KeyKeypadDecimal), disabled: nothing, run: ctx.sendsWorld(world.FrameSelection{})},
		isolateAction(ctx),
		{name: "Hide or show", keyName: "H", keys: plain(imgui.KeyH), disabled: nothing || len(ctx.info.active().meshes) == 0, run: func() { toggleSelectedMeshes(ctx) }},
		{name: "Copy the name", disabled: nothing, run: func() { imgui.SetClipboardText(in.Items.Name(in.Selection.Active())) }},
	}
}

// toggleSelectedMeshes hides them or, if all are hidden, shows them.
func toggleSelectedMeshes(ctx *shared) {
	in := ctx.instance
	parts := in.PartsOf(in.Selection.Items...)
	show := app.ShowMeshes{On: true}
	for _, part := range parts {
		show.Meshes = append(show.Meshes, in.Model.Parts[part].Mesh)
		show.On = show.On && in.Materials.Hidden[part]
	}
	ctx.send(show)
}
