package app

import (
	"errors"
	"fmt"
	"slices"

	"plinth/scene"
	"plinth/ui/internal/document"
	"plinth/ui/internal/library"
	"plinth/ui/internal/world"
)

// ShowClipSource stands the character of a file of animations beside the active model, and plays a clip on both.
type ShowClipSource struct{ Join int }

func (c ShowClipSource) apply(a *App) error {
	in := a.World.Active()
	if in == nil {
		return world.ErrNoModel
	}
	if c.Join < 0 || c.Join >= len(in.Model.Joins) || in.Model.Joins[c.Join].Path == "" {
		return errors.New("that file of animations is not on disk, so it cannot be shown")
	}
	join := in.Model.Joins[c.Join]
	clip := slices.Index(join.Clips, in.Playback.Clip)
	if clip < 0 || in.Playback.Clip == scene.None {
		clip = longestClip(in.Model, join)
	}
	a.start(loadJob{Request: library.Request{Paths: []string{join.Path}}, alongside: true, then: []Command{InWorld(
		world.PlayClip{Clip: fmt.Sprint("@", clip)}, world.Activate{ID: in.ID}, world.PlayClip{Clip: fmt.Sprint("@", join.Clips[clip])},
	)}})
	return nil
}

// longestClip passes over the poses that a library often begins with.
func longestClip(model *scene.Model, join scene.Join) (clip int) {
	longest := -1.0
	for i, carried := range join.Clips {
		if carried != scene.None && model.Clips[carried].Duration > longest {
			clip, longest = i, model.Clips[carried].Duration
		}
	}
	return clip
}

// AddClipsFrom adds the clips of a file to the active model, whether or not it has a mesh.
type AddClipsFrom struct{ Path string }

func (c AddClipsFrom) apply(a *App) error {
	source := a.Active()
	if source == nil {
		return world.ErrNoModel
	}
	a.start(loadJob{Request: library.Request{Paths: []string{c.Path}, OnlyClips: true}, target: source})
	return nil
}

// ClipSource returns the instance that shows a file of animations, or nil.
func (a *App) ClipSource(of *world.Instance, join scene.Join) *world.Instance {
	for _, in := range a.World.Instances {
		if in != of && join.Path != "" && library.SamePath(a.Source(in).Entry.Path, join.Path) {
			return in
		}
	}
	return nil
}

// Refusal returns the failure that a bone map for the active model would overcome, or nil.
func (a *App) Refusal() *library.Refusal {
	for _, err := range a.Failures {
		if refusal, is := errors.AsType[*library.Refusal](err); is && a.Active() != nil && a.Active().Key() == refusal.Model {
			return refusal
		}
	}
	return nil
}

// JoinByHand sets the first pair for clips that were refused, which joins them to the active model.
type JoinByHand struct {
	Join scene.Join // of a library.Refusal
	Pair scene.BonePair
}

func (c JoinByHand) apply(a *App) error {
	source := a.Active()
	if source == nil {
		return world.ErrNoModel
	}
	model := *source.Model
	model.Joins = []scene.Join{c.Join}
	if err := (document.SetBonePair{Pair: c.Pair}).Apply(source.Document, &model); err != nil {
		return err
	}
	source.Document.SetJoined(append(slices.Clone(source.Document.Joined), c.Join.Path))
	a.Failures = nil
	return nil
}

// tellOfJoining speaks of the latest file that was joined to a model, unless it had been before.
func (a *App) tellOfJoining(source, earlier *Source) {
	joins := source.Model.Joins
	if len(joins) == 0 || earlier != nil && len(earlier.Model.Joins) >= len(joins) {
		return
	}
	join := joins[len(joins)-1]
	listed := slices.Contains(source.Document.Setup.Animations, join.Name) // so the artist has settled on it
	byHand := len(source.Document.Setup.BonePairs(join.Name)) > 0
	switch {
	case join.Unmatched > 0 && !listed && !byHand:
		a.PartialJoin = fmt.Sprintf("The clips of %s were added. %s has no match for %d of the bones that they move, such as %s.",
			join.Name, source.Model.Name, join.Unmatched, join.FirstUnmatched)
	case join.Method != "" && !byHand:
		a.notice = "The clips of " + join.Name + " were retargeted. Animation > Bone map shows how."
	}
}
