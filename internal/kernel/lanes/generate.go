package lanes

import (
	"fmt"
	"math"

	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/kernel/scalar"
	"github.com/climage/climage/internal/simd/column"
)

// A generator turns a legal kernel into steps.
//
// It gathers pure instructions until some other step is due. The uniform ones then run first, and
// the rest as one program of package column.
type generator struct {
	*storage
	*variance
	kernel   *Kernel
	program  *program
	checks   *instrumenter
	position int

	steps    steps
	uniforms []uniformOp
	columns  []column.Instr
	// activeWords has the active lanes as a column of truths, if columns has made that.
	activeWords column.Operand
	unpacked    bool

	// invariant holds the places of what is the same for a whole launch.
	invariant map[column.Operand]bool
	// exits has the lanes that have left each Block and Loop, and unwritten the Vars with no Set so far.
	exits     map[*ir.Instr]column.Operand
	unwritten map[*ir.Var]bool
	// loops counts the loops that are open, and loopsAround those that were at the start of an instruction.
	loops       int
	loopsAround map[*ir.Instr]int
}

func generate(code *ir.Kernel, k *Kernel, v variant, checks *instrumenter) *program {
	g := &generator{
		variance: varianceOf(code), kernel: k, checks: checks,
		program:   &program{site: code.Site, constants: map[uint64]column.Operand{}},
		invariant: map[column.Operand]bool{}, exits: map[*ir.Instr]column.Operand{},
		unwritten: map[*ir.Var]bool{}, loopsAround: map[*ir.Instr]int{},
	}
	g.storage = newStorage(code, g.variance, v.lanes)
	g.program.active, g.activeWords = g.reserve(column.Bits), g.reserve(column.Words)
	g.program.body = g.list(code.Body)
	g.program.size = g.size
	if g.full {
		g.program.err = clerr.Errorf(clerr.OutOfResources, "the values that %d work-items hold at one time take more than %d MiB", v.lanes, mostArena>>20)
	}
	return g.program
}

func (g *generator) list(list []*ir.Instr) steps {
	outer := g.steps
	g.steps = nil
	for i, in := range list {
		g.position++
		switch {
		case in.Op == ir.If || in.Op == ir.Block || in.Op == ir.Loop:
			g.structure(in, list[i+1:])
		case in.Op == ir.Break:
			g.leave(in)
		case in.Op == ir.Set:
			g.set(in)
		case in.Op.Pure():
			g.pure(in)
		case in.Op != ir.Get:
			g.effect(in)
		}
		g.expire(g.position)
	}
	g.flush()
	inner := g.steps
	g.steps = outer
	return inner
}

// add appends a step.
func (g *generator) add(s step) {
	g.flush()
	g.steps = append(g.steps, s)
}

// flush makes steps of the pure instructions so far.
func (g *generator) flush() {
	if len(g.uniforms) > 0 {
		g.steps = append(g.steps, uniformStep(g.uniforms))
	}
	if len(g.columns) > 0 {
		p := g.kernel.unit.Assemble(g.columns, g.lanes)
		g.steps = append(g.steps, func(m *machine) bool {
			for start, end := range m.active.runs {
				p.Run(m.arena, start, end)
			}
			return true
		})
	}
	g.uniforms, g.columns, g.unpacked = nil, nil, false
}

func (g *generator) emit(op column.Op, dst column.Operand, args ...column.Operand) {
	in := column.Instr{Op: op, Dst: dst}
	copy(in.Args[:], args)
	g.columns = append(g.columns, in)
}

func (g *generator) copy(dst, src column.Operand) {
	op := column.Copy
	if dst.Kind == column.Longs {
		op = column.Copy64
	}
	g.emit(op, dst, src)
}

func (g *generator) operand(v *ir.Value) column.Operand { return g.lives[v.ID].home.Operand }

func (g *generator) operands(values []*ir.Value) []column.Operand {
	all := make([]column.Operand, len(values))
	for i, v := range values {
		all[i] = g.operand(v)
	}
	return all
}

// result returns the place of a value that is being defined.
func (g *generator) result(v *ir.Value) column.Operand {
	return g.settle(g.lives[v.ID].home, kindOf(v.Type, g.varies(v)))
}

// asColumns returns the places of values, and spreads each uniform one over a column first.
func (g *generator) asColumns(values []*ir.Value) []column.Operand {
	all := g.operands(values)
	for i, o := range all {
		if o.Kind == column.Uniform {
			all[i] = g.take(kindOf(values[i].Type, true), g.position)
			g.copy(all[i], o)
		}
	}
	return all
}

func (g *generator) constant(bits uint64) column.Operand {
	o, known := g.program.constants[bits]
	if !known {
		o = g.reserve(column.Uniform)
		g.program.constants[bits], g.invariant[o] = o, true
	}
	return o
}

