package meshopt_test

import (
	"encoding/binary"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"testing"

	"plinth/format/internal/meshopt"
)

type encoded struct {
	View         meshopt.View
	Source, Want []byte
}

func realStreams(t testing.TB) (streams []encoded) {
	t.Helper()
	library, _ := filepath.Abs("../../../bin/tools/node_modules/meshoptimizer")
	output, err := exec.CommandContext(t.Context(), "node", "testdata/encode.mjs", library).Output()
	if err == nil {
		err = json.Unmarshal(output, &streams)
	}
	if err != nil || len(streams) == 0 {
		t.Fatalf("meshoptimizer did not run (.ci/packages test installs it): %v", err)
	}
	return streams
}

func TestRealStreamsMatchTheRealDecoder(t *testing.T) {
	for _, s := range realStreams(t) {
		got, err := meshopt.Decode(s.Source, s.View)
		if err != nil || len(got) != len(s.Want) {
			t.Errorf("%+v: %d bytes, want %d: %v", s.View, len(got), len(s.Want), err)
			continue
		}
		// The specification lets a filter that rounds be off by one.
		slack, size := int16(0), 1
		if s.View.Filter != "NONE" && s.View.Filter != "EXPONENTIAL" {
			slack, size = 1, s.View.Stride/4
		}
		for i := 0; i < len(got); i += size {
			difference := int16(int8(got[i] - s.Want[i]))
			if size == 2 {
				difference = int16(binary.LittleEndian.Uint16(got[i:]) - binary.LittleEndian.Uint16(s.Want[i:]))
			}
			if difference < -slack || difference > slack {
				t.Errorf("%+v: byte %d is off by %d", s.View, i, difference)
				break
			}
		}
	}
}

func TestACutStreamIsRefused(t *testing.T) {
	for _, s := range realStreams(t) {
		for length := 0; length < len(s.Source); length += 1 + len(s.Source)/100 {
			if _, err := meshopt.Decode(s.Source[:length], s.View); err == nil {
				t.Errorf("%+v: %d of its %d bytes decode", s.View, length, len(s.Source))
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, s := range realStreams(f) {
		f.Add(s.Source, s.View.Mode, s.View.Filter, s.View.Count, s.View.Stride)
	}
	f.Fuzz(func(t *testing.T, source []byte, mode, filter string, count, stride int) {
		if data, err := meshopt.Decode(source, meshopt.View{Mode: mode, Filter: filter, Count: count, Stride: stride}); err == nil && len(data) != count*stride {
			t.Errorf("%d bytes, want %d", len(data), count*stride)
		}
	})
}
