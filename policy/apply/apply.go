// Package apply does what a deploying tool and the server's patch handlers do to a manifest, before admission sees it.
package apply

import (
	"slices"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
)

// Way is how a manifest is sent.
type Way string

// The ways.
const (
	// Unknown is judged as a create, or as client-side apply for an update. What only some ways refuse is a warning.
	Unknown Way = ""
	// Helm is Unknown for a chart: Helm 3 creates and patches, and Helm 4 applies on the server. Neither writes kubectl's annotation.
	Helm   Way = "helm"
	Create Way = "create"
	Client Way = "client"
	Server Way = "server"
)

// IsKnown reports whether what the way refuses is an error.
func (w Way) IsKnown() bool { return w != Unknown && w != Helm }

// Manifest is an object about to be sent.
type Manifest struct {
	*apiserver.Draft
	Namespace string
	// Existing is nil for a create.
	Existing *Existing
	// MayRepeat is what MayRepeat says of it.
	MayRepeat bool
}

// Send returns the object as the server's handler has it once it has decoded the body, or applied
// the patch. It returns nil if the way refuses the manifest.
func (w Way) Send(m Manifest) (*apiserver.Draft, []finding.Finding) {
	switch {
	case !m.Sound() && m.Existing == nil:
		return m.Draft, nil
	case w == Server:
		return refusing(serverSide(m))
	case w == Client:
		return refusing(clientSide(m))
	case m.Existing != nil:
		return threeWayMerge(m)
	}
	return m.Draft, nil
}

func refusing(sent *apiserver.Draft, found []finding.Finding) (*apiserver.Draft, []finding.Finding) {
	for i := range found {
		found[i].Warning = found[i].Warning && sent != nil
	}
	return sent, found
}

// Others returns warnings of what the other ways would refuse, when the way is not known. It
// also returns the object as server-side apply would leave it, if that is worth validating.
// It must be called before the manifest's draft is received.
func (w Way) Others(m Manifest) (serverSideResult *apiserver.Draft, warnings []finding.Finding) {
	// A Binding can only be created, so there is no other way to warn of.
	if w.IsKnown() || !m.Sound() || m.Kind.Is("Binding") {
		return nil, nil
	}
	if w == Unknown {
		warnings = annotationSize(m)
	}
	if m.lacksName() {
		if w == Unknown {
			warnings = append(warnings, needsName(finding.ClientSideApply))
		}
		return nil, warnings
	}
	// The ways differ on repeated items and on nulls, however small the change.
	if m.Existing != nil && !m.MayRepeat && !m.keepsNull() {
		if m.isUnchanged() {
			return nil, warnings
		}
		if onlyEditsValues(parse(m.Existing.written), parse(m.JSON)) {
			return nil, append(warnings, refusedMetadata(m)...)
		}
	}
	merged, found := serverSide(m)
	if m.Existing == nil && !m.keepsNull() {
		merged = nil
	}
	return merged, slices.Concat(warnings, found)
}

// lacksName holds where a create would make up a name, as it does for any LimitRange.
func (m Manifest) lacksName() bool {
	return m.meta().GetName() == "" && (m.meta().GetGenerateName() != "" || m.Kind.Is("LimitRange"))
}

func needsName(rule finding.Rule) finding.Finding {
	return rule.New("metadata.generateName", "apply needs a name, on the client and on the server: only a create can generate one").
		WithHint("Set metadata.name, or send this object with kubectl create.")
}
