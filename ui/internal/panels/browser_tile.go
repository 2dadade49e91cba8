package panels

import (
	"fmt"
	"math"
	"path"
	"sort"
	"strings"
	"unicode"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/library"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/thumbnail"
)

// pushNameID keeps a name from a file from being read as a label.
func pushNameID(name string) { imgui.PushIDStr(strings.ReplaceAll(name, "#", "\x01")) }

func (g *tileGrid) drawTile(item *library.Item, at imgui.Vec2) (how choice) {
	tile, side, rounding := g.host.Thumbnails.Tile(item), g.shape.side, g.ui.Units(5)
	corner := at.Add(imgui.Vec2{X: side, Y: side})
	pushNameID(item.Entry.Path + "\n" + item.Asset.ID)
	defer imgui.PopID()
	imgui.SetCursorScreenPos(at)
	if imgui.InvisibleButton("tile", imgui.Vec2{X: side, Y: side + g.shape.caption}) {
		how = byClick
	}
	g.ui.Mark("tile " + item.Asset.ID)
	hovered := imgui.IsItemHovered()
	if hovered {
		g.ui.Tooltip(describeTile(item, tile))
	}
	margin := imgui.Vec2{X: g.ui.Units(3), Y: g.ui.Units(3)}
	if item == g.cursor {
		widgets.FillRect(at.Sub(margin), imgui.ItemRectMax().Add(margin), widgets.WithAlpha(widgets.AccentColor, 0.6), rounding)
	} else if hovered {
		widgets.FillRect(at.Sub(margin), imgui.ItemRectMax().Add(margin), widgets.HoverColor, rounding)
	}
	g.paintPicture(item, tile, at, corner)
	if tile.Problem.Message != "" {
		g.paintMark(item, tile.Problem, imgui.Vec2{X: corner.X, Y: at.Y})
	}
	g.paintCaption(item, imgui.Vec2{X: at.X + g.ui.Units(2), Y: corner.Y + g.ui.Units(3)})
	if g.assetMenu(item.Entry, item.Asset) {
		how = byMenu
	}
	return how
}

// paintPicture shows the kind of file while there is no picture.
func (g *tileGrid) paintPicture(item *library.Item, tile thumbnail.Tile, low, high imgui.Vec2) {
	rounding := g.ui.Units(4)
	if tile.Picture == nil || tile.IsIcon {
		widgets.FillRect(low, high, widgets.FieldColor, rounding)
	}
	if tile.Picture == nil {
		kind := widgets.ElideEnd(strings.ToUpper(strings.TrimPrefix(path.Ext(item.Path), ".")), g.shape.side)
		size := imgui.Vec2{X: widgets.TextWidth(kind), Y: imgui.TextLineHeight()}
		g.ui.Paint(low.Add(high).Sub(size).Mul(0.5), widgets.MutedColor, kind)
		return
	}
	ref := imgui.NewTextureRefTextureID(imgui.TextureID(g.host.Pictures.Texture(tile.Picture)))
	defer ref.Destroy()
	imgui.WindowDrawList().AddImageRoundedV(*ref, low, high, imgui.Vec2{}, imgui.Vec2{X: 1, Y: 1}, math.MaxUint32, rounding, 0)
	if tile.IsIcon {
		g.ui.MarkArea("icon "+item.Asset.ID, low, high)
	} else {
		g.ui.MarkArea("thumbnail "+item.Asset.ID, low, high)
	}
}

// paintMark puts a badge in a picture's top right corner. Errors and warnings differ in sign as well as in colour.
func (g *tileGrid) paintMark(item *library.Item, problem thumbnail.Problem, corner imgui.Vec2) {
	radius := g.ui.Units(9)
	center := corner.Add(imgui.Vec2{X: -radius - g.ui.Units(4), Y: radius + g.ui.Units(4)})
	imgui.WindowDrawList().AddCircleFilled(center, radius, imgui.ColorU32Vec4(severityColors[problem.Severity]))
	half := imgui.Vec2{X: imgui.TextLineHeight() / 2, Y: imgui.TextLineHeight() / 2}
	pen := widgets.NewPen(g.ui, center.Sub(half), widgets.ChromeColor)
	if problem.Severity == scene.Error {
		pen.Polyline(-0.65, -0.65, 0.65, 0.65)
		pen.Polyline(-0.65, 0.65, 0.65, -0.65)
	} else {
		pen.Quad(-0.2, -1, 0.2, -1, 0.15, 0.25, -0.15, 0.25)
		pen.Dot(0, 0.8, 0.24)
	}
	g.ui.MarkArea(problem.Severity.String()+" "+item.Asset.ID, center.Sub(half), center.Add(half))
}

func (g *tileGrid) paintCaption(item *library.Item, at imgui.Vec2) {
	width := g.shape.side - g.ui.Units(4)
	name := elideMiddle(item.Name, width)
	detail, color := item.Origin, widgets.DetailColor(item == g.cursor)
	switch {
	case g.app.Documents.Unsaved(item.Entry, item.Asset.ID):
		detail, color = "unsaved", widgets.WaitingColor
	case g.onView(item.Entry, item.Asset):
		detail, color = "on view", widgets.PlayingColor
	case name != item.Name: // the whole name tells more than the folder's
		name, detail = breakName(item.Name, width)
		color = widgets.TextColor
	}
	g.ui.Paint(at, widgets.TextColor, name)
	g.ui.Paint(at.Add(imgui.Vec2{Y: imgui.TextLineHeight()}), color, widgets.ElideEnd(detail, width))
	g.ui.Mark("caption " + name + "\n" + detail)
}

// breakName puts a name on two lines, between its words if both then fit.
func breakName(name string, width float32) (first, second string) {
	runes := []rune(name)
	most := sort.Search(len(runes), func(i int) bool { return widgets.TextWidth(string(runes[:i+1])) > width })
	for cut := min(most, len(runes)-1); cut > 0 && widgets.TextWidth(string(runes[cut:])) <= width; cut-- {
		before, after := runes[cut-1], runes[cut]
		if after == '.' || strings.ContainsRune("_- ", before) || unicode.IsLower(before) && unicode.IsUpper(after) {
			return string(runes[:cut]), string(runes[cut:])
		}
	}
	return string(runes[:most]), widgets.ElideStart(string(runes[most:]), width)
}

// elideMiddle keeps a file name's beginning, and the number and extension that tell it from its neighbours.
func elideMiddle(name string, width float32) string {
	if widgets.TextWidth(name) <= width {
		return name
	}
	end := strings.TrimPrefix(widgets.ElideStart(name, 0.55*width), "…")
	return widgets.ElideEnd(name, width-widgets.TextWidth(end)) + end
}

func describeTile(item *library.Item, tile thumbnail.Tile) string {
	text := item.Path
	if item.Asset.Package != "" {
		text = item.Asset.Package + "\n" + item.Asset.ID + "\n" + text
	}
	if tile.Problem.Message != "" {
		file, _ := item.Asset.File()
		text += "\n\n" + strings.TrimPrefix(tile.Problem.Message, library.Absolute(file)+": ")
	}
	if tile.Problem.Others > 0 {
		text += fmt.Sprintf("\n\nAnd %d more.", tile.Problem.Others)
	}
	return text
}