// truth returns a Bool as package column holds it.
func truth(bit uint64) uint64 { return bit & 1 * math.MaxUint32 }

func (g *generator) pure(in *ir.Instr) {
	value := in.Results[0]
	switch {
	case in.Op == ir.Const && value.Type == ir.Bool:
		g.lives[value.ID].home.Operand = g.constant(truth(in.Imm))
	case in.Op == ir.Const:
		g.lives[value.ID].home.Operand = g.constant(in.Imm)
	case idBit(in.Op, int(in.Imm)) != 0:
		g.id(in)
	case !g.varies(value):
		g.uniform(in)
	case columnOp(in) != 0:
		// The result may take the place of an argument.
		g.expire(g.position)
		g.emit(columnOp(in), g.result(value), g.operands(in.Args)...)
		g.columns[len(g.columns)-1].Temporary = g.lives[value.ID].uses == 1
	case g.kernel.routines.Find(in) != nil:
		g.routine(in)
	default:
		g.byLane(in)
	}
}

// function returns the definition of one result of an instruction.
func (g *generator) function(in *ir.Instr, result int) scalar.Func {
	f := g.kernel.routines.Of(in, result)
	switch {
	case f == nil:
		g.program.err = fmt.Errorf("%v: the device has no %v %s", in.Site, in.Op, in.Name)
	case in.Results[result].Type == ir.Bool:
		return func(x, y, z uint64) uint64 { return truth(f(x, y, z)) }
	}
	return f
}

// A uniformOp has the indices of its operands in the arena.
type uniformOp struct {
	f    scalar.Func
	dst  int32
	args [3]int32
}

func uniformStep(ops []uniformOp) step {
	return func(m *machine) bool {
		a := m.arena
		for i := range ops {
			op := &ops[i]
			a[op.dst] = op.f(a[op.args[0]], a[op.args[1]], a[op.args[2]])
		}
		return true
	}
}

func (g *generator) uniform(in *ir.Instr) {
	invariant := true
	var args [3]int32
	for i, arg := range g.operands(in.Args[:min(len(in.Args), len(args))]) {
		args[i], invariant = arg.Index, invariant && g.invariant[arg]
	}
	for i, value := range in.Results {
		dst := g.result(value)
		g.invariant[dst] = invariant
		switch {
		case len(in.Args) == 0:
			g.program.prologue = append(g.program.prologue, func(m *machine) bool {
				m.arena[dst.Index] = m.fixed(in)
				return true
			})
		case invariant:
			g.program.prologue = append(g.program.prologue, uniformStep([]uniformOp{{g.function(in, i), dst.Index, args}}))
		default:
			g.uniforms = append(g.uniforms, uniformOp{g.function(in, i), dst.Index, args})
		}
	}
}

func (g *generator) id(in *ir.Instr) {
	var parts *id
	for _, known := range g.program.ids {
		if known.op == in.Op && known.dimension == int(in.Imm) {
			parts = known
		}
	}
	if parts == nil {
		parts = &id{op: in.Op, dimension: int(in.Imm), block: g.reserve(column.Uniform)}
		g.program.ids = append(g.program.ids, parts)
	}
	if !g.varies(in.Results[0]) {
		g.lives[in.Results[0].ID].home.Operand = parts.block
		return
	}
	if parts.lane.Kind == 0 {
		parts.lane = g.reserve(column.Words)
	}
	dst := g.result(in.Results[0])
	if dst.Kind == column.Words {
		g.emit(column.Add, dst, parts.lane, parts.block)
		return
	}
	g.emit(column.ExtendU, dst, parts.lane)
	g.emit(column.Add64, dst, dst, parts.block)
}

// routine calls the math library, for each run of strips that have active lanes.
func (g *generator) routine(in *ir.Instr) {
	routine, args := g.kernel.routines.Find(in), g.asColumns(in.Args)
	var results []column.Operand
	for _, value := range in.Results {
		results = append(results, g.result(value))
	}
	g.add(func(m *machine) bool {
		for start, end := range m.active.runs {
			m.call.N = end - start
			for i, o := range args {
				m.call.Args[i] = m.part(o, start, end)
			}
			for i, o := range results {
				m.call.Results[i] = m.part(o, start, end)
			}
			routine.Run(&m.call)
		}
		return true
	})
}

// byLane computes one of the rare operations that have no form for columns.
func (g *generator) byLane(in *ir.Instr) {
	f, dst := g.function(in, 0), g.result(in.Results[0])
	var args [3]column.Operand
	copy(args[:], g.operands(in.Args))
	g.add(func(m *machine) bool {
		for lane := range m.active.lanes {
			m.set(dst, lane, f(m.at(args[0], lane), m.at(args[1], lane), m.at(args[2], lane)))
		}
		return true
	})
}
