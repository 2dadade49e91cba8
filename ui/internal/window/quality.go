package window

import (
	"image"
	"time"

	"plinth/renderer"
	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/world"
)

const (
	// restDelay is how long a picture must stand before it is drawn at its best, and refineDelay how long the user must
	// also have been still before it is refined.
	restDelay, refineDelay = 150 * time.Millisecond, 500 * time.Millisecond
	// Motion drops to a draft after maxSlowFrames in a row that took over slowFrame. A few may just be compiling shaders.
	slowFrame, maxSlowFrames = 40 * time.Millisecond, 6
)

// A pacer decides how well the window draws: in motion the best that stays smooth, and at rest better step by step.
type pacer struct {
	slowFrames int
	subject    world.InstanceID // that they were counted for
	// unfinished says that the picture will get better without any input, and refining that it is doing so.
	unfinished, refining bool
}

// noteFrame takes the time of one that had a new picture.
func (p *pacer) noteFrame(active *world.Instance, took time.Duration) {
	switch {
	case active == nil:
	case active.ID != p.subject:
		p.subject, p.slowFrames = active.ID, 0
	case p.slowFrames >= maxSlowFrames:
	case took > slowFrame:
		p.slowFrames++
	default:
		p.slowFrames = 0
	}
}

// drawPaced draws the world, or takes its picture one step further.
func (l *loop) drawPaced(size image.Point) (*renderer.Target, error) {
	w, software := l.app.World, l.viewport.Renderer.Software()
	moving := l.wasMoving || time.Since(l.lastChanged) < restDelay
	samples, limit := l.samples, scene.NormalQuality
	if moving && (software || l.pacer.slowFrames >= maxSlowFrames) {
		limit = scene.DraftQuality
	}
	if moving && software {
		samples = 0
	}
	target, err := l.viewport.Preview(w, size, samples, limit)
	l.pacer.unfinished = err == nil && (moving || world.Refines(w) && w.Active() != nil && !l.viewport.Refined())
	sharpening, _ := l.viewport.Sharpening()
	_, loading := l.app.Library.Loading()
	l.pacer.refining = l.pacer.unfinished && !moving && !sharpening && !loading && min(time.Since(l.lastChanged), time.Since(l.lastInput)) > refineDelay
	if l.pacer.refining {
		err = l.viewport.Refine()
	}
	return target, err
}

func (l *loop) noteAwaitedMaps() {
	since := &l.panels.AwaitingMaps
	switch awaiting := l.viewport.AwaitingMaps(); {
	case awaiting && since.IsZero():
		*since = time.Now()
	case !awaiting && !since.IsZero():
		*since = time.Time{}
		l.framesToDraw = max(l.framesToDraw, 2)
	}
}

// sharpen comes after the frame is shown, so that a model's first one waits for no map.
func (l *loop) sharpen() {
	changed, err := l.viewport.Sharpen()
	if err != nil {
		l.send(app.Fail{Err: err})
	}
	l.noteAwaitedMaps()
	if !changed {
		return
	}
	l.framesToDraw = max(l.framesToDraw, 2)
	for _, instance := range l.app.World.Instances {
		l.send(app.SetMapProblems{ID: instance.ID, Problems: l.viewport.MapProblems(instance)})
	}
}
