// Package helm renders charts with Helm's own engine, and traces a rendered field to its template line and its values key.
package helm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/kubevet/kubevet/internal/parallel"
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

	uses      func() *valueUses
	listsAPIs func() bool
	mentions  parallel.Memo[string, bool]
	// storedSizes are the chart's share of a release's Secret, by the level of compression.
	storedSizes parallel.Memo[int, int]
	// tracingTime is what the traces of all its releases have taken so far.
	tracingTime atomic.Int64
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
	// absent has the reason to skip each dependency that is not at hand, by its alias or its name.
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
		c.top = c.addChart(ctx, location{view: view, folder: folder, entry: entry})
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

// Defaults are the values in the chart's own values.yaml.
func (c *Chart) Defaults() []Values {
	if c.top == nil {
		return nil
	}
	return slices.Clone(c.top.defaults)
}

// HasSubchart reports whether a Chart.yaml is that of one of the chart's dependencies.
func (c *Chart) HasSubchart(file *tree.File) bool {
	return slices.ContainsFunc(c.files, func(f chartFile) bool { return f.File == file && f.part != c.top && f.name == f.part.prefix+ChartFile })
}

// IsLibrary reports whether the chart only serves others.
func (c *Chart) IsLibrary() bool { return c.top != nil && c.top.metadata.String("type") == "library" }

// Mentions reports whether any template of the chart holds the text.
func (c *Chart) Mentions(text string) bool {
	found, _ := c.mentions.Get(text, func() (bool, error) {
		return slices.ContainsFunc(c.files, func(f chartFile) bool { return f.isTemplate() && bytes.Contains(f.Data, []byte(text)) }), nil
	})
	return found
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
	for p := range c.top.all {
		wire.Absent = slices.AppendSeq(wire.Absent, maps.Keys(p.absent))
	}
	c.shared = worker.Share(worker.KeyOf(keys...), wire)
	c.uses, c.listsAPIs = sync.OnceValue(c.findUses), sync.OnceValue(c.findListing)
}

// all yields the part and those below it.
func (p *part) all(yield func(*part) bool) {
	if p == nil {
		return
	}
	for waiting := []*part{p}; len(waiting) > 0 && yield(waiting[0]); {
		waiting = append(waiting[1:], waiting[0].subcharts...)
	}
}

// location is where a chart or a subchart lies, and how it has come in.
type location struct {
	view   tree.View
	folder string
	prefix string
	entry  render.Field
	depth  int
	// ignores is nil for a folder that goes by its own .helmignore.
	ignores ignoreRules
}

// addChart returns nil if the chart cannot be read.
func (c *Chart) addChart(ctx context.Context, at location) *part {
	const deepest = 10
	if isDir, _ := at.view.IsDir(at.folder); !isDir {
		if at.view = c.unpack(ctx, at.view, at.folder, at.entry); at.view == nil {
			return nil
		}
		at.folder, at.ignores = TopFolder(at.view), ignoreNothing
	}
	metadata, err := at.view.Open(path.Join(at.folder, ChartFile))
	switch {
	case err != nil:
	case at.depth > deepest:
		err = errors.New("its dependencies form a cycle")
	case len(c.files) > mostFiles:
		// Helm's own limit is on bytes. Dependencies that name each other ever more often have no end.
		err = fmt.Errorf("the chart has more than %d files", mostFiles)
	}
	if err != nil {
		c.failAt(ctx, at.entry, at.view.NameOf(at.folder), render.Errorf("cannot read %s: %v", at.view.NameOf(path.Join(at.folder, ChartFile)), err))
		return nil
	}
	p := &part{prefix: at.prefix, entry: at.entry, absent: map[string]render.Problem{}}
	p.metadata = c.readSettings(ctx, p, metadata)
	p.dependencies = slices.Collect(p.metadata.At("dependencies").Items())
	if at.ignores == nil {
		at.ignores = c.readIgnoreFile(at.view, at.folder)
	}
	c.addOwnFiles(ctx, p, at)
	if metadata.Tree.Foreign {
		// It may have been packaged, and then its rules were never meant for its subcharts.
		at.ignores = ignoreNothing
	}
	c.addSubcharts(ctx, p, at)
	return p
}

// addOwnFiles takes what Helm would load, less the subcharts.
func (c *Chart) addOwnFiles(ctx context.Context, p *part, at location) {
	fail := func(f finding.Finding) { c.loaded.Fail(p.editable(ctx, p.metadata.Where(ctx)), f) }
	names := tree.Files(at.view, at.folder, func(name string, isDir bool) bool {
		return isDir && name == path.Join(at.folder, "charts") || at.ignores(name, isDir)
	})
	if len(names) > mostFiles {
		fail(render.Errorf("the chart has more than %d files", mostFiles).WithHint("List what is no part of it in .helmignore."))
		return
	}
	for _, name := range names {
		file, err := at.view.Open(name)
		if err != nil {
			fail(render.Errorf("cannot read %s: %v", at.view.NameOf(name), err))
			continue
		}
		relative := tree.Below(name, at.folder)
		added := chartFile{p.prefix + relative, file, p}
		c.files, c.loaded.Inputs = append(c.files, added), append(c.loaded.Inputs, file)
		switch {
		case relative == ValuesFile:
			p.defaults = readValues(ctx, c.session, file, &c.loaded)
		case relative == "requirements.yaml":
			p.dependencies = slices.AppendSeq(p.dependencies, c.readSettings(ctx, p, file).At("dependencies").Items())
		case render.IsUTF16(file) && (added.isTemplate() || relative == "values.schema.json"):
			c.loaded.Fail(p.editable(ctx, render.AtLine(file, 1)), render.NotUTF8("Helm"))
		}
	}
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
