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
	shared := sharedClipPrefix(model.Clips)
	for i := range labels {
		labels[i] = model.ClipName(i)
		for {
			prefix, rest, _ := strings.Cut(labels[i], "|")
			if rest == "" || !nodes[prefix] && prefix != shared && !strings.Contains(strings.ToLower(prefix), "armature") {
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
