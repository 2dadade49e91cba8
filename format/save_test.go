package format_test

import (
	"errors"
	"fmt"
	"image/color"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
)

// A red triangle that faces +Z, and a green one that faces +X. No two axes can be taken for each other.
var twoTriangles = files{
	"a.obj": "mtllib a.mtl\nv 0 0 30\nv 10 0 30\nv 0 20 30\nv 40 0 0\nv 40 20 0\nv 40 0 30\nvt 0.25 0.25\nvt 0.75 0.5\n" +
		"o front\nusemtl wood\nf 1/1 2/1 3/1\no side\nusemtl paint\nf 4/2 5/2 6/2\n",
	"a.mtl":    "newmtl wood\nmap_Kd wood.png\nnewmtl paint\nKd 0 1 0\n",
	"wood.png": pixels(red, red, blue, blue),
}

// cornerColor returns the diffuse colour at one corner of all that the model draws.
func cornerColor(model *scene.Model, corner int) color.NRGBA {
	mesh := 0
	for ; corner >= len(model.Meshes[mesh].Indices); mesh++ {
		corner -= len(model.Meshes[mesh].Indices)
	}
	material, vertex := model.MaterialOf(mesh, scene.None), model.Meshes[mesh].Indices[corner]
	shown, tint := color.NRGBA{255, 255, 255, 255}, material.Color
	if img := material.Maps[scene.DiffuseMap].Image; img != nil {
		uv, size := model.Meshes[mesh].UVs[0][vertex], img.Pixels.Rect.Size()
		shown = img.Pixels.NRGBAAt(int(uv[0]*float32(size.X)), int(uv[1]*float32(size.Y)))
	}
	for i, channel := range []*uint8{&shown.R, &shown.G, &shown.B} {
		if colors := model.Meshes[mesh].Colors; colors != nil {
			tint[i] *= colors[vertex][i]
		}
		*channel = uint8(float32(*channel)*tint[i] + 0.5)
	}
	return shown
}

func TestEveryTargetKeepsShapeAndColour(t *testing.T) {
	source := twoTriangles.load(t, "a.obj")
	for _, target := range format.Targets() {
		t.Run(target.Title, func(t *testing.T) {
			model := reopen(t, save(t, source, "org.b c"+strings.ToUpper(target.Extension)))
			wantNoProblem(t, model)
			wantSamePose(t, "corners", frontCorners(t, model, "", 0), []mgl32.Vec3{{0, 0, 30}, {10, 0, 30}, {0, 20, 30}, {40, 0, 0}, {40, 20, 0}, {40, 0, 30}}, 0.002)
			if target.Extension != ".stl" {
				wantEqual(t, "the texture", cornerColor(model, 0), red)
				wantEqual(t, "the paint", cornerColor(model, 3), green)
			}
		})
	}
}

// Assimp's own program turns the file into text PLY, which is simple enough to read here.
func TestAssimpOpensWhatIsWritten(t *testing.T) {
	still, moving := twoTriangles.load(t, "a.obj"), maker{rand.New(rand.NewPCG(1, 1))}.model(false)
	for _, ext := range []string{".md2", ".md3", ".md5mesh", ".obj", ".stl", ".glb"} {
		for _, source := range []*scene.Model{still, moving} {
			name := save(t, source, "b"+ext).Files[0]
			if output, err := exec.CommandContext(t.Context(), "assimp", "export", name, name+".ply", "-fply", "-ptv").CombinedOutput(); err != nil {
				t.Fatalf("%s: %v\n%s", ext, err, output)
			}
			got := readPLY(t, name+".ply")
			wantEqual(t, ext+" corners", len(got), 2*len(corners(t, source, "", 0)))
			if source != still {
				continue
			}
			want := []mgl32.Vec3{{0, 0, 30}, {10, 0, 30}, {0, 20, 30}, {40, 0, 0}, {40, 20, 0}, {40, 0, 30}, {0, 0, 1}, {1, 0, 0}}
			for i, p := range want {
				if strings.HasPrefix(ext, ".md") { // Assimp turns Z up to Y up, and leaves the front at +X
					want[i] = mgl32.Vec3{p[2], p[1], -p[0]}
				}
			}
			for triangle := range 2 {
				points, normal := got[3*triangle:3*triangle+3], want[6+triangle]
				for _, p := range want[3*triangle : 3*triangle+3] {
					if !slices.ContainsFunc(points, func(q mgl32.Vec3) bool { return p.Sub(q).Len() < 0.1 }) {
						t.Errorf("%s: Assimp has %v, and not %v", ext, points, p)
					}
				}
				face, stored := points[1].Sub(points[0]).Cross(points[2].Sub(points[0])).Normalize(), got[6+3*triangle]
				if face.Dot(normal) < 0.99 || ext != ".md5mesh" && stored.Dot(normal) < 0.99 {
					t.Errorf("%s: Assimp has the front at %v and the normal at %v, want %v", ext, face, stored, normal)
				}
			}
		}
	}
}

