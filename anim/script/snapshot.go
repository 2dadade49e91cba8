package script

import "slices"

// A Snapshot is the content, at one moment, of all the values that some records reach. Restoring it writes that content
// back into the same values, so whatever points to them stays valid.
type Snapshot struct {
	base     *Snapshot
	contents map[Value]content // of the values that differ from the base
	size     int
}

// A content is what a script can change about a record, an array or a dictionary.
type content struct {
	names        []string
	members      []*Member
	keys, values []Value
}

// TakeSnapshot saves what the records reach. Given a first snapshot of them, it keeps only what differs from that one.
func TakeSnapshot(first *Snapshot, roots ...*Record) *Snapshot {
	s := &Snapshot{base: first, contents: map[Value]content{}}
	seen := map[Value]bool{}
	var pending []Value // a list and not recursion, since a script can chain records to any depth
	for _, root := range roots {
		pending = append(pending, root)
	}
	for len(pending) > 0 {
		v := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		s.size++
		switch v := v.(type) {
		case *function:
			if !seen[v] {
				seen[v] = true
				pending = append(append(pending, v.globals), v.defaults...)
			}
		case *Record, *Array, *Dictionary:
			if seen[v] || v == Value((*Record)(nil)) {
				continue
			}
			seen[v] = true
			now := contentOf(v)
			pending = append(append(pending, now.keys...), now.values...)
			if !first.holds(v, now) {
				s.contents[v] = now
			}
		}
	}
	return s
}

// Size returns how many values were visited, which is the cost of taking or restoring it.
func (s *Snapshot) Size() int { return s.size }

func contentOf(v Value) (c content) {
	switch v := v.(type) {
	case *Array:
		c.values = slices.Clone(v.Items)
	case *Dictionary:
		c.keys = slices.Clone(v.Keys)
		c.values = slices.Clone(v.Values)
	case *Record:
		c.names = slices.Clone(v.names)
		for _, member := range v.All() {
			c.members = append(c.members, member)
			c.values = append(c.values, member.Value)
		}
	}
	return c
}

func (s *Snapshot) holds(v Value, now content) bool {
	if s == nil {
		return false
	}
	saved, known := s.contents[v]
	return known && slices.Equal(saved.members, now.members) && slices.Equal(saved.keys, now.keys) && slices.Equal(saved.values, now.values)
}

// Restore puts the values back as they were. It may be called any number of times.
func (s *Snapshot) Restore() {
	if s.base != nil {
		s.base.Restore()
	}
	for v, saved := range s.contents {
		switch v := v.(type) {
		case *Array:
			v.Items = slices.Clone(saved.values)
		case *Dictionary:
			v.Keys = slices.Clone(saved.keys)
			v.Values = slices.Clone(saved.values)
		case *Record:
			v.restore(saved)
		}
	}
}

func (r *Record) restore(saved content) {
	r.names = append(r.names[:0], saved.names...)
	clear(r.members)
	for i, member := range saved.members {
		member.Value = saved.values[i]
		r.members[saved.names[i]] = member
	}
}
