// Package desktop joins Plinth to the desktop that it runs on: file types, file dialogs, alerts and the terminal.
package desktop

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"plinth/assets"
	"plinth/format/atomicfile"
)

const entryName = "plinth.desktop"

// Files holds contents by their names under a freedesktop.org data folder, such as /usr/share.
type Files map[string][]byte

func launcherFiles(executable string) Files {
	return Files{
		"applications/" + entryName:              bytes.Replace(assets.DesktopEntry, []byte("Exec=plinth"), []byte("Exec="+quoteExec(executable)), 1),
		"mime/packages/plinth.xml":               assets.MIMETypes,
		"icons/hicolor/scalable/apps/plinth.svg": assets.IconSVG,
		"icons/hicolor/128x128/apps/plinth.png":  assets.IconPNG,
	}
}

// InstalledFiles returns all that the desktop needs to know of a program that is installed at that path.
func InstalledFiles(executable string) Files {
	files := launcherFiles(executable)
	types := regexp.MustCompile(`(?m)^MimeType=.*`).Find(assets.DesktopEntry)
	files["thumbnailers/plinth.thumbnailer"] = fmt.Appendf(nil, "[Thumbnailer Entry]\nTryExec=%s\nExec=%s thumbnail %%i %%o %%s\n%s\n",
		escapeValue(executable), quoteExec(executable), types)
	return files
}

// Write puts the files under a folder.
func (f Files) Write(folder string) error {
	for name, content := range f {
		if err := writeWithFolder(filepath.Join(folder, name), content); err != nil {
			return err
		}
	}
	return nil
}

// Remove undoes Write, and reports whether any of the files was there.
func (f Files) Remove(folder string) (removed bool, err error) {
	for name := range f {
		err := os.Remove(filepath.Join(folder, name))
		removed = removed || err == nil
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return removed, err
		}
	}
	return removed, nil
}

func writeWithFolder(name string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return atomicfile.WriteBytes(name, content)
}

// quoteExec escapes a path twice, as the Desktop Entry Specification asks: as an argument, and then as a string.
func quoteExec(executable string) string {
	if strings.ContainsAny(executable, " \t\n\r\"'\\><~|&;$*?#()`") {
		executable = `"` + strings.NewReplacer(`"`, `\"`, "`", "\\`", `$`, `\$`, `\`, `\\`).Replace(executable) + `"`
	}
	return strings.ReplaceAll(escapeValue(executable), "%", "%%")
}

func escapeValue(text string) string {
	return strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(text)
}