// readPLY returns the position of each corner, and then the normal of each.
func readPLY(t *testing.T, name string) []mgl32.Vec3 {
	data, err := os.ReadFile(name)
	must(t, err)
	_, body, _ := strings.Cut(string(data), "end_header\n")
	var vertices [][2]mgl32.Vec3
	var positions, normals []mgl32.Vec3
	for line := range strings.Lines(body) {
		var a, b, c int
		if _, err := fmt.Sscanf(line, "3 %d %d %d\n", &a, &b, &c); err == nil {
			positions, normals = append(positions, vertices[a][0], vertices[b][0], vertices[c][0]), append(normals, vertices[a][1], vertices[b][1], vertices[c][1])
			continue
		}
		var p, n mgl32.Vec3
		_, _ = fmt.Sscan(line, &p[0], &p[1], &p[2], &n[0], &n[1], &n[2]) // what is absent stays 0, which the caller sees
		vertices = append(vertices, [2]mgl32.Vec3{p, n})
	}
	return append(positions, normals...)
}

func TestRandomModelsKeepTheirPoses(t *testing.T) {
	var glbs []string
	for seed := range uint64(12) {
		// The shares of the model's size allow for each format's rounding.
		for ext, share := range map[string]float32{".glb": 1e-4, ".md5mesh": 1e-3, ".md3": 1e-3, ".md2": 4e-3, ".dmf": 1e-4, ".obj": 1e-4, ".stl": 1e-4} {
			source := maker{rand.New(rand.NewPCG(seed, 6))}.model(ext != ".md5mesh")
			saved := save(t, source, "a"+ext)
			model, what := reopen(t, saved), fmt.Sprint("seed ", seed, " as ", ext)
			if ext == ".glb" {
				glbs = append(glbs, saved.Files[0])
				wantEqual(t, "the order of the clips", clipNames(model), "walk run2")
				wantEqual(t, "duration", float32(model.Clips[0].Duration), 0.6)
			}
			if ext != ".md2" && ext != ".md5mesh" { // which open in the first frame, and in the bind pose
				wantSamePose(t, what+" at rest", frontCorners(t, model, "", 0), frontCorners(t, source, "", 0), share)
			}
			if slices.Contains([]string{".dmf", ".obj", ".stl"}, ext) {
				wantLoss(t, saved, "2 clips", "morph targets")
				continue
			}
			for _, clip := range []string{"walk", "run2"} {
				for _, seconds := range []float64{0, 0.3, 0.6} {
					wantSamePose(t, fmt.Sprint(what, " in ", clip, " at ", seconds), frontCorners(t, model, clip, seconds), frontCorners(t, source, clip, seconds), share)
				}
			}
		}
	}
	wantEqual(t, "the validator's errors", khronosErrors(t, glbs...), "")
}

func TestTheValidatorFindsAFault(t *testing.T) {
	name := save(t, twoTriangles.load(t, "a.obj"), "b.glb").Files[0]
	data, err := os.ReadFile(name)
	must(t, err)
	must(t, os.WriteFile(name, []byte(strings.Replace(string(data), `"max":[10,`, `"max":[11,`, 1)), 0o644))
	wantEqual(t, "finds a wrong bound", strings.Contains(khronosErrors(t, name), "ACCESSOR_MAX_MISMATCH"), true)
}

