package script

import (
	"fmt"
	"slices"
	"strings"
)

// A Machine is an interpreter, which runs one script at a time. Its zero value prints nowhere, and its random numbers
// are all 0.5.
type Machine struct {
	Print  func(line string)
	Random func() float64 // from 0 up to 1
	// Import returns a module other than Math, or nil if there is none of that name.
	Import func(module string) *Record

	place  Place // of the current statement
	steps  int   // of the current call
	spent  int   // in earlier calls
	stops  int   // calls that have reached the limit
	depth  int
	result Value
}

// A scope is where names are looked up: in its own record first, and then outward.
type scope struct {
	locals *Record
	outer  *scope
	self   *Record
}

func (s *scope) globals() *Record {
	for s.outer != nil {
		s = s.outer
	}
	return s.locals
}

// lookup returns the nearest record that has the name, or nil.
func (s *scope) lookup(name string) *Record {
	for ; s != nil; s = s.outer {
		if s.locals.members[name] != nil {
			return s.locals
		}
	}
	return nil
}

// Run executes a program, and returns the value of its last expression. Self may be nil.
func (m *Machine) Run(program *Program, globals, self *Record) (result Value, err error) {
	defer m.begin()()
	defer catch(&err)
	m.place.File = program.file
	m.result = nil
	program.body.execute(m, &scope{locals: globals, self: self})
	return m.result, nil
}

// Call calls a function that is a member of a record, if the record has one of that name.
func (m *Machine) Call(owner *Record, function string, arguments ...Value) (err error) {
	member := owner.Member(function)
	if member == nil {
		return nil
	}
	defer m.begin()()
	defer catch(&err)
	m.place = owner.Place
	m.invoke(member.Value, function, owner, arguments, make([]string, len(arguments)))
	return nil
}

// Steps returns how many all its calls have taken.
func (m *Machine) Steps() int { return m.spent + min(m.steps, MaxSteps) }

// begin gives an outermost call its budget of steps. One made from a Native shares its caller's.
func (m *Machine) begin() (end func()) {
	if m.depth == 0 {
		m.spent = m.Steps()
		m.steps = 0
	}
	depth, place := m.depth, m.place
	m.depth++
	return func() {
		m.depth = depth
		m.place = place
	}
}

func (m *Machine) fail(format string, args ...any) {
	panic(&Error{Place: Place{File: m.place.File, Line: m.place.Line}, Message: fmt.Sprintf(format, args...)})
}

// charge counts steps against the budget. Joining long values costs by their size, which bounds memory too.
func (m *Machine) charge(steps int) {
	// A model may have any number of scripts that never end, so after a few, the calls are cut shorter.
	const maxStops, reducedSteps = 4, MaxSteps / 200
	m.steps += steps
	switch {
	case m.steps <= reducedSteps:
	case m.stops >= maxStops:
		m.fail("the script was stopped after %d steps, since %d calls have reached the limit of %d steps", reducedSteps, maxStops, MaxSteps)
	case m.steps > MaxSteps:
		m.stops++
		m.fail("the script was stopped at the limit of %d steps", MaxSteps)
	}
}

// chargeFor charges for whatever may be done with a value, which for a text takes as long as it is.
func (m *Machine) chargeFor(v Value) Value {
	if text, isText := v.(Text); isText {
		m.charge(len(text) / 64)
	}
	return v
}

// text is AsText, charged for.
func (m *Machine) text(v Value) string {
	text := AsText(v)
	if _, isText := v.(Text); !isText {
		m.charge(len(text) / 2)
	}
	return text
}

func (m *Machine) enterNesting() func() {
	m.depth++
	if m.depth > maxDepth {
		m.fail("calls or values are nested over the limit of %d deep", maxDepth)
	}
	return func() { m.depth-- }
}

func (m *Machine) invoke(callee Value, label string, self *Record, arguments []Value, names []string) Value {
	defer m.enterNesting()()
	switch f := callee.(type) {
	case *Native:
		call := f.Call
		if f.withMachine != nil {
			call = func(bound []Value) (Value, error) { return f.withMachine(m, bound) }
		}
		result, err := call(m.bind(label, f.Parameters, f.Defaults, arguments, names))
		if err != nil {
			m.fail("%s: %v", label, err)
		}
		return result
	case *function:
		locals := &Record{}
		for i, value := range m.bind(label, f.parameters, f.defaults, arguments, names) {
			locals.Set(f.parameters[i], value)
		}
		caller := m.place
		m.place.File = f.file
		ended := f.body.execute(m, &scope{locals: locals, outer: &scope{locals: f.globals}, self: self})
		m.place = caller
		if ended != flowReturn {
			return nil
		}
		return m.result
	default:
		m.fail("%s is a %s, not a function", label, typeName(callee))
		return nil
	}
}

// bind puts arguments in the order of the parameters.
func (m *Machine) bind(label string, parameters []string, defaults, arguments []Value, names []string) []Value {
	m.charge(len(parameters) * (1 + len(arguments)/16))
	bound := make([]Value, len(parameters))
	given := make([]bool, len(parameters))
	required := len(parameters) - len(defaults)
	copy(bound[required:], defaults)
	for i, argument := range arguments {
		slot := i
		if names[i] != "" {
			slot = slices.Index(parameters, names[i])
		}
		if slot < 0 || slot >= len(parameters) || given[slot] {
			m.fail("argument %d does not fit %s(%s)", i+1, label, strings.Join(parameters, ", "))
		}
		bound[slot] = argument
		given[slot] = true
	}
	if missing := slices.Index(given[:required], false); missing >= 0 {
		m.fail("%s(%s) was called without %s", label, strings.Join(parameters, ", "), parameters[missing])
	}
	return bound
}
