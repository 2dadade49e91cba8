// Package capture exports what a world shows: a picture, an animation as a GIF, a video or numbered PNGs, or a contact
// sheet. An export is made step by step, on a clone of the world, so that whoever drives it can show progress and give up:
//
//	export, err := capture.Begin(w, viewport, plan)
//	defer export.Close()
//	for err == nil && !export.Done() {
//		err = export.Step()
//	}
package capture

import (
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"path/filepath"
	"regexp"
	"strings"

	"plinth/format/atomicfile"
	"plinth/scene"
	"plinth/ui/internal/viewport"
	"plinth/ui/internal/world"
)

const (
	// DefaultRate is a frame rate that a GIF can hold exactly.
	DefaultRate = 25
	// TurnSeconds is about how long a turntable takes, unless told.
	TurnSeconds = 4

	// Programs that show GIFs slow down a frame of less than two hundredths of a second.
	maxGIFRate = 50
	// A GIF is held in memory until it is complete.
	maxGIFPixels = 1 << 30
	maxFrames    = 100_000
	// sampledFrames is how many frames a GIF's palette is made from. The framing takes at least as many, and up to
	// maxFramedFrames as long as that poses no more than maxFramedVertices.
	sampledFrames                      = 16
	maxFramedFrames, maxFramedVertices = 150, 5_000_000
)

// A Plan says what to export. The output's name says as what.
type Plan struct {
	Output  string
	Size    image.Point
	Samples int

	// An animation has a frame at From, and then Rate a second up to but not including Until, so that a loop closes.
	From, Until, Rate float64
	Turntable         bool
	// Frozen keeps the pose of an animation as it is.
	Frozen bool
	// Sheet makes a PNG a contact sheet. With no Size, its pictures have a usual one.
	Sheet bool
	// Reframe also moves a camera that was placed by hand.
	Reframe bool
	// FrameCounter writes each frame's number in a corner. Frame 0 is at 0 s.
	FrameCounter bool
	// First is applied to the clone, before all else.
	First []world.Command
}

// counter is the place of a frame's number in a name.
var counter = regexp.MustCompile(`%(0[1-9])?d`)

func (p *Plan) extension() string { return strings.ToLower(filepath.Ext(p.Output)) }

func (p *Plan) isGIF() bool { return p.extension() == ".gif" }

// IsVideo reports whether the output is one that ffmpeg writes.
func (p *Plan) IsVideo() bool { return codecs[p.extension()] != nil }

// Animated reports whether the output's name is that of a GIF, a video, or numbered PNGs.
func (p *Plan) Animated() bool {
	return p.isGIF() || p.IsVideo() || counter.MatchString(filepath.Base(p.Output))
}

// Frames returns how many an animation has.
func (p *Plan) Frames() int { return max(1, int(math.Round((p.Until-p.From)*p.Rate))) }

// FrameName returns the name of one of the numbered PNGs. A name with no place for a number stays as it is.
func FrameName(pattern string, frame int) string {
	folder, name := filepath.Split(pattern)
	return folder + counter.ReplaceAllStringFunc(name, func(verb string) string { return fmt.Sprintf(verb, frame) })
}

// Check refuses a plan that cannot be carried out.
func (p *Plan) Check() error {
	switch {
	case !p.isGIF() && !p.IsVideo() && p.extension() != ".png":
		return errors.New("the output must be a .png, a .gif, an .mp4, a .webm, or numbered pictures such as walk-%04d.png")
	case p.Sheet && p.Animated():
		return errors.New("a contact sheet is one .png")
	case p.Turntable && !p.Animated():
		return errors.New("a turntable is a .gif, a video, or numbered pictures such as turn-%04d.png")
	case p.FrameCounter && !p.Animated():
		return errors.New("a frame counter is for an animation")
	case !p.Animated():
		return nil
	case p.Until < p.From:
		return fmt.Errorf("the animation would end at %g s, before it begins at %g s", p.Until, p.From)
	case p.isGIF() && p.Rate > maxGIFRate:
		return fmt.Errorf("a GIF shows at most %d frames a second; numbered PNGs can have more", maxGIFRate)
	case p.Frames() > maxFrames:
		return fmt.Errorf("the animation would have %d frames, and the limit is %d", p.Frames(), maxFrames)
	case p.isGIF() && p.Frames()*p.Size.X*p.Size.Y > maxGIFPixels:
		return fmt.Errorf("%d frames of %dx%d are too much for a GIF; make it shorter or smaller, or write numbered PNGs", p.Frames(), p.Size.X, p.Size.Y)
	}
	return nil
}

// CheckOutput finds, before anything is drawn, what would keep the output from being written.
func (p *Plan) CheckOutput() error {
	name := p.Output
	if p.extension() == ".png" {
		name = FrameName(name, 0)
	}
	rehearsed := errors.New("nothing is to be kept")
	if err := atomicfile.Write(name, func(io.Writer) error { return rehearsed }); !errors.Is(err, rehearsed) {
		return err
	}
	if p.IsVideo() {
		_, err := FindFFmpeg()
		return err
	}
	return nil
}

// TurnFor returns the length of a turntable in which a loop of that length fits a whole number of times.
func TurnFor(loop float64) float64 {
	if loop <= 0 {
		return TurnSeconds
	}
	return loop * max(1, math.Round(TurnSeconds/loop))
}

// An Export is one under way. Of one that is given up, only numbered PNGs leave anything behind.
type Export struct {
	Plan
	// World is the export's own clone, at the frame that it has reached. The viewport must keep its models.
	World *world.World

	viewport  *viewport.Viewport
	steps     []func() error
	stepsDone int
	turned    float32 // degrees
	video     videoEncoder
}

