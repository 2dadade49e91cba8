package pack

import (
	"slices"

	"plinth/format/internal/doomsday/info"
	"plinth/scene"
)

func readRetargets(top block) (retargets []scene.Retarget) {
	for _, b := range top.ofKind(info.RetargetKind) {
		retarget := scene.Retarget{File: info.FileOfBlock(b.name)}
		for pair := range slices.Chunk(b.texts("bones"), 2) {
			if len(pair) < 2 {
				top.report.Add(badValue, b.whereIs("bones"), "bones is a list of pairs, and has no bone of the model for %q", pair[0])
			} else {
				retarget.Bones = append(retarget.Bones, scene.BonePair{Source: pair[0], Target: pair[1]})
			}
		}
		retargets = append(retargets, retarget)
	}
	return retargets
}

func retargetKeys(r scene.Retarget) []info.Key {
	var names []string
	for _, pair := range r.Bones {
		names = append(names, pair.Source, pair.Target)
	}
	return []info.Key{key("bones", info.List(names, info.Word))}
}

func (e *Editor) writeRetargets(wanted []scene.Retarget) {
	pathOf := func(r scene.Retarget) string { return e.asset.ID + "." + info.FileBlockName(r.File) }
	like := func(r scene.Retarget) func(scene.Retarget) bool {
		return func(other scene.Retarget) bool { return other.File == r.File }
	}
	for _, old := range e.now.Retargets {
		if !slices.ContainsFunc(wanted, like(old)) {
			e.remove(pathOf(old))
		}
	}
	for _, retarget := range wanted {
		if !slices.ContainsFunc(e.now.Retargets, like(retarget)) {
			e.do(e.document().Insert(e.asset.ID, info.Block{Kind: info.RetargetKind, Name: retarget.File, Keys: retargetKeys(retarget)}))
		}
		e.setKeys(pathOf(retarget), func() []info.Key {
			now, _ := find(e.now.Retargets, like(retarget))
			return changed(retargetKeys(retarget), retargetKeys(now))
		})
	}
}
