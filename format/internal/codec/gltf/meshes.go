package gltf

import (
	"cmp"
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

func attribute[T ~[2]float32 | ~[3]float32 | ~[4]float32](r *reader, attributes map[string]int, name, from string) []T {
	index, present := attributes[name]
	if !present {
		return nil
	}
	return vectors[T](r, index, from+" "+name)
}

// meshes returns the model's meshes for one of the file's, which it reads the first time.
func (r *reader) meshes(index int, nodeName string) []int {
	if made, done := r.meshesOf[index]; done {
		return made
	}
	source := &r.Meshes[index]
	var extras struct{ TargetNames []string }
	if source.Extras != nil {
		decodeJSON(source.Extras, r.job.Limits, &extras) // anything else may stand there
	}
	var made []int
	meshExtras := withMember(extrasOf(source.Extras), targetNamesKey, nil)
	for i := range source.Primitives {
		p := primitive{reader: r, primitiveJSON: &source.Primitives[i], place: primitivePlace(index, i)}
		mesh := p.read()
		if err := r.job.Context.Err(); err != nil {
			r.fail("", "%w", err)
		}
		if r.err != nil || len(mesh.Indices) == 0 {
			continue
		}
		// Artists name their objects, and leave the geometry inside as Cube.003.
		mesh.Name = cmp.Or(nodeName, source.Name)
		for t := range min(len(mesh.Targets), len(extras.TargetNames)) {
			mesh.Targets[t].Name = extras.TargetNames[t]
		}
		mesh.Extras = meshExtras
		if extrasOf(p.Extras) != "" {
			r.leaveUnread("the extras of primitives")
		}
		made = append(made, len(r.model.Meshes))
		r.primitives = append(r.primitives, p)
		r.model.Meshes = append(r.model.Meshes, mesh)
	}
	r.meshesOf[index] = made
	return made
}

type primitive struct {
	*reader
	*primitiveJSON
	place string
	count int // of the file's vertices
	// kept lists the file's vertices that are used, where those are few. Some exporters give every primitive the
	// vertices of all.
	kept []uint32
}

// vertices checks an attribute's length, and cuts it down to the vertices that are kept.
func vertices[T any](p *primitive, name string, values []T) []T {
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

func vertexAttribute[T ~[2]float32 | ~[3]float32 | ~[4]float32](p *primitive, attributes map[string]int, name string) []T {
	return vertices(p, name, attribute[T](p.reader, attributes, name, p.place))
}

func (p *primitive) read() (mesh scene.Mesh) {
	p.count = len(attribute[mgl32.Vec3](p.reader, p.Attributes, "POSITION", p.place))
	if p.count == 0 {
		return mesh
	}
	p.readIndices(&mesh)
	if p.err != nil {
		return mesh
	}
	mesh.Material = len(p.Materials)
	if p.Material != nil && item(p.reader, p.Materials, "materials", *p.Material, p.place) != nil {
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
func (p *primitive) readFurtherAttributes(mesh *scene.Mesh) {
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
		numbers := p.floats(index, p.place+" "+name, width)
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

func (p *primitive) readIndices(mesh *scene.Mesh) {
	indices, packed := p.dracoIndices[p.primitiveJSON]
	switch {
	case packed:
	case p.Indices == nil:
		indices = geometry.Sequence(p.count)
	default:
		indices = decode[uint32](p.reader, *p.Indices, p.place+" indices", false, 1) // later steps change them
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

func (p *primitive) colors() (colors []mgl32.Vec4) {
	const name = "COLOR_0"
	if index, present := p.Attributes[name]; present && index >= 0 && index < len(p.Accessors) && p.Accessors[index].Type == "VEC3" {
		for _, rgb := range vertexAttribute[mgl32.Vec3](p, p.Attributes, name) {
			colors = append(colors, rgb.Vec4(1))
		}
		return colors
	}
	return vertexAttribute[mgl32.Vec4](p, p.Attributes, name)
}

// readWeights marks a vertex that has no weight with the joint MaxJoints, until fitSkin knows the skin.
func (p *primitive) readWeights(mesh *scene.Mesh) {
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

// fitSkin checks a part's joints against its skin. The mesh's unweighted vertices get a joint that never moves, past
// the end of every skin, since one mesh may be used with several.
func (r *reader) fitSkin(part scene.Part, place string) {
	pair := [2]int{part.Mesh, part.Skin}
	if r.fitted[pair] || !r.spend(len(r.model.Meshes[part.Mesh].Positions), place, "skinned vertices") {
		return
	}
	r.fitted[pair] = true
	skin, known, anchor := &r.model.Skins[part.Skin], len(r.Skins[part.Skin].Joints), r.anchor
	for _, set := range r.model.Meshes[part.Mesh].Weights {
		for v := range set.Joints {
			for k, joint := range set.Joints[v] {
				switch {
				case joint == geometry.MaxJoints || r.anchored[part.Mesh] && int(joint) == anchor:
					set.Joints[v][k], r.anchored[part.Mesh] = uint16(anchor), true
					for len(skin.Joints) <= anchor && r.spend(32, place, "joints") {
						skin.Joints = append(skin.Joints, scene.Joint{Node: scene.None, InverseBind: mgl32.Ident4()})
					}
				case int(joint) >= known:
					r.fail(place, "vertex %d of its mesh uses joint %d, and its skin has %d", v, joint, known)
					return
				}
			}
		}
	}
}
