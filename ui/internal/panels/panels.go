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

// A dockedPanel is a panel and where the default layout docks its windows.
type dockedPanel struct {
	panel
	windows dockWindows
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
	ctx := &shared{ui: widgets.New(), host: &p.Host, app: a, world: a.World, send: send}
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
	p.viewport = newViewportPanel(ctx, gizmo, textures, deform)
	p.viewport.messages.boneMap = studies.boneMap
	p.browser = newBrowser(ctx)
	p.docked = []dockedPanel{
		{&libraryPanel{shared: ctx, browser: p.browser}, dockWindows{libraryWindow: dockLeftTop}},
		{&modelsPanel{ctx}, dockWindows{modelsWindow: dockRightTop}},
		{outliner, dockWindows{outlinerWindow: dockLeft, outlinerWindow + atRight: dockRightTop}},
		{textures, dockWindows{texturesWindow: dockBesideViewport}},
		{&clipsPanel{shared: ctx}, dockWindows{clipsWindow: dockLeftBottom, clipsWindow + asTab: dockLeft}},
		{p.inspector, dockWindows{inspectorWindow: dockRight}},
		{&passesPanel{ctx}, dockWindows{passesWindow: dockRight}},
		{&gamePanel{shared: ctx, damage: 10}, dockWindows{gameWindow: dockRight}},
		{&lightsPanel{ctx}, dockWindows{lightsWindow: dockRight}},
		{&comparePanel{shared: ctx}, dockWindows{compareWindow: dockRight}},
		{p.problems, dockWindows{problemsWindow: dockRightBottom}},
		{deform, dockWindows{deformWindow: dockBesideViewport}},
		{studies.analysis, dockWindows{analysisWindow: dockBesideViewport}},
		{studies.curves, dockWindows{curvesWindow: dockBesideViewport}},
		{studies.boneMap, dockWindows{boneMapWindow: dockBesideViewport}},
		{&setupPanel{shared: ctx, chooser: widgets.NewChooser(ctx.ui), files: files}, dockWindows{setupWindow: dockLeft, setupWindow + atRight: dockRight}},
		{&statesPanel{shared: ctx, editor: editor}, dockWindows{statesWindow: dockBottom}},
		{&stateGraphPanel{shared: ctx, editor: editor}, dockWindows{stateGraphWindow: dockBottom}},
		{&blendSpacePanel{shared: ctx, editor: editor}, dockWindows{blendSpaceWindow: dockBottom}},
		{&timelinePanel{shared: ctx, log: decisionLog{ctx}, scenarios: scenarioList{shared: ctx}, analysis: studies.analysis}, dockWindows{timelineWindow: dockBottomRight}},
	}
	p.layout = newLayout(ctx, p.docked, stored.Layout)
	p.layout.besideViewport = func() bool { return textures.open || deform.visible() || studies.anyOpen() }

	palette := &commandPalette{shared: ctx, browser: p.browser}
	share := newShareDialog(ctx, files)
	export := &exportDialog{shared: ctx, files: files}
	p.dialogs = []panel{&playMode{shared: ctx}, palette, share, export, ctx.views, &questionDialog{shared: ctx, files: files}, files}
	p.menus = &menuBar{shared: ctx, layout: p.layout, outliner: outliner, textures: textures, palette: palette, files: files, share: share, export: export}
	p.menus.studies = studies
	p.menus.browser = p.browser
	palette.eachAction = p.menus.eachAction
	return p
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
	afterTyping := p.menus.runShortcuts()
	if !ctx.hidden {
		p.menus.draw()
	}
	p.layout.dock()
	if p.browser.open {
		p.browser.draw()
	} else {
		p.drawDocked()
	}
	if afterTyping != nil {
		afterTyping()
	}
	for _, dialog := range p.dialogs {
		dialog.draw()
	}
	ctx.ui.EndFrame()
	return ctx.requests
}

func (p *Panels) drawDocked() {
	p.viewport.draw()
	for _, docked := range p.docked {
		if p.layout.shows(docked.windows) {
			docked.draw()
		}
	}
	p.layout.keepRoomForViewport()
}

// Browsing reports whether the browser has taken the place of the viewport and the panels.
func (p *Panels) Browsing() bool { return p.browser.open }

// followModel tells the panels when another model, or another version of it, has come on view.
func (p *Panels) followModel() {
	before, now := p.ctx.instance, p.ctx.world.Active()
	if now == before {
		return
	}
	earlier := p.ctx.source
	p.ctx.instance, p.ctx.source = now, p.ctx.app.Active()
	if now == nil {
		p.ctx.info = modelInfo{}
		return
	}
	p.ctx.info = newModelInfo(p.ctx.app, now)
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
		p.layout.settling() && !p.browser.open || p.browser.closing() || p.ClipPreview.Playing()
}

// Layout returns the panels' places as they are now.
func (p *Panels) Layout() settings.Layout { return p.layout.current() }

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
