package format

import "plinth/format/internal/fault"

// The kinds of error, for [errors.Is]. An error has at most one. A file that is missing or cannot be read, and a
// cancelled load, have none: those wrap the errors of packages fs and context.
var (
	// ErrCorrupt is for a file that breaks its format's rules, or is cut off.
	ErrCorrupt = fault.ErrCorrupt
	// ErrUnsupported is for a file that may well be valid, but whose format, version or content Plinth cannot use.
	ErrUnsupported = fault.ErrUnsupported
	// ErrLimit is for a file that asks for too much memory or time, and for a model too large for the format that it is
	// saved in. [Options.NoLimits] lifts most limits on reading.
	ErrLimit = fault.ErrLimit
)
