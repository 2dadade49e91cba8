package script

// An expression gives a value.
type expression interface {
	evaluate(m *Machine, s *scope) Value
}

// A target is an expression that can be assigned to.
type target interface {
	expression
	assign(m *Machine, s *scope, value Value)
}

type (
	constant     struct{ value Value }
	name         string
	arrayOf      []expression
	dictionaryOf struct{ keys, values []expression }
	memberOf     struct {
		owner expression
		name  string
	}
	itemOf         struct{ owner, index expression }
	unaryOperation struct {
		operator string
		operand  expression
	}
	binaryOperation struct {
		operator    string
		left, right expression
	}
	call struct {
		callee    expression
		arguments []expression
		names     []string // by argument; empty for one given by position
	}
)

// A statement does something, and says how to go on.
type statement interface {
	execute(m *Machine, s *scope) flow
}

type flow uint8

const (
	onward flow = iota
	breaking
	continuing
	returning
)

// A block is statements and their lines.
type block []line

type line struct {
	number    int
	statement statement
}

type (
	evaluation struct{ expression expression }
	assignment struct {
		operator string
		target   target
		value    expression
	}
	printing  []expression
	importing []string
	deletion  []target
	jump      struct {
		flow  flow
		value expression // of a return
	}
	choice struct {
		conditions []expression
		branches   []block // one more than the conditions if there is an else
	}
	whileLoop struct {
		condition expression
		body      block
	}
	forLoop struct {
		variable name
		items    expression
		body     block
	}
	definition struct {
		target     target
		parameters []string
		defaults   []expression // of the last parameters
		body       block
		file       string
	}
	recordStatement struct {
		target  target
		parents []expression
		body    block
		reopens bool // it has brackets and a body
	}
)

// A Program is parsed source, which can be run any number of times.
type Program struct {
	file string
	body block
}
