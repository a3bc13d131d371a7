package apiserver

import (
	"github.com/kubevet/kubevet/policy/finding"
)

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
	if encoded, ok := o.Versioned().(interface{ Size() int }); ok && !o.Kind.Is("CustomResourceDefinition") {
		size = encoded.Size()
	} else {
		size = len(Encode(o.Versioned()))
	}
	if size <= etcdLimit {
		return nil
	}
	return []finding.Finding{finding.StorageSize.New("metadata.name", "the object takes %d bytes to store, and etcd refuses more than %d by default", size, etcdLimit).WithHelp()}
}
