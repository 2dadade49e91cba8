package gltf

import (
	"cmp"

	"plinth/format/internal/reading"
	"plinth/scene"
)

// OpenGL's numbers, which samplers use.
const (
	nearest        = 9728
	linear         = 9729
	clampToEdge    = 33071
	mirroredRepeat = 33648
)

var badUVSet = reading.Warning("uv-set", "Use one of the first four UV sets.")

// A textureReader makes maps, and names each image once.
type textureReader struct {
	*input
	views  *viewReader
	images map[int]*scene.Image
}

func (r *textureReader) read(use *textureUseJSON, from string) (made scene.Map) {
	t, place := item(r.input, r.Textures, "textures", use.Index, from), at("textures", use.Index)
	if t == nil {
		return made
	}
	if source := cmp.Or(t.Extensions.WebP.Source, t.Extensions.Basis.Source, t.Source, t.Extensions.DDS.Source); source != nil {
		made.Image = r.image(*source, place)
	}
	if t.Sampler != nil {
		if s := item(r.input, r.Samplers, "samplers", *t.Sampler, place); s != nil {
			wraps := map[int]scene.Wrap{clampToEdge: scene.Clamp, mirroredRepeat: scene.Mirror}
			made.WrapU, made.WrapV = wraps[s.WrapS], wraps[s.WrapT]
			made.Nearest, made.NoMips = s.MagFilter == nearest, s.MinFilter == nearest || s.MinFilter == linear
		}
	}
	made.UVSet = use.TexCoord
	if t := use.Extensions.Transform; t != nil {
		made.Transform = new(scene.UVTransform(t.Offset, t.Rotation, or(t.Scale, [2]float32{1, 1})))
		made.UVSet = or(t.TexCoord, made.UVSet)
	}
	if made.UVSet < 0 || made.UVSet >= scene.MaxUVSets {
		r.job.Add(badUVSet, r.job.At(from), "a texture uses UV set %d, so it gets set 0", made.UVSet)
		made.UVSet = 0
	}
	return made
}

func (r *textureReader) image(index int, from string) *scene.Image {
	source, place := item(r.input, r.Images, "images", index, from), at("images", index)
	if made := r.images[index]; made != nil || source == nil {
		return made
	}
	ref := reading.TextureRef{Name: cmp.Or(source.Name, place), Where: r.job.At(place), HasSampler: true}
	if source.BufferView != nil {
		ref.Data, _ = r.views.view(*source.BufferView, place)
	} else if data, isData, _ := decodeDataURI(source.URI); isData {
		ref.Data = data // if it is damaged, decoding the image says so
	} else {
		ref.Name = source.URI
	}
	r.images[index] = r.job.Texture(ref)
	return r.images[index]
}
