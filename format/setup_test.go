package format_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"plinth/format"
	"plinth/scene"
)

// change loads an asset, and works out what an edit makes of its files.
func change(t *testing.T, path, id string, edit func(*scene.Setup)) (*format.SetupChange, scene.Setup, error) {
	t.Helper()
	_, catalog := assetIDs(t, path)
	asset, err := catalog.Find(id)
	must(t, err)
	model, err := asset.Load(t.Context(), nil)
	must(t, err)
	before := model.Identified(&scene.Setup{})
	after := before.Clone()
	edit(&after)
	made, err := asset.ChangeSetup(&before, &after)
	return made, after, err
}

// editedInfo returns the bat's Info file after an edit.
func editedInfo(t *testing.T, text string, edit func(*scene.Setup)) string {
	t.Helper()
	root := filepath.Join(batPack("").with(files{"Info.dei": text}).under("org.ex.pack").write(t), "org.ex.pack")
	made, _, err := change(t, root, "model.thing.bat", edit)
	must(t, err)
	return string(made.Files[filepath.Join(root, "Info.dei")])
}

func firstSequence(edit func(*scene.Sequence)) func(*scene.Setup) {
	return func(s *scene.Setup) { edit(&s.States[0].Sequences[0]) }
}

var raise = firstSequence(func(s *scene.Sequence) { s.Priority = 7 })

func TestSavingChangesOnlyWhatWasEdited(t *testing.T) {
	const head, tail = metadata + "asset model.thing.bat {\n\tpath = bat.md5mesh # the model\n\tanimation {\n", "\n\t}\n}\n"
	onRoot := firstSequence(func(s *scene.Sequence) { s.Node = "arm é" })
	for _, tc := range []struct {
		name, before, after string
		edit                func(*scene.Setup)
	}{
		{"a value", "state A { sequence flap { priority  =\t2; prob = 1 } } # two", "state A { sequence flap { priority  =\t7; prob = 1 } } # two", raise},
		{"a value to the line's end", "state A { sequence flap {\npriority:  2 \n} }", "state A { sequence flap {\npriority:  7 \n} }", raise},
		{"a value in quotes", `state A { sequence flap { priority = "2" } }`, `state A { sequence flap { priority = "7" } }`, raise},
		{"an attribute", "state A { sequence flap priority 2 {} }", "state A { sequence flap priority 7 {} }", raise},
		{"a computed value", "state A { sequence flap { priority $= 1 + 1\n} }", "state A { sequence flap { priority = 7\n} }", raise},
		{"the later of two", "state A { sequence flap { priority = 1 } }\nstate A { sequence flap { priority = 2 } }",
			"state A { sequence flap { priority = 1 } }\nstate A { sequence flap { priority = 7 } }", raise},
		{"a new key on one line", "state A { sequence flap { prob = 1 } }", "state A { sequence flap { prob = 1  priority = 7 } }", raise},
		{"a new key in an empty block", "state A { sequence flap {} }", "state A { sequence flap { priority = 7 } }", raise},
		{"a new key on its own line", "state A {\n\tsequence flap {\n\t\tprob = 1 # sure\n\n\t}\n}", "state A {\n\tsequence flap {\n\t\tprob = 1 # sure\n\t\tpriority = 7\n\n\t}\n}", raise},
		{"a new key before a block", "state A { sequence flap {\n  # late\n  timeline { }\n} }", "state A { sequence flap {\n  priority = 7\n  # late\n  timeline { }\n} }", raise},
		{"a name that needs quotes", "state A { sequence flap { node = root; prob = 1 } }", `state A { sequence flap { node = "arm é" prob = 1 } }`, onRoot},
		{"a key that is unset", "state A { sequence flap {\n  node = root\n  prob = 1\n} }", "state A { sequence flap {\n  prob = 1\n} }",
			firstSequence(func(s *scene.Sequence) { s.Node = "" })},
		{"another clip", "state A { sequence flap { prob = 1 } }", "state A { sequence @0 { prob = 1 } }", firstSequence(func(s *scene.Sequence) { s.Clip = "@0" })},
		{"names exchanged", "state A { } # a\nstate B { next = B }", "state B { } # a\nstate A { next = B }",
			func(s *scene.Setup) { s.States[0].Name, s.States[1].Name = "B", "A" }},
		{"a move", "  # a\n  state A { } # aa\n\n  state B {\n  }", "  state B {\n  }\n\n  # a\n  state A { } # aa", func(s *scene.Setup) { slices.Reverse(s.States) }},
		{"a deletion", "# a\n  state A {\n}\nstate B { }\nstate A { }", "# a\nstate B { }", func(s *scene.Setup) { s.States = s.States[:1] }},
		{"a new state", "\t\tstate A { }", "\t\tstate A { }\n\t\tstate \"B 2\" {\n\t\t\tnext = A\n\t\t\tsequence flap { blend = 0.25 }\n\t\t}", func(s *scene.Setup) {
			s.States = append(s.States, scene.State{Name: "B 2", Next: "A", Sequences: []scene.Sequence{scene.NewSequence("flap")}})
			s.States[1].Sequences[0].Blend = 0.25
		}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			wantEqual(t, "text", editedInfo(t, head+tc.before+tail, tc.edit), head+tc.after+tail)
		})
	}

	const before, after = head + "state A {\n sequence flap {\n  prob = 1 # é\n }\n}" + tail, head + "state A {\n sequence flap {\n  prob = 1 # é\n  priority = 7\n }\n}" + tail
	for _, form := range []string{"CRLF", "CR", "UTF-8 mark", "UTF-16", "UTF-16 big-endian", "Windows-1252", "no last newline"} {
		wantEqual(t, form, editedInfo(t, savedForms(before)[form], raise), savedForms(after)[form])
	}
}

