package quake

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/raw"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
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
	var names []string
	for _, target := range mesh.Targets {
		names = append(names, target.Name)
	}
	model := newModel()
	addMeshNode(model, mesh.Name, scene.None, mesh)
	addWeapon(job, model)
	addSequences(model, sequencesByName(names, 0))

	skins = skinImages(job, skins)
	for _, image := range skins {
		addSkin(model, imageStem(image), addMaterial(job, model, image), 1)
	}
	model.Meshes[0].Material = addMaterial(job, model, append(skins, "")[0])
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
	const skinSize, frameHeader = 64, 40
	r := raw.NewReader(data)
	h := raw.Struct[md2Header](r, "the header")
	switch {
	case !IsMD2(data):
		return mesh, nil, job.Fail("byte 0", `it does not begin with "IDP2", so it is not an MD2 model`)
	case h.Version != 8:
		r.Unsupported("it is MD2 version %d, and only version 8 can be read", h.Version)
	case h.Frames < 1 || h.Points < 1 || int(h.FrameSize) < frameHeader+4*int(h.Points):
		r.Fail("it claims %d frames of %d points, in %d bytes each", h.Frames, h.Points, h.FrameSize)
	}
	for name := range slices.Chunk(r.TakeAt("skins", int(h.SkinsAt), int(h.Skins), skinSize), skinSize) {
		if len(skins) < maxOffered {
			skins = append(skins, text.Name(name))
		}
	}
	uvs := r.TakeAt("texture coordinates", int(h.UVsAt), int(h.UVs), 4)
	packed := packedMesh{Mesh: scene.Mesh{Name: job.File.Stem()}}
	for triangle := range slices.Chunk(r.TakeAt("triangles", int(h.TrianglesAt), int(h.Triangles), 12), 12) {
		var vertices [3]packedVertex
		for c := range vertices {
			point, uv := raw.Uint16(triangle, c), raw.Uint16(triangle, 3+c)
			vertices[c].point = point
			if point >= int(h.Points) || len(uvs) > 0 && uv >= int(h.UVs) {
				r.Fail("triangle %d uses point %d of %d, and texture coordinate %d of %d", len(packed.Indices)/3, point, h.Points, uv, h.UVs)
			} else if len(uvs) > 0 {
				vertices[c].uv = mgl32.Vec2{float32(raw.Int16(uvs, 2*uv)) / float32(max(1, h.SkinWidth)), float32(raw.Int16(uvs, 2*uv+1)) / float32(max(1, h.SkinHeight))}
			}
		}
		packed.addTriangle(vertices)
	}
	for frame := range slices.Chunk(r.TakeAt("frames", int(h.FramesAt), int(h.Frames), int(h.FrameSize)), max(1, int(h.FrameSize))) {
		packed.unpackFrame(job, r, text.Name(frame[24:frameHeader]), frame[frameHeader:], raw.Vector(frame, 0), raw.Vector(frame, 3))
	}
	if r.Err() != nil {
		return mesh, nil, job.Fail("", "%w", r.Err())
	}
	return packed.Mesh, skins, nil
}
