package panels

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/document"
	"plinth/ui/internal/library"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

const (
	boneMapWindow = "Bone map"
	addClipsTip   = "Add the clips of a file of animations, or retarget those of another character"
)

// The boneMapPanel shows and edits which bone of a file of animations drives each of the model's.
type boneMapPanel struct {
	sidePanel
	chooser *widgets.Chooser
	files   *fileDialog
	join    int
	// followed is the model's clip that the file's character was last put in step with.
	followed int
	// refused is a file of animations that waits for its first pair, or nil.
	refused *library.Refusal
	// showsSkeleton says that Side by side has switched the skeleton on, and so switches it off.
	showsSkeleton bool
}

// subject returns the model that has joined clips, which stays on the panel when the other character is clicked.
func (p *boneMapPanel) subject() *world.Instance {
	for _, in := range p.world.Instances {
		showsItsSource := func(join scene.Join) bool { return p.app.ClipSource(in, join) == p.instance }
		if len(p.instance.Model.Joins) == 0 && slices.ContainsFunc(in.Model.Joins, showsItsSource) {
			return in
		}
	}
	return p.instance
}

func (p *boneMapPanel) draw() {
	if p.showsSkeleton && len(p.world.Instances) == 1 && p.app.Library.LoadCount() == 0 {
		p.showsSkeleton = false
		p.sendWorld(world.SetOverlays{Show: p.world.View.Show &^ scene.Skeleton})
	}
	p.drawWindow(boneMapWindow, func() {
		p.followRefusal()
		if p.refused != nil {
			p.drawRefused()
			return
		}
		in := p.subject()
		p.drawUnjoined(in)
		joins := in.Model.Joins
		if len(joins) == 0 {
			p.ui.Wrapped(widgets.MutedColor, "Clips of another character can play on this one. They are retargeted to its bones, and the map shows here.")
			p.drawAddButton(in)
			return
		}
		playing := slices.IndexFunc(joins, func(j scene.Join) bool {
			return in.Playback.Clip != scene.None && slices.Contains(j.Clips, in.Playback.Clip)
		})
		if playing >= 0 && in.Playback.Clip != p.followed {
			p.join = playing
		}
		p.join, p.followed = min(p.join, len(joins)-1), in.Playback.Clip
		p.ui.Field("File")
		if chosen, changed := p.ui.Combo("##file", len(joins), p.join, func(i int) string { return joins[i].Name }); changed {
			p.join = chosen
		}
		join := joins[p.join]
		p.drawClipChooser(in, join)
		if join.Method == "" {
			p.ui.Wrapped(widgets.MutedColor, "Its keys move the bones of the same names, as they are. Changing a pair retargets them.")
		} else {
			p.ui.Wrapped(widgets.MutedColor, "Retargeted "+join.Method+".")
		}
		source := p.app.ClipSource(in, join)
		p.keepInStep(in, source, join)
		p.drawTools(in, source, join)
		p.drawPairList(in, source, join)
	})
}

func (p *boneMapPanel) drawPairList(in, source *world.Instance, join scene.Join) {
	imgui.Separator()
	if imgui.BeginChildStrV("pairs", imgui.Vec2{}, 0, 0) {
		p.drawPairs(in, source, join)
	}
	imgui.EndChild()
}

func (p *boneMapPanel) drawClipChooser(in *world.Instance, join scene.Join) {
	clips, name := slices.DeleteFunc(slices.Clone(join.Clips), func(clip int) bool { return clip == scene.None }), "Play one of its clips"
	label := in.Model.ClipName
	if in == p.instance {
		label = func(clip int) string { return p.info.clipLabels[clip] }
	}
	if slices.Contains(clips, in.Playback.Clip) {
		name = label(in.Playback.Clip)
	}
	p.ui.Field("Clip")
	p.chooser.Button("joined clip", name)
	if chosen, picked := p.chooser.Popup("joined clip", len(clips), func(i int) (string, string) { return label(clips[i]), "" }); picked {
		p.sendTo(in, app.InWorld(world.PlayClip{Clip: indexRef(clips[chosen])}))
	}
}

func (p *boneMapPanel) sendTo(in *world.Instance, command app.Command) {
	p.sendWorld(world.Activate{ID: in.ID})
	p.send(command)
}

func (p *boneMapPanel) drawAddButton(in *world.Instance) {
	if p.ui.Button("Add clips…", addClipsTip, true) {
		p.askForClips(in)
	}
}

func (p *boneMapPanel) askForClips(in *world.Instance) {
	p.files.askForFile("Add clips", func(path string) { p.sendTo(in, app.AddClipsFrom{Path: path}) })
}

