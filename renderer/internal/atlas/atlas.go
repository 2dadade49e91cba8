// Package atlas keeps the maps of all models on a few large textures, its pages.
//
// Each image is a block: its top level and, in a column to the right, its smaller mip levels. Each level has a gutter of
// one texel that repeats it, so the hardware's bilinear filter never reaches a neighbour. shaders/atlas.glsl finds the
// levels by the same arithmetic.
//
// A page is no larger than its blocks need. It is repacked, on the GPU, when new ones do not fit and when half of it
// is vacant. So regions move, and Revision tells when.
package atlas

import (
	"fmt"
	"image"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/gpu"
)

const bytesPerTexel = 4

// An Atlas owns its pages, and frees each with its last region.
type Atlas struct {
	// PageSide bounds the pages that images share.
	PageSide int
	// MaxSharedTexels gives a larger block a page to itself, which is never copied.
	MaxSharedTexels int
	// Budget is the most bytes that the pages may take. At 0 only the driver limits them.
	Budget int

	// Revision grows whenever a region moves.
	Revision int
	Pages    []*Page
}

// NewShared returns an atlas for a whole view. A page holds twelve maps of 2048x2048, and a larger map has its own.
func NewShared() *Atlas { return &Atlas{PageSide: 9240, MaxSharedTexels: 16 << 20} }

// SideOnOnePage returns a size at which that many square images, with their mip levels, fit one page of a shared atlas.
func SideOnOnePage(images int) int {
	side := 2048
	for fit := 12; fit < images && side > 1; fit *= 3 { // not 4, which leaves room for the gutters
		side /= 2
	}
	return side
}

// NewSinglePage returns an atlas that uses one page, if the device's largest texture can hold its images.
func NewSinglePage() *Atlas {
	return &Atlas{PageSide: maxTextureSide, MaxSharedTexels: maxTextureSide * maxTextureSide}
}

// A Page is one texture.
type Page struct {
	gpu.Texture
	regions   []*Region
	free      freeList
	dedicated bool
}

// A Region is where an image lies.
type Region struct {
	Page   *Page
	Size   image.Point // of the top level
	Levels int
	// Dropped counts the top levels that were left out for want of memory.
	Dropped int

	block image.Rectangle
	apart bool
}

// Corner returns that of the top level, inside its gutter.
func (r *Region) Corner() image.Point { return r.block.Min.Add(image.Pt(gutter, gutter)) }

// Bytes returns the size of its block.
func (r *Region) Bytes() int { return bytesPerTexel * area(r.block.Size()) }

// Bytes returns the size of all pages.
func (a *Atlas) Bytes() (total int) {
	for _, page := range a.Pages {
		total += bytesPerTexel * area(page.Size)
	}
	return total
}

// allocate gives each region a place. The small ones stay on one page where they can, since a draw binds one page for
// each kind of map.
func (a *Atlas) allocate(regions []*Region) error {
	var small []*Region
	texels := 0
	for _, region := range regions {
		size := region.block.Size()
		texels += area(size)
		if !region.apart && area(size) <= a.MaxSharedTexels && max(size.X, size.Y) <= a.PageSide {
			small = append(small, region)
		}
	}
	if a.Budget > 0 && bytesPerTexel*texels > a.Budget { // known before anything is allocated
		return a.overBudget()
	}
	for _, region := range regions {
		if len(small) == len(regions) || slices.Contains(small, region) {
			continue
		}
		if err := a.repack(nil, []*Region{region}, a.pack([]*Region{region})); err != nil {
			return err
		}
		region.Page.dedicated = true
	}
	if len(small) == 0 || a.fillVacancies(small) || a.growPage(small) {
		return nil
	}
	return a.repack(nil, small, a.pack(small))
}

func (a *Atlas) overBudget() error {
	return fmt.Errorf("%w: the textures may take %d MiB", gpu.ErrOutOfMemory, a.Budget>>20)
}

func (a *Atlas) pack(regions []*Region) packing {
	blocks := make([]image.Point, len(regions))
	for i, region := range regions {
		blocks[i] = region.block.Size()
	}
	return pack(blocks, a.PageSide)
}

// fillVacancies reports whether some page had room for all the regions as it is.
func (a *Atlas) fillVacancies(regions []*Region) bool {
	regions = slices.SortedStableFunc(slices.Values(regions), func(a, b *Region) int { return b.Bytes() - a.Bytes() })
	for _, page := range a.Pages {
		free := slices.Clone(page.free)
		var corners []image.Point
		for _, region := range regions {
			corner, found := free.take(region.block.Size())
			if !found {
				break
			}
			corners = append(corners, corner)
		}
		if len(corners) == len(regions) {
			page.free = free
			for i, region := range regions {
				region.moveTo(page, corners[i])
			}
			return true
		}
	}
	return false
}

