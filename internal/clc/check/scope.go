package check

import (
	"slices"

	"github.com/climage/climage/internal/clc/signature"
	"github.com/climage/climage/internal/clc/source"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// symbol is what an ordinary identifier names. One of the fields after pos is set.
type symbol struct {
	pos        source.Pos
	typedef    *types.Type
	variable   *typed.Var // in private or local memory; of the Invalid type after an error
	static     *static
	sampler    *typed.Sampler
	enumerator *typed.Const
	functions  []*function // several if they are overloadable
}

// tag is a struct, union or enum that has a name.
type tag struct {
	pos     source.Pos
	keyword string
	t       *types.Type
}

// scope is the file, a function or a block.
type scope struct {
	outer *scope
	names map[string]*symbol
	tags  map[string]*tag
}

func (c *checker) openScope()  { c.scope = &scope{outer: c.scope} }
func (c *checker) closeScope() { c.scope = c.scope.outer }

func (s *scope) lookup(name string) *symbol {
	for ; s != nil; s = s.outer {
		if sym := s.names[name]; sym != nil {
			return sym
		}
	}
	return nil
}

func (s *scope) insert(name string, sym *symbol) {
	if s.names == nil {
		s.names = map[string]*symbol{}
	}
	s.names[name] = sym
}

// declare gives a meaning to a name that the innermost scope must not have yet.
func (c *checker) declare(at positioned, name string, sym *symbol) {
	if old := c.scope.names[name]; old != nil {
		c.redefinition(at, name, old.pos)
	}
	if c.scope.outer == nil && slices.ContainsFunc(signature.Lookup(name), c.provides) {
		c.errorf(at, "redefinition of '%s' as different kind of symbol: it is a built-in function", name)
	}
	sym.pos = at.Pos()
	c.scope.insert(name, sym)
}

func (c *checker) redefinition(at positioned, name string, previous source.Pos) {
	c.errorf(at, "redefinition of '%s'", name)
	c.log.Notef(previous, "previous definition is here")
}

// lookupTag finds the tag that a mention refers to. A definition looks in the innermost scope only.
func (c *checker) lookupTag(name string, innermost bool) *tag {
	for s := c.scope; s != nil; s = s.outer {
		if t := s.tags[name]; t != nil || innermost {
			return t
		}
	}
	return nil
}

func (c *checker) declareTag(at positioned, keyword, name string, t *types.Type) {
	if name == "" {
		return
	}
	if c.scope.tags == nil {
		c.scope.tags = map[string]*tag{}
	}
	c.scope.tags[name] = &tag{at.Pos(), keyword, t}
}

// tagMatches reports whether a tag is mentioned with the keyword that declared it.
func (c *checker) tagMatches(at positioned, keyword, name string, old *tag) bool {
	if old.keyword != keyword {
		c.errorf(at, "use of '%s' with tag type that does not match previous declaration", name)
		c.log.Notef(old.pos, "previous use is here")
	}
	return old.keyword == keyword
}
