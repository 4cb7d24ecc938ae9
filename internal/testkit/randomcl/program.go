// Package randomcl writes random OpenCL C programs whose results the language defines, so that any
// two implementations must give the same bytes. They use integers, vectors, structs, unions, pointers,
// every kind of control flow, local memory, barriers and atomics.
//
// It shares no code with the compiler that it tests.
package randomcl

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// The launch that the programs are written for.
const (
	GroupSize = 8
	WorkItems = 3 * GroupSize
	// Kernel takes a buffer of WorkItems ulongs for each program, and then [Input].
	Kernel = "run"

	inputs = 16
)

// Input returns the numbers that the programs read, so that a compiler cannot know their results.
func Input() []uint64 {
	r := rand.New(rand.NewPCG(0, 0))
	in := make([]uint64, inputs)
	for i := range in {
		in[i] = r.Uint64()
	}
	return in
}

// Source returns the programs of count seeds from first on, and the kernel that runs them in turn.
// One build then serves many.
func Source(first, count int) string {
	var programs, calls strings.Builder
	for i := range count {
		g := &generator{Rand: rand.New(rand.NewPCG(uint64(first+i), 1)), out: &programs, seed: first + i}
		fmt.Fprintf(&calls, "\tout[%d + id] = %s(in, shared, id, get_local_id(0), get_group_id(0));\n", i*WorkItems, g.program())
	}
	return fmt.Sprintf(`%s
kernel void %s(global ulong *out, global const ulong *in) {
	local uint shared[%d];
	uint id = get_global_id(0);
%s}
`, &programs, Kernel, GroupSize, &calls)
}

type generator struct {
	*rand.Rand
	out    *strings.Builder
	indent int
	seed   int
	names  int

	records   []*dataType
	functions []function
	visible   []variable
	// statements is how many more the function may have.
	statements int
	surroundings
}

// A function that has a pointer writes through it, and so is called only by a statement of its own.
type function struct {
	name    string
	result  *dataType
	params  []*dataType
	pointer *dataType
}

func (g *generator) line(format string, args ...any) {
	fmt.Fprintf(g.out, "%s%s\n", strings.Repeat("\t", g.indent), fmt.Sprintf(format, args...))
}

func (g *generator) name(prefix string) string {
	g.names++
	if g.indent == 0 {
		return fmt.Sprintf("%s%d_%d", prefix, g.seed, g.names)
	}
	return fmt.Sprintf("%s%d", prefix, g.names)
}

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func pick[T any](g *generator, options ...T) T { return options[g.IntN(len(options))] }

// word picks one of the words of a list.
func (g *generator) word(list string) string { return pick(g, strings.Fields(list)...) }

// program writes one program, and returns the function that gives a work-item's result.
func (g *generator) program() string {
	g.line("// Seed %d", g.seed)
	for range g.IntN(3) {
		g.records = append(g.records, g.record())
	}
	if g.oneIn(2) {
		table := variable{text: g.name("table"), t: g.anyType(), readOnly: true}
		g.line("constant %s = %s;", table.t.declare(table.text), g.initializer(table.t, g.literal))
		g.visible = append(g.visible, table)
	}
	for range g.IntN(3) {
		g.function()
	}
	name := g.name("program")
	g.line("ulong %s(global const ulong *in, local uint *shared, uint id, uint lid, uint group) {", name)
	// PoCL's time grows with the square of the code around barriers, so few programs have them.
	barriers := g.seed%5 == 0
	g.surroundings = surroundings{hasBarriers: barriers, together: barriers}
	g.visible = append(g.visible,
		variable{text: "id", t: &dataType{number: uintType}, readOnly: true},
		variable{text: "in", t: &dataType{elem: &dataType{number: ulongType}, length: inputs}, readOnly: true})
	g.body(14, fmt.Sprintf("in[id %% %d]", inputs))
	return name
}

func (g *generator) function() {
	outer := g.visible
	f := function{name: g.name("f"), result: g.valueType()}
	var params []string
	for i := range 1 + g.IntN(3) {
		v := variable{text: fmt.Sprintf("a%d", i), t: g.valueType()}
		f.params = append(f.params, v.t)
		params = append(params, v.t.declare(v.text))
		g.visible = append(g.visible, v)
	}
	if g.oneIn(2) {
		f.pointer = g.valueType()
		params = append(params, f.pointer.declare("*p"))
		g.visible = append(g.visible, variable{text: "(*p)", t: f.pointer})
	}
	g.line("%s(%s) {", f.result.declare(f.name), strings.Join(params, ", "))
	g.surroundings = surroundings{result: f.result}
	g.body(5, "1")
	g.visible = outer
	g.functions = append(g.functions, f)
}

// body writes a function's statements. Each has a checksum h, into which its variables go as they end.
func (g *generator) body(statements int, checksum string) {
	g.indent++
	g.line("ulong h = %s;", checksum)
	g.visible = append(g.visible, variable{text: "h", t: &dataType{number: ulongType}, readOnly: true})
	g.statements = statements
	first := len(g.visible)
	g.declaration()
	for g.statements > 0 {
		g.statement()
	}
	g.sum(g.visible[first:])
	g.leave()
	g.indent--
	g.line("}")
}

func (g *generator) leave() {
	switch {
	case g.result == nil:
		g.line("return h;")
	case g.result.fields == nil:
		g.line("return %s ^ %s;", g.number(g.result.number, 1), g.converted("h", ulongType, g.result.number))
	default:
		g.line("return %s;", g.value(g.result))
	}
}

// sum adds variables to the checksum, part by part, since padding has no value.
func (g *generator) sum(variables []variable) {
	for _, v := range variables {
		if !v.readOnly {
			scalars := v.t.scalars(v.text)
			g.line("h = %sh * 31 + %s;", strings.Repeat("(", len(scalars)-1), strings.Join(scalars, ") * 31 + "))
		}
	}
}
