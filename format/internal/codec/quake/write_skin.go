package quake

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/image/draw"

	"plinth/format/internal/writing"
	"plinth/scene"
)

const (
	// An MD2's texture coordinates are whole texels, so a small skin is enlarged.
	minSkinSide = 256
	maxSkinSide = 4096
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
	for i, choice := range choices {
		size := choice.Pixels.Rect.Size()
		// A model that was made for its skin has whole texels already.
		if factor := minSkinSide / max(size.X, size.Y); factor > 1 && !writing.IsPlaceholder(choice) && job.Model.Format != "md2" {
			size = size.Mul(factor)
			enlarged := image.NewNRGBA(image.Rectangle{Max: size})
			draw.NearestNeighbor.Scale(enlarged, enlarged.Rect, choice.Pixels, choice.Pixels.Rect, draw.Src, nil)
			choice = &scene.Image{Name: choice.Name, Source: choice.Source, Pixels: enlarged}
		}
		s.files = append(s.files, job.ImageFile(choice))
		if i == 0 && !writing.IsPlaceholder(choice) {
			s.size = size
		}
	}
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
	side = min(max(side, minSkinSide/columns, 16), maxSkinSide/columns)
	s.size = image.Pt(columns*side, (len(tiles)+columns-1)/columns*side)
	atlas := image.NewNRGBA(image.Rectangle{Max: s.size})
	draw.Draw(atlas, atlas.Rect, image.White, image.Point{}, draw.Src)
	for i, tile := range tiles {
		cell := image.Rect(0, 0, side, side).Add(image.Pt(i%columns, i/columns).Mul(side))
		rects = append(rects, cell.Inset(2))
		draw.NearestNeighbor.Scale(atlas, cell, tile.Pixels, tile.Pixels.Rect, draw.Src, nil)
		draw.BiLinear.Scale(atlas, rects[i], tile.Pixels, tile.Pixels.Rect, draw.Src, nil)
	}
	s.files = []string{job.ImageFile(&scene.Image{Name: "skin", Source: "atlas", Pixels: atlas})}
	return rects
}
