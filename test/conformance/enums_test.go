package conformance

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// enumValues returns the string constants of each named type, keyed by "package.Type". It reads
// the source, as OpenAPI lists the values of only some types, and only the older server's own.
func enumValues(sites []*site) map[string][]string {
	packages := map[string]bool{}
	for _, s := range sites {
		if name := s.goType.PkgPath(); strings.HasPrefix(name, "k8s.io/") {
			packages[name] = true
		}
	}
	values := map[string][]string{}
	listed := must(exec.Command("go", append([]string{"list", "-find", "-f", "{{.ImportPath}} {{.Dir}}"}, slices.Sorted(maps.Keys(packages))...)...).Output())
	for line := range strings.Lines(string(listed)) {
		name, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		for _, file := range must(filepath.Glob(filepath.Join(dir, "types*.go"))) {
			for node := range ast.Preorder(must(parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution))) {
				spec, ok := node.(*ast.ValueSpec)
				if !ok || len(spec.Values) != 1 {
					continue
				}
				typeName, value := spec.Type, spec.Values[0]
				if conversion, ok := value.(*ast.CallExpr); ok && len(conversion.Args) == 1 {
					typeName, value = conversion.Fun, conversion.Args[0]
				}
				ident, _ := typeName.(*ast.Ident)
				if literal, _ := value.(*ast.BasicLit); ident != nil && literal != nil && literal.Kind == token.STRING {
					values[name+"."+ident.Name] = append(values[name+"."+ident.Name], must(strconv.Unquote(literal.Value)))
				}
			}
		}
	}
	return values
}
