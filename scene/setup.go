package scene

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
)

// A Setup is what an artist adds to a model, in a package's Info file or in a sidecar, and can edit and save.
type Setup struct {
	States []State
	// Hidden names meshes, or their nodes, or meshes by "@N".
	Hidden      []string
	Attachments []Attachment
	Surfaces    []Surface
	// Animations are files whose clips join the model's own, from the folder of the file that declares them.
	Animations []string
	Deformers  Deformers
	Relinks    []Relink
	Scenarios  []Scenario
	Retargets  []Retarget
}

// A Relink is an image file that loading takes in the place of a texture.
type Relink struct {
	Texture string // as the model names it
	Path    string // from the folder of the file that declares it
}

// An Attachment is a further model file, parented to a node. Loading makes it a part of the model.
type Attachment struct {
	Name string
	Path string // from the folder of the file that declares it
	Node string // empty for the model's own space, where bones also follow the model's of the same names
	// Offset is its translation, and Turn its rotation, as Euler angles in degrees about X, then Y, then Z. It is scaled,
	// rotated and then translated, all in the node's space.
	Offset, Turn mgl32.Vec3
	Scale        float32
}

// A Surface is a material override for one mesh. Loading applies it.
type Surface struct {
	Mesh    string // a name or "@N"
	Opacity float64
	UVSets  [MapKinds]int // None leaves a map's own
}

// NewSurface returns one that changes nothing.
func NewSurface(mesh string) Surface {
	surface := Surface{Mesh: mesh, Opacity: 1}
	for kind := range surface.UVSets {
		surface.UVSets[kind] = None
	}
	return surface
}

// Clone returns a copy that shares no list.
func (s *Setup) Clone() Setup {
	copied := Setup{
		States: slices.Clone(s.States), Hidden: slices.Clone(s.Hidden), Animations: slices.Clone(s.Animations),
		Attachments: slices.Clone(s.Attachments), Surfaces: slices.Clone(s.Surfaces), Deformers: s.Deformers.Clone(),
		Relinks: slices.Clone(s.Relinks), Scenarios: slices.Clone(s.Scenarios),
		Retargets: cloneRetargets(s.Retargets),
	}
	for i := range copied.States {
		copied.States[i].Sequences = slices.Clone(copied.States[i].Sequences)
	}
	return copied
}

// Equal reports whether two setups say the same.
func (s *Setup) Equal(other *Setup) bool {
	return slices.EqualFunc(s.States, other.States, State.Equal) && sameItems(s.Hidden, other.Hidden) &&
		sameScenarios(s.Scenarios, other.Scenarios) && slices.Equal(s.Animations, other.Animations) && s.Deformers.Equal(other.Deformers) && s.LoadsAlike(other)
}

// LoadsAlike reports whether two setups agree in all that is applied while a model loads.
func (s *Setup) LoadsAlike(other *Setup) bool {
	return sameItems(s.Attachments, other.Attachments) && sameItems(s.Surfaces, other.Surfaces) && sameItems(s.Relinks, other.Relinks) &&
		sameRetargets(s.Retargets, other.Retargets)
}

// sameItems compares lists whose order means nothing.
func sameItems[T comparable](a, b []T) bool {
	return slices.Equal(a, b) || len(a) == len(b) && !slices.ContainsFunc(a, func(item T) bool { return !slices.Contains(b, item) })
}

// FindState returns the index of the state with that name, or None.
func (s *Setup) FindState(name string) int {
	return slices.IndexFunc(s.States, func(state State) bool { return state.Name == name })
}

// MeshesNamed returns the meshes that an item of Setup.Hidden means.
func (m *Model) MeshesNamed(ref string) (meshes []int) {
	if index, numbered := IndexRef(ref); numbered && index < len(m.Meshes) {
		return []int{index}
	}
	for i := range m.Meshes {
		if m.Meshes[i].Name == ref {
			meshes = append(meshes, i)
		}
	}
	if len(meshes) > 0 {
		return meshes
	}
	for _, part := range m.Parts {
		if part.Node != None && m.Nodes[part.Node].Name == ref {
			meshes = append(meshes, part.Mesh)
		}
	}
	return meshes
}

// HiddenBy reports, by mesh, whether a setup hides it.
func (m *Model) HiddenBy(setup *Setup) []bool {
	hidden := make([]bool, len(m.Meshes))
	for _, ref := range setup.Hidden {
		for _, mesh := range m.MeshesNamed(ref) {
			hidden[mesh] = true
		}
	}
	return hidden
}

// ClipRef returns how an Info file names a clip's sequence: by its name where that can be written, or else as "@N".
func (m *Model) ClipRef(clip int) string {
	name := m.Clips[clip].Name
	return refOf(name, clip, m.FindClip(name) == clip && !slices.Contains(stateKeys, name))
}

// stateKeys are the names that a sequence's block would share with a key of its state.
var stateKeys = strings.Fields("next timeline final interruptedBy endedBy damping key button")

// MeshRef is ClipRef for a mesh.
func (m *Model) MeshRef(mesh int) string {
	name := m.Meshes[mesh].Name
	return refOf(name, mesh, slices.Equal(m.MeshesNamed(name), []int{mesh}))
}

func refOf(name string, index int, distinct bool) string {
	if distinct && IsBlockName(name) {
		return name
	}
	return "@" + strconv.Itoa(index)
}

// IsBlockName reports whether a name can be that of a block in an Info file, where a dot begins a new level.
func IsBlockName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == '.' || r == '"' }) &&
		!strings.Contains(name, "''") && !strings.HasPrefix(name, "__") && name != "inherits" && name != "condition"
}
