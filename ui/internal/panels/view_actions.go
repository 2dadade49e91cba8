package panels

import (
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

// choicesOf makes an action for each value of a setting.
func choicesOf[T comparable](ctx *shared, choices []world.Choice[T], current T, set func(T) world.Command) (actions []action) {
	for _, choice := range choices {
		actions = append(actions, action{name: widgets.Capitalize(choice.Name), checked: choice.Value == current, run: ctx.sendsWorld(set(choice.Value))})
	}
	return actions
}

// titleOf turns a flag's value into a menu's words.
func titleOf(choice string) string {
	if title, special := map[string]string{
		"uv": "UV checker", "vertex-colors": "Vertex colours", "weights": "Bone weights", "bones": "Bone colours", "flex": "Flex weights",
		"figure": "Human figure", "shapes": "Collision shapes", "culling": "Culling bound", "cylinder": "Thing's cylinder", "guides": "Weapon guides",
		"trails": "Motion trails",
	}[choice]; special {
		return title
	}
	return widgets.Capitalize(strings.ReplaceAll(choice, "-", " "))
}

func viewpointActions(ctx *shared) []action {
	camera := ctx.world.View.Camera
	actions := choicesOf(ctx, world.Viewpoints, world.Viewpoint{Yaw: camera.Yaw, Pitch: camera.Pitch},
		func(v world.Viewpoint) world.Command { return world.LookFrom{Viewpoint: v} })
	for _, blender := range []struct {
		viewpoint world.Viewpoint
		name      string
		keys      []imgui.Key
	}{
		{world.Front, "1", []imgui.Key{imgui.Key1, imgui.KeyKeypad1}},
		{world.Right, "3", []imgui.Key{imgui.Key3, imgui.KeyKeypad3}},
		{world.Top, "7", []imgui.Key{imgui.Key7, imgui.KeyKeypad7}},
	} {
		for i, choice := range world.Viewpoints {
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
	if in := ctx.instance; in != nil && in.Model.Game != nil && in.Model.Game.Weapon {
		for i := range actions {
			actions[i].checked = actions[i].checked && !camera.FirstPerson
		}
		actions = append(actions, action{
			name: "First person", keyName: "0", keys: plain(imgui.Key0, imgui.KeyKeypad0), checked: camera.FirstPerson, run: ctx.sendsWorld(world.LookFirstPerson{}),
		})
	}
	return actions
}

// shadingActions greys out those that the model has nothing for, unless they are on.
func shadingActions(ctx *shared) (actions []action) {
	current := ctx.world.View.Shading
	has := &ctx.info.has
	for _, choice := range world.Shadings {
		a := action{
			name: titleOf(choice.Name), checked: choice.Value == current, run: ctx.sendsWorld(world.SetShading{Shading: choice.Value}),
			separator: slices.Contains([]scene.Shading{scene.DiffuseMapShading, scene.VertexColorShading, scene.WeightShading}, choice.Value),
		}
		switch shading := choice.Value; {
		case shading >= scene.DiffuseMapShading && shading <= scene.LightMapShading:
			if names := has.maps[shading-scene.DiffuseMapShading]; names != nil {
				a.name = widgets.Capitalize(strings.Join(names, " or ")) + " map"
			} else {
				a.disabled = !a.checked
			}
		case a.checked:
		case shading == scene.DensityShading:
			a.disabled = has.maps[scene.DiffuseMap] == nil
		case shading == scene.VertexColorShading:
			a.disabled = !has.vertexColors
		case shading == scene.FlexShading:
			a.disabled = ctx.instance == nil || !ctx.instance.HasFlexes()
		case shading == scene.UVShading:
			a.disabled = has.uvSets == 0
		case shading == scene.WeightShading || shading == scene.BoneShading:
			a.disabled = ctx.instance == nil || len(ctx.instance.Model.Nodes) == 0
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
	if ctx.instance != nil {
		m := ctx.instance.Model
		has := &ctx.info.has
		require(has.bones > 0, scene.Skeleton|scene.BoneNames|scene.BoneAxes|scene.BoneBoxes)
		require(m != ctx.source.Source, scene.ControlNet)
		require(len(ctx.instance.Setup.Deformers.Splines) > 0, scene.Splines)
		require(ctx.instance.HasFlexes(), scene.Anchors)
		require(has.tags, scene.Tags)
		require(len(m.Clips) > 0, scene.Footprints|scene.Trails)
		require(len(m.Shapes)+len(m.Hitboxes) > 0, scene.Shapes)
		require(m.DMF != nil, scene.CullingBound)
		require(m.Game != nil && m.Game.Timing != nil, scene.Cylinder)
		require(m.Game != nil && m.Game.Weapon, scene.Guides)
	}
	shown := ctx.world.View.Show
	separator := false
	for _, overlay := range world.Overlays {
		separator = separator || overlay.Value&(scene.Wireframe|scene.Skeleton|scene.Shapes) != 0
		if overlay.Value&irrelevant != 0 {
			continue
		}
		a := action{
			name: titleOf(overlay.Name), checked: shown&overlay.Value != 0, run: ctx.sendsWorld(world.SetOverlays{Show: shown ^ overlay.Value}),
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
	skin := world.DefaultOnionSkin
	if ctx.world.Onion.Count > 0 {
		skin.Count = 0
	}
	ctx.sendWorld(world.SetOnionSkin{Skin: skin})
}