// A model may have all that glTF forbids.
func TestUntidyModelsMakeValidGLB(t *testing.T) {
	model := maker{rand.New(rand.NewPCG(2, 2))}.model(true)
	nan := float32(0)
	nan /= nan
	body := &model.Meshes[0]
	body.Normals[0], body.Normals[1], body.UVs[0][0] = mgl32.Vec3{}, mgl32.Vec3{0, 9, 0}, mgl32.Vec2{nan, 0}
	body.Tangents, body.Colors = make([]mgl32.Vec4, len(body.Positions)), slices.Repeat([]mgl32.Vec4{{2, -1, nan, 1}}, len(body.Positions))
	model.Skins[0].Joints[0].Node, model.Nodes[2].Parent, model.Orientation = scene.None, scene.None, mgl32.Ident4()
	model.Skins[0].Joints = append(model.Skins[0].Joints, model.Skins[0].Joints[1])
	model.Nodes[1] = scene.NewMatrixNode("flat", 0, mgl32.Scale3D(0, 0, 0))
	model.Materials[0].Maps[scene.EmissionMap] = twoTriangles.load(t, "a.obj").Materials[0].Maps[scene.DiffuseMap]
	model.Materials[0].Maps[scene.EmissionMap].UVSet, model.Materials[0].Emission = 2, mgl32.Vec3{3, 0, 0}
	model.Clips = append(model.Clips, scene.Clip{Name: "empty", Duration: 2}, scene.Clip{Name: "odd", Duration: 3, Channels: []scene.Channel{
		{Node: 1, Property: scene.Scale, Interpolation: scene.Cubic, Times: []float32{0, 1}, Values: slices.Repeat([]float32{1}, 18)},
		{Node: 1, Property: scene.Rotation, Times: []float32{-1, 0, 0}, Values: []float32{0, 0, 0, 0, 0, 0, 0, 2, 1, 1, 1, 1}},
		{Node: 2, Interpolation: scene.Cubic, Times: []float32{0}, Values: make([]float32, 9)},
		{Node: 2, Property: scene.MorphWeights, Times: []float32{0}, Values: []float32{1}},
		{Node: 0, Property: scene.MorphWeights, Times: []float32{0}, Values: []float32{1, 2, 3}},
		{Node: 0, Property: scene.VertexFrame, Times: []float32{0}, Values: []float32{7}},
	}})
	saved := save(t, model, "a.glb")
	wantEqual(t, "the validator's errors", khronosErrors(t, saved.Files[0]), "")
	again := reopen(t, saved)
	wantEqual(t, "durations", [2]float64{again.Clips[2].Duration, again.Clips[3].Duration}, [2]float64{2, 3})
}

func TestBakedPose(t *testing.T) {
	source := maker{rand.New(rand.NewPCG(3, 3))}.model(true)
	baked := anim.Bake(source, posed(t, source, "run2", 0.33))
	for _, target := range format.Targets() {
		model := reopen(t, save(t, baked, "org.a"+target.Extension))
		wantSamePose(t, target.Title, frontCorners(t, model, "", 0), frontCorners(t, source, "run2", 0.33), 4e-3)
	}
}

func TestLossesAreTold(t *testing.T) {
	source := maker{rand.New(rand.NewPCG(4, 4))}.model(true)
	wantLoss(t, save(t, source, "a.md5mesh"), "morph targets", "cannot scale", "bound in")
	wantLoss(t, save(t, source, "a.dmf"), "heaviest weight")
	wantLoss(t, save(t, source, "a.md3"), fmt.Sprint(source.BoneCount(), " bones"))
	wantEqual(t, "what GLB loses", len(save(t, source, "a.glb").Losses), 0)
	source.Orientation, source.Parts[1].Optional, source.Clips[0].Name = mgl32.Scale3D(0.01, 0.01, 0.01), true, "Armature|a very long name"
	wantLoss(t, save(t, source, "a.md3"), "rounds positions", "not on view are left out: sword")
	wantLoss(t, save(t, source, "a.md2"), `to "a_very_long"`)

	textured := twoTriangles.load(t, "a.obj")
	wantLoss(t, save(t, textured, "a.stl"), "textures")
	wantLoss(t, save(t, textured, "a.md2"), "joined in one image")
	saved := save(t, files{"a.obj": twoTriangles["a.obj"], "a.mtl": twoTriangles["a.mtl"]}.load(t, "a.obj"), "b.obj")
	wantLoss(t, saved, `"wood.png" is missing`)
	wantProblem(t, reopen(t, saved).Diagnostics, "texture-missing", "wood.png")
}

