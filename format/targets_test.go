package format_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
)

func loadSparse(t testing.TB, path string) (*scene.Model, error) {
	catalog, err := format.Open(t.Context(), path, format.Options{SparseTargets: true})
	if err != nil {
		return nil, err
	}
	return catalog.Assets[0].Load(t.Context(), nil)
}

func (f files) loadSparse(t testing.TB, name string) *scene.Model {
	t.Helper()
	model, err := loadSparse(t, filepath.Join(f.write(t), name))
	must(t, err)
	return model
}

// sparse adds an accessor of that many zeros, of which some are replaced.
func (g *gltfFile) sparse(count int, elements []uint32, values ...float32) *gltfFile {
	g.accessors = append(g.accessors, fmt.Sprintf(`{"type":"VEC3","componentType":5126,"count":%d,
		"sparse":{"count":%d,"indices":{"bufferView":%d,"componentType":5125},"values":{"bufferView":%d}}}`,
		count, len(elements), len(g.views), len(g.views)+1))
	return g.view(pack(elements), "").view(pack(values), "")
}

// rowOfPoints has that many along X as accessor 0, and their normals as accessor 1.
func rowOfPoints(count int) *gltfFile {
	positions := make([]float32, 3*count)
	for v := range count {
		positions[3*v] = float32(v)
	}
	return (&gltfFile{}).floats("VEC3", count, positions...).floats("VEC3", count, slices.Repeat([]float32{0, 0, 1}, count)...)
}

func (g *gltfFile) morphedPoints(more, targets string) files {
	g.with(`"meshes":[{"primitives":[{"mode":0,"attributes":{"POSITION":0,"NORMAL":1}` + more + `,"targets":[` + targets + `]}]}]`)
	return files{"a.glb": g.glb()}
}

func describeTarget(target scene.Target) string {
	return fmt.Sprint(target.Vertices, target.Positions, target.Normals)
}

func TestGLTFTargetsAreSparseOnlyWhenAskedFor(t *testing.T) {
	f := rowOfPoints(7).sparse(7, []uint32{1, 5}, 1, 2, 3, 4, 5, 6).sparse(7, []uint32{2, 5}, 0, 1, 0, 1, 0, 0).
		floats("VEC3", 7, append(make([]float32, 18), 7, 8, 9)...).
		sparse(7, []uint32{4, 0, 4}, 1, 1, 1, 2, 2, 2, 3, 3, 3).
		sparse(9, []uint32{0, 1, 2, 3, 8}, slices.Repeat([]float32{0, 0, 1}, 5)...).
		morphedPoints("", `{"POSITION":2,"NORMAL":3},{"POSITION":4},{"POSITION":4,"NORMAL":3},{"POSITION":5},{"POSITION":6},{}`)
	for i, want := range []string{
		"[1 2 5] [[1 2 3] [0 0 0] [4 5 6]] [[0 0 0] [0 1 0] [1 0 0]]",
		"[6] [[7 8 9]] []", // dense in the file
		"[2 5 6] [[0 0 0] [0 0 0] [7 8 9]] [[0 1 0] [1 0 0] [0 0 0]]",
		"[0 4] [[2 2 2] [3 3 3]] []",                                      // out of order, and the last of two counts
		"[] [[0 0 1] [0 0 1] [0 0 1] [0 0 1] [0 0 0] [0 0 0] [0 0 0]] []", // most of the mesh, and one beyond it
		"[] [] []",
	} {
		wantEqual(t, fmt.Sprint("target ", i), describeTarget(f.loadSparse(t, "a.glb").Meshes[0].Targets[i]), want)
	}
	for i, target := range f.load(t, "a.glb").Meshes[0].Targets[:5] {
		wantEqual(t, fmt.Sprint("without the option, target ", i), fmt.Sprint(target.Sparse(), len(target.Positions)), "false 7")
	}

	few := rowOfPoints(20).sparse(20, []uint32{2, 9, 10}, 1, 1, 1, 2, 2, 2, 3, 3, 3).add(`"SCALAR","componentType":5125,"count":3`, []uint32{19, 9, 4}).
		morphedPoints(`,"indices":3`, `{"POSITION":2}`)
	wantEqual(t, "of few vertices kept", describeTarget(few.loadSparse(t, "a.glb").Meshes[0].Targets[0]), "[1] [[2 2 2]] []")
}

