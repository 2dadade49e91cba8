// Package md5 reads id Tech 4's skeletal models: an .md5mesh, and the .md5anim files beside it.
package md5

import (
	"bytes"
	"math"
	"path"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/fault"
	"plinth/format/internal/geometry"
	"plinth/format/internal/reading"
	"plinth/format/internal/shaderscript"
	"plinth/format/internal/text"
	"plinth/scene"
)

// Matches reports whether decoded text begins as an MD5 mesh or animation does.
func Matches(decoded []byte) bool { return text.NewScanner(decoded).Accept("MD5Version") }

// IsAnimation tells the two kinds of file apart by the beginning of their decoded text.
func IsAnimation(decoded []byte) bool {
	head := bytes.ToLower(decoded[:min(len(decoded), 4096)])
	return Matches(head) && bytes.Contains(head, []byte("numframes"))
}

type meshVertex struct {
	uv           mgl32.Vec2
	first, count int // of its weights
	line         int
}

type meshWeight struct {
	joint  int
	bias   float32
	offset mgl32.Vec3 // in the joint's space
}

// A meshReader builds the model as it goes.
type meshReader struct {
	*text.Scanner
	job   *reading.Job
	model *scene.Model
	bind  []mgl32.Mat4 // by joint, in the model's space
	// shaders is opened for the first mesh.
	shaders *shaderscript.Library
}

// Read is a reading.Func.
func Read(job *reading.Job, data []byte) (*scene.Model, error) {
	if IsAnimation(text.Decode(data[:min(len(data), 8192)])) {
		return readSkeleton(job, data)
	}
	r := meshReader{Scanner: job.Scanner(data), job: job, model: &scene.Model{Orientation: geometry.QuakeAxes()}}
	readHeader(r.Scanner)
	joints, meshes, read := 0, 0, 0
	for r.More() {
		switch word := r.Word("a keyword"); strings.ToLower(word) {
		case "numjoints":
			joints = r.Count("joints", 16)
		case "nummeshes":
			meshes = r.Count("meshes", 6)
		case "joints":
			r.readJoints()
			checkCount(r.Scanner, "joints", joints, len(r.bind))
		case "mesh":
			r.readMesh()
			read++
		default:
			r.Fail("%s is not a keyword of an MD5 mesh", text.Quote(word))
		}
	}
	if read < meshes {
		r.Fail("the file is cut off after %d of its %d meshes", read, meshes)
	}
	if r.Err() != nil {
		return nil, job.Fail("", "%w", r.Err())
	}
	addClips(job, r.model)
	return r.model, job.Context.Err()
}

func readHeader(s *text.Scanner) {
	s.Expect("MD5Version")
	if version := s.Integer(); version != 10 {
		s.Unsupported("it is MD5 version %d, and only version 10 can be read", version)
	}
	if s.Accept("commandline") {
		s.Word("the command line")
	}
}

func checkCount(s *text.Scanner, things string, declared, found int) {
	if declared != found {
		s.Fail("the file declares %d %s and lists %d", declared, things, found)
	}
}

func readVector(s *text.Scanner, into []float32) {
	s.Expect("(")
	for i := range into {
		into[i] = float32(s.Number())
	}
	s.Expect(")")
}

// completeRotation restores the w that the format leaves out, which is never positive.
func completeRotation(v mgl32.Vec3) mgl32.Quat {
	return mgl32.Quat{V: v, W: -float32(math.Sqrt(max(0, 1-float64(v.Dot(v)))))}.Normalize()
}

func readParent(s *text.Scanner, joint int) int {
	parent := s.Integer()
	if parent < -1 || parent >= joint {
		s.Fail("joint %d has the parent %d, which does not come before it", joint, parent)
		return scene.None
	}
	return parent
}

