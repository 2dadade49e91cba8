package quake

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/image/draw"

	"plinth/format/internal/imagecodec"
	"plinth/format/internal/writing"
	"plinth/scene"
)

const (
	// An MD2's texture coordinates are whole texels, so a small skin is enlarged.
	minSkinSide = 256
	// Quake II's limits. That of the texels is its OpenGL renderer's.
	maxSkinWidth, maxSkinHeight, maxSkinTexels = 640, 480, 512 * 256
	maxAtlasSide                               = 360
)

// An md2Skin is the one texture that all of an MD2 shares.
type md2Skin struct {
	size   image.Point
	files  []string   // the choice of skins
	texels [][2]int16 // by index
}

// newMD2Skin lays several textures side by side.
func newMD2Skin(job *writing.Job, parts []scene.Part) md2Skin {
	var images []*scene.Image
	for _, part := range parts {
		images = append(images, diffuseOf(job, job.Model.Meshes[part.Mesh].Material))
	}
	tileOf, tiles := writing.Deduplicate(images)
	var skin md2Skin
	var rects []image.Rectangle
	if len(tiles) == 1 {
		job.ReportLossesExcept(supportedFeatures | writing.Skins)
		skin.addChoices(job, tiles[0], parts[0].Mesh)
		rects = []image.Rectangle{{Max: skin.size}}
	} else {
		job.ReportLossesExcept(supportedFeatures)
		job.ReportLoss("MD2 has one skin, so the model's %d are joined in one image", len(tiles))
		rects = skin.addAtlas(job, tiles)
	}
	pose := job.Pose(min(len(job.Model.Clips), 1)-1, 0) // that of the first frame, which orders the indices
	for i, part := range parts {
		mesh, place := job.PosedMesh(pose, part), rects[tileOf[i]]
		uvs := job.UVs(&mesh)
		for vertices := range slices.Chunk(mesh.Indices, 3) {
			triangle := [3]mgl32.Vec2{uvs[vertices[0]], uvs[vertices[1]], uvs[vertices[2]]}
			if len(tiles) > 1 && !keepInTile(&triangle) && images[i] != nil && images[i].Pixels.Rect != job.WhiteImage().Pixels.Rect {
				job.ReportLoss("a texture that repeats cannot do so in the joined skin, so it is stretched")
			}
			for _, uv := range triangle {
				skin.texels = append(skin.texels, [2]int16{texel(place.Min.X, place.Dx(), uv[0]), texel(place.Min.Y, place.Dy(), uv[1])})
			}
		}
	}
	return skin
}

func texel(start, size int, share float32) int16 {
	return int16(min(max(math.Round(float64(start)+float64(size)*float64(share)), math.MinInt16), math.MaxInt16))
}

// keepInTile moves a triangle into 0..1 by whole repeats. It reports whether that was enough, and clamps it if not.
func keepInTile(triangle *[3]mgl32.Vec2) bool {
	const slack = 0.01
	fits := true
	for axis := range 2 {
		repeats := float32(math.Floor(float64(triangle[0][axis]+triangle[1][axis]+triangle[2][axis]) / 3))
		for c := range triangle {
			moved := triangle[c][axis] - repeats
			triangle[c][axis], fits = mgl32.Clamp(moved, 0, 1), fits && moved > -slack && moved < 1+slack
		}
	}
	return fits
}

// addChoices writes the skin on view, and then the mesh's others.
func (s *md2Skin) addChoices(job *writing.Job, shown *scene.Image, mesh int) {
	choices := []*scene.Image{shown}
	for _, variant := range job.Model.Variants {
		choices = append(choices, diffuseOf(job, variant.Materials[mesh]))
	}
	_, choices = writing.Deduplicate(slices.DeleteFunc(choices, func(choice *scene.Image) bool { return choice == nil }))
	if len(choices) > md2Skins {
		job.ReportLoss("MD2 has %d skins at most, so %d are left out", md2Skins, len(choices)-md2Skins)
		choices = choices[:md2Skins]
	}
	s.size = image.Pt(minSkinSide, minSkinSide)
	if len(choices) > 0 && !writing.IsPlaceholder(choices[0]) {
		s.size = skinSize(job, choices[0].Pixels.Rect.Size())
	}
	for _, choice := range choices {
		s.addFile(job, choice)
	}
}

