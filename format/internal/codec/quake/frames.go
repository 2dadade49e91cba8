// Package quake reads the vertex-frame models of the three Quake games: MDL, MD2 and MD3.
//
// A mesh holds its first frame. Every frame is a morph target, and a clip steps through some of them.
package quake

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/geometry"
	"plinth/format/internal/limit"
	"plinth/format/internal/raw"
	"plinth/format/internal/reading"
	"plinth/scene"
)

// defaultRate is the frames a second of a clip that gives none.
const defaultRate = 10

// A sequence is a run of frames that makes a clip.
type sequence struct {
	name    string
	frames  []int
	rate    float64
	times   []float32 // of each frame and of the end, where they are not even
	looping int       // how many of the last frames repeat
}

func frameRange(first, count int) []int {
	frames := make([]int, count)
	for i := range frames {
		frames[i] = first + i
	}
	return frames
}

func (t *sequence) keyTimes() []float32 {
	if t.times != nil {
		return t.times[:len(t.frames)]
	}
	times := make([]float32, len(t.frames))
	for i := range times {
		times[i] = float32(float64(i) / t.rate)
	}
	return times
}

// clip has no channels yet. It gives the last frame its share of time too, in which a loop blends back to the first.
func (t *sequence) clip() scene.Clip {
	clip := scene.Clip{Name: t.name, FrameRate: t.rate, Cyclic: true}
	if len(t.frames) > 1 {
		clip.Duration = float64(len(t.frames)) / t.rate
		if t.times != nil {
			clip.Duration = float64(t.times[len(t.frames)])
		}
		if t.looping > 0 && t.looping < len(t.frames) {
			clip.LoopStart = float64(len(t.frames)-t.looping) / t.rate
		}
	}
	return clip
}

// channel steps a node's meshes through the sequence. Where they have fewer frames, they stay on their last.
func (t *sequence) channel(node, frameCount int) scene.Channel {
	c := scene.Channel{Node: node, Property: scene.VertexFrame, Times: t.keyTimes()}
	for _, frame := range t.frames {
		c.Values = append(c.Values, float32(min(frame, frameCount-1)))
	}
	return c
}

func splitNumber(name string) (stem, digits string) {
	stem = strings.TrimRight(name, "0123456789")
	return stem, name[len(stem):]
}

// sequencesByName joins neighbouring frames whose names differ only in a final number. The first name is that of the
// given frame.
func sequencesByName(names []string, firstFrame int) (sequences []sequence) {
	for start := 0; start < len(names); {
		stem, _ := splitNumber(names[start])
		end := start + 1
		for ; end < len(names); end++ {
			if other, _ := splitNumber(names[end]); other != stem {
				break
			}
		}
		byHundreds := countsInHundreds(names[start:end])
		for i := start; i < end; i++ {
			name := cmp.Or(strings.TrimRight(stem, " _.-"), "frames")
			if byHundreds {
				name = names[i][:len(stem)+1]
			}
			if i == start || sequences[len(sequences)-1].name != name {
				sequences = append(sequences, sequence{name: name, rate: defaultRate})
			}
			latest := &sequences[len(sequences)-1]
			latest.frames = append(latest.frames, firstFrame+i)
		}
		start = end
	}
	return sequences
}

// countsInHundreds knows names such as pain101 to pain304, where the first digit tells three animations apart.
func countsInHundreds(names []string) bool {
	_, first := splitNumber(names[0])
	number, _ := strconv.Atoi(first)
	return number%100 <= 1 && !slices.ContainsFunc(names, func(name string) bool {
		_, digits := splitNumber(name)
		return len(digits) != 3 || digits[0] == '0' || digits[1:] == "99"
	})
}

