package cli

import (
	"fmt"
	"io"
	"unicode"
)

// isCommand reports whether a terminal would act on a character, or turn the line around for it.
func isCommand(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// An escaper takes whole values of JSON, and escapes the commands that encoding/json leaves as they are.
type escaper struct{ io.Writer }

func (e escaper) Write(value []byte) (int, error) {
	escaped := make([]byte, 0, len(value))
	for _, r := range string(value) {
		if r > '~' && isCommand(r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = append(escaped, string(r)...)
		}
	}
	_, err := e.Writer.Write(escaped)
	return len(value), err
}
