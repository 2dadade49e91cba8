package script

import (
	"math"
	"slices"
	"strings"
)

// precedence lists the operators from the loosest to the tightest.
var precedence = [][]string{
	{"or"}, {"and"}, {"not"}, {"in"}, {"|"}, {"^"}, {"&"}, {"==", "!="}, {"<", ">", "<=", ">="}, {"+", "-"}, {"*", "/", "%"}, {"~"},
}

var (
	assignmentOperators = strings.Fields("= := ?= += -= *= /= %=")
	keywords            = strings.Fields("and or not in if elsif else end while for def return record import pass print break continue del")
	constants           = map[string]Value{"True": Bool(true), "False": Bool(false), "None": nil, "Pi": Number(math.Pi)}
)

type parser struct {
	lexer
	token token
	depth int
}

// Parse reads source whose first line stands at that place.
func Parse(source string, place Place) (program *Program, err error) {
	defer catch(&err)
	p := parser{lexer: lexer{source: source, place: place}}
	p.advance()
	body := p.statements()
	if p.token.kind != endOfInput {
		p.unexpected("a statement")
	}
	return &Program{file: place.File, body: body}, nil
}

func (p *parser) advance() token {
	taken := p.token
	p.token = p.next()
	return taken
}

func (p *parser) is(texts ...string) bool {
	return p.token.kind != literal && slices.Contains(texts, p.token.text)
}

func (p *parser) accept(text string) bool {
	found := p.is(text)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.unexpected(`"` + text + `"`)
	}
}

func (p *parser) unexpected(wanted string) {
	p.place.Line = p.token.line
	switch p.token.kind {
	case endOfInput:
		p.fail("the script ends where %s should follow", wanted)
	case endOfStatement:
		p.fail("the line ends where %s should follow", wanted)
	default:
		p.fail("expected %s, found %s", wanted, p.token.text)
	}
}

func (p *parser) enterNesting() func() {
	p.depth++
	if p.depth > maxDepth {
		p.fail("the script is nested over the limit of %d deep", maxDepth)
	}
	return func() { p.depth-- }
}

func (p *parser) atStatementEnd() bool {
	return p.token.kind == endOfStatement || p.token.kind == endOfInput
}

func (p *parser) skipStatementEnds() {
	for p.token.kind == endOfStatement {
		p.advance()
	}
}

// statements reads up to the end of the text or of a compound statement.
func (p *parser) statements() (body block) {
	for p.skipStatementEnds(); p.token.kind != endOfInput && !p.is("end", "elsif", "else"); p.skipStatementEnds() {
		body = append(body, p.line())
	}
	return body
}

func (p *parser) line() line {
	defer p.enterNesting()()
	l := line{number: p.token.line}
	switch {
	case p.accept("if"):
		l.statement = p.ifStatement()
	case p.accept("while"):
		l.statement = whileLoop{condition: p.expression(), body: p.body()}
	case p.accept("for"):
		variable := name(p.name())
		p.expect("in")
		l.statement = forLoop{variable: variable, items: p.expression(), body: p.body()}
	case p.accept("def"):
		l.statement = p.functionDefinition()
	case p.accept("record"):
		l.statement = p.record()
	default:
		l.statement = p.simpleStatement()
		if !p.atStatementEnd() {
			p.unexpected("the end of the statement")
		}
	}
	return l
}

// branch reads either ": statement", or the statements that follow.
func (p *parser) branch() (body block, oneLine bool) {
	if p.accept(":") && !p.atStatementEnd() {
		return block{p.line()}, true
	}
	return p.statements(), false
}

func (p *parser) body() block {
	body, oneLine := p.branch()
	if !oneLine {
		p.expect("end")
	}
	return body
}

func (p *parser) ifStatement() (c ifStatement) {
	for hasCondition := true; ; hasCondition = p.advance().text == "elsif" {
		if hasCondition {
			c.conditions = append(c.conditions, p.expression())
		}
		branch, oneLine := p.branch()
		c.branches = append(c.branches, branch)
		if oneLine && hasCondition {
			// An else may stand on the next line. If none does, that line is not ours.
			before := *p
			p.skipStatementEnds()
			if !p.is("elsif", "else") {
				*p = before
			}
		}
		if !hasCondition || !p.is("elsif", "else") {
			if !oneLine {
				p.expect("end")
			}
			return c
		}
	}
}

func (p *parser) name() string {
	if p.token.kind != word || p.is(keywords...) {
		p.unexpected("a name")
	}
	return p.advance().text
}

func (p *parser) dottedName() target {
	var path target = name(p.name())
	for p.accept(".") {
		defer p.enterNesting()()
		path = memberAccess{owner: path, name: p.name()}
	}
	return path
}

