package world

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/anim/analysis"
	"plinth/scene"
)

var (
	firmColor    = mgl32.Vec4{0.45, 0.85, 0.58, 1}
	slidingColor = mgl32.Vec4{1, 0.36, 0.34, 1}
	beltColor    = mgl32.Vec4{0.6, 0.65, 0.72, 0.55}
	pastColor    = mgl32.Vec4{1, 0.55, 0.35, 1}
	futureColor  = mgl32.Vec4{0.35, 0.72, 1, 1}
)

// Slides reports whether a foot's slide is enough to be seen.
func Slides(foot *analysis.Foot, slide float64) bool { return slide > foot.Length/8 }

// Strokes returns the lines of an instance's footprints and motion trails, as far as they are shown. They may include a
// floor that passes, which the grid would contradict.
func (s Study) Strokes() (strokes []scene.Stroke, floorPasses bool) {
	w, in := s.world, s.instance
	if clip := in.Playback.Clip; w.View.Show&scene.Footprints != 0 && clip != scene.None {
		strokes, floorPasses = s.footprints(s.Clip(clip))
	}
	if w.View.Show&scene.Trails != 0 {
		strokes = s.appendTrails(strokes)
	}
	return strokes, floorPasses
}

// A treadmill draws on the ground of one clip, where that is now.
type treadmill struct {
	strokes []scene.Stroke
	toWorld mgl32.Mat4
	height  float32
}

func (t *treadmill) line(from, to mgl32.Vec3, color mgl32.Vec4, width float32) {
	from, to = scene.TransformPoint(&t.toWorld, from), scene.TransformPoint(&t.toWorld, to)
	from[1], to[1] = t.height, t.height
	t.strokes = append(t.strokes, scene.Stroke{From: from, To: to, Color: color, Width: width})
}

func (s Study) footprints(report *analysis.Report) (_ []scene.Stroke, floorPasses bool) {
	w, in := s.world, s.instance
	const earlierLoops, mostPrints = 2, 40
	if report.Duration == 0 || len(report.Feet) == 0 {
		return nil, false
	}
	now := s.ClipTime()
	t := treadmill{toWorld: s.uprightToWorld(), height: w.View.Floor.Center[1] + w.View.Floor.Radius/500}
	passed, perLoop := report.Ground.Mul(float32(now)), report.Ground.Mul(float32(report.Duration))
	if in.placement.lockRoot {
		t.toWorld = mgl32.Translate3D(in.poser.Travel().Mul(-1).Elem()).Mul4(t.toWorld)
		perLoop = perLoop.Sub(report.Travel)
	}
	step := float32(report.Feet[0].Length)
	floorPasses = perLoop.Len() > step/10
	if floorPasses {
		inverse := t.toWorld.Inv()
		t.belt(scene.TransformPoint(&inverse, in.placement.matrix.Col(3).Vec3()), passed, perLoop, step)
	}
	for loop := range 1 + earlierLoops {
		if loop > 0 && (!floorPasses || !in.Playback.Loop) {
			break
		}
		for i := range report.Feet {
			foot := &report.Feet[i]
			drawn := 0
			for k := len(foot.Contacts) - 1; k >= 0 && drawn < mostPrints; k-- {
				contact := &foot.Contacts[k]
				if age := now + float64(loop)*report.Duration - contact.From; age >= 0 {
					t.print(foot, contact, age, passed.Add(perLoop.Mul(float32(loop))))
					drawn++
				}
			}
		}
	}
	return t.strokes, floorPasses
}

// belt draws rungs across the way. A whole number of them pass in a loop, so that its end does not show.
func (t *treadmill) belt(center, passed, perLoop mgl32.Vec3, footLength float32) {
	const rungs = 9 // on each side
	along := perLoop.Normalize()
	across := mgl32.Vec3{along[2], 0, -along[0]}.Mul(4 * footLength)
	spacing := perLoop.Len() / max(1, float32(math.Round(float64(perLoop.Len()/(1.5*footLength)))))
	phase := float32(math.Mod(float64(passed.Sub(center).Dot(along)), float64(spacing)))
	for i := -rungs; i <= rungs; i++ {
		distance := phase + float32(i)*spacing
		color := beltColor
		color[3] *= max(0, 1-mgl32.Abs(distance)/(rungs*spacing))
		middle := center.Add(along.Mul(distance))
		t.line(middle.Sub(across), middle.Add(across), color, 1.5)
	}
}

