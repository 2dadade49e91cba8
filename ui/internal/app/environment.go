package app

import (
	"plinth/format"
	"plinth/scene"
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
	a.environmentRequests++
	request := a.environmentRequests
	a.tasks.Go(func() {
		panorama, err := format.ReadPanorama(c.Path, a.options)
		a.tasks.Post(func() {
			switch {
			case err != nil:
				a.fail(err)
			case request == a.environmentRequests:
				// Neither command can fail.
				_ = a.World.Do(world.SetPanorama{Panorama: panorama}, world.SetBackground{Background: scene.Background{Kind: scene.EnvironmentBackground}})
				a.notice = "The environment is now " + panorama.Name
			}
		})
	})
	return nil
}
