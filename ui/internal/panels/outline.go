package panels

import (
	"fmt"
	"slices"
	"strings"

	"plinth/scene"
	"plinth/ui/internal/viewer"
)

// An outline is a model's tree of items, flattened once, so that a frame costs only the rows on view.
type outline struct {
	rows   []outlineRow // each before those below it
	listed []int        // the rows that are not folded away or filtered out
	search string
	// followed is the item that the list last scrolled to.
	followed viewer.Item
	// cursor is the row that was last chosen. A bone has two rows, so its item does not tell.
	cursor int
}

type outlineRow struct {
	item         viewer.Item // the zero one for a group
	name, detail string
	hint         string // tells something without a name from its neighbours
	parent       int    // None for a group at the top
	depth        int
	holds, open  bool
}

// mostRowsOpen is how long a group can be and still begin unfolded.
const mostRowsOpen = 40

func newOutline(s *viewer.Subject) *outline {
	o, m := &outline{}, s.Model
	list := func(title string, kind viewer.ItemKind, open bool, detail func(i int) string) {
		group := o.add(outlineRow{name: title, parent: scene.None})
		for item := range s.Items(kind) {
			o.add(outlineRow{item: item, name: s.Name(item), detail: detail(item.Index), parent: group})
		}
		o.close(group, open)
	}
	list("Meshes", viewer.MeshItem, true, func(i int) string { return grouped(len(m.Meshes[i].Indices) / m.Meshes[i].Primitive.Corners()) })
	for i := range m.Meshes {
		if material := m.Materials[s.MaterialOf(i)].Name; m.Meshes[i].Name == "" {
			o.rows[1+i].hint = material[1+strings.LastIndexAny(material, `/\`):]
		}
	}
	o.addNodes(s, "Bones", true, func(n *scene.Node) bool { return n.Bone && !n.Tag })
	o.addNodes(s, "Tags", true, func(n *scene.Node) bool { return n.Tag })
	list("Shapes", viewer.ShapeItem, true, func(i int) string { return shapeKind(&m.Shapes[i]) })
	if slices.ContainsFunc(m.Nodes, func(n scene.Node) bool { return !n.Bone && !n.Tag }) {
		o.addNodes(s, "Nodes", false, func(*scene.Node) bool { return true })
	}
	list("Skins", viewer.VariantItem, len(s.Skins()) > 1, func(int) string { return "" })
	o.addFrames(s)
	list("Materials", viewer.MaterialItem, false, func(int) string { return "" })
	list("Textures", viewer.ImageItem, false, func(i int) string { return sizeText(s.Images()[i].Pixels.Rect.Size()) })
	o.relist()
	return o
}

func (o *outline) add(row outlineRow) int {
	if row.parent != scene.None {
		row.depth, o.rows[row.parent].holds = o.rows[row.parent].depth+1, true
	}
	o.rows = append(o.rows, row)
	return len(o.rows) - 1
}

// close ends a group, and drops it if it is empty.
func (o *outline) close(group int, open bool) {
	count := 0
	for _, row := range o.rows[group:] {
		if row.item.Kind != viewer.NoItem {
			count++
		}
	}
	if o.rows[group].detail, o.rows[group].open = grouped(count), open && count <= mostRowsOpen; count == 0 {
		o.rows = o.rows[:group]
	}
}

// addNodes hangs each wanted node from the nearest wanted one above it.
func (o *outline) addNodes(s *viewer.Subject, title string, open bool, wanted func(*scene.Node) bool) {
	nodes := s.Model.Nodes
	above, children := make([]int, len(nodes)), make([][]int, 1+len(nodes)) // children count from None
	for i := range nodes {
		if above[i] = nodes[i].Parent; above[i] != scene.None && !wanted(&nodes[above[i]]) {
			above[i] = above[above[i]]
		}
		if wanted(&nodes[i]) {
			children[1+above[i]] = append(children[1+above[i]], i)
		}
	}
	var addBelow func(node, row int)
	addBelow = func(node, row int) {
		for _, child := range children[1+node] {
			item := viewer.Item{Kind: viewer.NodeItem, Index: child}
			addBelow(child, o.add(outlineRow{item: item, name: s.Name(item), parent: row, open: true}))
		}
	}
	group := o.add(outlineRow{name: title, parent: scene.None})
	addBelow(scene.None, group)
	o.close(group, open)
}

func hasVertexFrames(model *scene.Model) bool {
	return slices.Contains([]string{"md2", "md3", "mdl"}, model.Format)
}

// addFrames gives each node that has frames a group of its own, if there are several.
func (o *outline) addFrames(s *viewer.Subject) {
	title, frames := "Morph targets", slices.Collect(s.Items(viewer.FrameItem))
	if hasVertexFrames(s.Model) {
		title = "Frames"
	}
	group := o.add(outlineRow{name: title, parent: scene.None})
	parent := group
	for _, item := range frames {
		if item.Index == 0 && frames[0].Part != frames[len(frames)-1].Part {
			parent = o.add(outlineRow{name: s.Name(viewer.Item{Kind: viewer.NodeItem, Index: s.Model.Parts[item.Part].Node}), parent: group})
		}
		o.add(outlineRow{item: item, name: s.Name(item), detail: fmt.Sprint(item.Index), parent: parent})
	}
	o.close(group, false)
}

// relist works out which rows show. A search lists what matches, folded or not, under its group.
func (o *outline) relist() {
	o.listed = o.listed[:0]
	if wanted := strings.ToLower(strings.TrimSpace(o.search)); wanted != "" {
		group, found := scene.None, map[viewer.Item]bool{{}: true}
		for i, row := range o.rows {
			if row.depth == 0 {
				group = i
			} else if !found[row.item] && strings.Contains(strings.ToLower(row.name+" "+row.hint), wanted) {
				if found[row.item] = true; group != scene.None {
					o.listed, group = append(o.listed, group), scene.None
				}
				o.listed = append(o.listed, i)
			}
		}
		return
	}
	shows := make([]bool, len(o.rows))
	for i, row := range o.rows {
		if shows[i] = row.parent == scene.None || shows[row.parent] && o.rows[row.parent].open; shows[i] {
			o.listed = append(o.listed, i)
		}
	}
}

func (o *outline) searching() bool { return strings.TrimSpace(o.search) != "" }

// reveal unfolds the way to an item, and returns its place in the list, or None.
func (o *outline) reveal(item viewer.Item) int {
	if place := slices.Index(o.listed, o.cursor); place >= 0 && o.rows[o.cursor].item == item && item.Kind != viewer.NoItem {
		return place
	}
	place := func() int { return slices.IndexFunc(o.listed, func(row int) bool { return o.rows[row].item == item }) }
	row := slices.IndexFunc(o.rows, func(row outlineRow) bool { return row.item == item })
	if item.Kind == viewer.NoItem || row < 0 {
		return scene.None
	}
	if place() < 0 {
		for above := o.rows[row].parent; above != scene.None; above = o.rows[above].parent {
			o.rows[above].open = true
		}
		o.relist()
	}
	return place()
}

// resume folds and searches as in the outline of an earlier version of the model.
func (o *outline) resume(before *outline) {
	type key struct {
		name  string
		depth int
	}
	open := map[key]bool{}
	for _, row := range before.rows {
		if row.holds {
			open[key{row.name, row.depth}] = row.open
		}
	}
	for i, row := range o.rows {
		if was, known := open[key{row.name, row.depth}]; known {
			o.rows[i].open = was
		}
	}
	o.search = before.search
	o.relist()
}
