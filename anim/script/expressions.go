package script

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

func evaluateAll(m *Machine, s *scope, expressions []expression) []Value {
	m.charge(len(expressions))
	values := make([]Value, len(expressions))
	for i, e := range expressions {
		values[i] = e.evaluate(m, s)
	}
	return values
}

func (c constant) evaluate(m *Machine, _ *scope) Value { return m.chargeFor(c.value) }

func (n name) evaluate(m *Machine, s *scope) Value {
	if holder := s.lookup(string(n)); holder != nil {
		return m.chargeFor(holder.members[string(n)].Value)
	}
	if n == "self" && s.self != nil {
		return s.self
	}
	native := builtin(string(n))
	if native == nil {
		m.fail("%s is not defined", n)
	}
	return native
}

func (n name) assign(m *Machine, s *scope, value Value) { m.set(s.locals, string(n), value) }

func (a arrayLiteral) evaluate(m *Machine, s *scope) Value {
	return &Array{Items: evaluateAll(m, s, a)}
}

func (d dictionaryLiteral) evaluate(m *Machine, s *scope) Value {
	made := &Dictionary{}
	for i, key := range evaluateAll(m, s, d.keys) {
		m.put(made, key, d.values[i].evaluate(m, s))
	}
	return made
}

func (m *Machine) put(d *Dictionary, key, value Value) {
	if i := m.indexOf(d.Keys, key); i >= 0 {
		d.Values[i] = value
	} else {
		d.Keys = append(d.Keys, key)
		d.Values = append(d.Values, value)
	}
}

// describe names an expression in a message.
func describe(e expression) string {
	switch e := e.(type) {
	case name:
		return string(e)
	case memberAccess:
		return describe(e.owner) + "." + e.name
	default:
		return "the value"
	}
}

func (o memberAccess) record(m *Machine, s *scope) *Record {
	owner := o.owner.evaluate(m, s)
	record, ok := owner.(*Record)
	if !ok {
		m.fail("%s is a %s, which has no member %s", describe(o.owner), typeName(owner), o.name)
	}
	return record
}

func (o memberAccess) valueIn(m *Machine, record *Record) Value {
	member := record.members[o.name]
	if member == nil {
		m.fail("%s has no member %s", describe(o.owner), o.name)
	}
	return m.chargeFor(member.Value)
}

func (o memberAccess) evaluate(m *Machine, s *scope) Value { return o.valueIn(m, o.record(m, s)) }

func (o memberAccess) assign(m *Machine, s *scope, value Value) { m.set(o.record(m, s), o.name, value) }

// resolveIndex turns an index into one from the front. A negative one counts from the end.
func (m *Machine) resolveIndex(index Value, length int) int {
	number, ok := numeric(index)
	if !ok || !(number >= -float64(length) && number < float64(length)) {
		m.fail("there is no item %s among %d", AsText(index), length)
	}
	return (int(number) + length) % length
}

func (o indexExpression) evaluate(m *Machine, s *scope) Value {
	owner := o.owner.evaluate(m, s)
	index := o.index.evaluate(m, s)
	switch owner := owner.(type) {
	case *Array:
		return m.chargeFor(owner.Items[m.resolveIndex(index, len(owner.Items))])
	case Text:
		m.charge(len(owner))
		runes := []rune(owner)
		return Text(runes[m.resolveIndex(index, len(runes))])
	case *Dictionary:
		if i := m.indexOf(owner.Keys, index); i >= 0 {
			return m.chargeFor(owner.Values[i])
		}
	case *Record:
		if member := owner.Member(m.text(index)); member != nil {
			return m.chargeFor(member.Value)
		}
	}
	m.fail("%s has no item %s", describe(o.owner), AsText(index))
	return nil
}

