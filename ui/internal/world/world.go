// Package world is all that is drawn: a list of instances under one clock, the camera, and the selection. It knows
// neither files nor graphics, and changes only by commands:
//
//	w := world.New(world.Config{})
//	w.Add(world.Content{Model: model, Setup: &model.Setup})
//	err := w.Do(world.Trigger{State: "BAT_DIE1"})
//	w.Advance(0.5)
//	err = w.Clone().Do(world.Seek{Seconds: 2}) // leaves w as it is
//
// Only one goroutine may use a world, but a clone may go to another. All fields are for reading.
package world

import (
	"errors"
	"slices"

	"plinth/scene"
)

// ErrNoModel is what a command returns that needs an instance, when there is none.
var ErrNoModel = errors.New("no model is open")

// Config is what a world is made with.
type Config struct {
	// Interactive makes a model play when it is added, and keeps the animator's history from growing for ever.
	Interactive bool
	// Drawn says that there is a picture, and so a camera that the game's billboards turn toward.
	Drawn bool
}

// A World holds the instances, and how they are looked at.
type World struct {
	Instances  InstanceList
	Clock      Clock
	View       scene.View
	Up         Axis
	RootMotion RootMotion
	Onion      OnionSkin
	Steering   Steering
	Gauges     Gauges
	// Comparison is nil unless two versions are compared.
	Comparison *Comparison
	// Refining is what SetRefining sets.
	Refining bool
	// Guide is the width over the height of the frame guide, or 0 for none.
	Guide float32

	config   Config
	framing  framing
	through  fileCamera
	activeID InstanceID
	lastID   InstanceID
}

// A Command is one change to a world. It checks its arguments, and changes nothing if they are wrong. One that is about
// a model goes to the active instance.
type Command interface{ apply(w *World) error }

// New returns an empty world.
func New(config Config) *World {
	var environment scene.Environment
	if config.Drawn { // painting it takes a millisecond, which a command such as info can spare
		environment.Panorama = Environments[0].Value()
	}
	return &World{
		Clock: Clock{Speed: 1},
		View: scene.View{
			Camera: scene.NewCamera(), Lighting: scene.StudioLighting(), Quality: scene.NormalQuality,
			Environment: environment,
		},
		Refining: true,
		config:   config,
		framing:  framing{aspect: 1, automatic: true},
	}
}

// Clone returns a world that shows the same, and shares nothing that either can change. It has no undo history.
func (w *World) Clone() *World {
	clone := *w
	clone.Instances, clone.Comparison = nil, w.Comparison.clone()
	for _, instance := range w.Instances {
		clone.Instances = append(clone.Instances, instance.clone(&w.Clock))
	}
	return &clone
}

// Do applies commands in order, as far as the first that fails.
func (w *World) Do(commands ...Command) error {
	for _, command := range commands {
		if err := (router{w}).route(command); err != nil {
			return err
		}
		w.updatePlacements()
	}
	return nil
}

// Instance returns the one with that ID, or nil.
func (w *World) Instance(id InstanceID) *Instance {
	if i := w.Instances.indexOf(id); i >= 0 {
		return w.Instances[i]
	}
	return nil
}

// Active returns the instance that commands go to. It is nil only in an empty world.
func (w *World) Active() *Instance { return w.Instance(w.activeID) }

// Add stands a model to the right of the others, selects it, and frames them all. In an empty world it starts the clock
// afresh. It ends a comparison.
func (w *World) Add(content Content) *Instance {
	alone := len(w.Instances) == 0
	if alone {
		w.Clock = Clock{Speed: 1}
	}
	compared := w.Comparison != nil
	w.Comparison = nil
	w.lastID++
	in := newInstance(w.lastID, content, w.Up)
	w.Instances = append(w.Instances, in)
	w.activeID = in.ID
	w.Instances.selectOnly(in)
	if w.config.Interactive {
		in.Playback.autoplay(w.Clock.Time)
		if !w.onlyClips() {
			in.Playback.ClipStart = w.Clock.Time
		}
		w.Clock.Playing = true
	}
	in.updatePose(&w.Clock)
	rescaled := w.Layout().updateUnits()
	if rescaled || compared {
		w.Layout().lineUp()
	} else {
		w.Layout().standInLine(len(w.Instances) - 1)
	}
	game := content.Model.Game
	w.setFirstPerson(alone && game != nil && game.Weapon && w.config.Interactive)
	w.fitView()
	return in
}

