package library

import (
	"errors"

	"plinth/anim"
	"plinth/scene"
)

// A Refusal is the error for clips that fit a model only once someone says which bone is which.
type Refusal struct {
	error
	Model Key
	// Join is what joining would begin with: the file's bones, none of which drives anything, and no clips.
	Join scene.Join
}

// asRefusal returns any other error as it is.
func asRefusal(err error, model, animation *Loaded) error {
	if !errors.Is(err, anim.ErrNeedsPairs) {
		return err
	}
	join := scene.Join{Name: model.nameInSetup(animation.Entry.Path), Path: Absolute(animation.Entry.Path)}
	source := animation.Source
	hasBones := source.BoneCount() > 0
	for _, node := range source.Nodes {
		if node.Name != "" && (node.Bone || !hasBones) {
			join.Bones = append(join.Bones, scene.BonePair{Source: node.Name})
		}
	}
	return &Refusal{err, model.Key(), join}
}
