package panels

import (
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/viewer"
)

// choicesOf makes an action for each value of a setting.
func choicesOf[T comparable](ctx *shared, choices []viewer.Choice[T], current T, set func(T) viewer.Command) (actions []action) {
	for _, choice := range choices {
		actions = append(actions, action{name: widgets.Capitalize(choice.Name), checked: choice.Value == current, run: ctx.sends(set(choice.Value))})
	}
	return actions
}

// titleOf turns a flag's value into a menu's words.
func titleOf(choice string) string {
	if title, special := map[string]string{
		"uv": "UV checker", "vertex-colors": "Vertex colours", "weights": "Bone weights", "bones": "Bone colours", "flex": "Flex weights",
		"shapes": "Collision shapes", "culling": "Culling bound", "cylinder": "Thing's cylinder", "guides": "Weapon guides",
	}[choice]; special {
		return title
	}
	return widgets.Capitalize(strings.ReplaceAll(choice, "-", " "))
}

func viewpointActions(ctx *shared) []action {
	camera := ctx.viewer.View.Camera
	actions := choicesOf(ctx, viewer.Viewpoints, viewer.Viewpoint{Yaw: camera.Yaw, Pitch: camera.Pitch},
		func(v viewer.Viewpoint) viewer.Command { return viewer.LookFrom{Viewpoint: v} })
	for _, blender := range []struct {
		viewpoint viewer.Viewpoint
		name      string
		keys      []imgui.Key
	}{
		{viewer.Front, "1", []imgui.Key{imgui.Key1, imgui.KeyKeypad1}},
		{viewer.Right, "3", []imgui.Key{imgui.Key3, imgui.KeyKeypad3}},
		{viewer.Top, "7", []imgui.Key{imgui.Key7, imgui.KeyKeypad7}},
	} {
		for i, choice := range viewer.Viewpoints {
			switch choice.Value {
			case blender.viewpoint:
				actions[i].keyName = blender.name
				actions[i].keys = plain(blender.keys...)
			case blender.viewpoint.Opposite():
				actions[i].keyName = "Ctrl+" + blender.name
				actions[i].keys = control(blender.keys...)
			}
		}
	}
	if s := ctx.subject; s != nil && s.Model.Game != nil && s.Model.Game.Weapon {
		for i := range actions {
			actions[i].checked = actions[i].checked && !camera.FirstPerson
		}
		actions = append(actions, action{
			name: "First person", keyName: "0", keys: plain(imgui.Key0, imgui.KeyKeypad0), checked: camera.FirstPerson, run: ctx.sends(viewer.LookFirstPerson{}),
		})
	}
	return actions
}

// shadingActions greys out those that the model has nothing for, unless they are on.
func shadingActions(ctx *shared) (actions []action) {
	current := ctx.viewer.View.Shading
	has := &ctx.info.has
	for _, choice := range viewer.Shadings {
		a := action{
			name: titleOf(choice.Name), checked: choice.Value == current, run: ctx.sends(viewer.SetShading{Shading: choice.Value}),
			separator: slices.Contains([]scene.Shading{scene.DiffuseMapShading, scene.VertexColorShading, scene.WeightShading}, choice.Value),
		}
		switch shading := choice.Value; {
		case a.checked:
		case shading >= scene.DiffuseMapShading && shading <= scene.LightMapShading:
			a.disabled = !has.maps[shading-scene.DiffuseMapShading]
		case shading == scene.VertexColorShading:
			a.disabled = !has.vertexColors
		case shading == scene.FlexShading:
			a.disabled = ctx.subject == nil || !ctx.subject.Flexes()
		case shading == scene.UVShading:
			a.disabled = has.uvSets == 0
		case shading == scene.WeightShading || shading == scene.BoneShading:
			a.disabled = ctx.subject == nil || len(ctx.subject.Model.Nodes) == 0
		}
		actions = append(actions, a)
	}
	return actions
}

// overlayActions leaves out those that the model has nothing for.
func overlayActions(ctx *shared) (actions []action) {
	var irrelevant scene.Overlays
	require := func(has bool, overlays scene.Overlays) {
		if !has {
			irrelevant |= overlays
		}
	}
	if ctx.subject != nil {
		m := ctx.subject.Model
		has := &ctx.info.has
		require(has.bones > 0, scene.Skeleton|scene.BoneNames|scene.BoneAxes|scene.BoneBoxes)
		require(m != ctx.subject.Source, scene.ControlNet)
		require(len(ctx.subject.Draft.Setup.Deformers.Splines) > 0, scene.Splines)
		require(ctx.subject.Flexes(), scene.Anchors)
		require(has.tags, scene.Tags)
		require(len(m.Shapes) > 0, scene.Shapes)
		require(m.DMF != nil, scene.CullingBound)
		require(m.Game != nil && m.Game.Timing != nil, scene.Cylinder)
		require(m.Game != nil && m.Game.Weapon, scene.Guides)
	}
	shown := ctx.viewer.View.Show
	separator := false
	for _, overlay := range viewer.Overlays {
		separator = separator || overlay.Value&(scene.Wireframe|scene.Skeleton|scene.Shapes) != 0
		if overlay.Value&irrelevant != 0 {
			continue
		}
		a := action{
			name: titleOf(overlay.Name), checked: shown&overlay.Value != 0, run: ctx.sends(viewer.SetOverlays{Show: shown ^ overlay.Value}),
			separator: separator, staysOpen: true,
		}
		separator = false
		switch overlay.Value {
		case scene.Wireframe:
			a.keyName = "W"
			a.keys = plain(imgui.KeyW)
		case scene.Skeleton:
			a.keyName = "B"
			a.keys = plain(imgui.KeyB)
		}
		actions = append(actions, a)
	}
	return actions
}

func switchOnionSkin(ctx *shared) {
	skin := viewer.UsualOnionSkin
	if ctx.viewer.Onion.Count > 0 {
		skin.Count = 0
	}
	ctx.send(viewer.SetOnionSkin{Skin: skin})
}
