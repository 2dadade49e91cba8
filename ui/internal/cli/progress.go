package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"
)

const (
	barWidth = 30
	// barDelay keeps the bar away from work that is over at once.
	barDelay = 300 * time.Millisecond
)

// A progressBar redraws one line of a terminal. Anywhere else it writes nothing.
type progressBar struct {
	terminal io.Writer
	label    string
	began    time.Time
	line     string
}

func newProgressBar(w io.Writer, label string) *progressBar {
	bar := &progressBar{terminal: io.Discard, label: printable(label), began: time.Now()}
	if file, isFile := w.(*os.File); isFile {
		if info, err := file.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
			bar.terminal = w
		}
	}
	return bar
}

func (b *progressBar) show(done float64) {
	line := fmt.Sprintf("%s [%-*s] %3.0f%%", b.label, barWidth, strings.Repeat("=", int(done*barWidth)), 100*done)
	if line != b.line && time.Since(b.began) > barDelay {
		b.line = line
		fmt.Fprint(b.terminal, "\r", line)
	}
}

func (b *progressBar) clear() {
	if b.line != "" {
		fmt.Fprintf(b.terminal, "\r%*s\r", len(b.line), "")
	}
}
