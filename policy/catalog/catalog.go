// Package catalog finds the schema of a custom resource whose CRD is not in the input.
package catalog

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubevet/kubevet/policy/crd"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/kinds"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/remote"
	"github.com/kubevet/kubevet/source/tree"
)

// defaultURL is datreeio/CRDs-catalog, which is under the MIT licence.
const defaultURL = "https://raw.githubusercontent.com/datreeio/CRDs-catalog/main"

// Catalog holds real CRDs, or JSON schemas named GROUP/KIND_VERSION.json in lower case.
// It reads a schema only when its kind is asked for. It is safe for concurrent use.
type Catalog struct {
	name string
	// read returns fs.ErrNotExist for a schema that the catalog lacks. It is nil if there are only CRDs.
	read func(ctx context.Context, name string) ([]byte, error)
	// crdFiles gives the files that may hold CRDs. It is nil if there are only schemas.
	crdFiles func(ctx context.Context) ([]manifest.Source, error)

	// found has only what was found, so that it cannot grow past the catalog's size.
	found sync.Map
}

// Folder is a catalog of files.
func Folder(name string, view tree.View, folder string) *Catalog {
	read := func(_ context.Context, name string) ([]byte, error) {
		file, err := view.Open(path.Join(folder, name))
		if err != nil {
			return nil, err
		}
		return file.Text, nil
	}
	crdFiles := sync.OnceValues(func() (sources []manifest.Source, err error) {
		names := []string{folder}
		if isDir, _ := view.IsDir(folder); isDir {
			names = tree.Files(withoutSchemas{view}, folder, func(name string, isDir bool) bool { return !isDir && !tree.MayBeManifest(name) })
		}
		for _, name := range names {
			file, err := view.Open(name)
			if err != nil {
				return nil, fmt.Errorf("cannot read %s: %w", view.NameOf(name), err)
			}
			if bytes.Contains(file.Text, []byte("CustomResourceDefinition")) {
				sources = append(sources, file.Source)
			}
		}
		return sources, nil
	})
	c := &Catalog{name: name, crdFiles: func(context.Context) ([]manifest.Source, error) { return crdFiles() }}
	if isDir, _ := view.IsDir(folder); isDir {
		c.read = read
	}
	return c
}

// withoutSchemas spares a walk a look at each of a catalog's thousands of schemas.
type withoutSchemas struct{ tree.View }

func (v withoutSchemas) List(folder string) ([]string, error) {
	names, err := v.View.List(folder)
	return slices.DeleteFunc(names, func(name string) bool { return isSchemaName(path.Join(folder, name)) }), err
}

func isSchemaName(name string) bool {
	return path.Ext(name) == ".json" && strings.Contains(path.Base(name), "_v") && strings.Contains(path.Base(path.Dir(name)), ".")
}

// IsURL tells a catalog on a web server from a folder.
func IsURL(name string) bool {
	return strings.HasPrefix(name, "https://") || strings.HasPrefix(name, "http://")
}

// Default is the catalog for a caller who names none. One who does not allow its host gets nothing from it.
func Default(getter remote.Getter) *Catalog {
	c := URL(defaultURL, getter)
	c.name = "datreeio/CRDs-catalog"
	read := c.read
	c.read = func(ctx context.Context, name string) ([]byte, error) {
		text, err := read(ctx, name)
		if errors.Is(err, remote.ErrHostRefused) {
			return nil, fs.ErrNotExist
		}
		return text, err
	}
	return c
}

// URL is a catalog on a web server: one file of CRDs, or the folder that holds the schemas.
func URL(address string, getter remote.Getter) *Catalog {
	c := &Catalog{name: remote.Redact(address)}
	get := func(ctx context.Context, file remote.File) ([]byte, error) {
		content, err := getter.Get(ctx, file)
		if errors.Is(err, remote.ErrNotPulled) || file.Optional && errors.Is(err, remote.ErrNotFound) {
			return nil, fs.ErrNotExist
		} else if err != nil {
			return nil, err
		}
		data, err := fs.ReadFile(content.Files, remote.FileName)
		return manifest.NewSource("", data).Text, err
	}
	if !tree.MayBeManifest(address) {
		c.read = func(ctx context.Context, name string) ([]byte, error) {
			return get(ctx, remote.File{URL: strings.TrimRight(address, "/") + "/" + name, Optional: true})
		}
		return c
	}
	c.crdFiles = func(ctx context.Context) ([]manifest.Source, error) {
		text, err := get(ctx, remote.File{URL: address})
		return []manifest.Source{{Name: c.name, Text: text}}, err
	}
	return c
}

// Find returns nil if the catalog has nothing for the object's kind.
func (c *Catalog) Find(ctx context.Context, object *manifest.Content) (*kinds.Definition, error) {
	group, version := object.Group(), kinds.Version(object)
	// These become a path.
	if len(validation.IsDNS1123Subdomain(group))+len(validation.IsDNS1035Label(version))+len(validation.IsDNS1035Label(strings.ToLower(object.Kind))) > 0 {
		return nil, nil
	}
	name := strings.ToLower(fmt.Sprintf("%s/%s_%s.json", group, object.Kind, version))
	if known, ok := c.found.Load(name); ok && known.(*kinds.Definition).Kind == object.Kind {
		return known.(*kinds.Definition), nil
	}
	definition, err := c.schema(ctx, name, object)
	if errors.Is(err, fs.ErrNotExist) {
		definition, err = c.realCRD(ctx, object)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("the catalog %s: %w", c.name, err)
	}
	definition.Catalog = c.name
	c.found.Store(name, definition)
	return definition, nil
}

func (c *Catalog) schema(ctx context.Context, name string, object *manifest.Content) (*kinds.Definition, error) {
	if c.read == nil {
		return nil, fs.ErrNotExist
	}
	text, err := c.read(ctx, name)
	if err != nil {
		return nil, err
	}
	definition := crd.FromSchema(object.Group(), kinds.Version(object), object.Kind, text)
	return &kinds.Definition{Definition: definition, Place: finding.LinePlace(c.name+"/"+name, 1)}, nil
}

// realCRD takes only one that serves the object's version: the cluster may have a newer one than the catalog.
func (c *Catalog) realCRD(ctx context.Context, object *manifest.Content) (*kinds.Definition, error) {
	if c.crdFiles == nil {
		return nil, fs.ErrNotExist
	}
	files, err := c.crdFiles(ctx)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if !bytes.Contains(file.Text, []byte(object.Group())) {
			continue
		}
		for document := range manifest.Split(file.Name, file.Text, manifest.DefaultLimits) {
			if !document.MayHold(object.Group()) || !document.MayHold(object.Kind) {
				continue
			}
			for _, o := range document.Parse(manifest.DefaultLimits).Objects {
				if !crd.Is(&o.Content) {
					continue
				}
				if definition := crd.New(o); definition.Kind == object.Kind && definition.Serves(object) {
					return &kinds.Definition{Definition: definition, Place: finding.LinePlace(file.Name, o.Line())}, nil
				}
			}
		}
	}
	return nil, fs.ErrNotExist
}
