package finding

import "slices"

// Rule is a kind of finding. Its text is public: people name it in ignore lists.
type Rule string

// Description tells of a rule.
type Description struct {
	Rule          Rule
	Summary, Help string
	// Warning is the usual severity. A few rules also give the other one.
	Warning bool
	// Blocking is set when such a finding stops the object's other checks.
	Blocking bool
}

var (
	// rules is in the order in which an object meets them.
	rules        []Rule
	descriptions = map[Rule]Description{}
)

// Rules lists every rule.
func Rules() []Rule { return slices.Clone(rules) }

// IDs lists every rule as text.
func IDs() []string {
	ids := make([]string, len(rules))
	for i, rule := range rules {
		ids[i] = string(rule)
	}
	return ids
}

// IsOfUnit reports whether the rule is about what a unit is rendered from, and not about one of its objects.
func (r Rule) IsOfUnit() bool {
	return r == Render || r == UnreadValue || r == UnmatchedPatch || r == MissingSource || r == UndefinedVariable
}

// IsBetweenObjects reports whether the rule needs a second object.
func (r Rule) IsBetweenObjects() bool {
	return r == HookOrder || r == TargetKind || r != Sanitize && slices.Index(rules, r) >= slices.Index(rules, DuplicateObject)
}

// Describe returns the rule's description, which is zero for an unknown rule.
func (r Rule) Describe() Description { return descriptions[r] }

func register(d Description) Rule {
	if _, taken := descriptions[d.Rule]; taken {
		panic("finding: duplicate rule " + d.Rule)
	}
	rules, descriptions[d.Rule] = append(rules, d.Rule), d
	return d.Rule
}

func blocking(rule Rule, summary, help string) Rule {
	return register(Description{Rule: rule, Summary: summary, Help: help, Blocking: true})
}

func failing(rule Rule, summary, help string) Rule {
	return register(Description{Rule: rule, Summary: summary, Help: help})
}

func warning(rule Rule, summary, help string) Rule {
	return register(Description{Rule: rule, Summary: summary, Help: help, Warning: true})
}

// Rendering.
var (
	Render = blocking("render", "A chart, overlay or GitOps source does not build, or passes its time or memory limit.",
		"Mend the marked line, so that the tool that deploys it can render it.")
	UnreadValue = warning("unread-value", "A values file sets a key that the chart never reads.",
		"Check the key's spelling and indentation, or remove it.")
	UnmatchedPatch = warning("unmatched-patch", "A Kustomize patch's target matches no object.",
		"Check the target's kind and name, or remove the patch.")
	MissingSource = warning("missing-source", "A Flux object names a source that is absent, while one with a near name exists.",
		"Check the name and the namespace of the source.")
	UndefinedVariable = warning("undefined-variable", "An object uses a variable that its Flux Kustomization does not define, and gives it no default.",
		"Define it in postBuild, give it a default as ${NAME:=value}, or write $${NAME} to keep the text.")
)

