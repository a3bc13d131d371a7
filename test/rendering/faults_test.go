package rendering

import (
	"regexp"
	"slices"
	"strings"
)

// line is a line of YAML or of a template, cut around its key and its value.
type line struct {
	text string
	// lead is the indentation, with the dash of a list's item.
	lead, key, value string
}

var linePattern = regexp.MustCompile(`^(\s*(?:- +)?)(?:([\w./"-]+):(?: +|$))?(.*?)(?:\s+#.*)?\s*$`)

func parseLine(text string) line {
	parts := linePattern.FindStringSubmatch(text)
	return line{text, parts[1], parts[2], parts[3]}
}

func (l line) isItem() bool { return strings.Contains(l.lead, "-") }

// hasScalar holds for a key or an item whose whole value is on the line.
func (l line) hasScalar() bool {
	opensBlock := l.value == "" || strings.ContainsAny(l.value[:1], "|>&*[#") || l.value == "{}"
	return (l.key != "" || l.isItem()) && !opensBlock && !controlAction.MatchString(l.value)
}

func (l line) with(value string) []string {
	if l.key == "" {
		return []string{l.lead + value}
	}
	return []string{l.lead + l.key + ": " + value}
}

func (l line) indent() string { return strings.Repeat(" ", len(l.lead)) }

// fault is a kind of mistake.
type fault struct {
	name string
	fits func(line) bool
	// make returns the lines that take the place of one.
	make func(line) []string
}

var (
	controlAction = regexp.MustCompile(`\{\{-?\s*(if|else|end|range|with|define|/\*|\$\w+ :?=)|nindent`)
	number        = regexp.MustCompile(`^\d+$`)
	enumerated    = regexp.MustCompile(`^"?[A-Z][A-Za-z]+"?$`)
	assignment    = regexp.MustCompile(`^[\w.-]+=`)
)

func keyIs(pattern string) func(line) bool {
	key := regexp.MustCompile("(?i)" + pattern)
	return func(l line) bool { return l.hasScalar() && key.MatchString(l.key) }
}

func valueIs(pattern *regexp.Regexp) func(line) bool {
	return func(l line) bool { return l.hasScalar() && pattern.MatchString(l.value) }
}

func isEmpty(value, keyPattern string) func(line) bool {
	key := regexp.MustCompile("(?i)" + keyPattern)
	return func(l line) bool { return l.value == value && key.MatchString(l.key) }
}

func set(value string) func(line) []string { return func(l line) []string { return l.with(value) } }

// fill puts lines into an empty map or list.
func fill(lines ...string) func(line) []string {
	return func(l line) []string {
		filled := []string{l.lead + l.key + ":"}
		for _, text := range lines {
			filled = append(filled, l.indent()+"  "+text)
		}
		return filled
	}
}

func isField(l line) bool {
	return l.key != "" && !slices.Contains([]string{"apiVersion", "kind", "metadata"}, l.key)
}

var faults = []fault{
	{"bad quantity", keyIs(`^(cpu|memory|storage|size|sizeLimit)$`), set("12QB")},
	{"bad quantity", isEmpty("{}", `resources$`), fill("limits:", "  memory: 512MB")},
	{"bad name", keyIs(`(name|namespace|override|prefix|suffix|host)$`), set("Bad_Name")},
	{"bad name", func(l line) bool {
		return l.key == "" && !l.isItem() && strings.HasSuffix(l.value, "}}") && strings.Contains(l.value, "trunc") && !controlAction.MatchString(l.value)
	}, func(l line) []string { return []string{l.text + "_Bad"} }},
	{"bad label", keyIs(`^(app|component|tier|team|stage|part-of|.*/.*)$`), set("not a label!")},
	{"bad label", isEmpty("{}", `(labels|annotations|selector)$`), fill("bad key!: planted")},
	{"bad port", keyIs(`port$`), set("70000")},
	{"negative number", valueIs(number), set("-3")},
	{"bad enum", valueIs(enumerated), set("Sometimes")},
	{"bad enum", keyIs(`(type|policy|protocol|scheme)$`), set("Sometimes")},
	{"bad text", line.hasScalar, set("no such thing!")},
	{"wrong type", valueIs(regexp.MustCompile(`^(\d+|true|false)$`)), set("many")},
	{"wrong type", line.hasScalar, set("12.5")},
	{"wrong type", line.hasScalar, set("[planted]")},
	{"unknown field", func(l line) bool { return isField(l) && !l.isItem() }, func(l line) []string {
		return []string{l.indent() + "plantedField: 1", l.text}
	}},
	{"unknown field", isField, func(l line) []string { return []string{strings.Replace(l.text, l.key+":", l.key+"z:", 1)} }},
	{"unknown field", isEmpty("{}", `(context|affinity|strategy|probe|config)$`), fill("plantedField: 1")},
	{"unknown field", isEmpty("[]", `.`), fill("- name: planted", "  plantedField: 1")},
	{"unknown field", func(l line) bool { return l.key == "path" && strings.HasPrefix(l.value, "/spec") }, func(l line) []string { return l.with(l.value + "z") }},
	{"missing field", func(l line) bool { return isField(l) && l.hasScalar() && !l.isItem() }, func(line) []string { return nil }},
	{"bad key", func(l line) bool { return l.key == "" && assignment.MatchString(l.value) }, func(l line) []string { return l.with("bad key!" + l.value) }},
	{"bad text", func(l line) bool { return l.key == "" && assignment.MatchString(l.value) }, func(l line) []string {
		return l.with(assignment.FindString(l.value) + "no such thing!")
	}},
}
