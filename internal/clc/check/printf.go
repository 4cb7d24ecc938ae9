package check

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// maxFieldWidth bounds the width and precision of a conversion.
const maxFieldWidth = 4096

// conversionSyntax is a conversion of section 6.15.14.2: flags, width, precision, vector length,
// length modifier and verb. C's z, t, j and ll say long, as kernels use them for size_t.
var conversionSyntax = regexp.MustCompile(`^%([-+ #0]*)(\d*)(\.\d*)?(?:v(2|3|4|8|16))?(hh|hl|h|ll|[lztj])?([diouxXfFeEgGaAcsp])`)

var lengthKinds = map[string]types.Kind{"hh": types.Char, "h": types.Short, "hl": types.Int, "": types.Int}

func (c *checker) printf(x *syntax.Call) typed.Expr {
	if len(x.Args) == 0 {
		return c.refuse(x, "too few arguments to function call, expected at least 1, have 0")
	}
	args := c.arguments(x.Args[1:])
	if anyInvalid(args...) {
		return invalid(x)
	}
	if !isChoice(x.Args[0]) {
		return c.print(x, x.Args[0], args)
	}
	// Each format that ?: may choose gets a call of its own, and they share the arguments.
	holds := make([]typed.Stmt, len(args))
	reads := make([]func() typed.Expr, len(args))
	for i, arg := range args {
		holds[i], reads[i] = c.hold(arg)
	}
	return sequence(c.printChoice(x, x.Args[0], reads), holds...)
}

func isChoice(x syntax.Expr) bool {
	choice, ok := unparen(x).(*syntax.Conditional)
	return ok && choice.Then != nil
}

func (c *checker) printChoice(x *syntax.Call, format syntax.Expr, reads []func() typed.Expr) typed.Expr {
	if c.log.Stopped() {
		return invalid(x)
	}
	if isChoice(format) {
		choice := unparen(format).(*syntax.Conditional)
		return c.choose(choice, c.condition(choice.Cond), c.printChoice(x, choice.Then, reads), c.printChoice(x, choice.Else, reads))
	}
	var args []typed.Expr
	for _, read := range reads {
		args = append(args, read())
	}
	c.initializers += len(args)
	if !c.hasRoom(x, 0) {
		return invalid(x)
	}
	return c.print(x, format, args)
}

// print pairs the conversions of one format with the arguments.
func (c *checker) print(x *syntax.Call, at syntax.Expr, args []typed.Expr) typed.Expr {
	format, ok := c.format(at)
	if !ok {
		return invalid(x)
	}
	call := &typed.Printf{ExprOf: exprOf(x, intType)}
	var text strings.Builder
	for format != "" {
		literal, _, found := strings.Cut(format, "%")
		text.WriteString(literal)
		format = format[len(literal):]
		if !found {
			break
		}
		if strings.HasPrefix(format, "%%") {
			text.WriteByte('%')
			format = format[2:]
			continue
		}
		// What follows is undefined, and a compiler only warns. It is printed as it stands.
		match := conversionSyntax.FindStringSubmatch(format)
		if match == nil {
			c.warnf(at, "invalid conversion specifier in format string")
			break
		}
		if len(args) == 0 {
			c.warnf(at, "more '%%' conversions than data arguments")
			break
		}
		piece, ok := c.conversion(match, args[0])
		if !ok {
			break
		}
		piece.Text = text.String()
		text.Reset()
		call.Pieces = append(call.Pieces, piece)
		args = args[1:]
		format = format[len(match[0]):]
	}
	if rest := text.String() + format; rest != "" {
		call.Pieces = append(call.Pieces, typed.Piece{Text: rest, Width: -1, Precision: -1})
	}
	if len(args) > 0 && format == "" {
		c.warnf(args[0], "data argument not used by format string")
	}
	for _, arg := range args {
		call.Unused = append(call.Unused, c.convert(arg, voidType))
	}
	return call
}

// format returns the text of printf's first argument, which must be known when the program is built.
func (c *checker) format(x syntax.Expr) (string, bool) {
	if literal, ok := unparen(x).(*syntax.StringLit); ok {
		text, _, _ := strings.Cut(literal.Value, "\x00")
		return text, true
	}
	pointer := c.assignable(c.value(x), types.PointerTo(types.Basic(types.Char).With(types.Constant, types.Const)), passing)
	text, ok := c.values.String(pointer)
	if !ok && !anyInvalid(pointer) {
		c.errorf(x, "the format of printf must be a string that is known at compile time")
	}
	return text, ok
}

// conversion pairs the submatches of conversionSyntax with their argument, if that can be printed so.
func (c *checker) conversion(match []string, arg typed.Expr) (typed.Piece, bool) {
	flags, width, precision, vector, length, verb := match[1], match[2], match[3], match[4], match[5], match[6][0]
	piece := typed.Piece{Verb: verb, Flags: flags, Width: -1, Precision: -1}
	if width != "" {
		piece.Width = c.fieldWidth(arg, width)
	}
	if precision != "" {
		piece.Precision = c.fieldWidth(arg, "0"+precision[1:])
	}
	components, _ := strconv.Atoi(cmp.Or(vector, "1"))
	t := arg.Type()
	k := printedKind(verb, length, t)
	suits := t.Width() == components && (k == types.Pointer) == (t.Kind == types.Pointer) && (isScalar(t) || t.Kind == types.Vector)
	if k == types.Pointer {
		suits = suits && (verb == 'p' || t.Elem.Kind.Unsigned() == types.UChar)
	}
	if !suits || k.IsFloat() != t.Scalar().IsFloat() || k.IsInteger() && (k.Size() == 8) != (t.Scalar().Size() == 8) {
		c.warnf(arg, "format specifies '%s' but the argument has type '%s'", match[0], t)
	}
	if suits && k != types.Pointer {
		arg = c.convert(arg, types.VectorOf(k, components))
	}
	piece.Arg = arg
	return piece, suits
}

// printedKind returns the kind that a conversion prints, given an argument of type t.
func printedKind(verb byte, length string, t *types.Type) types.Kind {
	k := cmp.Or(lengthKinds[length], types.Long)
	switch verb {
	case 'p', 's':
		return types.Pointer
	case 'c':
		return types.UChar
	case 'd', 'i':
		return k
	case 'o', 'u', 'x', 'X':
		return k.Unsigned()
	}
	return max(min(t.Scalar(), types.Double), types.Float)
}

func (c *checker) fieldWidth(at positioned, digits string) int {
	n, err := strconv.Atoi(digits)
	if err != nil || n > maxFieldWidth {
		c.errorf(at, "a field width or precision in printf may be %d at most", maxFieldWidth)
	}
	return n
}
