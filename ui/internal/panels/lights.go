package panels

import (
	"fmt"
	"math"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
	"plinth/ui/internal/viewer"
)

func (p *Panels) drawLights() {
	p.panel(lightsWindow, func() {
		lighting := p.viewer.View.Lighting // a copy, for the widgets to edit
		p.field("Preset")
		for _, preset := range viewer.Lightings {
			if p.toggle(capitalised(preset.Name), lighting == preset.Value) {
				lighting = preset.Value
			}
			imgui.SameLine()
		}
		imgui.NewLine()
		p.field("Ambient")
		imgui.ColorEdit3V("##ambient", (*[3]float32)(&lighting.Ambient), imgui.ColorEditFlagsNoInputs)
		p.tooltip("The colour of the light that comes from all sides")
		level := max(lighting.Ambient[0], lighting.Ambient[1], lighting.Ambient[2])
		imgui.SameLine()
		imgui.SetNextItemWidth(-1)
		if before := level; imgui.SliderFloatV("##level", &level, 0, 1, "%.2f", imgui.SliderFlagsAlwaysClamp) {
			if before == 0 {
				lighting.Ambient, before = mgl32.Vec3{1, 1, 1}, 1
			}
			lighting.Ambient = lighting.Ambient.Mul(level / before)
		}
		p.mark("ambient")
		imgui.Checkbox("Turn with the camera", &lighting.FollowCamera)
		p.tooltip("Keep directional lights fixed to the view, and not to the model")
		if shown := p.viewer.View.Show&scene.Lights != 0; imgui.Checkbox("Show them, to drag", &shown) {
			p.send(viewer.SetOverlays{Show: p.viewer.View.Show ^ scene.Lights})
		}
		p.mark("show lights")
		for i := range lighting.Lights {
			imgui.PushIDInt(int32(i))
			p.drawLight(i, &lighting)
			imgui.PopID()
		}
		if lighting != p.viewer.View.Lighting {
			p.send(viewer.SetLighting{Lighting: lighting})
		}
		p.drawFog()
	})
}

func (p *Panels) drawFog() {
	fog, view := p.viewer.View.Fog, &p.viewer.View
	imgui.Separator()
	if imgui.Checkbox("Fog", &fog.On) && fog.Length == 0 { // the first time, it spans the model
		fog.Color, fog.Start, fog.Length = mgl32.Vec3{0.27, 0.29, 0.33}, max(0, view.Camera.Distance-view.Floor.Radius), 2*view.Floor.Radius
	}
	if fog.On {
		imgui.SameLineV(p.units(88), 0)
		imgui.ColorEdit3V("##fog", (*[3]float32)(&fog.Color), imgui.ColorEditFlagsNoInputs)
		p.field("Start")
		imgui.DragFloatV("##start", &fog.Start, view.Floor.Radius/100, 0, math.MaxFloat32, "%.4g", imgui.SliderFlagsAlwaysClamp)
		p.tooltip("The distance from the eye at which fog begins")
		p.field("Length")
		imgui.DragFloatV("##length", &fog.Length, view.Floor.Radius/100, 1e-6, math.MaxFloat32, "%.4g", imgui.SliderFlagsAlwaysClamp)
	}
	if fog != view.Fog {
		p.send(viewer.SetFog{Fog: fog})
	}
}

func (p *Panels) drawLight(index int, lighting *scene.Lighting) {
	light, name := &lighting.Lights[index], fmt.Sprint("Light ", index+1)
	imgui.Separator()
	imgui.Checkbox(name, &light.On)
	p.mark(name)
	imgui.BeginDisabledV(!light.On)
	defer imgui.EndDisabled()
	imgui.SameLineV(p.units(88), 0)
	imgui.ColorEdit3V("##color", (*[3]float32)(&light.Color), imgui.ColorEditFlagsNoInputs)
	imgui.SameLine()
	imgui.SetNextItemWidth(-1)
	imgui.SliderFloatV("##intensity", &light.Intensity, 0, 3, "%.2f", imgui.SliderFlagsAlwaysClamp)
	p.tooltip("Intensity")

	floor := p.viewer.View.Floor
	if imgui.Checkbox("Point", &light.Point) && light.Point {
		// It stands where its light came from, just outside the model.
		view := &p.viewer.View
		light.Position, light.Range = view.Camera.Target.Add(view.LightDirection(index).Mul(max(view.LightOrbit(1), 0.9*floor.Radius))), 3*floor.Radius
	}
	imgui.SameLineV(p.units(88), 0)
	if !light.Point {
		p.drawDirection(&light.Direction)
		return
	}
	imgui.SetNextItemWidth(-1)
	imgui.DragFloat3V("##position", (*[3]float32)(&light.Position), floor.Radius/100, 0, 0, "%.3g", imgui.SliderFlagsNoRoundToFormat)
	p.tooltip("Position")
	p.field("Range")
	imgui.SliderFloatV("##range", &light.Range, floor.Radius/10, floor.Radius*20, "%.3g", imgui.SliderFlagsLogarithmic|imgui.SliderFlagsAlwaysClamp)
	p.tooltip("The distance at which the light is half as bright")
}

func (p *Panels) drawDirection(direction *mgl32.Vec3) {
	around := mgl32.RadToDeg(float32(math.Atan2(float64(direction[0]), float64(direction[2]))))
	above := mgl32.RadToDeg(float32(math.Asin(float64(mgl32.Clamp(direction[1], -1, 1)))))
	imgui.SetNextItemWidth((imgui.ContentRegionAvail().X - imgui.CurrentStyle().ItemSpacing().X) / 2)
	turned := imgui.SliderFloatV("##around", &around, -180, 180, "%.0f°", imgui.SliderFlagsAlwaysClamp)
	p.tooltip("Around the model")
	imgui.SameLine()
	imgui.SetNextItemWidth(-1)
	raised := imgui.SliderFloatV("##above", &above, -89, 89, "%.0f°", imgui.SliderFlagsAlwaysClamp)
	if p.tooltip("Above the horizon"); turned || raised {
		*direction = scene.Camera{Yaw: around, Pitch: above}.Axes().Col(2)
	}
}
