//go:build linux

package window

import (
	"fmt"
	"image/color"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"plinth/assets"
)

// browsingTimes are the longest that a frame of the interface has taken to build while the browser was open, by the clock
// and in its thread's processor time. They leave out the first frame, which makes a second OpenGL context.
type browsingTimes struct {
	Frames             int
	Slowest, Costliest time.Duration
}

func threadTime() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now) // Linux has that clock
	return time.Duration(now.Nano())
}

func (t *browsingTimes) timeFrame() (end func(browsing bool)) {
	began, computed := time.Now(), threadTime()
	return func(browsing bool) {
		if !browsing {
			return
		}
		t.Frames++
		if t.Frames > 1 {
			t.Slowest, t.Costliest = max(t.Slowest, time.Since(began)), max(t.Costliest, threadTime()-computed)
		}
	}
}

// named returns the rest of the names of the landmarks that begin with a word, in order.
func (s snapshot) named(word string) (names []string) {
	for name := range s.Landmarks {
		if rest, found := strings.CutPrefix(name, word+" "); found {
			names = append(names, rest)
		}
	}
	slices.Sort(names)
	return names
}

func (s snapshot) shows(landmark string) bool { return !s.Landmarks[landmark].Empty() }

func (d *desk) awaitTiles(want ...string) {
	d.Helper()
	d.await(fmt.Sprint("the tiles ", want), func(s snapshot) bool { return s.shows("browser") && slices.Equal(s.named("tile"), want) })
}

// pyramids writes a folder of small grey models, each of another height.
func (d *desk) pyramids(folder string, count int) string {
	folder = filepath.Join(d.home, folder)
	d.must(os.MkdirAll(folder, 0o755))
	for i := range count {
		text := fmt.Sprintf("v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv 0 %g 0\nf 1 2 3 4\nf 2 1 5\nf 3 2 5\nf 4 3 5\nf 1 4 5\n", 1+float64(i)/float64(count))
		d.must(os.WriteFile(filepath.Join(folder, fmt.Sprintf("p%04d.obj", i)), []byte(text), 0o644))
	}
	return folder
}

// collection is the demo among other models, one of them torn.
func (d *desk) collection() string {
	folder := filepath.Dir(d.pyramids("models/blocks", 12))
	demo, err := fs.Sub(assets.Demo, assets.DemoFolder)
	d.must(err)
	d.must(os.CopyFS(folder, demo))
	others, err := filepath.Glob(filepath.Join(folder, "steerable_*")) // the same robot again
	d.must(err)
	for _, name := range others {
		d.must(os.Remove(name))
	}
	d.must(os.WriteFile(filepath.Join(folder, "torn.glb"), []byte("glTF cut off"), 0o644))
	return folder
}

// tileMostly waits for the thumbnails in sight, and returns the asset whose has the most of some colours.
func (d *desk) tileMostly(wanted func(color.RGBA) bool) (asset string, share float64) {
	s := d.await("the thumbnails", func(s snapshot) bool {
		return s.shows("browser") && !slices.ContainsFunc(s.named("tile"), func(id string) bool { return !s.shows("thumbnail "+id) && !s.shows("error "+id) })
	})
	d.settle()
	for _, id := range s.named("thumbnail") {
		if own := d.shareIn(s.Landmarks["thumbnail "+id].Intersect(s.Landmarks["browser"]), wanted); own > share {
			asset, share = id, own
		}
	}
	return asset, share
}

func TestFindingTheRobotByItsPicture(t *testing.T) {
	d := newDesk(t)
	d.launch(d.collection())
	asset, share := d.tileMostly(orange)
	if asset != "model.thing.pip" || share < 0.02 || !slices.Equal(d.now().named("error"), []string{"torn.glb"}) {
		t.Fatalf("%s is the most orange, at %.3f, and %v have errors", asset, share, d.now().named("error"))
	}
	d.point("thumbnail "+asset, 0.5)
	d.xdotool("click", "--repeat", 2, "--delay", 60, 1)
	d.awaitWorkspace("Animate")
	d.click("tab Library")
	s := d.await("the robot, and the list to follow it", func(s snapshot) bool { return s.Asset == asset && s.shows("asset "+asset) })
	if len(s.Inspection.Selected) > 0 {
		t.Error("the second click has selected something")
	}
	d.wantShare("the robot's paint", 0.01, 0.2, orange)
	if kept, _ := filepath.Glob(filepath.Join(d.home, ".cache/plinth/thumbnails/*.json")); len(kept) < 14 {
		t.Errorf("the cache has %d files for 14 thumbnails", len(kept))
	}

	d.press("ctrl+b")
	d.click("heading models/blocks")
	d.awaitTiles("model.thing.pip", "rigged_lamp.dmf", "torn.glb")
	d.xdotool("type", "blocks 001")
	d.awaitTiles("blocks/p0001.obj", "blocks/p0010.obj", "blocks/p0011.obj")
	d.press("Right")
	d.press("Return")
	d.await("the second that was found", func(s snapshot) bool { return s.Asset == "blocks/p0010.obj" && !s.shows("browser") })

	d.click("tab Library")
	d.click("browse")
	d.press("Escape")
	d.click("group By package")
	d.click("heading In no package")
	d.awaitTiles("model.thing.pip")
	d.press("Escape")
	d.await("the model again", func(s snapshot) bool { return s.shows("picture") })
}

