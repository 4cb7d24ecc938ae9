package compiler

import (
	"slices"

	"github.com/climage/climage/internal/clc/ir"
)

// The optimizer unrolls a loop whose turns it can count, if their number times its nodes is small.
// It measures a loop in its own way, so the limit is only known to lie in a range.
const (
	leastUnrolling  = 200
	likelyUnrolling = 750
	mostUnrolling   = 20000
	// mostAsked is the most that is unrolled here where a pragma asks.
	mostAsked = 50000
	// mostWork is the number of instructions to visit, after which no more loops are unrolled.
	mostWork = 1 << 20
)

// A builder walks a kernel's instructions, and makes its graph.
type builder struct {
	*graph
	ir.Options
	unrolling int
	inMemory  map[int]bool

	// values has the node of each value of the source.
	values []*node
	// block is nil where nothing arrives.
	block *block
	loop  *loop
	in    *ir.Instr
	list  []*step
	exits []exit

	known map[expression]*node
	// writes lists the slots that were set, in order.
	writes []slot
	// changed has the slots that each loop of the source was seen to set, and tooLong the loops that
	// do not end within the limit.
	changed map[*ir.Instr]map[slot]bool
	tooLong map[*ir.Instr]bool
	// turning is the innermost loop that is being unrolled, and counted has what each one's latest turn showed.
	turning *ir.Instr
	counted map[*ir.Instr]counting
	// sizes has the bytes of the element at each place in a private object.
	sizes map[slot]int
	// size counts the nodes that take an instruction, and work the instructions visited.
	size, work int
}

// counting says how much of a loop's test has a known outcome.
type counting uint8

const (
	uncounted counting = iota
	// byPart is as in "i < 40 && sum < 1", or a test with another way out beside it.
	byPart
	byTest
)

// An exit is a way out of a Block or a Loop.
type exit struct {
	region *ir.Instr
	from   *block
}

func build(k *ir.Kernel, unrolling int, inMemory map[int]bool) *graph {
	b := &builder{
		graph: &graph{kernel: k, unsure: map[*ir.Instr]string{}}, Options: k.Options, unrolling: unrolling, inMemory: inMemory,
		values: make([]*node, k.Values), known: map[expression]*node{}, sizes: map[slot]int{},
		changed: map[*ir.Instr]map[slot]bool{}, tooLong: map[*ir.Instr]bool{}, counted: map[*ir.Instr]counting{},
	}
	b.block = b.newBlock()
	b.steps = b.nested(func() { b.walk(k.Body) })
	return b.graph
}

func (b *builder) newBlock(preds ...*block) *block {
	next := &block{id: b.blocks, preds: preds, loop: b.loop, defs: map[slot]*node{}}
	b.blocks++
	if len(preds) == 0 {
		return next
	}
	next.dominator = preds[0]
	for _, pred := range preds[1:] {
		next.dominator = commonDominator(next.dominator, pred)
	}
	next.depth, next.guard = next.dominator.depth+1, next.dominator.guard
	return next
}

// join goes on where some ways meet. A nil block is no way.
func (b *builder) join(ways ...*block) {
	ways = slices.DeleteFunc(ways, func(way *block) bool { return way == nil })
	switch {
	case len(ways) == 0:
		b.block = nil
	case len(ways) == 1 && ways[0].loop == b.loop:
		b.block = ways[0]
	default:
		b.block = b.newBlock(ways...)
	}
}

// nested returns the steps that walk makes, as a list of their own.
func (b *builder) nested(walk func()) []*step {
	outer := b.list
	b.list = nil
	walk()
	inner := b.list
	b.list = outer
	return inner
}

func (b *builder) walk(list []*ir.Instr) {
	for _, in := range list {
		if b.block == nil {
			return
		}
		b.in = in
		b.work++
		switch in.Op {
		case ir.If:
			b.branch(in)
		case ir.Block:
			guard := b.enter(in)
			b.leave(&step{in: in, body: b.nested(func() { b.walk(in.Body) })}, guard)
		case ir.Loop:
			guard := b.enter(in)
			b.leave(b.repeat(in), guard)
		case ir.Break:
			b.list = append(b.list, &step{in: in})
			b.exits = append(b.exits, exit{in.Target, b.block})
			b.block = nil
		default:
			b.instr(in)
		}
	}
}

func (b *builder) branch(in *ir.Instr) {
	condition, lists := b.values[in.Args[0].ID], [2][]*ir.Instr{in.Body, in.Else}
	if condition.isConstant() && !b.Unoptimized {
		b.count(in)
		b.walk(lists[1-condition.imm])
		return
	}
	head, guard := b.block, b.add(operation{op: ir.If}, condition)
	var arms [2][]*step
	var ends [2]*block
	for i, list := range lists {
		b.block = b.newBlock(head)
		b.block.guard = guard
		arms[i] = b.nested(func() { b.walk(list) })
		ends[i] = b.block
	}
	b.list = append(b.list, &step{in: in, body: arms[0], other: arms[1]})
	b.join(ends[:]...)
}

// count notes that a branch has a known outcome, if it may be a loop's test or a part of that.
func (b *builder) count(branch *ir.Instr) {
	isTest := len(branch.Body) == 1 && branch.Body[0].Op == ir.Break
	switch {
	case isTest:
		b.counted[branch.Body[0].Target] = byTest
	case branch.Args[0].Def.Op != ir.Const && b.turning != nil && slices.Contains(b.turning.Body, branch):
		b.counted[b.turning] = max(b.counted[b.turning], byPart)
	}
}

