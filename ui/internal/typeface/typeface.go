// Package typeface finds fonts of the system for letters that the built-in one lacks.
package typeface

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"golang.org/x/image/font/sfnt"
)

// mostSearches bounds the stalls when names are in a script that no font has.
const mostSearches = 24

// A Finder searches the system's fonts. Its zero value is ready.
type Finder struct{ searches int }

// Find returns the content of a font file that has the letter, or nil.
func (f *Finder) Find(letter rune) []byte {
	f.searches++
	if f.searches > mostSearches {
		return nil
	}
	for _, name := range systemFonts(letter) {
		if file, err := os.ReadFile(name); err == nil && Has(file, letter) {
			return file
		}
	}
	return nil
}

// Has reports whether the first font of a file has an outline for the letter. Bitmap and colour glyphs cannot be drawn.
func Has(file []byte, letter rune) bool {
	collection, err := sfnt.ParseCollection(file)
	if err != nil {
		return false
	}
	face, err := collection.Font(0)
	if err != nil {
		return false
	}
	index, err := face.GlyphIndex(nil, letter)
	if err != nil || index == 0 {
		return false
	}
	const anySize = 15 << 6
	_, err = face.LoadGlyph(nil, index, anySize, nil)
	return err == nil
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
