package panels

import (
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

// slider reports a new value by sending the command for it.
func (p *lightsPanel) slider(label, tip, format string, value, least, most float32, command func(float32) world.Command) {
	p.ui.Field(label)
	if p.ui.Slider("##"+label, &value, least, most, format, imgui.SliderFlagsAlwaysClamp) {
		p.sendWorld(command(value))
	}
	p.ui.Mark(label)
	p.ui.Tooltip(tip)
}

func (p *lightsPanel) drawEnvironment() {
	view := &p.world.View
	var names []string
	for _, choice := range world.Environments {
		names = append(names, choice.Name)
	}
	current := scene.None
	if panorama := view.Environment.Panorama; panorama != nil {
		if !slices.Contains(names, panorama.Name) {
			names = append(names, panorama.Name)
		}
		current = slices.Index(names, panorama.Name)
	}
	p.ui.Field("Environment")
	chosen, changed := p.ui.Combo("##environment", len(names), current, func(i int) string { return widgets.Capitalize(names[i]) })
	if changed && chosen < len(world.Environments) {
		p.sendWorld(world.SetPanorama{Panorama: world.Environments[chosen].Value()})
	}
	p.ui.Mark("environment")
	p.ui.Tooltip("The light from all around. Drop a .hdr file on the window to use your own.")
	p.slider("Rotation", "Turn the environment", "%.0f°", view.Environment.Rotation, -180, 180,
		func(degrees float32) world.Command { return world.TurnEnvironment{Degrees: degrees} })

	shown := view.Background.Kind == scene.EnvironmentBackground
	if imgui.Checkbox("Show it as the background", &shown) {
		var background scene.Background
		if shown {
			background.Kind = scene.EnvironmentBackground
		}
		p.sendWorld(world.SetBackground{Background: background})
	}
	p.ui.Mark("show environment")
	if shown {
		p.slider("Blur", "Blur the background", "%.2f", view.Environment.Blur, 0, 1,
			func(blur float32) world.Command { return world.BlurEnvironment{Blur: blur} })
	}
}

var toneMapTitles = [...]string{scene.NeutralToneMap: "Neutral", scene.ACESToneMap: "ACES", scene.AgXToneMap: "AgX", scene.NoToneMap: "None"}

func (p *lightsPanel) drawPicture() {
	view := &p.world.View
	p.ui.Field("Tone map")
	if chosen, changed := p.ui.Combo("##tone map", len(toneMapTitles), int(view.ToneMap), func(i int) string { return toneMapTitles[i] }); changed {
		p.sendWorld(world.SetToneMap{ToneMap: scene.ToneMap(chosen)})
	}
	p.ui.Mark("tone map")
	p.slider("Exposure", "Each stop doubles the light", "%+.1f stops", view.Exposure, -6, 6,
		func(stops float32) world.Command { return world.SetExposure{Stops: stops} })
	p.slider("Bloom", "Spread what is brighter than white", "%.2f", view.Bloom, 0, 1,
		func(strength float32) world.Command { return world.SetBloom{Strength: strength} })

	p.ui.Field("Quality")
	if chosen, changed := p.ui.Segmented("quality", int(view.Quality), "Draft", "Normal", "High"); changed {
		p.sendWorld(world.SetQuality{Quality: scene.Quality(chosen)})
	}
	refines := world.Refines(p.world)
	imgui.BeginDisabledV(view.Quality != scene.NormalQuality)
	if imgui.Checkbox("Refine at rest", &refines) {
		p.sendWorld(world.SetRefining{On: refines})
	}
	imgui.EndDisabled()
	p.ui.Mark("refine")
	p.ui.Tooltip("Take a still view on to high quality: soft shadows, light in creases and smooth edges")
}
