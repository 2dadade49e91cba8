//go:build !noassimp

package assimp

// #include <assimp/scene.h>
import "C"

import (
	"cmp"
	"strings"

	"plinth/scene"
)

func (c *converter) clip(source *C.struct_aiAnimation) scene.Clip {
	rate := cmp.Or(float64(source.mTicksPerSecond), 25)
	clip := scene.Clip{Name: goString(&source.mName), Duration: float64(source.mDuration) / rate, FrameRate: rate}
	if rate < 5 || rate > 240 { // such ticks are seconds or milliseconds, not frames
		clip.FrameRate = 30
	}
	add := func(channel scene.Channel) {
		if len(channel.Times) > 0 {
			clip.Channels = append(clip.Channels, channel)
		}
	}
	for _, keys := range array(source.mChannels, source.mNumChannels) {
		node, found := c.nodes[goString(&keys.mNodeName)]
		if !found {
			continue
		}
		add(vectorChannel(node, scene.Translation, array(keys.mPositionKeys, keys.mNumPositionKeys), rate))
		add(vectorChannel(node, scene.Scale, array(keys.mScalingKeys, keys.mNumScalingKeys), rate))
		rotations := scene.Channel{Node: node, Property: scene.Rotation}
		for _, key := range array(keys.mRotationKeys, keys.mNumRotationKeys) {
			rotations.Times = append(rotations.Times, float32(float64(key.mTime)/rate))
			rotations.Values = append(rotations.Values, float32(key.mValue.x), float32(key.mValue.y), float32(key.mValue.z), float32(key.mValue.w))
		}
		add(rotations)
	}
	for _, keys := range array(source.mMorphMeshChannels, source.mNumMorphMeshChannels) {
		add(c.morphChannel(keys, rate))
	}
	return clip
}

func vectorChannel(node int, property scene.Property, keys []C.struct_aiVectorKey, rate float64) scene.Channel {
	channel := scene.Channel{Node: node, Property: property}
	for _, key := range keys {
		channel.Times = append(channel.Times, float32(float64(key.mTime)/rate))
		channel.Values = append(channel.Values, float32(key.mValue.x), float32(key.mValue.y), float32(key.mValue.z))
	}
	return channel
}

// morphChannel gives every target a weight at every key. Assimp lists only those that have a key of their own there.
func (c *converter) morphChannel(source *C.struct_aiMeshMorphAnim, rate float64) scene.Channel {
	name, _, _ := strings.Cut(goString(&source.mName), "*") // the FBX importer adds the geometry's number
	node, found := c.meshNodes[name]
	if !found || len(c.Model.Nodes[node].Morph) == 0 {
		return scene.Channel{}
	}
	keys, width := array(source.mKeys, source.mNumKeys), len(c.Model.Nodes[node].Morph)
	channel := scene.Channel{Node: node, Property: scene.MorphWeights, Values: make([]float32, len(keys)*width)}
	latest := make([]int, width) // by target: one past the latest key that listed it
	for k, key := range keys {
		channel.Times = append(channel.Times, float32(float64(key.mTime)/rate))
		if k > 0 {
			copy(channel.Values[k*width:], channel.Values[(k-1)*width:k*width])
		}
		weights := array(key.mWeights, key.mNumValuesAndWeights)
		for i, index := range array(key.mValues, key.mNumValuesAndWeights) {
			if target := int(index); target < width {
				channel.Values[k*width+target] = float32(weights[i])
				fillGap(&channel, width, target, latest[target]-1, k)
				latest[target] = k + 1
			}
		}
	}
	return channel
}

// fillGap interpolates one target's weight over the keys between two of its own. Before its first, it holds that.
func fillGap(channel *scene.Channel, width, target, from, to int) {
	end := channel.Values[to*width+target]
	for k := from + 1; k < to; k++ {
		weight := end
		if from >= 0 && channel.Times[to] > channel.Times[from] {
			start := channel.Values[from*width+target]
			weight = start + (end-start)*(channel.Times[k]-channel.Times[from])/(channel.Times[to]-channel.Times[from])
		}
		channel.Values[k*width+target] = weight
	}
}
