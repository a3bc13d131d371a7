// Package helm renders charts with Helm's own engine, and traces a rendered field to its template line and its values key.
package helm

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"helm.sh/helm/v4/pkg/ignore"

	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/source/archive"
	"github.com/kubevet/kubevet/source/remote"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// The files that make a folder a chart, and hold its defaults.
const (
	ChartFile  = "Chart.yaml"
	ValuesFile = "values.yaml"
)

// Helm refuses a chart that unpacks to more.
const (
	mostBytes = 100 << 20
	mostFiles = 50_000
)

// Chart is a chart's files, with those of its dependencies.
type Chart struct {
	session *render.Session
	top     *part
	files   []chartFile
	// loaded has the inputs, and what is wrong with the files themselves.
	loaded render.Output
	shared worker.Shared[chartFiles]

	uses func() *valueUses
	// storedSize is the chart's share of a release's Secret.
	storedSize func() int
}

// part is the chart itself, or one of its subcharts.
type part struct {
	// prefix is where its files stand in the whole chart, such as "charts/db/".
	prefix   string
	metadata render.Field
	defaults []Values
	// dependencies are as Chart.yaml, or an older chart's requirements.yaml, lists them.
	dependencies []render.Field
	subcharts    []*part
	// entry is what brings in a part that cannot be edited. It is zero for one that can.
	entry render.Field
	// absent has the reason to skip each dependency that is not at hand, by its name.
	absent map[string]render.Problem
}

type chartFile struct {
	// name is within the whole chart.
	name string
	*tree.File
	part *part
}

// IsChart reports whether a folder has a Chart.yaml.
func IsChart(view tree.View, folder string) bool {
	return tree.Exists(view, path.Join(folder, ChartFile))
}

type chartKey struct {
	view   tree.View
	folder string
}

// Load reads the chart in a folder, or a packaged one. entry is what names it, if anything does.
func Load(ctx context.Context, s *render.Session, view tree.View, folder string, entry render.Field) *Chart {
	load := func() (*Chart, error) {
		c := &Chart{session: s}
		c.top = c.addChart(ctx, view, folder, "", entry, 0)
		c.finish()
		return c, nil
	}
	if entry.Document != nil {
		chart, _ := load()
		return chart
	}
	chart, _ := render.Once(s, chartKey{view, folder}, load)
	return chart
}

// LoadRemote reads a chart from a Helm repository or a registry. It returns nil, and notes why, if that is not at hand.
func LoadRemote(ctx context.Context, s *render.Session, ref remote.Ref, entry render.Field, out *render.Output) *Chart {
	pulled := s.Pull(ctx, ref, entry, out)
	if pulled == nil {
		return nil
	}
	return Load(ctx, s, pulled.View(), TopFolder(pulled.View()), entry)
}

// TopFolder is where an unpacked chart has its Chart.yaml.
func TopFolder(view tree.View) string {
	names, _ := view.List(".") // with none, loading says what is missing
	if i := slices.IndexFunc(names, func(name string) bool { return IsChart(view, name) }); i >= 0 && !IsChart(view, ".") {
		return names[i]
	}
	return "."
}

// Inputs are the files of the chart, and those of its local dependencies.
func (c *Chart) Inputs() []*tree.File { return c.loaded.Inputs }

// HasSubchart reports whether a Chart.yaml is that of one of the chart's dependencies.
func (c *Chart) HasSubchart(file *tree.File) bool {
	return slices.ContainsFunc(c.files, func(f chartFile) bool { return f.File == file && f.part != c.top && f.name == f.part.prefix+ChartFile })
}

// IsLibrary reports whether the chart only serves others.
func (c *Chart) IsLibrary() bool { return c.top != nil && c.top.metadata.String("type") == "library" }

// Mentions reports whether any template of the chart holds the text.
func (c *Chart) Mentions(text string) bool {
	return slices.ContainsFunc(c.files, func(f chartFile) bool { return f.isTemplate() && bytes.Contains(f.Data, []byte(text)) })
}

