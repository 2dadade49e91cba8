package desktop

import (
	"strings"
	"testing"
)

// The expected line follows the Desktop Entry Specification: quoting, then the escapes of a string, then "%%".
func TestAPathStaysOneArgumentInADesktopFile(t *testing.T) {
	const want = `Exec="/a %%f \\"\\$b\\` + "`" + `\\\\\nExec=c"`
	found := 0
	for name, content := range InstalledFiles("/a %f \"$b`\\\nExec=c") {
		for line := range strings.Lines(string(content)) {
			if !strings.HasPrefix(line, "Exec=") {
				continue
			}
			found++
			if !strings.HasPrefix(line, want+" ") {
				t.Errorf("%s has %q, want %q", name, line, want)
			}
		}
	}
	if found != 2 {
		t.Errorf("there are %d commands, want the launcher's and the thumbnailer's", found)
	}
}
