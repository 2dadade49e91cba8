package streaming

import (
	"runtime"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"plinth/renderer/internal/atlas"
	"plinth/renderer/internal/gpu"
	"plinth/scene"
)

// maxDecoders bounds the memory of whole images, at 64 MiB for each of 4096x4096.
const maxDecoders = 6

// A Streamer owns the maps of one atlas. It belongs to the thread that has the context.
type Streamer struct {
	atlas *atlas.Atlas
	maps  []*Map
	// Each holds a token for each decoder that is at work. In the background, they leave a core for the frames.
	background, foreground chan struct{}
	arrivals               chan struct{}
	queuedDecodes          atomic.Int32 // loads that have started, and wait for a decoder
	changed                bool         // some map has, since TakeChanged
}

// New returns a streamer with no maps.
func New(into *atlas.Atlas) *Streamer {
	decoders := func(cores int) chan struct{} { return make(chan struct{}, max(1, min(cores, maxDecoders))) }
	cores := runtime.GOMAXPROCS(0)
	return &Streamer{atlas: into, background: decoders(cores - 1), foreground: decoders(cores), arrivals: make(chan struct{}, 1)}
}

// Acquire returns the map of an image that has a stream. Each call needs one to Release.
func (s *Streamer) Acquire(image *scene.Image, options atlas.Options) *Map {
	id, file := identity{image.Stream.Digest, options}, fileKey{image.Name, image.Source}
	if i := slices.IndexFunc(s.maps, func(m *Map) bool { return m.identity == id }); i >= 0 {
		s.maps[i].users++
		s.maps[i].stream = image.Stream // or the bytes of two models' files would be kept
		s.maps[i].retry()
		return s.maps[i]
	}
	added := &Map{identity: id, stream: image.Stream, file: file, users: 1, level: noLevel, wanted: noLevel}
	if i := slices.IndexFunc(s.maps, func(m *Map) bool { return m.file == file && m.options == options && m.region != nil }); i >= 0 {
		added.previous = s.maps[i]
		added.previous.users++
	}
	s.maps = append(s.maps, added)
	return added
}

// Release frees a map with its last user.
func (s *Streamer) Release(m *Map) {
	m.users--
	if m.users > 0 {
		return
	}
	s.maps = slices.DeleteFunc(s.maps, func(other *Map) bool { return other == m })
	if m.load != nil {
		m.load.cancelled.Store(true)
		s.free(m.load.region)
	}
	s.free(m.region)
	s.dropPrevious(m)
	*m = Map{}
}

func (s *Streamer) free(region *atlas.Region) {
	if region != nil {
		s.atlas.Remove([]*atlas.Region{region})
	}
}

func (s *Streamer) dropPrevious(m *Map) {
	if m.previous != nil {
		s.Release(m.previous)
		m.previous = nil
	}
}

// Busy reports whether any map lacks levels that are needed.
func (s *Streamer) Busy() bool { return slices.ContainsFunc(s.maps, (*Map).lacksLevels) }

// Uploading reports whether Advance has work to do at once.
func (s *Streamer) Uploading() bool { return s.nextDecoded() != nil }

func (s *Streamer) nextDecoded() *Map {
	i := slices.IndexFunc(s.maps, func(m *Map) bool { return m.load != nil && m.load.fill != nil })
	if i < 0 {
		i = slices.IndexFunc(s.maps, func(m *Map) bool { return m.load != nil && m.load.decoded.Load() != nil })
	}
	if i < 0 {
		return nil
	}
	return s.maps[i]
}

// TakeChanged reports whether any map has arrived or failed since the last call.
func (s *Streamer) TakeChanged() bool {
	changed := s.changed
	s.changed = false
	return changed
}

// Advance uploads what has been decoded, until that much time has passed, and waits for nothing.
func (s *Streamer) Advance(budget time.Duration) error { return s.advance(budget, s.background) }

