package cli

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spf13/pflag"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/world"
)

const (
	// maxSeconds keeps the state animator, which steps through every tic, from running for ever.
	maxSeconds = 24 * 60 * 60
	maxSide    = 16384
	maxSamples = 64
	maxSpeed   = 1e9
)

// flags holds the flags that mean the same for every command.
type flags struct {
	asset        string
	clip         string
	scenario     string
	time, until  *float64
	definitions  []string
	inputs       []world.TimedInput
	size         image.Point
	samples      int
	ortho        bool
	attachments  bool
	noLimits     bool
	retargeter   anim.Retargeter
	tessellation anim.Tessellation
	company      company
	// Most flags are just commands: some for the world, and some for the model once it has loaded.
	before, after []world.Command
	lightFlags
}

var retargeters = []world.Choice[anim.Retargeter]{
	{Name: "auto", Value: anim.RetargetAuto}, {Name: "on", Value: anim.RetargetOn}, {Name: "off", Value: anim.RetargetOff},
}

// A parsed is a flag whose value a function takes.
type parsed struct {
	placeholder string
	parse       func(text string) error
}

func (p parsed) Set(text string) error { return p.parse(text) }
func (p parsed) Type() string          { return p.placeholder }
func (parsed) String() string          { return "" }

func (f *flags) register(set *pflag.FlagSet) {
	add := func(name, placeholder, usage string, parse func(string) error) {
		set.Var(parsed{placeholder, parse}, name, usage)
	}
	set.SortFlags = false
	f.samples = 4

	set.StringVar(&f.asset, "asset", "", "the asset with this `ID` (default: the first)")
	f.company.register(add)
	set.StringVar(&f.clip, "clip", "", "pose by the clip with this `NAME`, or by number as @N")
	add("time", "SECONDS", "the time to pose at (default 0)", seconds(&f.time))
	add("trigger", "STATE@SECONDS", "enter a state on the first tic at or after that time; repeatable", func(text string) error {
		return f.addInput(text, func(state string) (anim.Input, error) {
			return anim.EnterState{State: state}, unless(state != "", "it must name a state, as in WALK@0.5")
		})
	})
	add("damage", "POINTS@SECONDS", "damage the thing, which calls its onDamage; repeatable", func(text string) error {
		return f.addInput(text, func(what string) (anim.Input, error) {
			points, err := wholeNumber(what, 0, math.MaxInt32)
			return anim.Damage{Points: float64(points)}, err
		})
	})
	add("speed", "SPEED@SECONDS", "set the object's speed, which chooses its movement sequence; repeatable", func(text string) error {
		return f.addInput(text, func(what string) (anim.Input, error) {
			speed, err := strconv.ParseFloat(what, 32)
			return anim.SetVelocity{Forward: speed}, unless(err == nil && speed >= 0 && speed <= maxSpeed, "it must be like 4.5@0.5")
		})
	})
	add("velocity", "RIGHT,FORWARD@SECONDS", "set the object's velocity, which mixes its blend space; repeatable", func(text string) error {
		return f.addInput(text, parseVelocity)
	})
	add("reset", "SECONDS", "leave a final state, and enter the first one; repeatable", func(text string) error {
		return f.addInput("@"+text, func(string) (anim.Input, error) { return anim.ResetObject{}, nil })
	})
	set.StringVar(&f.scenario, "scenario", "", "replay the saved run with this `NAME`")
	add("copies", "N", "show a crowd of this many copies, each at its own phase", func(text string) error {
		count, err := wholeNumber(text, 1, world.MaxCopies)
		f.after = append(f.after, world.SetCopies{Count: count})
		return err
	})
	add("root-motion", "MODE", "what becomes of a character's travel: "+names(world.RootMotions), func(text string) error {
		motion, err := choose(text, world.RootMotions)
		f.before = append(f.before, world.SetRootMotion{Motion: motion})
		return err
	})
	add("onion", "N", "also show this many earlier and later poses", func(text string) (err error) {
		skin := world.DefaultOnionSkin
		skin.Count, err = wholeNumber(text, 0, world.MaxOnionSkins)
		f.before = append(f.before, world.SetOnionSkin{Skin: skin})
		return err
	})
	add("shift", "X,Y,Z@SECONDS", "carry the model to an offset, which shakes what flexes; repeatable", func(text string) error {
		return f.addInput(text, parseShift)
	})
	set.StringArrayVar(&f.definitions, "defs", nil, "the game's definitions, which time the states: a DED `FILE` or a .pk3")
	add("seed", "N", fmt.Sprintf("seed of the state animator's chances (default %d)", world.DefaultSeed), func(text string) error {
		seed, err := strconv.ParseInt(text, 10, 64)
		f.after = append(f.after, world.SetSeed{Seed: uint64(seed)})
		return unless(err == nil, "it must be a whole number")
	})
	add("until", "SECONDS", "the end of a trace or of an animation", seconds(&f.until))
	add("detail", "N", "level of detail of a DMF or a Quake III player: 0, 1 or 2 (default: the highest)", func(text string) error {
		level, err := wholeNumber(text, 0, scene.MaxDetail)
		f.after = append(f.after, world.SetDetail{Level: level})
		return err
	})
	f.tessellation.Divisions = anim.DefaultDivisions
	add("divisions", "N", fmt.Sprintf("pieces along each edge of a Bezier patch (default %d)", anim.DefaultDivisions), func(text string) (err error) {
		f.tessellation.Divisions, err = wholeNumber(text, 1, anim.MaxDivisions)
		return err
	})
	set.BoolVar(&f.tessellation.Smooth, "smooth", false, "curve every triangle by its normals, as a Bezier patch")
	add("skin", "NAME", "the skin with this name, or by number as @N (default: the first)", func(text string) error {
		f.after = append(f.after, world.SetSkin{Skin: text})
		return nil
	})
	add("retarget", "MODE", "whether the clips of files of animations are retargeted: "+names(retargeters), func(text string) (err error) {
		f.retargeter, err = choose(text, retargeters)
		return err
	})
	set.BoolVar(&f.attachments, "attachments", false, "show optional attachments, such as weapon.md2")
	f.registerPicture(set, add)
	f.registerLight(add)
	set.BoolVar(&f.noLimits, "no-limits", false, "lift the limits on file size, triangles, image size and unpacked bytes")
}

