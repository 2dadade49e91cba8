package desktop

import (
	"slices"

	"plinth/format"
	"plinth/ui/internal/arrangement"
)

// ownExtensions are the ones that Plinth becomes the default for. For other models, people have their own choice.
var ownExtensions = []string{".dmf", ".pack", arrangement.Extension}

// Extensions lists those that Plinth is offered for under "Open with", each with its dot.
func Extensions() []string {
	all := slices.Concat(ownExtensions, format.ModelExtensions(), []string{".md5anim", ".pk3"})
	slices.Sort(all)
	return slices.Compact(all)
}
