package format_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestOnlySomeFormatsStateAUnit(t *testing.T) {
	wantEqual(t, "glTF", files{"a.glb": morphing().glb()}.load(t, "a.glb").MetresPerUnit, 1)
	wantEqual(t, "STL", files{"a.stl": textSTL}.load(t, "a.stl").MetresPerUnit, 0)
}

func TestAnExportToGLBTellsWhenItsNumbersAreNotMetres(t *testing.T) {
	model := files{"a.stl": textSTL}.load(t, "a.stl")
	for _, c := range []struct {
		unit  float64
		scale float32
		want  string
	}{
		{0.01, 1, "is 0.01 m; --scale 0.01 makes them metres"},
		{0.01, 2, "is 0.005 m; --scale 0.01 makes them metres"},
		{0.01, 0.01, ""},
		{1, 24, ""},
		{0, 1, ""},
	} {
		model.MetresPerUnit, model.Orientation = c.unit, mgl32.Scale3D(c.scale, c.scale, c.scale)
		_, got, _ := strings.Cut(strings.Join(save(t, model, "a.glb").Losses, "\n"), "one unit of these numbers ")
		wantEqual(t, fmt.Sprint(c.unit, " times ", c.scale), got, c.want)
	}
}
