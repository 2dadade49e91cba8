package scene

import "github.com/go-gl/mathgl/mgl32"

// Limits of one mesh.
const (
	MaxUVSets     = 4
	MaxWeightSets = 2 // of four weights each
	MaxDetail     = 2 // detail levels run from 0 (low) to this (high)
)

// A Primitive says what the indices of a mesh make.
type Primitive uint8

// The primitives. Readers turn strips, fans and polygons into these.
const (
	Triangles Primitive = iota
	Lines
	Points
)

// Corners returns how many vertices make one primitive.
func (p Primitive) Corners() int { return 3 - int(p) }

// A Mesh is geometry with one material. Each vertex attribute is either empty or as long as Positions.
type Mesh struct {
	Name      string
	Primitive Primitive
	Indices   []uint32
	Material  int

	Positions []mgl32.Vec3
	Normals   []mgl32.Vec3
	// Tangents point along +u. The bitangent, cross(normal, tangent) * w, points to the top of the image.
	Tangents []mgl32.Vec4
	Colors   []mgl32.Vec4
	UVs      [][]mgl32.Vec2 // by set
	Weights  []WeightSet    // they sum to 1 over all sets
	// DualQuaternionBlend runs from 0, linear blend skinning, to 1, dual-quaternion skinning. It counts only under a
	// skin with DualQuaternion set, and is 1 there if it is empty.
	DualQuaternionBlend []float32

	// Targets are morph targets or vertex frames. They are added before skinning.
	Targets []Target

	// Patches make this a mesh of control points, whose Indices only outline the surface until it is tessellated.
	Patches []Patch
	// Net is the control net: as lines, the control points that a tessellated mesh was made from.
	Net *Mesh

	// Detail limits the mesh to some levels of detail; nil shows it at all of them.
	Detail *DetailRange

	// Attributes are the vertex attributes that nothing draws, and that an export keeps.
	Attributes []Attribute
	Extras     Extras
}

// An Attribute is a further vertex attribute, under its name in glTF: "COLOR_1" or "_TEMPERATURE".
type Attribute struct {
	Name   string
	Width  int // how many of the components count
	Values []mgl32.Vec4
}

// A WeightSet holds four joints of a skin, and their weights, for each vertex.
type WeightSet struct {
	Joints  [][4]uint16
	Weights []mgl32.Vec4
	// Leans are per-joint offsets, which only a tessellation has. Each joint rotates its own and adds it, which puts the
	// vertex on the patch of the skinned control points. They cancel out in the bind pose.
	Leans [][4]mgl32.Vec3
}

// A DetailRange includes both its ends.
type DetailRange struct{ Min, Max int }

// TriangleCount is 0 for lines and points.
func (m *Mesh) TriangleCount() int {
	if m.Primitive != Triangles {
		return 0
	}
	return len(m.Indices) / 3
}

// ShowsAt reports whether the mesh belongs to a level of detail.
func (m *Mesh) ShowsAt(detail int) bool {
	return m.Detail == nil || m.Detail.Min <= detail && detail <= m.Detail.Max
}
