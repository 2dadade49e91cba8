package window

import (
	"image"
	"runtime"

	"github.com/go-gl/glfw/v3.3/glfw"

	"plinth/ui/internal/settings"
)

// defaultSize is 1280x800 at the monitor's scale, or what fits.
func defaultSize() image.Point {
	size := image.Pt(1280, 800)
	monitor := glfw.GetPrimaryMonitor()
	if monitor == nil {
		return size
	}
	if scale, _ := monitor.GetContentScale(); runtime.GOOS != "darwin" && scale > 1 {
		size = size.Mul(int(scale * 100)).Div(100)
	}
	if _, _, width, height := monitor.GetWorkarea(); width > 0 && height > 0 {
		size = image.Pt(min(size.X, width), min(size.Y, height))
	}
	return size
}

// monitorScale is 1 where the system scales the window's own coordinates, as macOS does.
func monitorScale(window *glfw.Window) float32 {
	if runtime.GOOS == "darwin" {
		return 1
	}
	scale, _ := window.GetContentScale()
	return max(scale, 1)
}

// geometryOf returns the zero value for a window that is minimised.
func geometryOf(window *glfw.Window) (place settings.Window) {
	if window.GetAttrib(glfw.Iconified) == glfw.False {
		place.X, place.Y = window.GetPos()
		place.Width, place.Height = window.GetSize()
		place.Maximized = window.GetAttrib(glfw.Maximized) == glfw.True
	}
	return place
}

// fitToMonitor moves a remembered place onto the monitor that has most of it. It is empty if that monitor is gone.
func fitToMonitor(place settings.Window) (fitted image.Rectangle) {
	area := image.Rect(place.X, place.Y, place.X+place.Width, place.Y+place.Height)
	most := 0
	for _, monitor := range glfw.GetMonitors() {
		x, y, width, height := monitor.GetWorkarea()
		if shared := area.Intersect(image.Rect(x, y, x+width, y+height)); shared.Dx()*shared.Dy() > most {
			size := image.Pt(min(area.Dx(), width), min(area.Dy(), height))
			origin := image.Pt(min(max(place.X, x), x+width-size.X), min(max(place.Y, y), y+height-size.Y))
			fitted = image.Rectangle{origin, origin.Add(size)}
			most = shared.Dx() * shared.Dy()
		}
	}
	return fitted
}
