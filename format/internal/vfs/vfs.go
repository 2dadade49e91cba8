// Package vfs reaches files in folders and in ZIP archives, nested in any mix, without regard to letter case.
//
//	store := vfs.NewStore(limit.Default())
//	pack, _ := store.Disk("bat.pack").Enter()
//	skin, found := pack.Find("Textures/Bat.png")
//	data, err := skin.Read()
//
// Only Open holds a file open.
package vfs

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"plinth/format/internal/fault"
	"plinth/format/internal/limit"
	"plinth/format/internal/text"
)

// A tree is the disk, an archive or an embedded folder. Its names have forward slashes.
type tree interface {
	list(dir string) ([]Entry, error)
	stat(name string) (Entry, error)
	read(name string) ([]byte, error)
	// section gives random access to a file without reading all of it, where that is possible.
	section(name string) (*io.SectionReader, error)
	describe(name string) string
	archiveDepth() int
}

// An Entry is one name in a folder.
type Entry struct {
	Name   string
	Folder bool
	Link   bool
	Size   int64 // only from Stat

	stored string // the name's bytes, where an archive has them in some code page
}

// A Store remembers the listings and archives of one opening, and counts what they unpack. It is safe for
// concurrent use.
type Store struct {
	limits limit.Limits

	mutex    sync.Mutex
	listings map[string]*listing
	archives map[string]*archive
	unpacked int64
	// imageSpare is how much of that is excused as images.
	imageSpare int64
	packed     int64 // the size of the outermost archives
	seen       dependencies
	traced     map[string]bool // nil outside a trace
	edits      map[string]Edit // by the file's name for messages
}

type listing struct {
	entries []Entry
	folded  map[string][]int
	byBytes map[string]int // the entries whose names are not ASCII
}

// NewStore returns an empty store.
func NewStore(limits limit.Limits) *Store {
	return &Store{limits: limits, listings: map[string]*listing{}, archives: map[string]*archive{}}
}

const unfenced = -1

// A Path names a file or a folder. The zero value names nothing.
type Path struct {
	store *Store
	tree  tree
	name  string
	// headroom is how many levels ".." may climb. It keeps a package from reading outside itself.
	headroom int
	// seal is the folder on disk that no link may lead out of, if any.
	seal string
}

// Disk returns the path of a file or folder on this computer.
func (s *Store) Disk(name string) Path {
	name = filepath.Clean(name)
	if base := filepath.Base(name); base == "." || base == ".." {
		// A package's identifier comes from its folder's real name.
		if absolute, err := filepath.Abs(name); err == nil {
			name = absolute
		}
	}
	return Path{store: s, tree: disk{}, name: filepath.ToSlash(name), headroom: unfenced}
}

// Embedded returns a path inside files.
func (s *Store) Embedded(files fs.FS, name string) Path {
	return Path{store: s, tree: &embedded{files}, name: name, headroom: strings.Count(name, "/") + 1}
}

// String returns the path for messages. An archive shows as a folder.
func (p Path) String() string {
	if p.tree == nil {
		return ""
	}
	return p.tree.describe(p.name)
}

// IsZero reports whether the path names nothing.
func (p Path) IsZero() bool { return p.tree == nil }

// Base returns the last element.
func (p Path) Base() string { return path.Base(filepath.ToSlash(p.String())) }

// Ext returns the extension in lower case, with its dot.
func (p Path) Ext() string { return strings.ToLower(path.Ext(p.Base())) }

// Stem returns the last element without its extension.
func (p Path) Stem() string { return strings.TrimSuffix(p.Base(), path.Ext(p.Base())) }

// Child returns the path of a name in this folder, whether or not it exists.
func (p Path) Child(name string) Path {
	p.name = path.Join(p.name, name)
	if p.headroom != unfenced {
		p.headroom++
	}
	return p
}

// Parent returns the folder above, unless a fence or the root is in the way.
func (p Path) Parent() (Path, bool) {
	above := path.Join(p.name, "..")
	if p.headroom == 0 || above == p.name {
		return p, false
	}
	p.name = above
	if p.headroom != unfenced {
		p.headroom--
	}
	return p, true
}

// Dir returns the folder that holds a file.
func (p Path) Dir() Path {
	dir, _ := p.Parent()
	return dir
}

// Named returns the same folder under a path that ends in its real name, which "." and ".." do not.
func (p Path) Named() Path {
	if _, onDisk := p.tree.(disk); onDisk {
		p.name = p.store.Disk(p.name).name
	}
	return p
}

// Fenced returns this folder as one that look-ups cannot leave.
func (p Path) Fenced() Path {
	p.headroom = 0
	return p
}

// Sealed is Fenced for a package, whose links cannot lead out of it either.
func (p Path) Sealed() Path {
	if p.OnDisk() {
		p.seal = p.Resolved()
	}
	return p.Fenced()
}

