package panels

import (
	"errors"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/ui/internal/app"
	"plinth/ui/internal/library"
	"plinth/ui/internal/panels/widgets"
)

// messages are the cards that float over the viewport.
type messages struct {
	*shared
	boneMap *boneMapPanel
}

// A toast is a line that shows for a few seconds.
type toast struct {
	text    string
	expires time.Time
}

func (t *toast) show(text string) { *t = toast{text, time.Now().Add(4 * time.Second)} }

// draw shows what is loading, what failed, and the latest notice.
func (p *messages) draw(origin, size imgui.Vec2) {
	widest := min(p.ui.Units(560), size.X-p.ui.Units(24))
	imgui.SetCursorScreenPos(imgui.Vec2{X: origin.X, Y: origin.Y + p.ui.Units(44)})
	imgui.Dummy(imgui.Vec2{})
	sizedCard := func(id string, width float32, color imgui.Vec4, content func()) {
		imgui.SetCursorPosX((size.X - width) / 2)
		imgui.PushStyleColorVec4(imgui.ColChildBg, color)
		imgui.SetNextWindowSizeConstraints(imgui.Vec2{}, imgui.Vec2{X: width, Y: 0.7 * size.Y})
		if imgui.BeginChildStrV(id, imgui.Vec2{X: width}, imgui.ChildFlagsAutoResizeY|imgui.ChildFlagsAlwaysUseWindowPadding, 0) {
			p.requests.Unsettled = p.requests.Unsettled || imgui.IsWindowAppearing() // it has no height yet
			content()
		}
		imgui.EndChild()
		p.ui.Mark(id)
		imgui.PopStyleColor()
	}
	card := func(id string, color imgui.Vec4, content func()) { sizedCard(id, widest, color, content) }
	// A line covers no more of the model than its words need.
	line := func(id, text string) {
		width := min(widest, widgets.TextWidth(text)+2*imgui.CurrentStyle().WindowPadding().X+p.ui.Units(2))
		sizedCard(id, width, widgets.WithAlpha(widgets.PanelColor, 0.95), func() { p.ui.Wrapped(widgets.TextColor, text) })
	}
	progress, loading := p.app.Library.Loading()
	// A card that flashed at every save would only be in the way.
	if loading && (!progress.Reloading || time.Since(progress.Began) > time.Second) {
		card("loading", widgets.WithAlpha(widgets.PanelColor, 0.95), func() { p.drawProgress(progress) })
	}
	if len(p.app.Failures) > 0 {
		card("failure", widgets.WithAlpha(widgets.RGB(0x43222a), 0.97), p.drawFailures)
	}
	if p.app.PartialJoin != "" && p.boneMap.open && len(p.app.Failures) == 0 { // the card would only lead there
		p.toast.show(p.app.PartialJoin)
		p.send(app.Dismiss{})
	} else if p.app.PartialJoin != "" && p.instance != nil {
		card("partial join", widgets.WithAlpha(widgets.PanelColor, 0.95), p.drawPartialJoin)
	}
	if time.Now().After(p.toast.expires) || p.toast.text == "" {
		p.toast.text = ""
	} else {
		line("notice", p.toast.text)
	}
	// Grey clay that stays would pass for a fault of the model.
	if since := p.host.AwaitingMaps; !since.IsZero() && time.Since(since) > time.Second && !loading {
		line("awaiting maps", "Loading textures…")
	}
}

func (p *messages) drawProgress(progress library.Progress) {
	p.ui.Text(progress.Step)
	imgui.ProgressBarV(float32(progress.Done), imgui.Vec2{X: -widgets.ButtonWidth("Cancel") - imgui.CurrentStyle().ItemSpacing().X}, "")
	imgui.SameLine()
	if imgui.Button("Cancel") {
		p.send(app.CancelLoading{})
	}
}

func (p *messages) drawPartialJoin() {
	p.ui.Wrapped(widgets.TextColor, p.app.PartialJoin)
	p.offerBoneMap("Open the bone map")
	p.drawDismiss()
}

func (p *messages) offerBoneMap(label string) {
	if p.boneMap.drawShowButton(label) {
		p.send(app.Dismiss{})
	}
	imgui.SameLine()
}

func (p *messages) drawDismiss() {
	if imgui.Button("Dismiss") || imgui.IsKeyPressedBool(imgui.KeyEscape) {
		p.send(app.Dismiss{})
	}
	p.ui.Mark("dismiss")
}

func (p *messages) drawFailures() {
	for _, err := range p.app.Failures {
		p.ui.Wrapped(widgets.RGB(0xffdada), err.Error())
	}
	if p.app.Refusal() != nil {
		p.offerBoneMap("Pair the bones by hand")
	}
	p.drawDismiss()
	imgui.SameLine()
	if imgui.Button("Copy") {
		imgui.SetClipboardText(errors.Join(p.app.Failures...).Error())
	}
	p.ui.Tooltip("Put the message on the clipboard")
}
