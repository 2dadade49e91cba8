package iqm

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/writing"
	"plinth/scene"
)

const (
	maxJoints = 256 // engines take a joint's index as a byte
	maxKeys   = 20_000_000
)

// A writer lays the parts of a file out, one after another.
type writer struct {
	header
	job   *writing.Job
	rig   *writing.Rig
	data  []byte
	names []byte
}

// Write is a writing.Func.
func Write(job *writing.Job) ([]byte, error) {
	job.ReportLossesExcept(writing.Clips | writing.Bones | writing.Tags | writing.Materials | writing.Transparency | writing.VertexColors)
	moved := make([]bool, len(job.Model.Nodes))
	for _, clip := range job.Model.Clips {
		for _, channel := range clip.Channels {
			moved[channel.Node] = moved[channel.Node] || channel.Property <= scene.Scale
		}
	}
	w := &writer{job: job, rig: job.NewRig(len(job.Model.Clips) > 0, func(node int) bool { return moved[node] }), names: []byte{0}}
	if len(w.rig.Meshes) == 0 && job.Model.BoneCount() == 0 {
		return nil, job.NoTriangles()
	}
	if len(w.rig.Joints) > 0 {
		w.rig.AddRoot()
	}
	if err := job.Limit(len(w.rig.Joints), maxJoints, "joints", "remove some bones"); err != nil {
		return nil, err
	}
	w.data = make([]byte, binary.Size(w.header))
	w.addMeshes()
	w.addJoints()
	if err := w.addClips(); err != nil {
		return nil, err
	}
	w.Text = span{uint32(len(w.names)), add(w, w.names)}
	if err := job.Limit(len(w.data), math.MaxInt32, "bytes", "simplify the model"); err != nil {
		return nil, err
	}
	copy(w.Magic[:], magic)
	w.Version = version
	w.Size = uint32(len(w.data))
	_, err := binary.Encode(w.data, binary.LittleEndian, w.header)
	return w.data, err
}

// add appends records and pads them to four bytes. It returns their offset, which for none is 0.
func add[T any](w *writer, records []T) uint32 {
	if len(records) == 0 {
		return 0
	}
	at := uint32(len(w.data))
	w.data, _ = binary.Append(w.data, binary.LittleEndian, records) // they are all of a fixed size
	w.data = append(w.data, make([]byte, -len(w.data)&3)...)
	return at
}

func addSpan[T any](w *writer, records []T) span { return span{uint32(len(records)), add(w, records)} }

func (w *writer) name(name string) uint32 {
	if name == "" {
		return 0
	}
	at := uint32(len(w.names))
	w.names = append(append(w.names, writing.ReplaceForbidden(name, "\x00")...), 0)
	return at
}

// localChannels returns a joint's channels, from the transforms of all the joints in the model's space.
func (w *writer) localChannels(transforms []scene.Transform, joint int) channels {
	t, q := transforms[joint].Translation, transforms[joint].Rotation
	if parent := w.rig.Joints[joint].Parent; parent != scene.None {
		back := transforms[parent].Rotation.Conjugate()
		t = back.Rotate(t.Sub(transforms[parent].Translation))
		q = back.Mul(q).Normalize()
	}
	if q.W > 0 { // as the format's own tools store it
		q = q.Scale(-1)
	}
	return channels{t[0], t[1], t[2], q.V[0], q.V[1], q.V[2], q.W, 1, 1, 1}
}

func (w *writer) addJoints() {
	var transforms []scene.Transform
	var joints []jointRecord
	for i, joint := range w.rig.Joints {
		transforms = append(transforms, joint.Bind)
		joints = append(joints, jointRecord{w.name(joint.Name), int32(joint.Parent), w.localChannels(transforms, i)})
	}
	w.Joints = addSpan(w, joints)
}

// boundsRecord bounds one frame. The radii are about the origin.
type boundsRecord struct {
	Min, Max         mgl32.Vec3
	XYRadius, Radius float32
}

func (w *writer) addClips() error {
	model, joints := w.job.Model, w.rig.Joints
	if len(joints) == 0 || len(model.Clips) == 0 {
		return nil
	}
	var animations []animationRecord
	var keys []channels // frame by frame
	var bounds []boundsRecord
	for i := range model.Clips {
		clip := &model.Clips[i]
		rate := w.job.FrameRateOf(clip)
		count := writing.CyclicFrameCount(clip, rate)
		if err := w.job.Limit(len(keys)+count*len(joints), maxKeys, "keys of joints", "lower --fps"); err != nil {
			return err
		}
		record := animationRecord{Name: w.name(clip.Name), First: uint32(len(bounds)), Frames: uint32(count), Rate: float32(rate)}
		if clip.Cyclic {
			record.Flags = loopFlag
		}
		animations = append(animations, record)
		for frame := range count {
			if err := w.job.Context.Err(); err != nil {
				return err
			}
			transforms, box := w.sample(i, float64(frame)/rate)
			for j := range joints {
				keys = append(keys, w.localChannels(transforms, j))
			}
			bounds = append(bounds, box)
		}
	}
	if len(w.rig.Scaled) > 0 {
		w.job.ReportLoss("scale is not written, so these joints keep their size in the clips: %s", writing.ListNames(slices.Sorted(maps.Keys(w.rig.Scaled))))
	}
	poses, frames := w.quantise(keys)
	w.Poses = addSpan(w, poses)
	w.Animations = addSpan(w, animations)
	w.Frames = uint32(len(bounds))
	w.FrameChannels = uint32(len(frames) / len(bounds))
	w.FramesAt = add(w, frames)
	w.BoundsAt = add(w, bounds)
	return nil
}

// sample returns the joints in the model's space, and the model's bounds.
func (w *writer) sample(clip int, seconds float64) ([]scene.Transform, boundsRecord) {
	pose, box := w.job.Pose(clip, seconds), scene.EmptyBounds()
	transforms := make([]scene.Transform, len(w.rig.Joints))
	for j, joint := range w.rig.Joints {
		var scaled bool
		transforms[j], scaled = w.rig.ModelTransform(j, pose)
		if scaled {
			w.rig.Scaled[joint.Name] = true
		}
		box.Add(transforms[j].Translation)
		box.Join(joint.Box.Transformed(new(transforms[j].Matrix())))
	}
	var far mgl32.Vec3
	for axis := range far {
		far[axis] = max(-box.Min[axis], box.Max[axis])
	}
	return transforms, boundsRecord{box.Min, box.Max, far.Vec2().Len(), far.Len()}
}

// quantise spreads 16 bits over the range of each channel that moves.
func (w *writer) quantise(keys []channels) (poses []poseRecord, frames []uint16) {
	count := len(w.rig.Joints)
	for j, joint := range w.rig.Joints {
		pose, high := poseRecord{Parent: int32(joint.Parent), Base: keys[j]}, keys[j]
		for k := j; k < len(keys); k += count {
			for c, value := range keys[k] {
				pose.Base[c] = min(pose.Base[c], value)
				high[c] = max(high[c], value)
			}
		}
		for c := range high {
			if step := (high[c] - pose.Base[c]) / math.MaxUint16; step > 0 {
				pose.Mask |= 1 << c
				pose.Step[c] = step
			}
		}
		poses = append(poses, pose)
	}
	for k := range keys {
		pose := &poses[k%count]
		for c, value := range keys[k] {
			if pose.Mask>>c&1 != 0 {
				frames = append(frames, uint16(min((value-pose.Base[c])/pose.Step[c]+0.5, math.MaxUint16)))
			}
		}
	}
	return poses, frames
}