func (f chartFile) isTemplate() bool {
	return strings.HasPrefix(f.name[len(f.part.prefix):], "templates/")
}

func (c *Chart) finish() {
	wire, keys := &chartFiles{}, [][]byte{}
	for _, file := range c.files {
		data := bytes.TrimPrefix(file.Data, []byte("\ufeff"))
		wire.Files = append(wire.Files, wireFile{file.name, data})
		keys = append(keys, []byte(file.name), data)
	}
	c.shared = worker.Share(worker.KeyOf(keys...), wire)
	c.uses, c.storedSize = sync.OnceValue(c.findUses), sync.OnceValue(c.measure)
}

// addChart returns nil if the chart cannot be read.
func (c *Chart) addChart(ctx context.Context, view tree.View, folder, prefix string, entry render.Field, depth int) *part {
	const deepest = 10
	if isDir, _ := view.IsDir(folder); !isDir {
		if view = c.unpack(ctx, view, folder, entry); view == nil {
			return nil
		}
		folder = TopFolder(view)
	}
	metadata, err := view.Open(path.Join(folder, ChartFile))
	if err == nil && depth > deepest {
		err = errors.New("its dependencies form a cycle")
	}
	if err != nil {
		c.failAt(ctx, entry, view.NameOf(folder), render.Errorf("cannot read %s: %v", view.NameOf(path.Join(folder, ChartFile)), err))
		return nil
	}
	p := &part{prefix: prefix, entry: entry, absent: map[string]render.Problem{}}
	p.metadata = c.readSettings(ctx, p, metadata)
	p.dependencies = slices.Collect(p.metadata.At("dependencies").Items())

	for _, name := range c.ownFiles(ctx, p, view, folder) {
		relative := tree.Below(name, folder)
		file, err := view.Open(name)
		if err != nil {
			c.loaded.Fail(p.editable(ctx, p.metadata.Where(ctx)), render.Errorf("cannot read %s: %v", view.NameOf(name), err))
			continue
		}
		c.files, c.loaded.Inputs = append(c.files, chartFile{prefix + relative, file, p}), append(c.loaded.Inputs, file)
		switch relative {
		case ValuesFile:
			p.defaults = ValuesIn(ctx, c.session.Documents(file), &c.loaded)
		case "requirements.yaml":
			p.dependencies = slices.AppendSeq(p.dependencies, c.readSettings(ctx, p, file).At("dependencies").Items())
		}
	}
	c.addSubcharts(ctx, p, view, folder, depth)
	return p
}

func (p *part) editable(ctx context.Context, trail render.Trail) render.Trail {
	return trail.Editable(ctx, finding.Template, p.entry)
}

// failAt is for a chart that has no line of its own to point at.
func (c *Chart) failAt(ctx context.Context, entry render.Field, name string, f finding.Finding) {
	if entry.Document != nil {
		c.loaded.Fail(entry.Where(ctx), f)
		return
	}
	f.Place = finding.LinePlace(name, 1)
	c.loaded.Problems = append(c.loaded.Problems, render.Problem{Place: f.Place, Findings: []finding.Finding{f}})
}

func (c *Chart) unpack(ctx context.Context, view tree.View, name string, entry render.Field) tree.View {
	file, err := view.Open(name)
	if err != nil {
		c.failAt(ctx, entry, view.NameOf(name), render.Errorf("cannot read %s: %v", view.NameOf(name), err))
		return nil
	}
	c.loaded.Inputs = append(c.loaded.Inputs, file)
	files, err := archive.Read(file.Data, archive.Limits{Files: mostFiles, Bytes: mostBytes})
	if err != nil {
		c.failAt(ctx, entry, file.Name, render.Errorf("cannot unpack %s: %v", file.Name, err))
		return nil
	}
	return render.Foreign(files, file.Name).View()
}

