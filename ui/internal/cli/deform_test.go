package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// arch is one quadratic patch, 2 by 1, that rises to 1 in its middle.
const arch = "1\n2 1\n0 0 0\n1 0 2\n2 0 0\n0 1 0\n1 1 2\n2 1 0\n"

func TestDivisionsAndTheirExport(t *testing.T) {
	patch := file(t, "arch.bpt", arch)
	wantKeys(t, infoOf(t, patch), map[string]string{"format": `"bpt"`, "triangles": "128", "vertices": "81", "bounds": `{"min":[0,0,0],"max":[2,1,1]}`})
	wantKeys(t, infoOf(t, patch, "--divisions", "1"), map[string]string{"triangles": "2", "area": "2"})
	for _, name := range []string{"arch.obj", "arch.glb", "arch.stl", "arch.dmf"} {
		out := filepath.Join(t.TempDir(), name)
		succeed(t, "convert", patch, out, "--divisions", "2")
		wantKeys(t, infoOf(t, out), map[string]string{"triangles": "8", "bounds": `{"min":[0,0,0],"max":[2,1,1]}`})
	}
	smooth := filepath.Join(t.TempDir(), "square.dmf")
	succeed(t, "convert", file(t, "a.dmf", strings.ReplaceAll(squareDMF, "<Triangle>", "<Triangle> NZ[0](-1) NZ[1](-1) NZ[2](-1)")), smooth, "--smooth", "--divisions", "3")
	wantKeys(t, infoOf(t, smooth), map[string]string{"triangles": "18"})
	for _, wrong := range [][]string{{"--divisions", "0"}, {"--divisions", "65"}, {"--shift", "1,2"}, {"--shift", "1,2,nan"}} {
		if result := plinth(t, append([]string{"info", patch}, wrong...)...); result.code != wrongUsage || !strings.Contains(result.stderr, wrong[0]) {
			t.Errorf("%q gives %+v", wrong, result)
		}
	}
}

func TestInfoAndABakedExportHaveTheSprings(t *testing.T) {
	ear := file(t, "ear.obj", "o ear\nv 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n")
	sidecar := func(keys string) {
		must(t, os.WriteFile(ear+".dei", []byte("asset model.thing.ear { path = \"ear.obj\"\n deform { flex ear { "+keys+" } } }"), 0o644))
	}
	// A force of 900 / 900 a step settles at 1 * (1 - 0.5) / 0.25.
	sidecar("meshes <ear>  strength = 25  sway = 50  wind <0, 0, 900>")
	wantKeys(t, infoOf(t, ear), map[string]string{"bounds": `{"min":[0,0,0],"max":[1,2,0]}`})
	wantKeys(t, infoOf(t, ear, "--time", "60"), map[string]string{"bounds": `{"min":[0,0,0],"max":[1,2,2]}`})
	wantKeys(t, infoOf(t, ear, "--time", "60", "--shift", "3,0,0@1"), map[string]string{"bounds": `{"min":[3,0,0],"max":[4,2,2]}`})
	baked := filepath.Join(t.TempDir(), "ear.stl")
	succeed(t, "convert", ear, baked, "--time", "60", "--shift", "0,0,0")
	wantKeys(t, infoOf(t, baked), map[string]string{"bounds": `{"min":[0,0,0],"max":[1,2,2]}`})

	sidecar("meshes <nose>")
	if warnings := infoOf(t, ear)["warnings"]; !strings.Contains(warnings, "flex-mesh") || !strings.Contains(warnings, "ear.obj.dei: line 2") {
		t.Errorf("got %s", warnings)
	}
	sidecar("meshes <nose>  sway = 200")
	if result := plinth(t, "check", ear); result.code != failure || !strings.Contains(result.stdout, `no mesh "nose"`) || !strings.Contains(result.stdout, "sway is 200") {
		t.Errorf("check gives %+v", result)
	}
}
