// Package repro writes a case as a stand-alone C program, for a driver's bug tracker.
//
// The program makes the very calls that the driver process makes, and carries what the judge allows, so it
// passes on a sound driver and fails where the fault shows.
package repro

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/driver/clplan"
)

type program struct {
	source
	c         *cases.Case
	plan      *clplan.Plan
	tolerance judge.Tolerance
	want      judge.Expectation
}

// Program returns the C source for a case. It prints the notes before it runs. The device, unless nil, decides
// the flags that a case leaves open, as it did when the case ran.
func Program(c *cases.Case, device *cases.Device, tolerance judge.Tolerance, notes []string) ([]byte, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	p := &program{c: definedWrites(c), tolerance: tolerance}
	var err error
	p.plan, err = clplan.New(p.c, device)
	if err != nil {
		return nil, err
	}
	if !c.Op.IsKernel() {
		p.want, err = judge.Expect(c, tolerance)
		if err != nil {
			return nil, err
		}
		if p.want.Undefined != "" {
			return nil, nothingToCheck(p.want.Undefined)
		}
	}
	for i := range p.plan.Steps {
		if err := p.step(i); err != nil {
			return nil, err
		}
	}
	if err := p.checkAnswer(); err != nil {
		return nil, err
	}
	return p.assemble(notes), nil
}

func nothingToCheck(rule string) error {
	return fmt.Errorf("a program would have nothing to check: %s", rule)
}

// definedWrites drops the writes that lie outside the image or that a later one overwrites. Either would let a
// sound driver leave other bytes than the program wants.
func definedWrites(c *cases.Case) *cases.Case {
	img, err := c.Image.View()
	if c.Op != cases.OpWrite || err != nil {
		return c
	}
	type texel struct {
		level int
		coord [3]int
	}
	last := map[texel]int{}
	for i, coord := range c.IntCoords {
		last[texel{c.WriteLevel(i), coord}] = i
	}
	var kept []int
	for i, coord := range c.IntCoords {
		if _, inside := img.Layout().Offset(c.WriteLevel(i), c.Image.Type.Point(coord)); inside && last[texel{c.WriteLevel(i), coord}] == i {
			kept = append(kept, i)
		}
	}
	return c.Only(kept...)
}

func (p *program) assemble(notes []string) []byte {
	var b bytes.Buffer
	b.WriteString(snippet("head") + "\nstatic const char *const about[] = {\n")
	for line := range strings.SplitSeq(strings.Join(append([]string{"Case: " + oneLine(p.c.ID)}, notes...), "\n"), "\n") {
		fmt.Fprintf(&b, "    %s,\n", quote(line))
	}
	// A command's own code has no reason beside it.
	refusal := clerr.Success
	if p.c.Error != nil && (p.c.Reason != "" || p.plan.Subject < 0) {
		refusal = *p.c.Error
	}
	fmt.Fprintf(&b, "};\n\n/* The error with which the faulty driver refuses to set the operation up, if it does. */\n#define REFUSAL %s\n\n", codeOf(refusal))
	if p.c.Op == cases.OpRead {
		fmt.Fprintf(&b, "typedef %s result_t;\n\n", scalarTypes[p.c.Image.Format.Class()])
	}
	for _, name := range append([]string{"device"}, p.helpers...) {
		b.WriteString(snippet(name) + "\n")
	}
	fmt.Fprintf(&b, "%sstatic void run(void)\n{\n%s}\n\n%s", &p.tables, &p.body, snippet("main"))
	return b.Bytes()
}

func oneLine(s string) string { return strings.ReplaceAll(s, "\n", `\n`) }
