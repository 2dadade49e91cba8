package alloc

import (
	"runtime/debug"
	"testing"
)

func TestAListKeepsItsOrderAcrossPages(t *testing.T) {
	const count = 2*pageSize + 3
	var list List[int]
	for i := range count {
		list.Add(i)
	}
	all := list.Drain()
	if len(all) != count || list.Len() != 0 {
		t.Fatalf("it gave %d items, and kept %d", len(all), list.Len())
	}
	for i, item := range all {
		if item != i {
			t.Fatalf("item %d is %d", i, item)
		}
	}
}

// BenchmarkHugePages is the reason for Make. It fills 48 MiB that the process does not hold yet, as a load does. The
// advice outlives the memory, so the plain side has to run first.
func BenchmarkHugePages(b *testing.B) {
	measure := func(allocate func(count int) []float32) func(*testing.B) {
		return func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				debug.FreeOSMemory()
				b.StartTimer()
				numbers := allocate(12 << 20)
				for i := range numbers {
					numbers[i] = 1
				}
			}
		}
	}
	b.Run("plain", measure(func(count int) []float32 { return make([]float32, count) }))
	b.Run("huge", measure(Make[float32]))
}
