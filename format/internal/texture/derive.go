package texture

import (
	"fmt"
	"image"

	"plinth/format/internal/imagecodec"
	"plinth/format/internal/reading"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

// A derivation makes an image from one or two others. It is as large as they are together.
type derivation struct {
	// label tells it from any other that could be applied to the same images.
	label       string
	base, other *scene.Image
	apply       func(base, other *image.NRGBA) *image.NRGBA
	// opaque is what is known before it is applied.
	opaque, greenDown bool
}

// derive makes a large image a stream, so that nothing is decoded for it yet.
func (l *loader) derive(d derivation) (*scene.Image, error) {
	return l.once(fmt.Sprintf("%p %p %s", d.base, d.other, d.label), func() (*scene.Image, error) {
		size := d.base.Size()
		if d.other != nil {
			size = image.Pt(max(size.X, d.other.Size().X), max(size.Y, d.other.Size().Y))
		}
		// A few images can be combined in very many ways.
		err := l.job.Limits.CheckExpansion(l.derived.Add(4*int64(size.X*size.Y)), 128<<20+4*l.decoded.Load(), "bytes of images made from others")
		if err != nil {
			return nil, err
		}
		made := &scene.Image{Name: d.base.Name, Source: d.base.Source, Opaque: d.opaque, GreenDown: d.greenDown}
		if l.streams(size) {
			d.base = new(*d.base) // the inputs may yet be made resident, while this is decoded
			if d.other != nil {
				d.other = new(*d.other)
			}
			made.Stream = &scene.ImageStream{Size: size, Digest: d.digest(), Decode: recovering(d.decode)}
			return made, nil
		}
		pixels, err := d.decode()
		if err != nil {
			return nil, err
		}
		keepPixels(made, pixels)
		return made, nil
	})
}

func (d derivation) decode() (*image.NRGBA, error) {
	base, err := d.base.Decode()
	if err != nil {
		return nil, err
	}
	if d.other == nil {
		return d.apply(base, nil), nil
	}
	other, err := d.other.Decode()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.other.Name, err)
	}
	return d.apply(base, other), nil
}

func (d derivation) digest() uint64 {
	text := []byte(d.label)
	for _, input := range []*scene.Image{d.base, d.other} {
		switch {
		case input == nil:
		case input.Stream != nil:
			text = fmt.Append(text, " ", input.Stream.Digest)
		default:
			text = fmt.Append(text, " ", input.Size(), digest(input.Pixels.Pix))
		}
	}
	return digest(text)
}

// composite leaves out a layer that cannot be had.
func (l *loader) composite(base *scene.Image, layer reading.TextureLayer, result *outcome) (*scene.Image, error) {
	over, _ := l.resolve(layer.Ref, result)
	if over == nil {
		return base, nil
	}
	mode, opacity := layer.Mode, layer.Opacity
	return l.derive(derivation{
		label: fmt.Sprint("composite ", mode, opacity), base: base, other: over, opaque: base.Opaque, greenDown: base.GreenDown,
		apply: func(base, over *image.NRGBA) *image.NRGBA { return imagecodec.Composite(base, over, mode, opacity) },
	})
}

func (l *loader) withOpacity(base, opacity *scene.Image) (*scene.Image, error) {
	if opacity == nil || opacity == base {
		return base, nil
	}
	return l.derive(derivation{label: "opacity", base: base, other: opacity, apply: imagecodec.WithOpacity})
}

func (l *loader) filter(source *scene.Image, file vfs.Path, filter reading.Filter, result *outcome) (*scene.Image, error) {
	d, key := derivation{label: fmt.Sprint(filter), base: source, opaque: true}, fmt.Sprintf("%p/%v", source, filter)
	switch filter.Kind {
	case reading.GreenDown:
		return l.once(key, func() (*scene.Image, error) {
			marked := *source
			marked.GreenDown = true
			return &marked, nil
		})
	case reading.Multiply:
		over, err := l.multiplier(source, file, filter.Other, result)
		if err != nil {
			return nil, err
		}
		d.other, d.apply, d.opaque = over, imagecodec.Multiply, source.Opaque
	case reading.RoughnessToGreen, reading.GlossinessToGreen:
		d.apply = func(grey, _ *image.NRGBA) *image.NRGBA {
			return imagecodec.IntoChannel(grey, 1, filter.Kind == reading.GlossinessToGreen)
		}
	case reading.MetalnessToBlue:
		d.apply = func(grey, _ *image.NRGBA) *image.NRGBA { return imagecodec.IntoChannel(grey, 2, false) }
	case reading.Desaturate:
		d.apply = func(colors, _ *image.NRGBA) *image.NRGBA { return imagecodec.Desaturate(colors) }
		d.opaque = source.Opaque
	default:
		d.apply = func(heights, _ *image.NRGBA) *image.NRGBA { return imagecodec.HeightsToNormals(heights, filter.Scale) }
		d.greenDown = true
	}
	if filter.Kind != reading.HeightsIfGrey {
		return l.derive(d)
	}
	return l.once(key, func() (*scene.Image, error) {
		pixels, err := source.Decode()
		if err != nil || imagecodec.LooksLikeNormals(pixels) {
			return source, err
		}
		return l.derive(d)
	})
}

func (l *loader) multiplier(base *scene.Image, file vfs.Path, name string, result *outcome) (*scene.Image, error) {
	second, found := file.Dir().Find(name)
	if !found {
		return nil, fmt.Errorf("the image to multiply it by, %s, was not found", file.Dir().Child(name))
	}
	over, err := l.openFile(name, second, result)
	if err != nil {
		return nil, err
	}
	if a, b := base.Size(), over.Size(); a != b {
		return nil, fmt.Errorf("images of %dx%d and %dx%d cannot be multiplied", a.X, a.Y, b.X, b.Y)
	}
	return over, nil
}
