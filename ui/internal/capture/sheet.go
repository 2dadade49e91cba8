package capture

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"

	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/viewport"
	"plinth/ui/internal/world"
)

const (
	posesInStrip  = 4
	defaultSide   = 200
	minSide       = 16
	captionHeight = 22
	sheetGap      = 6
)

// A strip shows a state, or a clip, from its beginning to its end.
type strip struct {
	caption string
	broken  bool
	poses   [posesInStrip][]world.Command
}

func newStrip(name, detail string, start world.Command, seconds float64, loops bool) strip {
	s, steps := strip{caption: fmt.Sprintf("%s    %s%.2f s", name, detail, seconds)}, posesInStrip-1.0
	if loops { // its end is its beginning
		steps++
	}
	for i := range s.poses {
		s.poses[i] = []world.Command{world.Seek{}, start, world.Seek{Seconds: max(0, seconds*float64(i)/steps-1e-4)}}
	}
	return s
}

// strips has one for each state that has a sequence or, for a model with no states, for each clip.
func strips(in *world.Instance) (all []strip) {
	for _, state := range in.Playback.Run.States() {
		run := in.Playback.Run.Follow(nil, 0)
		run.Reset()
		run.Log(anim.EnterState{State: state.Name}, 0)
		spans, start := run.Spans(), world.Schedule{Inputs: []world.TimedInput{{Input: anim.EnterState{State: state.Name}}}}
		if len(spans)+len(state.Sequences) == 0 {
			continue
		}
		s := newStrip(state.Name, "starts nothing, ", start, 0, false)
		if len(spans) > 0 {
			span := spans[len(spans)-1]
			s = newStrip(state.Name, span.Clip+", ", start, min(span.Duration/span.Speed, scene.MaxClipSeconds), span.Looping)
		}
		if i := slices.IndexFunc(state.Sequences, func(q scene.Sequence) bool { return in.Model.FindClip(q.Clip) == scene.None }); i >= 0 {
			s.caption = fmt.Sprintf("%s    broken: the model has no clip %q", state.Name, state.Sequences[i].Clip)
			s.broken = true
		}
		all = append(all, s)
	}
	if len(all) > 0 {
		return all
	}
	for i, clip := range in.Model.Clips {
		all = append(all, newStrip(in.Model.ClipName(i), "", world.PlayClip{Clip: fmt.Sprint("@", i)}, clip.Duration, false))
	}
	return all
}

func (e *Export) planSheet() error {
	all := strips(e.World.Active())
	if len(all) == 0 {
		return fmt.Errorf("%s: it has no states and no clips for a contact sheet", e.World.Active().Model.Name)
	}
	columns := max(1, int(math.Round(math.Sqrt(float64(len(all))/posesInStrip))))
	rows := (len(all) + columns - 1) / columns
	cell, margins := image.Pt(defaultSide, defaultSide), image.Pt(sheetGap*(columns+1), rows*captionHeight+sheetGap)
	size := image.Pt(columns*posesInStrip*cell.X, rows*cell.Y).Add(margins)
	if e.Size != (image.Point{}) {
		size, cell = e.Size, image.Pt((e.Size.X-margins.X)/columns/posesInStrip, (e.Size.Y-margins.Y)/rows)
	}
	if min(cell.X, cell.Y) < minSide {
		return fmt.Errorf("a sheet of %dx%d has no room for %d strips of pictures", size.X, size.Y, len(all))
	}
	sheet := image.NewNRGBA(image.Rectangle{Max: size})
	pen, err := prepareSheet(sheet, e.World.View.Background)
	if err != nil {
		return err
	}
	framing := world.FramePoses{Always: e.Reframe}
	for _, s := range all {
		framing.Poses = append(framing.Poses, s.poses[:]...)
	}
	e.then(func() error { return e.World.Do(world.SetTimed{}, world.SetLoop{}, aspectOf(cell), framing) })
	for i, s := range all {
		corner := image.Pt(sheetGap+i/rows*(posesInStrip*cell.X+sheetGap), i%rows*(cell.Y+captionHeight)+captionHeight)
		pen.Dst = sheet.SubImage(image.Rect(corner.X, corner.Y-captionHeight, corner.X+posesInStrip*cell.X, corner.Y)).(*image.NRGBA)
		pen.Dot = fixed.P(corner.X+2, corner.Y-5)
		inked := *pen
		if s.broken {
			inked.Src = image.NewUniform(color.NRGBA{240, 80, 70, 255})
		}
		inked.DrawString(s.caption)
		for k, pose := range s.poses {
			e.then(func() error {
				return e.paste(sheet, image.Rectangle{Max: cell}.Add(corner).Add(image.Pt(k*cell.X, 0)), pose)
			})
		}
	}
	e.then(func() error { return viewport.SavePNG(e.Output, sheet) })
	return nil
}

// prepareSheet fills the sheet to go with the pictures' background, and returns a pen that shows on it.
func prepareSheet(sheet *image.NRGBA, background scene.Background) (*font.Drawer, error) {
	paper, ink := color.NRGBA{21, 23, 28, 255}, color.Gray{225}
	switch background.Kind {
	case scene.Transparent:
		paper, ink = color.NRGBA{}, color.Gray{128}
	case scene.Solid:
		c := background.Color.Mul(255)
		paper = (color.NRGBA{uint8(c[0] + 0.5), uint8(c[1] + 0.5), uint8(c[2] + 0.5), 255})
		if c[0]+c[1]+c[2] > 400 {
			ink = color.Gray{30}
		}
	}
	draw.Draw(sheet, sheet.Rect, image.NewUniform(paper), image.Point{}, draw.Src)
	face, err := newFace(13)
	return &font.Drawer{Src: image.NewUniform(ink), Face: face}, err
}

func (e *Export) paste(sheet *image.NRGBA, place image.Rectangle, pose []world.Command) error {
	if err := e.World.Do(pose...); err != nil {
		return err
	}
	picture, err := e.draw(place.Size())
	if err == nil {
		draw.Draw(sheet, place, picture, image.Point{}, draw.Src)
	}
	return err
}
