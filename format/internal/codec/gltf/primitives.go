package gltf

import (
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/geometry"
	"plinth/scene"
)

// The modes of a primitive.
const (
	pointsMode = iota
	linesMode
	lineLoopMode
	lineStripMode
	trianglesMode
	triangleStripMode
	triangleFanMode
)

// A primitiveReader makes a mesh of one primitive.
type primitiveReader struct {
	*input
	*primitiveJSON
	accessors *accessorReader
	place     string
	unpacked  []uint32 // the indices, where Draco had packed them
	count     int      // of the file's vertices
	// kept lists the file's vertices that are used, where those are few. Some exporters give every primitive the
	// vertices of all.
	kept []uint32
}

// vertices checks an attribute's length, and cuts it down to the vertices that are kept.
func vertices[T any](p *primitiveReader, name string, values []T) []T {
	if len(values) > 0 && len(values) < p.count {
		p.fail(p.place, "it has %d of %s and %d of POSITION", len(values), name, p.count)
	}
	switch {
	case len(values) == 0 || p.err != nil:
	case p.kept != nil && p.spend(3*len(p.kept), p.place, "vertices"):
		return geometry.Pick(values, p.kept)
	case p.spend(p.count, p.place, "vertices"): // primitives may share them here, but not when they are drawn
		return values[:p.count]
	}
	return nil
}

func vertexAttribute[T ~[2]float32 | ~[3]float32 | ~[4]float32](p *primitiveReader, attributes map[string]int, name string) []T {
	return vertices(p, name, attribute[T](p.accessors, attributes, name, p.place))
}

func (p *primitiveReader) read() (mesh scene.Mesh) {
	p.count = len(attribute[mgl32.Vec3](p.accessors, p.Attributes, "POSITION", p.place))
	if p.count == 0 {
		return mesh
	}
	p.readIndices(&mesh)
	if p.err != nil {
		return mesh
	}
	mesh.Material = len(p.Materials)
	if p.Material != nil && item(p.input, p.Materials, "materials", *p.Material, p.place) != nil {
		mesh.Material = *p.Material
	}
	mesh.Positions = vertexAttribute[mgl32.Vec3](p, p.Attributes, "POSITION")
	mesh.Normals = vertexAttribute[mgl32.Vec3](p, p.Attributes, "NORMAL")
	if mesh.Normals != nil { // without them, the specification says to ignore tangents
		mesh.Tangents = vertexAttribute[mgl32.Vec4](p, p.Attributes, "TANGENT")
	}
	for set := range scene.MaxUVSets {
		if uvs := vertexAttribute[mgl32.Vec2](p, p.Attributes, "TEXCOORD_"+strconv.Itoa(set)); uvs != nil {
			mesh.UVs = append(append(mesh.UVs, make([][]mgl32.Vec2, set-len(mesh.UVs))...), uvs)
		}
	}
	mesh.Colors = p.colors()
	p.readTargets(&mesh)
	p.readWeights(&mesh)
	p.readFurtherAttributes(&mesh)
	return mesh
}

var furtherAttribute = regexp.MustCompile(`^(_.+|COLOR_[1-9]|TEXCOORD_[4-9])$`)

// readFurtherAttributes keeps those that only an export needs. One that does not fit costs no more than itself.
func (p *primitiveReader) readFurtherAttributes(mesh *scene.Mesh) {
	for _, name := range slices.Sorted(maps.Keys(p.Attributes)) {
		index := p.Attributes[name]
		if !furtherAttribute.MatchString(name) || uint(index) >= uint(len(p.Accessors)) {
			continue
		}
		width := widths[p.Accessors[index].Type]
		if width == 0 || width > 4 || p.Accessors[index].Count != p.count {
			p.leaveUnread("the attribute " + name)
			continue
		}
		numbers := p.accessors.floats(index, p.place+" "+name, width)
		if !p.spend(4*p.count, p.place, "vertices") {
			return
		}
		values := make([]mgl32.Vec4, p.count)
		for v := range values {
			copy(values[v][:width], numbers[v*width:])
		}
		mesh.Attributes = append(mesh.Attributes, scene.Attribute{Name: name, Width: width, Values: vertices(p, name, values)})
	}
}

