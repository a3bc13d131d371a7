package finding

// Cause is what lies behind a finding, where a later stage needs to know more than its rule.
// It is set where the finding is made, so that nothing hangs on the words of a message.
type Cause string

// Causes in the text, and in decoding.
const (
	// TemplateSyntax is a syntax error on a line that has a template's braces.
	TemplateSyntax Cause = "template-syntax"
	// NeedsString is a number or a boolean where a string belongs.
	NeedsString Cause = "needs-string"
	// FieldSlip is an unknown field that is a known one, misspelt or indented wrongly.
	FieldSlip Cause = "field-slip"
	// NeedsCollection is a scalar where a map or a list belongs.
	NeedsCollection Cause = "needs-collection"
)

// Causes in Kubernetes' own errors and warnings.
const (
	UnsupportedValue  Cause = "unsupported-value"   // Details: the supported values
	RequestAboveLimit Cause = "request-above-limit" // Details: the resource and its limit
	SelectorMismatch  Cause = "selector-mismatch"
	EmptySelector     Cause = "empty-selector"
	InvalidSelector   Cause = "invalid-selector"
	FractionalBytes   Cause = "fractional-bytes"
	NotDNSName        Cause = "not-dns-name"
	TooLongForLabel   Cause = "too-long-for-label"
	BadFileMode       Cause = "bad-file-mode"
	JobRestartPolicy  Cause = "job-restart-policy"
	BadSchedule       Cause = "bad-schedule"
	UnknownTimeZone   Cause = "unknown-time-zone"
	LimitRequired     Cause = "limit-required"
	NodePortType      Cause = "node-port-type"
	OuterWhitespace   Cause = "outer-whitespace"
	NotPEM            Cause = "not-pem" // Details: "certificate" or "key"
	GateIsOff         Cause = "gate-is-off"
	// Immutable, PodUpdate and QoSChange are changes that an existing object does not allow.
	Immutable Cause = "immutable"
	PodUpdate Cause = "pod-update"
	QoSChange Cause = "qos-change"
	// DeprecatedAutoMode is a VerticalPodAutoscaler's update mode "Auto".
	DeprecatedAutoMode Cause = "deprecated-auto-mode"
)

// Causes in the errors of a custom resource's schema.
const (
	SchemaType        Cause = "schema-type"         // Details: the wanted types, and the type that was given
	SchemaFormat      Cause = "schema-format"       // Details: the field's path
	SchemaAlternative Cause = "schema-alternative"  // anyOf, oneOf, allOf or not. Details: the field's path
	NotQuantity       Cause = "not-quantity"        // the pattern that generators write for a quantity
	RulesNotEvaluated Cause = "rules-not-evaluated" // the note that CEL rules wait for other errors
)

// IsForbiddenChange reports whether the cause is a change that an existing object does not allow.
func (c Cause) IsForbiddenChange() bool {
	return c == Immutable || c == PodUpdate || c == QoSChange
}
