//go:build !windows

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
	"time"
)

// ownTypes are the ones that Plinth becomes the default for. For other models, people have their own choice.
var ownTypes = []string{"model/x-dmf", "application/x-doomsday-package", "application/x-plinth-arrangement"}

// folders are the user's, as the XDG Base Directory Specification finds them.
type folders struct{ data, config string }

func findFolders() (f folders, err error) {
	if runtime.GOOS == "darwin" {
		return f, errors.New("on macOS the bundle declares the file types: move Plinth.app into the Applications folder")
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

// Associate makes a double-click open Plinth's own formats with that executable, for this user.
func Associate(ctx context.Context, executable string) (warnings []string, err error) {
	f, err := findFolders()
	if err != nil {
		return nil, err
	}
	if err := launcherFiles(executable).Write(f.data); err != nil {
		return nil, err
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
	removed, err := launcherFiles("").Remove(f.data)
	if err != nil {
		return nil, err
	}
	if err := f.setDefaults(false); err != nil || !removed {
		return nil, err
	}
	return f.refresh(ctx)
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
