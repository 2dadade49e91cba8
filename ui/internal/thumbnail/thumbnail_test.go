package thumbnail

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"plinth/format"
	"plinth/renderer/headless"
	"plinth/scene"
	"plinth/ui/internal/library"
)

const wall = "mtllib wall.mtl\nusemtl brick\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"

var red, green, blue = color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 255, 0, 255}, color.NRGBA{0, 0, 255, 255}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func plainPNG(paint color.NRGBA) string {
	picture := image.NewNRGBA(image.Rect(0, 0, 8, 8))
	draw.Draw(picture, picture.Rect, image.NewUniform(paint), image.Point{}, draw.Src)
	var file strings.Builder
	_ = png.Encode(&file, picture) // a builder takes anything
	return file.String()
}

func writeFiles(t *testing.T, folder string, files map[string]string) string {
	for name, content := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o644))
	}
	return folder
}

func wallFiles(paint color.NRGBA) map[string]string {
	return map[string]string{"wall.obj": wall, "wall.mtl": "newmtl brick\nKd 1 1 1\nmap_Kd brick.png\n", "brick.png": plainPNG(paint)}
}

// A session is one run of the program, with a file open.
type session struct {
	*testing.T
	*Queue
	entries []*library.Entry
	items   []*library.Item
}

func noContext() (func(), error) { return nil, errors.New("there is no context") }

func open(t *testing.T, path string, cache *Cache, attach Attach) *session {
	catalog, err := format.Open(t.Context(), path, format.Options{})
	must(t, err)
	s := &session{T: t, entries: []*library.Entry{{Path: path, Catalog: catalog}}}
	s.items = library.NewIndex(s.entries).Items
	s.Queue = NewQueue(Config{
		Options: format.Options{Thorough: true}, Cache: cache, Turn: library.NewTurn(),
		NewContext: func() Attach { return attach }, Go: func(work func()) { go work() },
	})
	t.Cleanup(s.Close)
	return s
}

// await asks for some items in every frame, until their tiles are as wanted.
func (s *session) await(items []*library.Item, reached func([]Tile) bool) []Tile {
	s.Helper()
	for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(time.Millisecond) {
		var tiles []Tile
		for _, item := range items {
			tiles = append(tiles, s.Tile(item))
		}
		s.EndFrame(s.entries)
		if reached(tiles) {
			return tiles
		}
	}
	s.Fatal("gave up waiting for the tiles")
	return nil
}

func allDone(tiles []Tile) bool {
	return !slices.ContainsFunc(tiles, func(tile Tile) bool { return !tile.Done })
}

// first returns the first asset's tile, and ends the session once that is in the cache.
func (s *session) first() Tile {
	defer s.Close()
	return s.await(s.items[:1], allDone)[0]
}

// hue names the channel that rules the middle of a tile.
func hue(tile Tile) string {
	if tile.Picture == nil {
		return "none"
	}
	switch c := tile.Picture.NRGBAAt(Side/2, Side/2); {
	case c.R/2 > max(c.G, c.B):
		return "red"
	case c.G/2 > max(c.R, c.B):
		return "green"
	case c.B/2 > max(c.R, c.G):
		return "blue"
	}
	return "other"
}

func wantHue(t *testing.T, what string, tile Tile, want string) {
	t.Helper()
	if got := hue(tile); got != want {
		t.Errorf("%s is %s, want %s (%s)", what, got, want, tile.Problem.Message)
	}
}

// With no context nothing can be drawn, so a picture can only be the cache's.
func TestTheCacheGoesByContent(t *testing.T) {
	cache, folder := NewCache(t.TempDir(), CacheLimit), writeFiles(t, t.TempDir(), wallFiles(red))
	wantHue(t, "a drawn wall", open(t, folder, cache, headless.Open).first(), "red")
	wantHue(t, "the same from the cache", open(t, folder, cache, noContext).first(), "red")
	elsewhere := writeFiles(t, t.TempDir(), wallFiles(red))
	wantHue(t, "a copy, opened as a file", open(t, filepath.Join(elsewhere, "wall.obj"), cache, noContext).first(), "red")

	writeFiles(t, folder, map[string]string{"brick.png": plainPNG(green)})
	wantHue(t, "the cache's, with a new texture", open(t, folder, cache, noContext).first(), "none")
	wantHue(t, "the wall with a new texture", open(t, folder, cache, headless.Open).first(), "green")
	wantHue(t, "the copy with the old one", open(t, elsewhere, cache, noContext).first(), "red")

	writeFiles(t, elsewhere, map[string]string{"WALL.obj.dei": "asset model.thing.wall { hidden <@0> }"})
	wantHue(t, "the cache's, once a sidecar has come", open(t, elsewhere, cache, noContext).first(), "none")

	kept, err := filepath.Glob(filepath.Join(cache.folder, "*.json"))
	must(t, err)
	for _, name := range kept {
		must(t, os.Truncate(name, 9))
	}
	wantHue(t, "the wall, with a damaged cache", open(t, folder, cache, headless.Open).first(), "green")
}

