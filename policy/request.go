package policy

import (
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/tree"
)

// Job is the question that a request asks.
type Job int

// The jobs. All but Validate take an object with no apiVersion and kind as their own kind.
const (
	// Validate judges every object.
	Validate Job = iota
	// ValidatePods judges Pods and workloads, and skips the rest.
	ValidatePods
	// ValidateVPAs judges VerticalPodAutoscalers. The rest serve as their context.
	ValidateVPAs
	// ValidateLogOptions judges PodLogOptions.
	ValidateLogOptions
	// ExplainQoS gives the QoS class of Pods and workloads.
	ExplainQoS
)

// Request is one input, and what to do with it.
type Request struct {
	Job Job
	// Files are checked as they stand. Tree, which may be nil, is walked, and its charts, overlays and GitOps objects are rendered.
	Files []manifest.Source
	Tree  *tree.Tree
	// Context and ContextTree hold objects that exist in the cluster. They are not reported on.
	Context     []manifest.Source
	ContextTree *tree.Tree
	// Previous and PreviousTree hold objects as they were. An object that has a match there is judged as an update.
	Previous     []manifest.Source
	PreviousTree *tree.Tree
	// Base is set when PreviousTree is an older commit of Tree.
	Base *Base

	Release  Release
	Settings Settings
	Options
	// Wording, if set, gives the sentence that tells the caller's user how to use an option.
	Wording func(finding.Option) string
	// Progress, if set, is called now and then with the number of documents that are done.
	Progress func(done, total int)
}

func (r *Request) hasPrevious() bool {
	return len(r.Previous) > 0 || r.PreviousTree != nil || r.Base != nil
}

// Base is the rest of an older commit. PreviousTree is nil if that has none of the paths.
type Base struct {
	// Renames gives the path that each moved file has now.
	Renames map[string]string
	// ContextTree and Values are the request's own, as the commit has them.
	ContextTree *tree.Tree
	Values      []manifest.Source
}

// Release is how the charts that a Tree's paths name are rendered.
type Release struct {
	Name   string
	Values []manifest.Source
	// Set holds assignments, as helm's --set takes them.
	Set []string
}

// Settings says how the .kubevet.yaml files in a Tree are used. The Options that are set win over theirs.
type Settings struct {
	// Off keeps them from being read.
	Off bool `json:"off"`
	// FromFile names the settings that the caller has itself taken from the file in the Tree's working folder.
	// Those yield to the files below it.
	FromFile []string `json:"fromFile"`
}
