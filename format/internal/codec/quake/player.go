package quake

import (
	"fmt"
	"slices"
	"strings"

	"plinth/format/internal/reading"
	"plinth/format/internal/shaderscript"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

var playerFiles = []string{"lower.md3", "upper.md3", "head.md3"}

// PlayerFiles returns the legs, the torso and the head, if they lie together and the file is one of them, at any level
// of detail.
func PlayerFiles(file vfs.Path) (files []vfs.Path) {
	if !slices.Contains(playerFiles, strings.NewReplacer("_1.", ".", "_2.", ".").Replace(strings.ToLower(file.Base()))) {
		return nil
	}
	for _, name := range playerFiles {
		part, found := file.Dir().Find(name)
		if !found {
			return nil
		}
		files = append(files, part)
	}
	return files
}

// PlayerTitle returns the name of the folder around a player's file, which is the player's name in the game.
func PlayerTitle(file vfs.Path) string {
	if PlayerFiles(file) == nil {
		return ""
	}
	return strings.TrimPrefix(file.Dir().Named().Base(), ".")
}

// readPlayer returns nil if the job's file is no part of a player, or if the parts cannot be joined.
func readPlayer(job *reading.Job) *scene.Model {
	files := PlayerFiles(job.File)
	if files == nil || job.Engine {
		return nil
	}
	model, parent := newModel(), scene.None
	var parts []*md3
	for i, file := range files {
		part, err := readMD3File(job, file)
		if err == nil {
			part.addTo(model, parent)
			if joint := []string{"tag_torso", "tag_head", ""}[i]; joint != "" {
				parent = part.tagNode(joint)
				if parent == scene.None {
					err = fmt.Errorf("it has no %s", joint)
				}
			}
		}
		if err != nil {
			job.Add(badAttachment, file.String(), "the player cannot be joined: %v", err)
			return nil
		}
		parts = append(parts, part)
	}
	legs, torso, head := parts[0], parts[1], parts[2]
	for _, part := range parts {
		part.addDetailLevels(model, part != head)
	}
	library := shaderscript.Open(job)
	applySkins(model, library, append(parts, torso.addWeapon(model, library)...))
	animatePlayer(model, legs, torso)
	model.Name = PlayerTitle(job.File)
	return model
}

// animatePlayer gives each animation a clip and a state. The torso's states play on a layer of their own, so that
// the two halves can play different clips at once.
func animatePlayer(model *scene.Model, legs, torso *md3) {
	lines := readConfig(legs.job, true)
	if len(lines) == 0 {
		for _, part := range []*md3{legs, torso} {
			for _, t := range sequencesByName(part.frames, 0) {
				clip := t.clip()
				clip.Name, clip.Channels = part.job.File.Stem()+" "+t.name, part.channels(&t)
				model.Clips = append(model.Clips, clip)
			}
		}
		return
	}
	// A clip of one half shows the other standing, since frame 0 is the beginning of a death.
	standing := func(part *md3, name string) []scene.Channel {
		if i := slices.IndexFunc(lines, func(l configLine) bool { return strings.EqualFold(l.name, name) }); i >= 0 {
			if t, fits := lines[i].sequence(part); fits {
				t.frames = t.frames[:1]
				return part.channels(&t)
			}
		}
		return nil
	}
	const idle = "LEGS_IDLE"
	legsStanding, torsoStanding := standing(legs, idle), standing(torso, "TORSO_STAND")
	for _, line := range lines {
		half, moved := halfOf(line.name), legs
		if half == torsoPrefix {
			moved = torso
		}
		t, fits := line.sequence(moved)
		if !fits || model.FindClip(t.name) != scene.None {
			continue
		}
		clip, sequence := t.clip(), scene.NewSequence(t.name)
		sequence.Looping, sequence.AlwaysTrigger = t.looping > 0, t.looping <= 0
		switch half {
		case torsoPrefix:
			clip.Channels = slices.Concat(torso.channels(&t), legsStanding)
			sequence.Node = model.Nodes[torso.node].Name
		case legsPrefix:
			clip.Channels = slices.Concat(legs.channels(&t), torsoStanding)
		default:
			clip.Channels, sequence.Priority = slices.Concat(legs.channels(&t), torso.channels(&t)), 2
		}
		place := len(model.States)
		if strings.EqualFold(t.name, idle) { // the first state is the one entered on opening
			place = 0
		}
		model.Clips = append(model.Clips, clip)
		model.States = slices.Insert(model.States, place, scene.State{Name: t.name, Sequences: []scene.Sequence{sequence}})
	}
}
