package panels

import (
	"fmt"
	"math"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/library"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

const (
	clipsWindow = "Clips"
	// fewClips need no search.
	fewClips    = 4
	previewSide = 168
	noClips     = "This model has no clips. Drop a file of animations on the window, or choose Animation > Add clips."
)

// The clipsPanel plays one clip on its own, and previews the one under the pointer.
type clipsPanel struct {
	*shared
	boneMap *boneMapPanel
	search  string
	found   []int
	count   int // of the model's clips
	// revealed is the playing clip that the list last scrolled to.
	revealed int
}

func (p *clipsPanel) modelChanged(reloaded bool) {
	count := len(p.instance.Model.Clips)
	if !reloaded || count <= fewClips || count > p.count { // a search would hide the clips that were added
		p.search = ""
		p.revealed = scene.None
	}
	p.count = count
	p.find()
}

func (p *clipsPanel) find() {
	query := library.ParseQuery(p.search)
	p.found = p.found[:0]
	for i, label := range p.info.clipLabels {
		if query.Matches(label) {
			p.found = append(p.found, i)
		}
	}
}

func (p *clipsPanel) draw() {
	in := p.instance
	if len(in.Model.Clips) == 0 {
		return
	}
	withoutClip := "Rest pose"
	if len(in.Playback.Run.States()) > 0 {
		withoutClip = "By state"
	}
	p.window(clipsWindow, func() {
		p.drawHeader(withoutClip)
		if imgui.BeginChildStrV("clips", imgui.Vec2{}, 0, 0) {
			p.drawList()
		}
		imgui.EndChild()
	})
}

// drawHeader is one line, since the panel is low.
func (p *clipsPanel) drawHeader(withoutClip string) {
	imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, imgui.Vec2{X: p.ui.Units(8), Y: p.ui.Units(2)})
	defer imgui.PopStyleVar()
	if p.ui.Toggle(withoutClip, p.instance.Playback.Clip == scene.None) {
		p.sendWorld(world.PlayClip{})
	}
	imgui.SameLine()
	if p.ui.Button("Add…", addClipsTip, true) {
		p.boneMap.askForClips(p.instance)
	}
	if len(p.instance.Model.Clips) > fewClips {
		imgui.SameLine()
		p.drawSearch()
	}
}

func (p *clipsPanel) drawSearch() {
	imgui.SetNextItemWidth(-1)
	p.ui.RequireGlyphs(p.search)
	if imgui.InputTextWithHint("##search", "Search", &p.search, imgui.InputTextFlagsEscapeClearsAll, nil) {
		p.find()
	}
	p.ui.Mark("clip search")
	if imgui.IsItemDeactivated() && imgui.IsKeyPressedBool(imgui.KeyEnter) && p.search != "" && len(p.found) > 0 {
		p.sendWorld(world.PlayClip{Clip: fmt.Sprint("@", p.found[0])})
	}
}

func (p *clipsPanel) drawList() {
	in := p.instance
	if len(p.found) == 0 {
		p.ui.Muted("No clip has these words.")
	}
	p.revealPlaying()
	p.ui.Rows(len(p.found), func(row int) {
		i := p.found[row]
		if p.ui.ListItem(p.info.clipLabels[i], widgets.FormatSeconds(in.Model.Clips[i].Duration), in.Playback.Clip == i) {
			p.sendWorld(world.PlayClip{Clip: fmt.Sprint("@", i)})
		}
		p.ui.Mark("clip " + in.Model.ClipName(i))
		if in.Playback.Clip != i && imgui.IsItemHoveredV(imgui.HoveredFlagsForTooltip) {
			p.showPreview(i)
		}
	})
}

// revealPlaying scrolls to a clip that has begun to play out of sight, as one that was just added does.
func (p *clipsPanel) revealPlaying() {
	playing := p.instance.Playback.Clip
	if playing == p.revealed {
		return
	}
	p.revealed = playing
	row, line := slices.Index(p.found, playing), imgui.TextLineHeightWithSpacing()
	if top := float32(row) * line; row >= 0 && (top+line < imgui.ScrollY() || top > imgui.ScrollY()+imgui.WindowHeight()) {
		imgui.SetScrollYFloat(max(0, top-imgui.WindowHeight()/2))
	}
}

// showPreview puts it beside the list, which so stays in sight.
func (p *clipsPanel) showPreview(clip int) {
	room, extent := imgui.MainViewport().Size(), p.ui.Units(previewSide+40)
	at := imgui.Vec2{X: imgui.WindowPos().X + imgui.WindowWidth() + p.ui.Units(14), Y: imgui.ItemRectMin().Y - extent/2}
	if at.X+extent > room.X {
		at.X = imgui.WindowPos().X - extent
	}
	imgui.SetNextWindowPos(imgui.Vec2{X: max(0, at.X), Y: max(0, min(at.Y, room.Y-extent))})
	if imgui.BeginTooltip() {
		p.drawPreview(clip)
		imgui.EndTooltip()
	}
}

// drawPreview has twice the screen's pixels each way, which smooths its edges.
func (p *clipsPanel) drawPreview(clip int) {
	side := float32(int(p.ui.Units(previewSide)))
	texture, err := p.host.ClipPreview.Draw(p.world, p.instance, clip, int(2*side*imgui.CurrentIO().DisplayFramebufferScale().Y))
	if err != nil {
		p.send(app.Fail{Err: err})
		return
	}
	imgui.Dummy(imgui.Vec2{X: side, Y: side})
	p.ui.Mark("preview")
	ref := imgui.NewTextureRefTextureID(imgui.TextureID(texture))
	defer ref.Destroy()
	imgui.WindowDrawList().AddImageRoundedV(*ref, imgui.ItemRectMin(), imgui.ItemRectMax(), imgui.Vec2{Y: 1}, imgui.Vec2{X: 1}, math.MaxUint32, p.ui.Units(4), 0)
	if name := p.instance.Model.ClipName(clip); name != p.info.clipLabels[clip] { // --clip and states need all of it
		p.ui.Muted(name)
	}
	for _, join := range p.instance.Model.Joins {
		if slices.Contains(join.Clips, clip) {
			p.ui.Muted("From " + widgets.ElideStart(join.Name, side-widgets.TextWidth("From ")))
		}
	}
}
