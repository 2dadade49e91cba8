package thumbnail

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"
)

const (
	// CacheLimit bounds the user's cache, in bytes.
	CacheLimit = 256 << 20
	// blockSize is what the smallest file takes on most disks.
	blockSize = 4096
)

// A Cache is a folder of small JSON files, each named by a digest. When it outgrows its limit, those that were used the
// longest ago go. It is only an aid, so a file that is damaged or cannot be written is no error. A nil cache keeps
// nothing. Several goroutines, and several programs, may use one.
type Cache struct {
	folder string
	limit  int64

	mutex    sync.Mutex
	measured bool
	size     int64
}

// NewCache makes the folder only when there is something to keep.
func NewCache(folder string, limit int64) *Cache { return &Cache{folder: folder, limit: limit} }

// UserCache returns the one in the user's cache folder, or nil if there is no such folder.
func UserCache() *Cache {
	folder, err := os.UserCacheDir()
	if err != nil {
		return nil
	}
	return NewCache(filepath.Join(folder, "plinth", "thumbnails"), CacheLimit)
}

var cacheFileName = regexp.MustCompile(`^[0-9a-f]{64}\.json$`)

func (c *Cache) fileOf(key digest) string { return filepath.Join(c.folder, string(key)+".json") }

func read[T any](c *Cache, key digest) (value T, found bool) {
	if c == nil {
		return value, false
	}
	text, err := os.ReadFile(c.fileOf(key))
	if err != nil || json.Unmarshal(text, &value) != nil {
		return value, false
	}
	_ = os.Chtimes(c.fileOf(key), time.Time{}, time.Now()) // marks it as used
	return value, true
}

func write[T any](c *Cache, key digest, value T) {
	text, err := json.Marshal(value)
	if c == nil || err != nil || os.MkdirAll(c.folder, 0o700) != nil || os.WriteFile(c.fileOf(key), text, 0o600) != nil {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.size += inBlocks(int64(len(text)))
	if !c.measured || c.size > c.limit {
		c.trim()
	}
}

func inBlocks(size int64) int64 { return (size + blockSize - 1) / blockSize * blockSize }

// trim measures the folder. If that is over the limit it frees a quarter, so that it is not measured at every write.
func (c *Cache) trim() {
	entries, _ := os.ReadDir(c.folder)
	var files []fs.FileInfo
	c.measured, c.size = true, 0
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && cacheFileName.MatchString(entry.Name()) {
			files = append(files, info)
			c.size += inBlocks(info.Size())
		}
	}
	if c.size <= c.limit {
		return
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, file := range files {
		if c.size > c.limit*3/4 && os.Remove(filepath.Join(c.folder, file.Name())) == nil {
			c.size -= inBlocks(file.Size())
		}
	}
}
