package document

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"plinth/anim/script"
	"plinth/scene"
	"plinth/ui/internal/undo"
)

// recoveryVersion goes up when a field changes its meaning, and decoding must then convert the earlier ones.
const recoveryVersion = 1

var errDamaged = errors.New("it is damaged")

// A recoveryCopy is a snapshot of an unsaved document. It has the setup both as it was read and as it was edited, so
// that the edits can be merged with whatever the files say when they are next opened.
type recoveryCopy struct {
	Version     int          `json:"version"`
	Path        string       `json:"path"` // this and Asset are for a person who looks into the folder
	Asset       string       `json:"asset"`
	Declaration string       `json:"declaration"`
	Saved       *scene.Setup `json:"saved"`
	Edited      *scene.Setup `json:"edited"`
	Joined      []string     `json:"joined"`
}

func (d *Document) recoveryCopy() recoveryCopy {
	return recoveryCopy{recoveryVersion, d.Key.Path, d.Key.Asset, d.disk.declaration, d.disk.setup, d.Setup, d.Joined}
}

func (d *Document) restore(c recoveryCopy) {
	undo.Remove(&d.History, func(*setupStep) bool { return true }) // they lead from another baseline
	d.disk.declaration, d.disk.setup = c.Declaration, c.Saved
	d.Setup, d.Joined = c.Edited, c.Joined
	d.added = c.Joined // the model may have been opened without them this time
}

// equal compares setups by their pointers, since they never change.
func (c recoveryCopy) equal(other recoveryCopy) bool {
	return c.Saved == other.Saved && c.Edited == other.Edited && c.Declaration == other.Declaration && slices.Equal(c.Joined, other.Joined)
}

func (c recoveryCopy) encode() ([]byte, error) {
	c.Saved, c.Edited = withoutPrograms(c.Saved), withoutPrograms(c.Edited)
	return json.Marshal(c)
}

// withoutPrograms returns a copy whose scripts have only their source.
func withoutPrograms(setup *scene.Setup) *scene.Setup {
	clone := setup.Clone()
	for place := range timelinesOf(&clone) {
		timeline := **place
		timeline.Scripts = slices.Clone(timeline.Scripts)
		for i := range timeline.Scripts {
			timeline.Scripts[i].Program = nil
		}
		*place = &timeline
	}
	return &clone
}

func decodeRecoveryCopy(text []byte) (c recoveryCopy, err error) {
	err = json.Unmarshal(text, &c)
	switch {
	case c.Version > recoveryVersion:
		return c, errors.New("it is from a later Plinth")
	case err != nil:
		return c, fmt.Errorf("%w (%w)", errDamaged, err)
	case c.Version < 1 || c.Saved == nil || c.Edited == nil:
		return c, fmt.Errorf("%w (it holds no edits)", errDamaged)
	}
	err = errors.Join(parseScripts(c.Saved, c.Path), parseScripts(c.Edited, c.Path), checkFlexes(c.Edited), checkAttachments(c.Edited))
	if err != nil {
		return c, fmt.Errorf("%w (%w)", errDamaged, err)
	}
	c.renewSerials()
	return c, nil
}

func parseScripts(setup *scene.Setup, file string) error {
	for timeline := range timelinesOf(setup) {
		for i, timed := range (*timeline).Scripts {
			program, err := script.Parse(timed.Source, script.Place{File: file})
			if err != nil {
				return err
			}
			(*timeline).Scripts[i].Program = program
		}
	}
	return nil
}

// renewSerials replaces those of the run that wrote the copy, which this run may have given to other states.
func (c *recoveryCopy) renewSerials() {
	var stored []scene.Serial
	for _, serial := range serialsOf(c.Saved) {
		stored = append(stored, *serial)
		*serial = 0
	}
	c.Saved = new(c.Saved.Identified(&scene.Setup{}))
	renewed := map[scene.Serial]scene.Serial{}
	for i, serial := range serialsOf(c.Saved) {
		renewed[stored[i]] = *serial
	}
	for _, serial := range serialsOf(c.Edited) {
		*serial = renewed[*serial]
	}
	c.Edited = new(c.Edited.Identified(&scene.Setup{}))
}

func serialsOf(setup *scene.Setup) (serials []*scene.Serial) {
	for i := range setup.States {
		state := &setup.States[i]
		serials = append(serials, &state.Serial)
		for k := range state.Sequences {
			serials = append(serials, &state.Sequences[k].Serial)
		}
	}
	return serials
}
