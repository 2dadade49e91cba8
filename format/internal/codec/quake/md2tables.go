package quake

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/raw"
	"plinth/format/internal/reading"
	"plinth/format/internal/text"
	"plinth/scene"
)

const md2FrameHeader = 40

// A span is a count of records and the offset of the first.
type span struct{ count, at int32 }

// md2Tables locates what MD2 and DMD store alike. They differ in their headers, and in the size of a point's normal.
type md2Tables struct {
	skinWidth, skinHeight int32
	skins, uvs, frames    span
	frameSize, points     int32
	pointSize             int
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

func (t *md2Tables) check(r *raw.Reader) {
	if t.frames.count < 1 || t.points < 1 || int(t.frameSize) < md2FrameHeader+t.pointSize*int(t.points) {
		r.Fail("it claims %d frames of %d points, in %d bytes each", t.frames.count, t.points, t.frameSize)
	}
}

func (t *md2Tables) skinNames(r *raw.Reader) (names []string) {
	const size = 64
	table := r.TakeAt("skins", int(t.skins.at), int(t.skins.count), size)
	for name := range slices.Chunk(table[:min(len(table), maxOffered*size)], size) {
		names = append(names, text.Name(name))
	}
	return names
}

// mesh has some triangles, and a target for each frame.
func (t *md2Tables) mesh(job *reading.Job, r *raw.Reader, name string, triangles span) scene.Mesh {
	packed := packedMesh{Mesh: scene.Mesh{Name: name}, pointSize: t.pointSize}
	uvs := r.TakeAt("texture coordinates", int(t.uvs.at), int(t.uvs.count), 4)
	width, height := float32(max(1, t.skinWidth)), float32(max(1, t.skinHeight))
	for triangle := range slices.Chunk(r.TakeAt("triangles", int(triangles.at), int(triangles.count), 12), 12) {
		var vertices [3]packedVertex
		for c := range vertices {
			point, uv := raw.Uint16(triangle, c), raw.Uint16(triangle, 3+c)
			vertices[c].point = point
			if point >= int(t.points) || len(uvs) > 0 && uv >= int(t.uvs.count) {
				r.Fail("triangle %d uses point %d of %d, and texture coordinate %d of %d", len(packed.Indices)/3, point, t.points, uv, t.uvs.count)
			} else if len(uvs) > 0 {
				vertices[c].uv = mgl32.Vec2{float32(raw.Int16(uvs, 2*uv)) / width, float32(raw.Int16(uvs, 2*uv+1)) / height}
			}
		}
		packed.addTriangle(vertices)
	}
	frames := r.TakeAt("frames", int(t.frames.at), int(t.frames.count), int(t.frameSize))
	for frame := range slices.Chunk(frames, max(1, int(t.frameSize))) {
		packed.unpackFrame(job, r, text.Name(frame[24:md2FrameHeader]), frame[md2FrameHeader:], raw.Vector(frame, 0), raw.Vector(frame, 3))
	}
	return packed.Mesh
}

// sequencesOf makes clips of a mesh's frames, by their names.
func sequencesOf(mesh *scene.Mesh) []sequence {
	return sequencesByName(reading.NamesOf(mesh.Targets, func(t scene.Target) string { return t.Name }), 0)
}

// addNamedSkins gives the first meshes a variant for each skin, and the first skin as their own.
func addNamedSkins(job *reading.Job, model *scene.Model, named []string, meshes int) {
	images := skinImages(job, named)
	for _, image := range images {
		addSkin(model, imageStem(image), addMaterial(job, model, image), meshes)
	}
	for i := range meshes {
		model.Meshes[i].Material = addMaterial(job, model, append(images, "")[0])
	}
}
