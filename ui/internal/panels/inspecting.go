package panels

import (
	"image"
	"slices"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/anim"
	"plinth/renderer"
	"plinth/scene"
	"plinth/ui/internal/viewer"
)

// Graphics is what the panels can ask of whoever draws the picture.
type Graphics interface {
	Model() *renderer.Model
	// Sheet draws a flat picture, and returns its texture. Each slot keeps one picture.
	Sheet(slot string, size image.Point, sheet renderer.Sheet, meshes []int) (texture uint32, err error)
	Statistics() renderer.Stats
}

// inspecting is what the outliner and the inspector remember. Whatever takes a walk over the model is kept here.
type inspecting struct {
	subject *viewer.Subject // the one that the next four fields are about
	outline *outline
	partsOf [][]int // by mesh
	has     holdings
	about   itemFacts

	focusSearch bool
	tool        poseTool
	pointer     pointer
	textures    textureView
	frameTimes  []time.Duration // the latest
}

// holdings tell which views have anything to show.
type holdings struct {
	bones                      int
	tags, detail, vertexColors bool
	maps                       [scene.MapKinds]bool
	uvSets                     int
}

// itemFacts are about one selected item.
type itemFacts struct {
	item       viewer.Item
	meshes     []int // that it stands for
	influences []viewer.Influence
	children   []int
	box        scene.Bounds
}

// NoteFrameTime tells how long a frame took in which the picture was drawn anew.
func (p *Panels) NoteFrameTime(took time.Duration) {
	const kept = 31
	in := &p.inspecting
	in.frameTimes = append(in.frameTimes[max(0, len(in.frameTimes)+1-kept):], took)
}

// followSubject starts afresh for another model, and keeps the outliner's folds for another version of the same.
func (p *Panels) followSubject() {
	in, s := &p.inspecting, p.subject
	before := in.subject
	if in.subject = s; s == nil || before == s {
		return
	}
	m, outline := s.Model, newOutline(s)
	if before != nil && before.Entry.Path == s.Entry.Path && before.Asset.ID == s.Asset.ID {
		outline.resume(in.outline)
	} else {
		p.deforming, p.showDeform = deforming{}, p.showDeform || m != s.Source // a file of patches wants its slider
		in.textures, in.frameTimes = textureView{open: in.textures.open}, nil
	}
	in.outline, in.about, in.partsOf, in.has = outline, itemFacts{}, make([][]int, len(m.Meshes)), holdings{bones: m.BoneCount()}
	in.textures.choices = nil
	for i, part := range m.Parts {
		in.partsOf[part.Mesh] = append(in.partsOf[part.Mesh], i)
	}
	in.has.tags = slices.ContainsFunc(m.Nodes, func(n scene.Node) bool { return n.Tag })
	for i := range m.Meshes {
		mesh := &m.Meshes[i]
		in.has.detail, in.has.vertexColors = in.has.detail || mesh.Detail != nil, in.has.vertexColors || len(mesh.Colors) > 0
		in.has.uvSets = max(in.has.uvSets, len(mesh.UVs))
	}
	for i := range m.Materials {
		for kind, use := range m.Materials[i].Maps {
			in.has.maps[kind] = in.has.maps[kind] || use.Image != nil
		}
	}
}

// about returns the facts of the active item.
func (p *Panels) about() *itemFacts {
	s, about := p.subject, &p.inspecting.about
	item := s.Active()
	if about.item == item {
		return about
	}
	*about = itemFacts{item: item}
	for _, part := range s.PartsOf(item) {
		about.meshes = append(about.meshes, s.Model.Parts[part].Mesh)
	}
	slices.Sort(about.meshes)
	about.meshes = slices.Compact(about.meshes)
	switch item.Kind {
	case viewer.MeshItem:
		about.box = scene.BoundsOf(s.Model.Meshes[item.Index].Positions)
	case viewer.FrameItem:
		about.box = scene.BoundsOf(s.Model.Meshes[s.Model.Parts[item.Part].Mesh].Targets[item.Index].Positions)
	case viewer.NodeItem:
		about.influences = s.Influences(item.Index)
		for i := range s.Model.Nodes {
			if s.Model.Nodes[i].Parent == item.Index {
				about.children = append(about.children, i)
			}
		}
	}
	return about
}

// A measurement is kept until other parts show, since it takes every vertex.
type measurement struct {
	anim.Measurement
	visible  []bool // by part
	revision int
	up       viewer.Axis
}

func (p *Panels) measure() *measurement {
	s, m := p.subject, &p.measured
	if m.visible != nil && m.revision == s.Revision {
		return m
	}
	if visible := anim.VisibleParts(s.Model, s.Shown()); m.visible == nil || m.up != p.viewer.Up || !slices.Equal(visible, m.visible) {
		*m = measurement{Measurement: anim.Measure(s.Model, s.Pose(), s.Shown()), visible: visible, up: p.viewer.Up}
	}
	m.revision = s.Revision
	return m
}

func (p *Panels) isolateAction() action {
	s := p.subject
	isolated := s != nil && len(s.Isolated) > 0
	return action{
		name: "Isolate", keyName: "/", keys: plain(imgui.KeySlash, imgui.KeyKeypadDivide), checked: isolated,
		unavailable: !isolated && (s == nil || len(p.about().meshes)+len(p.about().influences) == 0), run: p.sends(viewer.Isolate{On: !isolated}),
	}
}

// selectionActions are in the Select menu, and in that of a row of the outliner.
func (p *Panels) selectionActions() []action {
	s := p.subject
	nothing := s == nil || len(s.Selection) == 0
	return []action{
		{name: "Frame the selection", keyName: ".", keys: plain(imgui.KeyPeriod, imgui.KeyKeypadDecimal), unavailable: nothing, run: p.sends(viewer.FrameSelection{})},
		p.isolateAction(),
		{name: "Hide or show", keyName: "H", keys: plain(imgui.KeyH), unavailable: nothing || len(p.about().meshes) == 0, run: p.toggleSelectedMeshes},
		{name: "Copy the name", unavailable: nothing, run: func() { imgui.SetClipboardText(s.Name(s.Active())) }},
	}
}

func (p *Panels) selectMenu() menu {
	s := p.subject
	return menu{"Select", [][]action{{
		{name: "Search…", keyName: "Ctrl+F", keys: control(imgui.KeyF), unavailable: s == nil, run: func() { p.inspecting.focusSearch, p.hidden = true, false }},
		{name: "Select nothing", keyName: "Esc", keys: plain(imgui.KeyEscape), unavailable: s == nil || len(s.Selection) == 0, run: p.sends(viewer.Select{})},
	}, p.selectionActions(), {
		{name: "Reset the pose", unavailable: s == nil || s.PosedByHand() == 0, run: p.sends(viewer.ResetPose{})},
	}}}
}

// toggleSelectedMeshes hides them or, if all are hidden, shows them.
func (p *Panels) toggleSelectedMeshes() {
	s := p.subject
	parts := s.PartsOf(s.Selection...)
	show := viewer.ShowMeshes{On: true}
	for _, part := range parts {
		show.Meshes, show.On = append(show.Meshes, s.Model.Parts[part].Mesh), show.On && s.Materials.Hidden[part]
	}
	p.send(show)
}
