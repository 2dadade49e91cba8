package fbx

import (
	"slices"
	"strings"

	"plinth/format/internal/reading"
)

var (
	brokenCurve    = reading.Error("clip-unreadable", "Export the animation again.")
	brokenLayer    = reading.Warning("attribute-invalid", "Clean the mesh up, and export it again.")
	brokenDeformer = reading.Warning("deformer-invalid", "Bind or sculpt the mesh again, and export it.")
	brokenTexture  = reading.Warning("texture-undecodable", "Export the model again.")
	leftOutTexture = reading.Warning("fbx-unread", "Bake it into one image before exporting.")
	duplicateID    = reading.Warning("fbx-duplicate", "Give each object its own name, or export binary FBX 7.")
	leftOut        = reading.Warning("fbx-unread", "Bake it, or convert it to polygons, when exporting.")
)

func (im *importer) leaveUnread(what string) {
	if !slices.Contains(im.model.Unread, what) {
		im.model.Unread = append(im.model.Unread, what)
	}
}

// reportOmissions names what the file has that would change the picture, and that Plinth does not show.
func (im *importer) reportOmissions() {
	var surfaces []*object
	for _, o := range im.objects {
		isShape := o.class == "Geometry" || o.class == "Model" && im.version < 7000
		switch {
		case o.class == "Model" && o.subtype == "Camera" && len(o.destinations) > 0:
			im.leaveUnread("cameras")
		case o.class == "Model" && o.subtype == "Light":
			im.leaveUnread("lights")
		case isShape && o.subtype == "NurbsCurve": // a rig's controls, which no renderer draws
			im.leaveUnread("NURBS curves")
		case isShape && (strings.Contains(o.subtype, "Nurb") || o.subtype == "Patch"):
			surfaces = append(surfaces, o)
			im.warn(leftOut, o, "%q is a NURBS or patch surface, which is not shown", o.label())
		case isShape && o.child("Smoothness").first().integer() > 0 && o.child("PreviewDivisionLevels").first().integer() > 0:
			im.warn(leftOut, o, "%q is a subdivision surface, and only its control mesh is shown", o.label())
		case o.class == "Deformer" && o.subtype == "VertexCacheDeformer":
			im.warn(leftOut, o, "%q is a geometry cache, which is not played", o.label())
		case o.class == "Constraint" && !strings.HasPrefix(o.subtype, "Character") && o.integer("Active", 1) != 0:
			im.warn(leftOut, o, "%q is a constraint, which is not applied", o.label())
		}
	}
	if len(surfaces) > 0 && len(im.model.Parts) == 0 && im.model.BoneCount() == 0 && im.err == nil {
		im.err = im.job.Unsupported(surfaces[0].place(), "it holds only NURBS or patch surfaces, such as %q; convert them to polygons", surfaces[0].label())
	}
}

// label is an object's name or, since geometry often has none, that of what it belongs to.
func (o *object) label() string {
	if o.name == "" && len(o.destinations) > 0 {
		return o.destinations[0].name
	}
	return o.name
}

// checkUnplayed warns of a material or a texture that changes in a take.
func (im *importer) checkUnplayed(t *take, target *object) {
	if target.class != "Material" && target.class != "Texture" {
		return
	}
	for _, animated := range t.tracks[target] {
		if slices.ContainsFunc(animated.appendCurves(nil), func(c *curve) bool { return !c.flat() }) {
			im.warn(leftOut, t.object, "the clip %q animates %s of %q, which is not played", t.name, animated.property, target.name)
			return
		}
	}
}
