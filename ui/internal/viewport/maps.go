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
}

func (m *mapRequests) noteFrame(progressive bool) { m.due, m.refining = progressive, false }

// Sharpen takes the maps of the latest preview and of the sheets a step further. It reports whether any has changed.
func (v *Viewport) Sharpen() (changed bool, err error) {
	if v.maps.due && time.Since(v.maps.latest) >= requestInterval {
		v.maps.due, v.maps.latest = false, time.Now()
		if err := v.Renderer.RequestMaps(v.key.size, &v.frame); err != nil {
			return false, err
		}
	}
	undrawn := v.maps.Changed
	v.maps.MapProgress, err = v.Renderer.AdvanceMaps(uploadBudget)
	changed = v.maps.Changed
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