func (r *meshReader) readJoints() {
	if len(r.model.Skins) > 0 {
		r.Fail("the file has a second list of joints")
	}
	var joints []scene.Joint
	for r.Expect("{"); r.Until("}"); {
		name := r.Word("a joint's name")
		parent := readParent(r.Scanner, len(joints))
		place := scene.Identity()
		readVector(r.Scanner, place.Translation[:])
		readVector(r.Scanner, place.Rotation.V[:])
		place.Rotation = completeRotation(place.Rotation.V)

		bind := place.Matrix()
		local := bind
		if parent != scene.None {
			local = joints[parent].InverseBind.Mul4(bind)
		}
		node := scene.NewMatrixNode(name, parent, local)
		node.Bone = true
		// The engine cancels the transform of a model's first node, so the joints get a parent that has none.
		if len(joints) == 0 {
			r.model.Nodes = []scene.Node{scene.NewNode("", scene.None, scene.Identity())}
		}
		node.Parent++
		joints = append(joints, scene.Joint{Node: len(r.model.Nodes), InverseBind: bind.Inv()})
		r.model.Nodes = append(r.model.Nodes, node)
		r.bind = append(r.bind, bind)
	}
	if len(joints) > geometry.MaxJoints {
		r.Fail("%w", fault.Limit("it has %d joints, and one skin can have %d", len(joints), geometry.MaxJoints))
	}
	r.model.Skins = []scene.Skin{{Joints: append(joints, scene.Joint{Node: scene.None, InverseBind: mgl32.Ident4()})}}
}

// index reads a number that must be below a count.
func (r *meshReader) index(thing string, count int) (int, bool) {
	index := r.Integer()
	if index < 0 || index >= count {
		r.Fail("there is no %s %d, since the count is %d", thing, index, count)
	}
	return index, r.Err() == nil
}

func (r *meshReader) readMesh() {
	var shader string
	var vertices []meshVertex
	var weights []meshWeight
	var indices []uint32
	var listed struct{ vertices, triangles, weights int }
	line := r.Line()
	if len(r.model.Skins) == 0 {
		r.Fail("a mesh comes before the joints")
	}
	for r.Expect("{"); r.Until("}"); {
		switch {
		case r.Accept("vert"):
			if v, ok := r.index("vertex", len(vertices)); ok {
				readVector(r.Scanner, vertices[v].uv[:])
				vertices[v].first, vertices[v].count, vertices[v].line = r.Integer(), r.Integer(), r.Line()
				listed.vertices++
			}
		case r.Accept("tri"):
			if t, ok := r.index("triangle", len(indices)/3); ok {
				for _, corner := range []int{0, 2, 1} { // the format's fronts are clockwise
					v, _ := r.index("vertex", len(vertices))
					indices[3*t+corner] = uint32(v)
				}
				listed.triangles++
			}
		case r.Accept("weight"):
			if w, ok := r.index("weight", len(weights)); ok {
				weights[w].joint, _ = r.index("joint", len(r.bind))
				weights[w].bias = float32(r.Number())
				readVector(r.Scanner, weights[w].offset[:])
				listed.weights++
			}
		case r.Accept("shader"):
			shader, line = r.Word("the shader's name"), r.Line()
		case r.Accept("name"):
			r.Word("the mesh's name")
		case vertices == nil && r.Accept("numverts"):
			vertices = make([]meshVertex, r.Count("vertices", 14))
		case indices == nil && r.Accept("numtris"):
			indices = make([]uint32, 3*r.Count("triangles", 12))
		case weights == nil && r.Accept("numweights"):
			weights = make([]meshWeight, r.Count("weights", 18))
		default:
			r.Fail("%s does not belong here in a mesh", text.Quote(r.Word("a keyword")))
		}
	}
	checkCount(r.Scanner, "vertices", len(vertices), listed.vertices)
	checkCount(r.Scanner, "triangles", len(indices)/3, listed.triangles)
	checkCount(r.Scanner, "weights", len(weights), listed.weights)
	if r.Err() == nil && len(indices) > 0 { // the engine does not count empty meshes
		r.addMesh(vertices, weights, indices, shader, line)
	}
}

