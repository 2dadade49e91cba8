//go:build linux

package format_test

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/jpeg"
	"math"
	"strings"
	"testing"
)

// A hostile is a small file that asks for much, and what Plinth should say to it. With nothing to say, it just opens.
type hostile struct {
	label, name, want string
	files             func(t testing.TB) files
}

func single(label, name, want string, content func(t testing.TB) string) hostile {
	return hostile{label, name, want, func(t testing.TB) files { return files{name: content(t)} }}
}

// written makes a file of pieces of text. A number says how often the piece after it is repeated.
func written(label, name, want string, pieces ...any) hostile {
	return single(label, name, want, func(testing.TB) string { return joined(pieces...) })
}

func joined(pieces ...any) string {
	var out strings.Builder
	count := 1
	for _, piece := range pieces {
		switch piece := piece.(type) {
		case int:
			count = piece
		case string:
			if count > 1 {
				piece = repeated(count, piece)
			}
			out.WriteString(piece)
			count = 1
		}
	}
	return out.String()
}

func hostilePack(label, want string, pieces ...any) hostile {
	return hostile{label, "org.ex.pack", want, func(testing.TB) files { return batPack(joined(pieces...)).under("org.ex.pack") }}
}

func manyMeshes(label, want string, meshes int, pieces ...any) hostile {
	return hostile{label, "a.pack", want, func(testing.TB) files {
		return files{"a.pack/a.obj": objStart + repeated(meshes, "g #\nf 1 2 3\n"), "a.pack/Info": "asset model.a { path = a.obj " + joined(pieces...) + "}"}
	}}
}

func hostileGLTF(label, want string, pieces ...any) hostile {
	return written(label, "a.gltf", want, append([]any{`{"asset":{"version":"2.0"},`}, pieces...)...)
}

const objStart = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"

// hostileImages has that many materials, each with a copy of the image.
func hostileImages(label, want string, count int, content func(t testing.TB) string) hostile {
	return hostile{label, "a.obj", want, func(t testing.TB) files {
		f, image := files{"a.obj": objStart + repeated(count, "usemtl m#\nf 1 2 3\n"), "a.mtl": repeated(count, "newmtl m#\nmap_Kd #.png\n")}, content(t)
		for i := range count {
			f[fmt.Sprint(i, ".png")] = image
		}
		return f
	}}
}

// bomb returns an archive of files that each hold that many MiB of one byte.
func bomb(t testing.TB, filler byte, mebibytes int, names ...string) string {
	var piece, out bytes.Buffer
	plain := bytes.Repeat([]byte{filler}, 1<<20)
	packer, err := flate.NewWriter(&piece, flate.BestCompression)
	must(t, err)
	_, err = packer.Write(plain)
	must(t, err)
	must(t, packer.Flush())
	packed := append(bytes.Repeat(piece.Bytes(), mebibytes), 3, 0) // and an empty last block
	header := zip.FileHeader{Method: zip.Deflate, CompressedSize64: uint64(len(packed)), UncompressedSize64: uint64(mebibytes) << 20}
	for range mebibytes {
		header.CRC32 = crc32.Update(header.CRC32, crc32.IEEETable, plain)
	}
	archive := zip.NewWriter(&out)
	for _, name := range names {
		entry := header
		entry.Name = name
		w, err := archive.CreateRaw(&entry)
		must(t, err)
		_, err = w.Write(packed)
		must(t, err)
	}
	must(t, archive.Close())
	return out.String()
}

// fannedOut wraps an archive in one whose entries all point at the same bytes.
func fannedOut(t testing.TB, inner string, entries int) string {
	one := files{"a": "", "z00.zip": inner}.zipped(t) // the second is stored
	from, end := strings.LastIndex(one, "PK\x01\x02"), strings.LastIndex(one, "PK\x05\x06")
	var directory string
	for i := range entries {
		directory += strings.Replace(one[from:end], "z00", fmt.Sprintf("z%02d", i), 1)
	}
	return one[:from] + directory + pack("PK\x05\x06", 0, []uint16{uint16(entries), uint16(entries)}, len(directory), from, "\x00\x00")
}

