package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"testing"
)

// header returns the init statement of an if or a switch, and all that the statement tests.
func header(node ast.Node) (init ast.Stmt, tested []ast.Node) {
	switch node := node.(type) {
	case *ast.IfStmt:
		for branch := node; branch != nil; branch, _ = branch.Else.(*ast.IfStmt) {
			tested = append(tested, branch.Cond)
		}
		return node.Init, tested
	case *ast.TypeSwitchStmt:
		return node.Init, []ast.Node{node.Assign}
	case *ast.SwitchStmt:
		if node.Tag != nil {
			tested = append(tested, node.Tag)
		}
		for _, clause := range node.Body.List {
			for _, value := range clause.(*ast.CaseClause).List {
				tested = append(tested, value)
			}
		}
		return node.Init, tested
	default:
		return nil, nil
	}
}

// hidesWork reports whether a node is an if or a switch whose init statement does more than declare what is tested.
// Of the results of one call, it is enough that one is tested.
func hidesWork(node ast.Node) bool {
	init, tested := header(node)
	if init == nil {
		return false
	}
	declaration, isAssignment := init.(*ast.AssignStmt)
	if !isAssignment || declaration.Tok != token.DEFINE {
		return true
	}
	used := map[string]bool{}
	for _, expression := range tested {
		for inner := range ast.Preorder(expression) {
			if name, isName := inner.(*ast.Ident); isName {
				used[name.Name] = true
			}
		}
	}
	untested := slices.DeleteFunc(slices.Clone(declaration.Lhs), func(name ast.Expr) bool { return used[name.(*ast.Ident).Name] })
	return len(untested) > len(declaration.Lhs)-len(declaration.Rhs)
}

func TestHiddenWorkIsRecognised(t *testing.T) {
	for statement, want := range map[string]bool{
		"if ready {}":                            false,
		"if err := f(); err != nil {}":           false,
		"if value, found := m[k]; found {}":      false,
		"if a, b := f(), g(); a < b {}":          false,
		"if n := f(); ready {} else if n > 0 {}": false,
		"switch n := f(); { case n > 0: }":       false,
		"if s.Playing = true; ready {}":          true,
		"if err = f(); err != nil {}":            true,
		"if n++; n > 0 {}":                       true,
		"if f(); ready {}":                       true,
		"if n := f(); ready {}":                  true,
		"if a, b := f(), g(); a > 0 {}":          true,
		"if ready {} else if f(); late {}":       true,
		"switch f(); { case ready: }":            true,
	} {
		function, err := parser.ParseExpr("func() {" + statement + "}")
		if err != nil {
			t.Fatal(err)
		}
		if got := slices.ContainsFunc(slices.Collect(ast.Preorder(function)), hidesWork); got != want {
			t.Errorf("%s: got %v, want %v", statement, got, want)
		}
	}
}

func TestNoIfHidesAnAssignment(t *testing.T) {
	files := token.NewFileSet()
	err := filepath.WalkDir(".", func(name string, _ fs.DirEntry, err error) error {
		if name == "bin" || filepath.Base(name) == "testdata" {
			return fs.SkipDir
		}
		if err != nil || filepath.Ext(name) != ".go" {
			return err
		}
		file, err := parser.ParseFile(files, name, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if hidesWork(node) {
				t.Errorf("%s: an if or a switch may only declare what it tests; give the rest a statement of its own", files.Position(node.Pos()))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
