package thumbnail

import (
	"bytes"
	"context"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"plinth/assets"
	"plinth/ui/internal/library"
)

// Which files a picture depends on is known only once the asset has loaded. So the cache has two steps, as ccache has:
// the digest of the asset's own file leads to a list of inputs, and the digest of those to the record.

// recordVersion goes up when the same files would give another record.
const recordVersion = "1"

// A record is a tile as the cache has it.
type record struct {
	PNG     []byte  `json:"png"`
	Problem Problem `json:"problem"`
	// Helpers names the other open files that a package could draw on. One more may cure its problem.
	Helpers []string `json:"helpers"`
}

// A subject is where an asset is on disk.
type subject struct {
	// container is its model file, the folder of its package, or the archive that has either.
	container string
	// name tells it from the other assets of the container.
	name string
	// own holds the files that declare it.
	own []string
}

// subjectOf finds none for the demo.
func subjectOf(item *library.Item) (s subject, found bool) {
	if item.Entry.Path == "" {
		return s, false
	}
	file, _ := item.Asset.File()
	s.container, s.name = library.Absolute(file), path.Base(item.Asset.ID)
	info, err := os.Stat(s.container)
	for err != nil && filepath.Dir(s.container) != s.container {
		s.name = path.Join(filepath.Base(s.container), s.name)
		s.container = filepath.Dir(s.container)
		info, err = os.Stat(s.container)
	}
	if err != nil {
		return s, false
	}
	s.own = []string{s.container}
	if info.IsDir() {
		s.own = infoFiles(s.container)
	}
	return s, len(s.own) > 0
}

// infoFiles returns those of a package's folder, with the scripts that they import.
func infoFiles(folder string) (files []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		name, extension := filepath.Join(folder, entry.Name()), strings.ToLower(filepath.Ext(entry.Name()))
		switch {
		case entry.IsDir() && extension != ".pack" && entry.Name()[0] != '.':
			files = append(files, infoFiles(name)...)
		case extension == ".dei" || extension == ".ds" || strings.EqualFold(entry.Name(), "Info"):
			files = append(files, name)
		}
	}
	return files
}

// relative makes names start beside the container, so that a copy of the whole has the same.
func (s subject) relative(names []string) (list []string) {
	for _, name := range names {
		if near, err := filepath.Rel(filepath.Dir(s.container), name); err == nil {
			name = near
		}
		list = append(list, name)
	}
	return list
}

// digestWith extends a digest by the names and the contents of files that are named as by relative.
func (s subject) digestWith(ctx context.Context, digests *digester, before digest, names []string) digest {
	parts := []string{string(before)}
	for _, name := range names {
		file := name
		if !filepath.IsAbs(name) {
			file = filepath.Join(filepath.Dir(s.container), name)
		}
		parts = append(parts, name, string(digests.of(ctx, file)))
	}
	return digestOf(parts...)
}

func (s subject) ownDigest(ctx context.Context, digests *digester) digest {
	return s.digestWith(ctx, digests, digestOf(assets.Version, recordVersion, s.name), s.relative(s.own))
}

func helperNames(item *library.Item, entries []*library.Entry) (names []string) {
	for _, helper := range helpersOf(item, entries) {
		names = append(names, helper.Name())
	}
	return names
}

func (c *Cache) lookUp(ctx context.Context, digests *digester, item *library.Item, entries []*library.Entry) (Tile, bool) {
	s, onDisk := subjectOf(item)
	if c == nil || !onDisk {
		return Tile{}, false
	}
	own := s.ownDigest(ctx, digests)
	inputs, found := read[[]string](c, own)
	if !found {
		return Tile{}, false
	}
	kept, found := read[record](c, s.digestWith(ctx, digests, own, inputs))
	if !found || kept.Problem.Message != "" && !slices.Equal(kept.Helpers, helperNames(item, entries)) {
		return Tile{}, false
	}
	if size, err := png.DecodeConfig(bytes.NewReader(kept.PNG)); err != nil || size.Width != Side || size.Height != Side {
		return Tile{}, false
	}
	decoded, err := png.Decode(bytes.NewReader(kept.PNG))
	if err != nil {
		return Tile{}, false
	}
	picture := image.NewNRGBA(decoded.Bounds())
	draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
	return Tile{Picture: picture, Problem: kept.Problem}, true
}

// store keeps a tile whose files have not changed since they may have been read, and reports whether that is so.
func (c *Cache) store(ctx context.Context, digests *digester, item *library.Item, entries []*library.Entry, inputs []string, since time.Time, tile Tile) (unchanged bool) {
	s, onDisk := subjectOf(item)
	if c == nil || !onDisk {
		return true
	}
	own := s.ownDigest(ctx, digests)
	others := s.relative(slices.DeleteFunc(slices.Clone(inputs), func(name string) bool { return slices.Contains(s.own, name) }))
	whole := s.digestWith(ctx, digests, own, others)
	if slices.ContainsFunc(slices.Concat(s.own, inputs), func(name string) bool { return changedSince(name, since) }) {
		return false
	}
	var encoded bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	if ctx.Err() == nil && encoder.Encode(&encoded, tile.Picture) == nil {
		write(c, whole, record{PNG: encoded.Bytes(), Problem: tile.Problem, Helpers: helperNames(item, entries)})
		write(c, own, others)
	}
	return true
}

// changedSince takes a date in the future for that of a wrong clock.
func changedSince(name string, since time.Time) bool {
	info, err := os.Stat(name)
	return err == nil && info.ModTime().After(since) && info.ModTime().Before(time.Now())
}
