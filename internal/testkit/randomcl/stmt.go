package randomcl

import (
	"fmt"
	"slices"
)

// surroundings says what a statement may do where it stands.
type surroundings struct {
	result      *dataType // of the function; nil for a program's own
	depth       int
	hasBarriers bool
	// together holds where all of a group's work-items arrive, and none may leave alone.
	together              bool
	canBreak, canContinue bool
	labels                []string // those that lie ahead
	inArguments           bool
}

const maxDepth = 4

func (g *generator) statement() {
	g.statements--
	kinds := []func(){g.declaration, g.declaration, g.assignment, g.assignment, g.assignment, g.pointer, g.callStatement, g.jump}
	if g.depth < maxDepth {
		kinds = append(kinds, g.ifStatement, g.loop, g.switchStatement, g.labeled)
	}
	if g.together {
		kinds = append(kinds, g.exchange, g.groupStatement)
	}
	pick(g, kinds...)()
}

// block writes some statements in braces of their own, so that no jump passes a declaration in scope.
// change, if not nil, adjusts their surroundings.
func (g *generator) block(change func(*surroundings)) {
	outer, first := g.surroundings, len(g.visible)
	g.depth++
	g.together = false
	if change != nil {
		change(&g.surroundings)
	}
	g.line("{")
	g.indent++
	g.line("h = h * 33 + %d;", g.IntN(1000))
	for n := 1 + g.IntN(3); n > 0 && g.statements > 0; n-- {
		g.statement()
	}
	g.sum(g.visible[first:])
	g.indent--
	g.line("}")
	g.surroundings = outer
	g.visible = g.visible[:first]
}

func (g *generator) declaration() {
	v := variable{text: g.name("v"), t: g.anyType()}
	var value string
	if v.t.elem == nil && g.oneIn(2) {
		value = g.value(v.t)
	} else {
		value = g.initializer(v.t, func(n number) string { return g.number(n, 1) })
	}
	g.line("%s = %s;", v.t.declare(v.text), value)
	g.visible = append(g.visible, v)
}

func isRecord(t *dataType) bool { return t.fields != nil }

func isWritable(v variable) bool { return !v.readOnly }

func (g *generator) assignment() {
	v, found := g.find(pick(g, never, never, isRecord), isWritable)
	switch {
	case !found:
		g.declaration()
	case isRecord(v.t):
		g.line("%s = %s;", v.text, g.value(v.t))
	case g.oneIn(5):
		g.line("if (%s %s (%s, %s)) h++;", g.condition(0), g.word("&& ||"), g.update(v), g.condition(0))
	default:
		g.line("%s;", g.update(v))
	}
}

// update spells a change of the number v, or of some of its components.
func (g *generator) update(v variable) string {
	t := v.t.number
	count := pick(g, 1, 2, 3, 4, 8)
	if t.width > 1 && count <= t.width {
		v.text += g.selector(t.width, g.Perm(t.width)[:count])
		t.width = count
	}
	// Narrow scalars are promoted, and then their sum cannot overflow.
	wraps := !t.signed || t.width == 1 && t.bits < 32
	switch choice := g.IntN(6); {
	case choice == 0 && wraps:
		return fmt.Sprintf("%s %s %s", v.text, g.word("+= -="), g.operand(t, 2))
	case choice == 1 && wraps && t.width == 1:
		return fmt.Sprintf(pick(g, "h += %s++", "h += %s--", "h += ++%s", "h += --%s"), v.text)
	case choice == 2:
		return fmt.Sprintf("%s %s %s", v.text, g.word("/= %="), g.divisor(t, 1))
	case choice == 3:
		return fmt.Sprintf("%s %s %s", v.text, g.word("^= ^= |= &= <<= >>="), g.operand(t, 2))
	}
	return fmt.Sprintf("%s = %s", v.text, g.number(t, 3))
}

// addressable finds an object that a private pointer can point to. want may be nil.
func (g *generator) addressable(want *dataType) (variable, bool) {
	same := func(t *dataType) bool { return t == want || t.width > 0 && t.number == want.number }
	if want == nil {
		same = func(t *dataType) bool { return t.elem == nil }
	}
	return g.find(same, func(v variable) bool { return isWritable(v) && !v.inUnion && same(v.t) })
}

func (g *generator) pointer() {
	v, found := g.addressable(nil)
	if !found {
		return
	}
	address := "&" + v.text
	other, found := g.addressable(v.t)
	if found {
		address = fmt.Sprintf("%s ? %s : &%s", g.condition(0), address, other.text)
	}
	name := g.name("p")
	g.line("%s = %s;", v.t.declare("*"+name), address)
	g.visible = append(g.visible, variable{text: "(*" + name + ")", t: v.t})
}

func (g *generator) callStatement() {
	if len(g.functions) == 0 {
		g.assignment()
		return
	}
	f := pick(g, g.functions...)
	args := g.arguments(f)
	if f.pointer != nil {
		target, found := g.addressable(f.pointer)
		if !found {
			target = variable{text: g.name("v"), t: f.pointer}
			g.line("%s = %s;", target.t.declare(target.text), g.value(target.t))
			g.visible = append(g.visible, target)
		}
		args += ", &" + target.text
	}
	v := variable{text: g.name("v"), t: f.result}
	g.line("%s = %s(%s);", v.t.declare(v.text), f.name, args)
	g.visible = append(g.visible, v)
}

