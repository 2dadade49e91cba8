package scene

import (
	"cmp"
	"iter"

	"github.com/go-gl/mathgl/mgl32"
)

// A LightKind is the shape of a punctual light.
type LightKind uint8

// The kinds of punctual light.
const (
	DirectionalLight LightKind = iota
	PointLight
	SpotLight
)

// A PunctualLight is a light of the model's own, in glTF's units. It shines along its node's -Z, and the node's scale
// changes none of its numbers.
type PunctualLight struct {
	Name      string
	Node      int
	Kind      LightKind
	Color     mgl32.Vec3 // in linear light
	Intensity float32    // lux for a directional light, and candela for the others
	// Range is where the light ends, or 0 for nowhere. It falls off as max(0, 1 - (d / Range)^4) / d^2.
	Range float32
	// A spot light fades between these angles from its axis, in radians.
	InnerCone, OuterCone float32
	Extras               Extras
}

// LightName returns the light's name, or its node's, or "@N".
func (m *Model) LightName(light int) string {
	return nameOrIndex(cmp.Or(m.Lights[light].Name, m.Nodes[m.Lights[light].Node].Name), light)
}

// A PosedLight is a punctual light in the viewer's space.
type PosedLight struct {
	PunctualLight
	Position  mgl32.Vec3
	Direction mgl32.Vec3 // in which the light travels, of length 1
}

// PosedLights yields the lights that a pose shows, with their animated values.
func (m *Model) PosedLights(pose *Pose) iter.Seq[PosedLight] {
	return func(yield func(PosedLight) bool) {
		lights := m.Lights
		if pose.Animated != nil {
			lights = pose.Animated.Lights
		}
		for _, light := range lights {
			axis := pose.NodeMatrix(light.Node).Col(2).Vec3()
			if pose.Hidden != nil && pose.Hidden[light.Node] {
				continue
			}
			if axis.Len() == 0 {
				axis = mgl32.Vec3{0, 0, 1}
			}
			if !yield(PosedLight{light, pose.NodePlace(light.Node), axis.Normalize().Mul(-1)}) {
				return
			}
		}
	}
}
