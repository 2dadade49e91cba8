//go:build unix

package desktop

import (
	"os"
	"os/exec"
	"runtime"

	"golang.org/x/sys/unix"
)

// JoinTerminal has work to do only on Windows.
func JoinTerminal() {}

// Alert shows a message on the desktop, unless standard error is a terminal. The message outlives the program, so
// that no script waits for it.
func Alert(message string) {
	if _, err := unix.IoctlGetWinsize(unix.Stderr, unix.TIOCGWINSZ); err == nil {
		return
	}
	var commands [][]string
	if runtime.GOOS == "darwin" {
		commands = [][]string{appleScript(`display alert "Plinth" message (item 1 of argv) as critical`, message)}
	} else if os.Getenv("XDG_CURRENT_DESKTOP") != "" {
		commands = [][]string{
			{"zenity", "--error", "--title=Plinth", "--no-markup", "--width=480", "--text=" + message},
			{"kdialog", "--title=Plinth", "--error", message},
			{"notify-send", "--urgency=critical", "--icon=plinth", "Plinth", message},
			{"xmessage", "-center", message},
		}
	}
	for _, command := range commands {
		if exec.Command(command[0], command[1:]...).Start() == nil {
			return
		}
	}
}

// appleScript returns the command that runs a statement. Texts go as arguments, and so need no quoting.
func appleScript(statement string, arguments ...string) []string {
	return append([]string{"osascript", "-e", "on run argv", "-e", "activate", "-e", statement, "-e", "end run"}, arguments...)
}
