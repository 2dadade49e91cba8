package app

import (
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/scene"
	"plinth/ui/internal/diff"
	"plinth/ui/internal/world"
)

// Commands may be refused, and loads overlap them. Whatever is left must be whole, and open again as it was saved.
func TestAnyWorkOnTheViewCanBeSavedAndOpened(t *testing.T) {
	b := startIn(t, t.TempDir(), false)
	b.write("b.obj", square)
	b.write("c.obj", "v 0 0 0\nv 40 0 0\nv 0 20 9\nf 1 2 3\n")
	b.write("a.md5mesh", "MD5Version 10\nnumJoints 1\nnumMeshes 1\njoints {\n\"root\" -1 ( 0 0 0 ) ( 0 0 0 )\n}\nmesh {\nshader \"\"\nnumverts 3\nvert 0 ( 0 0 ) 0 1\nvert 1 ( 0 0 ) 1 1\nvert 2 ( 0 0 ) 2 1\nnumtris 1\ntri 0 0 1 2\n"+
		"numweights 3\nweight 0 0 1 ( 0 0 0 )\nweight 1 0 1 ( 0 9 0 )\nweight 2 0 1 ( 0 0 9 )\n}\n")
	b.write("a_go.md5anim", "MD5Version 10\nnumFrames 2\nnumJoints 1\nframeRate 1\nnumAnimatedComponents 1\nhierarchy {\n\"root\" -1 1 0\n}\n"+
		"baseframe {\n( 0 0 0 ) ( 0 0 0 )\n}\nframe 0 {\n0\n}\nframe 1 {\n5\n}\n")
	b.write("a.md5mesh.dei", "asset model.a {\nanimation {\nstate REST {}\nstate GO { sequence go {} }\n}\n}\n")
	b.open("a.md5mesh")
	b.do(world.Trigger{State: "GO"})
	random := rand.New(rand.NewPCG(1, 2))
	for step := range 1500 {
		model := ModelRef{Path: b.path([]string{"a.md5mesh", "b.obj", "c.obj"}[random.IntN(3)])}
		id := func() world.InstanceID { return b.World.Instances[random.IntN(len(b.World.Instances))].ID }
		change := diff.Change{Kind: []diff.Kind{diff.Mesh, diff.Texture, diff.Bone, diff.Clip}[random.IntN(4)], Name: "go", Pair: diff.Pair{Before: random.IntN(3) - 1}}
		commands := []command{
			AddToView{[]ModelRef{model}}, CompareWith{model}, Compare{id(), id()}, Open{Paths: []string{model.Path}}, BringBack{}, Reload{}, Undo{}, Undo{Redo: true},
			CancelLoading{}, world.SelectInstance{ID: id(), Toggle: random.IntN(2) == 0}, world.SelectInstance{}, world.Pick{X: random.Float32() - 0.5},
			world.MoveInstance{Translation: mgl32.Vec3{1, 0, 2}, Degrees: 50}, world.SetUnit{Metres: float64(random.IntN(3))}, world.LineUp{},
			world.Trigger{State: "GO"}, world.PlayClip{Clip: "go"}, world.PlayClip{}, world.ResetStates{}, world.Seek{Seconds: 2 * random.Float64()},
			world.SetComparison{Mode: world.CompareMode(random.IntN(3)), Heat: true}, world.SwapVersions{}, world.EndComparison{}, world.ShowChange{Change: change},
			world.SetOverlays{Show: scene.HumanFigure}, world.SetUpAxis{Axis: world.Axis(random.IntN(2))},
		}
		if len(b.World.Instances) > 1 {
			commands = append(commands, RemoveFromView{id()})
		}
		_ = b.try(commands[random.IntN(len(commands))])
		b.World.Advance(0.1)
		b.World.Clone().Heat()
		if random.IntN(3) > 0 {
			continue
		}
		_ = b.Wait(b.Context())
		if w := b.World; len(b.sources) != len(w.Instances) || w.Active() == nil || w.Comparison != nil && len(w.Instances) != 2 {
			t.Fatalf("step %d leaves %d sources for %d instances, in %+v", step, len(b.sources), len(w.Instances), w.Comparison)
		}
		if step%10 == 0 {
			b.must(b.try(SaveArrangement{b.path("a.plinth")}))
			b.open("a.plinth")
			b.do(SaveArrangement{b.path("b.plinth")})
			want(t, "the file that is saved again", b.read("b.plinth"), b.read("a.plinth"))
		}
	}
}
