package capture

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"plinth/scene"
	"plinth/ui/internal/typeface"
	"plinth/ui/internal/viewport"
)

// usualSheetWidth is from where a sheet's tiles shrink, so that one of thousands of assets still fits in memory.
const usualSheetWidth = 8192

var failureInk = image.NewUniform(color.NRGBA{225, 90, 90, 255})

// An AssetSheet is a grid of labelled tiles, one for each asset, in rows.
type AssetSheet struct {
	// Tile is the size of each picture.
	Tile image.Point

	sheet   *image.NRGBA
	columns int
	pen     *font.Drawer
	fonts   []fontFile // the built-in one, and those of the system that labels have needed
	finder  typeface.Finder
}

type fontFile struct {
	content []byte
	face    font.Face
}

// NewAssetSheet returns an empty one. With no size, its tiles have a usual one.
func NewAssetSheet(count int, size image.Point, background scene.Background) (*AssetSheet, error) {
	s := &AssetSheet{columns: int(math.Ceil(math.Sqrt(float64(count))))}
	if size == (image.Point{}) {
		side := min(defaultSide, max(minSide, usualSheetWidth/s.columns))
		s.Tile = image.Pt(side, side)
		size = image.Pt(s.columns*(side+sheetGap)+sheetGap, rowsFor(count, s.columns)*(side+captionHeight)+sheetGap)
	} else {
		s.fit(count, size)
	}
	if min(s.Tile.X, s.Tile.Y) < minSide {
		return nil, fmt.Errorf("a sheet of %dx%d has no room for %d assets", size.X, size.Y, count)
	}
	s.sheet = image.NewNRGBA(image.Rectangle{Max: size})
	pen, err := prepareSheet(s.sheet, background)
	if err != nil {
		return nil, err
	}
	s.pen, s.fonts = pen, []fontFile{{goregular.TTF, pen.Face}}
	return s, nil
}

func rowsFor(count, columns int) int { return (count + columns - 1) / columns }

// fit takes the number of columns that leaves the most for a tile's shorter side.
func (s *AssetSheet) fit(count int, size image.Point) {
	for columns := 1; columns <= count; columns++ {
		tile := image.Pt((size.X-sheetGap)/columns-sheetGap, (size.Y-sheetGap)/rowsFor(count, columns)-captionHeight)
		if min(tile.X, tile.Y) > min(s.Tile.X, s.Tile.Y) {
			s.columns, s.Tile = columns, tile
		}
	}
}

// Place puts an asset's picture under its label. With nil, the tile says that the asset does not open.
func (s *AssetSheet) Place(index int, label string, picture *image.NRGBA) {
	corner := image.Pt(sheetGap+index%s.columns*(s.Tile.X+sheetGap), captionHeight+index/s.columns*(s.Tile.Y+captionHeight))
	s.write(label, corner.Add(image.Pt(2, -5)), s.pen.Src)
	if picture == nil {
		s.write("Cannot be shown", corner.Add(image.Pt(2, s.Tile.Y/2)), failureInk)
		return
	}
	draw.Draw(s.sheet, image.Rectangle{Max: s.Tile}.Add(corner), picture, image.Point{}, draw.Src)
}

// write cuts the beginning off a text that is wider than a tile, since paths that are alike differ at their ends.
func (s *AssetSheet) write(text string, at image.Point, ink image.Image) {
	runes, room := []rune(text), fixed.I(s.Tile.X-4)
	if s.width(runes) > room {
		room -= s.width([]rune("…"))
		first := len(runes)
		for s.width(runes[first-1:]) <= room {
			first--
		}
		runes = append([]rune("…"), runes[first:]...)
	}
	pen := font.Drawer{Dst: s.sheet, Src: ink, Dot: fixed.P(at.X, at.Y)}
	for _, r := range runes {
		pen.Face = s.faceFor(r)
		pen.DrawString(string(r))
	}
}

func (s *AssetSheet) width(runes []rune) (width fixed.Int26_6) {
	for _, r := range runes {
		width += font.MeasureString(s.faceFor(r), string(r))
	}
	return width
}

func (s *AssetSheet) faceFor(r rune) font.Face {
	if r <= 0xff {
		return s.pen.Face
	}
	if i := slices.IndexFunc(s.fonts, func(file fontFile) bool { return typeface.Has(file.content, r) }); i >= 0 {
		return s.fonts[i].face
	}
	content := s.finder.Find(r)
	face, err := newFallbackFace(content)
	if err != nil { // no font has it
		return s.pen.Face
	}
	s.fonts = append(s.fonts, fontFile{content, face})
	return face
}

// newFallbackFace takes the first font of a file.
func newFallbackFace(file []byte) (font.Face, error) {
	collection, err := opentype.ParseCollection(file)
	if err != nil {
		return nil, err
	}
	letters, err := collection.Font(0)
	if err != nil {
		return nil, err
	}
	return opentype.NewFace(letters, &opentype.FaceOptions{Size: 13, DPI: 72})
}

// Save writes the sheet as a PNG.
func (s *AssetSheet) Save(name string) error { return viewport.SavePNG(name, s.sheet) }
