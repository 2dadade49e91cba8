// Package thumbnail draws small pictures of assets in the background, and keeps them in a cache on disk:
//
//	queue := thumbnail.NewQueue(thumbnail.Config{Cache: thumbnail.UserCache(), Turn: files.Turn, ...})
//	defer queue.Close()
//	tile := queue.Tile(item) // in each frame, for each item in sight
//	queue.EndFrame(files.Entries)
//
// One goroutine looks in the cache, and another loads and draws with an OpenGL context of its own. So a cached picture
// never waits for a large model, and nor does the window.
package thumbnail

import (
	"cmp"
	"context"
	"image"
	"maps"
	"slices"
	"sync"

	"plinth/format"
	"plinth/scene"
	"plinth/ui/internal/library"
)

const (
	// Side is the width and the height of a thumbnail, in pixels.
	Side = 192
	// keptTiles bounds those in memory, beyond what one frame asks for.
	keptTiles = 400
)

// A Tile is what is known of an asset's look.
type Tile struct {
	// Picture is nil until there is one. It never changes.
	Picture *image.NRGBA
	// IsIcon says that the picture is the icon of the asset's package.
	IsIcon bool
	// Problem is the zero value if there is none.
	Problem Problem
	// Done says that nothing more is to come.
	Done bool
}

// A Problem sums up an asset's warnings and errors by the gravest.
type Problem struct {
	Severity scene.Severity `json:"severity"`
	Message  string         `json:"message"`
	Others   int            `json:"others"`
}

// An Attach makes an OpenGL context current on the calling thread.
type Attach func() (detach func(), err error)

// Config is what a queue is made with.
type Config struct {
	Options format.Options
	Cache   *Cache
	Turn    library.Turn
	// NewContext is called once, by the first EndFrame that has work to do.
	NewContext func() Attach
	// Go starts a goroutine.
	Go func(work func())
}

// A stage is how far a job is.
type stage uint8

const (
	unseen stage = iota
	uncached
	finished
)

type job struct {
	item    *library.Item
	stage   stage
	tile    Tile
	askedIn int // the latest frame
}

// A jobKey stays the same when a file is opened again.
type jobKey struct{ path, asset string }

// A Queue makes the tiles that a frame has asked for, in that order, and gives up those that are no longer wanted. Only
// one goroutine may call its methods.
type Queue struct {
	config  Config
	context context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup
	started bool

	jobs    map[jobKey]*job
	frame   int
	asked   []*job // in this frame
	pending bool   // one of those is not done
	busy    bool   // the same, of the frame before

	mutex         sync.Mutex // guards what follows, and each job's stage and tile
	changed       sync.Cond
	wanted        []*job
	entries       []*library.Entry
	drawing       *job
	cancelDrawing context.CancelFunc
}

// NewQueue starts nothing until a tile is asked for.
func NewQueue(config Config) *Queue {
	q := &Queue{config: config, jobs: map[jobKey]*job{}}
	q.changed.L = &q.mutex
	q.context, q.stop = context.WithCancel(context.Background())
	return q
}

// Close waits for the background work to end.
func (q *Queue) Close() {
	q.mutex.Lock()
	q.stop()
	q.changed.Broadcast()
	q.mutex.Unlock()
	q.workers.Wait()
}

// Tile asks for an item's, and returns it as far as it is.
func (q *Queue) Tile(item *library.Item) Tile {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	key := jobKey{item.Entry.Path, item.Asset.ID}
	j := q.jobs[key]
	if j == nil || j.item.Entry != item.Entry {
		renewed := &job{item: item}
		if j != nil { // the earlier picture stands in, so that a reload does not blank the grid
			renewed.tile = Tile{Picture: j.tile.Picture, IsIcon: j.tile.IsIcon}
		}
		j = renewed
		q.jobs[key] = j
	}
	j.askedIn = q.frame
	q.asked = append(q.asked, j)
	q.pending = q.pending || !j.tile.Done
	return j.tile
}

// EndFrame hands what has been asked for to the background. A package may draw on any of the entries.
func (q *Queue) EndFrame(entries []*library.Entry) {
	q.mutex.Lock()
	if !slices.Equal(q.wanted, q.asked) {
		q.wanted, q.entries = slices.Clone(q.asked), slices.Clone(entries)
		if q.drawing != nil && !slices.Contains(q.wanted, q.drawing) {
			q.cancelDrawing()
		}
		q.changed.Broadcast()
	}
	q.mutex.Unlock()
	if q.pending && !q.started {
		q.start()
	}
	q.evict()
	q.frame++
	q.asked, q.busy, q.pending = q.asked[:0], q.pending, false
}

// Busy reports whether a later frame will get more than the latest did.
func (q *Queue) Busy() bool { return q.busy }

// evict forgets the tiles that have been out of sight the longest.
func (q *Queue) evict() {
	excess := len(q.jobs) - len(q.asked) - keptTiles
	if excess <= 0 {
		return
	}
	keys := slices.SortedFunc(maps.Keys(q.jobs), func(a, b jobKey) int { return cmp.Compare(q.jobs[a].askedIn, q.jobs[b].askedIn) })
	for _, key := range keys[:excess] {
		delete(q.jobs, key)
	}
}

func (q *Queue) start() {
	q.started = true
	attach := q.config.NewContext()
	for _, work := range []func(){q.lookUpAll, func() { q.drawAll(attach) }} {
		q.workers.Add(1)
		q.config.Go(func() {
			defer q.workers.Done()
			work()
		})
	}
}

// next waits for the first wanted job at a stage, and returns it with the entries. It returns nil once the queue is
// closed. The caller holds the mutex.
func (q *Queue) next(at stage) (*job, []*library.Entry) {
	for q.context.Err() == nil {
		if i := slices.IndexFunc(q.wanted, func(j *job) bool { return j.stage == at }); i >= 0 {
			return q.wanted[i], q.entries
		}
		q.changed.Wait()
	}
	return nil, nil
}

// advance takes a job to a stage. A tile with no picture keeps the package's icon.
func (q *Queue) advance(j *job, to stage, tile Tile) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if tile.Picture == nil && j.tile.IsIcon || to != finished && j.tile.Picture != nil {
		tile.Picture, tile.IsIcon = j.tile.Picture, j.tile.IsIcon
	}
	tile.Done = to == finished
	j.stage, j.tile = to, tile
	q.changed.Broadcast()
}

func (q *Queue) lookUpAll() {
	digests := newDigester(q.config.Cache)
	for {
		q.mutex.Lock()
		j, entries := q.next(unseen)
		q.mutex.Unlock()
		if j == nil {
			return
		}
		if tile, found := q.config.Cache.lookUp(q.context, digests, j.item, entries); found {
			q.advance(j, finished, tile)
			continue
		}
		icon := fitIcon(j.item.Asset.Icon())
		q.advance(j, uncached, Tile{Picture: icon, IsIcon: icon != nil})
	}
}

func (q *Queue) drawAll(attach Attach) {
	w := newWorker(q.config, attach)
	defer w.close()
	for {
		q.mutex.Lock()
		j, entries := q.next(uncached)
		ctx, cancel := context.WithCancel(q.context)
		q.drawing, q.cancelDrawing = j, cancel
		q.mutex.Unlock()
		if j == nil {
			cancel()
			return
		}
		// One that was given up stays at its stage, for when it comes into sight again.
		if tile := w.make(ctx, j.item, entries); tile.Picture != nil || ctx.Err() == nil {
			q.advance(j, finished, tile)
		}
		cancel()
	}
}
