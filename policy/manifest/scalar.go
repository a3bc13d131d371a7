package manifest

import (
	"encoding/json"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	kubectlyaml "sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/policy/finding"
)

// resolveScalar gives a scalar the value that kubectl would. kubectl reads YAML 1.1, where our
// parser reads 1.2, so all but the plainest cases are put to kubectl's own library.
func resolveScalar(n *Node, source *yaml.Node) *fault {
	n.Kind, n.Value = String, source.Value
	n.Plain = source.Style == 0 && source.Anchor == ""
	switch {
	case source.Style&yaml.TaggedStyle != 0:
		if !strings.HasPrefix(source.Tag, "!!") {
			return nil
		}
		return askKubectl(n, tagged(source))
	case source.Style != 0, n.End-n.Start != len(source.Value) && source.Anchor == "":
		// Quoted, or on several lines.
		n.Plain = false
		return nil
	}
	switch n.Value {
	case "", "~", "null", "Null", "NULL":
		n.Kind, n.Value = Null, "null"
	case "true", "True", "TRUE", "y", "Y", "yes", "Yes", "YES", "on", "On", "ON":
		n.Kind, n.Value = Literal, "true"
	case "false", "False", "FALSE", "n", "N", "no", "No", "NO", "off", "Off", "OFF":
		n.Kind, n.Value = Literal, "false"
	default:
		if isSmallDecimal(n.Value) {
			n.Kind = Literal
		} else if mayBeNumber(n.Value) {
			return askKubectl(n, n.Value)
		}
	}
	return nil
}

// resolveKey mends what resolveScalar has made of a key, with the fault that it found. kubectl writes a number otherwise in a key than in a value.
func resolveKey(n *Node, source *yaml.Node, problem *fault) *fault {
	n.merges = source.Value == "<<" && source.Tag == "!!merge"
	isNumber := n.Kind == Literal && n.Value != "true" && n.Value != "false"
	isUnusual := isNumber && (source.Style != 0 || !isSmallDecimal(source.Value))
	if !isUnusual && (problem == nil || problem.Rule != finding.Syntax) {
		return problem
	}
	written := source.Value
	if source.Style&yaml.TaggedStyle != 0 {
		written = tagged(source)
	}
	var entry map[string]int
	if converted, err := kubectlyaml.YAMLToJSON([]byte("? " + written + "\n: 0")); err != nil || json.Unmarshal(converted, &entry) != nil {
		return syntaxFault(n.Start, "kubectl cannot read this as a key").withHint("Quote it.")
	}
	for name := range entry {
		n.Kind, n.Value = String, name
	}
	return nil
}

func tagged(source *yaml.Node) string { return source.Tag + " " + strconv.Quote(source.Value) }

func isSmallDecimal(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text == "0" || text[0] != '0' && len(text) < 19
}

// mayBeNumber rules out most strings that start like a number, such as 100m, 1.2.3 and --flag.
func mayBeNumber(text string) bool {
	if !isNumberByte(text[0]) || text == "-" || strings.HasPrefix(text, "--") || strings.Count(text, ".") > 1 {
		return false
	}
	switch strings.ToLower(strings.TrimLeft(text, "+-")) {
	case ".inf", ".nan":
		return true
	}
	return strings.Trim(text, "0123456789abcdefABCDEFxXoO_.+-") == ""
}

func kubectlError(text []byte) error {
	_, err := kubectlyaml.YAMLToJSON(text)
	return err
}

func askKubectl(n *Node, scalar string) *fault {
	converted, err := kubectlyaml.YAMLToJSON([]byte(scalar))
	if err != nil || len(converted) == 0 || converted[0] == '[' || converted[0] == '{' {
		return syntaxFault(n.Start, "the value does not fit its tag, or JSON has no such value").withHint("Quote it, if it is text.")
	}
	switch converted[0] {
	case '"':
		_ = json.Unmarshal(converted, &n.Value)
	case 'n':
		n.Kind, n.Value = Null, "null"
	default:
		n.Kind, n.Value = Literal, string(converted)
	}
	return nil
}
