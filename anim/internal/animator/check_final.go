package animator

import (
	"regexp"
	"slices"

	"plinth/scene"
)

// deathWord matches a whole word, so that neither Soldier nor Diesel dies. In a name like KnightDeath, the case tells
// where a word begins.
var deathWord = regexp.MustCompile(`(^|[^A-Za-z])(?i:x?(death|die|dies|died|dying|dead|corpse))([^A-Za-z]|$)|(Death|Die|Dying|Dead)([^a-z]|$)|(^|[^A-Za-z])(death|die|dying)[A-Z]`)

// NamedLikeDeath reports whether a state's or a clip's name says that the object dies in it.
func NamedLikeDeath(name string) bool { return deathWord.MatchString(name) }

// checkDeath reports a death that the movement can end, or over which a layer can play. Where the game or the file's
// format decides what is triggered, only a movement that someone has added counts.
func (c *stateChecker) checkDeath(state *scene.State) {
	if state.Final || len(state.Sequences) == 0 || !NamedLikeDeath(state.Name) {
		return
	}
	const code, remedy = "death-not-final", "Give the state final = True."
	death := &state.Sequences[0]
	for _, other := range c.states {
		// A held pose gives way after a tic, so only a loop can keep a lower priority waiting.
		undoes := func(s scene.Sequence) bool { return !death.Looping || s.Priority >= death.Priority }
		if other.Name == scene.MovementState && slices.ContainsFunc(other.Sequences, undoes) {
			c.add(scene.Warning, code, death, remedy, "%s is not final, so the object stands up again when its speed changes", state.Name)
			return
		}
	}
	if c.model.Game != nil || c.model.Format == "md3" && state.Origin.File == "" {
		return
	}
	for _, other := range c.states {
		layered := func(s scene.Sequence) bool { return s.Additive || s.Node != death.Node && s.Node != "" }
		if other.Name != state.Name && slices.ContainsFunc(other.Sequences, layered) {
			c.add(scene.Warning, code, death, remedy, "%s is not final, so %s can still play over it on a layer", state.Name, other.Name)
			return
		}
	}
}

// checkSpace reports the sequences that a blend space leaves out.
func (c *stateChecker) checkSpace(state *scene.State, space *scene.BlendSpace) {
	for i := range state.Sequences {
		s := &state.Sequences[i]
		switch {
		case slices.ContainsFunc(space.Points, func(p scene.BlendPoint) bool { return p.Sequence == i }):
		case !s.HasVelocity:
			c.add(scene.Warning, "sequence-unreachable", s, "Give it a velocity too.", "%s never plays, since the movement is a blend space and it has no velocity", s.Clip)
		case c.model.FindClip(s.Clip) != scene.None:
			c.add(scene.Warning, "sequence-unreachable", s, "Give it a velocity of its own.",
				"%s never plays, since an earlier sequence has its velocity, or the blend space has its %d already", s.Clip, scene.MaxBlendPoints)
		}
	}
}
