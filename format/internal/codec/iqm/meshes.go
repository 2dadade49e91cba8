package iqm

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/geometry"
	"plinth/format/internal/raw"
	"plinth/scene"
)

type meshRecord struct {
	Name, Material           uint32
	FirstVertex, Vertices    uint32
	FirstTriangle, Triangles uint32
}

type arrayRecord struct{ Type, Flags, Format, Components, At uint32 }

// The types of vertex array.
const (
	positionArray = iota
	uvArray
	normalArray
	tangentArray
	jointArray
	weightArray
	colorArray
	arrayTypes
)

// The formats of a vertex array's numbers.
const (
	int8Format = iota
	uint8Format
	int16Format
	uint16Format
	int32Format
	uint32Format
	halfFormat
	floatFormat
	doubleFormat
)

// numberFormats has each one's size, and the value that stands for 1 in a normal, a weight or a colour.
var numberFormats = [...]struct {
	size int
	one  float32
}{{1, math.MaxInt8}, {1, math.MaxUint8}, {2, math.MaxInt16}, {2, math.MaxUint16}, {4, math.MaxInt32}, {4, math.MaxUint32}, {2, 1}, {4, 1}, {8, 1}}

// A vertexArray is one attribute of all the file's vertices. An absent one has no components.
type vertexArray struct {
	data               []byte
	format, components int
}

func (a *vertexArray) number(vertex, component int) float32 {
	i := vertex*a.components + component
	switch a.format {
	case int8Format:
		return float32(int8(a.data[i]))
	case uint8Format:
		return float32(a.data[i])
	case int16Format:
		return float32(raw.Int16(a.data, i))
	case uint16Format:
		return float32(raw.Uint16(a.data, i))
	case int32Format:
		return float32(raw.Int32(a.data, i))
	case uint32Format:
		return float32(uint32(raw.Int32(a.data, i)))
	case halfFormat:
		return widenHalf(raw.Uint16(a.data, i))
	case floatFormat:
		return raw.Float(a.data, i)
	default:
		return float32(math.Float64frombits(binary.LittleEndian.Uint64(a.data[8*i:])))
	}
}

func widenHalf(bits int) float32 {
	sign, exponent, fraction := float64(1-bits>>15*2), bits>>10&31, float64(bits&1023)
	switch exponent {
	case 0:
		return float32(math.Ldexp(sign*fraction, -24))
	case 31:
		return float32(math.NaN())
	default:
		return float32(math.Ldexp(sign*(1024+fraction), exponent-25))
	}
}

// vector fills absent components in with 0, 0, 0 and 1.
func (a *vertexArray) vector(vertex int, normalised bool) mgl32.Vec4 {
	v := mgl32.Vec4{3: 1}
	for c := range min(a.components, len(v)) {
		v[c] = a.number(vertex, c)
		if normalised {
			v[c] /= numberFormats[a.format].one
		}
	}
	return v
}

// attribute converts one mesh's share of an array.
func attribute[T any](a *vertexArray, record *meshRecord, normalised bool, convert func(mgl32.Vec4) T) []T {
	if a.components == 0 {
		return nil
	}
	values := make([]T, record.Vertices)
	for v := range values {
		values[v] = convert(a.vector(int(record.FirstVertex)+v, normalised))
	}
	return values
}

func (f *file) vertexArrays() (arrays [arrayTypes]vertexArray) {
	for i, record := range records[arrayRecord](f, "vertex arrays", span{f.Arrays, f.ArraysAt}) {
		if record.Type >= arrayTypes || arrays[record.Type].components > 0 {
			continue
		}
		if int(record.Format) >= len(numberFormats) || record.Components > 4*scene.MaxWeightSets {
			f.Fail("vertex array %d has %d components of format %d", i, record.Components, record.Format)
			break
		}
		data := f.TakeAt("vertices", int(record.At), int(f.Vertices), int(record.Components)*numberFormats[record.Format].size)
		arrays[record.Type] = vertexArray{data, int(record.Format), int(record.Components)}
	}
	return arrays
}

