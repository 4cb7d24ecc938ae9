// Package kerneltest has small image kernels of the kinds that people write, each with a launch and
// with bugs to plant in it.
//
// A kernel's file starts with lines such as "// args: src=photo dst=64x48,R/FLOAT". The keys are args,
// global, local and options, as `climage kernel` takes them, and bug, which is "old text => new text".
// An argument may be the name of one of the package's inputs.
package kerneltest

import (
	"embed"
	"io/fs"
	"path"
	"strings"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/clc"
	"github.com/climage/climage/internal/clc/types"
	"github.com/climage/climage/internal/launch"
)

//go:embed kernels/*.cl
var files embed.FS

// Kernel is a source with its launch.
type Kernel struct {
	Name, Source string
}

// Of returns a kernel of the caller's own.
func Of(source string) Kernel { return Kernel{"test.cl", source} }

// All returns the package's kernels.
func All() (all []Kernel) {
	names, _ := fs.Glob(files, "kernels/*.cl")
	for _, name := range names {
		source, _ := files.ReadFile(name)
		all = append(all, Kernel{path.Base(name), string(source)})
	}
	return all
}

func (k Kernel) settings(key string) (values []string) {
	for line := range strings.Lines(k.Source) {
		if value, found := strings.CutPrefix(line, "// "+key+":"); found {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}

// Bugs returns the kernel with each of its bugs planted, under a name that says which.
func (k Kernel) Bugs(t testing.TB) (bugs []Kernel) {
	t.Helper()
	for _, bug := range k.settings("bug") {
		right, wrong, _ := strings.Cut(bug, " => ")
		last := strings.LastIndex(k.Source, right)
		if last < strings.LastIndex(k.Source, "// bug:")+len(bug) {
			t.Fatalf("%s has no %q", k.Name, right)
		}
		bugs = append(bugs, Kernel{k.Name + " with " + wrong, k.Source[:last] + wrong + k.Source[last+len(right):]})
	}
	return bugs
}

// Launch compiles the kernel for a profile, and returns its launch and the parameters that it may write.
func (k Kernel) Launch(t testing.TB, profile device.Profile) (l *launch.Launch, outputs []int) {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("%s: %v", k.Name, err)
		}
	}
	program, err := clc.Build(clc.Source{Name: k.Name, Text: k.Source, Options: strings.Join(k.settings("options"), " ")}, launch.TargetOf(profile))
	check(err)
	l = &launch.Launch{Program: program, Kernel: program.Kernels()[0]}
	words := strings.Fields(strings.Join(k.settings("args"), " "))
	for i, word := range words {
		name, value, _ := strings.Cut(word, "=")
		if inputs[value] != nil {
			words[i] = name + "=" + saveInput(t, value)
		}
	}
	check((&launch.Loader{MaxBytes: 1 << 30}).Arguments(l, words))
	for key, sizes := range map[string]*[]int{"global": &l.Global, "local": &l.Local} {
		for _, value := range k.settings(key) {
			*sizes, err = launch.ParseSizes(value, 1)
			check(err)
		}
	}
	if l.Global == nil {
		l.Global, err = l.WrittenSize()
		check(err)
	}
	for i, p := range l.Kernel.Params {
		if p.Access == types.WriteOnly || p.Access == types.ReadWrite || p.Space == types.Global && p.Type.Kind == types.Pointer && p.Qualifiers&types.Const == 0 {
			outputs = append(outputs, i)
		}
	}
	return l, outputs
}
