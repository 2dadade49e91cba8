package anim

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"plinth/anim/internal/retarget"
	"plinth/anim/internal/rig"
	"plinth/scene"
)

// A Retargeter carries clips from one skeleton to another, for format.JoinWith. Its zero value does so where it is needed.
type Retargeter uint8

// When clips are retargeted.
const (
	RetargetAuto Retargeter = iota // where their keys would not fit as they are, or there are pairs
	RetargetOn
	RetargetOff
)

// ErrNeedsPairs is wrapped by the error for two skeletons that can be matched only by hand.
var ErrNeedsPairs = retarget.ErrNeedsPairs

// Retarget returns the source's clips, made for the model, or none where their keys are to be taken as they are. Namesakes
// holds, by the source's node, the model's of that name. The pairs overrule the automatic bone map.
func (r Retargeter) Retarget(model, source *scene.Model, namesakes []int, pairs []scene.BonePair) ([]scene.Clip, scene.Join, error) {
	if r == RetargetOff {
		return nil, scene.Join{}, nil
	}
	ours, theirs := rig.New(model), rig.New(source)
	misfit := retarget.Misfit(ours, theirs, namesakes)
	if misfit == "" && r == RetargetAuto && len(pairs) == 0 {
		return nil, scene.Join{}, nil
	}
	plan, err := retarget.NewPlan(ours, theirs, namesakes, pairs)
	if err != nil {
		return nil, scene.Join{}, err
	}
	clips := make([]scene.Clip, len(source.Clips))
	keys := 0
	for i := range clips {
		clips[i] = plan.Carry(&source.Clips[i])
		for _, channel := range clips[i].Channels {
			keys += len(channel.Times)
			if slices.ContainsFunc(channel.Values, func(v float32) bool { return math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) }) {
				return nil, scene.Join{}, fmt.Errorf("the bone %q has no size, or its keys are not finite", model.Nodes[channel.Node].Name)
			}
		}
		if keys > 4*rig.MaxFrames {
			return nil, scene.Join{}, errors.New("they are too long to retarget; join fewer at a time")
		}
	}
	join := scene.Join{Method: plan.Method, Bones: plan.Pairs()}
	if misfit != "" {
		join.Method += ", since " + misfit
	}
	return clips, join, nil
}