func TestTheBrowserStaysOutOfTheWay(t *testing.T) {
	d := newDesk(t)
	folder := d.pyramids("blocks", 12)
	d.launch(filepath.Join(folder, "p0003.obj"))
	d.press("Next")
	if s := d.await("the next file", func(s snapshot) bool { return s.Asset == "p0004.obj" }); s.shows("browser") {
		t.Error("one file has opened the browser")
	}
	if _, err := os.Stat(filepath.Join(d.home, ".cache/plinth")); err == nil {
		t.Error("thumbnails were made that nobody has asked for")
	}
	d.drop(folder)
	d.await("the browser", func(s snapshot) bool { return s.shows("browser") && !s.Loading })
	d.drop(d.lamp("lamp.dmf"))
	d.await("the dropped file", func(s snapshot) bool { return s.Asset == "lamp.dmf" && s.shows("picture") })

	other := newDesk(t).launch(folder, "--asset", "p0011.obj")
	other.click("tab Library")
	other.await("the asset that was named", func(s snapshot) bool { return s.shows("picture") && s.shows("asset p0011.obj") })
}

func TestThePaletteFindsAssetsClipsAndStates(t *testing.T) {
	d := newDesk(t).launch()
	d.command("state death")
	d.await("the state", func(s snapshot) bool { return len(s.Lanes) > 0 && s.Lanes[0].Playing.State == "DEATH" })
	d.command("clip death")
	d.await("the clip", func(s snapshot) bool { return s.Clip == "death" })
	d.command("rigged_lamp")
	d.awaitAsset("rigged_lamp.dmf")
}

func TestClipsAreSearchedAndPreviewed(t *testing.T) {
	d := newDesk(t)
	d.launch(filepath.Join(d.collection(), "org.plinth.demo.pack", "pip.md5mesh"))
	d.click("clip search")
	d.xdotool("type", "DEA")
	d.await("one clip", func(s snapshot) bool { return s.shows("clip death") && !s.shows("clip walk") })
	playing := d.now().Clip
	d.point("clip death", 0.5)
	d.await("the preview", func(s snapshot) bool { return s.shows("preview") })
	first := d.shareOf("preview", orange)
	d.await("the robot to move in it", func(s snapshot) bool {
		now := d.shareIn(s.Landmarks["preview"], orange)
		return now > 0.005 && now != first
	})
	if d.now().Clip != playing {
		t.Error("the preview has changed what plays")
	}
	d.wantShare("the robot on view", 0.01, 0.2, orange)
}

func TestFindingTheFoxInTheCorpus(t *testing.T) {
	corpus := os.Getenv("PLINTH_CORPUS")
	if corpus == "" {
		t.Skip("it needs real models in the folder that PLINTH_CORPUS names")
	}
	d := newDesk(t).launch(corpus)
	d.xdotool("type", "gltf/f")
	d.await("the search", func(s snapshot) bool { return len(s.named("tile")) < 6 })
	asset, _ := d.tileMostly(orange)
	if !strings.Contains(asset, "Fox") {
		t.Fatalf("%q is the most orange", asset)
	}
	d.click("tile " + asset)
	d.awaitAsset(asset)
}

// BenchmarkBrowsingFiveThousandModels drops a folder with nothing in the cache, and then scrolls through it. The work
// of a frame is all but rendering it: laying the browser out, asking for thumbnails and uploading them.
func BenchmarkBrowsingFiveThousandModels(b *testing.B) {
	var firstScreen, computed, slowest, costliest time.Duration
	tiles := 0
	for b.Loop() {
		d := newDesk(b)
		folder := d.pyramids("many", 5000)
		d.launch(d.lamp("lamp.dmf"))
		began, computedBefore := time.Now(), d.processorTime()
		d.drop(folder)
		s := d.await("the first screen", func(s snapshot) bool {
			return len(s.named("tile")) > 20 && len(s.named("thumbnail")) == len(s.named("tile"))
		})
		firstScreen, tiles = max(firstScreen, time.Since(began)), len(s.named("tile"))
		computed = max(computed, d.processorTime()-computedBefore)
		for !d.now().shows("tile p4999.obj") {
			d.xdotool("click", "--repeat", 20, "--delay", 10, 5)
		}
		slowest, costliest = max(slowest, d.now().Browsing.Slowest), max(costliest, d.now().Browsing.Costliest)
	}
	b.ReportMetric(firstScreen.Seconds(), "s-to-first-screen")
	b.ReportMetric(computed.Seconds(), "processor-s-to-first-screen")
	b.ReportMetric(float64(tiles), "tiles")
	b.ReportMetric(1000*slowest.Seconds(), "ms-slowest-frame")
	b.ReportMetric(1000*costliest.Seconds(), "processor-ms-slowest-frame")
}
