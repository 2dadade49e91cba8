package renderer

import (
	"image"
	"slices"

	"plinth/renderer/internal/atlas"
	"plinth/scene"
)

// Storage tells what a model, or all of a renderer's, take up on the graphics card.
type Storage struct {
	GeometryBytes, TextureBytes int
	Pages                       int         // of the atlas
	PageSize                    image.Point // of the largest
}

func storageOfPages(pages []*atlas.Page) Storage {
	s := Storage{Pages: len(pages)}
	for _, page := range pages {
		if page.Size.X*page.Size.Y > s.PageSize.X*s.PageSize.Y {
			s.PageSize = page.Size
		}
	}
	return s
}

// Storage counts the whole of the shared buffers and of the atlas, vacant room included.
func (r *Renderer) Storage() Storage {
	s := storageOfPages(r.atlas.Pages)
	s.GeometryBytes, s.TextureBytes = r.geometry.Bytes(), r.atlas.Bytes()
	return s
}

// Storage counts the model's own share of what has been uploaded so far, and the pages that hold its maps.
func (m *Model) Storage() Storage {
	s := storageOfPages(m.images.pages())
	if m.geometry != nil {
		s.GeometryBytes = m.geometry.Bytes()
	}
	s.TextureBytes = m.images.bytes() + m.custom.images.bytes()
	for i := range m.cubes {
		s.TextureBytes += len(m.source.Game.Reflections[i].Image.Pixels.Pix) * 4 / 3 // with its mip levels
	}
	return s
}

// PageSize returns the size of one of the pages that Storage counts, or nothing if the model has no such page.
func (m *Model) PageSize(page int) image.Point {
	if found := m.page(page); found != nil {
		return found.Size
	}
	return image.Point{}
}

func (m *Model) page(index int) *atlas.Page {
	if pages := m.images.pages(); 0 <= index && index < len(pages) {
		return pages[index]
	}
	return nil
}

// Tile returns where the finest level that is there of an image lies, on one of the pages that Storage counts. The
// rectangle is empty for an image that is not there. It can change when any model is uploaded or released, or a map arrives.
func (m *Model) Tile(picture *scene.Image) (page int, texels image.Rectangle) {
	region := m.images.regionOf(picture)
	if region == nil {
		return 0, image.Rectangle{}
	}
	return slices.Index(m.images.pages(), region.Page), image.Rectangle{Max: region.Size}.Add(region.Corner())
}
