package quake

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"plinth/format/internal/geometry"
	"plinth/format/internal/writing"
	"plinth/scene"
)

// Quake II's limits.
const md2Triangles, md2Points, md2Frames, md2Skins = 4096, 2048, 512, 32

// WriteMD2 is a writing.Func. All parts become one mesh, with one skin.
func WriteMD2(job *writing.Job) ([]byte, error) {
	job.AddNormals()
	parts, triangles := job.Triangles(), 0
	for _, part := range parts {
		triangles += job.Model.Meshes[part.Mesh].TriangleCount()
	}
	if triangles == 0 {
		return nil, job.NoTriangles()
	}
	if err := job.Limit(triangles, md2Triangles, "triangles", fewerFaces); err != nil {
		return nil, err
	}
	samples, err := planMD2Frames(job)
	if err != nil {
		return nil, err
	}
	frames := make([]scene.Mesh, len(samples))
	for f, m := range samples {
		frames[f] = joinParts(job, job.Pose(m.clip, m.seconds), parts)
		if job.Context.Err() != nil {
			return nil, job.Context.Err()
		}
	}
	pointOf, points := sharedPoints(frames)
	if err := job.Limit(points, md2Points, "vertices", fewerFaces); err != nil {
		return nil, err
	}
	skin := newMD2Skin(job, parts)

	h := md2Header{
		Magic: int32(binary.LittleEndian.Uint32([]byte("IDP2"))), Version: 8, SkinWidth: int32(skin.size.X), SkinHeight: int32(skin.size.Y),
		FrameSize: int32(40 + 4*points), Skins: int32(len(skin.files)), Points: int32(points), Triangles: int32(triangles), Frames: int32(len(frames)),
	}
	data := make([]byte, binary.Size(h))
	h.SkinsAt = int32(len(data))
	for _, name := range skin.files {
		data = append(data, fixedName(name, 64)...)
	}
	texelOf, texels := writing.Deduplicate(skin.texels)
	h.UVsAt, h.UVs, data = int32(len(data)), int32(len(texels)), pack(data, texels)
	h.TrianglesAt = int32(len(data))
	var commands []byte // the same triangles again, as the strips that the OpenGL renderers draw
	for t := range triangles {
		var record [6]uint16
		commands = pack(commands, int32(3))
		for c, corner := range []int{3 * t, 3*t + 2, 3*t + 1} { // the format's fronts are clockwise
			point, texel := pointOf[frames[0].Indices[corner]], skin.texels[corner]
			record[c], record[3+c] = uint16(point), uint16(texelOf[corner])
			commands = pack(pack(commands, mgl32.Vec2{float32(texel[0]) / float32(h.SkinWidth), float32(texel[1]) / float32(h.SkinHeight)}), int32(point))
		}
		data = pack(data, record)
	}
	h.FramesAt = int32(len(data))
	var worst float32
	var packed [][4]uint8
	for f := range frames {
		data, packed = appendMD2Frame(data, samples[f].name, &frames[f], pointOf, points, &worst)
		if f == 0 {
			reportCollapsedTriangles(job, &frames[f], pointOf, packed)
		}
	}
	reportQuantization(job, worst, scene.BoundsOf(frames[0].Positions), "")
	h.CommandsAt = int32(len(data))
	data = pack(append(data, commands...), int32(0))
	h.Commands, h.EndOfTheModel = int32(len(commands)/4+1), int32(len(data))
	pack(data[:0], h)
	return data, nil
}

// planMD2Frames names the frames for their clips, since the format has no other way to tell those apart.
func planMD2Frames(job *writing.Job) ([]frameSample, error) {
	// Room is left for a frame's number. A reader trims what parts the two.
	names := job.ClipNames(11, func(name string) string { return cmp.Or(strings.TrimRight(writing.SafeName(name), "_-"), "clip") })
	frames, ranges, err := planFrames(job, nil, names, md2Frames, func(clip *scene.Clip) float64 {
		if clip.Cyclic { // each of its frames stays one
			return job.FrameRateOf(clip)
		}
		return cmp.Or(job.Rate, defaultRate)
	})
	if slices.ContainsFunc(ranges, func(r clipFrames) bool { return r.count > 1 && r.rate != defaultRate }) {
		job.ReportLoss("MD2 has no frame rate, so the clips play at %d frames a second", defaultRate)
	}
	if job.Model.Format == "md2" && job.Rate == 0 { // games find frames by name
		part := job.Triangles()[0]
		for f, m := range frames {
			if morphs := job.Pose(m.clip, m.seconds+1e-4).MorphOf(part); len(morphs) > 0 && morphs[0].Target < len(job.Model.Meshes[part.Mesh].Targets) {
				frames[f].name = job.Model.Meshes[part.Mesh].Targets[morphs[0].Target].Name
			}
		}
	}
	return frames, err
}

