package renderer

import (
	"cmp"
	"math"
	"slices"

	"plinth/renderer/internal/geometry"
	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

const (
	// opaqueDrawBudget is how many draws the opaque parts of several models are merged into, if they can be.
	opaqueDrawBudget = 8
	// maxSortedByFace is how many translucent parts may each take two draws: the back faces, and then the front.
	maxSortedByFace = 32
)

// sortItems merges the states, and brings the items of each together.
func (l *drawList) sortItems() {
	l.merger.merge(l.states, l.stateBudget())
	copy(l.states, l.merger.merged)
	l.stateOrder = resized(l.stateOrder, len(l.states))
	for i := range l.stateOrder {
		l.stateOrder[i] = i
	}
	slices.SortStableFunc(l.stateOrder, func(a, b int) int { return l.states[a].compare(&l.states[b]) })
	l.stateRank = resized(l.stateRank, len(l.states))
	for rank, state := range l.stateOrder {
		l.stateRank[state] = rank
	}
	for i := range l.items {
		l.items[i].state = l.merger.into[l.items[i].state]
	}
	slices.SortFunc(l.items, func(a, b drawItem) int {
		switch {
		case a.state != b.state:
			return l.stateRank[a.state] - l.stateRank[b.state]
		case a.instanced && b.instanced:
			return cmp.Or(a.instance-b.instance, a.order-b.order, cmp.Compare(b.depth, a.depth), a.part-b.part)
		case a.instanced: // after the batch, which it would split
			return 1
		case b.instanced:
			return -1
		}
		return cmp.Or(cmp.Compare(b.depth, a.depth), a.instance-b.instance, a.order-b.order, a.part-b.part)
	})
}

// stateBudget leaves room for the instanced draws. One model has few enough states, so it keeps its cheapest shaders.
func (l *drawList) stateBudget() int {
	if len(l.tableUses) < 2 {
		return math.MaxInt
	}
	budget := opaqueDrawBudget
	for _, item := range l.items {
		m := l.instances[item.instance].Model
		if item.instanced && item.part == m.geometry.Meshes[m.source.Parts[item.part].Mesh].Parts[0] {
			budget--
		}
	}
	return max(budget, opaqueDrawBudget/2)
}

func (l *drawList) appendBlendedItems() {
	slices.SortStableFunc(l.blendedItems, func(a, b drawItem) int {
		return cmp.Or(cmp.Compare(a.sort, b.sort), cmp.Compare(a.depth, b.depth))
	})
	for _, item := range l.blendedItems {
		state := l.states[item.state]
		if state.faces != gpu.BothFaces || state.primitive != scene.Triangles || len(l.blendedItems) > maxSortedByFace {
			l.items = append(l.items, item)
			continue
		}
		for _, faces := range [...]gpu.Faces{gpu.BackFaces, gpu.FrontFaces} {
			state.faces = faces
			item.state = l.indexOfState(&state)
			l.items = append(l.items, item)
		}
	}
}

// joinItems makes a draw of each run of items that can share one.
func (l *drawList) joinItems() {
	for first := 0; first < len(l.items); {
		d := draw{drawState: l.states[l.items[first].state], copies: len(l.instances[l.items[first].instance].Copies)}
		end := first + 1
		for end < len(l.items) && l.admit(&d, &l.items[end-1], &l.items[end]) {
			end++
		}
		d.items = l.items[first:end]
		l.writeRecords(&d)
		l.setRanges(&d)
		l.draws = append(l.draws, d)
		first = end
	}
}

// admit reports whether an item can follow the last in a draw, and widens the draw's state if it must.
func (l *drawList) admit(d *draw, last, next *drawItem) bool {
	if d.features&staged != 0 {
		return false
	}
	if next.instanced != last.instanced || d.features&transmission != 0 && len(l.blendedItems) <= maxSortedByFace {
		return false
	}
	if (next.instanced || d.custom != nil) && (next.instance != last.instance || next.materialRow != last.materialRow) {
		return false
	}
	if next.state == last.state {
		return true
	}
	if !sameShaderUnion(&d.drawState, &l.states[next.state]) {
		return false
	}
	d.drawState, _ = d.union(&l.states[next.state])
	return true
}

func (l *drawList) slotOf(item *drawItem) geometry.Slot {
	meshes := l.instances[item.instance].Model.geometry
	return meshes.Slot(meshes.SlotOfPart[item.part])
}

func (l *drawList) writeRecords(d *draw) {
	if d.instanced() {
		d.firstRecord = l.poses.reserveRecords(len(d.items) * (1 + d.copies))
	}
	for i := range d.items {
		item := &d.items[i]
		instance := &l.instances[item.instance]
		for c := range 1 + d.copies {
			texel := int(d.recordTable) + l.slotOf(item).Index*partRecordTexels + c*int(d.copyStride)
			if item.instanced {
				texel = d.firstRecord + (c*len(d.items)+i)*partRecordTexels
			}
			record := l.posed(instance, c, item.part).record
			record.materialRow, record.lightRig = int32(item.materialRow), l.rigTexels[instance.lightRig]
			l.poses.setRecord(texel, &record)
		}
	}
}

func (l *drawList) setRanges(d *draw) {
	items := d.items
	if d.instanced() {
		items = items[:1]
	}
	d.all = l.newSpan()
	for i := range items {
		l.addWhole(&d.all, &items[i])
	}
	d.visible = d.all
	if l.options.cull && slices.ContainsFunc(items, l.hasClusters) {
		d.visible = l.newSpan()
		for i := range items {
			l.addVisible(&d.visible, &items[i], d.faces, nil)
		}
	}
}
