package apiserver

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/cache"
)

// Store hands objects to upstream's listers, in the order in which they were put. The zero value is empty.
type Store struct {
	// Indexer is nil. Listers call only the methods below.
	cache.Indexer
	// Absent, if set, stands for any object that the store lacks.
	Absent runtime.Object

	objects []any
	byKey   map[string]int
}

// Put adds an object, or replaces the one of the same name.
func (s *Store) Put(object runtime.Object) {
	key, _ := cache.MetaNamespaceKeyFunc(object) // every object has metadata
	if i, known := s.byKey[key]; known {
		s.objects[i] = object
		return
	}
	if s.byKey == nil {
		s.byKey = map[string]int{}
	}
	s.byKey[key] = len(s.objects)
	s.objects = append(s.objects, object)
}

// Has reports whether an object of this name, or namespace/name, was put.
func (s *Store) Has(key string) bool {
	_, known := s.byKey[key]
	return known
}

// GetByKey implements cache.Indexer.
func (s *Store) GetByKey(key string) (object any, exists bool, err error) {
	if i, known := s.byKey[key]; known {
		return s.objects[i], true, nil
	}
	return s.Absent, s.Absent != nil, nil
}

// List implements cache.Indexer.
func (s *Store) List() []any { return s.objects }

// Index implements cache.Indexer, for the one index that listers use: the namespace.
func (s *Store) Index(_ string, example any) ([]any, error) {
	wanted, err := cache.ObjectToName(example)
	var objects []any
	for _, object := range s.objects {
		if name, _ := cache.ObjectToName(object); name.Namespace == wanted.Namespace {
			objects = append(objects, object)
		}
	}
	return objects, err
}

// Informer serves the store as an informer that is always up to date.
func (s *Store) Informer() cache.SharedIndexInformer { return informer{store: s} }

type informer struct {
	cache.SharedIndexInformer
	store *Store
}

func (informer) HasSynced() bool                        { return true }
func (i informer) GetIndexer() cache.Indexer            { return i.store }
func (informer) SetTransform(cache.TransformFunc) error { return nil }
