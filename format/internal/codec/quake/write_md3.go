package quake

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/fault"
	"plinth/format/internal/writing"
	"plinth/scene"
)

// Quake III's limits. Those of vertices and triangles are for one surface. The format allows more, but the game
// refuses a surface that reaches 1000 vertices or 6000 indices when it draws it.
const (
	md3Frames, md3Tags, md3Surfaces, md3Vertices, md3Triangles = 1024, 16, 32, 999, 1999
	md3StepsPerUnit                                            = 64
)

// An md3Surface is as much of a part as one surface can hold.
type md3Surface struct {
	name     string
	part     int
	mesh     int
	vertices []uint32 // the mesh's
	indices  []int32
	uvs      []mgl32.Vec2
	frames   []byte
}

// WriteMD3 is a writing.Func. Its first frame is the rest pose, and NAME_animation.cfg lists the clips.
func WriteMD3(job *writing.Job) ([]byte, error) {
	job.ReportLossesExcept(supportedFeatures | writing.Tags | writing.Skins |
		writing.Transparency | writing.AlphaTest | writing.DoubleSided | writing.Unlit | writing.ShaderScripts)
	job.AddNormals()
	parts, surfaces := job.Triangles(), splitSurfaces(job)
	var tags []int
	for i, node := range job.Model.Nodes {
		// A player's parts each have the tag that joins them.
		known := slices.ContainsFunc(tags, func(tag int) bool { return job.Model.Nodes[tag].Name == node.Name })
		if !known && (node.Tag || strings.HasPrefix(strings.ToLower(node.Name), "tag_")) {
			tags = append(tags, i)
		}
	}
	if len(surfaces)+len(tags) == 0 {
		return nil, job.NoTriangles()
	}
	var rest []frameSample
	if !slices.ContainsFunc(job.Model.Clips, func(c scene.Clip) bool { return c.Cyclic }) || !restsAsFirstFrame(job, parts) {
		rest = []frameSample{{name: "rest", clip: scene.None}}
	}
	samples, ranges, err := planFrames(job, rest, job.ClipNames(63, func(name string) string { return writing.ReplaceForbidden(name, " ") }), md3Frames, job.FrameRateOf)
	if err := cmp.Or(
		job.Limit(len(surfaces), md3Surfaces, fmt.Sprintf("surfaces (of up to %d vertices and %d triangles)", md3Vertices, md3Triangles), fewerFaces),
		job.Limit(len(tags), md3Tags, "tags", "remove some"), err,
	); err != nil {
		return nil, err
	}

	w := md3Writer{job: job, parts: parts, surfaces: surfaces, tags: tags}
	for _, m := range samples {
		if err := cmp.Or(job.Context.Err(), w.addFrame(m)); err != nil {
			return nil, err
		}
	}
	reportQuantization(job, w.worst, w.firstBox, "; --scale makes it larger")
	h := md3Header{
		Magic: int32(binary.LittleEndian.Uint32([]byte("IDP3"))), Version: 15, Name: [64]byte(fixedName(job.Stem, 64)),
		Frames: int32(len(samples)), Tags: int32(len(tags)), Surfaces: int32(len(surfaces)),
	}
	h.FramesAt = int32(binary.Size(h))
	h.TagsAt = h.FramesAt + int32(len(w.frames))
	h.SurfacesAt = h.FramesAt + int32(len(w.frames)+len(w.tagFrames))
	data := slices.Concat(make([]byte, h.FramesAt), w.frames, w.tagFrames)
	shaders := newShaderWriter(job)
	for i := range surfaces {
		data = surfaces[i].appendTo(data, h.Magic, h.Frames, shaders.nameOf(job.Model.Meshes[surfaces[i].mesh].Material))
	}
	h.EndOfTheModel = int32(len(data))
	pack(data[:0], h)
	addConfig(job, ranges)
	addSkinFiles(job, surfaces, shaders)
	shaders.finish()
	return data, nil
}

func restsAsFirstFrame(job *writing.Job, parts []scene.Part) bool {
	return !slices.ContainsFunc(parts, func(part scene.Part) bool {
		rest := job.PosedMesh(job.Pose(scene.None, 0), part).Positions
		return !slices.Equal(rest, job.PosedMesh(job.Pose(0, 0), part).Positions)
	})
}

func splitSurfaces(job *writing.Job) (surfaces []md3Surface) {
	names, pose := writing.Names{MaxBytes: 63}, job.Pose(scene.None, 0)
	for p, part := range job.Triangles() {
		mesh := job.PosedMesh(pose, part)
		uvs := job.UVs(&mesh)
		var numbers map[uint32]int32
		for t := range mesh.TriangleCount() {
			if t == 0 || len(numbers)+3 > md3Vertices || len(surfaces[len(surfaces)-1].indices) == 3*md3Triangles {
				numbers = map[uint32]int32{}
				surfaces = append(surfaces, md3Surface{name: surfaceName(&names, mesh.Name), part: p, mesh: part.Mesh})
			}
			s := &surfaces[len(surfaces)-1]
			for _, v := range []uint32{mesh.Indices[3*t], mesh.Indices[3*t+2], mesh.Indices[3*t+1]} { // the format's fronts are clockwise
				if _, known := numbers[v]; !known {
					numbers[v] = int32(len(s.vertices))
					s.vertices = append(s.vertices, v)
					s.uvs = append(s.uvs, uvs[v])
				}
				s.indices = append(s.indices, numbers[v])
			}
		}
	}
	return surfaces
}

