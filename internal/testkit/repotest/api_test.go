package repotest

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/climage/climage/internal/testkit/promise"
)

func TestTheAPIIsKept(t *testing.T) {
	all := packages(t)
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(all[slices.IndexFunc(all, func(p listed) bool { return p.ImportPath == path })].Export)
	})
	var features []string
	for _, p := range all {
		if !p.public() {
			continue
		}
		pkg, err := compiled.Import(p.ImportPath)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				for _, feature := range describe(object) {
					features = append(features, strings.TrimPrefix(p.ImportPath, module)+": "+feature)
				}
			}
		}
	}
	promise.Check(t, "testdata/api.txt", features)
}

// describe lists what a program can depend on in an object, a line for each thing.
func describe(object types.Object) []string {
	name := object.Name()
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("const %s %s = %s", name, typeName(object.Type()), object.Val().ExactString())}
	case *types.Var:
		return []string{fmt.Sprintf("var %s %s", name, typeName(object.Type()))}
	case *types.Func:
		return []string{"func " + name + signature(object.Signature())}
	}
	t := object.Type()
	var lines []string
	if fields, ok := t.Underlying().(*types.Struct); ok {
		lines = append(lines, "type "+name+" struct")
		for field := range fields.Fields() {
			if field.Exported() {
				lines = append(lines, fmt.Sprintf("field %s.%s %s", name, field.Name(), typeName(field.Type())))
			}
		}
		if types.Comparable(t) && len(lines) > 1 {
			lines = append(lines, "type "+name+" is comparable")
		}
	} else {
		// An interface is one line, since a method more breaks those who implement it.
		lines = append(lines, "type "+name+" "+typeName(t.Underlying()))
	}
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if f := method.Obj(); f.Exported() {
			receiver := name
			if types.NewMethodSet(t).Lookup(f.Pkg(), f.Name()) == nil {
				receiver = "*" + name
			}
			lines = append(lines, fmt.Sprintf("method (%s) %s%s", receiver, f.Name(), signature(f.(*types.Func).Signature())))
		}
	}
	return lines
}

// signature leaves out the names of parameters, which may change.
func signature(s *types.Signature) string {
	list := func(vars *types.Tuple, variadic bool) string {
		var names []string
		for v := range vars.Variables() {
			names = append(names, typeName(v.Type()))
		}
		if variadic {
			names[len(names)-1] = "..." + strings.TrimPrefix(names[len(names)-1], "[]")
		}
		return "(" + strings.Join(names, ", ") + ")"
	}
	generic := ""
	for param := range s.TypeParams().TypeParams() {
		generic += fmt.Sprintf("[%s %s]", param, typeName(param.Constraint()))
	}
	return generic + list(s.Params(), s.Variadic()) + strings.TrimSuffix(" "+list(s.Results(), false), " ()")
}

func typeName(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		if p.Path() == "image" {
			return "stdimage"
		}
		return p.Name()
	})
}

func TestEachPublicPackageHasADocCommentAndAnExample(t *testing.T) {
	for _, p := range packages(t) {
		if !p.public() {
			continue
		}
		examples := 0
		for _, name := range slices.Concat(p.TestGoFiles, p.XTestGoFiles) {
			file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			for _, decl := range file.Decls {
				if f, ok := decl.(*ast.FuncDecl); ok && strings.HasPrefix(f.Name.Name, "Example") {
					examples++
				}
			}
		}
		if p.Doc == "" || examples == 0 {
			t.Errorf("%s has %d examples, and the comment %q", p.ImportPath, examples, p.Doc)
		}
	}
}
