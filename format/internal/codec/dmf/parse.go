package dmf

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/alloc"
	"plinth/format/internal/limit"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/scene"
)

var (
	badIndex  = reading.Warning("dmf-index", "Correct the index; until then the statement is skipped.")
	misplaced = reading.Warning("dmf-misplaced", "Move the property to just after the tag of its section.")
)

// The sections, as DMFUnknown names them.
const (
	modelSection    = ""
	partSection     = "Part"
	triangleSection = "Triangle"
	boneSection     = "Bone"
	shapeSection    = "Shape"
	pointSection    = "Point"
)

// A parser fills in what the file says, all in the file's own space.
type parser struct {
	job    *reading.Job
	file   scene.DMF
	shapes []scene.Shape

	section   string
	skipping  bool // in an unknown section
	counts    map[string]int
	triangles int
	triangle  []scene.DMFCorner // the latest
	// spare is room for vertices that no part has taken yet, so that they are allocated once.
	spare []scene.DMFCorner
	err   error
}

func parse(job *reading.Job, data []byte) (*parser, error) {
	p := &parser{job: job, file: scene.DMF{FilterType: "None", CullingType: "AABB", BoundMultiplier: 1}, counts: map[string]int{}}
	expected := bytes.Count(data, []byte("<Triangle>"))
	if err := job.CheckTriangles("", expected); err != nil {
		return nil, err
	}
	p.spare = alloc.Make[scene.DMFCorner](3 * expected)[:0]

	l := lexer{data: data, line: 1}
	l.skipSpace()
	l.at += len(magic)
	var s statement
	for reported := 0; l.skipSpace(); {
		p.err = l.next(&s)
		if p.err == nil {
			p.addStatement(&s)
		}
		if p.err == nil && p.section == triangleSection && !p.skipping {
			l.plainVertexFields(p.triangle)
		}
		if p.err == nil && l.at-reported > 1<<20 {
			reported, p.err = l.at, job.Advance(float64(l.at)/float64(len(data)))
		}
		if p.err != nil {
			return nil, job.Fail(reading.Line(s.line), "%w", p.err)
		}
	}
	return p, nil
}

func (p *parser) addStatement(s *statement) {
	switch {
	case s.section:
		p.open(s)
	case !p.skipping && p.section == triangleSection && p.setVertexField(s):
	case !p.skipping && p.set(strings.ToLower(string(s.name)), s):
	default:
		p.keepUnknown(s)
	}
}

func (p *parser) keepUnknown(s *statement) {
	index := max(0, p.counts[p.section]-1)
	if p.section == triangleSection {
		index = p.triangles - 1
	}
	p.file.Unknown = append(p.file.Unknown, scene.DMFUnknown{Section: p.section, Index: index, Text: string(s.text)})
}

func (p *parser) open(s *statement) {
	p.skipping = false
	is := func(section string) bool { return bytes.EqualFold(s.name, []byte(section)) }
	switch {
	case is(triangleSection):
		p.section = triangleSection
		p.addTriangle()
		return
	case is(partSection):
		p.section = partSection
		part := scene.DMFPart{Line: s.line, Detail: scene.DetailRange{Max: scene.MaxDetail}}
		for channel := range part.Overrides {
			part.Overrides[channel] = scene.None
		}
		if count := len(p.file.Parts); count > 0 {
			before := p.file.Parts[count-1].Corners
			p.spare = before[len(before):]
			p.file.Parts[count-1].Corners = before[:len(before):len(before)]
		}
		part.Corners = p.spare
		p.file.Parts = append(p.file.Parts, part)
	case is(boneSection):
		p.section = boneSection
		p.file.Bones = append(p.file.Bones, scene.DMFBone{
			Line: s.line, Parent: scene.None, YAxis: mgl32.Vec3{0, 1, 0}, ZAxis: mgl32.Vec3{0, 0, 1}, Length: 1,
		})
	case is(shapeSection):
		p.section = shapeSection
		p.shapes = append(p.shapes, scene.Shape{
			Radius: 1, HalfSize: mgl32.Vec3{1, 1, 1}, Axes: [3]mgl32.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
		})
	case is(pointSection):
		if len(p.shapes) == 0 {
			p.err = fmt.Errorf("a %s comes before any <Shape>", s.text)
			return
		}
		p.section = pointSection
		shape := last(p.shapes)
		shape.Points = append(shape.Points, scene.ShapePoint{})
	default:
		p.skipping = true
		p.keepUnknown(s)
		return
	}
	p.counts[p.section]++
	if p.section != pointSection {
		p.err = p.job.CheckItems(p.counts[p.section], strings.ToLower(p.section)+"s")
	}
}

func (p *parser) addTriangle() {
	if len(p.file.Parts) == 0 {
		p.err = errors.New("a <Triangle> comes before any <Part>")
		return
	}
	part := last(p.file.Parts)
	blank := scene.DMFCorner{Color: mgl32.Vec4{1, 1, 1, 1}}
	part.Corners = append(part.Corners, blank, blank, blank)
	p.triangle = part.Corners[len(part.Corners)-3:]
	p.triangles++
	p.err = limit.Check(int64(p.triangles), p.job.Limits.Triangles, "triangles")
}

