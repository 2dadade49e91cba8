//go:build unix

package desktop

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// Ask shows the dialog, and waits for the path. That is empty if the dialog is cancelled.
func (d Dialog) Ask(ctx context.Context) (string, error) {
	for _, arguments := range d.commands(runtime.GOOS, os.Getenv("XDG_CURRENT_DESKTOP")) {
		command := exec.CommandContext(ctx, arguments[0], arguments[1:]...)
		command.WaitDelay = time.Second // a service that it starts may keep the pipes open
		output, err := command.Output()
		exit, failed := errors.AsType[*exec.ExitError](err)
		switch {
		case errors.Is(err, exec.ErrNotFound):
		case ctx.Err() != nil || failed && cancelled(arguments[0], exit):
			return "", nil
		case err != nil && !errors.Is(err, exec.ErrWaitDelay):
			return "", fmt.Errorf("%s: %w", arguments[0], err)
		default:
			return strings.TrimSuffix(string(output), "\n"), nil
		}
	}
	return "", ErrNoDialog
}

// cancelled tells the user's refusal from a failure, though both may end with the same code.
func cancelled(program string, exit *exec.ExitError) bool {
	if program == "osascript" {
		return bytes.Contains(exit.Stderr, []byte("(-128)"))
	}
	return exit.ExitCode() == 1 && !bytes.Contains(exit.Stderr, []byte("open display"))
}

// commands returns those that can show the dialog, the best first. Outside a desktop there are none.
func (d Dialog) commands(system, desktop string) [][]string {
	switch {
	case system == "darwin":
		return [][]string{d.osascript()}
	case desktop == "":
		return nil
	case slices.ContainsFunc(strings.Split(desktop, ":"), func(name string) bool { return name == "KDE" || name == "LXQt" }):
		return [][]string{d.kdialog(), d.zenity()}
	}
	return [][]string{d.zenity(), d.kdialog()}
}

func (d Dialog) patterns() string {
	var patterns []string
	for _, ext := range d.Extensions {
		patterns = append(patterns, "*"+ext, "*"+strings.ToUpper(ext))
	}
	return strings.Join(patterns, " ")
}

func (d Dialog) zenity() []string {
	command := []string{"zenity", "--file-selection", "--title=" + d.Title, "--filename=" + strings.TrimSuffix(d.Folder, "/") + "/" + d.Name}
	switch d.Purpose {
	case ReadFolder:
		return append(command, "--directory")
	case WriteFile:
		command = append(command, "--save", "--confirm-overwrite")
	}
	return append(command, "--file-filter="+d.Kind+" | "+d.patterns(), "--file-filter=All files | *")
}

func (d Dialog) kdialog() []string {
	mode := [...]string{ReadFile: "--getopenfilename", ReadFolder: "--getexistingdirectory", WriteFile: "--getsavefilename"}[d.Purpose]
	command := []string{"kdialog", "--title=" + d.Title, mode, filepath.Join(d.Folder, d.Name)}
	if d.Purpose == ReadFolder {
		return command
	}
	return append(command, fmt.Sprintf("%s (%s)\nAll files (*)", d.Kind, d.patterns()))
}

func (d Dialog) osascript() []string {
	choice := [...]string{ReadFile: "file", ReadFolder: "folder", WriteFile: "file name default name (item 3 of argv)"}[d.Purpose]
	statement := "POSIX path of (choose " + choice + " with prompt (item 2 of argv) default location ((POSIX file (item 1 of argv)) as alias))"
	return appleScript(statement, d.Folder, d.Title, d.Name)
}
