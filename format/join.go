package format

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"plinth/format/internal/codec/iqm"
	"plinth/format/internal/geometry"
	"plinth/format/internal/reading"
	"plinth/scene"
)

var (
	partialClip = reading.Warning("clip-joints", "Export the animation from the same skeleton as the model, or pair the bones in the bone map.")
	unknownPair = reading.Warning("retarget-bone", "Correct the pair in the retarget block; it is ignored.")
	retargeted  = reading.Problem{Severity: scene.Note, Code: "clips-retargeted", Remedy: "In the window, Animation > Bone map shows which bone drives which."}
)

// MayHoldClips reports whether the asset is a file of a format in which animations are saved apart from their model.
func (a *Asset) MayHoldClips() bool {
	return a.declared == nil && slices.Contains([]string{".md5anim", ".iqm", ".fbx", ".gltf", ".glb", ".dae", ".bvh", ".smd"}, a.file.Ext())
}

// LoadClips reads an asset for Join. It is Load without the textures, so its result cannot be drawn.
func (a *Asset) LoadClips(ctx context.Context) (model *scene.Model, err error) {
	defer recoverAsError(a.file.String(), &err)
	job := reading.NewJob(ctx, a.file, a.limits)
	job.SparseTargets = a.catalog.options.SparseTargets
	model, err = readModel(job)
	if err != nil {
		return nil, err
	}
	if err := geometry.CheckExtent(job, model); err != nil {
		return nil, err
	}
	model.Diagnostics = job.Diagnostics
	return model, nil
}

// A Retargeter carries clips from one skeleton to another. anim.Retargeter is one.
type Retargeter interface {
	// Retarget returns each of the source's clips, made for the model, with the method and the bone map in join. It
	// returns no clips if their keys fit the model as they are. Namesakes holds, by the source's node, the model's
	// node of that name, or scene.None.
	Retarget(model, source *scene.Model, namesakes []int, pairs []scene.BonePair) (clips []scene.Clip, join scene.Join, err error)
}

// Join returns a copy of a model that also has another's clips. They change the nodes, materials, lights and cameras
// of the same names.
func Join(model, source *scene.Model) (*scene.Model, error) { return JoinWith(model, source, nil, nil) }

// JoinWith is Join with a retargeter, which may be nil, and pairs that overrule its bone map. The last of the result's
// Joins tells what was done.
func JoinWith(model, source *scene.Model, retargeter Retargeter, pairs []scene.BonePair) (*scene.Model, error) {
	if len(source.Clips) == 0 {
		return nil, fmt.Errorf("%s: it has no clips to add to %s", source.Name, model.Name)
	}
	report := reading.Report{Diagnostics: slices.Concat(model.Diagnostics, geometry.ClipProblems(source))}
	clips, join, err := fitClips(model, source, retargeter, pairs, &report)
	if err != nil {
		return nil, err
	}
	joined := *model
	joined.Clips, joined.Parameters = slices.Clone(model.Clips), slices.Clone(model.Parameters)
	parameters := newParameterJoiner(&joined, source)
	join.Name, join.Clips = source.Name, slices.Repeat([]int{scene.None}, len(clips))
	for index, clip := range clips {
		clip.ParameterChannels = parameters.channels(index)
		if len(clip.Channels)+len(clip.ParameterChannels) == 0 {
			continue
		}
		clip.Name = joinedName(index, model, source)
		place := joined.FindClip(clip.Name) // in its namesake's place, since sequences may count on it
		if place == scene.None {
			place = len(joined.Clips)
			joined.Clips = append(joined.Clips, scene.Clip{})
		}
		joined.Clips[place], join.Clips[index] = clip, place
	}
	parameters.report(&report)
	join.Bones = withIdleBones(join.Bones, source)
	join.Unmatched, join.FirstUnmatched = countUnmatched(join.Bones, source)
	joined.Joins, joined.Diagnostics = append(slices.Clone(model.Joins), join), report.Diagnostics
	return &joined, nil
}

// withIdleBones adds a pair with no target for each of the source's bones that drives nothing.
func withIdleBones(pairs []scene.BonePair, source *scene.Model) []scene.BonePair {
	driving := map[string]bool{"": true}
	for _, pair := range pairs {
		driving[pair.Source] = true
	}
	for _, node := range source.Nodes {
		if node.Bone && !driving[node.Name] {
			pairs = append(pairs, scene.BonePair{Source: node.Name})
		}
	}
	return pairs
}

// countUnmatched passes over bones that only hold still, as the ends of chains do.
func countUnmatched(pairs []scene.BonePair, source *scene.Model) (count int, first string) {
	moved := map[string]bool{}
	for _, clip := range source.Clips {
		for _, channel := range clip.Channels {
			name, width := source.Nodes[channel.Node].Name, len(channel.Values)/len(channel.Times)
			moved[name] = moved[name] || !slices.Equal(channel.Values[width:], channel.Values[:len(channel.Values)-width])
		}
	}
	for _, pair := range pairs {
		if pair.Target == "" && moved[pair.Source] {
			count++
			first = cmp.Or(first, pair.Source)
		}
	}
	return count, first
}

