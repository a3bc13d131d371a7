// Package settings reads a .kubevet.yaml file. Its keys are the names of the CLI's flags.
package settings

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/kubevet/kubevet/internal/suggest"
	"github.com/kubevet/kubevet/policy/manifest"
)

var (
	// ForFolder are the keys that a subfolder's file can set for what lies below it.
	ForFolder = []string{
		"apply", "catalog", "context", "exclude", "fail-on", "feature-gates", "ignore-kind", "ignore-path", "ignore-rule",
		"kubernetes-version", "namespace", "node-memory", "pod-security", "require",
	}
	// ForRun are the keys that hold for a whole run or a server. They count only in the file that the run starts with.
	ForRun = []string{
		"allow-empty", "as", "base", "cors-origin", "drain-delay", "log-level", "max-alias-bytes", "max-archive-files",
		"max-body-bytes", "max-build-time", "max-check-time", "max-connections", "max-depth", "max-file-bytes", "max-findings",
		"max-list-items", "max-object-bytes", "max-objects", "max-render-time", "max-rendered-bytes", "max-values", "max-worker-memory", "only-new", "output",
		"previous", "queue-timeout", "quiet", "release", "request-timeout", "set", "steps", "subresource", "targets",
		"tls-cert-file", "tls-key-file", "values", "verbose",
	}
	// NotInFile keeps a checked-out repository from making kubevet write files or use the network.
	NotInFile = []string{"cache-dir", "config", "default-path", "diff", "fix", "listen", "pull", "pull-host", "report", "server", "token-file", "write"}
)

// Names lists every setting.
func Names() []string { return slices.Concat(ForFolder, ForRun, NotInFile) }

// Setting is one key of a file.
type Setting struct {
	Name string
	// Values has a scalar as it is written, a list's items, or a map's entries as key=value.
	Values []string
	// Place is the file and the line.
	Place string
}

// Parse returns a file's settings in order. An unknown key is an error.
func Parse(file manifest.Source) ([]Setting, error) {
	if file.IsEmpty() {
		return nil, nil
	}
	var nodes map[string]yaml.Node
	if err := yaml.Load(file.Text, &nodes); err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	var all []Setting
	for name, node := range nodes {
		all = append(all, Setting{name, valuesOf(&node), fmt.Sprint(file.Name, ":", node.Line)})
	}
	slices.SortFunc(all, func(a, b Setting) int { return nodes[a.Name].Line - nodes[b.Name].Line })
	for _, s := range all {
		switch {
		case !slices.Contains(Names(), s.Name):
			return nil, errors.New(strings.TrimSpace(fmt.Sprintf("%s: there is no setting %q. %s", s.Place, s.Name, suggest.DidYouMean(s.Name, Names()))))
		case slices.Contains(NotInFile, s.Name):
			return nil, fmt.Errorf("%s: %s can only be given as a flag or a variable", s.Place, s.Name)
		}
	}
	return all, nil
}

// valuesOf keeps scalars as written, so that the version 1.40 is not the number 1.4.
func valuesOf(node *yaml.Node) []string {
	var values []string
	switch node.Kind {
	case yaml.AliasNode:
		return valuesOf(node.Alias)
	case yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			values = append(values, pair[0].Value+"="+pair[1].Value)
		}
	case yaml.SequenceNode:
		for _, item := range node.Content {
			values = append(values, item.Value)
		}
	default:
		if node.ShortTag() != "!!null" {
			values = append(values, node.Value)
		}
	}
	return values
}

// Text is the setting as one value.
func (s Setting) Text() string { return strings.Join(s.Values, ",") }

// Words is the setting as a list whose items may also have commas between them.
func (s Setting) Words() []string {
	return strings.FieldsFunc(s.Text(), func(r rune) bool { return r == ',' || r == ' ' })
}

// Gates reads feature gates that are written as Name=true.
func Gates(words []string) (map[string]bool, error) {
	gates := map[string]bool{}
	for _, gate := range words {
		name, value, _ := strings.Cut(gate, "=")
		on, err := strconv.ParseBool(value)
		if err != nil {
			return nil, fmt.Errorf("write the feature gate %q as %s=true or %[2]s=false", gate, name)
		}
		gates[strings.TrimSpace(name)] = on
	}
	return gates, nil
}
