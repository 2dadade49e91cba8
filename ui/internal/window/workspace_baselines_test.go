//go:build linux

package window

import (
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/jezek/xgb/xproto"
	"golang.org/x/image/draw"

	"plinth/ui/internal/baseline"
)

// layoutTolerance lets a label or the model's shading change, but not a panel move.
var layoutTolerance = baseline.Tolerance{Mean: 1, Outlier: 24, OutlierShare: 0.005}

// screen returns the top left of what the X server shows.
func (d *desk) screen(size image.Point) *image.RGBA {
	reply, err := xproto.GetImage(d.x, xproto.ImageFormatZPixmap, xproto.Drawable(d.root), 0, 0, uint16(size.X), uint16(size.Y), 1<<24-1).Reply()
	d.must(err)
	screen := image.NewRGBA(image.Rectangle{Max: size})
	for i := range size.X * size.Y {
		pixel := reply.Data[4*i:]
		screen.SetRGBA(i%size.X, i/size.X, color.RGBA{R: pixel[2], G: pixel[1], B: pixel[0], A: 255})
	}
	return screen
}

// checkBaseline compares the window, at half its size.
func (d *desk) checkBaseline(name string, size image.Point) {
	d.Helper()
	d.xdotool("mousemove", size.X-2, 2) // where nothing lights up
	d.settle()
	screen := d.screen(size)
	small := image.NewRGBA(image.Rectangle{Max: size.Div(2)})
	draw.BiLinear.Scale(small, small.Rect, screen, screen.Rect, draw.Src, nil)
	baseline.Check(d, name, small, layoutTolerance)
}

func TestEachWorkspaceLooksLikeItsBaseline(t *testing.T) {
	size := image.Pt(1024, 640)
	d := newDesk(t).launchQuick("--size", "1024x640", "--time", "0.3")
	for _, name := range []string{"Inspect", "Animate", "Compare", "Present", "Browse"} {
		d.click("workspace " + name)
		d.await("any thumbnails", func(s snapshot) bool { return len(s.named("thumbnail")) == len(s.named("tile")) })
		d.checkBaseline(strings.ToLower(name), size)
	}
	d.press("ctrl+w")
	d.awaitLandmarks("start page")
	d.checkBaseline("start", size)
}
