package meshopt

import (
	"encoding/binary"
	"math/bits"
)

// Elements come in blocks. In a block, each byte of the element has a plane of deltas, in groups.
const (
	maxBlockElements = 256
	maxBlockBytes    = 8192
	groupSize        = 16
)

// The controls of a plane in version 1. The first two choose the widths that its groups can have.
const (
	narrowGroups = iota
	wideGroups
	zeroPlane
	literalPlane
)

// How four bytes of an element follow from those of the element before.
const (
	byteDeltas = iota
	shortDeltas
	rotatedXOR
)

func decodeAttributes(dst []byte, stride int, source []byte) error {
	version, err := versionOf(source[0], 0xa)
	if err != nil {
		return err
	}
	// The tail has the element that the first is relative to, and in version 1 a mode for every four bytes.
	tailSize := stride + version*stride/4
	paddedTail := max(tailSize, [2]int{32, 24}[version])
	if len(source) < 1+paddedTail {
		return errCutOff
	}
	tail := source[len(source)-tailSize:]
	previous, modes := tail[:stride], tail[stride:]
	if version == 0 {
		modes = zeros[:stride/4]
	}
	in := stream{data: source[1 : len(source)-paddedTail]}
	blockBytes := stride * min(maxBlockBytes/stride&^(groupSize-1), maxBlockElements)
	var planes [4][maxBlockElements]byte
	for len(dst) > 0 && !in.overrun {
		block := dst[:min(len(dst), blockBytes)]
		count := len(block) / stride
		controls := in.take(version * stride / 4)
		for word, mode := range modes {
			if mode&3 > rotatedXOR {
				return errCutOff
			}
			for p := range planes {
				if version == 0 {
					readGroups(&in, &planes[p], count, [4]int{0, 2, 4, 8})
				} else {
					readPlane(&in, &planes[p], count, controls[word]>>(2*p)&3)
				}
			}
			addDeltas(block[4*word:], stride, count, binary.LittleEndian.Uint32(previous[4*word:]), &planes, mode)
		}
		previous, dst = block[len(block)-stride:], dst[len(block):]
	}
	return in.finish()
}

func readPlane(in *stream, plane *[maxBlockElements]byte, count int, control byte) {
	switch control {
	case narrowGroups:
		readGroups(in, plane, count, [4]int{0, 1, 2, 4})
	case wideGroups:
		readGroups(in, plane, count, [4]int{1, 2, 4, 8})
	case zeroPlane:
		clear(plane[:count])
	case literalPlane:
		copy(plane[:], in.take(count))
	}
}

// readGroups takes the bits that a delta has, by the two bits of its group's header. A delta that is all ones stands
// for a whole byte, which follows the group.
func readGroups(in *stream, plane *[maxBlockElements]byte, count int, widths [4]int) {
	groups := (count + groupSize - 1) / groupSize
	headers := in.take((groups + 3) / 4)
	for g := range groups {
		group := plane[g*groupSize:][:groupSize]
		width := widths[headers[g/4]>>(g%4*2)&3]
		packed := in.take(width * groupSize / 8)
		if width == 0 || width == 8 {
			clear(group)
			copy(group, packed)
			continue
		}
		escape := byte(1)<<width - 1
		for i := range group {
			shift := 8 - width - i*width%8
			if width == 1 { // only these begin at the low end of a byte
				shift = i % 8
			}
			group[i] = packed[i*width/8] >> shift & escape
			if group[i] == escape {
				group[i] = in.byte()
			}
		}
	}
}

func addDeltas(dst []byte, stride, count int, value uint32, planes *[4][maxBlockElements]byte, mode byte) {
	for i := range count {
		a, b, c, d := planes[0][i], planes[1][i], planes[2][i], planes[3][i]
		switch mode & 3 {
		case byteDeltas:
			value = word(byte(value)+unzigzag(a), byte(value>>8)+unzigzag(b), byte(value>>16)+unzigzag(c), byte(value>>24)+unzigzag(d))
		case shortDeltas:
			low := uint16(value) + unzigzag(uint16(a)|uint16(b)<<8)
			high := uint16(value>>16) + unzigzag(uint16(c)|uint16(d)<<8)
			value = uint32(low) | uint32(high)<<16
		default:
			value ^= bits.RotateLeft32(word(a, b, c, d), -int(mode>>4))
		}
		binary.LittleEndian.PutUint32(dst[i*stride:], value)
	}
}

func word(a, b, c, d byte) uint32 { return uint32(a) | uint32(b)<<8 | uint32(c)<<16 | uint32(d)<<24 }
