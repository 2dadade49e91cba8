package main

import (
	"encoding/binary"
	"math"
	"testing"

	"plinth/renderer"
	"plinth/ui/internal/world"
)

func TestTheStoredLevelsAreThoseOfThePanoramas(t *testing.T) {
	const tolerance = 0.01 // processors that fuse multiplying and adding split a few cells differently
	float := func(data []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(data))) }
	for _, choice := range world.Environments {
		stored := choice.Value().Prefiltered
		fresh, err := renderer.Prefilter(*choice.Value())
		if err != nil {
			t.Fatal(err)
		}
		same := len(stored) == len(fresh)
		for i := 0; same && i < len(fresh); i += 4 {
			same = math.Abs(float(stored[i:])/float(fresh[i:])-1) < tolerance
		}
		if !same {
			t.Errorf("%s is out of date: run go generate ./ui/internal/world", choice.Name)
		}
	}
}
