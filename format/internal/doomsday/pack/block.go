package pack

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"plinth/anim/script"
	"plinth/format/internal/doomsday/info"
	"plinth/format/internal/limit"
	"plinth/format/internal/reading"
)

var (
	badValue   = reading.Warning("value-invalid", "Correct the value.")
	dottedName = reading.Warning("name-dotted", "Refer to it as @N, or rename it: the game takes every dot as a new level, and misses the block.")
)

// A block reads a record's keys as the engine converts them. Its record may be nil, and then it has none.
type block struct {
	*script.Record
	name   string
	report *reading.Report
}

func (b block) inner(name string) block { return block{b.Record.Record(name), name, b.report} }

func (b block) where() string { return info.Where(b.Place) }

func (b block) whereIs(key string) string {
	if member := b.Member(key); member != nil && member.Place.File != "" {
		return info.Where(member.Place)
	}
	return b.where()
}

// whereFirst also finds a block that only dotted keys have made.
func (b block) whereFirst() string {
	for key := range b.All() {
		if b.Place.File == "" {
			return b.whereIs(key)
		}
	}
	return b.where()
}

func hasAny(record *script.Record, lists ...[]string) bool {
	return slices.ContainsFunc(slices.Concat(lists...), func(key string) bool { return record.Member(key) != nil })
}

func (b block) text(key, absent string) string {
	if b.Member(key) == nil {
		return absent
	}
	return script.AsText(b.Get(key))
}

// texts takes a single value as a list of one.
func (b block) texts(key string) []string {
	var texts []string
	for _, item := range b.items(key) {
		texts = append(texts, script.AsText(item))
	}
	return texts
}

func (b block) items(key string) []script.Value {
	switch value := b.Get(key).(type) {
	case nil:
		return nil
	case *script.Array:
		return value.Items
	default:
		return []script.Value{value}
	}
}

func (b block) toNumber(key string, value script.Value) float64 {
	number, ok := script.AsNumber(value)
	if !ok || math.Abs(number) > math.MaxFloat32 {
		b.report.Add(badValue, b.whereIs(key), "%s is %q, which is not a number, so it counts as 0", key, script.AsText(value))
		return 0
	}
	return number
}

func (b block) number(key string, absent float64) float64 {
	if b.Member(key) == nil {
		return absent
	}
	return b.toNumber(key, b.Get(key))
}

// within is number for a key that has a range.
func (b block) within(key string, absent, least, most float64) float64 {
	number := b.number(key, absent)
	if !(number >= least && number <= most) {
		b.report.Add(badValue, b.whereIs(key), "%s must be from %g to %g, so it is ignored", key, least, most)
		return absent
	}
	return number
}

func (b block) integer(key string, absent int) int {
	return int(math.Round(min(max(b.number(key, float64(absent)), math.MinInt32), math.MaxInt32)))
}

func (b block) numbers(key string) []float32 {
	var numbers []float32
	for _, item := range b.items(key) {
		numbers = append(numbers, float32(b.toNumber(key, item)))
	}
	return numbers
}

func (b block) vector(key string, absent mgl32.Vec3) mgl32.Vec3 {
	if b.Member(key) == nil {
		return absent
	}
	numbers := b.numbers(key)
	if len(numbers) != len(absent) {
		b.report.Add(badValue, b.whereIs(key), "%s must be a list of three numbers, so it is ignored", key)
		return absent
	}
	return mgl32.Vec3(numbers)
}

func (b block) flag(key string, absent bool) bool {
	if b.Member(key) == nil {
		return absent
	}
	word, isText := b.Get(key).(script.Text)
	if !isText {
		return script.Truth(b.Get(key))
	}
	switch strings.ToLower(string(word)) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
	default:
		b.report.Add(badValue, b.whereIs(key), "%s is %q, which counts as false: only true, yes and on are true", key, word)
	}
	return false
}

// ofKind returns the blocks of one type, in source order.
func (b block) ofKind(kind string) []block {
	found := b.descendants(func(r *script.Record) bool { return r.Kind == kind }, false)
	for _, inner := range found {
		inner.warnIfDotted()
	}
	return found
}

func (b block) warnIfDotted() {
	if strings.Contains(b.name, ".") {
		b.report.Add(dottedName, b.where(), "the name %q has a dot in it", b.name)
	}
}

// descendants returns the wanted records in source order, each named by its path. It looks through the levels
// that dots in a name have made and, if asked, through all others.
func (b block) descendants(wanted func(*script.Record) bool, anyDepth bool) []block {
	var found []block
	seen := map[*script.Record]bool{b.Record: true} // a script can tie records into a ring
	var visit func(record *script.Record, prefix string, depth int)
	visit = func(record *script.Record, prefix string, depth int) {
		for name, member := range record.All() {
			inner, isRecord := member.Value.(*script.Record)
			if !isRecord || seen[inner] || depth > limit.Nesting {
				continue
			}
			seen[inner] = true
			isWanted := wanted(inner)
			if isWanted {
				found = append(found, block{inner, prefix + name, b.report})
			}
			if anyDepth || isWanted || inner.Kind == "" {
				visit(inner, prefix+name+".", depth+1)
			}
		}
	}
	visit(b.Record, "", 0)
	slices.SortStableFunc(found, func(x, y block) int {
		return cmp.Or(strings.Compare(x.Place.File, y.Place.File), cmp.Compare(x.Place.Start, y.Place.Start))
	})
	return found
}
