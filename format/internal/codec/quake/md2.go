package quake

import (
	"bytes"
	"strings"

	"plinth/format/internal/raw"
	"plinth/format/internal/reading"
	"plinth/scene"
)

const weaponFile = "weapon.md2"

var badAttachment = reading.Warning("attachment-unreadable", "Correct or remove it; the model itself is not affected.")

type md2Header struct {
	Magic, Version, SkinWidth, SkinHeight, FrameSize                 int32
	Skins, Points, UVs, Triangles, Commands, Frames                  int32
	SkinsAt, UVsAt, TrianglesAt, FramesAt, CommandsAt, EndOfTheModel int32
}

// IsMD2 goes by the magic.
func IsMD2(data []byte) bool { return bytes.HasPrefix(data, []byte("IDP2")) }

// ReadMD2 is a reading.Func.
func ReadMD2(job *reading.Job, data []byte) (*scene.Model, error) {
	mesh, skins, err := parseMD2(job, data)
	if err != nil {
		return nil, err
	}
	model := newModel()
	addMeshNode(model, mesh.Name, scene.None, mesh)
	addWeapon(job, model)
	addSequences(model, sequencesOf(&mesh))
	addNamedSkins(job, model, skins, 1)
	return model, nil
}

// addWeapon adds the model that the game draws in a player's hand, through the same frames.
func addWeapon(job *reading.Job, model *scene.Model) {
	file, found := job.File.Dir().Find(weaponFile)
	own := strings.ToLower(job.File.Base())
	if !found || own == weaponFile || strings.HasPrefix(own, "w_") || job.Engine {
		return
	}
	job = job.For(file)
	data, err := job.Read()
	var mesh scene.Mesh
	var skins []string
	if err == nil {
		mesh, skins, err = parseMD2(job, data)
	}
	if err != nil {
		job.Add(badAttachment, job.At(""), "the weapon is left out: %v", err)
		return
	}
	mesh.Material = addMaterial(job, model, append(skinImages(job, skins), "")[0])
	addMeshNode(model, mesh.Name, scene.None, mesh)
	model.Parts[len(model.Parts)-1].Optional = true
}

func parseMD2(job *reading.Job, data []byte) (mesh scene.Mesh, skins []string, err error) {
	if !IsMD2(data) {
		return mesh, nil, job.Fail("byte 0", `it does not begin with "IDP2", so it is not an MD2 model`)
	}
	r := raw.NewReader(data)
	h := raw.Struct[md2Header](r, "the header")
	if h.Version != 8 {
		r.Unsupported("it is MD2 version %d, and only version 8 can be read", h.Version)
	}
	tables := md2Tables{
		skinWidth: h.SkinWidth, skinHeight: h.SkinHeight, skins: span{h.Skins, h.SkinsAt}, uvs: span{h.UVs, h.UVsAt},
		frames: span{h.Frames, h.FramesAt}, frameSize: h.FrameSize, points: h.Points, pointSize: 4,
	}
	tables.check(r)
	skins = tables.skinNames(r)
	mesh = tables.mesh(job, r, job.File.Stem(), span{h.Triangles, h.TrianglesAt})
	if r.Err() != nil {
		return scene.Mesh{}, nil, job.Fail("", "%w", r.Err())
	}
	return mesh, skins, nil
}
