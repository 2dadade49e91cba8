//go:build linux

package window

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

func TestTheCrowdMenu(t *testing.T) {
	d := newDesk(t).launch()
	d.press("space")
	before := d.now().View.Camera.Distance
	for _, landmark := range []string{"menu Animation", "item Crowd", "item 9 copies"} {
		d.click(landmark)
	}
	d.await("a camera that takes in more", func(s snapshot) bool { return s.View.Camera.Distance > 1.5*before })
	d.wantShare("the robots' paint", 0.01, 0.2, orange)
}

// processorTime is how long the window's process has computed.
func (d *desk) processorTime() time.Duration {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", d.child.Process.Pid))
	d.must(err)
	var user, system time.Duration // in hundredths of a second
	_, err = fmt.Sscan(strings.Join(strings.Fields(string(status[bytes.LastIndexByte(status, ')')+1:]))[11:], " "), &user, &system)
	d.must(err)
	return (user + system) * 10 * time.Millisecond
}

// BenchmarkStillWindow reports the share of a core that a window takes while nothing happens.
func BenchmarkStillWindow(b *testing.B) {
	d := newDesk(b)
	d.launch(d.lamp("lamp.dmf"))
	d.awaitIdle()
	before := d.processorTime()
	for b.Loop() {
		time.Sleep(10 * time.Second)
	}
	b.ReportMetric(100*float64(d.processorTime()-before)/float64(b.Elapsed()), "%core")
}

// BenchmarkAnsweringWhileLoading drops an OBJ file of over 100 MB, and reports the longest wait for a frame until it has been read.
func BenchmarkAnsweringWhileLoading(b *testing.B) {
	const side = 1130
	var text []byte
	for i := range side * side {
		text = fmt.Appendf(text, "v %d.123456 %d.654321 0.%06d\n", i%side, i/side, i%9973)
	}
	for i := range side * (side - 1) {
		if i%side > 0 {
			text = fmt.Appendf(text, "f %d %d %d\nf %[3]d %[2]d %[4]d\n", i, i+1, i+side, i+side+1)
		}
	}
	var longest time.Duration
	for b.Loop() {
		d := newDesk(b)
		d.launch(d.lamp("lamp.dmf"))
		d.drop(d.write("large.obj", text))
		frame := d.await("progress", func(s snapshot) bool { return !s.Landmarks["loading"].Empty() })
		for frame.Asset != "large.obj" {
			began, last := time.Now(), frame.Frame
			frame = d.await("a frame", func(s snapshot) bool { return s.Frame > last })
			if frame.Asset != "large.obj" {
				longest = max(longest, time.Since(began))
			} else {
				b.ReportMetric(time.Since(began).Seconds(), "s-to-show")
			}
		}
	}
	b.ReportMetric(float64(len(text))/1e6, "MB")
	b.ReportMetric(longest.Seconds(), "s-between-frames")
}
