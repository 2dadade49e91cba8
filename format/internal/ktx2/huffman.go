package ktx2

const maxCodeLength = 16

// A huffman is a canonical prefix code, as Deflate's are.
type huffman struct {
	counts  [maxCodeLength + 1]int // of codes, by length
	symbols []uint16               // in the order of their codes
}

func newHuffman(lengths []uint8) *huffman {
	h := &huffman{}
	for length := 1; length <= maxCodeLength; length++ {
		for symbol, own := range lengths {
			if int(own) == length {
				h.counts[length]++
				h.symbols = append(h.symbols, uint16(symbol))
			}
		}
	}
	return h
}

func (r *bitReader) symbol(h *huffman) int {
	start := r.at
	ahead := r.take(maxCodeLength)
	offset, first := 0, 0 // the code's place among those of its length, and their place in symbols
	for length := 1; length <= maxCodeLength; length++ {
		offset = 2*offset + ahead&1
		ahead >>= 1
		if offset < h.counts[length] {
			r.at = start + length
			return int(h.symbols[first+offset])
		}
		offset -= h.counts[length]
		first += h.counts[length]
	}
	r.damaged = true
	return 0
}

// huffman reads a code's lengths, which have runs and a code of their own.
func (r *bitReader) huffman() *huffman {
	order := [...]int{17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16}
	runs := [...]struct {
		least, bits int
		repeats     bool
	}{{3, 3, false}, {11, 7, false}, {3, 2, true}, {7, 7, true}}

	total := r.take(14)
	if total == 0 {
		return &huffman{}
	}
	var lengthLengths [len(order)]uint8
	for _, symbol := range order[:min(r.take(5), len(order))] {
		lengthLengths[symbol] = uint8(r.take(3))
	}
	lengthCode := newHuffman(lengthLengths[:])
	lengths := make([]uint8, 0, total)
	for len(lengths) < total && !r.failed() {
		symbol := r.symbol(lengthCode)
		if symbol <= maxCodeLength {
			lengths = append(lengths, uint8(symbol))
			continue
		}
		run := runs[symbol-maxCodeLength-1]
		var length uint8
		if run.repeats && len(lengths) > 0 {
			length = lengths[len(lengths)-1]
		}
		for range run.least + r.take(run.bits) {
			lengths = append(lengths, length)
		}
	}
	r.damaged = r.damaged || len(lengths) != total
	return newHuffman(lengths)
}

// varint reads a number in chunks of so many bits, each with one more that says whether another follows.
func (r *bitReader) varint(bits int) (value int) {
	for shift := 0; shift < 32; shift += bits {
		value |= r.take(bits) << shift
		if r.take(1) == 0 {
			return value
		}
	}
	r.damaged = true
	return 0
}