func (f *flags) registerPicture(set *pflag.FlagSet, add func(name, placeholder, usage string, parse func(string) error)) {
	add("size", "WxH", "size of the picture (default 1280x720) or of the window", f.setSize)
	add("samples", "N", "samples a pixel; 0 is no multisampling (default 4)", func(text string) (err error) {
		f.samples, err = wholeNumber(text, 0, maxSamples)
		return err
	})
	add("background", "COLOR", "transparent, environment, or #rrggbb (default: a soft gradient)", f.setBackground)

	add("lights", "PRESET", names(world.Lightings), func(text string) error {
		lighting, err := choose(text, world.Lightings)
		f.before = append(f.before, world.SetLighting{Lighting: lighting})
		return err
	})
	add("fog", "COLOR,START,LENGTH", "fog by depth from the eye, as in '#808080,50,200'", f.setFog)
	add("view", "SIDE", names(world.Viewpoints)+", or for a weapon first-person", func(text string) error {
		if text == "first-person" {
			f.after = append(f.after, world.LookFirstPerson{})
			return nil
		}
		viewpoint, err := choose(text, world.Viewpoints)
		f.after = append(f.after, world.LookFrom{Viewpoint: viewpoint})
		return err
	})
	set.BoolVar(&f.ortho, "ortho", false, "orthographic projection")
	add("up", "AXIS", "turn the model so that this axis is up: "+names(world.Axes), func(text string) error {
		axis, err := choose(strings.TrimPrefix(text, "+"), world.Axes)
		f.before = append(f.before, world.SetUpAxis{Axis: axis})
		return err
	})
	add("shading", "MODE", names(world.Shadings), func(text string) error {
		shading, err := choose(text, world.Shadings)
		f.before = append(f.before, world.SetShading{Shading: shading})
		return err
	})
	add("filter", "FILTER", "how maps are magnified: "+names(world.Filters), func(text string) error {
		filter, err := choose(text, world.Filters)
		f.before = append(f.before, world.SetFilter{Filter: filter})
		return err
	})
	add("select", "NAME", "mark a bone, mesh, node or shape, as for --shading weights; repeatable", func(text string) error {
		f.after = append(f.after, world.SelectNamed{Name: text})
		return nil
	})
	add("uv-set", "N", "the UV set that --shading uv shows, from 0 (default 0)", func(text string) error {
		uvSet, err := wholeNumber(text, 0, scene.MaxUVSets-1)
		f.before = append(f.before, world.SetUVSet{Set: uvSet})
		return err
	})
	var shown scene.Overlays
	add("show", "LIST", "overlays, with commas between: "+names(world.Overlays), func(text string) error {
		for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ' ' }) {
			overlay, err := choose(name, world.Overlays)
			shown |= overlay
			if err != nil {
				return err
			}
		}
		f.before = append(f.before, world.SetOverlays{Show: shown})
		return nil
	})
}

