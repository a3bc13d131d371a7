package handlers

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"path"
	"slices"

	"github.com/kubevet/kubevet/internal/upload"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/source/archive"
	"github.com/kubevet/kubevet/source/helm"
	"github.com/kubevet/kubevet/source/tree"
)

// unpack reads the archives among a request's parts. What they hold counts as the body does, so it
// needs room in a lane too. It gathers the tree parts into one more.
func (s *Server) unpack(ctx context.Context, p *parts, room *ticket) error {
	isArchive := func(part part) bool { return part.field != upload.Tree && archive.Is(part.data) }
	if err := s.gatherTree(p); err != nil || !slices.ContainsFunc(p.all, isArchive) {
		return err
	}
	var err error
	for _, l := range s.lanes {
		if l.largest < room.lane.largest {
			continue
		}
		if err := room.reserve(ctx, l.largest); err != nil {
			return err
		}
		// An entry costs memory, however small it is.
		const bytesPerFile = 256
		limits := archive.Limits{Bytes: l.largest, Files: s.config.MaxArchiveFiles}
		if l.largest < s.config.MaxBodyBytes {
			limits.Files = min(limits.Files, int(l.largest/bytesPerFile))
		}
		if err = readArchives(p.all, isArchive, limits); !errors.Is(err, archive.ErrTooLarge) || l.largest == s.config.MaxBodyBytes {
			break
		}
	}
	return archiveProblem(err)
}

func readArchives(all []part, isArchive func(part) bool, limits archive.Limits) (err error) {
	for i := range all {
		if !isArchive(all[i]) {
			continue
		}
		if all[i].files, err = archive.Read(all[i].data, limits); err != nil {
			return err
		}
		limits.Bytes = max(1, limits.Bytes-all[i].files.Size())
	}
	return nil
}

func (s *Server) gatherTree(p *parts) error {
	if !p.has(upload.Tree) {
		return nil
	}
	files := archive.New(archive.Limits{Files: s.config.MaxArchiveFiles})
	for _, part := range p.all {
		if part.field != upload.Tree {
			continue
		}
		if err := files.Add(part.name, part.data); err != nil {
			return archiveProblem(err)
		}
	}
	p.all = append(slices.DeleteFunc(p.all, func(part part) bool { return part.field == upload.Tree }), part{field: upload.Tree, files: files})
	return nil
}

func archiveProblem(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, archive.ErrTooLarge):
		return refuse(http.StatusRequestEntityTooLarge, "the archive is past this server's limits: %v", err)
	}
	return refuse(http.StatusBadRequest, "the archive cannot be used: %v", err)
}

// addTrees gives a request the archives that came with it.
func (c call) addTrees(r *policy.Request) (err error) {
	layout, err := c.layout()
	if err != nil {
		return err
	}
	r.Settings = layout.Settings
	trees := map[string]**tree.Tree{upload.File: &r.Tree, upload.Context: &r.ContextTree, upload.Previous: &r.PreviousTree}
	if layout.Renames != nil {
		r.Base = &policy.Base{Renames: layout.Renames, Values: c.parts.sources(upload.BaseValues)}
		trees[upload.BaseContext] = &r.Base.ContextTree
	}
	for _, part := range c.parts.all {
		role := part.field
		if role == upload.Current || role == upload.Tree {
			role = upload.File
		}
		switch target := trees[role]; {
		case part.files == nil:
		case target == nil:
			return refuse(http.StatusBadRequest, "a %s part cannot be an archive", part.field)
		case *target != nil:
			return refuse(http.StatusBadRequest, "%s is a second archive for the same purpose; pack all files into one", part.name)
		case layout.Trees != nil:
			*target = &tree.Tree{FS: part.files, Layout: layout.Trees[role]}
		default:
			if *target, err = c.treeOf(part, role); err != nil {
				return err
			}
		}
	}
	if r.Tree == nil && len(c.query["path"]) > 0 {
		return refuse(http.StatusBadRequest, "the parameter path is for an archive, and the body is none")
	}
	return nil
}

func (c call) layout() (layout upload.Layout, _ error) {
	for _, part := range c.parts.all {
		if part.field != upload.LayoutPart {
			continue
		}
		err := json.Unmarshal(part.data, &layout)
		if err == nil {
			err = layout.Validate()
		}
		if err != nil {
			return layout, refuse(http.StatusBadRequest, "the layout part cannot be used: %v", err)
		}
	}
	return layout, nil
}

func (c call) treeOf(part part, role string) (*tree.Tree, error) {
	t := &tree.Tree{FS: part.files}
	for _, name := range c.query["path"] {
		if name = path.Clean(name); !fs.ValidPath(name) {
			return nil, refuse(http.StatusBadRequest, "the path %q leaves the archive", name)
		}
		// What is new has no previous version.
		if _, err := fs.Lstat(t.FS, name); role == upload.File || role == upload.Previous && err == nil {
			t.Paths = append(t.Paths, name)
		}
	}
	chart := onlyChart(part.files)
	switch {
	case chart == "" || len(t.Paths) > 0:
	case bytes.HasPrefix(part.data, []byte("\x1f\x8b")):
		// A packaged chart is checked as the CLI checks its file.
		name := path.Base(part.name)
		if path.Ext(name) != ".tgz" {
			name = chart + ".tgz"
		}
		packaged := archive.New(archive.Limits{})
		t.FS, t.Paths = packaged, []string{name}
		return t, archiveProblem(packaged.Add(name, part.data))
	default:
		t.Paths = []string{chart}
	}
	return t, nil
}

// onlyChart returns the one folder of an archive that holds nothing else, if that is a chart.
func onlyChart(files fs.FS) string {
	entries, _ := fs.ReadDir(files, ".") // an archive always has a top
	if len(entries) != 1 {
		return ""
	}
	if _, err := fs.Stat(files, path.Join(entries[0].Name(), helm.ChartFile)); err != nil {
		return ""
	}
	return entries[0].Name()
}
