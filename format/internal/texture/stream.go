package texture

import (
	"context"
	"hash/maphash"
	"image"
	"slices"

	"plinth/format/internal/parallel"
	"plinth/scene"
)

// largestUnstreamed is the texels of an image that is decoded faster than a frame is drawn.
const largestUnstreamed = 1024 * 1024

func (l *loader) streams(size image.Point) bool {
	return l.job.StreamTextures && size.X*size.Y > largestUnstreamed
}

var digestSeed = maphash.MakeSeed()

func digest(data []byte) uint64 { return maphash.Bytes(digestSeed, data) }

// keepPixels makes an image resident. Its stream lets go of what they were made from.
func keepPixels(img *scene.Image, pixels *image.NRGBA) {
	img.Pixels, img.Opaque = pixels, img.Opaque || pixels.Opaque()
	if img.Stream != nil {
		img.Stream = &scene.ImageStream{Size: pixels.Rect.Size(), Digest: img.Stream.Digest, Decode: func() (*image.NRGBA, error) { return pixels, nil }}
	}
}

// A residency says whether a use of a large image needs its pixels in memory.
type residency uint8

const (
	streamed residency = iota
	// residentIfTranslucent is for an image whose alpha decides how a surface is sorted, and where it can be clicked.
	residentIfTranslucent
	resident
)

func residencyOf(model *scene.Model, material *scene.Material, kind scene.MapKind) residency {
	switch {
	case kind >= scene.MapKinds || slices.ContainsFunc(model.Passes, func(p scene.Pass) bool { return p.Custom != nil }):
		return resident // the renderer keeps these whole, on one page
	case kind == scene.DiffuseMap && (material.Alpha != scene.Opaque || len(model.Passes) > 0):
		return residentIfTranslucent
	}
	return streamed
}

// makeResident decodes the streams that some use cannot leave encoded.
func makeResident(ctx context.Context, outcomes []outcome) {
	var images []*scene.Image
	needs := map[*scene.Image]residency{}
	for i := range outcomes {
		img, need := outcomes[i].image, outcomes[i].need
		if img == nil || img.Pixels != nil || need == streamed || need == residentIfTranslucent && img.Opaque {
			continue
		}
		if needs[img] == streamed {
			images = append(images, img)
		}
		needs[img] = max(needs[img], need)
	}
	failures := make([]error, len(images))
	parallel.Each(len(images), func(i int) {
		if ctx.Err() == nil {
			failures[i] = inspect(images[i], needs[images[i]])
		}
	})
	for i := range outcomes {
		result := &outcomes[i]
		if at := slices.Index(images, result.image); at >= 0 && failures[at] != nil {
			result.reject(result.ref, failures[at])
			result.image, result.failed = nil, !result.ref.Optional
		}
	}
}

func inspect(img *scene.Image, need residency) error {
	pixels, err := img.Decode()
	if err != nil {
		return err
	}
	img.Opaque = img.Opaque || pixels.Opaque()
	if need == resident || !img.Opaque {
		keepPixels(img, pixels)
	}
	return nil
}
