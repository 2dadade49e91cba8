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
	options.MaxSide = max(l.shape.Size.X, l.shape.Size.Y)
	chain, err := decodeChain(stream, options)
	l.decoded.Store(&decoded{chain, err})
}

func decodeChain(stream *scene.ImageStream, options atlas.Options) (*atlas.MipChain, error) {
	if stream.Scan != nil {
		if chain := atlas.ScanMipChain(stream.Size, stream.Scan, options); chain != nil {
			return chain, nil
		}
	}
	pixels, err := stream.Decode()
	if err != nil {
		return nil, err
	}
	return atlas.NewMipChain(pixels, options), nil
}
