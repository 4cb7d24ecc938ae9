package types

import (
	"cmp"
	"strconv"
	"strings"
)

// String spells t as a cast would, such as "const __global float4 *".
func (t *Type) String() string { return t.spell("") }

// spell returns a declaration of the declarator inner with type t.
func (t *Type) spell(inner string) string {
	switch {
	case t.Name == "" && t.Kind == Pointer:
		inner = "*" + join(t.qualifiers(), inner)
		if t.Elem.Kind == Array && t.Elem.Name == "" {
			inner = "(" + inner + ")"
		}
		return t.Elem.spell(inner)
	case t.Name == "" && t.Kind == Array:
		if t.Len == Unsized {
			return t.Elem.spell(inner + "[]")
		}
		return t.Elem.spell(inner + "[" + strconv.FormatInt(t.Len, 10) + "]")
	}
	base := join(t.qualifiers(), t.Access.String(), t.BaseName())
	if strings.HasPrefix(inner, "[") {
		return base + inner
	}
	return join(base, inner)
}

// BaseName returns the unqualified name of a type that is not spelled with a
// declarator, such as "uint4", "struct point" or the name of its typedef.
func (t *Type) BaseName() string {
	switch {
	case t.Name != "":
		return t.Name
	case t.Enum != nil:
		return "enum " + cmp.Or(t.Enum.Tag, "(unnamed)")
	case t.Kind == Vector:
		return t.Elem.Kind.String() + strconv.Itoa(t.Width())
	case t.IsRecord():
		return t.Kind.String() + " " + cmp.Or(t.Record.Tag, "(unnamed)")
	case t.Kind == Image:
		return t.Shape.String()
	}
	return t.Kind.String()
}

func (t *Type) qualifiers() string {
	var words []string
	for i, word := range [...]string{"const", "volatile", "restrict"} {
		if t.Is(1 << i) {
			words = append(words, word)
		}
	}
	return join(append(words, t.Space.String())...)
}

// join puts one space between the words that are not empty.
func join(words ...string) string {
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}