// pngHeader is a PNG file with no pixels behind its header.
func pngHeader(width, height uint32, depth, colorType byte, padding int) string {
	chunk := func(content []byte) string {
		framed := append(binary.BigEndian.AppendUint32(nil, uint32(len(content)-4)), content...)
		return string(binary.BigEndian.AppendUint32(framed, crc32.ChecksumIEEE(content)))
	}
	header := append(binary.BigEndian.AppendUint64([]byte("IHDR"), uint64(width)<<32|uint64(height)), depth, colorType, 0, 0, 0)
	return "\x89PNG\r\n\x1a\n" + chunk(header) + chunk([]byte(padded("IDAT\x78\x9c", 6+padding))) + chunk([]byte("IEND"))
}

const zeroTriangle = `"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"accessors":[{"type":"VEC3","componentType":5126,"count":3}`

const binaryPLY, onePLYVertex = "ply\nformat binary_little_endian 1.0\n", "element vertex 1\nproperty char x\nproperty char y\nproperty char z\n"

var hostiles = []hostile{
	single("FBX with arrays that inflate without end", "a.fbx", "over the limit", func(testing.TB) string {
		return fbxFile{objects: []fbxRecord{fbxModel(1, "a"), fbxObject("Geometry", 2, "", "Mesh", rec("Vertices", make([]float64, 40_000_000)))}, links: oo(1, 0, 2, 1)}.
			binary(7400, binary.LittleEndian)
	}),
	single("FBX with a curve that repeats without end", "a.fbx", "over the limit", func(testing.TB) string {
		return sliding(1e7, linearKeys(0, 0, 0.01, 1).with(rec("Post-Extrapolation").with(rec("Type", letter('R')), rec("Repetition", -1)))).text()
	}),
	single("FBX that turns without end", "a.fbx", "over the limit", func(testing.TB) string {
		return triangleFBX().animate(1, "Lcl Rotation", 1e7, linearKeys(0, 0, 1e7, 1e30)).text()
	}),
	single("FBX of many instances of many blend shapes", "a.fbx", "over the limit", func(testing.TB) string {
		f := triangleFBX().add(fbxObject("Deformer", 3, "", "BlendShape")).link(3, 2).add(fbxObject("Geometry", 4, "", "Shape"))
		for i := range 4000 {
			f = f.add(fbxModel(10+2*i, ""), fbxObject("Deformer", 11+2*i, "", "BlendShapeChannel")).link(10+2*i, 0, 2, 10+2*i, 11+2*i, 3, 4, 11+2*i)
		}
		return f.text()
	}),
	single("FBX of layered textures that hold themselves", "a.fbx", "over the limit", func(testing.TB) string {
		f := triangleFBX().add(fbxObject("Material", 3, "", ""), fbxObject("LayeredTexture", 4, "", "")).link(3, 1).connect(4, 3, "DiffuseColor")
		return f.link(4, 4, 4, 4, 4, 4, 4, 4, 4, 4).text()
	}),
	written("FBX nested without end", "a.fbx", "nested", "; FBX\n", 100000, "a: {\n"),
	written("PLY of two billion vertices", "a.ply", "do not fit", binaryPLY, "element vertex 2000000000\n", plyXYZ, "end_header\n0"),
	written("PLY of records with no properties", "a.ply", "no mesh", binaryPLY, 1000, "element e# 2000000000\n", "end_header\n"),
	written("PLY of many empty lists", "a.ply", "do not fit", "ply\nformat ascii 1.0\nelement e 400000\n", 90000, "property list int int p#\n", "end_header\n", 400000, "\n0"),
	written("PLY with a list of two billion", "a.ply", "does not fit", binaryPLY, onePLYVertex, "element face 1\nproperty list int int vertex_indices\nend_header\n...\xff\xff\xff\x70"),
	written("PLY that splits one vertex without end", "a.ply", "not found", "ply\nformat ascii 1.0\ncomment TextureFile gone.png\n", onePLYVertex,
		"element face 200000\n", plyList, "property list uchar float texcoord\nend_header\n0 0 0\n", 200000, "3 0 0 0 6 # 0 # 1 # 2\n"),
	hostileImages("PSD that claims a large size", "too short", 1, func(testing.TB) string {
		return "8BPS\x00\x01" + padded("", 7) + "\x03\x00\x00\x20\x00\x00\x00\x20\x00\x00\x08\x00\x03" + padded("", 13) + padded("\x01", 60000)
	}),
	// Archives.
	single("one huge entry", "a.zip", "bytes in one file is over the limit", func(t testing.TB) string { return bomb(t, ' ', 3000, "a.obj") }),
	single("an entry just under the limit", "a.zip", "bytes unpacked from an archive of", func(t testing.TB) string { return bomb(t, ' ', 2000, "a.obj") }),
	single("many large inner archives", "a.zip", "bytes unpacked from archives of", func(t testing.TB) string {
		return files{"a.zip": bomb(t, 0, 100, strings.Fields(repeated(50, "#.zip "))...), "a.stl": textSTL}.zipped(t)
	}),
	single("archives that fan out", "a.zip", "over the limit", func(t testing.TB) string {
		archive := files{"note.txt": "hello"}.zipped(t)
		for range 7 {
			archive = fannedOut(t, archive, 16)
		}
		return archive
	}),
	single("archives nine deep", "a.zip", "archives are nested over the limit of 8 deep", func(t testing.TB) string {
		archive := files{"a.stl": textSTL}.zipped(t)
		for range 8 {
			archive = files{"a.zip": archive}.zipped(t)
		}
		return archive
	}),
	single("long chains of folders", "a.zip", "over the limit", func(t testing.TB) string {
		inner := files{}
		for i := range 200 {
			inner[fmt.Sprint(i, strings.Repeat("/"+strings.Repeat("x", 200), 250))] = ""
		}
		return files{"a.zip": inner.zipped(t)}.zipped(t)
	}),
	single("many packages that each work hard", "a.zip", "steps in the packages before it", func(t testing.TB) string {
		all := files{}
		for i := range 500 {
			all[fmt.Sprint("org.ex", i, ".pack/Info")] = "asset model.a { path = a.obj }\n" + repeated(4, "script { while True: pass }\n")
		}
		return all.zipped(t)
	}),

	// Headers that lie.
	written("STL of four billion triangles", "a.stl", "4294967295 triangles of 50 bytes do not fit", padded("", 80)+pack(-1), 100, "\x00"),
	written("GLB with an endless chunk", "a.glb", "cut off or damaged", pack("glTF", 2, -1, -16, "JSON{}")),
	written("MD2 of two billion frames", "a.md2", "do not fit", md2("s", "a")[:40]+pack(math.MaxInt32)+md2("s", "a")[44:]),
	written("MD3 of two billion frames", "a.md3", "do not fit", pack("IDP3", 15, padded("", 68), math.MaxInt32, 9, 9, 0, 108, 108, 108, 0)),
	written("MD5 of two billion vertices", "a.md5mesh", "cannot fit", `MD5Version 10 numJoints 1 joints { "a" -1 ( 0 0 0 ) ( 0 0 0 ) } mesh { numverts 2000000000 }`),
	written("two billion patches", "a.bpt", "cannot fit", "2000000000\n3 3\n0 0 0\n"),
	hostileGLTF("an accessor with no bytes", "more than a file of this size can hold", strings.Replace(zeroTriangle, ":3}", ":2000000000}", 1)+"]}"),
	hostileImages("PNG past the limit", "16385 pixels a side is over the limit of 16384", 1, func(testing.TB) string { return pngHeader(16385, 1, 8, 6, 0) }),
	hostileImages("PNGs with no pixels", "too short for the size that it claims", 8, func(testing.TB) string { return pngHeader(16384, 16384, 8, 6, 0) }),
	hostileImages("PNGs of 16 bits", "out of very small files", 8, func(testing.TB) string { return pngHeader(16384, 16384, 16, 0, 600_000) }),
	hostileImages("JPEGs with no pixels", "too short for the size that it claims", 8, func(t testing.TB) string {
		var out strings.Builder
		must(t, jpeg.Encode(&out, image.NewRGBA(image.Rect(0, 0, 1, 1)), nil))
		return strings.Replace(out.String(), "\x08\x00\x01\x00\x01\x03", "\x08\x40\x00\x40\x00\x03", 1)
	}),
	hostileImages("TGAs with no pixels", "cut off", 8, func(testing.TB) string { return pack("\x00\x00\x0a", padded("", 9), []uint16{16384, 16384, 32}) }),
	hostileImages("BMPs that skip their pixels", "too short for the size that it claims", 8, func(testing.TB) string {
		return pack("BM", 0, 0, 58, 40, 16384, 16384, []uint16{1, 8}, 1, make([]int32, 6), "\x00\x01")
	}),

	// Bytes that are used many times.
	hostileGLTF("instances with no bytes", "more instances than", zeroTriangle, `,{"type":"VEC3","componentType":5126,"count":1000000}],`,
		`"nodes":[{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":1}}}}]}`),
	hostileGLTF("primitives that share their vertices", "than a file of this size can hold", `"accessors":[{"type":"VEC3","componentType":5126,"count":3000000}],`,
		`"meshes":[{"primitives":[`, 5000, `{"attributes":{"POSITION":0}},`, "{}]}]}"),
	hostileGLTF("channels that share their keys", "more keys than", zeroTriangle, `,{"type":"SCALAR","componentType":5126,"count":2000000},{"type":"VEC3","componentType":5126,"count":2000000}],`,
		`"nodes":[{"mesh":0}],"animations":[{"samplers":[{"input":1,"output":2}],"channels":[`, 5000, `{"target":{"node":0,"path":"scale"}},`, "{}]}]}"),
	hostileGLTF("meshopt with no bytes", "more compressed data than", `"buffers":[{"uri":"data:,x"}],`,
		`"bufferViews":[{"extensions":{"KHR_meshopt_compression":{"byteLength":1,"byteStride":256,"count":2000000000,"mode":"ATTRIBUTES"}}}],`,
		`"accessors":[{"bufferView":0,"type":"VEC3","componentType":5126,"count":3}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}]}`),
	hostileGLTF("variants of many meshes", "more variants than", `"accessors":[{"type":"VEC3","componentType":5126,"count":3}],"meshes":[{"primitives":[`,
		20_000, `{"attributes":{"POSITION":0}},`, `{}]}],"extensions":{"KHR_materials_variants":{"variants":[`, 100_000, "{},", "{}]}}}"),
	hostileGLTF("millions of empty nodes", "bytes decoded from its JSON", `"nodes":[`, 2_000_000, "{},", "{}]}"),
	written("MD5 joints that share their numbers", "a.md5anim", "joints move, and a frame has only 1", "MD5Version 10 numFrames 30000 numJoints 30000 frameRate 24 numAnimatedComponents 1 hierarchy {",
		30000, `"#" -1 1 0 `, "} baseframe {", 30000, "(0 0 0)(0 0 0)", "}", 30000, "frame # {0}"),
	single("MD2 with many vertices on one point", "a.md2", "vertices in all its frames", func(testing.TB) string {
		const corners, frames = 60000, 800
		uvs, triangles := make([]int32, corners), make([][6]uint16, corners/3)
		for c := range uvs {
			uvs[c], triangles[c/3][3+c%3] = int32(c), uint16(c)
		}
		return pack("IDP2", 8, 8, 8, 44, 0, 1, corners, corners/3, 0, frames, 68, 68, 68+4*corners, 68+8*corners, 0, 0, uvs, triangles, padded("", 44*frames))
	}),
	{"animations that each take every frame", "a.md3", "keys in all its animations", func(testing.TB) files {
		return files{"a.md3": newTerrain(2).md3(20000), "animation.cfg": repeated(100_000, "0 20000 0 10\n")}
	}},

	// Work that would grow faster than the file.
	written("a million empty parts", "a.dmf", "parts is over the limit of 100000", "DMF1", 1_000_000, "<Part>"),
	written("half a million groups", "a.obj", "meshes is over the limit of 100000", "v 0 0 0\n", 500_000, "g #\np 1\n"),
	written("empty solids", "a.stl", "solids is over the limit", 300_000, "solid\nendsolid\n"),
	written("libraries without end", "a.obj", "material libraries over the limit", 100_000, "mtllib #\n", objStart),
	single("polygons that cross themselves", "a.obj", "too large to triangulate exactly", func(testing.TB) string {
		var points string
		for i := range 2000 {
			points += fmt.Sprintln("v", i*i%1009, i*i*i%997, 0)
		}
		return points + repeated(100, "f"+strings.TrimPrefix(repeated(2000, " #"), " 0")+"\n")
	}),
	{"materials that no library has", "a.obj", "no material library has", func(testing.TB) files {
		return files{"a.obj": objStart + repeated(20000, "usemtl a#\nf 1 2 3\n"), "a.mtl": repeated(20000, "newmtl b#\n")}
	}},
	single("comments that never close", "org.ex.pack/Info", "holds no model", func(testing.TB) string { return strings.Repeat("#>\n", 1_000_000) }),
	hostilePack("millions of keys", "values over the limit of 250000", 2_000_000, "a=1 "),
	hostilePack("keys under a long name", "values over the limit of 250000", 500_000, "n", " {", 50000, "k#=1 ", "}"),

	manyMeshes("attachments without end", "5000 attachments is over the limit of 256", 10, 5000, "attach a# { path = a.obj }"),
	manyMeshes("variants of many meshes", "10000 variants of these meshes is over the limit of 20", 5000, "material {", 10000, "variant v# {}", "}"),
	manyMeshes("passes of wrong meshes", "10000 passes is over the limit of 256", 5000, "render {", 10000, "pass p# { meshes <none> }", "}"),

	// Cycles and depth.
	hostileGLTF("a ring of nodes", "its own ancestor", `"nodes":[{"children":[1]},{"children":[0]}]}`),
	hostileGLTF("deep JSON", "nested over the limit of 256 deep", `"extras":`, 1_000_000, "["),
	written("a ring of bones", "a.dmf", "closes a cycle", "DMF1<Bone>ParentIndex(1)<Bone>ParentIndex(0)"),
	hostilePack("deep blocks", "nested over the limit of 256 deep", 100_000, "a {"),
	hostilePack("a deep expression", "limit of 256 deep", "a $= ", 100_000, "(", "1", 100_000, ")"),
	hostilePack("a file that includes itself", "includes itself", "} @include <Info.dei> a {"),
	hostilePack("a block that inherits from a later one", "it must come first", "k a inherits b {} k b inherits a {}"),
	hostilePack("a block that inherits from itself, over and over", "values over the limit of 250000", "k a {}", 100, "k a inherits a {}"),
	hostilePack("endless scripts", "limit of 4000000 steps", 1000, "script { while True: pass }\n"),
	hostilePack("a script that tests a long text", "limit of 1000000 steps", "script { s = ' '\n", 21, "s += s\n", "while not s: pass }"),
	hostilePack("a script that spells out a list", "limit of 1000000 steps", "script { a = [0]\n", 15, "a += a\n", "while not a in self: pass }"),

	// Numbers that are none.
	written("STL of NaNs", "a.stl", "not a finite number", padded("", 80)+pack(100_000), 100_000, strings.Repeat("\xff", 50)),
	written("OBJ with NaN", "a.obj", `line 1: "nan" is not a number`, "v nan 0 0\n"),
	written("DMF with infinity", "a.dmf", "not a number", "DMF1<Part><Triangle>X[0](1e999)"),
	hostileGLTF("a node beyond float32", "not a finite number", zeroTriangle, `],"nodes":[{"mesh":0,"matrix":[1e300,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]}]}`),
}
