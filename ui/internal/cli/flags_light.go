package cli

import (
	"fmt"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format"
	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/world"
)

// lightFlags hold what is not simply a command of the flags for light and for the camera's place.
type lightFlags struct {
	hasQuality   bool
	panoramaFile string
	lookAt       world.LookAt
	camera       string
}

func (f *flags) registerLight(add func(name, placeholder, usage string, parse func(string) error)) {
	addNumber := func(name, placeholder, usage string, least, most float64, command func(float32) world.Command) {
		add(name, placeholder, usage, func(text string) error {
			value, err := strconv.ParseFloat(text, 32)
			f.before = append(f.before, command(float32(value)))
			return unless(err == nil && float32(value) >= float32(least) && value <= most, fmt.Sprintf("it must be a number from %g to %g", least, most))
		})
	}
	add("quality", "LEVEL", names(world.Qualities)+" (default normal, and for bench draft)", func(text string) error {
		quality, err := choose(text, world.Qualities)
		f.hasQuality = true
		f.before = append(f.before, world.SetQuality{Quality: quality}, world.SetRefining{On: quality == scene.HighQuality})
		return err
	})
	add("environment", "NAME", "the light from all around: "+names(world.Environments)+", or a FILE.hdr", f.setEnvironment)
	addNumber("env-rotation", "DEGREES", "turn the environment, counter-clockwise from above", -3600, 3600,
		func(degrees float32) world.Command { return world.TurnEnvironment{Degrees: degrees} })
	addNumber("env-blur", "AMOUNT", "blur the environment as a background, from 0 to 1 (default 0)", 0, 1,
		func(blur float32) world.Command { return world.BlurEnvironment{Blur: blur} })
	add("tone-map", "CURVE", names(world.ToneMaps), func(text string) error {
		curve, err := choose(text, world.ToneMaps)
		f.before = append(f.before, world.SetToneMap{ToneMap: curve})
		return err
	})
	addNumber("exposure", "STOPS", "brighten the picture, or below 0 darken it", -world.MaxExposure, world.MaxExposure,
		func(stops float32) world.Command { return world.SetExposure{Stops: stops} })
	addNumber("bloom", "AMOUNT", "spread the highlights, from 0 to 1 (default 0)", 0, 1,
		func(strength float32) world.Command { return world.SetBloom{Strength: strength} })

	add("camera", "NAME", "look through the file's own camera with this name, or by number as @N", func(text string) error {
		f.camera = text
		return unless(text != "", "it must name a camera")
	})
	add("eye", "X,Y,Z", "where the camera is, in the coordinates that info gives", point(&f.lookAt.Eye))
	add("target", "X,Y,Z", "what the camera looks at (default: the model's middle)", point(&f.lookAt.Target))
	addNumber("fov", "DEGREES", fmt.Sprintf("the vertical field of view (default %g)", scene.NewCamera().FieldOfView), world.MinFieldOfView, world.MaxFieldOfView,
		func(degrees float32) world.Command { return world.SetFieldOfView{Degrees: degrees} })
}

func point(into **mgl32.Vec3) func(string) error {
	return func(text string) error {
		*into = &mgl32.Vec3{}
		return unless(parseLengths(text, (*into)[:]), "it must be like 0,1.5,-4")
	}
}

func (f *flags) setEnvironment(text string) error {
	f.panoramaFile = ""
	if format.IsPanorama(text) {
		f.panoramaFile = text
		return nil
	}
	paint, err := choose(text, world.Environments)
	if err != nil {
		return fmt.Errorf("%w, or a .hdr file", err)
	}
	f.before = append(f.before, world.SetPanorama{Panorama: paint()})
	return nil
}

func (f *lightFlags) placesCamera() bool { return f.lookAt != world.LookAt{} }

// environmentCommand does nothing unless a file is named.
func (f *lightFlags) environmentCommand() app.Command {
	if f.panoramaFile == "" {
		return app.InWorld()
	}
	return app.ReadEnvironment{Path: f.panoramaFile}
}