func TestAnInheritedValueIsOverriddenAndItsSourceStays(t *testing.T) {
	const base = metadata + "group base { animation { state A { sequence flap { priority = 2 } } } }\n"
	wantEqual(t, "text", editedInfo(t, base+"asset model.thing.bat inherits base {\n  path = bat.md5mesh\n}", raise),
		base+"asset model.thing.bat inherits base {\n  path = bat.md5mesh\n  animation.A.flap.priority = 7\n}")
}

func TestAnEditThatAScriptOverrulesIsRefused(t *testing.T) {
	root := batPack("animation { state A { sequence flap { priority = 2 } } }\nscript { self.animation.A.flap.priority = 3 }").under("org.ex.pack").write(t)
	if _, _, err := change(t, filepath.Join(root, "org.ex.pack"), "", raise); err == nil || !strings.Contains(err.Error(), "Info.dei: line 5: ") || !strings.Contains(err.Error(), "the state A") {
		t.Errorf("got %v", err)
	}
}

func randomEdit(random *rand.Rand, s *scene.Setup) {
	pick := func(names ...string) string { return names[random.IntN(len(names))] }
	name, clip := pick("A", "B", "C d", "É#1", "state"), pick("flap", "@0", "a b", "x|y")
	if s.FindState(name) == scene.None && (len(s.States) == 0 || random.IntN(3) == 0) {
		s.States = append(s.States, scene.State{Name: name})
	}
	at := random.IntN(len(s.States))
	state := &s.States[at]
	fresh := !slices.ContainsFunc(state.Sequences, func(q scene.Sequence) bool { return q.Clip == clip })
	if fresh && (len(state.Sequences) == 0 || random.IntN(3) == 0) {
		state.Sequences, fresh = append(state.Sequences, state.NewSequence(clip)), false
	}
	q := &state.Sequences[random.IntN(len(state.Sequences))]
	switch random.IntN(12) {
	case 0:
		s.States = slices.Delete(s.States, at, at+1)
	case 1:
		state.Sequences = state.Sequences[1:]
	case 2:
		random.Shuffle(len(s.States), func(i, k int) { s.States[i], s.States[k] = s.States[k], s.States[i] })
	case 3:
		slices.Reverse(state.Sequences)
	case 4:
		if s.FindState(name) == scene.None && state.Name != scene.MovementState {
			state.Name = name
		}
	case 5:
		if fresh {
			q.Clip = clip
		}
	case 6:
		q.Priority, q.Looping, q.Node, q.Blend = random.IntN(3)-1, !q.Looping, pick("", "root", "arm é"), random.Float64()
	case 7:
		q.Chance, q.Duration, q.Speed, state.Next = random.Float64(), float64(random.IntN(3)-1), 0.5+random.Float64(), pick("", "A", "C d")
	case 8:
		q.Timeline, state.Timeline = state.Timeline, q.Timeline
	case 9:
		s.Hidden = [][]string{nil, {"@0"}, {"a,b", "@1"}}[random.IntN(3)]
	case 10:
		s.Attachments = [][]scene.Attachment{nil, {{Name: "lamp", Path: "a b.obj", Node: pick("", "root"), Scale: 0.1 + random.Float32()}}}[random.IntN(2)]
	case 11:
		surface := scene.NewSurface(pick("@0", "@1"))
		surface.Opacity, surface.UVSets[random.IntN(5)] = 0.5, random.IntN(2)-1
		s.Surfaces = [][]scene.Surface{nil, {surface}}[random.IntN(2)]
	}
}

