//go:build linux

package window

import (
	"fmt"
	"image/gif"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"plinth/anim"
	"plinth/assets"
	"plinth/scene"
)

// demoCopy returns the folder of the demo's package, on disk.
func (d *desk) demoCopy() string {
	demo, err := fs.Sub(assets.Demo, assets.DemoFolder)
	d.must(err)
	d.must(os.CopyFS(d.home, demo))
	return filepath.Join(d.home, "org.plinth.demo.pack")
}

// choose opens a list, and takes a name from it by typing.
func (d *desk) choose(button, name string) {
	d.Helper()
	d.click(button)
	d.await("the list", func(s snapshot) bool { return !s.Landmarks["search choices"].Empty() })
	d.settle()
	d.xdotool("type", name)
	d.click("choice " + name)
}

// enter types over a number or a name.
func (d *desk) enter(field, text string) {
	d.Helper()
	d.clickAt(field, 0.2)
	d.press("ctrl+a")
	d.xdotool("type", text)
	d.press("Return")
}

func playing(s snapshot) string {
	var clips []string
	for _, lane := range s.Lanes {
		clips = append(clips, lane.Playing.Clip)
		if lane.Waiting != nil {
			clips = append(clips, "("+lane.Waiting.Clip+")")
		}
	}
	return strings.Join(clips, " ")
}

func (d *desk) awaitPlaying(clips string) {
	d.Helper()
	d.await(clips, func(s snapshot) bool { return playing(s) == clips })
}

// seek clicks the timeline, which must show its first eight seconds.
func (d *desk) seek(seconds float64) {
	d.Helper()
	d.point("timeline", seconds/8)
	d.xdotool("mousemove_relative", "--", 0, 8-d.now().Landmarks["timeline"].Dy()/2, "click", 1)
	d.await("the time", func(s snapshot) bool { return !s.Playing && s.Time > seconds-0.05 && s.Time < seconds+0.05 })
}

func TestFromAPlainModelToSavedStatesAndAGIF(t *testing.T) {
	d := newDesk(t)
	model := filepath.Join(d.demoCopy(), "pip.md5mesh")
	d.launch(model)
	for _, clip := range []string{"idle", "walk", "attack", "death"} {
		d.choose("Add a state…", clip)
	}
	d.press("space")
	d.click("edit WALK")
	d.enter("state name", "RUN")
	d.click("Close")
	d.click("sequence ATTACK 0")
	d.choose("layer", "chest")
	d.enter("key Priority", "2")
	d.click("Close")
	d.click("edit DEATH")
	d.click("key Final")
	d.enter("priority DEATH 0", "9")
	d.enter("priority DEATH 0", "5")
	d.enter("fade DEATH 0", "0.3")
	d.click("looping IDLE 0")
	d.press("ctrl+z")

	d.click("reset")
	for i, seconds := range []float64{1, 2, 2.5} {
		d.press("space")
		d.press("Home")
		d.seek(seconds)
		d.press(fmt.Sprint("alt+", i+2))
	}
	d.press("Home")
	d.seek(2.3)
	d.awaitPlaying("walk attack")
	d.seek(3)
	d.awaitPlaying("death")
	d.drag("trigger RUN", 1, d.now().Landmarks["timeline"].Dx()*7/32, 0) // to 2.75 s, which is after the death
	d.awaitPlaying("death (walk)")
	d.press("Delete")
	d.awaitPlaying("death")

	if title := d.title(); title != "*pip.md5mesh - Plinth" {
		t.Errorf("with unsaved edits, the title is %q", title)
	}
	d.press("ctrl+g")
	d.enter("share until", "0.2")
	d.click("Export…")
	d.click("Write")
	name := filepath.Join(filepath.Dir(model), "pip.gif")
	d.await("the GIF", func(s snapshot) bool { return exists(name) && s.Landmarks["exporting"].Empty() })
	file, err := os.Open(name)
	d.must(err)
	defer func() { d.must(file.Close()) }()
	if got, err := gif.DecodeAll(file); err != nil || len(got.Image) != 5 || got.Config.Width != 640 {
		t.Errorf("the GIF is not five frames of 640 across: %v", err)
	}
	edited := d.await("the time from before the export", func(s snapshot) bool { return s.Time > 2.9 && playing(s) == "death" }).States

	d.press("ctrl+q")
	d.point("answer Save", 0.5)
	d.xdotool("click", 1)
	<-d.ended
	reopened := d.launch(model).now().States
	var got []string
	for _, state := range reopened {
		s := state.Sequences[0]
		got = append(got, fmt.Sprintf("%s %s p%d %g %v %s", state.Name, s.Clip, s.Priority, s.Blend, s.Looping, s.Node))
	}
	want := []string{"IDLE idle p1 0.15 true ", "RUN walk p1 0.15 true ", "ATTACK attack p2 0.15 false chest", "DEATH death p5 0.3 false "}
	if !slices.Equal(got, want) || !slices.EqualFunc(edited, reopened, scene.State.Equal) {
		t.Errorf("it reopened with %q", got)
	}
}

