package panels

import (
	"fmt"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/settings"
	"plinth/ui/internal/world"
)

// savedViews offers a model's cameras, and keeps named cameras and light rigs in the settings. Its dialog names one, or
// forgets some.
type savedViews struct {
	*shared

	open, ofRigs bool
	name         string
}

func (p *savedViews) remember(change func(*settings.Saved)) {
	p.requests.Remember = func(s *settings.Settings) { change(&s.Saved) }
}

func (p *savedViews) cameras() []settings.Camera {
	if p.source == nil {
		return nil
	}
	key := p.source.Key()
	return p.host.Saved.CamerasOf(key.Path, key.Asset)
}

// cameraActions lists the file's cameras and the saved ones.
func (p *savedViews) cameraActions() (actions []action) {
	const mostListed = 100
	if in := p.instance; in != nil {
		for i := range min(len(in.Model.Cameras), mostListed) {
			actions = append(actions, action{
				name: in.Model.CameraName(i), detail: "in the file", tip: fmt.Sprintf("Follow the file's camera %d, until you move the view", i+1),
				checked: world.LookingThrough(p.world) == i, run: p.sendsWorld(world.LookThrough{Camera: i}),
			})
		}
	}
	for _, saved := range p.cameras() {
		actions = append(actions, action{
			name: saved.Name, detail: "saved", tip: "Go to " + saved.Name,
			checked: p.world.View.Camera == saved.Camera, run: p.sendsWorld(world.SetCamera{Camera: saved.Camera}),
		})
	}
	return append(actions, action{
		name: "Save this camera…", separator: actions != nil, disabled: p.instance == nil || p.world.View.Camera.FirstPerson, run: func() { p.show(false) },
	})
}

func fieldOfViewActions(ctx *shared) (actions []action) {
	camera := ctx.world.View.Camera
	for _, degrees := range []float32{15, 24, scene.NewCamera().FieldOfView, 45, 60, 75, 90} {
		actions = append(actions, action{
			name: fmt.Sprintf("%g°", degrees), checked: camera.FieldOfView == degrees, disabled: camera.Orthographic || camera.FirstPerson,
			run: ctx.sendsWorld(world.SetFieldOfView{Degrees: degrees}),
		})
	}
	return actions
}

// drawCameraTools ends the toolbar's list of viewpoints.
func (p *savedViews) drawCameraTools() {
	imgui.Separator()
	drawActions(p.ui, p.cameraActions())
	imgui.Separator()
	camera := p.world.View.Camera
	imgui.BeginDisabledV(camera.Orthographic || camera.FirstPerson)
	imgui.SetNextItemWidth(max(p.ui.Units(190), imgui.ContentRegionAvail().X))
	if p.ui.Slider("##fov", &camera.FieldOfView, 5, 120, "Field of view %.0f°", imgui.SliderFlagsAlwaysClamp) {
		p.sendWorld(world.SetFieldOfView{Degrees: camera.FieldOfView})
	}
	p.ui.Mark("field of view")
	p.ui.Tooltip("The vertical angle")
	imgui.EndDisabled()
}

// drawRigs is a row of the Lights panel, whose copy of the lighting it changes.
func (p *savedViews) drawRigs(lighting *scene.Lighting) {
	rigs, current := p.host.Saved.Rigs, scene.None
	environment := app.EnvironmentOf(&p.world.View)
	for i, rig := range rigs {
		if rig.Lighting == *lighting && (rig.Environment == nil || *rig.Environment == environment) {
			current = i
		}
	}
	p.ui.Field("Saved")
	if len(rigs) > 0 {
		imgui.SetNextItemWidth(-widgets.ButtonWidth("Save…") - imgui.CurrentStyle().ItemSpacing().X)
		if chosen, changed := p.ui.Combo("##rigs", len(rigs), current, func(i int) string { return rigs[i].Name }); changed {
			*lighting = rigs[chosen].Lighting
			if saved := rigs[chosen].Environment; saved != nil {
				p.send(app.RestoreEnvironment{Saved: *saved})
			}
		}
		p.ui.Mark("rigs")
		imgui.SameLine()
	}
	if p.ui.Toggle("Save…", false) {
		p.show(true)
	}
	p.ui.Mark("save rig")
	p.ui.Tooltip("Keep these lights, the environment and the exposure under a name, for any model")
}

func (p *savedViews) show(ofRigs bool) {
	p.open, p.ofRigs = true, ofRigs
	p.name = fmt.Sprint("Camera ", len(p.cameras())+1)
	if ofRigs {
		p.name = fmt.Sprint("Rig ", len(p.host.Saved.Rigs)+1)
	}
}

func (p *savedViews) draw() {
	p.open = p.open && (p.ofRigs || p.source != nil)
	p.dialog("Save the lights", p.open && p.ofRigs, 340, func() {
		for _, rig := range p.host.Saved.Rigs {
			p.drawSaved(rig.Name, func(s *settings.Saved) { s.ForgetRig(rig.Name) })
		}
		if name, confirmed := p.askName(); confirmed {
			rig := settings.Rig{Name: name, Lighting: p.world.ActiveView().Lighting, Environment: new(app.EnvironmentOf(&p.world.View))}
			p.remember(func(s *settings.Saved) { s.SaveRig(rig) })
		}
	})
	p.dialog("Save the camera", p.open && !p.ofRigs, 340, func() {
		for _, camera := range p.cameras() {
			p.drawSaved(camera.Name, func(s *settings.Saved) { s.ForgetCamera(camera) })
		}
		if name, confirmed := p.askName(); confirmed {
			key := p.source.Key()
			camera := settings.Camera{Name: name, Path: key.Path, Asset: key.Asset, Camera: p.world.View.Camera}
			p.remember(func(s *settings.Saved) { s.SaveCamera(camera) })
		}
	})
}

func (p *savedViews) drawSaved(name string, forget func(*settings.Saved)) {
	imgui.PushIDStr(fmt.Sprintf("%x", name))
	defer imgui.PopID()
	if p.ui.Toggle("Forget", false) {
		p.remember(forget)
	}
	p.ui.Mark("forget " + name)
	imgui.SameLine()
	p.ui.Text(name)
}

func (p *savedViews) askName() (name string, confirmed bool) {
	const longest = 100
	p.ui.Field("Name")
	if imgui.IsWindowAppearing() {
		imgui.SetKeyboardFocusHere()
	}
	p.ui.RequireGlyphs(p.name)
	entered := imgui.InputTextWithHint("##name", "", &p.name, imgui.InputTextFlagsEnterReturnsTrue|imgui.InputTextFlagsAutoSelectAll, nil)
	p.ui.Mark("saved name")
	p.ui.Tooltip("It replaces one of the same name")
	name = strings.TrimSpace(p.name)
	valid := name != "" && len(name) <= longest
	imgui.Separator()
	confirmed = p.ui.Button("Save", "", valid) || valid && entered
	if p.ui.CancelButton() || confirmed {
		p.open = false
	}
	return name, confirmed
}
