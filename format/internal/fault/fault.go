// Package fault gives errors a kind that errors.Is can test, and leaves their messages as they are.
package fault

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
)

// The kinds, which package format exports.
var (
	ErrCorrupt     = errors.New("corrupt file")
	ErrUnsupported = errors.New("unsupported file")
	ErrLimit       = errors.New("over the limit")
)

// A classified error has its kind settled. A nil kind says that the file's content is not to blame.
type classified struct{ cause, kind error }

func (c *classified) Error() string        { return c.cause.Error() }
func (c *classified) Unwrap() error        { return c.cause }
func (c *classified) Is(target error) bool { return target == c.kind }

// classify keeps the kind that an error has already, since the code nearest to a fault knows it best.
func classify(err, kind error) error {
	_, settled := errors.AsType[*classified](err)
	_, fromSystem := errors.AsType[*fs.PathError](err)
	if err == nil || settled || fromSystem {
		return err
	}
	for _, known := range []error{ErrCorrupt, ErrUnsupported, ErrLimit, context.Canceled, context.DeadlineExceeded} {
		if errors.Is(err, known) {
			return err
		}
	}
	return &classified{err, kind}
}

// Corrupt is fmt.Errorf for a file that breaks its format's rules. Like the functions below, it keeps the kind of an
// error that it wraps, and gives none to a cancellation or to an error of the file system.
func Corrupt(format string, args ...any) error {
	return classify(fmt.Errorf(format, args...), ErrCorrupt)
}

// Unsupported is fmt.Errorf for a format, a version or a feature that is not implemented.
func Unsupported(format string, args ...any) error {
	return classify(fmt.Errorf(format, args...), ErrUnsupported)
}

// Limit is fmt.Errorf for a size or a count that is too large.
func Limit(format string, args ...any) error { return classify(fmt.Errorf(format, args...), ErrLimit) }

// Missing is fmt.Errorf for a file that another one names, and that is not there. Its kind is fs.ErrNotExist.
func Missing(format string, args ...any) error {
	return classify(fmt.Errorf(format, args...), fs.ErrNotExist)
}

// System marks an error for which no file's content is to blame, such as a failed read. It keeps nil.
func System(err error) error { return classify(err, nil) }
