package viewport

import (
	"plinth/scene"
	"plinth/ui/internal/world"
)

// addStudies gives the frame what the world has to measure for it: footprints, trails, and the texel density to compare with.
func (v *Viewport) addStudies(w *world.World) {
	if w.View.Shading == scene.DensityShading {
		v.frame.Density = world.ReferenceDensity(w)
	}
	for _, in := range w.Instances {
		strokes, floorPasses := world.StudyOf(w, in).Strokes()
		if floorPasses {
			v.frame.Show &^= scene.Grid
		}
		for i := range v.frame.Instances {
			if drawn := &v.frame.Instances[i]; drawn.Pose == in.Pose() {
				drawn.Marks.Strokes = strokes
			}
		}
	}
}
