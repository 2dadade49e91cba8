package reading

import (
	"image"
	"slices"

	"plinth/format/internal/imagecodec"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

// A TextureRef says where an image comes from.
type TextureRef struct {
	Name  string // as the file gives it
	Where string // the place that gives it

	// One of these makes it an embedded image, and then Name is only a label.
	Data   []byte
	Pixels *image.NRGBA

	// File, unless it is zero, is where the reader has found it.
	File vfs.Path
	// Folders are searched in turn; with none, the model's own is.
	Folders []vfs.Path
	// Aliases are further names to try, by the format's conventions.
	Aliases []string
	// Exact marks a name that the game takes literally, so that finding it anywhere else is a warning.
	Exact bool
	// Optional marks a guess, which is no problem when absent.
	Optional bool

	// HasSampler marks an image of a format that says how it is magnified, so that its size does not decide that.
	HasSampler bool

	Filters []Filter
	// Layers are composited over the image, in order.
	Layers []TextureLayer
	// Opacity is a separate image that gives this one's alpha.
	Opacity *TextureRef
	// Fallback is used when this image is absent or cannot be decoded.
	Fallback *TextureRef
}

// A Filter changes an image after it is decoded.
type Filter struct {
	Kind  FilterKind
	Other string // for Multiply: the second image, relative to the first one's folder
	// Scale is for HeightsToNormals: how many texels white stands above black. With 0, it is the Doomsday engine's.
	Scale float32
}

// A FilterKind names a filter.
type FilterKind uint8

// The filters.
const (
	Multiply FilterKind = iota
	Desaturate
	HeightsToNormals
	// HeightsIfGrey is for a slot that exporters fill with either heights or normals.
	HeightsIfGrey
	// These put a grey image in one channel of a metal-roughness map, and make the others white.
	RoughnessToGreen
	GlossinessToGreen
	MetalnessToBlue
	// GreenDown marks a normal map as one of DirectX's convention.
	GreenDown
)

// A TextureLayer is an image that is blended over another.
type TextureLayer struct {
	Ref     *TextureRef
	Mode    imagecodec.BlendMode
	Opacity float32
}

// Texture returns an image for a material to point to. It is filled in, or replaced, after the reader returns.
func (j *Job) Texture(ref TextureRef) *scene.Image {
	img := &scene.Image{Name: ref.Name}
	j.Textures[img] = j.complete(&ref)
	return img
}

// complete returns a copy that has its folders and its place.
func (j *Job) complete(given *TextureRef) *TextureRef {
	if given == nil {
		return nil
	}
	ref := *given
	if len(ref.Folders) == 0 {
		ref.Folders = []vfs.Path{j.File.Dir()}
	}
	if ref.Where == "" {
		ref.Where = j.At("")
	}
	ref.Opacity, ref.Fallback = j.complete(ref.Opacity), j.complete(ref.Fallback)
	ref.Layers = slices.Clone(ref.Layers)
	for i := range ref.Layers {
		ref.Layers[i].Ref = j.complete(ref.Layers[i].Ref)
	}
	return &ref
}
