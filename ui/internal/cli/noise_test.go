package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func wantCount(t *testing.T, text, piece string, want int) {
	t.Helper()
	if got := strings.Count(text, piece); got != want {
		t.Errorf("%q is there %d times, want %d, in\n%s", piece, got, want, text)
	}
}

const threeMeshes = "v 0 0 0\nv 1 0 0\nv 0 1 0\no a\nf 1 2 3\no b\nf 1 2 3\no c\nf 1 2 3"

func TestCheckGroupsRepeatsAndIgnoresACode(t *testing.T) {
	pack := squarePack(t, "model.thing.a", `render { pass one { meshes <a> shader = gone } pass two { meshes <b>
		shader = gone } }`, map[string]string{"square.obj": threeMeshes})
	text := succeed(t, "check", pack, "--ignore", "diffuse-absent")
	wantCount(t, text, "[shader-missing]", 1)
	wantCount(t, text, "\n  also ", 1)
	wantCount(t, text, `"c" is in no pass`, 1)
	wantCount(t, succeed(t, "check", pack, "--strict", "--ignore", "shader-missing,mesh-undrawn", "--ignore", "diffuse-absent"), "warning", 0)

	maps := squarePack(t, "model.thing.a", "", map[string]string{"square.obj": threeMeshes})
	wantCount(t, succeed(t, "check", maps, "--json"), "engine-map-absent", 1)
}

func TestAMeshThatAnotherAssetDrawsIsNotUndrawn(t *testing.T) {
	pack := squarePack(t, "model.thing.a", `render { pass one { meshes <a> } } }
		asset model.thing.b { path = square.obj  render { pass one { meshes <b> } }`, map[string]string{"square.obj": threeMeshes})
	text := succeed(t, "check", pack)
	wantCount(t, text, "is in no pass", 1)
	wantCount(t, text, `"c" is in no pass`, 1)
}

func TestCheckPassesOverTheNegligible(t *testing.T) {
	check := func(sound int, faulty string) string {
		name := filepath.Join(t.TempDir(), "a.obj")
		vertices := "v 0 0 0\nv 100 0 0\nv 0 100 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\n"
		must(t, os.WriteFile(name, []byte(vertices+strings.Repeat("f 1//1 2//1 3//1\n", sound)+faulty), 0o644))
		return succeed(t, "check", name)
	}
	wantCount(t, check(3, "f 1//1 4//1 2//1"), "1 of its 4 triangles (25%)", 1)
	wantCount(t, check(200, "f 1//1 4//1 2//1"), "no area", 0)
	wantCount(t, check(4, "f 1//1 3//1 2//1"), "20% of its area", 1)
	wantCount(t, check(4, "f 1//1 5//1 4//1"), "faces-flipped", 0)
}
