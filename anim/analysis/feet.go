package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/anim/internal/rig"
	"plinth/anim/internal/vecmath"
)

// Heights, as parts of a leg's length.
const (
	// A foot that was pinned by IK keeps one height to within one of these, and anything above that is off the ground.
	exactlyLevel, nearlyLevel = 1e-4, 2e-3
	// Any other is down within this of its lowest.
	nearGround = 0.04
	// A joint that stays this far above its height at rest is in the air.
	airborne = 0.2
)

// A track is the path of one joint of a foot.
type track struct {
	node int
	// down tells, by frame, whether it is low enough to be on the ground.
	down []bool
	// pinned says that its height alone tells when it is planted.
	pinned bool
}

// tracks returns those of each foot's joints.
func (a *Analyzer) tracks(motion rig.Motion) [][]track {
	lowest := math.Inf(1)
	for _, pose := range motion.Poses {
		for _, foot := range a.feet {
			lowest = min(lowest, pose[foot.Joints[0]].Position[1])
		}
	}
	tracks := make([][]track, len(a.feet))
	for i, foot := range a.feet {
		for _, node := range foot.Joints {
			standing := lowest
			if a.rig.HasMesh {
				standing = max(a.rig.Rest[node].Position[1], lowest-a.rig.Distance(foot.Joints[0], node))
				standing = min(standing, a.rig.Rest[node].Position[1]+a.leg/2)
			}
			tracks[i] = append(tracks[i], a.trackOf(motion, node, standing))
		}
	}
	return tracks
}

func (a *Analyzer) trackOf(motion rig.Motion, node int, standing float64) track {
	heights := make([]float64, len(motion.Poses))
	for frame, pose := range motion.Poses {
		heights[frame] = pose[node].Position[1]
	}
	sorted := slices.Sorted(slices.Values(heights))
	t := track{node: node, down: make([]bool, len(heights))}
	// A long capture has a few frames in which a foot goes through the floor.
	ceiling := sorted[len(sorted)/50] + nearGround*a.leg
	// A quick run touches down between its keys.
	ceiling = max(ceiling, min(sorted[min(len(sorted)/8+1, len(sorted)-1)], sorted[0]+a.leg/8))
	for _, tolerance := range []float64{exactlyLevel, nearlyLevel} {
		top, count := plateau(sorted, tolerance*a.leg)
		if count >= max(4, len(sorted)/6) && top < sorted[0]+a.leg/8 && top <= (sorted[0]+sorted[len(sorted)-1])/2+tolerance*a.leg {
			ceiling, t.pinned = top, tolerance == exactlyLevel
			break
		}
	}
	for frame, height := range heights {
		t.down[frame] = height <= min(ceiling, standing+airborne*a.leg)
	}
	// A foot that rises by a hair has not been lifted.
	lastDown := -1
	for frame, height := range heights {
		if t.down[frame] {
			for gap := lastDown + 1; lastDown >= 0 && gap < frame; gap++ {
				t.down[gap] = true
			}
			lastDown = frame
		} else if height > ceiling+a.leg/100 {
			lastDown = -1
		}
	}
	return t
}

// plateau finds the band of some thickness that holds the most of the sorted heights.
func plateau(sorted []float64, thickness float64) (top float64, count int) {
	first := 0
	for last, height := range sorted {
		for sorted[first] < height-thickness {
			first++
		}
		if last-first+1 > count {
			top, count = height, last-first+1
		}
	}
	return top, count
}

func (t *track) isDown(step int) bool { return t.down[step] && t.down[step+1] }

func (t *track) velocity(motion rig.Motion, step int) mgl64.Vec3 {
	return rig.Level(motion.Poses[step+1][t.node].Position.Sub(motion.Poses[step][t.node].Position)).Mul(1 / motion.Step(step))
}

// A stride is the velocity of a planted foot for one frame.
type stride struct {
	velocity mgl64.Vec3
	seconds  float64
}

