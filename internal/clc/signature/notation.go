package signature

import (
	"slices"
	"strconv"
	"strings"

	"github.com/climage/climage/internal/clc/types"
)

// A signature is written much as the specification writes it. A row stands for one overload for
// each of its kinds and widths, and in that overload
//
//	T is the kind, U its unsigned twin, I the signed integer of its size, W the integer twice as wide;
//	n after a kind is the width, so that Tn is the specification's gentype and intn is intn;
//	Rn is the result of a test: int for a scalar, and In for a vector;
//	+ after a scalar makes it a Splat, and - makes it Dropped.
//
// A pointer that names no address space takes any, but for constant memory unless it is const.

var (
	spaceWords = map[string]types.Space{
		"private": types.Private, "global": types.Global, "local": types.Local, "generic": types.Generic,
	}
	qualifierWords = map[string]types.Qualifiers{"const": types.Const, "volatile": types.Volatile, "atomic": types.Atomic}
	accessWords    = map[string]types.Access{"read_only": types.ReadOnly, "write_only": types.WriteOnly, "read_write": types.ReadWrite}

	writable = []types.Space{types.Private, types.Global, types.Local, types.Generic}
	readable = append(slices.Clone(writable), types.Constant)
)

func parseParam(text string, k types.Kind, n int) Param {
	words := strings.Fields(text)
	last := words[len(words)-1]
	if access, isImage := accessWords[words[0]]; isImage {
		return Param{Type: types.ImageOf(shapeNamed(last), access)}
	}
	p := Param{
		Type:    parseType(strings.TrimRight(last, "+-*"), k, n),
		Splat:   strings.HasSuffix(last, "+"),
		Dropped: strings.HasSuffix(last, "-"),
	}
	if !strings.HasSuffix(last, "*") {
		return p
	}
	var qualifiers types.Qualifiers
	for _, word := range words {
		qualifiers |= qualifierWords[word]
		if space, ok := spaceWords[word]; ok {
			p.Spaces = append(p.Spaces, space)
		}
	}
	switch {
	case p.Spaces != nil:
	case qualifiers&types.Const != 0:
		p.Spaces = readable
	default:
		p.Spaces = writable
	}
	p.Type = types.PointerTo(p.Type.With(types.NoSpace, qualifiers))
	return p
}

func parseType(word string, k types.Kind, n int) *types.Type {
	base := strings.TrimRight(word, "n0123456789")
	width := 1
	switch suffix := word[len(base):]; suffix {
	case "":
	case "n":
		width = n
	default:
		width, _ = strconv.Atoi(suffix)
	}
	switch base {
	case "T":
	case "U":
		k = k.Signed().Unsigned()
	case "I":
		k = k.Signed()
	case "W":
		k += types.Short - types.Char
	case "R":
		k = k.Signed()
		if n == 1 {
			k = types.Int
		}
	case "size_t":
		k = types.ULong
	default:
		k = kindNamed(base)
	}
	return types.VectorOf(k, width)
}

func kindNamed(name string) types.Kind {
	for k := types.Void; k <= types.Event; k++ {
		if k.String() == name {
			return k
		}
	}
	return types.Invalid
}

func shapeNamed(name string) types.Shape {
	s := types.Image1D
	for s.String() != name {
		s++
	}
	return s
}
