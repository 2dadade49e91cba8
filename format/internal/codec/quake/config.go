package quake

import (
	"fmt"
	"slices"
	"strings"

	"plinth/format/internal/reading"
	"plinth/format/internal/text"
)

const (
	configFile = "animation.cfg"
	// The beginnings of a player's animations' names say which half they move.
	bothPrefix, torsoPrefix, legsPrefix = "BOTH_", "TORSO_", "LEGS_"
	// maxAnimations bounds the work, since each line may take every frame.
	maxAnimations = 1000
)

var badConfig = reading.Warning("animation-config", "Each line is: first frame, number of frames, looping frames, frames a second.")

// playerAnimations is the order in which Quake III reads a player's lines.
var playerAnimations = strings.Fields(`BOTH_DEATH1 BOTH_DEAD1 BOTH_DEATH2 BOTH_DEAD2 BOTH_DEATH3 BOTH_DEAD3
	TORSO_GESTURE TORSO_ATTACK TORSO_ATTACK2 TORSO_DROP TORSO_RAISE TORSO_STAND TORSO_STAND2
	LEGS_WALKCR LEGS_WALK LEGS_RUN LEGS_BACK LEGS_SWIM LEGS_JUMP LEGS_LAND LEGS_JUMPB LEGS_LANDB LEGS_IDLE LEGS_IDLECR LEGS_TURN
	TORSO_GETFLAG TORSO_GUARDBASE TORSO_PATROL TORSO_FOLLOWME TORSO_AFFIRMATIVE TORSO_NEGATIVE`)

// A configLine is one animation of an animation.cfg.
type configLine struct {
	name, where  string
	first, count int // a negative count plays backward
	looping      int
	rate         float64
}

// readConfig names each line by its comment or, for a player whose comments do not say which half moves, by its place.
func readConfig(job *reading.Job, player bool) (lines []configLine) {
	file, found := job.File.Dir().Find(job.File.Stem() + "_" + configFile)
	if found {
		player = false // the model's own list, which counts its own frames
	} else {
		file, found = job.File.Dir().Find(configFile)
	}
	if !found {
		return nil
	}
	job = job.For(file)
	data, err := file.Read()
	if err != nil {
		job.Add(badConfig, job.At(""), "%v", err)
	}
	for i, written := range strings.Split(string(text.Decode(data)), "\n") {
		numbers, comment, _ := strings.Cut(written, "//")
		s := text.NewScanner([]byte(numbers))
		if trimmed := strings.TrimSpace(numbers); trimmed == "" || !strings.ContainsAny(trimmed[:1], "+-.0123456789") {
			continue // sex, footsteps and the like
		}
		if len(lines) == maxAnimations {
			job.Add(badConfig, job.At(reading.Line(i+1)), "it lists animations over the limit of %d; the rest are skipped", maxAnimations)
			break
		}
		line := configLine{name: fmt.Sprint("animation", len(lines)), where: job.At(reading.Line(i + 1))}
		line.first = int(s.Number())
		line.count = int(s.Number())
		line.looping = int(s.Number())
		line.rate = s.Number()
		if s.Err() != nil {
			job.Add(badConfig, line.where, "%s is not four numbers, so it is skipped", text.Quote(strings.TrimSpace(numbers)))
			line.count = 0
		}
		if words := strings.Fields(comment); len(words) > 0 {
			line.name = words[0]
		}
		lines = append(lines, line)
	}
	if player {
		namePlayerLines(lines)
	}
	return lines
}

func halfOf(name string) string {
	for _, prefix := range []string{bothPrefix, torsoPrefix, legsPrefix} {
		if strings.HasPrefix(strings.ToUpper(name), prefix) {
			return prefix
		}
	}
	return ""
}

// namePlayerLines also renumbers the legs' frames: the list counts the torso's before them, which lower.md3 lacks.
func namePlayerLines(lines []configLine) {
	for i := range lines {
		if halfOf(lines[i].name) == "" && i < len(playerAnimations) {
			lines[i].name = playerAnimations[i]
		}
	}
	firstOf := func(half string) int {
		return slices.IndexFunc(lines, func(l configLine) bool { return halfOf(l.name) == half })
	}
	if torso, legs := firstOf(torsoPrefix), firstOf(legsPrefix); torso >= 0 && legs >= 0 {
		skipped := lines[legs].first - lines[torso].first
		for i := range lines {
			if halfOf(lines[i].name) == legsPrefix {
				lines[i].first -= skipped
			}
		}
	}
}

// sequence reports whether the line has frames, and the model has them all.
func (l configLine) sequence(m *md3) (sequence, bool) {
	count := max(l.count, -l.count)
	if count > 0 && (l.first < 0 || l.first > len(m.frames) || count > len(m.frames)-l.first || count < 0) {
		m.job.Add(badConfig, l.where, "%s takes %d frames from frame %d, and %s has %d", l.name, count, l.first, m.job.File.Base(), len(m.frames))
		return sequence{}, false
	}
	if count <= 0 {
		return sequence{}, false
	}
	m.keys += int64(count * (1 + len(m.tags)))
	if err := m.job.Limits.CheckExpansion(m.keys, 1<<20+int64(4*len(m.frames)*(1+len(m.tags))), "keys in all its animations"); err != nil {
		m.job.Add(badConfig, l.where, "%s is skipped: %v", l.name, err)
		return sequence{}, false
	}
	t := sequence{name: l.name, frames: frameRange(l.first, count), rate: l.rate, looping: l.looping}
	if l.count < 0 {
		slices.Reverse(t.frames)
	}
	if t.rate < 1e-3 {
		t.rate = 1 // as in the game
	}
	return t, true
}

// configuredSequences returns the animations of a model that is not a whole player. It may be a half of one.
func configuredSequences(m *md3) (sequences []sequence) {
	stem, half := strings.ToLower(m.job.File.Stem()), ""
	if strings.HasPrefix(stem, "lower") {
		half = legsPrefix
	} else if strings.HasPrefix(stem, "upper") {
		half = torsoPrefix
	}
	for _, line := range readConfig(m.job, half != "") {
		if moved := halfOf(line.name); half == "" || moved == half || moved == bothPrefix || moved == "" {
			if t, fits := line.sequence(m); fits {
				sequences = append(sequences, t)
			}
		}
	}
	return sequences
}