func unless(ok bool, complaint string) error {
	if ok {
		return nil
	}
	return errors.New(complaint)
}

func names[T any](choices []world.Choice[T]) string {
	var list []string
	for _, choice := range choices {
		list = append(list, choice.Name)
	}
	return strings.Join(list, ", ")
}

func choose[T any](name string, choices []world.Choice[T]) (chosen T, err error) {
	for _, choice := range choices {
		if strings.EqualFold(choice.Name, name) {
			return choice.Value, nil
		}
	}
	return chosen, fmt.Errorf("it must be one of %s", names(choices))
}

func wholeNumber(text string, least, most int) (int, error) {
	number, err := strconv.Atoi(text)
	return number, unless(err == nil && number >= least && number <= most, fmt.Sprintf("it must be a whole number from %d to %d", least, most))
}

func parseSeconds(text string) (float64, error) {
	value, err := strconv.ParseFloat(text, 64)
	return value, unless(err == nil && value >= 0 && value <= maxSeconds, fmt.Sprintf("the time must be from 0 to %d seconds", maxSeconds))
}

func seconds(into **float64) func(string) error {
	return func(text string) error {
		value, err := parseSeconds(text)
		*into = &value
		return err
	}
}

// addInput takes an input with no time as one at time 0.
func (f *flags) addInput(text string, parse func(what string) (anim.Input, error)) error {
	var timed world.TimedInput
	var timeErr, inputErr error
	if at := strings.LastIndexByte(text, '@'); at >= 0 {
		timed.Seconds, timeErr = parseSeconds(text[at+1:])
		text = text[:at]
	}
	timed.Input, inputErr = parse(text)
	f.inputs = append(f.inputs, timed)
	return cmp.Or(timeErr, inputErr)
}

// parseLengths reports whether a text has just enough of them, with commas between.
func parseLengths(text string, into []float32) bool {
	const farthest = 1e9
	numbers := strings.Split(text, ",")
	ok := len(numbers) == len(into)
	for i := 0; ok && i < len(numbers); i++ {
		value, err := strconv.ParseFloat(strings.TrimSpace(numbers[i]), 32)
		into[i], ok = float32(value), err == nil && math.Abs(value) <= farthest
	}
	return ok
}

func parseVelocity(text string) (anim.Input, error) {
	var velocity [2]float32
	ok := parseLengths(text, velocity[:])
	return anim.SetVelocity{Right: float64(velocity[0]), Forward: float64(velocity[1])}, unless(ok, "it must be like 0,1.4@0.5")
}

func parseShift(text string) (anim.Input, error) {
	shift := anim.Shift{Seconds: world.ShiftSeconds}
	ok := parseLengths(text, shift.Offset[:])
	return shift, unless(ok, "it must be like 0.5,0,0@1")
}

func (f *flags) setSize(text string) error {
	across, down, _ := strings.Cut(strings.ToLower(text), "x")
	width, widthErr := wholeNumber(across, 1, maxSide)
	height, heightErr := wholeNumber(down, 1, maxSide)
	f.size = image.Pt(width, height)
	return unless(widthErr == nil && heightErr == nil, fmt.Sprintf("it must be like 1280x720, with 1 to %d a side", maxSide))
}

func parseColor(text string) (mgl32.Vec3, bool) {
	digits := strings.TrimPrefix(text, "#")
	rgb, err := strconv.ParseUint(digits, 16, 24)
	return mgl32.Vec3{float32(rgb >> 16), float32(rgb >> 8 & 255), float32(rgb & 255)}.Mul(1.0 / 255), err == nil && len(digits) == len("rrggbb")
}

