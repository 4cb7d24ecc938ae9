package randomcl

import (
	"fmt"
	"strings"
)

// Expressions have no side effects, so the order in which their operands are computed cannot matter.

// A form spells an expression of type t from operands that are depth deep at most.
type form func(g *generator, t number, depth int) string

// number returns an expression of exactly the type t.
func (g *generator) number(t number, depth int) string {
	if depth <= 0 {
		return g.leaf(t, 0)
	}
	forms := []form{
		(*generator).leaf, (*generator).wrapping, (*generator).bitwise, (*generator).division, (*generator).comparison,
		(*generator).builtin, (*generator).builtin, (*generator).conversion, (*generator).swizzle, (*generator).choice, (*generator).call,
	}
	if t.width == 1 {
		forms = append(forms, (*generator).promoted, (*generator).promoted, (*generator).scalarOnly)
	} else {
		forms = append(forms, (*generator).composed, (*generator).vectorOnly)
	}
	return pick(g, forms...)(g, t, depth-1)
}

func (g *generator) scalar(depth int) string { return g.number(g.scalarType(), depth) }

// condition is about as often true as false, which a random integer is not.
func (g *generator) condition(depth int) string {
	if depth > 0 && g.oneIn(4) {
		return fmt.Sprintf("(%s %s %s)", g.condition(depth-1), g.word("&& || != =="), g.condition(depth-1))
	}
	if g.oneIn(2) {
		return fmt.Sprintf("(%s %s %s)", g.scalar(depth), g.word("< <= > >="), g.scalar(depth))
	}
	return fmt.Sprintf("%s((%s ^ h) & %d)", pick(g, "!", "!!", "(bool)"), g.scalar(depth), 1<<g.IntN(6))
}

// value returns an expression of a type that may be a record.
func (g *generator) value(t *dataType) string {
	if t.fields == nil {
		return g.number(t.number, 2)
	}
	isIt := func(other *dataType) bool { return other == t }
	v, found := g.find(isIt, func(v variable) bool { return v.t == t })
	switch {
	case !found || g.oneIn(4):
		return fmt.Sprintf("(%s)%s", t.name, g.initializer(t, func(n number) string { return g.leaf(n, 0) }))
	case g.oneIn(4):
		return fmt.Sprintf("(%s ? %s : %s)", g.condition(0), v.text, g.value(t))
	}
	return v.text
}

func (g *generator) literal(t number) string {
	top := uint64(1) << (t.bits - 1)
	parts := make([]string, t.width)
	for i := range parts {
		bits := pick(g, 0, 1, top, top-1, top|(top-1), g.Uint64N(40), g.Uint64(), g.Uint64())
		parts[i] = fmt.Sprintf("(%s)%#x", t.times(1), bits&(top|(top-1)))
	}
	return fmt.Sprintf("((%s)(%s))", t, strings.Join(parts, ", "))
}

func (g *generator) leaf(t number, depth int) string {
	if g.oneIn(6) {
		return g.literal(t)
	}
	v := g.part(pick(g, g.visible...), depth, never)
	return g.converted(v.text, v.t.number, t)
}

// converted makes a value of type to from x, which has the type from.
func (g *generator) converted(x string, from, to number) string {
	if from.width > 1 && from.width != to.width {
		x += g.components(from.width, to.width)
		from = from.times(to.width)
	}
	switch {
	case from == to:
		return x
	case from.width > 1:
		return fmt.Sprintf("convert_%s(%s)", to, x)
	case to.width > 1:
		// A splat alone would leave all components alike.
		return fmt.Sprintf("((%s)(%s) ^ %s)", to, x, g.literal(to))
	}
	return fmt.Sprintf("((%s)%s)", to, x)
}

// components names count components of a vector, perhaps with repeats.
func (g *generator) components(width, count int) string {
	if width == 2*count && g.oneIn(2) {
		return "." + g.word("lo hi even odd")
	}
	indices := make([]int, count)
	for i := range indices {
		indices[i] = g.IntN(width)
	}
	return g.selector(width, indices)
}

