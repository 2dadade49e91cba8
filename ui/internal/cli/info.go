package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"plinth/anim"
	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/world"
)

// A summary is what info prints. Its JSON keys are a promise to other programs.
type summary struct {
	Format    string   `json:"format"`
	Asset     string   `json:"asset"`
	Assets    []string `json:"assets"`
	Triangles int      `json:"triangles"`
	Vertices  int      `json:"vertices"`
	Bones     int      `json:"bones"`
	Shapes    int      `json:"shapes"`
	Area      float64  `json:"area"`
	// TexelDensity is in texels a unit, at rest.
	TexelDensity float64 `json:"texel_density"`
	Bounds       struct {
		Min [3]float64 `json:"min"`
		Max [3]float64 `json:"max"`
	} `json:"bounds"`
	MetresPerUnit float64        `json:"metres_per_unit"`
	Skeleton      []boneSummary  `json:"skeleton"`
	Meshes        []meshSummary  `json:"meshes"`
	Clips         []clipSummary  `json:"clips"`
	States        []stateSummary `json:"states"`
	Skins         []string       `json:"skins"`
	Passes        []passSummary  `json:"passes"`
	Warnings      []problem      `json:"warnings"`
	Notes         []problem      `json:"notes"`
}

type boneSummary struct {
	Name     string     `json:"name"`
	Parent   string     `json:"parent"`
	Position [3]float64 `json:"position"`
}

// summariseSkeleton gives each bone the nearest bone above it as its parent.
func summariseSkeleton(model *scene.Model, pose *scene.Pose, origin [3]float64) []boneSummary {
	bones := []boneSummary{}
	nearestBone := make([]string, 1+len(model.Nodes)) // by 1 + node, at the node or above it
	for i := range model.Nodes {
		node := &model.Nodes[i]
		if !node.Bone {
			nearestBone[1+i] = nearestBone[1+node.Parent]
			continue
		}
		nearestBone[1+i] = node.Name
		bone := boneSummary{Name: node.Name, Parent: nearestBone[1+node.Parent]}
		for axis, value := range pose.NodePlace(i) {
			bone.Position[axis] = origin[axis] + shortest(value)
		}
		bones = append(bones, bone)
	}
	return bones
}

type meshSummary struct {
	Name      string `json:"name"`
	Triangles int    `json:"triangles"`
	Visible   bool   `json:"visible"`
}

type clipSummary struct {
	Name     string  `json:"name"`
	Duration float64 `json:"duration"`
}

type stateSummary struct {
	Name      string            `json:"name"`
	Sequences []sequenceSummary `json:"sequences"`
}

type sequenceSummary struct {
	Clip     string  `json:"clip"`
	Priority int     `json:"priority"`
	Prob     float64 `json:"prob"`
	Looping  bool    `json:"looping"`
}

type passSummary struct {
	Name    string `json:"name"`
	Enabled bool   `json:"enabled"`
}

type problem struct {
	Severity string `json:"severity"`
	Code     string `json:"code"`
	Message  string `json:"message"`
	Where    string `json:"where"`
	Remedy   string `json:"remedy"`
}

func (p *program) infoCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "info FILE [ANIMATION...]",
		Short: "Tell what is in a model",
		Args:  modelAndClips,
		RunE: work(func(ctx context.Context, paths []string) error {
			return p.inspect(ctx, paths, func(a *app.App) error {
				if asJSON {
					return newEncoder(p.Stdout, "  ").Encode(summarise(a))
				}
				p.printProblems(a, scene.Note)
				return summarise(a).print(p.Stdout)
			})
		}),
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func newEncoder(w io.Writer, indent string) *json.Encoder {
	encoder := json.NewEncoder(escaper{w})
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	return encoder
}

func (p *program) printProblems(a *app.App, least scene.Severity) {
	for _, instance := range a.World.Instances {
		p.printDiagnostics(a.ProblemsOf(instance), least)
	}
}

func (p *program) printDiagnostics(diagnostics []scene.Diagnostic, least scene.Severity) {
	for _, d := range diagnostics {
		if d.Severity >= least || d.Code == "clips-retargeted" {
			fmt.Fprintf(p.Stderr, "%s: %s: %s [%s]\n", d.Severity, printable(d.Where), printable(d.Message), d.Code)
		}
	}
}

// shortest widens a number without the digits that float32 never had.
func shortest(value float32) float64 {
	wide, _ := strconv.ParseFloat(strconv.FormatFloat(float64(value), 'g', -1, 32), 64)
	return wide
}

