package format_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/format"
)

// These files are long enough to be read in several pieces.

func TestLargeFilesHoldEveryCorner(t *testing.T) {
	hills := newTerrain(20000)
	var want []mgl32.Vec3
	for _, triangle := range hills.triangles {
		want = append(want, hills.positions[triangle[0]], hills.positions[triangle[1]], hills.positions[triangle[2]])
	}
	full := hills.obj(fullFaceVertex)
	all := files{
		"a.glb": hills.glb(1, 0), "binary.stl": hills.binarySTL(), "text.stl": hills.textSTL(), "bare.obj": hills.obj(bareFaceVertex),
		"continued.obj": hills.obj(" \\\r\n%d"), "comments.obj": strings.ReplaceAll(full, "\n", " # é\n"),
	}
	for form, text := range savedForms(full) {
		all[form+".obj"] = text
	}
	for name, content := range all {
		model := files{name: content}.load(t, name)
		got := corners(t, model, "", 0)
		wantEqual(t, name, fmt.Sprint(len(got), len(model.Meshes[0].Positions)), fmt.Sprint(len(want), len(hills.positions)))
		for i := range min(len(got), len(want)) {
			if got[i].Sub(want[i]).Len() > 2e-6 {
				t.Fatalf("%s: corner %d is %v, want %v", name, i, got[i], want[i])
			}
		}
	}
}

func TestAFaultFarIntoAFileNamesItsLine(t *testing.T) {
	text := strings.Repeat("v 0 0 0\n", 100_000) + strings.Repeat("f 1 -2 \\\n 3\n", 50_000) + "f 1 2 100001\n"
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		files{"a.obj": strings.ReplaceAll(text, "\n", ending)}.refuse(t, "a.obj", "line 200001: a face uses vertex 100001 of 100000")
	}
}

func TestALargeLoadReportsProgressAndStopsWhenCancelled(t *testing.T) {
	hills := newTerrain(40000)
	for name, content := range map[string]string{
		"a.obj": hills.obj(fullFaceVertex), "binary.stl": hills.binarySTL(), "text.stl": hills.textSTL(), "a.dmf": newTerrain(5000).dmf(),
		"a.md5mesh": hills.md5(), "a.md5anim": md5Animation(60, 1500), "a.bpt": bpt(10000), "a.glb": newTerrain(2).glb(300, 0),
	} {
		catalog, err := format.Open(t.Context(), filepath.Join(files{name: content}.write(t), name), format.Options{})
		must(t, err)
		ctx, cancel := context.WithCancel(t.Context())
		var afterwards atomic.Int64
		_, err = catalog.Assets[0].Load(ctx, func(_ string, done float64) {
			if ctx.Err() != nil {
				afterwards.Add(1)
			} else if done > 0.1 && done < 0.5 { // while it is being parsed
				cancel()
			}
		})
		cancel()
		if !errors.Is(err, context.Canceled) || afterwards.Load() > 0 {
			t.Errorf("%s: got %v, and %d more reports", name, err, afterwards.Load())
		}
	}
}
