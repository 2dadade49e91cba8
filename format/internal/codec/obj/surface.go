package obj

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/format/internal/fault"
	"plinth/format/internal/geometry"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/scene"
)

var untrimmed = reading.Warning("obj-trim", "Export it as polygons.")

// patchKind stands for a primitive in the key of a batch of patches.
const patchKind = scene.Points + 1

// freeForm is what the statements about curved surfaces have said so far.
type freeForm struct {
	kind     string // such as "bezier"
	rational bool
	degrees  [2]int
	weights  map[int32]float64 // of the vertices that give one
	open     *surface
}

// A surface runs from its "surf" statement to its "end".
type surface struct {
	line     int
	degrees  [2]int
	rational bool
	ranges   [2][2]float64 // that are drawn, in u and v
	knots    [2][]float64  // of its segments
	points   []faceVertex
}

// A controlPoint is a control point as it is blended: its position times its weight, the weight, and its UV.
type controlPoint [6]float64

func (p *parser) freeFormStatement(keyword string, l *lineReader) error {
	f := &p.freeForm
	switch keyword {
	case "cstype":
		f.kind, f.rational = string(l.word()), false
		if f.kind == "rat" {
			f.kind, f.rational = string(l.word()), true
		}
	case "deg":
		for axis := range f.degrees {
			f.degrees[axis], _ = text.Integer(l.word()) // a curve has one, and a surface checks both
		}
	case "surf":
		return p.beginSurface(l)
	case "parm":
		return f.open.readKnots(l)
	case "trim", "hole":
		if f.open != nil {
			p.job.Add(untrimmed, p.job.At(reading.Line(l.number)), "the surface is shown whole, without its %q curve", keyword)
		}
	case "end":
		return p.endSurface()
	}
	return nil
}

func (p *parser) beginSurface(l *lineReader) error {
	f := &p.freeForm
	if err := p.endSurface(); err != nil {
		return err
	}
	if f.kind == "" {
		return errors.New(`a surface needs a "cstype" before it`)
	}
	if f.kind != "bezier" {
		p.job.Add(skipped, p.job.At(reading.Line(l.number)), "a surface of the type %q is not shown; only Bezier surfaces are", f.kind)
		return nil
	}
	const needsDegrees = `a surface needs a "deg" before it, with two degrees from 1 to %d`
	if min(f.degrees[0], f.degrees[1]) < 1 {
		return fault.Corrupt(needsDegrees, geometry.MaxDegree)
	}
	if max(f.degrees[0], f.degrees[1]) > geometry.MaxDegree {
		return fault.Unsupported(needsDegrees, geometry.MaxDegree)
	}
	var ranges [4]float64
	if _, err := l.numbers(ranges[:], len(ranges)); err != nil {
		return err
	}
	f.open = &surface{line: l.number, degrees: f.degrees, rational: f.rational, ranges: [2][2]float64{{ranges[0], ranges[1]}, {ranges[2], ranges[3]}}}
	for word := l.word(); len(word) > 0; word = l.word() {
		c, err := p.faceVertex(word)
		if weight, given := f.weights[c.position]; err == nil && f.rational && given && !(weight >= 1e-20) {
			err = fmt.Errorf("vertex %d has the weight %g, and a rational surface needs one above 0", c.position+1, weight)
		}
		if err != nil {
			return err
		}
		f.open.points = append(f.open.points, c)
	}
	return nil
}

// readKnots does nothing for a curve, or for a surface that is not shown.
func (s *surface) readKnots(l *lineReader) error {
	if s == nil {
		return nil
	}
	name := string(l.word())
	axis := slices.Index([]string{"u", "v"}, name)
	if axis < 0 {
		return fmt.Errorf(`"parm" is followed by %q, and must be by u or v`, name)
	}
	for word := l.word(); len(word) > 0; word = l.word() {
		value, ok := text.Number(word)
		if known := s.knots[axis]; !ok || len(known) > 0 && value <= known[len(known)-1] {
			return fmt.Errorf("the values of parm %s must be rising numbers, and one is %s", name, text.Quote(word))
		}
		s.knots[axis] = append(s.knots[axis], value)
	}
	return nil
}

