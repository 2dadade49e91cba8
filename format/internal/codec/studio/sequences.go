package studio

import (
	"bytes"
	"fmt"

	"plinth/format/internal/geometry"
	"plinth/format/internal/raw"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/scene"
)

var unreadSequence = reading.Error("clip-unreadable", "Put the model's numbered files beside it, as they were compiled.")

type sequenceRecord struct {
	Name                   [32]byte
	Rate                   float32
	_                      [12]byte
	Events                 span
	Frames                 int32
	_                      span
	MotionType, MotionBone int32
	_                      [44]byte
	Blends, DataAt         int32
	BlendType              [2]int32
	BlendStart, BlendEnd   [2]float32
	_                      int32
	Group                  int32
	_                      [16]byte
}

type eventRecord struct {
	Frame, Code, Type int32
	Text              [64]byte
}

// A sequenceGroup is the file that holds the keys of some sequences, or the reason why it cannot be had.
type sequenceGroup struct {
	name string
	data []byte
	err  error
}

// A sequenceReader makes the clips.
type sequenceReader struct {
	*reader
	groups map[int32]sequenceGroup
	// keys counts those made so far, against the bytes of the files: runs of one value take next to none.
	keys, bytes int64
}

func (r *reader) addSequences() {
	s := &sequenceReader{reader: r, groups: map[int32]sequenceGroup{0: {data: r.data}}, bytes: int64(len(r.data))}
	sequences := records[sequenceRecord](r.file, "sequences", r.Sequences)
	for i, name := range uniqueNames(sequences, "Sequence", func(s *sequenceRecord) []byte { return s.Name[:] }) {
		record := &sequences[i]
		if record.Frames < 1 || record.Blends < 1 || record.Group < 0 || record.Group >= max(1, r.Groups.Count) {
			r.Fail("sequence %q claims %d frames and %d blends, in group %d of %d", name, record.Frames, record.Blends, record.Group, r.Groups.Count)
		}
		if !r.check(r.job.Advance(float64(i) / float64(len(sequences)))) {
			return
		}
		s.addSequence(name, record)
	}
}

func (s *sequenceReader) group(number int32) sequenceGroup {
	group, known := s.groups[number]
	if known {
		return group
	}
	var job *reading.Job
	job, group.data, group.err = s.readSide(fmt.Sprintf("%02d", number))
	if group.err == nil {
		group.name = job.File.Base()
		if !bytes.HasPrefix(group.data, []byte(sequenceMagic)) {
			group.err = fmt.Errorf("%s does not begin with %q", group.name, sequenceMagic)
		}
	}
	s.groups[number] = group
	s.bytes += int64(len(group.data))
	return group
}

// spend reports whether that many more keys are within the limit.
func (s *sequenceReader) spend(keys int64) bool {
	s.keys += keys
	return s.check(s.job.Limits.CheckExpansion(s.keys, 1<<22+8*s.bytes, "keys in all its sequences"))
}

// addSequence adds a clip for each blend. One whose side file is absent or damaged keeps its place, and stays at rest.
func (s *sequenceReader) addSequence(name string, record *sequenceRecord) {
	const keysForABone, defaultRate = 16, 30
	rate := float64(record.Rate)
	if !(rate >= 1e-3 && rate <= 1e6) {
		rate = defaultRate
	}
	var events []scene.ClipEvent
	for _, event := range records[eventRecord](s.file, "events", record.Events) {
		events = append(events, scene.ClipEvent{Seconds: float64(event.Frame) / rate, Code: int(event.Code), Text: text.Name(event.Text[:])})
	}
	if !s.spend(int64(record.Frames) + keysForABone*(int64(len(events))+int64(record.Blends)*int64(1+len(s.bones)))) {
		return
	}
	times := make([]float32, record.Frames)
	for frame := range times {
		times[frame] = float32(float64(frame) / rate)
	}
	group := s.group(record.Group)
	for blend := range int(record.Blends) {
		clip := scene.Clip{Name: name, Duration: float64(record.Frames-1) / rate, FrameRate: rate, Events: events}
		if blend > 0 {
			clip.Name = fmt.Sprintf("%s (blend %d)", name, blend)
		} else if record.Blends > 1 {
			clip.Blend = record.blend()
		}
		err := group.err
		if err == nil {
			clip.Channels, err = s.channels(record, blend, group.data, times)
		}
		if err != nil && record.Group == 0 {
			s.Fail("sequence %q: %w", name, err)
		} else if err != nil && group.err == nil {
			err = fmt.Errorf("%s: %w", group.name, err)
		}
		if s.Err() != nil {
			return
		}
		if err != nil {
			s.job.Add(unreadSequence, s.job.At(fmt.Sprintf("sequence %q", name)), "it stays at rest: %v", err)
		}
		s.model.Clips = append(s.model.Clips, clip)
	}
}

