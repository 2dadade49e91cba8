//go:build linux

package window

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"plinth/scene"
)

// Each of these tests takes the steps of one page of docs/guides, and with -pictures takes its pictures.

func TestGuideToInspecting(t *testing.T) {
	d := newReader(t)
	d.open(d.lamp("lamp.dmf"))
	d.awaitWorkspace("Inspect")
	d.awaitLandmarks("fact Format: DMF")
	d.press("w")
	d.click("overlays")
	d.click("item Collision shapes")
	d.press("Escape")
	d.click("row Shade")
	d.awaitSelected("Shade")
	d.picture("inspect-mesh")
	for key, count := range map[string]int{"slash": 7, "h": 1} { // of the lamp's eight meshes
		d.press(key)
		d.awaitHiddenMeshes(count)
		d.press(key)
		d.awaitHiddenMeshes(0)
	}

	d.press("w")
	d.click("overlays")
	d.click("item Collision shapes")
	d.press("Escape")
	d.press("b")
	rest := d.now().Inspection.Tips[3]
	d.press("ctrl+f")
	d.xdotool("type", "arm")
	d.click("row upper arm")
	d.point("gizmo", 0.995)
	d.pull(image.Pt(-2, -12), image.Pt(-3, -12))
	d.await("the lamp's head to follow", func(s snapshot) bool { return s.Inspection.Tips[3].Sub(rest).Len() > 0.05 })
	d.picture("inspect-pose")
	d.click("heat map")
	d.await("the weights", func(s snapshot) bool { return s.View.Shading == scene.WeightShading })
	d.click("menu Select")
	d.click("item Reset the pose")
	d.await("the rest pose", func(s snapshot) bool { return s.Inspection.Tips[3].Sub(rest).Len() < 1e-5 })

	d.drop(d.copyOfDemoPack("models"))
	d.awaitAsset("model.thing.pip")
	d.press("F7")
	d.pauseAt(0)
	d.press("b")
	d.click("shading")
	d.click("item UV checker")
	d.press("u")
	d.awaitLandmarks("sheet")
	d.picture("inspect-uvs")
}

func TestGuideToFinding(t *testing.T) {
	d := newReader(t)
	d.size = image.Pt(1040, 650) // which three rows of eight fill
	d.open()
	d.press("ctrl+w")
	d.awaitLandmarks("start page")

	d.click("start Open a folder…")
	d.answerFileDialog(d.folderOfVariants())
	d.click("Open this folder")
	d.awaitWorkspace("Browse")
	d.tileMostly(orange)
	d.picture("find-folder")

	d.xdotool("type", "lamp red")
	d.awaitTiles("props/lamp_red.dmf")
	d.press("Return")
	d.awaitAsset("props/lamp_red.dmf")
	d.awaitWorkspace("Inspect")
	d.press("Next")
	d.awaitAsset("props/lamp_teal.dmf")
	d.press("F6")
	d.awaitWorkspace("Browse")
}

func TestGuideToStates(t *testing.T) {
	d := newReader(t)
	pack := d.copyOfDemoPack("models")
	d.open(pack)
	d.awaitWorkspace("Animate")
	d.pauseAt(0)
	d.click("reset")
	for _, trigger := range []struct {
		state   string
		seconds float64
	}{{"WALK", 0.6}, {"PAIN", 1.3}, {"ATTACK", 1.55}} {
		d.pauseAt(trigger.seconds)
		d.click("state " + trigger.state)
	}
	d.pauseAt(1.62)
	d.point("timeline", 0)
	d.xdotool("click", "--repeat", 4, "--delay", 50, 4) // the wheel zooms in
	d.awaitLane("PAIN", "ATTACK")
	d.picture("states-waiting")

	d.clickAt("priority ATTACK 0", 0.92)
	d.clickAt("priority ATTACK 0", 0.92)
	d.awaitLane("ATTACK", "")
	d.xdotool("key", "--repeat", 15, "--delay", 100, "Right")
	d.picture("states-priority")
	d.press("ctrl+s")
	d.awaitInFile(filepath.Join(pack, "Info.dei"), "sequence attack { priority = 4 ")
}

