// Package anim turns a model and a time into a pose.
//
// A [Poser] samples clips. A [Run] is the state animator together with the log of what was triggered, so that
// a seed, a log and a time always give the same picture:
//
//	run := anim.NewRun(model, 1)
//	run.Trigger("WALK", 0)
//	run.Trigger("PAIN", 0.5)
//	run.Seek(0.8)
//	poser := anim.NewPoser(model)
//	poser.PlayRun(run)
//	size := anim.Measure(model, poser.Pose(), anim.NewMaterialState(model))
//
// Rule numbers in comments are those of docs/states.md.
package anim
