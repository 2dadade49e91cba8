package sketch

import (
	"image"
	"image/draw"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

const (
	letterSize = 12 // pixels to the em, at scale 1
	sheetSide  = 1024
	// mostLetters cuts a name that would cross the picture.
	mostLetters = 48
)

// A Quad is a letter, or the plate behind a label. It has the layout of shaders/label.vert.glsl.
type Quad struct {
	Box   mgl32.Vec4 // left, top, width and height
	Texel mgl32.Vec2 // negative for a plate
	Color mgl32.Vec4
}

// Lettering sets labels in type, and keeps the letters that it has drawn on one sheet. Its zero value is ready.
type Lettering struct {
	// Find, if set, returns a font file that has the letter, or nil.
	Find func(letter rune) []byte

	scale   float32
	faces   []font.Face
	glyphs  map[rune]glyph
	sheet   *image.Alpha
	pen     image.Point // where the next letter goes on it
	changed bool

	quads []Quad
	taken []image.Rectangle
}

type glyph struct {
	box     image.Rectangle // from the pen on the baseline
	texel   image.Point
	advance int
}

// Set returns the quads for a picture of that size, and the sheet if it has changed.
func (l *Lettering) Set(labels []Label, size image.Point, scale float32) (quads []Quad, changed *image.Alpha) {
	if len(labels) == 0 {
		return nil, nil
	}
	if l.scale != scale || l.pen.Y > sheetSide*3/4 {
		*l = Lettering{Find: l.Find, scale: scale, glyphs: map[rune]glyph{}, sheet: image.NewAlpha(image.Rect(0, 0, sheetSide, sheetSide))}
		l.addFace(goregular.TTF)
	}
	l.quads, l.taken, l.changed = l.quads[:0], l.taken[:0], false
	for _, optional := range []bool{false, true} {
		for _, label := range labels {
			if label.Optional == optional {
				l.place(label, size)
			}
		}
	}
	if l.changed {
		changed = l.sheet
	}
	return l.quads, changed
}

func (l *Lettering) pixels(length float32) int { return int(length*l.scale + 0.5) }

func (l *Lettering) place(label Label, size image.Point) {
	letters := []rune(label.Text)
	if len(letters) > mostLetters {
		letters = append([]rune{'…'}, letters[len(letters)-mostLetters:]...)
	}
	padding := l.pixels(4)
	plate := image.Rect(0, 0, 2*padding, l.pixels(17))
	for _, letter := range letters {
		plate.Max.X += l.glyph(letter).advance
	}
	// A label goes to the right of its point, or failing that to the left.
	lefts := []int{l.pixels(7), -l.pixels(7) - plate.Dx()}
	if label.Centered {
		lefts = []int{-plate.Dx() / 2}
	}
	for _, left := range lefts {
		at := label.At.Add(image.Pt(left, -plate.Dy()/2))
		at = image.Pt(max(0, min(at.X, size.X-plate.Dx())), max(0, min(at.Y, size.Y-plate.Dy())))
		if label.Optional && slices.ContainsFunc(l.taken, plate.Add(at).Overlaps) {
			continue
		}
		if l.taken = append(l.taken, plate.Add(at)); !label.Bare {
			l.add(plate.Add(at), image.Pt(-1, -1), mgl32.Vec4{0.07, 0.08, 0.1, 0.8})
		}
		pen := at.Add(image.Pt(padding, l.pixels(13)))
		for _, letter := range letters {
			g := l.glyph(letter)
			l.add(g.box.Add(pen), g.texel, label.Color)
			pen.X += g.advance
		}
		return
	}
}

func (l *Lettering) add(box image.Rectangle, texel image.Point, color mgl32.Vec4) {
	l.quads = append(l.quads, Quad{
		mgl32.Vec4{float32(box.Min.X), float32(box.Min.Y), float32(box.Dx()), float32(box.Dy())}, mgl32.Vec2{float32(texel.X), float32(texel.Y)}, color,
	})
}

// addFace passes over a file that is not a font.
func (l *Lettering) addFace(file []byte) {
	collection, err := opentype.ParseCollection(file)
	if err != nil {
		return
	}
	if parsed, err := collection.Font(0); err == nil {
		if face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: float64(letterSize * l.scale), DPI: 72}); err == nil {
			l.faces = append(l.faces, face)
		}
	}
}

func (l *Lettering) faceFor(letter rune) font.Face {
	has := func(face font.Face) bool {
		_, found := face.GlyphAdvance(letter)
		return found
	}
	if !slices.ContainsFunc(l.faces, has) && l.Find != nil {
		l.addFace(l.Find(letter))
	}
	return l.faces[max(0, slices.IndexFunc(l.faces, has))]
}

func (l *Lettering) glyph(letter rune) glyph {
	g, drawn := l.glyphs[letter]
	if drawn {
		return g
	}
	box, mask, from, advance, _ := l.faceFor(letter).Glyph(fixed.Point26_6{}, letter)
	if l.pen.X+box.Dx() > sheetSide {
		l.pen = image.Pt(0, l.pen.Y+l.pixels(2*letterSize))
	}
	if mask != nil {
		draw.Draw(l.sheet, image.Rectangle{Max: box.Size()}.Add(l.pen), mask, from, draw.Src)
	}
	g = glyph{box, l.pen, advance.Round()}
	l.glyphs[letter], l.pen.X, l.changed = g, l.pen.X+box.Dx()+1, true
	return g
}
