package clc

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/clc/ir"
)

// MaxOptions bounds the bytes of a string of options.
const MaxOptions = 1 << 20

type options struct {
	// directives are the lines that -D and -U stand for.
	directives  []string
	includeDirs []string
	version     int // 0 without -cl-std
	arithmetic  ir.Options

	singlePrecisionConstant, fastRelaxedMath bool
	noWarnings, warningsAsErrors             bool
	library, linkOptions                     bool
}

// optionSet holds the options that one call of OpenCL takes.
type optionSet struct {
	flags map[string]func(*options)
	// valued options have two characters. The value follows at once, or is the next word.
	valued map[string]func(o *options, value string)
}

var linkerOptions = optionSet{flags: withMathFlags(map[string]func(*options){
	"-create-library":      func(o *options) { o.library = true },
	"-enable-link-options": func(o *options) { o.linkOptions = true },
})}

var compilerOptions = optionSet{
	flags: withMathFlags(map[string]func(*options){
		"-cl-single-precision-constant":          func(o *options) { o.singlePrecisionConstant = true },
		"-cl-fp32-correctly-rounded-divide-sqrt": func(o *options) { o.arithmetic.CorrectDivideSqrt = true },
		"-cl-mad-enable":                         func(o *options) { o.arithmetic.MadEnable = true },
		"-w":                                     func(o *options) { o.noWarnings = true },
		"-Werror":                                func(o *options) { o.warningsAsErrors = true },
		"-cl-std=CL1.0":                          func(o *options) { o.version = 100 },
		"-cl-std=CL1.1":                          func(o *options) { o.version = 110 },
		"-cl-std=CL1.2":                          func(o *options) { o.version = 120 },
		"-cl-std=CL2.0":                          func(o *options) { o.version = 200 },
		"-cl-std=CL3.0":                          func(o *options) { o.version = 300 },
		"-cl-opt-disable":                        func(o *options) { o.arithmetic.Unoptimized = true },
		"-cl-strict-aliasing":                    noEffect,
		"-cl-uniform-work-group-size":            noEffect,
		"-cl-kernel-arg-info":                    noEffect,
		"-g":                                     noEffect,
	}),
	valued: map[string]func(*options, string){
		"-D": (*options).define,
		"-U": func(o *options, name string) { o.directives = append(o.directives, "#undef "+name) },
		"-I": func(o *options, dir string) { o.includeDirs = append(o.includeDirs, dir) },
	},
}

// withMathFlags adds the options that both the compiler and the linker take.
func withMathFlags(flags map[string]func(*options)) map[string]func(*options) {
	flags["-cl-denorms-are-zero"] = func(o *options) { o.arithmetic.FlushDenormals = true }
	flags["-cl-no-signed-zeros"] = func(o *options) { o.arithmetic.NoSignedZeros = true }
	flags["-cl-finite-math-only"] = func(o *options) { o.arithmetic.FiniteMath = true }
	flags["-cl-unsafe-math-optimizations"] = (*options).allowUnsafeMath
	flags["-cl-no-subgroup-ifp"] = noEffect
	flags["-cl-fast-relaxed-math"] = func(o *options) {
		o.allowUnsafeMath()
		o.arithmetic.FiniteMath = true
		o.fastRelaxedMath = true
	}
	return flags
}

func noEffect(*options) {}

// allowUnsafeMath also sets the three options that the specification says it includes.
func (o *options) allowUnsafeMath() {
	o.arithmetic.UnsafeMath = true
	o.arithmetic.NoSignedZeros = true
	o.arithmetic.MadEnable = true
	o.arithmetic.FlushDenormals = true
}

func (o *options) define(definition string) {
	// As in clang, a definition ends at a line break.
	definition, _, _ = strings.Cut(strings.ReplaceAll(definition, "\r", "\n"), "\n")
	name, body, hasBody := strings.Cut(definition, "=")
	if !hasBody {
		body = "1"
	}
	o.directives = append(o.directives, "#define "+name+" "+body)
}

// leftOut names what the options with some prefixes belong to.
var leftOut = []struct{ prefix, feature string }{
	{"-x", "SPIR"}, {"-spir-std", "SPIR"}, {"-cl-std=CLC++", "C++ for OpenCL"}, {"-cl-std=c++", "C++ for OpenCL"},
}

func parseOptions(s string, set optionSet) (*options, error) {
	if len(s) > MaxOptions {
		return nil, fmt.Errorf("the options have %d bytes, and the limit is %d", len(s), MaxOptions)
	}
	words, err := splitWords(s)
	if err != nil {
		return nil, err
	}
	o := new(options)
	for i := 0; i < len(words); i++ {
		word := strings.Replace(words[i], "-cl-std=cl", "-cl-std=CL", 1)
		if apply := set.flags[word]; apply != nil {
			apply(o)
			continue
		}
		name := word[:min(len(word), 2)]
		if set.valued[name] == nil {
			return nil, set.unknown(word)
		}
		value := words[i][len(name):]
		if value == "" && i+1 == len(words) {
			return nil, fmt.Errorf("option %s needs a value", name)
		}
		if value == "" {
			i++
			value = words[i]
		}
		set.valued[name](o, value)
	}
	return o, nil
}

func (set optionSet) unknown(word string) error {
	for _, out := range leftOut {
		if strings.HasPrefix(word, out.prefix) {
			return fmt.Errorf("option %s is for %s, which this device does not support", text.Quote(word), out.feature)
		}
	}
	if !strings.HasPrefix(word, "-") {
		return fmt.Errorf("%s is no option: put a path or a definition that has spaces in double quotes", text.Quote(word))
	}
	return fmt.Errorf("unknown option %s; the nearest is %s", text.Quote(word), text.Nearest(word, slices.Sorted(maps.Keys(set.flags))))
}

// splitWords splits options at white space. Double quotes hold a word together, and so do single
// ones around a path: in -DC='x' they are C's. A backslash escapes only a double quote or a space,
// since Windows paths are full of them.
func splitWords(s string) ([]string, error) {
	var words []string
	var word []byte
	var quote byte
	inWord := false
	for i := 0; i < len(s); i++ {
		c := s[i]
		switch {
		case c == '\\' && (strings.HasPrefix(s[i+1:], `"`) || quote == 0 && strings.HasPrefix(s[i+1:], " ")):
			i++
			word = append(word, s[i])
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			word = append(word, c)
		case c == '"' || c == '\'' && (!inWord || string(word) == "-I"):
			quote = c
		case strings.IndexByte(" \t\n\v\f\r", c) >= 0:
			if inWord {
				words = append(words, string(word))
			}
			word = word[:0]
			inWord = false
			continue
		default:
			word = append(word, c)
		}
		inWord = true
	}
	if quote != 0 {
		return nil, errors.New("a quote in the options is not closed")
	}
	if inWord {
		words = append(words, string(word))
	}
	return words, nil
}
