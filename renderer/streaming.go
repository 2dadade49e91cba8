package renderer

import (
	"errors"
	"fmt"
	"image"
	"time"

	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

// RequestMaps asks for the mip levels that a picture of that size needs, of the images that have a scene.ImageStream.
// It is for a Progressive frame; Draw does so itself for any other, and waits for them.
func (r *Renderer) RequestMaps(size image.Point, frame *Frame) error {
	return r.footprints.measure(r, size, frame)
}

// MapProgress tells how the requested levels are coming along.
type MapProgress struct {
	// Changed says that some have arrived or failed since the last call, also for a frame that waited, so that
	// pictures are to be drawn again.
	Changed bool
	// Pending says that more are to come, and Uploading that some of those only wait for another call.
	Pending, Uploading bool
}

// AdvanceMaps uploads what other goroutines have decoded of the requested levels, until that much time has passed.
func (r *Renderer) AdvanceMaps(budget time.Duration) (MapProgress, error) {
	err := r.streamer.Advance(budget)
	return MapProgress{Changed: r.streamer.TakeChanged(), Pending: r.streamer.Busy(), Uploading: r.streamer.Uploading()}, err
}

// awaitMaps returns once the atlas has all that a frame needs, unless that is content with less.
func (r *Renderer) awaitMaps(target *Target, frame *Frame) error {
	if frame.Progressive {
		return nil
	}
	if err := r.RequestMaps(target.Size(), frame); err != nil {
		return err
	}
	return r.streamer.Finish()
}

// MapDiagnostics tells what has gone wrong with streamed maps, which shows only after the upload.
func (m *Model) MapDiagnostics() (diagnostics []scene.Diagnostic) {
	reduced := false
	for _, source := range m.images.sources {
		streamed := m.images.streamed[source]
		if streamed == nil {
			continue
		}
		reduced = reduced || m.images.regionOf(source).Dropped > 0
		if streamed.Err != nil {
			diagnostics = append(diagnostics, mapFailure(source, streamed.Err))
		}
	}
	if reduced {
		return m.images.appendReductionWarning(diagnostics, m.source)
	}
	return diagnostics
}

func mapFailure(source *scene.Image, err error) scene.Diagnostic {
	if errors.Is(err, gpu.ErrOutOfMemory) { // it names no Texture, since relinking would not help
		return scene.Diagnostic{
			Severity: scene.Warning, Code: "texture-memory", Where: source.Source,
			Message: fmt.Sprintf("there is no room for texture %q: %v", source.Name, err), Remedy: memoryRemedy,
		}
	}
	return scene.Diagnostic{
		Severity: scene.Warning, Code: "texture-undecodable", Where: source.Source, Texture: source.Name,
		Message: fmt.Sprintf("texture %q cannot be used: %v", source.Name, err), Remedy: "Save the image again as a PNG.",
	}
}
