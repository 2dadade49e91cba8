package viewer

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
)

// A dabbler sends whatever the window could send, in any order, and often before a load has ended.
type dabbler struct {
	*bench
	*rand.Rand
	attachable []string
	history    []string
}

func (d *dabbler) item(kind ItemKind) Item {
	if items := slices.Collect(d.Subject.Items(kind)); len(items) > 0 {
		return items[d.IntN(len(items))]
	}
	return Item{}
}

func (d *dabbler) node() string {
	if item := d.item(NodeItem); item.Kind != NoItem && d.IntN(3) > 0 {
		return d.Subject.Model.Nodes[item.Index].Name
	}
	return ""
}

func (d *dabbler) editOf(name string, change func(*scene.Setup)) Command {
	d.history = append(d.history, name)
	return Edit{Name: name, Change: change}
}

func (d *dabbler) look() Command {
	s, x, y := d.Subject, d.Float32()*0.6-0.3, d.Float32()-0.5
	commands := []Command{
		Select{Item: d.item(ItemKind(1 + d.IntN(int(itemKinds)-1))), Toggle: d.IntN(2) == 0}, Pick{X: x, Y: y, Reach: 0.05}, Isolate{On: d.IntN(2) == 0},
		FrameSelection{}, Seek{Seconds: 2 * d.Float64()}, Step{Frames: d.IntN(7) - 3}, SetPlaying{On: true, Reverse: d.IntN(3) == 0},
		SetRange{Range{d.Float64(), 2 * d.Float64()}}, Reset{}, RevertPasses{}, SetOnionSkin{OnionSkin{Count: d.IntN(3), Frames: 3}}, SetRootMotion{RootMotion(d.IntN(3))},
		Shake{Right: x}, SelectInput{d.IntN(3)}, MoveInput{Index: d.IntN(3), Seconds: d.Float64(), Gesture: d.IntN(2)}, RemoveInput{},
		ResetPose{}, SetDetail{Level: d.IntN(3)}, PlayClip{}, Reload{},
		SetTessellation{anim.Tessellation{Divisions: 2, Smooth: d.IntN(3) == 0}},
	}
	if clips := len(s.Model.Clips); clips > 0 {
		commands = append(commands, PlayClip{Clip: fmt.Sprint("@", d.IntN(clips))})
	}
	if states := s.Run.States(); len(states) > 0 {
		commands = append(commands, slices.Repeat([]Command{Trigger{State: states[d.IntN(len(states))].Name}}, 4)...)
	}
	if node := d.item(NodeItem); node.Kind != NoItem {
		commands = append(commands, MoveNode{Node: node.Index, Turn: mgl32.QuatRotate(0.3, mgl32.Vec3{0, 1, 0})})
	}
	return commands[d.IntN(len(commands))]
}

func (d *dabbler) edit() Command {
	s, setup := d.Subject, &d.Subject.Draft.Setup
	mesh, clips, states := d.IntN(len(s.Model.Meshes)), len(s.Model.Clips), len(setup.States)
	state := d.IntN(max(1, states))
	switch kind := d.IntN(15); {
	case kind == 0 && clips > 0:
		return AddStates{Clips: []int{d.IntN(clips)}}
	case kind == 1 && clips > 0 && states > 0:
		return AddSequence{State: []string{setup.States[state].Name, scene.MovementState}[d.IntN(2)], Clip: d.IntN(clips)}
	case kind == 2 && states > 0:
		return RenameState{From: setup.States[state].Name, To: []string{"", "A", "b c", "WALK"}[d.IntN(4)]}
	case kind == 3 && states > 0 && len(setup.States[state].Sequences) > 0:
		return d.editOf("a sequence", func(setup *scene.Setup) {
			sequence := &setup.States[state].Sequences[0]
			sequence.Priority, sequence.Node, sequence.Blend, sequence.Looping = d.IntN(5), d.node(), float64(d.IntN(3))/4, d.IntN(2) == 0
		})
	case kind == 4 && states > 1:
		return d.editOf("the order", func(setup *scene.Setup) {
			setup.States[state].Next = setup.States[0].Name
			setup.States[0], setup.States[state] = setup.States[state], setup.States[0]
		})
	case kind == 5:
		return ShowMeshes{Meshes: []int{mesh}, On: d.IntN(2) == 0}
	case kind == 6 && len(setup.Attachments) < 2:
		return Attach{Path: d.attachable[d.IntN(len(d.attachable))], Node: d.node()}
	case kind == 7 && len(setup.Attachments) > 0:
		return RemoveAttachment{Name: setup.Attachments[0].Name}
	case kind == 8:
		return d.editOf("a surface", func(setup *scene.Setup) {
			surface := scene.NewSurface(s.Model.MeshRef(mesh))
			surface.Opacity = 0.5
			setup.Surfaces = append(slices.DeleteFunc(setup.Surfaces, func(other scene.Surface) bool { return other.Mesh == surface.Mesh }), surface)
		})
	case kind == 9 && s.FlexOf(mesh) == scene.None:
		return AddFlex{Meshes: []int{mesh}}
	case kind == 10:
		return AddSpline{Chain: s.SelectedChain()}
	case kind == 11 && s.Flexes():
		return RemoveDeformer{Name: setup.Deformers.Flexes[0].Name}
	case kind == 12:
		return Save{}
	}
	return Undo{Redo: d.IntN(3) == 0}
}

