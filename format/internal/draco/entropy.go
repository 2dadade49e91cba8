package draco

// A rans is the state of a decoder of range asymmetric numeral systems. It takes its bytes from the end.
type rans struct {
	data         []byte
	state, least uint32
}

// readRANS begins a block, whose last two bits say how many bytes the first state has.
func readRANS(s *stream, least uint32) rans {
	data := s.block("entropy-coded block")
	if !s.require(len(data) > 0 && int(data[len(data)-1]>>6) < len(data), "entropy coding") {
		return rans{}
	}
	last := len(data) - 1
	start := last - int(data[last]>>6)
	state := uint32(data[last] & 0x3f)
	for i := last - 1; i >= start; i-- {
		state = state<<8 | uint32(data[i])
	}
	return rans{data[:start], state + least, least}
}

func (r *rans) renormalize() {
	for r.state < r.least && len(r.data) > 0 {
		last := len(r.data) - 1
		r.state, r.data = r.state<<8|uint32(r.data[last]), r.data[:last]
	}
}

// codedBits are flags that share one probability.
type codedBits struct {
	rans
	ones uint32 // of 256
}

func readCodedBits(s *stream) *codedBits {
	zeros := s.byte()
	return &codedBits{readRANS(s, 4096), uint32(256 - zeros)}
}

func (b *codedBits) next() bool {
	b.renormalize()
	quotient, remainder := b.state/256, b.state%256
	if remainder < b.ones {
		b.state = quotient*b.ones + remainder
		return true
	}
	b.state -= (quotient + 1) * b.ones
	return false
}

// plainBits are packed from the lowest of each byte. Past the end they are zeros.
type plainBits struct {
	data []byte
	at   int
}

func (b *plainBits) next(count int) uint32 {
	var window uint64
	for i := min((b.at+count+7)/8, len(b.data)) - 1; i >= b.at/8; i-- {
		window = window<<8 | uint64(b.data[i])
	}
	window >>= b.at % 8
	b.at += count
	return uint32(window & (1<<count - 1))
}

func readPlainBits(s *stream, count int) plainBits {
	return plainBits{data: s.Take("bits", (count+7)/8, 1)}
}

// A symbolDecoder divides 2^precision slots among the symbols, by their frequencies.
type symbolDecoder struct {
	rans
	precision int
	starts    []uint32 // of each symbol's slots, and then their end
	owners    []uint32 // by slot
}

// readSymbolDecoder takes the bits that it needs to number the distinct symbols. It returns nil after failing.
func readSymbolDecoder(s *stream, bits int) *symbolDecoder {
	const runOfZeros = 3
	d := &symbolDecoder{precision: min(max(3*bits/2, 12), 20), starts: []uint32{0}}
	slots, symbols, total := 1<<d.precision, s.count(), 0
	s.afford((slots - 1<<12 + symbols) / 8) // they are soon free again
	for len(d.starts) <= symbols && total <= slots && s.ok() {
		first, run := s.byte(), 1
		if more := first & 3; more == runOfZeros {
			run += first >> 2
		} else {
			total += first>>2 | int(s.unsigned(more))<<6
		}
		for range run {
			d.starts = append(d.starts, uint32(total))
		}
	}
	if !s.require(total == slots && len(d.starts) == symbols+1, "table of frequencies") {
		return nil
	}
	d.owners = make([]uint32, slots)
	for symbol := range symbols {
		for slot := d.starts[symbol]; slot < d.starts[symbol+1]; slot++ {
			d.owners[slot] = uint32(symbol)
		}
	}
	d.rans = readRANS(s, 4*uint32(slots))
	if !s.ok() {
		return nil
	}
	return d
}

func (d *symbolDecoder) next() int32 {
	d.renormalize()
	slot := d.state & (1<<d.precision - 1)
	symbol := d.owners[slot]
	start := d.starts[symbol]
	d.state = d.state>>d.precision*(d.starts[symbol+1]-start) + slot - start
	return int32(symbol)
}

// readSymbols fills a list of vectors of that width with unsigned numbers, of up to 32 bits.
func readSymbols(s *stream, symbols []int32, width int) {
	const tagged, direct = 0, 1
	if len(symbols) == 0 {
		return
	}
	switch scheme := s.byte(); scheme {
	case tagged:
		readTaggedSymbols(s, symbols, width)
	case direct:
		if d := readSymbolDecoder(s, s.byte()); d != nil {
			for i := range symbols {
				symbols[i] = d.next()
			}
		}
	default:
		s.Unsupported("its symbols are coded by scheme %d", scheme)
	}
}

// readTaggedSymbols reads those of which only each vector's length in bits is entropy coded.
func readTaggedSymbols(s *stream, symbols []int32, width int) {
	d := readSymbolDecoder(s, 5)
	if d == nil || !s.require(len(d.starts) <= 34, "lengths of symbols") {
		return
	}
	lengths, total := make([]uint8, len(symbols)/width), 0
	for i := range lengths {
		lengths[i] = uint8(d.next())
		total += width * int(lengths[i])
	}
	bits := readPlainBits(s, total)
	for i := range symbols {
		symbols[i] = int32(bits.next(int(lengths[i/width])))
	}
}
