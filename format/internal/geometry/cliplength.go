package geometry

import (
	"fmt"
	"math"
	"slices"

	"plinth/format/internal/reading"
	"plinth/scene"
)

var clipTooLong = reading.Error("clip-too-long", "Delete the stray keys, or correct the frame rate, and export the animation again.")

// trimClip drops the keys that lie further than scene.MaxClipSeconds from 0. The times must be in order.
func trimClip(job *reading.Job, model *scene.Model, index int) {
	clip := &model.Clips[index]
	span := clip.Duration
	for _, c := range clip.Channels {
		span = max(span, -float64(c.Times[0]), float64(c.Times[len(c.Times)-1]))
	}
	if span <= scene.MaxClipSeconds {
		return
	}
	job.Add(clipTooLong, job.At(fmt.Sprintf("clip %q", model.ClipName(index))),
		"it runs for %.6g s, over the limit of %d s (a day), so the keys past that are left out", span, scene.MaxClipSeconds)
	trimmed := scene.Clip{Name: clip.Name, FrameRate: clip.FrameRate, Extras: clip.Extras}
	if trimmed.FrameRate < 1 { // it came from the keys that are left out
		trimmed.FrameRate = 30
	}
	for _, c := range clip.Channels {
		first, _ := slices.BinarySearch(c.Times, -scene.MaxClipSeconds)
		end, _ := slices.BinarySearch(c.Times, math.Nextafter32(scene.MaxClipSeconds, math.MaxFloat32))
		if first == end {
			continue
		}
		stride := len(c.Values) / len(c.Times)
		c.Times = c.Times[first:end]
		c.Values = c.Values[first*stride : end*stride]
		trimmed.Channels = append(trimmed.Channels, c)
		trimmed.Duration = max(trimmed.Duration, float64(c.Times[len(c.Times)-1]))
	}
	for _, c := range clip.ParameterChannels {
		if end := float64(c.Times[len(c.Times)-1]); end <= scene.MaxClipSeconds {
			trimmed.ParameterChannels = append(trimmed.ParameterChannels, c)
			trimmed.Duration = max(trimmed.Duration, end)
		}
	}
	*clip = trimmed
}

// ClipProblems returns the diagnostics that tell of keys that were left out of a model's clips.
func ClipProblems(model *scene.Model) []scene.Diagnostic {
	codes := []string{brokenClip.Code, clipTooLong.Code, keysTooLarge.Code}
	return slices.DeleteFunc(slices.Clone(model.Diagnostics), func(d scene.Diagnostic) bool { return !slices.Contains(codes, d.Code) })
}
