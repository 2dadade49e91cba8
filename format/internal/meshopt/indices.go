package meshopt

import "encoding/binary"

// A fifo remembers the last 16 items.
type fifo[T any] struct {
	items [16]T
	count byte
}

func (f *fifo[T]) push(item T) {
	f.items[f.count%16] = item
	f.count++
}

// back returns the item that is so many before the latest.
func (f *fifo[T]) back(age byte) T { return f.items[(f.count-1-age)%16] }

// A triangleDecoder makes each triangle from recent edges and vertices, and from new vertices.
type triangleDecoder struct {
	in       stream
	edges    fifo[[2]uint32]
	vertices fifo[uint32]
	next     uint32 // the first vertex that has not been used
	last     uint32 // the latest that was spelled out
	version  int
}

const explicit = 15 // the code of a vertex that is spelled out, as a delta

func decodeTriangles(dst []byte, stride int, source []byte) error {
	const tableSize = 16
	version, err := versionOf(source[0], 0xe)
	if err != nil {
		return err
	}
	count := len(dst) / stride / 3
	if len(source) < 1+count+tableSize {
		return errCutOff
	}
	table := source[len(source)-tableSize:]
	d := triangleDecoder{in: stream{data: source[1+count : len(source)-tableSize]}, version: version}
	for t, code := range source[1:][:count] {
		var triangle [3]uint32
		switch {
		case code < 0xf0:
			triangle = d.onEdge(code>>4, code&15)
		case code < 0xfe:
			triangle = d.apart([3]byte{0, table[code&15] >> 4, table[code&15] & 15})
		default:
			codes := d.in.byte()
			if codes == 0 {
				d.next = 0
			}
			triangle = d.apart([3]byte{explicit * (code & 1), codes >> 4, codes & 15})
		}
		for corner, index := range triangle {
			putIndex(dst, stride, 3*t+corner, index)
		}
	}
	return d.in.finish()
}

// onEdge decodes a triangle that shares a recent edge.
func (d *triangleDecoder) onEdge(age, code byte) [3]uint32 {
	edge := d.edges.back(age)
	var third uint32
	switch {
	case code == 0 || code == explicit:
		third = d.fresh(code)
		d.vertices.push(third)
	case code >= 13 && d.version > 0: // one before the last, or one after
		d.last += 2*uint32(code-13) - 1
		third = d.last
		d.vertices.push(third)
	default:
		third = d.vertices.back(code)
	}
	d.edges.push([2]uint32{third, edge[1]})
	d.edges.push([2]uint32{edge[0], third})
	return [3]uint32{edge[0], edge[1], third}
}

// apart decodes a triangle that shares no edge.
func (d *triangleDecoder) apart(codes [3]byte) (triangle [3]uint32) {
	recent := d.vertices
	for corner, code := range codes {
		if code == 0 || code == explicit {
			triangle[corner] = d.fresh(code)
			d.vertices.push(triangle[corner])
		} else {
			triangle[corner] = recent.back(code - 1)
		}
	}
	for corner := range triangle {
		d.edges.push([2]uint32{triangle[(corner+1)%3], triangle[corner]})
	}
	return triangle
}

func (d *triangleDecoder) fresh(code byte) uint32 {
	if code == explicit {
		d.last += unzigzag(d.in.varint())
		return d.last
	}
	d.next++
	return d.next - 1
}

// decodeIndices reads deltas from one of two running indices, which the lowest bit chooses.
func decodeIndices(dst []byte, stride int, source []byte) error {
	const padding = 4
	if _, err := versionOf(source[0], 0xd); err != nil {
		return err
	}
	if len(source) < 1+len(dst)/stride+padding {
		return errCutOff
	}
	in := stream{data: source[1 : len(source)-padding]}
	var running [2]uint32
	for i := range len(dst) / stride {
		code := in.varint()
		running[code&1] += unzigzag(code >> 1)
		putIndex(dst, stride, i, running[code&1])
	}
	return in.finish()
}

func putIndex(dst []byte, stride, at int, index uint32) {
	if stride == 2 {
		binary.LittleEndian.PutUint16(dst[2*at:], uint16(index))
	} else {
		binary.LittleEndian.PutUint32(dst[4*at:], index)
	}
}
