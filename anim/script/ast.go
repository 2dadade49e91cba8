package script

// An expression gives a value.
type expression interface {
	evaluate(m *Machine, s *scope) Value
}

// A target is an lvalue: an expression that can be assigned to.
type target interface {
	expression
	assign(m *Machine, s *scope, value Value)
}

type (
	constant          struct{ value Value }
	name              string
	arrayLiteral      []expression
	dictionaryLiteral struct{ keys, values []expression }
	memberAccess      struct {
		owner expression
		name  string
	}
	indexExpression struct{ owner, index expression }
	unaryOperation  struct {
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

// A statement does something, and returns the control flow after it.
type statement interface {
	execute(m *Machine, s *scope) flow
}

type flow uint8

const (
	flowNext flow = iota
	flowBreak
	flowContinue
	flowReturn
)

// A block is statements and their lines.
type block []line

type line struct {
	number    int
	statement statement
}

type (
	expressionStatement struct{ expression expression }
	assignment          struct {
		operator string
		target   target
		value    expression
	}
	printStatement  []expression
	importStatement []string
	deleteStatement []target
	jumpStatement   struct {
		flow  flow
		value expression // of a return
	}
	ifStatement struct {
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
	functionDefinition struct {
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
