package check

import (
	"cmp"

	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/token"
	"github.com/climage/climage/internal/clc/types"
)

// specifiers returns the type that a declaration starts with. alone is set if no declarator follows.
func (c *checker) specifiers(s *syntax.Specifiers, alone bool) *types.Type {
	return c.specified(s, c.typeSpec(s.Type, alone))
}

// specified applies the qualifiers among the specifiers to t.
func (c *checker) specified(s *syntax.Specifiers, t *types.Type) *types.Type {
	t = c.qualify(t, s.Qualifiers)
	if t.Kind != types.Image {
		return t
	}
	if t.Access == types.NoAccess {
		t = withAccess(t, types.ReadOnly)
	}
	const writes3D = "cl_khr_3d_image_writes"
	switch {
	case t.Access == types.ReadWrite && !c.has(readWriteImages):
		return c.refuseType(s, "access qualifier 'read_write' can not be used for '%s' prior to OpenCL C version 2.0 "+
			"or in version 3.0 and without %s feature", t.Shape, readWriteImages)
	case t.Access != types.ReadOnly && t.Shape == types.Image3D:
		return c.requiring(s, t, c.Supported[writes3D] || c.has("__opencl_c_3d_image_writes"), writes3D)
	}
	return t
}

func withAccess(t *types.Type, a types.Access) *types.Type {
	u := *t
	u.Access = a
	return &u
}

var basicKinds = map[token.Kind]types.Kind{
	token.Void: types.Void, token.Bool: types.Bool, token.Char: types.Char, token.Short: types.Short, token.Int: types.Int,
	token.Long: types.Long, token.Half: types.Half, token.Float: types.Float, token.Double: types.Double,
}

func (c *checker) typeSpec(spec syntax.TypeSpec, alone bool) *types.Type {
	switch s := spec.(type) {
	case *syntax.BasicType:
		return c.basicType(s)
	case *syntax.NamedType:
		if sym := c.scope.lookup(s.Name); sym != nil && sym.typedef != nil {
			return sym.typedef
		}
		return c.predeclaredType(s, s.Name)
	case *syntax.RecordType:
		return c.recordType(s, alone)
	case *syntax.EnumType:
		return c.enumType(s, alone)
	case *syntax.TypeofType:
		if s.Type != nil {
			return c.typeName(s.Type)
		}
		t := c.typeOf(s.X)
		if t.Space == types.Private {
			return t.With(types.NoSpace, t.Qualifiers)
		}
		return t
	}
	return c.refuseType(spec, "'__auto_type' is allowed only for a variable with an initializer")
}

func (c *checker) basicType(s *syntax.BasicType) *types.Type {
	k := basicKinds[s.Kind]
	if s.Long {
		c.reserved(s, k)
	}
	if k == types.Double {
		return c.requiring(s, types.Basic(k), c.Supported[fp64], fp64)
	}
	if s.Unsigned {
		k = k.Unsigned()
	}
	return types.Basic(k)
}

// reserved warns of long long or long double.
func (c *checker) reserved(at positioned, k types.Kind) {
	c.warnf(at, "the type 'long %s' is reserved in OpenCL C; it is '%[1]s' here", k)
}

var (
	qualifierKeywords = map[token.Kind]types.Qualifiers{
		token.Const: types.Const, token.Volatile: types.Volatile, token.Restrict: types.Restrict,
	}
	spaceKeywords = map[token.Kind]types.Space{
		token.Private: types.Private, token.Global: types.Global, token.Constant: types.Constant,
		token.Local: types.Local, token.Generic: types.Generic,
	}
	accessKeywords = map[token.Kind]types.Access{
		token.ReadOnly: types.ReadOnly, token.WriteOnly: types.WriteOnly, token.ReadWrite: types.ReadWrite,
	}
)

func (c *checker) qualify(t *types.Type, keywords []syntax.Keyword) *types.Type {
	for _, k := range keywords {
		space, access := spaceKeywords[k.Kind], accessKeywords[k.Kind]
		switch {
		case t.Kind == types.Invalid:
		case access != types.NoAccess && t.Kind != types.Image:
			return c.refuseType(k, "access qualifier can only be used for pipe and image type")
		case access != types.NoAccess && t.Access != types.NoAccess && t.Access != access:
			return c.refuseType(k, "multiple access qualifiers")
		case access != types.NoAccess:
			t = withAccess(t, access)
		case space == types.Generic && !c.has(genericSpace):
			return c.refuseType(k, "OpenCL C version %s does not support the '__generic' type qualifier", c.versionName())
		case space != types.NoSpace && t.Space != types.NoSpace && t.Space != space:
			return c.refuseType(k, "multiple address spaces specified for type")
		case k.Kind == token.Restrict && innermostElement(t).Kind != types.Pointer:
			return c.refuseType(k, "restrict requires a pointer or reference ('%s' is invalid)", t)
		default:
			t = t.With(cmp.Or(space, t.Space), t.Qualifiers|qualifierKeywords[k.Kind])
		}
	}
	return t
}

