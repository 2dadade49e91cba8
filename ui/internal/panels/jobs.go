package panels

import (
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/world"
)

// A dockSlot is a place of a default layout.
type dockSlot uint8

const (
	dockLeft dockSlot = iota
	dockRightTop
	dockRight
	dockBesideViewport
	dockBottom
	dockBottomRight
	dockSlots
)

// A job is what a workspace is for, and how it looks until the user changes it.
type job struct {
	name, tip string
	key       imgui.Key
	// windows are the tabs of each slot, in order.
	windows [dockSlots][]string
	// anchors stay when they have nothing to show. Each slot has one, or a panel that never leaves, so that the
	// others come and go as tabs and nothing moves.
	anchors []string
	// rightTopHeight gives the height of that slot in a column of some height, at scale 1.
	rightTopHeight func(column float32) float32
}

var (
	inspectJob = &job{
		name: "Inspect", tip: "Meshes, bones, materials and problems", key: imgui.KeyF7,
		windows: [dockSlots][]string{
			dockRightTop: {outlinerWindow, clipsWindow, libraryWindow, modelsWindow},
			dockRight:    {inspectorWindow, setupWindow, passesWindow, problemsWindow},
		},
		rightTopHeight: outlinerHeight,
	}
	animateJob = &job{
		name: "Animate", tip: "Clips, states and the timeline", key: imgui.KeyF8,
		windows: [dockSlots][]string{
			dockLeft:        {clipsWindow, libraryWindow},
			dockRightTop:    {outlinerWindow, modelsWindow},
			dockRight:       {inspectorWindow, setupWindow, passesWindow, gameWindow},
			dockBottom:      {statesWindow, stateGraphWindow, blendSpaceWindow},
			dockBottomRight: {timelineWindow, problemsWindow},
		},
		anchors:        []string{clipsWindow, statesWindow, timelineWindow},
		rightTopHeight: outlinerHeight,
	}
	compareJob = &job{
		name: "Compare", tip: "Models side by side, and what has changed between two versions", key: imgui.KeyF9,
		windows: [dockSlots][]string{
			dockRightTop: {compareWindow, modelsWindow},
			dockRight:    {inspectorWindow, clipsWindow, libraryWindow},
		},
		rightTopHeight: func(column float32) float32 { return max(0.5*column, column-440) },
	}
	presentJob = &job{
		name: "Present", tip: "Lights, pictures and videos", key: imgui.KeyF10,
		windows: [dockSlots][]string{
			dockRightTop: {outputWindow, clipsWindow},
			dockRight:    {lightsWindow},
		},
		rightTopHeight: func(column float32) float32 { return max(180, 0.2*column) },
	}

	// dockedJobs are all but Browse, where the browser fills the window.
	dockedJobs = []*job{inspectJob, animateJob, compareJob, presentJob}
)

// outlinerHeight leaves the inspector most of a low column, and no more of a high one than it can fill.
func outlinerHeight(column float32) float32 { return max(0.4*column, column-760) }

// id is its key in the settings.
func (j *job) id() string { return strings.ToLower(j.name) }

func (j *job) lists(window string) bool {
	return slices.ContainsFunc(j.windows[:], func(tabs []string) bool { return slices.Contains(tabs, window) })
}

// places returns the tabs of each slot, with the panels that the user may add after the job's own.
func (j *job) places(panels []dockedPanel) (tabs [dockSlots][]string) {
	for slot := range tabs {
		tabs[slot] = slices.Clone(j.windows[slot])
	}
	for _, panel := range panels {
		if !j.lists(panel.window) {
			tabs[panel.slot] = append(tabs[panel.slot], panel.window)
		}
	}
	return tabs
}

// jobFor returns the one that suits a model. The clips of a DMF are only its frames.
func jobFor(in *world.Instance) *job {
	moves := slices.ContainsFunc(in.Model.Clips, func(clip scene.Clip) bool { return clip.Duration > 0 })
	if len(in.Playback.Run.States()) > 0 || moves && in.Model.DMF == nil {
		return animateJob
	}
	return inspectJob
}
