package world

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
	"plinth/ui/internal/arrangement"
)

func choiceName[T comparable](choices []Choice[T], value T) string {
	for _, choice := range choices {
		if choice.Value == value {
			return choice.Name
		}
	}
	return ""
}

// choiceNamed takes no name as the default.
func choiceNamed[T any](what string, choices []Choice[T], name string) (value T, err error) {
	for _, choice := range choices {
		if choice.Name == name || name == "" {
			return choice.Value, nil
		}
	}
	return value, fmt.Errorf("there is no %s %q", what, name)
}

// Arrangement returns how the instances stand and what they play. It leaves their files to be filled in.
func (w *World) Arrangement() arrangement.File {
	camera := w.View.Camera
	if camera.FirstPerson {
		camera = scene.NewCamera()
	}
	f := arrangement.File{
		MetresPerUnit: w.Instances.MetresPerUnit(), Up: choiceName(Axes, w.Up), Time: w.Clock.Time, Playing: w.Clock.Playing,
		Figure: w.View.Show&scene.HumanFigure != 0, HeightScale: w.View.Show&scene.HeightScale != 0,
		Camera: &arrangement.Camera{Yaw: camera.Yaw, Pitch: camera.Pitch, FieldOfView: camera.FieldOfView, Orthographic: camera.Orthographic},
	}
	if !w.framing.automatic {
		f.Camera.Target, f.Camera.Distance = camera.Target, camera.Distance
	}
	if c := w.Comparison; c != nil {
		f.Comparison = &arrangement.Comparison{Mode: choiceName(CompareModes, c.Mode), Wipe: c.Wipe, Heat: c.Heat}
	}
	for _, in := range w.Instances {
		f.Models = append(f.Models, arranged(in))
	}
	return f
}

func arranged(in *Instance) arrangement.Model {
	p := &in.Playback
	m := arrangement.Model{
		Position: in.Position, Yaw: in.Yaw, MetresPerUnit: in.Unit.Chosen,
		Loop: p.Loop, Seed: p.Run.Seed(), Untimed: p.untimed(),
	}
	m.Inputs, _ = usableInputs(p, p.Run.Scenario("", 0).Inputs) // it may hold triggers of another version's states
	if p.Clip != scene.None {
		m.Clip, m.ClipStart = in.Model.ClipName(p.Clip), p.ClipStart
	}
	if skins := in.Skins(); len(skins) > 0 && in.Materials.Variant > 0 {
		m.Skin = cmp.Or(skins[in.Materials.Variant].Name, fmt.Sprint("@", in.Materials.Variant))
	}
	if own := in.Lighting; own != nil {
		m.Lighting = &arrangement.Lighting{Ambient: own.Ambient, FollowCamera: own.FollowCamera, Game: own.Game}
		for _, light := range own.Lights {
			saved := arrangement.Light{On: light.On, Color: light.Color, Intensity: light.Intensity, Direction: light.Direction}
			if light.Point {
				saved.Position, saved.Range = light.Position, light.Range
			}
			m.Lighting.Lights = append(m.Lighting.Lights, saved)
		}
	}
	return m
}

// usableInputs leaves out those that cannot be read, and the triggers of states that the model lacks. It tells of the first.
func usableInputs(p *Playback, inputs []string) (usable []string, faults []error) {
	trial := p.Run.Follow(nil, 0)
	if trial.Replay(scene.Scenario{Inputs: inputs}) == nil {
		return inputs, nil
	}
	for _, input := range inputs {
		if err := trial.Replay(scene.Scenario{Name: "of " + p.model.Name, Inputs: []string{input}}); err != nil {
			faults = append(faults, err)
		} else {
			usable = append(usable, input)
		}
	}
	return usable, faults[:min(len(faults), 1)]
}

func lightingOf(saved *arrangement.Lighting) *scene.Lighting {
	if saved == nil {
		return nil
	}
	lighting := &scene.Lighting{Ambient: saved.Ambient, FollowCamera: saved.FollowCamera, Game: saved.Game}
	for i, light := range saved.Lights[:min(len(saved.Lights), scene.LightCount)] {
		lighting.Lights[i] = scene.Light{
			On: light.On, Color: light.Color, Intensity: light.Intensity, Direction: light.Direction,
			Point: light.Range > 0, Position: light.Position, Range: light.Range,
		}
	}
	return lighting
}