func TestRandomEditsSurviveSavingAndReopening(t *testing.T) {
	const states = `animation { # kept
		timeline glow { script at 0 { pass } }
		state A { sequence flap { prob = 0.5; timeline = glow }  sequence @0 { timeline { script at 1 { print "}" } } } }
		state B {
			next: A
			sequence flap {
				node = root
			}
		}
		movement { sequence flap { minSpeed = 2 } }
	}`
	inherited := batPack("").with(files{"Info.dei": metadata + "group base {\n" + states + "\n}\nasset model.thing.bat inherits base { path = bat.md5mesh }"})
	random := rand.New(rand.NewPCG(5, 5))
	for round := range 150 {
		start := []struct {
			files files
			name  string
		}{{batPack(states).under("org.ex.pack"), "org.ex.pack"}, {inherited.under("org.ex.pack"), "org.ex.pack"}, {bat, "bat.md5mesh"}}[round%3]
		path := filepath.Join(start.files.write(t), start.name)
		for range 3 {
			made, want, err := change(t, path, "", func(s *scene.Setup) {
				for range 1 + random.IntN(6) {
					randomEdit(random, s)
				}
			})
			if err != nil {
				t.Fatalf("round %d: %v", round, err)
			}
			for name, data := range made.Files {
				must(t, os.WriteFile(name, data, 0o644))
			}
			model, err := loadAsset(t, path, "")
			must(t, err)
			if !model.Equal(&want) || model.Declaration != made.Written || start.name == "org.ex.pack" && !strings.Contains(made.Written, "# kept") {
				t.Fatalf("round %d: got %+v\nwant %+v\nfrom %s", round, model.Setup, want, made.Written)
			}
		}
	}
}

func TestSavingAnArchiveWritesACopy(t *testing.T) {
	inner := batPack("animation { state A { sequence flap {} } }").zipped(t)
	for name, content := range map[string]string{
		"org.ex.pack": inner,
		"all.zip":     files{"mods/org.ex.pack": inner, "read me.txt": "hello"}.zipped(t),
		"plain.zip":   bat.under("models").zipped(t),
	} {
		root := files{name: content}.write(t)
		made, want, err := change(t, filepath.Join(root, name), "", func(s *scene.Setup) { s.Hidden = []string{"@0"} })
		must(t, err)
		var copied bytes.Buffer
		must(t, made.WriteArchive(&copied))
		wantEqual(t, "what is written", fmt.Sprint(made.Archive, len(made.Files)), filepath.Join(root, name)+"0")
		model := files{name: copied.String()}.load(t, name)
		wantNoProblem(t, model)
		if !model.Equal(&want) {
			t.Errorf("%s: got %+v", name, model.Setup)
		}
	}
}

// differingLines returns the lines between what two texts begin with and end with.
func differingLines(before, after string) (removed, added []string) {
	removed, added = strings.SplitAfter(before, "\n"), strings.SplitAfter(after, "\n")
	for len(removed) > 0 && len(added) > 0 && removed[0] == added[0] {
		removed, added = removed[1:], added[1:]
	}
	for len(removed) > 0 && len(added) > 0 && removed[len(removed)-1] == added[len(added)-1] {
		removed, added = removed[:len(removed)-1], added[:len(added)-1]
	}
	return removed, added
}

func TestSettingAnyPriorityOfARealPackageTakesOneLine(t *testing.T) {
	_, catalog := assetIDs(t, filepath.Join(corpus(t), "pack"))
	sequences := 0
	for _, asset := range catalog.Assets {
		model, err := asset.Load(t.Context(), nil)
		must(t, err)
		for s, state := range model.States {
			for i, sequence := range state.Sequences {
				after := model.Clone()
				after.States[s].Sequences[i].Priority = 41
				made, err := asset.ChangeSetup(&model.Setup, &after)
				must(t, err)
				original, err := os.ReadFile(sequence.Origin.File)
				must(t, err)
				removed, added := differingLines(string(original), string(made.Files[sequence.Origin.File]))
				sequences++
				if len(made.Files) != 1 || len(removed) > 1 || len(added) != 1 || !strings.Contains(added[0], "41") {
					t.Errorf("%s, %s: %q became %q", asset.ID, state.Name, removed, added)
				}
			}
		}
	}
	t.Log(sequences, "sequences")
	if sequences < 30 {
		t.Errorf("there were only %d sequences", sequences)
	}
}
