package format_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"plinth/format"
	"plinth/scene"
)

// Each reader's own fuzz target is beside its tests. These are for what lies around the readers.

const busySidecar = `front <1, 0, 0> up <0, 0, 1> hidden <@1>
attach lamp { path = bat.md5mesh  node = root  scale = 2 }
material { @0 { opacity = 0.5  diffuseUV = 0  heightMap = "bat.png" } }
deform { flex ears { meshes <@0>  flex = 1  strength = 3  sway = 7  gravity <0, -9.8, 0>  anchor <0, 1, 0>  weights = distance }
	spline tail { bones <root, arm> } }
animation { timeline glow { script at 0 { pass } } # kept
	state A { sequence flap { looping = True  blend = 0.2  speed = 1.5; timeline = glow }  next = B }
	state B inherits A { sequence @0 priority 2 { node: root
	} }
	movement { sequence flap { minSpeed $= 2 * 2 } } }`

func FuzzSidecar(f *testing.F) {
	f.Add(busySidecar)
	f.Fuzz(func(t *testing.T, body string) { sidecar(body).survive(t, "bat.md5mesh") })
}

func FuzzShaders(f *testing.F) {
	f.Add(`group ex { shader glow inherits model.skeletal.generic { defines $= {'A': 1}  textureMapping <diffuse>
		include.vertex <bat.md5mesh>  fragment = "void main() {}"  variable uGlow { value <1, 2> wrap <0, 1> } } }`)
	f.Fuzz(func(t *testing.T, text string) {
		batPack("render { shader = ex.glow }").with(files{"shaders.dei": text}).under("a.pack").survive(t, "a.pack")
	})
}

func FuzzArchive(f *testing.F) {
	f.Add(files{"a.stl": textSTL, "b/../c.obj": "v 0 0 0"}.zipped(f)[4:])
	f.Add(files{"a": "", "in.pack": files{"Info": "asset model.a { path = a.obj }", "a.obj": "v 0 0 0"}.zipped(f)}.zipped(f)[4:])
	f.Fuzz(func(t *testing.T, data string) { files{"a.zip": "PK\x03\x04" + data}.survive(t, "a.zip") })
}

func TestAnArchiveCutOffAnywhere(t *testing.T) {
	files{"a.pack": batPack("").zipped(t)}.surviveCuts(t, "a.pack", "a.pack")
}

func TestASidecarCutOffAnywhere(t *testing.T) {
	sidecar(busySidecar).surviveCuts(t, "bat.md5mesh", "bat.md5mesh.dei")
}

func FuzzGLB(f *testing.F) {
	f.Add(morphing().glb()[4:])
	f.Add(newTerrain(2).glb(2, 2)[4:])
	f.Fuzz(func(t *testing.T, data string) {
		if !strings.HasPrefix(data, "\x01\x00\x00\x00") { // that version is Assimp's
			files{"a.glb": "glTF" + data}.survive(t, "a.glb")
		}
	})
}

func FuzzQuakePlayer(f *testing.F) {
	f.Add(player["animation.cfg"], "s,skin.png\ntag_head,")
	f.Fuzz(func(t *testing.T, config, skin string) {
		player.with(files{"animation.cfg": config, "lower_default.skin": skin}).survive(t, "lower.md3")
	})
}

// loadFrom returns no model if the files do not open.
func loadFrom(t *testing.T, all files, name string) (*format.Asset, *scene.Model) {
	memory := fstest.MapFS{}
	for file, content := range all {
		memory[file] = &fstest.MapFile{Data: []byte(content)}
	}
	catalog, err := format.OpenFS(t.Context(), memory, name, format.Options{})
	if err != nil || len(catalog.Assets) == 0 {
		return nil, nil
	}
	model, _ := catalog.Assets[0].Load(t.Context(), nil)
	return catalog.Assets[0], model
}

// Whatever the file and the edits are, saving either refuses or writes what reopens as edited.
func FuzzSaving(f *testing.F) {
	for seed := range uint64(8) {
		f.Add(busySidecar, "a name", seed)
		f.Add(busyAsset, hostileName, seed)
	}
	f.Fuzz(func(t *testing.T, body, name string, seed uint64) {
		asset, model := loadFrom(t, batPack(body).under("a.pack"), "a.pack")
		if model == nil {
			return
		}
		before := model.Identified(&scene.Setup{})
		after, random := before.Clone(), rand.New(rand.NewPCG(seed, 1))
		for range 1 + seed%4 {
			randomEdit(random, &after)
		}
		if seed&4 != 0 && after.FindState(name) == scene.None {
			after.States = append(after.States, scene.State{Name: name, Sequences: []scene.Sequence{scene.NewSequence("flap")}})
		}
		change, err := asset.ChangeSetup(&before, &after)
		if err != nil {
			if strings.Contains(err.Error(), "a fault in Plinth") {
				t.Fatal(err)
			}
			return
		}
		if change.Archive == "" { // nothing has changed
			return
		}
		var copied strings.Builder
		must(t, change.WriteArchive(&copied))
		if _, reopened := loadFrom(t, files{"a.pack": copied.String()}, "a.pack"); reopened == nil || !reopened.Equal(&after) {
			t.Fatalf("the edits are lost in\n%s", change.Written)
		}
	})
}
