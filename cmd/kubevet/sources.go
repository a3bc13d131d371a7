package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kubevet/kubevet/internal/disk"
	"github.com/kubevet/kubevet/internal/report"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/catalog"
	"github.com/kubevet/kubevet/source/pull"
	"github.com/kubevet/kubevet/source/remote"
)

// sourceFlags say where charts, bases and schemas come from that the input does not have.
type sourceFlags struct {
	cache    pull.Config
	catalogs []string
}

func (f *sourceFlags) register(command *cobra.Command, own *pflag.FlagSet, mayPull bool) {
	own.StringArrayVar(&f.catalogs, "catalog", nil, "a folder or `URL` with the schemas of custom resources; may be repeated")
	if mayPull {
		own.StringVar(&f.cache.Dir, "cache-dir", "", "the `folder` for what --pull downloads (default kubevet in the user's cache folder)")
		own.BoolVar(&f.cache.Pull, "pull", false, "download the charts, bases and schemas that are missing")
		own.StringSliceVar(&f.cache.Hosts, "pull-host", nil, "let --pull use only these `hosts`, as name, name:port or *.suffix")
	} else {
		own.StringVar(&f.cache.Dir, "cache-dir", "", "a `folder` that kubevet validate --pull has filled")
	}
	command.Flags().AddFlagSet(own)
}

// useDefaultCache is for the CLI. A user with no home has no cache.
func (f *sourceFlags) useDefaultCache(progress io.Writer) {
	if folder, err := os.UserCacheDir(); err == nil && f.cache.Dir == "" {
		f.cache.Dir = filepath.Join(folder, "kubevet")
	}
	f.cache.Progress = func(ref remote.Ref, done bool) {
		if !done {
			fmt.Fprintln(progress, "pulling", report.Printable(ref.String()))
		}
	}
}

func (f *sourceFlags) configure(config *policy.Config) error {
	cache, err := pull.New(f.cache)
	if errors.Is(err, pull.ErrNoDir) {
		return errors.New("--pull needs --cache-dir, since this user has no cache folder")
	} else if err != nil {
		return err
	}
	config.Remote = cache
	for _, name := range f.catalogs {
		if catalog.IsURL(name) {
			config.Catalogs = append(config.Catalogs, catalog.URL(name, cache))
			continue
		}
		var reader disk.Reader
		in, err := reader.Read([]string{name})
		if err != nil {
			return err
		}
		if len(in.Layout.Paths) == 0 {
			return fmt.Errorf("the catalog %s is no folder, file or URL", name)
		}
		config.Catalogs = append(config.Catalogs, catalog.Folder(name, reader.Tree(&reader.FS, in.Layout).View(), in.Layout.Paths[0]))
	}
	return nil
}
