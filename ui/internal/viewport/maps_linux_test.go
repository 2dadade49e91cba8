package viewport

import (
	"flag"
	"image"
	"testing"
	"time"

	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/world"
)

var hero = flag.String("hero", "", "a model with large maps, such as make bench writes, for BenchmarkSharpening")

// BenchmarkSharpening opens a model as the window does, and then comes so close that its maps are needed whole. It reports
// how long they take each time, and the longest that one frame waits for them.
func BenchmarkSharpening(b *testing.B) {
	if *hero == "" {
		b.Fatal("name a model with -hero")
	}
	v := started(b)
	sharpen := func(w *world.World, longest *time.Duration) time.Duration {
		began := time.Now()
		_, err := v.Preview(w, image.Pt(1280, 720), 0, scene.DraftQuality)
		must(b, err)
		for pending := true; pending; pending, _ = v.Sharpening() {
			v.Renderer.Finish()
			if _, uploading := v.Sharpening(); !uploading {
				time.Sleep(5 * time.Millisecond)
			}
			stepBegan := time.Now()
			_, err := v.Sharpen()
			must(b, err)
			v.Renderer.Finish()
			*longest = max(*longest, time.Since(stepBegan))
		}
		return time.Since(began)
	}
	var first, closer, longestFirst, longestCloser time.Duration
	for b.Loop() {
		a := app.New(app.Config{Prepare: v.Prepare})
		must(b, a.Do(app.Open{Paths: []string{*hero}}))
		must(b, a.Wait(b.Context()))
		first += sharpen(a.World, &longestFirst)
		a.World.View.Camera.Distance /= 4
		closer += sharpen(a.World, &longestCloser)
		a.Close()
		v.ReleaseUnused()
	}
	b.ReportMetric(first.Seconds()/float64(b.N), "s-to-sharp")
	b.ReportMetric(closer.Seconds()/float64(b.N), "s-to-sharp-closer")
	b.ReportMetric(longestFirst.Seconds()*1000, "ms-longest-wait")
	b.ReportMetric(longestCloser.Seconds()*1000, "ms-longest-wait-closer")
}