func (f *flags) setBackground(text string) error {
	if strings.EqualFold(text, "environment") {
		f.before = append(f.before, world.SetBackground{Background: scene.Background{Kind: scene.EnvironmentBackground}})
		return nil
	}
	color, isColor := parseColor(text)
	background := scene.Background{Kind: scene.Solid, Color: color}
	if !isColor {
		background = scene.Background{Kind: scene.Transparent}
	}
	f.before = append(f.before, world.SetBackground{Background: background})
	return unless(isColor || strings.EqualFold(text, "transparent"), "it must be transparent, environment, or a colour like '#204060'")
}

func (f *flags) setFog(text string) error {
	written, distances, _ := strings.Cut(text, ",")
	color, isColor := parseColor(written)
	var extent [2]float32
	isExtent := parseLengths(distances, extent[:]) && extent[0] >= 0 && extent[1] > 0
	f.before = append(f.before, world.SetFog{Fog: scene.Fog{On: true, Color: color, Start: extent[0], Length: extent[1]}})
	return unless(isColor && isExtent, "it must be like '#808080,50,200'")
}

// playsStates reports whether the states are given anything to do.
func (f *flags) playsStates() bool { return len(f.inputs) > 0 || f.scenario != "" }

// scenarioEnd returns the length of the run that is replayed, or nil if there is none or it does not say.
func (f *flags) scenarioEnd(setup *scene.Setup) *float64 {
	if i := setup.FindScenario(f.scenario); i != scene.None && setup.Scenarios[i].Until > 0 {
		return &setup.Scenarios[i].Until
	}
	return nil
}

func (f *flags) check() error {
	if at := f.lookAt; at.Eye != nil && at.Target != nil && *at.Eye == *at.Target {
		return usagef("--eye and --target are the same point")
	}
	if f.camera != "" && (f.placesCamera() || f.ortho) {
		return usagef("--camera takes the place and the projection from the file, so it goes with none of --eye, --target and --ortho")
	}
	if f.scenario != "" && (f.clip != "" || len(f.inputs) > 0) {
		return usagef("--scenario replays a whole run, so it goes with neither --clip nor --trigger, --velocity and the like")
	}
	if f.clip != "" && len(f.inputs) > 0 {
		return usagef("--clip and --trigger both pose the model; give one of them (--damage and --shift go with --trigger)")
	}
	return f.company.check()
}

func (f *flags) options() format.Options {
	return format.Options{NoLimits: f.noLimits, Retargeter: f.retargeter, InstalledGames: format.InstalledGames(), SparseTargets: true}
}

// modelCommands returns those for a model that has loaded, and those that place the camera once all have.
func (f *flags) modelCommands() (then, last []world.Command) {
	then = slices.Clone(f.after)
	if f.scenario != "" { // first, so that --seed replaces its own
		then = slices.Insert(then, 0, world.Command(world.PlayScenario{Name: f.scenario}))
	}
	if f.attachments {
		then = append(then, world.ShowOptionalParts{})
	}
	if f.clip != "" {
		then = append(then, world.PlayClip{Clip: f.clip})
	}
	if len(f.inputs) > 0 {
		then = append(then, world.Schedule{Inputs: f.inputs})
	}
	if f.time != nil {
		then = append(then, world.Seek{Seconds: *f.time})
	}
	if len(then) > 0 {
		then = append(then, world.FitView{})
	}
	if f.placesCamera() {
		last = append(last, f.lookAt)
	}
	if f.camera != "" {
		last = append(last, world.LookThroughNamed{Name: f.camera})
	}
	return then, last
}

// commands returns those that open the files as the flags say.
func (f *flags) commands(paths []string, allClips bool) []app.Command {
	then, last := f.modelCommands()
	return []app.Command{
		app.InWorld(append(slices.Clone(f.before), world.SetOrthographic{On: f.ortho})...),
		f.environmentCommand(),
		app.SetTessellation{Tessellation: f.tessellation},
		f.company.open(app.Open{Paths: paths, Asset: f.asset, AllClips: allClips, Support: f.definitions, Then: then}, last),
	}
}
