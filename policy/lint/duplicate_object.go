package lint

import "github.com/kubevet/kubevet/policy/finding"

func (x *Index) duplicateObject(o *Object) []finding.Finding {
	if o.Name == "" {
		return nil
	}
	// Many units may make the same Namespace or CRD from one file. That is no mistake.
	same := x.entries[named(o.ID)]
	if len(same) < 2 || same[0] == o || same[0].Place == o.Place && (o.Kind == "Namespace" || o.Kind == "CustomResourceDefinition") {
		return nil
	}
	// Helm removes a hook before it makes the next object of that name.
	if same[0].Hook != o.Hook {
		return nil
	}
	return []finding.Finding{same[0].relate(warn(finding.DuplicateObject, "metadata.name", "%s is defined again here", same[0]))}
}
