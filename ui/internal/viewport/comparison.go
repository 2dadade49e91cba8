package viewport

import (
	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer"
	"plinth/ui/internal/world"
)

var earlierVersionColor = mgl32.Vec4{0.25, 0.8, 1, 0.38}

// asVersion makes an instance the earlier version of a comparison, at index 0, or the later one.
func asVersion(instance renderer.Instance, w *world.World, index int) renderer.Instance {
	switch c := w.Comparison; {
	case c == nil:
	case c.Mode == world.Wiped:
		instance.Side = [...]renderer.Side{renderer.LeftSide, renderer.RightSide}[index]
	case c.Mode == world.Ghosted && index == 0 && instance.Ghost[3] == 0:
		instance.Ghost, instance.XRay = earlierVersionColor, true
	}
	if index == 1 && instance.Ghost[3] == 0 {
		instance.Heat = w.Heat().Values
	}
	return instance
}
