package pack

import (
	"strconv"
	"strings"

	"plinth/format/internal/reading"
	"plinth/scene"
)

var undrawn = reading.Warning("mesh-undrawn", "List it in the meshes of a pass, or remove it from the model.")

// checkUndrawn reports the meshes that neither the asset draws, nor another of its package with the same model file.
func (c engineChecker) checkUndrawn() {
	drawn := make([]bool, len(c.model.Meshes))
	for _, pass := range c.model.Passes {
		for _, mesh := range pass.Meshes {
			drawn[mesh] = true
		}
	}
	for _, asset := range c.asset.Package.Assets {
		other := block{asset.record, asset.ID, &reading.Report{}}
		if asset == c.asset || !strings.EqualFold(other.text("path", ""), c.top.text("path", "")) {
			continue
		}
		passes := other.inner("render").ofKind("pass")
		if len(passes) == 0 { // it draws them all
			return
		}
		for _, pass := range passes {
			for _, name := range pass.texts("meshes") {
				if mesh := c.model.FindMesh(name); mesh != scene.None {
					drawn[mesh] = true
				}
			}
		}
	}
	for mesh := range drawn {
		if !drawn[mesh] { // at the model, so that assets which share it say so once
			c.job.Add(undrawn, c.job.At(""), "the mesh %q is in no pass of the package, so it is never drawn", c.model.MeshName(mesh))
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