func (o indexExpression) assign(m *Machine, s *scope, value Value) {
	owner := o.owner.evaluate(m, s)
	index := o.index.evaluate(m, s)
	switch owner := owner.(type) {
	case *Array:
		owner.Items[m.resolveIndex(index, len(owner.Items))] = value
	case *Dictionary:
		m.put(owner, index, value)
	case *Record:
		m.set(owner, m.text(index), value)
	default:
		m.fail("the items of a %s cannot be assigned", typeName(owner))
	}
}

func (c call) evaluate(m *Machine, s *scope) Value {
	var callee Value
	var self *Record
	if method, ok := c.callee.(memberAccess); ok {
		self = method.record(m, s)
		callee = method.valueIn(m, self)
	} else {
		callee = c.callee.evaluate(m, s)
	}
	return m.invoke(callee, describe(c.callee), self, evaluateAll(m, s, c.arguments), c.names)
}

func (u unaryOperation) evaluate(m *Machine, s *scope) Value {
	operand := u.operand.evaluate(m, s)
	switch u.operator {
	case "not":
		return Bool(!Truth(operand))
	case "~":
		return m.operate("^", operand, Number(math.MaxUint32))
	default:
		return m.operate(u.operator, Number(0), operand)
	}
}

func (b binaryOperation) evaluate(m *Machine, s *scope) Value {
	left := b.left.evaluate(m, s)
	switch b.operator {
	case "and":
		return Bool(Truth(left) && Truth(b.right.evaluate(m, s)))
	case "or":
		return Bool(Truth(left) || Truth(b.right.evaluate(m, s)))
	default:
		return m.operate(b.operator, left, b.right.evaluate(m, s))
	}
}

func (m *Machine) operate(operator string, left, right Value) Value {
	m.charge(1)
	switch operator {
	case "==", "!=":
		return Bool(m.equal(left, right) == (operator == "=="))
	case "in":
		return Bool(m.contains(right, left))
	}
	if x, ok := numeric(left); ok {
		if y, ok := numeric(right); ok {
			return m.arithmetic(operator, x, y)
		}
	}
	switch left := left.(type) {
	case Text:
		if right, ok := right.(Text); ok {
			m.charge((len(left) + len(right)) / 16)
			switch operator {
			case "+":
				return left + right
			case "/":
				return Text(strings.TrimSuffix(string(left), "/") + "/" + string(right))
			case "<", ">", "<=", ">=":
				return m.arithmetic(operator, float64(cmp.Compare(left, right)), 0)
			}
		}
	case *Array:
		if right, ok := right.(*Array); ok && operator == "+" {
			m.charge(len(left.Items) + len(right.Items))
			return &Array{Items: slices.Concat(left.Items, right.Items)}
		}
	}
	m.fail("%s does not apply to a %s and a %s", operator, typeName(left), typeName(right))
	return nil
}

func (m *Machine) contains(container, item Value) bool {
	switch container := container.(type) {
	case *Array:
		return m.indexOf(container.Items, item) >= 0
	case *Dictionary:
		return m.indexOf(container.Keys, item) >= 0
	case *Record:
		return container.Member(m.text(item)) != nil
	case Text:
		m.charge(len(container) / 16)
		return strings.Contains(string(container), m.text(item))
	default:
		m.fail("in does not apply to a %s", typeName(container))
		return false
	}
}

func (m *Machine) arithmetic(operator string, x, y float64) Value {
	var result float64
	switch operator {
	case "<":
		return Bool(x < y)
	case ">":
		return Bool(x > y)
	case "<=":
		return Bool(x <= y)
	case ">=":
		return Bool(x >= y)
	case "+":
		result = x + y
	case "-":
		result = x - y
	case "*":
		result = x * y
	case "/":
		result = x / y
	case "%":
		result = math.Mod(x, y)
	case "|":
		result = float64(int64(x) | int64(y))
	case "&":
		result = float64(int64(x) & int64(y))
	case "^":
		result = float64(int64(x) ^ int64(y))
	}
	if math.IsNaN(result) || math.IsInf(result, 0) {
		m.fail("%g %s %g is not a finite number", x, operator, y)
	}
	return Number(result)
}
