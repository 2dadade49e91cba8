package renderer

import (
	"errors"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/renderer/internal/gpu"
)

var wipeLineColor = mgl32.Vec4{0.92, 0.94, 0.97, 1}

// drawWipe draws each side as a whole frame, so that no pass need know of the line, and joins the two pictures.
func (r *Renderer) drawWipe(target *Target, frame *Frame, draw func(*pipeline, *Target)) (Stats, error) {
	picture, saved := &target.framebuffer, &target.leftOfWipe
	if err := saved.Ensure(gpu.FramebufferSpec{Size: picture.Size, Format: picture.Format}); err != nil {
		return Stats{}, err
	}
	split := int(math.Round(float64(mgl32.Clamp(frame.Wipe, 0, 1)) * float64(picture.Size.X)))
	left := image.Rect(0, 0, split, picture.Size.Y)

	stats, leftErr := r.pipelines[0].drawSide(target, frame, LeftSide, draw)
	picture.CopyColorTo(saved, left)
	rightStats, rightErr := r.pipelines[1].drawSide(target, frame, RightSide, draw)
	saved.CopyColorTo(picture, left)
	stats.add(rightStats)

	if !frame.HideWipeLine && 0 < split && split < picture.Size.X {
		halfWidth := max(1, int(frame.Scale+0.5))
		picture.BindResolved()
		gpu.ClearArea(image.Rect(split-halfWidth, 0, split+halfWidth, picture.Size.Y), wipeLineColor)
	}
	return stats, errors.Join(leftErr, rightErr)
}