// growPage reports whether some page could be repacked to hold all the regions too.
func (a *Atlas) growPage(regions []*Region) bool {
	for _, page := range a.Pages {
		if !page.dedicated && a.repackAsOne([]*Page{page}, regions) {
			return true
		}
	}
	return false
}

// repackAsOne reports whether it put the pages' regions, and any others, on one new page.
func (a *Atlas) repackAsOne(pages []*Page, others []*Region) bool {
	regions, before := slices.Clone(others), 0
	for _, page := range pages {
		regions = append(regions, page.regions...)
		before += area(page.Size)
	}
	p := a.pack(regions)
	if len(p.pageSizes) > 1 || len(others) == 0 && p.texels() >= before {
		return false
	}
	return a.repack(pages, regions, p) == nil
}

// repack replaces pages by those of a packing, and copies the regions that have texels. If it fails, nothing has changed.
func (a *Atlas) repack(old []*Page, regions []*Region, p packing) error {
	bytes := a.Bytes() + bytesPerTexel*p.texels()
	for _, page := range old {
		bytes -= bytesPerTexel * area(page.Size)
	}
	if a.Budget > 0 && bytes > max(a.Budget, a.Bytes()) {
		return a.overBudget()
	}
	pages, err := newPages(p.pageSizes)
	if err != nil {
		return err
	}
	for _, page := range old {
		page.WhileAttached(func() {
			for i, region := range regions {
				if region.Page == page {
					pages[p.spots[i].page].CopyFromFramebuffer(region.block, p.spots[i].corner)
				}
			}
		})
		a.deletePage(page)
		a.Revision++
	}
	for i, region := range regions {
		region.moveTo(pages[p.spots[i].page], p.spots[i].corner)
	}
	a.Pages = append(a.Pages, pages...)
	return nil
}

// newPages clears them, or someone who looks at a page would see old memory between its blocks.
func newPages(sizes []image.Point) ([]*Page, error) {
	var pages []*Page
	for _, size := range sizes {
		page := &Page{Texture: gpu.NewTexture(size, gl.RGBA8)}
		pages = append(pages, page)
		if err := gpu.Error("allocating a page of the atlas"); err != nil {
			for _, made := range pages {
				made.Release()
			}
			return nil, err
		}
		page.WhileAttached(func() { gpu.Clear(mgl32.Vec4{}) })
	}
	return pages, nil
}

func (r *Region) moveTo(page *Page, corner image.Point) {
	r.Page = page
	r.block = r.block.Sub(r.block.Min).Add(corner)
	page.regions = append(page.regions, r)
}

func (a *Atlas) deletePage(page *Page) {
	page.Release()
	page.regions = nil
	a.Pages = slices.DeleteFunc(a.Pages, func(p *Page) bool { return p == page })
}

// Remove frees regions, and what their pages then no longer need.
func (a *Atlas) Remove(regions []*Region) {
	vacated := map[*Page][]image.Rectangle{}
	for _, region := range regions {
		if region.Page != nil {
			vacated[region.Page] = append(vacated[region.Page], region.block)
			region.Page = nil
		}
	}
	for _, page := range slices.Clone(a.Pages) {
		if blocks := vacated[page]; len(blocks) > 0 {
			a.vacate(page, blocks)
		}
	}
	if len(vacated) > 0 {
		a.mergePages()
	}
}

func (a *Atlas) vacate(page *Page, blocks []image.Rectangle) {
	page.regions = slices.DeleteFunc(page.regions, func(r *Region) bool { return r.Page == nil })
	if len(page.regions) == 0 {
		a.deletePage(page)
		return
	}
	used := 0
	for _, region := range page.regions {
		used += area(region.block.Size())
	}
	if 2*used <= area(page.Size) && a.repackAsOne([]*Page{page}, nil) {
		return
	}
	page.free = append(page.free, blocks...)
	page.WhileAttached(func() {
		for _, block := range blocks {
			gpu.ClearArea(block, mgl32.Vec4{})
		}
	})
}

// mergePages joins the first two shared pages whose regions would fit on a smaller one.
func (a *Atlas) mergePages() {
	for i, first := range a.Pages {
		for _, second := range a.Pages[i+1:] {
			if !first.dedicated && !second.dedicated && a.repackAsOne([]*Page{first, second}, nil) {
				return
			}
		}
	}
}
