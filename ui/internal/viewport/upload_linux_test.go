package viewport

import (
	"fmt"
	"image"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"plinth/format"
	"plinth/scene"
	"plinth/ui/internal/app"
)

func threadTime(t testing.TB) time.Duration {
	var now unix.Timespec
	must(t, unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now))
	return time.Duration(now.Nano())
}

// BenchmarkUploadBetweenFrames opens a large model as the window does, and reports the longest that one frame's poll
// takes: by the clock, and in its thread's processor time. Drawing the new model comes after that.
func BenchmarkUploadBetweenFrames(b *testing.B) {
	for _, side := range []int{708, 1130, 2237} {
		b.Run(fmt.Sprintf("triangles=%.1fM", 2e-6*float64(side*side)), func(b *testing.B) {
			v, open := started(b), openGrid(b, side)
			var longest, longestInThread, firstFrame time.Duration
			for b.Loop() {
				a := app.New(app.Config{Options: format.Options{Thorough: true}, Interactive: true, Prepare: v.Prepare})
				must(b, a.Do(open))
				for a.Library.LoadCount() > 0 {
					time.Sleep(time.Millisecond)
					began, beganInThread := time.Now(), threadTime(b)
					a.Poll()
					longest, longestInThread = max(longest, time.Since(began)), max(longestInThread, threadTime(b)-beganInThread)
				}
				must(b, a.Wait(b.Context()))
				began := time.Now()
				_, err := v.DrawAtMost(a.World, image.Pt(1280, 720), 0, scene.DraftQuality)
				must(b, err)
				v.Renderer.Finish()
				firstFrame = max(firstFrame, time.Since(began))
				a.Close()
				v.ReleaseUnused()
			}
			b.ReportMetric(longest.Seconds()*1000, "ms-longest-wait")
			b.ReportMetric(longestInThread.Seconds()*1000, "cpu-ms-longest-wait")
			b.ReportMetric(firstFrame.Seconds()*1000, "ms-first-frame")
		})
	}
}
