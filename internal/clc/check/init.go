package check

import (
	"maps"
	"slices"

	"github.com/climage/climage/internal/clc/constant"
	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// slot is what an initializer says about an object or a part of one. A later designator replaces a
// slot, so the parts are laid out only at the end.
type slot struct {
	value typed.Expr      // of the whole object, or nil
	parts map[int64]*slot // by the index of the field or element; stored after value
}

// cursor is a position in an aggregate that a list is filling.
type cursor struct {
	t     *types.Type
	slot  *slot
	index int64
}

func wholeInit(value typed.Expr) *typed.Init { return &typed.Init{Parts: []typed.Part{{Value: value}}} }

// initializer checks the initializer of an object of type t. It returns t with the length that the
// initializer gives it, if it had none.
func (c *checker) initializer(t *types.Type, x syntax.Expr) (*types.Type, *typed.Init) {
	var s *slot
	if list, ok := x.(*syntax.InitList); ok {
		s = c.braces(t, list)
	} else if text := stringFor(t, x); text != nil {
		s = c.characters(t, text)
	} else if t.Kind == types.Array {
		return c.refuseType(x, "array initializer must be an initializer list or string literal"), &typed.Init{Zero: true}
	} else {
		s = &slot{value: c.assignable(c.value(x), t, initializing)}
	}
	if isUnsized(t) {
		var length int64
		for index := range s.parts {
			length = max(length, index+1)
		}
		t = c.sizedArray(x, t.Elem, uint64(length))
	}
	init := &typed.Init{Zero: s.value == nil || s.parts != nil}
	if t.Kind != types.Invalid {
		init.Parts = s.flatten(nil, t, 0)
	}
	return t, init
}

func (s *slot) flatten(parts []typed.Part, t *types.Type, offset int64) []typed.Part {
	if s.value != nil {
		parts = append(parts, typed.Part{Offset: offset, Value: s.value})
	}
	if s.parts == nil {
		return parts
	}
	for _, index := range slices.Sorted(maps.Keys(s.parts)) {
		inner, start := partOf(t, index)
		parts = s.parts[index].flatten(parts, inner, offset+start)
	}
	return parts
}

// partOf returns the type and the offset of an aggregate's element or field.
func partOf(t *types.Type, index int64) (*types.Type, int64) {
	if t.Kind == types.Array {
		return t.Elem, index * t.Elem.Size()
	}
	f := t.Record.Fields[index]
	return f.Type, f.Offset
}

func isAggregate(t *types.Type) bool { return t.Kind == types.Array || t.IsRecord() }

// stringFor returns x if it is a string and t an array of characters.
func stringFor(t *types.Type, x syntax.Expr) *syntax.StringLit {
	text, _ := unparen(x).(*syntax.StringLit)
	if t.Kind != types.Array || t.Elem.Kind.Unsigned() != types.UChar {
		return nil
	}
	return text
}

func (c *checker) characters(t *types.Type, text *syntax.StringLit) *slot {
	bytes := text.Value + "\x00"
	if !isUnsized(t) && int64(len(bytes)) > t.Len {
		if int64(len(text.Value)) > t.Len {
			c.warnf(text, "initializer-string for char array is too long")
		}
		bytes = bytes[:t.Len]
	}
	s := &slot{parts: map[int64]*slot{}}
	for i := 0; i < len(bytes) && c.spend(text); i++ {
		s.parts[int64(i)] = &slot{value: constOf(text, types.Basic(t.Elem.Kind), constant.Wrap(t.Elem.Kind, uint64(bytes[i])))}
	}
	return s
}

// spend counts one value of an initializer, and reports whether the check may go on.
func (c *checker) spend(at positioned) bool {
	c.initializers++
	return c.hasRoom(at, 0)
}

// hasRoom reports whether initializers may have that many more values.
func (c *checker) hasRoom(at positioned, more int64) bool {
	if int64(c.initializers)+more > MaxInitializers {
		c.log.Fatalf(at.Pos(), "initializers have more than %d values in all", MaxInitializers)
	}
	return !c.log.Stopped()
}

// braces checks a list that initializes a whole object of type t.
func (c *checker) braces(t *types.Type, list *syntax.InitList) *slot {
	if len(list.Items) == 0 || t.Kind == types.Invalid {
		return new(slot)
	}
	if isAggregate(t) {
		first := list.Items[0]
		if text := stringFor(t, first.Value); text != nil && len(first.Designators) == 0 {
			c.excess(t, list.Items[1:])
			return c.characters(t, text)
		}
		return c.aggregate(t, list.Items)
	}
	for _, item := range list.Items {
		if len(item.Designators) > 0 {
			c.errorf(item.Designators[0], "designator in initializer for non-aggregate type '%s'", t.Unqualified())
			return &slot{value: invalid(list)}
		}
	}
	if t.Kind == types.Vector {
		elements := make([]syntax.Expr, len(list.Items))
		for i, item := range list.Items {
			elements[i] = item.Value
		}
		return &slot{value: c.compose(list, t.Unqualified(), elements)}
	}
	c.excess(t, list.Items[1:])
	if inner, ok := list.Items[0].Value.(*syntax.InitList); ok {
		return c.braces(t, inner)
	}
	return &slot{value: c.assignable(c.value(list.Items[0].Value), t, initializing)}
}

// excess reports the items that have nothing left to initialize.
func (c *checker) excess(t *types.Type, items []syntax.InitItem) {
	what := "scalar"
	if isAggregate(t) {
		what = t.Kind.String()
	}
	if len(items) > 0 {
		c.warnf(items[0].Value, "excess elements in %s initializer", what)
	}
}

// aggregate follows C99 6.7.8. The stack leads from the object of the braces to the part that is next.
func (c *checker) aggregate(t *types.Type, items []syntax.InitItem) *slot {
	root := new(slot)
	stack := []cursor{{t: t, slot: root}}
	for i, item := range items {
		var ranges []repetition
		if len(item.Designators) > 0 {
			stack, ranges = c.designate(stack[:1], item.Designators)
		}
		if stack == nil || !c.spend(item.Value) {
			break
		}
		if stack[0].exhausted() {
			c.excess(t, items[i:])
			break
		}
		stack = c.fill(stack, item.Value)
		if stack == nil {
			break
		}
		for _, r := range slices.Backward(ranges) {
			c.repeat(item.Value, &stack[r.level], r.last)
		}
		stack = advance(stack)
	}
	return root
}

func (k *cursor) exhausted() bool {
	if k.t.Kind == types.Array {
		return !isUnsized(k.t) && k.index >= k.t.Len
	}
	return k.index >= int64(len(k.t.Record.Fields))
}

// set replaces the current part. A union holds only the member that was set last.
func (k *cursor) set(s *slot) {
	if k.t.Kind == types.Union {
		*k.slot = slot{}
	}
	if k.slot.parts == nil {
		k.slot.parts = map[int64]*slot{}
	}
	k.slot.parts[k.index] = s
}

// enter returns a cursor at the start of the current part, and keeps what that has been given.
func (k *cursor) enter() cursor {
	if k.slot.parts[k.index] == nil {
		k.set(new(slot))
	}
	t, _ := partOf(k.t, k.index)
	return cursor{t: t, slot: k.slot.parts[k.index]}
}

// advance steps to the next part, leaving the aggregates that are full.
func advance(stack []cursor) []cursor {
	for {
		top := &stack[len(stack)-1]
		top.index++
		if top.t.Kind == types.Union {
			top.index = int64(len(top.t.Record.Fields))
		}
		if !top.exhausted() || len(stack) == 1 {
			return stack
		}
		stack = stack[:len(stack)-1]
	}
}

// fill gives x to the current part or, where braces are left out, to the first part of that which
// x suits. It returns the stack that leads there, or nil after an error.
func (c *checker) fill(stack []cursor, x syntax.Expr) []cursor {
	list, isList := x.(*syntax.InitList)
	var value typed.Expr
	for {
		top := &stack[len(stack)-1]
		t, _ := partOf(top.t, top.index)
		switch text := stringFor(t, x); {
		case isUnsized(t):
			c.errorf(x, "initialization of flexible array member is not allowed")
			return nil
		case isList:
			c.override(top, c.braces(t, list), x)
			return stack
		case text != nil:
			c.override(top, c.characters(t, text), x)
			return stack
		}
		// A string may yet meet an array of characters further in.
		if _, isString := unparen(x).(*syntax.StringLit); value == nil && (!isString || !isAggregate(t)) {
			value = c.value(x)
		}
		if value != nil && (!isAggregate(t) || types.Same(value.Type(), t) || anyInvalid(value)) {
			top.set(&slot{value: c.assignable(value, t, initializing)})
			return stack
		}
		inner := top.enter()
		if inner.exhausted() {
			c.errorf(x, "initializer for aggregate with no elements requires explicit braces")
			return nil
		}
		stack = append(stack, inner)
	}
}

// override sets the current part to s, whose gaps are zero even if an earlier item gave a value to
// a whole struct around it.
func (c *checker) override(k *cursor, s *slot, at positioned) {
	if s.value == nil && k.slot.value != nil {
		c.errorf(at, "braces cannot override a part of an object that has been initialized as a whole")
	}
	k.set(s)
}

// repetition is GNU's [first ... last] at one level of the stack.
type repetition struct {
	level int
	last  int64
}

// designate leads the stack to the part that the designators name. It returns nil after an error.
func (c *checker) designate(stack []cursor, designators []syntax.Designator) ([]cursor, []repetition) {
	var ranges []repetition
	for i, d := range designators {
		if i > 0 {
			stack = append(stack, stack[len(stack)-1].enter())
		}
		t := stack[len(stack)-1].t
		switch {
		case t.Kind == types.Invalid:
			return nil, nil
		case d.Field != "" && !t.IsRecord():
			c.errorf(d, "field designator cannot initialize a non-struct, non-union type '%s'", t.Unqualified())
			return nil, nil
		case d.Field == "" && (t.Kind != types.Array || isUnsized(t) && i > 0):
			c.errorf(d, "array designator cannot initialize non-array type '%s'", t.Unqualified())
			return nil, nil
		case d.Field != "":
			path := c.fieldPath(d, t, d.Field)
			if path == nil {
				return nil, nil
			}
			for j, f := range path {
				if j > 0 {
					stack = append(stack, stack[len(stack)-1].enter())
				}
				top := &stack[len(stack)-1]
				top.index = int64(c.records[top.t.Record].index[f])
			}
		default:
			first, last, ok := c.designatedRange(t, d)
			if !ok {
				return nil, nil
			}
			stack[len(stack)-1].index = first
			if last > first {
				ranges = append(ranges, repetition{len(stack) - 1, last})
			}
		}
	}
	return stack, ranges
}

func (c *checker) designatedRange(t *types.Type, d syntax.Designator) (first, last int64, ok bool) {
	index := func(x syntax.Expr) (int64, bool) {
		n := c.integerConstant(x, notIntegerConstant)
		switch {
		case n == nil:
		case isNegative(n):
			c.errorf(x, "array designator value '%d' is negative", int64(n.Bits))
		case n.Bits >= maxLength(t.Elem):
			c.errorf(x, "array is too large (%d elements)", n.Bits)
		case !isUnsized(t) && int64(n.Bits) >= t.Len:
			c.errorf(x, "array designator index (%d) exceeds array bounds (%d)", n.Bits, t.Len)
		default:
			return int64(n.Bits), true
		}
		return 0, false
	}
	first, ok = index(d.Index)
	if !ok || d.Last == nil {
		return first, first, ok
	}
	last, ok = index(d.Last)
	if ok && last < first {
		c.errorf(d, "array designator range [%d, %d] is empty", first, last)
	}
	return first, last, ok && last >= first
}

// repeat copies the current element to those after it, up to last, and leaves k there.
func (c *checker) repeat(at positioned, k *cursor, last int64) {
	model := k.slot.parts[k.index]
	errors := c.log.Errors()
	for k.index < last && c.log.Errors() == errors && c.hasRoom(at, last-k.index) {
		k.index++
		k.set(c.duplicate(at, model))
	}
}

func (c *checker) duplicate(at positioned, s *slot) *slot {
	twin := new(slot)
	if !c.spend(at) {
		return twin
	}
	if s.value != nil && !anyInvalid(s.value) {
		if v, ok := c.values.Eval(s.value); ok {
			twin.value = v.Expr(s.value.Pos(), s.value.Type())
		}
		if twin.value == nil {
			c.errorf(at, "the value of an array range designator must be an arithmetic constant")
		}
	}
	if s.parts != nil {
		twin.parts = make(map[int64]*slot, len(s.parts))
	}
	for index, part := range s.parts {
		twin.parts[index] = c.duplicate(at, part)
	}
	return twin
}
