package format_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format"
	"plinth/scene"
)

// A layout puts the blocks of a binary file after a header of a known size.
type layout struct {
	header int
	body   strings.Builder
}

func (l *layout) add(values ...any) (offset int) {
	offset = l.header + l.body.Len()
	l.body.WriteString(pack(values...))
	return offset
}

// iqmFile has a root, and an arm 1 above it that carries the mesh. In frame f the arm is at x = f * f / 2, and has
// made a quarter turn about X if turned is set. The clip "reach" has all the frames, at 10 a second.
func iqmFile(mesh *terrain, frames int, turned bool, flags int) string {
	l := &layout{header: 124}
	const names = "\x00root\x00arm\x00reach\x00hand\x00skin.png\x00\x00\x00"
	text := l.add(names)
	var meshes, arrays, vertices, triangles, joints, meshAt, arraysAt, trianglesAt, jointsAt int
	if mesh != nil {
		meshes, arrays, vertices, triangles, joints = 1, 4, len(mesh.positions), len(mesh.triangles), 2
		meshAt = l.add(16, 21, 0, vertices, 0, triangles)
		arraysAt = l.add(0, 0, 7, 3, l.add(mesh.positions), 1, 0, 6, 2, l.add(strings.Repeat("\x00\x38\x00\xc0", vertices)),
			4, 0, 1, 4, l.add(strings.Repeat("\x01\x00\x00\x00", vertices)), 5, 0, 1, 4, l.add(strings.Repeat("\xff\x00\x00\x00", vertices)))
		trianglesAt = l.add(mesh.triangles)
		jointsAt = l.add(1, -1, []float32{0, 0, 0, 0, 0, 0, 1, 1, 1, 1}, 6, 0, []float32{0, 0, 1, 0, 0, 0, 1, 1, 1, 1})
	}
	arm := []float32{0, 0, 1, 0, 0, 0, 1, 1, 1, 1}
	if turned {
		arm[3] = 1 // to be normalised
	}
	poses := l.add(-1, 0, []float32{0, 0, 0, 0, 0, 0, 1, 1, 1, 1}, make([]float32, 10), 0, 1, arm, 0.5, make([]float32, 9))
	animation, framesAt := l.add(10, 0, frames, 10.0, flags), l.add()
	for f := range frames {
		l.add(uint16(f * f))
	}
	return pack("INTERQUAKEMODEL\x00", 2, 124+l.body.Len(), 0, len(names), text, meshes, meshAt, arrays, vertices, arraysAt, triangles, trianglesAt, 0,
		joints, jointsAt, 2, poses, 1, animation, frames, 1, framesAt, 0, 0, 0, 0, 0) + l.body.String()
}

var (
	clockwiseTriangle = terrain{positions: []mgl32.Vec3{{0, 0, 0}, {0, 0, 3}, {0, 2, 0}}, triangles: [][3]uint32{{0, 1, 2}}}
	iqmArm            = files{"a.iqm": iqmFile(&clockwiseTriangle, 3, false, 0), "skin.png": pixels(red)}
)

func TestIQM(t *testing.T) {
	model := iqmArm.load(t, "a.iqm")
	wantNoProblem(t, model)
	wantEqual(t, "the mesh", model.MeshName(0), "hand")
	wantEqual(t, "half floats", model.Meshes[0].UVs[0][1], mgl32.Vec2{0.5, -2})
	wantMap(t, &model.Materials[0], scene.DiffuseMap, red)
	wantTriangleAt(t, "at rest", corners(t, model, "", 0), 0)
	wantTriangleAt(t, "a quarter of the way from frame 1 to 2", corners(t, model, "reach", 0.125), 0.875)
	wantEqual(t, "its length", model.Clips[0].Duration, 0.2)
	looping := iqmArm.with(files{"a.iqm": iqmFile(&clockwiseTriangle, 3, false, 1)}).load(t, "a.iqm")
	wantEqual(t, "a loop's length", looping.Clips[0].Duration, 0.3)
}

