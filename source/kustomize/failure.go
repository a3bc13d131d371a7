package kustomize

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/redact"
)

// Kustomize tells of a failure only in words.

// rewordings turn its words into those of the cause alone, in this order.
var rewordings = []struct {
	name    string
	pattern func() *regexp.Regexp
	with    string
}{
	{"a component's quoted error", lazy.Regexp(`\\+"`), `"`},
	{"a component's quoted lines", lazy.Regexp(`\\+n`), " "},
	{"the way through the layers", lazy.Regexp(`(?s)^.*(?:recursed accumulation of path|recursed merging from path|accumulating resources from|merging resources from|couldn't make target for path) '[^']*': `), ""},
	{"the way into a list", lazy.Regexp(`accumulating (?:resources|components): |accumulateDirectory: "`), ""},
	{"the second try, as a folder", lazy.Regexp(`(?s)': must build at directory.*`), ""},
	{"a plugin's settings", lazy.Regexp("(?s)trouble configuring builtin \\w+ with config: `.*`: "), ""},
	{"an inline patch", lazy.Regexp(`(?s) (from )?\[patch: ".*"\]`), ""},
	{"a generator's address", lazy.Regexp(`merging from generator &\{.*?\}: `), ""},
	{"an object's id", lazy.Regexp(`id resid\.ResId\{.*?Kind:"(\w*)".*?Name:"([^"]*)".*?\}`), "$1 $2"},
	{"a whole object", lazy.Regexp(`(?s) in object \{.*`), ""},
	{"a line in bytes", lazy.Regexp(`(?s)line \[[\d ]*\] has invalid utf8 bytes.*`), "a line is not in UTF-8"},
	{"the decoder's steps", lazy.Regexp(`error unmarshaling JSON: while decoding JSON: json: `), ""},
	{"the build's own folders", lazy.Regexp(`(^|[\s'"(])/\d+/`), "$1"},
	{"the build's own files", lazy.Regexp(` in File: kubevet-resource-\d+\.yaml`), ""},
}

var layerInError = lazy.Regexp(`accumulation of path '/(\d+)[/']`)

// failingLayer is the innermost that the error names. A component can be built only within another.
func (b *build) failingLayer(failure string) *layer {
	l := b.layers[0]
	for _, named := range layerInError().FindAllStringSubmatch(failure, -1) {
		if id, _ := strconv.Atoi(named[1]); id < len(b.layers) && b.layers[id].isWithin(l) {
			l = b.layers[id]
		}
	}
	return l.owner()
}

// causeOf is the end of an error, without the paths of the build's own file system.
func causeOf(failure string) string {
	for _, rewording := range rewordings {
		failure = rewording.pattern().ReplaceAllString(failure, rewording.with)
	}
	cause := strings.Join(strings.Fields(failure), " ")
	for _, quote := range []string{`"`, "'"} {
		if strings.Count(cause, quote)%2 == 1 {
			cause = strings.Trim(cause, quote)
		}
	}
	return cause
}

// withoutSecrets is needed because some errors print a whole object, or a generator's literals.
func (b *build) withoutSecrets(cause string, entries []entry) string {
	var secrets redact.Values
	for _, e := range entries {
		for _, document := range e.documents {
			if document.MayHold("Secret") {
				secrets = append(secrets, redact.New(document.Tree()).Values...)
			}
			if !patchesSecret(e) {
				continue
			}
			for operation := range document.Top().Items() {
				secrets = append(secrets, operation.String("value"))
			}
		}
	}
	for _, g := range b.generators {
		if g.kind != "Secret" {
			continue
		}
		for literal := range g.field.At("literals").Items() {
			secrets = append(secrets, generatorPath(literal.String("")))
		}
		// A line of an env file that is no KEY=value is quoted whole.
		for _, source := range g.envFiles() {
			for line := range strings.Lines(string(g.files[source.String("")].Text)) {
				secrets = append(secrets, generatorPath(strings.TrimSpace(line)))
			}
		}
	}
	const longest = 600
	cause = secrets.Withhold(cause)
	if len(cause) > longest {
		cause = strings.ToValidUTF8(cause[:longest], "") + " …"
	}
	return cause
}