func (g *generator) jump() {
	var jumps []string
	if g.canBreak {
		jumps = append(jumps, "break")
	}
	if g.canContinue {
		jumps = append(jumps, "continue")
	}
	for _, label := range g.labels {
		jumps = append(jumps, "goto "+label)
	}
	switch {
	case g.result != nil && (jumps == nil || g.oneIn(3)):
		g.line("if (%s)", g.condition(1))
		g.leave()
	case jumps != nil:
		g.line("if (%s) %s;", g.condition(1), pick(g, jumps...))
	default:
		g.assignment()
	}
}

func (g *generator) ifStatement() {
	g.line("if (%s)", g.condition(1))
	g.block(nil)
	if g.oneIn(2) {
		g.line("else")
		g.block(nil)
	}
}

// counter declares a variable that only a loop's own head changes.
func (g *generator) counter() string {
	name := g.name("i")
	g.line("int %s = 0;", name)
	g.visible = append(g.visible, variable{text: name, t: &dataType{number: intType}, readOnly: true})
	return name
}

func inLoop(s *surroundings) {
	s.canBreak = true
	s.canContinue = true
}

func (g *generator) loop() {
	limit := fmt.Sprintf("(int)(%s & 3)", g.scalar(1))
	limit = pick(g, limit, limit, "3")
	i := g.counter()
	switch g.IntN(3) {
	case 0:
		g.line("for (; %s < %s; %[1]s++)", i, limit)
		g.block(inLoop)
	case 1:
		g.line("while (%s++ < 3 && %s)", i, g.condition(0))
		g.block(inLoop)
	default:
		g.line("do")
		g.block(inLoop)
		g.line("while (++%s < %s);", i, limit)
	}
}

func (g *generator) switchStatement() {
	g.line("switch (%s %% 4) {", g.scalar(1))
	labels := []string{"case -2", "case -1", "case 0", "case 1", "case 2", "case 3", "default"}
	for _, i := range g.Perm(len(labels))[:2+g.IntN(3)] {
		g.line("%s:", labels[i])
		g.block(func(s *surroundings) { s.canBreak = true })
		if g.oneIn(2) {
			g.line("break;")
		}
	}
	g.line("}")
}

// labeled writes a goto that leads forward, back, or into a branch or a loop.
func (g *generator) labeled() {
	label := g.name("label")
	ahead := func(s *surroundings) { s.labels = append(slices.Clip(s.labels), label) }
	switch g.IntN(4) {
	case 0:
		g.block(ahead)
		g.line("%s:;", label)
	case 1:
		i := g.counter()
		g.line("%s:", label)
		g.block(nil)
		g.line("if (++%s < 3 && %s) goto %s;", i, g.condition(0), label)
	default:
		i := g.counter()
		g.line("if (%s) goto %s;", g.condition(0), label)
		inside := func(*surroundings) {}
		// PoCL crashes on a loop with two entries in a function that has a barrier.
		if !g.hasBarriers && g.oneIn(2) {
			g.line("for (; %s < 2; %[1]s++) {", i)
			inside = inLoop
		} else {
			g.line("if (%s) {", g.condition(0))
		}
		g.block(func(s *surroundings) {
			inside(s)
			ahead(s)
		})
		g.line("%s:", label)
		g.block(inside)
		g.line("}")
	}
}

// exchange passes values through local memory, and perhaps combines them with an atomic function whose
// order does not matter.
func (g *generator) exchange() {
	const barrier = "barrier(CLK_LOCAL_MEM_FENCE);"
	g.line("shared[(lid + %d) %% %d] = %s;", g.IntN(GroupSize), GroupSize, g.scalar(2))
	g.line(barrier)
	if g.oneIn(3) {
		g.line("if (%s) atomic_%s(&shared[%s], %s);", g.condition(0), g.word("add sub min max and or xor"), g.index(GroupSize, 1), g.number(uintType, 1))
		g.line(barrier)
	}
	v := variable{text: g.name("v"), t: &dataType{number: uintType}}
	g.line("uint %s = shared[%s];", v.text, g.index(GroupSize, 2))
	g.line(barrier)
	g.visible = append(g.visible, v)
}

// groupStatement writes a branch or a loop that a group takes as one, with a barrier in it.
func (g *generator) groupStatement() {
	g.line(pick(g, "if ((in[group] >> %d) & 1) {", "for (uint n = (in[group] >> %d) & 3; n > 0; n--) {"), g.IntN(60))
	first := len(g.visible)
	g.indent++
	g.exchange()
	g.sum(g.visible[first:])
	if g.depth < maxDepth {
		g.block(func(s *surroundings) { s.together = true })
	}
	g.indent--
	g.visible = g.visible[:first]
	g.line("}")
}
