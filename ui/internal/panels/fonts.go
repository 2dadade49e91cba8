package panels

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
	"unsafe"

	"github.com/AllenDang/cimgui-go/imgui"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
)

const (
	fontSize = 15
	// mostSearches bounds the stalls when names are in a script that no font has.
	mostSearches = 24
)

// fonts is the built-in font, and those of the system that were merged into it when a name needed them.
type fonts struct {
	faces    []*sfnt.Font
	files    [][]byte // ImGui reads them for as long as it runs
	seen     map[rune]bool
	missing  []rune
	searches int
}

func (f *fonts) load() {
	f.seen = map[rune]bool{}
	f.add(goregular.TTF, 'a')
}

func hasGlyph(face *sfnt.Font, letter rune) bool {
	index, err := face.GlyphIndex(nil, letter)
	if err != nil || index == 0 {
		return false
	}
	_, err = face.LoadGlyph(nil, index, fontSize<<6, nil) // fails for the bitmap and colour glyphs that ImGui cannot draw
	return err == nil
}

// add merges a font file if it has the letter.
func (f *fonts) add(file []byte, letter rune) bool {
	collection, err := sfnt.ParseCollection(file)
	if err != nil {
		return false
	}
	face, err := collection.Font(0)
	if err != nil || !hasGlyph(face, letter) {
		return false
	}
	config := imgui.NewFontConfig()
	defer config.Destroy()
	config.SetFontDataOwnedByAtlas(false)
	config.SetMergeMode(len(f.faces) > 0)
	f.faces, f.files = append(f.faces, face), append(f.files, file)
	imgui.CurrentIO().Fonts().AddFontFromMemoryTTFV(uintptr(unsafe.Pointer(&file[0])), int32(len(file)), fontSize, config, nil)
	return true
}

// notice looks through text that is about to be drawn for letters that no font has yet.
func (f *fonts) notice(text string) {
	for _, letter := range text {
		if letter > 0xff && !f.seen[letter] {
			f.seen[letter], f.missing = true, append(f.missing, letter)
		}
	}
}

func (f *fonts) coverMissing() {
	for _, letter := range f.missing {
		if f.searches >= mostSearches || slices.ContainsFunc(f.faces, func(face *sfnt.Font) bool { return hasGlyph(face, letter) }) {
			continue
		}
		f.searches++
		for _, name := range systemFonts(letter) {
			if file, err := os.ReadFile(name); err == nil && f.add(file, letter) {
				break
			}
		}
	}
	f.missing = f.missing[:0]
}

// systemFonts lists files that may have a letter: what fontconfig offers, and the wide fonts of Windows and macOS.
func systemFonts(letter rune) []string {
	var names []string
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	pattern := fmt.Sprintf("sans-serif:color=false:charset=%x", letter)
	if found, err := exec.CommandContext(ctx, "fc-match", "--format=%{file}", pattern).Output(); err == nil {
		names = append(names, string(found))
	}
	if windows := os.Getenv("WINDIR"); windows != "" {
		for _, name := range []string{"segoeui.ttf", "msyh.ttc", "malgun.ttf", "YuGothR.ttc", "seguisym.ttf"} {
			names = append(names, filepath.Join(windows, "Fonts", name))
		}
	}
	return append(names, "/System/Library/Fonts/Supplemental/Arial Unicode.ttf")
}