// fitClips returns the source's clips, with channels for the model's nodes.
func fitClips(model, source *scene.Model, retargeter Retargeter, pairs []scene.BonePair, report *reading.Report) ([]scene.Clip, scene.Join, error) {
	nodes, err := iqm.MatchByIndex(model, source, report)
	if err != nil {
		return nil, scene.Join{}, err
	}
	if nodes == nil {
		nodes = matchNodes(model, source)
	} else {
		retargeter = nil // it knows bones by their names
	}
	if retargeter != nil {
		clips, join, err := retargeter.Retarget(model, source, nodes, knownPairs(model, source, pairs, report))
		if err != nil {
			return nil, join, fmt.Errorf("%s: its clips cannot be added to %s: %w", source.Name, model.Name, err)
		}
		if clips != nil {
			report.Add(retargeted, source.Name, "its clips are retargeted to %s, %s", model.Name, join.Method)
			return clips, join, nil
		}
	}
	var join scene.Join
	for i, node := range nodes {
		if node != scene.None {
			join.Bones = append(join.Bones, scene.BonePair{Source: source.Nodes[i].Name, Target: model.Nodes[node].Name})
		}
	}
	clips, err := clipsByName(model, source, nodes, report)
	return clips, join, err
}

// knownPairs reports and leaves out the pairs that name a bone which is not there.
func knownPairs(model, source *scene.Model, pairs []scene.BonePair, report *reading.Report) []scene.BonePair {
	lacks := func(m *scene.Model, name string) bool {
		if name == "" || m.FindNode(name) != scene.None {
			return false
		}
		names := make([]string, len(m.Nodes))
		for i := range m.Nodes {
			names[i] = m.Nodes[i].Name
		}
		report.Add(unknownPair, source.Name, "the bone map names %q, and %s has no such bone%s", name, m.Name, reading.DidYouMean(name, names))
		return true
	}
	return slices.DeleteFunc(slices.Clone(pairs), func(p scene.BonePair) bool { return lacks(source, p.Source) || lacks(model, p.Target) })
}

// clipsByName gives the keys, as they are, to the nodes of the same names.
func clipsByName(model, source *scene.Model, nodes []int, report *reading.Report) ([]scene.Clip, error) {
	if err := checkMD5Skeleton(model, source, nodes); err != nil {
		return nil, err
	}
	clips, unmatched, added := slices.Clone(source.Clips), map[int]bool{}, false
	for i, clip := range source.Clips {
		clips[i].Channels = nil
		added = added || len(clip.ParameterChannels) > 0
		for _, channel := range clip.Channels {
			if nodes[channel.Node] == scene.None {
				unmatched[channel.Node] = true
				continue
			}
			channel.Node = nodes[channel.Node]
			clips[i].Channels = append(clips[i].Channels, channel)
			added = true
		}
	}
	if len(unmatched) == 0 {
		return clips, nil
	}
	example := source.Nodes[slices.Min(slices.Collect(maps.Keys(unmatched)))].Name
	if !added {
		return nil, fmt.Errorf("%s: its clips cannot be added to %s, which has none of the bones that they move, such as %q", source.Name, model.Name, example)
	}
	report.Add(partialClip, source.Name, "the model lacks %d of the bones that these clips move, such as %q", len(unmatched), example)
	return clips, nil
}

// checkMD5Skeleton refuses an animation of another hierarchy. Other formats put nodes of their own between bones.
func checkMD5Skeleton(model, source *scene.Model, nodes []int) error {
	for i, node := range source.Nodes {
		if source.Format != "md5" || model.Format != "md5" || nodes[i] == scene.None {
			continue
		}
		if theirs, ours := source.Nodes[node.Parent].Name, model.Nodes[model.Nodes[nodes[i]].Parent].Name; theirs != ours {
			return fmt.Errorf("%s: joint %q has parent %q in the clip, but %q in %s", source.Name, node.Name, theirs, ours, model.Name)
		}
	}
	return nil
}

// matchNodes returns the model's node for each of the source's. A name also matches under another namespace, as in
// "mixamorig:Hips".
func matchNodes(model, source *scene.Model) []int {
	bare := func(name string) string { return name[strings.LastIndexAny(name, ":|")+1:] }
	exact, loose := map[string]int{}, map[string]int{}
	for _, bones := range []bool{false, true} { // bones go last, and so win a shared name
		for i, node := range slices.Backward(model.Nodes) {
			if node.Bone == bones && node.Name != "" {
				exact[node.Name], loose[bare(node.Name)] = i, i
			}
		}
	}
	nodes := make([]int, len(source.Nodes))
	for i, node := range source.Nodes {
		var found bool
		nodes[i], found = exact[node.Name]
		if !found {
			nodes[i], found = loose[bare(node.Name)]
			if !found {
				nodes[i] = scene.None
			}
		}
	}
	return nodes
}

// joinedName names a clip after its file where its own name says nothing, or is taken.
func joinedName(clip int, model, source *scene.Model) string {
	name := source.Clips[clip].Name
	stemOf := func(file string) string { return strings.TrimSuffix(file, filepath.Ext(file)) }
	stem := stemOf(source.Name)
	for _, separator := range []string{"_", "@"} {
		stem = strings.TrimPrefix(stem, stemOf(model.Name)+separator)
	}
	last := strings.ToLower(name[strings.LastIndexByte(name, '|')+1:])
	unnamed := name == stemOf(source.Name) || slices.Contains([]string{"", "mixamo.com", "take 001", "animation", "scene", "layer0", "motion"}, last)
	unique := !slices.ContainsFunc(slices.Concat(source.Clips[:clip], source.Clips[clip+1:]), func(c scene.Clip) bool { return c.Name == name })
	switch {
	case !unique || name == "" && len(source.Clips) > 1:
		return fmt.Sprint(stem, "|@", clip)
	case !unnamed && model.FindClip(name) == scene.None:
		return name
	case len(source.Clips) == 1:
		return stem
	default:
		return stem + "|" + name
	}
}