func TestAnIQMOfOnlyAnimationGoesByIndex(t *testing.T) {
	clips := files{"wave.iqm": iqmFile(nil, 3, true, 0)}.load(t, "wave.iqm")
	model, err := format.Join(iqmArm.load(t, "a.iqm"), clips)
	must(t, err)
	// About the arm at z = 1, (y, z) becomes (1 - z, 1 + y).
	wantPoints(t, "turned", corners(t, model, "wave", 0.2), mgl32.Vec3{1, 1, 2}, mgl32.Vec3{1, 3, 2}, mgl32.Vec3{-2, 1, 2})

	clips.Nodes = append(clips.Nodes, clips.Nodes[2])
	if _, err := format.Join(model, clips); err == nil || !strings.Contains(err.Error(), "its 3 joints have no names") {
		t.Errorf("got %v for another skeleton", err)
	}
}

var xonoticFiles = files{
	"a.iqm.framegroups": "1 2 4 0 // late\r\n\n0 9\n7 1\n0 1 1 1 \"first\"",
	"a.iqm_0.skin":      "HAND,blue\r\n", "a.iqm_1.skin": `replace "hand" "textures/common/nodraw"`, "a.iqm_2.skin": "other,blue", "a.iqm_4.skin": "",
	"blue.png": pixels(blue),
}

func TestIQMFrameGroupsAndSkins(t *testing.T) {
	model := iqmArm.with(xonoticFiles).load(t, "a.iqm")
	wantEqual(t, "clips", clipNames(model), "late @1 first")
	wantTriangleAt(t, "the second frame of late", corners(t, model, "late", 0.25), 2)
	wantEqual(t, "three frames that loop at the default rate", model.Clips[1].Duration, 0.15)
	wantProblem(t, model.Diagnostics, "frame-group", "line 4")
	wantEqual(t, "skins up to the gap", len(model.Variants), 3)
	wantMap(t, model.MaterialOf(0, 0), scene.DiffuseMap, blue)
	wantEqual(t, "nodraw hides", model.MaterialOf(0, 1).DrawsNothing(), true)
	wantEqual(t, "a mesh left out is hidden", model.MaterialOf(0, 2).DrawsNothing(), true)
}

const cubeConfig = `iqmload "other.iqm"
iqmskin hand "gone.png"
iqmload "a.iqm" // and not iqmskin hand gone.png
iqmskin * "skin.png"
iqmskin hand "<dds>blue.png" "mask.png" 1 1
loop i $W_ALL [
	iqmanim (concat (at $W_NAMES $i) "primary") "wave.iqm" 15
]
iqmanim "idle" "wave.iqm" 4
iqmanim "reach" "a.iqm" 30
iqmload "third.iqm"
iqmskin * "gone.png"`

func TestRedEclipsesConfigGivesSkinsAndAbsentRates(t *testing.T) {
	rateless := strings.Replace(iqmFile(nil, 3, true, 0), pack(10, 0, 3, 10.0), pack(10, 0, 3, 0.0), 1)
	all := iqmArm.with(files{"iqm.cfg": cubeConfig, "blue.png": pixels(blue), "wave.iqm": rateless})
	model, wave := all.load(t, "a.iqm"), all.load(t, "wave.iqm")
	wantNoProblem(t, model)
	wantMap(t, model.MaterialOf(0, scene.None), scene.DiffuseMap, blue)
	wantEqual(t, "a file keeps its own rate", model.Clips[0].FrameRate, 10)
	wantEqual(t, "two frame times at 4 a second", wave.Clips[0].Duration, 0.5)
	all.surviveCuts(t, "a.iqm", "iqm.cfg")
}

func FuzzIQMConfig(f *testing.F) {
	f.Add(cubeConfig)
	f.Fuzz(func(t *testing.T, config string) { iqmArm.with(files{"iqm.cfg": config}).survive(t, "a.iqm") })
}