// Resolved returns the full name of a path on disk, with its links followed.
func (p Path) Resolved() string {
	name, err := filepath.Abs(p.name)
	if err != nil {
		return p.name
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	return name
}

func (p Path) checkSeal() error {
	if p.seal == "" {
		return nil
	}
	if relative, err := filepath.Rel(p.seal, p.Resolved()); err != nil || !filepath.IsLocal(relative) {
		return fault.System(errors.New("a link leads out of the package, which may read only inside itself"))
	}
	return nil
}

// Absolute returns the file with that full name on this computer, if look-ups from here may go anywhere.
func (p Path) Absolute(name string) (Path, bool) {
	// A name with a host in it would make Windows contact that host.
	if p.headroom != unfenced || !filepath.IsAbs(name) || strings.HasPrefix(filepath.ToSlash(name), "//") {
		return Path{}, false
	}
	file := p.store.Disk(name)
	entry, err := file.Stat()
	return file, err == nil && !entry.Folder
}

// Stat describes the file or folder.
func (p Path) Stat() (Entry, error) {
	entry, err := p.tree.stat(p.name)
	return entry, withoutPath(err)
}

// Head returns a file's first bytes, or all of a shorter one.
func (p Path) Head(count int) ([]byte, error) {
	p.trace()
	section, err := p.tree.section(p.name)
	if err != nil {
		return nil, withoutPath(err)
	}
	head := make([]byte, min(int64(count), section.Size()))
	_, err = io.ReadFull(section, head)
	return head, withoutPath(err)
}

// List returns a folder's entries, sorted by name.
func (p Path) List() ([]Entry, error) {
	p.trace()
	l, err := p.listing()
	if err != nil {
		return nil, err
	}
	return l.entries, nil
}

func (p Path) listing() (*listing, error) {
	p.store.mutex.Lock()
	defer p.store.mutex.Unlock()
	key := p.String()
	if l := p.store.listings[key]; l != nil {
		return l, nil
	}
	entries, err := p.tree.list(p.name)
	if err != nil {
		return nil, withoutPath(err)
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	l := &listing{entries: entries, folded: make(map[string][]int, len(entries)), byBytes: map[string]int{}}
	for i, entry := range entries {
		l.folded[fold(entry.Name)] = append(l.folded[fold(entry.Name)], i)
		if stored := cmp.Or(entry.stored, entry.Name); !isASCII(stored) {
			l.byBytes[stored] = i
		}
	}
	p.store.listings[key] = l
	return l, nil
}

// fold hides letter case, and the two ways to write an accent that macOS and other systems disagree on.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

func isASCII(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf })
}

// matchBytes finds a name that a model and an archive have in the same code page, whichever that is. The model's text
// was read as Windows-1252, which gives its bytes back. The case of the extension may differ; elsewhere an ASCII letter
// may be half of a Japanese or Chinese character.
func (l *listing) matchBytes(name string) (Entry, bool) {
	stored, fits := text.ToWindows1252(name)
	if !fits || len(l.byBytes) == 0 {
		return Entry{}, false
	}
	ext := path.Ext(stored)
	for _, spelling := range []string{ext, strings.ToLower(ext), strings.ToUpper(ext)} {
		if i, found := l.byBytes[strings.TrimSuffix(stored, ext)+spelling]; found {
			return l.entries[i], true
		}
	}
	return Entry{}, false
}

// lookUp prefers the exact name, then its very bytes, and last the name in another case.
func (p Path) lookUp(name string) (Entry, bool) {
	l, err := p.listing()
	if err != nil {
		return Entry{}, false
	}
	matches := l.folded[fold(name)]
	for _, i := range matches {
		if l.entries[i].Name == name {
			return l.entries[i], true
		}
	}
	if entry, found := l.matchBytes(name); found {
		return entry, true
	}
	if len(matches) == 0 {
		p.recordMiss(name)
		return Entry{}, false
	}
	return l.entries[matches[0]], true
}

// Find returns the file at a path relative to this folder, in any letter case and with either kind of slash.
// Archives on the way are entered.
func (p Path) Find(relative string) (Path, bool) {
	found, folder, ok := p.walk(relative)
	return found, ok && !folder
}

// FindFolder is Find for a folder.
func (p Path) FindFolder(relative string) (Path, bool) {
	found, folder, ok := p.walk(relative)
	return found, ok && folder
}

func (p Path) walk(relative string) (found Path, folder, ok bool) {
	folder = true
	for element := range strings.SplitSeq(path.Clean(strings.ReplaceAll(relative, `\`, "/")), "/") {
		if !folder {
			if !IsArchiveName(p.name) {
				return Path{}, false, false
			}
			var err error
			p, err = p.Enter()
			if err != nil {
				return Path{}, false, false
			}
		}
		switch element {
		case "", ".":
		case "..":
			p, ok = p.Parent()
			if !ok {
				return Path{}, false, false
			}
		default:
			entry, exists := p.lookUp(element)
			if !exists {
				return Path{}, false, false
			}
			p, folder = p.Child(entry.Name), entry.Folder
		}
	}
	return p, folder, true
}

// withoutPath drops the operation and the name from a system error, since callers name the file themselves.
func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fault.System(err)
}
