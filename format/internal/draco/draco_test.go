package draco

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"plinth/format/internal/fault"
)

// A source is a mesh and the encoder's options, as testdata/reference.js takes them.
type source struct {
	Indices              []int
	Attributes           []sourceAttribute
	Speed                int
	Sequential, Metadata bool
}

type sourceAttribute struct {
	Kind, Type  string
	Width, Bits int
	Values      []float64
}

// A reference is what Google's encoder wrote, and what its decoder makes of that.
type reference struct {
	Data []byte
	Mesh Mesh
}

func references(t testing.TB, sources ...source) (results []reference) {
	t.Helper()
	input, inputErr := json.Marshal(sources)
	module, pathErr := filepath.Abs("../../../bin/tools/node_modules/draco3d")
	node := exec.CommandContext(t.Context(), "node", "testdata/reference.js", module)
	node.Stdin, node.Stderr = bytes.NewReader(input), os.Stderr
	output, runErr := node.Output()
	if err := errors.Join(inputErr, pathErr, runErr, json.Unmarshal(output, &results)); err != nil {
		t.Fatalf("draco3d (.ci/packages test installs it): %v", err)
	}
	return results
}

// torus returns a bumpy one of side * side squares, whose texture has seams. Flaws is the share of its triangles that
// are left out, and of those that have a normal of their own.
func torus(random *rand.Rand, side int, flaws float64) source {
	s := source{Attributes: []sourceAttribute{
		{"POSITION", "Float", 3, 8 + random.IntN(9), nil}, {"NORMAL", "Float", 3, 3 + random.IntN(10), nil},
		{"TEX_COORD", "Float", 2, 8 + random.IntN(7), nil}, {"COLOR", "UInt8", 4, 0, nil}, {"GENERIC", "Int16", 1, 0, nil}, {"GENERIC", "Float", 2, 0, nil},
	}}
	addVertex := func(x, y int, normal []float64) int {
		sinU, cosU := math.Sincos(2 * math.Pi * float64(x%side) / float64(side))
		sinV, cosV := math.Sincos(2 * math.Pi * float64(y%side) / float64(side))
		tube := 1 + 0.1*math.Sin(float64(x%side*(y%side)))
		if normal == nil {
			normal = []float64{cosU * cosV, sinV, sinU * cosV}
		}
		for i, values := range [][]float64{
			{cosU * (3 + tube*cosV), tube * sinV, sinU * (3 + tube*cosV)}, normal, {float64(x) / float64(side), float64(y*y) / float64(side*side)},
			{float64(x % 256), float64(y % 256), 0, 255}, {math.Round(-9000 * sinU * tube)}, {tube, cosV},
		} {
			s.Attributes[i].Values = append(s.Attributes[i].Values, values...)
		}
		return len(s.Attributes[0].Values)/3 - 1
	}
	for i := range (side + 1) * (side + 1) {
		addVertex(i%(side+1), i/(side+1), nil)
	}
	for i := range 2 * side * side {
		chance, normal := random.Float64(), []float64{float64(random.IntN(3) - 1), float64(random.IntN(3) - 1), float64(random.IntN(3) - 1)}
		for _, step := range [2][3][2]int{{{0, 0}, {0, 1}, {1, 0}}, {{1, 0}, {0, 1}, {1, 1}}}[i%2] {
			x, y := i/2%side+step[0], i/2/side+step[1]
			if chance >= 2*flaws {
				s.Indices = append(s.Indices, y*(side+1)+x)
			} else if chance >= flaws {
				s.Indices = append(s.Indices, addVertex(x, y, normal))
			}
		}
	}
	return s
}

func allow(budget int) func(int) bool {
	return func(numbers int) bool {
		budget -= numbers
		return budget >= 0
	}
}

func (want *reference) check() error {
	got, err := Decode(want.Data, allow(1<<25))
	if err != nil {
		return err
	}
	if got.Points != want.Mesh.Points || !slices.Equal(got.Indices, want.Mesh.Indices) || len(got.Attributes) != len(want.Mesh.Attributes) {
		return fmt.Errorf("its %d points and %d attributes, or its indices, differ from Google's %d and %d",
			got.Points, len(got.Attributes), want.Mesh.Points, len(want.Mesh.Attributes))
	}
	for i, a := range want.Mesh.Attributes {
		b := got.Attributes[i]
		if a.ID != b.ID || a.Width != b.Width || !slices.EqualFunc(a.Values, b.Values, func(x, y float32) bool { return math.Abs(float64(x-y)) < 1e-6 }) {
			return fmt.Errorf("attribute %d differs", a.ID)
		}
	}
	return nil
}

