package panels

import "github.com/AllenDang/cimgui-go/imgui"

const outputWindow = "Output"

// The outputPanel has the picture's size and its guide, to compose by, and leads to the dialog that exports.
type outputPanel struct {
	*shared
	share *shareDialog
}

func (p *outputPanel) draw() {
	p.window(outputWindow, func() {
		p.share.drawSize()
		width := (imgui.ContentRegionAvail().X - imgui.CurrentStyle().ItemSpacing().X) / 2
		for i, kind := range []shareKind{sharePicture, shareAnimation, shareTurntable, shareSheet} {
			if i%2 == 1 {
				imgui.SameLine()
			}
			imgui.BeginDisabledV(!p.animated() && (kind == shareAnimation || kind == shareSheet))
			if imgui.ButtonV(shareKinds[kind].name+"…", imgui.Vec2{X: width}) {
				p.share.kind = kind
				p.share.show()
			}
			imgui.EndDisabled()
			p.ui.Mark("output " + shareKinds[kind].name)
			p.ui.Tooltip(shareKinds[kind].about)
		}
	})
}
