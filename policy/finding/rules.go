package finding

import "github.com/kubevet/kubevet/api"

// Rule is a kind of finding. Its ID is public: people name it in ignore lists.
type Rule struct {
	ID      string
	Summary string
	Help    string
	// Warning is the usual severity. A few rules also give the other one.
	Warning bool
	// Blocking is set when such a finding stops the object's other checks.
	Blocking bool
}

// registry is in the order in which an object meets the rules.
var registry []*Rule

// IDs lists the rules by name.
func IDs() []string {
	var ids []string
	for _, rule := range registry {
		ids = append(ids, rule.ID)
	}
	return ids
}

// Catalog lists every rule as the API gives it.
func Catalog() []api.Rule {
	var rules []api.Rule
	for _, rule := range registry {
		severity := api.SeverityError
		if rule.Warning {
			severity = api.SeverityWarning
		}
		rules = append(rules, api.Rule{ID: rule.ID, Severity: severity, Summary: rule.Summary, Help: rule.Help})
	}
	return rules
}

// Lookup returns the rule with the given ID, or nil.
func Lookup(id string) *Rule {
	for _, rule := range registry {
		if rule.ID == id {
			return rule
		}
	}
	return nil
}

func register(rule Rule) *Rule {
	if Lookup(rule.ID) != nil {
		panic("finding: duplicate rule " + rule.ID)
	}
	registry = append(registry, &rule)
	return &rule
}

func blocking(id, summary, help string) *Rule {
	return register(Rule{ID: id, Summary: summary, Help: help, Blocking: true})
}

func failing(id, summary, help string) *Rule {
	return register(Rule{ID: id, Summary: summary, Help: help})
}

func warning(id, summary, help string) *Rule {
	return register(Rule{ID: id, Summary: summary, Help: help, Warning: true})
}

// Reading and decoding.
var (
	Syntax = blocking("syntax", "The document is not YAML or JSON that kubectl can read.",
		"Mend the syntax at the marked place. Render templates before you check them.")
	Limit = blocking("limit", "The object is past a limit on size, nesting or cost, and was not checked.",
		"Split the object, or raise the limit that the message names.")
	DuplicateKey = failing("duplicate-key", "A key is written twice in one map. kubectl would keep only the last.",
		"Merge the two entries, or remove one.")
	MergeOverride = warning("merge-override", "A merge key replaces a key that is written above it.",
		"Move the << line above the keys that should win.")
	TypeMeta = blocking("type-meta", "The object lacks apiVersion or kind, or has the wrong ones for this check.",
		"Set both apiVersion and kind.")
	APIVersion = blocking("api-version", "The target does not serve this API version.",
		"Move to the version that the message names.")
	UnknownKind = blocking("unknown-kind", "No cluster can create this kind in this group.",
		"Check the spelling of kind and apiVersion.")
	UnknownField = failing("unknown-field", "The kind has no such field.",
		"Check the field's spelling, letter case and indentation.")
	WrongType = blocking("wrong-type", "A value has the wrong type or format for its field.",
		"Quote numbers and booleans where a string is needed.")
	NewerField = failing("newer-field", "The field is newer than the target version.",
		"Remove the field, or check against a newer Kubernetes version.")
)

// The API server.
var (
	APIServer = blocking("apiserver", "The API server refuses the object.",
		"Change the field as the message says.")
	APIServerWarning = warning("apiserver-warning", "The API server accepts the object with a warning.",
		"Change the field as the message says.")
	FeatureGate = warning("feature-gate", "The API server drops the field, because its feature gate is off.",
		"Remove the field, or pass --feature-gates if your cluster has the gate on.")
	NodePortRange = warning("node-port-range", "A node port is outside the default range, 30000-32767.",
		"Choose a port in the range, unless your cluster has another one.")
	ApplySize = warning("apply-size", "The object is too large for client-side kubectl apply.",
		"Use kubectl apply --server-side.")
	Internal = blocking("internal", "Kubernetes' code failed on the object, so it has no verdict.",
		"Report it with the object. A real API server is likely to fail on it too.")
)

// Custom resources, autoscalers and QoS.
var (
	CRDSchema = blocking("crd-schema", "The custom resource breaks its CRD's schema or CEL rules.",
		"Change the field as the message says.")
	VPAWebhook = failing("vpa-webhook", "The VerticalPodAutoscaler's admission webhook refuses it, or warns.",
		"Change the field as the message says.")
	VPANoEffect = warning("vpa-no-effect", "The VerticalPodAutoscaler is accepted, but a setting will not do what it says.",
		"Remove the setting, or change the one that cancels it.")
	QoSRequired = failing("qos-required", "The pod's QoS class is below the required one.",
		"Set cpu and memory requests and limits as the hint says.")
	QoSStored = warning("qos-stored", "status.qosClass is not the class that the spec gives.",
		"Remove the status. The cluster works the class out itself.")
)

// Admission.
var (
	PodTemplate = blocking("pod-template", "The workload is accepted, but the API server would refuse its pods.",
		"Change the template as the message says.")
	LimitRange = failing("limit-range", "A LimitRange refuses the pod or claim.",
		"Bring requests and limits within the LimitRange's bounds.")
	PodSecurity = failing("pod-security", "The pod breaks the namespace's Pod Security level. The warn and audit levels give warnings.",
		"Set the securityContext fields that the message names.")
	ResourceQuota = failing("resource-quota", "A ResourceQuota refuses the object, even in an empty namespace.",
		"Set the requests that the quota demands, ask for less, or raise the quota.")
	AdmissionPolicy = failing("admission-policy", "A ValidatingAdmissionPolicy denies the object. Warn and Audit give warnings.",
		"Change the object as the policy's message says.")
	NotEvaluated = warning("not-evaluated", "An admission policy needs something that only a cluster has.",
		"Pass what is missing with --context, or leave this policy to the cluster.")
)

// Between objects.
var (
	DuplicateObject = warning("duplicate-object", "One object is defined twice. The later one replaces the earlier.",
		"Rename or remove one.")
	HostPortConflict = warning("host-port-conflict", "Two workloads claim one host port, so they can never share a node.",
		"Change one port, or keep the workloads on different nodes.")
	VPAAndHPA = warning("vpa-and-hpa", "A VerticalPodAutoscaler and a HorizontalPodAutoscaler act on the same resource of one workload.",
		"Leave the resource out of controlledResources, or scale out on another metric.")
	VPASharedTarget = warning("vpa-shared-target", "Two VerticalPodAutoscalers update one workload. Only one takes effect.",
		`Merge them, or set updateMode "Off" on one.`)
	VPAContainer = warning("vpa-container", "A container policy names a container that its target lacks.",
		"Use the container's name, or * for all.")
	VPALimitRange = warning("vpa-limit-range", "A VerticalPodAutoscaler's bounds lie outside the LimitRange's.",
		"Make the two ranges overlap.")
	ServiceTargetPort = warning("service-target-port", "A Service's named targetPort is on none of its pods.",
		"Use the name of a container port, or its number.")
	IngressPort = warning("ingress-port", "An Ingress names a port that its Service lacks.",
		"Use the Service's port, not its targetPort.")
	MissingKey = warning("missing-key", "A pod needs a key that the given ConfigMap or Secret lacks.",
		"Add the key, or mark the reference optional.")
	DisruptionBudget = warning("disruption-budget", "A PodDisruptionBudget allows no eviction, so node drains hang.",
		"Allow one pod to be unavailable, or add a replica.")
	Sanitize = warning("sanitize", "A sanitize step left something for you to look at.",
		"Read the message, and change the manifest by hand if needed.")
)
