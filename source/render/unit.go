// Package render holds what every renderer shares: the unit, its documents, and the trail from a
// rendered field back to the text that set it.
package render

import (
	"bytes"
	"slices"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/redact"
	"github.com/kubevet/kubevet/source/tree"
)

// Unit is what one apply sends.
type Unit struct {
	// Name is for reports. Key is the same for the unit in another version of the tree.
	Name, Key string
	// Path is the folder or file of the input that the unit stands for. Settings and alternatives go by it.
	Path string
	// Cluster is the Flux entry point or the Argo CD destination. It is "" if no tool says where the unit goes.
	Cluster string
	// Parent is the unit that holds this one's deployer, or nil.
	Parent *Unit
	// Variants are the other values files of a chart, on the unit of its defaults.
	Variants []*Unit
	// Namespace, if set, is that of objects that name none.
	Namespace string
	Deployer  Deployer
	// IsChart is set when Helm's hooks apply.
	IsChart bool
	// Prunes is set when the deployer deletes what the unit no longer has.
	Prunes bool
	// Force is Flux's setting, and SyncOptions are Argo CD's, for all of the unit's objects.
	Force       bool
	SyncOptions []string
	Output
}

// Deployer is the tool that applies a unit.
type Deployer uint8

// The deployers.
const (
	NoDeployer Deployer = iota
	FluxKustomization
	FluxHelmRelease
	ArgoCD
)

// Output is what rendering something gave.
type Output struct {
	Documents []*Document
	// Problems are the parts that could not be rendered.
	Problems []Problem
	// Findings are about the sources of what was rendered. They have their places.
	Findings []finding.Finding
	// Inputs are the files that were read. They are checked only as deployed.
	Inputs []*tree.File
	// Secrets are values of Secrets that may have gone into other objects.
	Secrets redact.Values
	// Resolved says what each version range or branch came to.
	Resolved []Resolution
	// Targets are the patches that choose their objects by a target.
	Targets []PatchTarget
	// AsksFor reports whether a template may ask if the cluster serves an API group. There is one for each chart that asks at all.
	AsksFor []func(group string) bool
}

// Resolution is the version that a remote source had when it was pulled.
type Resolution struct{ Source, Version string }

// PatchTarget tells whether a patch matched an object.
type PatchTarget struct {
	// Key is the same for the patch in each unit that has it.
	Key     string
	Field   Field
	Matched bool
}

// Add takes in another output.
func (o *Output) Add(more Output) {
	o.Documents, o.Problems = append(o.Documents, more.Documents...), append(o.Problems, more.Problems...)
	o.Findings, o.Inputs = append(o.Findings, more.Findings...), append(o.Inputs, more.Inputs...)
	o.Secrets, o.Resolved = append(o.Secrets, more.Secrets...), append(o.Resolved, more.Resolved...)
	o.Targets, o.AsksFor = append(o.Targets, more.Targets...), append(o.AsksFor, more.AsksFor...)
}

// Problem is something that has no objects: it failed, or it is skipped.
type Problem struct {
	Place finding.Place
	// Findings have their places. A skip has none.
	Findings []finding.Finding
	Skip     finding.Skip
	// IsExcused is set on a skip that stands for an error, which has stopped the rendering.
	IsExcused bool
}

// Fail adds an error at the end of a trail.
func (o *Output) Fail(at Trail, f finding.Finding) {
	f = at.Give(f)
	o.Problems = append(o.Problems, Problem{Place: f.Place, Findings: []finding.Finding{f}})
}

// Skip notes a part that is left out.
func (o *Output) Skip(at Trail, skip finding.Skip) {
	o.Problems = append(o.Problems, Problem{Place: at.Place(), Skip: skip})
}

// Failed reports whether any problem is an error.
func (o *Output) Failed() bool {
	for _, problem := range o.Problems {
		if !problem.Skip.IsSet() {
			return true
		}
	}
	return false
}

// Excuse turns the errors into one skip, since what is missing may be all that is wrong.
func (o *Output) Excuse(skip func(first finding.Finding) finding.Skip) {
	var kept []Problem
	excused := false
	for _, problem := range o.Problems {
		switch {
		case problem.Skip.IsSet():
			kept = append(kept, problem)
		case !excused:
			kept, excused = append(kept, Problem{Place: problem.Place, Skip: skip(problem.Findings[0]), IsExcused: true}), true
		}
	}
	o.Problems = kept
}

// IsExcused reports whether the rendering has stopped at an error that proves nothing.
func (o *Output) IsExcused() bool {
	return slices.ContainsFunc(o.Problems, func(problem Problem) bool { return problem.IsExcused })
}

var variableName = lazy.Regexp(`\$\{\w+\W`)

// MarkUnknownVariables marks the documents that have got a variable from some settings, which only the cluster can fill in.
func (o *Output) MarkUnknownVariables(settings string) {
	names := variableName().FindAll([]byte(settings), -1)
	for _, document := range o.Documents {
		isUsed := func(name []byte) bool { return bytes.Contains(document.Text, name) }
		if document.Origin != nil && slices.ContainsFunc(names, isUsed) {
			document.Unknown = max(document.Unknown, UnknownVariables)
		}
	}
}

// Errorf is a failure to render.
func Errorf(format string, args ...any) finding.Finding {
	return finding.Render.New("", format, args...)
}
