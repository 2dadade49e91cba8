package renderer

import (
	"plinth/renderer/internal/cluster"
	"plinth/scene"
)

// A framePlan says how the draw lists of one picture can save work.
type framePlan struct {
	view cluster.View
	// mostForDepthFirst is the number of triangles below which a model's depth is drawn before its colour.
	mostForDepthFirst int
	// leastDeferred is the number above which a first draw is lit afterwards, if it allows that. 0 is never.
	leastDeferred int
}

func (r *Renderer) plan(frame *Frame, target *Target) framePlan {
	plan := framePlan{view: cluster.NewView(frame.Camera, target.aspect())}
	if r.software {
		// There, a triangle drawn twice costs about as much as shading this many pixels that will be covered. A GPU hardly
		// notices either.
		const pixelsPerTriangle = 24
		plan.mostForDepthFirst = target.size.X * target.size.Y / pixelsPerTriangle
		if target.samples == 0 && frame.Shading < scene.DiffuseMapShading && frame.features()&perSurfaceFeatures == 0 {
			plan.leastDeferred = 3*plan.mostForDepthFirst + 1
		}
	}
	return plan
}

// cull gives each draw the ranges that are left without the clusters that face away, or lie outside the picture.
func (l *drawList) cull(instance Instance, view cluster.View) {
	for i := range l.draws {
		l.draws[i].seen = l.draws[i].all
	}
	m := instance.Model
	if l.backs = l.backs[:0]; len(instance.Copies) > 0 || !m.clustered {
		return
	}
	for i, it := range l.items {
		d, placed, part := &l.draws[it.draw], &m.meshes[it.mesh], m.source.Parts[it.part]
		if it.instanced {
			continue
		}
		if i == 0 || l.items[i-1].draw != it.draw {
			d.seen = ranges{first: len(l.counts)}
		}
		indices := len(m.source.Meshes[it.mesh].Indices)
		var own cluster.View
		rigid := placed.clusters != nil && part.Skin == scene.None && instance.Pose.Bends[part] == nil
		if rigid {
			own, rigid = view.Within(instance.Pose.NodeMatrix(part.Node))
		}
		if !rigid {
			l.extend(&d.seen, placed.firstIndex, indices)
			continue
		}
		for k := range placed.clusters {
			c, first := &placed.clusters[k], 3*cluster.Size*k
			first, count := placed.firstIndex+first, min(3*cluster.Size, indices-first)
			switch {
			case own.Misses(c):
			case it.state.face == backFace || !own.SeesBackOf(c):
				l.extend(&d.seen, first, count)
			case it.state.face == frontFace:
			case it.draw == 0 && l.deferred:
				l.backs = append(l.backs, back{first, count, c.Box().Transformed(instance.Pose.NodeMatrix(part.Node))})
			default:
				l.extend(&d.seen, first, count)
			}
		}
	}
}