func TestProblemsAreMarkedUntilTheyAreMended(t *testing.T) {
	files := wallFiles(red)
	delete(files, "brick.png")
	files["x torn.glb"] = "glTF cut off"
	cache, folder := NewCache(t.TempDir(), CacheLimit), writeFiles(t, t.TempDir(), files)
	s := open(t, folder, cache, headless.Open)
	tiles := s.await(s.items, allDone)
	s.Close()
	if p := tiles[0].Problem; p.Severity != scene.Warning || !strings.Contains(p.Message, "brick.png") || tiles[0].Picture == nil {
		t.Errorf("the wall with no texture has %+v", p)
	}
	if p := tiles[1].Problem; p.Severity != scene.Error || !strings.Contains(p.Message, "x torn.glb") || tiles[1].Picture != nil {
		t.Errorf("the torn file has %+v", p)
	}
	if got := open(t, folder, cache, noContext).first().Problem; got != tiles[0].Problem {
		t.Errorf("the cache has %+v", got)
	}
	writeFiles(t, folder, map[string]string{"Brick.PNG": plainPNG(blue)})
	mended := open(t, folder, cache, headless.Open).first()
	wantHue(t, "the mended wall", mended, "blue")
	if mended.Problem != (Problem{}) {
		t.Errorf("the mended wall has %+v", mended.Problem)
	}
}

func TestAPackageShowsItsIconUntilItIsDrawn(t *testing.T) {
	files := wallFiles(red)
	files["icon.png"] = plainPNG(blue)
	files["Info.dei"] = "title: Wall\nasset model.thing.wall { path = \"wall.obj\" }"
	zipped := func() string {
		var archive bytes.Buffer
		w := zip.NewWriter(&archive)
		undated := fstest.MapFS{} // so that two archives have the same bytes
		for name, content := range files {
			undated[name] = &fstest.MapFile{Data: []byte(content)}
		}
		must(t, w.AddFS(undated))
		must(t, w.Close())
		return writeFiles(t, t.TempDir(), map[string]string{"wall.pack": archive.String()})
	}
	unzipped := func() string { return writeFiles(t, filepath.Join(t.TempDir(), "wall.pack"), files) }
	for _, build := range []func() string{zipped, unzipped} {
		cache := NewCache(t.TempDir(), CacheLimit)
		s := open(t, build(), cache, headless.Open)
		s.config.Turn.Take(t.Context()) // as while the window loads a model
		icon := s.await(s.items, func(tiles []Tile) bool { return tiles[0].IsIcon })[0]
		wantHue(t, "the icon", icon, "blue")
		if icon.Done || !s.Busy() {
			t.Error("it was drawn out of turn")
		}
		s.config.Turn.Release()
		wantHue(t, "the thumbnail", s.first(), "red")
		wantHue(t, "a copy, from the cache", open(t, build(), cache, noContext).first(), "red")

		files["Info.dei"] += "\n# edited"
		if tile := open(t, build(), cache, noContext).first(); !tile.IsIcon {
			t.Error("the cache has a picture for another Info file")
		}
	}
}

func TestOnlyWhatIsInSightIsDrawnAndInThatOrder(t *testing.T) {
	files := wallFiles(red)
	for i := range 9 {
		files[fmt.Sprint(i, ".obj")] = wall
	}
	s := open(t, writeFiles(t, t.TempDir(), files), nil, headless.Open)
	s.config.Turn.Take(t.Context())
	stageOf := func(item *library.Item) stage {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		return s.jobs[jobKey{item.Entry.Path, item.Asset.ID}].stage
	}
	s.await(s.items[:4], func([]Tile) bool { return stageOf(s.items[3]) == uncached })
	scrolledTo := []*library.Item{s.items[8], s.items[6], s.items[7]}
	s.await(scrolledTo, func([]Tile) bool { return true })
	s.config.Turn.Release()
	s.await(scrolledTo, func(tiles []Tile) bool {
		if tiles[1].Done && stageOf(scrolledTo[0]) != finished || tiles[2].Done && stageOf(scrolledTo[1]) != finished {
			t.Fatal("a later tile came first")
		}
		return allDone(tiles)
	})
	if slices.ContainsFunc(s.items[:4], func(item *library.Item) bool { return stageOf(item) == finished }) {
		t.Error("a tile that was scrolled past has been drawn")
	}
	wantHue(t, "a tile that is scrolled back to", s.first(), "red")
}

func TestTilesOutOfSightAreForgotten(t *testing.T) {
	files := map[string]string{}
	for i := range 3 * keptTiles {
		files[fmt.Sprint(i, ".obj")] = ""
	}
	s := open(t, writeFiles(t, t.TempDir(), files), nil, noContext)
	for screen := range slices.Chunk(s.items, 50) {
		s.await(screen, allDone)
	}
	if len(s.jobs) != keptTiles+50 {
		t.Errorf("%d tiles are kept", len(s.jobs))
	}
}

func TestTheCacheStaysWithinItsLimit(t *testing.T) {
	const limit = 20 * blockSize
	cache := NewCache(writeFiles(t, t.TempDir(), map[string]string{"notes.txt": "not the cache's"}), limit)
	key := func(i int) digest { return digestOf(fmt.Sprint(i)) }
	for i := range 100 {
		write(cache, key(i), strings.Repeat("x", blockSize+1)) // two blocks
		must(t, os.Chtimes(cache.fileOf(key(i)), time.Time{}, time.Unix(int64(1e9+i), 0)))
		if _, found := read[string](cache, key(0)); !found {
			t.Fatalf("the record that is used all the time has gone after %d others", i)
		}
		if files, _ := filepath.Glob(filepath.Join(cache.folder, "*.json")); len(files) > 10 {
			t.Fatalf("it has %d records of two blocks", len(files))
		}
	}
	_, hasOld := read[string](cache, key(80))
	_, hasNew := read[string](cache, key(99))
	if _, err := os.Stat(filepath.Join(cache.folder, "notes.txt")); err != nil || hasOld || !hasNew {
		t.Errorf("an old record is there: %v; the latest: %v; another's file: %v", hasOld, hasNew, err)
	}
}