func (g *generator) selector(width int, indices []int) string {
	name, letters := ".s", "0123456789abcdef"
	if width <= 4 && g.oneIn(2) {
		name, letters = ".", "xyzw"
	}
	for _, i := range indices {
		name += letters[i : i+1]
	}
	return name
}

// typed gives the type t back to the result of an operator, which promotes narrow scalars.
func typed(t number, format string, args ...any) string {
	if t.width == 1 {
		return fmt.Sprintf("((%s)(%s))", t, fmt.Sprintf(format, args...))
	}
	return "(" + fmt.Sprintf(format, args...) + ")"
}

// operand returns the second operand of an operator on t: of that type, or a scalar that is widened.
func (g *generator) operand(t number, depth int) string {
	return g.number(pick(g, t, t, t.times(1)), depth)
}

// wrapping computes without a sign, where overflow is defined.
func (g *generator) wrapping(t number, depth int) string {
	u := t.withSign(false)
	if t.width == 1 {
		u.bits = max(u.bits, 32)
	}
	x := fmt.Sprintf("(%s%s %s %s)", pick(g, "", "", "-"), g.number(u, depth), g.word("+ - *"), g.operand(u, depth))
	return g.converted(x, u, t)
}

func (g *generator) bitwise(t number, depth int) string {
	return typed(t, "%s%s %s %s", pick(g, "", "", "~"), g.number(t, depth), g.word("& | ^ ^ << >>"), g.operand(t, depth))
}

// divisor ends in the bits 01, and so is neither 0 nor -1 in any type.
func (g *generator) divisor(t number, depth int) string {
	return typed(t, "(%s >> (%s)%d | (%[2]s)3) ^ (%[2]s)2", g.number(t, depth), t.times(1), g.IntN(t.bits))
}

func (g *generator) division(t number, depth int) string {
	return typed(t, "%s %s %s", g.number(t, depth), g.word("/ %"), g.divisor(t, depth))
}

func (g *generator) comparison(t number, depth int) string {
	u := g.scalarType().times(t.width)
	x := fmt.Sprintf("(%s%s %s %s)", pick(g, "", "", "", "!"), g.number(u.withSign(true), depth), g.word("&& ||"), g.number(u.withSign(true), depth))
	if !g.oneIn(4) {
		x = fmt.Sprintf("(%s %s %s)", g.number(u, depth), g.word("< <= > >= == !="), g.operand(u, depth))
	}
	if t.width == 1 {
		return typed(t, "%s", x)
	}
	return g.converted(x, u.withSign(true), t)
}

// promoted mixes types, as far as the usual conversions leave no overflow.
func (g *generator) promoted(t number, depth int) string {
	switch g.IntN(4) {
	case 0:
		short := func() string {
			return g.number(pick(g, number{8, true, 1}, number{8, false, 1}, number{16, true, 1}), depth)
		}
		return typed(t, "%s%s %s %s", pick(g, "", "-", "+"), short(), g.word("+ - *"), short())
	case 1:
		return typed(t, "(long)%s %s %s", g.number(intType, depth), g.word("+ - *"), g.number(pick(g, intType, uintType), depth))
	case 2:
		return typed(t, "%s %s %s", g.scalar(depth), g.word("/ %"), g.divisor(g.scalarType(), depth))
	}
	return typed(t, "%s %s %s", g.scalar(depth), g.word("& | ^ << >> < >="), g.scalar(depth))
}

func (g *generator) builtin(t number, depth int) string {
	x := func() string { return g.number(t, depth) }
	unsigned := t.withSign(false)
	switch choice := g.IntN(9); {
	case choice == 0:
		return fmt.Sprintf("%s(%s)", g.word("clz popcount"), x())
	case choice == 1:
		return fmt.Sprintf("%s(%s, %s, %s)", g.word("mad_hi mad_sat bitselect"), x(), x(), x())
	case choice == 2:
		return g.converted(fmt.Sprintf("abs_diff(%s, %s)", x(), x()), unsigned, t)
	case choice == 3:
		return g.converted(fmt.Sprintf("abs(%s)", typed(t, "%s | (%s)1", x(), t.times(1))), unsigned, t)
	case choice == 4 && t.bits > 8:
		half := number{t.bits / 2, t.signed, t.width}
		return fmt.Sprintf("upsample(%s, %s)", g.number(half, depth), g.number(half.withSign(false), depth))
	case choice == 5:
		return fmt.Sprintf("clamp(%s, (%s)%d, (%[2]s)%[4]d)", x(), pick(g, t, t.times(1)), g.IntN(50), 50+g.IntN(70))
	}
	return fmt.Sprintf("%s(%s, %s)", g.word("add_sat sub_sat hadd rhadd min max mul_hi rotate"), x(), x())
}

