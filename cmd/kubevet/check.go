package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/internal/disk"
	"github.com/kubevet/kubevet/internal/server"
	"github.com/kubevet/kubevet/internal/wording"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/tree"
)

// checkFlags are shared by the commands that print a report.
type checkFlags struct {
	coreFlags
	outputFlags
	sources           sourceFlags
	request           policy.Request
	context, values   []string
	previous          []string
	base              string
	server, tokenFile string
}

func (f *checkFlags) register(command *cobra.Command) {
	f.registerPaths(command)
	f.outputFlags.register(command)
	f.sources.register(command, f.ownOnly, true)
	flags, release := command.Flags(), &f.request.Release
	flags.StringArrayVar(&f.context, "context", nil, "a `path` with objects that exist in the cluster, such as CRDs; may be repeated")
	flags.StringVarP(&f.request.Namespace, "namespace", "n", "", "the `namespace` of objects that name none (default \"default\")")
	flags.StringArrayVar(&f.values, "values", nil, "a values `file` for the chart that is named; may be repeated")
	flags.StringArrayVar(&release.Set, "set", nil, "a value for the chart that is named, as `key=value`; may be repeated")
	flags.StringVar(&release.Name, "release", "", "the release `name` for the chart that is named")
	flags.StringVar(&f.server, "server", "", "have the kubevet server at this `URL` do the check")
	flags.StringVar(&f.tokenFile, "token-file", "", "a `file` with the server's bearer token")
}

// checking is one command's input, and what checks it.
type checking struct {
	*checkFlags
	ctx context.Context
	// check is a local checker's Check, or a server's.
	check func(context.Context, policy.Request) (*api.Report, error)

	input, contextInput, previousInput, valuesInput disk.Input
	baseFiles                                       *disk.Base
	// trees are those of the last run. The first is the input's, and the second has the values files. Any may be nil.
	trees []*tree.Tree
}

// prepare reads the streams, and finds the files. The caller closes what it returns.
func (f *checkFlags) prepare(command *cobra.Command, paths []string) (c *checking, err error) {
	request := &f.request
	request.AllowEmpty, request.Exclude, request.KubernetesVersion = f.reader.AllowEmpty, f.exclude, f.config.KubernetesVersion
	request.Settings, request.Wording, request.Progress = f.used, wording.For(api.WordingCli), progressLine(command.ErrOrStderr())
	if err := errors.Join(f.validate(), request.Validate()); err != nil {
		return nil, err
	}
	c = &checking{checkFlags: f, ctx: command.Context()}
	if err := c.connect(command); err != nil {
		return nil, err
	}
	for _, each := range []struct {
		into  *disk.Input
		paths []string
	}{{&c.input, paths}, {&c.contextInput, f.context}, {&c.previousInput, f.previous}, {&c.valuesInput, f.values}} {
		if *each.into, err = f.reader.Read(each.paths); err != nil {
			return nil, err
		}
	}
	if f.base != "" {
		c.baseFiles, err = disk.OpenBase(c.ctx, f.base, c.input.Layout)
	}
	return c, err
}

func (c *checking) close() {
	if c.baseFiles != nil {
		_ = c.baseFiles.Close() // all has been read
	}
}

func (c *checking) connect(command *cobra.Command) (err error) {
	if c.server == "" {
		c.sources.useDefaultCache(command.ErrOrStderr())
		if err := c.sources.configure(&c.config); err != nil {
			return err
		}
		checker, err := c.checker()
		c.check = checker.Check
		return err
	}
	c.ownOnly.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			err = fmt.Errorf("--%s does not go with --server, which has its own settings and downloads nothing", flag.Name)
		}
	})
	token, tokenErr := readToken(c.tokenFile)
	local, localErr := c.checker()
	c.check = server.Client{URL: c.server, Token: token, Local: local}.Check
	return errors.Join(err, tokenErr, localErr)
}

// run checks the input as the reader has it now.
func (c *checking) run() (_ *api.Report, err error) {
	request, files := c.request, &c.reader.FS
	request.Files, request.Tree = c.input.Streams, c.reader.Tree(files, c.input.Layout)
	request.Context, request.ContextTree = c.contextInput.Streams, c.reader.Tree(files, c.contextInput.Layout)
	request.Previous, request.PreviousTree = c.previousInput.Streams, c.reader.Tree(files, c.previousInput.Layout)
	valuesTree := c.reader.Tree(files, c.valuesInput.Layout)
	c.trees = []*tree.Tree{request.Tree, valuesTree, request.ContextTree, request.PreviousTree}
	if request.Release.Values, err = c.readValues(valuesTree, false); err != nil {
		return nil, err
	}
	if base := c.baseFiles; base != nil {
		request.PreviousTree = c.reader.Tree(base, base.Layout(c.input.Layout))
		request.Base = &policy.Base{Renames: base.Renames, ContextTree: c.reader.Tree(base, base.Layout(c.contextInput.Layout))}
		if request.Base.Values, err = c.readValues(c.reader.Tree(base, c.valuesInput.Layout), true); err != nil {
			return nil, err
		}
	}
	return c.check(c.ctx, request)
}

// readValues returns the values files in the order of their flags. Those that an older commit lacks are empty there.
func (c *checking) readValues(t *tree.Tree, isBase bool) (values []manifest.Source, _ error) {
	streams, layout := c.valuesInput.Streams, c.valuesInput.Layout
	for _, typed := range c.values {
		if !c.valuesInput.IsPath(typed) {
			values, streams = append(values, streams[0]), streams[1:]
			continue
		}
		name := layout.Paths[0]
		layout.Paths = layout.Paths[1:]
		switch file, err := t.Open(name); {
		case isBase && errors.Is(err, fs.ErrNotExist):
			values = append(values, manifest.Source{Name: typed})
		case err != nil:
			return nil, t.CannotRead(name, err)
		default:
			values = append(values, file.Source)
		}
	}
	return values, nil
}
