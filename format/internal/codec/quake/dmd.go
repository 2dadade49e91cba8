package quake

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/raw"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/scene"
)

// dmdInfo is the one chunk of a DMD that says where all else lies.
type dmdInfo struct {
	SkinWidth, SkinHeight, FrameSize                  int32
	Skins, Points, UVs, Frames, Levels                int32
	SkinsAt, UVsAt, FramesAt, LevelsAt, EndOfTheModel int32
}

type dmdLevel struct{ Triangles, Commands, TrianglesAt, CommandsAt int32 }

// IsDMD goes by the magic.
func IsDMD(data []byte) bool { return bytes.HasPrefix(data, []byte("DMDM")) }

// ReadDMD is a reading.Func for Doomsday's variant of MD2, which has up to four levels of detail.
func ReadDMD(job *reading.Job, data []byte) (*scene.Model, error) {
	meshes, skins, err := parseDMD(job, data, scene.MaxDetail+1)
	if err != nil {
		return nil, err
	}
	for i := 0; i < len(meshes) && len(meshes) > 1; i++ {
		meshes[i].Detail = &scene.DetailRange{Min: scene.MaxDetail - i, Max: scene.MaxDetail - i}
		if i == len(meshes)-1 {
			meshes[i].Detail.Min = 0
		}
	}
	model := newModel()
	addMeshNode(model, job.File.Stem(), scene.None, meshes...)
	addSequences(model, sequencesByName(reading.NamesOf(meshes[0].Targets, func(t scene.Target) string { return t.Name }), 0))
	for i := range model.Clips { // the meshes share their node
		model.Clips[i].Channels = model.Clips[i].Channels[:1]
	}
	skins = skinImages(job, skins)
	for _, image := range skins {
		addSkin(model, imageStem(image), addMaterial(job, model, image), len(meshes))
	}
	for i := range model.Meshes {
		model.Meshes[i].Material = addMaterial(job, model, append(skins, "")[0])
	}
	return model, nil
}

// ReadFrames returns the mesh of an MD2, or the finest of a DMD, with a target for each frame, and the names of its skins.
func ReadFrames(job *reading.Job, data []byte) (scene.Mesh, []string, error) {
	if !IsDMD(data) {
		return parseMD2(job, data)
	}
	meshes, skins, err := parseDMD(job, data, 1)
	if err != nil {
		return scene.Mesh{}, nil, err
	}
	return meshes[0], skins, nil
}

func readDMDInfo(r *raw.Reader) (info dmdInfo) {
	const lastChunk, infoChunk = 0, 1
	if h := raw.Struct[struct{ Magic, Version, Flags int32 }](r, "the header"); h.Version != 1 {
		r.Unsupported("it is DMD version %d, and only version 1 can be read", h.Version)
	}
	for r.Err() == nil {
		chunk := raw.Struct[struct{ Type, Length int32 }](r, "a chunk")
		if chunk.Type == lastChunk {
			break
		}
		if chunk.Type == infoChunk {
			info = raw.Struct[dmdInfo](r, "the chunk of counts") // the engine too goes by its fields, and not by the length
		} else {
			r.Take("chunk", 1, int(chunk.Length))
		}
	}
	return info
}

// parseDMD returns a mesh for each of the finest levels.
func parseDMD(job *reading.Job, data []byte, wanted int) (meshes []scene.Mesh, skins []string, err error) {
	const skinSize, frameHeader, pointSize, maxLevels = 64, 40, 5, 4
	if !IsDMD(data) {
		return nil, nil, job.Fail("byte 0", `it does not begin with "DMDM", so it is not a DMD model`)
	}
	r := raw.NewReader(data)
	h := readDMDInfo(r)
	if h.Frames < 1 || h.Points < 1 || h.Levels < 1 || h.Levels > maxLevels || int(h.FrameSize) < frameHeader+pointSize*int(h.Points) {
		r.Fail("it claims %d levels, and %d frames of %d points in %d bytes each", h.Levels, h.Frames, h.Points, h.FrameSize)
	}
	for name := range slices.Chunk(r.TakeAt("skins", int(h.SkinsAt), int(h.Skins), skinSize), skinSize) {
		if len(skins) < maxOffered {
			skins = append(skins, text.Name(name))
		}
	}
	frames := r.TakeAt("frames", int(h.FramesAt), int(h.Frames), int(h.FrameSize))
	levels := raw.Structs[dmdLevel](r, "levels", int(h.LevelsAt), int(h.Levels))
	for i, level := range levels[:min(len(levels), wanted)] {
		packed := packedMesh{Mesh: scene.Mesh{Name: job.File.Stem()}}
		if i > 0 {
			packed.Name += fmt.Sprint("_", i)
		}
		h.addTriangles(r, &packed, level)
		points := make([]byte, 4*int(h.Points)) // as MD2 has them
		for frame := range slices.Chunk(frames, int(h.FrameSize)) {
			for p := range int(h.Points) {
				copy(points[4*p:4*p+3], frame[frameHeader+pointSize*p:])
			}
			packed.unpackFrame(job, r, text.Name(frame[24:frameHeader]), points, raw.Vector(frame, 0), raw.Vector(frame, 3))
		}
		meshes = append(meshes, packed.Mesh)
	}
	if r.Err() != nil {
		return nil, nil, job.Fail("", "%w", r.Err())
	}
	return meshes, skins, nil
}

func (h *dmdInfo) addTriangles(r *raw.Reader, mesh *packedMesh, level dmdLevel) {
	uvs := r.TakeAt("texture coordinates", int(h.UVsAt), int(h.UVs), 4)
	for triangle := range slices.Chunk(r.TakeAt("triangles", int(level.TrianglesAt), int(level.Triangles), 12), 12) {
		var vertices [3]packedVertex
		for c := range vertices {
			point, uv := raw.Uint16(triangle, c), raw.Uint16(triangle, 3+c)
			vertices[c].point = point
			if point >= int(h.Points) || len(uvs) > 0 && uv >= int(h.UVs) {
				r.Fail("triangle %d uses point %d of %d, and texture coordinate %d of %d", len(mesh.Indices)/3, point, h.Points, uv, h.UVs)
			} else if len(uvs) > 0 {
				vertices[c].uv = mgl32.Vec2{float32(raw.Int16(uvs, 2*uv)) / float32(max(1, h.SkinWidth)), float32(raw.Int16(uvs, 2*uv+1)) / float32(max(1, h.SkinHeight))}
			}
		}
		mesh.addTriangle(vertices)
	}
}
