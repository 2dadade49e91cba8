package cli

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"os"
	"path/filepath"

	"plinth/format"
	"plinth/scene"
	"plinth/ui/internal/app"
	"plinth/ui/internal/capture"
	"plinth/ui/internal/library"
	"plinth/ui/internal/viewport"
	"plinth/ui/internal/world"
)

// wantsAssetSheet reports whether --sheet is for all the assets of a folder, and not for the states of one model. A
// package counts as one model, whether or not it is zipped.
func (p *program) wantsAssetSheet(paths []string) bool {
	if len(paths) > 1 || p.flags.asset != "" || len(p.flags.company.with) > 0 || format.Recognizes(library.Absolute(paths[0])) {
		return false
	}
	info, err := os.Stat(paths[0])
	_, notPackage := os.Stat(filepath.Join(paths[0], "Info.dei"))
	return err == nil && info.IsDir() && notPackage != nil
}

// renderAssetSheet draws a tile for each asset of a folder. One that does not open gets a tile that says so.
func (p *program) renderAssetSheet(ctx context.Context, folder string, plan capture.Plan) error {
	return p.whileLoading([]string{folder}, func(a *app.App, v *viewport.Viewport) error {
		v.CatchShadows = true
		return p.drawAssetSheet(ctx, a, v, folder, plan)
	})
}

func (p *program) drawAssetSheet(ctx context.Context, a *app.App, v *viewport.Viewport, folder string, plan capture.Plan) error {
	opening := a.Wait(ctx)
	entries := a.Library.Entries
	if ctx.Err() != nil || len(entries) == 0 || entries[0].Path != folder || len(entries[0].Catalog.Assets) == 0 {
		return cmp.Or(opening, ctx.Err())
	}
	catalog := entries[0].Catalog
	sheet, err := capture.NewAssetSheet(len(catalog.Assets), plan.Size, a.World.View.Background)
	if err != nil {
		return err
	}
	p.printDiagnostics(catalog.Diagnostics, scene.Warning)
	bar := newProgressBar(p.Stderr, filepath.Base(plan.Output))
	defer bar.clear()
	drawn := 0
	for i, asset := range catalog.Assets {
		picture, err := p.drawAsset(ctx, a, v, app.Show{Entry: entries[0], Asset: asset.ID}, sheet.Tile)
		bar.clear()
		switch {
		case ctx.Err() != nil:
			return fmt.Errorf("%s: the export was cancelled", plan.Output)
		case err != nil:
			fmt.Fprintf(p.Stderr, "%s: %s\n", scene.Error, printable(err.Error()))
		default:
			drawn++
			p.printDiagnostics(a.AssetProblems(), scene.Warning)
		}
		sheet.Place(i, cmp.Or(asset.Title, asset.ID), picture)
		bar.show(float64(i+1) / float64(len(catalog.Assets)))
	}
	if drawn == 0 {
		return fmt.Errorf("%s: none of its assets can be shown", folder)
	}
	return sheet.Save(plan.Output)
}

func (p *program) drawAsset(ctx context.Context, a *app.App, v *viewport.Viewport, show app.Show, size image.Point) (*image.NRGBA, error) {
	defer v.ReleaseUnused()
	if err := cmp.Or(a.Do(app.InWorld(world.Resize{Aspect: float32(size.X) / float32(size.Y)}), show), a.Wait(ctx)); err != nil {
		return nil, err
	}
	then, last := p.flags.modelCommands()
	if err := a.Do(app.InWorld(then...), app.InWorld(last...)); err != nil {
		return nil, err
	}
	target, err := v.Draw(a.World, size, p.flags.samples)
	if err != nil {
		return nil, err
	}
	shown := a.World.Active()
	return target.Read(), a.Do(app.SetMapProblems{ID: shown.ID, Problems: v.MapProblems(shown)})
}
