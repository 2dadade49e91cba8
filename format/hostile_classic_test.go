//go:build linux

package format_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// withTable appends some records to a file, and writes their count and offset at a place in it.
func withTable(file string, place, count int, record string) string {
	return replacedAt(file, place, count, len(file)) + strings.Repeat(record, count)
}

// hostileStudio changes the main file of studioFiles.
func hostileStudio(label, want string, change func(model string) string) hostile {
	return hostile{label, "a.mdl", want, func(testing.TB) files {
		all := studioFiles(studioTriangle, 3, 0)
		return all.with(files{"a.mdl": change(all["a.mdl"])})
	}}
}

func hostileScript(label, want string, pieces ...any) hostile {
	return hostile{label, "a.md3", want, func(testing.TB) files { return files{"a.md3": md3("body", "s", "", 1), "a.shader": joined(pieces...)} }}
}

// Places in the headers.
const (
	iqmMeshesAt, iqmTrianglesAt, iqmJointsAt, iqmAnimationsAt = 36, 56, 68, 84
	studioSequencesAt, studioTexturesAt, studioBodyPartsAt    = 164, 180, 204
	dmdFramesAt                                               = 56
)

var classicHostiles = []hostile{
	written("IQM of four billion triangles", "a.iqm", "do not fit", replacedAt(iqmArm["a.iqm"], iqmTrianglesAt, -1)),
	single("IQM of more joints than a skin has", "a.iqm", "one skin can have", func(testing.TB) string {
		return withTable(iqmArm["a.iqm"], iqmJointsAt, 70_000, pack(0, -1, make([]float32, 10)))
	}),
	single("IQM meshes that share their vertices", "a.iqm", "vertices and triangles in all its meshes", func(testing.TB) string {
		mesh := newTerrain(5000)
		return withTable(iqmFile(&mesh, 1, false, 0), iqmMeshesAt, 50_000, pack(16, 21, 0, len(mesh.positions), 0, len(mesh.triangles)))
	}),
	single("IQM clips that share their frames", "a.iqm", "keys in all its clips", func(testing.TB) string {
		return withTable(iqmFile(nil, 50_000, false, 0), iqmAnimationsAt, 50_000, pack(10, 0, 50_000, 10.0, 0))
	}),
	{"IQM frame groups that each take every frame", "a.iqm", "keys in all its clips", func(testing.TB) files {
		return files{"a.iqm": iqmFile(nil, 50_000, false, 0), "a.iqm.framegroups": repeated(90_000, "0 50000\n")}
	}},
	{"IQM skins of many meshes", "a.iqm", "meshes in all its skins", func(testing.TB) files {
		all := iqmArm.with(files{"a.iqm": withTable(iqmArm["a.iqm"], iqmMeshesAt, 20_000, pack(16, 21, 0, 3, 0, 1))})
		for i := range 256 {
			all[fmt.Sprintf("a.iqm_%d.skin", i)] = "hand,skin.png"
		}
		return all
	}},

	hostileStudio("Half-Life sequences of a billion frames", "keys in all its sequences", func(model string) string {
		return withTable(model, studioSequencesAt, 100, pack(padded("", 56), 1<<30, padded("", 60), 1, padded("", 52)))
	}),
	hostileStudio("Half-Life sequences of a billion blends", "keys in all its sequences", func(model string) string {
		return withTable(model, studioSequencesAt, 100, pack(padded("", 56), 1, padded("", 60), 1<<30, padded("", 52)))
	}),
	hostileStudio("Half-Life sequences that share their events", "keys in all its sequences", func(model string) string {
		const events = 10_000
		sequence := pack(padded("", 48), events, len(model), 1, padded("", 60), 1, len(model), padded("", 48))
		return withTable(model+padded("", 76*events), studioSequencesAt, 10_000, sequence)
	}),
	hostileStudio("Half-Life textures that share their texels", "texels in all its textures", func(model string) string {
		return withTable(model+padded("", 1<<20+768), studioTexturesAt, 10_000, pack(padded("", 68), 1024, 1024, len(model)))
	}),
	hostileStudio("Half-Life body parts that share their submodels", "submodels is over the limit", func(model string) string {
		return withTable(model+padded("", 112*5000), studioBodyPartsAt, 5000, pack(padded("", 64), 5000, 1, len(model)))
	}),
	{"Half-Life submodels that share their triangles", "a.mdl", "corners in all its meshes", func(testing.TB) files {
		all := studioFiles(newTerrain(5000), 3, 0)
		model := all["a.mdl"]
		_, counts, _ := strings.Cut(model, padded("head", 64))
		submodel := padded("", 64) + counts[:48]
		return all.with(files{"a.mdl": withTable(model+strings.Repeat(submodel, 5000), studioBodyPartsAt, 1, pack(padded("", 64), 5000, 1, len(model)))})
	}},

	written("DMD of two billion frames", "a.dmd", "do not fit", replacedAt(dmdFile(1, 1), dmdFramesAt, math.MaxInt32)),
	written("DMD of chunks without end", "a.dmd", "cut off inside a chunk", pack("DMDM", 1, 0), 1_000_000, pack(7, 0)),
	written("DMD with a chunk that leads back", "a.dmd", "does not fit", pack("DMDM", 1, 0, 7, -8)),
	single("DMD with many vertices on one point", "a.dmd", "vertices in all its frames", func(testing.TB) string {
		const corners, frames = 60000, 800
		uvs, triangles := make([]int32, corners), make([][6]uint16, corners/3)
		for c := range uvs {
			uvs[c], triangles[c/3][3+c%3] = int32(c), uint16(c)
		}
		l := &layout{header: 80}
		uvsAt, level := l.add(uvs), pack(len(triangles), 0, l.add(triangles), 0)
		return pack("DMDM", 1, 0, 1, 52, 8, 8, 45, 0, 1, corners, frames, 4, 0, uvsAt, l.add(padded("", 45*frames)), l.add(strings.Repeat(level, 4)), 0, 0, 0) + l.body.String()
	}),

	{"DED Models that each look different", "a.ded", "different submodels", func(testing.TB) files {
		return files{"a.dmd": dmdFile(1, 1), "a.ded": repeated(50_000, `Model { State = "A_#"; Md2 { File = "a.dmd"; Skin = #; Skin range = 999999999 } }`)}
	}},
	{"DED states that each key every part", "a.ded", "numbers in its frames and keys", func(testing.TB) files {
		looks := repeated(1000, `Model { State = "A_#"; Md2 { File = "a.dmd"; Skin = #; Skin range = 999999999 } }`)
		return files{"a.dmd": dmdFile(1, 1), "a.ded": looks + repeated(50_000, `*Model { State = "A_B#" }`)}
	}},
	hostileScript("shaders without end", "shaders is over the limit", 200_000, "s# {}\n"),
	hostileScript("a shader of blocks that never close", "has no closing brace", "s ", 1_000_000, "{"),
}

func init() { hostiles = append(hostiles, classicHostiles...) }
