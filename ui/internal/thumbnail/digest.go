package thumbnail

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	// A file over largeFile is read again only when its size or its date has changed.
	largeFile    = 1 << 20
	keptListings = 256
)

// A digest is a SHA-256 in hexadecimal, or for a file with no content a word.
type digest string

func digestOf(parts ...string) digest {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return digest(hex.EncodeToString(sum[:]))
}

// A digester tells what files hold. Only one goroutine may use it.
type digester struct {
	cache    *Cache
	listings map[string]listing
}

// A listing is a folder's names, in lower case.
type listing struct {
	modified time.Time
	names    map[string]bool
	digest   digest
}

func newDigester(cache *Cache) *digester {
	return &digester{cache: cache, listings: map[string]listing{}}
}

// of returns the digest of a file's content, or of a folder's names.
func (d *digester) of(ctx context.Context, name string) digest {
	info, err := os.Stat(name)
	switch {
	case err != nil && d.list(filepath.Dir(name)).names[strings.ToLower(filepath.Base(name))]:
		return "in another case" // in which a load would find it
	case err != nil:
		return "absent"
	case info.IsDir():
		return d.list(name).digest
	case !info.Mode().IsRegular():
		return "special"
	}
	sum, err := d.ofFile(ctx, name, info)
	if err != nil {
		return "unreadable"
	}
	return sum
}

func (d *digester) ofFile(ctx context.Context, name string, info fs.FileInfo) (digest, error) {
	if info.Size() <= largeFile {
		return hashFile(ctx, name)
	}
	stamp := digestOf(name, fmt.Sprint(info.Size(), info.ModTime().UnixNano()))
	if known, found := read[digest](d.cache, stamp); found {
		return known, nil
	}
	sum, err := hashFile(ctx, name)
	if err == nil {
		write(d.cache, stamp, sum)
	}
	return sum, err
}

func hashFile(ctx context.Context, name string) (digest, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }() // it was only read
	hash := sha256.New()
	for err == nil {
		_, err = io.CopyN(hash, file, 8<<20)
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
	}
	if !errors.Is(err, io.EOF) {
		return "", err
	}
	return digest(hex.EncodeToString(hash.Sum(nil))), nil
}

func (d *digester) list(folder string) listing {
	info, err := os.Stat(folder)
	if err != nil {
		return listing{}
	}
	if known, found := d.listings[folder]; found && known.modified.Equal(info.ModTime()) {
		return known
	}
	if len(d.listings) >= keptListings {
		clear(d.listings)
	}
	entries, _ := os.ReadDir(folder) // as a load would see it
	fresh := listing{modified: info.ModTime(), names: map[string]bool{}}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
		fresh.names[strings.ToLower(entry.Name())] = true
	}
	fresh.digest = digestOf(names...)
	d.listings[folder] = fresh
	return fresh
}
