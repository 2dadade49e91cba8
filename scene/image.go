package scene

import (
	"image"
	"slices"
)

// An Image is a texture. Maps that use the same file share one.
type Image struct {
	Name   string // as the model gave it
	Source string // where it was found; empty for a placeholder
	// Pixels may be nil only where there is a Stream. Size and Decode serve either way.
	Pixels *image.NRGBA
	// Stream is set for a large image of a model that was loaded with format.Options.StreamTextures.
	Stream *ImageStream
	// File is the PNG or JPEG file that has exactly these pixels, if there is one. An export copies it.
	File []byte
	// Opaque says that no pixel has any transparency. Without Pixels it may be false only because nothing has looked.
	Opaque bool
	// GreenDown marks a normal map whose green points down the image (DirectX's convention), as one made from heights does.
	GreenDown bool
}

// An ImageStream makes an image's pixels whenever they are needed, so that they need not be kept.
type ImageStream struct {
	Size image.Point
	// Digest is the same for streams of the same content, until the program ends.
	Digest uint64
	// Decode may be called from any goroutine.
	Decode func() (*image.NRGBA, error)
	// Scan, unless it is nil, spares the memory of the whole image. It passes bands of that many rows from the top, each
	// in the memory of the one before; the last also has the rows that are left over. If it fails, Decode may not.
	Scan func(rows int, use func(band *image.NRGBA)) (ok bool)
}

// Size returns the width and the height in texels.
func (i *Image) Size() image.Point {
	switch {
	case i.Pixels != nil:
		return i.Pixels.Rect.Size()
	case i.Stream != nil:
		return i.Stream.Size
	}
	return image.Point{}
}

// Decode returns Pixels, or else makes them anew.
func (i *Image) Decode() (*image.NRGBA, error) {
	if i.Pixels == nil && i.Stream != nil {
		return i.Stream.Decode()
	}
	return i.Pixels, nil
}

// Images returns each image of the materials once, in the order of first use.
func (m *Model) Images() (images []*Image) {
	listed := map[*Image]bool{nil: true}
	for i := range m.Materials {
		for _, use := range m.Materials[i].everyMap() {
			if !listed[use.Image] {
				listed[use.Image] = true
				images = append(images, use.Image)
			}
		}
	}
	return images
}

// WithImages returns a copy of the model in whose materials each of the keys has given way to its value.
func (m *Model) WithImages(replacements map[*Image]*Image) *Model {
	copied := *m
	copied.Materials = make([]Material, len(m.Materials))
	for i := range m.Materials {
		material := m.Materials[i].Clone()
		if script := material.Script; script != nil {
			material.Script = new(*script)
			material.Script.Stages = slices.Clone(script.Stages)
			for s, stage := range script.Stages {
				material.Script.Stages[s].Frames = slices.Clone(stage.Frames)
			}
		}
		for _, use := range material.everyMap() {
			if replacement := replacements[use.Image]; replacement != nil {
				use.Image = replacement
			}
		}
		copied.Materials[i] = material
	}
	return &copied
}

func (m *Material) everyMap() (maps []*Map) {
	for _, use := range m.AllMaps() {
		maps = append(maps, use)
	}
	return append(maps, m.Script.Maps()...)
}