// blend lays four blends, or Counter-Strike's nine, out as a square, and any other number as a row.
func (r *sequenceRecord) blend() (blend scene.ClipBlend) {
	const angleTypes = 8 | 16 | 32
	counts := [2]int{int(r.Blends), 1}
	if side, square := map[int32]int{4: 2, 9: 3}[r.Blends]; square {
		counts = [2]int{side, side}
	}
	for i, count := range counts {
		axis := scene.BlendAxis{Clips: count, Start: r.BlendStart[i], End: r.BlendEnd[i], Angle: r.BlendType[i]&angleTypes != 0}
		if axis.Start == axis.End || !geometry.Finite([]float32{axis.End - axis.Start}) {
			axis = scene.BlendAxis{Clips: count, End: 1}
		}
		blend.Axes[i] = axis
	}
	return blend
}

func (s *sequenceReader) channels(record *sequenceRecord, blend int, data []byte, times []float32) ([]scene.Channel, error) {
	const tableSize = 12 // six offsets
	r := raw.NewReader(data)
	first := int(record.DataAt) + blend*len(s.bones)*tableSize
	tables := r.TakeAt("bones of a sequence", first, len(s.bones), tableSize)
	all := make([]scene.Channel, 0, 2*len(s.bones))
	var frames []channels
	for b := 0; b < len(s.bones) && r.Err() == nil; b++ {
		bone, table := &s.bones[b], tables[b*tableSize:][:tableSize]
		counts := [2]int{1, 1} // of translations and of rotations
		for c := range bone.Default {
			if raw.Uint16(table, c) != 0 {
				counts[c/3] = len(times)
			}
		}
		if !s.spend(int64(counts[0] + counts[1])) {
			break
		}
		frames = frames[:0]
		for range max(counts[0], counts[1]) {
			frames = append(frames, bone.Default)
		}
		for c := range bone.Default {
			if offset := raw.Uint16(table, c); offset != 0 {
				r.Seek("keys", first+b*tableSize+offset)
				addRuns(r, frames, c, bone.Scale[c])
			}
			if c < 3 && b == int(record.MotionBone) && record.MotionType>>c&1 != 0 { // the game moves the entity instead
				for f := range frames {
					frames[f][c] = 0
				}
			}
		}
		translations, rotations := make([]float32, 0, 3*counts[0]), make([]float32, 0, 4*counts[1])
		for f := range counts[0] {
			translations = append(translations, frames[f][:3]...)
		}
		for f := range counts[1] {
			q := frames[f].transform().Rotation
			rotations = append(rotations, q.V[0], q.V[1], q.V[2], q.W)
		}
		all = append(all,
			scene.Channel{Node: 1 + b, Property: scene.Translation, Times: times[:counts[0]], Values: translations},
			scene.Channel{Node: 1 + b, Property: scene.Rotation, Times: times[:counts[1]], Values: rotations})
	}
	if r.Err() != nil {
		return nil, r.Err()
	}
	return all, nil
}

// addRuns adds run-length coded values to one channel of the frames. A run repeats its last value until its span ends.
func addRuns(r *raw.Reader, frames []channels, channel int, scale float32) {
	for len(frames) > 0 {
		head := r.Take("runs of keys", 1, 2)
		if head == nil {
			return
		}
		stored, length := int(head[0]), min(int(head[1]), len(frames))
		if stored == 0 || length == 0 {
			r.Fail("a run of keys has %d values for %d frames", stored, length)
		}
		values := r.Take("keys", stored, 2)
		if values == nil {
			return
		}
		for f := range length {
			frames[f][channel] += float32(raw.Int16(values, min(f, stored-1))) * scale
		}
		frames = frames[length:]
	}
}
