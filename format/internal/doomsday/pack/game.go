package pack

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/doomsday/ded"
	"plinth/format/internal/doomsday/info"
	"plinth/format/internal/reading"
	"plinth/scene"
)

const (
	thingPrefix, weaponPrefix, reflectionPrefix = "model.thing.", "model.weapon.", "texture.reflect."
	// defaultFieldOfView is the engine's, until the player changes it.
	defaultFieldOfView = 95
	mostReflections    = 8
)

var (
	badDefinitions = reading.Warning("definitions-unreadable", "Correct the file; until then the rest of it is skipped.")
	otherGameState = reading.Warning("state-not-in-game", "Name it as the game's definitions do, with no S_ before it.")
)

func (d *dresser) addGameKeys() {
	own, top := d.asset.Package, d.top
	game := &scene.GameAsset{
		Package: own.ID, Title: own.Title, Origin: info.OriginOf(top.Place), Globals: own.document.Root, ID: d.asset.ID, Modules: own.modules,
		Weapon: strings.HasPrefix(d.asset.ID, weaponPrefix), Offset: top.vector("offset", mgl32.Vec3{}),
	}
	d.model.Game = game
	if !game.Weapon {
		game.Autoscale, game.Yaw, game.Pitch = top.flag("autoscale", false), d.alignment("alignment.yaw"), d.alignment("alignment.pitch")
		return
	}
	game.Fullbright, game.FieldOfView = top.flag("fullbrightFromWeapon", false), float32(top.number("fov", 0))
	if game.FieldOfView < 0 || game.FieldOfView >= 180 {
		d.job.Add(badValue, top.whereIs("fov"), "fov must be from 0 up to 180, so it is ignored")
		game.FieldOfView = 0
	}
	if game.FieldOfView == 0 {
		game.FieldOfView = defaultFieldOfView
	}
}

func (d *dresser) alignment(key string) (alignment scene.Alignment) {
	if err := choose(&alignment, strings.ToLower(d.top.text(key, "off")), map[string]scene.Alignment{
		"view": scene.ToView, "movement": scene.ToMovement, "random": scene.AtRandom, "false": 0, "no": 0, "off": 0,
	}); err != nil {
		d.job.Add(badValue, d.top.whereIs(key), "%s: %v", key, err)
	}
	return alignment
}

func (d *dresser) addReflections() {
	game := d.model.Game
	for _, p := range d.loaded {
		for _, b := range p.top(d.job.Report).descendants(isAsset, true) {
			place, isReflection := strings.CutPrefix(b.name, reflectionPrefix)
			for _, key := range []string{"path", "interior.path", "exterior.path"} {
				name := strings.TrimSpace(place + " " + strings.TrimSuffix(strings.TrimSuffix(key, "path"), "."))
				taken := slices.ContainsFunc(game.Reflections, func(r scene.Reflection) bool { return r.Name == name })
				if !isReflection || b.Member(key) == nil || taken {
					continue
				}
				ref := reading.TextureRef{Where: b.whereIs(key), Exact: true}
				ref.Folders, ref.Name = d.searchPath(p.document, b, key, b.text(key, ""))
				game.Reflections = append(game.Reflections, scene.Reflection{Name: name, Image: d.job.Texture(ref)})
			}
		}
	}
	rank := func(r scene.Reflection) int { return -len(r.Name) + len(strings.TrimPrefix(r.Name, "default")) }
	slices.SortStableFunc(game.Reflections, func(a, b scene.Reflection) int { return rank(a) - rank(b) })
	game.Reflections = game.Reflections[:min(len(game.Reflections), mostReflections)]
}

// addTiming takes the first game that knows the asset, with the package's own definitions laid over it. A thing that
// the package adds itself goes on the first game, or on none.
func (d *dresser) addTiming(sources iter.Seq[ded.Source]) {
	var states []string
	for _, state := range d.model.States {
		if state.Name != scene.MovementState {
			states = append(states, state.Name)
		}
	}
	thing, _ := strings.CutPrefix(d.asset.ID, thingPrefix)
	name, known := d.asset.Package.ID, false
	var game *ded.Definitions
	for source := range sources {
		definitions := d.readDefinitions(ded.New(), source)
		known = definitions.Timing(thing, states) != nil
		if known || game == nil {
			game, name = definitions, source.Name
		}
		if known {
			break
		}
	}
	own := ded.Source{Files: d.asset.Package.filesIn("defsPath", ded.Extension)}
	timing := d.readDefinitions(cmp.Or(game, ded.New()), own).Timing(thing, states)
	if timing == nil {
		return
	}
	strangers := slices.DeleteFunc(slices.Clone(d.model.States), func(state scene.State) bool {
		_, defined := timing.States[state.Name]
		return defined || state.Name == scene.MovementState
	})
	if !known && len(timing.Entries) == 0 && len(strangers) > 0 { // it only adjusts a game that is not at hand
		return
	}
	timing.Source, d.model.Game.Timing = name, timing
	for _, state := range strangers {
		d.job.Add(otherGameState, state.Origin.String(), "the game has no state %s, so it never triggers this one", state.Name)
	}
}

func (d *dresser) readDefinitions(into *ded.Definitions, source ded.Source) *ded.Definitions {
	for _, file := range source.Chosen() {
		data, err := file.Read()
		if err == nil {
			err = into.Read(data)
		}
		if err != nil {
			d.job.Add(badDefinitions, file.String(), "%v", err)
		}
	}
	return into
}
