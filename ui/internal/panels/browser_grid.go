package panels

import (
	"slices"
	"sort"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/ui/internal/library"
	"plinth/ui/internal/panels/widgets"
)

// The sizes of the grid, at scale 1.
const (
	minTileSide = 104
	tileGap     = 10
)

// A choice is how a tile was chosen.
type choice uint8

const (
	notChosen choice = iota
	byClick
	byKey
	byMenu
)

// A tileGrid lays the browser's tiles out under their headings. A frame's work is that of the rows in sight.
type tileGrid struct {
	*shared
	grouping library.Grouping
	folded   map[string]bool // by heading
	// cursor is the tile that Enter opens, or nil. The grid scrolls to it while revealFrames counts down.
	cursor       *library.Item
	revealFrames int

	found   gridContent // that the groups were made for
	groups  []library.Group
	matches int

	laidOut bool
	shape   gridShape // that the rows were made for
	rows    []gridRow
	height  float32
}

type gridContent struct {
	index    *library.Index
	search   string
	grouping library.Grouping
}

type gridShape struct {
	columns            int
	side, gap, caption float32
}

// A gridRow is a group's heading, or some of its tiles.
type gridRow struct {
	group       *library.Group
	items       []*library.Item
	top, bottom float32
}

// moveTo puts the cursor on an item and brings it into sight. With nil, it goes to the top.
func (g *tileGrid) moveTo(item *library.Item) {
	g.cursor = item
	g.revealFrames = 2 // the window learns its height a frame late
	if item != nil && g.folded[item.Heading(g.grouping)] {
		g.fold(item.Heading(g.grouping), false)
	}
}

func (g *tileGrid) fold(heading string, folded bool) {
	g.folded[heading] = folded
	g.laidOut = false
}

// isFolded hides nothing that a search has found.
func (g *tileGrid) isFolded(group *library.Group) bool {
	return g.folded[group.Heading] && g.found.search == ""
}

func (g *tileGrid) allFolded() bool {
	return len(g.groups) > 0 && !slices.ContainsFunc(g.groups, func(group library.Group) bool { return !g.isFolded(&group) })
}

func (g *tileGrid) foldAll(folded bool) {
	for _, group := range g.groups {
		g.fold(group.Heading, folded)
	}
}

func (g *tileGrid) find(content gridContent) {
	before := g.found
	g.found, g.laidOut = content, false
	items := content.index.Search(library.ParseQuery(content.search))
	g.groups, g.matches = library.GroupItems(items, content.grouping), len(items)
	switch {
	case content.search != before.search && content.search != "" && len(items) > 0:
		g.moveTo(g.groups[0].Items[0])
	case g.cursor != nil && content.index == before.index:
		g.moveTo(g.cursor)
	case g.cursor != nil:
		g.cursor = content.index.Find(g.cursor.Entry, g.cursor.Asset.ID)
	}
}

func (g *tileGrid) layOut(shape gridShape) {
	g.laidOut, g.shape = true, shape
	g.rows, g.height = g.rows[:0], 0
	add := func(row gridRow, height float32) {
		row.top, row.bottom = g.height, g.height+height
		g.rows = append(g.rows, row)
		g.height = row.bottom
	}
	for i := range g.groups {
		group := &g.groups[i]
		add(gridRow{group: group}, imgui.FrameHeightWithSpacing())
		if g.isFolded(group) {
			continue
		}
		for items := range slices.Chunk(group.Items, shape.columns) {
			add(gridRow{group: group, items: items}, shape.side+shape.caption+shape.gap)
		}
	}
}

// shapeFor stretches the tiles to fill a width.
func (g *tileGrid) shapeFor(width float32) gridShape {
	gap := float32(int(g.ui.Units(tileGap)))
	columns := max(1, int(width/(g.ui.Units(minTileSide)+gap)))
	side := max(1, float32(int(width/float32(columns)))-gap)
	return gridShape{columns: columns, side: side, gap: gap, caption: float32(int(2*imgui.TextLineHeight() + g.ui.Units(5)))}
}

func (g *tileGrid) draw(index *library.Index, search string, height float32, hasKeys bool) (chosen *library.Item, how choice) {
	defer imgui.EndChild()
	if !imgui.BeginChildStrV("tiles", imgui.Vec2{Y: height}, 0, imgui.WindowFlagsAlwaysVerticalScrollbar) {
		return nil, notChosen
	}
	if content := (gridContent{index, search, g.grouping}); content != g.found {
		g.find(content)
	}
	if shape := g.shapeFor(imgui.ContentRegionAvail().X); shape != g.shape || !g.laidOut {
		g.layOut(shape)
	}
	if len(g.rows) == 0 {
		g.ui.Muted("No asset has these words.")
		return nil, notChosen
	}
	if hasKeys && g.handleKeys() {
		chosen, how = g.cursor, byKey
	}
	g.reveal()

	origin := imgui.CursorScreenPos().Add(imgui.Vec2{X: g.shape.gap / 2})
	top, screen := imgui.ScrollY(), imgui.WindowHeight()
	for _, row := range g.rowsBetween(top, top+screen) {
		at := origin.Add(imgui.Vec2{Y: row.top})
		if row.items == nil {
			g.drawHeading(row.group, at)
		}
		for _, item := range row.items {
			if picked := g.drawTile(item, at); picked != notChosen {
				g.cursor, chosen, how = item, item, picked
			}
			at.X += g.shape.side + g.shape.gap
		}
	}
	// Those that a scroll would bring next are asked for after those in sight.
	for _, row := range g.rowsBetween(top+screen, top+1.5*screen) {
		for _, item := range row.items {
			g.host.Thumbnails.Tile(item)
		}
	}
	imgui.SetCursorScreenPos(origin)
	imgui.Dummy(imgui.Vec2{Y: g.height})
	return chosen, how
}

