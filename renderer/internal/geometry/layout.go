// Package geometry keeps the meshes of many models in shared buffers, so that one call can draw any of them.
//
// Prepare needs no context, and an [Upload] sends its result in slices.
// A mesh takes one or more slots of a pool, and each vertex carries the index of its slot,
// by which the vertex shader finds the part's record.
package geometry

import (
	"plinth/renderer/internal/cluster"
	"plinth/scene"
)

const (
	// minClusteredTriangles makes it worth culling a mesh piece by piece in every frame.
	minClusteredTriangles = 8192
	// An instanced draw is a call of its own. So a small mesh is stored once for each of its parts, up to this many
	// vertices or triangles for a mesh, and for a model.
	maxRepeatedPerMesh, maxRepeatedPerModel = 16 << 10, 64 << 10
)

// A resource is something of which a model takes one range in a pool.
type resource int

const (
	vertices resource = iota
	indices
	slots
	targetTexels
	resourceCount
)

type amounts [resourceCount]int

// A Layout says where a model's meshes lie within its own ranges.
type Layout struct {
	Model      *scene.Model
	Meshes     []Mesh
	SlotOfPart []int
	Triangles  int // of all parts

	slots []Slot
	size  amounts
}

// A Mesh is what the renderer knows of a scene's mesh.
type Mesh struct {
	Parts []int
	// Instanced says that its parts share one slot.
	Instanced bool
	Bounds    Bounds
	Clusters  []cluster.Cluster // of a large, rigid mesh
	// JointOffsetStride is how many texels each vertex has for scene.WeightSet.Leans.
	JointOffsetStride int

	firstSlot int
	targets   targetLayout
}

// Prepared is a layout, and what only its upload needs.
type Prepared struct {
	*Layout
	indices [][]uint32 // by mesh; in the order of its clusters, if it has any
	texels  []texel    // of the morph targets and joint offsets
}

// A Slot is one stored copy of a mesh.
type Slot struct {
	Mesh, Index             int
	FirstVertex, FirstIndex int
}

// Prepare lays out a model's meshes, splits the large ones into clusters, and packs the morph targets.
func Prepare(model *scene.Model) *Prepared {
	l := &Layout{Model: model, Meshes: make([]Mesh, len(model.Meshes)), SlotOfPart: make([]int, len(model.Parts))}
	for i, part := range model.Parts {
		l.Meshes[part.Mesh].Parts = append(l.Meshes[part.Mesh].Parts, i)
		l.Triangles += model.Meshes[part.Mesh].TriangleCount()
	}
	prepared := &Prepared{Layout: l, indices: make([][]uint32, len(model.Meshes))}
	repeatBudget := maxRepeatedPerModel
	for i := range l.Meshes {
		source, mesh := &model.Meshes[i], &l.Meshes[i]
		mesh.Bounds, mesh.firstSlot = newBounds(source, usesDualQuaternions(model, mesh.Parts)), len(l.slots)
		prepared.indices[i] = source.Indices
		if canCluster(model, i) {
			prepared.indices[i], mesh.Clusters = cluster.Split(source, mesh.Bounds.bindPose)
		}
		l.reserveTargets(mesh, source)

		repeated := max(0, len(mesh.Parts)-1) * max(1, len(source.Positions), len(source.Indices)/3)
		mesh.Instanced = repeated > min(maxRepeatedPerMesh, repeatBudget)
		if !mesh.Instanced {
			repeatBudget -= repeated
		}
		l.addSlot(i)
		for k, part := range mesh.Parts {
			if k > 0 && !mesh.Instanced {
				l.addSlot(i)
			}
			l.SlotOfPart[part] = len(l.slots) - 1
		}
	}
	prepared.texels = l.packTargets()
	return prepared
}

func usesDualQuaternions(model *scene.Model, parts []int) bool {
	for _, part := range parts {
		if skin := model.Parts[part].Skin; skin != scene.None && model.Skins[skin].DualQuaternion {
			return true
		}
	}
	return false
}

// canCluster leaves out the meshes that deform, and those in which the order of the triangles shows.
func canCluster(model *scene.Model, index int) bool {
	mesh := &model.Meshes[index]
	if mesh.TriangleCount() < minClusteredTriangles || len(mesh.Weights)+len(mesh.Targets)+len(model.Passes) > 0 {
		return false
	}
	for variant := scene.None; variant < len(model.Variants); variant++ {
		if material := model.MaterialOf(index, variant); material.Alpha == scene.Blend || material.Script != nil {
			return false
		}
	}
	return true
}

func (l *Layout) addSlot(mesh int) {
	l.slots = append(l.slots, Slot{Mesh: mesh, Index: len(l.slots), FirstVertex: l.size[vertices], FirstIndex: l.size[indices]})
	l.size[vertices] += len(l.Model.Meshes[mesh].Positions)
	l.size[indices] += len(l.Model.Meshes[mesh].Indices)
	l.size[slots]++
}

// SlotCount returns how many slots the model takes.
func (l *Layout) SlotCount() int { return len(l.slots) }

// TargetTexels returns how many texels its morph targets and joint offsets take.
func (l *Layout) TargetTexels() int { return l.size[targetTexels] }
