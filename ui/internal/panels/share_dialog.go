package panels

import (
	"fmt"
	"image"
	"path/filepath"
	"slices"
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

	open                 bool
	kind                 shareKind
	size                 [2]int32
	rate                 int32
	from, until          float64
	format               int // of animationFormats
	transparent, counted bool
	// holdsCamera keeps a camera that was moved by hand, though the motion may leave the picture.
	holdsCamera bool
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

var animationFormats = struct{ names, endings []string }{
	[]string{"GIF", "MP4", "WebM", "Numbered PNGs"}, []string{".gif", ".mp4", ".webm", "-%04d.png"},
}

type sizePreset struct {
	size [2]int32
	name string
}

var sizePresets = []sizePreset{
	{[2]int32{640, 480}, "small"}, {[2]int32{512, 512}, "icon"}, {[2]int32{1280, 720}, "wide"}, {[2]int32{1920, 1080}, "full HD"},
	{[2]int32{3840, 2160}, "4K"}, {[2]int32{1080, 1080}, "square"}, {[2]int32{1080, 1350}, "portrait"}, {[2]int32{1080, 1920}, "phone"},
}

func newShareDialog(ctx *shared, files *fileDialog) *shareDialog {
	return &shareDialog{shared: ctx, files: files, size: sizePresets[0].size, rate: capture.DefaultRate}
}

func (p *shareDialog) aspect() float32 { return float32(p.size[0]) / float32(p.size[1]) }

// toggleGuide also holds the camera, since whoever composes within a guide wants just that picture.
func (p *shareDialog) toggleGuide() {
	p.holdsCamera = p.world.Guide == 0
	var guide world.SetGuide
	if p.holdsCamera {
		guide.Aspect = p.aspect()
	}
	p.sendWorld(guide)
}

func (p *shareDialog) show() {
	p.open = true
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
		FrameCounter: p.counted && p.kind <= shareTurntable, Reframe: !p.holdsCamera || p.kind == shareSheet,
		First: []world.Command{world.HideMarks{}, world.CropToGuide{}},
	}
	if plan.Turntable && world.LookingThrough(p.world) != scene.None { // it begins where the file's camera is, and leaves it
		plan.First = slices.Insert(plan.First, 0, world.Command(world.SetCamera{Camera: p.world.View.Camera}))
		plan.Reframe = false
	}
	if p.transparent && !p.isMP4() {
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
	default:
		plan.Output = name + animationFormats.endings[p.format]
	}
	return plan
}

func (p *shareDialog) isMP4() bool {
	return p.kind <= shareTurntable && animationFormats.endings[p.format] == ".mp4"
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
		p.drawSize()
	}
	if p.kind <= shareTurntable {
		p.drawAnimationOptions()
	}
	imgui.BeginDisabledV(p.isMP4())
	if transparent := p.transparent && !p.isMP4(); imgui.Checkbox("Transparent background", &transparent) {
		p.transparent = transparent
	}
	p.ui.Tooltip("Leave out the backdrop, the grid and the shadow. An MP4 cannot.")
	imgui.EndDisabled()
	imgui.Separator()
	plan := p.plan()
	err := plan.Check()
	if err == nil && plan.IsVideo() {
		_, err = capture.FindFFmpeg()
	}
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

func (p *shareDialog) drawSize() {
	p.ui.Field("Preset")
	current := slices.IndexFunc(sizePresets, func(preset sizePreset) bool { return preset.size == p.size })
	count := len(sizePresets)
	if current < 0 {
		current = count
		count++
	}
	chosen, changed := p.ui.Combo("##preset", count, current, func(i int) string {
		if i == len(sizePresets) {
			return "Custom"
		}
		return fmt.Sprintf("%d × %d, %s", sizePresets[i].size[0], sizePresets[i].size[1], sizePresets[i].name)
	})
	p.ui.Mark("share preset")
	if changed && chosen < len(sizePresets) {
		p.size = sizePresets[chosen].size
	}
	p.ui.Field("Size")
	imgui.DragInt2V("##size", &p.size, 2, 16, 8192, "%d", imgui.SliderFlagsAlwaysClamp)
	p.ui.Tooltip("Width and height in pixels. Drag, or click to type.")
	p.ui.Mark("share size")
	guided := p.world.Guide != 0
	if guided && p.world.Guide != p.aspect() {
		p.sendWorld(world.SetGuide{Aspect: p.aspect()})
	}
	if imgui.Checkbox("Frame guide", &guided) {
		p.toggleGuide()
	}
	p.ui.Mark("share guide")
	p.ui.Tooltip("Mark in the view what the picture will show. It stays when this dialog closes, to compose by.")
}

func (p *shareDialog) drawAnimationOptions() {
	p.ui.Field("From")
	widgets.DragNumber("##from", &p.from, 0.02, 0, 86400, "%.2f s")
	p.ui.Field("Until")
	widgets.DragNumber("##until", &p.until, 0.02, 0, 86400, "%.2f s")
	p.ui.Mark("share until")
	p.ui.Field("Rate")
	imgui.DragIntV("##rate", &p.rate, 0.2, 1, 240, "%d frames a second", imgui.SliderFlagsAlwaysClamp)
	p.ui.Field("Format")
	if chosen, changed := p.ui.Segmented("share as", p.format, animationFormats.names...); changed {
		p.format = chosen
	}
	followsFile := world.LookingThrough(p.world) != scene.None
	imgui.BeginDisabledV(followsFile)
	if reframes := !p.holdsCamera && !followsFile; imgui.Checkbox("Keep the whole motion in frame", &reframes) {
		p.holdsCamera = !reframes
	}
	p.ui.Tooltip("Move the camera nearer or further, and keep the side that it looks from")
	imgui.EndDisabled()
	imgui.Checkbox("Frame counter", &p.counted)
	p.ui.Tooltip("Write each frame's number in a corner, for comments on a review")
}
