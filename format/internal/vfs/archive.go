package vfs

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/flate"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"math"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"plinth/format/internal/fault"
	"plinth/format/internal/limit"
)

const (
	// maxInflation is how many times its size a deflated stream can unpack to.
	maxInflation = 1032

	// Archives may unpack to usualGrowth times their size, and so much more in all, or in one file that is no image.
	// Models pack to a tenth or so.
	usualGrowth           = 100
	spareInAll, spareEach = 128 << 20, 8 << 20
	// A map of one colour packs to a thousandth. The larger ones are 4096x4096 with mip levels, uncompressed.
	ordinaryImageBytes, spareForImages = 96 << 20, 3 << 29
	// Opening an archive counts as unpacking that much, since many entries can share the bytes of one inner archive.
	archiveCost, entryCost = 32 << 10, 1 << 10
)

// IsArchiveName reports whether a file of that name is entered like a folder.
func IsArchiveName(name string) bool {
	ext := strings.ToLower(path.Ext(name))
	return ext == ".zip" || ext == ".pack" || ext == ".pk3" || ext == ".pk4" || ext == ".dpk"
}

// IsArchiveData reports whether a file with these first bytes is a ZIP.
func IsArchiveData(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06"))
}

type archive struct {
	store   *Store
	name    string // for messages
	depth   int
	packed  int64 // the size of the outermost archive around it
	file    Path  // the archive itself
	data    *io.SectionReader
	reader  *zip.Reader
	files   map[string]*zip.File
	folders map[string][]Entry
	counted map[string]bool // files already charged to the store, which reading again does not charge twice
}

// Enter returns the top of a ZIP archive as a folder, which look-ups cannot leave.
func (p Path) Enter() (Path, error) {
	key := p.String()
	p.store.mutex.Lock()
	a := p.store.archives[key]
	p.store.mutex.Unlock()
	if a == nil {
		var err error
		a, err = openArchive(p)
		if err != nil {
			return Path{}, err
		}
		p.store.mutex.Lock()
		p.store.archives[key] = a
		p.store.mutex.Unlock()
	}
	return Path{store: p.store, tree: a, name: "."}, nil
}

// ArchiveFile returns the innermost archive that a path lies in, as a file of the folder around it.
func (p Path) ArchiveFile() (Path, bool) {
	if a, inArchive := p.tree.(*archive); inArchive {
		return a.file, true
	}
	return Path{}, false
}

// OuterArchiveFolder returns the folder that holds this path's archive, if that folder is in an archive too. A package
// has none, since it reads only inside itself.
func (p Path) OuterArchiveFolder() (Path, bool) {
	if a, inArchive := p.tree.(*archive); inArchive && a.depth > 1 && a.file.Ext() != ".pack" {
		return a.file.Parent()
	}
	return Path{}, false
}

