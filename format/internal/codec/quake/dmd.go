package quake

import (
	"bytes"
	"fmt"

	"plinth/format/internal/raw"
	"plinth/format/internal/reading"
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
	addSequences(model, sequencesOf(&meshes[0]))
	for i := range model.Clips { // the meshes share their node
		model.Clips[i].Channels = model.Clips[i].Channels[:1]
	}
	addNamedSkins(job, model, skins, len(meshes))
	return model, nil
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
	const maxLevels = 4
	if !IsDMD(data) {
		return nil, nil, job.Fail("byte 0", `it does not begin with "DMDM", so it is not a DMD model`)
	}
	r := raw.NewReader(data)
	h := readDMDInfo(r)
	if h.Levels < 1 || h.Levels > maxLevels {
		r.Fail("it claims %d levels of detail, and the format has 1 to %d", h.Levels, maxLevels)
	}
	tables := md2Tables{
		skinWidth: h.SkinWidth, skinHeight: h.SkinHeight, skins: span{h.Skins, h.SkinsAt}, uvs: span{h.UVs, h.UVsAt},
		frames: span{h.Frames, h.FramesAt}, frameSize: h.FrameSize, points: h.Points, pointSize: 5,
	}
	tables.check(r)
	skins = tables.skinNames(r)
	levels := raw.Structs[dmdLevel](r, "levels", int(h.LevelsAt), int(h.Levels))
	for i, level := range levels[:min(len(levels), wanted)] {
		name := job.File.Stem()
		if i > 0 {
			name += fmt.Sprint("_", i)
		}
		meshes = append(meshes, tables.mesh(job, r, name, span{level.Triangles, level.TrianglesAt}))
	}
	if r.Err() != nil {
		return nil, nil, job.Fail("", "%w", r.Err())
	}
	return meshes, skins, nil
}