func TestLossesOfAlphaAreTold(t *testing.T) {
	model := strip(2)
	model.Materials[0].Alpha, model.Materials[0].AlphaLimit, model.Materials[0].Color[3] = scene.Mask, 0.25, 0.5
	for name, loss := range map[string]string{"a.obj": "cut-offs", "a.dmf": "cut-offs", "a.md5mesh": "cut-offs", "a.md3": "cut-offs", "a.md2": "transparency"} {
		wantLoss(t, save(t, model, name), loss)
	}
	for _, name := range []string{"a.glb", "org.ex.a.pack"} {
		if losses := strings.Join(save(t, model, name).Losses, "\n"); strings.Contains(losses, "cannot hold") {
			t.Errorf("%s holds a cut-off, but tells of %q", name, losses)
		}
	}
}

func TestTheLossOfDualQuaternionsIsTold(t *testing.T) {
	model := strip(2)
	vertices := len(model.Meshes[0].Positions)
	model.Meshes[0].Weights = []scene.WeightSet{{Joints: make([][4]uint16, vertices), Weights: slices.Repeat([]mgl32.Vec4{{1}}, vertices)}}
	model.Skins = []scene.Skin{{DualQuaternion: true, Joints: []scene.Joint{{Node: len(model.Nodes), InverseBind: mgl32.Ident4()}}}}
	model.Nodes = append(model.Nodes, scene.NewNode("bone", scene.None, scene.Identity()))
	model.Nodes[len(model.Nodes)-1].Bone = true
	model.Parts[0].Skin = 0
	for _, name := range []string{"a.glb", "a.md5mesh", "a.dmf", "org.ex.a.pack"} {
		wantLoss(t, save(t, model, name), "dual-quaternion")
	}
}

func TestWhatWasNotReadIsTold(t *testing.T) {
	model := files{"a.gltf": `{"asset": {"version": "2.0"}, "extensionsUsed": ["ACME_materials_fur", "KHR_materials_unlit"],
		"scenes": [{"nodes": [0]}, {"nodes": []}], "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "extras": {"health": 3}}]}],
		"accessors": [{"componentType": 5126, "count": 3, "type": "VEC3"}]}`}.load(t, "a.gltf")
	wantLoss(t, save(t, model, "a.glb"), "left out: ACME_materials_fur, its other scenes, the extras of primitives")
}

func TestWhatIsShrunkAwayAtRestKeepsItsShapeInMD5(t *testing.T) {
	model, rest := strip(2), scene.Identity()
	rest.Scale, model.Parts[0].Node = mgl32.Vec3{}, 0
	model.Nodes = []scene.Node{scene.NewNode("flash", scene.None, rest)}
	model.Clips = []scene.Clip{{Name: "fire", Duration: 1, Channels: []scene.Channel{{Property: scene.Scale, Times: []float32{0, 0.5, 1}, Values: []float32{0, 0, 0, 2, 2, 2, 1, 1, 1}}}}}
	saved := save(t, model, "a.md5mesh")
	wantLoss(t, saved, "keep their size in the clips: flash")
	wantSamePose(t, "at its largest", frontCorners(t, reopen(t, saved), "@0", 0.5), frontCorners(t, model, "fire", 0.5), 1e-4)
}

// strip has as many triangles as asked for, on two more vertices.
func strip(triangles int) *scene.Model {
	mesh := scene.Mesh{Name: "strip"}
	for v := range uint32(triangles + 2) {
		mesh.Positions = append(mesh.Positions, mgl32.Vec3{float32(v/2) / 16, float32(v % 2), 0})
		if v >= 2 {
			mesh.Indices = append(mesh.Indices, v-2+v%2, v-1-v%2, v)
		}
	}
	return &scene.Model{
		Orientation: mgl32.Ident4(), Meshes: []scene.Mesh{mesh}, Materials: []scene.Material{scene.NewMaterial("")},
		Parts: []scene.Part{{Node: scene.None, Skin: scene.None}},
	}
}

