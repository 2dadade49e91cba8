package panels

import (
	"slices"
	"strconv"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/viewer"
)

// modelInfo caches whatever takes a walk over the model on view.
type modelInfo struct {
	viewer  *viewer.Viewer
	subject *viewer.Subject

	partsOf    [][]int // by mesh
	has        modelFeatures
	activeItem itemInfo
	measured   measurement
}

// modelFeatures tell which views have anything to show.
type modelFeatures struct {
	bones                      int
	tags, detail, vertexColors bool
	maps                       [scene.MapKinds]bool
	uvSets                     int
}

// itemInfo is about one selected item.
type itemInfo struct {
	item       viewer.Item
	meshes     []int // that it stands for
	influences []viewer.Influence
	children   []int
	box        scene.Bounds
}

func newModelInfo(v *viewer.Viewer, s *viewer.Subject) modelInfo {
	m := s.Model
	info := modelInfo{viewer: v, subject: s, partsOf: make([][]int, len(m.Meshes))}
	for i, part := range m.Parts {
		info.partsOf[part.Mesh] = append(info.partsOf[part.Mesh], i)
	}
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
			has.maps[kind] = has.maps[kind] || use.Image != nil
		}
	}
	return info
}

// active describes the active item.
func (mi *modelInfo) active() *itemInfo {
	s := mi.subject
	info := &mi.activeItem
	item := s.Active()
	if info.item == item {
		return info
	}
	*info = itemInfo{item: item}
	for _, part := range s.PartsOf(item) {
		info.meshes = append(info.meshes, s.Model.Parts[part].Mesh)
	}
	slices.Sort(info.meshes)
	info.meshes = slices.Compact(info.meshes)
	switch item.Kind {
	case viewer.MeshItem:
		info.box = scene.BoundsOf(s.Model.Meshes[item.Index].Positions)
	case viewer.FrameItem:
		info.box = scene.BoundsOf(s.Model.Meshes[s.Model.Parts[item.Part].Mesh].Targets[item.Index].Positions)
	case viewer.NodeItem:
		info.influences = s.Influences(item.Index)
		for i := range s.Model.Nodes {
			if s.Model.Nodes[i].Parent == item.Index {
				info.children = append(info.children, i)
			}
		}
	}
	return info
}

// A measurement is kept until other parts show, since it takes every vertex.
type measurement struct {
	anim.Measurement
	visible  []bool // by part
	revision int
	up       viewer.Axis
}

func (mi *modelInfo) measure() *measurement {
	s := mi.subject
	m := &mi.measured
	if m.visible != nil && m.revision == s.Revision {
		return m
	}
	if visible := anim.VisibleParts(s.Model, s.Shown()); m.visible == nil || m.up != mi.viewer.Up || !slices.Equal(visible, m.visible) {
		*m = measurement{Measurement: anim.Measure(s.Model, s.Pose(), s.Shown()), visible: visible, up: mi.viewer.Up}
	}
	m.revision = s.Revision
	return m
}

// meshHidden reports whether a mesh has been switched off, by hand or by its detail level.
func (mi *modelInfo) meshHidden(mesh int) bool {
	parts := mi.partsOf[mesh]
	return len(parts) > 0 && mi.subject.Materials.Hidden[parts[0]]
}

// meshDrawn also asks whether it is in a pass that is on, and not left out by isolation.
func (mi *modelInfo) meshDrawn(mesh int) bool {
	parts := mi.partsOf[mesh]
	return len(parts) > 0 && mi.measure().visible[parts[0]]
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