func (p *primitiveReader) readIndices(mesh *scene.Mesh) {
	indices := p.unpacked
	switch {
	case indices != nil:
	case p.Indices == nil:
		indices = geometry.Sequence(p.count)
	default:
		indices = decode[uint32](p.accessors, *p.Indices, p.place+" indices", false, 1) // later steps change them
	}
	if !p.spend(len(indices), p.place, "indices") {
		return
	}
	if !geometry.InRange(indices, p.count) {
		bad := slices.IndexFunc(indices, func(v uint32) bool { return int(v) >= p.count })
		p.fail(p.place, "index %d uses vertex %d of %d", bad, indices[bad], p.count)
	}
	if len(indices) < p.count/2 {
		p.kept = slices.Compact(slices.Sorted(slices.Values(indices)))
		for i, v := range indices {
			place, _ := slices.BinarySearch(p.kept, v)
			indices[i] = uint32(place)
		}
	}
	switch mode := or(p.Mode, trianglesMode); mode {
	case pointsMode, linesMode, trianglesMode:
		mesh.Primitive = map[int]scene.Primitive{pointsMode: scene.Points, linesMode: scene.Lines, trianglesMode: scene.Triangles}[mode]
		mesh.Indices = indices[:len(indices)-len(indices)%mesh.Primitive.Corners()]
	case lineLoopMode, lineStripMode:
		mesh.Primitive = scene.Lines
		if mode == lineLoopMode && len(indices) > 1 {
			indices = append(indices, indices[0])
		}
		for i := 1; i < len(indices); i++ {
			mesh.Indices = append(mesh.Indices, indices[i-1], indices[i])
		}
	case triangleStripMode:
		for i := range len(indices) - 2 {
			mesh.Indices = append(mesh.Indices, indices[i], indices[i+1+i%2], indices[i+2-i%2])
		}
	case triangleFanMode:
		for i := 2; i < len(indices); i++ {
			mesh.Indices = append(mesh.Indices, indices[i-1], indices[i], indices[0])
		}
	default:
		p.fail(p.place, "%d is not a mode", mode)
	}
}

func (p *primitiveReader) colors() (colors []mgl32.Vec4) {
	const name = "COLOR_0"
	if index, present := p.Attributes[name]; present && index >= 0 && index < len(p.Accessors) && p.Accessors[index].Type == "VEC3" {
		for _, rgb := range vertexAttribute[mgl32.Vec3](p, p.Attributes, name) {
			colors = append(colors, rgb.Vec4(1))
		}
		return colors
	}
	return vertexAttribute[mgl32.Vec4](p, p.Attributes, name)
}

// readWeights marks a vertex that has no weight with the joint MaxJoints, until its skinReader knows the skin.
func (p *primitiveReader) readWeights(mesh *scene.Mesh) {
	var joints, weights [][]mgl32.Vec4
	for set := 0; ; set++ {
		j := vertexAttribute[mgl32.Vec4](p, p.Attributes, "JOINTS_"+strconv.Itoa(set))
		w := vertexAttribute[mgl32.Vec4](p, p.Attributes, "WEIGHTS_"+strconv.Itoa(set))
		if j == nil || w == nil {
			break
		}
		joints = append(joints, j)
		weights = append(weights, w)
	}
	if joints == nil || !p.spend(8*len(joints)*len(mesh.Positions), p.place, "weights") {
		return
	}
	weightBuilder := geometry.NewWeightBuilder(mesh, geometry.MaxJoints)
	var influences []geometry.Influence
	for v := range mesh.Positions {
		influences = influences[:0]
		for set := range joints {
			for k, weight := range weights[set][v] {
				influences = append(influences, geometry.Influence{Joint: int(mgl32.Clamp(joints[set][v][k], 0, geometry.MaxJoints-1)), Weight: weight})
			}
		}
		weightBuilder.Set(v, influences)
	}
	weightBuilder.Report(p.job.Report, p.job.At(p.place))
}