// print outlines the sole where it landed and, if it has slid since, where it has come to.
func (t *treadmill) print(foot *analysis.Foot, contact *analysis.Contact, age float64, shift mgl32.Vec3) {
	const fade = 4 // seconds
	path := contact.Path[:1+int(float64(len(contact.Path)-1)*min(1, age/(contact.To-contact.From)))]
	color := firmColor
	if Slides(foot, contact.Slide) {
		color = slidingColor
	}
	color[3] = float32(max(0.25, 1-max(0, age-contact.To+contact.From)/fade))
	forward := contact.Heading.Mul(float32(foot.Length))
	left := mgl32.Vec3{forward[2], 0, -forward[0]}
	sole := func(ankle mgl32.Vec3, width float32) {
		outline := [][2]float32{{-0.3, 0.1}, {-0.15, 0.19}, {0.7, 0.26}, {1, 0.13}, {1, -0.13}, {0.7, -0.26}, {-0.15, -0.19}, {-0.3, -0.1}}
		at := func(i int) mgl32.Vec3 {
			point := outline[i%len(outline)]
			return ankle.Add(shift).Add(forward.Mul(point[0])).Add(left.Mul(point[1]))
		}
		for i := range outline {
			t.line(at(i), at(i+1), color, width)
		}
	}
	sole(path[0], 2.5)
	if Slides(foot, contact.Slide) {
		stride := 1 + len(path)/32
		for i := stride; i < len(path); i += stride {
			t.line(path[i-stride].Add(shift), path[i].Add(shift), color, 4)
		}
		sole(path[len(path)-1], 1.2)
	}
}

// ClipTime returns how far into its clip an instance is.
func (s Study) ClipTime() float64 {
	p := &s.instance.Playback
	seconds := p.clipTime(s.world.Clock.Time)
	if p.Loop && seconds > p.end() && p.end() > 0 {
		return Range{0, p.end()}.wrap(seconds)
	}
	return max(0, min(seconds, p.end()))
}

// appendTrails draws the paths of the selected nodes, or of the hands and the feet, with a dot at each frame: a short clip's
// whole, and otherwise a second's each way.
func (s Study) appendTrails(strokes []scene.Stroke) []scene.Stroke {
	w, in := s.world, s.instance
	const reach, shortClip, mostNodes = 1.0, 3.0, 16
	var nodes []int
	for _, item := range in.Selection.Items {
		if item.Kind == NodeItem && len(nodes) < mostNodes {
			nodes = append(nodes, item.Index)
		}
	}
	if len(nodes) == 0 {
		nodes = s.analyzer().Extremities()
	}
	p, now := &in.Playback, w.Clock.Time
	rate := min(max(p.frameRate(), 24), 60)
	origin, span := 0.0, Range{max(0, now-reach), now + reach}
	if p.Clip != scene.None {
		origin = now - s.ClipTime()
		span = Range{max(origin, now-reach), min(origin+p.end(), now+reach)}
		if p.end() <= shortClip {
			span = Range{origin, origin + p.end()}
		}
	}
	ghost := &s.measured().trail
	if ghost.poser == nil {
		ghost.poser = anim.NewPoser(in.Model)
	}
	previous := make([]mgl32.Vec3, len(nodes))
	for frame, first := math.Ceil((span.From-origin)*rate), true; len(nodes) > 0 && origin+frame/rate <= span.To+1e-6; frame++ {
		seconds, color := min(origin+frame/rate, span.To), futureColor
		if !ghost.pose(in, seconds) {
			continue
		}
		if seconds <= now {
			color = pastColor
		}
		for i, node := range nodes {
			place := ghost.poser.Pose().NodePlace(node)
			if !first {
				strokes = append(strokes, scene.Stroke{From: previous[i], To: place, Color: color, Width: 1.5, OnTop: true})
			}
			strokes, previous[i] = append(strokes, scene.Stroke{From: place, To: place, Color: color, Width: 4.5, OnTop: true}), place
		}
		first = false
	}
	return strokes
}
