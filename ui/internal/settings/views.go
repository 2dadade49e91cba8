package settings

import (
	"slices"

	"plinth/scene"
)

// maxSaved bounds each list, so that the file stays under its limit. The oldest gives way.
const maxSaved = 200

// Saved holds what the user has given names to.
type Saved struct {
	Cameras []Camera `json:"cameras,omitempty"`
	Rigs    []Rig    `json:"light_rigs,omitempty"`
}

// A Camera belongs to one asset of one file.
type Camera struct {
	Name   string       `json:"name"`
	Path   string       `json:"path"`
	Asset  string       `json:"asset"`
	Camera scene.Camera `json:"camera"`
}

// A Rig is a set of lights, for any model.
type Rig struct {
	Name     string         `json:"name"`
	Lighting scene.Lighting `json:"lighting"`
	// Environment is nil in a rig that leaves it as it is.
	Environment *Environment `json:"environment,omitempty"`
}

// An Environment is a rig's panorama, and how its light is shown. Choices have their names on the command line.
type Environment struct {
	Panorama   string  `json:"panorama"` // or the path of a file
	Rotation   float32 `json:"rotation,omitempty"`
	Background bool    `json:"background,omitempty"`
	Blur       float32 `json:"blur,omitempty"`
	ToneMap    string  `json:"tone_map"`
	Exposure   float32 `json:"exposure,omitempty"`
	Bloom      float32 `json:"bloom,omitempty"`
}

// CamerasOf returns those of an asset.
func (s *Saved) CamerasOf(path, asset string) []Camera {
	return without(s.Cameras, func(c Camera) bool { return c.Path != path || c.Asset != asset })
}

// SaveCamera replaces the asset's camera of the same name.
func (s *Saved) SaveCamera(camera Camera) {
	s.ForgetCamera(camera)
	s.Cameras = appendBounded(s.Cameras, camera)
}

// ForgetCamera removes the asset's camera of that name.
func (s *Saved) ForgetCamera(camera Camera) {
	s.Cameras = without(s.Cameras, func(c Camera) bool { return c.Name == camera.Name && c.Path == camera.Path && c.Asset == camera.Asset })
}

// SaveRig replaces the one of the same name.
func (s *Saved) SaveRig(rig Rig) {
	s.ForgetRig(rig.Name)
	s.Rigs = appendBounded(s.Rigs, rig)
}

// ForgetRig removes the one of that name.
func (s *Saved) ForgetRig(name string) {
	s.Rigs = without(s.Rigs, func(r Rig) bool { return r.Name == name })
}

func without[T any](list []T, unwanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), unwanted)
}

func appendBounded[T any](list []T, item T) []T {
	return append(list[max(0, len(list)+1-maxSaved):], item)
}
