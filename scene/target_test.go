package scene

import (
	"reflect"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestATargetThatMovesFewVerticesBecomesSparse(t *testing.T) {
	dense := Target{Name: "blink", Positions: []mgl32.Vec3{1: {1, 2, 3}, 4: {}}, Normals: []mgl32.Vec3{3: {0, 1, 0}, 4: {}}}
	sparse := dense.Compact(5)
	want := Target{Name: "blink", Vertices: []uint32{1, 3}, Positions: []mgl32.Vec3{{1, 2, 3}, {}}, Normals: []mgl32.Vec3{{}, {0, 1, 0}}}
	if !reflect.DeepEqual(sparse, want) {
		t.Fatalf("got %v, want %v", sparse, want)
	}
	for v := range 5 {
		if position, normal := sparse.Offsets(v); position != dense.Positions[v] || normal != dense.Normals[v] {
			t.Errorf("vertex %d has the offsets %v and %v", v, position, normal)
		}
	}
	if back := sparse.Dense(5); !reflect.DeepEqual(back, dense) {
		t.Errorf("made dense again, it is %v", back)
	}
	if half := sparse.Compact(4); half.Sparse() || len(half.Positions) != 4 {
		t.Errorf("moving half of the vertices, it is %v", half)
	}
	still := Target{Name: "still", Positions: make([]mgl32.Vec3, 5)}
	if empty := still.Compact(5); !reflect.DeepEqual(empty, Target{Name: "still"}) {
		t.Errorf("moving none, it is %v", empty)
	}
}
