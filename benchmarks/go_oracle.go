// Command go_oracle prints what go/types resolves each call to, as one JSON object a line.
//
// It reads the output of `go list -e -test -deps -json`, and reports the files below the folder
// that is its argument.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
)

type listed struct {
	Dir, ImportPath, ForTest string
	GoFiles                  []string
	ImportMap                map[string]string
}

type call struct {
	Line       int
	Kind, Name string // func, var, field or type
	File       string // of the declaration, from the root; empty if it lies elsewhere
	Declared   int
}

type importer func(path string) (*types.Package, error)

func (find importer) Import(path string) (*types.Package, error) { return find(path) }

var (
	fset     = token.NewFileSet()
	root     = os.Args[1] + string(filepath.Separator)
	parsed   = map[string]*ast.File{}
	checked  = map[string]*types.Package{"unsafe": types.Unsafe}
	reported = map[*ast.File]bool{}
)

func main() {
	output := bufio.NewWriter(os.Stdout)
	defer output.Flush()
	for input := json.NewDecoder(os.Stdin); input.More(); {
		var pkg listed
		if err := input.Decode(&pkg); err != nil {
			panic(err)
		}
		if checked[pkg.ImportPath] == nil && !strings.HasSuffix(pkg.ImportPath, ".test") {
			check(pkg, json.NewEncoder(output))
		}
	}
}

func check(pkg listed, output *json.Encoder) {
	var files, due []*ast.File
	for _, name := range pkg.GoFiles {
		path := filepath.Join(pkg.Dir, name)
		if parsed[path] == nil {
			parsed[path], _ = parser.ParseFile(fset, path, nil, parser.SkipObjectResolution)
		}
		if file := parsed[path]; file != nil {
			files = append(files, file)
			if strings.HasPrefix(path, root) && !reported[file] {
				due, reported[file] = append(due, file), true
			}
		}
	}
	errors := 0
	config := types.Config{
		IgnoreFuncBodies: len(due) == 0,
		Error:            func(error) { errors++ },
		Importer: importer(func(path string) (*types.Package, error) {
			if mapped, ok := pkg.ImportMap[path]; ok {
				path = mapped
			}
			if found := checked[path]; found != nil {
				return found, nil
			}
			return nil, fmt.Errorf("%s is not listed", path)
		}),
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	path, _, _ := strings.Cut(pkg.ImportPath, " ")
	checked[pkg.ImportPath], _ = config.Check(path, fset, files, info)
	for _, file := range due {
		name, _ := place(file.Package)
		output.Encode(map[string]any{"File": name, "Errors": errors, "Calls": calls(file, info)})
	}
}

func place(pos token.Pos) (string, int) {
	position := fset.PositionFor(pos, false)
	if name, ok := strings.CutPrefix(position.Filename, root); ok {
		return filepath.ToSlash(name), position.Line
	}
	return "", 0
}

func calls(file *ast.File, info *types.Info) []call {
	found := []call{}
	ast.Inspect(file, func(node ast.Node) bool {
		if expression, ok := node.(*ast.CallExpr); ok {
			if object, kind := callee(expression.Fun, info); kind != "" {
				_, line := place(expression.Lparen)
				home, declared := place(object.Pos())
				found = append(found, call{line, kind, object.Name(), home, declared})
			}
		}
		return true
	})
	return found
}

func callee(expression ast.Expr, info *types.Info) (types.Object, string) {
	switch it := ast.Unparen(expression).(type) {
	case *ast.SelectorExpr:
		return callee(it.Sel, info)
	case *ast.IndexListExpr:
		return callee(it.X, info)
	case *ast.IndexExpr:
		if object, kind := callee(it.X, info); kind == "func" || kind == "type" {
			return object, kind
		}
	case *ast.Ident:
		switch object := info.Uses[it].(type) {
		case *types.Func, *types.Builtin:
			return object, "func"
		case *types.TypeName:
			return object, "type"
		case *types.Var:
			if object.IsField() {
				return object, "field"
			}
			return object, "var"
		}
	}
	return nil, ""
}
