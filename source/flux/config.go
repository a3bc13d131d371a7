package flux

import (
	"encoding/base64"
	"strings"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/source/render"
)

// entry is one key of a ConfigMap or a Secret.
type entry struct {
	text  string
	field render.Field
	// isKnown is not set on a value that is encrypted.
	isKnown, isSecret bool
}

// entriesOf is empty for an object that some controller is to fill.
func entriesOf(object render.Deployment) map[string]entry {
	entries := map[string]entry{}
	isSecret := object.Object.Kind == "Secret"
	isKnown := !object.Node.Has("sops") && !object.Document.Unknown.ReachesAnyField()
	for _, holder := range []string{"data", "stringData"} {
		for field := range object.Key(holder).Items() {
			e := entry{text: field.String(""), field: field, isKnown: isKnown, isSecret: isSecret}
			if isSecret && holder == "data" {
				decoded, err := base64.StdEncoding.DecodeString(e.text)
				e.text, e.isKnown = string(decoded), e.isKnown && err == nil
			}
			// Flux also decrypts the files that a generator reads.
			e.isKnown = e.isKnown && !strings.Contains(e.text, "ENC[AES256_GCM,")
			entries[field.Name()] = e
		}
	}
	return entries
}

// variableUse matches ${NAME}, with what follows the name.
var variableUse = lazy.Regexp(`\$\{#?(\w+)([^{}]*\})?`)

func hasVariable(text string) bool { return strings.Contains(text, "${") }

// leavesVariable reports whether a field of an object holds a ${NAME} that is yet to be filled in.
func leavesVariable(d render.Deployment, field render.Field) bool {
	_, found := field.Search(hasVariable)
	return found && d.MayHavePlaceholders()
}
