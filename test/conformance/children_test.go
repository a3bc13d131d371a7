package conformance

import (
	"encoding/json"

	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/controller"
	"github.com/kubevet/kubevet/policy/manifest"
)

// childrenOf returns what a controller would create for an object that the server has returned. A dry run
// starts no controller, so these are kubevet's own, which TestControllers holds against the real ones.
func childrenOf(owner object) (children []object) {
	kind := apiserver.Lookup(owner.text("apiVersion"), owner.text("kind"))
	if kind == nil {
		return nil
	}
	for _, child := range controller.Children(kind.Decode(manifest.Content{JSON: must(json.Marshal(owner))}).Object) {
		o := parse(apiserver.Encode(child.Object))
		o["apiVersion"], o["kind"] = child.Kind.APIVersion(), child.Kind.Kind
		o.set(namespaceOf(owner), "metadata", "namespace")
		children = append(children, o)
	}
	return children
}

// refusedChild returns the server's refusal of one of an object's descendants, or nil.
func (c *cluster) refusedChild(owner object) *answer {
	for _, child := range childrenOf(owner) {
		a := c.create(child, dryRun)
		if !accepted(child, a) {
			return &a
		}
		if a.ok() {
			if refusal := c.refusedChild(parse(a.body)); refusal != nil {
				return refusal
			}
		}
	}
	return nil
}
