//go:build !noassimp

package format_test

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

// collada returns a file with one triangle, on the node n, whose translation is t and whose rotation about Z is r.
func collada(asset, animations, clips string) string {
	return `<?xml version="1.0" encoding="utf-8"?><COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset>` + asset + `</asset><library_geometries><geometry id="g"><mesh>` + colladaSource("p", "0 0 0 1 0 0 0 1 0", "X", "Y", "Z") + `
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry></library_geometries>
<library_animations>` + animations + `</library_animations><library_animation_clips>` + clips + `</library_animation_clips>
<library_visual_scenes><visual_scene id="s"><node id="n" name="n"><translate sid="t">0 0 0</translate><rotate sid="r">0 0 1 0</rotate>
<instance_geometry url="#g"/></node></visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>`
}

func colladaSource(id, numbers string, names ...string) string {
	count := len(strings.Fields(numbers))
	return fmt.Sprintf(`<source id="%s"><float_array id="%[1]s-a" count="%d">%s</float_array><technique_common><accessor source="#%[1]s-a" count="%[4]d" stride="%d">`+
		`<param name="%s" type="float"/></accessor></technique_common></source>`,
		id, count, numbers, count/len(names), len(names), strings.Join(names, `" type="float"/><param name="`))
}

func colladaAnimation(id, target, times, values string) string {
	return fmt.Sprintf(`<animation id="%s">%s%s<sampler id="%[1]s-s"><input semantic="INPUT" source="#%[1]s-t"/><input semantic="OUTPUT" source="#%[1]s-v"/></sampler>`+
		`<channel source="#%[1]s-s" target="n/%[4]s"/></animation>`, id, colladaSource(id+"-t", times, "TIME"), colladaSource(id+"-v", values, "X"), target)
}

var colladaWithClips = collada("",
	colladaAnimation("slide", "t.X", "0 2 4", "0 8 0")+colladaAnimation("unused", "t.Z", "0 1", "5 5")+
		`<animation id="both">`+colladaAnimation("rise", "t.Y", "0 4", "0 4")+colladaAnimation("spin", "r.ANGLE", "0 4", "0 120")+`</animation>`,
	`<animation_clip id="c0" name="out &amp; über" start="0" end="2"><instance_animation url="#slide"/></animation_clip>
	<animation_clip id="back" start="1" end="3.5"><instance_animation url="#slide"/></animation_clip>
	<animation_clip name="all" start="3"><instance_animation url="#slide"/><instance_animation url="#both"/></animation_clip>`)

func TestEachColladaClipHasItsNameRangeAndAnimations(t *testing.T) {
	forms := savedForms(colladaWithClips)
	zae := files{"a.dae": colladaWithClips, "manifest.xml": "<dae_root>./a.dae</dae_root>"}.zipped(t)
	for name, content := range (files{"a.dae": colladaWithClips, "marked.dae": forms["UTF-8 mark"], "a.zae": zae}) {
		model := files{name: content}.load(t, name)
		wantNoProblem(t, model)
		wantEqual(t, "clips", clipNames(model), "out & über back all")
		for i, duration := range []float64{2, 2.5, 1} {
			wantEqual(t, "duration", model.Clips[i].Duration, duration)
		}
		wantPoints(t, "a quarter of the way out", corners(t, model, "@0", 0.5)[:1], mgl32.Vec3{2, 0, 0})
		wantPoints(t, "a start between two keys", corners(t, model, "back", 0)[:1], mgl32.Vec3{4, 0, 0})
		wantPoints(t, "an end between two keys", corners(t, model, "back", 2.5)[:1], mgl32.Vec3{2, 0, 0})
		wantPoints(t, "moved and turned by 90 degrees", corners(t, model, "all", 0), mgl32.Vec3{4, 3, 0}, mgl32.Vec3{4, 4, 0}, mgl32.Vec3{3, 3, 0})
		wantEqual(t, "unread", fmt.Sprint(model.Unread), "[the animations that are in no clip]")
	}
}

func TestAColladaClipThatNamesNoAnimation(t *testing.T) {
	model := files{"a.dae": collada("", colladaAnimation("slide", "t.X", "0 4", "0 8"),
		`<animation_clip name="range" start="1" end="2"/><animation_clip name="lost" end="1"><instance_animation url="#gone"/></animation_clip>`)}.load(t, "a.dae")
	wantPoints(t, "a range of everything", corners(t, model, "range", 0.5)[:1], mgl32.Vec3{3, 0, 0})
	wantProblem(t, model.Diagnostics, "clip-unreadable", `"lost"`, "#gone")
}

func TestColladaKeepsItsNumbersAndStatesItsUnit(t *testing.T) {
	for asset, want := range map[string]float64{"": 1, `<unit meter="0.01"/>`: 0.01, `<unit meter="0.0254"/><up_axis>Z_UP</up_axis>`: 0.0254} {
		model := files{"a.dae": collada(asset, "", "")}.load(t, "a.dae")
		wantEqual(t, asset, model.MetresPerUnit, want)
		wantPoints(t, asset, corners(t, model, "", 0)[1:2], mgl32.Vec3{1, 0, 0})
	}
}

func TestARealColladaFileWithClips(t *testing.T) {
	data, err := os.ReadFile("/usr/share/assimp/models/Collada/library_animation_clips.dae")
	must(t, err)
	// Assimp 5.2 cannot read a number that follows a space after its tag.
	model := files{"a.dae": regexp.MustCompile(`>\s+`).ReplaceAllString(string(data), ">")}.load(t, "a.dae")
	wantEqual(t, "clips", clipNames(model), "bend turn")
	for i, duration := range []float64{14.0 / 24, 20.0 / 24} {
		if clip := model.Clips[i]; math.Abs(clip.Duration-duration) > 1e-6 || len(clip.Channels) == 0 {
			t.Errorf("%s lasts %g s with %d channels, want %g s", clip.Name, clip.Duration, len(clip.Channels), duration)
		}
	}
}
