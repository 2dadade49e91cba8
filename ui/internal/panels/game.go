package panels

import (
	"fmt"
	"path/filepath"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/viewer"
)

// drawGame has what stands in for the game: the object that scripts ask about, the timing of states, and the map.
func (p *Panels) drawGame() {
	game := p.subject.Model.Game
	if game == nil {
		return
	}
	p.panel(gameWindow, func() {
		p.drawThing(game)
		if game.Weapon {
			p.heading("First person")
			p.fact("Across", fmt.Sprintf("%g° at 16:9", game.FieldOfView))
			p.wrapped(quietColor, "The blue guide is a screen of 16:9, and the amber one 4:3. Press 0 to come back to this view.")
		}
		p.drawTiming(game.Timing)
		if len(game.Reflections) > 0 {
			p.heading("Map")
			p.field("Reflection")
			name := func(i int) string { return game.Reflections[i].Name }
			if chosen, changed := p.combo("##reflection", len(game.Reflections), p.subject.Materials.Reflection, name); changed {
				p.send(viewer.SetReflection{Index: chosen})
			}
		}
	})
}

func (p *Panels) drawThing(game *scene.GameAsset) {
	thing := p.subject.Run.Thing()
	number := func(label string, value *float64, least float32) {
		p.field(label)
		if edited := float32(*value); imgui.DragFloatV("##"+label, &edited, 0.5, least, 1e6, "%.0f", imgui.SliderFlagsAlwaysClamp) {
			*value = float64(edited)
		}
	}
	number("Health", &thing.Health, -1e6)
	if !game.Weapon {
		number("Height", &thing.Height, 1)
		p.field("Momentum")
		imgui.DragFloat3V("##momentum", (*[3]float32)(&thing.Momentum), 0.1, -100, 100, "%.1f", imgui.SliderFlagsAlwaysClamp)
		p.tooltip("East, north and up. The thing faces south.")
		if imgui.Button("Damage") {
			p.send(viewer.Send{Input: anim.Damage{Points: float64(p.damage)}})
		}
		p.mark("damage")
		p.tooltip("Take this much off its health, and call its onDamage")
		imgui.SameLineV(p.units(88), 0)
		imgui.SetNextItemWidth(-1)
		imgui.DragIntV("##points", &p.damage, 0.5, 0, 10000, "%d points", imgui.SliderFlagsAlwaysClamp)
		p.tooltip("How much the Damage button deals. Drag, or click to type.")
	}
	if thing != p.subject.Run.Thing() {
		p.send(viewer.Send{Input: anim.SetThing{Thing: thing}})
	}
}

func (p *Panels) drawTiming(timing *scene.Timing) {
	p.heading("Timing")
	if timing == nil {
		p.wrapped(quietColor, "Drop the game's definitions here, such as libdoom.pk3 or a DED file, and states will run on as they do in the game.")
		return
	}
	if on := p.subject.Run.Timing() != nil; imgui.Checkbox("Run on to the next state", &on) {
		p.send(viewer.SetTimed{On: on})
	}
	p.tooltip("Follow the game's definitions: when a state's tics are over, enter its next state")
	p.fact("From", filepath.Base(timing.Source))
	if name := p.subject.Run.GameState(); name != "" {
		p.fact("State", name)
	}
	if timing.Height > 0 {
		p.fact("Size", fmt.Sprintf("%g high, %g in radius", timing.Height, timing.Radius))
	}
}
