package app

import (
	"cmp"
	"slices"

	"plinth/format"
	"plinth/scene"
	"plinth/ui/internal/settings"
	"plinth/ui/internal/world"
)

// ReadEnvironment lights the world with a panorama's file, before it returns.
type ReadEnvironment struct{ Path string }

func (c ReadEnvironment) apply(a *App) error {
	panorama, err := format.ReadPanorama(c.Path, a.options)
	if err != nil {
		return err
	}
	return a.World.Do(world.SetPanorama{Panorama: panorama})
}

// OpenEnvironment reads a panorama in the background. It then lights the world, and shows behind it.
type OpenEnvironment struct{ Path string }

func (c OpenEnvironment) apply(a *App) error {
	a.loadPanorama(c.Path, world.SetBackground{Background: scene.Background{Kind: scene.EnvironmentBackground}})
	return nil
}

// loadPanorama applies the commands along with it, unless another has been asked for meanwhile.
func (a *App) loadPanorama(path string, with ...world.Command) {
	a.environmentRequests++
	request := a.environmentRequests
	a.tasks.Go(func() {
		panorama, err := format.ReadPanorama(path, a.options)
		a.tasks.Post(func() {
			if err == nil && request == a.environmentRequests {
				a.notice = "The environment is now " + panorama.Name
				err = a.World.Do(append(with, world.SetPanorama{Panorama: panorama})...)
			}
			if err != nil {
				a.fail(err)
			}
		})
	})
}

// EnvironmentOf returns what a saved rig keeps of a view, beside its lights.
func EnvironmentOf(view *scene.View) settings.Environment {
	saved := settings.Environment{
		Rotation: view.Environment.Rotation, Background: view.Background.Kind == scene.EnvironmentBackground, Blur: view.Environment.Blur,
		ToneMap: world.ToneMaps[view.ToneMap].Name, Exposure: view.Exposure, Bloom: view.Bloom,
	}
	if panorama := view.Environment.Panorama; panorama != nil {
		saved.Panorama = cmp.Or(panorama.Path, panorama.Name)
	}
	return saved
}

// RestoreEnvironment is the reverse of EnvironmentOf. A file is read in the background; if it is gone, the rest still applies.
type RestoreEnvironment struct{ Saved settings.Environment }

func (c RestoreEnvironment) apply(a *App) error {
	saved := c.Saved
	// What a later version has named becomes the default, which is the first.
	curve := slices.IndexFunc(world.ToneMaps, func(c world.Choice[scene.ToneMap]) bool { return c.Name == saved.ToneMap })
	painted := slices.IndexFunc(world.Environments, func(c world.Choice[func() *scene.Panorama]) bool { return c.Name == saved.Panorama })
	background := a.World.View.Background
	if saved.Background {
		background = scene.Background{Kind: scene.EnvironmentBackground}
	} else if background.Kind == scene.EnvironmentBackground {
		background = scene.Background{}
	}
	err := a.World.Do(
		world.TurnEnvironment{Degrees: saved.Rotation}, world.BlurEnvironment{Blur: saved.Blur}, world.SetBackground{Background: background},
		world.SetToneMap{ToneMap: world.ToneMaps[max(curve, 0)].Value}, world.SetExposure{Stops: saved.Exposure}, world.SetBloom{Strength: saved.Bloom},
	)
	if err != nil {
		return err
	}
	if format.IsPanorama(saved.Panorama) {
		a.loadPanorama(saved.Panorama)
		return nil
	}
	a.environmentRequests++ // a file that is still being read is no longer wanted
	return a.World.Do(world.SetPanorama{Panorama: world.Environments[max(painted, 0)].Value()})
}
