package policy

import (
	"bytes"
	"context"
	"slices"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/bundle"
	"github.com/kubevet/kubevet/policy/cluster"
	"github.com/kubevet/kubevet/policy/decode"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/vpa"
)

// refuseWith is the error for an object that is not reported on, and so must be sound.
func refuseWith(o *manifest.Object, role string, found []finding.Finding) error {
	i := slices.IndexFunc(found, func(f finding.Finding) bool { return !f.Warning })
	if i < 0 {
		return nil
	}
	f := o.Locate(found[i])
	return badInput("%s:%d:%d: cannot use this as %s: %s", o.Source(), f.Line, f.Column, role, finding.Describe(f))
}

// readAside reads files that are not reported on. It stops at the first object that is unsound.
func readAside[T any](ctx context.Context, c *Checker, files []manifest.Source, role string, read func(*manifest.Object) (T, []finding.Finding)) ([]T, error) {
	if len(files) == 0 {
		return nil, nil
	}
	documents, err := c.split(ctx, files)
	if err != nil {
		return nil, err
	}
	type outcome struct {
		value T
		err   error
	}
	outcomes, err := collect(ctx, c, documents, nil, func(o *manifest.Object) (out outcome, wanted bool) {
		switch {
		case o.Unreadable:
			out.err = refuseWith(o, role, o.Faults())
		case o.SkipReason() != "":
			return out, false
		case o.Kind == "" || o.APIVersion == "":
			out.err = refuseWith(o, role, o.MissingType())
		default:
			out.err = refuseWith(o, role, survive(o, func() (found []finding.Finding) {
				out.value, found = read(o)
				return found
			}))
		}
		return out, true
	})
	values := make([]T, len(outcomes))
	for i, out := range outcomes {
		if values[i] = out.value; out.err != nil {
			return nil, out.err
		}
	}
	return values, err
}

// readContext reads the objects that exist in the cluster.
func (c *Checker) readContext(ctx context.Context, files []manifest.Source, namespace string) (members []*cluster.Member, objects []*bundle.Object, err error) {
	type both struct {
		member *cluster.Member
		object *bundle.Object
	}
	read, err := readAside(ctx, c, files, "context", func(o *manifest.Object) (both, []finding.Finding) {
		member, found := cluster.NewMember(ctx, o, namespace)
		if member == nil {
			return both{}, found
		}
		object := &bundle.Object{ID: member.ID, Place: member.Place}
		if kind := apiserver.Lookup(o.APIVersion, o.Kind); kind != nil && !cluster.Governs(o) {
			if draft := kind.Decode(apiserver.Input(o)); draft.Sound() {
				object.Learn(o, kind, draft.Object)
			}
		} else if vpa.Is(o.APIVersion, o.Kind) {
			autoscaler, _, _ := vpa.Decode(apiserver.Input(o))
			object.LearnVPA(autoscaler)
		}
		return both{member, object}, nil
	})
	if err != nil {
		return nil, nil, err
	}
	// An empty List is an answer from a cluster. An empty file is what a failed command leaves.
	if i := slices.IndexFunc(files, func(file manifest.Source) bool { return file.Skip == "" && file.IsEmpty() }); i >= 0 {
		return nil, nil, badInput("the context %s is empty; did the command that makes it fail?", files[i].Name)
	}
	mayList := func(file manifest.Source) bool { return bytes.Contains(file.Text, []byte("items")) }
	if len(files) > 0 && len(read) == 0 && !slices.ContainsFunc(files, mayList) {
		return nil, nil, badInput("the context holds no Kubernetes objects; render templates first")
	}
	for _, one := range read {
		members, objects = append(members, one.member), append(objects, one.object)
	}
	return members, objects, nil
}

// gather finds the objects in the input that the others are judged by, wherever they stand.
func (r *run) gather(documents []document, members []*cluster.Member) (*cluster.Cluster, error) {
	pick := func(words []string, wanted func(*manifest.Object) bool) ([]*cluster.Member, error) {
		mayHold := func(d *manifest.Document) bool { return d.MayHold(words...) }
		return collect(r.ctx, r.Checker, documents, mayHold, func(o *manifest.Object) (member *cluster.Member, ok bool) {
			if o.JSON != nil && wanted(o) {
				// One that is unsound would not be in the cluster. It gets its findings with the rest.
				survive(o, func() []finding.Finding {
					member, _ = cluster.NewMember(r.ctx, o, r.Namespace)
					return nil
				})
			}
			return member, member != nil
		})
	}
	governing, err := pick(cluster.Governing, cluster.Governs)
	if err != nil {
		return nil, err
	}
	whole := r.cluster.With(append(members, governing...))
	kinds := whole.ParamKinds()
	if len(kinds) == 0 {
		return whole, nil
	}
	params, err := pick(kinds, func(o *manifest.Object) bool { return slices.Contains(kinds, o.Kind) && !cluster.Governs(o) })
	return whole.With(params), err
}

// previous is an object as it was before an update.
type previous struct {
	id         cluster.ID
	apiVersion string
	input      decode.Input
}

func (r *run) readPrevious() (map[cluster.ID]previous, error) {
	objects, err := readAside(r.ctx, r.Checker, r.Previous, "the previous object", func(o *manifest.Object) (previous, []finding.Finding) {
		kind, _, _ := r.whole.Kind(o)
		return previous{cluster.IDOf(o, kind, r.Namespace), o.APIVersion, apiserver.Input(o)}, nil
	})
	if err == nil && len(r.Previous) > 0 && len(objects) == 0 && !r.AllowEmpty {
		return nil, badInput("the previous input holds no objects (--allow-empty lets that pass)")
	}
	byID := map[cluster.ID]previous{}
	for _, object := range objects {
		if object.id.Name != "" {
			byID[object.id] = object
		}
	}
	return byID, err
}
