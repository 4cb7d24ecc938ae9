package preprocess

import (
	"cmp"
	"math"

	"github.com/climage/climage/internal/clc/scan"
	"github.com/climage/climage/internal/clc/source"
	"github.com/climage/climage/internal/clc/token"
)

// value is a long or a ulong.
type value struct {
	bits     uint64
	unsigned bool
}

func truth(b bool) value {
	if b {
		return value{bits: 1}
	}
	return value{}
}

// condition evaluates the expression of an #if.
type condition struct {
	*preprocessor
	tok    token.Token
	end    source.Pos
	failed bool
	// unused counts the operators around that do not need this operand, which may then divide by zero.
	unused int
}

// evaluate reports whether a line, which ends in EOF, is true. One with an error is false.
func (p *preprocessor) evaluate(line []token.Token) bool {
	c := condition{preprocessor: p, end: line[len(line)-1].Pos}
	var result value
	p.within(line[:len(line)-1], func() {
		c.advance()
		result = c.list()
		if c.tok.Kind != token.EOF {
			c.failf("token is not a valid binary operator in a preprocessor subexpression")
		}
	})
	return result.bits != 0 && !c.failed
}

func (c *condition) advance() {
	if !c.failed {
		c.tok = c.expanded()
	}
}

// failf reports the first error, and makes the expression end there.
func (c *condition) failf(format string, args ...any) {
	if !c.failed {
		c.log.Errorf(cmp.Or(c.tok.Pos, c.end), format, args...)
	}
	c.failed, c.tok = true, token.Token{}
}

func (c *condition) expect(k token.Kind) {
	if c.tok.Kind != k {
		c.failf("expected '%v' in preprocessor expression", k)
	}
	c.advance()
}

func (c *condition) list() value {
	v := c.ternary()
	for c.tok.Kind == token.Comma {
		c.advance()
		v = c.ternary()
	}
	return v
}

// operand evaluates a part of an expression, whose value may not be needed.
func (c *condition) operand(needed bool, evaluate func() value) (v value) {
	if !needed {
		c.unused++
		defer func() { c.unused-- }()
	}
	if c.nest(c.tok.Pos) {
		v = evaluate()
	}
	c.nesting--
	return v
}

func (c *condition) ternary() value {
	test := c.binary(1)
	if c.tok.Kind != token.Question {
		return test
	}
	c.advance()
	then := c.operand(test.bits != 0, c.list)
	c.expect(token.Colon)
	otherwise := c.operand(test.bits == 0, c.ternary)
	result := value{otherwise.bits, then.unsigned || otherwise.unsigned}
	if test.bits != 0 {
		result.bits = then.bits
	}
	return result
}

func (c *condition) binary(least int) value {
	x := c.unary()
	for c.tok.Kind.Precedence() >= least {
		op := c.tok
		c.advance()
		decided := op.Kind == token.AndAnd && x.bits == 0 || op.Kind == token.OrOr && x.bits != 0
		y := c.operand(!decided, func() value { return c.binary(op.Kind.Precedence() + 1) })
		switch divides := op.Kind == token.Div || op.Kind == token.Rem; {
		case !divides || y.bits != 0:
			x = apply(op.Kind, x, y)
		case c.unused == 0:
			c.tok = op
			c.failf("division by zero in preprocessor expression")
		}
	}
	return x
}

func apply(op token.Kind, x, y value) value {
	if x.unsigned || y.unsigned && op != token.Shl && op != token.Shr {
		return arithmetic(op, x.bits, y.bits, true)
	}
	return arithmetic(op, int64(x.bits), int64(y.bits), false)
}

func arithmetic[T int64 | uint64](op token.Kind, x, y T, unsigned bool) value {
	switch op {
	case token.Add:
		x += y
	case token.Sub:
		x -= y
	case token.Mul:
		x *= y
	case token.Div:
		x /= y
	case token.Rem:
		x %= y
	case token.And:
		x &= y
	case token.Or:
		x |= y
	case token.Xor:
		x ^= y
	case token.Shl:
		x <<= uint64(y)
	case token.Shr:
		x >>= uint64(y)
	default:
		return truth(compare(op, x, y))
	}
	return value{uint64(x), unsigned}
}

func compare[T int64 | uint64](op token.Kind, x, y T) bool {
	switch op {
	case token.AndAnd:
		return x != 0 && y != 0
	case token.OrOr:
		return x != 0 || y != 0
	case token.Eq:
		return x == y
	case token.Ne:
		return x != y
	case token.Lt:
		return x < y
	case token.Gt:
		return x > y
	case token.Le:
		return x <= y
	}
	return x >= y
}

func (c *condition) unary() value {
	op := c.tok.Kind
	if op != token.Add && op != token.Sub && op != token.Tilde && op != token.Not {
		return c.primary()
	}
	c.advance()
	v := c.operand(true, c.unary)
	switch op {
	case token.Sub:
		v.bits = -v.bits
	case token.Tilde:
		v.bits = ^v.bits
	case token.Not:
		v = truth(v.bits == 0)
	}
	return v
}

func (c *condition) primary() (v value) {
	switch t := c.tok; t.Kind {
	case token.LParen:
		c.advance()
		v = c.operand(true, c.list)
		c.expect(token.RParen)
		return v
	case token.Number:
		n := scan.Number(t, c.log)
		if n.IsFloat {
			c.failf("floating point literal in preprocessor expression")
		}
		v = value{n.Value, n.Unsigned || n.Value > math.MaxInt64}
	case token.CharLit:
		v.bits = uint64(scan.Char(t, c.log))
	case token.Ident:
		v = truth(c.name(t))
	case token.EOF:
		c.failf("expected value in expression")
	default:
		c.failf("invalid token at start of a preprocessor expression")
	}
	c.advance()
	return v
}

// name returns the truth of a name that no macro replaces.
func (c *condition) name(t token.Token) bool {
	if t.Text != "defined" {
		if c.nextIsParen() {
			c.failf("function-like macro '%s' is not defined", t.Text)
		}
		return t.Text == "true"
	}
	parenthesized := c.nextIsParen()
	if parenthesized {
		c.raw()
	}
	c.tok, _ = c.raw()
	if c.tok.Kind != token.Ident {
		c.failf("macro name must be an identifier")
		return false
	}
	defined := c.lookup(c.tok.Text) != nil
	if parenthesized {
		c.tok, _ = c.raw()
		if c.tok.Kind != token.RParen {
			c.failf("missing ')' after 'defined'")
		}
	}
	return defined
}
