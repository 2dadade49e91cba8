package panels

import (
	"fmt"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl32"

	"plinth/ui/internal/panels/widgets"
)

// actions has one for each workspace, in the order of their tabs and keys.
func (w *workspaces) actions() []action {
	actions := []action{{
		name: "Browse", tip: "Find a model by its picture", keyName: "F6", keys: plain(imgui.KeyF6),
		checked: w.browser.open, disabled: len(w.app.Library.Entries) == 0, run: w.browser.show,
	}}
	for _, j := range dockedJobs {
		actions = append(actions, action{
			name: j.name, tip: j.tip, keyName: fmt.Sprint("F", int(j.key-imgui.KeyF1)+1), keys: plain(j.key),
			checked: w.current.job == j && !w.browser.open && len(w.app.Library.Entries) > 0, disabled: len(w.app.Library.Entries) == 0, run: func() { w.pick(j) },
		})
	}
	return actions
}

// panelActions bring a panel into sight, or take one that is in sight out of the workspace. The tools have actions of their own.
func (w *workspaces) panelActions() (actions []action) {
	for _, panel := range w.panels {
		if panel.open != nil {
			continue
		}
		window := panel.window
		present := w.layout.tabs.wasDrawn(window)
		actions = append(actions, action{name: panelTitle(window), checked: present, disabled: w.instance == nil, run: func() {
			if present && slices.Contains(w.current.fronts, window) {
				w.current.choose(window, false)
				return
			}
			if !present {
				w.current.choose(window, true)
			}
			w.show(window)
		}})
	}
	slices.SortFunc(actions, func(a, b action) int { return strings.Compare(a.name, b.name) })
	return actions
}

// tabMargin is the room above and below the tabs, at scale 1.
const tabMargin = 3

// drawBar continues the menu bar: the workspaces' tabs in its middle, and the model's problems at its end.
func (w *workspaces) drawBar() {
	actions := w.actions()
	var letters float32
	for _, a := range actions {
		letters += widgets.TextWidth(a.name)
	}
	left := imgui.CursorPosX() + w.ui.Units(16)
	sides := float32(2 * len(actions))
	padding := mgl32.Clamp((imgui.WindowWidth()-left-letters)/sides, w.ui.Units(2), w.ui.Units(14))
	width := letters + sides*padding
	at := imgui.WindowPos().Add(imgui.Vec2{X: float32(int(max(left, (imgui.WindowWidth()-width)/2)))})
	// One strip behind them all sets them off from the menus.
	margin := imgui.Vec2{Y: w.ui.Units(tabMargin)}
	widgets.FillRect(at.Add(margin), at.Add(imgui.Vec2{X: width, Y: imgui.WindowHeight()}).Sub(margin), widgets.FieldColor, w.ui.Units(4))
	for _, a := range actions {
		at.X += w.drawTab(a, at, padding)
	}
	w.drawProblemCount(at)
}

func (w *workspaces) drawTab(a action, at imgui.Vec2, padding float32) (width float32) {
	size := imgui.Vec2{X: widgets.TextWidth(a.name) + 2*padding, Y: imgui.WindowHeight()}
	imgui.SetCursorScreenPos(at)
	if imgui.InvisibleButton(a.name+"##workspace", size) && !a.disabled {
		a.run()
	}
	w.ui.Mark("workspace " + a.name)
	w.ui.Tooltip(a.tip + " (" + a.keyName + ")")
	margin := imgui.Vec2{Y: w.ui.Units(tabMargin)}
	color := widgets.TextColor
	switch {
	case a.disabled:
		color = widgets.WithAlpha(widgets.MutedColor, 0.6)
	case a.checked:
		widgets.FillRect(at.Add(margin), at.Add(size).Sub(margin), widgets.AccentColor, w.ui.Units(4))
		w.ui.Mark("in workspace " + a.name)
	case imgui.IsItemHovered():
		widgets.FillRect(at.Add(margin), at.Add(size).Sub(margin), widgets.HoverColor, w.ui.Units(4))
	}
	w.ui.Paint(at.Add(imgui.Vec2{X: padding, Y: (size.Y - imgui.TextLineHeight()) / 2}), color, a.name)
	return size.X
}

// drawProblemCount tells in every workspace that the picture may be wrong. It leaves the notes out.
func (w *workspaces) drawProblemCount(after imgui.Vec2) {
	if w.instance == nil || w.browser.open {
		return
	}
	problems := w.app.AssetProblems() // the most severe come first
	count := countFaults(problems)
	text := fmt.Sprint(count, " problems")
	if count == 1 {
		text = "1 problem"
	}
	x := imgui.WindowPos().X + imgui.WindowWidth() - widgets.ButtonWidth(text) - w.ui.Units(6)
	if count == 0 || x < after.X {
		return
	}
	imgui.SetCursorScreenPos(imgui.Vec2{X: x, Y: after.Y})
	imgui.PushStyleColorVec4(imgui.ColText, severityColors[problems[0].Severity])
	imgui.PushStyleColorVec4(imgui.ColButton, imgui.Vec4{})
	clicked := imgui.ButtonV(text+"###problem count", imgui.Vec2{Y: imgui.WindowHeight()})
	imgui.PopStyleColorV(2)
	w.ui.Mark("problem count")
	w.ui.Mark("count " + text)
	w.ui.Tooltip(problems[0].Message)
	if clicked {
		w.showIn(inspectJob, problemsWindow)
	}
}
