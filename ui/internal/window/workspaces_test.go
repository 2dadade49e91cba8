//go:build linux

package window

import (
	"image"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// quick spares the software renderer, in tests of the panels alone.
var quick = []string{"--samples", "0", "--quality", "draft"}

func (d *desk) launchQuick(arguments ...string) *desk {
	return d.launch(append(arguments, quick...)...)
}

func (d *desk) awaitWorkspace(name string) {
	d.Helper()
	d.await("the workspace "+name, func(s snapshot) bool { return s.shows("in workspace "+name) && !s.Loading })
}

// awaitTabs takes the titles of all the panels, in the alphabet's order.
func (d *desk) awaitTabs(titles string) {
	d.Helper()
	for deadline := 0; strings.Join(d.now().named("tab"), ", ") != titles; deadline++ {
		if deadline == 10 {
			d.Fatalf("the tabs are %q, and not %s", d.now().named("tab"), titles)
		}
		d.settle()
	}
}

const (
	demoInAnimate = "Blend space, Clips, Game, Graph, Inspector, Library, Outliner, Passes, Setup, States, Timeline"
	lampInInspect = "Inspector, Outliner, Setup"
)

func TestWhatIsOpenedChoosesTheWorkspace(t *testing.T) {
	d := newDesk(t)
	pack := d.copyOfDemoPack("demo")
	d.launchQuick(d.lamp("lamp.dmf"))
	d.awaitWorkspace("Inspect")
	d.awaitTabs(lampInInspect)

	d.drop(pack)
	d.awaitWorkspace("Animate")
	d.awaitTabs(demoInAnimate)
	d.awaitLandmarks("clip walk", "state WALK", "timeline")

	d.drop(d.pyramids("blocks", 3))
	d.awaitWorkspace("Browse")
	d.click("tile p0001.obj")
	d.awaitAsset("p0001.obj")
	d.awaitWorkspace("Inspect")

	d.command("compare later")
	d.answerFileDialog(filepath.Join(d.home, "blocks/p0002.obj"))
	d.awaitWorkspace("Compare")
	d.awaitLandmarks("compare Wipe")

	// The user's own choice outlasts opening a file.
	d.click("workspace Present")
	d.drop(pack)
	d.awaitAsset("model.thing.pip")
	d.awaitTabs("Clips, Lights, Output")
}

func TestEveryWayToAWorkspace(t *testing.T) {
	d := newDesk(t).launchQuick("--time", "0")
	d.press("F6")
	d.awaitWorkspace("Browse")
	d.press("F7") // though the browser's search has the keyboard
	d.awaitWorkspace("Inspect")
	d.awaitTabs("Clips, Inspector, Library, Outliner, Passes, Setup")
	d.command("workspace compare")
	d.awaitTabs("Clips, Inspector, Library, Models")
	d.awaitLandmarks("models Compare with a later version…")
	d.click("menu View")
	d.click("item Workspace")
	d.click("item Present")
	d.awaitTabs("Clips, Lights, Output")
	d.click("output Turntable")
	d.awaitLandmarks("share until")
	d.press("Escape")

	d.click("workspace Animate")
	d.click("tab Graph")
	d.press("Tab")
	d.awaitTabs("")
	d.press("F10")
	d.awaitTabs("Clips, Lights, Output")
	d.press("F8")
	d.awaitTabs(demoInAnimate)
	d.awaitLandmarks("node WALK", "clip walk") // each tab that was in front is again
}

func TestACommandBringsItsPanelIntoSight(t *testing.T) {
	d := newDesk(t)
	model := filepath.Join(d.demoCopy(), "pip.md5mesh")
	d.must(os.Remove(filepath.Join(filepath.Dir(model), "pip_diffuse.png")))
	d.launchQuick(model, "--time", "0")
	d.press("F10")
	d.press("ctrl+f")
	d.awaitWorkspace("Inspect")
	d.xdotool("type", "antenna")
	d.await("the search", func(s snapshot) bool {
		return s.shows("row antenna") && !s.shows("row hand.L") && !s.shows("row Meshes")
	})
	d.press("Return")

	d.command("add a state for each")
	d.awaitWorkspace("Animate")
	d.click("tab Setup")
	d.click("edit WALK")
	d.awaitLandmarks("state name")

	d.press("F10")
	d.click("problem count")
	d.awaitWorkspace("Inspect")
	d.await("the problems in front of the inspector", func(s snapshot) bool { return len(s.named("texture")) == 1 && !s.shows("state name") })

	// A tool opens where the user is, and stays there.
	d.press("Tab")
	d.press("u")
	d.awaitLandmarks("sheet", "tab Outliner")
	d.press("F10")
	d.awaitTabs("Clips, Lights, Output")
	d.press("F7")
	d.awaitLandmarks("sheet")
}

// places returns where the picture and some controls are.
func (d *desk) places(names ...string) map[string]image.Rectangle {
	d.Helper()
	d.awaitLandmarks(names...)
	d.settle()
	places, s := map[string]image.Rectangle{}, d.now()
	for _, name := range append([]string{"picture"}, names...) {
		places[name] = s.Landmarks[name]
	}
	return places
}

func TestPanelsStayWhereTheyAre(t *testing.T) {
	d := newDesk(t)
	d.launchQuick(filepath.Join(d.demoCopy(), "pip.md5mesh"), "--time", "0")
	watched := []string{"tab Clips", "tab Outliner", "tab Inspector", "tab States", "tab Timeline", "clip walk"}
	first := d.places(watched...)
	check := func(after string) {
		t.Helper()
		if now := d.places(watched...); !maps.Equal(now, first) {
			t.Errorf("after %s, the panels have gone from\n%v to\n%v", after, first, now)
		}
	}
	d.choose("Add a state…", "idle")
	d.awaitLandmarks("state IDLE")
	check("the first state")
	d.press("ctrl+z")

	d.press("ctrl+shift+o")
	d.answerFileDialog(d.lamp("lamp.dmf"))
	d.awaitAsset("lamp.dmf")
	d.awaitLandmarks("empty Clips", "empty States", "empty Timeline", "tab Models", "tab Library")
	for name, place := range d.places(watched[:5]...) {
		if name != "picture" && place != first[name] { // the picture has lost the strip that plays
			t.Errorf("with a still model added, %s has gone from %v to %v", name, first[name], place)
		}
	}
	d.press("ctrl+w")
	d.awaitAsset("pip.md5mesh")
	check("closing it")
}

func TestEachWorkspaceRemembersItsChangesUntilItIsReset(t *testing.T) {
	d := newDesk(t)
	lamp := d.lamp("lamp.dmf")
	d.launchQuick(lamp)
	usual := d.now().Landmarks["picture"]
	d.dragFrom(image.Pt(usual.Max.X+1, 200), image.Pt(-80, 0))
	narrow := usual
	narrow.Max.X -= 80
	d.awaitPictureAt(narrow)
	d.command("panels lights")
	d.awaitLandmarks("ambient")
	d.press("F10")
	d.awaitPictureAt(usual)
	d.command("panels output")
	d.awaitTabs("Lights")
	d.quit()

	d.launchQuick(lamp)
	d.awaitPictureAt(narrow)
	d.awaitTabs("Inspector, Lights, Outliner, Setup")
	d.command("reset layout")
	d.awaitPictureAt(usual)
	d.quit()

	d.launchQuick(lamp)
	d.awaitPictureAt(usual)
	d.awaitTabs(lampInInspect)
	d.press("F10")
	d.awaitTabs("Lights")
}

func TestATabThatIsDraggedOutStaysOutInItsWorkspaceAlone(t *testing.T) {
	d := newDesk(t)
	lamp := d.lamp("lamp.dmf")
	d.launchQuick(lamp)
	d.point("tab Inspector", 0.5)
	d.pull(image.Pt(-100, -100), image.Pt(-700, -100))
	floats := func(s snapshot) bool {
		return s.shows("tab Inspector") && s.Landmarks["tab Inspector"].In(s.Landmarks["picture"])
	}
	d.await("the inspector to float", floats)
	d.press("F9")
	d.await("it to be docked in another workspace", func(s snapshot) bool { return s.shows("tab Models") && s.shows("tab Inspector") && !floats(s) })
	d.quit()
	d.launchQuick(lamp).await("it to float again", floats)
}

// The first release wrote both files: one with the left column 60 pixels wider, and one after a resize to 200x150.
func TestStoredLayoutsOfVersion1(t *testing.T) {
	d := newDesk(t).launchQuick("--time", "0")
	usual := d.now().Landmarks["picture"]
	d.quit()
	restore := func(name string) {
		stored, err := os.ReadFile("testdata/" + name)
		d.must(err)
		d.write(settingsName, stored)
	}
	restore("settings-v1-squashed.json")
	d.launchQuick("--time", "0").awaitPictureAt(usual)
	d.quit()

	restore("settings-v1.json")
	for range 2 { // the second run reads what the first has written
		d.launchQuick("--time", "0")
		d.awaitTabs("Blend space, Clips, Game, Graph, Inspector, Library, Lights, Outliner, Passes, Setup, States, Timeline")
		// The file says where each window began. A first tab is within its padding of that.
		s := d.now()
		for name, corner := range map[string]image.Point{
			"picture": {291, 23}, "tab Library": {0, 23}, "tab Outliner": {0, 127}, "tab Inspector": {1002, 23}, "tab States": {0, 516}, "tab Timeline": {577, 516},
		} {
			if !s.Landmarks[name].Min.Sub(corner).In(image.Rect(0, 0, 10, 10)) {
				t.Errorf("%s is at %v, and was at %v", name, s.Landmarks[name], corner)
			}
		}
		d.click("tab Clips")
		d.await("the clips in the outliner's place", func(s snapshot) bool { return s.shows("clip walk") && !s.shows("search") })
		d.drop(d.lamp("lamp.dmf"))
		d.awaitWorkspace("Inspect")
		d.awaitPicture("one column", func(r image.Rectangle) bool { return r.Min.X == 0 && r.Max == image.Pt(1000, 800) })
		d.quit()
	}
	d.launchQuick("--time", "0").command("reset layout")
	d.quit()
	d.launchQuick("--time", "0").awaitPictureAt(usual)
}

// The first release wrote the file after the states were made 60 pixels higher and the lights were dragged out.
func TestAFloatingPanelOfVersion1(t *testing.T) {
	d := newDesk(t)
	stored, err := os.ReadFile("testdata/settings-v1-floating.json")
	d.must(err)
	d.write(settingsName, stored)
	lights := image.Rect(387, 108, 387+278, 108+431)
	s := d.launchQuick("--time", "0").now()
	if s.Landmarks["tab States"].Min.Y != 800-344 || s.Landmarks["tab Lights"].Min != lights.Min {
		t.Errorf("the states are at %v, and the lights at %v", s.Landmarks["tab States"], s.Landmarks["tab Lights"])
	}
	d.press("F7")
	d.await("the outliner in front, and the lights still afloat", func(s snapshot) bool {
		return s.shows("in workspace Inspect") && s.shows("row hips") && s.shows("Exposure") && s.Landmarks["Exposure"].In(lights)
	})
}

func TestTheStartPage(t *testing.T) {
	d := newDesk(t)
	d.launchQuick(d.lamp("a ## 100%.dmf"))
	d.press("ctrl+w")
	d.awaitLandmarks("start page", "recent a ## 100%.dmf")
	d.awaitTabs("")
	d.click("start Open…")
	d.answerFileDialog(d.lamp("gone.dmf"))
	d.awaitAsset("gone.dmf")
	d.quit()

	d.must(os.Remove(filepath.Join(d.home, "gone.dmf")))
	d.launch()
	d.click("recent gone.dmf")
	d.await("the reason above the page", func(s snapshot) bool {
		return strings.Contains(s.Failures, "gone.dmf") && s.shows("failure") && s.Landmarks["failure"].Max.Y <= s.Landmarks["start page"].Min.Y
	})
	d.click("recent a ## 100%.dmf")
	d.awaitAsset("a ## 100%.dmf")
	d.awaitTabs(lampInInspect)
	d.press("ctrl+w")
	d.click("start Open the demo")
	d.awaitWorkspace("Animate")
}

func TestADialogLeavesTheTabsAsTheyWere(t *testing.T) {
	d := newDesk(t)
	d.launchQuick(d.copyOfDemoPack("models"))
	d.press("F7")
	d.click("menu Animation")
	d.click("item Add clips…")
	d.click("Cancel")
	d.awaitGone("path")
	d.settle()
	if !d.now().shows("fact Format: MD5") {
		t.Error("the Inspector is no longer in front")
	}
}
