package panels

import (
	"fmt"
	"image"
	"path/filepath"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/capture"
	"plinth/ui/internal/viewer"
)

// A share is the dialog for exporting pictures.
type share struct {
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

func (p *Panels) openShare() {
	d := &p.share
	if d.open = true; d.rate == 0 {
		d.size, d.rate = [2]int32{640, 480}, capture.UsualRate
	}
	if !p.animated() && d.kind != sharePicture {
		d.kind = shareTurntable
	}
	p.resetShareTimes()
}

func (p *Panels) resetShareTimes() {
	s, d := p.subject, &p.share
	switch {
	case !s.Range.Empty():
		d.from, d.until = s.Range.From, s.Range.To
	case s.Clip != scene.None:
		d.from, d.until = 0, s.End()
	case d.kind == shareTurntable:
		d.from, d.until = s.Time, s.Time
	default:
		d.from, d.until = 0, s.ScenarioEnd()
	}
	if d.kind == shareTurntable {
		d.until = d.from + capture.TurnFor(d.until-d.from)
	}
}

// sharePlan has the name that is suggested.
func (p *Panels) sharePlan() capture.Plan {
	s, d := p.subject, &p.share
	plan := capture.Plan{
		Size: image.Pt(int(d.size[0]), int(d.size[1])), From: d.from, Until: d.until, Rate: float64(d.rate),
		Turntable: d.kind == shareTurntable, Frozen: d.kind == shareTurntable && !s.Playing, Sheet: d.kind == shareSheet,
	}
	if d.transparent {
		plan.First = append(plan.First, viewer.SetBackground{Background: scene.Background{Kind: scene.Transparent}})
	}
	name := strings.TrimSuffix(filepath.Base(s.Model.Name), filepath.Ext(s.Model.Name))
	if s.Model.Game != nil {
		name = strings.TrimPrefix(filepath.Ext(s.Model.Name), ".")
	}
	switch {
	case plan.Sheet:
		plan.Output, plan.Size = name+"-states.png", image.Point{}
	case d.kind == sharePicture:
		plan.Output = name + "-picture.png" // with the model's own name, it might be taken for a texture
	case d.numbered:
		plan.Output = name + "-%04d.png"
	default:
		plan.Output = name + ".gif"
	}
	return plan
}

func (p *Panels) drawShare() {
	d := &p.share
	d.open = d.open && p.subject != nil
	p.dialog("Share", d.open, 430, p.drawShareChoices)
	p.dialog("Exporting pictures", p.Exporting != nil, 430, func() {
		imgui.ProgressBarV(float32(*p.Exporting), imgui.Vec2{X: -buttonWidth("Cancel") - imgui.CurrentStyle().ItemSpacing().X}, "")
		p.mark("exporting")
		p.asked.CancelExport = p.cancelButton()
	})
}

func (p *Panels) drawShareChoices() {
	d := &p.share
	for i, kind := range shareKinds {
		if i > 0 {
			imgui.SameLine()
		}
		if p.toggle(kind.name, d.kind == shareKind(i)) {
			d.kind = shareKind(i)
			p.resetShareTimes()
		}
		p.mark("share " + kind.name)
	}
	p.wrapped(quietColor, shareKinds[d.kind].about)
	if d.kind != shareSheet {
		p.field("Size")
		imgui.DragInt2V("##size", &d.size, 2, 16, 8192, "%d", imgui.SliderFlagsAlwaysClamp)
		p.tooltip("Width and height in pixels. Drag, or click to type.")
		p.mark("share size")
	}
	if d.kind <= shareTurntable {
		p.field("From")
		dragNumber("##from", &d.from, 0.02, 0, 86400, "%.2f s")
		p.field("Until")
		dragNumber("##until", &d.until, 0.02, 0, 86400, "%.2f s")
		p.mark("share until")
		p.field("Rate")
		imgui.DragIntV("##rate", &d.rate, 0.2, 1, 240, "%d frames a second", imgui.SliderFlagsAlwaysClamp)
		imgui.Checkbox("Numbered PNGs, and not a GIF", &d.numbered)
		p.tooltip("One file a frame, in full colour, for a video editor")
	}
	imgui.Checkbox("Transparent background", &d.transparent)
	p.tooltip("Leave out the backdrop, the grid and the shadow")
	imgui.Separator()
	plan := p.sharePlan()
	err := plan.Check()
	if err != nil {
		p.wrapped(errorColor, capitalised(err.Error())+".")
	}
	if p.button("Export…", "", err == nil) || err == nil && confirmed() {
		d.open = false
		p.askForName("Export as", plan.Output, func(name string) {
			plan.Output = name
			p.asked.Export = &plan
		})
	}
	if p.cancelButton() {
		d.open = false
	}
	if imgui.SameLine(); plan.Animated() {
		p.quiet(fmt.Sprint(" ", plan.Frames(), " frames"))
	}
}
