package format

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"plinth/format/internal/geometry"
	"plinth/format/internal/reading"
	"plinth/scene"
)

var partialClip = reading.Warning("clip-joints", "Export the animation from the same skeleton as the model.")

// MayHoldClips reports whether the asset is a file of a format in which animations are saved apart from their model.
func (a *Asset) MayHoldClips() bool {
	return a.declared == nil && slices.Contains([]string{".md5anim", ".fbx", ".gltf", ".glb", ".dae", ".bvh", ".smd"}, a.file.Ext())
}

// LoadClips reads an asset for Join. It is Load without the textures, so its result cannot be drawn.
func (a *Asset) LoadClips(ctx context.Context) (model *scene.Model, err error) {
	defer recoverAsError(a.file.String(), &err)
	job := reading.NewJob(ctx, a.file, a.limits)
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

// Join returns a copy of a model that also has another's clips. They move the nodes of the same names.
func Join(model, source *scene.Model) (*scene.Model, error) {
	if len(source.Clips) == 0 {
		return nil, fmt.Errorf("%s: it has no clips to add to %s", source.Name, model.Name)
	}
	joined := *model
	joined.Clips = slices.Clone(model.Clips)
	joined.Diagnostics = slices.Concat(model.Diagnostics, geometry.ClipProblems(source))
	nodes, unmatched, added := matchNodes(model, source), map[int]bool{}, false
	if err := checkMD5Skeleton(model, source, nodes); err != nil {
		return nil, err
	}
	for index, clip := range source.Clips {
		var channels []scene.Channel
		for _, channel := range clip.Channels {
			if node := nodes[channel.Node]; node == scene.None {
				unmatched[channel.Node] = true
			} else {
				channel.Node = node
				channels = append(channels, channel)
			}
		}
		if len(channels) == 0 {
			continue
		}
		clip.Channels, clip.Name = channels, joinedName(index, model, source)
		if same := joined.FindClip(clip.Name); same != scene.None { // in its place, since sequences may count on it
			joined.Clips[same] = clip
		} else {
			joined.Clips = append(joined.Clips, clip)
		}
		added = true
	}
	if len(unmatched) == 0 {
		return &joined, nil
	}
	example := source.Nodes[slices.Min(slices.Collect(maps.Keys(unmatched)))].Name
	if !added {
		return nil, fmt.Errorf("%s: its clips cannot be added to %s, which has none of the bones that they move, such as %q", source.Name, model.Name, example)
	}
	report := reading.Report{Diagnostics: joined.Diagnostics}
	report.Add(partialClip, source.Name, "the model lacks %d of the bones that these clips move, such as %q", len(unmatched), example)
	joined.Diagnostics = report.Diagnostics
	return &joined, nil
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
