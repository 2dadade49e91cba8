package panels

import (
	"slices"

	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/settings"
)

// workspaces decides which workspace is on view, and which of its panels.
type workspaces struct {
	*shared
	panels  []dockedPanel
	browser *browser // which is the Browse workspace, and covers the current one
	layout  *layout

	all     map[*job]*workspace
	current *workspace
	// picked says that the user has chosen it, so that opening a file does not choose another.
	picked bool
	// opening says that the next model comes from opening a file, and not from stepping through those that are open.
	// justSent says that the app may not have had that command yet.
	opening, justSent bool
	comparing         bool
}

func newWorkspaces(ctx *shared, panels []dockedPanel, browser *browser, stored settings.Settings) *workspaces {
	w := &workspaces{shared: ctx, panels: panels, browser: browser, all: map[*job]*workspace{}, opening: true}
	for _, j := range dockedJobs {
		w.all[j] = newWorkspace(j, stored)
	}
	w.current = w.all[inspectJob]
	w.layout = newLayout(ctx, panels, w.current)
	return w
}

// changes returns the workspaces that the user has changed in this run.
func (w *workspaces) changes() map[string]settings.Workspace {
	w.layout.keep()
	changed := map[string]settings.Workspace{}
	for j, space := range w.all {
		if space.changed {
			changed[j.id()] = settings.Workspace{Layout: space.own, Panels: space.chosen}
		}
	}
	return changed
}

func (w *workspaces) enter(j *job) {
	if w.current.job == j {
		return
	}
	w.current.tools = w.openTools()
	w.current = w.all[j]
	w.setTools(w.current.tools)
	w.layout.use(w.current)
}

// pick is the user's own choice.
func (w *workspaces) pick(j *job) {
	w.enter(j)
	w.picked = true
	w.uncover()
}

func (w *workspaces) uncover() {
	w.hidden = false
	w.browser.close()
}

func (w *workspaces) reset() {
	*w.current = workspace{job: w.current.job, chosen: map[string]bool{}, changed: true}
	w.setTools(nil)
	w.layout.use(w.current)
	w.uncover()
}

// follow chooses the workspace for what has been opened. arrived says that another model has come on view.
func (w *workspaces) follow(arrived bool) {
	comparing := w.world.Comparison != nil
	switch {
	case comparing && !w.comparing:
		w.enter(compareJob)
		w.layout.raise(compareWindow)
		w.picked = false
	case arrived && w.opening && !comparing:
		w.suit()
	}
	w.comparing = comparing
	if _, loading := w.app.Library.Loading(); arrived || !loading && !w.justSent {
		w.opening = false
	}
	w.justSent = false
}

// expectModel comes with a command that opens one.
func (w *workspaces) expectModel() {
	w.opening = true
	w.justSent = true
}

// suit leaves a workspace that the user has picked only if it has nothing for the model on view.
func (w *workspaces) suit() {
	if !w.picked || w.current.job == animateJob && !w.animated() {
		w.enter(jobFor(w.instance))
		w.picked = false
	}
}

// show brings a panel into sight in this workspace.
func (w *workspaces) show(window string) {
	panel := w.panels[slices.IndexFunc(w.panels, func(p dockedPanel) bool { return p.window == window })]
	switch {
	case panel.open != nil:
		*panel.open = true
	case !w.current.has(window):
		w.current.choose(window, true)
	}
	if w.givesWay(window) {
		w.setTools(nil)
	}
	w.layout.raise(window)
	w.uncover()
}

// showIn goes to a job's workspace for a panel that this one lacks.
func (w *workspaces) showIn(j *job, window string) {
	if !w.current.has(window) {
		w.enter(j)
	}
	w.show(window)
}

func (w *workspaces) openTools() (windows []string) {
	for _, panel := range w.panels {
		if panel.open != nil && *panel.open {
			windows = append(windows, panel.window)
		}
	}
	return windows
}

func (w *workspaces) setTools(windows []string) {
	for _, panel := range w.panels {
		if panel.open != nil {
			*panel.open = slices.Contains(windows, panel.window)
		}
	}
}

// givesWay reports whether a panel is in a right column that would leave no viewport to speak of, beside a left one and a tool.
func (w *workspaces) givesWay(window string) bool {
	const threeColumnsAndViewport = 1200
	tabs := &w.current.windows
	return len(tabs[dockLeft]) > 0 && w.layout.size.X < w.ui.Units(threeColumnsAndViewport) && slices.ContainsFunc(w.openTools(), w.layout.tabs.wasDrawn) &&
		slices.Contains(tabs[dockRight], window)
}

// drawPanels draws those of the current workspace.
func (w *workspaces) drawPanels() {
	_, loading := w.app.Library.Loading()
	for _, panel := range w.panels {
		belongs := panel.open != nil || w.current.has(panel.window) && !w.givesWay(panel.window)
		switch {
		case !belongs:
		case w.instance != nil:
			panel.draw()
			if !w.layout.tabs.drawn(panel.window) && w.current.keeps(panel.window) {
				w.drawEmpty(panel.window, panel.whenEmpty)
			}
		case panel.window == libraryWindow && libraryHasChoice(w.app): // it alone needs no model
			panel.draw()
		case loading && w.layout.tabs.wasDrawn(panel.window): // between a model that was closed and the next
			w.drawEmpty(panel.window, "")
		}
	}
}

func (w *workspaces) drawEmpty(window, reason string) {
	if title := panelTitle(window); title != window {
		window = title + window
	}
	w.window(window, func() {
		w.ui.Wrapped(widgets.MutedColor, reason)
		w.ui.Mark("empty " + panelTitle(windowID(window)))
	})
}
