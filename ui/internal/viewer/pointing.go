package viewer

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// Places in the picture run from -1 to 1, rightward and upward. A reach is in the same units as their height.

// distanceTo returns how far from a place a line is drawn.
func (v *Viewer) distanceTo(x, y float32, from, to mgl32.Vec3) float32 {
	a, aheadA := v.View.Camera.Project(from, v.aspect)
	b, aheadB := v.View.Camera.Project(to, v.aspect)
	if !aheadA || !aheadB {
		return math.MaxFloat32
	}
	at, along := mgl32.Vec2{(x - a[0]) * v.aspect, y - a[1]}, mgl32.Vec2{(b[0] - a[0]) * v.aspect, b[1] - a[1]}
	if square := along.Dot(along); square > 0 {
		at = at.Sub(along.Mul(mgl32.Clamp(at.Dot(along)/square, 0, 1)))
	}
	return at.Len()
}

// nodeAt returns the bone or tag that is drawn at a place, or None. A joint wins over a limb.
func (v *Viewer) nodeAt(x, y, reach float32) int {
	model, pose, show := v.Subject.Model, v.Subject.Pose(), v.View.Show
	skeleton := show&scene.Skeleton != 0 || len(model.Parts) == 0
	found := scene.None
	try := func(node int, from, to mgl32.Vec3) {
		if distance := v.distanceTo(x, y, from, to); distance <= reach {
			found, reach = node, distance
		}
	}
	for i := range model.Nodes {
		if node := &model.Nodes[i]; node.Bone && (skeleton || show&(scene.BoneNames|scene.BoneAxes) != 0) || node.Tag && show&scene.Tags != 0 {
			try(i, pose.NodePlace(i), pose.NodePlace(i))
		}
	}
	if skeleton && found == scene.None {
		for limb := range model.Limbs(pose) {
			try(limb.Bone, limb.From, limb.To)
		}
	}
	return found
}

// boneOf returns the node that moves a corner most, or None.
func (s *Subject) boneOf(corner Corner) int {
	part := s.Model.Parts[corner.Part]
	if part.Skin == scene.None {
		return s.Model.Carrier(part.Node)
	}
	if joint := s.Model.Meshes[part.Mesh].HeaviestJoint(corner.Vertex(s.Model)); joint != scene.None {
		return s.Model.Skins[part.Skin].Joints[joint].Node
	}
	return scene.None
}

// Pick selects what is drawn at a place: a bone or a tag if they are on view, or else the mesh. While weights are
// shown, a mesh stands for the bone that moves it most there.
type Pick struct {
	X, Y, Reach float32
	Toggle      bool // as for Select
}

func (c Pick) apply(v *Viewer) error {
	s := v.Subject
	if s == nil {
		return nil
	}
	if node := v.nodeAt(c.X, c.Y, c.Reach); node != scene.None {
		return Select{Item{Kind: NodeItem, Index: node}, c.Toggle}.apply(v)
	}
	hit, found := v.raycast(c.X, c.Y)
	if !found {
		return Select{Toggle: c.Toggle}.apply(v)
	}
	corner := hit.Corner
	item := Item{Kind: MeshItem, Index: s.Model.Parts[hit.Part].Mesh}
	if bone := s.boneOf(corner); bone != scene.None && slices.Contains([]scene.Shading{scene.WeightShading, scene.BoneShading}, v.View.Shading) {
		item = Item{Kind: NodeItem, Index: bone}
	}
	err := Select{item, c.Toggle}.apply(v)
	if s.Active() == item {
		s.Picked = &corner
	}
	return err
}

// PickCorner goes to another corner of the part that was picked.
type PickCorner struct{ Triangle, Index int }

func (c PickCorner) apply(v *Viewer) error {
	return v.change(func(s *Subject) error {
		if s.Picked != nil {
			last := s.Model.Meshes[s.Model.Parts[s.Picked.Part].Mesh].TriangleCount() - 1
			s.Picked = &Corner{s.Picked.Part, min(max(c.Triangle, 0), last), min(max(c.Index, 0), 2)}
		}
		return nil
	})
}

// LightAt returns the light that is drawn at a place, or None.
func (v *Viewer) LightAt(x, y, reach float32) int {
	found := scene.None
	for i, light := range v.View.Lighting.Lights {
		at := v.View.LightPlace(i, v.aspect)
		if distance := v.distanceTo(x, y, at, at); light.On && v.View.Show&scene.Lights != 0 && distance <= reach {
			found, reach = i, distance
		}
	}
	return found
}

// orbitUnder returns the point of the lights' orbit, from its middle, that is drawn at a place. For a place outside the
// orbit it is the nearest.
func (v *Viewer) orbitUnder(x, y float32, behind bool) (point mgl32.Vec3, inside bool) {
	origin, direction := v.View.Camera.Ray(x, y, v.aspect)
	from, radius := origin.Sub(v.View.Camera.Target), v.View.LightOrbit(v.aspect)
	nearest := from.Sub(direction.Mul(from.Dot(direction)))
	depth := float32(math.Sqrt(float64(max(0, radius*radius-nearest.Dot(nearest)))))
	if !behind {
		depth = -depth
	}
	return nearest.Add(direction.Mul(depth)), depth != 0
}

// WithinOrbit reports whether a place is inside the circle that directional lights can be drawn in.
func (v *Viewer) WithinOrbit(x, y float32) bool {
	_, inside := v.orbitUnder(x, y, false)
	return inside
}

// LightBehind reports whether a directional light is on the far side of its orbit.
func (v *Viewer) LightBehind(light int) bool {
	at, _ := v.View.Camera.Project(v.View.LightPlace(light, v.aspect), v.aspect)
	_, sight := v.View.Camera.Ray(at[0], at[1], v.aspect)
	return v.View.LightDirection(light).Dot(sight) > 0
}

// DragLight moves a light to where it is drawn at a place. A point light keeps its depth.
type DragLight struct {
	Light  int
	X, Y   float32
	Behind bool // puts a directional light on the far side of the model
}

func (c DragLight) apply(v *Viewer) error {
	camera, light := v.View.Camera, &v.View.Lighting.Lights[c.Light]
	if light.Point {
		now, _ := camera.Project(light.Position, v.aspect)
		slide := mgl32.Vec3{(c.X - now[0]) * v.aspect, c.Y - now[1], 0}.Mul(camera.HalfHeightAt(light.Position))
		light.Position = light.Position.Add(camera.Axes().Mul3x1(slide))
		return nil
	}
	point, _ := v.orbitUnder(c.X, c.Y, c.Behind)
	if light.Direction = point.Normalize(); v.View.Lighting.FollowCamera {
		light.Direction = camera.Axes().Transpose().Mul3x1(light.Direction)
	}
	return nil
}
