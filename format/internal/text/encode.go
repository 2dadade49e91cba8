package text

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
)

const byteOrderMark = "\ufeff"

// Encode undoes Decode for an edited text: it gives it the original's encoding, mark, line ends and trailer.
func Encode(edited string, original []byte) ([]byte, error) {
	body := fromUnicode(original)
	if bytes.IndexByte(body, '\n') < 0 && bytes.IndexByte(body, '\r') >= 0 {
		edited = strings.ReplaceAll(edited, "\n", "\r")
	}
	if !utf8.Valid(body) {
		var fits bool
		edited, fits = ToWindows1252(edited)
		if !fits {
			return nil, errors.New("it is in Windows-1252, which lacks a letter of a new name; save it as UTF-8 first")
		}
	}
	edited += string(body[len(bytes.TrimRight(body, "\x00\x1a")):])
	if HasMark(original) {
		edited = byteOrderMark + edited
	}
	return unicodeEncoding(original).NewEncoder().Bytes([]byte(edited))
}

// unicodeEncoding returns the UTF-16 that a text is in, or else encoding.Nop.
func unicodeEncoding(data []byte) encoding.Encoding {
	for _, wide := range []encoding.Encoding{utf16LE, utf16BE} {
		if mark, _ := wide.NewEncoder().Bytes([]byte(byteOrderMark)); bytes.HasPrefix(data, mark) {
			return wide
		}
	}
	return unmarkedEncoding(data)
}

// ToWindows1252 returns the bytes that Decode and Name would read as that text, if there are any.
func ToWindows1252(decoded string) (string, bool) {
	encoded := make([]byte, 0, len(decoded))
	for _, letter := range decoded {
		b, fits := charmap.Windows1252.EncodeRune(letter)
		if letter <= 0xff && charmap.Windows1252.DecodeByte(byte(letter)) == utf8.RuneError {
			b, fits = byte(letter), true
		}
		if !fits {
			return "", false
		}
		encoded = append(encoded, b)
	}
	return string(encoded), true
}