func TestMovementRangesAndACancelledExport(t *testing.T) {
	d := newDesk(t)
	pack := d.demoCopy()
	d.launch(pack)
	d.choose("Movement…", "idle")
	d.choose("Movement…", "walk")
	d.clickAt("pace", 0.9)
	d.await("the walk that the speed chose", func(s snapshot) bool {
		return slices.ContainsFunc(s.Lanes, func(l anim.Lane) bool { return l.Playing.State == "movement" && l.Playing.Clip == "walk" })
	})
	d.drag("timeline", 3, -100, 0)
	d.click("reverse")
	before := d.now().Time
	d.await("the range to come round", func(s snapshot) bool {
		wrapped := s.Time > before
		before = s.Time
		return wrapped && !s.Landmarks["range"].Empty()
	})

	d.press("ctrl+g")
	d.enter("share until", "130")
	d.click("Export…")
	d.click("Write")
	d.await("progress", func(s snapshot) bool { return !s.Landmarks["exporting"].Empty() })
	d.click("Cancel")
	d.await("the end of it", func(s snapshot) bool { return s.Landmarks["exporting"].Empty() && s.Playing })
	if exists(filepath.Join(d.home, "pip.gif")) {
		t.Error("the cancelled export left a file")
	}

	info := filepath.Join(pack, "Info.dei")
	text, err := os.ReadFile(info)
	d.must(err)
	d.must(os.WriteFile(info, []byte(strings.Replace(string(text), "state PAIN", "state OUCH", 1)), 0o644))
	d.await("the reload", func(s snapshot) bool {
		return !s.Landmarks["state OUCH"].Empty() && !s.Landmarks["state movement"].Empty()
	})
	d.press("ctrl+s")
	d.click("answer Save my edits")
	d.await("both changes in the file", func(snapshot) bool {
		text, _ := os.ReadFile(info)
		return strings.Contains(string(text), "state OUCH") && strings.Contains(string(text), "sequence walk { minSpeed = 2 }")
	})
}

func TestAFailedReloadIsToldWithNoInput(t *testing.T) {
	d := newDesk(t)
	pack := d.demoCopy()
	d.launch(pack)
	d.press("space")
	time.Sleep(2 * idleDelay) // until the window sleeps
	d.must(os.WriteFile(filepath.Join(pack, "Info.dei"), []byte("asset model.thing.pip {"), 0o644))
	d.await("the whole message", func(s snapshot) bool {
		return !s.Landmarks["dismiss"].Empty() && s.Landmarks["dismiss"].In(s.Landmarks["failure"])
	})
}

// BenchmarkReload times from saving a package's Info file to the first frame on screen that has the change.
func BenchmarkReload(b *testing.B) {
	corpus := os.Getenv("PLINTH_CORPUS")
	if corpus == "" {
		b.Skip("it needs real models in the folder that PLINTH_CORPUS names")
	}
	d := newDesk(b)
	pack := filepath.Join(d.home, "barrel.pack")
	d.must(os.CopyFS(pack, os.DirFS(filepath.Join(corpus, "pack/barrel.pack"))))
	text, err := os.ReadFile(filepath.Join(pack, "info.dei"))
	d.must(err)
	d.launch(pack)
	for round := 0; b.Loop(); round++ {
		name := fmt.Sprint("S", round)
		d.write("barrel.pack/info.dei", fmt.Appendf(text[:len(text):len(text)], "\nasset model.thing.barrel { animation { state %s {} } }\n", name))
		d.await(name, func(s snapshot) bool { return s.States[len(s.States)-1].Name == name })
	}
}
