package helm

import (
	"cmp"
	"context"
	"path"
	"strings"

	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/source/remote"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// addSubcharts takes what lies in charts/, and then finds the dependencies that helm dependency build would put there.
func (c *Chart) addSubcharts(ctx context.Context, p *part, at location) {
	c.addVendored(ctx, p, at)
	for _, dependency := range p.dependencies {
		if name := dependency.String("name"); name != "" && p.subchart(name) == nil {
			c.addDependency(ctx, p, at, dependency)
		}
	}
}

func (c *Chart) addSubchart(ctx context.Context, p *part, above location, name string, at location) {
	at.prefix, at.depth = p.prefix+"charts/"+name+"/", above.depth+1
	if sub := c.addChart(ctx, at); sub != nil {
		p.subcharts = append(p.subcharts, sub)
	}
}

func (c *Chart) addVendored(ctx context.Context, p *part, at location) {
	charts := path.Join(at.folder, "charts")
	names, _ := at.view.List(charts) // most charts have no such folder
	if at.ignores(charts, true) {
		return
	}
	for _, name := range names {
		inner := location{view: at.view, folder: path.Join(charts, name), entry: p.entry, ignores: at.ignores}
		isDir, err := at.view.IsDir(inner.folder)
		switch packed, isPacked := strings.CutSuffix(name, ".tgz"); {
		case name[0] == '_', name[0] == '.', path.Ext(name) == ".prov", at.ignores(inner.folder, isDir):
		case isPacked:
			inner.entry = p.entryFor(packed)
			c.addSubchart(ctx, p, at, packed+"-packed", inner)
		case IsChart(at.view, inner.folder):
			c.addSubchart(ctx, p, at, name, inner)
		case err != nil:
			c.loaded.Fail(p.editable(ctx, p.metadata.Where(ctx)), render.Errorf("cannot read %s: %v", at.view.NameOf(inner.folder), err))
		case !isDir || len(tree.Files(at.view, inner.folder, at.ignores)) > 0:
			f := render.Errorf("%s is no chart, and Helm loads all that lies in charts/ as one", at.view.NameOf(inner.folder))
			c.loaded.Fail(p.editable(ctx, p.metadata.Where(ctx)), f.WithHint("Move it, or list it in .helmignore."))
		}
	}
}

func (c *Chart) addDependency(ctx context.Context, p *part, at location, dependency render.Field) {
	name, repository := dependency.String("name"), dependency.String("repository")
	local, isLocal := strings.CutPrefix(repository, "file://")
	var notes render.Output
	switch {
	case isLocal && path.IsAbs(local):
		c.loaded.Fail(dependency.At("repository").Where(ctx), render.Errorf("cannot read %s: %v", local, tree.ErrOutside))
	case isLocal:
		c.addSubchart(ctx, p, at, name, location{view: at.view, folder: path.Join(at.folder, local), entry: dependency.At("repository")})
	case strings.Contains(repository, "://"):
		ref := remote.Chart{Repository: repository, Name: name, Version: c.lockedVersion(p, dependency)}
		if pulled := c.session.Pull(ctx, ref, dependency.At("name"), &notes); pulled != nil {
			c.addSubchart(ctx, p, at, name, location{view: pulled.View(), folder: TopFolder(pulled.View()), entry: dependency.At("name")})
		}
	default:
		notes.Skip(dependency.At("name").Where(ctx), finding.NotPulled.Because("the dependency %s is not in charts/, and names no URL to pull it from", name))
	}
	c.loaded.Resolved = append(c.loaded.Resolved, notes.Resolved...)
	for _, skip := range notes.Problems {
		p.absent[keyOf(dependency)] = skip
	}
}

// keyOf is where a dependency's values stand among its parent's.
func keyOf(dependency render.Field) string {
	return cmp.Or(dependency.String("alias"), dependency.String("name"))
}

// entryFor finds the dependency that a packed subchart, such as db-1.2.3, is there for.
func (p *part) entryFor(packed string) render.Field {
	for _, dependency := range p.dependencies {
		if strings.HasPrefix(packed, dependency.String("name")+"-") {
			return dependency.At("name")
		}
	}
	return p.metadata
}

func (p *part) subchart(name string) *part {
	for _, sub := range p.subcharts {
		if sub.metadata.String("name") == name {
			return sub
		}
	}
	return nil
}

// underKey returns the subchart whose values stand under a key: its alias, or else its name.
func (p *part) underKey(key string) *part {
	for _, dependency := range p.dependencies {
		if dependency.String("alias") == key {
			return p.subchart(dependency.String("name"))
		}
	}
	return p.subchart(key)
}

// lockedVersion prefers Chart.lock, as helm dependency build does.
func (c *Chart) lockedVersion(p *part, dependency render.Field) string {
	for _, file := range c.files {
		if file.name != p.prefix+"Chart.lock" && file.name != p.prefix+"requirements.lock" {
			continue
		}
		for _, document := range c.session.Documents(file.File) {
			for locked := range document.Top().At("dependencies").Items() {
				if locked.String("name") == dependency.String("name") && satisfies(locked.String("version"), dependency.String("version")) {
					return locked.String("version")
				}
			}
		}
	}
	return dependency.String("version")
}

func satisfies(version, constraint string) bool {
	return constraint == "" || chartutil.IsCompatibleRange(constraint, version)
}
