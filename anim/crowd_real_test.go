package anim_test

import (
	"testing"

	"plinth/anim"
)

// BenchmarkPoseCrowd poses 1,000 of KayKit's knight, of 41 joints, a frame at a time.
func BenchmarkPoseCrowd(b *testing.B) {
	knight := loadReal(b, "PLINTH_CORPUS", "gltf/KayKit-Knight/Knight.glb")
	for _, name := range []string{"1H_Melee_Attack_Chop", "Idle", "Running_A"} {
		b.Run(name, func(b *testing.B) {
			crowd, leader, clip := anim.NewCrowd(knight, 1000, 2), anim.NewPoser(knight), knight.FindClip(name)
			crowd.Pose(leader, clip, 0)
			b.ReportAllocs()
			for frame := 0; b.Loop(); frame++ {
				crowd.Pose(leader, clip, float64(frame)/60)
			}
		})
	}
}
