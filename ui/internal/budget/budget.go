// Package budget holds a model against a team's limits.
//
//	limits, err := budget.Read("characters.json")
//	for _, line := range limits.Compare(budget.Measure(model)) {
//		fmt.Println(line.Name, line.Over())
//	}
package budget

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"plinth/anim"
	"plinth/scene"
)

// A Usage is what a model takes, as it opens and at rest.
type Usage struct {
	Triangles, Bones, Weights, Materials int
	// TextureSize is the longest side of any image. TextureBytes counts 4 a texel, and a third more for mipmaps.
	TextureSize, TextureBytes int
	// Height is in metres or, for a file that states no unit, in its own.
	Height float64
}

// A kind is one thing that a budget can limit.
type kind struct {
	key, name, unit string
	least           bool
	used            func(Usage) float64
	remedy          string
}

var kinds = []kind{
	{"triangles", "Triangles", "", false, func(u Usage) float64 { return float64(u.Triangles) }, "Simplify its meshes, or hide some."},
	{"bones", "Bones", "", false, func(u Usage) float64 { return float64(u.Bones) }, "Export only the bones that deform."},
	{"weights", "Weights", " a vertex", false, func(u Usage) float64 { return float64(u.Weights) }, "Limit the influences on each vertex when exporting."},
	{"materials", "Materials", "", false, func(u Usage) float64 { return float64(u.Materials) }, "Merge materials, with an atlas."},
	{"texture_size", "Texture size", " texels", false, func(u Usage) float64 { return float64(u.TextureSize) }, "Scale the largest images down."},
	{"texture_memory", "Texture memory", " MiB", false, func(u Usage) float64 { return float64(u.TextureBytes) / (1 << 20) }, "Scale images down, or share them."},
	{"height", "Height", " m", false, func(u Usage) float64 { return u.Height }, "Check the scale and the unit that it is exported with."},
	{"min_height", "Least height", " m", true, func(u Usage) float64 { return u.Height }, "Check the scale and the unit that it is exported with."},
}

// A Budget is the limits of one file, by their keys.
type Budget struct {
	File   string
	limits map[string]float64
}

// Read takes a JSON object of limits.
func Read(file string) (*Budget, error) {
	const largest = 1 << 20
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // it was only read
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(f, largest), unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	var written map[string]*float64
	if err := json.Unmarshal(text, &written); err != nil {
		return nil, fmt.Errorf(`%s: line %d: a budget is a JSON object of numbers, such as {"triangles": 8000}: %w`, file, lineOf(text, err), err)
	}
	var keys []string
	for _, k := range kinds {
		keys = append(keys, k.key)
	}
	b := &Budget{File: file, limits: map[string]float64{}}
	for _, key := range slices.Sorted(maps.Keys(written)) {
		switch limit := written[key]; {
		case !slices.Contains(keys, key):
			return nil, fmt.Errorf("%s: a budget has no key %q; it takes %s", file, key, strings.Join(keys, ", "))
		case limit == nil || *limit < 0:
			return nil, fmt.Errorf("%s: %s must be a number that is not negative", file, key)
		default:
			b.limits[key] = *limit
		}
	}
	if len(b.limits) == 0 {
		return nil, fmt.Errorf("%s: it sets no limit; a budget takes %s", file, strings.Join(keys, ", "))
	}
	return b, nil
}

func lineOf(text []byte, err error) int {
	var offset int64
	if syntax, is := errors.AsType[*json.SyntaxError](err); is {
		offset = syntax.Offset
	} else if mismatch, is := errors.AsType[*json.UnmarshalTypeError](err); is {
		offset = mismatch.Offset
	}
	return 1 + bytes.Count(text[:min(int(offset), len(text))], []byte("\n"))
}

// Measure takes every vertex.
func Measure(model *scene.Model) Usage {
	materials := anim.NewMaterialState(model)
	measured := anim.Measure(model, anim.NewPoser(model).Pose(), materials)
	usage := Usage{Triangles: measured.Triangles, Bones: model.BoneCount()}
	if !measured.Bounds.Empty() {
		usage.Height = float64(measured.Bounds.Size()[1]) * cmp.Or(model.MetresPerUnit, 1)
	}
	meshes, used, images := map[int]bool{}, map[*scene.Material]bool{}, map[*scene.Image]bool{}
	for part, visible := range anim.VisibleParts(model, materials) {
		if mesh := model.Parts[part].Mesh; visible && !meshes[mesh] {
			meshes[mesh], used[model.MaterialOf(mesh, materials.Variant)] = true, true
			usage.Weights = max(usage.Weights, mostWeights(&model.Meshes[mesh]))
		}
	}
	usage.Materials = len(used)
	for material := range used {
		for _, use := range material.AllMaps() {
			if !images[use.Image] {
				size := use.Image.Size()
				images[use.Image], usage.TextureSize = true, max(usage.TextureSize, size.X, size.Y)
				usage.TextureBytes += 4 * size.X * size.Y * 4 / 3
			}
		}
	}
	return usage
}

func mostWeights(mesh *scene.Mesh) (most int) {
	for vertex := 0; len(mesh.Weights) > 0 && vertex < len(mesh.Positions); vertex++ {
		count := 0
		for _, set := range mesh.Weights {
			for _, weight := range set.Weights[vertex] {
				if weight > 0 {
					count++
				}
			}
		}
		most = max(most, count)
	}
	return most
}

// A Line is one limit, and what a model takes of it.
type Line struct {
	Name        string
	Used, Limit float64
	kind        kind
}

// Compare returns a line for each limit that the budget sets.
func (b *Budget) Compare(usage Usage) (lines []Line) {
	for _, k := range kinds {
		if limit, set := b.limits[k.key]; set {
			lines = append(lines, Line{Name: k.name, Used: k.used(usage), Limit: limit, kind: k})
		}
	}
	return lines
}

// Over reports whether the model is past the limit, by more than the rounding of its coordinates.
func (l Line) Over() bool {
	const rounding = 1 + 2e-7
	if l.kind.least {
		return l.Used*rounding < l.Limit
	}
	return l.Used > l.Limit*rounding
}

func (l Line) String() string { return number(l.Used) + " of " + number(l.Limit) + l.kind.unit }

func number(value float64) string {
	if value >= 1000 {
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%.4g", value)
}

// Check returns an error for each limit that a model is past.
func (b *Budget) Check(model *scene.Model) (problems []scene.Diagnostic) {
	for _, line := range b.Compare(Measure(model)) {
		if line.Over() {
			problems = append(problems, scene.Diagnostic{
				Severity: scene.Error, Code: "over-budget", Where: model.Name, Remedy: line.kind.remedy,
				Message: fmt.Sprintf("it has %s%s, and %s sets %s to %s", number(line.Used), cmp.Or(line.kind.unit, " "+line.kind.key), b.File, line.kind.key, number(line.Limit)),
			})
		}
	}
	return problems
}
