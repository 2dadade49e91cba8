package format_test

import (
	"fmt"
	"image/color"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
)

// dmdFile has frames f0, f1... of a triangle that stands at x = 0, 10..., after a chunk that nobody knows. Its finer
// level has the triangle twice.
func dmdFile(frames, levels int) string {
	l := &layout{header: 12 + 12 + 8 + 52 + 8}
	skins, uvs := l.add(padded(`c:\models\skin.pcx`, 64)), l.add([]int16{2, 1})
	triangles, framesAt := l.add([]uint16{0, 1, 2, 0, 0, 0, 0, 1, 2, 0, 0, 0}), l.add()
	for f := range frames {
		l.add(1.0, 1.0, 1.0, float64(10*f), 0.0, 0.0, padded(fmt.Sprint("f", f), 16), []byte{0, 0, 0, 9, 9, 0, 0, 3, 9, 9, 0, 2, 0, 9, 9})
	}
	levelsAt := l.add(levels, 0, triangles, 0, 1, 0, triangles, 0)
	return pack("DMDM", 1, 0, 7, 4, 0, 1, 52, 4, 4, 55, 1, 3, 1, frames, levels, skins, uvs, framesAt, levelsAt, 0, 0, 0) + l.body.String()
}

func TestDMD(t *testing.T) {
	all := files{"a.dmd": dmdFile(3, 2), "skin.png": pixels(red)}
	model := all.load(t, "a.dmd")
	wantEqual(t, "the finest level", len(corners(t, model, "", 0)), 6)
	wantEqual(t, "the other's range", *model.Meshes[1].Detail, scene.DetailRange{Min: 0, Max: 1})
	wantTriangleAt(t, "a quarter of the way from frame 1 to 2", corners(t, model, "f", 0.125)[:3], 12.5)
	wantEqual(t, "uv", model.Meshes[0].UVs[0][0], mgl32.Vec2{0.5, 0.25})
	wantMap(t, model.MaterialOf(0, 0), scene.DiffuseMap, red)
	all.surviveCuts(t, "a.dmd", "a.dmd")
	files{"a.dmd": dmdFile(1, 5)}.refuse(t, "a.dmd", "5 levels")
}

func FuzzDMD(f *testing.F) {
	f.Add(dmdFile(2, 2)[4:])
	f.Fuzz(func(t *testing.T, data string) { files{"a.dmd": "DMDM" + data}.survive(t, "a.dmd") })
}

const batModels = `Model { State = "BAT_DIE"; Resize = 5; Offset = 10; Flags = fullbright | shadow1
	Sub { File = "Foes/bat.md2" Frame = "f0" Flags = "df_fullbright" } }
Model { State = "BAT_FLY1"; Md2 { File = "Foes\bat.dmd"; Frame = "F0"; }; }
*Model { State = "BAT_FLY2"; Md2 { Frame = "f1"; } }
Copy Model { State = "-"; Inter = 0.5; Md2 { Frame = "f3"; } }
Model { State = "BAT_FLY1"; Selector = 2; Scale XYZ { 1 2 1 }; Md2 { File = "Foes/bat.dmd"; Frame = "f2"; Flags = nointerpol } }
Model { State = "ROCK1"; Md2 { File = "Foes/bat.dmd"; Skin file = "rock.png"; Frame = "none" } Md2 { File = "gone.md2" } }
`

const batGame = `State { ID = "BAT_FLY1"; Tics = 7; Next state = "BAT_FLY2"; } *State { ID = "BAT_FLY2"; Tics = 14; Next state = "BAT_FLY1"; }
State { ID = "BAT_DIE"; Tics = -1; } Thing { ID = "VAMPIRE"; Spawn state = "BAT_FLY1"; Height = 40; }`

var classicPack = files{
	"main.ded": "SkipIf Not doom2\nInclude \"Defs/bat.ded\"\nIncludeIf -chex \"none.ded\";", "Defs/bat.ded": batModels,
	"Data/jDoom/Models/Foes/bat.dmd": dmdFile(4, 1), "Data/jDoom/Models/Foes/skin.png": pixels(red), "Data/jDoom/Models/Foes/rock.png": pixels(blue),
}