func (g *generator) conversion(t number, depth int) string {
	from := g.scalarType()
	width := t.width * t.bits / from.bits
	if t.width != 3 && 1 <= width && width <= 16 && g.oneIn(2) {
		return fmt.Sprintf("as_%s(%s)", t, g.number(from.times(width), depth))
	}
	return fmt.Sprintf("convert_%s%s(%s)", t, pick(g, "", "_sat", "_sat"), g.number(from.times(t.width), depth))
}

func (g *generator) swizzle(t number, depth int) string {
	from := t.times(g.vectorType().width)
	return g.number(from, depth) + g.components(from.width, t.width)
}

func (g *generator) choice(t number, depth int) string {
	x, y := g.number(t, depth), g.number(t, depth)
	switch {
	case g.oneIn(3):
		return fmt.Sprintf("select(%s, %s, %s)", x, y, g.number(t.withSign(g.oneIn(2)), depth))
	case t.width > 1 && g.oneIn(2):
		return fmt.Sprintf("(%s ? %s : %s)", g.number(t.withSign(true), depth), x, y)
	}
	return typed(t, "%s ? %s : %s", g.condition(depth), x, y)
}

func (g *generator) call(t number, depth int) string {
	if len(g.functions) == 0 || g.inArguments {
		return g.leaf(t, depth)
	}
	f := pick(g, g.functions...)
	if f.pointer != nil {
		return g.leaf(t, depth)
	}
	v := g.part(variable{text: fmt.Sprintf("%s(%s)", f.name, g.arguments(f)), t: f.result, inUnion: true}, 0, never)
	return g.converted(v.text, v.t.number, t)
}

func (g *generator) arguments(f function) string {
	g.inArguments = true
	defer func() { g.inArguments = false }()
	args := make([]string, len(f.params))
	for i, p := range f.params {
		args[i] = g.value(p)
	}
	return strings.Join(args, ", ")
}

func (g *generator) scalarOnly(t number, depth int) string {
	switch g.IntN(4) {
	case 0:
		return typed(t, "%s(%s)", g.word("any all"), g.number(g.vectorType().withSign(true), depth))
	case 1:
		name := g.name("e")
		return typed(t, "({ %s %s = %s; %[2]s ^ %[4]s; })", g.scalarType(), name, g.scalar(depth), g.scalar(depth))
	case 2:
		return typed(t, "mad24(%s >> 20, %s >> 20, %s >> 4)", g.number(intType, depth), g.number(intType, depth), g.number(intType, depth))
	}
	return typed(t, "sizeof(%s) + %s", g.valueType().declare(""), g.condition(depth))
}

func (g *generator) composed(t number, depth int) string {
	var parts []string
	for left := t.width; left > 0; {
		width := pick(g, 1, 1, 2, 3, 4, 8)
		if width <= left && width < t.width {
			parts = append(parts, g.number(t.times(width), depth-len(parts)))
			left -= width
		}
	}
	return fmt.Sprintf("((%s)(%s))", t, strings.Join(parts, ", "))
}

func (g *generator) vectorOnly(t number, depth int) string {
	if t.width == 3 {
		return fmt.Sprintf("((%s)(%s))", t, g.scalar(depth))
	}
	from, mask := t.times(pick(g, 2, 4, 8, 16)), g.number(t.withSign(false), depth)
	if g.oneIn(2) {
		return fmt.Sprintf("shuffle(%s, %s)", g.number(from, depth), mask)
	}
	return fmt.Sprintf("shuffle2(%s, %s, %s)", g.number(from, depth), g.number(from, depth), mask)
}
