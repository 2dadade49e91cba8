package streaming

import (
	"sync/atomic"

	"plinth/renderer/internal/atlas"
	"plinth/scene"
)

// A load brings one map to a finer level: it is queued, decoded, given a region, and copied there.
type load struct {
	level   int
	shape   atlas.Shape
	region  *atlas.Region
	started bool
	fill    *atlas.Fill

	cancelled atomic.Bool
	decoded   atomic.Pointer[decoded]
}

type decoded struct {
	chain *atlas.MipChain
	err   error
}

// decode runs on a goroutine of its own.
func (l *load) decode(stream *scene.ImageStream, options atlas.Options) {
	if l.cancelled.Load() {
		return
	}
	var result decoded
	pixels, err := stream.Decode()
	if err == nil {
		options.MaxSide = max(l.shape.Size.X, l.shape.Size.Y)
		result.chain = atlas.NewMipChain(pixels, options)
	}
	result.err = err
	l.decoded.Store(&result)
}
