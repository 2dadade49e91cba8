package iqm

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"plinth/format/internal/raw"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/scene"
)

const (
	loopFlag = 1
	// defaultRate is the frames a second of a frame group that gives none. A clip whose rate is 0 gets it too.
	defaultRate = 20
)

var (
	noRate   = reading.Problem{Severity: scene.Note, Code: "clip-rate", Remedy: "Give the clip a rate when exporting, or in a .framegroups file."}
	badGroup = reading.Warning("frame-group", `Write each line as "first count [fps [loop [name]]]", within the file's frames.`)
)

type poseRecord struct {
	Parent     int32
	Mask       uint32 // the channels that each frame has a number for
	Base, Step channels
}

type animationRecord struct {
	Name, First, Frames uint32
	Rate                float32
	Flags               uint32
}

// A frameGroup is a run of frames that makes a clip.
type frameGroup struct {
	name         string
	first, count int
	rate         float64
	looping      bool
}

func (f *file) addClips(poses []poseRecord) {
	if len(poses) == 0 || f.Frames == 0 {
		return
	}
	width := 0
	for i := range poses {
		poses[i].Mask &= 1<<len(channels{}) - 1
		width += bits.OnesCount32(poses[i].Mask)
	}
	if len(poses) != len(f.model.Nodes)-1 || width != int(f.FrameChannels) {
		f.Fail("its %d poses with %d channels do not fit its %d joints and its frames of %d", len(poses), width, len(f.model.Nodes)-1, f.FrameChannels)
	}
	frames := f.TakeAt("frames", int(f.FramesAt), int(f.Frames), 2*width)
	groups := f.frameGroups()
	if groups == nil {
		groups = f.animations()
	}
	var keys int64 // clips may overlap, and a frame in which nothing moves takes no bytes
	for i, group := range groups {
		const keysForAChannel = 16 // as much memory as one takes with no keys
		keys += int64(group.count)*int64(1+width) + 3*keysForAChannel*int64(len(poses))
		if !f.check(f.job.Limits.CheckExpansion(keys, 1<<23+4*f.size, "keys in all its clips")) ||
			!f.check(f.job.Advance(0.5+0.5*float64(i)/float64(len(groups)))) {
			return
		}
		f.model.Clips = append(f.model.Clips, group.clip(poses, frames, width))
	}
}

func (f *file) animations() (groups []frameGroup) {
	for i, record := range records[animationRecord](f, "animations", f.Animations) {
		group := frameGroup{f.name(record.Name), int(record.First), int(record.Frames), float64(record.Rate), record.Flags&loopFlag != 0}
		if group.first+group.count > int(f.Frames) {
			f.Fail("animation %d takes %d frames from frame %d, and the file has %d", i, group.count, group.first, f.Frames)
		}
		if !isRate(group.rate) {
			group.rate = f.config.rate
		}
		if !isRate(group.rate) {
			group.rate = defaultRate
			f.job.Add(noRate, f.job.At(fmt.Sprintf("clip %q", group.name)), "its rate is %g, so it plays at %d frames a second", record.Rate, defaultRate)
		}
		groups = append(groups, group)
	}
	return groups
}

func isRate(rate float64) bool { return rate >= 1e-3 && rate <= 1e6 }

// frameGroups reads MODEL.iqm.framegroups, with which DarkPlaces replaces the file's own animations.
func (f *file) frameGroups() (groups []frameGroup) {
	file, found := f.job.File.Dir().Find(f.job.File.Base() + ".framegroups")
	if !found {
		return nil
	}
	data, err := file.Read()
	if err != nil {
		f.job.Add(badGroup, file.String(), "it is left out: %v", err)
	}
	number := 0
	for line := range strings.Lines(string(text.Decode(data))) {
		number++
		values, comment, _ := strings.Cut(line, "//")
		fields := strings.Fields(values)
		if len(fields) == 0 {
			continue
		}
		group, ok := parseFrameGroup(fields, strings.TrimSpace(comment))
		if !ok || group.first >= int(f.Frames) {
			f.job.Add(badGroup, f.job.For(file).At(reading.Line(number)), "%s is no group of the file's %d frames, so it is left out", text.Quote(strings.TrimSpace(values)), f.Frames)
			continue
		}
		group.count = min(group.count, int(f.Frames)-group.first) // as in the engine
		groups = append(groups, group)
		if !f.check(f.job.CheckItems(len(groups), "frame groups")) {
			break
		}
	}
	return groups
}

func parseFrameGroup(fields []string, comment string) (frameGroup, bool) {
	numbers := []float64{-1, 0, defaultRate, 1}
	for i, field := range fields[:min(len(fields), len(numbers))] {
		number, ok := text.Number([]byte(field))
		if !ok || !(number < 1<<31) {
			return frameGroup{}, false
		}
		numbers[i] = number
	}
	group := frameGroup{comment, int(numbers[0]), int(numbers[1]), numbers[2], numbers[3] != 0}
	if len(fields) > len(numbers) {
		group.name = strings.Trim(fields[len(numbers)], `"`)
	}
	return group, numbers[0] >= 0 && numbers[1] >= 1 && isRate(group.rate)
}

// clip gives the last frame of a loop its own share of time, in which it blends back to the first.
func (g *frameGroup) clip(poses []poseRecord, frames []byte, width int) scene.Clip {
	clip := scene.Clip{Name: g.name, FrameRate: g.rate, Cyclic: g.looping && g.count > 1}
	if g.count == 0 {
		return clip
	}
	clip.Duration = float64(g.count-1) / g.rate
	if clip.Cyclic {
		clip.Duration = float64(g.count) / g.rate
	}
	times := make([]float32, g.count)
	for i := range times {
		times[i] = float32(float64(i) / g.rate)
	}
	column := 0
	for joint := range poses {
		pose := &poses[joint]
		for property, run := range [...][2]int{scene.Translation: {0, 3}, scene.Rotation: {3, 7}, scene.Scale: {7, 10}} {
			moving := bits.OnesCount32(pose.Mask & (1<<run[1] - 1<<run[0]))
			channel := scene.Channel{Node: 1 + joint, Property: scene.Property(property), Times: times}
			if moving == 0 {
				channel.Times = times[:1]
			}
			channel.Values = slices.Grow(channel.Values, len(channel.Times)*(run[1]-run[0]))
			for key := range channel.Times {
				channel.Values = pose.appendKey(channel.Values, run, frames, (g.first+key)*width+column)
			}
			clip.Channels = append(clip.Channels, channel)
			column += moving
		}
	}
	return clip
}

// appendKey decodes a run of the pose's channels, whose numbers begin at an index of the frames.
func (p *poseRecord) appendKey(values []float32, run [2]int, frames []byte, index int) []float32 {
	key := p.Base
	for c := run[0]; c < run[1]; c++ {
		if p.Mask>>c&1 != 0 {
			key[c] += float32(raw.Uint16(frames, index)) * p.Step[c]
			index++
		}
	}
	if run[0] == 3 {
		rotation := key.transform().Rotation
		return append(values, rotation.V[0], rotation.V[1], rotation.V[2], rotation.W)
	}
	return append(values, key[run[0]:run[1]]...)
}