// CheckArrangement refuses values that no world can show.
func CheckArrangement(f *arrangement.File) error {
	const farthest = 1e15
	length := func(what string, v mgl32.Vec3) error { return checkRange(what, v.Len(), 0, farthest) }
	_, err := choiceNamed("axis", Axes, f.Up)
	err = cmp.Or(err, checkRange("the time", f.Time, 0, maxSeconds), checkUnit(f.MetresPerUnit))
	if c := f.Camera; c != nil {
		err = cmp.Or(err, checkRange("the camera's fov", c.FieldOfView, 0.1, 179), checkRange("the camera's pitch", c.Pitch, -90, 90),
			checkRange("the camera's distance", c.Distance, 0, farthest), length("the distance of the camera's target", c.Target))
	}
	if c := f.Comparison; c != nil {
		_, modeErr := choiceNamed("mode of comparison", CompareModes, c.Mode)
		err = cmp.Or(err, modeErr, checkRange("the place of a wipe", c.Wipe, 0, 1), checkRange("the number of models in a comparison", len(f.Models), 2, 2))
	}
	for i, m := range f.Models {
		fault := cmp.Or(length("the distance of its position", m.Position), checkUnit(m.MetresPerUnit), checkRange("clip_start", m.ClipStart, 0, maxSeconds))
		if fault != nil && err == nil {
			err = fmt.Errorf("models[%d]: %w", i, fault)
		}
	}
	return err
}

// Arrange makes the world as a file says. What a model no longer has, such as a clip, is left out and reported; so this
// command may fail after it has made changes.
type Arrange struct {
	File arrangement.File
	// Instances holds that of each of the file's models, or 0 for one that did not load.
	Instances []InstanceID
}

func (c Arrange) apply(w *World) error {
	f := &c.File
	if err := cmp.Or(CheckArrangement(f), checkRange("the number of instances", len(c.Instances), len(f.Models), len(f.Models))); err != nil {
		return err
	}
	if len(w.Instances) == 0 {
		return ErrNoModel
	}
	w.setFirstPerson(false)
	w.Up, _ = choiceNamed("", Axes, f.Up) // it has been checked
	w.Clock = Clock{Time: f.Time, Playing: f.Playing && w.config.Interactive, Speed: 1}
	var lost []error
	for i, id := range c.Instances {
		if in := w.Instance(id); in != nil {
			lost = append(lost, arrangeInstance(w, in, &f.Models[i]))
		}
	}
	w.activate(w.Instances[0])
	w.Instances.selectOnly(nil)
	if saved := f.Comparison; saved != nil && len(w.Instances) == 2 {
		mode, _ := choiceNamed("", CompareModes, saved.Mode)
		w.Comparison = &Comparison{Mode: mode, Wipe: saved.Wipe, Heat: saved.Heat}
		w.Comparison.followed = [2]playKey{w.Instances[0].Playback.key(), w.Instances[1].Playback.key()}
	}
	w.Layout().lineUp()
	// The first model, whose unit the lengths are in, may be missing, or have another by now.
	scale := float32(1)
	if f.MetresPerUnit > 0 && w.Instances.MetresPerUnit() > 0 {
		scale = float32(f.MetresPerUnit / w.Instances.MetresPerUnit())
	}
	for i, id := range c.Instances {
		if in := w.Instance(id); in != nil && w.Comparison == nil {
			in.Stance = Stance{mgl32.Vec3(f.Models[i].Position).Mul(scale), f.Models[i].Yaw}
		}
	}
	w.updatePoses()
	arrangeView(w, f, scale)
	return errors.Join(lost...)
}

func arrangeInstance(w *World, in *Instance, m *arrangement.Model) error {
	p := &in.Playback
	inputs, lost := usableInputs(p, m.Inputs)
	in.Unit.Chosen, in.Lighting = m.MetresPerUnit, lightingOf(m.Lighting)
	p.Run.SetTimed(!m.Untimed)
	lost = append(lost, p.Run.Replay(scene.Scenario{Seed: m.Seed, Inputs: inputs}))
	p.Clip, p.ClipStart, p.Loop, p.Furthest, p.SelectedInput = scene.None, m.ClipStart, m.Loop, 0, scene.None
	if m.Clip != "" {
		p.Clip = in.Model.FindClip(m.Clip)
		if p.Clip == scene.None {
			lost = append(lost, fmt.Errorf("%s no longer has the clip %q", in.Model.Name, m.Clip))
		}
	}
	if m.Skin != "" {
		lost = append(lost, router{w}.applyAs(in, SetSkin{m.Skin}))
	}
	return errors.Join(lost...)
}

func arrangeView(w *World, f *arrangement.File, scale float32) {
	if f.Figure {
		w.View.Show |= scene.HumanFigure
	}
	if f.HeightScale {
		w.View.Show |= scene.HeightScale
	}
	saved, camera := f.Camera, &w.View.Camera
	if saved != nil {
		*camera = scene.Camera{Yaw: saved.Yaw, Pitch: saved.Pitch, FieldOfView: saved.FieldOfView, Orthographic: saved.Orthographic, Distance: 1}
	}
	w.fitView()
	if saved != nil && saved.Distance > 0 {
		camera.Target, camera.Distance = mgl32.Vec3(saved.Target).Mul(scale), saved.Distance*scale
		w.framing.automatic = false
	}
}

// Broadcast applies commands as StartTogether does, but leaves the instances where they stand, and a camera that was
// placed by hand.
type Broadcast struct{ Commands []Command }

func (c Broadcast) apply(w *World) error {
	return router{w}.broadcastAll(slices.DeleteFunc(slices.Clone(c.Commands), func(command Command) bool {
		_, fits := command.(FitView)
		return fits && !w.framing.automatic
	}))
}
