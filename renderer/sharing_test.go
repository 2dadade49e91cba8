package renderer

import (
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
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

func (b *bench) opaqueDraws() int { return len(b.renderer.pipelines[0].list.queue(opaqueQueue)) }

// assortedModel has another shading model, set of maps or kind of vertex for each index.
func assortedModel(index int) *scene.Model {
	model := squares(material(func(m *scene.Material) {
		m.Equation = scene.Equation(index % 4)
		m.Linear = m.Equation >= scene.MetalRough || index%3 == 0
		m.Color, m.Specular = mgl32.Vec4{0.9, 0.6, 0.1 * float32(index%7), 1}, mgl32.Vec3{0.3, 0.2, 0.1}
		m.Glossiness, m.Roughness, m.Metalness, m.Emission = 0.6, 0.5, 0.3, mgl32.Vec3{0, 0.1, 0}
		m.Alpha, m.DoubleSided = scene.AlphaMode(index%5%3), index%6 == 0
		m.Maps[index%5] = flat(uint8(100+5*index), 140, 220, 255)
	}))
	mesh := &model.Meshes[0]
	switch index % 7 {
	case 0:
		mesh.Colors = slices.Repeat([]mgl32.Vec4{{0.5, 1, 1, 1}}, 4)
	case 1:
		mesh.Normals = nil
	case 2:
		mesh.Weights = []scene.WeightSet{{Joints: make([][4]uint16, 4), Weights: slices.Repeat([]mgl32.Vec4{{1}}, 4)}}
		model.Skins = []scene.Skin{{DualQuaternion: index > 10, Joints: []scene.Joint{{Node: scene.None, InverseBind: mgl32.Scale3D(0.5, 1, 1)}}}}
		model.Parts[0].Skin = 0
	case 3:
		mesh.Targets = []scene.Target{{Positions: []mgl32.Vec3{{0, 1}, {0, 1}, {}, {}}}}
		model.Nodes, model.Parts[0].Node = []scene.Node{scene.NewNode("", scene.None, scene.Identity())}, 0
		model.Nodes[0].Morph = []float32{1}
	}
	return model
}

func TestDifferentModelsShareDrawsAndLookAsTheyDoAlone(t *testing.T) {
	b := newBench(t)
	const columns, cell = 5, 8
	b.size = columns * cell
	view := frontView()
	view.Lighting, view.Fog = scene.StudioLighting(), scene.Fog{On: true, Color: mgl32.Vec3{0, 0, 1}, Length: 5}
	var instances []Instance
	for i := range 20 {
		instance := inCell(b.instance(assortedModel(i)), i, columns)
		if i%2 == 1 {
			instance.Lighting = new(litFrom(0.1*float32(i), 0, 1).Lighting)
			instance.Lighting.Lights[1] = scene.Light{On: i%4 == 1, Point: true, Position: mgl32.Vec3{0, 0, 1}, Color: mgl32.Vec3{0, 0, 1}, Intensity: 1, Range: 1}
		}
		instances = append(instances, instance)
	}
	together := b.drawAll(view, instances...)
	if b.opaqueDraws() > 8 {
		t.Errorf("they took %d opaque draws", b.opaqueDraws())
	}
	for i, instance := range instances {
		alone := b.drawAll(view, instance)
		for _, within := range []image.Point{{4, 2}, {0, 2}, {4, 6}} {
			at := image.Pt(i%columns*cell, i/columns*cell).Add(within)
			want := alone.NRGBAAt(at.X, at.Y)
			b.wantAt(fmt.Sprint("model ", i), together, at.X, at.Y, float32(want.R), float32(want.G), float32(want.B))
		}
	}
}

func TestASteadyFrameOfSeveralModelsAllocatesNothing(t *testing.T) {
	b := newBench(t)
	frame := Frame{View: frontView(), Wipe: 0.5}
	frame.Show, frame.Floor = scene.Grid|scene.Shadow, scene.Floor{Radius: 1}
	for i := range 12 {
		frame.Instances = append(frame.Instances, inCell(b.instance(assortedModel(i)), i, 4))
	}
	bent := inCell(b.instance(writhing()), 12, 4)
	bent.Pose = bentPose(t, bent.Model.source, scene.Deformers{Flexes: []scene.Flex{scene.NewFlex("far", "mesh1")}}, 0.8)
	frame.Instances = append(frame.Instances, bent)
	frame.Instances[0].Side, frame.Instances[1].Heat, frame.Instances[2].Ghost = LeftSide, [][]float32{{0, 1, 1, 0}}, mgl32.Vec4{1, 1, 1, 0.5}
	frame.Instances[3].Lighting, frame.Instances[4].Marks.Parts = new(scene.StudioLighting()), []int{0}
	target, err := NewTarget(32, 32, 0)
	b.must(err)
	defer target.Release()
	allocations := testing.AllocsPerRun(5, func() {
		_, err := b.renderer.Draw(target, &frame)
		b.must(err)
	})
	if allocations > 0 {
		t.Errorf("a frame makes %v allocations", allocations)
	}
}

// A dyedModel is a square with one map of one colour, which repeats over it.
type dyedModel struct {
	Instance
	prepared *Prepared
	dye      color.NRGBA
}

func newDyedModel(random *rand.Rand, maxSide int) dyedModel {
	dye := color.NRGBA{uint8(random.IntN(256)), uint8(random.IntN(256)), uint8(random.IntN(256)), 255}
	picture := func() *scene.Image {
		return painted(1+random.IntN(maxSide), 1+random.IntN(maxSide), func(int, int) color.NRGBA { return dye })
	}
	model := squares(material(func(m *scene.Material) { m.Maps[scene.DiffuseMap].Image = picture() }))
	for range random.IntN(3) {
		model.Materials = append(model.Materials, material(func(m *scene.Material) { m.Maps[scene.DiffuseMap].Image = picture() }))
	}
	repeats := 0.02 * float32(int(1)<<random.IntN(12)) // from magnified to beyond the last level
	model.Meshes[0].UVs[0] = []mgl32.Vec2{{-repeats, repeats}, {repeats, repeats}, {repeats, -repeats}, {-repeats, -repeats}}
	return dyedModel{Instance{Pose: anim.NewPoser(model).Pose(), Materials: anim.NewMaterialState(model)}, Prepare(model), dye}
}

func (b *bench) wantOwnTexels(step int, models []dyedModel) {
	b.Helper()
	const columns = 6
	var instances []Instance
	for i := range models {
		instances = append(instances, inCell(models[i].Instance, i, columns))
	}
	picture, cell := b.drawAll(frontView(), instances...), b.size/columns
	for i, model := range models {
		for pixel := range cell * cell {
			x, y := i%columns*cell+pixel%cell, i/columns*cell+pixel/cell
			if got := picture.NRGBAAt(x, y); got != model.dye {
				b.Fatalf("after step %d, model %d has %v at (%d, %d), and its map is all %v", step, i, got, x, y, model.dye)
			}
		}
	}
}

// freshStorage returns what a new renderer takes for the models.
func (b *bench) freshStorage(models []dyedModel) Storage {
	fresh, err := New()
	b.must(err)
	defer fresh.Release()
	fresh.atlas.PageSide, fresh.atlas.MaxSharedTexels = b.renderer.atlas.PageSide, b.renderer.atlas.MaxSharedTexels
	for _, model := range models {
		uploaded, err := fresh.Upload(model.prepared)
		b.must(err)
		defer uploaded.Release()
	}
	return fresh.Storage()
}

func TestAddingAndRemovingModelsLeaksNoRoomAndNoTexels(t *testing.T) {
	b, random := newBench(t), rand.New(rand.NewPCG(14, 14))
	b.size = 48
	b.renderer.atlas.PageSide, b.renderer.atlas.MaxSharedTexels = 256, 80*80 // so that small maps make many pages
	var resident, fullest []dyedModel
	mostBytes, mostPages := 0, 0
	for step := range 1000 {
		if random.IntN(36) >= len(resident) {
			model := newDyedModel(random, 80)
			var err error
			model.Model, err = b.renderer.Upload(model.prepared)
			b.must(err)
			resident = append(resident, model)
		} else {
			i := random.IntN(len(resident))
			resident[i].Model.Release()
			resident = slices.Delete(resident, i, i+1)
		}
		bytes := 0
		for _, model := range resident {
			bytes += model.Model.Storage().TextureBytes
		}
		if bytes > mostBytes {
			mostBytes, fullest = bytes, slices.Clone(resident)
		}
		mostPages = max(mostPages, b.renderer.Storage().Pages)
		if step%5 == 0 {
			b.wantOwnTexels(step, resident)
		}
	}
	got, needed := b.renderer.Storage(), b.freshStorage(fullest)
	t.Logf("the atlas has %d bytes; a new one takes %d for the fullest moment, whose blocks have %d", got.TextureBytes, needed.TextureBytes, mostBytes)
	if got.TextureBytes > needed.TextureBytes || mostPages < 4 {
		t.Errorf("it is left with %+v, the fullest moment needs %+v, and it had at most %d pages", got, needed, mostPages)
	}
	for _, model := range resident {
		model.Model.Release()
	}
	if left := b.renderer.Storage(); left != (Storage{}) {
		t.Errorf("with no model, it holds %+v", left)
	}
}

func TestWhenMemoryIsShortTheLargestMapLosesItsTopLevel(t *testing.T) {
	b := newBench(t)
	b.size = 256
	stripes := func(name string, side int) scene.Map {
		picture := painted(side, side, func(x, _ int) color.NRGBA { return color.NRGBA{0, uint8(200 * (x % 2)), 0, 255} })
		picture.Name = name
		return scene.Map{Image: picture}
	}
	large, small := stripes("large.png", 256), stripes("small.png", 32)
	model := squares(material(func(m *scene.Material) { m.Maps[scene.DiffuseMap], m.Maps[scene.EmissionMap] = large, small }))
	whole := b.instance(model)
	b.wantAt("a stripe, with memory to spare", b.drawAll(frontView(), whole), 101, 9, 0, 200, 0)
	if len(whole.Model.Diagnostics()) > 0 {
		t.Errorf("with memory to spare it warns: %v", whole.Model.Diagnostics())
	}
	whole.Model.Release()

	const budget = 4 * 256 * 256 // the top level alone
	b.renderer.SetTextureBudget(budget)
	reduced := b.instance(model)
	b.wantAt("the mean of two stripes", b.drawAll(frontView(), reduced), 101, 9, 0, 100, 0)
	_, smallTile := reduced.Model.Tile(small.Image)
	warnings := reduced.Model.Diagnostics()
	if len(warnings) != 1 || warnings[0].Severity != scene.Warning || !strings.Contains(warnings[0].Message, `1 of 2 maps are left out: "large.png" is 256x256, and is drawn at 128x128`) {
		t.Errorf("it warns %v", warnings)
	}
	if smallTile.Dx() != 32 || b.renderer.Storage().TextureBytes > budget {
		t.Errorf("the small map is %v, and the atlas %+v", smallTile, b.renderer.Storage())
	}

	before := b.renderer.Storage()
	b.renderer.SetTextureBudget(1)
	if _, err := b.renderer.Upload(Prepare(model)); err == nil || !strings.Contains(err.Error(), "ran out of memory") || b.renderer.Storage().TextureBytes != before.TextureBytes {
		t.Errorf("with no memory at all: %v, and the atlas is %+v", err, b.renderer.Storage())
	}
	b.wantAt("the model that was there", b.drawAll(frontView(), reduced), 101, 9, 0, 100, 0)
}

// animatedCorpus has models of every format that the corpus animates.
var animatedCorpus = strings.Fields(`
	pack/barrel.pack pack/pinky-spectre.pack pack/keys.pack fbx/Quaternius-Robot/*.fbx fbx/ufbx-sausage/*.fbx md5/*/models/players/level2/body.md5mesh
	md2/dolphin/*.md2 mdl/steg/*.mdl md3/tremulous-acid-tube/models/*/*/*/*.md3 dae/*/*.dae gltf/KayKit-Knight/*.glb gltf/Fox/glTF/*.gltf
	gltf/RobotExpressive/*.glb gltf/RiggedFigure/glTF/*.gltf gltf/RiggedSimple/glTF/*.gltf gltf/BoxAnimated/glTF/*.gltf
	gltf/MorphStressTest/glTF/*.gltf gltf/InterpolationTest/glTF/*.gltf gltf/RecursiveSkeletons/glTF/*.gltf gltf/SimpleSkin/glTF/*.gltf`)

// corpusLineUp returns each model playing its first clip, in a cell of the front view.
func corpusLineUp(t testing.TB, r *Renderer, patterns []string) (instances []Instance) {
	corpus := os.Getenv("PLINTH_CORPUS")
	if corpus == "" {
		t.Skip("it needs real models in the folder that PLINTH_CORPUS names")
	}
	for i, pattern := range patterns {
		names, _ := filepath.Glob(filepath.Join(corpus, pattern))
		if len(names) == 0 {
			t.Fatalf("the corpus has no %s", pattern)
		}
		catalog, err := format.Open(t.Context(), names[0], format.Options{})
		if err != nil {
			t.Fatal(err)
		}
		model, err := catalog.Assets[0].Load(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		uploaded, err := r.Upload(Prepare(model))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(uploaded.Release)
		poser := anim.NewPoser(model)
		if len(model.Clips) > 0 {
			poser.PlayClip(0, 0.3, true)
		}
		instance := inCell(Instance{Model: uploaded, Pose: poser.Pose(), Materials: anim.NewMaterialState(model)}, i, 5)
		box := anim.Measure(model, instance.Pose, instance.Materials).Bounds
		scale := 1 / box.Radius()
		instance.Transform = instance.Transform.Mul4(mgl32.Scale3D(scale, scale, scale)).Mul4(mgl32.Translate3D(box.Center().Mul(-1).Elem()))
		instances = append(instances, instance)
	}
	return instances
}

func TestTwentyRealModelsTakeAtMostEightOpaqueDraws(t *testing.T) {
	b, view := newBench(t), frontView()
	b.size = 400
	view.Lighting = scene.StudioLighting()
	instances := corpusLineUp(t, b.renderer, animatedCorpus)
	together := b.drawAll(view, instances...)
	t.Logf("%d opaque draws of %+v, with %+v", b.opaqueDraws(), b.stats, b.renderer.Storage())
	if len(instances) != 20 || b.opaqueDraws() > 8 {
		t.Errorf("%d models took %d opaque draws", len(instances), b.opaqueDraws())
	}
	for i, instance := range instances {
		cell := image.Rect(0, 0, 80, 80).Add(image.Pt(i%5*80, i/5*80))
		alone, differs := b.drawAll(view, instance), 0
		for y := cell.Min.Y; y < cell.Max.Y; y++ {
			row := func(picture *image.NRGBA) *image.NRGBA {
				return &image.NRGBA{Pix: picture.Pix[picture.PixOffset(cell.Min.X, y):][:4*cell.Dx()]}
			}
			differs += differing(row(alone), row(together))
		}
		// The depth range is another, which may turn a tie between surfaces.
		if differs > 3 {
			t.Errorf("%s: %d pixels differ from its own picture", animatedCorpus[i], differs)
		}
	}
}