func TestLimitsAreRefused(t *testing.T) {
	long, lines, crowd := strip(1), strip(2), strip(1)
	long.Clips, lines.Meshes[0].Primitive, crowd.Parts = []scene.Clip{{Duration: 1e9}}, scene.Lines, slices.Repeat(crowd.Parts, 33)
	long.Nodes = []scene.Node{scene.NewNode("", scene.None, scene.Identity())}
	for _, c := range []struct {
		model      *scene.Model
		name, want string
	}{
		{strip(4097), "a.md2", "4097 triangles is over MD2's limit of 4096"},
		{strip(2047), "a.md2", "2049 vertices is over MD2's limit of 2048"},
		{long, "a.md2", "limit of 512"}, {long, "a.md3", "limit of 1024"}, {long, "a.md5mesh", "over the limit"},
		{strip(16400), "a.md3", "limit of 512"}, {crowd, "a.md3", "33 surfaces"},
		{lines, "a.stl", "only triangles"}, {lines, "a.dmf", "only triangles"},
		{lines, "a.fbx", ".glb, .pack, .dmf"}, {lines, "no/a.glb", "there is no folder"},
	} {
		folder := t.TempDir()
		_, err := format.Save(t.Context(), filepath.Join(folder, c.name), c.model, saveOptions(c.model))
		if left, _ := os.ReadDir(folder); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), c.name) || len(left) > 0 {
			t.Errorf("%s: got %v and %d files, want %q and none", c.name, err, len(left), c.want)
		}
	}
	wantEqual(t, "the most that MD2 takes", reopen(t, save(t, strip(2046), "a.md2")).Meshes[0].TriangleCount(), 2046)
	split := reopen(t, save(t, strip(9000), "a.md3"))
	wantEqual(t, "surfaces", len(split.Meshes), 10) // 999 vertices of a strip make 997 triangles
	wantSamePose(t, "a split mesh", frontCorners(t, split, "", 0), frontCorners(t, strip(9000), "", 0), 1e-5)
}

func TestNoFileIsReplacedUnasked(t *testing.T) {
	model, folder := twoTriangles.load(t, "a.obj"), files{"b.mtl": "mine", "c.obj/inside": ""}.write(t)
	listing := func() (names string) {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			names += entry.Name() + " "
		}
		return names
	}
	options := saveOptions(model)
	_, err := format.Save(t.Context(), filepath.Join(folder, "b.obj"), model, options)
	if !errors.Is(err, fs.ErrExist) || !strings.Contains(err.Error(), "b.mtl") {
		t.Errorf("got %v, want that b.mtl exists", err)
	}
	options.Force = true
	_, err = format.Save(t.Context(), filepath.Join(folder, "c.obj"), model, options)
	if err == nil {
		t.Error("a folder was replaced")
	}
	kept, _ := os.ReadFile(filepath.Join(folder, "b.mtl"))
	wantEqual(t, "after two failures", listing()+string(kept), "b.mtl c.obj mine")
	_, err = format.Save(t.Context(), filepath.Join(folder, "b.obj"), model, options)
	must(t, err)
	wantEqual(t, "with force", listing(), "b.mtl b.obj b_wood.png c.obj ")

	options.Force = false
	_, err = format.Save(t.Context(), filepath.Join(folder, "b.md3"), model, options)
	wantEqual(t, "sharing a texture that is the same", err, nil)
}

func TestAnExportBesideItsSource(t *testing.T) {
	folder := files{"a.obj": twoTriangles["a.obj"], "a.mtl": "newmtl wood\nd 0.5\nmap_Kd a_wood.png\n", "a_wood.png": pixels(red), "a_old.md5anim": ""}.write(t)
	model, err := loadAsset(t, filepath.Join(folder, "a.obj"), "")
	must(t, err)
	options := saveOptions(model)
	options.Force = true
	saved, err := format.Save(t.Context(), filepath.Join(folder, "a.md5mesh"), model, options)
	must(t, err)
	wantLoss(t, saved, "a_old.md5anim")
	wantEqual(t, "the source's texture", contentOf(t, filepath.Join(folder, "a_wood.png")), pixels(red))
	wantMap(t, &reopen(t, saved).Materials[0], scene.DiffuseMap, color.NRGBA{255, 0, 0, 128})
}

func TestMD2TellsOfTrianglesThatItsRoundingFlattens(t *testing.T) {
	specks := files{"a.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 9000 9000 0\nv 9001 9000 0\nv 9000 9001 0\nf 1 2 3\nf 4 5 6\n"}.load(t, "a.obj")
	wantLoss(t, save(t, specks, "a.md2"), "100% of the surface collapses")
}