// Begin plans the steps. They need the viewport's context to be current.
func Begin(w *world.World, v *viewport.Viewport, plan Plan) (*Export, error) {
	if err := plan.Check(); err != nil {
		return nil, err
	}
	if err := plan.CheckOutput(); err != nil {
		return nil, err
	}
	if w.Active() == nil {
		return nil, world.ErrNoModel
	}
	e := &Export{Plan: plan, World: w.Clone(), viewport: v}
	err := e.World.Do(plan.First...)
	switch {
	case err != nil:
	case plan.Sheet:
		err = e.planSheet()
	case plan.Animated():
		err = e.planAnimation()
	default:
		e.then(func() error { return e.savePicture(e.Output) })
	}
	if err != nil {
		return nil, err
	}
	return e, nil
}

// Close ends an export, done or not. It does nothing to a nil one.
func (e *Export) Close() {
	if e != nil {
		e.video.close()
	}
}

func (e *Export) then(step func() error) { e.steps = append(e.steps, step) }

// Step does the next piece of the work: about one picture.
func (e *Export) Step() error {
	e.stepsDone++
	return e.steps[e.stepsDone-1]()
}

// Done reports whether the files are written.
func (e *Export) Done() bool { return e.stepsDone == len(e.steps) }

// Progress runs from 0 to 1.
func (e *Export) Progress() float64 { return float64(e.stepsDone) / float64(len(e.steps)) }

func aspectOf(size image.Point) world.Command {
	return world.Resize{Aspect: float32(size.X) / float32(size.Y)}
}

func (e *Export) draw(size image.Point) (*image.NRGBA, error) {
	if err := e.World.Do(aspectOf(size)); err != nil {
		return nil, err
	}
	target, err := e.viewport.Draw(e.World, size, e.Samples)
	if err != nil {
		return nil, err
	}
	return target.Read(), nil
}

func (e *Export) savePicture(name string) error {
	picture, err := e.draw(e.Size)
	if err != nil {
		return err
	}
	return viewport.SavePNG(name, picture)
}

// pose returns the commands that pose the model for a frame.
func (e *Export) pose(frame int) []world.Command {
	if e.Frozen {
		return nil
	}
	return []world.Command{world.Seek{Seconds: e.From + float64(frame)/e.Rate}}
}

func (e *Export) goTo(frame int) error {
	commands := e.pose(frame)
	if e.Turntable {
		degrees := -360 * float32(frame) / float32(e.Frames())
		commands, e.turned = append(commands, world.Turntable{Degrees: degrees - e.turned}), degrees
	}
	return e.World.Do(commands...)
}

// sampleFrames returns some frames from the first to the last.
func (e *Export) sampleFrames(most int) (frames []int) {
	count := min(most, e.Frames())
	for i := range count {
		frames = append(frames, i*(e.Frames()-1)/max(1, count-1))
	}
	return frames
}

// planFraming looks at every frame that it can afford to, since a quick motion may fall between any two.
func (e *Export) planFraming() {
	vertices := 1
	for _, in := range e.World.Instances {
		for _, part := range in.Model.Parts {
			vertices += len(in.Model.Meshes[part.Mesh].Positions)
		}
	}
	framing := world.FramePoses{Turntable: e.Turntable, Always: e.Reframe}
	for _, frame := range e.sampleFrames(min(max(maxFramedVertices/vertices, sampledFrames), maxFramedFrames)) {
		framing.Poses = append(framing.Poses, e.pose(frame))
	}
	e.then(func() error { return e.World.Do(world.SetLoop{On: true}, aspectOf(e.Size), framing) })
}

func (e *Export) planAnimation() error {
	transparent := e.World.View.Background.Kind == scene.Transparent
	if transparent && e.extension() == ".mp4" {
		return errors.New("an MP4 cannot have a transparent background; WebM, a GIF and numbered PNGs can")
	}
	if e.IsVideo() { // colour is stored for every two pixels
		e.Size = e.Size.Add(image.Pt(e.Size.X%2, e.Size.Y%2))
	}
	first := int(math.Round(e.From * e.Rate))
	numbers, err := newFrameCounter(e.Size, first+e.Frames()-1)
	if err != nil {
		return err
	}
	e.planFraming()
	withFrame := func(frame int, use func(*image.NRGBA) error) {
		e.then(func() error {
			if err := e.goTo(frame); err != nil {
				return err
			}
			picture, err := e.draw(e.Size)
			if err != nil {
				return err
			}
			if e.FrameCounter {
				numbers.stamp(picture, first+frame)
			}
			return use(picture)
		})
	}
	switch {
	case e.IsVideo():
		e.then(func() error { return e.video.start(&e.Plan, transparent) })
		for frame := range e.Frames() {
			withFrame(frame, e.video.add)
		}
		e.then(e.video.save)
	case e.isGIF():
		encoder := &gifEncoder{rate: e.Rate, transparent: transparent}
		for _, frame := range e.sampleFrames(sampledFrames) {
			withFrame(frame, encoder.sample)
		}
		for frame := range e.Frames() {
			withFrame(frame, encoder.add)
		}
		e.then(func() error { return encoder.save(e.Output) })
	default:
		for frame := range e.Frames() {
			withFrame(frame, func(picture *image.NRGBA) error { return viewport.SavePNG(FrameName(e.Output, frame), picture) })
		}
	}
	return nil
}
