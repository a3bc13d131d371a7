package apiserver

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubevet/kubevet/policy/finding"
)

// protobuf is how built-in kinds are stored.
type protobuf interface {
	Marshal() ([]byte, error)
	Unmarshal([]byte) error
	Size() int
}

// ReadBack returns a copy of the object as a controller would read it. Storage turns an empty list or map into none.
func (o *Object) ReadBack() runtime.Object {
	stored, isBuiltIn := o.Versioned().(protobuf)
	if !isBuiltIn {
		return o.Versioned().DeepCopyObject()
	}
	object, _ := scheme.New(o.Kind.GroupVersionKind) // install has registered every built-in kind
	data, err := stored.Marshal()
	if err == nil {
		err = object.(protobuf).Unmarshal(data)
	}
	if err != nil {
		panic(fmt.Errorf("store a %s: %w", o.Kind.Kind, err))
	}
	object.GetObjectKind().SetGroupVersionKind(o.Kind.GroupVersionKind)
	scheme.Default(object)
	return object
}

// etcdLimit is etcd's default --max-request-bytes.
const etcdLimit = 1536 << 10

// CheckStorageSize refuses an object that is valid, and too large for etcd. sent is its size as JSON.
func (o *Object) CheckStorageSize(sent int) []finding.Finding {
	const neverGrowsThatMuch = etcdLimit / 4
	if sent < neverGrowsThatMuch {
		return nil
	}
	var size int
	// Built-in kinds are stored as protobuf, but for CRDs.
	if encoded, ok := o.Versioned().(protobuf); ok && !o.Kind.Is("CustomResourceDefinition") {
		size = encoded.Size()
	} else {
		size = len(Encode(o.Versioned()))
	}
	if size <= etcdLimit {
		return nil
	}
	return []finding.Finding{finding.StorageSize.New("metadata.name", "the object takes %d bytes to store, and etcd refuses more than %d by default", size, etcdLimit).WithHelp()}
}
