package ui

import (
	"runtime"
	"runtime/debug"
)

// delayFirstCollection lets the heap reach 32 MiB, and not 4, before it is first collected. Most commands end before
// that, and the collections on the way there take an eighth of their time.
func delayFirstCollection() {
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
