package format_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"plinth/format"
	"plinth/scene"
)

func TestPackagesReachOneAnother(t *testing.T) {
	library := func(name, keys string, skin string) files {
		return files{"Info": metadata + keys, "skin.png": skin}.under(name)
	}
	root := batPack(`material { @0 { diffuseMap = "/packs/org.lib/skin.png"  specularMap = "/packs/shared/skin.png"  emissiveMap = "/packs/org.far/skin.png" }
		@1 { diffuseMap = "/packs/org.old/skin.png"  specularMap = "/packs/org.gone/skin.png" } } }
		requires <"org.none org.old_1.0", org.absent> group {`).under("mods/org.ex.pack").
		with(library("mods/org.lib_1.9.pack", "", pixels(red))).with(library("mods/org.lib_1.10.pack", "", pixels(green))).
		with(library("mods/org.old_1.pack", "", pixels(blue))).with(library("mods/org.old_2.pack", "", pixels(red))).
		with(library("mods/org.x.pack", "alias: shared", pixels(blue))).with(library("elsewhere/org.far.pack", "", pixels(green))).write(t)
	_, catalog := assetIDs(t, filepath.Join(root, "mods/org.ex.pack"))
	_, far := assetIDs(t, filepath.Join(root, "elsewhere/org.far.pack"))
	model, err := catalog.Assets[0].Load(t.Context(), nil, far)
	must(t, err)
	wantMap(t, model.MaterialOf(0, 0), scene.DiffuseMap, green)  // the highest version
	wantMap(t, model.MaterialOf(0, 0), scene.SpecularMap, blue)  // by its alias
	wantMap(t, model.MaterialOf(0, 0), scene.EmissionMap, green) // open, though not a sibling
	wantMap(t, model.MaterialOf(1, 0), scene.DiffuseMap, blue)   // the version that is required
	wantProblem(t, model.Diagnostics, "package-missing", "line 8", "org.absent")
	wantProblem(t, model.Diagnostics, "package-missing", "line 7", "org.gone")
}

const definitions = `Header { Version = 6; } Include "x.ded"; #> State { ID = "FLY"; Tics = 99; } <#
Thing { ID = "BAT"; Spawn state = "FLY"; See state = "NULL"; Death state = "DIE"; Radius = 16; Height = 40; Spawn health = 7; }
Decoration { Light { Tics = 5; } }
State { ID = "FLY"; Tics = 4; Action = "A;{"; Next state = "FLY"; } # a comment
Copy State { ID = "DIE"; Next state = "NULL"; }
State Mods "FLY" { Tics = 6; }
`

func TestGameDefinitions(t *testing.T) {
	root := batPack("animation { state FLY {} state S_DIE {} } } defsPath = defs group {").with(files{"defs/a.ded": `State Mods "DIE" { Tics = -1; }`}).under("org.ex.pack").
		with(files{"game.pk3": files{"defs/objects.ded": definitions, "defs/variant/objects.ded": `State Mods "FLY" { Tics = 1; }`}.zipped(t)}).write(t)
	catalog, err := format.Open(t.Context(), filepath.Join(root, "org.ex.pack"), format.Options{InstalledGames: []string{filepath.Join(root, "game.pk3")}})
	must(t, err)
	model, err := catalog.Assets[0].Load(t.Context(), nil)
	must(t, err)
	timing := model.Game.Timing
	wantEqual(t, "timing", fmt.Sprint(timing.States, timing.Entries, timing.Health, timing.Height, timing.Radius), "map[DIE:{-1 } FLY:{6 FLY}] [{Spawn FLY} {Death DIE}] 7 40 16")
	wantProblem(t, model.Diagnostics, "state-not-in-game", "S_DIE")
}