func openArchive(p Path) (*archive, error) {
	depth := p.tree.archiveDepth() + 1
	if depth > limit.ArchiveDepth {
		return nil, limit.TooDeep("archives", limit.ArchiveDepth)
	}
	if err := p.checkSeal(); err != nil {
		return nil, err
	}
	p.recordRead(false)
	data, err := p.tree.section(p.name)
	if err != nil {
		return nil, withoutPath(err)
	}
	reader, err := zip.NewReader(data, data.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fault.Corrupt("it is not a ZIP archive, or it is cut off: its directory cannot be read (%w)", err)
	}
	a := &archive{
		store: p.store, name: p.String(), depth: depth, file: p, data: data, reader: reader,
		files: map[string]*zip.File{}, folders: map[string][]Entry{".": nil}, counted: map[string]bool{},
	}
	if outer, nested := p.tree.(*archive); nested {
		a.packed = outer.packed
	} else {
		a.packed = data.Size()
		p.store.mutex.Lock()
		p.store.packed += a.packed
		p.store.mutex.Unlock()
	}
	cost := int64(archiveCost)
	for _, file := range reader.File {
		cost += entryCost + int64(len(file.Name)*(1+strings.Count(file.Name, "/")+strings.Count(file.Name, `\`)))
	}
	if err := a.charge(".", cost); err != nil {
		return nil, err
	}
	for _, file := range reader.File {
		a.add(file)
	}
	return a, nil
}

func (a *archive) add(file *zip.File) {
	stored := strings.ReplaceAll(file.Name, `\`, "/")
	if strings.HasSuffix(stored, "/") {
		return
	}
	// Cleaning from the root keeps a name with ".." inside the archive.
	stored = strings.TrimPrefix(path.Clean("/"+stored), "/")
	if stored == "" || strings.Count(stored, "/") > limit.Nesting {
		return
	}
	name := shownName(stored)
	if a.files[name] != nil {
		return
	}
	a.files[name] = file
	for isFolder := false; ; isFolder = true {
		entry := Entry{Name: path.Base(name), Folder: isFolder, stored: path.Base(stored)}
		name, stored = path.Dir(name), path.Dir(stored)
		_, known := a.folders[name]
		a.folders[name] = append(a.folders[name], entry)
		if known {
			return
		}
	}
}

// shownName decodes each element of a path that is not UTF-8 by the format's own code page, which has every byte.
func shownName(stored string) string {
	elements := strings.Split(stored, "/")
	for i, element := range elements {
		if !utf8.ValidString(element) {
			elements[i], _ = charmap.CodePage437.NewDecoder().String(element)
		}
	}
	return strings.Join(elements, "/")
}

func (a *archive) list(dir string) ([]Entry, error) {
	entries, ok := a.folders[dir]
	if !ok {
		return nil, fs.ErrNotExist
	}
	return entries, nil
}

func (a *archive) stat(name string) (Entry, error) {
	if file := a.files[name]; file != nil {
		return Entry{Name: path.Base(name), Size: int64(min(file.UncompressedSize64, math.MaxInt64))}, nil
	}
	_, err := a.list(name)
	return Entry{Name: path.Base(name), Folder: true}, err
}

// stored returns a file's bytes as they lie in the archive.
func (a *archive) stored(name string) (*zip.File, *io.SectionReader, error) {
	file := a.files[name]
	if file == nil {
		return nil, nil, fs.ErrNotExist
	}
	if file.Flags&1 != 0 {
		return nil, nil, fault.Unsupported("it is encrypted")
	}
	if file.Method != zip.Store && file.Method != zip.Deflate {
		return nil, nil, fault.Unsupported("it is packed by ZIP method %d; only stored and deflated files can be read", file.Method)
	}
	offset, err := file.DataOffset()
	if err != nil {
		return nil, nil, fault.Corrupt("its header in the archive is damaged (%w)", err)
	}
	if file.CompressedSize64 > uint64(max(0, a.data.Size()-offset)) || file.UncompressedSize64/maxInflation > file.CompressedSize64 {
		return nil, nil, fault.Corrupt("the archive gives it a size that it cannot have")
	}
	return file, io.NewSectionReader(a.data, offset, int64(file.CompressedSize64)), nil
}

func (a *archive) read(name string) ([]byte, error) {
	file, section, err := a.stored(name)
	if err != nil {
		return nil, err
	}
	if err := a.charge(name, int64(file.UncompressedSize64)); err != nil {
		return nil, err
	}
	data := make([]byte, section.Size())
	_, err = io.ReadFull(section, data)
	if err == nil && file.Method == zip.Deflate {
		packed := flate.NewReader(bytes.NewReader(data))
		data = make([]byte, file.UncompressedSize64)
		_, err = io.ReadFull(packed, data)
	}
	if err == nil && crc32.ChecksumIEEE(data) != file.CRC32 {
		err = zip.ErrChecksum
	}
	if err != nil {
		return nil, fault.Corrupt("it is damaged in the archive (%w)", err)
	}
	return data, nil
}

func (a *archive) charge(name string, size int64) error {
	a.store.mutex.Lock()
	defer a.store.mutex.Unlock()
	if a.counted[name] {
		return nil
	}
	if err := limit.Check(size, a.store.limits.FileBytes, "bytes in one file"); err != nil {
		return err
	}
	if err := limit.Check(a.store.unpacked+size, a.store.limits.UnpackedBytes, "bytes unpacked from archives"); err != nil {
		return err
	}
	if err := a.store.limits.CheckExpansion(a.store.unpacked+size, spareInAll+a.store.imageSpare+usualGrowth*a.store.packed, fmt.Sprintf("bytes unpacked from archives of %d bytes", a.store.packed)); err != nil {
		return err
	}
	a.counted[name] = true
	a.store.unpacked += size
	return nil
}

// allowForImage lets an image of an ordinary size be unpacked, however small its packed form is.
func (a *archive) allowForImage(name string, size int64) {
	a.store.mutex.Lock()
	defer a.store.mutex.Unlock()
	if !a.counted[name] && size <= ordinaryImageBytes {
		a.store.imageSpare = min(a.store.imageSpare+size, spareForImages)
	}
}

func (a *archive) checkGrowth(size int64) error {
	return a.store.limits.CheckExpansion(size, spareEach+usualGrowth*a.packed, fmt.Sprintf("bytes unpacked from an archive of %d bytes", a.packed))
}

func (a *archive) section(name string) (*io.SectionReader, error) {
	if file, section, err := a.stored(name); err != nil || file.Method == zip.Store {
		return section, err
	}
	return sectionOf(a.read(name))
}

func (a *archive) describe(name string) string { return filepath.Join(a.name, name) }

func (a *archive) archiveDepth() int { return a.depth }

// CheckUnpacking applies the limits to a file that, if it is an archive, something else will unpack.
func CheckUnpacking(data []byte, limits limit.Limits) error {
	if !IsArchiveData(data) {
		return nil
	}
	var size int64
	if reader, _ := zip.NewReader(bytes.NewReader(data), int64(len(data))); reader != nil { // a fault is for the other to find
		for _, file := range reader.File {
			size += int64(min(file.UncompressedSize64, 1<<40))
		}
	}
	unit := fmt.Sprintf("bytes unpacked from an archive of %d bytes", len(data))
	return cmp.Or(limit.Check(size, limits.UnpackedBytes, unit), limits.CheckExpansion(size, spareInAll+usualGrowth*int64(len(data)), unit))
}