// commaSeparated reads items up to a closing bracket, or with none to the end of the statement.
func (p *parser) commaSeparated(closing string, item func()) {
	for !p.atStatementEnd() && !p.is(closing) {
		item()
		if !p.accept(",") {
			break
		}
	}
	if closing != "" {
		p.expect(closing)
	}
}

func (p *parser) expressions(closing string) (list []expression) {
	p.commaSeparated(closing, func() { list = append(list, p.expression()) })
	return list
}

func (p *parser) functionDefinition() *functionDefinition {
	d := &functionDefinition{target: p.dottedName(), file: p.place.File}
	p.expect("(")
	p.commaSeparated(")", func() {
		d.parameters = append(d.parameters, p.name())
		if p.accept("=") {
			d.defaults = append(d.defaults, p.expression())
		} else if len(d.defaults) > 0 {
			p.unexpected("a default value")
		}
	})
	d.body = p.body()
	return d
}

func (p *parser) record() recordStatement {
	r := recordStatement{target: p.dottedName()}
	r.reopens = p.accept("(")
	if r.reopens {
		r.parents = p.expressions(")")
		r.body = p.body()
	}
	return r
}

func (p *parser) simpleStatement() statement {
	switch {
	case p.accept("pass"):
		return jumpStatement{flow: flowNext}
	case p.accept("break"):
		return jumpStatement{flow: flowBreak}
	case p.accept("continue"):
		return jumpStatement{flow: flowContinue}
	case p.accept("return"):
		if p.atStatementEnd() {
			return jumpStatement{flow: flowReturn, value: constant{}}
		}
		return jumpStatement{flow: flowReturn, value: p.expression()}
	case p.accept("print"):
		return printStatement(p.expressions(""))
	case p.accept("import"):
		var modules importStatement
		p.commaSeparated("", func() { modules = append(modules, p.name()) })
		return modules
	case p.accept("del"):
		var targets deleteStatement
		p.commaSeparated("", func() { targets = append(targets, p.dottedName()) })
		return targets
	}
	left := p.expression()
	if !p.is(assignmentOperators...) {
		return expressionStatement{left}
	}
	assigned, ok := left.(target)
	if !ok {
		p.fail("what stands before %s cannot be assigned to (a name with - in it cannot be scripted)", p.token.text)
	}
	return assignment{operator: p.advance().text, target: assigned, value: p.expression()}
}

func (p *parser) expression() expression {
	defer p.enterNesting()()
	return p.operatorExpression(0)
}

func (p *parser) operatorExpression(level int) expression {
	if level == len(precedence) {
		return p.postfix()
	}
	if operator := precedence[level][0]; operator == "not" || operator == "~" {
		if !p.accept(operator) {
			return p.operatorExpression(level + 1)
		}
		defer p.enterNesting()()
		return unaryOperation{operator: operator, operand: p.operatorExpression(level)}
	}
	left := p.operatorExpression(level + 1)
	for p.is(precedence[level]...) {
		defer p.enterNesting()() // each operator makes the tree one deeper
		left = binaryOperation{operator: p.advance().text, left: left, right: p.operatorExpression(level + 1)}
	}
	return left
}

func (p *parser) postfix() expression {
	if p.is("-", "+") {
		defer p.enterNesting()()
		return unaryOperation{operator: p.advance().text, operand: p.postfix()}
	}
	result := p.primary()
	for p.is(".", "[", "(") {
		defer p.enterNesting()()
		switch p.advance().text {
		case ".":
			result = memberAccess{owner: result, name: p.name()}
		case "[":
			result = indexExpression{owner: result, index: p.expression()}
			p.expect("]")
		default:
			result = p.call(result)
		}
	}
	return result
}

func (p *parser) call(callee expression) call {
	c := call{callee: callee}
	p.commaSeparated(")", func() {
		argument := p.expression()
		label := name("")
		if named, ok := argument.(name); ok && p.accept("=") {
			argument = p.expression()
			label = named
		}
		c.arguments = append(c.arguments, argument)
		c.names = append(c.names, string(label))
	})
	return c
}

func (p *parser) primary() expression {
	if value, known := constants[p.token.text]; known {
		p.advance()
		return constant{value}
	}
	switch {
	case p.token.kind == literal:
		return constant{p.advance().value}
	case p.accept("("):
		inner := p.expression()
		p.expect(")")
		return inner
	case p.accept("["):
		return arrayLiteral(p.expressions("]"))
	case p.accept("{"):
		var d dictionaryLiteral
		p.commaSeparated("}", func() {
			d.keys = append(d.keys, p.expression())
			p.expect(":")
			d.values = append(d.values, p.expression())
		})
		return d
	case p.token.kind != word:
		p.unexpected("a value")
	}
	return name(p.name())
}