func (p *boneMapPanel) keepInStep(in, source *world.Instance, join scene.Join) {
	clip := slices.Index(join.Clips, in.Playback.Clip)
	if source != nil && in == p.instance && in.Playback.Clip != scene.None && clip >= 0 && clip < len(source.Model.Clips) && source.Playback.Clip != clip {
		p.sendWorld(world.PlayInStep{Follower: source.ID, Clip: clip})
	}
}

func (p *boneMapPanel) drawTools(in, source *world.Instance, join scene.Join) {
	if p.ui.Toggle("Side by side", source != nil) {
		if source != nil {
			p.send(app.RemoveFromView{ID: source.ID})
		} else {
			p.showsSkeleton = p.showsSkeleton || p.world.View.Show&scene.Skeleton == 0
			p.sendWorld(world.SetOverlays{Show: p.world.View.Show | scene.Skeleton})
			p.sendTo(in, app.ShowClipSource{Join: p.join})
		}
	}
	p.ui.Mark("side by side")
	p.ui.Tooltip("Stand the file's own character beside the model, and play both in step")
	widgets.Flow(widgets.ButtonWidth("Automatic"))
	if p.ui.Button("Automatic", "Forget the pairs that were chosen by hand", len(in.Setup.BonePairs(join.Name)) > 0) {
		p.sendTo(in, app.InDocument(document.ResetBoneMap{Join: p.join}))
	}
	widgets.Flow(widgets.ButtonWidth("Add clips…"))
	p.drawAddButton(in)
}

// drawPairs has a row for each of the model's bones. Those that were chosen by hand are in colour.
func (p *boneMapPanel) drawPairs(in, source *world.Instance, join scene.Join) {
	model, chosen := in.Model, in.Setup.BonePairs(join.Name)
	driver := map[string]string{}
	for _, pair := range slices.Concat(join.Bones, chosen) {
		driver[pair.Target] = pair.Source
	}
	var rows []int
	for node := range model.Nodes {
		if name := model.Nodes[node].Name; name != "" && (model.Nodes[node].Bone || driver[name] != "") && model.FindNode(name) == node {
			rows = append(rows, node)
		}
	}
	half := imgui.ContentRegionAvail().X * 0.46
	p.ui.Muted("This model's bone")
	imgui.SameLineV(half+p.ui.Units(6), 0)
	p.ui.Muted("Driven by")
	p.ui.Rows(len(rows), func(row int) {
		item := world.Item{Kind: world.NodeItem, Index: rows[row]}
		name, color := model.Nodes[item.Index].Name, widgets.TextColor
		if slices.ContainsFunc(chosen, func(pair scene.BonePair) bool { return pair.Target == name }) {
			color = widgets.WaitingColor
		} else if driver[name] == "" {
			color = widgets.MutedColor
		}
		at := imgui.CursorScreenPos().Add(imgui.Vec2{Y: imgui.CurrentStyle().FramePadding().Y})
		if imgui.SelectableBoolV("##bone", in.Selection.Active() == item, 0, imgui.Vec2{X: half, Y: imgui.FrameHeight()}) {
			p.markPair(in, source, item, driver[name])
		}
		p.ui.Mark("mapped " + name)
		p.ui.Paint(at, color, widgets.ElideStart(name, half))
		imgui.SameLineV(half+p.ui.Units(6), 0)
		imgui.SetNextItemWidth(-1)
		p.drawDriver(in, join, name, driver[name])
	})
}

// markPair selects a bone on either character.
func (p *boneMapPanel) markPair(in, source *world.Instance, item world.Item, driver string) {
	if source != nil {
		var theirs world.Item
		if node := source.Model.FindNode(driver); driver != "" && node != scene.None {
			theirs = world.Item{Kind: world.NodeItem, Index: node}
		}
		p.sendTo(source, app.InWorld(world.Select{Item: theirs}))
	}
	p.sendTo(in, app.InWorld(world.Select{Item: item}))
}

func (p *boneMapPanel) drawDriver(in *world.Instance, join scene.Join, bone, driver string) {
	id := fmt.Sprint("driver of ", bone)
	p.chooser.Button(id, cmp.Or(driver, "Nothing"))
	if !imgui.IsPopupOpenStr(id) {
		return
	}
	choices := []string{"Automatic", "Nothing"}
	for _, pair := range join.Bones {
		if pair.Source != "" && !slices.Contains(choices[2:], pair.Source) {
			choices = append(choices, pair.Source)
		}
	}
	chosen, picked := p.chooser.Popup(id, len(choices), func(i int) (string, string) { return choices[i], "" })
	choices[0], choices[1] = "", ""
	switch pair := (scene.BonePair{Source: choices[chosen], Target: bone}); {
	case !picked:
	case p.refused == nil:
		p.sendTo(in, app.InDocument(document.SetBonePair{Join: p.join, Pair: pair, Automatic: chosen == 0}))
	case pair.Source != "":
		p.sendTo(in, app.JoinByHand{Join: join, Pair: pair})
	}
}
