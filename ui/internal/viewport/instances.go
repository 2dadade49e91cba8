package viewport

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/renderer"
	"plinth/scene"
	"plinth/ui/internal/world"
)

// An instanceCache keeps what takes every vertex to work out, until the pose changes.
type instanceCache struct {
	instance *world.Instance
	revision int
	marks    scene.Marks
	boxes    []scene.Bounds // by part; nil until an overlay wants them
	crowd    []*scene.Pose
	scratch  []mgl32.Vec3
}

func (c instanceCache) isFor(in *world.Instance) bool {
	return c.instance == in && c.revision == in.Revision
}

// collectInstances puts the world's instances, and their onion skins, in the frame.
func (v *Viewport) collectInstances(w *world.World) error {
	if len(v.instances) != len(w.Instances) {
		v.instances = make([]instanceCache, len(w.Instances))
	}
	v.frame.Instances = v.frame.Instances[:0]
	err := v.addGauges(w)
	v.frame.View = w.View
	var sharedLighting *scene.Lighting
	if active := w.ActiveView(); w.View.Show&scene.Lights != 0 && active != &w.View { // the overlay shows the frame's lights
		v.frame.View, sharedLighting = *active, &w.View.Lighting
	}
	if w.Comparison != nil {
		v.frame.Wipe = w.Comparison.Wipe
	}
	for i, in := range w.Instances {
		cache, model, materials := &v.instances[i], v.Model(in), in.Shown()
		if !cache.isFor(in) {
			*cache = instanceCache{instance: in, revision: in.Revision, marks: in.Marks(), crowd: in.CrowdPoses(w.Clock.Time), scratch: cache.scratch}
		}
		cache.addOverlays(w.View.Show, materials)
		v.frame.Instances = append(v.frame.Instances, asVersion(renderer.Instance{
			Model: model, Pose: in.Pose(), Materials: materials, Lighting: cmp.Or(in.Lighting, sharedLighting), Stand: in.StandMatrix(),
			Marks: cache.marks, Boxes: cache.boxes, Copies: cache.crowd,
		}, w, i))
		for _, ghost := range in.Ghosts(w.Onion, w.Clock.Time) {
			v.frame.Instances = append(v.frame.Instances, asVersion(renderer.Instance{Model: model, Pose: ghost.Pose, Materials: materials, Ghost: ghost.Color}, w, i))
		}
	}
	return err
}

// addOverlays works out what those on view need.
func (c *instanceCache) addOverlays(show scene.Overlays, materials *scene.MaterialState) {
	in := c.instance
	if c.boxes == nil && show&(scene.Dimensions|scene.PartBoxes) != 0 {
		for i, part := range in.Model.Parts {
			box := scene.EmptyBounds()
			if !materials.Hidden[i] {
				c.scratch = anim.Deform(c.scratch[:0], in.Model, in.Pose(), part)
				for _, index := range in.Model.Meshes[part.Mesh].Indices {
					box.Add(c.scratch[index])
				}
			}
			c.boxes = append(c.boxes, box)
		}
	}
	if c.marks.Net == nil && show&scene.ControlNet != 0 {
		c.marks.Net = anim.ControlNets(nil, in.Model, in.Pose(), materials)
	}
	if c.marks.Anchors == nil && show&scene.Anchors != 0 {
		c.marks.Anchors = in.Anchors()
	}
}
