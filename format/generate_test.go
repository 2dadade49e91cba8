package format_test

import (
	"fmt"
	"image"
	"image/png"
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
)

// A terrain is a square of hills, from which files of any size are made.
type terrain struct {
	positions, normals []mgl32.Vec3
	uvs                []mgl32.Vec2
	triangles          [][3]uint32
}

// newTerrain has about that many triangles.
func newTerrain(triangles int) (t terrain) {
	side := uint32(math.Round(math.Sqrt(float64(triangles) / 2)))
	for v := range (side + 1) * (side + 1) {
		x, z := float64(v%(side+1))/float64(side), float64(v/(side+1))/float64(side)
		t.positions = append(t.positions, mgl32.Vec3{float32(x), float32(math.Sin(9*x)+math.Cos(7*z)) / 20, float32(z)})
		t.normals = append(t.normals, mgl32.Vec3{float32(-0.45 * math.Cos(9*x)), 1, float32(0.35 * math.Sin(7*z))}.Normalize())
		t.uvs = append(t.uvs, mgl32.Vec2{float32(x), float32(z)})
		below := v + side + 1
		if x < 1 && z < 1 {
			t.triangles = append(t.triangles, [3]uint32{v, below, v + 1}, [3]uint32{v + 1, below, below + 1})
		}
	}
	return t
}

func (t terrain) binarySTL() string {
	var out strings.Builder
	out.WriteString(padded("", 80) + pack(len(t.triangles)))
	for _, c := range t.triangles {
		out.WriteString(pack(t.normals[c[0]][:], t.positions[c[0]][:], t.positions[c[1]][:], t.positions[c[2]][:], "\x00\x00"))
	}
	return out.String()
}

func (t terrain) textSTL() string {
	out := []byte("solid hills\n")
	for _, corners := range t.triangles {
		out = append(out, "facet normal 0 1 0\n outer loop\n"...)
		for _, v := range corners {
			out = fmt.Appendf(out, "  vertex %e %e %e\n", t.positions[v][0], t.positions[v][1], t.positions[v][2])
		}
		out = append(out, " endloop\nendfacet\n"...)
	}
	return string(out) + "endsolid\n"
}

// obj writes each corner by a pattern, which says whether the file has UVs and normals.
func (t terrain) obj(corner string) string {
	var out []byte
	for v, p := range t.positions {
		out = fmt.Appendf(out, "v %f %f %f\n", p[0], p[1], p[2])
		if strings.Contains(corner, "/") {
			out = fmt.Appendf(out, "vt %f %f\nvn %.4f %.4f %.4f\n", t.uvs[v][0], 1-t.uvs[v][1], t.normals[v][0], t.normals[v][1], t.normals[v][2])
		}
	}
	for _, corners := range t.triangles {
		out = append(out, 'f')
		for _, v := range corners {
			out = fmt.Appendf(out, corner, v+1)
		}
		out = append(out, '\n')
	}
	return string(out)
}

const bareFaceVertex, fullFaceVertex = " %d", " %d/%[1]d/%[1]d"

// dmf has the properties and the layout of the engine's own exporter.
func (t terrain) dmf() string {
	out := []byte("DMF1\r\n<Part> Name(hills)\r\n")
	for _, corners := range t.triangles {
		out = append(out, "\t<Triangle>\r\n"...)
		for c, v := range corners {
			p, n, uv := t.positions[v], t.normals[v], t.uvs[v]
			pattern := "\t\tX#(%f) Y#(%f) Z#(%f) NX#(%f) NY#(%f) NZ#(%f) U1#(%f) V1#(%f) CR#(0.633858) CG#(0.448819) CB#(0.287402) CA#(1) AX#(0) AY#(0) AZ#(0.293887) AW#(0.1) BX#(0.293885) BY#(0) BZ#(-0.000002) BW#(1)\r\n"
			out = fmt.Appendf(out, strings.ReplaceAll(pattern, "#", fmt.Sprintf("[%d]", c)), p[0], p[1], p[2], n[0], n[1], n[2], uv[0], uv[1])
		}
	}
	return string(out)
}

