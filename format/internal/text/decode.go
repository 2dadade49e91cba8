// Package text reads the text of model files, however an editor or an exporter saved it.
package text

import (
	"bytes"
	"strconv"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns the text as UTF-8 with no byte order mark, in which every line ends in LF or CRLF. It takes
// UTF-8, UTF-16 and, failing those, Windows-1252. The result may share the argument's memory.
func Decode(data []byte) []byte {
	data = fromUnicode(data)
	if !utf8.Valid(data) {
		data = fromWindows1252(data)
	}
	// DOS editors end a file with Ctrl+Z, and some exporters with a zero byte.
	return withoutLoneReturns(bytes.TrimRight(data, "\x00\x1a"))
}

// Name decodes a name out of a binary file, which ends at its first zero byte.
func Name(data []byte) string {
	data, _, _ = bytes.Cut(data, []byte{0})
	if !utf8.Valid(data) {
		data = fromWindows1252(data)
	}
	return string(data)
}

// fromUnicode takes off a byte order mark, and turns UTF-16 into UTF-8.
func fromUnicode(data []byte) []byte {
	fallback := unmarkedEncoding(data)
	if fallback == encoding.Nop && !HasMark(data) {
		return data // a large file is not copied
	}
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(fallback.NewDecoder()), data) // it replaces what it cannot decode
	return decoded
}

// HasMark reports whether the data begins with a byte order mark.
func HasMark(data []byte) bool {
	head := data[:min(len(data), 4)]
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), head)
	return !bytes.Equal(decoded, head)
}

// IsWide reports whether a text with this beginning is UTF-16, and so cannot be decoded a line at a time.
func IsWide(data []byte) bool { return unicodeEncoding(data) != encoding.Nop }

var (
	utf16LE = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	utf16BE = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
)

// unmarkedEncoding knows UTF-16 that has no mark by the zero halves of the ASCII that these formats begin with.
func unmarkedEncoding(data []byte) encoding.Encoding {
	switch {
	case len(data) < 4:
		return encoding.Nop
	case data[0] != 0 && data[1] == 0 && data[2] != 0 && data[3] == 0:
		return utf16LE
	case data[0] == 0 && data[1] != 0 && data[2] == 0 && data[3] != 0:
		return utf16BE
	default:
		return encoding.Nop
	}
}

// fromWindows1252 keeps the five bytes that have no letter as control characters, as Windows does. A name that is really
// in another code page then still has all its bytes.
func fromWindows1252(data []byte) []byte {
	decoded := make([]byte, 0, len(data)+len(data)/8)
	for _, b := range data {
		letter := charmap.Windows1252.DecodeByte(b)
		if letter == utf8.RuneError {
			letter = rune(b)
		}
		decoded = utf8.AppendRune(decoded, letter)
	}
	return decoded
}

// withoutLoneReturns keeps every byte where it is, so that offsets still fit the file.
func withoutLoneReturns(data []byte) []byte {
	copied := false
	for at := 0; ; at++ {
		next := bytes.IndexByte(data[at:], '\r')
		if next < 0 {
			return data
		}
		at += next
		if at+1 < len(data) && data[at+1] == '\n' {
			continue
		}
		if !copied {
			data, copied = bytes.Clone(data), true
		}
		data[at] = '\n'
	}
}

// Quote shows a piece of a file in a message, cut short if it is long.
func Quote[T string | []byte](piece T) string {
	const most = 40
	runes := []rune(string(piece[:min(len(piece), 4*most+4)]))
	if len(runes) > most {
		runes = append(runes[:most], '…')
	}
	return strconv.Quote(string(runes))
}
