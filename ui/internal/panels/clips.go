package panels

import (
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/viewer"
)

const clipsWindow = "Clips"

// The clipsPanel plays one clip on its own.
type clipsPanel struct{ *shared }

func (p *clipsPanel) draw() {
	s := p.subject
	if len(s.Model.Clips) == 0 {
		return
	}
	window := clipsWindow
	withoutClip := "Rest pose"
	if len(s.Run.States()) > 0 { // those take the room that it had
		window = clipsWindow + asTab
		withoutClip = "By state"
	}
	p.window(window, func() {
		if p.ui.ListItem(withoutClip, "", s.Clip == scene.None) {
			p.send(viewer.PlayClip{})
		}
		imgui.Separator()
		p.ui.Rows(len(s.Model.Clips), func(i int) {
			if p.ui.ListItem(s.Model.ClipName(i), widgets.FormatSeconds(s.Model.Clips[i].Duration), s.Clip == i) {
				p.send(viewer.PlayClip{Clip: fmt.Sprint("@", i)})
			}
			p.ui.Mark("clip " + s.Model.ClipName(i))
		})
	})
}
