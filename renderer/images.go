package renderer

import (
	"fmt"
	"image"
	"slices"

	"plinth/renderer/internal/atlas"
	"plinth/renderer/internal/gpu"
	"plinth/renderer/internal/streaming"
	"plinth/scene"
)

// residentImages are a model's images in an atlas.
type residentImages struct {
	atlas   *atlas.Atlas
	sources []*scene.Image
	// uploaded has a stand-in for each image that is streamed.
	uploaded map[*scene.Image]*atlas.Region
	streamer *streaming.Streamer
	streamed map[*scene.Image]*streaming.Map
}

// reserve finds room for the images, and leaves the copying to the fill.
func (r *residentImages) reserve(in *atlas.Atlas, images *preparedImages, fill *atlas.Fill) error {
	shapes := make([]atlas.Shape, len(images.chains))
	for i, chain := range images.chains {
		shapes[i] = chain.Shape()
	}
	regions, err := in.Reserve(shapes)
	if err != nil {
		return err
	}
	r.atlas, r.sources, r.uploaded = in, images.sources, make(map[*scene.Image]*atlas.Region, len(regions))
	for i, region := range regions {
		r.uploaded[images.sources[i]] = region
		fill.Add(region, images.chains[i])
	}
	return nil
}

func (r *residentImages) stream(streamer *streaming.Streamer, images *preparedImages) {
	r.streamer, r.streamed = streamer, map[*scene.Image]*streaming.Map{}
	for _, source := range images.sources {
		if options, isStreamed := images.streamed[source]; isStreamed {
			r.streamed[source] = streamer.Acquire(source, options)
		}
	}
}

func (r *residentImages) release() {
	var regions []*atlas.Region
	for _, source := range r.sources {
		regions = append(regions, r.uploaded[source])
		if streamed := r.streamed[source]; streamed != nil {
			r.streamer.Release(streamed)
		}
	}
	if r.atlas != nil {
		r.atlas.Remove(regions)
	}
}

// regionOf returns nil for an image that is not among them.
func (r *residentImages) regionOf(source *scene.Image) *atlas.Region {
	if region := r.streamed[source].Region(); region != nil {
		return region
	}
	return r.uploaded[source]
}

// whole reports whether no picture could need more of them.
func (r *residentImages) whole() bool {
	for _, streamed := range r.streamed {
		if !streamed.Whole() {
			return false
		}
	}
	return true
}

func (r *residentImages) bytes() (total int) {
	for _, source := range r.sources {
		total += r.regionOf(source).Bytes()
	}
	return total
}

// pages returns those that hold any of the images, in the order of first use.
func (r *residentImages) pages() (pages []*atlas.Page) {
	for _, source := range r.sources {
		if page := r.regionOf(source).Page; !slices.Contains(pages, page) {
			pages = append(pages, page)
		}
	}
	return pages
}

const memoryRemedy = "Close other models or programs and open it again, or use smaller maps."

func (r *residentImages) appendReductionWarning(diagnostics []scene.Diagnostic, model *scene.Model) []scene.Diagnostic {
	var worst *scene.Image
	reduced, mostDropped := 0, 0
	for _, source := range r.sources {
		dropped := r.regionOf(source).Dropped
		if dropped > 0 {
			reduced++
		}
		if dropped > mostDropped {
			worst, mostDropped = source, dropped
		}
	}
	if reduced == 0 {
		return diagnostics
	}
	full, shown := worst.Size(), r.regionOf(worst).Size
	return append(diagnostics, scene.Diagnostic{
		Severity: scene.Warning, Code: "texture-memory", Where: model.Name,
		Message: fmt.Sprintf("graphics memory is short, so the top mip levels of %d of %d maps are left out: %q is %dx%d, and is drawn at %dx%d",
			reduced, len(r.sources), worst.Name, full.X, full.Y, shown.X, shown.Y),
		Remedy: memoryRemedy,
	})
}

var texelSizeUniforms = [scene.MapKinds]string{"uTexelSizes[0]", "uTexelSizes[1]", "uTexelSizes[2]", "uTexelSizes[3]", "uTexelSizes[4]"}

// bindPage gives the current program the page for one kind of map. With nil, no map of that kind may be present.
func bindPage(program *gpu.Program, kind scene.MapKind, page *atlas.Page) {
	texture := gpu.Texture{Size: image.Pt(1, 1)}
	if page != nil {
		texture = page.Texture
	}
	texture.Bind(gpu.FirstPageUnit + gpu.Unit(kind))
	program.SetVec2(texelSizeUniforms[kind], 1/float32(texture.Size.X), 1/float32(texture.Size.Y))
}

// bindLobePage is bindPage for the maps of the lobes, of which a model has all on one page.
func bindLobePage(program *gpu.Program, page *atlas.Page) {
	page.Bind(gpu.LobePageUnit)
	program.SetVec2("uLobeTexelSize", 1/float32(page.Size.X), 1/float32(page.Size.Y))
}
