// Package panels draws the ImGui interface. Each panel and dialog is a type with its own state: it reads the app and
// sends commands, and changes nothing else. To add one, write the type and give it a row in New.
package panels

import (
	"image"
	"slices"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/format"
	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/settings"
)

// Background shows wherever neither a panel nor the viewport does.
var Background = mgl32.Vec3{widgets.ChromeColor.X, widgets.ChromeColor.Y, widgets.ChromeColor.Z}

// A panel draws one part of the interface in each frame, or nothing if it has nothing to show.
type panel interface{ draw() }

// A modelObserver is a panel whose state is about the model on view.
type modelObserver interface {
	// modelChanged is told whether the new model is another version of the same asset.
	modelChanged(reloaded bool)
}

// A dockedPanel is a panel that a workspace can have.
type dockedPanel struct {
	panel
	window string // stored layouts know it by this name
	// slot is where it goes in a workspace whose job does not list it.
	slot dockSlot
	// whenEmpty stands in for it where it is kept though it draws nothing.
	whenEmpty string
	// open, if not nil, makes it a tool: one that any workspace shows while this is set.
	open *bool
}

// Panels is the whole interface.
type Panels struct {
	Host

	ctx      *shared
	layout   *layout
	menus    *menuBar
	viewport *viewportPanel
	browser  *browser
	docked   []dockedPanel
	dialogs  []panel

	// The window has something to tell these.
	inspector *inspectorPanel
	problems  *problemsPanel
}

