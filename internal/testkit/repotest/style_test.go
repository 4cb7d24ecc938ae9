package repotest

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

// The linter finds a call in the header of an if, but not an assignment.
func TestHeadersOnlyDeclare(t *testing.T) {
	files := token.NewFileSet()
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case filepath.Ext(path) != ".go":
			return nil
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			var header ast.Stmt
			switch s := node.(type) {
			case *ast.IfStmt:
				header = s.Init
			case *ast.SwitchStmt:
				header = s.Init
			}
			if assignment, assigns := header.(*ast.AssignStmt); header != nil && (!assigns || assignment.Tok != token.DEFINE) {
				t.Errorf("%v: give this side effect a line of its own", files.Position(header.Pos()))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