// The speed chooses the order of traversal and the predictions. From 1000 triangles on, it also chooses valence coding.
func TestMeshesDecodeAsByGooglesDecoder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 7))
	var sources []source
	for i := range 11 * 12 {
		s := torus(random, []int{3, 9, 30}[i%3], []float64{0, 0.02, 0.3}[random.IntN(3)])
		s.Speed, s.Sequential, s.Metadata = i/12, i%12 >= 10, i%5 == 0
		s.Attributes = s.Attributes[:[]int{1, 2, 3, 6}[random.IntN(4)]]
		for a := range s.Attributes {
			if random.IntN(8) == 0 {
				s.Attributes[a].Bits = 0
			}
		}
		sources = append(sources, s)
	}
	for i, want := range references(t, sources...) {
		if err := want.check(); err != nil {
			t.Errorf("case %d, at speed %d: %v", i, sources[i].Speed, err)
		}
	}
}

func TestOver65536Points(t *testing.T) {
	s := torus(rand.New(rand.NewPCG(2, 7)), 260, 0)
	s.Attributes, s.Speed = s.Attributes[:3], 3
	plain := s
	plain.Attributes, plain.Sequential = s.Attributes[:1], true
	for _, want := range references(t, s, plain) {
		if err := want.check(); err != nil || want.Mesh.Points <= 1<<16 {
			t.Errorf("of %d points: %v", want.Mesh.Points, err)
		}
	}
}

// samples are small, and between them use every method.
func samples(t testing.TB) []reference {
	random := rand.New(rand.NewPCG(3, 7))
	sources := []source{torus(random, 4, 0.1), torus(random, 4, 0.1), torus(random, 4, 0), torus(random, 3, 0), torus(random, 25, 0.02)}
	sources[1].Speed, sources[1].Metadata = 3, true
	sources[2].Speed, sources[2].Attributes = 7, sources[2].Attributes[:1]
	sources[3].Sequential = true
	sources[4].Attributes = sources[4].Attributes[:1]
	return references(t, sources...)
}

func decodeSoundly(t *testing.T, data []byte) error {
	mesh, err := Decode(data, allow(1<<17))
	if err != nil {
		return err
	}
	if slices.ContainsFunc(mesh.Indices, func(i uint32) bool { return int(i) >= mesh.Points }) ||
		slices.ContainsFunc(mesh.Attributes, func(a Attribute) bool { return len(a.Values) != a.Width*mesh.Points }) {
		t.Fatalf("%x decodes to indices or attributes that do not fit its points", data)
	}
	return nil
}

func TestDamageIsAnErrorOrASoundMesh(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 7))
	for _, sample := range samples(t) {
		for at := range min(len(sample.Data), 1000) {
			if decodeSoundly(t, sample.Data[:at]) == nil {
				t.Fatalf("%d of %d bytes decode", at, len(sample.Data))
			}
			for _, flip := range []byte{1 << random.IntN(8), byte(random.Uint32())} {
				damaged := slices.Clone(sample.Data)
				damaged[at] ^= flip
				_ = decodeSoundly(t, damaged)
			}
		}
		if _, err := Decode(sample.Data, allow(20)); !errors.Is(err, fault.ErrLimit) {
			t.Errorf("with no memory: %v", err)
		}
	}
}

func FuzzDraco(f *testing.F) {
	for _, sample := range samples(f) {
		f.Add(sample.Data)
	}
	f.Fuzz(func(t *testing.T, data []byte) { _ = decodeSoundly(t, data) })
}

func BenchmarkDecode(b *testing.B) {
	s := torus(rand.New(rand.NewPCG(2, 7)), 260, 0)
	s.Attributes, s.Speed = s.Attributes[:3], 3
	data := references(b, s)[0].Data
	for b.Loop() {
		if _, err := Decode(data, allow(1<<25)); err != nil {
			b.Fatal(err)
		}
	}
}
