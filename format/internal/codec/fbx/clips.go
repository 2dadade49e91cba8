package fbx

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

// addClips makes a clip of each take that has curves for a node. Assimp drops those that only repeat the rest pose, so
// they come last, and a package does not have them.
func (im *importer) addClips() {
	listed := map[string]record{}
	for r := range im.container.root.child("Takes").children() {
		listed[r.first().text()] = r
	}
	var still []scene.Clip
	var b baker
	sources := im.takeSources()
	for i, source := range sources {
		if !im.advance(meshedShare + (1-meshedShare)*float64(i)/float64(len(sources))) {
			return
		}
		b.take = im.readTake(source, listed)
		clip := im.bakeClip(&b)
		switch {
		case len(clip.Channels) == 0:
		case im.assimpKeeps(b.take):
			im.checkTakeForAssimp(b.take)
			im.model.Clips = append(im.model.Clips, clip)
		case !im.job.Engine:
			still = append(still, clip)
		}
	}
	im.model.Clips = append(im.model.Clips, still...)
}

func (im *importer) bakeClip(b *baker) scene.Clip {
	t := b.take
	clip := scene.Clip{Name: t.name, Duration: t.stop - t.start, FrameRate: im.settings.frameRate}
	clip.Channels = make([]scene.Channel, 0, 3*len(t.targets))
	var morphed []int
	for _, target := range t.targets {
		if index, isNode := im.nodeIndex[target]; isNode {
			clip.Channels = append(clip.Channels, im.bakeTransform(b, index)...)
			clip.Channels = append(clip.Channels, im.bakeVisibility(b, index)...)
		}
		if im.afford(t.record, len(im.morphs[target]), 8) {
			morphed = append(morphed, im.morphs[target]...)
		}
		im.checkUnplayed(t, target)
	}
	slices.Sort(morphed)
	for _, index := range slices.Compact(morphed) {
		clip.Channels = append(clip.Channels, im.bakeMorph(b, index)...)
	}
	slices.SortStableFunc(clip.Channels, func(a, b scene.Channel) int { return a.Node - b.Node })
	return clip
}

// An animatedStack is a node's transform stack with the tracks of one take.
type animatedStack struct {
	static *transformStack
	posed  transformStack
	tracks [stackSize]*track
}

// signal evaluates only the vectors that it lists.
func (a *animatedStack) signal(property scene.Property, width int, vectors []int, write func(*transformStack, []float64)) signal {
	s := signal{property: property, width: width}
	var animated []int
	for _, v := range vectors {
		if a.tracks[v] == nil {
			continue
		}
		animated = append(animated, v)
		s.curves = a.tracks[v].appendCurves(s.curves)
		s.nonlinear = s.nonlinear || a.tracks[v].blended() || property == scene.Translation && v != translation
		if v == rotation || v == preRotation || v == postRotation {
			s.angles = a.tracks[v].appendCurves(s.angles)
		}
	}
	s.evaluate = func(time float64, into []float64) {
		for _, v := range animated {
			a.posed.vectors[v] = a.tracks[v].at(time, a.static.vectors[v], a.static.order)
		}
		write(&a.posed, into)
	}
	return s
}

// bakeTransform gives all three channels to a node that has any curve, so that the clip also fits another file's rest pose.
func (im *importer) bakeTransform(b *baker, index int) []scene.Channel {
	a := &animatedStack{static: &im.nodes[index].stack, posed: im.nodes[index].stack}
	keyed := false
	for v, property := range stackProperties {
		a.tracks[v] = b.take.track(im.nodes[index].object, property)
		keyed = keyed || a.tracks[v].keyed()
	}
	if !keyed || !im.afford(b.take.record, 1, 1024) {
		return nil
	}
	moving := []int{translation, rotationOffset}
	if a.static.hasPivots() || [3]*track(a.tracks[rotationPivot:]) != [3]*track{} {
		moving = append(moving, rotation, scaling, preRotation, postRotation, rotationPivot, scalingOffset, scalingPivot)
	}
	return []scene.Channel{
		b.bake(index, a.signal(scene.Translation, 3, moving, func(s *transformStack, into []float64) {
			*(*mgl64.Vec3)(into) = s.translation()
		})),
		b.bake(index, a.signal(scene.Rotation, 4, []int{rotation, preRotation, postRotation}, func(s *transformStack, into []float64) {
			q := s.rotation()
			*(*mgl64.Vec4)(into) = q.V.Vec4(q.W)
		})),
		b.bake(index, a.signal(scene.Scale, 3, []int{scaling}, func(s *transformStack, into []float64) {
			*(*mgl64.Vec3)(into) = s.vectors[scaling]
		})),
	}
}

// bakeVisibility returns no channel where the node only stays as it is. Maya keys the visibility of everything.
func (im *importer) bakeVisibility(b *baker, index int) []scene.Channel {
	n := &im.nodes[index]
	animated := b.take.track(n.object, "Visibility")
	if !animated.keyed() {
		return nil
	}
	shown := func(visibility float64) float64 {
		if visibility > 0 {
			return 1
		}
		return 0
	}
	static := mgl64.Vec3{n.float("Visibility", 1)}
	channel := b.bake(index, signal{
		property: scene.Visibility, width: 1, curves: animated.appendCurves(nil), nonlinear: true,
		evaluate: func(time float64, into []float64) { into[0] = shown(animated.at(time, static, orderXYZ)[0]) },
	})
	if !slices.Contains(channel.Values, float32(1-shown(static[0]))) {
		return nil
	}
	if im.job.Engine {
		im.assimpDrops(b.take.object, "the clip %q shows or hides nodes, which the game does not do", b.take.name)
		return nil
	}
	channel.Interpolation = scene.Step
	return []scene.Channel{channel}
}

func (im *importer) bakeMorph(b *baker, index int) []scene.Channel {
	channels := im.nodes[index].channels
	s := signal{property: scene.MorphWeights, width: len(im.model.Nodes[index].Morph)}
	tracks := make([]*track, len(channels))
	for i, c := range channels {
		if !im.afford(b.take.record, 1+len(b.take.tracks[c.owner]), 8) {
			return nil
		}
		tracks[i] = b.take.track(c.owner, c.property)
		s.curves = tracks[i].appendCurves(s.curves)
		s.nonlinear = s.nonlinear || tracks[i].blended() || tracks[i] != nil && len(c.stops) > 2
	}
	if len(s.curves) == 0 {
		return nil
	}
	s.evaluate = func(time float64, into []float64) {
		clear(into)
		for i := range channels {
			channels[i].weigh(tracks[i].at(time, mgl64.Vec3{channels[i].rest}, orderXYZ)[0], into)
		}
	}
	return []scene.Channel{b.bake(index, s)}
}