// act also asks for all that a frame of the window asks for.
func (d *dabbler) act() {
	command := []func() Command{d.look, d.edit}[d.IntN(2)]()
	d.history = append(d.history, fmt.Sprintf("%T%+v", command, command))
	err := d.Do(command)
	if _, saves := command.(Save); saves && (err != nil || d.Question != nil) {
		d.Fatalf("saving: %v %+v", err, d.Question)
	}
	if d.IntN(3) > 0 {
		d.history = append(d.history, "wait")
		d.do()
	}
	d.Advance(0.1 * d.Float64())
	d.Ghosts()
	d.Problems()
	d.Subject.Marks()
	d.Subject.Anchors()
	if area := d.Subject.Measure().Area; !(area >= 0) {
		d.Fatalf("the area is %g", area)
	}
}

func (d *dabbler) checkSaved() {
	d.do()
	d.do(Save{})
	again := &bench{TB: d.TB, Viewer: New(Config{})}
	defer again.Close()
	again.do(SetTessellation{d.Tessellation}, Open{Paths: []string{d.Subject.Entry.Path}, Asset: d.Subject.Asset.ID})
	again.do(SetDetail{Level: d.Subject.Detail})
	if mine, read := &d.Subject.Draft.Setup, &again.Subject.Draft.Setup; d.Subject.Draft.Unsaved() || !mine.Equal(read) {
		d.Fatalf("saved\n%+v\nand read\n%+v", mine, read)
	}
	want(d, "the parts hidden after reopening", fmt.Sprint(again.Subject.Materials.Hidden), fmt.Sprint(d.Subject.Materials.Hidden))
}

func (d *dabbler) checkExport() {
	target := format.Targets()[d.IntN(len(format.Targets()))]
	export := Export{Name: filepath.Join(d.TempDir(), "org.example.out"+target.Extension), Bake: d.IntN(2) == 0, FrameRate: 2}
	d.history = append(d.history, fmt.Sprintf("%+v", export))
	write, err := d.Exporter(export)
	d.must(err)
	if _, err := write(d.Context()); err != nil {
		if strings.Contains(err.Error(), "a fault in Plinth") {
			d.Fatal(err)
		}
		return // it is beyond the format's limits
	}
	again := &bench{TB: d.TB, Viewer: New(Config{})}
	defer again.Close()
	again.do(Open{Paths: []string{export.Name}})
	if s := d.Subject; s.Model.DMF == nil || target.Extension != ".dmf" { // which keeps all
		want(d, "the exported triangles", again.Subject.Measure().Triangles, anim.Measure(s.Model, s.Pose(), s.Shown()).Triangles)
	}
}

func dabble(t *testing.T, seed uint64, b *bench, attachable ...string) {
	d := &dabbler{bench: b, Rand: rand.New(rand.NewPCG(seed, 1)), attachable: attachable}
	defer func() {
		if cause := recover(); cause != nil || t.Failed() {
			t.Log(strings.Join(d.history, "\n"))
			if cause != nil {
				panic(cause)
			}
		}
	}()
	for range 60 {
		d.act()
	}
	d.checkSaved()
	d.checkExport()
}

func TestAnyWorkIsSavedAndExportedAsItShows(t *testing.T) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			b := newBench(t, false, []string{demoPack, demoModel, "rigged_lamp.dmf"}[seed%3])
			dabble(t, seed, b, b.write(demoPack+"/lamp.dmf", b.read("rigged_lamp.dmf")), b.write(demoPack+"/square.obj", square), b.path(demoModel))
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
			b := newBench(t, false, "rigged_lamp.dmf")
			folder := name
			if info, err := os.Stat(filepath.Join(corpus, name)); err == nil && !info.IsDir() {
				folder = filepath.Dir(name)
			}
			b.must(os.CopyFS(b.path(folder), os.DirFS(filepath.Join(corpus, folder))))
			b.open(name)
			dabble(t, uint64(seed), b, b.write(folder+"/z.obj", square), b.write(folder+"/z.dmf", b.read("rigged_lamp.dmf")))
		})
	}
}