// endSurface makes a patch of each segment, as far as it lies in the surface's ranges.
func (p *parser) endSurface() error {
	f, s := &p.freeForm, p.freeForm.open
	f.open = nil
	if s == nil {
		return nil
	}
	var counts [2]int
	for axis := range counts {
		if len(s.knots[axis]) == 0 {
			s.knots[axis] = s.ranges[axis][:]
		}
		counts[axis] = s.degrees[axis]*(len(s.knots[axis])-1) + 1
		if low, high := s.ranges[axis][0], s.ranges[axis][1]; !(max(low, s.knots[axis][0]) < min(high, slices.Max(s.knots[axis]))) {
			return fmt.Errorf("the surface of line %d is empty: %s runs from %g to %g, and its parm values are %s",
				s.line, "uv"[axis:axis+1], low, high, strings.Trim(fmt.Sprint(s.knots[axis]), "[]"))
		}
	}
	if len(s.points) != counts[0]*counts[1] {
		return fmt.Errorf("the surface of line %d has %d control points, and its degrees and parm values call for %d by %d", s.line, len(s.points), counts[0], counts[1])
	}
	for row := range len(s.knots[1]) - 1 {
		for column := range len(s.knots[0]) - 1 {
			if grid, shown := p.segment(s, [2]int{column, row}, counts[0]); shown {
				p.add(patchKind)
				p.current.grids = append(p.current.grids, grid)
			}
		}
	}
	return nil
}

func (p *parser) segment(s *surface, at [2]int, width int) (grid geometry.Grid, shown bool) {
	columns, rows := s.degrees[0]+1, s.degrees[1]+1
	controls, mapped := make([]controlPoint, columns*rows), true
	for i := range controls {
		c := s.points[(at[1]*s.degrees[1]+i/columns)*width+at[0]*s.degrees[0]+i%columns]
		weight, given := p.freeForm.weights[c.position]
		if !given || !s.rational {
			weight = 1
		}
		position := p.positions.At(int(c.position)).Mul(weight)
		controls[i] = (controlPoint{position[0], position[1], position[2], weight})
		mapped = mapped && c.uv != scene.None
		if mapped {
			uv := p.uvs.At(int(c.uv))
			controls[i][4], controls[i][5] = float64(uv[0]), float64(uv[1])
		}
	}
	for axis, lines := range [2]int{rows, columns} {
		from, to := s.knots[axis][at[axis]], s.knots[axis][at[axis]+1]
		low, high := max(0, (s.ranges[axis][0]-from)/(to-from)), min(1, (s.ranges[axis][1]-from)/(to-from))
		if low >= high {
			return grid, false
		}
		strides := [2]int{1, columns}
		for line := range lines {
			clip(controls[line*strides[1-axis]:], s.degrees[axis], strides[axis], low, high)
		}
	}
	grid.Columns = columns
	for _, c := range controls {
		grid.Points = append(grid.Points, mgl64.Vec3(c[:3]).Mul(1/c[3]))
		if s.rational {
			grid.Weights = append(grid.Weights, float32(c[3]))
		}
		if mapped {
			grid.UVs = append(grid.UVs, mgl32.Vec2{float32(c[4]), float32(c[5])})
		}
	}
	return grid, true
}

// clip cuts a curve down to a range of its parameter, by de Casteljau's construction from each end.
func clip(points []controlPoint, degree, stride int, low, high float64) {
	mix := func(i, toward int, share float64) {
		for c, value := range points[toward*stride] {
			points[i*stride][c] += (value - points[i*stride][c]) * share
		}
	}
	for level := range degree {
		for i := degree; i > level; i-- {
			mix(i, i-1, 1-high)
		}
	}
	for level := range degree {
		for i := range degree - level {
			mix(i, i+1, low/high)
		}
	}
}
