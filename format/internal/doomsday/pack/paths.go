package pack

import (
	"slices"
	"strings"

	"plinth/format/internal/doomsday/info"
	"plinth/format/internal/fault"
	"plinth/format/internal/reading"
	"plinth/format/internal/vfs"
)

var pathWithoutBlock = reading.Warning("path-without-block", `Write it inside a block, as in material.@0 { diffuseMap = "x.png" }.`)

// A pathResolver finds the files that the keys of one package name.
type pathResolver struct {
	own      *Package
	packages *packageSet
	report   *reading.Report
}

func (r *pathResolver) modelFile(asset block) (vfs.Path, error) {
	name := asset.text("path", "")
	if name == "" {
		return vfs.Path{}, fault.Corrupt("%s: the asset %s has no path to its model file", asset.where(), asset.name)
	}
	folders, relative := r.searchPath(r.own.document, asset, "path", name)
	for _, folder := range folders {
		if file, found := folder.Find(relative); found {
			return file, nil
		}
	}
	return vfs.Path{}, fault.Missing("%s: the model file %q is not in the package", asset.whereIs("path"), name)
}

// searchPath returns the folders that a block's path may be relative to, in the order to try them, and the path
// from there.
func (r *pathResolver) searchPath(document *info.Document, b block, key, name string) (folders []vfs.Path, relative string) {
	if rest, found := strings.CutPrefix(name, "/packs/"); found {
		id, inside, _ := strings.Cut(rest, "/")
		if other := r.packages.find(id, b.whereIs(key)); other != nil {
			return []vfs.Path{other.Folder}, inside
		}
		return []vfs.Path{r.own.Folder}, name
	}
	if b.Place.File == "" {
		r.report.Add(pathWithoutBlock, b.whereIs(key), "the game cannot find a file that is named by a one-line dotted key")
	}
	places := append(slices.Clone(b.Inherited), b.Place)
	slices.Reverse(places)
	if member := b.Member(key); member != nil { // a sidecar needs no path
		places = append(places, member.Place)
	}
	for _, place := range places {
		if file, known := document.Files[place.File]; known && !slices.Contains(folders, file.Dir()) {
			folders = append(folders, file.Dir())
		}
	}
	if len(folders) == 0 { // a script made it
		folders = []vfs.Path{r.own.Folder}
	}
	return folders, name
}

// findSideFile looks for a further file of the asset.
func (r *pathResolver) findSideFile(b block, key, name string) (vfs.Path, bool) {
	folders, relative := r.searchPath(r.own.document, b, key, name)
	for _, folder := range folders {
		if file, found := folder.Absolute(relative); found {
			return file, true
		}
		if file, found := folder.Find(relative); found {
			return file, true
		}
	}
	return vfs.Path{}, false
}

// textureAt returns the image that a key names, or nil if the block lacks the key.
func (r *pathResolver) textureAt(maps block, key string) *reading.TextureRef {
	written := maps.text(key, "")
	if written == "" {
		return nil
	}
	ref := &reading.TextureRef{Where: maps.whereIs(key), Exact: true}
	written, ref.Filters = splitFilters(written)
	ref.Folders, ref.Name = r.searchPath(r.own.document, maps, key, written)
	if key == "heightMap" {
		ref.Filters = append(ref.Filters, reading.Filter{Kind: reading.HeightsToNormals})
	}
	return ref
}

// splitFilters takes the filters off the end of an image's path.
func splitFilters(written string) (name string, filters []reading.Filter) {
	multiplying := false
	var elements []string
	for i, element := range strings.Split(written, "/") {
		const multiply = "Multiply:"
		switch {
		case i > 0 && strings.EqualFold(element, "HeightMap.toNormals"):
			filters = append(filters, reading.Filter{Kind: reading.HeightsToNormals})
			multiplying = false
		case i > 0 && strings.EqualFold(element, "Color.desaturate"):
			filters = append(filters, reading.Filter{Kind: reading.Desaturate})
			multiplying = false
		case i > 0 && len(element) >= len(multiply) && strings.EqualFold(element[:len(multiply)], multiply):
			filters = append(filters, reading.Filter{Kind: reading.Multiply, Other: element[len(multiply):]})
			multiplying = true
		case multiplying:
			filters[len(filters)-1].Other += "/" + element
		default:
			elements = append(elements, element)
		}
	}
	return strings.Join(elements, "/"), filters
}
