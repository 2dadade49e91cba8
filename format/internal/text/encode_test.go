package text

import "testing"

func TestEncodeGivesBackEveryFormThatDecodeTakes(t *testing.T) {
	for original, want := range map[string]string{
		"é\n":                            "é\n",
		"\xef\xbb\xbfé\r\n":              "é\r\n",
		"\xef\xbb\xbf\xe9\x81\r\x1a":     "é\u0081\n",
		"\xff\xfe\xe9\x00\x0d\x54":       "é名",
		"\xfe\xff\x00\xe9\x54\x0d":       "é名",
		"a\x00b\x00\x0d\x54":             "ab名",
		"\x00a\x00b\x54\x0d":             "ab名",
		"\xff\xfea\x00\x3d\xd8\x00\xde":  "a😀",
		"\xff\xfe\x3d\xd8\x00\xde\n\x00": "😀\n",
	} {
		decoded := string(Decode([]byte(original)))
		encoded, err := Encode(decoded, []byte(original))
		if decoded != want || string(encoded) != original || err != nil {
			t.Errorf("%q decodes to %q, want %q; that encodes to %q, %v", original, decoded, want, encoded, err)
		}
	}
}