func loadClassic(t *testing.T, id, game string) *scene.Model {
	t.Helper()
	root := files{"a.pk3": classicPack.zipped(t), "game.ded": `Include "jdoom/objects.ded";`, "jdoom/objects.ded": game}.write(t)
	_, catalog := assetIDs(t, filepath.Join(root, "a.pk3"))
	_, definitions := assetIDs(t, filepath.Join(root, "game.ded"))
	asset, err := catalog.Find(id)
	must(t, err)
	model, err := asset.Load(t.Context(), nil, definitions)
	must(t, err)
	return model
}

// shownCorners leaves out the parts that the pose hides.
func shownCorners(model *scene.Model, pose *scene.Pose) (all []mgl32.Vec3) {
	for _, part := range model.Parts {
		if !pose.Hides(part) {
			points := anim.Deform(nil, model, pose, part)
			for _, index := range model.Meshes[part.Mesh].Indices {
				all = append(all, points[index])
			}
		}
	}
	return all
}

func TestAClassicPackHasAnAssetForEachThing(t *testing.T) {
	ids, _ := assetIDs(t, filepath.Join(files{"a.pk3": classicPack.zipped(t)}.write(t), "a.pk3"))
	wantEqual(t, "assets", ids, "bat.ded#BAT bat.ded#BAT:2 bat.ded#ROCK Data/jDoom/Models/Foes/bat.dmd")

	rock := loadClassic(t, "bat.ded#ROCK", batGame)
	wantMap(t, &rock.Materials[0], scene.DiffuseMap, blue)
	wantProblem(t, rock.Diagnostics, "frame-unknown", "line 7", `"none"`)
	wantProblem(t, rock.Diagnostics, "model-missing", "gone.md2")
	wantProblem(t, rock.Diagnostics, "timing-absent", "ROCK")

	variant := loadClassic(t, "bat.ded#BAT:2", batGame)
	wantPoints(t, "twice as tall, and held", shownCorners(variant, posed(t, variant, "BAT_FLY1", 0.1)), mgl32.Vec3{0, 0, 20}, mgl32.Vec3{2, 0, 20}, mgl32.Vec3{0, 6, 20})
}

func TestClassicStatesPlayWithTheGamesTiming(t *testing.T) {
	model := loadClassic(t, "bat.ded#BAT", batGame)
	wantNoProblem(t, model)
	wantEqual(t, "the thing's height", model.Game.Timing.Height, 40.0)
	wantEqual(t, "it begins in its spawn state", model.States[0].Name, "BAT_FLY1")
	run, poser := anim.NewRun(model, 1), anim.NewPoser(model)
	must(t, run.Trigger("BAT_FLY1", 0))
	// FLY1 goes from 0 to 10 in 0.2 s. FLY2 goes on to 30 in its first half, and back to 0 in its second.
	for _, at := range []struct{ seconds, x float64 }{{0.05, 2.5}, {0.25, 15}, {0.45, 22.5}, {0.65, 2.5}} {
		run.Seek(at.seconds)
		poser.PlayRun(run)
		if got := shownCorners(model, poser.Pose()); len(got) != 3 || mgl32.Abs(got[0][2]-float32(at.x)) > 0.01 {
			t.Errorf("at %g s: got %v, want it at %g", at.seconds, got, at.x)
		}
	}
	// 5 map units are 6 of the model's, so it is twice its size, and stands 12 up.
	wantPoints(t, "resized", shownCorners(model, posed(t, model, "BAT_DIE", 0)), mgl32.Vec3{0, 12, 0}, mgl32.Vec3{4, 12, 0}, mgl32.Vec3{0, 18, 0})
	dying := model.Materials[len(model.Materials)-1]
	wantEqual(t, "shadow1", dying.Color[3], 0.62)
	wantEqual(t, "fullbright twice over is off", dying.Equation, scene.Classic)
	for _, target := range format.Targets() {
		save(t, model, "org.ex"+target.Extension)
	}
}

func TestClassicStatesWithoutTiming(t *testing.T) {
	model := loadClassic(t, "bat.ded#BAT", "")
	wantProblem(t, model.Diagnostics, "timing-absent", "4 tics")
	wantEqual(t, "the next of its name", model.States[model.FindState("BAT_FLY1")].Next, "BAT_FLY2")
}

