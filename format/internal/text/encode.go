package text

import (
	"bytes"
	"errors"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// Encode undoes Decode for an edited text: it gives it the original's encoding, mark, line ends and trailer.
func Encode(edited string, original []byte) ([]byte, error) {
	plain, wide := original, utf16Of(original)
	if wide != nil {
		plain, _ = wide.NewDecoder().Bytes(original)
	}
	body, marked := bytes.CutPrefix(plain, utf8Mark)
	data := []byte(edited)
	if bytes.IndexByte(body, '\n') < 0 && bytes.IndexByte(body, '\r') >= 0 {
		data = bytes.ReplaceAll(data, []byte("\n"), []byte("\r"))
	}
	if !utf8.Valid(body) {
		var err error
		if data, err = charmap.Windows1252.NewEncoder().Bytes(data); err != nil {
			return nil, errors.New("it is in Windows-1252, which lacks a letter of a new name; save it as UTF-8 first")
		}
	}
	if data = append(data, body[len(bytes.TrimRight(body, "\x00\x1a")):]...); marked {
		data = slices.Concat(utf8Mark, data)
	}
	if wide != nil {
		return wide.NewEncoder().Bytes(data)
	}
	return data, nil
}
