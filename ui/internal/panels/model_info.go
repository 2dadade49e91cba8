package panels

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/world"
)

// modelInfo caches whatever takes a walk over the model on view.
type modelInfo struct {
	app      *app.App
	instance *world.Instance

	partsOf    [][]int // by mesh
	clipLabels []string
	// labeller words a text that names clips with their labels.
	labeller   *strings.Replacer
	has        modelFeatures
	activeItem itemInfo
	measured   measurement
	// visible holds, by part, whether it was drawn at visibleAt, which is a revision.
	visible   []bool
	visibleAt int
}

// modelFeatures tell which views have anything to show.
type modelFeatures struct {
	bones                      int
	tags, detail, vertexColors bool
	maps                       [scene.MapKinds][]string // the names that the materials have for each
	uvSets                     int
}

// itemInfo is about one selected item.
type itemInfo struct {
	item       world.Item
	meshes     []int // that it stands for
	influences []world.Influence
	children   []int
	box        scene.Bounds
}

func newModelInfo(a *app.App, in *world.Instance) modelInfo {
	m := in.Model
	info := modelInfo{app: a, instance: in, partsOf: make([][]int, len(m.Meshes))}
	for i, part := range m.Parts {
		info.partsOf[part.Mesh] = append(info.partsOf[part.Mesh], i)
	}
	info.clipLabels = world.ClipLabels(m)
	info.labeller = world.ClipLabeller(m, info.clipLabels)
	has := &info.has
	has.bones = m.BoneCount()
	has.tags = slices.ContainsFunc(m.Nodes, func(n scene.Node) bool { return n.Tag })
	for i := range m.Meshes {
		mesh := &m.Meshes[i]
		has.detail = has.detail || mesh.Detail != nil
		has.vertexColors = has.vertexColors || len(mesh.Colors) > 0
		has.uvSets = max(has.uvSets, len(mesh.UVs))
	}
	for i := range m.Materials {
		for kind, use := range m.Materials[i].Maps {
			if name := m.Materials[i].MapName(scene.MapKind(kind)); use.Image != nil && !slices.Contains(has.maps[kind], name) {
				has.maps[kind] = append(has.maps[kind], name)
			}
		}
	}
	return info
}

// active describes the active item.
func (mi *modelInfo) active() *itemInfo {
	in := mi.instance
	info := &mi.activeItem
	item := in.Selection.Active()
	if info.item == item {
		return info
	}
	*info = itemInfo{item: item}
	for _, part := range in.PartsOf(item) {
		info.meshes = append(info.meshes, in.Model.Parts[part].Mesh)
	}
	slices.Sort(info.meshes)
	info.meshes = slices.Compact(info.meshes)
	switch item.Kind {
	case world.MeshItem:
		info.box = scene.BoundsOf(in.Model.Meshes[item.Index].Positions)
	case world.MorphItem:
		info.box = morphOffsets(in.Model, item)
	case world.NodeItem:
		info.influences = in.Items.Influences(item.Index)
		for i := range in.Model.Nodes {
			if in.Model.Nodes[i].Parent == item.Index {
				info.children = append(info.children, i)
			}
		}
	}
	return info
}

// A measurement is of the model as it was posed at some revision.
type measurement struct {
	anim.Measurement
	revision int
	// due is when a model that keeps moving is measured again.
	due time.Time
}

// measure takes every vertex, so while the model moves it spends at most a fiftieth of the time.
func (mi *modelInfo) measure(dragging bool) anim.Measurement {
	in, m, began := mi.instance, &mi.measured, time.Now()
	current := m.revision == in.Revision && !m.due.IsZero()
	if !current && (began.After(m.due) || !dragging && !mi.app.World.Moving()) {
		m.Measurement, m.revision = in.Unit.Measured(anim.Measure(in.Model, in.Pose(), in.Shown())), in.Revision
		m.due = time.Now().Add(max(50*time.Since(began), time.Second/4))
	}
	return m.Measurement
}

// meshHidden reports whether a mesh has been switched off, by hand or by its detail level.
func (mi *modelInfo) meshHidden(mesh int) bool {
	parts := mi.partsOf[mesh]
	return len(parts) > 0 && mi.instance.Materials.Hidden[parts[0]]
}

// meshDrawn also asks whether it is in a pass that is on, and not left out by isolation.
func (mi *modelInfo) meshDrawn(mesh int) bool {
	parts := mi.partsOf[mesh]
	return len(parts) > 0 && mi.visibleParts()[parts[0]]
}

func (mi *modelInfo) visibleParts() []bool {
	if in := mi.instance; mi.visible == nil || mi.visibleAt != in.Revision {
		mi.visible, mi.visibleAt = anim.VisibleParts(in.Model, in.Shown()), in.Revision
	}
	return mi.visible
}

// nodeNames lists the bones and the tags, and then the other nodes.
func nodeNames(model *scene.Model) []string {
	var bones, others []string
	for _, node := range model.Nodes {
		if node.Name != "" && (node.Bone || node.Tag) {
			bones = append(bones, node.Name)
		} else if node.Name != "" {
			others = append(others, node.Name)
		}
	}
	return append(bones, others...)
}

func indexRef(index int) string { return "@" + strconv.Itoa(index) }
