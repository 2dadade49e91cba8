package script

import (
	"slices"
	"strings"
)

func (b block) execute(m *Machine, s *scope) flow {
	m.charge(1)
	for _, l := range b {
		m.place.Line = l.number
		m.charge(1)
		if next := l.statement.execute(m, s); next != flowNext {
			return next
		}
	}
	return flowNext
}

func (e expressionStatement) execute(m *Machine, s *scope) flow {
	m.result = e.expression.evaluate(m, s)
	return flowNext
}

func (a assignment) execute(m *Machine, s *scope) flow {
	variable, isName := a.target.(name)
	if a.operator == "?=" && isDefined(m, s, a.target) {
		return flowNext
	}
	value := a.value.evaluate(m, s)
	if a.operator == "=" || a.operator == "?=" {
		a.target.assign(m, s, value)
		return flowNext
	}
	if a.operator != ":=" {
		value = m.operate(a.operator[:1], a.target.evaluate(m, s), value)
	}
	if holder := s.lookup(string(variable)); isName && holder != nil {
		m.set(holder, string(variable), value)
	} else {
		a.target.assign(m, s, value)
	}
	return flowNext
}

func isDefined(m *Machine, s *scope, t target) bool {
	holder, member := resolveTarget(m, s, t)
	return holder.Member(member) != nil
}

// resolveTarget returns the record that a name, or a dotted name, stands in. It may be nil.
func resolveTarget(m *Machine, s *scope, t target) (holder *Record, member string) {
	switch t := t.(type) {
	case name:
		return s.lookup(string(t)), string(t)
	case memberAccess:
		return t.record(m, s), t.name
	default:
		return nil, ""
	}
}

func (m *Machine) set(r *Record, name string, value Value) {
	member := r.members[name]
	if member == nil {
		r.Set(name, value)
		return
	}
	if member.Guard != nil {
		if err := member.Guard(value); err != nil {
			m.fail("%s: %v", name, err)
		}
	}
	member.Value = value
}

func (p printStatement) execute(m *Machine, s *scope) flow {
	const cost = 1000 // so that an endless loop cannot flood the log
	words := make([]string, len(p))
	for i, e := range p {
		words[i] = m.text(e.evaluate(m, s))
	}
	m.charge(cost)
	if m.Print != nil {
		m.Print(strings.Join(words, " "))
	}
	return flowNext
}

func (modules importStatement) execute(m *Machine, s *scope) flow {
	for _, name := range modules {
		var module *Record
		if name == "Math" {
			module = mathModule()
			m.charge(4 * module.Len())
		} else if m.Import != nil {
			module = m.Import(name)
		}
		if module == nil {
			m.fail("there is no module %s", name)
		}
		s.locals.Set(name, module)
	}
	return flowNext
}

func (d deleteStatement) execute(m *Machine, s *scope) flow {
	for _, t := range d {
		t.assign(m, s, t.evaluate(m, s)) // fails if it is absent or guarded
		holder, member := resolveTarget(m, s, t)
		m.charge(len(holder.names))
		holder.remove(member)
	}
	return flowNext
}

func (j jumpStatement) execute(m *Machine, s *scope) flow {
	if j.value != nil {
		m.result = j.value.evaluate(m, s)
	}
	return j.flow
}

func (c ifStatement) execute(m *Machine, s *scope) flow {
	for i, branch := range c.branches {
		if i == len(c.conditions) || Truth(c.conditions[i].evaluate(m, s)) {
			return branch.execute(m, s)
		}
	}
	return flowNext
}

// iterate runs a loop's body once. When the loop is over, it also returns the control flow after it.
func iterate(m *Machine, s *scope, body block) (after flow, over bool) {
	switch body.execute(m, s) {
	case flowReturn:
		return flowReturn, true
	case flowBreak:
		return flowNext, true
	default:
		return flowNext, false
	}
}

func (w whileLoop) execute(m *Machine, s *scope) flow {
	for Truth(w.condition.evaluate(m, s)) {
		if after, over := iterate(m, s, w.body); over {
			return after
		}
	}
	return flowNext
}

func (f forLoop) execute(m *Machine, s *scope) flow {
	var items []Value
	switch over := f.items.evaluate(m, s).(type) {
	case *Array:
		items = slices.Clone(over.Items)
	case *Dictionary:
		for i, key := range over.Keys {
			items = append(items, &Array{Items: []Value{key, over.Values[i]}})
		}
	default:
		m.fail("for needs an Array or a Dictionary, not a %s", typeName(over))
	}
	m.charge(len(items))
	for _, item := range items {
		f.variable.assign(m, s, item)
		if after, over := iterate(m, s, f.body); over {
			return after
		}
	}
	return flowNext
}

func (d *functionDefinition) execute(m *Machine, s *scope) flow {
	d.target.assign(m, s, &function{functionDefinition: d, defaults: evaluateAll(m, s, d.defaults), globals: s.globals()})
	return flowNext
}

func (r recordStatement) execute(m *Machine, s *scope) flow {
	holder, member := resolveTarget(m, s, r.target)
	record := holder.Record(member)
	if record == nil || !r.reopens {
		record = &Record{}
		r.target.assign(m, s, record)
	}
	for _, parent := range evaluateAll(m, s, r.parents) {
		inherited, ok := parent.(*Record)
		if !ok {
			m.fail("a record cannot inherit from a %s", typeName(parent))
		}
		for name, member := range inherited.All() {
			m.charge(1)
			if record.members[name] == nil {
				record.Set(name, member.Value)
			}
		}
	}
	return r.body.execute(m, &scope{locals: record, outer: s, self: s.self})
}
