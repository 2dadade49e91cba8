package quake

import (
	"bytes"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/raw"
	"plinth/format/internal/reading"
	"plinth/format/internal/shaderscript"
	"plinth/format/internal/text"
	"plinth/scene"
)

type md3Header struct {
	Magic, Version                              int32
	Name                                        [64]byte
	Flags, Frames, Tags, Surfaces, Skins        int32
	FramesAt, TagsAt, SurfacesAt, EndOfTheModel int32
}

type md3SurfaceHeader struct {
	Magic                                            int32
	Name                                             [64]byte
	Flags, Frames, Shaders, Vertices, Triangles      int32
	TrianglesAt, ShadersAt, UVsAt, VerticesAt, EndAt int32
}

// An md3 is one file: a whole model, or a part of a player.
type md3 struct {
	job      *reading.Job
	frames   []string
	tags     []tag
	surfaces []scene.Mesh
	shaders  []string // by surface, and then by those of its coarser files
	keys     int64    // that its configured animations have asked for

	// Once it has been added to a model:
	node   int
	meshes []int // as its shaders
	held   bool  // it is a weapon or a barrel, which has no skins
}

// A tag is a named place that other models are fixed to.
type tag struct {
	name       string
	transforms []scene.Transform // by frame
	// oddLength is that of the first axis that is clearly not 1 long, or 0.
	oddLength float32
}

var scaledTag = reading.Problem{Severity: scene.Note, Code: "tag-scaled", Remedy: "Apply the tag's scale before exporting, for engines that honour it."}

// addFrame normalises each axis, as the game does. Exporters leave an object's scale in them.
func (t *tag) addFrame(numbers []byte) {
	const slack = 0.05
	matrix := mgl32.Ident4()
	matrix.SetCol(3, raw.Vector(numbers, 0).Vec4(1))
	for axis := range 3 {
		stored := raw.Vector(numbers, 3+3*axis)
		if length := stored.Len(); length > 0 {
			matrix.SetCol(axis, stored.Mul(1/length).Vec4(0))
			if t.oddLength == 0 && mgl32.Abs(length-1) > slack {
				t.oddLength = length
			}
		}
	}
	t.transforms = append(t.transforms, scene.Decompose(matrix))
}

// angles holds those that a byte of a normal stands for.
var angles = func() (table [256]struct{ sin, cos float32 }) {
	for step := range table {
		sin, cos := math.Sincos(float64(step) * 2 * math.Pi / 255)
		table[step].sin, table[step].cos = float32(sin), float32(cos)
	}
	return table
}()

// IsMD3 goes by the magic.
func IsMD3(data []byte) bool { return bytes.HasPrefix(data, []byte("IDP3")) }

func parseMD3(job *reading.Job, data []byte) (*md3, error) {
	const frameSize, tagSize = 56, 112
	if !IsMD3(data) {
		return nil, job.Fail("byte 0", `it does not begin with "IDP3", so it is not an MD3 model`)
	}
	r := raw.NewReader(data)
	h := raw.Struct[md3Header](r, "the header")
	if h.Version != 15 {
		r.Unsupported("it is MD3 version %d, and only version 15 can be read", h.Version)
	} else if h.Frames < 1 {
		r.Fail("it claims %d frames", h.Frames)
	}
	m := &md3{job: job}
	for frame := range slices.Chunk(r.TakeAt("frames", int(h.FramesAt), int(h.Frames), frameSize), frameSize) {
		m.frames = append(m.frames, text.Name(frame[40:]))
	}
	for i, record := range slices.Collect(slices.Chunk(r.TakeAt("tags", int(h.TagsAt), int(h.Frames)*int(h.Tags), tagSize), tagSize)) {
		if i < int(h.Tags) {
			m.tags = append(m.tags, tag{name: text.Name(record[:64])})
		}
		m.tags[i%int(h.Tags)].addFrame(record[64:])
	}
	unclaimed := len(data)
	for surface, at := 0, int(h.SurfacesAt); surface < int(h.Surfaces) && r.Err() == nil; surface++ {
		r.Seek("surfaces", at)
		s := raw.Struct[md3SurfaceHeader](r, "a surface's header")
		// Surfaces that all point at the same bytes would multiply them.
		unclaimed -= 12*int(s.Triangles) + 8*int(s.Vertices)*int(h.Frames)
		if s.Frames != h.Frames || s.EndAt < int32(r.Offset()-at) {
			r.Fail("surface %d claims %d of the model's %d frames, in %d bytes", surface, s.Frames, h.Frames, s.EndAt)
		}
		if err := job.Advance(float64(surface) / float64(h.Surfaces)); err != nil {
			r.Fail("%w", err)
		}
		m.readSurface(r, at, &s)
		if unclaimed < 0 {
			r.Fail("its surfaces claim more bytes than the file has")
		}
		at += int(s.EndAt)
	}
	if r.Err() != nil {
		return nil, job.Fail("", "%w", r.Err())
	}
	return m, nil
}