func (r *meshReader) addMesh(vertices []meshVertex, weights []meshWeight, indices []uint32, shader string, line int) {
	// This bounds the work when every vertex claims every weight.
	const maxWeights = 256
	mesh := scene.Mesh{
		Indices: indices, Material: len(r.model.Materials),
		Positions: make([]mgl32.Vec3, len(vertices)), UVs: [][]mgl32.Vec2{make([]mgl32.Vec2, len(vertices))},
	}
	weightBuilder := geometry.NewWeightBuilder(&mesh, len(r.bind))
	var influences []geometry.Influence
	for v, vertex := range vertices {
		if vertex.first < 0 || vertex.count < 0 || vertex.count > maxWeights || vertex.first+vertex.count > len(weights) {
			r.FailAt(vertex.line, "vertex %d uses %d weights from number %d, and the mesh has %d", v, vertex.count, vertex.first, len(weights))
			return
		}
		influences = influences[:0]
		var sum, plain mgl32.Vec3
		var total float32
		for _, w := range weights[vertex.first : vertex.first+vertex.count] {
			plain = scene.TransformPoint(&r.bind[w.joint], w.offset)
			sum, total = sum.Add(plain.Mul(w.bias)), total+w.bias
			influences = append(influences, geometry.Influence{Joint: w.joint, Weight: w.bias})
		}
		mesh.Positions[v] = plain
		if total > 0 {
			mesh.Positions[v] = sum.Mul(1 / total)
		}
		mesh.UVs[0][v] = vertex.uv
		weightBuilder.Set(v, influences)
	}
	where := r.job.At(reading.Line(line))
	weightBuilder.Report(r.job.Report, where)
	mesh.Normals = geometry.SmoothNormals(mesh.Positions, indices)
	r.model.Parts = append(r.model.Parts, scene.Part{Mesh: len(r.model.Meshes), Node: scene.None, Skin: 0})
	r.model.Meshes = append(r.model.Meshes, mesh)
	r.model.Materials = append(r.model.Materials, r.material(shader, where))
}

// material guesses only where the game's materials do not define the shader.
func (r *meshReader) material(shader, where string) scene.Material {
	if r.shaders == nil {
		r.shaders = shaderscript.Open(r.job)
	}
	if material, defined := r.shaders.Material(shader); defined {
		return material
	}
	return shaderMaterial(r.job, shader, where)
}

// shaderMaterial takes a name with a dot as an image, and any other as the stem of id Tech 4's usual maps.
func shaderMaterial(job *reading.Job, shader, where string) scene.Material {
	material := scene.NewMaterial(shader)
	material.Alpha = scene.Blend
	if shader == "" {
		return material
	}
	if strings.Contains(path.Base(shader), ".") {
		material.Maps[scene.DiffuseMap].Image = job.Texture(reading.TextureRef{Name: shader, Where: where})
		return material
	}
	guess := func(suffix string) reading.TextureRef {
		return reading.TextureRef{Name: shader + suffix, Where: where, Optional: true}
	}
	heights, normals, doomNormals := guess("_h"), guess("_n"), guess("_local")
	heights.Filters = []reading.Filter{{Kind: reading.HeightsToNormals}}
	doomNormals.Fallback, normals.Fallback = &normals, &heights
	if !job.Engine {
		doomNormals.Filters = []reading.Filter{{Kind: reading.GreenDown}}
	}
	material.Maps[scene.DiffuseMap].Image = job.Texture(reading.TextureRef{Name: shader, Aliases: []string{shader + "_d"}, Where: where})
	material.Maps[scene.NormalMap].Image = job.Texture(doomNormals)
	material.Maps[scene.SpecularMap].Image = job.Texture(guess("_s"))
	material.Specular = mgl32.Vec3{1, 1, 1}
	material.Maps[scene.EmissionMap].Image = job.Texture(guess("_e"))
	material.Emission = mgl32.Vec3{1, 1, 1}
	return material
}
