package app

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/format"
	"plinth/scene"
	"plinth/ui/internal/document"
	"plinth/ui/internal/world"
)

// A monkey sends whatever the window could send, in any order, and often before a load has ended.
type monkey struct {
	*fixture
	*rand.Rand
	attachable []string
	models     []string // that it switches among, with changes on disk; none for work on one
	history    []string
}

func (m *monkey) item(kind world.ItemKind) world.Item {
	if items := slices.Collect(m.instance().Items.OfKind(kind)); len(items) > 0 {
		return items[m.IntN(len(items))]
	}
	return world.Item{}
}

func (m *monkey) node() string {
	if item := m.item(world.NodeItem); item.Kind != world.NoItem && m.IntN(3) > 0 {
		return m.instance().Model.Nodes[item.Index].Name
	}
	return ""
}

func (m *monkey) editOf(name string, change func(*scene.Setup)) command {
	m.history = append(m.history, name)
	return document.Edit{Name: name, Change: change}
}

func (m *monkey) look() command {
	s, x, y := m.instance(), m.Float32()*0.6-0.3, m.Float32()-0.5
	commands := []command{
		world.Select{Item: m.item(world.ItemKind(1 + m.IntN(int(world.MorphItem)))), Toggle: m.IntN(2) == 0}, world.Pick{X: x, Y: y, Radius: 0.05}, world.Isolate{On: m.IntN(2) == 0},
		world.FrameSelection{}, world.Seek{Seconds: 2 * m.Float64()}, world.Step{Frames: m.IntN(7) - 3}, world.SetPlaying{On: true, Reverse: m.IntN(3) == 0},
		world.SetRange{Range: world.Range{From: m.Float64(), To: 2 * m.Float64()}}, world.ResetStates{}, world.RevertPasses{}, world.SetOnionSkin{Skin: world.OnionSkin{Count: m.IntN(3), Frames: 3}}, world.SetRootMotion{Motion: world.RootMotion(m.IntN(3))},
		world.Shake{Right: x}, world.SelectInput{Index: m.IntN(3)}, world.MoveInput{Index: m.IntN(3), Seconds: m.Float64(), Gesture: m.IntN(2)}, world.RemoveInput{},
		world.ResetPose{}, world.SetDetail{Level: m.IntN(3)}, world.PlayClip{}, Reload{},
		SetTessellation{anim.Tessellation{Divisions: 2, Smooth: m.IntN(3) == 0}},
	}
	if clips := len(s.Model.Clips); clips > 0 {
		commands = append(commands, world.PlayClip{Clip: fmt.Sprint("@", m.IntN(clips))})
	}
	if states := s.Playback.Run.States(); len(states) > 0 {
		commands = append(commands, slices.Repeat([]command{world.Trigger{State: states[m.IntN(len(states))].Name}}, 4)...)
	}
	if node := m.item(world.NodeItem); node.Kind != world.NoItem {
		commands = append(commands, MoveNode{Node: node.Index, Rotation: mgl32.QuatRotate(0.3, mgl32.Vec3{0, 1, 0})})
	}
	return commands[m.IntN(len(commands))]
}

func (m *monkey) edit() command {
	s, setup := m.instance(), m.instance().Setup
	mesh, clips, states := m.IntN(len(s.Model.Meshes)), len(s.Model.Clips), len(setup.States)
	state := m.IntN(max(1, states))
	switch kind := m.IntN(15); {
	case kind == 0 && clips > 0:
		return document.AddStates{Clips: []int{m.IntN(clips)}}
	case kind == 1 && clips > 0 && states > 0:
		return document.AddSequence{State: []string{setup.States[state].Name, scene.MovementState}[m.IntN(2)], Clip: m.IntN(clips)}
	case kind == 2 && states > 0:
		return document.RenameState{From: setup.States[state].Name, To: []string{"", "A", "b c", "WALK"}[m.IntN(4)]}
	case kind == 3 && states > 0 && len(setup.States[state].Sequences) > 0:
		return m.editOf("a sequence", func(setup *scene.Setup) {
			sequence := &setup.States[state].Sequences[0]
			sequence.Priority, sequence.Node, sequence.Blend, sequence.Looping = m.IntN(5), m.node(), float64(m.IntN(3))/4, m.IntN(2) == 0
		})
	case kind == 4 && states > 1:
		return m.editOf("the order", func(setup *scene.Setup) {
			setup.States[state].Next = setup.States[0].Name
			setup.States[0], setup.States[state] = setup.States[state], setup.States[0]
		})
	case kind == 5:
		return ShowMeshes{Meshes: []int{mesh}, On: m.IntN(2) == 0}
	case kind == 6 && len(setup.Attachments) < 2:
		return document.Attach{Path: m.attachable[m.IntN(len(m.attachable))], Node: m.node()}
	case kind == 7 && len(setup.Attachments) > 0:
		return document.RemoveAttachment{Name: setup.Attachments[0].Name}
	case kind == 8:
		return m.editOf("a surface", func(setup *scene.Setup) {
			surface := scene.NewSurface(s.Model.MeshRef(mesh))
			surface.Opacity = 0.5
			setup.Surfaces = append(slices.DeleteFunc(setup.Surfaces, func(other scene.Surface) bool { return other.Mesh == surface.Mesh }), surface)
		})
	case kind == 9 && s.FlexOf(mesh) == scene.None:
		return AddFlex{Meshes: []int{mesh}}
	case kind == 10:
		return document.AddSpline{Chain: s.SelectedChain()}
	case kind == 11 && s.HasFlexes():
		return document.RemoveDeformer{Name: setup.Deformers.Flexes[0].Name}
	case kind == 12:
		return Save{}
	}
	return Undo{Redo: m.IntN(3) == 0}
}

