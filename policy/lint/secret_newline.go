package lint

import (
	"strings"

	"github.com/kubevet/kubevet/policy/finding"
)

// isWordWithNewline holds for a password or a token that was encoded with echo. A line of JSON or of settings may end in a break.
func isWordWithNewline(value string) bool {
	word, ends := strings.CutSuffix(value, "\n")
	return ends && word != "" && !strings.ContainsAny(word, " \n{[")
}

func (x *Index) secretNewline(o *Object, w *workload) []finding.Finding {
	var found []finding.Finding
	for _, ref := range w.references {
		if !ref.asVariable || ref.kind != "Secret" {
			continue
		}
		secrets := x.all(named(o.sibling("", ref.kind, ref.name)))
		if len(secrets) != 1 || secrets[0].facts == nil {
			continue
		}
		for _, name := range secrets[0].facts.(*keys).endInNewline {
			if ref.key == "" || ref.key == name {
				f := warn(finding.SecretNewline, ref.path, "the value of %q in %s ends in a line break, which becomes part of the variable", name, secrets[0])
				found = append(found, secrets[0].relate(f))
			}
		}
	}
	return found
}