// Assimp turned (x, y, z) into (x, z, -y), and a sidecar's axes are in that space.
func TestAnIQMSidecarKeepsItsAxes(t *testing.T) {
	model := iqmArm.with(files{"a.iqm.dei": "asset model.thing.a { path = a.iqm  front <0, 0, 1>  up <0, 1, 0> }"}).load(t, "a.iqm")
	wantPoints(t, "corners", corners(t, model, "", 0), mgl32.Vec3{}, mgl32.Vec3{0, 0, -2}, mgl32.Vec3{0, 3, 0})
}

func TestBadIQMFiles(t *testing.T) {
	file := iqmArm["a.iqm"]
	files{"a.iqm": file[:16] + pack(1) + file[20:]}.refuse(t, "a.iqm", "version 1")
	files{"a.iqm": iqmFile(&terrain{positions: clockwiseTriangle.positions, triangles: [][3]uint32{{0, 1, 3}}}, 1, false, 0)}.refuse(t, "a.iqm", "uses vertex 3")
	iqmArm.surviveCuts(t, "a.iqm", "a.iqm")
	iqmArm.with(xonoticFiles).surviveCuts(t, "a.iqm", "a.iqm.framegroups")
	iqmArm.with(xonoticFiles).surviveCuts(t, "a.iqm", "a.iqm_1.skin")

	// Frames in which nothing moves take no bytes.
	still := strings.Replace(iqmFile(nil, 1, false, 0), pack(0, 1, 0.0, 0.0, 1.0), pack(0, 0, 0.0, 0.0, 1.0), 1)
	still = strings.Replace(still[:92]+pack(1<<30, 0)+still[100:], pack(10, 0, 1, 10.0), pack(10, 0, 1<<30, 10.0), 1)
	files{"a.iqm": still}.refuse(t, "a.iqm", "keys in all its clips is over the limit")
}

func FuzzIQM(f *testing.F) {
	f.Add(iqmArm["a.iqm"][16:], "", "")
	f.Add(iqmFile(nil, 2, true, 1)[16:], xonoticFiles["a.iqm.framegroups"], xonoticFiles["a.iqm_1.skin"])
	f.Fuzz(func(t *testing.T, data, groups, skin string) {
		files{"a.iqm": "INTERQUAKEMODEL\x00" + data, "a.iqm.framegroups": groups, "a.iqm_0.skin": skin}.survive(t, "a.iqm")
	})
}

func TestSavingIQM(t *testing.T) {
	source := iqmArm.with(files{"a.iqm": iqmFile(&clockwiseTriangle, 3, true, 1)}).load(t, "a.iqm")
	saved := save(t, source, "b.iqm")
	model := reopen(t, saved)
	wantNoProblem(t, model)
	wantEqual(t, "losses", len(saved.Losses), 0)
	wantEqual(t, "the loop's length", model.Clips[0].Duration, 0.3)
	wantMap(t, &model.Materials[0], scene.DiffuseMap, red)
	wantTriangleAt(t, "at rest", corners(t, model, "", 0), 0)
	wantPoints(t, "frame 1", corners(t, model, "reach", 0.1), mgl32.Vec3{1, 1, 0.5}, mgl32.Vec3{1, 3, 0.5}, mgl32.Vec3{-2, 1, 0.5})
	wantEqual(t, "Assimp reads it too", !hasAssimp || assimpFindsAMesh(t, saved.Files[0]), true)

	still := files{"a.obj": "v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3"}.load(t, "a.obj")
	wantTriangleAt(t, "with no skeleton", corners(t, reopen(t, save(t, still, "c.iqm")), "", 0), 0)
}

func TestSavingARealRigAsIQM(t *testing.T) {
	source, err := loadAsset(t, filepath.Join(corpus(t), "gltf/KayKit-Knight/Knight.glb"), "")
	must(t, err)
	source.Clips = source.Clips[:2]
	model := reopen(t, save(t, source, "knight.iqm"))
	wantSamePose(t, "its second clip", frontCorners(t, model, "@1", 0.5), frontCorners(t, source, "@1", 0.5), 0.005)
}

func TestSomeFormatsAreReadOnly(t *testing.T) {
	for name, want := range map[string]string{"a.mdl": "Half-Life's MDL", "a.DMD": "DMD"} {
		if _, err := format.TargetFor(name); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "read only") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