// innermostElement returns what an array of any number of dimensions is made of, or else t.
func innermostElement(t *types.Type) *types.Type {
	for t.Kind == types.Array {
		t = t.Elem
	}
	return t
}

// isOpaque reports whether t is an image or a sampler, which no memory can hold.
func isOpaque(t *types.Type) bool { return t.Kind == types.Image || t.Kind == types.Sampler }

// derive applies the pointers and arrays of a declarator to t.
func (c *checker) derive(t *types.Type, derived []syntax.Derivation) *types.Type {
	for _, d := range derived {
		if t.Kind == types.Invalid {
			break
		}
		if c.depth(t) >= MaxTypeDepth {
			return c.refuseType(d, "type is nested more than %d levels deep", MaxTypeDepth)
		}
		switch d := d.(type) {
		case *syntax.Pointer:
			t = c.qualify(c.pointerTo(d, t), d.Qualifiers)
		case *syntax.Array:
			if len(d.Qualifiers) > 0 {
				return c.refuseType(d, "type qualifier used in array declarator outside of function prototype")
			}
			t = c.arrayOf(d, t)
		case *syntax.Function:
			return c.refuseType(d, "pointers to functions are not allowed")
		}
	}
	return t
}

// depth returns how many pointers, arrays and records lie within one another in t.
func (c *checker) depth(t *types.Type) int {
	n := 0
	for ; t.Kind == types.Pointer || t.Kind == types.Array; t = t.Elem {
		n++
	}
	if r := c.records[t.Record]; r != nil {
		n += r.depth
	}
	return n
}

// defaultPointee is what a pointer points into if its type does not say.
func (c *checker) defaultPointee() types.Space {
	if c.has(genericSpace) {
		return types.Generic
	}
	return types.Private
}

func (c *checker) pointerTo(at positioned, elem *types.Type) *types.Type {
	if isOpaque(elem) {
		return c.refuseType(at, "pointer to type '%s' is invalid in OpenCL", elem)
	}
	return types.PointerTo(elem.With(cmp.Or(elem.Space, c.defaultPointee()), elem.Qualifiers))
}

func (c *checker) arrayOf(d *syntax.Array, elem *types.Type) *types.Type {
	switch {
	case isOpaque(elem):
		return c.refuseType(d, "array of '%s' type is invalid in OpenCL", elem)
	case !elem.IsComplete():
		return c.refuseType(d, "array has incomplete element type '%s'", elem)
	case d.Len == nil:
		return types.ArrayOf(elem, types.Unsized)
	}
	n := c.value(d.Len)
	if !anyInvalid(n) && !n.Type().Kind.IsInteger() {
		return c.refuseType(n, "size of array has non-integer type '%s'", n.Type())
	}
	length := c.constantOf(n, "variable length arrays are not supported in OpenCL")
	switch {
	case length == nil:
		return invalidType
	case isNegative(length):
		return c.refuseType(n, "array size is negative")
	}
	return c.sizedArray(n, elem, length.Bits)
}

func (c *checker) sizedArray(at positioned, elem *types.Type, n uint64) *types.Type {
	if n > maxLength(elem) {
		return c.refuseType(at, "array is too large (%d elements)", n)
	}
	return types.ArrayOf(elem, int64(n))
}

// maxLength returns the most elements that an array of elem can have.
func maxLength(elem *types.Type) uint64 { return uint64(types.MaxSize / max(elem.Size(), 1)) }

// typeName returns the type that a cast or sizeof names.
func (c *checker) typeName(n *syntax.TypeName) *types.Type {
	if n.Specs.Storage != 0 {
		c.errorf(n, "type name does not allow storage class to be specified")
	}
	attributes := c.attributes(n.Specs.Attributes, n.Declarator.Attributes)
	return c.derive(c.vectorized(c.specifiers(n.Specs, false), attributes), n.Declarator.Derived)
}

// typeOf returns the type of an expression that is not computed, before any decay.
func (c *checker) typeOf(x syntax.Expr) *types.Type {
	c.unevaluated++
	defer func() { c.unevaluated-- }()
	return c.expr(x).Type()
}

// usableHalf reports whether t is anything but a half that the program may only point to.
func (c *checker) usableHalf(t *types.Type) bool {
	return innermostElement(t).Kind != types.Half || c.enabled[fp16]
}
