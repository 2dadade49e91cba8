//go:build linux

package window

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image/color"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"plinth/assets"
)

func (d *desk) write(name string, content []byte) string {
	name = filepath.Join(d.home, name)
	d.must(os.MkdirAll(filepath.Dir(name), 0o755))
	d.must(os.WriteFile(name, content, 0o644))
	return name
}

func (d *desk) zip(name string, files fs.FS) string {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	d.must(writer.AddFS(files))
	d.must(writer.Close())
	return d.write(name, archive.Bytes())
}

func (d *desk) lamp(name string) string {
	content, err := assets.Demo.ReadFile("demo/rigged_lamp.dmf")
	d.must(err)
	return d.write(name, content)
}

func (d *desk) awaitAsset(id string) {
	d.Helper()
	d.await(id, func(s snapshot) bool { return s.Asset == id && !s.Loading })
}

// awaitLane waits until a sequence of one state plays, and one of another waits. With "", none does.
func (d *desk) awaitLane(playing, waiting string) {
	d.Helper()
	d.await(playing+" to play with "+waiting+" waiting", func(s snapshot) bool {
		if len(s.Lanes) != 1 || s.Lanes[0].Playing.State != playing {
			return false
		}
		w := s.Lanes[0].Waiting
		return w == nil && waiting == "" || w != nil && w.State == waiting
	})
}

func (d *desk) wantShare(what string, least, most float64, wanted func(color.RGBA) bool) {
	d.Helper()
	if share := d.share(wanted); share < least || share > most {
		d.Errorf("%s covers %.4f of the picture, want %g to %g", what, share, least, most)
	}
}

func teal(c color.RGBA) bool   { return c.R < 60 && c.G > 90 && c.G < 200 && c.B > 90 }
func orange(c color.RGBA) bool { return c.R > 150 && c.G > 60 && c.G < 150 && c.B < 70 }

// raiseOverDeath plays a walk and a death, and then raises the walk's priority until it wins.
func (d *desk) raiseOverDeath(walk, death string, clicks, sequences int) {
	d.click("state " + walk)
	d.awaitLane(walk, "")
	d.click("state " + death)
	d.awaitLane(death, "")
	d.click("state " + walk) // which also scrolls its sequences into view
	for sequence := range sequences {
		for range clicks {
			d.clickAt(fmt.Sprintf("priority %s %d", walk, sequence), 0.92)
		}
	}
	d.click("state " + death)
	d.awaitLane(walk, death)
}

func TestTheMainJobOnTheDemo(t *testing.T) {
	d := newDesk(t)
	d.launch(d.lamp("my lamp.dmf"))
	if title := d.title(); title != "my lamp.dmf - Plinth" {
		t.Errorf("the title is %q", title)
	}
	d.wantShare("the lamp", 0.02, 0.3, teal)
	if picture := d.now().Landmarks["picture"]; picture.Dx() < 1000 || picture.Dy() < 750 {
		t.Errorf("a still model gets only %v", picture)
	}

	pack, err := fs.Sub(assets.Demo, "demo/org.plinth.demo.pack")
	d.must(err)
	d.drop(d.zip("org.ex.pip é 100%.pack", pack))
	d.awaitAsset("model.thing.pip")
	d.awaitLane("STAND", "")
	d.wantShare("the robot's paint", 0.01, 0.2, orange)

	d.raiseOverDeath("WALK", "DEATH", 5, 1)
	d.click("looping WALK 0")
	d.awaitLane("DEATH", "") // the walk ends, and gives way
	d.drag("chance STAND 0", 1, 200, 0)
	d.click("reset")
	d.await("the certain first sequence", func(s snapshot) bool {
		return s.States[0].Sequences[0].Chance == 1 && s.Lanes[0].Playing.Clip == "look"
	})

	d.click("tab Library")
	d.click("asset my lamp.dmf")
	d.awaitAsset("my lamp.dmf")
}

func TestTheMainJobOnRealFiles(t *testing.T) {
	corpus := os.Getenv("PLINTH_CORPUS")
	if corpus == "" {
		t.Skip("it needs real models in the folder that PLINTH_CORPUS names")
	}
	d := newDesk(t).launch(filepath.Join(corpus, "dmf/Model_Barrel.dmf"))
	d.wantShare("wood", 0.05, 0.5, func(c color.RGBA) bool { return c.R > 50 && int(c.R) > 2*int(c.B) })
	d.drop(d.zip("pinky-spectre.pack", os.DirFS(filepath.Join(corpus, "pack/pinky-spectre.pack"))))
	d.awaitAsset("model.thing.sergeant")
	d.wantShare("pink skin", 0.03, 0.5, func(c color.RGBA) bool { return c.R > 90 && 2*int(c.R) > 3*int(c.G) && c.B > 30 })
	d.raiseOverDeath("SARG_RUN1", "SARG_DIE1", 1, 3)
}

