package check

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/types"
)

// maxAlign is the largest alignment that an attribute may ask for.
const maxAlign = 1 << 16

// attributes is what the attributes of one declaration say.
type attributes struct {
	aligned      int64
	packed       bool
	overloadable bool
	vector       *syntax.Attribute   // ext_vector_type
	kernel       []*syntax.Attribute // those that only a kernel can have
}

var (
	// harmless attributes change no result.
	harmless = strings.Fields(`always_inline annotate artificial assume cold const convergent deprecated endian fallthrough
		flatten format gnu_inline hot internal_linkage leaf malloc may_alias nodebug noduplicate noescape noinline nonnull
		noreturn nosvm nothrow opencl_unroll_hint optnone pure returns_nonnull section unused used visibility warn_unused_result weak`)
	// unimplemented attributes would change the meaning of a program, and so cannot be ignored.
	unimplemented = strings.Fields("address_space alias cleanup enable_if mode transparent_union vector_size")
)

func (c *checker) attributes(lists ...[]*syntax.Attribute) attributes {
	var a attributes
	for _, list := range lists {
		a = c.moreAttributes(a, list)
	}
	return a
}

func (c *checker) moreAttributes(a attributes, list []*syntax.Attribute) attributes {
	for _, attribute := range list {
		switch name := attribute.Name; name {
		case "aligned":
			a.aligned = max(a.aligned, c.alignment(attribute))
		case "packed":
			a.packed = true
		case "overloadable":
			a.overloadable = true
		case "ext_vector_type":
			a.vector = attribute
		case "reqd_work_group_size", "work_group_size_hint", "vec_type_hint":
			a.kernel = append(slices.Clip(a.kernel), attribute)
		default:
			if slices.Contains(unimplemented, name) {
				c.errorf(attribute, "the '%s' attribute is not supported", name)
			} else if !slices.Contains(harmless, name) && !c.refuseByName(attribute, name) {
				c.warnf(attribute, "unknown attribute '%s' ignored", name)
			}
		}
	}
	return a
}

func (c *checker) alignment(a *syntax.Attribute) int64 {
	switch {
	case a.Type != nil:
		return c.typeName(a.Type).Align()
	case len(a.Args) == 0:
		return 16
	}
	n, ok := c.attributeNumbers(a, 1)
	switch {
	case !ok:
	case n[0]&(n[0]-1) != 0:
		c.errorf(a, "requested alignment is not a power of 2")
	case n[0] > maxAlign:
		c.errorf(a, "requested alignment must be %d bytes or smaller", maxAlign)
	default:
		return int64(n[0])
	}
	return 0
}

// attributeNumbers returns an attribute's arguments, which must be count positive integers.
func (c *checker) attributeNumbers(a *syntax.Attribute, count int) ([]int, bool) {
	if len(a.Args) != count {
		c.errorf(a, "'%s' attribute requires exactly %d %s", a.Name, count, plural(count, "argument"))
		return nil, false
	}
	numbers := make([]int, count)
	for i, arg := range a.Args {
		n := c.integerConstant(arg, fmt.Sprintf("'%s' attribute requires an integer constant", a.Name))
		if n == nil {
			return nil, false
		}
		if n.Bits == 0 || n.Bits > math.MaxInt32 {
			c.errorf(arg, "'%s' attribute must be greater than 0 and less than 2147483648", a.Name)
			return nil, false
		}
		numbers[i] = int(n.Bits)
	}
	return numbers, true
}

func plural(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

// vectorized applies clang's ext_vector_type, with which its own headers declare float4.
func (c *checker) vectorized(t *types.Type, a attributes) *types.Type {
	if a.vector == nil || t.Kind == types.Invalid {
		return t
	}
	n, ok := c.attributeNumbers(a.vector, 1)
	if !ok {
		return invalidType
	}
	v := types.VectorOf(t.Kind, n[0])
	if v == nil || n[0] == 1 {
		return c.refuseType(a.vector, "OpenCL C has no vector of %d '%s' values", n[0], t)
	}
	return v.With(t.Space, t.Qualifiers)
}
