package gltf

import (
	"cmp"
	"fmt"

	"plinth/scene"
)

// A meshReader makes one of the model's meshes of each primitive that a node uses.
type meshReader struct {
	*input
	model     *scene.Model
	accessors *accessorReader
	draco     dracoUnpacker
	meshesOf  map[int][]int // the model's meshes, by the file's
	origins   []meshOrigin  // by the model's mesh
}

type meshOrigin struct {
	*primitiveJSON
	place string
}

func newMeshReader(accessors *accessorReader, model *scene.Model) *meshReader {
	model.Meshes = make([]scene.Mesh, 0, len(accessors.Meshes))
	return &meshReader{input: accessors.input, model: model, accessors: accessors, draco: newDracoUnpacker(accessors), meshesOf: map[int][]int{}}
}

// read returns the model's meshes for one of the file's, which it reads the first time.
func (r *meshReader) read(index int, nodeName string) []int {
	if made, done := r.meshesOf[index]; done {
		return made
	}
	source := &r.Meshes[index]
	var extras struct{ TargetNames []string }
	if source.Extras != nil {
		decodeJSON(source.Extras, r.job.Limits, &extras) // anything else may stand there
	}
	var made []int
	meshExtras := withMember(extrasOf(source.Extras), targetNamesKey, nil)
	for i := range source.Primitives {
		p := primitiveReader{input: r.input, primitiveJSON: &source.Primitives[i], accessors: r.accessors, place: fmt.Sprintf("meshes[%d].primitives[%d]", index, i)}
		p.unpacked = r.draco.unpack(p.primitiveJSON, p.place)
		mesh := p.read()
		if err := r.job.Context.Err(); err != nil {
			r.fail("", "%w", err)
		}
		if r.err != nil || len(mesh.Indices) == 0 {
			continue
		}
		// Artists name their objects, and leave the geometry inside as Cube.003.
		mesh.Name = cmp.Or(nodeName, source.Name)
		for t := range min(len(mesh.Targets), len(extras.TargetNames)) {
			mesh.Targets[t].Name = extras.TargetNames[t]
		}
		mesh.Extras = meshExtras
		if extrasOf(p.Extras) != "" {
			r.leaveUnread("the extras of primitives")
		}
		made = append(made, len(r.model.Meshes))
		r.origins = append(r.origins, meshOrigin{p.primitiveJSON, p.place})
		r.model.Meshes = append(r.model.Meshes, mesh)
	}
	r.meshesOf[index] = made
	return made
}
