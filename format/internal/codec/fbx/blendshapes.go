package fbx

import (
	"cmp"
	"slices"
	"sort"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// A shape is a morph target: offsets for some control points.
type shape struct {
	name               string
	points             []int32
	positions, normals []mgl32.Vec3 // normals may be empty
}

// A morphChannel is one percentage, which drives a shape and its in-betweens.
type morphChannel struct {
	owner    *object
	property string
	rest     float64
	// stops ascend, and one of them is the mesh itself, at 0.
	stops []morphStop
}

// A morphStop is the percentage at which a target shows in full.
type morphStop struct {
	percent float64
	target  int // scene.None for the mesh itself
}

// weigh writes the weights of the two targets around a percentage. Past the ends it extrapolates.
func (c *morphChannel) weigh(percent float64, weights []float64) {
	high := 1 + sort.Search(len(c.stops)-2, func(i int) bool { return c.stops[i+1].percent >= percent })
	from, to := c.stops[high-1], c.stops[high]
	if to.percent == from.percent {
		return
	}
	share := (percent - from.percent) / (to.percent - from.percent)
	if from.target != scene.None {
		weights[from.target] = 1 - share
	}
	if to.target != scene.None {
		weights[to.target] = share
	}
}

func (im *importer) readBlendShapes(m *polygonMesh) (shapes []shape, channels []morphChannel) {
	for r := range m.children() {
		if !r.is("Shape") { // version 6 has them inside the mesh, with a property of the same name
			continue
		}
		name := r.first().text()
		stops := []morphStop{{0, scene.None}, {100, len(shapes)}}
		channels = append(channels, morphChannel{owner: m.object, property: name, rest: m.float(name, 0), stops: stops})
		shapes = append(shapes, im.readShape(r, name, m, nil))
	}
	for _, deformer := range deformersOf(m.object, "BlendShape") {
		for _, o := range deformersOf(deformer, "BlendShapeChannel") {
			c := morphChannel{owner: o, property: "DeformPercent", stops: []morphStop{{0, scene.None}}}
			c.rest = o.float(c.property, o.child("DeformPercent").first().float())
			fullWeights := array[float64](o.child("FullWeights"))
			var strengths []float64
			if im.settings.blender > 0 { // which has no in-betweens, and writes a vertex group's weights there
				fullWeights, strengths = nil, fullWeights
			}
			sources := slices.Collect(o.sourcesOf("Geometry"))
			for i, source := range sources {
				name := cmp.Or(source.name, o.name)
				if len(sources) == 1 {
					name = cmp.Or(o.name, source.name)
				}
				stop := morphStop{100, len(shapes)}
				if i < len(fullWeights) {
					stop.percent = fullWeights[i]
				}
				c.stops = append(c.stops, stop)
				shapes = append(shapes, im.readShape(source.record, name, m, strengths))
			}
			slices.SortStableFunc(c.stops, func(a, b morphStop) int { return cmp.Compare(a.percent, b.percent) })
			if len(c.stops) > 1 {
				channels = append(channels, c)
			}
		}
	}
	return shapes, channels
}

// readShape takes the percentage of each offset that counts, if there is one for each.
func (im *importer) readShape(r record, name string, m *polygonMesh, strengths []float64) shape {
	s := shape{name: name}
	points, positions, normals := array[int32](r.child("Indexes")), array[float32](r.child("Vertices")), array[float32](r.child("Normals"))
	if len(positions) < 3*len(points) {
		im.fail(r, "the blend shape %q has %d vertices and %d offsets", name, len(points), len(positions)/3)
	}
	if !im.afford(r, 4+len(points), 28) {
		return s
	}
	for i, point := range points {
		if point < 0 || int(point) >= len(m.points)/3 {
			im.warn(brokenDeformer, &object{record: r}, "the blend shape %q moves vertices that the mesh %q does not have", name, m.name)
			continue
		}
		strength := float32(1)
		if len(strengths) == len(points) {
			strength = float32(strengths[i] / 100)
		}
		s.points = append(s.points, point)
		s.positions = append(s.positions, mgl32.Vec3(positions[3*i:]).Mul(strength))
		if len(normals) >= 3*len(points) {
			s.normals = append(s.normals, mgl32.Vec3(normals[3*i:]).Mul(strength))
		}
	}
	return s
}

// addMorphChannels gives a node the channels of one of its geometries, and their weights at rest.
func (im *importer) addMorphChannels(index int, s *source) {
	n, made := &im.nodes[index], &im.model.Nodes[index]
	first := len(made.Morph)
	if len(s.shapes) == 0 || !im.afford(n.record, first+len(s.shapes), 128) {
		return
	}
	weights := make([]float64, first+len(s.shapes))
	for _, c := range s.channels {
		c.stops = slices.Clone(c.stops)
		for i := range c.stops {
			if c.stops[i].target != scene.None {
				c.stops[i].target += first
			}
		}
		c.weigh(c.rest, weights)
		n.channels = append(n.channels, c)
		im.morphs[c.owner] = append(im.morphs[c.owner], index)
	}
	for _, weight := range weights[first:] {
		made.Morph = append(made.Morph, float32(weight))
	}
}
