package script

import (
	"iter"
	"slices"
	"strings"
)

// A Record is a set of named values, in the order in which they were made. An Info file's blocks are records too.
type Record struct {
	Kind      string  // the type of the block that made it
	Place     Place   // of that block; zero for a record made only by a dotted name
	Inherited []Place // of the blocks that it inherits from, oldest first

	names   []string
	members map[string]*Member
}

// A Member is one value of a record.
type Member struct {
	Value Value
	Place Place // of the value, when an Info file gave it
	// Guard, if set, may refuse a script's assignment.
	Guard func(Value) error
}

// Member returns the member of that name, or nil. Dots in the name lead through records. A nil record has none.
func (r *Record) Member(name string) *Member {
	for r != nil {
		first, rest, dotted := strings.Cut(name, ".")
		if !dotted {
			return r.members[name]
		}
		r = r.Record(first)
		name = rest
	}
	return nil
}

// Get returns the value of a member, or None.
func (r *Record) Get(name string) Value {
	if member := r.Member(name); member != nil {
		return member.Value
	}
	return nil
}

// Record returns the member of that name if it is a record, or else nil.
func (r *Record) Record(name string) *Record {
	inner, _ := r.Get(name).(*Record)
	return inner
}

// Set makes or replaces a member. The name is taken whole, dots and all.
func (r *Record) Set(name string, value Value) *Member {
	if r.members == nil {
		r.members = map[string]*Member{}
	}
	if r.members[name] == nil {
		r.names = append(r.names, name)
	}
	r.members[name] = &Member{Value: value}
	return r.members[name]
}

// Subrecord returns the record of that name, which it makes if need be.
func (r *Record) Subrecord(name string) *Record {
	inner := r.Record(name)
	if inner == nil {
		inner = &Record{}
		r.Set(name, inner)
	}
	return inner
}

func (r *Record) remove(name string) {
	delete(r.members, name)
	r.names = slices.DeleteFunc(r.names, func(n string) bool { return n == name })
}

// Len returns the number of members.
func (r *Record) Len() int { return len(r.names) }

// All visits the members in order.
func (r *Record) All() iter.Seq2[string, *Member] {
	return func(yield func(string, *Member) bool) {
		if r == nil {
			return
		}
		for _, name := range r.names {
			if !yield(name, r.members[name]) {
				return
			}
		}
	}
}

// Clone returns a deep copy, and how many values it holds. Functions that were defined with this record, or one
// inside it, as their globals get the copy instead.
func (r *Record) Clone() (*Record, int) {
	c := cloner{copies: map[Value]Value{}}
	copied, _ := c.clone(r).(*Record)
	for len(c.pendingFills) > 0 { // a list and not recursion, since a script can chain records to any depth
		fill := c.pendingFills[len(c.pendingFills)-1]
		c.pendingFills = c.pendingFills[:len(c.pendingFills)-1]
		fill()
	}
	for _, f := range c.functions {
		if globals, inside := c.copies[f.globals].(*Record); inside {
			f.globals = globals
		}
	}
	return copied, c.count
}

type cloner struct {
	copies       map[Value]Value
	pendingFills []func()
	functions    []*function
	count        int
}

func (c *cloner) clone(v Value) Value {
	c.count++
	if copied, done := c.copies[v]; done {
		return copied
	}
	switch v := v.(type) {
	case *Array:
		copied := &Array{}
		return c.deferFill(v, copied, func() { copied.Items = c.cloneAll(v.Items) })
	case *Dictionary:
		copied := &Dictionary{}
		return c.deferFill(v, copied, func() { copied.Keys, copied.Values = c.cloneAll(v.Keys), c.cloneAll(v.Values) })
	case *function:
		copied := *v
		c.functions = append(c.functions, &copied)
		return c.deferFill(v, &copied, func() { copied.defaults = c.cloneAll(v.defaults) })
	case *Record:
		c.count += len(v.Inherited) / 8
		copied := &Record{Kind: v.Kind, Place: v.Place, Inherited: slices.Clone(v.Inherited)}
		return c.deferFill(v, copied, func() {
			for name, member := range v.All() {
				copied.Set(name, c.clone(member.Value)).Place = member.Place
			}
		})
	default:
		return v
	}
}

func (c *cloner) deferFill(original, copied Value, fill func()) Value {
	c.copies[original] = copied
	c.pendingFills = append(c.pendingFills, fill)
	return copied
}

func (c *cloner) cloneAll(values []Value) []Value {
	copied := make([]Value, len(values))
	for i, v := range values {
		copied[i] = c.clone(v)
	}
	return copied
}
