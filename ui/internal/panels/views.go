package panels

import (
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/viewer"
)

// titleOf turns a flag's value into a menu's words.
func titleOf(choice string) string {
	if title, special := map[string]string{
		"uv": "UV checker", "vertex-colors": "Vertex colours", "weights": "Bone weights", "bones": "Bone colours", "flex": "Flex weights",
		"shapes": "Collision shapes", "culling": "Culling bound", "cylinder": "Thing's cylinder", "guides": "Weapon guides",
	}[choice]; special {
		return title
	}
	return capitalised(strings.ReplaceAll(choice, "-", " "))
}

// shadingActions greys out those that the model has nothing for, unless they are on.
func (p *Panels) shadingActions() (actions []action) {
	current, has := p.viewer.View.Shading, &p.inspecting.has
	for _, choice := range viewer.Shadings {
		a := action{
			name: titleOf(choice.Name), checked: choice.Value == current, run: p.sends(viewer.SetShading{Shading: choice.Value}),
			parted: slices.Contains([]scene.Shading{scene.DiffuseMapShading, scene.VertexColorShading, scene.WeightShading}, choice.Value),
		}
		switch shading := choice.Value; {
		case a.checked:
		case shading >= scene.DiffuseMapShading && shading <= scene.LightMapShading:
			a.unavailable = !has.maps[shading-scene.DiffuseMapShading]
		case shading == scene.VertexColorShading:
			a.unavailable = !has.vertexColors
		case shading == scene.FlexShading:
			a.unavailable = p.subject == nil || !p.subject.Flexes()
		case shading == scene.UVShading:
			a.unavailable = has.uvSets == 0
		case shading == scene.WeightShading || shading == scene.BoneShading:
			a.unavailable = p.subject == nil || len(p.subject.Model.Nodes) == 0
		}
		actions = append(actions, a)
	}
	return actions
}

// overlayActions leaves out those that the model has nothing for.
func (p *Panels) overlayActions() (actions []action) {
	var pointless scene.Overlays
	without := func(has bool, overlays scene.Overlays) {
		if !has {
			pointless |= overlays
		}
	}
	if p.subject != nil {
		m, has := p.subject.Model, &p.inspecting.has
		without(has.bones > 0, scene.Skeleton|scene.BoneNames|scene.BoneAxes|scene.BoneBoxes)
		without(m != p.subject.Source, scene.ControlNet)
		without(len(p.subject.Draft.Setup.Deformers.Splines) > 0, scene.Splines)
		without(p.subject.Flexes(), scene.Anchors)
		without(has.tags, scene.Tags)
		without(len(m.Shapes) > 0, scene.Shapes)
		without(m.DMF != nil, scene.CullingBound)
		without(m.Game != nil && m.Game.Timing != nil, scene.Cylinder)
		without(m.Game != nil && m.Game.Weapon, scene.Guides)
	}
	shown, parted := p.viewer.View.Show, false
	for _, overlay := range viewer.Overlays {
		if parted = parted || overlay.Value&(scene.Wireframe|scene.Skeleton|scene.Shapes) != 0; overlay.Value&pointless != 0 {
			continue
		}
		a := action{
			name: titleOf(overlay.Name), checked: shown&overlay.Value != 0, run: p.sends(viewer.SetOverlays{Show: shown ^ overlay.Value}),
			parted: parted, staysOpen: true,
		}
		switch parted = false; overlay.Value {
		case scene.Wireframe:
			a.keyName, a.keys = "W", plain(imgui.KeyW)
		case scene.Skeleton:
			a.keyName, a.keys = "B", plain(imgui.KeyB)
		}
		actions = append(actions, a)
	}
	return actions
}

// drawLegend says, at the foot of the picture, what its colours mean and what it leaves out.
func (p *Panels) drawLegend(corner, size imgui.Vec2) {
	s, list := p.subject, imgui.WindowDrawList()
	padding, line := imgui.Vec2{X: p.units(9), Y: p.units(5)}, imgui.TextLineHeight()
	y := corner.Y + size.Y - p.units(14) - line
	plate := func(width float32) (at imgui.Vec2) {
		at = imgui.Vec2{X: corner.X + (size.X-width)/2, Y: y}
		list.AddRectFilledV(at.Sub(padding), at.Add(imgui.Vec2{X: width, Y: line}).Add(padding), imgui.ColorU32Vec4(faded(chromeColor, 0.75)), p.units(5), 0)
		y -= line + 3*padding.Y
		return at
	}
	say := func(color imgui.Vec4, text string) { p.paint(plate(widthOf(text)), color, text) }
	switch shading := p.viewer.View.Shading; {
	case shading == scene.WeightShading && len(s.Selected(viewer.NodeItem)) == 0:
		say(textColor, "Click a bone's colour to see its weights")
	case shading == scene.WeightShading, shading == scene.FlexShading:
		ramp, step, gap := []uint32{0x0000ff, 0x00ffff, 0x00ff00, 0xffff00, 0xff0000}, p.units(32), widthOf("0")+p.units(8)
		at := plate(4*step + 2*gap)
		p.paint(at, textColor, "0")
		p.paint(imgui.Vec2{X: at.X + gap + 4*step + p.units(8), Y: at.Y}, textColor, "1")
		for i := range 4 {
			from, to, left := imgui.ColorU32Vec4(rgb(ramp[i])), imgui.ColorU32Vec4(rgb(ramp[i+1])), at.X+gap+float32(i)*step
			list.AddRectFilledMultiColor(imgui.Vec2{X: left, Y: at.Y + 0.25*line}, imgui.Vec2{X: left + step, Y: at.Y + 0.75*line}, from, to, to, from)
		}
	case shading == scene.BackFaceShading:
		say(textColor, "Blue is the front of a face, and red its back")
	}
	if p.deforming.anchorOf != "" {
		say(waitingColor, "Click on the model to place the anchor. Esc gives up.")
	}
	if s.PosedByHand() > 0 && s.Active().Kind != viewer.NodeItem { // the inspector says so otherwise
		say(waitingColor, "Posed by hand. The Select menu resets it.")
	}
	if len(s.Isolated) > 0 {
		say(waitingColor, "Isolated. Press / to show all.")
	}
}
