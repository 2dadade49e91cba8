package panels

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/ui/internal/viewer"
)

func isolateAction(ctx *shared) action {
	s := ctx.subject
	isolated := s != nil && len(s.Isolated) > 0
	return action{
		name: "Isolate", keyName: "/", keys: plain(imgui.KeySlash, imgui.KeyKeypadDivide), checked: isolated,
		disabled: !isolated && (s == nil || len(ctx.info.active().meshes)+len(ctx.info.active().influences) == 0), run: ctx.sends(viewer.Isolate{On: !isolated}),
	}
}

// selectionActions are in the Select menu, and in that of a row of the outliner.
func selectionActions(ctx *shared) []action {
	s := ctx.subject
	nothing := s == nil || len(s.Selection) == 0
	return []action{
		{name: "Frame the selection", keyName: ".", keys: plain(imgui.KeyPeriod, imgui.KeyKeypadDecimal), disabled: nothing, run: ctx.sends(viewer.FrameSelection{})},
		isolateAction(ctx),
		{name: "Hide or show", keyName: "H", keys: plain(imgui.KeyH), disabled: nothing || len(ctx.info.active().meshes) == 0, run: func() { toggleSelectedMeshes(ctx) }},
		{name: "Copy the name", disabled: nothing, run: func() { imgui.SetClipboardText(s.Name(s.Active())) }},
	}
}

// toggleSelectedMeshes hides them or, if all are hidden, shows them.
func toggleSelectedMeshes(ctx *shared) {
	s := ctx.subject
	parts := s.PartsOf(s.Selection...)
	show := viewer.ShowMeshes{On: true}
	for _, part := range parts {
		show.Meshes = append(show.Meshes, s.Model.Parts[part].Mesh)
		show.On = show.On && s.Materials.Hidden[part]
	}
	ctx.send(show)
}
