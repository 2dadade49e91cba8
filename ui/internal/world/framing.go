package world

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

// framing is what the camera is fitted to.
type framing struct {
	aspect float32
	// automatic says that the camera has not been moved by hand, so it keeps the points in view as the picture resizes.
	automatic bool
	points    []mgl32.Vec3 // replaced, never changed
	// rootAtFit is the root's travel when the view was fitted, and followed how far the camera has gone with it since.
	rootAtFit, followed mgl32.Vec3
}

// join appends, but takes a first list as it is: a large model's has millions of points.
func join(points, more []mgl32.Vec3) []mgl32.Vec3 {
	if points == nil {
		return more
	}
	return append(points, more...)
}

// fitView puts the floor under the instances as they stand, and frames them.
func (w *World) fitView() {
	active := w.Active()
	if active == nil {
		return
	}
	w.updatePlacements()
	w.framing.followed, w.framing.rootAtFit = mgl32.Vec3{}, active.poser.Travel()
	var all []mgl32.Vec3
	whole, floor := scene.EmptyBounds(), float32(math.MaxFloat32)
	for _, in := range w.Instances {
		points, box := in.pointsToFit(w.config.Interactive)
		points = append(points, cylinderPoints(in, w.View.Show)...)
		all = join(all, append(points, overlayPoints(in, &w.View, box)...))
		whole.Join(box)
		if isThing(in.Model) {
			box.Min[1] = in.Position[1]
		}
		floor = min(floor, box.Min[1])
		in.Revision++
	}
	w.Gauges = placeGauges(w.View.Show, w.Instances.MetresPerUnit(), whole, floor)
	whole.Join(scene.BoundsOf(w.Gauges.points))
	w.framing.points = join(all, slices.Clone(w.Gauges.points))
	w.View.Floor = scene.Floor{}
	if !whole.Empty() {
		w.View.Floor = scene.Floor{Center: whole.Center(), Radius: whole.Radius()}
		w.View.Floor.Center[1] = floor
	}
	followSteering(w)
	w.fitCamera()
}

// pointsToFit returns those of the instance and its crowd. A clip may begin with the model shrunk to nothing, so with
// lookAhead it takes the clip's end where the model is much larger there.
func (in *Instance) pointsToFit(lookAhead bool) ([]mgl32.Vec3, scene.Bounds) {
	points := in.points(in.Materials)
	box := scene.BoundsOf(points)
	if lookAhead && in.Playback.Clip != scene.None {
		poser := anim.NewPoser(in.Model)
		poser.Placement = in.placement.matrix
		poser.PlayClip(in.Playback.Clip, in.Playback.end(), false)
		if grown := anim.Points(in.Model, poser.Pose(), in.Materials); !box.Empty() && scene.BoundsOf(grown).Radius() > 3*box.Radius() {
			points, box = grown, scene.BoundsOf(grown)
		}
	}
	if corners := in.crowdCorners(box); corners != nil {
		points = append(points, corners...)
		box.Join(scene.BoundsOf(corners))
	}
	return points, box
}

// fitCamera frames the points, and keeps doing so until the camera is moved by hand.
func (w *World) fitCamera() {
	w.framing.automatic = true
	in, camera := w.Active(), &w.View.Camera
	if in == nil {
		return
	}
	if game := in.Model.Game; camera.FirstPerson && game != nil {
		w.setFirstPerson(true)
		return
	}
	fill := float32(0.88)
	if w.config.Interactive { // with room to move, and to be orbited
		fill = 0.8
	}
	camera.Frame(w.framing.points, cmp.Or(w.Guide, w.framing.aspect), fill*guideShare(w))
	camera.Target = camera.Target.Add(w.framing.followed)
}

// refitCamera leaves a camera alone that was moved by hand.
func (w *World) refitCamera() {
	if w.framing.automatic {
		w.fitCamera()
	}
}

// visiblePoints returns an instance's, less the way that the camera has followed the root.
func (f *framing) visiblePoints(in *Instance) []mgl32.Vec3 {
	points := in.points(in.Shown())
	for i := range points {
		points[i] = points[i].Sub(f.followed)
	}
	return points
}

