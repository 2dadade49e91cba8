package world

import (
	"slices"
	"testing"

	"plinth/scene"
)

func TestClipLabelsLeaveOutTheArmature(t *testing.T) {
	for _, c := range []struct{ names, want []string }{
		{[]string{"Armature|Walk", "idle", ""}, []string{"Walk", "idle", "@2"}},
		{[]string{"CharacterArmature|CharacterArmature|Run"}, []string{"Run"}},
		{[]string{"rig|Take 001|BaseLayer"}, []string{"Take 001|BaseLayer"}}, // rig is a node
		{[]string{"Hero|Jump", "Hero|Fall"}, []string{"Jump", "Fall"}},
		{[]string{"left|right"}, []string{"left|right"}},
		{[]string{"Armature|Walk", "Armature.001|Walk", "Armature|Run"}, []string{"Armature|Walk", "Armature.001|Walk", "Run"}},
		{[]string{"Armature|"}, []string{"Armature|"}},
	} {
		model := &scene.Model{Nodes: []scene.Node{{Name: "rig"}}}
		for _, name := range c.names {
			model.Clips = append(model.Clips, scene.Clip{Name: name})
		}
		if got := ClipLabels(model); !slices.Equal(got, c.want) {
			t.Errorf("%q: got %q, want %q", c.names, got, c.want)
		}
	}
}

func TestEachFilesClipsLoseTheirOwnPrefixInAnyText(t *testing.T) {
	model := &scene.Model{Joins: []scene.Join{{Clips: []int{2, scene.None, 3}}}}
	for _, name := range []string{"Hero|Idle", "Hero|Walk", "Root|Idle fast", "Root|Idle"} {
		model.Clips = append(model.Clips, scene.Clip{Name: name})
	}
	got := ClipLabeller(model, ClipLabels(model)).Replace("Hero|Idle, Hero|Walk, Root|Idle fast and Root|Idle")
	if want := "Hero|Idle, Walk, Idle fast and Root|Idle"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
