package diff

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// minDegrees is the smallest rotation that counts.
const minDegrees = 0.01

// degreesBetween stays exact for small angles, as an arc cosine does not.
func degreesBetween(a, b mgl32.Quat) float64 {
	turn := a.Conjugate().Mul(b)
	return 2 * math.Atan2(float64(turn.V.Len()), math.Abs(float64(turn.W))) * 180 / math.Pi
}

func (c *comparer) listClips() {
	before, after := c.before.Model.Clips, c.after.Model.Clips
	size := c.before.boneLength()
	differences := func(pair Pair) details { return c.clipDetails(&before[pair.Before], &after[pair.After], size) }
	clips := match(before, after, func(clip *scene.Clip) string { return clip.Name }, func(pair Pair) bool { return len(differences(pair)) == 0 })
	const maxRenameTests = 4096 // the search is quadratic
	tests := 0
	// A clip that is only renamed is removed and added, and says so.
	summary := func(s *side, i int) string {
		length := fmt.Sprintf("%.4g s", s.Model.Clips[i].Duration)
		// Keys are compared only for the nodes that both versions have, so the clips of another rig would all be alike.
		if s == c.before || slices.ContainsFunc(after[i].Channels, func(k scene.Channel) bool { return c.nodes.toBefore[k.Node] == scene.None }) {
			return length
		}
		for was := 0; was < len(before) && tests < maxRenameTests; was++ {
			if clips.toAfter[was] != scene.None || !near(before[was].Duration, after[i].Duration, 1) {
				continue
			}
			tests++
			if len(differences(Pair{was, i})) == 0 {
				return length + ", renamed from " + nameOr(before[was].Name, was)
			}
		}
		return length
	}
	c.list(lister{
		kind:        Clip,
		name:        func(s *side, i int) string { return s.Model.Clips[i].Name },
		summary:     summary,
		differences: differences,
	}, clips.pairs())
}

// clipDetails leaves out the keys of nodes that only one version has, or a removed bone would change every clip.
func (c *comparer) clipDetails(a, b *scene.Clip, size float32) (d details) {
	if !near(a.Duration, b.Duration, 1) {
		d.add("length %.5g s → %.5g s", a.Duration, b.Duration)
	}
	d = append(d, fieldDetails(a, b, "Name", "Duration", "FrameRate", "Channels", "ParameterChannels", "Extras")...)
	type target struct {
		node     int // of the later version
		property scene.Property
	}
	earlier := map[target]*scene.Channel{}
	for i, channel := range a.Channels {
		if node := c.nodes.toAfter[channel.Node]; node != scene.None {
			earlier[target{node, channel.Property}] = &a.Channels[i]
		}
	}
	var nodes []int
	for i, channel := range b.Channels {
		key := target{channel.Node, channel.Property}
		if was := earlier[key]; c.nodes.toBefore[channel.Node] != scene.None && (was == nil || !sameKeys(was, &b.Channels[i], size)) {
			nodes = append(nodes, channel.Node)
		}
		delete(earlier, key)
	}
	for key := range earlier {
		nodes = append(nodes, key.node)
	}
	slices.Sort(nodes)
	var names []string
	for _, node := range slices.Compact(nodes) {
		names = append(names, c.after.nodeName(node))
	}
	d.addNames("keys of", names)
	d.addIf(!slices.EqualFunc(a.ParameterChannels, b.ParameterChannels, func(was, is scene.ParameterChannel) bool {
		was.Property, is.Property = scene.Scale, scene.Scale // plain numbers
		p, q := c.before.Model.Parameters[was.Parameter], c.after.Model.Parameters[is.Parameter]
		return p.Field == q.Field && p.Map == q.Map && c.before.Model.TargetName(p) == c.after.Model.TargetName(q) && sameKeys(&was.Channel, &is.Channel, 1)
	}), "keys of materials, lights or cameras")
	return d
}

func sameKeys(a, b *scene.Channel, size float32) bool {
	switch {
	case a.Interpolation != b.Interpolation && len(a.Times) > 1, len(a.Values) != len(b.Values), !allNear(a.Times, b.Times, 1):
		return false
	case slices.Equal(a.Values, b.Values):
		return true
	case a.Property == scene.Translation:
		return allNear(a.Values, b.Values, size)
	case a.Property != scene.Rotation || a.Interpolation == scene.Cubic:
		return allNear(a.Values, b.Values, 1)
	}
	quaternion := func(v []float32) mgl32.Quat { return mgl32.Quat{W: v[3], V: mgl32.Vec3(v)} }
	for i := 0; i < len(a.Values); i += 4 {
		if degreesBetween(quaternion(a.Values[i:]), quaternion(b.Values[i:])) > minDegrees {
			return false
		}
	}
	return true
}
