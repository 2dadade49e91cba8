package anim

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"plinth/anim/script"
	"plinth/scene"
)

// busyModel has scripts that keep values of every kind, a blend space, a layer and a final state.
func busyModel(t *testing.T) *scene.Model {
	const callbacks = `
		seen = {"hits": 0}
		def onDamage(animator, points, inflictor)
			self.seen["hits"] += points
			animator.startTimeline("t")
			animator.skin.enabled = not animator.skin.enabled
			print self.seen
		end`
	model := scripted(t, callbacks, []scene.Sequence{sequence("walk", looping, fading(0.3)), sequence("pain", on("arm"), chance(0.6), always)},
		0.1, "count ?= 0; count += 1; list ?= [0]; list[0] += count; print count, list",
		0.3, "import Math; skin.uAlpha.setValue(Math.random(), 3); gun.speed.setValue(count)")
	model.States = append(model.States, final(state("D", sequence("die"))),
		with(movement(sequence("walk", placed(0, 0), fading(0.2)), sequence("die", placed(0, 4))), func(s *scene.State) { s.Damping = 0.3 }))
	return model
}

func describe(run *Run) string {
	poser, looks := NewPoser(run.model), NewMaterialState(run.model)
	poser.PlayRun(run)
	run.Dress(looks)
	return fmt.Sprint(poser.Pose().Matrices, looks.Passes, run.Travel(), run.Thing(), run.FinalState(), run.Settled())
}

func TestCheckpointsChangeNothing(t *testing.T) {
	const seconds = 150
	random := rand.New(rand.NewPCG(1, 2))
	model := busyModel(t)
	for _, keep := range []int{0, 20} {
		run := NewRun(model, 5)
		run.KeepDecisions = keep
		var follower *Run
		for step := range 80 {
			inputs := []Input{
				EnterState{"A"}, EnterState{"B"}, EnterState{"D"}, ResetObject{}, ResetObject{}, Damage{1}, SetVelocity{0, 4 * random.Float64()},
				SetTurn{30}, SwitchPass{"skin", true},
			}
			at := seconds * random.Float64()
			switch step % 5 {
			case 0:
				run.MoveInput(random.IntN(1+step), at)
			case 1:
				run.RemoveInput(random.IntN(1 + 2*step))
			default:
				run.Log(inputs[random.IntN(len(inputs))], at)
			}
			run.Seek(seconds * random.Float64())
			follower = run.Follow(follower, seconds*random.Float64())
			for _, scrubbed := range []*Run{run, follower} {
				played := NewRun(model, 5)
				played.log = run.log
				played.replay()
				played.Seek(scrubbed.Time())
				wantText(t, fmt.Sprint("the picture after step ", step), describe(scrubbed), describe(played))
				got, all := scrubbed.Decisions(), played.Decisions()
				if len(got) > len(all) || keep == 0 && len(got) != len(all) || len(got) > 0 && !reflect.DeepEqual(got, all[len(all)-len(got):]) {
					t.Fatalf("after step %d, %d decisions are not the last of %d", step, len(got), len(all))
				}
				if keep == 0 && !reflect.DeepEqual(scrubbed.Spans(), played.Spans()) {
					t.Fatalf("after step %d, the spans differ", step)
				}
			}
		}
		if problems := run.Problems(); len(problems) > 0 {
			t.Fatal(problems)
		}
	}
}

func TestGoingBackReplaysAsLittleAfterHoursAsAfterSeconds(t *testing.T) {
	model := scripted(t, "", []scene.Sequence{sequence("walk", looping)}, 0.5, "__asset__.count()")
	replayedSeconds := 0
	model.Game.Globals.Record("bat").Set("count", script.NumericFunction(nil, nil, func([]float64) script.Value {
		replayedSeconds++
		return nil
	}))
	for _, end := range []float64{10, 3600, 3 * 3600} {
		run := play(t, model, "A@0", end*35)
		follower := run.Follow(nil, end)
		replayedSeconds = 0
		run.Seek(end - 1)
		run.Seek(end / 2)
		run.Seek(end)
		run.Log(Damage{1}, end)
		run.Follow(follower, end)
		if replayedSeconds == 0 || replayedSeconds > 5*4 { // each of the five starts at most 4 s earlier
			t.Errorf("after %g s, %d s were replayed", end, replayedSeconds)
		}
	}
}

func BenchmarkScrubBack(b *testing.B) {
	model := actor(movement(sequence("walk", placed(0, 0)), sequence("die", placed(0, 4))))
	for _, end := range []float64{10, 3600} {
		b.Run(fmt.Sprint(end, "s"), func(b *testing.B) {
			run := NewRun(model, 1)
			run.KeepDecisions = 2000
			run.Seek(end)
			for i := 0; b.Loop(); i++ {
				run.Seek(end - float64(i%300)/35)
			}
		})
	}
}