func (t terrain) md5() string {
	out := fmt.Appendf(nil, "MD5Version 10\nnumJoints 1\nnumMeshes 1\njoints {\n\"root\" -1 ( 0 0 0 ) ( 0 0 0 )\n}\nmesh {\nnumverts %d\n", len(t.uvs))
	for v, uv := range t.uvs {
		out = fmt.Appendf(out, "vert %d ( %f %f ) %[1]d 1\n", v, uv[0], uv[1])
	}
	out = fmt.Appendf(out, "numtris %d\n", len(t.triangles))
	for i, c := range t.triangles {
		out = fmt.Appendf(out, "tri %d %d %d %d\n", i, c[0], c[2], c[1])
	}
	out = fmt.Appendf(out, "numweights %d\n", len(t.positions))
	for v, p := range t.positions {
		out = fmt.Appendf(out, "weight %d 0 1 ( %f %f %f )\n", v, p[0], p[1], p[2])
	}
	return string(out) + "}\n"
}

func md5Animation(joints, frames int) string {
	out := fmt.Appendf(nil, "MD5Version 10\nnumFrames %d\nnumJoints %d\nframeRate 24\nnumAnimatedComponents %d\nhierarchy {\n", frames, joints, 6*joints)
	for j := range joints {
		out = fmt.Appendf(out, "\"j%d\" %d 63 %d\n", j, j-1, 6*j)
	}
	out = append(out, "}\nbaseframe {\n"+strings.Repeat("( 0 0 0 ) ( 0 0 0 )\n", joints)+"}\n"...)
	for f := range frames {
		out = fmt.Appendf(out, "frame %d {\n%s}\n", f, strings.Repeat("1.25 -0.5 3.125 0.1 0.2 -0.3\n", joints))
	}
	return string(out)
}

// glb has that many copies of the terrain, each with its own vertices and, if the side is not 0, its own image.
func (t terrain) glb(parts, imageSide int) string {
	var binary strings.Builder
	lists := map[string][]string{}
	add := func(list, format string, args ...any) int {
		lists[list] = append(lists[list], fmt.Sprintf(format, args...))
		return len(lists[list]) - 1
	}
	view := func(data string) int {
		defer binary.WriteString(padded(data, (len(data)+3)&^3))
		return add("bufferViews", `{"buffer":0,"byteOffset":%d,"byteLength":%d}`, binary.Len(), len(data))
	}
	accessor := func(kind string, component, count int, data string) int {
		return add("accessors", `{"bufferView":%d,"type":%q,"componentType":%d,"count":%d}`, view(data), kind, component, count)
	}
	positions, normals, uvs, indices, count := pack(t.positions), pack(t.normals), pack(t.uvs), pack(t.triangles), len(t.positions)
	for part := range parts {
		add("nodes", `{"name":"part %d","mesh":%[1]d,"translation":[%d,0,%d]}`, part, part%32, part/32)
		add("meshes", `{"primitives":[{"attributes":{"POSITION":%d,"NORMAL":%d,"TEXCOORD_0":%d},"indices":%d,"material":%d}]}`,
			accessor("VEC3", 5126, count, positions), accessor("VEC3", 5126, count, normals), accessor("VEC2", 5126, count, uvs),
			accessor("SCALAR", 5125, 3*len(t.triangles), indices), part)
		if imageSide == 0 {
			add("materials", "{}")
			continue
		}
		add("materials", `{"pbrMetallicRoughness":{"baseColorTexture":{"index":%d}}}`,
			add("textures", `{"source":%d}`, add("images", `{"bufferView":%d,"mimeType":"image/png"}`, view(stripes(imageSide, part)))))
	}
	text := fmt.Sprintf(`{"asset":{"version":"2.0"},"buffers":[{"byteLength":%d}]`, binary.Len())
	for _, name := range strings.Fields("nodes meshes materials textures images accessors bufferViews") {
		text += fmt.Sprintf(`,%q:[%s]`, name, strings.Join(lists[name], ","))
	}
	text += "}" + strings.Repeat(" ", 3-len(text)%4)
	return pack("glTF", 2, 28+len(text)+binary.Len(), len(text), "JSON", text, binary.Len(), "BIN\x00") + binary.String()
}

