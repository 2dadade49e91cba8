package anim

import (
	"plinth/anim/internal/pose"
	"plinth/scene"
)

// SampleChannel appends the components of a channel's value at a time.
func SampleChannel(dst []float32, channel *scene.Channel, seconds float32) []float32 {
	return pose.AppendValue(dst, channel, seconds)
}
