package diff

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// listNamed compares the items of one kind, which nothing else refers to. Count says how many a side has.
func (c *comparer) listNamed(l lister, count func(*side) int) {
	names := func(s *side) []string {
		all := make([]string, count(s))
		for i := range all {
			all[i] = l.name(s, i)
			if _, unnamed := scene.IndexRef(all[i]); unnamed { // its number may have shifted
				all[i] = ""
			}
		}
		return all
	}
	m := match(names(c.before), names(c.after), func(name *string) string { return *name }, func(pair Pair) bool { return len(l.differences(pair)) == 0 })
	c.list(l, m.pairs())
}

// placeDetails tells how two nodes rest differently against their bones.
func (c *comparer) placeDetails(before, after int, size float32) details {
	return c.frameDetails(c.before.frames[1+before], c.after.frames[1+after], size)
}

var lightKinds = [...]string{scene.DirectionalLight: "directional", scene.PointLight: "point", scene.SpotLight: "spot"}

func (c *comparer) listLights() {
	c.listNamed(lister{
		kind:    Light,
		name:    func(s *side, i int) string { return s.Model.LightName(i) },
		summary: func(s *side, i int) string { return lightKinds[s.Model.Lights[i].Kind] },
		differences: func(pair Pair) (d details) {
			a, b := &c.before.Model.Lights[pair.Before], &c.after.Model.Lights[pair.After]
			d.addIf(a.Kind != b.Kind, lightKinds[a.Kind]+" → "+lightKinds[b.Kind])
			d = append(d, fieldDetails(a, b, "Name", "Node", "Kind", "Extras")...)
			d = append(d, c.placeDetails(a.Node, b.Node, 1)...)
			return d
		},
	}, func(s *side) int { return len(s.Model.Lights) })
}

func (c *comparer) listCameras() {
	inDegrees := func(s *side, i int) *scene.NodeCamera {
		camera := s.Model.Cameras[i]
		camera.FieldOfView = mgl32.RadToDeg(camera.FieldOfView)
		return &camera
	}
	c.listNamed(lister{
		kind: Camera,
		name: func(s *side, i int) string { return s.Model.CameraName(i) },
		summary: func(s *side, i int) string {
			if s.Model.Cameras[i].Orthographic {
				return "orthographic"
			}
			return fmt.Sprintf("%.4g°", inDegrees(s, i).FieldOfView)
		},
		differences: func(pair Pair) details {
			a, b := inDegrees(c.before, pair.Before), inDegrees(c.after, pair.After)
			d := fieldDetails(a, b, "Name", "Node", "Extras")
			d = append(d, c.placeDetails(a.Node, b.Node, 1)...)
			return d
		},
	}, func(s *side) int { return len(s.Model.Cameras) })
}

func (c *comparer) listShapes() {
	c.listNamed(lister{
		kind:    Shape,
		name:    func(s *side, i int) string { return s.Model.Shapes[i].Name },
		summary: func(s *side, i int) string { return fmt.Sprint("type ", s.Model.Shapes[i].Type) },
		differences: func(pair Pair) details {
			return fieldDetails(&c.before.Model.Shapes[pair.Before], &c.after.Model.Shapes[pair.After])
		},
	}, func(s *side) int { return len(s.Model.Shapes) })

	first := len(c.changes)
	c.listNamed(lister{
		kind:    Shape,
		name:    func(s *side, i int) string { return "hitbox of " + s.nodeName(s.Model.Hitboxes[i].Node) },
		summary: func(s *side, i int) string { return fmt.Sprint("group ", s.Model.Hitboxes[i].Group) },
		differences: func(pair Pair) details {
			return fieldDetails(&c.before.Model.Hitboxes[pair.Before], &c.after.Model.Hitboxes[pair.After], "Node")
		},
	}, func(s *side) int { return len(s.Model.Hitboxes) })
	c.forgetPairs(first)
}

func (c *comparer) listDeformers() {
	before, after := &c.before.Setup.Deformers, &c.after.Setup.Deformers
	first := len(c.changes)
	c.listNamed(lister{
		kind:    Deformer,
		name:    func(s *side, i int) string { return "flex " + s.Setup.Deformers.Flexes[i].Name },
		summary: func(s *side, i int) string { return counted(len(s.Setup.Deformers.Flexes[i].Meshes), "mesh", "meshes") },
		differences: func(pair Pair) details {
			return fieldDetails(&before.Flexes[pair.Before], &after.Flexes[pair.After], "Origin")
		},
	}, func(s *side) int { return len(s.Setup.Deformers.Flexes) })
	c.listNamed(lister{
		kind:    Deformer,
		name:    func(s *side, i int) string { return "spline " + s.Setup.Deformers.Splines[i].Name },
		summary: func(s *side, i int) string { return counted(len(s.Setup.Deformers.Splines[i].Bones), "bone", "bones") },
		differences: func(pair Pair) details {
			return fieldDetails(&before.Splines[pair.Before], &after.Splines[pair.After], "Origin")
		},
	}, func(s *side) int { return len(s.Setup.Deformers.Splines) })
	c.forgetPairs(first)
}
