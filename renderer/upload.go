package renderer

import (
	"errors"
	"fmt"
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"

	"plinth/renderer/internal/atlas"
	"plinth/renderer/internal/geometry"
	"plinth/renderer/internal/gpu"
	"plinth/renderer/internal/overlay"
)

var errUploadEnded = errors.New("the upload has ended")

// An Upload is a model on its way to the GPU. It goes in slices, between which other models can be drawn:
//
//	upload := r.BeginUpload(prepared)
//	defer upload.Release()
//	for !upload.Advance(10 * time.Millisecond) {
//		drawFrame()
//	}
//	model, err := upload.Finish()
type Upload struct {
	renderer *Renderer
	prepared *Prepared
	model    *Model
	geometry *geometry.Upload // nil once all of it is there
	maps     *atlas.Fill      // nil until then
	err      error
}

// Upload copies a prepared model to the GPU, all at once.
func (r *Renderer) Upload(prepared *Prepared) (*Model, error) {
	return r.BeginUpload(prepared).Finish()
}

// BeginUpload finds a place for a prepared model, and sends nothing yet.
func (r *Renderer) BeginUpload(prepared *Prepared) *Upload {
	source := prepared.source
	u := &Upload{renderer: r, prepared: prepared}
	materialTexels := max(1, len(source.Passes)) * len(source.Meshes) * materialRowTexels
	if limit := gpu.Integer(gl.MAX_TEXTURE_BUFFER_SIZE); max(prepared.layout.TargetTexels(), materialTexels) > limit {
		u.fail(fmt.Errorf("its vertex frames or materials need more than the %d texels that this graphics driver allows", limit))
		return u
	}
	u.geometry = r.geometry.Add(prepared.layout, prepared.attributes()...)
	u.model = &Model{modelTraits: prepared.modelTraits, geometry: u.geometry.Allocation, overlayCache: overlay.NewModelCache(source)}
	return u
}

// Advance sends slices until that much time has passed, and at least one. It reports whether only Finish is left.
func (u *Upload) Advance(budget time.Duration) (done bool) {
	for began := time.Now(); !u.done(); {
		u.step()
		if time.Since(began) >= budget {
			break
		}
	}
	return u.done()
}

func (u *Upload) done() bool { return u.err != nil || u.maps != nil && u.maps.Done() }

func (u *Upload) step() {
	var err error
	switch {
	case u.geometry != nil:
		err = u.sendGeometry()
	case u.maps == nil:
		u.maps = &atlas.Fill{}
		err = u.renderer.reserveMaps(u.model, u.prepared, u.maps)
	default:
		u.maps.Step()
		err = gpu.Error("loading its maps")
	}
	if err != nil {
		u.fail(err)
	}
}

func (u *Upload) sendGeometry() error {
	done, err := u.geometry.Step()
	if done {
		u.geometry = nil
	}
	return errors.Join(err, gpu.Error("loading its meshes"))
}

// Finish sends all that is left, and hands the model over.
func (u *Upload) Finish() (*Model, error) {
	for !u.done() {
		u.step()
	}
	if u.err != nil {
		return nil, u.err
	}
	model := u.model
	*u = Upload{err: errUploadEnded}
	return model, nil
}

func (u *Upload) fail(err error) {
	name := u.prepared.source.Name
	u.Release()
	u.err = fmt.Errorf("%s: %w", name, err)
}

// Release frees what has been sent, unless Finish has handed it over. It is safe twice.
func (u *Upload) Release() {
	u.model.Release()
	*u = Upload{err: errUploadEnded}
}

func (r *Renderer) reserveMaps(m *Model, prepared *Prepared, fill *atlas.Fill) error {
	if err := errors.Join(prepared.images.err, prepared.lobeImages.err); err != nil {
		return err
	}
	if game := m.source.Game; game != nil {
		for _, reflection := range game.Reflections {
			m.cubes = append(m.cubes, gpu.NewCubeMap(reflection.Image.Pixels))
		}
	}
	if err := gpu.Error("loading its reflections"); err != nil {
		return err
	}
	if err := m.images.reserve(r.atlas, &prepared.images, fill); err != nil {
		return err
	}
	if err := m.lobeImages.reserve(r.atlas, &prepared.lobeImages, fill); err != nil {
		return err
	}
	m.diagnostics = m.images.appendReductionWarning(m.diagnostics, m.source)
	m.diagnostics = m.lobeImages.appendReductionWarning(m.diagnostics, m.source)
	m.images.stream(r.streamer, &prepared.images)
	if err := r.compileCustomShaders(m, &prepared.images, fill); err != nil {
		return err
	}
	return gpu.Error("loading its maps")
}
