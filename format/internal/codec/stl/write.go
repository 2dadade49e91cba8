package stl

import (
	"encoding/binary"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format/internal/geometry"
	"plinth/format/internal/writing"
	"plinth/scene"
)

// Write is a writing.Func for the binary form.
func Write(job *writing.Job) ([]byte, error) {
	job.ReportLossesExcept(0)
	data := make([]byte, headerSize)
	copy(data, "Binary STL from Plinth")
	add := func(v mgl32.Vec3) {
		for _, number := range v {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(number))
		}
	}
	pose, origin := job.Pose(scene.None, 0), job.Origin()
	for _, part := range job.Triangles() {
		mesh := job.PosedMesh(pose, part)
		for t := range mesh.TriangleCount() {
			add(geometry.FaceNormal(&mesh, t))
			for _, v := range mesh.Indices[3*t : 3*t+3] {
				add(mesh.Positions[v].Add(origin))
			}
			data = append(data, 0, 0)
		}
	}
	facets := (len(data) - headerSize) / facetSize
	if facets == 0 {
		return nil, job.NoTriangles()
	}
	binary.LittleEndian.PutUint32(data[headerSize-4:], uint32(facets))
	return data, nil
}
