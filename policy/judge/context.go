package judge

import (
	"fmt"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy/admission"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/kinds"
	"github.com/kubevet/kubevet/policy/manifest"
)

func init() {
	worker.RegisterShared[kinds.Definition]()
	worker.RegisterShared[ContextObject]()
	worker.RegisterShared[Context]()
}

// ShareDefinition names a CRD by its content, so that each process compiles it once.
func ShareDefinition(d *kinds.Definition) worker.Shared[kinds.Definition] {
	return worker.Share(worker.KeyOf([]byte(d.Place.String()), []byte(d.Kind), d.Content.JSON), d)
}

// ContextObject is an object that exists in the cluster. One of admission.Kinds must be valid.
type ContextObject struct {
	ID      manifest.ID
	Place   finding.Place
	Content manifest.Content
	// Definition gives a policy's parameter its defaults.
	Definition worker.Shared[kinds.Definition]

	decode  sync.Once
	decoded *admission.ContextObject
}

// Share names the object by its content and place.
func (o *ContextObject) Share() worker.Shared[ContextObject] {
	return worker.Share(worker.KeyOf(fmt.Append(nil, o.ID, o.Place), o.Content.JSON, o.Definition.Key[:]), o)
}

// admitted returns nil for an object that no cluster could hold.
func (o *ContextObject) admitted() *admission.ContextObject {
	o.decode.Do(func() {
		var object runtime.Object
		if kind := kinds.Find(&o.Content, o.Definition.Get()).Kind; kind == nil && kinds.IsBuiltIn(&o.Content) {
			return
		} else if kind == nil {
			custom := &unstructured.Unstructured{}
			if custom.UnmarshalJSON(o.Content.JSON) != nil {
				return
			}
			object = custom
		} else if draft := kind.Decode(o.Content); draft.Sound() {
			object = draft.Object
		} else {
			return
		}
		object.(metav1.Object).SetNamespace(o.ID.Namespace)
		o.decoded = &admission.ContextObject{ID: o.ID, Place: o.Place, Decoded: object}
	})
	return o.decoded
}

// Context is the objects that bear on the requests to one namespace. A later one replaces an earlier of the same name.
type Context struct {
	Objects []worker.Shared[ContextObject]
	// Trusted is set when the operator, and not the input, wrote all of its policies.
	Trusted bool

	hasPolicies bool
	build       sync.Once
	built       *admission.Cluster
}

// NewContext shares a list of objects. An empty one is the zero value.
func NewContext(objects []worker.Shared[ContextObject], trusted bool) worker.Shared[Context] {
	if len(objects) == 0 {
		return worker.Shared[Context]{}
	}
	keys := make([][]byte, len(objects))
	for i := range objects {
		keys[i] = objects[i].Key[:]
	}
	isPolicy := func(o worker.Shared[ContextObject]) bool { return admission.IsPolicy(o.Get().ID) }
	return worker.Share(worker.KeyOf(keys...), &Context{Objects: objects, Trusted: trusted, hasPolicies: slices.ContainsFunc(objects, isPolicy)})
}

var emptyCluster = sync.OnceValue(func() *admission.Cluster { return admission.NewCluster(nil) })

func (c *Context) cluster() *admission.Cluster {
	if c == nil {
		return emptyCluster()
	}
	c.build.Do(func() {
		var objects []*admission.ContextObject
		for _, o := range c.Objects {
			if admitted := o.Get().admitted(); admitted != nil {
				objects = append(objects, admitted)
			}
		}
		c.built = admission.NewCluster(objects)
	})
	return c.built
}