// joinParts returns the posed parts as one mesh, of the vertices that triangles use.
func joinParts(job *writing.Job, pose *scene.Pose, parts []scene.Part) (joined scene.Mesh) {
	origin := job.Origin()
	for _, part := range parts {
		mesh := job.PosedMesh(pose, part)
		for _, v := range mesh.Indices {
			joined.Indices = append(joined.Indices, v+uint32(len(joined.Positions)))
		}
		used := make([]bool, len(mesh.Positions))
		for _, v := range job.Model.Meshes[part.Mesh].Indices {
			used[v] = true
		}
		for v, position := range mesh.Positions {
			if !used[v] { // it takes no point of its own, and no share of the 256 steps
				position, mesh.Normals[v] = mesh.Positions[mesh.Indices[0]], mgl32.Vec3{}
			}
			joined.Positions = append(joined.Positions, position.Add(origin))
		}
		joined.Normals = append(joined.Normals, mesh.Normals...)
	}
	return joined
}

// sharedPoints gives one number to the vertices that stay together in every frame.
func sharedPoints(frames []scene.Mesh) (pointOf []int, count int) {
	type path struct {
		soFar    int
		position mgl32.Vec3
	}
	paths := make([]path, len(frames[0].Positions))
	pointOf = make([]int, len(paths))
	for _, frame := range frames {
		for v := range paths {
			paths[v] = path{pointOf[v], frame.Positions[v]}
		}
		var distinct []path
		pointOf, distinct = writing.Deduplicate(paths)
		count = len(distinct)
	}
	return pointOf, count
}

// reportCollapsedTriangles tells when rounding flattens much of the surface, as it does to small things that lie far apart.
func reportCollapsedTriangles(job *writing.Job, frame *scene.Mesh, pointOf []int, packed [][4]uint8) {
	var whole, lost float64
	for vertices := range slices.Chunk(frame.Indices, 3) {
		var exact, rounded [3]mgl64.Vec3
		for c, v := range vertices {
			for axis := range 3 {
				exact[c][axis] = float64(frame.Positions[v][axis])
				rounded[c][axis] = float64(packed[pointOf[v]][axis])
			}
		}
		area := func(p [3]mgl64.Vec3) float64 { return p[1].Sub(p[0]).Cross(p[2].Sub(p[0])).Len() / 2 }
		whole += area(exact)
		if area(rounded) == 0 {
			lost += area(exact)
		}
	}
	const visible = 0.02
	if lost > visible*whole {
		job.ReportLoss("MD2 has 256 steps along each axis, so %.0f%% of the surface collapses; MD3 has more", 100*lost/whole)
	}
}

// appendMD2Frame also returns the points as they are rounded, and raises worst to its largest rounding.
func appendMD2Frame(data []byte, name string, frame *scene.Mesh, pointOf []int, points int, worst *float32) ([]byte, [][4]uint8) {
	box := scene.BoundsOf(frame.Positions)
	step := box.Size().Mul(1.0 / 255)
	packed, normals := make([][4]uint8, points), make([]mgl32.Vec3, points)
	for v, position := range frame.Positions {
		normals[pointOf[v]] = normals[pointOf[v]].Add(frame.Normals[v])
		for axis, offset := range position.Sub(box.Min) {
			if step[axis] > 0 {
				steps := min(float32(math.Round(float64(offset/step[axis]))), 255)
				packed[pointOf[v]][axis], *worst = uint8(steps), max(*worst, mgl32.Abs(steps*step[axis]-offset))
			}
		}
	}
	for point, normal := range normals {
		packed[point][3] = nearestNormal(geometry.Unit(normal))
	}
	return pack(append(pack(pack(data, step), box.Min), fixedName(name, 16)...), packed), packed
}
