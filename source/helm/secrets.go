package helm

import (
	"bytes"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/manifest"
)

// This file runs in a worker.

// secretsIn returns the values that the documents have put into Secrets. Without documents, it goes by their keys alone.
func (p *prepared) secretsIn(documents []renderedDocument) (secrets []string) {
	var held []string
	for _, document := range documents {
		if bytes.Contains(document.Text, []byte("Secret")) && secretKind().Match(document.Text) {
			held = append(held, heldBy(document.Text)...)
		}
	}
	if len(held) == 0 && len(documents) > 0 {
		return nil
	}
	visitValues(nil, p.values(), func(key []string, value any) {
		text, isScalar := asWritten(value)
		_, isSwitch := value.(bool)
		// A user or a database is often named as the chart is, and so is every object.
		if !isScalar || isSwitch || strings.Contains(p.chart.Name(), text) {
			return
		}
		isPart := func(whole string) bool { return strings.Contains(whole, text) }
		if slices.Contains(held, text) || isSensitive(key[len(key)-1:]) && (len(documents) == 0 || slices.ContainsFunc(held, isPart)) {
			secrets = append(secrets, text)
		}
	})
	slices.Sort(secrets)
	return slices.Compact(secrets)
}

var secretKind = lazy.Regexp(`\bkind"?:\s*["']?Secret\b`)

// heldBy returns the values of a document's Secrets, as they are written and decoded.
func heldBy(text []byte) (held []string) {
	for _, object := range manifest.One("", text).Parse(manifest.DefaultLimits).Objects {
		for _, field := range []string{"data", "stringData"} {
			for _, value := range object.Root.Child(field).All() {
				decoded, _ := base64.StdEncoding.DecodeString(value.Value) // what is not in base64 counts as it is written
				held = append(held, value.Value, string(decoded))
			}
		}
	}
	return held
}

// isSensitive reports whether a key is named as that of a secret, and not of a Secret's name.
func isSensitive(steps []string) bool {
	key := strings.ToLower(strings.Join(steps, "."))
	words := []string{"password", "passwd", "passphrase", "secret", "token", "credential", "apikey", "accesskey", "privatekey"}
	isReference := strings.HasSuffix(key, "name") || strings.Contains(key, "existing")
	return !isReference && slices.ContainsFunc(words, func(word string) bool { return strings.Contains(key, word) })
}
