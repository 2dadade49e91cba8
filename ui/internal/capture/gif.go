package capture

import (
	"image"
	"image/gif"
	"io"
	"math"

	"plinth/format/atomicfile"
)

// A gifEncoder gathers the frames of a GIF. They share one palette, so that no colour flickers.
type gifEncoder struct {
	rate        float64
	transparent bool

	histogram histogram
	quantizer *quantizer
	shown     *image.Paletted // the latest frame, whole
	gif       gif.GIF
}

// sample lets a picture have its say in the palette. It must come before the first frame is added.
func (r *gifEncoder) sample(picture *image.NRGBA) error {
	if r.histogram == nil {
		r.histogram = histogram{}
	}
	r.histogram.add(picture)
	return nil
}

func (r *gifEncoder) add(picture *image.NRGBA) error {
	if r.quantizer == nil {
		r.quantizer = newQuantizer(r.histogram.palette())
		r.gif.Config = image.Config{ColorModel: r.quantizer.palette, Width: picture.Rect.Dx(), Height: picture.Rect.Dy()}
	}
	whole := r.quantizer.quantize(picture)
	frame, disposal := whole, byte(gif.DisposalNone)
	if r.transparent {
		disposal = gif.DisposalBackground
	} else if r.shown != nil {
		frame = difference(r.shown, whole)
	}
	// Delays are in hundredths of a second, and are rounded so that their sum stays right.
	hundredths := func(frames int) int { return int(math.Round(100 * float64(frames) / r.rate)) }
	count := len(r.gif.Image)
	r.gif.Delay = append(r.gif.Delay, hundredths(count+1)-hundredths(count))
	r.gif.Image, r.gif.Disposal, r.shown = append(r.gif.Image, frame), append(r.gif.Disposal, disposal), whole
	return nil
}

// difference returns the smallest picture that turns one frame into the next. It is clear where they agree.
func difference(before, after *image.Paletted) *image.Paletted {
	var area image.Rectangle
	for i, index := range after.Pix {
		x, y := i%after.Stride, i/after.Stride
		if index != before.Pix[i] {
			area = area.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	if area.Empty() {
		area = image.Rect(0, 0, 1, 1)
	}
	changes := image.NewPaletted(area, after.Palette)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if index := after.ColorIndexAt(x, y); index != before.ColorIndexAt(x, y) {
				changes.SetColorIndex(x, y, index)
			}
		}
	}
	return changes
}

func (r *gifEncoder) save(name string) error {
	return atomicfile.Write(name, func(w io.Writer) error { return gif.EncodeAll(w, &r.gif) })
}
