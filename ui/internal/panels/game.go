package panels

import (
	"fmt"
	"path/filepath"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

const gameWindow = "Game"

// The gamePanel stands in for the game: the object that scripts ask about, the timing of states, and the map.
type gamePanel struct {
	*shared
	damage int32 // what the Damage button deals
}

func (p *gamePanel) draw() {
	game := p.instance.Model.Game
	if game == nil {
		return
	}
	p.window(gameWindow, func() {
		p.drawThing(game)
		if game.Weapon {
			p.ui.Heading("First person")
			p.ui.Fact("Field of view", fmt.Sprintf("%g° horizontal, at 16:9", game.FieldOfView))
			p.ui.Wrapped(widgets.MutedColor, "The blue guide is a screen of 16:9, and the amber one 4:3. Press 0 to come back to this view.")
		}
		p.drawTiming(game.Timing)
		if len(game.Reflections) > 0 {
			p.ui.Heading("Map")
			p.ui.Field("Reflection")
			name := func(i int) string { return game.Reflections[i].Name }
			if chosen, changed := p.ui.Combo("##reflection", len(game.Reflections), p.instance.Materials.Reflection, name); changed {
				p.sendWorld(world.SetReflection{Index: chosen})
			}
		}
	})
}

func (p *gamePanel) drawThing(game *scene.GameAsset) {
	thing := p.instance.Playback.Run.Thing()
	number := func(label string, value *float64, minimum float32) {
		p.ui.Field(label)
		if edited := float32(*value); imgui.DragFloatV("##"+label, &edited, 0.5, minimum, 1e6, "%.0f", imgui.SliderFlagsAlwaysClamp) {
			*value = float64(edited)
		}
	}
	number("Health", &thing.Health, -1e6)
	if !game.Weapon {
		number("Height", &thing.Height, 1)
		p.ui.Field("Momentum")
		imgui.DragFloat3V("##momentum", (*[3]float32)(&thing.Momentum), 0.1, -100, 100, "%.1f", imgui.SliderFlagsAlwaysClamp)
		p.ui.Tooltip("East, north and up. The thing faces south.")
		if imgui.Button("Damage") {
			p.sendWorld(world.SendInput{Input: anim.Damage{Points: float64(p.damage)}})
		}
		p.ui.Mark("damage")
		p.ui.Tooltip("Take this much off its health, and call its onDamage")
		p.ui.ValueColumn()
		imgui.SetNextItemWidth(-1)
		imgui.DragIntV("##points", &p.damage, 0.5, 0, 10000, "%d points", imgui.SliderFlagsAlwaysClamp)
		p.ui.Tooltip("How much the Damage button deals. Drag, or click to type.")
	}
	if thing != p.instance.Playback.Run.Thing() {
		p.sendWorld(world.SendInput{Input: anim.SetThing{Thing: thing}})
	}
}

func (p *gamePanel) drawTiming(timing *scene.Timing) {
	p.ui.Heading("Timing")
	if timing == nil {
		p.ui.Wrapped(widgets.MutedColor, "Drop the game's definitions here, such as libdoom.pk3 or a DED file, and states will run on as they do in the game.")
		return
	}
	if on := p.instance.Playback.Run.Timing() != nil; imgui.Checkbox("Run on to the next state", &on) {
		p.sendWorld(world.SetTimed{On: on})
	}
	p.ui.Tooltip("Follow the game's definitions: when a state's tics are over, enter its next state")
	p.ui.Fact("From", filepath.Base(timing.Source))
	if name := p.instance.Playback.Run.GameState(); name != "" {
		p.ui.Fact("State", name)
	}
	if timing.Height > 0 {
		p.ui.Fact("Size", fmt.Sprintf("%g high, %g in radius", timing.Height, timing.Radius))
	}
}