func TestFaultySparseTargetsAreRefused(t *testing.T) {
	for want, g := range map[string]*gltfFile{
		"accessors[2]: it replaces element 7 of 7": rowOfPoints(7).sparse(7, []uint32{7}, 1, 2, 3),
		"it has 6 of POSITION and 7":               rowOfPoints(7).sparse(6, []uint32{1}, 1, 2, 3),
		"do not fit in its view":                   rowOfPoints(7).sparse(7, []uint32{1, 2}, 1, 2, 3),
		"vertex 5 in target":                       rowOfPoints(7).sparse(7, []uint32{5}, 1, mgl32.NaN, 3),
		"accessors[2], and there are 2":            rowOfPoints(7),
	} {
		_, err := loadSparse(t, filepath.Join(g.morphedPoints("", `{"POSITION":2}`).write(t), "a.glb"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestFBXBlendShapesStaySparse(t *testing.T) {
	shape := fbxObject("Geometry", 5, "", "Shape", rec("Indexes", []int32{2, 0, 2}), rec("Vertices", []float64{0, 0, 3, 0, 0, 0, 0, 1, 5}))
	channel := fbxObject("Deformer", 4, "smile", "BlendShapeChannel", props("DeformPercent", 50))
	f := files{"a.fbx": triangleFBX().add(fbxObject("Deformer", 3, "", "BlendShape"), channel, shape).link(3, 2, 4, 3, 5, 4).text()}
	model := f.loadSparse(t, "a.fbx")
	wantEqual(t, "the target", describeTarget(model.Meshes[0].Targets[0]), "[2] [[0 1 8]] []")
	wantEqual(t, "without the option", describeTarget(f.load(t, "a.fbx").Meshes[0].Targets[0]), "[] [[0 0 0] [0 0 0] [0 1 8]] []")
	wantEqual(t, "exported", describeTarget(reopen(t, save(t, model, "a.glb")).Meshes[0].Targets[0]), "[] [[0 0 0] [0 0 0] [0 1 8]] []")
}

// heroFile has 150 targets, with normals, that each move that many vertices.
func heroFile(vertices, moved int) files {
	g, offsets := rowOfPoints(vertices), slices.Repeat([]float32{0, 0, 1}, moved)
	var targets []string
	for target := range 150 {
		elements := make([]uint32, moved)
		for i := range elements {
			elements[i] = uint32(10*target + i)
		}
		g.sparse(vertices, elements, offsets...).sparse(vertices, elements, offsets...)
		targets = append(targets, fmt.Sprintf(`{"POSITION":%d,"NORMAL":%d}`, 2+2*target, 3+2*target))
	}
	return g.morphedPoints("", strings.Join(targets, ","))
}

// With offsets for every vertex, these targets would be 360 MB, and over the limit on what such a file may expand to.
func TestAHeroWithManyTargetsOpens(t *testing.T) {
	targets := heroFile(100_000, 20).loadSparse(t, "a.glb").Meshes[0].Targets
	last := targets[149]
	wantEqual(t, "the last target", fmt.Sprint(len(targets), len(last.Positions), len(last.Normals), last.Vertices[19]), "150 20 20 1509")
}

func BenchmarkHeroMorphs(b *testing.B) {
	for _, size := range []struct{ vertices, moved int }{{25_600, 500}, {25_600, 2000}, {102_400, 500}, {102_400, 2000}} {
		path := filepath.Join(heroFile(size.vertices, size.moved).write(b), "a.glb")
		b.Run(fmt.Sprintf("vertices=%d/moved=%d", size.vertices, size.moved), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, err := loadSparse(b, path)
				must(b, err)
			}
		})
	}
}

func TestRealModelsAreTheSameWithSparseTargets(t *testing.T) {
	sparseTargets := 0
	for _, root := range []string{corpus(t), os.Getenv("PLINTH_SUITES")} {
		_ = filepath.WalkDir(root, func(path string, entry os.DirEntry, err error) error {
			if err != nil || entry.IsDir() || !mayMorph(path) {
				return nil
			}
			if dense, err := loadAsset(t, path, ""); err == nil {
				sparse, err := loadSparse(t, path)
				must(t, err)
				sparseTargets += wantSameTargets(t, path, sparse, dense)
			}
			return nil
		})
	}
	if sparseTargets == 0 {
		t.Error("no model had a sparse target")
	}
	t.Log(sparseTargets, "targets were sparse")
}

func mayMorph(path string) bool {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".glb", ".gltf", ".vrm", ".fbx", ".dae":
		data, _ := os.ReadFile(path)
		return slices.ContainsFunc([]string{`"targets"`, "BlendShape", "<morph"}, func(word string) bool { return bytes.Contains(data, []byte(word)) })
	}
	return false
}

// wantSameTargets compares every offset, also after smoothing, and returns how many of the targets are sparse.
func wantSameTargets(t *testing.T, what string, sparse, dense *scene.Model) (count int) {
	t.Helper()
	compare := func(sparse, dense *scene.Model) (count int) {
		for i := range dense.Meshes {
			got, want := &sparse.Meshes[i], &dense.Meshes[i]
			if !slices.Equal(got.Positions, want.Positions) || !slices.Equal(got.Indices, want.Indices) || len(got.Targets) != len(want.Targets) {
				t.Fatalf("%s: mesh %d differs", what, i)
			}
			for k := range want.Targets {
				for v := range want.Positions {
					position, normal := got.Targets[k].Offsets(v)
					if wantPosition, wantNormal := want.Targets[k].Offsets(v); position != wantPosition || normal != wantNormal {
						t.Fatalf("%s: mesh %d, target %d moves vertex %d by %v, want %v", what, i, k, v, position, wantPosition)
					}
				}
				if got.Targets[k].Sparse() {
					count++
				}
			}
		}
		return count
	}
	count = compare(sparse, dense)
	if count > 0 {
		smoothed := func(model *scene.Model) *scene.Model {
			model, err := anim.Tessellate(model, anim.Tessellation{Divisions: 2, Smooth: true})
			must(t, err)
			return model
		}
		compare(smoothed(sparse), smoothed(dense))
	}
	return count
}
