package panels

import (
	"cmp"
	"path/filepath"

	"github.com/AllenDang/cimgui-go/imgui"

	"plinth/scene"
	"plinth/ui/internal/budget"
	"plinth/ui/internal/panels/widgets"
	"plinth/ui/internal/world"
)

// A budgetSection shows the model against the limits of the file that the preferences name.
type budgetSection struct {
	*shared
	files *fileDialog

	// The file is read again for each model, and each time that one reloads.
	file  string
	model *scene.Model
	lines []budget.Line
	err   error
}

func (s *budgetSection) draw() {
	file := s.host.Preferences.Budget
	if file != s.file || s.model != s.source.Source {
		s.file, s.model = file, s.source.Source
		s.compare()
	}
	if s.err != nil {
		s.ui.Wrapped(widgets.ErrorColor, s.err.Error())
	}
	for _, line := range s.lines {
		s.drawLine(line)
	}
	if s.ui.Button("Choose a budget…", `A JSON file of a team's limits, such as {"triangles": 8000, "bones": 60}`, true) {
		s.files.askForFile("Choose a budget", func(path string) {
			s.host.Preferences.Budget = path
			s.model = nil
		})
	}
	if file != "" {
		imgui.SameLine()
		if s.ui.Button("None", "Stop comparing with "+filepath.Base(file), true) {
			s.host.Preferences.Budget = ""
		}
	}
}

func (s *budgetSection) compare() {
	s.lines, s.err = nil, nil
	if s.file == "" {
		return
	}
	var limits *budget.Budget
	limits, s.err = budget.Read(s.file)
	if s.err == nil {
		s.lines = limits.Compare(budget.Measure(s.model))
	}
}

func (s *budgetSection) drawLine(line budget.Line) {
	color, verdict := widgets.PlayingColor, "within "
	if line.Over() {
		color, verdict = widgets.ErrorColor, "over "
	}
	at, size := imgui.CursorScreenPos(), imgui.Vec2{X: max(imgui.ContentRegionAvail().X, 1), Y: imgui.TextLineHeight() + s.ui.Units(4)}
	imgui.Dummy(size)
	s.ui.Mark(verdict + line.Name)
	s.ui.Paint(at, widgets.MutedColor, line.Name)
	s.ui.Paint(imgui.Vec2{X: at.X + size.X - widgets.TextWidth(line.String()), Y: at.Y}, color, line.String())
	bar, part := imgui.Vec2{X: at.X, Y: at.Y + size.Y - s.ui.Units(3)}, float32(min(line.Used/max(line.Limit, 1e-30), 1))
	widgets.FillRect(bar, at.Add(size), widgets.FieldColor, 0)
	widgets.FillRect(bar, imgui.Vec2{X: at.X + part*size.X, Y: at.Y + size.Y}, color, 0)
}

// drawTexelDensity shows that of one mesh, or for scene.None the model's, with the key to the view of it.
func (p *inspectorPanel) drawTexelDensity(mesh int) {
	in := p.instance
	whole, byMesh := world.StudyOf(p.world, in).TexelDensity()
	density, metres, unit := whole, cmp.Or(in.Model.MetresPerUnit, 1), " a metre"
	if mesh != scene.None {
		density = byMesh[mesh]
	}
	if density == 0 {
		return
	}
	if in.Model.MetresPerUnit == 0 {
		unit = " a unit"
	}
	p.props.Property("Texels", widgets.FormatBrief(float32(density/metres))+unit)
	if p.world.View.Shading != scene.DensityShading {
		return
	}
	green := float64(world.ReferenceDensity(p.world)) / metres
	p.ui.Field("Green is")
	if widgets.DragNumber("##density", &green, float32(green/200), 0, 1e9, "%.1f"+unit) {
		p.sendWorld(world.SetDensity{Texels: float32(green * metres)})
	}
	p.ui.Tooltip("Blue is a quarter of this texel density, and red four times as much. 0 takes the model's own.")
}
