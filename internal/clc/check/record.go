package check

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// record is what the checker keeps of a struct or union, so that no question walks its fields again.
type record struct {
	paths    map[string][]*types.Field // to each member, through the anonymous records that hold it
	index    map[*types.Field]int
	depth    int
	fields   int // with those of the records in it
	hasConst bool
	// unpassable is the type of a field, at any depth, that bars the record from a kernel's parameters.
	unpassable *types.Type
}

func (c *checker) recordType(s *syntax.RecordType, alone bool) *types.Type {
	kind := types.Struct
	if s.Union {
		kind = types.Union
	}
	var t *types.Type
	if old := c.lookupTag(s.Tag, s.Defined || alone); old == nil {
		t = &types.Type{Kind: kind, Record: &types.Record{Tag: s.Tag}}
		c.declareTag(s, kind.String(), s.Tag, t)
	} else {
		if !c.tagMatches(s, kind.String(), s.Tag, old) {
			return invalidType
		}
		t = old.t
		if s.Defined && c.records[t.Record] != nil {
			c.redefinition(s, s.Tag, old.pos)
			return invalidType
		}
	}
	if s.Defined {
		return c.defineRecord(s, t)
	}
	return t
}

func (c *checker) defineRecord(s *syntax.RecordType, t *types.Type) *types.Type {
	info := &record{paths: map[string][]*types.Field{}, index: map[*types.Field]int{}}
	c.records[t.Record] = info
	own := c.attributes(s.Attributes)
	for _, member := range s.Members {
		switch m := member.(type) {
		case *syntax.StaticAssert:
			c.staticAssert(m)
		case *syntax.Declaration:
			c.fields(m, t, own.packed)
		}
	}
	t.Record.Lay(t.Kind, own.aligned, s.Pack)
	if t.Size() > types.MaxSize {
		return c.refuseType(s, "'%s' is too large", t)
	}
	return t
}

// fields adds what one declaration declares to the record t.
func (c *checker) fields(d *syntax.Declaration, t *types.Type, packed bool) {
	if d.Specs.Storage != 0 || d.Specs.Kernel || d.Specs.Inline {
		c.errorf(d, "a field cannot have a storage class or function specifier")
	}
	base := c.specifiers(d.Specs, false)
	shared := c.attributes(d.Specs.Attributes)
	if len(d.Declarators) == 0 {
		if inner, isRecord := d.Specs.Type.(*syntax.RecordType); isRecord && inner.Tag == "" {
			c.addField(d, t, &types.Field{Type: base, Packed: packed || shared.packed, Aligned: shared.aligned})
		} else {
			c.warnf(d, "declaration does not declare anything")
		}
	}
	for _, declarator := range d.Declarators {
		if declarator.BitWidth != nil {
			c.errorf(declarator, "bit-fields are not supported in OpenCL")
			continue
		}
		a := c.moreAttributes(shared, declarator.Attributes)
		field := c.derive(c.vectorized(base, a), declarator.Derived)
		c.addField(declarator, t, &types.Field{Name: declarator.Name, Type: field, Packed: packed || a.packed, Aligned: a.aligned})
	}
}

func (c *checker) addField(at positioned, t *types.Type, f *types.Field) {
	r, info := t.Record, c.records[t.Record]
	f.Type = c.fieldType(at, t, f)
	element := innermostElement(f.Type)
	inner := c.records[element.Record]
	if inner == nil {
		inner = new(record)
	}
	if info.fields+inner.fields >= MaxFields || c.depth(f.Type) >= MaxTypeDepth && element.IsRecord() {
		c.log.Fatalf(at.Pos(), "'%s' has more than %d fields or %d levels in all", t, MaxFields, MaxTypeDepth)
		return
	}
	if element.Kind != types.Pointer {
		info.depth = max(info.depth, 1+c.depth(f.Type))
	}
	info.fields += 1 + inner.fields
	info.hasConst = info.hasConst || inner.hasConst || element.Is(types.Const)
	info.unpassable = cmp.Or(info.unpassable, inner.unpassable)
	if info.unpassable == nil && (element.Kind == types.Pointer || c.hostCannotPass(element)) {
		info.unpassable = element
	}
	info.index[f] = len(r.Fields)
	r.Fields = append(r.Fields, f)

	paths := inner.paths
	if f.Name != "" {
		paths = map[string][]*types.Field{f.Name: nil}
	}
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		if info.paths[name] != nil {
			c.errorf(at, "duplicate member '%s'", name)
		}
		info.paths[name] = append([]*types.Field{f}, paths[name]...)
	}
}

