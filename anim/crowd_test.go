package anim

import (
	"runtime"
	"testing"

	"plinth/scene"
)

func TestACrowdsPanicReachesTheCaller(t *testing.T) {
	model := chain(scene.Clip{Duration: 1})
	crowd := NewCrowd(model, 8, 1)
	defer func() {
		if _, raised := recover().(runtime.Error); !raised {
			t.Error("posing by a clip that the model lacks did not panic here")
		}
		if poses := crowd.Pose(NewPoser(model), 0, 0); len(poses) != 8 {
			t.Errorf("afterwards it gives %d poses", len(poses))
		}
	}()
	crowd.Pose(NewPoser(model), 1, 0)
}
