// Package signature lists the overloads of OpenCL C's built-in functions, and picks one for a
// call as clang does.
package signature

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// Overload is one signature of a function.
type Overload struct {
	Result *types.Type
	Params []Param

	// The rest describes a built-in. Class, Name, Width and Rounding are those of [typed.Builtin].
	Form     Form
	Class    typed.Class
	Name     string
	Width    int
	Rounding typed.Rounding
	Saturate bool
	Since    int      // the first version of the language that has it, as 120 for 1.2
	Needs    []string // the extensions and features that the device must have
}

// Param is a parameter.
type Param struct {
	Type *types.Type
	// Spaces lists what a built-in's pointer may point into. Type then names no address space.
	Spaces []types.Space
	// Splat marks a scalar that stands for a vector of the result's width.
	Splat bool
	// Dropped marks an argument that is only computed: a memory order or a scope.
	Dropped bool
}

// Form says which node a call of a built-in becomes.
type Form uint8

// The forms. The last four are atomics of OpenCL C 2.0, written with those of 1.2.
const (
	Plain Form = iota // a typed.Builtin
	Conversion
	AtomicStore
	CompareExchange
	FlagSet
	FlagClear
)

// entry is all that one name stands for. Its rows are expanded when it is first looked up.
type entry struct {
	spellings []spelling
	once      sync.Once
	overloads []*Overload
}

// spelling is a row as one of its names narrows it.
type spelling struct {
	row      *row
	name     string
	widths   []int
	rounding typed.Rounding
}

var roundings = [...]string{
	typed.DefaultRounding: "", typed.ToNearestEven: "_rte", typed.TowardZero: "_rtz",
	typed.TowardPositive: "_rtp", typed.TowardNegative: "_rtn",
}

var index = sync.OnceValue(func() map[string]*entry {
	entries := map[string]*entry{}
	add := func(name string, s spelling) {
		if entries[name] == nil {
			entries[name] = new(entry)
		}
		entries[name].spellings = append(entries[name].spellings, s)
	}
	for _, r := range slices.Concat(table, atomicRows(), shuffleRows(), conversionRows(), imageRows()) {
		for pattern := range strings.FieldsSeq(r.names) {
			r.spell(pattern, add)
		}
	}
	return entries
})

// spell calls add for each name that a pattern stands for.
func (r *row) spell(pattern string, add func(string, spelling)) {
	pattern, canonical, isSynonym := strings.Cut(pattern, "=")
	if !isSynonym {
		canonical = strings.TrimRight(pattern, "#@")
	}
	for rounding, suffix := range roundings {
		if suffix != "" && !strings.Contains(pattern, "@") {
			break
		}
		name := strings.Replace(pattern, "@", suffix, 1)
		s := spelling{r, canonical, r.widths, typed.Rounding(rounding)}
		if !strings.Contains(name, "#") {
			add(name, s)
			continue
		}
		for _, n := range r.widths {
			s.widths = []int{n}
			add(strings.Replace(name, "#", widthSuffix(n), 1), s)
		}
	}
}

func widthSuffix(n int) string {
	if n == 1 {
		return ""
	}
	return strconv.Itoa(n)
}

// Names lists the built-ins that have signatures, in order. as_T, printf and the functions on
// generic pointers have none.
func Names() []string { return slices.Sorted(maps.Keys(index())) }

// Lookup returns the overloads of a built-in on any device, or nil. They must not be changed.
func Lookup(name string) []*Overload {
	e := index()[name]
	if e == nil {
		return nil
	}
	e.once.Do(func() {
		for _, s := range e.spellings {
			for _, k := range s.row.kinds {
				for _, n := range s.widths {
					e.overloads = append(e.overloads, s.expand(k, n))
				}
			}
		}
	})
	return e.overloads
}

// expand returns the overload for components of kind k and vectors of width n.
func (s spelling) expand(k types.Kind, n int) *Overload {
	r := s.row
	result, params, _ := strings.Cut(strings.TrimSuffix(r.signature, ")"), "(")
	o := &Overload{
		Result: parseType(result, k, n), Form: r.form, Class: r.class, Name: s.name, Rounding: s.rounding,
		Saturate: strings.HasSuffix(s.name, "_sat") && r.form == Conversion, Since: r.since, Needs: strings.Fields(r.needs),
	}
	if r.class == typed.VectorData {
		o.Width = n
	}
	o.need(o.Result)
	for text := range strings.SplitSeq(params, ",") {
		if text != "" {
			p := parseParam(text, k, n)
			o.Params = append(o.Params, p)
			o.need(p.Type)
		}
	}
	return o
}

// need adds the extension that values of type t depend on.
func (o *Overload) need(t *types.Type) {
	extension := map[types.Kind]string{types.Half: "cl_khr_fp16", types.Double: "cl_khr_fp64"}[t.Scalar()]
	if extension != "" && !slices.Contains(o.Needs, extension) {
		o.Needs = append(o.Needs, extension)
	}
}