func TestABadFileLeavesTheLastModelUp(t *testing.T) {
	d := newDesk(t).launch()
	d.awaitAsset("model.thing.pip")
	bad := d.write("bad.dmf", []byte("DMF1\n<Part> Name(cut"))
	d.drop(bad)
	s := d.await("the reason", func(s snapshot) bool { return !s.Landmarks["failure"].Empty() && !s.Loading })
	if !strings.Contains(s.Failures, "bad.dmf: line 2") || s.Asset != "model.thing.pip" || s.Files != 1 {
		t.Errorf("got %s, with %s on view among %d files", s.Failures, s.Asset, s.Files)
	}
	d.click("dismiss")
	d.wantShare("the robot's paint", 0.01, 0.2, orange)

	d.drop(bad, filepath.Dir(d.lamp("folder/first.dmf")), d.lamp("second.dmf"))
	d.await("the two good ones", func(s snapshot) bool {
		return s.Asset == "first.dmf" && s.Files == 3 && strings.Contains(s.Failures, "bad.dmf")
	})
}

func TestClipsCameraLightsAndKeys(t *testing.T) {
	d := newDesk(t).launch()
	d.click("tab Clips")
	d.click("clip death")
	d.clickAt("time", 0.5)
	d.await("the middle of the clip", func(s snapshot) bool { return s.Clip == "death" && !s.Playing && s.Time > 0.75 && s.Time < 0.85 })
	d.press("Home")
	d.press("Right")
	d.await("frame 1", func(s snapshot) bool { return s.Time == 1.0/30 })

	before := d.now().View.Camera
	d.drag("picture", 1, -100, 0)
	d.drag("picture", 2, 50, 0)
	d.xdotool("click", 4)
	d.await("the camera to orbit, pan and zoom", func(s snapshot) bool {
		after := s.View.Camera
		return after.Yaw > before.Yaw+35 && after.Yaw < before.Yaw+45 && after.Target != before.Target && after.Distance < before.Distance
	})
	d.press("3")
	d.await("the view from the right", func(s snapshot) bool { return s.View.Camera.Yaw == 90 })

	d.press("f")
	white := func(c color.RGBA) bool { return c.R > 200 && c.B > 150 && c.R > c.B+10 } // warmer than the toolbar's text
	d.wantShare("white paint in the light", 0.005, 0.3, white)
	d.click("workspace Present")
	d.clickAt("ambient", 0.01)
	for _, light := range []string{"Light 1", "Light 2", "Light 3", "Light 4"} {
		d.click(light)
	}
	d.wantShare("white paint in the dark", 0, 0, white)

	d.press("Tab")
	d.await("the whole window", func(s snapshot) bool { return s.Landmarks["picture"].Dx() == 1280 })
	d.press("F12")
	d.await("a saved picture", func(snapshot) bool {
		saved, _ := filepath.Glob(filepath.Join(d.home, "plinth-*.png"))
		return len(saved) == 1
	})
	d.press("ctrl+o")
	d.await("the dialog", func(s snapshot) bool { return !s.Landmarks["path"].Empty() })
	d.settle()
	d.xdotool("type", d.lamp("typed.dmf"))
	d.press("Return")
	d.awaitAsset("typed.dmf")

	d.xdotool("key", "ctrl+q")
	<-d.ended
	if !d.child.ProcessState.Success() {
		t.Errorf("it quit with %v", d.child.ProcessState)
	}
}

func TestADroppedAnimationJoinsTheModelOnView(t *testing.T) {
	d := newDesk(t).launch()
	content, err := assets.Demo.ReadFile("demo/org.plinth.demo.pack/pip_death.md5anim")
	d.must(err)
	d.drop(d.write("faint.md5anim", content))
	d.await("the new clip", func(s snapshot) bool { return s.Asset == "model.thing.pip" && s.Clip == "faint" && s.Files == 1 })
	d.click("tab Outliner")
	d.click("mesh @0")
	d.click("mesh @1")
	d.wantShare("a hidden mesh", 0, 0, orange)

	d.drop(d.lamp("模型 #1 100%.dmf"))
	d.await("the name in the title", func(snapshot) bool { return d.title() == "模型 #1 100%.dmf - Plinth" })
}

func TestPassesDamageAndDroppedDefinitions(t *testing.T) {
	d := newDesk(t).launch()
	d.click("tab Passes")
	d.drag("value body.uGlossiness", 1, -40, 0)
	d.click("pass body")
	d.await("the edits", func(s snapshot) bool { return !s.Passes[0].Enabled && s.Passes[0].Uniforms.Glossiness < 70 })
	d.click("Revert")
	d.await("the package's own", func(s snapshot) bool { return s.Passes[0].Enabled && s.Passes[0].Uniforms.Glossiness == 90 })
	d.click("tab Game")
	d.click("damage")
	d.await("less health", func(s snapshot) bool { return s.Health == 90 })

	d.drop(d.write("game.ded", []byte(`Thing { ID = "PIP"; Melee state = "ATTACK"; Height = 48; Radius = 20; }
		State { ID = "ATTACK"; Tics = 35; Next state = "WALK"; } State { ID = "WALK"; Tics = -1; }`)))
	d.click("entry Melee")
	d.awaitLane("WALK", "")
	d.wantShare("the cylinder", 0.001, 0.05, func(c color.RGBA) bool { return c.G > 150 && c.R < 110 && c.B < 150 })
}
