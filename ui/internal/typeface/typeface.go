// Package typeface finds fallback fonts for characters that the built-in one lacks.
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

// maxSearches bounds the stalls when names are in a script that no font has.
const maxSearches = 24

// A Finder searches the system's fonts. Its zero value is ready.
type Finder struct{ searches int }

// Find returns the content of a font file that has a glyph for r, or nil.
func (f *Finder) Find(r rune) []byte {
	f.searches++
	if f.searches > maxSearches {
		return nil
	}
	for _, name := range systemFonts(r) {
		if file, err := os.ReadFile(name); err == nil && Has(file, r) {
			return file
		}
	}
	return nil
}

// Has reports whether the first font of a file has an outline glyph for r. Bitmap and colour glyphs cannot be drawn.
func Has(file []byte, r rune) bool {
	collection, err := sfnt.ParseCollection(file)
	if err != nil {
		return false
	}
	face, err := collection.Font(0)
	if err != nil {
		return false
	}
	index, err := face.GlyphIndex(nil, r)
	if err != nil || index == 0 {
		return false
	}
	const anySize = 15 << 6
	_, err = face.LoadGlyph(nil, index, anySize, nil)
	return err == nil
}

// systemFonts lists files that may have a glyph for r: what fontconfig offers, and the wide fonts of Windows and macOS.
func systemFonts(r rune) []string {
	var names []string
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	pattern := fmt.Sprintf("sans-serif:color=false:charset=%x", r)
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
