//go:build linux

package main

import (
	"encoding/xml"
	"image/png"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"plinth/format"
)

// shell runs a script in the repository, with some arguments, and returns what it printed.
func shell(t *testing.T, script string, arguments ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "bash", append([]string{"-euo", "pipefail", "-c", script, "bash"}, arguments...)...)
	command.Env = append(os.Environ(), "DISPLAY=", "MAKEFLAGS=", "MAKELEVEL=")
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

func read(t *testing.T, name ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(name...))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%.2000s", part, text)
		}
	}
}

func filesUnder(t *testing.T, root string) (names []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func TestRelease(t *testing.T) {
	shell(t, "make build")
	t.Run("an installed program serves the desktop and the shell", testInstall)
	t.Run("a staged install names the final place, and can be undone", testStagedInstall)
	t.Run("the Debian package is always under /usr", testDeb)
	t.Run("the bundle declares its documents", testBundle)
}

func testInstall(t *testing.T) {
	home := t.TempDir()
	prefix := filepath.Join(home, "my programs")
	share := filepath.Join(prefix, "share")
	shell(t, `make -o build install PREFIX="$1"; cp -r assets/demo "$2"`, prefix, home)
	contains(t, shell(t, `cd /; "$1/bin/plinth" --version; "$1/bin/plinth" info "$2/demo/rigged_lamp.dmf"`, prefix, home),
		"plinth "+strings.TrimSpace(read(t, "assets/version.txt"))+" (linux/", "with Assimp", "dmf")
	if remarks := shell(t, `desktop-file-validate "$1/applications/plinth.desktop"; groff -man -ww -z "$1/man/man1/plinth.1"`, share); remarks != "" {
		t.Error(remarks)
	}
	contains(t, shell(t, `groff -man -Tascii -P-cbu "$1/man/man1/plinth.1"`, share), "plinth render FILE", "-o, --output FILE", "--trigger STATE@SECONDS", "--version")

	// Each type that the entry and the thumbnailer claim is one that the desktop can tell.
	known := read(t, share, "mime/types") + read(t, "/usr/share/mime/types")
	thumbnailer := read(t, share, "thumbnailers/plinth.thumbnailer")
	contains(t, known, strings.Split(regexp.MustCompile(`MimeType=(.+);`).FindStringSubmatch(thumbnailer)[1], ";")...)

	picture := filepath.Join(home, ".thumbnail.50%d") // file managers give names like this, with no .png
	line := regexp.MustCompile(`(?m)^Exec=(.+)`).FindStringSubmatch(thumbnailer)[1]
	shell(t, strings.NewReplacer("%i", `"$1/demo/rigged_lamp.dmf"`, "%o", `"$2"`, "%s", "96").Replace(line), home, picture)
	thumbnail, err := png.Decode(strings.NewReader(read(t, picture)))
	if err != nil {
		t.Fatal(err)
	}
	solid := 0
	for i := range 96 * 96 {
		if _, _, _, alpha := thumbnail.At(i%96, i/96).RGBA(); alpha > 0 {
			solid++
		}
	}
	if size := thumbnail.Bounds().Size(); size.X != 96 || size.Y != 96 || solid < 96*96/20 || solid > 96*96*9/10 {
		t.Errorf("the thumbnail is %v, and the model covers %d pixels of it", size, solid)
	}

	shell(t, `bash -n "$1/bash-completion/completions/plinth"; test -s "$1/zsh/site-functions/_plinth" -a -s "$1/fish/vendor_completions.d/plinth.fish"`, share)
	contains(t, shell(t, `"$1/bin/plinth" __complete render --show grid,ske`, prefix), "grid,skeleton\n")
}

func testStagedInstall(t *testing.T) {
	stage := t.TempDir()
	shell(t, `make -o build install DESTDIR="$1" PREFIX=/opt/plinth`, stage)
	contains(t, read(t, stage, "opt/plinth/share/applications/plinth.desktop"), "\nExec=/opt/plinth/bin/plinth %F\n")
	if files := filesUnder(t, stage); slices.ContainsFunc(files, func(name string) bool {
		return !strings.HasPrefix(name, "opt/plinth/") || strings.HasSuffix(name, ".cache")
	}) {
		t.Errorf("the stage holds %q", files)
	}
	shell(t, `make uninstall DESTDIR="$1" PREFIX=/opt/plinth`, stage)
	if left := filesUnder(t, stage); left != nil {
		t.Errorf("uninstalling left %q", left)
	}
}

func testDeb(t *testing.T) {
	dist := t.TempDir()
	if _, err := os.Stat("/etc/debian_version"); err != nil {
		contains(t, shell(t, `! make -o build deb DIST="$1"`, dist), "only on Debian")
		return
	}
	shell(t, `make -o build deb DIST="$1" PREFIX=/opt/elsewhere DESTDIR="$1/stage"; dpkg-deb -x "$1"/plinth_*.deb "$1/root"`, dist)
	contains(t, shell(t, `dpkg-deb -f "$1"/plinth_*.deb Depends`, dist), "libassimp", "libgl1", "libegl1")
	listing := shell(t, `dpkg-deb -c "$1"/plinth_*.deb`, dist)
	contains(t, listing, "./usr/bin/plinth\n", "./usr/share/man/man1/plinth.1.gz", "./usr/share/zsh/vendor-completions/_plinth",
		"./usr/share/thumbnailers/plinth.thumbnailer", "./usr/share/mime/packages/plinth.xml", "./usr/share/icons/hicolor/scalable/apps/plinth.svg")
	for line := range strings.Lines(listing) {
		if !regexp.MustCompile(`^(drwxr-xr-x|-rwxr-xr-x|-rw-r--r--) root/root .* \./(usr/.*)?\n`).MatchString(line) {
			t.Errorf("the package holds %s", line)
		}
	}
	contains(t, read(t, dist, "root/usr/share/applications/plinth.desktop"), "\nExec=/usr/bin/plinth %F\n")
	checkLinks(t, os.DirFS(filepath.Join(dist, "root/usr/share/doc/plinth")))
	contains(t, read(t, dist, "root/usr/share/doc/plinth/copyright"), "The Plinth authors", "Omar Cornut")
	contains(t, shell(t, `"$1/root/usr/bin/plinth" --version`, dist), "plinth ")
}

func testBundle(t *testing.T) {
	dist := t.TempDir()
	shell(t, `make -o build app DIST="$1"; test -x "$1/Plinth.app/Contents/MacOS/plinth"`, dist)
	var plist struct {
		Values     []string `xml:"dict>string"`
		Extensions []string `xml:"dict>array>dict>array>string"`
	}
	if err := xml.Unmarshal([]byte(read(t, dist, "Plinth.app/Contents/Info.plist")), &plist); err != nil {
		t.Fatal(err)
	}
	if !slices.Contains(plist.Values, strings.TrimSpace(read(t, "assets/version.txt"))) || !slices.Contains(plist.Extensions, "dmf") {
		t.Errorf("Info.plist holds %q", plist)
	}
	for _, ext := range plist.Extensions {
		if ext != "public.folder" && ext != "plinth" && !format.Recognizes("a."+ext) { // ui reads arrangements, not format
			t.Errorf("the bundle claims .%s", ext)
		}
	}
	if !strings.HasPrefix(read(t, dist, "Plinth.app/Contents/Resources/icon.icns"), "icns") {
		t.Error("the icon is not an ICNS file")
	}
}

func TestEveryLinkedModuleHasItsNotice(t *testing.T) {
	notices := read(t, "assets/NOTICES.txt")
	modules := shell(t, `for system in linux windows darwin; do GOOS=$system CGO_ENABLED=1 go list -deps -f '{{with .Module}}{{.Path}}{{end}}' . 2>/dev/null; done | sort -u`)
	for module := range strings.FieldsSeq(modules) {
		if module != "plinth" && !strings.Contains(notices, "==== "+module+" ====") {
			t.Errorf("%s has no notice; run go generate ./assets", module)
		}
	}
}
