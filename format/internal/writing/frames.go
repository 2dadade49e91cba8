package writing

import (
	"cmp"
	"math"
	"slices"

	"plinth/scene"
)

// frameTolerance is how far from a frame, in frames, a key may lie and still count as on it.
const frameTolerance = 0.02

// FrameRateOf returns the frames a second to sample a clip at: the job's, or else a usual one that meets all its keys.
func (j *Job) FrameRateOf(clip *scene.Clip) float64 {
	if j.Rate > 0 {
		return j.Rate
	}
	clipRate := cmp.Or(clip.FrameRate, 30)
	if clip.Cyclic {
		return clipRate
	}
	clipRate = min(max(math.Round(clipRate), 1), 120)
	for _, rate := range []float64{clipRate, 30, 24, 25, 50, 60} {
		misses := func(time float32) bool { return math.Abs(math.Remainder(float64(time)*rate, 1)) > frameTolerance }
		if !slices.ContainsFunc(clip.Channels, func(c scene.Channel) bool { return slices.ContainsFunc(c.Times, misses) }) {
			return rate
		}
	}
	return clipRate
}

// FrameCount returns how many frames at that rate reach a clip's end.
func FrameCount(clip *scene.Clip, rate float64) int {
	return 1 + int(min(math.Ceil(clip.Duration*rate-frameTolerance), math.MaxInt32))
}

// CyclicFrameCount is FrameCount for a format that gives the last frame its own share of time.
func CyclicFrameCount(clip *scene.Clip, rate float64) int {
	if count := FrameCount(clip, rate); !clip.Cyclic || count == 1 {
		return count
	}
	return FrameCount(clip, rate) - 1
}
