package app

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"plinth/assets"
	"plinth/scene"
	"plinth/ui/internal/document"
	"plinth/ui/internal/world"
)

// A fixture is an app on a copy of the demo.
type fixture struct {
	testing.TB
	*App
	folder string
}

const (
	demoPack  = "org.plinth.demo.pack"
	demoInfo  = demoPack + "/Info.dei"
	demoModel = demoPack + "/pip.md5mesh"
)

func (b *fixture) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func newFixture(t testing.TB, watch bool, name string) *fixture {
	b := startIn(t, demoCopy(t), watch)
	b.open(name)
	return b
}

func demoCopy(t testing.TB) string {
	b := &fixture{TB: t, folder: t.TempDir()}
	demo, err := fs.Sub(assets.Demo, assets.DemoFolder)
	b.must(err)
	b.must(os.CopyFS(b.folder, demo))
	return b.folder
}

// recoveryFolder is hidden, so that neither browsing nor opening the folder meets it.
const recoveryFolder = ".recovery"

// startIn starts another run of the program, with nothing open.
func startIn(t testing.TB, folder string, watch bool) *fixture {
	b := &fixture{TB: t, folder: folder}
	b.App = New(Config{Interactive: true, Watch: watch, RecoveryFolder: b.path(recoveryFolder)})
	t.Cleanup(b.Close)
	return b
}

func (b *fixture) path(name string) string { return filepath.Join(b.folder, name) }

// A command is one of the app's, the world's or a document's.
type command any

// try does not wait for what the commands load.
func (b *fixture) try(commands ...command) error {
	var wrapped []Command
	for _, c := range commands {
		switch c := c.(type) {
		case world.Command:
			wrapped = append(wrapped, InWorld(c))
		case document.Command:
			wrapped = append(wrapped, InDocument(c))
		default:
			wrapped = append(wrapped, c.(Command))
		}
	}
	return b.Do(wrapped...)
}

func (b *fixture) instance() *world.Instance { return b.World.Active() }

// do waits for whatever the commands load.
func (b *fixture) do(commands ...command) {
	b.Helper()
	b.must(b.try(commands...))
	b.must(b.Wait(b.Context()))
}

func (b *fixture) open(name string) { b.do(Open{Paths: []string{b.path(name)}}) }

func (b *fixture) read(name string) string {
	data, err := os.ReadFile(b.path(name))
	b.must(err)
	return string(data)
}

// replace edits a file as many editors do: it moves the old one away, and writes a new one.
func (b *fixture) replace(name, old, text string) {
	b.Helper()
	before := b.read(name)
	if !strings.Contains(before, old) {
		b.Fatalf("%s has no %q", name, old)
	}
	b.must(os.Rename(b.path(name), b.path(name+"~")))
	b.must(os.WriteFile(b.path(name), []byte(strings.Replace(before, old, text, 1)), 0o644))
}

// await takes in events until something holds.
func (b *fixture) await(what string, reached func() bool) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.Context(), time.Minute)
	defer cancel()
	if b.tasks.RunUntil(ctx, func() bool { return reached() && b.Library.LoadCount() == 0 }) != nil {
		b.Fatalf("gave up waiting for %s: %v", what, b.Failures)
	}
}

func (b *fixture) answer(label string) {
	b.Helper()
	if b.Question != nil {
		for _, answer := range b.Question.Answers {
			if answer.Label == label {
				b.do(answer.Reply)
				return
			}
		}
	}
	b.Fatalf("%q is no answer to %+v", label, b.Question)
}

func (b *fixture) priority(state string) int {
	setup := b.instance().Setup
	return b.instance().Playback.Run.States()[setup.FindState(state)].Sequences[0].Priority
}

func setPriority(state string, priority int) command {
	return document.Edit{Name: "a priority", Change: func(s *scene.Setup) { s.States[s.FindState(state)].Sequences[0].Priority = priority }}
}

func want[T comparable](t testing.TB, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}