func (f *file) addMeshes() {
	meshes, arrays := records[meshRecord](f, "meshes", f.Meshes), f.vertexArrays()
	triangles := f.TakeAt("triangles", int(f.TrianglesAt), int(f.Triangles), 12)
	if len(meshes) > 0 && arrays[positionArray].components == 0 {
		f.Fail("its vertices have no positions")
	}
	skin := scene.None
	if f.Joints.Count > 0 && arrays[jointArray].components > 0 && f.Err() == nil {
		bones, _ := geometry.NewBoneSkin(f.model)
		f.model.Skins = []scene.Skin{bones}
		skin = 0
	}
	materials := map[string]int{}
	var total int64 // meshes may overlap
	for i := range meshes {
		record := &meshes[i]
		if int64(record.FirstVertex)+int64(record.Vertices) > int64(f.Vertices) || int64(record.FirstTriangle)+int64(record.Triangles) > int64(f.Triangles) {
			f.Fail("mesh %d lies beyond the file's %d vertices and %d triangles", i, f.Vertices, f.Triangles)
		}
		total += int64(record.Vertices) + int64(record.Triangles)
		if !f.check(f.job.Limits.CheckExpansion(total, 1<<20+f.size, "vertices and triangles in all its meshes")) ||
			!f.check(f.job.CheckItems(i+1, "meshes")) || !f.check(f.job.Advance(0.5*float64(i)/float64(len(meshes)))) {
			return
		}
		mesh := f.mesh(record, &arrays, triangles[12*int(record.FirstTriangle):])
		mesh.Material = f.material(materials, cmp.Or(f.config.skins[mesh.Name], f.config.skins["*"], f.name(record.Material)))
		if skin != scene.None {
			f.addWeights(&mesh, record, &arrays[jointArray], &arrays[weightArray])
		}
		if len(mesh.Normals) == 0 && f.Err() == nil {
			mesh.Normals = geometry.SmoothNormals(mesh.Positions, mesh.Indices)
		}
		f.model.Parts = append(f.model.Parts, scene.Part{Mesh: i, Skin: skin})
		f.model.Meshes = append(f.model.Meshes, mesh)
	}
}

// mesh leaves the file's tangents out, since exporters disagree on the sign of the bitangent.
func (f *file) mesh(record *meshRecord, arrays *[arrayTypes]vertexArray, triangles []byte) scene.Mesh {
	mesh := scene.Mesh{
		Name:      f.name(record.Name),
		Positions: attribute(&arrays[positionArray], record, false, mgl32.Vec4.Vec3),
		Normals:   attribute(&arrays[normalArray], record, true, func(v mgl32.Vec4) mgl32.Vec3 { return geometry.Unit(v.Vec3()) }),
		Colors:    attribute(&arrays[colorArray], record, true, func(v mgl32.Vec4) mgl32.Vec4 { return v }),
		Indices:   make([]uint32, 0, 3*int(record.Triangles)),
	}
	if uvs := attribute(&arrays[uvArray], record, false, mgl32.Vec4.Vec2); uvs != nil {
		mesh.UVs = [][]mgl32.Vec2{uvs}
	}
	for t := range int(record.Triangles) {
		for _, corner := range [3]int{0, 2, 1} { // the format's fronts are clockwise
			index := uint32(raw.Int32(triangles, 3*t+corner))
			if index-record.FirstVertex >= record.Vertices {
				f.Fail("triangle %d uses vertex %d, and its mesh has %d from vertex %d", int(record.FirstTriangle)+t, index, record.Vertices, record.FirstVertex)
				return mesh
			}
			mesh.Indices = append(mesh.Indices, index-record.FirstVertex)
		}
	}
	return mesh
}

// addWeights gives a vertex wholly to its first joint where the file has no weights.
func (f *file) addWeights(mesh *scene.Mesh, record *meshRecord, joints, weights *vertexArray) {
	builder := geometry.NewWeightBuilder(mesh, 0)
	var influences []geometry.Influence
	for v := range mesh.Positions {
		vertex := int(record.FirstVertex) + v
		influences = influences[:0]
		for c := range min(joints.components, max(1, weights.components)) {
			joint, weight := joints.number(vertex, c), float32(1)
			if weights.components > 0 {
				weight = weights.number(vertex, c) / numberFormats[weights.format].one
			}
			if weight == 0 {
				continue
			}
			if !(joint >= 0 && joint < float32(f.Joints.Count)) {
				f.Fail("vertex %d uses joint %g of %d", vertex, joint, f.Joints.Count)
				return
			}
			influences = append(influences, geometry.Influence{Joint: 1 + int(joint), Weight: weight})
		}
		builder.Set(v, influences)
	}
	builder.Report(f.job.Report, f.job.At(fmt.Sprintf("mesh %q", mesh.Name)))
}
