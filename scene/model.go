package scene

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// None stands where an index refers to nothing.
const None = -1

// A Model is one asset, ready to pose and draw.
type Model struct {
	Name   string
	Format string // of the file that holds the geometry: "dmf", "md5", "fbx"...

	// Orientation takes the model's own axes to the viewer's. Geometry stays in the file's axes, because a
	// package's front and up keys replace this rotation, and because saving needs no inverse then.
	Orientation mgl32.Mat4
	// Origin was taken off a model that stands too far out for float32. Add it to a posed point to get the
	// file's own position.
	Origin mgl64.Vec3
	// MetresPerUnit is the length of one unit of the file's numbers, which are never rescaled. It is 0 where the file
	// states no unit.
	MetresPerUnit float64

	Nodes     []Node // parents come before their children
	Meshes    []Mesh
	Parts     []Part
	Skins     []Skin
	Materials []Material
	Variants  []Variant // when there are any, the first is the one shown on opening
	Passes    []Pass    // empty for a model whose materials say how it is drawn
	Clips     []Clip
	Joins     []Join      // the files whose clips have been added
	Timelines []*Timeline // those that have names
	Spinners  []Spinner
	Shapes    []Shape
	Lights    []PunctualLight
	Cameras   []NodeCamera
	// Parameters are what clips change besides nodes.
	Parameters []Parameter
	Metadata   Metadata

	Controllers []Controller
	BodyParts   []BodyPart
	Hitboxes    []Hitbox

	Setup
	// AssetID is the one that a package or a sidecar gives the model, if any.
	AssetID string
	// Declaration is the text of the Info files that Setup was read from. It tells whether they have changed since.
	Declaration string

	Game *GameAsset // set for an asset of a package, which is posed by the engine's rules
	DMF  *DMF       // set for a DMF file

	Diagnostics []Diagnostic
	// Unread names what else the file holds, such as other scenes, which an export therefore lacks.
	Unread []string
}

// Extras are an application's own data on an object, as JSON text. They mean nothing here, and an export keeps them.
type Extras string

// Metadata is what a file says about itself.
type Metadata struct {
	Copyright string
	// The extras of a glTF file's top level, of its asset and of its scene.
	Extras, AssetExtras, SceneExtras Extras
}

// A Node is a transform in the hierarchy: a bone, a tag, or the parent of meshes.
type Node struct {
	Name   string
	Parent int // None for a root
	Bone   bool
	Tag    bool // a socket: a named point to attach another model to
	Rest   Transform
	// Matrix is the rest transform as the file gave it, with any shear that Rest cannot hold.
	Matrix mgl32.Mat4
	// Morph holds the rest weights of the morph targets of the parts on this node.
	Morph []float32
	// ScaleInheritance says how the parent's scale applies. Rest and Matrix do not include it.
	ScaleInheritance ScaleInheritance
	// Hidden is the rest value of the node's Visibility. It hides the parts of the node and of its descendants, which
	// must share their skins with no others. A part that no clip shows is Optional instead.
	Hidden bool
	Extras Extras
}

// A ScaleInheritance says how a node inherits the scale of its parent.
type ScaleInheritance uint8

// The ways to inherit scale. In each of them, the parent's scale moves the node.
const (
	// InheritMatrix multiplies by the parent's whole matrix, so a non-uniform scale shears a rotated child.
	InheritMatrix ScaleInheritance = iota
	// InheritByAxis multiplies the node's own scale by its parent's, axis by axis, and so never shears.
	InheritByAxis
	// CompensateScale is Maya's segment scale compensation: the parent's own scale does not size the node.
	CompensateScale
)

// NewNode returns a node at rest in the given transform.
func NewNode(name string, parent int, rest Transform) Node {
	return Node{Name: name, Parent: parent, Rest: rest, Matrix: rest.Matrix()}
}

// NewMatrixNode returns a node at rest in the given matrix.
func NewMatrixNode(name string, parent int, matrix mgl32.Mat4) Node {
	return Node{Name: name, Parent: parent, Rest: Decompose(matrix), Matrix: matrix}
}

// A Part is a mesh instance. Any number of parts may share a mesh.
type Part struct {
	Mesh int
	Node int // gives the morph weights and, without a skin, the transform; None is the model's own space
	Skin int // None for a rigid part
	// Optional parts, such as a weapon that lies beside the model, are hidden until asked for.
	Optional bool
}

// A Skin lists the joints that the weights of a mesh refer to.
type Skin struct {
	Joints []Joint
	// DualQuaternion blends the joints' rotations and translations as dual quaternions, which keeps the volume of a
	// twisted limb. Their scales are blended linearly, and applied first. Mesh.DualQuaternionBlend says how far.
	DualQuaternion bool
}

// A Joint moves vertices with a node.
type Joint struct {
	Node        int // None keeps them in the model's own space
	InverseBind mgl32.Mat4
}

// BoneCount returns the number of nodes that are bones.
func (m *Model) BoneCount() int {
	count := 0
	for i := range m.Nodes {
		if m.Nodes[i].Bone {
			count++
		}
	}
	return count
}

// FindNode returns the index of the node with that name, or None. Where a mesh's node and a bone share the
// name, it means the bone.
func (m *Model) FindNode(name string) int {
	if i := slices.IndexFunc(m.Nodes, func(n Node) bool { return n.Bone && n.Name == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(m.Nodes, func(n Node) bool { return n.Name == name })
}

// FindClip returns the index of the clip that a name or "@N" refers to, or None.
func (m *Model) FindClip(ref string) int {
	return find(m.Clips, ref, func(c Clip) string { return c.Name })
}

// FindMesh returns the index of the first mesh that a name or "@N" refers to, or None.
func (m *Model) FindMesh(ref string) int {
	return find(m.Meshes, ref, func(mesh Mesh) string { return mesh.Name })
}

// FindVariant returns the index of the variant that a name or "@N" refers to, or None.
func (m *Model) FindVariant(ref string) int {
	return find(m.Variants, ref, func(v Variant) string { return v.Name })
}

// FindTimeline returns the timeline with that name, or nil.
func (m *Model) FindTimeline(name string) *Timeline {
	return first(m.Timelines, func(t *Timeline) bool { return t.Name == name })
}

// ClipName returns the clip's name, or "@N" if it has none.
func (m *Model) ClipName(clip int) string { return nameOrIndex(m.Clips[clip].Name, clip) }

// MeshName returns the mesh's name, or "@N" if it has none.
func (m *Model) MeshName(mesh int) string { return nameOrIndex(m.Meshes[mesh].Name, mesh) }

// IndexRef reads a reference of the form "@N".
func IndexRef(ref string) (index int, ok bool) {
	digits, found := strings.CutPrefix(ref, "@")
	if !found { // an error from Atoi would allocate, in every frame
		return 0, false
	}
	index, err := strconv.Atoi(digits)
	return index, err == nil && index >= 0
}

func find[T any](items []T, ref string, name func(T) string) int {
	if index, ok := IndexRef(ref); ok {
		if index < len(items) {
			return index
		}
		return None
	}
	return slices.IndexFunc(items, func(item T) bool { return name(item) == ref })
}

func nameOrIndex(name string, index int) string {
	if name == "" {
		return "@" + strconv.Itoa(index)
	}
	return name
}
