//go:build linux

package window

import (
	"fmt"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"plinth/scene"
)

// figure returns a copy of one of the files that cli's tests describe.
func (d *desk) figure(name string) string {
	data, err := os.ReadFile("../../testdata/" + name)
	d.must(err)
	return d.write(name, data)
}

func (d *desk) awaitLandmark(name string) {
	d.await(name, func(s snapshot) bool { return !s.Landmarks[name].Empty() })
}

func TestAFindingLeadsToItsMomentAndBone(t *testing.T) {
	d := newDesk(t)
	d.launch(d.figure("walker.glb"), "--clip", "limp", "--time", "0.3", "--quality", "draft")
	d.click("analyse")
	d.awaitLandmark("fact Ground speed: 0.6 m/s, in place")
	d.awaitLandmark("LeftFoot: slides 8.0 cm")
	d.click("foot LeftFoot")
	d.await("the end of the slide", func(s snapshot) bool {
		return math.Abs(s.Time-0.7) < 1e-3 && !s.Landmarks["fact Name: LeftFoot"].Empty()
	})
	if red := d.share(func(c color.RGBA) bool { return c.R > 200 && c.G < 120 && c.B < 120 }); red == 0 {
		t.Error("no footprint is red")
	}
	d.click("finding LeftForeArm")
	d.await("the seam", func(s snapshot) bool { return s.Time == 1 && !s.Landmarks["fact Name: LeftForeArm"].Empty() })

	d.click("menu Animation")
	d.click("item Curves")
	d.click("curve Rotation")
	d.await("the middle of the clip", func(s snapshot) bool { return math.Abs(s.Time-0.5) < 0.02 })
}

func TestABoneMapIsEditedBesideBothCharacters(t *testing.T) {
	d := newDesk(t)
	d.figure("walker.glb")
	d.write("giant.glb.dei", []byte(`asset model.thing.giant { animations <"walker.glb"> }`))
	giant := d.figure("giant.glb")
	d.launch(giant, "--quality", "draft")
	d.click("menu Animation")
	d.click("item Bone map")
	d.click("side by side")
	d.await("both characters", func(s snapshot) bool { return s.Files == 2 && !s.Loading })
	d.click("driver of spine_01")
	d.click("choice Hips")
	d.press("ctrl+s")
	d.await("the saved pair", func(snapshot) bool {
		saved, _ := os.ReadFile(giant + ".dei")
		return strings.Contains(string(saved), "bones <Hips, spine_01>")
	})

	d.await("the skeleton", func(s snapshot) bool { return s.View.Show&scene.Skeleton != 0 })
	d.click("side by side")
	d.await("the skeleton to go", func(s snapshot) bool { return s.View.Show&scene.Skeleton == 0 })
	d.click("side by side")
	d.await("the skeleton again", func(s snapshot) bool { return s.View.Show&scene.Skeleton != 0 && !s.Loading })
	d.quit()
	stored, err := os.ReadFile(filepath.Join(d.home, settingsName))
	d.must(err)
	if strings.Contains(string(stored), "skeleton") {
		t.Errorf("the skeleton has become a preference:\n%s", stored)
	}
}

func TestAddedClipsPlayShowAndAreSaved(t *testing.T) {
	// The library has more poses than the list has room for, and then a motion of one second.
	const clip = `{"name": "Root|%s", "samplers": [{"input": %d, "output": %d}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}`
	var clips []string
	for i := range 60 {
		clips = append(clips, fmt.Sprintf(clip, fmt.Sprint("pose ", i), 2, 3))
	}
	clips = append(clips, fmt.Sprintf(clip, "sway", 0, 1))
	d := newDesk(t)
	library := d.write("library.gltf", []byte(`{"asset": {"version": "2.0"}, "nodes": [{"name": "Hips"}], "animations": [`+strings.Join(clips, ",")+`],
		"accessors": [{"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "SCALAR"},
			{"bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 2, "type": "VEC3"},
			{"bufferView": 0, "componentType": 5126, "count": 1, "type": "SCALAR"}, {"bufferView": 0, "componentType": 5126, "count": 1, "type": "VEC3"}],
		"bufferViews": [{"buffer": 0, "byteLength": 36}],
		"buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}`))
	walker := d.figure("walker.glb")
	d.launch(walker, "--quality", "draft")
	d.click("Add…")
	d.answerFileDialog(library)
	d.awaitClips("Root|sway")
	d.press("space")
	d.awaitLandmark("clip Root|sway")
	d.press("ctrl+s")
	d.awaitInFile(walker+".dei", `animations <"library.gltf">`)
	d.choose("Add a state…", "sway")
	d.await("its state", func(s snapshot) bool { return len(s.States) == 1 && s.States[0].Sequences[0].Clip == "Root|sway" })
}

func TestMorphTargetsShowTheirOffsetsAndMix(t *testing.T) {
	// The target leaves the first of the node's two meshes alone, and doubles the second.
	d := newDesk(t)
	d.launch(d.write("morph.gltf", []byte(`{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
		"meshes": [{"extras": {"targetNames": ["grow"]}, "primitives": [
			{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}]}, {"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}]}]}],
		"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}, {"componentType": 5126, "count": 3, "type": "VEC3"}],
		"bufferViews": [{"buffer": 0, "byteLength": 36}],
		"buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}`)), "--view", "front", "--quality", "draft")
	lit := func(c color.RGBA) bool { return c.R > 130 }
	before := d.share(lit)
	d.clickAt("mix grow", 0.9)
	if after := d.share(lit); after < 1.2*before {
		t.Errorf("the triangle covered %v of the picture, and covers %v", before, after)
	}
	d.press("ctrl+f")
	d.xdotool("type", "grow")
	d.click("row grow")
	d.awaitLandmark("fact Max offset: 1, 1, 0")
}
