package finding

import "fmt"

// Skip says why something got no verdict. The zero value means that it got one.
type Skip struct {
	Code   SkipCode
	Reason string
	Option Option
}

// SkipCode is a reason for programs. It is public.
type SkipCode string

// The codes.
const (
	NoSchema     SkipCode = "no-schema"      // a custom resource with no CRD at hand
	NotPulled    SkipCode = "not-pulled"     // a remote source that is not in the cache
	NeedsValues  SkipCode = "needs-values"   // a chart that demands values which its defaults lack
	UnknownValue SkipCode = "unknown-value"  // an object that depends on a value which only the cluster has
	Placeholder  SkipCode = "template"       // a file that some other tool fills in
	Unused       SkipCode = "unused"         // a patch that no kustomization lists
	NotManifest  SkipCode = "not-a-manifest" // YAML or JSON of some other use
	Encrypted    SkipCode = "encrypted"      // a SOPS file
	Unsupported  SkipCode = "unsupported"    // what only a live cluster, or a program, could answer
	OtherKind    SkipCode = "other-kind"     // not what the request asks about
	Ignored      SkipCode = "ignored"        // at the caller's wish
	OldErrors    SkipCode = "old-errors"     // invalid, but no more than it was before
	Removed      SkipCode = "removed"        // in the previous input only
)

// Because returns a skip with the code.
func (c SkipCode) Because(format string, args ...any) Skip {
	return Skip{Code: c, Reason: fmt.Sprintf(format, args...)}
}

// WithOption returns s with the setting that would get the object checked.
func (s Skip) WithOption(name OptionName, value string) Skip {
	s.Option = Option{name, value}
	return s
}

// IsSet reports whether there is a reason to skip.
func (s Skip) IsSet() bool { return s.Code != "" }
