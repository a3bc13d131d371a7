package sample

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"strings"
)

// Hostile is a body that is made to cost too much, and the answer that it must get.
type Hostile struct {
	Name    string
	Body    func() io.Reader
	Zipped  bool
	Status  int
	Mention string
}

// CostlyCEL doubles the size of its type at each step, and so takes gigabytes to compile.
var CostlyCEL = "[1]" + strings.Repeat(".map(x,{x:x})", 18) + ".size() > 0"

// CostlyPolicy is a ValidatingAdmissionPolicy with CostlyCEL.
var CostlyPolicy = `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: costly
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE]
        resources: [pods]
  validations:
    - expression: "` + CostlyCEL + `"
`

// Hostiles has one of each sort.
func Hostiles() []Hostile {
	text := func(parts ...string) func() io.Reader {
		return func() io.Reader { return strings.NewReader(strings.Join(parts, "")) }
	}
	const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n"
	const ports = pod + "  - name: a\n    image: a\n    ports:\n"
	aliases := "l0: &l0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		aliases += fmt.Sprintf("l%d: &l%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*l%d, ", i-1), 9))
	}
	numbered := func(format string, count int) string {
		var out strings.Builder
		for i := range count {
			fmt.Fprintf(&out, format, i+1)
		}
		return out.String()
	}
	// A gzip stream may have many members, so a gigabyte is quick to make.
	var member bytes.Buffer
	zipper := gzip.NewWriter(&member)
	_, _ = zipper.Write(bytes.Repeat([]byte("#"), 1<<20))
	_ = zipper.Close()
	gigabyte := func() io.Reader {
		chunk := strings.Repeat("#", 1<<20)
		var parts []io.Reader
		for range 1 << 10 {
			parts = append(parts, strings.NewReader(chunk))
		}
		return io.MultiReader(parts...)
	}
	costly := strings.Replace(RouteCRD, "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$", strings.Repeat("(a|b){1000}", 50)+"c", 1)
	costly = strings.Replace(costly, "maxLength: 253", "minLength: 1", 1)
	return []Hostile{
		{"alias bomb", text(pod, aliases), false, 422, "max-alias-bytes"},
		{"100,000 levels", text(pod, "    ", strings.Repeat("[", 100_000)), false, 422, "max-depth"},
		{"gzip bomb", text(strings.Repeat(member.String(), 1<<10)), true, 413, "larger than"},
		{"1 GB", gigabyte, false, 413, "larger than"},
		{"huge quantity", text(pod, "  - {name: a, image: a, resources: {limits: {cpu: '1e999999999'}}}\n"), false, 422, "too large an exponent"},
		{"20,000 containers", text(pod, numbered("  - {name: c%d, image: a}\n", 20_000)), false, 422, "max-list-items"},
		{"20,000 ports", text(ports, numbered("    - containerPort: %d\n", 20_000)), false, 422, "max-list-items"},
		{"10,000 containers", text(pod, numbered("  - {name: c%d, image: a}\n", 10_000)), false, 200, `"valid": true`},
		{"10,000 equal ports", text(ports, strings.Repeat("    - containerPort: 80\n", 10_000)), false, 422, "too many times"},
		{"costly pattern", text(costly, "---\n{apiVersion: example.com/v1, kind: Route, metadata: {name: a}, spec: {host: ", strings.Repeat("a", 1<<20), "}}"),
			false, 422, "stopped at a limit"},
		{"costly CEL", text(CostlyPolicy), false, 422, "stopped at a limit"},
	}
}
