package text

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/exp/constraints"
)

// Enum describes one enumeration.
type Enum[T constraints.Integer] struct {
	// Kind says in words what the values are, such as "channel order".
	Kind string
	// Prefixes may stand before a name, after the optional "CL_".
	Prefixes []string
	Names    map[T]string
}

// Valid reports whether v has a name.
func (t Enum[T]) Valid(v T) bool {
	_, ok := t.Names[v]
	return ok
}

// Values lists the named values in rising order.
func (t Enum[T]) Values() []T {
	values := make([]T, 0, len(t.Names))
	for v := range t.Names {
		values = append(values, v)
	}
	slices.Sort(values)
	return values
}

// String returns the name of v, or marks it as invalid and gives its number.
func (t Enum[T]) String(v T) string {
	if name, ok := t.Names[v]; ok {
		return name
	}
	if v < 0 {
		return fmt.Sprintf("invalid %s %d", t.Kind, int64(v))
	}
	return fmt.Sprintf("invalid %s 0x%X", t.Kind, uint64(v))
}

// Parse reads a name in any letter case and with or without its prefixes, or a named value's number.
func (t Enum[T]) Parse(s string) (T, error) {
	name := strings.ToUpper(strings.TrimSpace(s))
	if n, err := strconv.ParseInt(name, 0, 64); err == nil {
		if v := T(n); int64(v) == n && t.Valid(v) {
			return v, nil
		}
		return 0, fmt.Errorf("unknown %s number %d (%#x)", t.Kind, n, n)
	}
	name = strings.TrimPrefix(strings.TrimPrefix(name, "CLK_"), "CL_")
	for _, prefix := range t.Prefixes {
		name = strings.TrimPrefix(name, prefix)
	}
	for v, known := range t.Names {
		if strings.EqualFold(name, known) || strings.EqualFold(name+"_EXT", known) {
			return v, nil
		}
	}
	var names []string
	for _, v := range t.Values() {
		names = append(names, t.Names[v])
	}
	return 0, fmt.Errorf("unknown %s %s; the nearest is %s", t.Kind, Quote(s), Nearest(name, names))
}

// EnumOf builds a Enum from a table that holds more than names.
func EnumOf[T constraints.Integer, Row any](kind string, rows map[T]Row, name func(Row) string, prefixes ...string) Enum[T] {
	t := Enum[T]{Kind: kind, Prefixes: prefixes, Names: make(map[T]string, len(rows))}
	for v, row := range rows {
		t.Names[v] = name(row)
	}
	return t
}
