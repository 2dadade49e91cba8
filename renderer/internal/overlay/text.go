package overlay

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
	fontSize       = 12 // pixels to the em, at scale 1
	glyphAtlasSide = 1024
	// maxLabelLength cuts a name that would cross the picture.
	maxLabelLength = 48
)

// A quad is a letter, or the plate behind a label. It has the layout of shaders/label.vert.glsl.
type quad struct {
	Box   mgl32.Vec4 // left, top, width and height
	Texel mgl32.Vec2 // negative for a plate
	Color mgl32.Vec4
}

// A textLayout turns labels into quads, and keeps their glyphs in an atlas. Its zero value is ready.
type textLayout struct {
	// findFont, if set, returns a font file that has the letter, or nil.
	findFont func(letter rune) []byte

	scale   float32
	faces   []font.Face
	glyphs  map[rune]glyph
	atlas   *image.Alpha
	pen     image.Point // where the next letter goes on it
	changed bool

	quads []quad
	taken []image.Rectangle
}

type glyph struct {
	box     image.Rectangle // from the pen on the baseline
	texel   image.Point
	advance int
}

// layOut returns the quads for a picture of that size, and the glyph atlas if it has changed.
func (l *textLayout) layOut(labels []Label, size image.Point, scale float32) (quads []quad, changed *image.Alpha) {
	if len(labels) == 0 {
		return nil, nil
	}
	if l.scale != scale || l.pen.Y > glyphAtlasSide*3/4 {
		*l = textLayout{findFont: l.findFont, scale: scale, glyphs: map[rune]glyph{}, atlas: image.NewAlpha(image.Rect(0, 0, glyphAtlasSide, glyphAtlasSide))}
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
		changed = l.atlas
	}
	return l.quads, changed
}

func (l *textLayout) pixels(length float32) int { return int(length*l.scale + 0.5) }

func (l *textLayout) place(label Label, size image.Point) {
	letters := []rune(label.Text)
	if len(letters) > maxLabelLength {
		letters = append([]rune{'…'}, letters[len(letters)-maxLabelLength:]...)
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
		l.taken = append(l.taken, plate.Add(at))
		if !label.NoPlate {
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

func (l *textLayout) add(box image.Rectangle, texel image.Point, color mgl32.Vec4) {
	l.quads = append(l.quads, quad{
		mgl32.Vec4{float32(box.Min.X), float32(box.Min.Y), float32(box.Dx()), float32(box.Dy())}, mgl32.Vec2{float32(texel.X), float32(texel.Y)}, color,
	})
}

// addFace passes over a file that is not a font.
func (l *textLayout) addFace(file []byte) {
	collection, err := opentype.ParseCollection(file)
	if err != nil {
		return
	}
	if parsed, err := collection.Font(0); err == nil {
		if face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: float64(fontSize * l.scale), DPI: 72}); err == nil {
			l.faces = append(l.faces, face)
		}
	}
}

func (l *textLayout) faceFor(letter rune) font.Face {
	has := func(face font.Face) bool {
		_, found := face.GlyphAdvance(letter)
		return found
	}
	if !slices.ContainsFunc(l.faces, has) && l.findFont != nil {
		l.addFace(l.findFont(letter))
	}
	return l.faces[max(0, slices.IndexFunc(l.faces, has))]
}

func (l *textLayout) glyph(letter rune) glyph {
	g, drawn := l.glyphs[letter]
	if drawn {
		return g
	}
	box, mask, from, advance, _ := l.faceFor(letter).Glyph(fixed.Point26_6{}, letter)
	if l.pen.X+box.Dx() > glyphAtlasSide {
		l.pen = image.Pt(0, l.pen.Y+l.pixels(2*fontSize))
	}
	if mask != nil {
		draw.Draw(l.atlas, image.Rectangle{Max: box.Size()}.Add(l.pen), mask, from, draw.Src)
	}
	g = glyph{box, l.pen, advance.Round()}
	l.glyphs[letter], l.pen.X, l.changed = g, l.pen.X+box.Dx()+1, true
	return g
}
