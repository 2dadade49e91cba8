//go:build linux

package window

import (
	"image"
	"image/color"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"plinth/assets"
	"plinth/scene"
	"plinth/ui/internal/world"
)

// A company is what a snapshot tells of all the instances.
type company struct {
	Playing    string
	Stances    []world.Stance
	OwnLights  []bool
	Marked     []int // how many parts of each are outlined
	Comparison *world.Comparison
}

func companyOf(w *world.World) company {
	c := company{Comparison: w.Comparison}
	for _, in := range w.Instances {
		clip, name := in.Playback.Clip, "-"
		if clip == scene.None {
			clip = in.Playback.Run.RootClip()
		}
		if clip != scene.None {
			name = in.Model.ClipName(clip)
		}
		c.Playing = strings.TrimSpace(c.Playing + " " + name)
		c.Stances, c.OwnLights, c.Marked = append(c.Stances, in.Stance), append(c.OwnLights, in.Lighting != nil), append(c.Marked, len(in.Marks().Parts))
	}
	return c
}

func (d *desk) awaitClips(clips string) {
	d.Helper()
	d.await(clips, func(s snapshot) bool { return s.Company.Playing == clips && !s.Loading })
}

// copyOfDemoPack returns the path of the package.
func (d *desk) copyOfDemoPack(folder string) string {
	demo, err := fs.Sub(assets.Demo, assets.DemoFolder)
	d.must(err)
	d.must(os.CopyFS(filepath.Join(d.home, folder), demo))
	return filepath.Join(d.home, folder, "org.plinth.demo.pack")
}

func (d *desk) answerFileDialog(path string) {
	d.Helper()
	d.await("the file dialog", func(s snapshot) bool { return !s.Landmarks["path"].Empty() })
	d.settle()
	d.xdotool("type", path)
	d.press("Return")
}

func TestThreeModelsStandTogetherAndEachIsTriggered(t *testing.T) {
	d := newDesk(t)
	pack := d.copyOfDemoPack("copy")
	d.launch("--trigger", "WALK@0", "--samples", "0", "--quality", "draft")
	d.click("tab Library")
	d.point("asset rigged_lamp.dmf", 0.5)
	d.xdotool("click", 3)
	d.click("item Add to the view")
	d.awaitClips("walk -")

	d.xdotool("windowfocus", d.root, "keydown", "shift") // as when a file manager has the keyboard
	d.drop(pack, filepath.Join(pack, "pip.md5mesh"))
	d.await("the drop", func(s snapshot) bool { return len(s.Company.Stances) == 4 && !s.Loading })
	d.xdotool("keyup", "shift", "windowfocus", d.window())
	d.click("tab Clips")
	d.click("clip death")
	d.click("tab Models")
	d.click("model 3")
	d.click("state DEATH")
	d.awaitClips("walk - death death")

	d.press("space")
	before := d.now().Company.Stances
	d.drag("gizmo", 1, -40, 30)
	d.click("workspace Present")
	d.click("own lights")
	arranged := d.now().Company
	if arranged.Stances[2] == before[2] || arranged.Stances[3] != before[3] || !slices.Equal(arranged.OwnLights, []bool{false, false, true, false}) {
		t.Errorf("they stood at %v, and are now %+v", before, arranged)
	}

	d.click("menu Models")
	d.click("item Save the arrangement…")
	d.answerFileDialog(filepath.Join(d.home, "cellar"))
	d.click("workspace Animate")
	d.click("triggers All")
	d.click("state DEATH")
	d.awaitClips("death - death death")

	d.drop(filepath.Join(d.home, "cellar.plinth"))
	d.awaitClips("walk - death death")
	if now := d.now().Company; !slices.Equal(now.Stances, arranged.Stances) || !slices.Equal(now.OwnLights, arranged.OwnLights) {
		t.Errorf("%+v was saved, and %+v opens", arranged, now)
	}
}

func TestComparingFindsAMissingMeshAndAChangedClip(t *testing.T) {
	d := newDesk(t)
	later := d.copyOfDemoPack("later")
	for name, edit := range map[string][2]string{
		"Info.dei":         {`@1 \{[^}]*\}|, @1|flex antenna .*`, ""},
		"pip.md5mesh":      {`(?s)numMeshes 2(.*)\nmesh \{.*`, "numMeshes 1$1"},
		"pip_walk.md5anim": {`(frame \d+ \{\n.*\n\t)0 `, "${1}9 "}, // the hips, in every frame
	} {
		text, err := os.ReadFile(filepath.Join(later, name))
		d.must(err)
		d.must(os.WriteFile(filepath.Join(later, name), regexp.MustCompile(edit[0]).ReplaceAll(text, []byte(edit[1])), 0o644))
	}
	d.launch("--samples", "0", "--quality", "draft")
	d.click("menu Models")
	d.click("item Compare with a later version…")
	d.answerFileDialog(later)

	d.click("change mesh removed @1")
	d.await("the antenna's outline", func(s snapshot) bool { return slices.Equal(s.Company.Marked, []int{1, 0}) })
	d.click("change clip changed walk")
	d.awaitClips("walk walk")
	d.press("space")

	isHot := func(c color.RGBA) bool { return c.R > 90 && c.G < 30 && c.B < 30 }
	plain := d.share(isHot)
	d.click("heat map")
	if hot := d.share(isHot); hot < plain+0.02 {
		t.Errorf("%.3f of the picture is red, and %.3f with the heat map", plain, hot)
	}
	d.click("compare Wipe")
	d.drag("wipe", 1, 300, 0) // which leaves only the earlier version
	if now := d.now().Company.Comparison; now.Wipe < 0.8 || d.share(isHot) > plain+0.002 {
		t.Errorf("with %+v, %.3f of the picture is red", now, d.share(isHot))
	}
}

func TestTheLineOfAWipeBeginsBelowTheToolbar(t *testing.T) {
	d := newDesk(t)
	d.launch(d.figure("walker.glb"), "--with", d.figure("giant.glb"), "--compare", "wipe", "--quality", "draft")
	d.awaitLandmarks("wipe", "deform")
	d.settle()
	places := d.now().Landmarks
	middle, toolbarEnd := places["wipe"].Min.X+places["wipe"].Dx()/2, places["deform"].Max.Y
	lineBetween := func(top, bottom int) float64 {
		return d.shareIn(image.Rect(middle-2, top, middle+2, bottom), func(c color.RGBA) bool { return min(c.R, c.G, c.B) > 190 })
	}
	// The line is 2 of the 4 pixels across.
	beside, below := lineBetween(places["picture"].Min.Y, places["deform"].Min.Y), lineBetween(toolbarEnd+12, toolbarEnd+32)
	if beside > 0 || below < 0.5 || places["wipe"].Min.Y < toolbarEnd {
		t.Errorf("the line takes %v of the toolbar's margin and %v below, and is dragged at %v", beside, below, places["wipe"])
	}
}
