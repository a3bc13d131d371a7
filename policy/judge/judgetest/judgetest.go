// Package judgetest takes single manifests down the path of a deployment, for the tests of its stages.
package judgetest

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/apply"
	"github.com/kubevet/kubevet/policy/crd"
	"github.com/kubevet/kubevet/policy/judge"
	"github.com/kubevet/kubevet/policy/kinds"
	"github.com/kubevet/kubevet/policy/manifest"
)

// Main is a TestMain that makes the newest version the process's own. Other targets are judged in workers.
func Main(m *testing.M) {
	worker.ServeIfChild()
	if _, err := (judge.Target{Minor: apiserver.NewestMinor}).Claim(); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// Request is one object, and what its verdict depends on. Each object is YAML or JSON.
type Request struct {
	Manifest []byte
	// Previous is nil for a create.
	Previous []byte
	// Context may hold the CRD of the manifest's kind.
	Context [][]byte
	// Target is the newest version by default.
	Target judge.Target
	// Options need no Namespace and no MayRepeat, which come from the manifest.
	judge.Options
}

var pool = worker.NewPool(4<<30, apiserver.NewestMinor-apiserver.OldestMinor)

// Verdict judges the request, in a worker if it must.
func (r Request) Verdict(ctx context.Context) (judge.Verdict, error) {
	r.Target.Minor = cmp.Or(r.Target.Minor, apiserver.NewestMinor)
	isOwn, err := r.Target.Claim()
	if err != nil {
		return judge.Verdict{}, err
	}
	j, request := &judge.Judge{Target: r.Target, IsOwn: isOwn, Pool: pool, Time: time.Minute}, r.request()
	if verdict, isSafe := j.Here(ctx, request, nil); isSafe {
		return verdict, nil
	}
	verdicts, err := j.InWorker(ctx, []*judge.Request{request})
	if err != nil {
		return judge.Verdict{}, err
	}
	return verdicts[0], nil
}

func (r Request) request() *judge.Request {
	object := Read(r.Manifest)
	request := &judge.Request{Content: &object.Content, Options: r.Options}
	if r.Previous != nil {
		request.Previous = &Read(r.Previous).Content
	}
	var existing []worker.Shared[judge.ContextObject]
	for _, text := range r.Context {
		if other := Read(text); crd.Is(&other.Content) {
			request.Definition = judge.ShareDefinition(&kinds.Definition{Definition: crd.New(other)})
		} else {
			existing = append(existing, (&judge.ContextObject{ID: idOf(other, nil), Content: other.Content}).Share())
		}
	}
	request.Context = judge.NewContext(existing, true)
	request.Namespace, request.MayRepeat = idOf(object, request.Definition.Get()).Namespace, apply.MayRepeat(object.Root)
	return request
}

func idOf(object *manifest.Object, definition *kinds.Definition) manifest.ID {
	return object.ID(kinds.Namespaced(&object.Content, definition), "default")
}

// Read returns the first object of a text, which must have one.
func Read(text []byte) *manifest.Object {
	for document := range manifest.Split("test.yaml", text, manifest.DefaultLimits) {
		if objects := document.Parse(manifest.DefaultLimits).Objects; len(objects) > 0 && objects[0].JSON != nil {
			return objects[0]
		}
	}
	panic(fmt.Sprintf("no object can be read from %.200q", text))
}
