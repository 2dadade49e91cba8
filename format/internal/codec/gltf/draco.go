package gltf

import (
	"maps"
	"slices"

	"plinth/format/internal/draco"
)

// A dracoUnpacker decodes each buffer view of KHR_draco_mesh_compression once.
type dracoUnpacker struct {
	*input
	accessors *accessorReader
	meshes    map[int]*draco.Mesh // by view
}

func newDracoUnpacker(accessors *accessorReader) dracoUnpacker {
	return dracoUnpacker{accessors.input, accessors, map[int]*draco.Mesh{}}
}

// unpack gives a packed primitive plain accessors, and returns its indices. For any other, and for one that also has its
// geometry uncompressed, it returns nil.
func (u dracoUnpacker) unpack(p *primitiveJSON, place string) []uint32 {
	packed := p.Extensions.Draco
	positions, hasPositions := p.Attributes["POSITION"]
	if packed == nil || !hasPositions || item(u.input, u.Accessors, "accessors", positions, place) == nil {
		return nil
	}
	if u.Accessors[positions].BufferView != nil && !slices.Contains(u.ExtensionsRequired, dracoExtension) {
		return nil
	}
	if _, has := packed.Attributes["POSITION"]; !has {
		u.fail(place, "its Draco data has no POSITION")
	}
	mesh := u.decode(packed.BufferView, place)
	for _, name := range slices.Sorted(maps.Keys(packed.Attributes)) {
		if index, listed := p.Attributes[name]; listed && item(u.input, u.Accessors, "accessors", index, place) != nil {
			p.Attributes[name] = u.replace(u.Accessors[index], mesh, packed.Attributes[name], place+" "+name)
		}
	}
	if u.err != nil {
		return nil
	}
	p.Mode = nil // a strip decodes to a list too
	return append([]uint32{}, mesh.Indices...)
}

func (u dracoUnpacker) decode(view int, place string) *draco.Mesh {
	data, _ := u.accessors.views.view(view, place)
	if u.meshes[view] == nil && u.err == nil {
		var err error
		u.meshes[view], err = draco.Decode(data, func(numbers int) bool { return u.spend(numbers, place, "Draco data") })
		if err != nil {
			u.fail(place, "in its Draco data, %w", err)
		}
	}
	return u.meshes[view]
}

// replace returns the accessor that takes the place of one with no data. Its count is Draco's own, since some exporters
// give the one from before the encoder joined and split vertices.
func (u dracoUnpacker) replace(declared accessorJSON, mesh *draco.Mesh, id int, place string) int {
	found := slices.IndexFunc(mesh.Attributes, func(a draco.Attribute) bool { return a.ID == id })
	if found < 0 || mesh.Attributes[found].Width != widths[declared.Type] {
		u.fail(place, "its Draco data has no attribute %d of type %q", id, declared.Type)
		return 0
	}
	attribute := mesh.Attributes[found]
	numbers := attribute.Values
	if kind, known := components[declared.ComponentType]; known && declared.Normalized && attribute.Integers && u.spend(len(numbers), place, "vertices") {
		numbers = make([]float32, len(numbers))
		for i, number := range attribute.Values {
			numbers[i] = max(-1, number/float32(kind.largest))
		}
	}
	return u.accessors.add(numbers, declared.Type)
}
