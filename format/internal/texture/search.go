package texture

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"plinth/format/internal/imagecodec"
	"plinth/format/internal/vfs"
)

// maxAncestors bounds the climb toward a game's root folder.
const maxAncestors = 8

// usualFolders are where artists keep textures, beside the model or beside its folder.
var usualFolders = []string{"textures", "texture", "skins", "tex", "images", "maps", "materials"}

// A search looks for one file, and remembers where it has looked.
type search struct {
	// extensions may replace or complete the one in the name.
	extensions []string
	// loose lets another extension replace the one in the name.
	loose bool
	tried []string
}

// A match is a file that was found.
type match struct {
	file vfs.Path
	// literal says that it lies where the name says, in some letter case and, if the name has none, with any
	// extension.
	literal bool
}

// FindFile looks for a side file, such as a material library or a buffer. It guesses only below the model's folder,
// since a file of that name further up is likely to be another model's.
func FindFile(folder vfs.Path, name string) (vfs.Path, bool) {
	s := &search{}
	found, ok := s.asWritten([]vfs.Path{folder}, name)
	if !ok {
		found, ok = s.guess(folder.Fenced(), tidy(name), 0)
	}
	return found.file, ok
}

// FindShared looks for a file that many models share, such as a palette, in all the places that a texture may be.
func FindShared(folder vfs.Path, name string) (vfs.Path, bool) {
	found, ok := (&search{}).find([]vfs.Path{folder}, name)
	return found.file, ok
}

// FindImage looks for an image, in any of the formats that can be decoded.
func FindImage(folder vfs.Path, name string) (vfs.Path, bool) {
	found, ok := newImageSearch().find([]vfs.Path{folder}, name)
	return found.file, ok
}

func newImageSearch() *search { return &search{extensions: imagecodec.Extensions} }

func tidy(name string) string {
	name = strings.ReplaceAll(strings.Trim(name, " \t\"'"), `\`, "/")
	return strings.TrimPrefix(name, "file://")
}

func spellings(written string) []string {
	names := []string{tidy(written)}
	if plain, err := url.PathUnescape(names[0]); err == nil && plain != names[0] {
		names = append(names, plain)
	}
	return names
}

func (s *search) asWritten(folders []vfs.Path, written string) (match, bool) {
	for _, name := range spellings(written) {
		for _, folder := range folders {
			if file, ok := folder.Absolute(name); ok {
				return match{file, true}, true
			}
			if !isAbsolute(name) {
				if found, ok := s.try(folder, name); ok {
					return found, true
				}
			}
		}
	}
	return match{}, false
}

// find looks nearby for the very name, then nearby for another kind of image, and last toward a game's root.
func (s *search) find(folders []vfs.Path, written string) (match, bool) {
	for round, ancestors := range []int{1, 1, maxAncestors} {
		s.loose = round > 0
		if found, ok := s.asWritten(folders, written); ok {
			return found, true
		}
		for _, name := range spellings(written) {
			for _, folder := range folders {
				if found, ok := s.guess(folder, name, ancestors); ok {
					return match{file: found.file}, true
				}
			}
		}
	}
	return match{}, false
}

func isAbsolute(name string) bool {
	return strings.HasPrefix(name, "/") || len(name) > 1 && name[1] == ':'
}

// guess tries the places where a file ends up when a model leaves the computer, or the game, that it was made on.
func (s *search) guess(folder vfs.Path, name string, ancestors int) (match, bool) {
	elements := slices.DeleteFunc(strings.Split(name, "/"), func(e string) bool {
		return e == "" || e == "." || e == ".." || strings.HasSuffix(e, ":")
	})
	if len(elements) == 0 {
		return match{}, false
	}
	// The longest tail goes first, so that files of one name in two folders stay apart.
	for first := max(0, len(elements)-maxAncestors); first < len(elements)-1; first++ {
		above, ok := folder, true
		for level := 0; ok && level <= ancestors; level++ {
			if _, exists := above.FindFolder(elements[first]); exists {
				if found, ok := s.try(above, path.Join(elements[first:]...)); ok {
					return found, true
				}
			}
			above, ok = above.Parent()
		}
	}
	base := elements[len(elements)-1]
	homes := []vfs.Path{folder}
	if above, ok := folder.Parent(); ok {
		homes = append(homes, above)
	}
	// Downloads often have source/model.zip beside textures/.
	if outside, ok := folder.OuterArchiveFolder(); ok && ancestors > 0 {
		homes = append(homes, outside, outside.Dir())
	}
	for _, home := range homes {
		if found, ok := s.try(home, base); ok {
			return found, true
		}
		for _, usual := range usualFolders {
			if inner, exists := home.FindFolder(usual); exists {
				if found, ok := s.try(inner, base); ok {
					return found, true
				}
			}
		}
	}
	return match{}, false
}

// try looks in one place, with each extension.
func (s *search) try(folder vfs.Path, name string) (match, bool) {
	if place := folder.Child(name).String(); !slices.Contains(s.tried, place) {
		s.tried = append(s.tried, place)
	}
	stem, bare := name, true
	if ext := path.Ext(name); s.extensions == nil || slices.Contains(s.extensions, strings.ToLower(ext)) {
		if file, ok := folder.Find(name); ok {
			return match{file, true}, true
		}
		stem, bare = strings.TrimSuffix(name, ext), false
		if !s.loose {
			return match{}, false
		}
	}
	for _, ext := range s.extensions {
		if file, ok := folder.Find(stem + ext); ok {
			return match{file, bare}, true
		}
	}
	if !bare {
		return match{}, false
	}
	// The name may end in a format that cannot be read, such as .xcf, while an export of it lies there.
	if source := path.Ext(name); source != "" && s.loose {
		for _, ext := range s.extensions {
			if file, ok := folder.Find(strings.TrimSuffix(name, source) + ext); ok {
				return match{file: file}, true
			}
		}
	}
	file, ok := folder.Find(name)
	return match{file, true}, ok
}
