package renderer

import (
	"fmt"
	"image"
	"slices"

	"plinth/renderer/internal/atlas"
	"plinth/renderer/internal/gpu"
	"plinth/renderer/internal/parallel"
	"plinth/scene"
)

// preparedImages holds each image of a model once, with its mip levels.
type preparedImages struct {
	sources []*scene.Image
	chains  []*atlas.MipChain
}

// prepareImages makes the mip levels of the main maps, or of those of the lobes, on all cores.
func prepareImages(model *scene.Model, ofLobes bool) (p preparedImages) {
	options := map[*scene.Image]atlas.Options{}
	for m := range model.Materials {
		material := &model.Materials[m]
		for kind, use := range material.AllMaps() {
			if (kind >= scene.MapKinds) != ofLobes {
				continue
			}
			wanted, listed := options[use.Image]
			if !listed {
				p.sources = append(p.sources, use.Image)
			}
			// A stage may add its colours, or show them where it is clear.
			seeThrough := (material.Script == nil || material.Alpha == scene.Mask) && kind == scene.DiffuseMap && material.Alpha != scene.Opaque && !use.Image.Opaque
			options[use.Image] = atlas.Options{
				Mips: wanted.Mips || !use.NoMips, AlphaIsCoverage: wanted.AlphaIsCoverage || seeThrough, SRGB: wanted.SRGB || material.Linear && material.HoldsColor(kind),
			}
		}
	}
	if !ofLobes {
		p.addStageImages(model, options)
	}
	p.chains = make([]*atlas.MipChain, len(p.sources))
	parallel.For(len(p.sources), func(i int) {
		wanted := options[p.sources[i]]
		if ofLobes {
			wanted.MaxSide = atlas.SideOnOnePage(len(p.sources))
		}
		p.chains[i] = atlas.NewMipChain(p.sources[i].Pixels, wanted)
	})
	return p
}

func (p *preparedImages) addStageImages(model *scene.Model, options map[*scene.Image]atlas.Options) {
	for m := range model.Materials {
		for _, frame := range model.Materials[m].Script.Maps() {
			if _, listed := options[frame.Image]; !listed {
				p.sources = append(p.sources, frame.Image)
				options[frame.Image] = atlas.Options{Mips: true}
			}
		}
	}
}

// residentImages are a model's images in an atlas.
type residentImages struct {
	atlas    *atlas.Atlas
	sources  []*scene.Image
	regions  []*atlas.Region
	regionOf map[*scene.Image]*atlas.Region
}

func (r *residentImages) upload(to *atlas.Atlas, images *preparedImages) error {
	regions, err := to.Add(images.chains)
	if err != nil {
		return err
	}
	*r = residentImages{to, images.sources, regions, make(map[*scene.Image]*atlas.Region, len(regions))}
	for i, region := range regions {
		r.regionOf[images.sources[i]] = region
	}
	return nil
}

func (r *residentImages) release() {
	if r.atlas != nil {
		r.atlas.Remove(r.regions)
	}
}

// pages returns those that hold any of the images, in the order of first use.
func (r *residentImages) pages() (pages []*atlas.Page) {
	for _, region := range r.regions {
		if !slices.Contains(pages, region.Page) {
			pages = append(pages, region.Page)
		}
	}
	return pages
}

func (r *residentImages) appendReductionWarning(diagnostics []scene.Diagnostic, model *scene.Model) []scene.Diagnostic {
	reduced, worst := 0, 0
	for i, region := range r.regions {
		if region.Dropped > 0 {
			reduced++
		}
		if region.Dropped > r.regions[worst].Dropped {
			worst = i
		}
	}
	if reduced == 0 {
		return diagnostics
	}
	full, shown := r.sources[worst].Pixels.Rect.Size(), r.regions[worst].Size
	return append(diagnostics, scene.Diagnostic{
		Severity: scene.Warning, Code: "texture-memory", Where: model.Name,
		Message: fmt.Sprintf("graphics memory is short, so the top mip levels of %d of %d maps are left out: %q is %dx%d, and is drawn at %dx%d",
			reduced, len(r.regions), r.sources[worst].Name, full.X, full.Y, shown.X, shown.Y),
		Remedy: "Close other models or programs and open it again, or use smaller maps.",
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
