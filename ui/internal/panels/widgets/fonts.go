package widgets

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

// require looks through text that is about to be drawn for glyphs that no font has yet.
func (f *fonts) require(text string) {
	for _, r := range text {
		if r > 0xff && !f.seen[r] {
			f.seen[r] = true
			f.missing = append(f.missing, r)
		}
	}
}

func (f *fonts) loadFallbacks() {
	for _, r := range f.missing {
		if slices.ContainsFunc(f.files, func(file []byte) bool { return typeface.Has(file, r) }) {
			continue
		}
		if file := f.finder.Find(r); file != nil {
			f.add(file)
		}
	}
	f.missing = f.missing[:0]
}
