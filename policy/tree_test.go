package policy_test

import (
	"fmt"
	"io/fs"
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/source/tree"
)

// repository is some files, by their paths.
type repository map[string]string

// parseRepository reads files that each follow a line such as "-- a/b.yaml --".
func parseRepository(text string) repository {
	r := repository{}
	for _, file := range txtar.Parse([]byte(text)).Files {
		r[file.Name] = string(file.Data)
	}
	return r
}

// with returns a copy in which the names and texts, given by turns, are set. An empty text removes a file.
func (r repository) with(changes ...string) repository {
	changed := maps.Clone(r)
	for i := 0; i < len(changes); i += 2 {
		if changed[changes[i]] = changes[i+1]; changes[i+1] == "" {
			delete(changed, changes[i])
		}
	}
	return changed
}

// edited returns a copy with some text of one file replaced.
func (r repository) edited(t testing.TB, name, from, to string) repository {
	t.Helper()
	if !strings.Contains(r[name], from) {
		t.Fatalf("%s has no %q", name, from)
	}
	return r.with(name, strings.ReplaceAll(r[name], from, to))
}

func (r repository) files() fs.FS {
	files := fstest.MapFS{}
	for name, text := range r {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

func (r repository) tree(paths ...string) *tree.Tree {
	return &tree.Tree{FS: r.files(), Layout: tree.Layout{Paths: paths}}
}

// placesOf lists a report's findings as "file:line rule", with "?" before each warning, and its skips as "file skipped as code".
func placesOf(report *api.Report) string {
	var parts []string
	for _, result := range report.Results {
		for _, f := range result.Errors {
			parts = append(parts, fmt.Sprintf("%s:%d %s", f.Source, f.Line, f.Rule))
		}
		for _, f := range result.Warnings {
			parts = append(parts, fmt.Sprintf("?%s:%d %s", f.Source, f.Line, f.Rule))
		}
		if result.Status == api.StatusSkipped {
			parts = append(parts, fmt.Sprintf("%s skipped as %s", result.Source, result.Skip))
		}
	}
	return strings.Join(parts, "; ")
}

// walked is a repository, and its whole verdict as placesOf gives it.
type walked struct {
	name  string
	files repository
	want  string
}

func expectPlaces(t *testing.T, request policy.Request, examples []walked) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			request.Tree = e.files.tree()
			if report := check(t, request); placesOf(report) != e.want {
				t.Errorf("got  %s\nwant %s\n%+v", placesOf(report), e.want, report.Results)
			}
		})
	}
}

// web is a valid Deployment. Its replicas are on line 6, its selector's label on line 9, and its container on line 16.
const web = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 3
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
        - name: web
          image: nginx:1.29
`

// privilegedWeb breaks the baseline Pod Security level on line 19.
const privilegedWeb = web + `          securityContext:
            privileged: true
`

const baselineNamespace = `apiVersion: v1
kind: Namespace
metadata:
  name: default
  labels:
    pod-security.kubernetes.io/enforce: baseline
`

const plainNamespace = `apiVersion: v1
kind: Namespace
metadata:
  name: default
`

const twoPodsQuota = `apiVersion: v1
kind: ResourceQuota
metadata:
  name: pods
spec:
  hard:
    pods: 2
`

const webService = `apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector:
    app: web
  ports:
    - port: 80
`

func named(text, name string) string { return strings.ReplaceAll(text, "web", name) }

func kustomizationOf(resources ...string) string {
	return "resources:\n  - " + strings.Join(resources, "\n  - ") + "\n"
}

const chartFile = "apiVersion: v2\nname: web\nversion: 1.0.0\n"

// widgetCRD allows a size of at most 10.
const widgetCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
spec:
  group: example.com
  scope: Namespaced
  names:
    plural: widgets
    kind: Widget
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            size:
              type: integer
              maximum: 10
`

// widget has its size on line 5.
const widget = `apiVersion: example.com/v1
kind: Widget
metadata:
  name: web
size: 20
`
