package panels

import (
	"fmt"
	"image"
	"path/filepath"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/capture"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

// The shareDialog exports pictures and animations. It keeps its choices from one export to the next.
type shareDialog struct {
	*shared
	files *fileDialog

	open                  bool
	kind                  shareKind
	size                  [2]int32
	rate                  int32
	from, until           float64
	numbered, transparent bool
}

type shareKind int

const (
	shareAnimation shareKind = iota
	shareTurntable
	sharePicture
	shareSheet
)

var shareKinds = []struct{ name, about string }{
	{"Animation", "The clip on view, or the states as they were triggered."},
	{"Turntable", "Once round the model, which plays on unless it is paused."},
	{"Picture", "The model as it stands, without the panels."},
	{"Contact sheet", "Each state, or with none each clip, from its beginning to its end."},
}

func (p *shareDialog) show() {
	p.open = true
	if p.rate == 0 {
		p.size = [2]int32{640, 480}
		p.rate = capture.DefaultRate
	}
	if !p.animated() && p.kind != sharePicture {
		p.kind = shareTurntable
	}
	p.resetTimes()
}

func (p *shareDialog) resetTimes() {
	in := p.instance
	switch {
	case !p.world.Clock.Range.Empty():
		p.from = p.world.Clock.Range.From
		p.until = p.world.Clock.Range.To
	case in.Playback.Clip != scene.None:
		p.from = 0
		p.until = p.world.End()
	case p.kind == shareTurntable:
		p.from = p.world.Clock.Time
		p.until = p.world.Clock.Time
	default:
		p.from = 0
		p.until = in.Playback.ScenarioEnd()
	}
	if p.kind == shareTurntable {
		p.until = p.from + capture.TurnFor(p.until-p.from)
	}
}

// plan has the name that is suggested.
func (p *shareDialog) plan() capture.Plan {
	in := p.instance
	plan := capture.Plan{
		Size: image.Pt(int(p.size[0]), int(p.size[1])), From: p.from, Until: p.until, Rate: float64(p.rate),
		Turntable: p.kind == shareTurntable, Frozen: p.kind == shareTurntable && !p.world.Clock.Playing, Sheet: p.kind == shareSheet,
	}
	if p.transparent {
		plan.First = append(plan.First, world.SetBackground{Background: scene.Background{Kind: scene.Transparent}})
	}
	name := strings.TrimSuffix(filepath.Base(in.Model.Name), filepath.Ext(in.Model.Name))
	if in.Model.Game != nil {
		name = strings.TrimPrefix(filepath.Ext(in.Model.Name), ".")
	}
	switch {
	case plan.Sheet:
		plan.Output = name + "-states.png"
		plan.Size = image.Point{}
	case p.kind == sharePicture:
		plan.Output = name + "-picture.png" // with the model's own name, it might be taken for a texture
	case p.numbered:
		plan.Output = name + "-%04d.png"
	default:
		plan.Output = name + ".gif"
	}
	return plan
}

func (p *shareDialog) draw() {
	p.open = p.open && p.instance != nil
	p.dialog("Share", p.open, 430, p.drawOptions)
	p.dialog("Exporting pictures", p.host.Exporting != nil, 430, func() {
		imgui.ProgressBarV(float32(*p.host.Exporting), imgui.Vec2{X: -widgets.ButtonWidth("Cancel") - imgui.CurrentStyle().ItemSpacing().X}, "")
		p.ui.Mark("exporting")
		p.requests.CancelExport = p.ui.CancelButton()
	})
}

func (p *shareDialog) drawOptions() {
	for i, kind := range shareKinds {
		if i > 0 {
			imgui.SameLine()
		}
		if p.ui.Toggle(kind.name, p.kind == shareKind(i)) {
			p.kind = shareKind(i)
			p.resetTimes()
		}
		p.ui.Mark("share " + kind.name)
	}
	p.ui.Wrapped(widgets.MutedColor, shareKinds[p.kind].about)
	if p.kind != shareSheet {
		p.ui.Field("Size")
		imgui.DragInt2V("##size", &p.size, 2, 16, 8192, "%d", imgui.SliderFlagsAlwaysClamp)
		p.ui.Tooltip("Width and height in pixels. Drag, or click to type.")
		p.ui.Mark("share size")
	}
	if p.kind <= shareTurntable {
		p.ui.Field("From")
		widgets.DragNumber("##from", &p.from, 0.02, 0, 86400, "%.2f s")
		p.ui.Field("Until")
		widgets.DragNumber("##until", &p.until, 0.02, 0, 86400, "%.2f s")
		p.ui.Mark("share until")
		p.ui.Field("Rate")
		imgui.DragIntV("##rate", &p.rate, 0.2, 1, 240, "%d frames a second", imgui.SliderFlagsAlwaysClamp)
		imgui.Checkbox("Numbered PNGs, and not a GIF", &p.numbered)
		p.ui.Tooltip("One file a frame, in full colour, for a video editor")
	}
	imgui.Checkbox("Transparent background", &p.transparent)
	p.ui.Tooltip("Leave out the backdrop, the grid and the shadow")
	imgui.Separator()
	plan := p.plan()
	err := plan.Check()
	if err != nil {
		p.ui.Wrapped(widgets.ErrorColor, widgets.Capitalize(err.Error())+".")
	}
	if p.ui.Button("Export…", "", err == nil) || err == nil && widgets.Confirmed() {
		p.open = false
		p.files.askForName("Export as", plan.Output, func(name string) {
			plan.Output = name
			p.requests.Export = &plan
		})
	}
	if p.ui.CancelButton() {
		p.open = false
	}
	imgui.SameLine()
	if plan.Animated() {
		p.ui.Muted(fmt.Sprint(" ", plan.Frames(), " frames"))
	}
}
