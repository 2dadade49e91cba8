package settings

import (
	"fmt"
	"testing"
)

// Users have files like this one.
const withSavedViews = `{"version": 1, "saved": {
"cameras": [{"name": "hero", "path": "/a.glb", "asset": "a.glb", "camera": {"Target": [1, 2, 3], "Yaw": 4, "Pitch": 5, "Roll": 6, "Distance": 7, "FieldOfView": 8}}],
"light_rigs": [{"name": "dusk", "lighting": {"Ambient": [0.5, 0, 0], "Lights": [{"On": true, "Intensity": 2}], "FollowCamera": true}},
{"name": "yard", "lighting": {}, "environment": {"panorama": "/yard.hdr", "rotation": 1, "background": true, "blur": 0.5, "tone_map": "agx", "exposure": -2, "bloom": 0.25}}]}}`

func TestSavedViewsAreRead(t *testing.T) {
	s, err := fileWith(t, withSavedViews).Load()
	if err != nil {
		t.Fatal(err)
	}
	c, rig := s.Saved.CamerasOf("/a.glb", "a.glb")[0].Camera, s.Saved.Rigs[0].Lighting
	got := fmt.Sprint(c.Target, c.Yaw, c.Pitch, c.Roll, c.Distance, c.FieldOfView, rig.Ambient, rig.Lights[0].Intensity, rig.FollowCamera)
	if want := "[1 2 3] 4 5 6 7 8 [0.5 0 0] 2 true"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := fmt.Sprint(s.Saved.Rigs[0].Environment, s.Saved.Rigs[1].Environment), "<nil> &{/yard.hdr 1 true 0.5 agx -2 0.25}"; got != want {
		t.Errorf("the environments are %s, want %s", got, want)
	}
}

func TestANameIsSavedOnceForEachAsset(t *testing.T) {
	var s Saved
	for _, camera := range []Camera{{Name: "hero", Path: "a"}, {Name: "hero", Path: "b"}, {Name: "wide", Path: "a"}, {Name: "hero", Path: "a"}} {
		s.SaveCamera(camera)
	}
	if got := s.CamerasOf("a", ""); len(s.Cameras) != 3 || len(got) != 2 || got[1].Name != "hero" {
		t.Errorf("got %+v", s.Cameras)
	}
	for i := range 201 {
		s.SaveRig(Rig{Name: fmt.Sprint(i)})
	}
	if len(s.Rigs) != 200 || s.Rigs[0].Name != "1" {
		t.Errorf("%d rigs are kept, from %s on", len(s.Rigs), s.Rigs[0].Name)
	}
}
