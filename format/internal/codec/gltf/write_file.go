package gltf

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"slices"

	"plinth/format/internal/fault"
)

// OpenGL's numbers for what a buffer holds.
const (
	vertexData = 34962
	indexData  = 34963
)

type outAccessor struct {
	BufferView    *int       `json:"bufferView,omitempty"`
	ComponentType int        `json:"componentType"`
	Count         int        `json:"count"`
	Type          string     `json:"type"`
	Min           []float64  `json:"min,omitempty"`
	Max           []float64  `json:"max,omitempty"`
	Sparse        *outSparse `json:"sparse,omitempty"`
}

type outSparse struct {
	Count   int `json:"count"`
	Indices struct {
		BufferView    int `json:"bufferView"`
		ComponentType int `json:"componentType"`
	} `json:"indices"`
	Values struct {
		BufferView int `json:"bufferView"`
	} `json:"values"`
}

type outView struct {
	Buffer     int `json:"buffer"`
	ByteOffset int `json:"byteOffset"`
	ByteLength int `json:"byteLength"`
	Target     int `json:"target,omitempty"`
}

type outBuffer struct {
	ByteLength int `json:"byteLength"`
}

// A glbFile is the JSON and the one buffer of a GLB that is being made.
type glbFile struct {
	output
	binary []byte
}

func (f *glbFile) encode() ([]byte, error) {
	if len(f.binary) > 0 {
		f.Buffers = []outBuffer{{len(f.binary)}}
	}
	source, err := json.Marshal(&f.output)
	if err != nil {
		return nil, err
	}
	source = padded(source, ' ')
	size := glbHeader + len(source)
	if len(f.binary) > 0 {
		size += 8 + len(f.binary)
	}
	if size > math.MaxUint32 {
		return nil, fault.Limit("%d MiB is over GLB's limit of %d; split the model up", size>>20, math.MaxUint32>>20)
	}
	number := binary.LittleEndian.AppendUint32
	data := number(number(append(make([]byte, 0, size), glbMagic...), 2), uint32(size))
	data = append(append(number(data, uint32(len(source))), "JSON"...), source...)
	if len(f.binary) > 0 {
		data = append(append(number(data, uint32(len(f.binary))), "BIN\x00"...), f.binary...)
	}
	return data, nil
}

func padded(data []byte, with byte) []byte {
	for len(data)%4 != 0 {
		data = append(data, with)
	}
	return data
}

func (f *glbFile) uses(extension string) {
	if !slices.Contains(f.ExtensionsUsed, extension) {
		f.ExtensionsUsed = append(f.ExtensionsUsed, extension)
	}
}

// addView makes a view of what the function appends to the buffer.
func (f *glbFile) addView(target int, fill func(buffer []byte) []byte) int {
	start := len(f.binary)
	f.binary = fill(f.binary)
	f.BufferViews = append(f.BufferViews, outView{ByteOffset: start, ByteLength: len(f.binary) - start, Target: target})
	f.binary = padded(f.binary, 0)
	return len(f.BufferViews) - 1
}

type number interface {
	float32 | uint8 | uint16 | uint32
}

// addNumbers makes a view of numbers, and says what their component type is.
func addNumbers[T number](f *glbFile, numbers []T, target int) (view, componentType int) {
	componentType = map[int]int{1: uint8Component, 2: uint16Component, 4: uint32Component}[binary.Size(T(0))]
	if T(1)/2 != 0 {
		componentType = floatComponent
	}
	return f.addView(target, func(buffer []byte) []byte {
		buffer, _ = binary.Append(buffer, binary.LittleEndian, numbers) // these types all have a fixed size
		return buffer
	}), componentType
}

// addAccessor takes the elements one after another, each of width numbers.
func addAccessor[T number](f *glbFile, numbers []T, width, target int) int {
	view, componentType := addNumbers(f, numbers, target)
	f.Accessors = append(f.Accessors, outAccessor{
		BufferView: &view, ComponentType: componentType, Count: len(numbers) / width,
		Type: map[int]string{1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[width],
	})
	return len(f.Accessors) - 1
}

// addOffsets adds the vectors of a morph target: only those that are not zero, where that takes less room.
func (f *glbFile) addOffsets(numbers []float32) int {
	count := len(numbers) / 3
	var moved []uint32
	var values []float32
	for v := range count {
		// A sparse accessor needs an element, and some readers need an accessor to have data.
		if offset := numbers[3*v:][:3]; [3]float32(offset) != [3]float32{} || len(moved) == 0 && v == count-1 {
			moved = append(moved, uint32(v))
			values = append(values, offset...)
		}
	}
	const overhead = 200 // bytes of JSON
	if overhead+16*len(moved) >= 12*count {
		return addAccessor(f, numbers, 3, vertexData)
	}
	sparse := &outSparse{Count: len(moved)}
	if count > math.MaxUint16 {
		sparse.Indices.BufferView, sparse.Indices.ComponentType = addNumbers(f, moved, 0)
	} else {
		sparse.Indices.BufferView, sparse.Indices.ComponentType = addNumbers(f, shortened(moved), 0)
	}
	sparse.Values.BufferView, _ = addNumbers(f, values, 0)
	f.Accessors = append(f.Accessors, outAccessor{ComponentType: floatComponent, Count: count, Type: "VEC3", Sparse: sparse})
	return len(f.Accessors) - 1
}

func shortened(indices []uint32) []uint16 {
	short := make([]uint16, len(indices))
	for i, index := range indices {
		short[i] = uint16(index)
	}
	return short
}

// addBounded is addAccessor with the limits that positions and times must declare.
func (f *glbFile) addBounded(numbers []float32, width, target int) int {
	return f.bound(addAccessor(f, numbers, width, target), numbers, width)
}

// bound gives an accessor the limits of its numbers, and returns it.
func (f *glbFile) bound(accessor int, numbers []float32, width int) int {
	low := slices.Repeat([]float64{math.Inf(1)}, width)
	high := slices.Repeat([]float64{math.Inf(-1)}, width)
	for i, number := range numbers {
		low[i%width] = min(low[i%width], float64(number))
		high[i%width] = max(high[i%width], float64(number))
	}
	f.Accessors[accessor].Min, f.Accessors[accessor].Max = low, high
	return accessor
}

// flatten lays vectors end to end. What is not a number becomes 0.
func flatten[V ~[2]float32 | ~[3]float32 | ~[4]float32 | ~[16]float32](vectors []V) []float32 {
	var blank V
	numbers := make([]float32, 0, len(vectors)*len(blank))
	for _, vector := range vectors {
		for i := range len(vector) {
			if number := vector[i]; number >= -math.MaxFloat32 && number <= math.MaxFloat32 {
				numbers = append(numbers, number)
			} else {
				numbers = append(numbers, 0)
			}
		}
	}
	return numbers
}
