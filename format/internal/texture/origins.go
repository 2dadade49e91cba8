package texture

import (
	"maps"
	"slices"
	"sync"
	"weak"

	"plinth/format/internal/geometry"
	"plinth/format/internal/reading"
	"plinth/format/internal/vfs"
	"plinth/scene"
)

// Origins remember how images were made from files on disk, for as long as each is in use, so that one can be read
// again without its model. The zero value is ready, and is safe for concurrent use.
type Origins struct {
	mutex   sync.Mutex
	byImage map[weak.Pointer[scene.Image]]origin
}

type origin struct {
	ref      *reading.TextureRef
	need     residency
	relinked map[string]vfs.Path
	files    []vfs.Stamp
}

func (o *Origins) add(job *reading.Job, result *outcome) {
	if result.image == nil || len(result.files) == 0 {
		return
	}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.byImage == nil {
		o.byImage = map[weak.Pointer[scene.Image]]origin{}
	}
	maps.DeleteFunc(o.byImage, func(image weak.Pointer[scene.Image], _ origin) bool { return image.Value() == nil })
	key := weak.Make(result.image)
	o.byImage[key] = origin{result.ref, max(result.need, o.byImage[key].need), job.Relinked, result.files}
}

func (o *Origins) of(image *scene.Image) origin {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.byImage[weak.Make(image)]
}

// Reread returns the model with new versions of the images whose files have changed. It returns nil where loading the
// whole model would give more than that. The job gives the limits and the options.
func (o *Origins) Reread(job *reading.Job, model *scene.Model) *scene.Model {
	hasChanged := func(image *scene.Image) bool { return slices.ContainsFunc(o.of(image).files, vfs.Stamp.Changed) }
	if slices.ContainsFunc(model.Diagnostics, isUndecodable) {
		return nil
	}
	if model.Game != nil && slices.ContainsFunc(model.Game.Reflections, func(r scene.Reflection) bool { return hasChanged(r.Image) }) {
		return nil
	}
	var changed []*scene.Image
	var outcomes []outcome
	for _, image := range model.Images() {
		if hasChanged(image) {
			from := o.of(image)
			changed = append(changed, image)
			outcomes = append(outcomes, outcome{ref: from.ref, need: from.need})
			job.Relinked = from.relinked
		}
	}
	newLoader(job).loadAll(outcomes)
	replacements := map[*scene.Image]*scene.Image{}
	for i, before := range changed {
		result := &outcomes[i]
		if result.image == nil || slices.ContainsFunc(result.report.Diagnostics, isUndecodable) || !drawnAlike(before, result.image) {
			return nil
		}
		result.image.Name = before.Name
		replacements[before] = result.image
		o.add(job, result)
	}
	return model.WithImages(replacements)
}

func isUndecodable(d scene.Diagnostic) bool { return d.Code == undecodable.Code }

// drawnAlike compares all that loading concludes from an image, about the materials that have it.
func drawnAlike(a, b *scene.Image) bool {
	return a.Size() == b.Size() && a.Opaque == b.Opaque && a.GreenDown == b.GreenDown && geometry.Invisible(a) == geometry.Invisible(b)
}
