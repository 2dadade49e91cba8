package anim_test

import (
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim"
	"plinth/scene"
)

// lift returns a model of one node, which one clip raises from 0 to 8 in 2 seconds.
func lift() *scene.Model {
	rise := scene.Channel{Node: 0, Property: scene.Translation, Times: []float32{0, 2}, Values: []float32{0, 0, 0, 0, 8, 0}}
	return &scene.Model{
		Orientation: mgl32.Ident4(),
		Nodes:       []scene.Node{scene.NewNode("cabin", scene.None, scene.Identity())},
		Clips:       []scene.Clip{{Name: "rise", Duration: 2, Channels: []scene.Channel{rise}}},
	}
}

// A poser samples a clip at any time.
func Example() {
	model := lift()
	poser := anim.NewPoser(model)
	poser.PlayClip(model.FindClip("rise"), 0.5, false)
	fmt.Println(poser.Pose().NodePlace(model.FindNode("cabin")))
	// Output: [0 2 0]
}

// A run plays the states that are triggered, and tells why.
func ExampleRun() {
	model := lift()
	model.States = []scene.State{{Name: "UP", Sequences: []scene.Sequence{scene.NewSequence("rise")}}}
	run := anim.NewRun(model, 1)
	if err := run.Trigger("UP", 1); err != nil {
		log.Fatal(err)
	}
	run.Seek(2.5)
	for _, d := range run.Decisions() {
		fmt.Printf("%.1f s: %s %s, since %s\n", d.Time, d.Event, d.State, d.Reason)
	}

	poser := anim.NewPoser(model)
	poser.PlayRun(run)
	fmt.Printf("height %.1f\n", poser.Pose().NodePlace(0).Y())
	// Output:
	// 1.0 s: trigger UP, since the state was entered
	// 1.0 s: start UP, since nothing was playing
	// height 6.0
}
