// Package settings keeps what the window remembers from one run to the next.
package settings

import (
	"hash/crc32"
	"maps"
	"slices"
)

const (
	maxRecent = 12
	// MinZoom and MaxZoom bound the size of the interface, as a multiple of the monitor's scale.
	MinZoom, MaxZoom = 0.75, 3.0
	// A window outside these bounds could not be used, or not be made.
	minWindowSide, maxWindowSide = 200, 16384
)

// Settings is the content of the file. The zero value of each field means the default.
type Settings struct {
	Version     int         `json:"version"`
	Window      Window      `json:"window,omitzero"`
	Preferences Preferences `json:"preferences,omitzero"`
	Recent      []string    `json:"recent,omitempty"` // the latest first
	Saved       Saved       `json:"saved,omitzero"`
	// Layout is the single one from before there were workspaces. It is only read, for those that have no entry.
	Layout     Layout               `json:"layout,omitzero"`
	Workspaces map[string]Workspace `json:"workspaces,omitempty"` // by their names in lower case
}

// Window is where the window lay when it was last not maximised.
type Window struct {
	X         int  `json:"x"`
	Y         int  `json:"y"`
	Width     int  `json:"width"`
	Height    int  `json:"height"`
	Maximized bool `json:"maximized"`
}

// Preferences hold choices by their names on the command line, so that they outlast a change to the lists.
type Preferences struct {
	Zoom           float32 `json:"zoom,omitempty"`
	BuiltInDialogs bool    `json:"built_in_dialogs,omitempty"`
	Overlays       string  `json:"overlays,omitempty"` // with commas between, or "none"
	Lights         string  `json:"lights,omitempty"`
	RootMotion     string  `json:"root_motion,omitempty"`
	Budget         string  `json:"budget,omitempty"` // the file of limits that the inspector compares with
}

// A Workspace is what the user has changed in one.
type Workspace struct {
	Layout Layout `json:"layout,omitzero"`
	// Panels says which have been added or taken away, by title.
	Panels map[string]bool `json:"panels,omitempty"`
}

// A Layout is ImGui's description of the panels, in pixels at some scale.
type Layout struct {
	Panels string  `json:"panels"`
	Scale  float32 `json:"scale"`
	// Only the single layout has Bottom and LowBottom: the heights of the lowest panels at scale 1, for a model with
	// states and one without.
	Bottom    float32 `json:"bottom,omitempty"`
	LowBottom float32 `json:"low_bottom,omitempty"`
	// Checksum keeps a damaged text from ImGui, which trusts it and may end the program.
	Checksum uint32 `json:"checksum"`
}

// NewLayout computes the checksum.
func NewLayout(panels string, scale float32) Layout {
	return Layout{Panels: panels, Scale: scale, Checksum: crc32.ChecksumIEEE([]byte(panels))}
}

func (l Layout) sanitized() Layout {
	if l.Checksum != NewLayout(l.Panels, l.Scale).Checksum || l.Scale < MinZoom || min(l.Bottom, l.LowBottom) < 0 {
		return Layout{}
	}
	return l
}

// SetWorkspaces replaces some, and leaves the others.
func (s *Settings) SetWorkspaces(changed map[string]Workspace) {
	if s.Workspaces == nil {
		s.Workspaces = map[string]Workspace{}
	}
	maps.Copy(s.Workspaces, changed)
}

// AddRecent puts a path first among the recent ones.
func (s *Settings) AddRecent(path string) {
	s.Recent = slices.Insert(slices.DeleteFunc(s.Recent, func(other string) bool { return other == path }), 0, path)
	s.sanitize()
}

// sanitize gives its default to each value that cannot be used.
func (s *Settings) sanitize() {
	if w := s.Window; min(w.Width, w.Height) < minWindowSide || max(w.Width, w.Height) > maxWindowSide {
		s.Window = Window{}
	}
	if zoom := s.Preferences.Zoom; zoom < MinZoom || zoom > MaxZoom {
		s.Preferences.Zoom = 0
	}
	s.Layout = s.Layout.sanitized()
	for name, workspace := range s.Workspaces {
		workspace.Layout = workspace.Layout.sanitized()
		s.Workspaces[name] = workspace
	}
	s.Recent = slices.DeleteFunc(s.Recent, func(path string) bool { return path == "" })
	s.Recent = s.Recent[:min(len(s.Recent), maxRecent)]
}
