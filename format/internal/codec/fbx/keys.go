package fbx

import (
	"math"
	"slices"
)

// Bits of KeyAttrFlags.
const (
	flagConstant         = 0x2
	flagCubic            = 0x8
	flagConstantNext     = 0x100
	flagTCB              = 0x200
	flagUser             = 0x400
	flagClamp            = 0x1000
	flagTimeIndependent  = 0x2000
	flagClampProgressive = 0x4000
	flagRightWeight      = 0x1000000
	flagNextLeftWeight   = 0x2000000
)

// keySize is what a key costs to hold.
const keySize = 40

// A keyAttribute says how a key's tangents are found. Its data are the right slope and the next key's left slope; or
// the biases of those, for an automatic tangent; or tension, continuity and bias.
type keyAttribute struct {
	flags                       int64
	data                        [3]float32
	rightWeight, nextLeftWeight float32
}

// curveBuffers are used again for each curve, and the keys for each take, since a file has many thousands of curves.
type curveBuffers struct {
	ticks, flags, runs []int64
	levels             []float64
	data               []float32
	blocks             [][]key
	// The take in hand has filled the blocks before this one, and so many keys of it.
	block, used int
}

func (b *curveBuffers) newKeys(count int) []key {
	const blockSize = 4096
	if count > blockSize/4 {
		return make([]key, count)
	}
	if b.used+count > blockSize {
		b.block++
		b.used = 0
	}
	if b.block == len(b.blocks) {
		b.blocks = append(b.blocks, make([]key, blockSize))
	}
	b.used += count
	return b.blocks[b.block][b.used-count : b.used]
}

// readCurve reads a version 7 AnimationCurve. It returns nil for one without keys.
func (im *importer) readCurve(o *object) *curve {
	c, b := &curve{}, &im.curveBuffers
	var times, levels, flags, runs, data record
	for r := range o.children() {
		switch string(r.name()) {
		case "KeyTime":
			times = r
		case "KeyValueFloat", "KeyValueDouble":
			levels = r
		case "KeyAttrFlags":
			flags = r
		case "KeyAttrRefCount":
			runs = r
		case "KeyAttrDataFloat":
			data = r
		case "Pre-Extrapolation":
			c.pre = readExtrapolation(r)
		case "Post-Extrapolation":
			c.post = readExtrapolation(r)
		}
	}
	b.ticks, b.levels = refill(b.ticks, times), refill(b.levels, levels)
	b.flags, b.runs = refill(b.flags, flags), refill(b.runs, runs)
	b.data = im.attributeData(b.data, data)
	if len(b.ticks) != len(b.levels) {
		im.fail(o.record, "a curve has %d times and %d values", len(b.ticks), len(b.levels))
	}
	if !im.afford(o.record, 4+len(b.ticks), keySize) {
		return nil
	}
	c.keys = b.newKeys(len(b.ticks))
	for i := range c.keys {
		c.keys[i] = key{time: float64(b.ticks[i]) / im.settings.ticksPerSecond, value: b.levels[i]}
	}
	if !im.usable(o, c) {
		return nil
	}
	next := 0
	var attribute keyAttribute // a key that has none is linear
	for run := range min(len(b.runs), len(b.flags)) {
		attribute = unpackAttribute(b.flags[run], b.data[min(4*run, len(b.data)):])
		for count := b.runs[run]; count > 0 && next < len(c.keys); count-- {
			c.setTangents(next, &attribute)
			next++
		}
	}
	for ; next < len(c.keys); next++ {
		c.setTangents(next, &attribute)
	}
	return c
}

// attributeData reads floats that later ASCII files write as the integers with the same bits.
func (im *importer) attributeData(buffer []float32, r record) []float32 {
	data := refill(buffer, r)
	if !im.fromText || im.version < 7200 {
		return data
	}
	list := r.values()
	for i := range data {
		if v := list.next(); v.isInteger() {
			data[i] = math.Float32frombits(uint32(v.integer()))
		}
	}
	return data
}