// Remove takes an instance out. If it was the active one, the last of the others is.
func (w *World) Remove(id InstanceID) {
	in := w.Instance(id)
	if in == nil {
		return
	}
	if len(w.Instances) == 1 {
		w.Clear()
		return
	}
	in.removeUndoSteps()
	w.Instances, w.Comparison = slices.DeleteFunc(w.Instances, func(other *Instance) bool { return other == in }), nil
	if id == w.activeID {
		w.activate(w.Instances[len(w.Instances)-1])
	}
	if in.Selected || len(w.Instances) == 1 {
		w.Instances.selectOnly(w.Active())
	}
	rescaled := w.Layout().updateUnits()
	if rescaled || len(w.Instances) == 1 {
		w.Layout().lineUp()
	}
	w.settleClips()
	w.updatePoses()
	w.fitView()
}

// Clear takes all instances out.
func (w *World) Clear() {
	for _, in := range w.Instances {
		in.removeUndoSteps()
	}
	w.Instances, w.Comparison, w.framing.points = nil, nil, nil
}

// Update gives an instance a new version of its model. All else stays, as far as names still fit: the camera, the time,
// what plays, and what is selected. The instance that it returns takes the old one's place, and has its ID.
func (w *World) Update(id InstanceID, content Content) *Instance {
	i := w.Instances.indexOf(id)
	before := w.Instances[i]
	in := before.withContent(content)
	w.Instances[i] = in
	if len(before.Playback.Run.States()) == 0 && len(in.Playback.Run.States()) > 0 { // a sidecar has come
		beginStates(w, in)
	}
	rescaled := w.Layout().updateUnits()
	if rescaled {
		w.Layout().lineUp()
	}
	w.updatePoses()
	in.setCopies(in.crowd.copies)
	w.updatePlacements()
	return in
}

// SetSetup shows an edit of an instance's setup, and replays the triggers as if it had always been so.
func (w *World) SetSetup(id InstanceID, setup *scene.Setup) {
	in := w.Instance(id)
	before := in.Setup
	blended := in.Playback.Run.BlendSpace() != nil
	in.Setup = setup
	in.applySetup(before)
	// A new blend space takes over from a first state that nobody has triggered.
	takesOver := !blended && in.Playback.Run.BlendSpace() != nil && len(in.Playback.inputs()) <= 1
	if len(before.States) == 0 && len(setup.States) > 0 || takesOver {
		beginStates(w, in)
	}
	w.updatePoses()
	w.updatePlacements()
}

func (w *World) updatePoses() {
	w.Comparison.follow(w.Instances, w.activeID)
	for _, in := range w.Instances {
		in.updatePose(&w.Clock)
	}
}

// updatePlacements stands the instances as the game would, which may depend on the camera.
func (w *World) updatePlacements() {
	var camera *scene.Camera
	if w.config.Drawn {
		camera = &w.View.Camera
	}
	for _, in := range w.Instances {
		if placement := (placement{in.placementFor(w.Up, camera), w.RootMotion == LockedRoot}); placement != in.placement {
			in.placement = placement
			in.updatePose(&w.Clock)
		}
	}
	if !followFileCamera(w) {
		w.followRoot()
	}
	followSteering(w)
}

// changeActive applies a change to the active instance, and poses the world again, since it may have moved the clock.
func (w *World) changeActive(change func(in *Instance) error) error {
	in := w.Active()
	if in == nil {
		return ErrNoModel
	}
	err := change(in)
	w.updatePoses()
	return err
}

func (w *World) activate(in *Instance) {
	if in.ID == w.activeID {
		return
	}
	w.activeID = in.ID
	in.Revision++                                                   // the lights on view may be its own
	w.framing.rootAtFit = in.poser.Travel().Sub(w.framing.followed) // so that the camera does not jump
	if game := in.Model.Game; game == nil || !game.Weapon {
		w.leaveFirstPerson()
	}
}

// Activate picks the instance that commands go to, and selects it alone.
type Activate struct{ ID InstanceID }

func (c Activate) apply(w *World) error {
	in := w.Instance(c.ID)
	if in == nil {
		return errGone
	}
	w.activate(in)
	w.Instances.selectOnly(in)
	return nil
}
