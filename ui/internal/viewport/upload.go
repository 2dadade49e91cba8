package viewport

import (
	"time"

	"plinth/renderer"
	"plinth/scene"
	"plinth/ui/internal/library"
)

// uploadBudget is how long a frame may wait for an upload. The slice that is under way may add to it.
const uploadBudget = 20 * time.Millisecond

// Prepare is for app.Config. Once its upload is finished, the model stays on the GPU until ReleaseUnused.
func (v *Viewport) Prepare(model *scene.Model) library.Upload {
	return &upload{viewport: v, model: model, prepared: renderer.Prepare(model)}
}

// An upload is made on any goroutine, and so begins only when it is first used.
type upload struct {
	viewport *Viewport
	model    *scene.Model
	prepared *renderer.Prepared // until it begins
	running  *renderer.Upload
}

func (u *upload) begin() *renderer.Upload {
	if u.running == nil {
		u.running = u.viewport.Renderer.BeginUpload(u.prepared)
		u.prepared = nil
		u.viewport.uploads[u.running] = true
	}
	return u.running
}

func (u *upload) Advance() (done bool) { return u.begin().Advance(uploadBudget) }

func (u *upload) Finish() ([]scene.Diagnostic, error) {
	defer u.Release()
	uploaded, err := u.begin().Finish()
	if err != nil {
		return nil, err
	}
	v := u.viewport
	v.models[u.model].Release()
	v.models[u.model] = uploaded
	v.invalidateSheets()
	v.maps.inherited = v.maps.inherited || len(uploaded.MapDiagnostics()) > 0
	return uploaded.Diagnostics(), nil
}

func (u *upload) Release() {
	if u.running != nil {
		u.running.Release()
		delete(u.viewport.uploads, u.running)
	}
}