func (m *md3) readSurface(r *raw.Reader, at int, s *md3SurfaceHeader) {
	const shaderSize, unitsPerStep = 68, 1.0 / 64
	count := int(s.Vertices)
	shaders := r.TakeAt("shaders", at+int(s.ShadersAt), int(s.Shaders), shaderSize)
	triangles := r.TakeAt("triangles", at+int(s.TrianglesAt), int(s.Triangles), 12)
	uvs := r.TakeAt("texture coordinates", at+int(s.UVsAt), count, 8)
	vertices := r.TakeAt("vertices", at+int(s.VerticesAt), count*len(m.frames), 8)
	if r.Err() != nil || len(triangles) == 0 {
		return
	}
	mesh := scene.Mesh{Name: text.Name(s.Name[:]), UVs: [][]mgl32.Vec2{make([]mgl32.Vec2, count)}}
	for t := range int(s.Triangles) {
		for _, corner := range []int{0, 2, 1} { // the format's fronts are clockwise
			v := raw.Int32(triangles, 3*t+corner)
			if v < 0 || v >= count {
				r.Fail("triangle %d of surface %q uses vertex %d of %d", t, mesh.Name, v, count)
				return
			}
			mesh.Indices = append(mesh.Indices, uint32(v))
		}
	}
	for v := range count {
		mesh.UVs[0][v] = mgl32.Vec2{raw.Float(uvs, 2*v), raw.Float(uvs, 2*v+1)}
	}
	for f, name := range m.frames {
		positions, normals := make([]mgl32.Vec3, count), make([]mgl32.Vec3, count)
		for v := range count {
			packed := vertices[8*(f*count+v):]
			positions[v] = mgl32.Vec3{float32(raw.Int16(packed, 0)), float32(raw.Int16(packed, 1)), float32(raw.Int16(packed, 2))}.Mul(unitsPerStep)
			down, around := angles[packed[6]], angles[packed[7]]
			normals[v] = mgl32.Vec3{down.sin * around.cos, down.sin * around.sin, down.cos}
		}
		addFrame(&mesh, name, positions, normals)
	}
	m.surfaces = append(m.surfaces, mesh)
	m.shaders = append(m.shaders, text.Name(shaders[:min(len(shaders), 64)]))
}

// addTo adds the surfaces on one node, and after it a node for each tag.
func (m *md3) addTo(model *scene.Model, parent int) {
	for i := range m.surfaces {
		m.meshes = append(m.meshes, len(model.Meshes)+i)
	}
	m.node = addMeshNode(model, m.job.File.Stem(), parent, m.surfaces...)
	for _, t := range m.tags {
		node := scene.NewNode(t.name, m.node, t.transforms[0])
		node.Tag, node.Bone = true, len(m.surfaces) == 0 // with nothing else, the tags are what there is to see
		model.Nodes = append(model.Nodes, node)
		if t.oddLength != 0 && m.job.Thorough && !m.held {
			m.job.Add(scaledTag, m.job.At(""), "an axis of %q is %.3g long; Quake III makes it 1, and so does Plinth", t.name, t.oddLength)
		}
	}
}

// tagNode returns scene.None if the file has no such tag.
func (m *md3) tagNode(name string) int {
	if i := slices.IndexFunc(m.tags, func(t tag) bool { return t.name == name }); i >= 0 {
		return m.node + 1 + i
	}
	return scene.None
}

// channels moves the surfaces and the tags through a sequence.
func (m *md3) channels(t *sequence) []scene.Channel {
	channels := []scene.Channel{t.channel(m.node, len(m.frames))}
	for i := range m.tags {
		translations := scene.Channel{Node: m.node + 1 + i, Property: scene.Translation, Times: channels[0].Times}
		rotations := scene.Channel{Node: translations.Node, Property: scene.Rotation, Times: translations.Times}
		for _, frame := range channels[0].Values {
			transform := m.tags[i].transforms[int(frame)]
			translations.Values = append(translations.Values, transform.Translation[:]...)
			rotations.Values = append(append(rotations.Values, transform.Rotation.V[:]...), transform.Rotation.W)
		}
		channels = append(channels, translations, rotations)
	}
	return channels
}

// ReadMD3 is a reading.Func. Any part of a player opens as the whole player.
func ReadMD3(job *reading.Job, data []byte) (*scene.Model, error) {
	m, err := parseMD3(job, data)
	if err != nil {
		return nil, err
	}
	if model := readPlayer(job); model != nil {
		return model, nil
	}
	model := newModel()
	m.addTo(model, scene.None)
	applySkins(model, shaderscript.Open(job), slices.Insert(m.addBarrel(model), 0, m))
	if len(m.frames) == 1 {
		return model, nil
	}
	sequences := configuredSequences(m)
	if len(sequences) == 0 {
		sequences = sequencesByName(m.frames, 0)
	}
	for i := range sequences {
		clip := sequences[i].clip()
		clip.Channels = m.channels(&sequences[i])
		model.Clips = append(model.Clips, clip)
	}
	return model, nil
}
