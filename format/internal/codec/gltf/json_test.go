package gltf

import (
	"encoding/json"
	"reflect"
	"testing"

	"plinth/format/internal/limit"
)

type sample struct {
	Name   string
	Count  *int
	On     bool
	Scale  [2]float64
	Lists  [][]float64
	Named  map[string]int `json:"EXT_named"`
	Extras json.RawMessage
}

// Where encoding/json and the decoder both take a text, they agree.
func FuzzJSON(f *testing.F) {
	f.Add(`{"name":"a\"\u00e9é","count":-3,"on":true,"scale":[1e300,0.5,7],"lists":[[1],null],"EXT_named":{"a":1},"other":[{"x":"]"}],"extras":[ 1 ]}`)
	f.Add(`{"NAME":null, "scale":[1]}`)
	f.Fuzz(func(t *testing.T, text string) {
		var got, want sample
		d := decodeJSON([]byte(text), limit.Default(), &got)
		if json.Unmarshal([]byte(text), &want) != nil || len(text) > limit.Nesting {
			return
		}
		// They differ on a key that comes twice, so the values are written out again without any.
		plain, _ := json.Marshal(want)
		got, want = sample{}, sample{}
		again := decodeJSON(plain, limit.Default(), &got)
		_ = json.Unmarshal(plain, &want)
		if d.damage != nil || again.mismatch == nil && !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v and %v, want %+v", got, d.damage, want)
		}
	})
}

func TestJSONTakesWhatGLTFAllows(t *testing.T) {
	var got sample
	d := decodeJSON([]byte(`{"count": 3.0, "name": "a\tb", "on": 1, "scale": [2, 3e0]}`), limit.Default(), &got)
	if *got.Count != 3 || got.Name != "a\tb" || got.Scale != [2]float64{2, 3} || d.damage != nil || d.mismatch.err.Error() != `on cannot be this value, "1"` {
		t.Errorf("got %+v, %v and %v", got, d.damage, d.mismatch)
	}
}