// New sets up the current ImGui context, as the user left it.
func New(a *app.App, send func(app.Command), stored settings.Settings) *Panels {
	io := imgui.CurrentIO()
	io.SetIniFilename("")
	io.SetConfigFlags(imgui.ConfigFlagsDockingEnable)
	io.SetConfigDragClickToInputText(true)

	p := &Panels{Host: Host{Preferences: stored.Preferences, Recent: stored.Recent, Saved: stored.Saved}}
	ctx := &shared{ui: widgets.New(), host: &p.Host, app: a, world: a.World}
	styleGizmo(ctx.ui.Scale())
	ctx.views = &savedViews{shared: ctx}
	p.ctx = ctx

	files := &fileDialog{shared: ctx}
	gizmo := &gizmo{shared: ctx}
	outliner := &outlinerPanel{shared: ctx}
	textures := &texturesPanel{shared: ctx}
	deform := &deformPanel{shared: ctx}
	editor := &stateEditor{shared: ctx, clips: &clipChooser{widgets.NewChooser(ctx.ui), ctx}}
	p.inspector = &inspectorPanel{shared: ctx, states: editor, props: widgets.NewProperties(ctx.ui), gizmo: gizmo, textures: textures}
	studies := studyPanels{
		analysis: newAnalysisPanel(ctx), curves: &curvesPanel{sidePanel: sidePanel{shared: ctx}},
		boneMap: &boneMapPanel{sidePanel: sidePanel{shared: ctx}, chooser: widgets.NewChooser(ctx.ui), files: files},
	}
	p.inspector.budget = budgetSection{shared: ctx, files: files}
	p.problems = &problemsPanel{shared: ctx, boneMap: studies.boneMap}
	p.viewport = newViewportPanel(ctx, gizmo, textures, deform, files)
	p.viewport.messages.boneMap = studies.boneMap
	p.browser = newBrowser(ctx, files)
	share := newShareDialog(ctx, files)
	timeline := &timelinePanel{shared: ctx, log: decisionLog{ctx}, scenarios: scenarioList{shared: ctx}, analysis: studies.analysis}
	const needsClips = "This needs a model with clips."
	p.docked = []dockedPanel{
		{panel: outliner, window: outlinerWindow, slot: dockLeft},
		{panel: &clipsPanel{shared: ctx, boneMap: studies.boneMap}, window: clipsWindow, slot: dockRightTop, whenEmpty: noClips},
		{panel: &libraryPanel{shared: ctx, browser: p.browser}, window: libraryWindow, slot: dockRightTop},
		{panel: &modelsPanel{ctx, files}, window: modelsWindow, slot: dockRightTop, whenEmpty: "Two versions are being compared."},
		{panel: p.inspector, window: inspectorWindow, slot: dockRight},
		{panel: &setupPanel{shared: ctx, chooser: widgets.NewChooser(ctx.ui), files: files}, window: setupWindow, slot: dockRight},
		{panel: &passesPanel{ctx}, window: passesWindow, slot: dockRight, whenEmpty: "Only a package or a shader script has passes."},
		{panel: &gamePanel{shared: ctx, damage: 10}, window: gameWindow, slot: dockRight, whenEmpty: "Only a package's model belongs to a game."},
		{panel: &lightsPanel{ctx}, window: lightsWindow, slot: dockRight},
		{panel: &outputPanel{ctx, share}, window: outputWindow, slot: dockRight},
		{panel: &comparePanel{shared: ctx}, window: compareWindow, slot: dockRight, whenEmpty: "Choose Models > Compare with a later version."},
		{panel: p.problems, window: problemsWindow, slot: dockRight, whenEmpty: "This model has no problems."},
		{panel: &statesPanel{shared: ctx, editor: editor}, window: statesWindow, slot: dockBottom, whenEmpty: "A state plays clips, and this model has none."},
		{panel: &stateGraphPanel{shared: ctx, editor: editor}, window: stateGraphWindow, slot: dockBottom, whenEmpty: needsClips},
		{panel: &blendSpacePanel{shared: ctx, editor: editor}, window: blendSpaceWindow, slot: dockBottom, whenEmpty: needsClips},
		{panel: timeline, window: timelineWindow, slot: dockBottomRight, whenEmpty: "What plays, and why, shows here."},
		{panel: textures, window: texturesWindow, slot: dockBesideViewport, open: &textures.open},
		{panel: deform, window: deformWindow, slot: dockBesideViewport, open: &deform.open},
		{panel: studies.analysis, window: analysisWindow, slot: dockBesideViewport, open: &studies.analysis.open},
		{panel: studies.curves, window: curvesWindow, slot: dockBesideViewport, open: &studies.curves.open},
		{panel: studies.boneMap, window: boneMapWindow, slot: dockBesideViewport, open: &studies.boneMap.open},
	}
	ctx.workspaces = newWorkspaces(ctx, p.docked, p.browser, stored)
	p.layout = ctx.workspaces.layout
	ctx.send = func(command app.Command) {
		if _, opens := command.(app.Open); opens {
			ctx.workspaces.expectModel()
		}
		send(command)
	}

	palette := &commandPalette{shared: ctx, browser: p.browser}
	export := &exportDialog{shared: ctx, files: files}
	p.dialogs = []panel{&playMode{shared: ctx}, palette, share, export, ctx.views, &questionDialog{shared: ctx, files: files}, files}
	p.menus = &menuBar{shared: ctx, layout: p.layout, outliner: outliner, textures: textures, palette: palette, files: files, share: share, export: export}
	p.menus.studies = studies
	p.menus.browser = p.browser
	palette.eachAction = p.menus.eachAction
	return p
}

// BorrowedOverlays are those that panels show for a while, and that are so no preference to store.
func (p *Panels) BorrowedOverlays() scene.Overlays {
	if p.menus.studies.boneMap.showsSkeleton {
		return scene.Footprints | scene.Skeleton
	}
	return scene.Footprints
}

// Fit comes before each frame. It sizes the interface for the monitor and the window.
func (p *Panels) Fit(monitorScale float32) { p.layout.fit(monitorScale) }

