package app

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"plinth/scene"
	"plinth/ui/internal/document"
)

// A test's child process is the test binary again, with a folder to work in.
const childFolder, childArgument = "PLINTH_TEST_FOLDER", "PLINTH_TEST_ARGUMENT"

// runChild returns the output of a test that is meant to die.
func (b *fixture) runChild(test, argument string) string {
	child := exec.Command(os.Args[0], "-test.run=^"+test+"$")
	child.Env = append(os.Environ(), childFolder+"="+b.folder, childArgument+"="+argument)
	output, err := child.CombinedOutput()
	if err == nil {
		b.Fatalf("the child has ended well:\n%s", output)
	}
	return string(output)
}

// changeFiles does what goes beyond one model: it opens another, joins clips, or lets another program change a file.
func (m *monkey) changeFiles() command {
	source := m.Active()
	switch kind := m.IntN(4); {
	case kind == 0 && source.Model.Format == "md5":
		m.do() // the clips are for this model, and not for one that is on its way
		if m.Active().Model.Format == "md5" {
			clips := fmt.Sprintf("%s/extra%d.md5anim", demoPack, m.IntN(2))
			m.do(Open{Paths: []string{m.write(clips, m.read(demoPack+"/pip_death.md5anim"))}})
			return document.AddStates{Clips: []int{m.instance().Playback.Clip}}
		}
	case kind == 1:
		other := &fixture{TB: m.TB, App: New(Config{})}
		defer other.Close()
		other.do(Open{Paths: []string{source.Entry.Path}})
		other.do(document.Edit{Change: func(setup *scene.Setup) {
			setup.States = append(setup.States, scene.State{Name: fmt.Sprint("THEIRS_", m.Uint32())})
			for i := range setup.Attachments {
				setup.Attachments[i].Offset[0]++
			}
		}}, Save{})
		m.history = append(m.history, "another program saves")
		return []command{Reload{}, Dismiss{}}[m.IntN(2)]
	}
	return Open{Paths: []string{m.path(m.models[m.IntN(len(m.models))])}}
}

func newSessionMonkey(b *fixture, seed uint64) *monkey {
	m := newMonkey(b, seed, b.path(demoPack+"/square.obj"))
	m.models = []string{demoPack, demoModel, "rigged_lamp.dmf"}
	return m
}

// A modelState is what must not be lost of a model.
type modelState struct {
	Setup   scene.Setup
	Unsaved bool
	Playing []string // the sequences whose clips it has
}

// visitAll opens each model, and keeps any edits that come back.
func (m *monkey) visitAll() (states []modelState) {
	for _, name := range m.models {
		m.open(name)
		if m.Question != nil {
			m.answer("Keep them")
		}
		in := m.instance()
		state := modelState{Setup: in.Setup.Clone(), Unsaved: m.Active().Document.Unsaved()}
		state.Setup.Animations = nil // saving adds to them, and Playing tells whether that was enough
		for _, s := range in.Setup.States {
			for _, sequence := range s.Sequences {
				if in.Model.FindClip(sequence.Clip) != scene.None {
					state.Playing = append(state.Playing, s.Name+" "+sequence.Clip)
				}
			}
		}
		states = append(states, state)
	}
	return states
}

func (m *monkey) wantStates(when string, wanted []modelState) {
	for i, got := range m.visitAll() {
		if !got.Setup.Equal(&wanted[i].Setup) || got.Unsaved != wanted[i].Unsaved || !slices.Equal(got.Playing, wanted[i].Playing) {
			m.Fatalf("%s %s:\n%+v\nwant\n%+v", m.models[i], when, got, wanted[i])
		}
	}
}

// workUntilKilled leaves a file of what it had, and gives the recovery copies the two seconds that they may take.
func workUntilKilled(t *testing.T) {
	seed, _ := strconv.ParseUint(os.Getenv(childArgument), 10, 64)
	m := newSessionMonkey(startIn(t, os.Getenv(childFolder), false), seed)
	m.open(m.models[seed%3])
	for range 90 {
		m.act()
	}
	m.do()
	expected, err := json.Marshal(m.visitAll())
	m.must(err)
	m.write("expected.json", string(expected))
	time.Sleep(2 * time.Second)
	self, err := os.FindProcess(os.Getpid())
	m.must(err)
	m.must(self.Kill())
	select {}
}

func TestAnyWorkOnSeveralModelsOutlivesAKill(t *testing.T) {
	if os.Getenv(childFolder) != "" {
		workUntilKilled(t)
	}
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			b := startIn(t, demoCopy(t), false)
			b.write(demoPack+"/square.obj", square)
			if output := b.runChild("TestAnyWorkOnSeveralModelsOutlivesAKill", fmt.Sprint(seed)); output != "" {
				t.Fatal(output)
			}
			var expected []modelState
			b.must(json.NewDecoder(strings.NewReader(b.read("expected.json"))).Decode(&expected))
			if !slices.ContainsFunc(expected, func(state modelState) bool { return state.Unsaved }) {
				t.Fatal("nothing was unsaved, so this seed tests nothing")
			}
			m := newSessionMonkey(b, 100+seed)
			m.wantStates("after the kill", expected)

			for range 40 {
				m.act()
			}
			m.do()
			expected = m.visitAll()
			for m.do(Quit{}); m.Question != nil; {
				m.do(m.Question.Answers[0].Reply) // each question's first answer saves
			}
			want(t, "quitting", m.Quitting, true)
			m.Close()
			for i := range expected {
				expected[i].Unsaved = false
			}
			newSessionMonkey(startIn(t, b.folder, false), 0).wantStates("after saving", expected)
			want(t, "the recovery copies that are left", len(b.recoveryFiles()), 0)
		})
	}
}
