// Package check gives the syntax tree of an OpenCL C program its meaning: it resolves names, checks
// types and builds the typed tree.
//
// It accepts what clang accepts, with or without a warning, and words its errors as clang does. It
// is stricter only where the specification forbids what clang lets pass, as with recursion. After
// an error an expression has the Invalid type, and nothing more is said about what contains it.
package check

import (
	"fmt"
	"slices"

	"github.com/climage/climage/internal/clc/constant"
	"github.com/climage/climage/internal/clc/source"
	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// The limits, which keep the time and memory of a check in proportion to the source.
const (
	// MaxStaticBytes is the size of all variables in constant and global memory together.
	MaxStaticBytes = 64 << 20
	// MaxInitializers counts the values in all initializers, with each that a range designator repeats.
	MaxInitializers = 1 << 21
	// MaxTypeDepth is how deep pointers, arrays, structs and unions may nest in one type.
	MaxTypeDepth = 128
	// MaxFields counts the fields of a struct or union, with those of the records in it.
	MaxFields = 1 << 16
)

// Config is the language that a unit is written in.
type Config struct {
	Version int // 100, 110, 120, 200 or 300
	// Supported holds the device's extensions and, for version 300, its feature macros.
	Supported               map[string]bool
	SinglePrecisionConstant bool // -cl-single-precision-constant
}

// The extensions and features that the checker asks about by name.
const (
	fp16            = "cl_khr_fp16"
	fp64            = "cl_khr_fp64"
	storageClasses  = "cl_clang_storage_class_specifiers"
	genericSpace    = "__opencl_c_generic_address_space"
	globalVariables = "__opencl_c_program_scope_global_variables"
	readWriteImages = "__opencl_c_read_write_images"
)

// has reports whether the language has a feature, which 2.0 always does and 3.0 may.
func (c *Config) has(feature string) bool {
	return c.Version == 200 || c.Version > 200 && c.Supported[feature]
}

// versionName spells the version as in "1.2".
func (c *Config) versionName() string { return fmt.Sprintf("%d.%d", c.Version/100, c.Version/10%10) }

// Unit is a checked translation unit, whose references to other units are still open.
type Unit struct {
	functions []*function // in the order of their first declarations
	defined   []*function // in the order of their definitions
	statics   []*static
}

// checker holds the state of one unit's check.
type checker struct {
	*Config
	log   *source.Log
	unit  *Unit
	scope *scope
	// linked holds the names that have linkage, also where only a block declares them.
	linked  map[string]*symbol
	records map[*types.Record]*record
	values  constant.Evaluator

	enabled     map[string]bool // by #pragma OPENCL EXTENSION
	contract    bool            // #pragma OPENCL FP_CONTRACT
	body        *body           // nil outside a function
	unevaluated int             // the depth of sizeof and its like

	rvalues      map[*typed.Temp]bool // those that are no compound literals, and so cannot be assigned
	sizeTypes    map[string]bool      // the typedefs whose size the host cannot know, such as size_t
	staticBytes  int64
	initializers int
}

// File checks a translation unit. The result can be linked only if the log has no error.
func File(file *syntax.File, config *Config, log *source.Log) *Unit {
	c := &checker{
		Config: config, log: log, unit: new(Unit), scope: new(scope), contract: true,
		linked: map[string]*symbol{}, records: map[*types.Record]*record{}, enabled: map[string]bool{},
		rvalues:   map[*typed.Temp]bool{},
		sizeTypes: map[string]bool{"size_t": true, "ptrdiff_t": true, "intptr_t": true, "uintptr_t": true},
	}
	for _, d := range file.Decls {
		if log.Stopped() {
			break
		}
		switch d := d.(type) {
		case *syntax.Declaration:
			c.declaration(d, nil)
		case *syntax.FuncDef:
			c.funcDef(d)
		case *syntax.StaticAssert:
			c.staticAssert(d)
		case *syntax.Pragma:
			c.pragma(d)
		}
	}
	return c.unit
}

func (c *checker) pragma(p *syntax.Pragma) {
	switch {
	case p.Extension == "":
		c.contract = p.On
	case p.Extension == "all" && p.On:
		c.warnf(p, "expected 'disable' - ignoring")
	case p.Extension == "all":
		clear(c.enabled)
	case c.Supported[p.Extension] || p.Extension == storageClasses:
		c.enabled[p.Extension] = p.On
	default:
		c.warnf(p, "unsupported OpenCL extension '%s' - ignoring", p.Extension)
	}
}

func (c *checker) staticAssert(s *syntax.StaticAssert) {
	value := c.integerConstant(s.Cond, "static_assert expression is not an integral constant expression")
	if value != nil && value.Bits == 0 {
		c.errorf(s, "static_assert failed %q", s.Message)
	}
}

// positioned is a node of either tree.
type positioned interface{ Pos() source.Pos }

func (c *checker) errorf(at positioned, format string, args ...any) {
	c.log.Errorf(at.Pos(), format, args...)
}

func (c *checker) warnf(at positioned, format string, args ...any) {
	c.log.Warnf(at.Pos(), format, args...)
}

// refuse reports an error, and returns the expression that stands for what has one.
func (c *checker) refuse(at positioned, format string, args ...any) typed.Expr {
	c.errorf(at, format, args...)
	return invalid(at)
}

// refuseType reports an error, and returns the type of what has one.
func (c *checker) refuseType(at positioned, format string, args ...any) *types.Type {
	c.errorf(at, format, args...)
	return invalidType
}

var (
	invalidType = types.Basic(types.Invalid)
	voidType    = types.Basic(types.Void)
	boolType    = types.Basic(types.Bool)
	intType     = types.Basic(types.Int)
	longType    = types.Basic(types.Long)
	ulongType   = types.Basic(types.ULong)
	sizeType    = &types.Type{Kind: types.ULong, Name: "size_t"}
)

func exprOf(at positioned, t *types.Type) typed.ExprOf {
	return typed.ExprOf{Info: typed.Info{At: at.Pos(), T: t}}
}

func placeOf(at positioned, t *types.Type) typed.PlaceOf {
	return typed.PlaceOf{Info: typed.Info{At: at.Pos(), T: t}}
}

func constOf(at positioned, t *types.Type, bits uint64) *typed.Const {
	return &typed.Const{ExprOf: exprOf(at, t), Bits: bits}
}

func invalid(at positioned) typed.Expr { return constOf(at, invalidType, 0) }

// anyInvalid reports whether an error has been reported for one of the nodes.
func anyInvalid[N typed.Node](nodes ...N) bool {
	return slices.ContainsFunc(nodes, func(n N) bool { return n.Type().Kind == types.Invalid })
}