func skinSize(job *writing.Job, size image.Point) image.Point {
	// A model that was made for its skin has whole texels already.
	if factor := minSkinSide / max(size.X, size.Y); factor > 1 && job.Model.Format != "md2" {
		return size.Mul(factor)
	}
	width, height := float64(size.X), float64(size.Y)
	scale := min(maxSkinWidth/width, maxSkinHeight/height, math.Sqrt(maxSkinTexels/(width*height)))
	if scale >= 1 {
		return size
	}
	return image.Pt(max(2, int(scale*width)&^1), max(1, int(scale*height))) // a PCX's rows have an even length
}

// addFile writes a skin as a PCX of the model's one size. A TGA of the same name has the whole image, which
// the game's modern ports prefer.
func (s *md2Skin) addFile(job *writing.Job, img *scene.Image) {
	if writing.IsPlaceholder(img) {
		s.files = append(s.files, job.ImageFile(img))
		return
	}
	stem, size := job.NewImageStem(img.Name), img.Pixels.Rect.Size()
	s.files = append(s.files, gamePath(job, stem+".pcx"))
	if size == s.size && imagecodec.IsPalettedPCX(img.File) { // its indices are what the game goes by
		job.Add(stem+".pcx", img.File)
		return
	}
	scaled, scaler := image.NewNRGBA(image.Rectangle{Max: s.size}), draw.NearestNeighbor
	if size.X > s.size.X || size.Y > s.size.Y {
		scaler = draw.BiLinear
		job.ReportLoss("Quake II's skins have at most %dx%d and %d texels, so a %dx%d image becomes %dx%d; a TGA beside it has the full size",
			maxSkinWidth, maxSkinHeight, maxSkinTexels, size.X, size.Y, s.size.X, s.size.Y)
	}
	scaler.Scale(scaled, scaled.Rect, img.Pixels, img.Pixels.Rect, draw.Src, nil)
	job.Add(stem+".pcx", imagecodec.EncodePCX(scaled))
	job.Add(stem+".tga", imagecodec.EncodeTGA(img.Pixels))
	job.ReportLoss("a PCX skin has 255 colours, and the original Quake II shows it in the game's palette; its ports read the TGA beside it")
}

// addAtlas returns where each tile lies, inside a gutter that keeps its neighbours from bleeding in.
func (s *md2Skin) addAtlas(job *writing.Job, tiles []*scene.Image) (rects []image.Rectangle) {
	columns, side := int(math.Ceil(math.Sqrt(float64(len(tiles))))), 0
	for i, tile := range tiles {
		if tile != nil && writing.IsPlaceholder(tile) {
			job.ReportMissingImage(tile)
		}
		tiles[i] = cmp.Or(tile, job.WhiteImage())
		side = max(side, tiles[i].Pixels.Rect.Dx(), tiles[i].Pixels.Rect.Dy())
	}
	if side > maxAtlasSide/columns {
		job.ReportLoss("to fit Quake II's largest skin, each image becomes %[1]dx%[1]d", maxAtlasSide/columns)
	}
	side = min(max(side, minSkinSide/columns, 16), maxAtlasSide/columns)
	s.size = image.Pt(columns*side, (len(tiles)+columns-1)/columns*side)
	atlas := image.NewNRGBA(image.Rectangle{Max: s.size})
	draw.Draw(atlas, atlas.Rect, image.White, image.Point{}, draw.Src)
	for i, tile := range tiles {
		cell := image.Rect(0, 0, side, side).Add(image.Pt(i%columns, i/columns).Mul(side))
		rects = append(rects, cell.Inset(2))
		draw.NearestNeighbor.Scale(atlas, cell, tile.Pixels, tile.Pixels.Rect, draw.Src, nil)
		draw.BiLinear.Scale(atlas, rects[i], tile.Pixels, tile.Pixels.Rect, draw.Src, nil)
	}
	s.addFile(job, &scene.Image{Name: "skin", Source: "atlas", Pixels: atlas})
	return rects
}
