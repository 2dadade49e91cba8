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
	maxReflections     = 8
)

var otherGameState = reading.Warning("state-not-in-game", "Name it as the game's definitions do, with no S_ before it.")

// A gameLoader reads what ties an asset to the game: its placement, reflections and timing.
type gameLoader struct{ *assetLoader }

func (l gameLoader) addKeys() {
	own, top := l.asset.Package, l.top
	game := &scene.GameAsset{
		Package: own.ID, Title: own.Title, Origin: info.OriginOf(top.Place), Globals: own.document.Root, ID: l.asset.ID, Modules: own.modules,
		Weapon: strings.HasPrefix(l.asset.ID, weaponPrefix), Offset: top.vector("offset", mgl32.Vec3{}),
	}
	l.model.Game = game
	l.model.MetresPerUnit = 0 // the engine takes its numbers as map units, whatever its file states
	if !game.Weapon {
		game.Autoscale = top.flag("autoscale", false)
		game.Yaw = l.alignment("alignment.yaw")
		game.Pitch = l.alignment("alignment.pitch")
		return
	}
	game.Fullbright = top.flag("fullbrightFromWeapon", false)
	game.FieldOfView = float32(top.number("fov", 0))
	if game.FieldOfView < 0 || game.FieldOfView >= 180 {
		l.job.Add(badValue, top.whereIs("fov"), "fov must be from 0 up to 180, so it is ignored")
		game.FieldOfView = 0
	}
	if game.FieldOfView == 0 {
		game.FieldOfView = defaultFieldOfView
	}
}

func (l gameLoader) alignment(key string) (alignment scene.Alignment) {
	if err := choose(&alignment, strings.ToLower(l.top.text(key, "off")), map[string]scene.Alignment{
		"view": scene.ToView, "movement": scene.ToMovement, "random": scene.AtRandom, "false": 0, "no": 0, "off": 0,
	}); err != nil {
		l.job.Add(badValue, l.top.whereIs(key), "%s: %v", key, err)
	}
	return alignment
}

func (l gameLoader) addReflections() {
	game := l.model.Game
	for _, p := range l.paths.packages.loaded {
		for _, b := range p.top(l.job.Report).descendants(isAsset, true) {
			place, isReflection := strings.CutPrefix(b.name, reflectionPrefix)
			for _, key := range []string{"path", "interior.path", "exterior.path"} {
				name := strings.TrimSpace(place + " " + strings.TrimSuffix(strings.TrimSuffix(key, "path"), "."))
				taken := slices.ContainsFunc(game.Reflections, func(r scene.Reflection) bool { return r.Name == name })
				if !isReflection || b.Member(key) == nil || taken {
					continue
				}
				ref := reading.TextureRef{Where: b.whereIs(key), Exact: true}
				ref.Folders, ref.Name = l.paths.searchPath(p.document, b, key, b.text(key, ""))
				game.Reflections = append(game.Reflections, scene.Reflection{Name: name, Image: l.job.Texture(ref)})
			}
		}
	}
	rank := func(r scene.Reflection) int { return -len(r.Name) + len(strings.TrimPrefix(r.Name, "default")) }
	slices.SortStableFunc(game.Reflections, func(a, b scene.Reflection) int { return rank(a) - rank(b) })
	game.Reflections = game.Reflections[:min(len(game.Reflections), maxReflections)]
}

// addTiming takes the first game that knows the asset, with the package's own definitions laid over it. A thing that
// the package adds itself goes on the first game, or on none.
func (l gameLoader) addTiming(sources iter.Seq[ded.Source]) {
	var states []string
	for _, state := range l.model.States {
		if state.Name != scene.MovementState {
			states = append(states, state.Name)
		}
	}
	thing, _ := strings.CutPrefix(l.asset.ID, thingPrefix)
	name, known := l.asset.Package.ID, false
	var game *ded.Definitions
	var strange string // a source that is of another game
	for source := range sources {
		definitions := ded.New().Read(l.job.Report, source.Chosen()...)
		known = definitions.Timing(thing, states) != nil
		if source.Given && !definitions.HasStates() && len(definitions.Models) == 0 {
			l.job.Add(ded.NoTiming, source.Name, "it defines no states, nor does a file that it includes, so it gives no timing")
		} else if source.Given && !known && definitions.HasStates() {
			strange = source.Name
		}
		if known || game == nil {
			game, name = definitions, source.Name
		}
		if known {
			break
		}
	}
	own := ded.Source{Files: l.asset.Package.filesIn("defsPath", ded.Extension)}
	timing := cmp.Or(game, ded.New()).Read(l.job.Report, own.Chosen()...).Timing(thing, states)
	if timing == nil {
		if strange != "" && len(states) > 0 {
			l.job.Add(ded.NoTiming, strange, "it has none of the states of %s, so it gives no timing", l.asset.ID)
		}
		return
	}
	strangers := slices.DeleteFunc(slices.Clone(l.model.States), func(state scene.State) bool {
		_, defined := timing.States[state.Name]
		return defined || state.Name == scene.MovementState
	})
	if !known && len(timing.Entries) == 0 && len(strangers) > 0 { // it only adjusts a game that is not at hand
		return
	}
	timing.Source, l.model.Game.Timing = name, timing
	for _, state := range strangers {
		l.job.Add(otherGameState, state.Origin.String(), "the game has no state %s, so it never triggers this one", state.Name)
	}
}
