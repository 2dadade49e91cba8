package world

import "slices"

// An InstanceList is a world's instances, from left to right.
type InstanceList []*Instance

func (l InstanceList) indexOf(id InstanceID) int {
	return slices.IndexFunc(l, func(in *Instance) bool { return in.ID == id })
}

// Selected returns those that are singled out as a whole.
func (l InstanceList) Selected() InstanceList {
	return slices.DeleteFunc(slices.Clone(l), func(in *Instance) bool { return !in.Selected })
}

// selectOnly selects one, or with nil none. An instance that stands alone is never selected.
func (l InstanceList) selectOnly(chosen *Instance) {
	for _, in := range l {
		in.Selected = in == chosen && len(l) > 1
	}
}

func (l InstanceList) withStates() InstanceList {
	return slices.DeleteFunc(slices.Clone(l), func(in *Instance) bool { return len(in.Playback.Run.States()) == 0 })
}

func (l InstanceList) startClipsAtZero() {
	for _, in := range l {
		in.Playback.ClipStart = 0
	}
}

// MetresPerUnit returns the length of the world's unit, which is the first instance's, or 0 if nothing tells.
func (l InstanceList) MetresPerUnit() float64 {
	if len(l) == 0 {
		return 0
	}
	return l[0].Unit.Metres
}