func (s *Streamer) advance(budget time.Duration, decoders chan struct{}) error {
	began := time.Now()
	err := s.queue()
	for steps := 0; err == nil && time.Since(began) < budget; steps++ {
		m := s.nextDecoded()
		if m == nil || m.load.region == nil && steps > 0 { // allocating a page cannot be cut, so it comes first in its turn
			break
		}
		err = s.step(m)
	}
	s.startDecoders(decoders)
	return err
}

// Finish returns once every map has the levels that are needed.
func (s *Streamer) Finish() error {
	for s.Busy() {
		if err := s.advance(time.Second, s.foreground); err != nil {
			return err
		}
		if !s.Uploading() && slices.ContainsFunc(s.maps, func(m *Map) bool { return m.load != nil }) {
			<-s.arrivals
		}
	}
	return nil
}

// queue makes a load for each map that needs one. Those that share a page get their regions now, all in one repacking.
func (s *Streamer) queue() error {
	var sharing []*Map
	var shapes []atlas.Shape
	for _, m := range s.maps {
		if m.load != nil || !m.lacksLevels() {
			continue
		}
		m.load = &load{level: m.wanted, shape: m.shapeAt(m.wanted)}
		if !m.load.shape.Apart {
			sharing, shapes = append(sharing, m), append(shapes, m.load.shape)
		}
	}
	if len(sharing) == 0 {
		return nil
	}
	regions, err := s.atlas.Reserve(shapes)
	for i, m := range sharing {
		if err == nil {
			m.load.region = regions[i]
		} else {
			s.fail(m, err)
		}
	}
	return err
}

// startDecoders keeps a few loads ahead of the decoders, so that those need not wait for a frame.
func (s *Streamer) startDecoders(decoders chan struct{}) {
	room := 2 * cap(decoders)
	for _, m := range s.maps {
		if m.load != nil && m.load.started {
			room--
		}
	}
	for _, m := range s.maps {
		if room > 0 && m.load != nil && !m.load.started {
			m.load.started = true
			room--
			s.queuedDecodes.Add(1)
			go s.decode(decoders, m.load, m.stream, m.options)
		}
	}
}

func (s *Streamer) decode(decoders chan struct{}, l *load, stream *scene.ImageStream, options atlas.Options) {
	decoders <- struct{}{}
	defer func() { <-decoders }()
	s.queuedDecodes.Add(-1)
	l.decode(stream, options)
	select {
	case s.arrivals <- struct{}{}:
	default:
	}
	// The next image is then decoded into this one's memory. The collector would first let the heap double.
	// With no next image, the system gets the memory back.
	if s.queuedDecodes.Load() > 0 {
		runtime.GC()
	} else {
		debug.FreeOSMemory()
	}
}

// step takes a decoded load a little further.
func (s *Streamer) step(m *Map) error {
	l := m.load
	switch result := l.decoded.Load(); {
	case l.fill != nil:
		l.fill.Step()
		if l.fill.Done() {
			s.show(m)
			go runtime.GC() // its levels make room for those of the images that are being decoded
			return gpu.Error("loading a map")
		}
	case result.err != nil:
		s.fail(m, result.err)
	case l.region == nil:
		regions, err := s.atlas.Reserve([]atlas.Shape{l.shape})
		if err != nil {
			s.fail(m, err)
			return err
		}
		l.region = regions[0]
	default:
		l.fill = &atlas.Fill{}
		l.fill.Add(l.region, result.chain)
		l.decoded.Store(nil)
	}
	return nil
}

// show puts a load's region in the place of the earlier one, unless want of memory has left it the smaller.
func (s *Streamer) show(m *Map) {
	kept, dropped := m.load.region, m.region
	if dropped != nil && texels(dropped.Size) > texels(kept.Size) {
		kept, dropped = dropped, kept
		kept.Dropped = m.level - m.load.level
	}
	m.region, m.level = kept, m.load.level
	m.load = nil
	s.free(dropped)
	s.noteChange(m)
}

func (s *Streamer) fail(m *Map, err error) {
	s.free(m.load.region)
	m.load, m.Err = nil, err
	s.noteChange(m)
}

func (s *Streamer) noteChange(m *Map) {
	s.dropPrevious(m)
	s.atlas.Revision++
	s.changed = true
}