// surfaceName leaves no name that ends like a level of detail's, such as arm_2: the game would cut that ending off, and
// then not find the surface in a skin.
func surfaceName(names *writing.Names, mesh string) string {
	name := names.Unique(cmp.Or(writing.ReplaceForbidden(mesh, `,"`), "surface"))
	for end := len(name) - len("_1"); end > 0 && name[end] == '_'; end = len(name) - len("_1") {
		name = names.Unique(name[:end] + "-" + name[end+1:])
	}
	return name
}

type md3Writer struct {
	job               *writing.Job
	parts             []scene.Part
	surfaces          []md3Surface
	tags              []int
	frames, tagFrames []byte
	firstBox          scene.Bounds
	worst             float32 // rounding
}

func (w *md3Writer) addFrame(m frameSample) error {
	pose, origin, box := w.job.Pose(m.clip, m.seconds), w.job.Origin(), scene.EmptyBounds()
	var mesh scene.Mesh
	var radius float32
	for i := range w.surfaces {
		s := &w.surfaces[i]
		if i == 0 || w.surfaces[i-1].part != s.part {
			mesh = w.job.PosedMesh(pose, w.parts[s.part])
		}
		for _, v := range s.vertices {
			position := mesh.Positions[v].Add(origin)
			for _, number := range position {
				steps := math.Round(float64(number) * md3StepsPerUnit)
				if !(steps >= math.MinInt16 && steps <= math.MaxInt16) {
					return fault.Limit("the mesh %q reaches %.6g units from the origin, which is over MD3's limit of 512; --scale makes it smaller", s.name, farthestAxis(position))
				}
				s.frames = binary.LittleEndian.AppendUint16(s.frames, uint16(int16(steps)))
				w.worst = max(w.worst, mgl32.Abs(float32(steps/md3StepsPerUnit)-number))
			}
			const stepsPerRadian = 255 / (2 * math.Pi)
			n := mesh.Normals[v]
			fromPole := math.Acos(float64(mgl32.Clamp(n[2], -1, 1)))
			around := math.Mod(math.Atan2(float64(n[1]), float64(n[0]))+2*math.Pi, 2*math.Pi)
			s.frames = append(s.frames, uint8(math.Round(fromPole*stepsPerRadian)), uint8(math.Round(around*stepsPerRadian)))
			box.Add(position)
			radius = max(radius, position.Len())
		}
	}
	if box.Empty() {
		box = scene.Bounds{}
	}
	if len(w.frames) == 0 {
		w.firstBox = box
	}
	w.frames = append(pack(pack(w.frames, [3]mgl32.Vec3{box.Min, box.Max}), radius), fixedName(m.name, 16)...)
	for _, tag := range w.tags {
		place := pose.NodeMatrix(tag)
		w.tagFrames = append(w.tagFrames, fixedName(w.job.Model.Nodes[tag].Name, 64)...)
		w.tagFrames = pack(pack(w.tagFrames, place.Col(3).Vec3().Add(origin)), writing.RotationOf(place.Mat3()).Mat4().Mat3())
	}
	return nil
}

func (s *md3Surface) appendTo(data []byte, magic, frames int32, shader string) []byte {
	const shaderSize = 68
	h := md3SurfaceHeader{
		Magic: magic, Name: [64]byte(fixedName(s.name, 64)), Frames: frames, Shaders: 1, Vertices: int32(len(s.vertices)), Triangles: int32(len(s.indices) / 3),
	}
	h.ShadersAt = int32(binary.Size(h))
	h.TrianglesAt = h.ShadersAt + shaderSize
	h.UVsAt = h.TrianglesAt + 12*h.Triangles
	h.VerticesAt = h.UVsAt + 8*h.Vertices
	h.EndAt = h.VerticesAt + int32(len(s.frames))
	data = pack(append(pack(data, h), fixedName(shader, 64)...), int32(0))
	return append(pack(pack(data, s.indices), s.uvs), s.frames...)
}

// addConfig takes a clip to loop if a state loops it, or if no state plays it.
func addConfig(job *writing.Job, ranges []clipFrames) {
	if len(ranges) == 0 {
		return
	}
	text := []byte("// first frame, frames, looping frames, frames a second\n")
	for clip, r := range ranges {
		looping := max(1, r.count-int(math.Round(job.Model.Clips[clip].LoopStart*r.rate)))
		for _, state := range job.Model.States {
			if slices.ContainsFunc(state.Sequences, func(s scene.Sequence) bool { return !s.Looping && job.Model.FindClip(s.Clip) == clip }) {
				looping = 0
			}
		}
		text = fmt.Appendf(text, "%d\t%d\t%d\t%g\t// %s\n", r.first, r.count, looping, r.rate, r.name)
	}
	job.Add(job.Stem+"_"+configFile, text)
}

// addSkinFiles makes the skin on view the default one.
func addSkinFiles(job *writing.Job, surfaces []md3Surface, shaders *shaderWriter) {
	if len(job.Model.Variants) < 2 {
		return
	}
	var names writing.Names
	names.Unique(defaultSkin)
	for i, variant := range job.Model.Variants {
		name, text := defaultSkin, []byte{}
		if i != max(0, job.MaterialState.Variant) {
			name = names.Unique(writing.SafeName(variant.Name))
		}
		for _, s := range surfaces {
			text = fmt.Appendf(text, "%s,%s\n", s.name, shaders.nameOf(variant.Materials[s.mesh]))
		}
		job.Add(job.Stem+"_"+name+".skin", text)
	}
}
