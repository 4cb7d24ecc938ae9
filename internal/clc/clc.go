// Package clc compiles OpenCL C. Each step is a package below it, and knows only the one before:
// scan, preprocess, parse, check, and lower, which gives a kernel's IR.
package clc

import (
	"errors"
	"strings"

	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/clc/check"
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/parse"
	"github.com/climage/climage/internal/clc/preprocess"
	"github.com/climage/climage/internal/clc/source"
)

// Source is a translation unit with its options. It is plain data, so it can be stored.
type Source struct {
	// Name is what messages call the text. Its folder is on the include path.
	Name, Text string
	// Options are those of clBuildProgram or clCompileProgram.
	Options string
	// Dir is where relative paths start, if not in the working directory.
	Dir string `json:",omitempty"`
	// Headers holds clCompileProgram's embedded headers, by the name that includes them.
	Headers map[string]string `json:",omitempty"`
	// Files, unless it is nil, stands in for the file system. It holds headers by their paths.
	Files map[string]string
}

// Error is a build that failed. It wraps its Code.
type Error struct {
	Code clerr.Code
	// Log holds the messages, as clang writes them.
	Log string
}

func (e *Error) Error() string { return strings.TrimSuffix(e.Log, "\n") }
func (e *Error) Unwrap() error { return e.Code }

// LogOf returns what a build log should say about an error of this package.
func LogOf(err error) string {
	if failed, ok := errors.AsType[*Error](err); ok {
		return failed.Log
	}
	return "error: " + clerr.Reason(err) + "\n"
}

// Program is a linked program. Any number of goroutines may use it.
type Program struct {
	target  Target
	sources []Source
	kernels []*Kernel
	log     string
	set     *source.Set
	spent   []spentDirective
}

// Target returns what the program was built for.
func (p *Program) Target() Target { return p.target }

// Sources returns the program's units. Each has in Files the headers that it read, and so builds
// the same again anywhere.
func (p *Program) Sources() []Source { return p.sources }

// Kernels returns the kernels, in the order of their definitions.
func (p *Program) Kernels() []*Kernel { return p.kernels }

// Log returns the warnings.
func (p *Program) Log() string { return p.log }

// Build is clBuildProgram. Its error has the code InvalidBuildOptions, or is an [*Error].
func Build(src Source, target Target) (*Program, error) {
	b := newBuilder(target)
	if err := b.compile(src); err != nil {
		return nil, err
	}
	return b.link(clerr.BuildProgramFailure)
}

// Compile is clCompileProgram. It returns the source as [Program.Sources] would, for [Link], and the
// warnings. Its error has the code InvalidCompilerOptions, or is an [*Error].
func Compile(src Source, target Target) (object Source, log string, err error) {
	b := newBuilder(target)
	if err := b.compile(src); err != nil {
		return Source{}, "", clerr.Replace(err, clerr.InvalidBuildOptions, clerr.InvalidCompilerOptions)
	}
	if b.log.Failed() {
		return Source{}, "", &Error{clerr.CompileProgramFailure, b.log.String()}
	}
	return b.sources[0], b.log.String(), nil
}

// Link is clLinkProgram. Under -create-library it returns no program, since a library is no more
// than the list of its objects. Its error has the code InvalidLinkerOptions, or is an [*Error].
func Link(objects []Source, options string, target Target) (*Program, error) {
	parsed, err := parseOptions(options, linkerOptions)
	if err != nil {
		return nil, clerr.Errorf(clerr.InvalidLinkerOptions, "%v", err)
	}
	if parsed.linkOptions && !parsed.library {
		return nil, clerr.Errorf(clerr.InvalidLinkerOptions, "-enable-link-options needs -create-library")
	}
	if parsed.library {
		return nil, nil
	}
	// Linking changes checked units, so each is compiled anew.
	b := newBuilder(target)
	b.freedoms = parsed.arithmetic
	b.warned = true
	for _, object := range objects {
		if err := b.compile(object); err != nil {
			return nil, &Error{clerr.LinkProgramFailure, LogOf(err)}
		}
	}
	return b.link(clerr.LinkProgramFailure)
}

// builder gathers the units of one program.
type builder struct {
	target  Target
	log     *source.Log
	sources []Source
	units   []*check.Unit
	spent   []spentDirective
	// warned is set if the units' warnings have been given before.
	warned bool
	// freedoms holds what the options of any unit grant.
	freedoms ir.Options
	// looseDivision is set if a unit does not ask for correctly rounded division.
	looseDivision bool
}

func newBuilder(target Target) *builder {
	return &builder{target: target, log: source.NewLog(new(source.Set))}
}

// compile adds a unit. It returns what is wrong with the options, and logs the rest.
func (b *builder) compile(src Source) error {
	o, err := parseOptions(src.Options, compilerOptions)
	if err != nil {
		return clerr.Errorf(clerr.InvalidBuildOptions, "%v", err)
	}
	config, err := b.target.language(o)
	if err != nil {
		b.log.Errorf(source.NoPos, "%v", err)
		return nil
	}
	b.grant(o.arithmetic)
	b.log.NoWarnings = o.noWarnings || b.warned
	b.log.WarningsAsErrors = o.warningsAsErrors

	headers := newHeaders(src, o.includeDirs)
	tokens := preprocess.Run(preprocess.File{Name: src.Name, Text: src.Text, ID: headers.id(src.Name)}, preprocess.Config{
		Predefined: predefined(config, o), Directives: o.directives, Include: headers.find,
		Spent: func(name, next source.Pos, header *source.File) {
			b.spent = append(b.spent, spentDirective{name, next, header})
		},
	}, b.log)
	src.Files = headers.read
	b.sources = append(b.sources, src)
	if b.log.Failed() {
		return nil
	}
	tree := parse.File(tokens, config.IsTypeName, b.log)
	if !b.log.Failed() {
		b.units = append(b.units, check.File(tree, config, b.log))
	}
	return nil
}

// grant widens the program's arithmetic to that of one more unit. Calls are inlined across units,
// so a kernel has the freedoms of them all.
func (b *builder) grant(o ir.Options) {
	all := &b.freedoms
	b.looseDivision = b.looseDivision || !o.CorrectDivideSqrt
	all.CorrectDivideSqrt = !b.looseDivision
	all.Unoptimized = all.Unoptimized || o.Unoptimized
	all.FlushDenormals = all.FlushDenormals || o.FlushDenormals
	all.MadEnable = all.MadEnable || o.MadEnable
	all.NoSignedZeros = all.NoSignedZeros || o.NoSignedZeros
	all.FiniteMath = all.FiniteMath || o.FiniteMath
	all.UnsafeMath = all.UnsafeMath || o.UnsafeMath
}

func (b *builder) link(failure clerr.Code) (*Program, error) {
	linked := check.Link(b.units, b.log)
	if linked == nil {
		return nil, &Error{failure, b.log.String()}
	}
	p := &Program{target: b.target, sources: b.sources, log: b.log.String(), set: b.log.Set, spent: b.spent}
	for _, fn := range linked.Kernels {
		p.kernels = append(p.kernels, newKernel(b.log.Set, fn, b.freedoms))
	}
	return p, nil
}