// turn walks some of a loop's body, and says how its turns are counted.
func (b *builder) turn(in *ir.Instr, body []*ir.Instr) ([]*step, counting) {
	outer := b.turning
	b.turning, b.counted[in] = in, uncounted
	steps := b.nested(func() { b.walk(body) })
	b.turning = outer
	return steps, b.counted[in]
}

// goOn starts a block that is one basic block with the current one.
func (b *builder) goOn(guard *node) {
	b.block = b.newBlock(b.block)
	b.block.continues, b.block.guard = true, guard
}

// enter starts a Block or a Loop, and returns its guard. That uses its breaks, which so matter only if its body does.
func (b *builder) enter(region *ir.Instr) *node {
	b.goOn(b.newNode(b.block, operation{op: region.Op}))
	return b.block.guard
}

// leave adds the step of a Block or a Loop, and goes on after it.
func (b *builder) leave(region *step, guard *node) {
	b.list = append(b.list, region)
	var ways []*block
	b.exits = slices.DeleteFunc(b.exits, func(e exit) bool {
		if e.region == region.in {
			ways = append(ways, e.from)
			guard.args = append(guard.args, b.newNode(e.from, operation{op: ir.Break}))
		}
		return e.region == region.in
	})
	b.join(append(ways, b.block)...)
	if b.block != nil {
		b.goOn(guard.block.guard)
	}
}

// checkpoint returns a function that takes back all that is walked from now on. That must start in a new block.
func (b *builder) checkpoint() (undo func()) {
	start, exits, roots, size, largest := b.block, len(b.exits), len(b.roots), b.size, b.largestUnrolled
	return func() {
		b.block, b.exits, b.roots, b.size, b.largestUnrolled = start, b.exits[:exits], b.roots[:roots], size, largest
	}
}

func (b *builder) repeat(in *ir.Instr) *step {
	undo, before := b.checkpoint(), b.size
	if !b.Unoptimized && !b.tooLong[in] && b.isCounted(in) {
		b.rolled(in)
		size := max(b.size-before, 1)
		undo()
		if region := b.unrolled(in, size); region != nil {
			return region
		}
		undo()
	}
	return b.rolled(in)
}

// isCounted reports whether the first test of a loop has a known outcome, or follows its body.
func (b *builder) isCounted(in *ir.Instr) bool {
	test := slices.IndexFunc(in.Body, func(inner *ir.Instr) bool { return !inner.Op.Pure() && inner.Var == nil })
	if test < 0 || in.Body[test].Op != ir.If {
		return true
	}
	defer b.checkpoint()()
	b.block = b.newBlock(b.block)
	_, counted := b.turn(in, in.Body[:test+1])
	return counted != uncounted
}

// unrolled walks all turns of a loop of some size. It returns nil if those are too many or not known.
func (b *builder) unrolled(in *ir.Instr, size int) *step {
	b.goOn(b.block.guard)
	region := &step{in: in, unrolled: true}
	limit, asked := b.unrolling, in.Imm > 0
	if asked {
		limit = int(min(in.Imm*uint64(size), mostAsked))
	}
	for turns := 0; turns*size <= limit && b.work < mostWork; turns++ {
		exits := len(b.exits)
		steps, counted := b.turn(in, in.Body)
		if len(b.exits) > exits {
			counted = min(counted, byPart)
		}
		region.body = append(region.body, steps...)
		switch {
		case b.block == nil && asked:
			return region
		case b.block == nil:
			b.largestUnrolled = max(b.largestUnrolled, turns*size)
			return region
		case counted == uncounted || counted == byPart && b.unrolling == leastUnrolling:
			return nil
		case counted == byPart:
			// Only the assembler unrolls such a loop.
			b.largestUnrolled = max(b.largestUnrolled, leastUnrolling+1)
		}
	}
	b.tooLong[in], b.refused = true, b.refused || !asked
	if limit == mostAsked || b.work >= mostWork {
		b.unsure[in] = doubtOfSize
	}
	return nil
}

// rolled walks a loop's body, again if that sets something which it took for unchanged.
func (b *builder) rolled(in *ir.Instr) *step {
	if b.changed[in] == nil {
		b.changed[in] = map[slot]bool{}
	}
	for undo := b.checkpoint(); ; undo() {
		l := &loop{outer: b.loop, preheader: b.newBlock(b.block), changed: b.changed[in], assumed: map[slot]bool{}}
		b.loop = l
		l.header = b.newBlock(l.preheader)
		b.block = l.header
		writes := len(b.writes)
		body := b.nested(func() { b.walk(in.Body) })
		b.loop = l.outer

		sound := true
		for _, s := range b.writes[writes:] {
			l.changed[s] = true
			sound = sound && !l.assumed[s]
		}
		if sound {
			b.close(l)
			return &step{in: in, body: body}
		}
	}
}

// close leads the end of a loop's body back to its start.
func (b *builder) close(l *loop) {
	if b.block != nil {
		l.header.preds = append(l.header.preds, b.block)
	}
	l.closed = true
	for _, open := range l.open {
		b.fill(open)
	}
	b.block = nil
}
