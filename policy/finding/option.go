package finding

// Option is a choice of the caller's that would change a result. The core only names it: each front
// end says how to make it, with a flag, a parameter or a control.
type Option struct {
	Name  OptionName
	Value string
}

// OptionName tells the options apart.
type OptionName string

// The options, each with what its Value holds.
const (
	AllowEmpty        OptionName = "allow-empty"
	Context           OptionName = "context"            // what to pass, such as "the ConfigMap"
	Schema            OptionName = "schema"             // a CRD, or a catalog
	KubernetesVersion OptionName = "kubernetes-version" // the version that has the field or kind
	FeatureGates      OptionName = "feature-gates"      // the gate's name, if it is known
	IgnoreKind        OptionName = "ignore-kind"        // the kind
	ApplyWay          OptionName = "apply"              // the way that accepts the object
	Pull              OptionName = "pull"
	ChartValues       OptionName = "values"
	SetValue          OptionName = "set"     // the key that was set
	Folder            OptionName = "folder"  // the folder to check in place of one of its files, if it is known
	Decrypt           OptionName = "decrypt" // for a SOPS file
	Previous          OptionName = "previous"
	FailOn            OptionName = "fail-on" // what failed the input
	RaiseLimit        OptionName = "limit"   // the limit's name, such as max-depth
)
