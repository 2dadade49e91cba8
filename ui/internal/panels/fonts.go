package panels

import (
	"slices"
	"unsafe"

	"github.com/AllenDang/cimgui-go/imgui"
	"golang.org/x/image/font/gofont/goregular"

	"plinth/ui/internal/typeface"
)

const fontSize = 15

// fonts is the built-in font, and those of the system that were merged into it when a name needed them.
type fonts struct {
	files   [][]byte // ImGui reads them for as long as it runs
	seen    map[rune]bool
	missing []rune
	finder  typeface.Finder
}

func (f *fonts) load() {
	f.seen = map[rune]bool{}
	f.add(goregular.TTF)
}

// add merges a font file.
func (f *fonts) add(file []byte) {
	config := imgui.NewFontConfig()
	defer config.Destroy()
	config.SetFontDataOwnedByAtlas(false)
	config.SetMergeMode(len(f.files) > 0)
	f.files = append(f.files, file)
	imgui.CurrentIO().Fonts().AddFontFromMemoryTTFV(uintptr(unsafe.Pointer(&file[0])), int32(len(file)), fontSize, config, nil)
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
		if slices.ContainsFunc(f.files, func(file []byte) bool { return typeface.Has(file, letter) }) {
			continue
		}
		if file := f.finder.Find(letter); file != nil {
			f.add(file)
		}
	}
	f.missing = f.missing[:0]
}
