package gltf

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"unsafe"

	"plinth/format/internal/alloc"
	"plinth/format/internal/fault"
	"plinth/format/internal/raw"
)

// A component is a kind of number that an accessor holds.
type component struct {
	size int
	read func(data []byte) float64
	// largest is what stands for 1 when it is normalized.
	largest float64
}

const uint8Component, uint16Component, uint32Component, floatComponent = 5121, 5123, 5125, 5126

var (
	components = map[int]component{
		5120:            {1, func(b []byte) float64 { return float64(int8(b[0])) }, math.MaxInt8},
		uint8Component:  {1, func(b []byte) float64 { return float64(b[0]) }, math.MaxUint8},
		5122:            {2, func(b []byte) float64 { return float64(raw.Int16(b, 0)) }, math.MaxInt16},
		uint16Component: {2, func(b []byte) float64 { return float64(raw.Uint16(b, 0)) }, math.MaxUint16},
		uint32Component: {4, func(b []byte) float64 { return float64(binary.LittleEndian.Uint32(b)) }, math.MaxUint32},
		floatComponent:  {4, func(b []byte) float64 { return float64(raw.Float(b, 0)) }, 1},
	}
	// MAT2 and MAT3 have no use in a model.
	widths = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
)

func at(list string, index int) string { return list + "[" + strconv.Itoa(index) + "]" }

// An accessorReader decodes accessors.
type accessorReader struct {
	*input
	views   *viewReader
	decoded [][]float32 // by accessor
	// borrows says that accessors may point into their buffers. That keeps all of a buffer in memory.
	borrows bool
}

func newAccessorReader(in *input) *accessorReader {
	return &accessorReader{in, newViewReader(in), make([][]float32, len(in.Accessors)), !mostlyImages(in)}
}

// add returns the index of a new accessor, for numbers that are decoded already.
func (r *accessorReader) add(numbers []float32, elementType string) int {
	r.Accessors = append(r.Accessors, accessorJSON{ComponentType: floatComponent, Count: len(numbers) / widths[elementType], Type: elementType})
	r.decoded = append(r.decoded, numbers)
	return len(r.Accessors) - 1
}

// An accessorRange says where elements lie in a buffer view.
type accessorRange struct {
	view, offset, count, width, componentType int
	normalized                                bool
}

// locate returns the bytes from a run's first element on, and how far apart the elements are.
func (r *accessorReader) locate(place string, from accessorRange) (data []byte, stride int) {
	kind, known := components[from.componentType]
	if !known {
		r.fail(place, "%d is not a component type", from.componentType)
	}
	data, stride = r.views.view(from.view, place)
	if r.err != nil || from.count == 0 {
		return nil, 0
	}
	size := from.width * kind.size
	if stride == 0 {
		stride = size
	}
	if from.offset < 0 || stride < size || from.offset > len(data)-size || from.count-1 > (len(data)-size-from.offset)/stride {
		r.fail(place, "%d elements of %d bytes, %d apart from byte %d, do not fit in its view of %d bytes", from.count, size, stride, from.offset, len(data))
		return nil, 0
	}
	return data[from.offset:], stride
}

var littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

// unpack returns count * width numbers. If they may be borrowed, and lie in the file as they would in memory, they are
// not copied.
func unpack[T float32 | uint32](r *accessorReader, place string, from accessorRange, borrow bool) []T {
	data, stride := r.locate(place, from)
	if data == nil {
		return nil
	}
	count, wantsFloats := from.count*from.width, T(1)/2 != 0
	asIs := littleEndian && (wantsFloats && from.componentType == floatComponent || !wantsFloats && from.componentType == uint32Component && !from.normalized)
	if start := unsafe.Pointer(&data[0]); asIs && borrow && stride == 4*from.width && uintptr(start)%4 == 0 {
		return unsafe.Slice((*T)(start), count) // locate has checked that they are all there
	}
	into := alloc.Make[T](count)
	bytes, size := unsafe.Slice((*byte)(unsafe.Pointer(&into[0])), 4*count), 4*from.width
	kind := components[from.componentType]
	switch {
	case asIs && stride == size:
		copy(bytes, data)
	case asIs:
		for element := range from.count {
			copy(bytes[element*size:][:size], data[element*stride:])
		}
	case from.componentType == uint16Component && !from.normalized && stride == 2*from.width:
		for i := range into {
			into[i] = T(raw.Uint16(data, i))
		}
	default:
		for element := range from.count {
			for i := range from.width {
				number := kind.read(data[element*stride+i*kind.size:])
				if from.normalized && from.componentType != floatComponent {
					number = max(-1, number/kind.largest)
				}
				into[element*from.width+i] = T(number)
			}
		}
	}
	return into
}

