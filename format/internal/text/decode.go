// Package text reads the text of model files, however an editor or an exporter saved it.
package text

import (
	"bytes"
	"strconv"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

var utf8Mark = []byte("\xef\xbb\xbf")

// Decode returns the text as UTF-8 with no byte order mark, in which every line ends in LF or CRLF. It takes
// UTF-8, UTF-16 and, failing those, Windows-1252. The result may share the argument's memory.
func Decode(data []byte) []byte {
	if wide := utf16Of(data); wide != nil {
		data, _ = wide.NewDecoder().Bytes(data) // it replaces what it cannot decode
	}
	data = bytes.TrimPrefix(data, utf8Mark)
	if !utf8.Valid(data) {
		data, _ = charmap.Windows1252.NewDecoder().Bytes(data)
	}
	// DOS editors end a file with Ctrl+Z, and some exporters with a zero byte.
	return withoutLoneReturns(bytes.TrimRight(data, "\x00\x1a"))
}

// Name decodes a name out of a binary file, which ends at its first zero byte.
func Name(data []byte) string {
	data, _, _ = bytes.Cut(data, []byte{0})
	if !utf8.Valid(data) {
		data, _ = charmap.Windows1252.NewDecoder().Bytes(data)
	}
	return string(data)
}

// HasMark reports whether the data begins with a byte order mark.
func HasMark(data []byte) bool {
	return bytes.HasPrefix(data, utf8Mark) || bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff})
}

// IsWide reports whether a text with this beginning is UTF-16, and so cannot be decoded a line at a time.
func IsWide(data []byte) bool { return utf16Of(data) != nil }

// utf16Of knows UTF-16 by its mark, or by the zero halves of the ASCII that these formats begin with.
func utf16Of(data []byte) encoding.Encoding {
	switch {
	case len(data) < 4:
		return nil
	case data[0] == 0xff && data[1] == 0xfe, data[0] != 0 && data[1] == 0 && data[2] != 0 && data[3] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case data[0] == 0xfe && data[1] == 0xff, data[0] == 0 && data[1] != 0 && data[2] == 0 && data[3] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	default:
		return nil
	}
}

// withoutLoneReturns keeps every byte where it is, so that offsets still fit the file.
func withoutLoneReturns(data []byte) []byte {
	copied := false
	for at := 0; ; at++ {
		next := bytes.IndexByte(data[at:], '\r')
		if next < 0 {
			return data
		}
		if at += next; at+1 < len(data) && data[at+1] == '\n' {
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
