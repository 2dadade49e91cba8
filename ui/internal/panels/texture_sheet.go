package panels

import (
	"image"
	"math"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/renderer"
	"plinth/ui/internal/app"
)

// paintSheet draws a sheet at the screen's own density, and takes no room in the layout.
func paintSheet(ctx *shared, slot string, origin, size imgui.Vec2, sheet renderer.Sheet, meshes []int) {
	density := imgui.CurrentIO().DisplayFramebufferScale()
	origin, size = imgui.Vec2{X: float32(int(origin.X)), Y: float32(int(origin.Y))}, imgui.Vec2{X: float32(max(1, int(size.X))), Y: float32(max(1, int(size.Y)))}
	texture, err := ctx.host.Graphics.Sheet(slot, ctx.host.Graphics.Model(ctx.instance), image.Pt(max(1, int(size.X*density.X)), max(1, int(size.Y*density.Y))), sheet, meshes)
	if err != nil {
		ctx.send(app.Fail{Err: err})
		return
	}
	ref := imgui.NewTextureRefTextureID(imgui.TextureID(texture))
	defer ref.Destroy()
	imgui.WindowDrawList().AddImageV(*ref, origin, origin.Add(size), imgui.Vec2{Y: 1}, imgui.Vec2{X: 1}, math.MaxUint32)
}
