package renderer

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// worldInstances applies each instance's Transform to copies of its poses, so that all passes work in one space. It
// is kept from frame to frame for its memory.
type worldInstances struct {
	instances []Instance
	storage   []*worldStorage // of those that have a transform
}

type worldStorage struct {
	pose               worldPose
	copies             []worldPose
	copyPointers       []*scene.Pose
	face, net, anchors []mgl32.Vec3
	boxes              []scene.Bounds
}

type worldPose struct {
	scene.Pose
	bends []scene.Bend
}

// resized keeps the elements that a slice has had before, with their memory.
func resized[T any](values []T, length int) []T {
	if length > cap(values) {
		values = append(values[:cap(values)], make([]T, length-cap(values))...)
	}
	return values[:length]
}

// gather returns the instances that show on a side. They are good until the next call.
func (w *worldInstances) gather(given []Instance, side Side) []Instance {
	w.instances = w.instances[:0]
	used := 0
	for _, instance := range given {
		if instance.Side != BothSides && instance.Side != side {
			continue
		}
		if instance.Transform != (mgl32.Mat4{}) && instance.Transform != mgl32.Ident4() {
			if used == len(w.storage) {
				w.storage = append(w.storage, &worldStorage{})
			}
			w.storage[used].transform(&instance)
			used++
		}
		w.instances = append(w.instances, instance)
	}
	clear(w.storage[used:])
	w.storage = w.storage[:used]
	return w.instances
}

func (s *worldStorage) transform(instance *Instance) {
	toWorld := &instance.Transform
	instance.Pose = s.pose.set(instance.Pose, toWorld)
	s.copies = resized(s.copies, len(instance.Copies))
	s.copyPointers = s.copyPointers[:0]
	for i, pose := range instance.Copies {
		s.copyPointers = append(s.copyPointers, s.copies[i].set(pose, toWorld))
	}
	instance.Copies = s.copyPointers

	marks := &instance.Marks
	s.face = transformPoints(s.face, marks.Face, toWorld)
	s.net = transformPoints(s.net, marks.Net, toWorld)
	s.anchors = transformPoints(s.anchors, marks.Anchors, toWorld)
	marks.Face, marks.Net, marks.Anchors = s.face, s.net, s.anchors
	marks.Strokes = slices.Clone(marks.Strokes)
	for i := range marks.Strokes {
		stroke := &marks.Strokes[i]
		stroke.From, stroke.To = scene.TransformPoint(toWorld, stroke.From), scene.TransformPoint(toWorld, stroke.To)
	}
	if instance.Boxes != nil {
		s.boxes = resized(s.boxes, len(instance.Boxes))
		for i, box := range instance.Boxes {
			s.boxes[i] = box.Transformed(toWorld)
		}
		instance.Boxes = s.boxes
	}
}

func (p *worldPose) set(local *scene.Pose, toWorld *mgl32.Mat4) *scene.Pose {
	matrices, bends := p.Matrices, p.Bends
	p.Pose = *local
	p.Matrices = transformMatrices(matrices, local.Matrices, toWorld)
	if bends == nil && len(local.Bends) > 0 {
		bends = map[scene.Part]*scene.Bend{}
	}
	clear(bends)
	p.Bends = bends
	p.bends = resized(p.bends, len(local.Bends))
	for part, bend := range local.Bends {
		moved := &p.bends[len(bends)]
		transformBend(moved, bend, toWorld)
		bends[part] = moved
	}
	return &p.Pose
}

func transformBend(dst, local *scene.Bend, toWorld *mgl32.Mat4) {
	joints, segments, springs := dst.Joints, dst.Segments, dst.Lags
	*dst = *local
	dst.Joints = transformMatrices(joints, local.Joints, toWorld)
	dst.Segments = resized(segments, len(local.Segments))
	for i := range local.Segments {
		transformPoints(dst.Segments[i].Carried[:], local.Segments[i].Carried[:], toWorld)
		transformPoints(dst.Segments[i].Posed[:], local.Segments[i].Posed[:], toWorld)
	}
	linear := toWorld.Mat3().Mat4() // springs give offsets, which no translation changes
	dst.Lags = resized(springs, len(local.Lags))
	for i, spring := range local.Lags {
		spring.Matrices = transformMatrices(dst.Lags[i].Matrices, spring.Matrices, &linear)
		dst.Lags[i] = spring
	}
}

func transformMatrices(dst, local []mgl32.Mat4, toWorld *mgl32.Mat4) []mgl32.Mat4 {
	dst = resized(dst, len(local))
	for i := range local {
		dst[i] = toWorld.Mul4(local[i])
	}
	return dst
}

func transformPoints(dst, local []mgl32.Vec3, toWorld *mgl32.Mat4) []mgl32.Vec3 {
	dst = resized(dst, len(local))
	for i, point := range local {
		dst[i] = scene.TransformPoint(toWorld, point)
	}
	return dst
}