// act also asks for all that a frame of the window asks for.
func (m *monkey) act() {
	next := []func() command{m.look, m.edit}[m.IntN(2)]()
	if len(m.models) > 0 && m.IntN(6) == 0 {
		next = m.changeFiles()
	}
	m.history = append(m.history, fmt.Sprintf("%T%+v", next, next))
	err := m.try(next)
	if len(m.models) > 0 && m.Question != nil {
		m.answer("Save my edits")
	}
	if _, saves := next.(Save); saves && (err != nil || m.Question != nil) {
		m.Fatalf("saving: %v %+v", err, m.Question)
	}
	if m.IntN(3) > 0 {
		m.history = append(m.history, "wait")
		m.do()
	}
	m.World.Advance(0.1 * m.Float64())
	m.instance().Ghosts(m.World.Onion, m.World.Clock.Time)
	m.Problems()
	m.instance().Marks()
	m.instance().Anchors()
	if area := m.instance().Measure().Area; !(area >= 0) {
		m.Fatalf("the area is %g", area)
	}
}

func (m *monkey) checkSaved() {
	m.do()
	m.do(Save{})
	again := &fixture{TB: m.TB, App: New(Config{})}
	defer again.Close()
	again.do(SetTessellation{m.Tessellation}, Open{Paths: []string{m.Active().Entry.Path}, Asset: m.Active().Asset.ID})
	again.do(world.SetDetail{Level: m.instance().Detail})
	if mine, read := m.instance().Setup, again.instance().Setup; m.Active().Document.Unsaved() || !mine.Equal(read) {
		m.Fatalf("saved\n%+v\nand read\n%+v", mine, read)
	}
	want(m, "the parts hidden after reopening", fmt.Sprint(again.instance().Materials.Hidden), fmt.Sprint(m.instance().Materials.Hidden))
}

func (m *monkey) checkExport() {
	target := format.Targets()[m.IntN(len(format.Targets()))]
	export := ExportModel{Name: filepath.Join(m.TempDir(), "org.example.out"+target.Extension), Bake: m.IntN(2) == 0, FrameRate: 2}
	m.history = append(m.history, fmt.Sprintf("%+v", export))
	if _, err := export.Run(m.Context(), m.World); err != nil {
		if strings.Contains(err.Error(), "a fault in Plinth") {
			m.Fatal(err)
		}
		return // it is beyond the format's limits
	}
	again := &fixture{TB: m.TB, App: New(Config{})}
	defer again.Close()
	again.do(Open{Paths: []string{export.Name}})
	if s := m.instance(); s.Model.DMF == nil || target.Extension != ".dmf" { // which keeps all
		want(m, "the exported triangles", again.instance().Measure().Triangles, anim.Measure(s.Model, s.Pose(), s.Shown()).Triangles)
	}
}

func newMonkey(b *fixture, seed uint64, attachable ...string) *monkey {
	m := &monkey{fixture: b, Rand: rand.New(rand.NewPCG(seed, 1)), attachable: attachable}
	b.Cleanup(func() { // which also comes after a panic
		if b.Failed() {
			b.Log(strings.Join(m.history, "\n"))
		}
	})
	return m
}

func workAtRandom(seed uint64, b *fixture, attachable ...string) {
	m := newMonkey(b, seed, attachable...)
	for range 60 {
		m.act()
	}
	m.checkSaved()
	m.checkExport()
}

func TestAnyWorkIsSavedAndExportedAsItShows(t *testing.T) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			b := newFixture(t, false, []string{demoPack, demoModel, "rigged_lamp.dmf"}[seed%3])
			workAtRandom(seed, b, b.write(demoPack+"/lamp.dmf", b.read("rigged_lamp.dmf")), b.write(demoPack+"/square.obj", square), b.path(demoModel))
		})
	}
}

func TestAnyWorkOnRealFilesIsSavedAndExportedAsItShows(t *testing.T) {
	corpus := os.Getenv("PLINTH_CORPUS")
	if corpus == "" {
		t.Skip("PLINTH_CORPUS names no folder of real models")
	}
	for seed, name := range []string{
		"pack/keys.pack", "pack/barrel.pack", "pack/hud.chaingun.pack", "dmf/Model_Barrel.dmf", "patch/teapot.bpt", "md2/dolphin", "md3/tremulous-bsuit-player",
		"gltf/Fox", "gltf/RobotExpressive", "gltf/MorphStressTest", "gltf/SimpleInstancing", "mdl/steg",
	} {
		t.Run(name, func(t *testing.T) {
			b := newFixture(t, false, "rigged_lamp.dmf")
			folder := name
			if info, err := os.Stat(filepath.Join(corpus, name)); err == nil && !info.IsDir() {
				folder = filepath.Dir(name)
			}
			b.must(os.CopyFS(b.path(folder), os.DirFS(filepath.Join(corpus, folder))))
			b.open(name)
			workAtRandom(uint64(seed), b, b.write(folder+"/z.obj", square), b.write(folder+"/z.dmf", b.read("rigged_lamp.dmf")))
		})
	}
}
