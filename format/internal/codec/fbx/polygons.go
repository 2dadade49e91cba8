package fbx

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

// A polygonMesh is a Geometry object as the file has it. A corner is one polygon's use of a control point.
type polygonMesh struct {
	*object
	points  []float64 // three numbers for each control point
	corners []int32   // by corner: its control point
	starts  []int32   // by polygon: its first corner. One more ends the last.

	normals, tangents, binormals, colors *attribute
	uvSets                               []*attribute
	materials                            []int32 // by polygon; nil for none
}

func (m *polygonMesh) polygons() int { return len(m.starts) - 1 }

func (m *polygonMesh) point(i int32) mgl64.Vec3 { return mgl64.Vec3(m.points[3*i:]) }

// next returns the corner that follows one in its polygon.
func (m *polygonMesh) next(polygon int, corner int32) int32 {
	if corner+1 == m.starts[polygon+1] {
		return m.starts[polygon]
	}
	return corner + 1
}

// An attribute is a layer element, resolved to corners.
type attribute struct {
	name    string
	width   int
	values  []float32
	indices []int32 // by corner: which of the values, or -1 for none
}

// at returns a corner's value, with zeros beyond its width.
func (a *attribute) at(corner int32) (value mgl32.Vec4, found bool) {
	index := int(a.indices[corner])
	if index < 0 {
		return value, false
	}
	copy(value[:], a.values[index*a.width:(index+1)*a.width])
	return value, true
}

func (a *attribute) same(first, second int32) bool {
	i, j := int(a.indices[first]), int(a.indices[second])
	return i == j || i >= 0 && j >= 0 && slices.Equal(a.values[i*a.width:(i+1)*a.width], a.values[j*a.width:(j+1)*a.width])
}

func (im *importer) readPolygons(o *object) *polygonMesh {
	if o.subtype == "Line" {
		return im.readLines(o)
	}
	indices := o.child("PolygonVertexIndex")
	m := &polygonMesh{object: o, points: array[float64](o.child("Vertices")), corners: array[int32](indices), starts: []int32{0}}
	for corner, point := range m.corners {
		if point < 0 || corner == len(m.corners)-1 {
			m.starts = append(m.starts, int32(corner+1))
		}
	}
	if !im.checkCorners(m, indices) {
		return nil
	}
	m.normals = im.readAttribute(m, o.child("LayerElementNormal"), "Normals", "NormalsIndex", 3)
	m.tangents = im.readAttribute(m, o.child("LayerElementTangent"), "Tangents", "TangentsIndex", 3)
	m.binormals = im.readAttribute(m, o.child("LayerElementBinormal"), "Binormals", "BinormalsIndex", 3)
	if sets := layerElements(o, "LayerElementColor"); len(sets) > 0 {
		m.colors = im.readAttribute(m, sets[0], "Colors", "ColorIndex", 4)
	}
	for _, element := range layerElements(o, "LayerElementUV") {
		if len(m.uvSets) == scene.MaxUVSets {
			im.leaveUnread("further UV sets")
			break
		}
		if set := im.readAttribute(m, element, "UV", "UVIndex", 2); set != nil {
			m.uvSets = append(m.uvSets, set)
		}
	}
	m.materials = im.readByPolygon(m, o.child("LayerElementMaterial"), "Materials")
	if m.normals == nil && !im.job.Engine {
		m.normals = im.normalsFromSmoothing(m)
	}
	return m
}

// readLines makes a polygon of two corners from each segment of a Line geometry.
func (im *importer) readLines(o *object) *polygonMesh {
	indices := o.child("PointsIndex")
	m := &polygonMesh{object: o, points: array[float64](o.child("Points")), starts: []int32{0}}
	strips := array[int32](indices)
	for i := 1; i < len(strips); i++ {
		if strips[i-1] >= 0 {
			m.corners = append(m.corners, strips[i-1], strips[i])
			m.starts = append(m.starts, int32(len(m.corners)))
		}
	}
	if !im.checkCorners(m, indices) {
		return nil
	}
	return m
}