// readSettings returns the top of Chart.yaml or of requirements.yaml.
func (c *Chart) readSettings(ctx context.Context, p *part, file *tree.File) render.Field {
	documents := c.session.Documents(file)
	if len(documents) == 0 {
		return render.Field{Document: &render.Document{File: file}, Spot: render.AtLine(file, 1).Spot}
	}
	if at, f, broken := documents[0].SyntaxError(ctx, false); broken {
		c.loaded.Fail(p.editable(ctx, at), f)
	}
	return documents[0].Top()
}

// ownFiles lists what Helm would load, less the subcharts.
func (c *Chart) ownFiles(ctx context.Context, p *part, view tree.View, folder string) []string {
	rules := ignore.Empty()
	if file, err := view.Open(path.Join(folder, ignore.HelmIgnore)); err == nil {
		if rules, err = ignore.Parse(bytes.NewReader(file.Text)); err != nil {
			c.loaded.Fail(render.AtLine(file, 1), render.Errorf("%v", err))
			rules = ignore.Empty()
		}
	}
	rules.AddDefaults()
	names := tree.Files(view, folder, func(name string, isDir bool) bool {
		relative := tree.Below(name, folder)
		return relative == "charts" && isDir || rules.Ignore(relative, fileKind{isDir: isDir})
	})
	if len(c.files)+len(names) > mostFiles {
		c.loaded.Fail(p.editable(ctx, p.metadata.Where(ctx)), render.Errorf("the chart has more than %d files", mostFiles).WithHint("List what is no part of it in .helmignore."))
		return nil
	}
	return names
}

// fileKind is all that Helm's ignore rules ask of a file.
type fileKind struct {
	fs.FileInfo
	isDir bool
}

func (k fileKind) IsDir() bool { return k.isDir }

// addSubcharts takes what lies in charts/, and then finds the dependencies that helm dependency build would put there.
func (c *Chart) addSubcharts(ctx context.Context, p *part, view tree.View, folder string, depth int) {
	add := func(view tree.View, folder, name string, entry render.Field) {
		if sub := c.addChart(ctx, view, folder, p.prefix+"charts/"+name+"/", entry, depth+1); sub != nil {
			p.subcharts = append(p.subcharts, sub)
		}
	}
	vendored, _ := view.List(path.Join(folder, "charts")) // most charts have no such folder
	for _, name := range vendored {
		at := path.Join(folder, "charts", name)
		if packed, isPacked := strings.CutSuffix(name, ".tgz"); isPacked {
			add(view, at, packed+"-packed", p.entryFor(packed))
		} else if IsChart(view, at) && name[0] != '_' && name[0] != '.' {
			add(view, at, name, p.entry)
		}
	}
	for _, dependency := range p.dependencies {
		name, repository := dependency.String("name"), dependency.String("repository")
		if _, known := p.absent[name]; known || p.subchart(name) != nil || name == "" {
			continue
		}
		if local, isLocal := strings.CutPrefix(repository, "file://"); isLocal {
			if path.IsAbs(local) {
				c.loaded.Fail(dependency.At("repository").Where(ctx), render.Errorf("cannot read %s: %v", local, tree.ErrOutside))
			} else {
				add(view, path.Join(folder, local), name, dependency.At("repository"))
			}
			continue
		}
		var notes render.Output
		var pulled *tree.Tree
		if strings.Contains(repository, "://") {
			ref := remote.Chart{Repository: repository, Name: name, Version: c.lockedVersion(p, dependency)}
			pulled = c.session.Pull(ctx, ref, dependency.At("name"), &notes)
		} else {
			notes.Skip(dependency.At("name").Where(ctx), finding.NotPulled.Because("the dependency %s is not in charts/, and names no URL to pull it from", name))
		}
		c.loaded.Resolved = append(c.loaded.Resolved, notes.Resolved...)
		if pulled == nil {
			p.absent[name] = notes.Problems[0]
			continue
		}
		add(pulled.View(), ".", name, dependency.At("name"))
	}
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
