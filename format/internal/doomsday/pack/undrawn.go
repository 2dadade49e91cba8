package pack

import (
	"strconv"
	"strings"

	"plinth/format/internal/reading"
	"plinth/scene"
)

var undrawn = reading.Warning("mesh-undrawn", "List it in the meshes of a pass, or remove it from the model.")

// checkUndrawn reports the meshes that neither the asset draws, nor another of its package with the same model file.
func (l *assetLoader) checkUndrawn() {
	drawn := make([]bool, len(l.model.Meshes))
	for _, pass := range l.model.Passes {
		for _, mesh := range pass.Meshes {
			drawn[mesh] = true
		}
	}
	for _, asset := range l.asset.Package.Assets {
		other := block{asset.record, asset.ID, &reading.Report{}}
		if asset == l.asset || !strings.EqualFold(other.text("path", ""), l.top.text("path", "")) {
			continue
		}
		passes := other.inner("render").ofKind("pass")
		if len(passes) == 0 { // it draws them all
			return
		}
		for _, pass := range passes {
			for _, name := range pass.texts("meshes") {
				if mesh := l.model.FindMesh(name); mesh != scene.None {
					drawn[mesh] = true
				}
			}
		}
	}
	for mesh := range drawn {
		if !drawn[mesh] { // at the model, so that assets which share it say so once
			l.job.Add(undrawn, l.job.At(""), "the mesh %q is in no pass of the package, so it is never drawn", l.model.MeshName(mesh))
		}
	}
}

// quotedList names a few, and counts the rest.
func quotedList(names []string) string {
	const named = 4
	list := strings.Join(reading.NamesOf(names[:min(len(names), named)], strconv.Quote), ", ")
	if len(names) > named {
		list += " and " + strconv.Itoa(len(names)-named) + " more"
	}
	return list
}
