package capture

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/viewer"
	"plinth/ui/internal/viewport"
)

const (
	momentsInStrip = 4
	usualSide      = 200
	leastSide      = 16
	captionHeight  = 22
	sheetGap       = 6
)

// A strip shows a state, or a clip, from its beginning to its end.
type strip struct {
	caption string
	moments [momentsInStrip][]viewer.Command
}

func newStrip(name, detail string, start viewer.Command, seconds float64, loops bool) strip {
	s, steps := strip{caption: fmt.Sprintf("%s    %s%.2f s", name, detail, seconds)}, momentsInStrip-1.0
	if loops { // its end is its beginning
		steps++
	}
	for i := range s.moments {
		s.moments[i] = []viewer.Command{start, viewer.Seek{Seconds: max(0, seconds*float64(i)/steps-1e-4)}}
	}
	return s
}

// strips has one for each state that starts anything or, for a model with no states, for each clip.
func strips(s *viewer.Subject) (all []strip) {
	for _, state := range s.Run.States() {
		run := s.Run.Follow(nil, 0)
		run.Reset()
		run.Log(anim.EnterState{State: state.Name}, 0)
		if spans := run.Spans(); len(spans) > 0 {
			span, start := spans[len(spans)-1], viewer.Schedule{Cues: []viewer.Cue{{Input: anim.EnterState{State: state.Name}}}}
			all = append(all, newStrip(state.Name, span.Clip+", ", start, min(span.Duration/span.Speed, scene.MaxClipSeconds), span.Looping))
		}
	}
	if len(all) > 0 {
		return all
	}
	for i, clip := range s.Model.Clips {
		all = append(all, newStrip(s.Model.ClipName(i), "", viewer.PlayClip{Clip: fmt.Sprint("@", i)}, clip.Duration, false))
	}
	return all
}

func (e *Export) planSheet() error {
	all := strips(e.viewer.Subject)
	if len(all) == 0 {
		return fmt.Errorf("%s: it has no states and no clips for a contact sheet", e.viewer.Subject.Model.Name)
	}
	columns := max(1, int(math.Round(math.Sqrt(float64(len(all))/momentsInStrip))))
	rows := (len(all) + columns - 1) / columns
	cell, margins := image.Pt(usualSide, usualSide), image.Pt(sheetGap*(columns+1), rows*captionHeight+sheetGap)
	size := image.Pt(columns*momentsInStrip*cell.X, rows*cell.Y).Add(margins)
	if e.Size != (image.Point{}) {
		size, cell = e.Size, image.Pt((e.Size.X-margins.X)/columns/momentsInStrip, (e.Size.Y-margins.Y)/rows)
	}
	if min(cell.X, cell.Y) < leastSide {
		return fmt.Errorf("a sheet of %dx%d has no room for %d strips of pictures", size.X, size.Y, len(all))
	}
	sheet := image.NewNRGBA(image.Rectangle{Max: size})
	pen, err := e.prepareSheet(sheet)
	if err != nil {
		return err
	}
	framing := viewer.FrameMoments{Always: e.Reframe}
	for _, s := range all {
		framing.Moments = append(framing.Moments, s.moments[:]...)
	}
	e.then(func() error { return e.viewer.Do(viewer.SetTimed{}, viewer.SetLoop{}, aspectOf(cell), framing) })
	for i, s := range all {
		corner := image.Pt(sheetGap+i/rows*(momentsInStrip*cell.X+sheetGap), i%rows*(cell.Y+captionHeight)+captionHeight)
		pen.Dst = sheet.SubImage(image.Rect(corner.X, corner.Y-captionHeight, corner.X+momentsInStrip*cell.X, corner.Y)).(*image.NRGBA)
		pen.Dot = fixed.P(corner.X+2, corner.Y-5)
		pen.DrawString(s.caption)
		for k, moment := range s.moments {
			e.then(func() error {
				return e.paste(sheet, image.Rectangle{Max: cell}.Add(corner).Add(image.Pt(k*cell.X, 0)), moment)
			})
		}
	}
	e.then(func() error { return viewport.SavePNG(e.Output, sheet) })
	return nil
}

// prepareSheet fills the sheet to go with the pictures' background, and returns a pen that shows on it.
func (e *Export) prepareSheet(sheet *image.NRGBA) (*font.Drawer, error) {
	paper, ink := color.NRGBA{21, 23, 28, 255}, color.Gray{225}
	switch background := e.viewer.View.Background; background.Kind {
	case scene.Transparent:
		paper, ink = color.NRGBA{}, color.Gray{128}
	case scene.Solid:
		c := background.Color.Mul(255)
		if paper = (color.NRGBA{uint8(c[0] + 0.5), uint8(c[1] + 0.5), uint8(c[2] + 0.5), 255}); c[0]+c[1]+c[2] > 400 {
			ink = color.Gray{30}
		}
	}
	draw.Draw(sheet, sheet.Rect, image.NewUniform(paper), image.Point{}, draw.Src)
	letters, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return nil, err
	}
	face, err := opentype.NewFace(letters, &opentype.FaceOptions{Size: 13, DPI: 72})
	return &font.Drawer{Src: image.NewUniform(ink), Face: face}, err
}

func (e *Export) paste(sheet *image.NRGBA, place image.Rectangle, moment []viewer.Command) error {
	if err := e.viewer.Do(moment...); err != nil {
		return err
	}
	picture, err := e.draw(place.Size())
	if err == nil {
		draw.Draw(sheet, place, picture, image.Point{}, draw.Src)
	}
	return err
}
