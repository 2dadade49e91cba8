package capture

import (
	"image"
	"image/color"
	"image/draw"
	"strconv"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

func newFace(pixels float64) (font.Face, error) {
	letters, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return nil, err
	}
	return opentype.NewFace(letters, &opentype.FaceOptions{Size: pixels, DPI: 72})
}

// A frameCounter writes numbers in the lower right corner of pictures, on a plate that keeps its size.
type frameCounter struct {
	face   font.Face
	plate  image.Rectangle
	margin int
}

func newFrameCounter(size image.Point, last int) (*frameCounter, error) {
	height := max(12, size.Y/28)
	face, err := newFace(float64(height))
	if err != nil {
		return nil, err
	}
	margin := height / 3
	width := font.MeasureString(face, strings.Repeat("0", len(strconv.Itoa(last)))).Ceil()
	corner := size.Sub(image.Pt(margin, margin))
	return &frameCounter{face, image.Rectangle{Min: corner.Sub(image.Pt(width+2*margin, height+margin)), Max: corner}, margin}, nil
}

func (c *frameCounter) stamp(picture *image.NRGBA, frame int) {
	draw.Draw(picture, c.plate, image.NewUniform(color.Gray{20}), image.Point{}, draw.Src)
	pen, text := font.Drawer{Dst: picture, Src: image.White, Face: c.face}, strconv.Itoa(frame)
	pen.Dot = fixed.P(c.plate.Max.X-c.margin-pen.MeasureString(text).Ceil(), c.plate.Max.Y-c.margin)
	pen.DrawString(text)
}
