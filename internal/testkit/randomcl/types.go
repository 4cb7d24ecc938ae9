package randomcl

import (
	"fmt"
	"strconv"
	"strings"
)

// A number is an integer type, or a vector of one.
type number struct {
	bits   int
	signed bool
	width  int
}

var (
	intType   = number{32, true, 1}
	uintType  = number{32, false, 1}
	ulongType = number{64, false, 1}
)

func (n number) String() string {
	name := map[int]string{8: "char", 16: "short", 32: "int", 64: "long"}[n.bits]
	if !n.signed {
		name = "u" + name
	}
	if n.width > 1 {
		name += strconv.Itoa(n.width)
	}
	return name
}

func (n number) times(width int) number  { return number{n.bits, n.signed, width} }
func (n number) withSign(is bool) number { return number{n.bits, is, n.width} }

func (g *generator) scalarType() number { return number{pick(g, 8, 16, 32, 32, 64), g.oneIn(2), 1} }

func (g *generator) vectorType() number {
	return g.scalarType().times(pick(g, 2, 2, 2, 3, 3, 4, 4, 4, 8, 16))
}

// A dataType is an array if it has elem, a struct or union if it has fields, and else a number.
type dataType struct {
	number
	elem   *dataType
	length int
	name   string
	fields []*dataType
	union  bool
}

func (t *dataType) declare(name string) string {
	switch {
	case t.elem != nil:
		return t.elem.declare(fmt.Sprintf("%s[%d]", name, t.length))
	case t.fields != nil:
		return t.name + " " + name
	}
	return t.String() + " " + name
}

// scalars lists the expressions for all integers in the object named text.
func (t *dataType) scalars(text string) []string {
	var list []string
	for i := range t.length {
		list = append(list, t.elem.scalars(fmt.Sprintf("%s[%d]", text, i))...)
	}
	for i, f := range t.members() {
		list = append(list, f.scalars(fmt.Sprintf("%s.m%d", text, i))...)
	}
	if t.width == 1 {
		return []string{text}
	}
	for i := range t.width {
		list = append(list, fmt.Sprintf("%s.s%x", text, i))
	}
	return list
}

// members returns the fields that cover a record. The first of a union covers the others.
func (t *dataType) members() []*dataType {
	if t.union {
		return t.fields[:1]
	}
	return t.fields
}

// maxScalars keeps the objects small, since the drivers' compilers take most of a test's time.
const maxScalars = 16

// valueType returns a type that can be passed and assigned.
func (g *generator) valueType() *dataType {
	switch {
	case len(g.records) > 0 && g.oneIn(3):
		return pick(g, g.records...)
	case g.oneIn(3):
		return &dataType{number: g.vectorType()}
	}
	return &dataType{number: g.scalarType()}
}

func (g *generator) anyType() *dataType {
	t := g.valueType()
	for g.oneIn(4) && 3*len(t.scalars("")) <= maxScalars {
		t = &dataType{elem: t, length: 1 + g.IntN(3)}
	}
	return t
}

// record defines a struct, or a union whose members have 8 bytes and no padding.
func (g *generator) record() *dataType {
	t := &dataType{name: g.name("T"), union: g.oneIn(4)}
	keyword := "struct"
	var fields []string
	for i := 0; i < 2 || i < 4 && len(t.scalars("")) < maxScalars/2; i++ {
		f := g.anyType()
		if t.union {
			keyword = "union"
			n := g.scalarType()
			f = pick(g, &dataType{number: n.times(64 / n.bits)}, &dataType{elem: &dataType{number: n}, length: 64 / n.bits})
		}
		t.fields = append(t.fields, f)
		fields = append(fields, f.declare(fmt.Sprintf("m%d", i))+";")
	}
	g.line("typedef %s { %s } %s;", keyword, strings.Join(fields, " "), t.name)
	return t
}

// initializer spells a value of type t, with numbers from leaf. It may leave parts out, which are then 0.
func (g *generator) initializer(t *dataType, leaf func(number) string) string {
	if t.width > 0 {
		return leaf(t.number)
	}
	var items []string
	for i := range max(t.length, len(t.members())) {
		inner, designator := t.elem, fmt.Sprintf("[%d] = ", i)
		if inner == nil {
			inner, designator = t.fields[i], fmt.Sprintf(".m%d = ", i)
		}
		if len(items) == i && !g.oneIn(4) {
			designator = ""
		}
		if i == 0 || !g.oneIn(5) {
			items = append(items, designator+g.initializer(inner, leaf))
		}
	}
	return "{" + strings.Join(items, ", ") + "}"
}

// A variable is an object that is in scope.
type variable struct {
	text     string
	t        *dataType
	readOnly bool
	// inUnion bars a pointer to it, which would break the rules on aliasing.
	inUnion bool
}

// part descends from v to a random part of it. It stops at a number, or where stop says so.
func (g *generator) part(v variable, depth int, stop func(*dataType) bool) variable {
	for v.t.width == 0 && !stop(v.t) {
		if v.t.elem != nil {
			form := "%s[%s]"
			if !v.inUnion && g.oneIn(4) {
				form = "(*(%s + %s))"
			}
			v.text = fmt.Sprintf(form, v.text, g.index(v.t.length, depth))
			v.t = v.t.elem
			continue
		}
		i := g.IntN(len(v.t.fields))
		v.text += fmt.Sprintf(".m%d", i)
		v.inUnion = v.inUnion || v.t.union
		v.t = v.t.fields[i]
	}
	return v
}

func (g *generator) index(length, depth int) string {
	if depth <= 0 || g.oneIn(2) {
		return strconv.Itoa(g.IntN(length))
	}
	return fmt.Sprintf("%s %% %d", g.number(uintType, depth-1), length)
}

func never(*dataType) bool { return false }

// find returns a part of a visible variable that suits, if a few tries meet one.
func (g *generator) find(stop func(*dataType) bool, suits func(variable) bool) (variable, bool) {
	for range 2 * len(g.visible) {
		v := g.part(pick(g, g.visible...), 1, stop)
		if suits(v) {
			return v, true
		}
	}
	return variable{}, false
}
