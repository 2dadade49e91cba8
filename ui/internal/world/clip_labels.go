package world

import (
	"slices"
	"strings"

	"plinth/scene"
)

// ClipLabels returns the names of a model's clips without their armature's, which exporters put first, as in
// "Armature|Walk". Clips that only the prefix tells apart keep it.
func ClipLabels(model *scene.Model) []string {
	nodes := map[string]bool{}
	for i := range model.Nodes {
		nodes[model.Nodes[i].Name] = true
	}
	labels := make([]string, len(model.Clips))
	uses := map[string]int{}
	shared := sharedClipPrefixes(model)
	for i := range labels {
		labels[i] = model.ClipName(i)
		for {
			prefix, rest, _ := strings.Cut(labels[i], "|")
			if rest == "" || !nodes[prefix] && prefix != shared[i] && !strings.Contains(strings.ToLower(prefix), "armature") {
				break
			}
			labels[i] = rest
		}
		uses[labels[i]]++
	}
	for i, label := range labels {
		if uses[label] > 1 {
			labels[i] = model.ClipName(i)
		}
	}
	return labels
}

// sharedClipPrefixes returns, by clip, the prefix that all the clips of its file have.
func sharedClipPrefixes(model *scene.Model) []string {
	fileOf := make([]int, len(model.Clips)) // 0 for the model's own
	for i, join := range model.Joins {
		for _, clip := range join.Clips {
			if clip != scene.None {
				fileOf[clip] = 1 + i
			}
		}
	}
	files := make([][]scene.Clip, 1+len(model.Joins))
	for clip, file := range fileOf {
		files[file] = append(files[file], model.Clips[clip])
	}
	byFile := make([]string, len(files))
	for file, clips := range files {
		byFile[file] = sharedClipPrefix(clips)
	}
	prefixes := make([]string, len(fileOf))
	for clip, file := range fileOf {
		prefixes[clip] = byFile[file]
	}
	return prefixes
}

// ClipLabeller puts the labels in the place of the clips' names, wherever a text has those.
func ClipLabeller(model *scene.Model, labels []string) *strings.Replacer {
	var prefixed []int
	for i := range labels {
		if strings.Contains(model.ClipName(i), "|") {
			prefixed = append(prefixed, i)
		}
	}
	// One name may begin with another.
	slices.SortFunc(prefixed, func(a, b int) int { return len(model.ClipName(b)) - len(model.ClipName(a)) })
	var pairs []string
	for _, i := range prefixed {
		pairs = append(pairs, model.ClipName(i), labels[i])
	}
	return strings.NewReplacer(pairs...)
}

// sharedClipPrefix returns what all of several clips have before a bar, or "".
func sharedClipPrefix(clips []scene.Clip) string {
	if len(clips) < 2 {
		return ""
	}
	prefix, _, _ := strings.Cut(clips[0].Name, "|")
	if slices.ContainsFunc(clips, func(clip scene.Clip) bool { return !strings.HasPrefix(clip.Name, prefix+"|") }) {
		return ""
	}
	return prefix
}
