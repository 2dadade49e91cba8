package thumbnail

import (
	"context"
	"errors"
	"fmt"
	"image"
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/image/draw"

	"plinth/anim"
	"plinth/assets"
	"plinth/format"
	"plinth/scene"
	"plinth/ui/internal/library"
	"plinth/ui/internal/viewport"
	"plinth/ui/internal/world"
)

const (
	samples = 4
	// textureBudget leaves the top mip levels of large maps out, which a thumbnail would never sample.
	textureBudget = 96 << 20
)

// A worker loads and draws assets, on the goroutine that made it.
type worker struct {
	config   Config
	digests  *digester
	viewport viewport.Viewport
	detach   func()
	startErr error
	// copies holds the entries, opened again. Loads from the library's own catalogues would make the window watch the
	// files of every thumbnail, and use up what an archive may unpack.
	copies map[*library.Entry]*catalogCopy
}

type catalogCopy struct {
	*format.Catalog
	opened time.Time
	loads  int
}

func newWorker(config Config, attach Attach) *worker {
	runtime.LockOSThread()
	config.Options.StreamTextures = true
	w := &worker{config: config, digests: newDigester(config.Cache), copies: map[*library.Entry]*catalogCopy{}}
	w.detach, w.startErr = attach()
	if w.startErr == nil {
		w.startErr = w.viewport.Start()
	}
	if w.startErr == nil {
		w.viewport.Renderer.SetTextureBudget(textureBudget)
	}
	return w
}

func (w *worker) close() {
	if w.startErr == nil {
		w.viewport.Release()
	}
	if w.detach != nil {
		w.detach()
	}
	runtime.UnlockOSThread()
}

// make returns an item's tile, and stores it in the cache. A failure is not stored, since its cause may lie outside
// the files.
func (w *worker) make(ctx context.Context, item *library.Item, entries []*library.Entry) Tile {
	if w.startErr != nil {
		return Tile{Problem: Problem{Severity: scene.Note, Message: "Thumbnails cannot be drawn: " + w.startErr.Error()}}
	}
	maps.DeleteFunc(w.copies, func(entry *library.Entry, _ *catalogCopy) bool { return !slices.Contains(entries, entry) })
	tile, inputs, err := w.loadAndDraw(ctx, item, entries)
	if own := w.copies[item.Entry]; errors.Is(err, format.ErrLimit) && own != nil && own.loads > 1 {
		clear(w.copies) // the earlier loads may have used the limit up
		tile, inputs, err = w.loadAndDraw(ctx, item, entries)
	}
	if err != nil {
		return Tile{Problem: Problem{Severity: scene.Error, Message: err.Error()}}
	}
	if !w.config.Cache.store(ctx, w.digests, item, entries, inputs, w.copies[item.Entry].opened, tile) {
		clear(w.copies) // they may list what is no longer there
	}
	return tile
}

func (w *worker) open(ctx context.Context, entry *library.Entry) (*catalogCopy, error) {
	if known := w.copies[entry]; known != nil {
		return known, nil
	}
	opened := &catalogCopy{opened: time.Now()}
	var err error
	if entry.Path == "" {
		opened.Catalog, err = format.OpenFS(ctx, assets.Demo, assets.DemoFolder, w.config.Options)
	} else {
		opened.Catalog, err = format.Open(ctx, library.Absolute(entry.Path), w.config.Options)
	}
	if err != nil {
		return nil, err
	}
	w.copies[entry] = opened
	return opened, nil
}

// helpersOf returns the other entries that an item may draw on.
func helpersOf(item *library.Item, entries []*library.Entry) (helpers []*library.Entry) {
	for _, entry := range entries {
		if item.Asset.Package != "" && entry != item.Entry && entry.Catalog.ServesOthers() {
			helpers = append(helpers, entry)
		}
	}
	return helpers
}

func (w *worker) loadAndDraw(ctx context.Context, item *library.Item, entries []*library.Entry) (tile Tile, inputs []string, err error) {
	own, err := w.open(ctx, item.Entry)
	if err != nil {
		return Tile{}, nil, err
	}
	own.loads++
	asset, err := own.Find(item.Asset.ID)
	if err != nil {
		return Tile{}, nil, fmt.Errorf("%s: it is no longer there", item.Path)
	}
	var others []*format.Catalog
	for _, entry := range helpersOf(item, entries) {
		if other, err := w.open(ctx, entry); err == nil { // the asset tells what it lacks
			others = append(others, other.Catalog)
		}
	}
	if !w.config.Turn.Take(ctx) {
		return Tile{}, nil, ctx.Err()
	}
	defer w.config.Turn.Release()
	defer func() { // a file that was only scrolled past must not end the program
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s: a fault in Plinth stopped its thumbnail: %v", item.Path, cause)
		}
	}()
	model, inputs, err := asset.LoadTraced(ctx, others...)
	if err != nil {
		return Tile{}, nil, err
	}
	picture, drawn, err := w.draw(ctx, model)
	if err != nil {
		return Tile{}, nil, err
	}
	problems := slices.Concat(drawn, model.Diagnostics)
	if w.config.Options.Thorough {
		problems = slices.Concat(problems, asset.Audit(ctx, model), anim.CheckStates(model, model.States), anim.CheckScripts(model))
	}
	return Tile{Picture: picture, Problem: sumUp(problems)}, inputs, ctx.Err()
}

// draw shows a model at rest, as render does.
func (w *worker) draw(ctx context.Context, source *scene.Model) (*image.NRGBA, []scene.Diagnostic, error) {
	model, err := anim.Tessellate(source, anim.Tessellation{Divisions: anim.DefaultDivisions})
	if err != nil {
		return nil, nil, err
	}
	upload := w.viewport.Prepare(model)
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	defer w.viewport.ReleaseUnused()
	problems, err := upload.Finish()
	if err != nil {
		return nil, nil, err
	}
	stage := world.New(world.Config{Drawn: true})
	deformers, _ := stage.Add(world.Content{Model: model, Setup: &model.Setup, Attachments: model.Attachments}).Problems()
	target, err := w.viewport.DrawAtMost(stage, image.Pt(Side, Side), samples, scene.DraftQuality)
	if err != nil {
		return nil, nil, err
	}
	problems = slices.DeleteFunc(slices.Concat(problems, deformers, w.viewport.MapProblems(stage.Instances[0])), func(d scene.Diagnostic) bool { return d.Code == "texture-memory" })
	return target.Read(), problems, nil
}

// sumUp leaves notes out.
func sumUp(diagnostics []scene.Diagnostic) (problem Problem) {
	count := 0
	for _, d := range diagnostics {
		if d.Severity == scene.Note {
			continue
		}
		count++
		if d.Severity > problem.Severity {
			problem.Severity = d.Severity
			problem.Message, _, _ = strings.Cut(d.Message, "; tried")
		}
	}
	problem.Others = max(0, count-1)
	return problem
}

// fitIcon puts an icon in the middle of a thumbnail's square. It takes nil for none.
func fitIcon(icon *image.NRGBA) *image.NRGBA {
	if icon == nil || icon.Rect.Empty() {
		return nil
	}
	size := icon.Rect.Size()
	size = size.Mul(Side).Div(max(size.X, size.Y))
	square := image.NewNRGBA(image.Rect(0, 0, Side, Side))
	place := image.Rectangle{Max: size}.Add(square.Rect.Max.Sub(size).Div(2))
	draw.BiLinear.Scale(square, place, icon, icon.Rect, draw.Src, nil)
	return square
}
