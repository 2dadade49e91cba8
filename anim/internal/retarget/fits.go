package retarget

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/internal/rig"
	"plinth/scene"
)

// Misfit says why the source's keys, given as they are to the target's nodes of the same names, would pose it wrongly. It
// is empty if nothing speaks against them.
func Misfit(target, source *rig.Rig, namesakes []int) string {
	f := fit{target: target, source: source, namesakes: namesakes, activity: activities(source)}
	for _, check := range []struct {
		fails  func() bool
		reason string
	}{
		{f.namesDiffer, "the bones have other names"},
		{f.hierarchyDiffers, "the bones have other parents"},
		{f.offsetsDiffer, "the bones have other lengths, units or axes"},
		{f.rollsDiffer, "the bones have other axes"},
		{f.worldDiffers, "the skeleton has other units or axes"},
	} {
		if check.fails() {
			return check.reason
		}
	}
	return ""
}

type fit struct {
	target, source *rig.Rig
	namesakes      []int
	activity       []activity
}

// isBone reports whether a node of the source is part of its body, and the target has it.
func (f *fit) isBone(from int) bool {
	return from != scene.None && f.source.Joint[from] && !f.source.IsControl(from) && f.namesakes[from] != scene.None
}

func (f *fit) namesDiffer() bool {
	var moved, matched int
	for from, a := range f.activity {
		if a.keyed && f.source.Joint[from] && !f.source.IsControl(from) {
			moved++
			if f.isBone(from) {
				matched++
			}
		}
	}
	if ours, theirs := f.target.Humanoid(), f.source.Humanoid(); ours != nil && theirs != nil && matched < moved {
		for _, from := range theirs.LimbBones() {
			if f.activity[from].keyed && f.namesakes[from] == scene.None {
				return true
			}
		}
	}
	return 2*matched < moved && 2*matched < f.target.Model.BoneCount()
}

// hierarchyDiffers looks for a bone with another parent, or below one that moves and that the target lacks.
func (f *fit) hierarchyDiffers() bool {
	matched := make([]bool, len(f.target.Rest))
	for from, node := range f.namesakes {
		if f.isBone(from) {
			matched[node] = true
		}
	}
	for from, node := range f.namesakes {
		if !f.isBone(from) || !f.activity[from].keyed || !f.target.Joint[node] {
			continue
		}
		theirs := f.source.Parent(from)
		for ; theirs != scene.None && !f.isBone(theirs); theirs = f.source.Parent(theirs) {
			if f.namesakes[theirs] == scene.None && f.activity[theirs].varies {
				return true
			}
		}
		ours := f.target.Parent(node)
		for ours != scene.None && !matched[ours] {
			ours = f.target.Parent(ours)
		}
		if theirs == scene.None && ours != scene.None || theirs != scene.None && f.namesakes[theirs] != ours {
			return true
		}
	}
	return false
}

// offsetsDiffer compares where bones lie against their parents, which no pose changes. An animator may shift a shoulder or
// a prop for a whole clip, though, and a file with no mesh stores it so. There, those that branch off count only if
// nearly all of them differ.
func (f *fit) offsetsDiffer() bool {
	var total, slightly, widely float32
	var branches, shifted int
	for from, node := range f.namesakes {
		if !f.isBone(from) || !f.isBone(f.source.Parent(from)) || !f.target.Joint[node] || f.activity[from].roams() {
			continue
		}
		ours, theirs := f.target.Model.Nodes[node].Rest.Translation, f.activity[from].translations
		var outside mgl32.Vec3
		for axis := range outside {
			outside[axis] = max(0, theirs.Min[axis]-ours[axis], ours[axis]-theirs.Max[axis])
		}
		if !f.source.HasMesh && len(f.source.Children[f.source.Parent(from)]) > 1 {
			branches++
			if outside.Len() > 0.15*ours.Len() {
				shifted++
			}
			continue
		}
		length := float32(f.target.Distance(f.namesakes[f.source.Parent(from)], node))
		total += length
		if outside.Len() > 0.03*ours.Len() {
			slightly += length
		}
		if outside.Len() > 0.15*ours.Len() {
			widely += length
		}
	}
	return slightly > total/3 || widely > total/12 || shifted > 3 && 4*shifted > 3*branches
}

// rollsDiffer finds bones that were bound pointing the same way in both, and are turned about their length.
func (f *fit) rollsDiffer() bool {
	rolled := false
	for from, node := range f.namesakes {
		parent := f.source.Parent(from)
		if !f.isBone(from) || !f.isBone(parent) || !f.target.Joint[node] || f.source.Distance(parent, from) < f.source.Size/100 {
			continue
		}
		if rig.Degrees(f.source.Rest.Between(parent, from), f.target.Rest.Between(f.namesakes[parent], node)) > 2 {
			return false
		}
		rolled = rolled || f.activity[parent].keyed && rig.DegreesApart(f.source.Rest[parent].Rotation, f.target.Rest[f.namesakes[parent]].Rotation) > 20
	}
	return rolled && f.source.HasMesh
}

// worldDiffers gives the target the source's stored pose, as keys would. The nodes above the bones may make that larger,
// or lay it down.
func (f *fit) worldDiffers() bool {
	var clip scene.Clip
	for _, source := range f.source.Model.Clips {
		for _, c := range source.Channels {
			rest := f.source.Model.Nodes[c.Node].Rest
			values := [][]float32{rest.Translation[:], append(rest.Rotation.V[:], rest.Rotation.W), rest.Scale[:]}
			if c.Property <= scene.Scale && f.namesakes[c.Node] != scene.None {
				clip.Channels = append(clip.Channels, scene.Channel{Node: f.namesakes[c.Node], Property: c.Property, Times: []float32{0}, Values: values[c.Property]})
			}
		}
	}
	joined := rig.PoseOf(f.target.Matrices(&clip, 0))
	var rest, resized, turned, turnedInSource float64
	for from, node := range f.namesakes {
		parent := f.source.Parent(from)
		if !f.isBone(from) || !f.isBone(parent) || !f.target.Joint[node] || f.activity[from].roams() {
			continue
		}
		ours := f.target.Rest.Between(f.namesakes[parent], node)
		posed := joined.Between(f.namesakes[parent], node)
		rest, resized = rest+ours.Len(), resized+posed.Len()
		turned += ours.Len() * rig.Degrees(ours, posed)
		turnedInSource += ours.Len() * rig.Degrees(ours, f.source.Rest.Between(parent, from))
	}
	return rest > 0 && (math.Abs(math.Log(resized/rest)) > 0.2 || turned > turnedInSource+20*rest)
}