func TestGuideToSteering(t *testing.T) {
	d := newReader(t)
	model := filepath.Join(filepath.Dir(d.copyOfDemoPack("models")), "steerable_pip.md5mesh")
	d.forgetStates(model + ".dei")
	d.open(model)
	d.click("tab Blend space")
	d.click("Make a blend space")
	d.awaitPlaying("idle")
	for _, clip := range []string{"back", "left", "right"} {
		d.choose("Add a clip…", clip)
	}
	d.pauseAt(0.5)
	at := d.now().Landmarks
	middle := func(name string) image.Point { return at["point "+name].Min.Add(at["point "+name].Max).Div(2) }
	between := middle("walk").Add(middle("run")).Add(middle("right")).Div(3)
	d.xdotool("mousemove", between.X, between.Y)
	d.pull()
	d.pauseAt(2.2)
	d.picture("steer-blend")

	d.click("tab States")
	d.choose("Add a state…", "attack")
	d.choose("Add a state…", "death")
	d.click("sequence ATTACK 0")
	d.click("Upper body only")
	d.click("tab Graph")

	d.press("p")
	d.awaitLandmarks("play legend")
	d.drag("picture", 1, 470, -10) // to the side of the arm that punches
	d.xdotool("keydown", "w")
	d.awaitPlaying("walk")
	d.xdotool("keydown", "Shift_L")
	d.awaitPlaying("run")
	running := d.now().Time
	d.await("a few strides", func(s snapshot) bool { return s.Time > running+1 })
	d.xdotool("key", "1")
	attacked := d.await("the attack", func(s snapshot) bool { return playing(s) == "run attack" }).Time
	d.await("the punch", func(s snapshot) bool { return s.Time > attacked+0.35 })
	d.grab("steer-play")
	d.await("the end of the attack", func(s snapshot) bool { return playing(s) == "run" })
	d.xdotool("key", "2")
	d.awaitPlaying("death")
	d.xdotool("keyup", "w", "keyup", "Shift_L")
	d.press("r")
	d.awaitPlaying("idle")
	d.press("Escape")

	d.click("Runs…")
	d.point("run name", 0.5)
	d.xdotool("type", "duel")
	d.press("Return")
	d.press("ctrl+s")
	d.awaitInFile(model+".dei", "scenario duel")
}

func TestGuideToRetargeting(t *testing.T) {
	d := newReader(t)
	model := filepath.Join(filepath.Dir(d.copyOfDemoPack("models")), "steerable_pip.md5mesh")
	d.open(model)
	d.press("F7")
	d.click("menu Animation")
	d.click("item Add clips…")
	d.answerFileDialog(d.figure("walker.glb"))
	d.await("one of its clips", func(s snapshot) bool { return s.Clip == "walker|walk" })
	d.click("menu Animation")
	d.click("item Bone map")
	d.choose("joined clip", "limp")
	d.click("side by side")
	d.await("both characters", func(s snapshot) bool { return s.Files == 2 && !s.Loading })
	d.pauseAt(0)
	d.picture("retarget-map")

	d.click("side by side")
	d.click("menu Animation")
	d.click("item Analysis")
	d.click("foot foot.L")
	d.awaitSelected("foot.L")
	d.press("Escape")
	d.dragFrom(image.Pt(300, 120), image.Pt(-110, 20))
	d.picture("retarget-feet")
	d.press("ctrl+s")
	d.awaitInFile(model+".dei", "walker.glb")
}

func TestGuideToComparing(t *testing.T) {
	d := newReader(t)
	earlier, later := d.copyOfDemoPack("monday"), d.copyOfDemoPack("friday")
	d.rework(later)
	d.open(earlier)
	d.click("menu Models")
	d.click("item Compare with a later version…")
	d.answerFileDialog(later)
	d.awaitWorkspace("Compare")
	d.awaitLandmarks("change clip changed walk", "change state changed PAIN")
	d.pauseAt(0)
	d.picture("compare-sides")

	d.click("compare Wipe")
	d.awaitLandmarks("wipe")
	d.picture("compare-wipe")

	d.click("compare Side by side")
	d.click("change clip changed walk")
	d.awaitClips("walk walk")
	d.click("heat map")
	d.pauseAt(0)
	d.picture("compare-heat")
	d.click("Done")
	d.awaitGone("heat map")
}

func TestGuideToPresenting(t *testing.T) {
	d := newReader(t)
	d.open(d.copyOfDemoPack("models"))
	d.press("F10")
	d.click("tab Clips")
	d.click("clip walk")
	d.pauseAt(0)
	d.click("tab Output")
	d.click("environment")
	d.click("option Sunset")
	d.click("show environment")
	d.drag("picture", 1, 0, -36) // down to where the sky shows
	d.click("share preset")
	d.click("option 512 × 512, icon")
	d.click("share guide")
	d.awaitLandmarks("guide")
	d.picture("present-light")

	d.click("output Picture")
	d.export("pip-picture.png")
	d.click("output Animation")
	d.click("share as MP4")
	d.picture("present-share")
	d.enter("share until", "0.1")
	d.export("pip.mp4")
}

func (d *reader) awaitHiddenMeshes(count int) {
	d.Helper()
	d.await(fmt.Sprint(count, " hidden meshes"), func(s snapshot) bool { return strings.Count(fmt.Sprint(s.Inspection.Hidden), "true") == count })
}

// export confirms the Share dialog and the name that it suggests.
func (d *reader) export(name string) {
	d.Helper()
	d.click("Export…")
	d.click("Write")
	d.await(name, func(s snapshot) bool {
		written, _ := filepath.Glob(filepath.Join(d.home, "models", "*", name))
		beside, _ := filepath.Glob(filepath.Join(d.home, "models", name))
		return len(slices.Concat(written, beside)) == 1 && !s.shows("exporting")
	})
}

// forgetStates leaves a demo's sidecar with only its materials and deformers.
func (d *reader) forgetStates(sidecar string) {
	text, err := os.ReadFile(sidecar)
	d.must(err)
	looks, _, _ := strings.Cut(string(text), "    animation {")
	d.must(os.WriteFile(sidecar, []byte(looks+"}\n"), 0o644))
}
