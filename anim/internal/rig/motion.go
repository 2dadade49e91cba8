package rig

import (
	"math"
	"slices"

	"plinth/scene"
)

// MaxFrames bounds the frames times the nodes of one motion, which is then about 450 MB.
const MaxFrames = 8 << 20

// A Motion is a clip as poses.
type Motion struct {
	Times []float32 // seconds, ascending
	Poses []Pose
}

// Sample poses the rig at each of a clip's frames.
func (r *Rig) Sample(clip *scene.Clip) Motion { return r.SampleAt(clip, FrameTimes(clip, len(r.Rest))) }

// SampleAt poses the rig at some times of a clip.
func (r *Rig) SampleAt(clip *scene.Clip, times []float32) Motion {
	motion := Motion{Times: times, Poses: make([]Pose, len(times))}
	for i, seconds := range times {
		motion.Poses[i] = PoseOf(r.Matrices(clip, seconds))
	}
	return motion
}

// FrameTimes returns the times of a clip's keys, with more between those that are over a frame apart. Those of a cyclic
// clip end at its last key. Where that many nodes would make more than MaxFrames, they are spread more thinly.
func FrameTimes(clip *scene.Clip, nodes int) []float32 {
	const (
		closest   = 1.0 / 250
		mostAdded = 20000
	)
	keys := keyTimes(clip)
	end := float32(clip.Duration)
	if clip.Cyclic && len(keys) > 0 {
		end = min(end, keys[len(keys)-1])
	}
	frame := max(1/min(max(clip.FrameRate, 24), 120), float64(end)/mostAdded)
	times := []float32{0}
	for _, key := range append(keys, end) {
		previous := times[len(times)-1]
		gap := float64(min(key, end) - previous)
		if !(gap >= closest) {
			continue
		}
		steps := max(1, math.Round(gap/frame))
		for step := 1.0; step < steps; step++ {
			times = append(times, previous+float32(gap*step/steps))
		}
		times = append(times, min(key, end))
	}
	if most := max(2, MaxFrames/max(1, nodes)); len(times) > most {
		return evenTimes(end, most-1)
	}
	if len(times) > 1 {
		times[len(times)-1] = end
	}
	return times
}

func keyTimes(clip *scene.Clip) (keys []float32) {
	var previous []float32
	for i := range clip.Channels {
		if times := clip.Channels[i].Times; !slices.Equal(times, previous) {
			keys, previous = append(keys, times...), times
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func evenTimes(end float32, steps int) []float32 {
	times := make([]float32, steps+1)
	for i := range times {
		times[i] = end * float32(i) / float32(steps)
	}
	return times
}

// Step returns the seconds from one frame to the next.
func (m Motion) Step(frame int) float64 { return float64(m.Times[frame+1] - m.Times[frame]) }

// Glimpses returns poses from all through the model's clips: a few hundred at most, with the first of each clip.
func (r *Rig) Glimpses() (firsts, all []Pose) {
	const most = 240
	clips := r.Model.Clips[:min(len(r.Model.Clips), most)]
	for i := range clips {
		count := min(max(1, most/len(clips)), 1+int(30*clips[i].Duration))
		for k := range count {
			all = append(all, PoseOf(r.Matrices(&clips[i], float32(clips[i].Duration)*float32(k)/float32(count))))
		}
		firsts = append(firsts, all[len(all)-count])
	}
	return firsts, all
}

// BindPose returns the pose in which the largest skin was bound, or nil unless that skin has all the needed nodes. It may
// stand anywhere, and face any way.
func (r *Rig) BindPose(needed []int) Pose {
	if len(r.Model.Skins) == 0 {
		return nil
	}
	skin := slices.MaxFunc(r.Model.Skins, func(a, b scene.Skin) int { return len(a.Joints) - len(b.Joints) })
	bind, bound := slices.Clone(r.Rest), make([]bool, len(r.Rest))
	for _, joint := range skin.Joints {
		if joint.Node == scene.None || joint.InverseBind.Det() == 0 {
			continue
		}
		matrix, rest := r.Root.Mul4(joint.InverseBind.Inv()), &r.RestMatrices[joint.Node]
		if scene.Mirrors(&matrix) != scene.Mirrors(rest) {
			return nil
		}
		frame := FrameOf(&matrix)
		// A mesh may be stored in other units than its skeleton.
		frame.Position = frame.Position.Mul(float64(rest.Col(1).Len() / matrix.Col(1).Len()))
		bind[joint.Node], bound[joint.Node] = frame, true
	}
	for _, node := range needed {
		if !bound[node] {
			return nil
		}
	}
	for node := range bind {
		if parent := r.Parent(node); !bound[node] && parent != scene.None && bound[parent] {
			bind[node], bound[node] = bind[parent].Mul(r.Rest[parent].Local(r.Rest[node])), true
		}
	}
	return bind
}
