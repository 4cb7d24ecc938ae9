package check

import (
	"cmp"
	"slices"

	"github.com/climage/climage/internal/clc/constant"
	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// switchState is a switch whose body is being checked.
type switchState struct {
	tag        *types.Type
	clauses    []*typed.Clause
	jumps      []*typed.Clause // one for each case label that lies deeper in a statement
	cases      []caseAt
	hasDefault bool
}

type caseAt struct {
	typed.Case
	syntax.At
}

func (c *checker) switchStmt(s *syntax.Switch) typed.Stmt {
	tag := c.value(s.Tag)
	if !anyInvalid(tag) && !tag.Type().Kind.IsInteger() {
		tag = c.refuse(s.Tag, "statement requires expression of integer type ('%s' invalid)", tag.Type())
	}
	tag = c.promote(tag)
	state := &switchState{tag: tag.Type()}
	outer, contract := c.body.context, c.contract
	c.body.canBreak = true
	c.body.inSwitch = state
	c.openScope()
	for _, inner := range stmtList(s.Body) {
		c.clauseStmt(state, inner)
	}
	c.closeScope()
	c.body.context = outer
	c.contract = contract
	c.duplicateCases(state)
	return &typed.Switch{StmtAt: stmtAt(s), Tag: tag, Clauses: append(state.jumps, state.clauses...)}
}

// clauseStmt checks a statement that stands directly in the body of a switch.
func (c *checker) clauseStmt(state *switchState, s syntax.Stmt) {
	label, isCase := s.(*syntax.Case)
	if n := len(state.clauses); n == 0 || isCase && len(state.clauses[n-1].Body) > 0 {
		state.clauses = append(state.clauses, new(typed.Clause))
	}
	clause := state.clauses[len(state.clauses)-1]
	if isCase {
		c.caseLabel(state, clause, label)
		c.clauseStmt(state, label.Body)
	} else if labeled, ok := s.(*syntax.Labeled); ok {
		c.defineLabel(labeled, &clause.Body)
		c.clauseStmt(state, labeled.Body)
	} else {
		c.stmt(s, &clause.Body)
	}
}

// nestedCase turns a case label within another statement into a label that a clause jumps to.
func (c *checker) nestedCase(s *syntax.Case, out *[]typed.Stmt) {
	state := c.body.inSwitch
	if state == nil {
		keyword := "case"
		if s.Value == nil {
			keyword = "default"
		}
		c.errorf(s, "'%s' statement not in switch statement", keyword)
		return
	}
	target := &typed.Label{StmtAt: stmtAt(s), Name: "case"}
	clause := &typed.Clause{Body: []typed.Stmt{&typed.Goto{StmtAt: stmtAt(s), Target: target}}}
	c.caseLabel(state, clause, s)
	state.jumps = append(state.jumps, clause)
	c.body.HasLabels = true
	*out = append(*out, target)
}

func (c *checker) caseLabel(state *switchState, clause *typed.Clause, s *syntax.Case) {
	if s.Value == nil {
		if state.hasDefault {
			c.errorf(s, "multiple default labels in one switch")
		}
		state.hasDefault = true
		clause.Default = true
		return
	}
	low := c.integerConstant(s.Value, notIntegerConstant)
	high := low
	if s.Last != nil {
		high = c.integerConstant(s.Last, notIntegerConstant)
	}
	if low == nil || high == nil || state.tag.Kind == types.Invalid {
		return
	}
	values := typed.Case{Low: constant.Wrap(state.tag.Kind, low.Bits), High: constant.Wrap(state.tag.Kind, high.Bits)}
	if state.compare(values.Low, values.High) > 0 {
		c.warnf(s, "empty case range specified")
		return
	}
	clause.Cases = append(clause.Cases, values)
	state.cases = append(state.cases, caseAt{values, syntax.At(s.Value.Pos())})
}

func (s *switchState) compare(a, b uint64) int {
	if s.tag.Kind.IsSigned() {
		return cmp.Compare(int64(a), int64(b))
	}
	return cmp.Compare(a, b)
}

func (c *checker) duplicateCases(state *switchState) {
	slices.SortStableFunc(state.cases, func(a, b caseAt) int { return state.compare(a.Low, b.Low) })
	for i := 1; i < len(state.cases); i++ {
		previous, next := state.cases[i-1], state.cases[i]
		if state.compare(next.Low, previous.High) <= 0 {
			c.errorf(next, "duplicate case value '%d'", int64(next.Low))
			c.log.Notef(previous.Pos(), "previous case defined here")
		}
	}
}
