package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"plinth/format/atomicfile"
)

const (
	// version goes up when a field changes its meaning, and Load must then convert the earlier ones.
	version     = 1
	maxFileSize = 1 << 20
)

var errCorrupt = errors.New("it is damaged")

// A File is the name of a settings file.
type File string

// UserFile returns the one in the user's configuration folder, or "" if there is no such folder.
func UserFile() File {
	folder, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return File(filepath.Join(folder, "plinth", "settings.json"))
}

// RecoveryFolder returns where copies of unsaved edits are kept, in the user's state folder, or "" if there is none.
func RecoveryFolder() string {
	state, err := stateFolder()
	if err != nil {
		return ""
	}
	return filepath.Join(state, "plinth", "recovery")
}

func stateFolder() (string, error) {
	switch runtime.GOOS {
	case "windows":
		return os.UserCacheDir() // %LocalAppData%
	case "darwin":
		return os.UserConfigDir()
	}
	if folder := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(folder) {
		return folder, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state"), err
}

// Load always returns settings that can be used. An error says why they are the defaults. A damaged file is set aside.
func (f File) Load() (Settings, error) {
	s, err := f.read()
	if errors.Is(err, errCorrupt) {
		aside := string(f) + ".damaged"
		if os.Rename(string(f), aside) == nil {
			return Settings{}, fmt.Errorf("%s: %w; it is now named %s", f, err, filepath.Base(aside))
		}
	}
	if err != nil {
		return Settings{}, fmt.Errorf("%s: %w", f, err)
	}
	s.sanitize()
	return s, nil
}

func (f File) read() (s Settings, err error) {
	switch info, err := os.Stat(string(f)); {
	case errors.Is(err, fs.ErrNotExist):
		return s, nil
	case err != nil:
		return s, errors.Unwrap(err)
	case !info.Mode().IsRegular() || info.Size() > maxFileSize:
		return s, fmt.Errorf("%w (it is no ordinary file of at most 1 MiB)", errCorrupt)
	}
	text, err := os.ReadFile(string(f))
	if err != nil {
		return s, errors.Unwrap(err)
	}
	// A field of another type does not stop the rest from being read, so a later version is still seen.
	err = json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &s)
	switch {
	case s.Version > version:
		return s, errors.New("it is from a later Plinth, and is left as it is")
	case err != nil:
		return s, fmt.Errorf("%w (%w)", errCorrupt, err)
	case s.Version < 1:
		return s, fmt.Errorf("%w (it names no version)", errCorrupt)
	}
	return s, nil
}

// Update changes the file as it is now, so that what another window has stored meanwhile stays.
func (f File) Update(change func(*Settings)) error {
	s, err := f.Load()
	change(&s)
	if f == "" || err != nil && !errors.Is(err, errCorrupt) {
		return err
	}
	s.Version = version
	text, err := json.MarshalIndent(s, "", "  ")
	if err == nil {
		err = os.MkdirAll(filepath.Dir(string(f)), 0o700)
	}
	if err == nil {
		err = atomicfile.WriteBytes(string(f), append(text, '\n'))
	}
	return err
}
