package studio

import (
	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/geometry"
	"plinth/format/internal/raw"
	"plinth/scene"
)

type bodyPartRecord struct {
	Name                [64]byte
	Submodels, Base, At int32
}

type submodelRecord struct {
	Name              [64]byte
	_                 [8]byte
	Meshes            span
	Vertices, Normals vectorsRecord
	_                 span
}

// A vectorsRecord says where some vectors lie, each of which is in the space of one bone.
type vectorsRecord struct{ Count, BonesAt, At int32 }

type meshRecord struct {
	Triangles, CommandsAt, SkinColumn int32
	_                                 span
}

// boneVectors are a submodel's positions or normals.
type boneVectors struct{ bones, values []byte }

// A meshReader reads the meshes of all submodels.
type meshReader struct {
	*reader
	skins *skinTable
	rest  []mgl32.Mat4 // by node
	// corners counts those read so far, since meshes may share their commands.
	corners            int64
	positions, normals boneVectors
}

func (r *reader) addBodyParts() {
	bones, rest := geometry.NewBoneSkin(r.model)
	r.model.Skins = []scene.Skin{bones}
	m := &meshReader{reader: r, skins: r.readSkins(), rest: rest}
	parts := records[bodyPartRecord](r.file, "body parts", r.BodyParts)
	var submodels []submodelRecord
	for _, part := range parts {
		submodels = append(submodels, records[submodelRecord](r.file, "submodels", span{part.Submodels, part.At})...)
		if !r.check(r.job.CheckItems(len(submodels), "submodels")) {
			return
		}
	}
	names, next := uniqueNames(submodels, "Model", func(s *submodelRecord) []byte { return s.Name[:] }), 0
	for i, name := range uniqueNames(parts, "Bodypart", func(p *bodyPartRecord) []byte { return p.Name[:] }) {
		parent, bodyPart := r.addNode(scene.NewNode(name, 0, scene.Identity())), scene.BodyPart{Name: name}
		for range parts[i].Submodels {
			node := r.addNode(scene.NewNode(names[next], parent, scene.Identity()))
			m.addSubmodel(&submodels[next], node)
			bodyPart.Submodels = append(bodyPart.Submodels, node)
			next++
		}
		if len(bodyPart.Submodels) > 1 && !r.job.Engine { // a package's passes choose among the meshes
			r.model.BodyParts = append(r.model.BodyParts, bodyPart)
		}
	}
}

func (m *meshReader) vectors(things string, record vectorsRecord) boneVectors {
	return boneVectors{m.TakeAt("bones of "+things, int(record.BonesAt), int(record.Count), 1), m.TakeAt(things, int(record.At), int(record.Count), 12)}
}

func (m *meshReader) addSubmodel(record *submodelRecord, node int) {
	m.positions, m.normals = m.vectors("vertices", record.Vertices), m.vectors("normals", record.Normals)
	for _, source := range records[meshRecord](m.file, "meshes", record.Meshes) {
		count := len(m.model.Meshes) + 1
		if !m.check(m.job.CheckItems(count*max(1, len(m.model.Variants)), "meshes in all its skins")) || !m.check(m.job.Context.Err()) {
			return
		}
		var mesh scene.Mesh
		size := m.skins.apply(&mesh, int(source.SkinColumn))
		m.Seek("triangles", int(source.CommandsAt))
		m.readCommands(&mesh, size)
		m.model.Parts = append(m.model.Parts, scene.Part{Mesh: len(m.model.Meshes), Node: node})
		m.model.Meshes = append(m.model.Meshes, mesh)
	}
}

// A corner is the numbers of a position and a normal, and a place on the texture in texels.
type corner [4]int

const cornerSize = 8

// nextRun returns the corners of a strip or a fan, or nil at the mesh's end.
func (m *meshReader) nextRun() (corners []byte, fan bool) {
	command := m.Take("triangle commands", 1, 2)
	if command == nil || raw.Int16(command, 0) == 0 {
		return nil, false
	}
	count := raw.Int16(command, 0)
	return m.Take("corners", max(count, -count), cornerSize), count < 0
}

// countCorners looks ahead, so that nothing has to grow.
func (m *meshReader) countCorners() (count int) {
	start := m.Offset()
	for data, _ := m.nextRun(); data != nil; data, _ = m.nextRun() {
		count += len(data) / cornerSize
	}
	m.Seek("triangles", start)
	m.corners += int64(count)
	if !m.check(m.job.Limits.CheckExpansion(m.corners, 1<<20+int64(len(m.data)), "corners in all its meshes")) {
		return 0
	}
	return count
}

// readCommands reads strips and fans, for a texture of that size.
func (m *meshReader) readCommands(mesh *scene.Mesh, size mgl32.Vec2) {
	most := m.countCorners()
	vertexOf, vertices := make(map[corner]uint32, most), make([]corner, 0, most)
	mesh.Indices = make([]uint32, 0, 3*most)
	var run []uint32
	for data, fan := m.nextRun(); data != nil; data, fan = m.nextRun() {
		count := len(data) / cornerSize
		run = run[:0]
		for c := range count {
			key := corner{raw.Uint16(data, 4*c), raw.Uint16(data, 4*c+1), raw.Int16(data, 4*c+2), raw.Int16(data, 4*c+3)}
			if _, known := vertexOf[key]; !known {
				vertexOf[key] = uint32(len(vertices))
				vertices = append(vertices, key)
			}
			run = append(run, vertexOf[key])
		}
		for c := 2; c < count; c++ { // the format's fronts are clockwise
			switch {
			case fan:
				mesh.Indices = append(mesh.Indices, run[0], run[c], run[c-1])
			case c%2 == 0:
				mesh.Indices = append(mesh.Indices, run[c-2], run[c], run[c-1])
			default:
				mesh.Indices = append(mesh.Indices, run[c-1], run[c], run[c-2])
			}
		}
	}
	mesh.Positions = make([]mgl32.Vec3, 0, len(vertices))
	mesh.Normals = make([]mgl32.Vec3, 0, len(vertices))
	mesh.UVs = [][]mgl32.Vec2{make([]mgl32.Vec2, 0, len(vertices))}
	mesh.Weights = []scene.WeightSet{{Joints: make([][4]uint16, 0, len(vertices)), Weights: make([]mgl32.Vec4, 0, len(vertices))}}
	for _, key := range vertices {
		m.addVertex(mesh, key, size)
	}
}

func (m *meshReader) addVertex(mesh *scene.Mesh, key corner, size mgl32.Vec2) {
	point, normal := key[0], key[1]
	if point >= len(m.positions.bones) || normal >= len(m.normals.bones) {
		m.Fail("a triangle uses vertex %d of %d, and normal %d of %d", point, len(m.positions.bones), normal, len(m.normals.bones))
		return
	}
	node := m.nodeOf(int32(m.positions.bones[point]), "vertex", point)
	turn := m.rest[m.nodeOf(int32(m.normals.bones[normal]), "normal", normal)].Mat3()
	mesh.Positions = append(mesh.Positions, scene.TransformPoint(&m.rest[node], raw.Vector(m.positions.values, 3*point)))
	mesh.Normals = append(mesh.Normals, geometry.Unit(turn.Mul3x1(raw.Vector(m.normals.values, 3*normal))))
	mesh.UVs[0] = append(mesh.UVs[0], mgl32.Vec2{float32(key[2]) / size[0], float32(key[3]) / size[1]})
	set := &mesh.Weights[0]
	set.Joints = append(set.Joints, [4]uint16{uint16(node)})
	set.Weights = append(set.Weights, mgl32.Vec4{1})
}