func (g *tileGrid) rowsBetween(top, bottom float32) []gridRow {
	first := sort.Search(len(g.rows), func(i int) bool { return g.rows[i].bottom > top })
	end := sort.Search(len(g.rows), func(i int) bool { return g.rows[i].top >= bottom })
	return g.rows[first:max(first, end)]
}

// cursorPlace returns a row of -1 if the cursor is on no tile of the grid.
func (g *tileGrid) cursorPlace() (row, column int) {
	for row := range g.rows {
		if column := slices.Index(g.rows[row].items, g.cursor); column >= 0 {
			return row, column
		}
	}
	return -1, 0
}

func (g *tileGrid) reveal() {
	if g.revealFrames == 0 {
		return
	}
	g.revealFrames--
	row, _ := g.cursorPlace()
	if row < 0 {
		imgui.SetScrollYFloat(0)
		return
	}
	top, bottom := g.rows[row].top-imgui.FrameHeightWithSpacing(), g.rows[row].bottom
	imgui.SetScrollYFloat(min(max(imgui.ScrollY(), bottom-imgui.WindowHeight()), top))
}

// handleKeys moves the cursor, and reports whether Enter opens its tile.
func (g *tileGrid) handleKeys() bool {
	page := max(1, int(imgui.WindowHeight()/(g.shape.side+g.shape.caption+g.shape.gap)))
	for _, move := range []struct {
		key         imgui.Key
		right, down int
	}{
		{imgui.KeyLeftArrow, -1, 0}, {imgui.KeyRightArrow, 1, 0}, {imgui.KeyUpArrow, 0, -1}, {imgui.KeyDownArrow, 0, 1},
		{imgui.KeyPageUp, 0, -page}, {imgui.KeyPageDown, 0, page},
	} {
		if imgui.IsKeyPressedBool(move.key) {
			g.step(move.right, move.down)
		}
	}
	if !imgui.IsKeyPressedBoolV(imgui.KeyEnter, false) && !imgui.IsKeyPressedBoolV(imgui.KeyKeypadEnter, false) {
		return false
	}
	row, _ := g.cursorPlace()
	return row >= 0
}

// step goes by tiles and by rows of tiles. From no tile, it goes to the first.
func (g *tileGrid) step(right, down int) {
	rows := slices.DeleteFunc(slices.Clone(g.rows), func(row gridRow) bool { return row.items == nil })
	if len(rows) == 0 {
		return
	}
	row := slices.IndexFunc(rows, func(row gridRow) bool { return slices.Contains(row.items, g.cursor) })
	if row < 0 {
		g.moveTo(rows[0].items[0])
		return
	}
	column := slices.Index(rows[row].items, g.cursor) + right
	switch {
	case column < 0 && row > 0:
		row, column = row-1, g.shape.columns
	case column == len(rows[row].items) && row+1 < len(rows):
		row, column = row+1, 0
	}
	items := rows[min(max(row+down, 0), len(rows)-1)].items
	g.moveTo(items[min(max(column, 0), len(items)-1)])
}

func (g *tileGrid) drawHeading(group *library.Group, at imgui.Vec2) {
	width := float32(g.shape.columns)*(g.shape.side+g.shape.gap) - g.shape.gap
	imgui.SetCursorScreenPos(at)
	pushNameID(group.Heading)
	if imgui.InvisibleButton("heading", imgui.Vec2{X: width, Y: imgui.FrameHeight()}) && g.found.search == "" {
		g.fold(group.Heading, !g.isFolded(group))
	}
	imgui.PopID()
	g.ui.Mark("heading " + group.Heading)
	if imgui.IsItemHovered() {
		widgets.FillRect(imgui.ItemRectMin(), imgui.ItemRectMax(), widgets.FieldColor, g.ui.Units(4))
	}
	at.Y += imgui.CurrentStyle().FramePadding().Y
	widgets.PaintArrow(g.ui, at, !g.isFolded(group))
	at.X += imgui.TextLineHeight() + g.ui.Units(3)
	name := widgets.ElideStart(group.Heading, width-g.ui.Units(80))
	g.ui.Paint(at, widgets.TextColor, name)
	at.X += widgets.TextWidth(name) + g.ui.Units(8)
	g.ui.Paint(at, widgets.MutedColor, widgets.FormatCount(len(group.Items)))
}