// checkCorners takes the end marks off the corners, and reports whether there is anything to draw.
func (im *importer) checkCorners(m *polygonMesh, indices record) bool {
	for corner, point := range m.corners {
		m.corners[corner] = max(point, ^point)
		if int(m.corners[corner]) >= len(m.points)/3 {
			im.fail(indices, "index %d of the mesh %q uses vertex %d of %d", corner, m.name, m.corners[corner], len(m.points)/3)
			break
		}
	}
	return im.err == nil && len(m.corners) > 0
}

// layerElements returns the sets of one kind, by their numbers.
func layerElements(o *object, name string) (elements []record) {
	for r := range o.children() {
		if r.is(name) {
			elements = append(elements, r)
		}
	}
	slices.SortStableFunc(elements, func(a, b record) int { return cmp.Compare(a.first().integer(), b.first().integer()) })
	return elements
}

func mappingOf(element record) string { return element.child("MappingInformationType").first().text() }

func (im *importer) readAttribute(m *polygonMesh, element record, valuesName, indicesName string, width int) *attribute {
	a := &attribute{name: element.child("Name").first().text(), width: width, values: array[float32](element.child(valuesName))}
	count := len(a.values) / width
	if count == 0 || !im.afford(element, len(m.corners), 4) {
		return nil
	}
	var lookup []int32
	if element.child("ReferenceInformationType").first().text() != "Direct" {
		lookup = array[int32](element.child(indicesName))
	}
	a.indices = im.slots(m, element, cmp.Or(len(lookup), count))
	if a.indices == nil {
		return nil
	}
	lacking := 0
	for corner, slot := range a.indices {
		switch {
		case slot < 0 || len(lookup) == 0:
		case int(slot) < len(lookup):
			a.indices[corner] = lookup[slot]
		default:
			a.indices[corner] = int32(count)
		}
		if int(a.indices[corner]) >= count {
			a.indices[corner] = -1
			lacking++
		}
	}
	if lacking > 0 {
		im.warn(brokenLayer, &object{record: element}, "the %s of the mesh %q end too soon for %d of its polygons' vertices", valuesName, m.name, lacking)
	}
	return a
}

// slots returns, by corner, which of a layer element's entries it has. That count of entries tells a mapping that is
// misnamed.
func (im *importer) slots(m *polygonMesh, element record, count int) []int32 {
	slots := make([]int32, len(m.corners))
	switch mapping := mappingOf(element); {
	case mapping == "ByPolygonVertex", mapping == "ByPolygon" && count == len(m.corners):
		for corner := range slots {
			slots[corner] = int32(corner)
		}
	case mapping == "ByVertice", mapping == "ByVertex", mapping == "ByControlPoint":
		copy(slots, m.corners)
	case mapping == "ByPolygon":
		for polygon := range m.polygons() {
			for corner := m.starts[polygon]; corner < m.starts[polygon+1]; corner++ {
				slots[corner] = int32(polygon)
			}
		}
	case mapping == "ByEdge":
		return m.edgeSlots()
	case mapping == "NoMappingInformation":
		return nil
	case mapping != "AllSame":
		im.warn(brokenLayer, &object{record: element}, "%s of the mesh %q has the unknown mapping %q, so it is left out", element.name(), m.name, mapping)
		return nil
	}
	return slots
}

// readByPolygon reads a layer element that has one number for each polygon, such as its material.
func (im *importer) readByPolygon(m *polygonMesh, element record, name string) []int32 {
	entries := array[int32](element.child(name))
	if len(entries) == 0 || !im.afford(element, len(m.corners), 4) {
		return nil
	}
	slots := im.slots(m, element, 0)
	if slots == nil {
		return nil
	}
	chosen := make([]int32, m.polygons())
	for polygon := range chosen {
		chosen[polygon] = entries[min(max(int(slots[m.starts[polygon]]), 0), len(entries)-1)]
	}
	return chosen
}