func TestAPackageCanDefineItsOwnThing(t *testing.T) {
	root := files{"game.ded": `State { ID = "OTHER"; Tics = 2; }`}.write(t)
	for _, c := range []struct {
		own   string
		games []string
		want  string
	}{
		{definitions, []string{filepath.Join(root, "game.ded")}, "map[DIE:{4 } FLY:{6 FLY} OTHER:{2 }] 40"},
		{definitions, nil, "map[DIE:{4 } FLY:{6 FLY}] 40"},
		{`State { ID = "DIE"; Tics = 3; }`, nil, "none"}, // a change to a game that is not at hand
	} {
		name := batPack("animation { state FLY {} state DIE {} } } defsPath = defs group {").with(files{"defs/a.ded": c.own, "defs/x.ded": ""}).under("org.ex.pack").write(t)
		catalog, err := format.Open(t.Context(), name, format.Options{InstalledGames: c.games})
		must(t, err)
		model, err := catalog.Assets[0].Load(t.Context(), nil)
		must(t, err)
		got := "none"
		if timing := model.Game.Timing; timing != nil {
			got = fmt.Sprint(timing.States, timing.Height)
		}
		wantEqual(t, "timing", got, c.want)
		wantNoProblem(t, model)
	}
}

func TestANestedPackageOpenedAloneKeepsItsNameAndItsRelatives(t *testing.T) {
	inner := batPack(`material { @0 { diffuseMap = "/packs/org.ex.foes.bat/green.png"  specularMap = "/packs/org.ex/skin.png"  emissiveMap = "/packs/org.ex.art/skin.png" }
		@1 { diffuseMap = "/packs/org.ex.foes.imp/skin.png"  specularMap = "/packs/org.lib/skin.png" } }`)
	library := func(name, skin string) files { return files{"Info": metadata, "skin.png": skin}.under(name) }
	root := inner.under("org.ex_2.pack/foes.pack/bat.pack").with(files{"org.ex_2.pack/foes.pack/zipped/bat.pack": inner.zipped(t)}).
		with(library("org.ex_2.pack", pixels(red))).with(library("org.ex_2.pack/art.pack", pixels(blue))).
		with(library("org.ex_2.pack/foes.pack/imp.pack", pixels(red))).with(library("org.lib.pack", pixels(blue))).write(t)
	t.Chdir(filepath.Join(root, "org.ex_2.pack/foes.pack"))
	for _, name := range []string{"bat.pack", "bat.pack/Info.dei"} {
		model, err := loadAsset(t, name, "")
		must(t, err)
		wantEqual(t, "the identifier", model.Game.Package, "org.ex.foes.bat")
		wantNoProblem(t, model)
		wantMap(t, model.MaterialOf(0, 0), scene.SpecularMap, red)
		wantMap(t, model.MaterialOf(0, 0), scene.EmissionMap, blue)
	}
	model, err := loadAsset(t, "zipped/bat.pack", "")
	must(t, err)
	wantEqual(t, "the identifier past a plain folder", model.Game.Package, "bat")
}

func TestOnlyTheAssetOnViewIsDecoded(t *testing.T) {
	pack := batPack("} asset model.thing.other { path = gone.md5mesh  material { @0 { diffuseMap = bad.png } }").with(files{"bad.png": "junk"})
	wantNoProblem(t, pack.loadPack(t))
}

func TestScriptModulesAndInit(t *testing.T) {
	model := batPack("} importPath <modules> script { import Numbers } asset model.thing.bat { fov $= Numbers.wide").
		with(files{"modules/Numbers.ds": "wide = 80", "__init__.ds": "def onLoad(): title := 'Loaded ' + model.thing.bat.path + Text(model.thing.bat.fov)"}).loadPack(t)
	wantNoProblem(t, model)
	wantEqual(t, "title", model.Game.Title, "Loaded bat.md5mesh80")
}

func FuzzDefinitions(f *testing.F) {
	f.Add(definitions)
	f.Fuzz(func(t *testing.T, text string) {
		batPack("animation { state FLY { sequence flap {} } }").under("a/org.ex.pack").with(files{"a/a.ded": text}).survive(t, "a")
	})
}
