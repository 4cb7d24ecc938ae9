package lanes

import (
	"math"

	"github.com/climage/climage/internal/clc/ir"
)

// A splitAddress is a uniform pointer, and an I32 of bytes to add in each lane, or nil.
//
// The offset is a sum of terms, each cut to ±largestTerm. An object has less than half of that in
// bytes, so an index that is far out stays out, and the sum cannot wrap back in. Only a pointer that
// strays that far from its object, and is then brought back, ends up elsewhere than it would in 64 bits.
type splitAddress struct {
	base, offset *ir.Value
	terms        int
}

const (
	largestTerm = 2 * narrowBytes
	mostTerms   = 4
	// smallBytes bounds an element, and what is moved between an index and the pointer.
	smallBytes = 1 << 24
)

type splitter struct {
	ir.Builder
	*variance
	lanes     int
	addresses map[*ir.Value]splitAddress
	changed   bool
}

// splitAddresses gives what Loads and Stores it can an address that is a uniform pointer, advanced by
// an extended I32 of bytes. It reports whether it has changed k.
func splitAddresses(k *ir.Kernel, lanes int) bool {
	s := &splitter{Builder: ir.Builder{Kernel: k}, variance: varianceOf(k), lanes: lanes, addresses: map[*ir.Value]splitAddress{}}
	k.Body = s.list(k.Body)
	return s.changed
}

func (s *splitter) list(list []*ir.Instr) []*ir.Instr {
	return s.Nested(func() {
		for _, in := range list {
			s.Site = in.Site
			in.Body, in.Else = s.list(in.Body), s.list(in.Else)
			switch {
			case in.Op == ir.Advance && s.varies(in.Results[0]):
				s.split(in)
			case in.Op == ir.Load || in.Op == ir.Store:
				if a, ok := s.addresses[in.Args[0]]; ok {
					in.Args[0], s.changed = s.advance(a.base, s.To(ir.I64, ir.ExtendS, a.offset), 1), true
				}
			}
			s.Emit(in)
		}
	})
}

func (s *splitter) advance(pointer, count *ir.Value, size uint64) *ir.Value {
	return s.Value(ir.I64, &ir.Instr{Op: ir.Advance, Args: []*ir.Value{pointer, count}, Imm: size})
}

func (s *splitter) split(in *ir.Instr) {
	pointer, count, size := in.Args[0], in.Args[1], in.Imm
	a, ok := s.addresses[pointer]
	switch {
	case !s.varies(pointer):
		a.base = pointer
	case !ok:
		return
	}
	switch {
	case !s.varies(count):
		a.base = s.advance(a.base, count, size)
	case a.terms == mostTerms || size == 0 || size > smallBytes:
		return
	case count.Def.Op == ir.ExtendS:
		s.addIndex(&a, count.Def.Args[0], size)
	case count.Def.Op == ir.ExtendU:
		s.addTerm(&a, s.Op(ir.MinU, count.Def.Args[0], s.Bits(ir.I32, largestTerm/size)), size)
	default:
		low := s.To(ir.I32, ir.Narrow, count)
		fits := s.Test(ir.Eq, s.To(ir.I64, ir.ExtendS, low), count)
		s.addTerm(&a, s.clamp(s.Op(ir.Select, fits, low, s.Int(ir.I32, math.MaxInt32)), size), size)
	}
	s.addresses[in.Results[0]] = a
}

// addIndex moves what is uniform in a sum to the pointer, so that neighbouring accesses share their offsets.
func (s *splitter) addIndex(a *splitAddress, index *ir.Value, size uint64) {
	isSmall := func(v *ir.Value) bool { return s.magnitude(v, 4)*float64(size) <= smallBytes }
	for index.Def.Op == ir.Add {
		varying, uniform := index.Def.Args[0], index.Def.Args[1]
		if s.varies(uniform) {
			varying, uniform = uniform, varying
		}
		if s.varies(uniform) || !isSmall(varying) && !isSmall(uniform) {
			break
		}
		a.base, index = s.advance(a.base, s.To(ir.I64, ir.ExtendS, uniform), size), varying
	}
	if !isSmall(index) {
		index = s.clamp(index, size)
	}
	s.addTerm(a, index, size)
}

func (s *splitter) clamp(index *ir.Value, size uint64) *ir.Value {
	limit := int64(largestTerm / size)
	return s.Op(ir.MaxS, s.Op(ir.MinS, index, s.Int(ir.I32, limit)), s.Int(ir.I32, -limit))
}

func (s *splitter) addTerm(a *splitAddress, index *ir.Value, size uint64) {
	term := s.Op(ir.Mul, index, s.Bits(ir.I32, size))
	if a.offset != nil {
		term = s.Op(ir.Add, a.offset, term)
	}
	a.offset = term
	a.terms++
}

// magnitude returns a bound on the absolute value of an I32, from so many instructions before it.
func (s *splitter) magnitude(v *ir.Value, depth int) float64 {
	const unknown = 1 << 31
	in := v.Def
	arg := func(i int) float64 { return s.magnitude(in.Args[i], depth-1) }
	switch {
	case in.Op == ir.Const:
		return math.Abs(float64(int32(in.Imm)))
	case in.Op == ir.LocalID || in.Op == ir.LocalSize:
		return float64(s.lanes)
	case depth == 0:
	case in.Op == ir.Add || in.Op == ir.Sub:
		return arg(0) + arg(1)
	case in.Op == ir.Mul:
		return arg(0) * arg(1)
	case in.Op == ir.Shl && in.Args[1].Def.Op == ir.Const && in.Args[1].Def.Imm < 32:
		return math.Ldexp(arg(0), int(in.Args[1].Def.Imm))
	case in.Op == ir.And && in.Args[1].Def.Op == ir.Const && int32(in.Args[1].Def.Imm) >= 0:
		return arg(1)
	}
	return unknown
}
