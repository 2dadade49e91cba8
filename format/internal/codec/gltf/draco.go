package gltf

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
)

// Assimp has the decoder of Draco. It gets a GLB with nothing but the packed primitives, and what comes back takes the
// place of their accessors. Assimp reorders vertices and interprets attributes, so each vertex carries its own number,
// and each attribute travels in a slot that comes back unchanged. A primitive with too many goes more than once.

// A dracoSlot is an attribute of that GLB.
type dracoSlot struct {
	name   string
	widths []int
	read   func(mesh *scene.Mesh, vertex int) mgl32.Vec4
	filled func(mesh *scene.Mesh) bool
}

const vertexNumbers = "TEXCOORD_0"

var dracoSlots = []dracoSlot{
	{
		"POSITION", nil,
		func(m *scene.Mesh, v int) mgl32.Vec4 { return m.Positions[v].Vec4(0) },
		func(m *scene.Mesh) bool { return len(m.Positions) > 0 },
	},
	{
		"NORMAL", nil,
		func(m *scene.Mesh, v int) mgl32.Vec4 { return m.Normals[v].Vec4(0) },
		func(m *scene.Mesh) bool { return len(m.Normals) > 0 },
	},
	uvSlot(1), uvSlot(2), uvSlot(3),
	{
		"COLOR_0", []int{1, 3, 4},
		func(m *scene.Mesh, v int) mgl32.Vec4 { return m.Colors[v] },
		func(m *scene.Mesh) bool { return len(m.Colors) > 0 },
	},
}

func uvSlot(set int) dracoSlot {
	return dracoSlot{
		"TEXCOORD_" + strconv.Itoa(set), []int{2},
		func(m *scene.Mesh, v int) mgl32.Vec4 { return m.UVs[set][v].Vec4(0, 0) },
		func(m *scene.Mesh) bool { return len(m.UVs) > set },
	}
}

// A dracoTrip is one mesh of that GLB.
type dracoTrip struct {
	*primitiveJSON
	place string
	count int               // of vertices
	cargo map[string]string // the primitive's attributes, by slot
}

// needsWideIndices matters because Assimp 5.2 loses indices of 32 bits.
func (t dracoTrip) needsWideIndices() bool { return t.count > 1<<16 }

// unpackDraco gives each packed primitive plain attributes and indices.
func (r *reader) unpackDraco(other Fallback) {
	required := slices.Contains(r.ExtensionsRequired, dracoExtension)
	var trips []dracoTrip
	for m := range r.Meshes {
		for i := range r.Meshes[m].Primitives {
			p := &r.Meshes[m].Primitives[i]
			index, hasPositions := p.Attributes["POSITION"]
			if p.Extensions.Draco == nil || !hasPositions {
				continue
			}
			place := primitivePlace(m, i)
			if positions := item(r, r.Accessors, "accessors", index, place); positions != nil && (required || positions.BufferView == nil) {
				trips = append(trips, r.planTrips(p, place, positions.Count)...)
			}
		}
	}
	if len(trips) == 0 || r.err != nil {
		return
	}
	file := r.dracoFile(trips)
	if r.err != nil {
		return
	}
	model, err := other(r.job, file, ".glb")
	if wide := slices.IndexFunc(trips, dracoTrip.needsWideIndices); wide >= 0 && err != nil && strings.Contains(err.Error(), "accessor without data") {
		err = r.job.Unsupported(trips[wide].place, "it has %d vertices, and this version of Assimp unpacks Draco only up to 65536; split the mesh, or export it without Draco", trips[wide].count)
	}
	if err != nil {
		r.err = err
		return
	}
	meshes := map[string]*scene.Mesh{}
	for _, part := range model.Parts {
		meshes[model.Nodes[part.Node].Name] = &model.Meshes[part.Mesh]
	}
	for i, trip := range trips {
		r.unload(trip, meshes[strconv.Itoa(i)])
	}
}

func (r *reader) planTrips(p *primitiveJSON, place string, count int) (trips []dracoTrip) {
	r.view(p.Extensions.Draco.BufferView, place) // which loads its buffer, and so raises the budget
	if _, packed := p.Extensions.Draco.Attributes["POSITION"]; !packed || count <= 0 || count > 1<<24 {
		r.fail(place, "its Draco data cannot have %d positions", count)
	}
	for _, name := range slices.Sorted(maps.Keys(p.Extensions.Draco.Attributes)) {
		index, listed := p.Attributes[name]
		if !listed || item(r, r.Accessors, "accessors", index, place) == nil {
			continue
		}
		width := widths[r.Accessors[index].Type]
		fits := func(trip dracoTrip) int {
			return slices.IndexFunc(dracoSlots, func(s dracoSlot) bool {
				return trip.cargo[s.name] == "" && (s.widths == nil && s.name == name && width == 3 || slices.Contains(s.widths, width))
			})
		}
		trip := slices.IndexFunc(trips, func(t dracoTrip) bool { return fits(t) >= 0 })
		if trip < 0 && fits(dracoTrip{}) >= 0 {
			trip = len(trips)
			trips = append(trips, dracoTrip{p, place, count, map[string]string{}})
		}
		if trip >= 0 && r.spend(count*width, place, "vertices") {
			trips[trip].cargo[dracoSlots[fits(trips[trip])].name] = name
		}
	}
	return trips
}

