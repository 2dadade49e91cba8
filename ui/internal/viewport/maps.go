package viewport

import (
	"time"

	"plinth/renderer"
	"plinth/scene"
	"plinth/ui/internal/world"
)

// requestInterval spares a moving picture most of the cost of finding which mip levels it needs.
const requestInterval = 250 * time.Millisecond

// mapRequests are what a preview has asked for of the streamed maps.
type mapRequests struct {
	renderer.MapProgress
	// due says that the latest preview has not asked yet, and refining that it has asked for what high quality needs.
	due, refining bool
	latest        time.Time
	// inherited says that a model has come whose maps had problems already, for another that has them too.
	inherited bool
}

func (m *mapRequests) noteFrame(progressive bool) { m.due, m.refining = progressive, false }

// requestMaps asks for what the latest preview needs, unless it is too soon.
func (v *Viewport) requestMaps() error {
	if !v.maps.due || time.Since(v.maps.latest) < requestInterval {
		return nil
	}
	v.maps.due, v.maps.latest = false, time.Now()
	return v.Renderer.RequestMaps(v.key.size, &v.frame)
}

// Sharpen takes the maps of the previews and of the sheets a step further. It reports whether any has changed, or
// MapProblems may have.
func (v *Viewport) Sharpen() (changed bool, err error) {
	if err := v.requestMaps(); err != nil {
		return false, err
	}
	undrawn := v.maps.Changed
	v.maps.MapProgress, err = v.Renderer.AdvanceMaps(uploadBudget)
	changed = v.maps.Changed || v.maps.inherited
	v.maps.inherited = false
	if changed {
		v.invalidateSheets()
	}
	v.maps.Changed = changed || undrawn
	return changed, err
}

// Sharpening reports whether the maps may still get better without any input, and whether that only waits for a frame.
func (v *Viewport) Sharpening() (pending, ready bool) {
	return v.maps.due || v.maps.Pending, v.maps.Uploading
}

// AwaitingMaps reports whether any levels that were asked for have yet to arrive.
func (v *Viewport) AwaitingMaps() bool { return v.maps.Pending }

// mapsForRefining reports whether the levels that high quality needs are there.
func (v *Viewport) mapsForRefining() (arrived bool, err error) {
	if !v.frame.Progressive || v.maps.refining {
		return !v.maps.Pending, nil
	}
	high := v.frame
	high.Quality = scene.HighQuality
	v.maps.refining = true
	return false, v.Renderer.RequestMaps(v.key.size, &high)
}

// MapProblems returns what has gone wrong with an instance's maps since its upload.
func (v *Viewport) MapProblems(in *world.Instance) []scene.Diagnostic {
	if uploaded := v.models[in.Model]; uploaded != nil {
		return uploaded.MapDiagnostics()
	}
	return nil
}
