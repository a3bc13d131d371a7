package crd

import (
	"slices"

	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kubevet/kubevet/policy/cost"
	"github.com/kubevet/kubevet/policy/decode"
	"github.com/kubevet/kubevet/policy/finding"
)

// visit is what one value costs against one schema, in the unit of cost.Budget.
const visit = 150

// weights mirrors a schema with what each part costs to check.
type weights struct {
	node
	rules cost.Rules
	// patterns counts the instructions of all the schema's patterns.
	patterns int
	// defaults are the steps to check each default once.
	defaults int
}

type node struct {
	perValue, perByte int
	// filled is the cost of the default that stands in for a missing value.
	filled     int
	properties map[string]*node
	// defaulted names the properties that have a default.
	defaulted []string
	// inner is for items and additional properties. beside is for allOf, anyOf, oneOf and not.
	inner  *node
	beside []*node
}

func weigh(props *v1.JSONSchemaProps) *weights {
	w := &weights{}
	w.node = *w.add(props)
	return w
}

func (w *weights) add(props *v1.JSONSchemaProps) *node {
	n := &node{perValue: visit + 5*(len(props.Enum)+len(props.Required)+len(props.Properties)), perByte: cost.Pattern(props.Pattern)}
	w.patterns += n.perByte
	for _, rule := range props.XValidations {
		w.rules.Add(rule.Rule)
		w.rules.Add(rule.MessageExpression)
	}
	for name, property := range props.Properties {
		if n.properties == nil {
			n.properties = map[string]*node{}
		}
		if n.properties[name] = w.add(&property); property.Default != nil {
			n.defaulted = append(n.defaulted, name)
		}
	}
	if props.Items != nil && props.Items.Schema != nil {
		n.inner = w.add(props.Items.Schema)
	} else if props.AdditionalProperties != nil && props.AdditionalProperties.Schema != nil {
		n.inner = w.add(props.AdditionalProperties.Schema)
	}
	for _, alternative := range slices.Concat(props.AllOf, props.AnyOf, props.OneOf) {
		n.beside = append(n.beside, w.add(&alternative))
	}
	if props.Not != nil {
		n.beside = append(n.beside, w.add(props.Not))
	}
	if props.Default != nil {
		wrapped, _ := decode.Generic(slices.Concat([]byte(`{"value":`), props.Default.Raw, []byte("}")))
		n.filled = n.steps(wrapped["value"], cost.Budget) + visit*len(props.Default.Raw)/4
		w.defaults += n.filled
	}
	return n
}

// steps estimates the work of defaulting and checking a value. It stops counting past the budget.
func (n *node) steps(value any, budget int) int {
	if n == nil || budget < 0 {
		return 0
	}
	total := n.perValue
	switch value := value.(type) {
	case nil:
		total += n.filled
	case string:
		total += n.perByte * len(value)
	case []any:
		for _, item := range value {
			total += n.inner.steps(item, budget-total)
		}
	case map[string]any:
		for name, item := range value {
			total += n.properties[name].steps(item, budget-total) + n.inner.steps(item, budget-total)
		}
		for _, name := range n.defaulted {
			if _, written := value[name]; !written {
				total += n.properties[name].filled
			}
		}
	}
	for _, alternative := range n.beside {
		total += alternative.steps(value, budget-total)
	}
	return min(total, cost.Budget+1)
}

func (w *weights) affordable(content map[string]any) bool {
	return w.steps(content, cost.Budget) <= cost.Budget && w.rules.Affordable(content)
}

// Refuse returns a finding if validating or compiling the CRD would take too long.
func Refuse(definition *v1.CustomResourceDefinition) []finding.Finding {
	size, defaults := 0, 0
	for _, version := range definition.Spec.Versions {
		if version.Schema != nil && version.Schema.OpenAPIV3Schema != nil {
			w := weigh(version.Schema.OpenAPIV3Schema)
			size, defaults = size+w.patterns+w.rules.Size(), defaults+w.defaults
		}
	}
	if size > cost.LargestProgram || defaults > cost.Budget {
		return []finding.Finding{cost.Refusal("compiling this CRD")}
	}
	return nil
}