// groundVelocity returns that of the planted feet of a clip which plays in place.
func (a *Analyzer) groundVelocity(motion rig.Motion, feet [][]track) mgl64.Vec3 {
	var strides []stride
	var lifted mgl64.Vec3
	for _, tracks := range feet {
		for step := range len(motion.Times) - 1 {
			if i := slices.IndexFunc(tracks, func(t track) bool { return t.isDown(step) }); i >= 0 {
				strides = append(strides, stride{tracks[i].velocity(motion, step), motion.Step(step)})
			} else {
				lifted = lifted.Add(tracks[0].velocity(motion, step).Mul(motion.Step(step)))
			}
		}
	}
	if len(strides) == 0 {
		return mgl64.Vec3{}
	}
	typical := medianOf(strides)
	// Where most frames agree, the others are a slide. Where they do not, the mean keeps the feet from drifting.
	velocity, part := meanNear(strides, typical, 0.02*typical.Len()+1e-3*a.leg)
	if part <= 0.5 {
		velocity, _ = meanNear(strides, typical, 0.6*typical.Len()+0.1*a.leg)
	}
	// Feet that are dragged one way have to be carried back through the air, unless they only shift.
	if velocity.Len() < a.leg/50 || lifted.Dot(vecmath.Unit(velocity)) > -a.leg/20 && velocity.Len() < a.leg/2 {
		return mgl64.Vec3{}
	}
	return velocity
}

// medianOf weighs strides by their seconds, axis by axis.
func medianOf(strides []stride) (median mgl64.Vec3) {
	total := 0.0
	for _, s := range strides {
		total += s.seconds
	}
	for _, axis := range []int{0, 2} {
		slices.SortFunc(strides, func(a, b stride) int { return cmp.Compare(a.velocity[axis], b.velocity[axis]) })
		sum := 0.0
		for _, s := range strides {
			median[axis] = s.velocity[axis]
			sum += s.seconds
			if sum >= total/2 {
				break
			}
		}
	}
	return median
}

// meanNear returns the mean of the strides that are near a velocity, and their part of all.
func meanNear(strides []stride, center mgl64.Vec3, radius float64) (mean mgl64.Vec3, part float64) {
	var near, total float64
	for _, s := range strides {
		total += s.seconds
		if s.velocity.Sub(center).Len() <= radius {
			mean, near = mean.Add(s.velocity.Mul(s.seconds)), near+s.seconds
		}
	}
	if near == 0 {
		return center, 0
	}
	return mean.Mul(1 / near), near / total
}

// footwork measures one foot.
type footwork struct {
	*Analyzer
	motion rig.Motion
	foot   rig.Foot
	tracks []track
	// own is the ground's velocity that the motion implies, which tells a planted foot from one that swings low. The slide
	// is measured against the other.
	own, against func(seconds float64) mgl64.Vec3
	// dragged takes a foot on the ground as planted however fast it moves, as when a crossfade pulls it along.
	dragged bool
}

// pivot returns the joint that the foot stands on during one step from frame to frame, or nil. As a foot rolls from heel
// to toe, that is the one of those on the ground that moves least.
func (f *footwork) pivot(step int) *track {
	ground := f.own(float64(f.motion.Times[step]))
	var pivot *track
	slowest := math.Inf(1)
	for i := range f.tracks {
		t := &f.tracks[i]
		if !t.isDown(step) {
			continue
		}
		velocity := t.velocity(f.motion, step)
		slip := velocity.Sub(ground).Len()
		swings := slip > 0.5*ground.Len()+0.6*f.leg
		if t.pinned {
			swings = ground.Len() > 0 && velocity.Dot(vecmath.Unit(ground)) < -0.5*ground.Len()
		}
		if slip < slowest && (!swings || f.dragged) {
			pivot, slowest = t, slip
		}
	}
	return pivot
}