// Draw builds one frame of the interface.
func (p *Panels) Draw() Requests {
	ctx := p.ctx
	ctx.requests = Requests{}
	ctx.ui.Landmarks = p.Landmarks
	clear(p.Landmarks)
	ctx.ui.BeginFrame()
	p.followModel()
	p.browser.followLibrary()
	if !imgui.IsAnyItemActive() && !imgui.IsMouseDown(imgui.MouseButtonLeft) { // the gizmo is no item
		ctx.gesture++
	}
	workspace, tools := ctx.workspaces.current, ctx.workspaces.openTools()
	afterTyping := p.menus.runShortcuts()
	if !ctx.hidden {
		p.menus.draw()
	}
	p.layout.dock()
	if p.browser.open {
		p.browser.draw()
	} else {
		p.viewport.draw()
		if !ctx.hidden {
			p.inspector.states.raiseInspector()
			ctx.workspaces.drawPanels()
		}
	}
	if afterTyping != nil {
		afterTyping()
	}
	for _, dialog := range p.dialogs {
		dialog.draw()
	}
	for _, tool := range ctx.workspaces.openTools() {
		if ctx.workspaces.current == workspace && !slices.Contains(tools, tool) {
			ctx.workspaces.show(tool)
		}
	}
	p.layout.endFrame()
	ctx.requests.Unsettled = ctx.requests.Unsettled || p.layout.settling()
	ctx.ui.EndFrame()
	return ctx.requests
}

// Browsing reports whether the browser has taken the place of the viewport and the panels.
func (p *Panels) Browsing() bool { return p.browser.open }

// followModel tells the panels when another model, or another version of it, has come on view.
func (p *Panels) followModel() {
	before, now := p.ctx.instance, p.ctx.world.Active()
	if now == before {
		p.ctx.workspaces.follow(false)
		return
	}
	earlier := p.ctx.source
	p.ctx.instance, p.ctx.source = now, p.ctx.app.Active()
	if now == nil {
		p.ctx.info = modelInfo{}
		return
	}
	p.ctx.info = newModelInfo(p.ctx.app, now)
	p.ctx.workspaces.follow(true)
	reloaded := before != nil && earlier.Key() == p.ctx.source.Key()
	for _, docked := range p.docked {
		if observer, observes := docked.panel.(modelObserver); observes {
			observer.modelChanged(reloaded)
		}
	}
}

// Busy reports whether frames are needed though no input comes: a widget is held, a preview plays, or ImGui, which takes about one
// press a frame, has not caught up.
func (p *Panels) Busy() bool {
	return imgui.IsAnyItemActive() && imgui.IsAnyMouseDown() || imgui.CurrentContext().InputEventsQueue().Size > 0 ||
		p.layout.settling() || p.browser.closing() || p.ClipPreview.Playing()
}

// ChangedWorkspaces returns those that the user has changed in this run, as they are now.
func (p *Panels) ChangedWorkspaces() map[string]settings.Workspace { return p.ctx.workspaces.changes() }

// Open opens files that the system has handed over.
func (p *Panels) Open(paths []string) { p.ctx.send(app.Open{Paths: paths}) }

// Scale returns how many of the window's units the interface draws for one of its own.
func (p *Panels) Scale() float32 { return p.ctx.ui.Scale() }

// Announce shows a line over the viewport for a few seconds.
func (p *Panels) Announce(notice string) { p.ctx.toast.show(notice) }

// Announcing reports whether such a line is on view.
func (p *Panels) Announcing() bool { return p.ctx.toast.text != "" }

// NoteFrameTime tells how long a frame took in which the viewport was redrawn.
func (p *Panels) NoteFrameTime(took time.Duration) { p.inspector.addFrameTime(took) }

// Drop takes files that were let go at a point of the window. Images relink textures, and all else opens.
func (p *Panels) Drop(paths []string, at image.Point) {
	if i := slices.IndexFunc(paths, format.IsPanorama); i >= 0 {
		p.ctx.send(app.OpenEnvironment{Path: paths[i]})
		paths = slices.DeleteFunc(slices.Clone(paths), format.IsPanorama)
	}
	if len(paths) == 0 {
		return
	}
	if others := slices.DeleteFunc(slices.Clone(paths), format.IsImage); len(others) > 0 {
		p.ctx.send(app.Open{Paths: others})
		return
	}
	p.ctx.send(app.Relink{Images: paths, Texture: p.problems.textureAt(at)})
}