// loadThing opens some definitions beside bat.dmd.
func loadThing(t *testing.T, definitions string, more files) *scene.Model {
	t.Helper()
	model := files{"a.ded": definitions, "bat.dmd": dmdFile(4, 1), "skin.png": pixels(red)}.with(more).load(t, "a.ded")
	wantNoProblem(t, model)
	return model
}

// cornersAt plays the game's states from one of them.
func cornersAt(t *testing.T, model *scene.Model, state string, seconds float64) []mgl32.Vec3 {
	run, poser := anim.NewRun(model, 1), anim.NewPoser(model)
	must(t, run.Trigger(state, 0))
	run.Seek(seconds)
	poser.PlayRun(run)
	return shownCorners(model, poser.Pose())
}

func TestOnlyTheClassicStatesThatSaySoSpin(t *testing.T) {
	model := loadThing(t, `Model { State = "KEY1"; Flags = "df_spin"; Offset XYZ { 5 0 0 } Md2 { File = "bat.dmd"; Frame = "f1" } }
		*Model { State = "KEY2"; Md2 { Flags = spin } }
		State { ID = "KEY1"; Tics = -1 } State { ID = "KEY2"; Tics = -1 }`, nil)
	// In 45 tics it turns by 90 degrees. Clockwise from above, +z goes to -x and +x to +z. The offset is not turned.
	wantPoints(t, "spinning", cornersAt(t, model, "KEY1", 45.0/35), mgl32.Vec3{-10, 0, 5}, mgl32.Vec3{-10, 0, 7}, mgl32.Vec3{-10, 3, 5})
	wantTriangleAt(t, "with the flag cancelled", cornersAt(t, model, "KEY2", 45.0/35), 15)
}

func TestWorldTimeRunsOnThroughTheStates(t *testing.T) {
	model := loadThing(t, `Model { State = "ORB1"; Flags = worldtime; Interpolate { 2 0 } Md2 { File = "bat.dmd"; Frame = "f0" } }
		*Model { Inter = 0.25; Md2 { Frame = "f3" } }
		*Model { State = "ORB2"; Inter = 0; Md2 { Frame = "f0" } } *Model { Inter = 0.25; Md2 { Frame = "f3" } }
		State { ID = "ORB1"; Tics = 6; Next state = "ORB2" } State { ID = "ORB2"; Tics = 6; Next state = "ORB1" }`, nil)
	wantEqual(t, "clips", clipNames(model), "ORB1")
	// In each 2 s it goes from 0 to 30 in half a second, and back in the rest.
	for seconds, x := range map[float64]float32{0.25: 15, 1: 20, 1.75: 5, 2.4: 24} {
		if got := cornersAt(t, model, "ORB1", seconds); len(got) != 3 || mgl32.Abs(got[0][2]-x) > 0.01 {
			t.Errorf("at %g s: got %v, want it at %g", seconds, got, x)
		}
	}
}

const shinyKey = `Model { State = "KEY"; Skin tics = 5; Flags = "df_specular"
	Md2 { File = "key.md2"; Skin = 1; Skin range = 3; Shiny = 0.25; Shiny skin = "Common/Shiny.pcx"; Shiny color { 1 0.5 0 } } }
	State { ID = "KEY"; Tics = -1 }`

