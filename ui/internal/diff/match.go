package diff

import (
	"slices"

	"plinth/scene"
)

// A Pair is an item's index in each version. It is scene.None in one that lacks the item.
type Pair struct{ Before, After int }

// A matching says, for each item of either version, which it is in the other, or scene.None.
type matching struct{ toAfter, toBefore []int }

// maxAlikeTests bounds the search among items of one name, which is quadratic.
const maxAlikeTests = 1 << 20

// match pairs items by name. Of several with one name, or with none, those that are alike pair first, so that taking one
// out does not shift the rest. The others pair in their order. Alike may be nil.
func match[T any](before, after []T, name func(*T) string, alike func(Pair) bool) matching {
	m := matching{slices.Repeat([]int{scene.None}, len(before)), slices.Repeat([]int{scene.None}, len(after))}
	namesakes := map[string][]int{}
	for i := range after {
		namesakes[name(&after[i])] = append(namesakes[name(&after[i])], i)
	}
	pairWhere := func(wanted func(Pair) bool) {
		for i := range before {
			if m.toAfter[i] != scene.None {
				continue
			}
			key := name(&before[i])
			free := namesakes[key]
			if k := slices.IndexFunc(free, func(j int) bool { return wanted(Pair{i, j}) }); k >= 0 {
				m.join(Pair{i, free[k]})
				copy(free[1:k+1], free[:k]) // the first is the usual one, and costs nothing this way
				namesakes[key] = free[1:]
			}
		}
	}
	if alike != nil {
		tests := 0
		pairWhere(func(pair Pair) bool {
			tests++
			return tests <= maxAlikeTests && alike(pair)
		})
	}
	pairWhere(func(Pair) bool { return true })
	return m
}

func (m matching) join(pair Pair) {
	m.toAfter[pair.Before], m.toBefore[pair.After] = pair.After, pair.Before
}

// same reports whether two references, either of which may be scene.None, mean one item.
func (m matching) same(before, after int) bool {
	if before == scene.None || after == scene.None {
		return before == after
	}
	return m.toAfter[before] == after
}

// pairs lists the earlier version's items in their order, and then the new ones.
func (m matching) pairs() (all []Pair) {
	for before, after := range m.toAfter {
		all = append(all, Pair{before, after})
	}
	for after, before := range m.toBefore {
		if before == scene.None {
			all = append(all, Pair{before, after})
		}
	}
	return all
}
