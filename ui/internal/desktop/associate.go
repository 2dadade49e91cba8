// Package desktop makes Plinth known to the desktop that it runs on.
package desktop

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"plinth/assets"
	"plinth/format/atomicfile"
)

const entryName = "plinth.desktop"

// ownTypes are the ones that Plinth becomes the default for. For other models, people have their own choice.
var ownTypes = []string{"model/x-dmf", "application/x-doomsday-package"}

// folders are the user's, as the XDG Base Directory Specification finds them.
type folders struct{ data, config string }

func findFolders() (f folders, err error) {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return f, errors.New("associate works on Linux and other freedesktop.org systems only")
	}
	find := func(variable, underHome string) string {
		if folder := os.Getenv(variable); filepath.IsAbs(folder) {
			return folder
		}
		home, homeErr := os.UserHomeDir()
		err = cmp.Or(err, homeErr)
		return filepath.Join(home, underHome)
	}
	f = folders{data: find("XDG_DATA_HOME", ".local/share"), config: find("XDG_CONFIG_HOME", ".config")}
	return f, err
}

// files returns what Plinth installs, by its name under the data folder.
func files(executable string) map[string][]byte {
	return map[string][]byte{
		"applications/" + entryName:              bytes.Replace(assets.DesktopEntry, []byte("Exec=plinth"), []byte("Exec="+quoteExec(executable)), 1),
		"mime/packages/plinth.xml":               assets.MIMETypes,
		"icons/hicolor/scalable/apps/plinth.svg": assets.IconSVG,
		"icons/hicolor/128x128/apps/plinth.png":  assets.IconPNG,
	}
}

// quoteExec escapes a path twice, as the Desktop Entry Specification asks: as an argument, and then as a string.
func quoteExec(executable string) string {
	if strings.ContainsAny(executable, " \t\n\r\"'\\><~|&;$*?#()`") {
		executable = `"` + strings.NewReplacer(`"`, `\"`, "`", "\\`", `$`, `\$`, `\`, `\\`).Replace(executable) + `"`
	}
	return strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "%", "%%").Replace(executable)
}

// Associate makes a double-click open Plinth's own formats with that executable, for this user.
func Associate(ctx context.Context, executable string) (warnings []string, err error) {
	f, err := findFolders()
	if err != nil {
		return nil, err
	}
	for name, content := range files(executable) {
		if err := writeWithFolder(filepath.Join(f.data, name), content); err != nil {
			return nil, err
		}
	}
	if err := f.setDefaults(true); err != nil {
		return nil, err
	}
	return f.refresh(ctx)
}

// Dissociate undoes Associate. The programs that were the defaults before it are so again.
func Dissociate(ctx context.Context) (warnings []string, err error) {
	f, err := findFolders()
	if err != nil {
		return nil, err
	}
	removed := false
	for name := range files("") {
		err := os.Remove(filepath.Join(f.data, name))
		if removed = removed || err == nil; err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	if err := f.setDefaults(false); err != nil || !removed {
		return nil, err
	}
	return f.refresh(ctx)
}

func writeWithFolder(name string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return atomicfile.WriteBytes(name, content)
}

func (f folders) setDefaults(ours bool) error {
	name := filepath.Join(f.config, "mimeapps.list")
	before, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	after := string(before)
	for _, mimeType := range ownTypes {
		after = withDefault(after, mimeType, ours)
	}
	if after == string(before) {
		return nil
	}
	return writeWithFolder(name, []byte(after))
}

// refresh rebuilds the caches that file managers read.
func (f folders) refresh(ctx context.Context) (warnings []string, err error) {
	for _, tool := range []struct{ name, folder, from string }{
		{"update-mime-database", "mime", "shared-mime-info"},
		{"update-desktop-database", "applications", "desktop-file-utils"},
	} {
		output, err := exec.CommandContext(ctx, tool.name, filepath.Join(f.data, tool.folder)).CombinedOutput()
		if errors.Is(err, exec.ErrNotFound) {
			warnings = append(warnings, fmt.Sprintf("%s is missing, so the change may not take effect; install %s and run this again", tool.name, tool.from))
		} else if err != nil {
			return warnings, fmt.Errorf("%s failed: %w: %s", tool.name, err, bytes.TrimSpace(output))
		}
	}
	// An icon theme's cache is stale once its folder is newer.
	if now := time.Now(); os.Chtimes(filepath.Join(f.data, "icons/hicolor"), now, now) != nil {
		warnings = append(warnings, "the icon may not show until you log in again")
	}
	return warnings, nil
}
