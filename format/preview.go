package format

import (
	"context"
	"image"
	"slices"

	"plinth/format/internal/imagecodec"
	"plinth/scene"
)

// Icon returns the icon.png of the package that declares the asset, or nil if it has none that can be read.
func (a *Asset) Icon() (icon *image.NRGBA) {
	if a.declared == nil {
		return nil
	}
	var err error
	defer recoverAsError(a.file.String(), &err)
	folder, err := a.declared.Package.Folder.Fresh() // so that the catalogue does not come to depend on it
	if err != nil {
		return nil
	}
	file, found := folder.Find("icon.png")
	if !found {
		return nil
	}
	data, err := file.ReadImage()
	if err != nil {
		return nil
	}
	decoder := imagecodec.Decoder{Limits: a.limits}
	icon, _ = decoder.Decode(data)
	return icon
}

// LoadTraced is Load for a cache. It also returns, sorted, the names on disk that the result depends on: the files that
// were read or looked for in vain, and the folders that were listed. An archive stands for all that is in it. The Info
// files of packages are left out, since Open has read them. Nothing else may use the catalogues meanwhile.
func (a *Asset) LoadTraced(ctx context.Context, others ...*Catalog) (model *scene.Model, inputs []string, err error) {
	catalogs := append([]*Catalog{a.catalog}, others...)
	for _, catalog := range catalogs {
		catalog.path.StartTrace()
	}
	model, err = a.Load(ctx, nil, others...)
	for _, catalog := range catalogs {
		inputs = append(inputs, catalog.path.EndTrace()...)
	}
	slices.Sort(inputs)
	return model, slices.Compact(inputs), err
}