// decode returns all the numbers of an accessor whose elements have one of the allowed widths.
func decode[T float32 | uint32](r *accessorReader, index int, from string, borrow bool, allowed ...int) []T {
	a, place := item(r.input, r.Accessors, "accessors", index, from), at("accessors", index)
	if a == nil {
		return nil
	}
	width := widths[a.Type]
	if !slices.Contains(allowed, width) {
		r.fail(from, "it cannot use %s, whose type is %q", place, a.Type)
	} else if a.BufferView != nil {
		r.views.view(*a.BufferView, place) // which loads its buffer, and so raises the budget
	}
	if a.Count < 0 || a.Count > r.budget/max(1, width) {
		refusal := fault.Limit
		if a.Count < 0 {
			refusal = fault.Corrupt
		}
		r.fail(place, "%w", refusal("its count of %d is more than a file of this size can hold", a.Count))
	}
	if r.err != nil {
		return nil
	}
	r.budget -= a.Count * width
	var numbers []T
	if a.BufferView == nil {
		numbers = make([]T, a.Count*width)
	} else {
		numbers = unpack[T](r, place, accessorRange{*a.BufferView, a.ByteOffset, a.Count, width, a.ComponentType, a.Normalized}, borrow && a.Sparse == nil)
	}
	if a.Sparse != nil {
		elements, values := replacements[T](r, a, place)
		if r.err != nil {
			return nil
		}
		for i, element := range elements {
			copy(numbers[int(element)*width:], values[i*width:][:width])
		}
	}
	return numbers
}

// replacements returns the elements that a sparse accessor lists, and their numbers. Both may point into a buffer.
func replacements[T float32 | uint32](r *accessorReader, a *accessorJSON, place string) (elements []uint32, values []T) {
	s := a.Sparse
	if s.Count < 0 || s.Count > a.Count {
		r.fail(place, "it replaces %d of its %d elements", s.Count, a.Count)
		return nil, nil
	}
	elements = unpack[uint32](r, place, accessorRange{s.Indices.BufferView, s.Indices.ByteOffset, s.Count, 1, s.Indices.ComponentType, false}, true)
	values = unpack[T](r, place, accessorRange{s.Values.BufferView, s.Values.ByteOffset, s.Count, widths[a.Type], a.ComponentType, a.Normalized}, true)
	if bad := slices.IndexFunc(elements, func(element uint32) bool { return int(element) >= a.Count }); bad >= 0 {
		r.fail(place, "it replaces element %d of %d", elements[bad], a.Count)
	}
	if r.err != nil {
		return nil, nil
	}
	return elements, values
}

// floats decodes each accessor once, so its result is shared and must not be changed.
func (r *accessorReader) floats(index int, from string, allowed ...int) []float32 {
	var numbers []float32
	if uint(index) < uint(len(r.decoded)) {
		numbers = r.decoded[index]
	}
	if numbers == nil || !slices.Contains(allowed, widths[r.Accessors[index].Type]) {
		numbers = decode[float32](r, index, from, r.borrows, allowed...)
		if r.err == nil {
			r.decoded[index] = numbers
		}
	}
	if r.err != nil {
		return nil
	}
	return numbers
}

// vectors returns an accessor's elements as vectors or matrices, which are arrays of float32.
func vectors[T ~[2]float32 | ~[3]float32 | ~[4]float32 | ~[16]float32](r *accessorReader, index int, from string) []T {
	var one T
	numbers := r.floats(index, from, len(one))
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(numbers))), len(numbers)/len(one))
}

func attribute[T ~[2]float32 | ~[3]float32 | ~[4]float32](r *accessorReader, attributes map[string]int, name, from string) []T {
	index, present := attributes[name]
	if !present {
		return nil
	}
	return vectors[T](r, index, from+" "+name)
}

// mostlyImages reports whether images take up more than half of a GLB.
func mostlyImages(in *input) bool {
	size := 0
	for _, image := range in.Images {
		if view := or(image.BufferView, -1); uint(view) < uint(len(in.BufferViews)) {
			size += in.BufferViews[view].ByteLength
		}
	}
	return 2*size > len(in.binary)
}
