package viewer

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"plinth/scene"
)

// Relink loads the model on view again, with images in the place of textures that could not be had. For a plain
// model that is an edit. A game would not follow the link, so in a package it lasts only while the viewer does.
type Relink struct {
	Images []string
	// Texture, if set, gets the image if there is only one. Otherwise each goes to the texture of its name, or to the only one.
	Texture string
}

func (c Relink) apply(v *Viewer) error {
	if v.Subject == nil {
		return fmt.Errorf("%s is an image; open a model first, and then drop it on a missing texture", filepath.Base(c.Images[0]))
	}
	var wanted []string
	for _, problem := range v.Problems() {
		if problem.Texture != "" && !slices.Contains(wanted, problem.Texture) {
			wanted = append(wanted, problem.Texture)
		}
	}
	links := c.match(wanted)
	if len(wanted) == 0 {
		return fmt.Errorf("%s is an image, and %s misses no texture", filepath.Base(c.Images[0]), v.Subject.Model.Name)
	} else if len(links) == 0 {
		return fmt.Errorf("no missing texture is named like %s; drop it on the one that it is for, in the Problems panel", filepath.Base(c.Images[0]))
	}
	if _, onDisk := v.Subject.Asset.SetupFolder(); onDisk && v.Subject.Model.Game == nil {
		return v.editLinks(links)
	}
	// A load that is under way has the old maps, so they are replaced and never changed.
	key := v.Subject.Draft.key
	all := map[string]string{}
	maps.Copy(all, v.relinked[key])
	maps.Copy(all, links)
	others := v.relinked
	v.relinked = map[draftKey]map[string]string{}
	maps.Copy(v.relinked, others)
	v.relinked[key] = all
	return Reload{}.apply(v)
}

func (v *Viewer) editLinks(links map[string]string) error {
	var added []scene.Relink
	for _, texture := range slices.Sorted(maps.Keys(links)) {
		path, err := v.Subject.setupPath(links[texture])
		if err != nil {
			return err
		}
		added = append(added, scene.Relink{Texture: texture, Path: path})
	}
	return Edit{Name: "relinking a texture", Change: func(setup *scene.Setup) {
		setup.Relinks = append(slices.DeleteFunc(setup.Relinks, func(old scene.Relink) bool { return links[old.Texture] != "" }), added...)
	}}.apply(v)
}

func (c Relink) match(wanted []string) map[string]string {
	if len(c.Images) == 1 && c.Texture != "" {
		return map[string]string{c.Texture: c.Images[0]}
	}
	if len(c.Images) == 1 && len(wanted) == 1 {
		return map[string]string{wanted[0]: c.Images[0]}
	}
	stem := func(name string) string {
		base := path.Base(strings.ReplaceAll(name, `\`, "/"))
		return strings.ToLower(strings.TrimSuffix(base, path.Ext(base)))
	}
	links := map[string]string{}
	for _, texture := range wanted {
		if i := slices.IndexFunc(c.Images, func(image string) bool { return stem(image) == stem(texture) }); i >= 0 {
			links[texture] = c.Images[i]
		}
	}
	return links
}