// Reading and decoding.
var (
	Syntax = blocking("syntax", "The document is not YAML or JSON that kubectl can read.",
		"Mend the syntax at the marked place.")
	Limit = blocking("limit", "The object is past a limit on size, nesting, time or memory, and was not checked.",
		"Make the object smaller or simpler, or raise the limit.")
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

// Ways to apply. Where the way is known, what it refuses is an error.
var (
	ServerSideApply = warning("server-side-apply", "Server-side apply refuses the object, as Flux and Helm 4 send it.",
		"Change the field as the message says.")
	ClientSideApply = warning("client-side-apply", "Client-side apply refuses the object, or loses a part of it.",
		"Use server-side apply, or change the field as the message says.")
	ApplySize = warning("apply-size", "The object is too large for client-side kubectl apply.",
		"Use kubectl apply --server-side.")
	StorageSize = failing("storage-size", "The object is larger than etcd stores, or a Helm release is larger than its Secret may be.",
		"Split it, or keep large files in an image or a volume.")
	HookOrder = warning("hook-order", "A Helm pre-install hook needs an object that the chart makes only after it.",
		"Make that object a pre-install hook too, with a lower helm.sh/hook-weight.")
	RemovesData = warning("removes-data", "The change removes an object that holds data, from a unit that deletes what it no longer has.",
		"Restore the object, or protect it from pruning and deploy that first.")
)

// The API server.
var (
	APIServer = blocking("apiserver", "The API server refuses the object.",
		"Change the field as the message says.")
	APIServerWarning = warning("apiserver-warning", "The API server accepts the object with a warning.",
		"Change the field as the message says.")
	FeatureGate = warning("feature-gate", "The API server drops the field, because its feature gate is off.",
		"Remove the field, unless your cluster has the gate on.")
	NodePortRange = warning("node-port-range", "A node port is outside the default range, 30000-32767.",
		"Choose a port in the range, unless your cluster has another one.")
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
	PodTemplate = blocking("pod-template", "The workload is accepted, but the API server would refuse what its controller creates.",
		"Change the template as the message says.")
	LimitRange = failing("limit-range", "A LimitRange refuses the pod or claim.",
		"Bring requests and limits within the LimitRange's bounds.")
	PodSecurity = failing("pod-security", "The pod breaks the namespace's Pod Security level. The warn and audit levels give warnings.",
		"Set the securityContext fields that the message names.")
	ResourceQuota = failing("resource-quota", "A ResourceQuota refuses the object, even in an empty namespace.",
		"Set the requests that the quota demands, ask for less, or raise the quota.")
	AdmissionPolicy = failing("admission-policy", "An admission policy denies the object. Warn and Audit give warnings.",
		"Change the object as the policy's message says.")
	NotEvaluated = warning("not-evaluated", "A policy or an update could not be judged with what is at hand.",
		"Give what is missing as context, or leave this check to the cluster.")
)

// Accepted, but it will never work.
var (
	RootUser = warning("root-user", "A container has runAsNonRoot and user 0, so the kubelet never starts it.",
		"Set another runAsUser, or turn runAsNonRoot off for this container.")
	ImageName = warning("image-name", "The kubelet cannot parse a container's image name.",
		"Write the image as registry/name:tag, with the name in lower case.")
	ProbePort = warning("probe-port", "A probe or a hook names a port that its container lacks.",
		"Use the name of one of the container's ports, or a number.")
	EnvOrder = warning("env-order", "A variable uses $(NAME) above the definition of NAME, so the text stays as it is.",
		"Move the definition above its use.")
	TemplateHash = warning("template-hash", "A Deployment selects on pod-template-hash, which its controller sets.",
		"Remove that label from the selector and the template.")
	RBACGroup = warning("rbac-group", "An RBAC rule puts a built-in resource in the wrong API group, and so grants nothing on it.",
		"Add the resource's own group to apiGroups.")
	TargetKind = warning("target-kind", "An autoscaler's target kind is in the wrong letter case, so it finds no pods.",
		"Write the kind as the workload does.")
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
	SubPath = warning("sub-path", "A mount's subPath is no file of its ConfigMap or Secret, so an empty folder is mounted.",
		"Use one of the volume's keys or item paths.")
	SecretNewline = warning("secret-newline", "A variable takes a Secret's one-line value that ends in a line break.",
		"Encode the value without the line break, as with echo -n.")
	ServiceSelector = warning("service-selector", "A Service selects no pod, and nearly matches a workload beside it.",
		"Make the selector and the pod template's labels agree.")
	ServicePort = warning("service-port", "A ServiceMonitor or an HTTPRoute names a port that its Service lacks.",
		"Use one of the Service's ports.")
	HPARequest = warning("hpa-request", "A HorizontalPodAutoscaler scales on utilization, and a container has no request to measure it by.",
		"Give the container a request, or use a ContainerResource metric.")
	DisruptionBudget = warning("disruption-budget", "A PodDisruptionBudget allows no eviction, so node drains hang.",
		"Allow one pod to be unavailable, or add a replica.")
	Sanitize = warning("sanitize", "A sanitize step left something for you to look at.",
		"Read the message, and change the manifest by hand if needed.")
)