// FitView frames the instances as they stand, and puts the floor under them.
type FitView struct{}

func (FitView) apply(w *World) error {
	w.fitView()
	return nil
}

// FrameAll brings what is visible into view as it stands, and leaves the floor.
type FrameAll struct{}

func (FrameAll) apply(w *World) error {
	var all []mgl32.Vec3
	for _, in := range w.Instances {
		points := w.framing.visiblePoints(in)
		points = append(points, in.crowdCorners(scene.BoundsOf(points))...)
		all = join(all, append(points, overlayPoints(in, &w.View, scene.BoundsOf(points))...))
	}
	w.framing.points = join(all, slices.Clone(w.Gauges.points))
	w.fitCamera()
	return nil
}

// FrameSelection brings what is selected into view.
type FrameSelection struct{}

func (FrameSelection) apply(w *World) error {
	in := w.Active()
	if in == nil {
		return nil
	}
	marks, pose := &in.Selection.marks, in.Pose()
	var points []mgl32.Vec3
	for _, part := range marks.Parts {
		points = anim.Deform(points, in.Model, pose, in.Model.Parts[part])
	}
	margin := mgl32.Vec3{1, 1, 1}.Mul(0.15 * w.View.Floor.Radius) // a joint is only a point
	for _, node := range marks.Nodes {
		if len(marks.Parts) == 0 {
			around := scene.Bounds{Min: pose.NodePlace(node).Sub(margin), Max: pose.NodePlace(node).Add(margin)}.Corners()
			points = append(points, around[:]...)
		}
	}
	for limb := range in.Model.Limbs(pose) {
		if slices.Contains(marks.Nodes, limb.Bone) {
			points = append(points, limb.To)
		}
	}
	if len(points) == 0 {
		return FrameAll{}.apply(w)
	}
	return w.moveCamera(func(camera *scene.Camera) { camera.Frame(points, w.framing.aspect, 0.7) })
}

// FramePoses frames the instances as they stand in each of several poses, so that an animation never leaves the
// picture. A camera that was moved by hand stays, unless Always is set. A file's own camera always does.
type FramePoses struct {
	// Poses holds the commands that lead to each.
	Poses [][]Command
	// Turntable leaves room for the camera to go all the way round.
	Turntable, Always bool
}

func (c FramePoses) apply(w *World) error {
	if !w.framing.automatic && !c.Always || w.View.Camera.FirstPerson || w.through.instance != 0 {
		return nil
	}
	// The corners of a box would waste room, and all the points of a large model memory.
	const maxPoints = 20000
	sampled := slices.Clone(w.Gauges.points)
	for _, commands := range c.Poses {
		if err := w.Do(commands...); err != nil {
			return err
		}
		for _, in := range w.Instances {
			points := w.framing.visiblePoints(in)
			for i := 0; i < len(points); i += 1 + len(points)/maxPoints {
				sampled = append(sampled, points[i])
			}
		}
	}
	if c.Turntable && len(sampled) > 0 {
		sampled = revolve(sampled)
	}
	w.framing.points = sampled
	w.fitCamera()
	return nil
}

// revolve returns rings around what the points pass through as they rotate about the vertical axis through their middle.
func revolve(points []mgl32.Vec3) (rings []mgl32.Vec3) {
	const levels, segments = 16, 24
	box := scene.BoundsOf(points)
	center, height := box.Center(), box.Size()[1]
	var radii [levels + 1]float32
	for _, p := range points {
		level := 0
		if height > 0 {
			level = min(max(int((p[1]-box.Min[1])/height*levels), 0), levels-1)
		}
		radius := mgl32.Vec2{p[0] - center[0], p[2] - center[2]}.Len()
		radii[level], radii[level+1] = max(radii[level], radius), max(radii[level+1], radius)
	}
	for level, radius := range radii {
		for segment := range segments {
			sin, cos := math.Sincos(2 * math.Pi * float64(segment) / segments)
			rings = append(rings, mgl32.Vec3{center[0] + radius*float32(cos), box.Min[1] + height*float32(level)/levels, center[2] + radius*float32(sin)})
		}
	}
	return rings
}
