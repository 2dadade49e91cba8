package window

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// ImGui hands the text of these to printf, where a "%" in a name from a file would read the stack.
var takesFormat = regexp.MustCompile(`^(Text|TextWrapped|TextColored|TextDisabled|TextAligned|LabelText|BulletText|SetTooltip|SetItemTooltip|LogText|DebugLog|TreeNode(Ex)?(StrStr|Ptr))V?$`)

func TestNoTextIsTakenAsAFormat(t *testing.T) {
	names, err := filepath.Glob("../*/*.go")
	if err != nil || len(names) == 0 {
		t.Fatal(names, err)
	}
	files := token.NewFileSet()
	for _, name := range names {
		file, err := parser.ParseFile(files, name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			call, isCall := node.(*ast.CallExpr)
			if !isCall || len(call.Args) == 0 {
				continue
			}
			function, isSelector := call.Fun.(*ast.SelectorExpr)
			if !isSelector || !takesFormat.MatchString(function.Sel.Name) {
				continue
			}
			text, isLiteral := call.Args[len(call.Args)-1].(*ast.BasicLit)
			if owner, _ := function.X.(*ast.Ident); owner != nil && owner.Name == "imgui" && (!isLiteral || strings.Contains(text.Value, "%")) {
				t.Errorf("%s: imgui.%s takes a format; use Panels.text", files.Position(call.Pos()), function.Sel.Name)
			}
		}
	}
}