func TestShinySkinsAndRangesOfSkins(t *testing.T) {
	const skinsAt, skinsOffsetAt = 20, 44
	key := md2("", "a")
	key = replacedAt(replacedAt(key, skinsAt, 3), skinsOffsetAt, len(key)) + padded("r", 64) + padded("g", 64) + padded("b", 64)
	more := files{"key.md2": key, "r.png": pixels(red), "g.png": pixels(green), "b.png": pixels(blue), "Models/Common/Shiny.png": grey(99)}
	model := loadThing(t, shinyKey, more)
	for _, model := range []*scene.Model{model, reopen(t, save(t, model, "key.md3"))} {
		wantNoProblem(t, model)
		stages := model.MaterialOf(0, scene.None).Script.Stages
		var skins []color.NRGBA
		for _, frame := range slices.Concat(stages[0].Frames, stages[1].Frames) {
			skins = append(skins, frame.Image.Pixels.NRGBAAt(0, 0))
		}
		wantEqual(t, "the range, whose last skin the file lacks, and the shine", fmt.Sprint(skins), fmt.Sprint([]color.NRGBA{green, blue, red, {99, 99, 99, 255}}))
		wantEqual(t, "skins a second", stages[0].FrameRate, 7)
		wantEqual(t, "the shine's colour", stages[1].Color, mgl32.Vec4{1, 0.5, 0, 0.25})
		wantEqual(t, "it is added", [2]scene.BlendFactor{stages[1].Source, stages[1].Destination}, [2]scene.BlendFactor{scene.SourceAlpha, scene.One})
		wantEqual(t, "only the skin is lit", [2]bool{stages[0].Lit, stages[1].Lit}, [2]bool{true, false})
	}
	wantEqual(t, "the shine's coordinates", model.Materials[0].Script.Stages[1].TexCoordGen, scene.ShinyTexCoords)

	stages := loadThing(t, strings.Replace(shinyKey, "df_specular", "df_idskin df_litshiny", 1), more).Materials[0].Script.Stages
	wantEqual(t, "with idskin, one skin", len(stages[0].Frames), 1)
	wantEqual(t, "without specular, it covers", stages[1].Destination, scene.OneMinusSourceAlpha)
	wantEqual(t, "litshiny", stages[1].Lit, true)
}

func TestDefinitionsThatGiveNoTimingSaySo(t *testing.T) {
	root := batPack("animation { state FLY { sequence flap {} } }").under("org.ex.pack").with(files{
		"empty.ded": `Include "loop.ded"; Include "gone.ded";`, "loop.ded": `Include "empty.ded";`,
		"main.ded": `IncludeIf Not -chex "game/states.ded";`, "game/states.ded": `State { ID = "FLY"; Tics = 6; }`,
	}).write(t)
	load := func(name string) *scene.Model {
		_, catalog := assetIDs(t, filepath.Join(root, "org.ex.pack"))
		_, definitions := assetIDs(t, filepath.Join(root, name))
		model, err := catalog.Assets[0].Load(t.Context(), nil, definitions)
		must(t, err)
		return model
	}
	wantProblem(t, load("empty.ded").Diagnostics, "timing-absent", "empty.ded", "no states")
	wantProblem(t, load("empty.ded").Diagnostics, "definitions-include", "line 1", "gone.ded")
	wantEqual(t, "the included timing", load("main.ded").Game.Timing.States["FLY"].Tics, 6)
}

func TestRealClassicDefinitions(t *testing.T) {
	ids, catalog := assetIDs(t, filepath.Join(suite(t, "classic"), "ded"))
	wantEqual(t, "assets", ids, "Barrel.ded#BARREL Corvus.ded#PLAY Corvus.ded#PLAY:2")
	wantEqual(t, "problems", len(catalog.Diagnostics), 0)
	if _, err := catalog.Assets[0].Load(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "Decor/Barrel/Barrel.md2") {
		t.Errorf("got %v without the model", err)
	}
}

var looseClassic = files{"a/bat.dmd": dmdFile(4, 1), "a/bat.ded": batModels + batGame}

func TestClassicDefinitionsCutOffAnywhere(t *testing.T) {
	for form, text := range savedForms(batModels + batGame) {
		model := looseClassic.with(files{"a/bat.ded": text}).load(t, "a/bat.ded")
		wantEqual(t, form, slices.Equal(strings.Fields(clipNames(model)), []string{"BAT_FLY1", "BAT_DIE", "BAT_FLY2"}), true)
	}
	looseClassic.surviveCuts(t, "a", "a/bat.ded")
}

func FuzzClassicModels(f *testing.F) {
	f.Add(batModels + batGame)
	f.Add(strings.NewReplacer("key.md2", "bat.dmd", "df_specular", "df_spin df_worldtime").Replace(shinyKey))
	f.Fuzz(func(t *testing.T, text string) { looseClassic.with(files{"a/bat.ded": text}).survive(t, "a") })
}
