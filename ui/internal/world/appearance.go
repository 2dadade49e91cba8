package world

import (
	"plinth/scene"
)

// MaxExposure is in stops, either way.
const MaxExposure = 20

// Qualities lists them from the quickest.
var Qualities = []Choice[scene.Quality]{{"draft", scene.DraftQuality}, {"normal", scene.NormalQuality}, {"high", scene.HighQuality}}

// ToneMaps lists the curves, the default first.
var ToneMaps = []Choice[scene.ToneMap]{
	{"neutral", scene.NeutralToneMap}, {"aces", scene.ACESToneMap}, {"agx", scene.AgXToneMap}, {"none", scene.NoToneMap},
}

// SetQuality picks that of pictures. It is also the best that the window shows in motion.
type SetQuality struct{ Quality scene.Quality }

func (c SetQuality) apply(w *World) error {
	if err := checkChoice("quality", c.Quality, Qualities); err != nil {
		return err
	}
	w.View.Quality = c.Quality
	return nil
}

// SetRefining says whether the window takes a picture of normal quality on to high, once it is at rest.
type SetRefining struct{ On bool }

func (c SetRefining) apply(w *World) error {
	w.Refining = c.On
	return nil
}

// Refines reports whether the window is to reach high quality at rest.
func Refines(w *World) bool {
	return w.View.Quality == scene.HighQuality || w.View.Quality == scene.NormalQuality && w.Refining
}

// SetToneMap picks the curve from linear light to the screen.
type SetToneMap struct{ ToneMap scene.ToneMap }

func (c SetToneMap) apply(w *World) error {
	if err := checkChoice("tone map", c.ToneMap, ToneMaps); err != nil {
		return err
	}
	w.View.ToneMap = c.ToneMap
	return nil
}

// SetExposure brightens the picture by that many stops.
type SetExposure struct{ Stops float32 }

func (c SetExposure) apply(w *World) error {
	if err := checkRange("the exposure", c.Stops, -MaxExposure, MaxExposure); err != nil {
		return err
	}
	w.View.Exposure = c.Stops
	return nil
}

// SetBloom says how much highlights spread, from 0 to 1.
type SetBloom struct{ Strength float32 }

func (c SetBloom) apply(w *World) error {
	if err := checkRange("the bloom", c.Strength, 0, 1); err != nil {
		return err
	}
	w.View.Bloom = c.Strength
	return nil
}

// SetPanorama replaces the environment's image.
type SetPanorama struct{ Panorama *scene.Panorama }

func (c SetPanorama) apply(w *World) error {
	w.View.Environment.Panorama = c.Panorama
	return nil
}

// TurnEnvironment sets its rotation about the vertical, in degrees.
type TurnEnvironment struct{ Degrees float32 }

func (c TurnEnvironment) apply(w *World) error {
	if err := checkFinite("the environment's rotation", c.Degrees); err != nil {
		return err
	}
	w.View.Environment.Rotation = c.Degrees
	return nil
}

// BlurEnvironment says how it shows as the background, from 0 for sharp to 1.
type BlurEnvironment struct{ Blur float32 }

func (c BlurEnvironment) apply(w *World) error {
	if err := checkRange("the environment's blur", c.Blur, 0, 1); err != nil {
		return err
	}
	w.View.Environment.Blur = c.Blur
	return nil
}
