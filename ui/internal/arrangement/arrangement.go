// Package arrangement reads and writes the file that says which models stand where, and what they play:
//
//	file, err := arrangement.Read("cellar.plinth")
//	err = arrangement.Write("copy.plinth", file)
//
// It is JSON. Its keys are a promise: a later version may add some, and one that changes a meaning raises Version.
package arrangement

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"plinth/format/atomicfile"
)

const (
	// Extension ends the name of such a file.
	Extension = ".plinth"
	// Version is the latest that can be read.
	Version = 1

	maxModels = 1000
)

// A File is an arrangement. Its lengths are in the first model's units. In memory its paths are absolute, and on disk
// relative to it.
type File struct {
	Version int     `json:"version"`
	Models  []Model `json:"models"`
	// Support holds files that the models use, such as the game's definitions.
	Support       []string    `json:"support,omitempty"`
	MetresPerUnit float64     `json:"metres_per_unit,omitempty"`
	Up            string      `json:"up,omitempty"`
	Time          float64     `json:"time"`
	Playing       bool        `json:"playing"`
	Figure        bool        `json:"figure,omitempty"`
	HeightScale   bool        `json:"height_scale,omitempty"`
	Camera        *Camera     `json:"camera,omitempty"`
	Comparison    *Comparison `json:"comparison,omitempty"`
}

// A Model is one instance.
type Model struct {
	File       string   `json:"file"` // empty for the demo
	Asset      string   `json:"asset,omitempty"`
	Animations []string `json:"animations,omitempty"`

	Position [3]float32 `json:"position"`
	Yaw      float32    `json:"yaw,omitempty"`
	// MetresPerUnit overrules the file's.
	MetresPerUnit float64   `json:"metres_per_unit,omitempty"`
	Skin          string    `json:"skin,omitempty"`
	Lighting      *Lighting `json:"lighting,omitempty"`

	Clip      string  `json:"clip,omitempty"`
	ClipStart float64 `json:"clip_start,omitempty"`
	Loop      bool    `json:"loop"`
	Seed      uint64  `json:"seed"`
	Untimed   bool    `json:"untimed,omitempty"`
	// Inputs are written as in a scenario: "1.2 trigger ATTACK".
	Inputs []string `json:"inputs,omitempty"`
}

// A Camera with no distance frames the models.
type Camera struct {
	Yaw          float32    `json:"yaw"`
	Pitch        float32    `json:"pitch"`
	FieldOfView  float32    `json:"fov"`
	Orthographic bool       `json:"orthographic,omitempty"`
	Target       [3]float32 `json:"target,omitzero"`
	Distance     float32    `json:"distance,omitempty"`
}

// A Comparison is that of the two models.
type Comparison struct {
	Mode string  `json:"mode"`
	Wipe float32 `json:"wipe"`
	Heat bool    `json:"heat,omitempty"`
}

// Lighting is a model's own.
type Lighting struct {
	Ambient      [3]float32 `json:"ambient"`
	FollowCamera bool       `json:"follow_camera,omitempty"`
	Game         bool       `json:"game,omitempty"`
	Lights       []Light    `json:"lights"`
}

// A Light is a directional one, or with a range a point light.
type Light struct {
	On        bool       `json:"on"`
	Color     [3]float32 `json:"color"`
	Intensity float32    `json:"intensity"`
	Direction [3]float32 `json:"direction"`
	Position  [3]float32 `json:"position,omitzero"`
	Range     float32    `json:"range,omitempty"`
}

// Recognizes reports whether a file's name is that of an arrangement.
func Recognizes(name string) bool { return strings.EqualFold(filepath.Ext(name), Extension) }

// withPaths returns a copy in which each path but the demo's is converted.
func (f File) withPaths(convert func(string) string) File {
	all := func(paths []string) (converted []string) {
		for _, path := range paths {
			converted = append(converted, convert(path))
		}
		return converted
	}
	f.Models, f.Support = slices.Clone(f.Models), all(f.Support)
	for i := range f.Models {
		model := &f.Models[i]
		model.Animations = all(model.Animations)
		if model.File != "" {
			model.File = convert(model.File)
		}
	}
	return f
}

// Read checks the form of the file. Whether its values can be shown is for the world to say.
func Read(name string) (File, error) {
	folder, err := filepath.Abs(filepath.Dir(name))
	if err != nil {
		return File{}, err
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return File{}, err
	}
	f, err := decode(bytes.TrimPrefix(data, []byte("\ufeff"))) // Notepad's byte order mark
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", name, err)
	}
	f = f.withPaths(func(path string) string {
		path = filepath.FromSlash(path)
		if !filepath.IsAbs(path) {
			return filepath.Join(folder, path)
		}
		// Opening a path on another machine would make Windows log in there.
		if volume := filepath.VolumeName(path); strings.HasPrefix(volume, `\\`) && !strings.EqualFold(volume, filepath.VolumeName(folder)) {
			err = fmt.Errorf("%s: it names %s, which is on another machine", name, path)
		}
		return path
	})
	return f, err
}

func decode(data []byte) (f File, err error) {
	err = json.Unmarshal(data, &f)
	syntax, malformed := errors.AsType[*json.SyntaxError](err)
	switch {
	case malformed:
		return f, fmt.Errorf("line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	case f.Version > Version:
		return f, fmt.Errorf("it is an arrangement of version %d, and this Plinth reads up to version %d", f.Version, Version)
	case err != nil:
		return f, err
	case f.Version < 1:
		return f, errors.New(`it has no "version", so it is no arrangement`)
	case len(f.Models) == 0 || len(f.Models) > maxModels:
		return f, fmt.Errorf("it lists %d models, and an arrangement has from 1 to %d", len(f.Models), maxModels)
	}
	return f, nil
}

// Write replaces the file, whole or not at all.
func Write(name string, f File) error {
	folder, err := filepath.Abs(filepath.Dir(name))
	if err != nil {
		return err
	}
	f = f.withPaths(func(path string) string {
		if relative, err := filepath.Rel(folder, path); err == nil { // there is none to another drive
			path = relative
		}
		return filepath.ToSlash(path)
	})
	f.Version = Version
	data, err := json.MarshalIndent(f, "", "  ")
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return atomicfile.WriteBytes(name, append(data, '\n'))
}
