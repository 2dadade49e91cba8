package panels

import (
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

const clipsWindow = "Clips"

// The clipsPanel plays one clip on its own.
type clipsPanel struct{ *shared }

func (p *clipsPanel) draw() {
	in := p.instance
	if len(in.Model.Clips) == 0 {
		return
	}
	window := clipsWindow
	withoutClip := "Rest pose"
	if len(in.Playback.Run.States()) > 0 { // those take the room that it had
		window = clipsWindow + asTab
		withoutClip = "By state"
	}
	p.window(window, func() {
		if p.ui.ListItem(withoutClip, "", in.Playback.Clip == scene.None) {
			p.sendWorld(world.PlayClip{})
		}
		imgui.Separator()
		p.ui.Rows(len(in.Model.Clips), func(i int) {
			if p.ui.ListItem(in.Model.ClipName(i), widgets.FormatSeconds(in.Model.Clips[i].Duration), in.Playback.Clip == i) {
				p.sendWorld(world.PlayClip{Clip: fmt.Sprint("@", i)})
			}
			p.ui.Mark("clip " + in.Model.ClipName(i))
		})
	})
}