// fieldType returns the type of f, if the record t can have it as its next field.
func (c *checker) fieldType(at positioned, t *types.Type, f *types.Field) *types.Type {
	fields := t.Record.Fields
	switch {
	case f.Type.Kind == types.Invalid:
	case len(fields) > 0 && isUnsized(fields[len(fields)-1].Type):
		c.errorf(at, "flexible array member '%s' is not at the end of struct", fields[len(fields)-1].Name)
	case isUnsized(f.Type) && (t.Kind == types.Union || len(fields) == 0):
		return c.refuseType(at, "flexible array member '%s' not allowed in a union or an otherwise empty struct", f.Name)
	case !f.Type.IsComplete() && !isUnsized(f.Type):
		return c.refuseType(at, "field has incomplete type '%s'", f.Type)
	case isOpaque(f.Type) || innermostElement(f.Type).Kind == types.Event:
		return c.refuseType(at, "the '%s' type cannot be used to declare a structure or union field", f.Type)
	case f.Type.Space != types.NoSpace:
		return c.refuseType(at, "field may not be qualified with an address space")
	}
	return f.Type
}

func isUnsized(t *types.Type) bool { return t.Kind == types.Array && t.Len == types.Unsized }

// fieldPath returns the way to a member of the record t, or nil after an error.
func (c *checker) fieldPath(at positioned, t *types.Type, name string) []*types.Field {
	if !t.IsComplete() {
		c.errorf(at, "incomplete definition of type '%s'", t.Unqualified())
		return nil
	}
	path := c.records[t.Record].paths[name]
	if path == nil {
		c.errorf(at, "no member named '%s' in '%s'", name, t.Unqualified())
	}
	return path
}

func (c *checker) enumType(s *syntax.EnumType, alone bool) *types.Type {
	old := c.lookupTag(s.Tag, s.Defined)
	switch {
	case old != nil && !c.tagMatches(s, "enum", s.Tag, old):
		return invalidType
	case old != nil && s.Defined:
		c.redefinition(s, s.Tag, old.pos)
	case old != nil:
		return old.t
	case alone && !s.Defined:
		return intType
	case !s.Defined:
		return c.refuseType(s, "use of 'enum %s' before its definition", s.Tag)
	}
	values := c.enumerators(s.Enumerators)
	t := &types.Type{Kind: enumKind(values, c.attributes(s.Attributes).packed), Enum: &types.Enum{Tag: s.Tag}}
	for _, v := range values {
		if !fits(v, types.Int) {
			v.T = types.Basic(t.Kind)
		}
	}
	c.declareTag(s, "enum", s.Tag, t)
	return t
}

// enumerators declares the constants of an enum. Each is an int if it fits one.
func (c *checker) enumerators(list []*syntax.Enumerator) []*typed.Const {
	values := make([]*typed.Const, len(list))
	previous := &typed.Const{ExprOf: typed.ExprOf{Info: typed.Info{T: intType}}, Bits: math.MaxUint64}
	for i, e := range list {
		v := constOf(e, longType, previous.Bits+1)
		if !isNegative(previous) {
			v.T = ulongType
		}
		if e.Value != nil {
			v = cmp.Or(c.integerConstant(e.Value, notIntegerConstant), v)
		}
		if fits(v, types.Int) {
			v.T = intType
		}
		c.declare(e, e.Name, &symbol{enumerator: v})
		values[i] = v
		previous = v
	}
	return values
}

// enumKind returns the first type that holds all values: an unsigned one if none is negative, and
// one smaller than int only if the enum is packed.
func enumKind(values []*typed.Const, packed bool) types.Kind {
	first := types.Int
	if packed {
		first = types.Char
	}
	for k := first; k <= types.Long; k += 2 {
		for _, candidate := range []types.Kind{k.Unsigned(), k} {
			if !slices.ContainsFunc(values, func(v *typed.Const) bool { return !fits(v, candidate) }) {
				return candidate
			}
		}
	}
	return types.Long
}
