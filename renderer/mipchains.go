package renderer

import (
	"bytes"
	"errors"
	"fmt"
	"image"

	"plinth/renderer/internal/atlas"
	"plinth/renderer/internal/parallel"
	"plinth/scene"
)

// preparedImages holds each image of a model once, with its mip levels.
type preparedImages struct {
	sources []*scene.Image
	chains  []*atlas.MipChain
	// streamed holds the images whose chain is only a stand-in.
	streamed map[*scene.Image]atlas.Options
	err      error
}

// An imageUse sums up what a model's materials ask of one image.
type imageUse struct {
	atlas.Options
	standIn [4]byte
	whole   bool // it cannot be streamed
}

// prepareImages makes the mip levels of the main maps, or of those of the lobes, on all cores.
func prepareImages(model *scene.Model, ofLobes bool) preparedImages {
	p := preparedImages{streamed: map[*scene.Image]atlas.Options{}}
	uses := p.listMaps(model, ofLobes)
	if !ofLobes {
		p.listStageImages(model, uses)
	}
	for source, use := range uses {
		if source.Stream != nil && !use.whole {
			p.streamed[source] = use.Options
		}
	}
	p.chains = make([]*atlas.MipChain, len(p.sources))
	failures := make([]error, len(p.sources))
	parallel.For(len(p.sources), func(i int) {
		source := p.sources[i]
		use := *uses[source]
		if ofLobes {
			use.MaxSide = atlas.SideOnOnePage(len(p.sources))
		}
		if _, isStreamed := p.streamed[source]; isStreamed {
			// With two levels, it needs the same shader as the image will.
			p.chains[i] = atlas.NewMipChain(&image.NRGBA{Pix: bytes.Repeat(use.standIn[:], 4), Stride: 8, Rect: image.Rect(0, 0, 2, 2)}, use.Options)
		} else if pixels, err := source.Decode(); err == nil {
			p.chains[i] = atlas.NewMipChain(pixels, use.Options)
		} else {
			failures[i] = fmt.Errorf("texture %q cannot be used: %w", source.Name, err)
		}
	})
	p.err = errors.Join(failures...)
	return p
}

func (p *preparedImages) listMaps(model *scene.Model, ofLobes bool) map[*scene.Image]*imageUse {
	uses := map[*scene.Image]*imageUse{}
	whole := ofLobes || hasCustomShader(model)
	for m := range model.Materials {
		material := &model.Materials[m]
		for kind, slot := range material.AllMaps() {
			if (kind >= scene.MapKinds) != ofLobes {
				continue
			}
			use := uses[slot.Image]
			if use == nil {
				use = &imageUse{standIn: standInFor(material, kind), whole: whole}
				uses[slot.Image] = use
				p.sources = append(p.sources, slot.Image)
			}
			// A stage may add its colours, or show them where it is clear.
			seeThrough := (material.Script == nil || material.Alpha == scene.Mask) && kind == scene.DiffuseMap && material.Alpha != scene.Opaque && !slot.Image.Opaque
			use.Mips = use.Mips || !slot.NoMips
			use.AlphaIsCoverage = use.AlphaIsCoverage || seeThrough
			use.SRGB = use.SRGB || material.Linear && material.HoldsColor(kind)
		}
	}
	return uses
}

func (p *preparedImages) listStageImages(model *scene.Model, uses map[*scene.Image]*imageUse) {
	for m := range model.Materials {
		for _, frame := range model.Materials[m].Script.Maps() {
			if uses[frame.Image] == nil {
				uses[frame.Image] = &imageUse{Options: atlas.Options{Mips: true}}
				p.sources = append(p.sources, frame.Image)
			}
			uses[frame.Image].whole = true // a stage makes its own texture coordinates
		}
	}
}

// standInFor returns the colour that shows until a streamed map arrives. Together they look like clay.
func standInFor(material *scene.Material, kind scene.MapKind) [4]byte {
	switch {
	case kind == scene.DiffuseMap:
		return [4]byte{170, 170, 170, 255}
	case kind == scene.NormalMap:
		return [4]byte{128, 128, 255, 255}
	case kind == scene.SpecularMap && material.Equation == scene.MetalRough:
		return [4]byte{255, 200, 0, 255} // red may be the occlusion
	case kind == scene.LightMap:
		return [4]byte{255, 255, 255, 255}
	}
	return [4]byte{3: 255}
}