func summarise(a *app.App) summary {
	instance, source := a.World.Active(), a.Active()
	model := instance.Model
	measured := instance.Measure()
	s := summary{
		Format: model.Format, Asset: source.Asset.ID, Bones: model.BoneCount(), Shapes: len(model.Shapes),
		Triangles: measured.Triangles, Vertices: measured.Vertices, Area: measured.Area,
		Meshes: []meshSummary{}, Clips: []clipSummary{}, States: []stateSummary{}, Passes: []passSummary{}, Warnings: []problem{}, Notes: []problem{},
	}
	s.MetresPerUnit = model.MetresPerUnit
	s.TexelDensity, _ = world.StudyOf(a.World, instance).TexelDensity()
	s.Skeleton = summariseSkeleton(model, instance.Pose(), a.World.Up.Origin(model))
	if model.Game != nil {
		s.Format = "pack"
	}
	for _, asset := range source.Entry.Catalog.Assets {
		s.Assets = append(s.Assets, asset.ID)
	}
	for axis, origin := range a.World.Up.Origin(model) {
		if !measured.Bounds.Empty() {
			s.Bounds.Min[axis], s.Bounds.Max[axis] = origin+shortest(measured.Bounds.Min[axis]), origin+shortest(measured.Bounds.Max[axis])
		}
	}
	for i := range model.Meshes {
		s.Meshes = append(s.Meshes, meshSummary{Name: model.MeshName(i), Triangles: model.Meshes[i].TriangleCount()})
	}
	for part, visible := range anim.VisibleParts(model, instance.Materials) {
		mesh := &s.Meshes[model.Parts[part].Mesh]
		mesh.Visible = mesh.Visible || visible
	}
	for i, clip := range model.Clips {
		s.Clips = append(s.Clips, clipSummary{model.ClipName(i), shortest(float32(clip.Duration))})
	}
	for _, state := range model.States {
		if state.Name == scene.MovementState {
			continue
		}
		sequences := []sequenceSummary{}
		for _, q := range state.Sequences {
			sequences = append(sequences, sequenceSummary{q.Clip, q.Priority, q.Chance, q.Looping})
		}
		s.States = append(s.States, stateSummary{state.Name, sequences})
	}
	s.Skins = []string{}
	for _, skin := range instance.Skins() {
		s.Skins = append(s.Skins, skin.Name)
	}
	for i, pass := range model.Passes {
		if pass.Name != "" {
			s.Passes = append(s.Passes, passSummary{pass.Name, instance.Materials.Passes[i].Enabled})
		}
	}
	for _, d := range a.Problems() {
		p := problem{d.Severity.String(), d.Code, d.Message, d.Where, d.Remedy}
		if d.Severity == scene.Note {
			s.Notes = append(s.Notes, p)
		} else {
			s.Warnings = append(s.Warnings, p)
		}
	}
	return s
}

func (s summary) print(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(cells ...string) {
		for i := range cells {
			cells[i] = printable(cells[i])
		}
		fmt.Fprintln(table, strings.TrimRight(strings.Join(cells, "\t"), "\t"))
	}
	section := func(title string, count int) {
		if count > 0 {
			fmt.Fprintf(table, "\n%s (%d)\n", title, count)
		}
	}
	either := func(condition bool, yes, no string) string { return map[bool]string{true: yes, false: no}[condition] }

	row("Asset", s.Asset)
	row("Format", s.Format)
	row("Triangles", strconv.Itoa(s.Triangles))
	row("Vertices", strconv.Itoa(s.Vertices))
	row("Bones", strconv.Itoa(s.Bones))
	if s.Shapes > 0 {
		row("Shapes", strconv.Itoa(s.Shapes))
	}
	low, high := s.Bounds.Min, s.Bounds.Max
	row("Size", fmt.Sprintf("%.6g x %.6g x %.6g", high[0]-low[0], high[1]-low[1], high[2]-low[2]))
	if unit := s.MetresPerUnit; unit > 0 {
		row("Metres", fmt.Sprintf("%.6g x %.6g x %.6g, at %g a unit", unit*(high[0]-low[0]), unit*(high[1]-low[1]), unit*(high[2]-low[2]), unit))
	}
	row("Bounds", fmt.Sprintf("(%.9g, %.9g, %.9g) to (%.9g, %.9g, %.9g)", low[0], low[1], low[2], high[0], high[1], high[2]))
	row("Area", fmt.Sprintf("%.6g", s.Area))
	if s.TexelDensity > 0 {
		row("Texels", fmt.Sprintf("%.4g a unit", s.TexelDensity))
	}
	if len(s.Assets) > 1 {
		section("Assets", len(s.Assets))
		for _, id := range s.Assets {
			row("  " + id)
		}
	}
	section("Meshes", len(s.Meshes))
	for _, mesh := range s.Meshes {
		row("  "+mesh.Name, fmt.Sprintf("%d triangles", mesh.Triangles), either(mesh.Visible, "", "hidden"))
	}
	section("Skins", len(s.Skins))
	for _, skin := range s.Skins {
		row("  " + skin)
	}
	section("Clips", len(s.Clips))
	for _, clip := range s.Clips {
		row("  "+clip.Name, fmt.Sprintf("%.3f s", clip.Duration))
	}
	section("States", len(s.States))
	for _, state := range s.States {
		if len(state.Sequences) == 0 {
			row("  " + state.Name)
		}
		for i, q := range state.Sequences {
			row("  "+either(i == 0, state.Name, ""), q.Clip, fmt.Sprintf("priority %d", q.Priority),
				fmt.Sprintf("chance %.4g%%", 100*q.Prob), either(q.Looping, "loops", ""))
		}
	}
	section("Passes", len(s.Passes))
	for _, pass := range s.Passes {
		row("  "+pass.Name, either(pass.Enabled, "on", "off"))
	}
	return table.Flush()
}
