// Package limit holds the sizes past which a file is refused.
package limit

import (
	"fmt"
	"math"

	"plinth/format/internal/fault"
)

// Limits that cannot be lifted.
const (
	ArchiveDepth = 8
	Nesting      = 256 // of blocks and includes
)

// ErrExceeded is wrapped by every refusal.
var ErrExceeded = fault.ErrLimit

// Limits are the ones that --no-limits lifts.
type Limits struct {
	FileBytes     int64
	Triangles     int64
	ImageSide     int64
	UnpackedBytes int64
	// Items is the most meshes, materials or shapes in a file of text, where each takes only a few bytes.
	Items int64
	// AnyExpansion lets a file grow, as it is unpacked or decoded, far beyond what real ones do.
	AnyExpansion bool
}

// Default returns the limits in force unless lifted.
func Default() Limits {
	return Limits{FileBytes: 2 << 30, Triangles: 50_000_000, ImageSide: 16384, UnpackedBytes: 4 << 30, Items: 100_000}
}

// None returns limits that nothing reaches.
func None() Limits {
	const maximum = math.MaxInt64
	return Limits{FileBytes: maximum, Triangles: maximum, ImageSide: maximum, UnpackedBytes: maximum, Items: maximum, AnyExpansion: true}
}

// Check refuses an amount over a limit that can be lifted. The unit follows both numbers.
func Check(amount, maximum int64, unit string) error {
	if amount <= maximum {
		return nil
	}
	return fmt.Errorf("%d %s is %w of %d (--no-limits lifts it)", amount, unit, ErrExceeded, maximum)
}

// CheckExpansion is Check for a limit that follows from the size of a file.
func (l Limits) CheckExpansion(amount, maximum int64, unit string) error {
	if l.AnyExpansion {
		return nil
	}
	return Check(amount, maximum, unit)
}

// TooDeep is the refusal of things nested past a fixed limit.
func TooDeep(things string, maximum int) error {
	return fmt.Errorf("%s are nested %w of %d deep", things, ErrExceeded, maximum)
}
