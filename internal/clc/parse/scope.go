package parse

import (
	"slices"
	"strings"

	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/token"
)

// meaning is as much as the grammar must know of a name.
type meaning uint8

const (
	undeclared meaning = iota
	object             // a variable, a function or an enumerator
	otherType
	vectorType
	unknownType // from typeof, and so perhaps a vector
)

func (m meaning) isType() bool { return m >= otherType }

// scope holds the names that are visible.
type scope struct {
	isTypeName func(string) bool
	names      map[string]meaning
	hidden     []binding // what each declaration replaced
}

type binding struct {
	name    string
	meaning meaning
}

func newScope(isTypeName func(string) bool) *scope {
	return &scope{isTypeName: isTypeName, names: map[string]meaning{}}
}

func (s *scope) lookup(name string) meaning {
	m, known := s.names[name]
	if !known {
		m = s.predeclared(name)
		s.names[name] = m
	}
	return m
}

func (s *scope) predeclared(name string) meaning {
	switch {
	case !s.isTypeName(name):
		return undeclared
	case strings.TrimRight(name, "0123456789") != name:
		return vectorType
	}
	return otherType
}

func (s *scope) declare(name string, m meaning) {
	s.hidden = append(s.hidden, binding{name, s.lookup(name)})
	s.names[name] = m
}

// mark opens a scope, which restore closes.
func (s *scope) mark() int { return len(s.hidden) }

func (s *scope) restore(mark int) {
	for _, b := range slices.Backward(s.hidden[mark:]) {
		s.names[b.name] = b.meaning
	}
	s.hidden = s.hidden[:mark]
}

// typeMeaning classifies the type that a declarator gives.
func (s *scope) typeMeaning(specs *syntax.Specifiers, d *syntax.Declarator) meaning {
	makesVector := func(a *syntax.Attribute) bool { return a.Name == "ext_vector_type" || a.Name == "vector_size" }
	if len(d.Derived) > 0 {
		return otherType
	}
	if slices.ContainsFunc(specs.Attributes, makesVector) || slices.ContainsFunc(d.Attributes, makesVector) {
		return vectorType
	}
	switch t := specs.Type.(type) {
	case *syntax.NamedType:
		return max(s.lookup(t.Name), otherType)
	case *syntax.TypeofType:
		return unknownType
	}
	return otherType
}

// declareName makes a declarator's name visible.
func (s *scope) declareName(specs *syntax.Specifiers, d *syntax.Declarator) {
	switch {
	case d.Name == "":
	case specs.Storage == token.Typedef:
		s.declare(d.Name, s.typeMeaning(specs, d))
	default:
		s.declare(d.Name, object)
	}
}
