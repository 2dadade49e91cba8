package window

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/settings"
	"plinth/ui/internal/world"
)

const defaultOverlays = scene.Grid | scene.Shadow | scene.Cylinder | scene.Guides

// A settingsStore carries settings from one run to the next. It stores only what has changed in this window, so a flag does not
// become a preference, and windows that are open together do not undo one another.
type settingsStore struct {
	file   settings.File
	stored settings.Settings
	// atStart is what the window began with, flags and all.
	atStart settings.Settings

	start   func(work func()) // on another goroutine
	writing sync.Mutex
	writers sync.WaitGroup
}

// restoreCommand returns the command that sets the world up as it was left.
func (m *settingsStore) restoreCommand() app.Command {
	preferences := m.stored.Preferences
	shown := defaultOverlays
	if preferences.Overlays != "" {
		shown = 0
		for name := range strings.SplitSeq(preferences.Overlays, ",") {
			if i := indexByName(world.Overlays, name); i >= 0 {
				shown |= world.Overlays[i].Value
			}
		}
	}
	return app.InWorld(
		world.SetOverlays{Show: shown},
		world.SetLighting{Lighting: world.Lightings[max(0, indexByName(world.Lightings, preferences.Lights))].Value},
		world.SetRootMotion{Motion: world.RootMotions[max(0, indexByName(world.RootMotions, preferences.RootMotion))].Value},
	)
}

func indexByName[T any](choices []world.Choice[T], name string) int {
	return slices.IndexFunc(choices, func(c world.Choice[T]) bool { return c.Name == name })
}

// nameOf returns "" for a value that is not among the choices.
func nameOf[T comparable](choices []world.Choice[T], value T) string {
	if i := slices.IndexFunc(choices, func(c world.Choice[T]) bool { return c.Value == value }); i >= 0 {
		return choices[i].Name
	}
	return ""
}

// update does not keep the window waiting for the disk.
func (m *settingsStore) update(change func(*settings.Settings)) {
	m.writers.Add(1)
	m.start(func() {
		defer m.writers.Done()
		m.writing.Lock()
		defer m.writing.Unlock()
		if err := m.file.Update(change); err != nil {
			fmt.Fprintln(os.Stderr, "plinth: the settings are not saved:", err)
		}
	})
}

func (l *loop) currentSettings() settings.Settings {
	s := settings.Settings{Window: geometryOf(l.window), Preferences: l.panels.Preferences}
	var overlays []string
	for _, overlay := range world.Overlays {
		if l.app.World.View.Show&overlay.Value&^l.panels.BorrowedOverlays() != 0 {
			overlays = append(overlays, overlay.Name)
		}
	}
	s.Preferences.Overlays = cmp.Or(strings.Join(overlays, ","), "none")
	s.Preferences.Lights = nameOf(world.Lightings, l.app.World.View.Lighting)
	s.Preferences.RootMotion = nameOf(world.RootMotions, l.app.World.RootMotion)
	return s
}

func keepIfChanged[T comparable](stored *T, atStart, now T) {
	if now != atStart {
		*stored = now
	}
}

// saveSettings stores the settings as the window closes.
func (l *loop) saveSettings() {
	before := l.settings.atStart
	now := l.currentSettings()
	workspaces := l.panels.ChangedWorkspaces()
	l.settings.update(func(s *settings.Settings) {
		s.SetWorkspaces(workspaces)
		if now.Window.Maximized {
			s.Window = cmp.Or(s.Window, before.Window)
			s.Window.Maximized = true
		} else if now.Window != (settings.Window{}) {
			keepIfChanged(&s.Window, before.Window, now.Window)
		}
		stored := &s.Preferences
		was := before.Preferences
		is := now.Preferences
		keepIfChanged(&stored.Zoom, was.Zoom, is.Zoom)
		keepIfChanged(&stored.BuiltInDialogs, was.BuiltInDialogs, is.BuiltInDialogs)
		keepIfChanged(&stored.Overlays, was.Overlays, is.Overlays)
		keepIfChanged(&stored.Lights, was.Lights, cmp.Or(is.Lights, was.Lights))
		keepIfChanged(&stored.RootMotion, was.RootMotion, is.RootMotion)
	})
	l.settings.writers.Wait()
}

// noteRecent lists the file on view, unless it was only previewed while browsing its folder.
func (l *loop) noteRecent() {
	s := l.app.Active()
	if s == nil || s.Entry.Path == "" || l.app.Library.IsPreview(s.Entry) {
		return
	}
	if path, err := filepath.Abs(s.Entry.Path); err == nil && slices.Index(l.panels.Recent, path) != 0 {
		l.changeSettings(func(s *settings.Settings) { s.AddRecent(path) })
	}
}

func (l *loop) changeSettings(change func(*settings.Settings)) {
	change(&l.settings.stored)
	l.panels.Recent, l.panels.Saved = l.settings.stored.Recent, l.settings.stored.Saved
	l.settings.update(change)
}
