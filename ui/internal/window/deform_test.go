//go:build linux

package window

import (
	"image/color"
	"testing"

	"plinth/scene"
	"plinth/ui/internal/world"
)

type deformation struct {
	scene.Deformers
	Triangles int
	Shifted   float32 // along X
}

func deformationOf(s *world.Instance) deformation {
	d := deformation{Deformers: s.Setup.Deformers, Shifted: s.Pose().NodePlace(scene.None)[0]}
	for i := range s.Model.Meshes {
		d.Triangles += s.Model.Meshes[i].TriangleCount()
	}
	return d
}

func TestAPatchIsCutFlexedAndShakenByMouse(t *testing.T) {
	d := newDesk(t)
	d.launch(d.write("sheet.bpt", []byte("1\n1 1\n0 0 0\n2 0 0\n0 2 0\n2 2 0\n")), "--view", "front")
	d.await("8 divisions", func(s snapshot) bool { return s.Deformation.Triangles == 128 })
	d.clickAt("divisions", 0.99)
	d.await("64 divisions", func(s snapshot) bool { return s.Deformation.Triangles == 2*64*64 })

	d.click("Add flex")
	d.click("place anchor 0 of patches")
	d.click("picture")
	d.await("the anchor in the middle", func(s snapshot) bool {
		flexes := s.Deformation.Flexes
		return len(flexes) == 1 && flexes[0].Anchors[0].Sub([3]float32{1, 1, 0}).Len() < 0.05
	})
	d.click("Heat map")
	if red := d.share(func(c color.RGBA) bool { return c.R > 150 && c.B < 30 }); red < 0.01 {
		t.Errorf("%v of the picture is in the colours of soft weights", red)
	}

	d.click("Shake")
	d.point("picture", 0.5)
	yaw := d.now().View.Camera.Yaw
	d.xdotool("mousedown", 1)
	d.settle()
	d.xdotool("mousemove_relative", "--", 80, 0)
	d.await("the model to follow", func(s snapshot) bool { return s.Deformation.Shifted > 0.2 && s.View.Camera.Yaw == yaw })
	d.xdotool("mouseup", 1)
	d.await("the model to go back", func(s snapshot) bool { return s.Deformation.Shifted == 0 })

	d.press("ctrl+z")
	d.await("the first anchor", func(s snapshot) bool { return s.Deformation.Flexes[0].Anchors[0] == [3]float32{1, 0, 0} })
}
