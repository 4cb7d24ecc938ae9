package device

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"strings"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/sanitize"
)

// Finding is one rule, broken on one object at one line. Its fields describe the first time, in
// the order of work-items, so it is the same on every run.
type Finding struct {
	Rule Rule
	// Object is nil if the call was to create it, and if the rule concerns no buffer or image.
	Object Memory
	// Call is the built-in or the command, such as "ReadF", and File and Line are where it is called.
	Call string
	File string
	Line int
	// Item is the work-item, or nil in a host command.
	Item *Pos
	// Coords holds the access's coordinates, or its index in a buffer, if it has any.
	Coords []float64
	// Detail says what is wrong, with the numbers.
	Detail string
	// Count is how many accesses or texels break the rule.
	Count int64

	// The rest is set only in OpenCL C. Name is the parameter or the variable that is used, if any.
	Kernel, Name string
	Column       int
	// Callers says how the kernel came to a line of another function: "in f, called at blur.cl:20:3".
	Callers []string

	// code is set if OpenCL has one for the mistake.
	code Code
}

// String describes the finding in a few lines: where and what, the first access, and the object.
func (f Finding) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%v: %v", sanitize.Place{File: f.File, Line: f.Line, Column: f.Column}, f.Rule)
	if f.Count > 1 {
		fmt.Fprintf(&b, ", %d times", f.Count)
	}
	fmt.Fprintf(&b, "\n\t%s", f.Call)
	if f.Coords != nil {
		fmt.Fprintf(&b, " at %s", sanitize.FormatCoords(f.Coords))
	}
	if f.Item != nil {
		fmt.Fprintf(&b, " by work-item %v", *f.Item)
	}
	if f.Kernel != "" {
		fmt.Fprintf(&b, " of %s", f.Kernel)
	}
	fmt.Fprintf(&b, ": %s", f.Detail)
	if f.code != 0 {
		fmt.Fprintf(&b, " (%v)", f.code)
	}
	if f.Object != nil && f.Object.ref() != nil {
		b.WriteString("\n\t")
		if f.Name != "" {
			b.WriteString(f.Name + ": ")
		}
		b.WriteString(f.Object.ref().label())
	}
	for _, caller := range f.Callers {
		b.WriteString("\n\t" + caller)
	}
	return b.String()
}

// Report is the sanitizer's error. A host command that returns one has changed nothing, but for
// [Device.Unmap]. A kernel has run to its end.
type Report struct {
	// Findings are in the order in which work-items, run one by one, would meet them.
	Findings []Finding
}

// Error describes every finding.
func (r *Report) Error() string {
	lines := []string{"the sanitizer has " + text.Count(len(r.Findings), "finding") + ":"}
	for _, f := range r.Findings {
		lines = append(lines, f.String())
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns the findings' rules, and the error codes of those that have one.
func (r *Report) Unwrap() []error {
	var errs []error
	for _, f := range r.Findings {
		errs = append(errs, f.Rule)
		if f.code != 0 {
			errs = append(errs, f.code)
		}
	}
	return errs
}

// place is a line of the caller's source.
type place struct {
	file string
	line int
}

func (p place) String() string {
	// Of a program in another process, only the library may be known.
	if p.line == 0 {
		return path.Base(p.file)
	}
	return fmt.Sprintf("%s:%d", path.Base(p.file), p.line)
}

var (
	ownFunctions = reflect.TypeFor[Device]().PkgPath() + "."
	// Package golden takes snapshots on a test's behalf.
	goldenFunctions = path.Dir(ownFunctions) + "/conformance/golden."
)

// callerPlace returns the nearest call from the user's code.
func callerPlace() place {
	var pcs [16]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs[:])])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(frame.Function, ownFunctions) && !strings.HasPrefix(frame.Function, goldenFunctions) {
			return place{frame.File, frame.Line}
		}
	}
}