// stripes returns a PNG file that is different for each seed.
func stripes(side, seed int) string {
	img := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		x, y := i%side, i/side
		copy(img.Pix[4*i:], []byte{byte(seed + x*y/8), byte(seed/4 + (x+y)/4%2*90), byte(3*x ^ y), 255})
	}
	var out strings.Builder
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, img); err != nil {
		panic(err)
	}
	return out.String()
}

// packedFrame is the points as MD2 and MDL have them.
func (t terrain) packedFrame() (packed []byte) {
	for _, p := range t.positions {
		packed = append(packed, byte(255*p[0]), byte(128+255*p[1]), byte(255*p[2]), 0)
	}
	return packed
}

func (t terrain) md2(frames int) string {
	var triangles []uint16
	for _, c := range t.triangles {
		triangles = append(triangles, uint16(c[0]), uint16(c[2]), uint16(c[1]), 0, 0, 0)
	}
	frame := pack(1.0, 1.0, 1.0, 0.0, 0.0, 0.0, padded("run", 16), t.packedFrame())
	return pack("IDP2", 8, 8, 8, len(frame), 0, len(t.positions), 0, len(t.triangles), 0, frames, 68, 68, 68, 68+2*len(triangles), 0, 0, triangles) +
		strings.Repeat(frame, frames)
}

func (t terrain) mdl(frames int) string {
	out := pack("IDPO", 6, 1.0, 1.0, 1.0, make([]float32, 7), 0, 8, 8, len(t.positions), len(t.triangles), frames, 0, 0, 0.0, make([]int32, 3*len(t.positions)))
	for _, c := range t.triangles {
		out += pack(1, c[:])
	}
	return out + strings.Repeat(pack(0, 0, 0, padded("run", 16), t.packedFrame()), frames)
}

func (t terrain) md3(frames int) string {
	const header = 108
	var frame []int16
	for v, p := range t.positions {
		frame = append(frame, int16(4096*p[0]), int16(4096*p[1]), int16(4096*p[2]), int16(v))
	}
	uvsAt := header + 12*len(t.triangles)
	verticesAt, surfacesAt := uvsAt+8*len(t.uvs), header+56*frames
	return pack("IDP3", 15, padded("", 64), 0, frames, 0, 1, 0, header, surfacesAt, surfacesAt, 0, strings.Repeat(padded("", 56), frames),
		"IDP3", padded("hills", 64), 0, frames, 0, len(t.positions), len(t.triangles), header, header, uvsAt, verticesAt, verticesAt+2*len(frame)*frames,
		t.triangles, t.uvs, strings.Repeat(pack(frame), frames))
}

func bpt(patches int) string {
	out := fmt.Appendf(nil, "%d\n", patches)
	for patch := range patches {
		out = append(out, "3 3\n"...)
		for i := range 16 {
			out = fmt.Appendf(out, "%d.5 %d.25 %d\n", 3*patch+i%4, i*i%5, i/4)
		}
	}
	return string(out)
}

func newell(patches int) string {
	out := fmt.Appendf(nil, "%d\n%s16\n", patches, strings.Repeat("1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16\n", patches))
	for i := range 16 {
		out = fmt.Appendf(out, "%d,%d,%d\n", i%4, i*i%5, i/4)
	}
	return string(out)
}

// repeated joins that many copies of a pattern, with their numbers in the place of "#".
func repeated(count int, pattern string) string {
	var out strings.Builder
	for i := range count {
		out.WriteString(strings.ReplaceAll(pattern, "#", fmt.Sprint(i)))
	}
	return out.String()
}
