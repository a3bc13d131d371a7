package policy

import (
	"cmp"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy/apply"
	"github.com/kubevet/kubevet/policy/crd"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/judge"
	"github.com/kubevet/kubevet/policy/kinds"
	"github.com/kubevet/kubevet/policy/lint"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/redact"
)

// subject is what the stages need of an object once its tree is gone. Equal documents share theirs.
type subject struct {
	manifest.Content
	// lineOffset is how far below its document's first line the object starts.
	lineOffset int
	// shownName and shownNamespace are for reports.
	shownName, shownNamespace string
	// secrets are those of its document that an alias may have carried into it.
	secrets redact.Values

	skip finding.Skip
	// faults are what reading found, with the lack of a type.
	faults     []finding.Finding
	unreadable bool
	template   manifest.Templating

	// marks are the annotations that speak to kubevet or to a deployer.
	marks           map[string]string
	mayRepeat       bool
	replicasWritten bool
	// definition is set on a CRD, and paramKind on a policy that has a parameter.
	definition *crd.Definition
	paramKind  string

	findEffect sync.Once
	effectKey  worker.Key
}

func subjectsOf(tree *manifest.Tree) []*subject {
	subjects := make([]*subject, len(tree.Objects))
	var mask *redact.Mask
	if tree.Expansion() > 0 {
		mask = redact.New(tree)
	}
	firstLine := tree.Document.Line()
	for i, o := range tree.Objects {
		s := &subject{
			Content: o.Content, lineOffset: o.Line() - firstLine, shownName: cmp.Or(o.Name, o.GenerateName), shownNamespace: o.Namespace,
			skip: o.Skip(), faults: o.Faults(), unreadable: o.Unreadable, template: tree.Template,
		}
		subjects[i] = s
		if mask != nil && o.Root != nil {
			s.secrets = mask.Values
			s.shownName, s.shownNamespace = cmp.Or(mask.Text(o.Root, "metadata.name"), mask.Text(o.Root, "metadata.generateName")), mask.Text(o.Root, "metadata.namespace")
		}
		switch {
		case o.Unreadable || s.skip.IsSet():
		case !o.IsTyped():
			s.faults = append(s.faults, o.MissingType()...)
		default:
			s.learn(o)
		}
	}
	return subjects
}

func (s *subject) learn(o *manifest.Object) {
	s.marks = marksOf(o.Root.Child("metadata"))
	s.mayRepeat, s.replicasWritten = apply.MayRepeat(o.Root), o.Root.Child("spec").Child("replicas") != nil
	switch {
	case crd.Is(&o.Content):
		s.definition = crd.New(o)
	case strings.HasSuffix(o.Kind, "AdmissionPolicy"):
		s.paramKind = o.Root.Text("spec.paramKind.kind")
	}
}

// isSendable reports whether there is a typed object for an API server to judge.
func (s *subject) isSendable() bool {
	return s.JSON != nil && !s.unreadable && !s.skip.IsSet() && s.APIVersion != "" && s.Kind != ""
}

// object is a subject in one unit.
type object struct {
	*subject
	document *document
	// index is its place among the document's objects.
	index int

	// previous is nil for a new object. isAmbiguous is set when it may have one of several.
	previous    *object
	isAmbiguous bool
	// refusal is set on an object that would apply to others, had the server accepted it.
	refusal *inquiry
	// catalog names the one that its schema is from.
	catalog string
	// facts are what the warnings between objects know of it. onlyLends spares it those warnings.
	facts     *lint.Object
	onlyLends bool
	entry     entry
	// oldFindings are its findings, on the base's side. twin stands in there for a previous that it lacks.
	oldFindings oldFindings
	twin        *object

	// shared is set on an object that applies to others. isCheckersOwn is set on one of the checker's context.
	shared        *sharing
	isCheckersOwn bool
}

// sharing is an object that applies to others, as the judge takes it.
type sharing struct {
	definition func() worker.Shared[kinds.Definition]
	once       sync.Once
	context    worker.Shared[judge.ContextObject]
}

func (o *object) unit() *unit { return o.document.unit }

// place is where the object is written.
func (o *object) place() finding.Place {
	place := o.document.WrittenAt()
	if o.document.Origin == nil {
		place.Line += o.lineOffset
	}
	return place
}
