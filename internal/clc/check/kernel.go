package check

import (
	"fmt"
	"strings"

	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// kernel checks what a declaration says of a function as a kernel, and keeps what the host can ask.
func (c *checker) kernel(d declared, f *function, params []*typed.Var) {
	if d.specs.Kernel && f.Kernel == nil {
		f.Kernel = new(typed.Kernel)
	}
	if f.Kernel == nil {
		for _, a := range d.kernel {
			c.errorf(a, "attribute '%s' can only be applied to an OpenCL kernel function", a.Name)
		}
		return
	}
	switch {
	case f.Result.Kind != types.Void && f.Result.Kind != types.Invalid:
		c.errorf(d, "kernel must have void return type")
	case f.internal:
		c.errorf(d, "kernel functions cannot be declared static")
	case f.overloadable:
		c.errorf(d, "kernel functions cannot be overloadable")
	}
	for _, a := range d.kernel {
		c.kernelAttribute(a, f.Kernel)
	}
	if f.Body != nil {
		return
	}
	f.Kernel.Args = make([]typed.Arg, len(params))
	for i, p := range params {
		c.kernelParameter(p)
		f.Kernel.Args[i] = argInfo(p)
	}
}

func (c *checker) kernelAttribute(a *syntax.Attribute, k *typed.Kernel) {
	var text string
	if a.Name == "vec_type_hint" {
		if a.Type == nil {
			c.errorf(a, "'vec_type_hint' attribute requires a type")
			return
		}
		t := spelledOut(c.typeName(a.Type))
		if s := t.Scalar(); s != types.Invalid && (!s.IsArithmetic() || s == types.Bool) {
			c.errorf(a, "'vec_type_hint' attribute requires a vector type or a vectorizable scalar type")
		}
		text = t.BaseName()
	} else {
		n, ok := c.attributeNumbers(a, 3)
		if !ok {
			return
		}
		size := &k.RequiredSize
		if a.Name == "work_group_size_hint" {
			size = &k.SizeHint
		}
		if *size != [3]int{} && *size != [3]int(n) {
			c.warnf(a, "attribute '%s' is already applied with different arguments", a.Name)
			return
		}
		*size = [3]int(n)
		text = fmt.Sprintf("%d,%d,%d", n[0], n[1], n[2])
	}
	if !strings.Contains(k.Attributes, a.Name) {
		k.Attributes = strings.TrimSpace(k.Attributes + " " + a.Name + "(" + text + ")")
	}
}

// hostCannotPass reports whether t is a scalar whose size or meaning only the device knows.
func (c *checker) hostCannotPass(t *types.Type) bool {
	return t.Kind == types.Bool || t.Kind == types.Event || t.Kind.IsInteger() && c.sizeTypes[t.Name] || !c.usableHalf(t)
}

func (c *checker) kernelParameter(p *typed.Var) {
	at, t := syntax.At(p.Pos), p.Type
	switch {
	case c.hostCannotPass(t):
		c.errorf(at, "'%s' cannot be used as the type of a kernel parameter", t)
	case t.Kind == types.Pointer && (t.Elem.Space == types.Private || t.Elem.Space == types.Generic):
		c.errorf(at, "pointer arguments to kernel functions must reside in '__global', '__constant' or '__local' address space")
	case t.Kind == types.Pointer && t.Elem.Kind == types.Pointer && c.Version < 200:
		c.errorf(at, "kernel parameter cannot be declared as a pointer to a pointer")
	case t.IsRecord() && t.IsComplete():
		field := c.records[t.Record].unpassable
		if field == nil {
			return
		}
		if field.Kind == types.Pointer {
			c.errorf(at, "%s kernel parameters may not contain pointers, which would need %s", t.Kind, sharedMemory)
			return
		}
		c.errorf(at, "'%s' cannot be used as the type of a kernel parameter: it has a field of type '%s'", t, field)
	}
}

func argInfo(p *typed.Var) typed.Arg {
	t := p.Type
	arg := typed.Arg{Name: p.Name, TypeName: t.BaseName(), Space: types.Private, Access: t.Access}
	switch t.Kind {
	case types.Image:
		arg.Space = types.Global
	case types.Pointer:
		arg.TypeName = t.Elem.Unqualified().String() + "*"
		arg.Space = t.Elem.Space
		arg.Qualifiers = t.Elem.Qualifiers&(types.Const|types.Volatile) | t.Qualifiers&types.Restrict
		if arg.Space == types.Constant {
			arg.Qualifiers |= types.Const
		}
	}
	return arg
}
