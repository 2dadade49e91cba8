//go:build linux

package window

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"plinth/assets"
)

func TestASmallWindowKeepsItsPictureAndItsTools(t *testing.T) {
	d := newDesk(t).launch("--size", "1024x640", "--time", "0.1")
	d.click("tab Setup")
	d.press("ctrl+f")
	d.click("row head")
	d.click("deform")
	d.point("smooth", 0.5)
	if s := d.now(); s.Landmarks["picture"].Dx() < 400 || !s.Landmarks["deform"].In(s.Landmarks["picture"]) {
		t.Errorf("the picture is at %v, and the button that closes the deformers at %v", s.Landmarks["picture"], s.Landmarks["deform"])
	}
	d.click("deform")
	d.point("tab Inspector", 0.5)
}

func TestManyStatesAreTriggeredFromAList(t *testing.T) {
	d, states := newDesk(t), ""
	for i := range 76 {
		states += fmt.Sprintf("state NUMBER_%d { }\n", i)
	}
	d.must(os.CopyFS(d.home, assets.Demo))
	model := filepath.Join(assets.DemoFolder, "org.plinth.demo.pack", "pip.md5mesh")
	d.write(model+".dei", []byte("asset model.thing.pip { animation {\n"+states+"state LAST { sequence death { } } } }"))
	d.launch(filepath.Join(d.home, model))
	d.click("Trigger…")
	d.xdotool("type", "last")
	d.click("choice LAST")
	d.await("its clip", func(s snapshot) bool { return playing(s) == "death" })
}