func (r *reader) dracoFile(trips []dracoTrip) []byte {
	var file glbFile
	file.Asset.Version = "2.0"
	file.ExtensionsUsed = []string{dracoExtension}
	file.ExtensionsRequired = file.ExtensionsUsed
	numbers := make([]float32, 2*slices.MaxFunc(trips, func(a, b dracoTrip) int { return cmp.Compare(a.count, b.count) }).count)
	for v := range len(numbers) / 2 {
		numbers[2*v] = float32(v)
	}
	numbering := addAccessor(&file, numbers, 2, vertexData)
	views := map[int]int{}
	declare := func(accessor outAccessor) int {
		file.Accessors = append(file.Accessors, accessor)
		return len(file.Accessors) - 1
	}
	for i, trip := range trips {
		source := trip.Extensions.Draco
		if _, copied := views[source.BufferView]; !copied {
			data, _ := r.view(source.BufferView, trip.place)
			if !r.spend(len(data)/4, trip.place, "Draco data") {
				return nil
			}
			views[source.BufferView] = file.addView(0, func(buffer []byte) []byte { return append(buffer, data...) })
		}
		numbered := file.Accessors[numbering]
		numbered.Count = trip.count
		p := outPrimitive{Mode: trianglesMode, Attributes: map[string]int{vertexNumbers: declare(numbered)}}
		corners := trip.count
		if trip.Indices != nil && item(r, r.Accessors, "accessors", *trip.Indices, trip.place) != nil {
			corners = r.Accessors[*trip.Indices].Count
		}
		indices := outAccessor{ComponentType: uint16Component, Count: corners, Type: "SCALAR"}
		if trip.needsWideIndices() {
			indices.ComponentType = uint32Component
		}
		p.Indices = declare(indices)
		p.Extensions.Draco = &outDraco{BufferView: views[source.BufferView], Attributes: map[string]int{}}
		for _, slot := range dracoSlots {
			name := trip.cargo[slot.name]
			if slot.name == "POSITION" { // every trip needs them
				name = slot.name
			}
			if name != "" {
				p.Attributes[slot.name] = declare(outAccessor{ComponentType: floatComponent, Count: trip.count, Type: r.Accessors[trip.Attributes[name]].Type})
				p.Extensions.Draco.Attributes[slot.name] = source.Attributes[name]
			}
		}
		file.Meshes = append(file.Meshes, outMesh{Primitives: []outPrimitive{p}})
		file.Nodes = append(file.Nodes, outNode{Name: strconv.Itoa(i), Mesh: &i})
		file.Scenes[0].Nodes = append(file.Scenes[0].Nodes, i)
	}
	data, err := file.encode()
	if err != nil {
		r.fail(dracoExtension, "%w", err)
	}
	return data
}

// unload gives a primitive new accessors, already decoded, for what a trip has brought back.
func (r *reader) unload(trip dracoTrip, mesh *scene.Mesh) {
	if mesh == nil || mesh.Primitive != scene.Triangles || len(mesh.UVs) == 0 ||
		slices.ContainsFunc(mesh.UVs[0], func(uv mgl32.Vec2) bool { return !(uv[0] >= 0 && uv[0] < float32(trip.count)) }) {
		r.fail(trip.place, "its Draco data does not decode to triangles of %d vertices", trip.count)
		return
	}
	numberOf := mesh.UVs[0]
	indices := make([]uint32, len(mesh.Indices))
	for i, v := range mesh.Indices {
		indices[i] = uint32(numberOf[v][0])
	}
	r.dracoIndices[trip.primitiveJSON], trip.Mode = indices, nil
	for _, slot := range dracoSlots {
		name := trip.cargo[slot.name]
		if name == "" {
			continue
		}
		if !slot.filled(mesh) {
			r.fail(trip.place, "its Draco data has no %s", name)
			return
		}
		accessor := r.Accessors[trip.Attributes[name]]
		width := widths[accessor.Type]
		numbers := make([]float32, trip.count*width)
		for v := range numberOf {
			value := slot.read(mesh, v)
			copy(numbers[int(numberOf[v][0])*width:], value[:width])
		}
		normalize(numbers, &accessor)
		trip.Attributes[name] = len(r.Accessors)
		r.Accessors = append(r.Accessors, accessorJSON{ComponentType: floatComponent, Count: trip.count, Type: accessor.Type})
		r.decoded = append(r.decoded, numbers)
	}
}

// normalize scales integers to 0..1 where the accessor says so, and Draco has not. Only some encoders tell it to.
func normalize(numbers []float32, accessor *accessorJSON) {
	kind, known := components[accessor.ComponentType]
	if !known || !accessor.Normalized || !slices.ContainsFunc(numbers, func(n float32) bool { return mgl32.Abs(n) > 1.5 }) {
		return
	}
	for i := range numbers {
		numbers[i] = max(-1, numbers[i]/float32(kind.largest))
	}
}

func primitivePlace(mesh, primitive int) string {
	return fmt.Sprintf("meshes[%d].primitives[%d]", mesh, primitive)
}
