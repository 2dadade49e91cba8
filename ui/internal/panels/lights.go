package panels

import (
	"fmt"
	"math"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

const lightsWindow = "Lights"

// The lightsPanel edits the environment, the exposure, the lights and the fog.
type lightsPanel struct{ *shared }

func (p *lightsPanel) draw() {
	p.window(lightsWindow, func() {
		p.drawOwnLightsSwitch()
		lighting := p.world.ActiveView().Lighting // a copy, for the widgets to edit
		p.ui.Field("Preset")
		for _, preset := range world.Lightings {
			if p.ui.Toggle(widgets.Capitalize(preset.Name), lighting == preset.Value) {
				lighting = preset.Value
			}
			imgui.SameLine()
		}
		imgui.NewLine()
		p.views.drawRigs(&lighting)
		p.drawEnvironment()
		p.drawPicture()
		imgui.Separator()
		p.ui.Field("Ambient")
		imgui.ColorEdit3V("##ambient", (*[3]float32)(&lighting.Ambient), imgui.ColorEditFlagsNoInputs)
		p.ui.Tooltip("The colour and the strength of the environment's light")
		level := max(lighting.Ambient[0], lighting.Ambient[1], lighting.Ambient[2])
		imgui.SameLine()
		imgui.SetNextItemWidth(-1)
		before := level
		if p.ui.Slider("##level", &level, 0, 1, "%.2f", imgui.SliderFlagsAlwaysClamp) {
			if before == 0 {
				lighting.Ambient = mgl32.Vec3{1, 1, 1}
				before = 1
			}
			lighting.Ambient = lighting.Ambient.Mul(level / before)
		}
		p.ui.Mark("ambient")
		imgui.Checkbox("Rotate with the camera", &lighting.FollowCamera)
		p.ui.Tooltip("Keep directional lights fixed to the view, and not to the model")
		if shown := p.world.View.Show&scene.Lights != 0; imgui.Checkbox("Show them, to drag", &shown) {
			p.sendWorld(world.SetOverlays{Show: p.world.View.Show ^ scene.Lights})
		}
		p.ui.Mark("show lights")
		for i := range lighting.Lights {
			imgui.PushIDInt(int32(i))
			p.drawLight(i, &lighting)
			imgui.PopID()
		}
		if lighting != p.world.ActiveView().Lighting {
			p.sendWorld(p.world.EditLighting(lighting))
		}
		p.drawFog()
	})
}

// drawOwnLightsSwitch gives the active model a copy of the view's lights, which the panel then edits.
func (p *lightsPanel) drawOwnLightsSwitch() {
	own := p.instance.Lighting != nil
	if !own && len(p.world.Instances) < 2 {
		return
	}
	if imgui.Checkbox("This model has its own lights", &own) {
		var set world.SetOwnLighting
		if own {
			set.Lighting = new(p.world.View.Lighting)
		}
		p.sendWorld(set)
	}
	p.ui.Mark("own lights")
}

func (p *lightsPanel) drawFog() {
	fog := p.world.View.Fog
	view := &p.world.View
	imgui.Separator()
	if imgui.Checkbox("Fog", &fog.On) && fog.Length == 0 { // the first time, it spans the model
		fog.Color = mgl32.Vec3{0.27, 0.29, 0.33}
		fog.Start = max(0, view.Camera.Distance-view.Floor.Radius)
		fog.Length = 2 * view.Floor.Radius
	}
	if fog.On {
		p.ui.ValueColumn()
		imgui.ColorEdit3V("##fog", (*[3]float32)(&fog.Color), imgui.ColorEditFlagsNoInputs)
		p.ui.Field("Start")
		imgui.DragFloatV("##start", &fog.Start, view.Floor.Radius/100, 0, math.MaxFloat32, "%.4g", imgui.SliderFlagsAlwaysClamp)
		p.ui.Tooltip("The distance from the camera at which fog begins")
		p.ui.Field("Length")
		imgui.DragFloatV("##length", &fog.Length, view.Floor.Radius/100, 1e-6, math.MaxFloat32, "%.4g", imgui.SliderFlagsAlwaysClamp)
	}
	if fog != view.Fog {
		p.sendWorld(world.SetFog{Fog: fog})
	}
}

func (p *lightsPanel) drawLight(index int, lighting *scene.Lighting) {
	light := &lighting.Lights[index]
	name := fmt.Sprint("Light ", index+1)
	imgui.Separator()
	imgui.Checkbox(name, &light.On)
	p.ui.Mark(name)
	imgui.BeginDisabledV(!light.On)
	defer imgui.EndDisabled()
	p.ui.ValueColumn()
	imgui.ColorEdit3V("##color", (*[3]float32)(&light.Color), imgui.ColorEditFlagsNoInputs)
	imgui.SameLine()
	floor := p.world.View.Floor
	if imgui.Checkbox("Point", &light.Point) && light.Point {
		// It stands where its light came from, just outside the model.
		view := p.world.ActiveView()
		light.Position = view.Camera.Target.Add(view.LightDirection(index).Mul(max(view.LightOrbit(1), 0.9*floor.Radius)))
		light.Range = 3 * floor.Radius
	}
	if !light.On {
		return
	}
	p.ui.Field("Intensity")
	p.ui.Slider("##intensity", &light.Intensity, 0, 3, "%.2f", imgui.SliderFlagsAlwaysClamp)
	if !light.Point {
		p.drawDirection(name, &light.Direction)
		return
	}
	p.ui.Field("Position")
	imgui.DragFloat3V("##position", (*[3]float32)(&light.Position), floor.Radius/100, 0, 0, "%.3g", imgui.SliderFlagsNoRoundToFormat)
	p.ui.Field("Range")
	p.ui.Slider("##range", &light.Range, floor.Radius/10, floor.Radius*20, "%.3g", imgui.SliderFlagsLogarithmic|imgui.SliderFlagsAlwaysClamp)
	p.ui.Tooltip("The distance at which the light is half as bright")
}

func (p *lightsPanel) drawDirection(name string, direction *mgl32.Vec3) {
	azimuth := mgl32.RadToDeg(float32(math.Atan2(float64(direction[0]), float64(direction[2]))))
	elevation := mgl32.RadToDeg(float32(math.Asin(float64(mgl32.Clamp(direction[1], -1, 1)))))
	p.ui.Field("Azimuth")
	azimuthChanged := p.ui.Slider("##azimuth", &azimuth, -180, 180, "%.0f°", imgui.SliderFlagsAlwaysClamp)
	p.ui.Mark("azimuth of " + name)
	p.ui.Tooltip("How far around the model the light stands, from the front toward the right")
	p.ui.Field("Elevation")
	elevationChanged := p.ui.Slider("##elevation", &elevation, -89, 89, "%.0f°", imgui.SliderFlagsAlwaysClamp)
	p.ui.Tooltip("How high above the horizon it stands")
	if azimuthChanged || elevationChanged {
		*direction = scene.Camera{Yaw: azimuth, Pitch: elevation}.Axes().Col(2)
	}
}
