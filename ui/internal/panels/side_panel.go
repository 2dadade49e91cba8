package panels

import "github.com/AllenDang/cimgui-go/imgui"

// A sidePanel is one that opens beside the viewport when it is asked for, and that its tab closes.
type sidePanel struct {
	*shared
	open bool
}

func (p *sidePanel) toggleAction(name, tip string, enabled bool, toggle func()) action {
	return action{name: name, tip: tip, checked: p.open, disabled: !enabled && !p.open, run: toggle}
}

func (p *sidePanel) toggle() { p.open = !p.open }

func (p *sidePanel) drawWindow(name string, content func()) {
	if !p.open {
		return
	}
	inFront := imgui.BeginV(name, &p.open, imgui.WindowFlagsNoCollapse)
	p.noteTab(name, inFront)
	if inFront {
		content()
	}
	imgui.End()
}

// studyPanels are those that look closely at animation.
type studyPanels struct {
	analysis *analysisPanel
	curves   *curvesPanel
	boneMap  *boneMapPanel
}

func (s studyPanels) actions() []action {
	in := s.analysis.instance
	hasClips := in != nil && len(in.Model.Clips) > 0
	return []action{
		s.analysis.toggleAction("Analysis", "Measure the feet's slide, the speed, the loop's seam and pops", hasClips, s.analysis.toggle),
		s.curves.toggleAction("Curves", "Plot the keys of the selected bone or morph target", hasClips, s.curves.toggle),
		{name: "Add clips…", tip: addClipsTip, disabled: in == nil, run: func() { s.boneMap.askForClips(in) }},
		s.boneMap.toggleAction("Bone map", "See and change how another character's clips are retargeted", in != nil, s.boneMap.toggle),
	}
}