func unpackAttribute(flags int64, data []float32) keyAttribute {
	a := keyAttribute{flags: flags, rightWeight: defaultWeight, nextLeftWeight: defaultWeight}
	copy(a.data[:], data)
	packed := math.Float32bits(a.data[2])
	if flags&flagRightWeight != 0 {
		a.rightWeight = float32(packed&0xffff) / 10000
	}
	if flags&flagNextLeftWeight != 0 {
		a.nextLeftWeight = float32(packed>>16) / 10000
	}
	return a
}

// usable warns of a curve that cannot be sampled.
func (im *importer) usable(o *object, c *curve) bool {
	for i := range c.keys {
		if k := &c.keys[i]; !(math.Abs(k.value) <= math.MaxFloat32) || i > 0 && k.time < c.keys[i-1].time {
			im.warn(brokenCurve, o, "key %d of a curve is out of order or not a number, so the curve is left out", i)
			return false
		}
	}
	return len(c.keys) > 0
}

// readLegacyCurve reads a version 6 channel, whose keys are one flat list. It returns nil for one without keys.
func (im *importer) readLegacyCurve(channel record) *curve {
	c := &curve{pre: readExtrapolation(channel.child("Pre-Extrapolation")), post: readExtrapolation(channel.child("Post-Extrapolation"))}
	keys := channel.child("Key")
	keyVersion := channel.child("KeyVer").first().integer()
	var attributes []keyAttribute
	for list := keys.values(); len(list) > 0; {
		time := float64(list.next().integer()) / im.settings.ticksPerSecond
		level := list.next().float()
		attribute, known := readLegacyAttribute(&list, keyVersion)
		if !known {
			im.fail(keys, "key %d has an unknown kind of interpolation", len(c.keys))
			return nil
		}
		c.keys = append(c.keys, key{time: time, value: level})
		attributes = append(attributes, attribute)
	}
	if !im.usable(&object{record: keys}, c) {
		return nil
	}
	for i := range c.keys {
		c.setTangents(i, &attributes[i])
	}
	return c
}

func readLegacyAttribute(list *values, keyVersion int64) (a keyAttribute, known bool) {
	a = keyAttribute{rightWeight: defaultWeight, nextLeftWeight: defaultWeight}
	switch list.next().integer() {
	case 'L':
		return a, true
	case 'C':
		a.flags = flagConstant
		if (keyVersion == 0 || keyVersion >= 4004) && list.next().integer() == 'n' {
			a.flags |= flagConstantNext
		}
		return a, true
	case 'U':
		return a, a.readLegacyTangents(list, keyVersion)
	default:
		return a, false
	}
}

func (a *keyAttribute) readLegacyTangents(list *values, keyVersion int64) (known bool) {
	numbers, weightModes := 0, 1
	switch list.next().integer() {
	case 's', 'b':
		a.flags, numbers = flagCubic|flagUser, 2
	case 'a':
		a.flags = flagCubic | flagClampProgressive | flagTimeIndependent
	case 'p', 'q':
		a.flags, numbers, weightModes = flagCubic|flagClampProgressive|flagTimeIndependent, 2, 2
	case 't':
		a.flags, numbers, weightModes = flagCubic|flagTCB, 3, 0
	case 'd':
		a.flags, numbers = flagCubic|flagTimeIndependent, 1
	default:
		return false
	}
	for i := range numbers {
		a.data[i] = float32(list.next().float())
	}
	for range weightModes {
		if rest := *list; keyVersion < 4005 && !slices.Contains([]int64{'n', 'c', 'a', 'l', 'r'}, rest.next().integer()) {
			break // older keys have no weights
		}
		switch list.next().integer() {
		case 'n', 'c':
		case 'a':
			a.rightWeight = float32(list.next().float())
			a.nextLeftWeight = float32(list.next().float())
		case 'l':
			a.nextLeftWeight = float32(list.next().float())
		case 'r':
			a.rightWeight = float32(list.next().float())
		default:
			return false
		}
	}
	return true
}
