package anim

import (
	"math"
	"runtime"
	"testing"

	"plinth/scene"
)

func TestACrowdsPanicReachesTheCaller(t *testing.T) {
	model := chain(scene.Clip{Duration: 1})
	crowd := NewCrowd(model, 80, 1)
	defer func() {
		if _, raised := recover().(runtime.Error); !raised {
			t.Error("posing by a clip that the model lacks did not panic here")
		}
		if poses := crowd.Pose(NewPoser(model), 0, 0); len(poses) != 80 {
			t.Errorf("afterwards it gives %d poses", len(poses))
		}
	}()
	crowd.Pose(NewPoser(model), 1, 0)
}

func TestEveryCopyOfACrowdIsPosedAtItsOwnPhase(t *testing.T) {
	model := chain(scene.Clip{Duration: 1, Channels: []scene.Channel{move(0, scene.Linear, []float32{0, 1}, 0, 1)}})
	leader := NewPoser(model)
	for _, copies := range []int{0, 1, 16, 17, 100} {
		crowd := NewCrowd(model, copies, 0)
		if allocations := testing.AllocsPerRun(10, func() { crowd.Pose(leader, 0, 0.5) }); allocations > 0 {
			t.Errorf("%d copies allocate %v times", copies, allocations)
		}
		for i, pose := range crowd.Pose(leader, 0, 0.25) {
			if got, want := pose.NodePlace(0)[0], math.Mod(0.25+float64(i+1)*math.Phi, 1); math.Abs(float64(got)-want) > 1e-5 {
				t.Errorf("copy %d of %d has moved by %v, want %v", i, copies, got, want)
			}
		}
	}
}