// addFrame makes the next target of a mesh. The first frame also becomes the mesh's own vertices.
func addFrame(mesh *scene.Mesh, name string, positions, normals []mgl32.Vec3) {
	if len(mesh.Targets) == 0 {
		mesh.Positions, mesh.Normals, mesh.Targets = positions, normals, []scene.Target{{Name: name}}
		return
	}
	for v := range positions {
		positions[v], normals[v] = positions[v].Sub(mesh.Positions[v]), normals[v].Sub(mesh.Normals[v])
	}
	mesh.Targets = append(mesh.Targets, scene.Target{Name: name, Positions: positions, Normals: normals})
}

// A packedMesh is the geometry of MDL, MD2 and DMD: a byte for each coordinate, and a point may have several UVs.
type packedMesh struct {
	scene.Mesh
	pointSize int      // in bytes, of which the first three are the position
	points    []uint32 // by vertex: the file's point
	vertexOf  map[packedVertex]uint32
}

type packedVertex struct {
	point int
	uv    mgl32.Vec2
}

// addTriangle takes its vertices clockwise.
func (m *packedMesh) addTriangle(triangle [3]packedVertex) {
	if m.vertexOf == nil {
		m.vertexOf, m.UVs = map[packedVertex]uint32{}, [][]mgl32.Vec2{nil}
	}
	for _, key := range []packedVertex{triangle[0], triangle[2], triangle[1]} {
		vertex, known := m.vertexOf[key]
		if !known {
			vertex = uint32(len(m.points))
			m.vertexOf[key] = vertex
			m.points = append(m.points, uint32(key.point))
			m.UVs[0] = append(m.UVs[0], key.uv)
		}
		m.Indices = append(m.Indices, vertex)
	}
}

// unpackFrame works the normals out from the shape, which is finer than the 162 directions that the file has.
func (m *packedMesh) unpackFrame(job *reading.Job, r *raw.Reader, name string, packed []byte, scale, offset mgl32.Vec3) {
	// A small file can claim many triangles on few points, in many frames.
	frames := int64(len(m.Targets) + 1)
	if err := cmp.Or(
		limit.Check(frames*int64(len(m.Indices)), job.Limits.Triangles, "indices in all its frames"),
		job.Limits.CheckExpansion(frames*int64(len(m.points)), 1<<22+frames*4*int64(len(packed)), "vertices in all its frames"),
		job.Context.Err(),
	); err != nil {
		r.Fail("%w", err)
	}
	if r.Err() != nil {
		return
	}
	positions := make([]mgl32.Vec3, len(m.points))
	for v, point := range m.points {
		for axis := range 3 {
			positions[v][axis] = float32(packed[m.pointSize*int(point)+axis])*scale[axis] + offset[axis]
		}
	}
	addFrame(&m.Mesh, name, positions, geometry.SharedNormals(positions, m.Indices, m.points))
}

// newModel returns a model with nothing in it, on Quake's axes.
func newModel() *scene.Model { return &scene.Model{Orientation: geometry.QuakeAxes()} }

// addMeshNode adds a node that carries meshes, and returns its index.
func addMeshNode(model *scene.Model, name string, parent int, meshes ...scene.Mesh) int {
	node := len(model.Nodes)
	model.Nodes = append(model.Nodes, scene.NewNode(name, parent, scene.Identity()))
	for _, mesh := range meshes {
		if len(mesh.Targets) == 1 { // a still model needs none
			mesh.Targets = nil
		}
		model.Parts = append(model.Parts, scene.Part{Mesh: len(model.Meshes), Node: node, Skin: scene.None})
		model.Meshes = append(model.Meshes, mesh)
	}
	return node
}

// addSequences makes clips that move every mesh of the model.
func addSequences(model *scene.Model, sequences []sequence) {
	if len(sequences) == 1 && len(sequences[0].frames) == 1 {
		return
	}
	for i := range sequences {
		clip := sequences[i].clip()
		for _, part := range model.Parts {
			clip.Channels = append(clip.Channels, sequences[i].channel(part.Node, max(1, len(model.Meshes[part.Mesh].Targets))))
		}
		model.Clips = append(model.Clips, clip)
	}
}