func last[T any](items []T) *T { return &items[len(items)-1] }

// set handles every property but a vertex's. It reports whether the grammar has it in this section.
func (p *parser) set(name string, s *statement) bool {
	switch {
	case p.section == modelSection && p.setModel(name, s),
		p.section == partSection && p.setPart(name, s),
		p.section == boneSection && p.setBone(name, s),
		p.section == pointSection && p.setPoint(name, s),
		// The grammar lets a shape's properties follow its points.
		(p.section == shapeSection || p.section == pointSection) && p.setShape(name, s):
		return true
	}
	late := []string{"filtertype", "cullingtype", "boundmultiplier", "texture", "textureoverride", "shader", "mindetaillevel", "maxdetaillevel"}
	if slices.Contains(late, name) {
		p.job.Add(misplaced, p.job.At(reading.Line(s.line)), "%s stands outside its section, where the engine ignores it", s.text)
	}
	return false
}

func (p *parser) setModel(name string, s *statement) bool {
	switch name {
	case "filtertype":
		p.file.FilterType = string(s.value)
	case "cullingtype":
		p.file.CullingType = string(s.value)
	case "boundmultiplier":
		p.file.BoundMultiplier = float32(p.number(s))
	default:
		return false
	}
	return true
}

func (p *parser) setPart(name string, s *statement) bool {
	part := last(p.file.Parts)
	switch name {
	case "name":
		part.Name = string(s.value)
	case "mindetaillevel":
		part.Detail.Min = round(p.number(s))
	case "maxdetaillevel":
		part.Detail.Max = round(p.number(s))
	case "texture", "shader", "textureoverride":
		switch {
		case uint(s.index) >= scene.DMFChannels:
			p.job.Add(badIndex, p.job.At(reading.Line(s.line)), "%s: a part has channels 0 to %d", s.text, scene.DMFChannels-1)
		case name == "texture":
			part.Textures[s.index] = string(s.value)
		case name == "shader":
			part.Shaders[s.index] = string(s.value)
		default:
			part.Overrides[s.index] = round(p.number(s))
		}
	default:
		return false
	}
	return true
}

func (p *parser) setBone(name string, s *statement) bool {
	bone := last(p.file.Bones)
	switch {
	case name == "name":
		bone.Name = string(s.value)
	case name == "parentindex":
		bone.Parent = round(p.number(s))
	case name == "length":
		bone.Length = float32(p.number(s))
	case p.setVector(&bone.ObjectSpace, "objectspace", name, s):
		bone.HasObjectSpace = true
	default:
		return p.setVector(&bone.ParentSpace, "parentspace", name, s) || p.setVector(&bone.UserData, "userdata", name, s) ||
			p.setVector(&bone.YAxis, "yaxis", name, s) || p.setVector(&bone.ZAxis, "zaxis", name, s)
	}
	return true
}

func (p *parser) setShape(name string, s *statement) bool {
	shape := last(p.shapes)
	switch name {
	case "name":
		shape.Name = string(s.value)
	case "shapetype":
		shape.Type = round(p.number(s))
	case "collisiontype":
		shape.CollisionType = round(p.number(s))
	case "radius":
		shape.Radius = float32(p.number(s))
	case "halfwidth":
		shape.HalfSize[0] = float32(p.number(s))
	case "halfheight":
		shape.HalfSize[1] = float32(p.number(s))
	case "halfdepth":
		shape.HalfSize[2] = float32(p.number(s))
	default:
		return p.setVector(&shape.Position, "pos", name, s) || p.setVector(&shape.Axes[0], "xaxis", name, s) ||
			p.setVector(&shape.Axes[1], "yaxis", name, s) || p.setVector(&shape.Axes[2], "zaxis", name, s)
	}
	return true
}

func (p *parser) setPoint(name string, s *statement) bool {
	point := last(last(p.shapes).Points)
	return p.setVector(&point.Position, "", name, s) || p.setVector(&point.Direction, "d", name, s)
}

// setVector sets one component, if the name is the prefix and then x, y or z.
func (p *parser) setVector(vector *mgl32.Vec3, prefix, name string, s *statement) bool {
	letter, found := strings.CutPrefix(name, prefix)
	if !found || len(letter) != 1 || letter[0]-'x' >= 3 {
		return false
	}
	vector[letter[0]-'x'] = float32(p.number(s))
	return true
}

func (p *parser) number(s *statement) float64 {
	value, ok := parseNumber(s.value)
	if !ok {
		p.err = fmt.Errorf("the value of %s is %s, which is not a number", s.name, text.Quote(s.value))
	}
	return value
}

// parseNumber reads an empty value as 0, as the engine does.
func parseNumber(token []byte) (float64, bool) {
	if value, ok := text.Number(token); ok {
		return value, true
	}
	token = bytes.TrimSpace(token)
	if len(token) == 0 {
		return 0, true
	}
	return text.Number(token)
}

func round(value float64) int { return int(math.Round(min(max(value, math.MinInt32), math.MaxInt32))) }
