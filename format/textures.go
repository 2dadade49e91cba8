package format

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"plinth/format/internal/parallel"
	"plinth/scene"
)

// RereadTextures brings a model that the asset has loaded up to date by reading only the images that have changed on
// disk, after which the catalogues are no longer stale. It returns nil if that is not enough, and they must be opened
// again.
func (a *Asset) RereadTextures(ctx context.Context, model *scene.Model, others ...*Catalog) *scene.Model {
	for _, catalog := range append([]*Catalog{a.catalog}, others...) {
		if !catalog.path.AcceptChangedImages() {
			return nil
		}
	}
	return a.catalog.origins.Reread(a.newJob(ctx), model)
}

// withPixels returns the model with all its streams decoded.
func withPixels(model *scene.Model) (*scene.Model, error) {
	streams := slices.DeleteFunc(model.Images(), func(image *scene.Image) bool { return image.Pixels != nil || image.Stream == nil })
	if len(streams) == 0 {
		return model, nil
	}
	replacements := map[*scene.Image]*scene.Image{}
	for _, image := range streams {
		replacements[image] = new(*image)
	}
	failures := make([]error, len(streams))
	parallel.Each(len(streams), func(i int) {
		decoded := replacements[streams[i]]
		pixels, err := decoded.Decode()
		if err != nil {
			failures[i] = fmt.Errorf("texture %q cannot be used: %w", decoded.Name, err)
			return
		}
		decoded.Pixels, decoded.Opaque = pixels, pixels.Opaque()
	})
	return model.WithImages(replacements), errors.Join(failures...)
}
