package deform

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"plinth/scene"
)

func TestASpringsFirstSteps(t *testing.T) {
	flex, springs := scene.NewFlex(""), make([]spring, 1)
	want := map[int]float64{1: 0.03, 2: 0.087, 3: 0.1674, 4: 0.26715, 5: 0.381903, 18: 1.518226}
	for step := 1; step < 400; step++ {
		paramsOf(&flex).step(springs, []mgl64.Vec3{{1}}, 1)
		x := springs[0].position[0]
		if known, listed := want[step]; listed && math.Abs(x-known) > 1e-6 || x > 1.518227 || step >= 115 && math.Abs(x-1) > 0.01 || step == 114 && math.Abs(x-1) <= 0.01 {
			t.Errorf("after step %d it is at %v", step, x)
		}
	}
}

// BenchmarkFlexStep gives every point a spring of its own.
func BenchmarkFlexStep(b *testing.B) {
	for _, points := range []int{10_000, 30_000, 100_000} {
		b.Run(fmt.Sprint(points), func(b *testing.B) {
			flex, springs, goals := scene.NewFlex(""), make([]spring, points), make([]mgl64.Vec3, points)
			flex.Sway = 0 // they never come to rest
			random := rand.New(rand.NewPCG(1, 1))
			for i := range goals {
				goals[i] = mgl64.Vec3{random.Float64(), random.Float64(), random.Float64()}
			}
			for b.Loop() {
				paramsOf(&flex).step(springs, goals, 1)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*points), "ns/point")
		})
	}
}
