// Package wording tells a user how to make a choice that the core has named: with a flag, a parameter or a control.
package wording

import (
	"cmp"
	"errors"
	"strings"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/finding"
)

// sentences are for the three front ends. In each, %s stands for the option's value.
type sentences struct{ cli, http, page string }

const raisedByOperator = "Whoever runs the server can raise its limit %s."

var table = map[finding.OptionName]sentences{
	finding.AllowEmpty: {"--allow-empty lets that pass.", "The parameter allowEmpty=true lets that pass.", ""},
	finding.FailOn:     {"That is because of --fail-on %s.", "That is because of failOn=%s.", "A .kubevet.yaml in the folder sets fail-on: %s."},
	finding.Context:    {"Pass %s with --context.", "Send %s in a context part.", "Add %s to the text, or open it as another file."},
	finding.Schema: {
		"Get schemas with --pull or --catalog, or pass the CRDs with --context.",
		"Send the CRDs in a context part, or have the server started with a catalog.",
		"Add the CRD to the text, or open it as another file.",
	},
	finding.KubernetesVersion: {
		"If your cluster has it, use --kubernetes-version %s.", "If your cluster has it, send kubernetesVersion=%s.", "If your cluster has it, choose Kubernetes %s.",
	},
	finding.FeatureGates: {
		"If your cluster has the gate on, use --feature-gates %s=true.",
		"If your cluster has the gate %s on, the server must be started with it too.",
		"If your cluster has the gate %s on, the server must be started with it too.",
	},
	finding.IgnoreKind: {"If it does, use --ignore-kind %s.", "If it does, send ignoreKind=%s.", ""},
	finding.ApplyWay:   {"If you deploy it that way, use --apply %s.", "If you deploy it that way, send apply=%s.", `If you deploy it that way, choose it under "Way to apply".`},
	finding.Previous:   {"Pass them with --previous or --base.", "Send them in a previous part.", `Give them under "Previous version".`},
	finding.Pull: {
		"Run once with --pull to download what is missing. Later runs use the cache.",
		"The server downloads nothing. Whoever runs it can give it a cache that has this.",
		"The server downloads nothing. Whoever runs it can give it a cache that has this.",
	},
	finding.ChartValues: {
		"Name the chart and pass --values or --set, or add ci/test-values.yaml to it.",
		"Send the chart with a values part, or add ci/test-values.yaml to it.",
		"Put the values in a file such as values-prod.yaml beside Chart.yaml, and open the folder again.",
	},
	finding.SetValue:   {"The value comes from --set %s.", "The value comes from set=%s.", ""},
	finding.Folder:     {"Run kubevet validate %s instead.", "Send %s as an archive.", `Open the folder that holds it, with "Open folder".`},
	finding.Decrypt:    {"To check it, run: sops -d FILE | kubevet validate -", "To check it, send it decrypted.", "To check it, paste it decrypted."},
	finding.RaiseLimit: {"--%s raises the limit.", raisedByOperator, raisedByOperator},
}

// unnamed stands in for a value that is not known.
var unnamed = map[finding.OptionName]string{finding.Folder: "ITS-FOLDER", finding.FeatureGates: "NAME"}

// For returns a front end's wording.
func For(frontEnd api.Wording) func(finding.Option) string {
	return func(option finding.Option) string {
		all := table[option.Name]
		sentence := all.http
		switch frontEnd {
		case api.WordingCli:
			sentence = all.cli
		case api.WordingPage:
			sentence = all.page
		case api.WordingHTTP:
		}
		return strings.ReplaceAll(sentence, "%s", cmp.Or(option.Value, unnamed[option.Name]))
	}
}

// Error is an error's text, and then how its user can get past it.
func Error(frontEnd api.Wording, err error) string {
	input, isInput := errors.AsType[*policy.InputError](err)
	if !isInput {
		return err.Error()
	}
	advice := For(frontEnd)(input.Option)
	if advice == "" || strings.HasSuffix(err.Error(), "?") {
		return strings.TrimSpace(err.Error() + " " + advice)
	}
	return err.Error() + ". " + advice
}
