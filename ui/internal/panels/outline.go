package panels

import (
	"fmt"
	"slices"
	"strings"

	"plinth/scene"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

// An outline is a model's tree of items, flattened once, so that a frame costs only the rows on view.
type outline struct {
	rows   []outlineRow // each before those below it
	listed []int        // the rows that are not collapsed or filtered out
	search string
	// followed is the item that the list last scrolled to.
	followed world.Item
	// cursor is the row that was last chosen. A bone has two rows, so its item does not tell.
	cursor int
}

type outlineRow struct {
	item              world.Item // the zero one for a group
	name, detail      string
	hint              string // tells something without a name from its neighbours
	parent            int    // None for a group at the top
	depth             int
	hasChildren, open bool
}

// maxRowsExpanded is how long a group can be and still begin expanded.
const maxRowsExpanded = 40

func newOutline(in *world.Instance) *outline {
	o := &outline{}
	m := in.Model
	list := func(title string, kind world.ItemKind, open bool, detail func(i int) string) {
		group := o.add(outlineRow{name: title, parent: scene.None})
		for item := range in.Items.OfKind(kind) {
			o.add(outlineRow{item: item, name: in.Items.Name(item), detail: detail(item.Index), parent: group})
		}
		o.close(group, open)
	}
	list("Meshes", world.MeshItem, true, func(i int) string {
		return widgets.FormatCount(len(m.Meshes[i].Indices) / m.Meshes[i].Primitive.Corners())
	})
	for i := range m.Meshes {
		material := m.Materials[in.MaterialOf(i)].Name
		if m.Meshes[i].Name == "" {
			o.rows[1+i].hint = material[1+strings.LastIndexAny(material, `/\`):]
		}
	}
	o.addNodes(in, "Bones", true, func(n *scene.Node) bool { return n.Bone && !n.Tag })
	o.addNodes(in, "Tags", true, func(n *scene.Node) bool { return n.Tag })
	list("Shapes", world.ShapeItem, true, func(i int) string { return shapeKind(&m.Shapes[i]) })
	if slices.ContainsFunc(m.Nodes, func(n scene.Node) bool { return !n.Bone && !n.Tag }) {
		o.addNodes(in, "Nodes", false, func(*scene.Node) bool { return true })
	}
	list("Skins", world.VariantItem, len(in.Skins()) > 1, func(int) string { return "" })
	o.addFrames(in)
	list("Materials", world.MaterialItem, false, func(int) string { return "" })
	list("Textures", world.ImageItem, false, func(i int) string { return widgets.FormatSize(in.Items.Images[i].Size()) })
	o.relist()
	return o
}

func (o *outline) add(row outlineRow) int {
	if row.parent != scene.None {
		row.depth = o.rows[row.parent].depth + 1
		o.rows[row.parent].hasChildren = true
	}
	o.rows = append(o.rows, row)
	return len(o.rows) - 1
}

// close ends a group, and drops it if it is empty.
func (o *outline) close(group int, open bool) {
	count := 0
	for _, row := range o.rows[group:] {
		if row.item.Kind != world.NoItem {
			count++
		}
	}
	o.rows[group].detail = widgets.FormatCount(count)
	o.rows[group].open = open && count <= maxRowsExpanded
	if count == 0 {
		o.rows = o.rows[:group]
	}
}

// addNodes puts each wanted node under its nearest wanted ancestor.
func (o *outline) addNodes(in *world.Instance, title string, open bool, wanted func(*scene.Node) bool) {
	nodes := in.Model.Nodes
	ancestor := make([]int, len(nodes))
	children := make([][]int, 1+len(nodes)) // children count from None
	for i := range nodes {
		ancestor[i] = nodes[i].Parent
		if ancestor[i] != scene.None && !wanted(&nodes[ancestor[i]]) {
			ancestor[i] = ancestor[ancestor[i]]
		}
		if wanted(&nodes[i]) {
			children[1+ancestor[i]] = append(children[1+ancestor[i]], i)
		}
	}
	var addBelow func(node, row int)
	addBelow = func(node, row int) {
		for _, child := range children[1+node] {
			item := world.Item{Kind: world.NodeItem, Index: child}
			addBelow(child, o.add(outlineRow{item: item, name: in.Items.Name(item), parent: row, open: true}))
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
func (o *outline) addFrames(in *world.Instance) {
	title := "Morph targets"
	frames := slices.Collect(in.Items.OfKind(world.MorphItem))
	if hasVertexFrames(in.Model) {
		title = "Frames"
	}
	group := o.add(outlineRow{name: title, parent: scene.None})
	parent := group
	for _, item := range frames {
		if item.Index == 0 && frames[0].Part != frames[len(frames)-1].Part {
			parent = o.add(outlineRow{name: in.Items.Name(world.Item{Kind: world.NodeItem, Index: in.Model.Parts[item.Part].Node}), parent: group})
		}
		o.add(outlineRow{item: item, name: in.Items.Name(item), detail: fmt.Sprint(item.Index), parent: parent})
	}
	o.close(group, false)
}

// relist works out which rows show. A search lists what matches, collapsed or not, under its group.
func (o *outline) relist() {
	o.listed = o.listed[:0]
	if wanted := strings.ToLower(strings.TrimSpace(o.search)); wanted != "" {
		group := scene.None
		found := map[world.Item]bool{{}: true}
		for i, row := range o.rows {
			if row.depth == 0 {
				group = i
			} else if !found[row.item] && strings.Contains(strings.ToLower(row.name+" "+row.hint), wanted) {
				found[row.item] = true
				if group != scene.None {
					o.listed = append(o.listed, group)
					group = scene.None
				}
				o.listed = append(o.listed, i)
			}
		}
		return
	}
	shows := make([]bool, len(o.rows))
	for i, row := range o.rows {
		shows[i] = row.parent == scene.None || shows[row.parent] && o.rows[row.parent].open
		if shows[i] {
			o.listed = append(o.listed, i)
		}
	}
}

func (o *outline) searching() bool { return strings.TrimSpace(o.search) != "" }

// reveal expands the path to an item, and returns its place in the list, or None.
func (o *outline) reveal(item world.Item) int {
	if place := slices.Index(o.listed, o.cursor); place >= 0 && o.rows[o.cursor].item == item && item.Kind != world.NoItem {
		return place
	}
	place := func() int { return slices.IndexFunc(o.listed, func(row int) bool { return o.rows[row].item == item }) }
	row := slices.IndexFunc(o.rows, func(row outlineRow) bool { return row.item == item })
	if item.Kind == world.NoItem || row < 0 {
		return scene.None
	}
	if place() < 0 {
		for ancestor := o.rows[row].parent; ancestor != scene.None; ancestor = o.rows[ancestor].parent {
			o.rows[ancestor].open = true
		}
		o.relist()
	}
	return place()
}

// resume collapses and searches as in the outline of an earlier version of the model.
func (o *outline) resume(before *outline) {
	type key struct {
		name  string
		depth int
	}
	open := map[key]bool{}
	for _, row := range before.rows {
		if row.hasChildren {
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
