package cluster

import (
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy/manifest"
)

// layoutOf takes members as "path: names of objects". A path that ends in .yaml is a file, and any other a unit.
func layoutOf(members ...string) map[string]*Node {
	l, nodes := NewLayout(), map[string]*Node{}
	for _, member := range members {
		path, names, _ := strings.Cut(member, ":")
		if strings.HasSuffix(path, ".yaml") {
			nodes[path] = l.AddFile(path)
		} else {
			nodes[path] = l.AddUnit(path)
		}
		for name := range strings.FieldsSeq(names) {
			l.Define(nodes[path], manifest.ID{Kind: "Deployment", Name: name})
		}
	}
	l.Settle()
	return nodes
}

func TestWhichMembersShareACluster(t *testing.T) {
	tests := []struct {
		name    string
		members []string
		shared  bool
	}{
		{"folders with different objects", []string{"a/x.yaml: web", "b/x.yaml: api"}, true},
		{"folders with one object in common", []string{"a/x.yaml: web db", "b/deep/x.yaml: web api"}, false},
		{"files of one alternative", []string{"a/x.yaml: web", "a/y.yaml: api", "b/x.yaml: web"}, true},
		{"two units", []string{"a: web", "b: web"}, false},
		{"a unit and a file in its folder", []string{"a: web", "a/x.yaml: web"}, false},
		{"files with one object in common", []string{"x.yaml: web", "y.yaml: web"}, true},
		{"files with most in common", []string{"x.yaml: web api", "y.yaml: web api db"}, false},
		{"files with few in common", []string{"x.yaml: web api a b c", "y.yaml: web api d e f"}, true},
	}
	for _, tt := range tests {
		nodes := layoutOf(tt.members...)
		cluster := func(i int) *Node { return nodes[strings.Split(tt.members[i], ":")[0]].Cluster() }
		if shared := cluster(0) == cluster(1); shared != tt.shared {
			t.Errorf("%s: shared is %v", tt.name, shared)
		}
	}
}

func TestWhatAViewerSees(t *testing.T) {
	nodes := layoutOf("envs/prod/a: web", "envs/prod/b: api", "envs/staging: web", "envs/dev: web", "policies: p", "tools: t")
	tests := []struct{ viewer, holders, want string }{
		{"envs/prod/a", "envs/prod/b", "envs/prod/b"},
		{"envs/prod/a", "policies", "policies"},
		{"envs/prod/a", "envs/staging policies", "policies"},
		{"tools", "envs/staging", ""},
		{"tools", "envs/staging envs/dev", ""},
		{"tools", "envs/prod/b envs/staging envs/dev", "envs/prod/b envs/staging envs/dev"},
	}
	for _, tt := range tests {
		got := Visible(nodes[tt.viewer], strings.Fields(tt.holders), func(path string) *Node { return nodes[path] })
		if !slices.Equal(got, strings.Fields(tt.want)) {
			t.Errorf("of %s, %s sees %v", tt.holders, tt.viewer, got)
		}
	}
}

func TestANamedClusterStandsApart(t *testing.T) {
	l := NewLayout()
	nodes := map[string]*Node{"prod": l.AddNamed("prod"), "staging": l.AddNamed("staging"), "loose": l.AddFile("a.yaml")}
	l.Settle()
	for viewer := range nodes {
		if got := Visible(nodes[viewer], []string{"prod", "staging", "loose"}, func(name string) *Node { return nodes[name] }); !slices.Equal(got, []string{viewer}) {
			t.Errorf("%s sees %v", viewer, got)
		}
	}
}