// measure takes the body's travel, for a motion that may loop.
func (f *footwork) measure(travel mgl64.Vec3, loops bool) Foot {
	foot, ankle := Foot{Node: f.foot.Joints[0]}, f.foot.Joints[0]
	foot.Length = max(f.rig.Distance(ankle, f.foot.Joints[len(f.foot.Joints)-1]), f.leg/5, f.rig.Size/8)
	times, poses := f.motion.Times, f.motion.Poses
	var passed, place mgl64.Vec3 // how far the ground has gone, and where the foot is on it
	planted := false
	for step := range len(times) - 1 {
		pivot, ground := f.pivot(step), f.against(float64(times[step]))
		if pivot != nil && !planted {
			place = poses[step][ankle].Position.Sub(passed)
			foot.Contacts = append(foot.Contacts, Contact{From: float64(times[step]), Path: []mgl32.Vec3{vecmath.To32(place)}, Heading: f.heading(step)})
		}
		planted, passed = pivot != nil, passed.Add(ground.Mul(f.motion.Step(step)))
		if !planted {
			continue
		}
		place = place.Add(pivot.velocity(f.motion, step).Sub(ground).Mul(f.motion.Step(step)))
		contact := &foot.Contacts[len(foot.Contacts)-1]
		contact.To, contact.Path = float64(times[step+1]), append(contact.Path, vecmath.To32(place))
		contact.Sink = max(contact.Sink, f.sink(step), f.sink(step+1))
	}
	for i := range foot.Contacts {
		foot.Contacts[i].Slide = f.visible(diameter(foot.Contacts[i].Path))
	}
	closes := poses[len(poses)-1][ankle].Position.Sub(travel).Sub(poses[0][ankle].Position).Len() < f.leg/20
	if loops && closes && planted && len(foot.Contacts) > 1 && foot.Contacts[0].From == 0 {
		f.joinOverSeam(&foot.Contacts[len(foot.Contacts)-1], &foot.Contacts[0])
	}
	for _, contact := range foot.Contacts {
		foot.Slide, foot.Sink = max(foot.Slide, contact.Slide), max(foot.Sink, contact.Sink)
	}
	return foot
}

// joinOverSeam gives both halves of a contact the slide of the whole.
func (f *footwork) joinOverSeam(last, first *Contact) {
	path := slices.Clone(last.Path)
	shift := path[len(path)-1].Sub(first.Path[0])
	for _, place := range first.Path {
		path = append(path, place.Add(shift))
	}
	last.Slide = f.visible(diameter(path))
	first.Slide = last.Slide
}

// visible makes nothing of a length that is only rounding.
func (a *Analyzer) visible(length float64) float64 {
	if length < exactlyLevel*a.leg {
		return 0
	}
	return length
}

func (f *footwork) sink(frame int) (depth float64) {
	if !f.rig.HasMesh {
		return 0
	}
	for _, node := range f.foot.Joints {
		depth = max(depth, f.rig.Rest[node].Position[1]-f.motion.Poses[frame][node].Position[1])
	}
	return f.visible(depth)
}

func (f *footwork) heading(frame int) mgl32.Vec3 {
	pose, joints := f.motion.Poses[frame], f.foot.Joints
	forward := pose[joints[0]].Rotation.Mul(f.rig.Rest[joints[0]].Rotation.Conjugate()).Rotate(rig.ForwardAxis)
	if len(joints) > 1 {
		forward = pose.Between(joints[0], joints[len(joints)-1])
	}
	return vecmath.To32(cmp.Or(vecmath.Unit(rig.Level(forward)), rig.ForwardAxis))
}

// diameter returns the greatest distance between two places of a path. Of a long path it takes a few hundred.
func diameter(path []mgl32.Vec3) (longest float64) {
	stride := 1 + len(path)/256
	for i := len(path) - 1; i >= 0; i -= stride {
		for k := 0; k < i; k += stride {
			longest = max(longest, float64(path[i].Sub(path[k]).Len()))
		}
	}
	return longest
}
