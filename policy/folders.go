package policy

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/internal/settings"
	"github.com/kubevet/kubevet/policy/catalog"
	"github.com/kubevet/kubevet/source/tree"
)

// folder is the settings of a part of the input. Folders with no file of their own share their parent's.
type folder struct {
	Options
	parent *folder
	// path is that of the folder which has the settings file.
	path  string
	gates map[string]bool
	// ownMinor is set where a subfolder has a Kubernetes version of its own.
	ownMinor int
	catalogs []*catalog.Catalog
	// contextPaths are the folder's own, and context is what they hold. Those of its parents apply too.
	contextPaths []string
	context      []*object
}

func (w *work) topFolder() *folder {
	top := &folder{Options: w.Options, gates: w.config.FeatureGates, catalogs: w.config.Catalogs}
	top.KubernetesVersion = cmp.Or(top.KubernetesVersion, w.config.KubernetesVersion)
	return top
}

// isWithin reports whether the settings of another folder apply to this one.
func (f *folder) isWithin(other *folder) bool {
	for ; f != nil; f = f.parent {
		if f == other {
			return true
		}
	}
	return false
}

// withContext is the nearest folder that has context of its own, or nil.
func (f *folder) withContext() *folder {
	for f != nil && len(f.context) == 0 {
		f = f.parent
	}
	return f
}

// folderAt returns the settings for what lies in a folder of the input's tree.
func (in *input) folderAt(name string) (*folder, error) {
	if !in.readsSettings || name == in.tree.Working || in.tree.RootOf(name) == "" {
		return in.top, nil
	}
	return in.folders.Get(name, func() (parent *folder, err error) {
		if parent = in.top; name != "." {
			if parent, err = in.folderAt(path.Dir(name)); err != nil {
				return nil, err
			}
		}
		own, err := in.readSettings(name, parent)
		// The settings of an older commit must not stop the change that mends them.
		if err != nil && in.isPrevious {
			return parent, nil
		}
		return own, err
	})
}

// readSettings returns the parent if the folder has no settings file.
func (in *input) readSettings(name string, parent *folder) (*folder, error) {
	view := in.tree.View()
	file, err := view.Open(path.Join(name, tree.SettingsFile))
	switch {
	case errors.Is(err, fs.ErrNotExist) && tree.Exists(view, path.Join(name, ".kubevet.yml")):
		return nil, badInput("rename %s to %s", view.NameOf(path.Join(name, ".kubevet.yml")), tree.SettingsFile)
	case errors.Is(err, fs.ErrNotExist):
		return parent, nil
	case err != nil:
		// A folder that a link leads out of the tree to has no settings, and neither has a file.
		if isDir, _ := view.IsDir(name); !isDir {
			return parent, nil
		}
		return nil, badInput("%v", in.tree.CannotRead(path.Join(name, tree.SettingsFile), err))
	}
	all, err := settings.Parse(file.Source)
	if err != nil {
		return nil, badInput("%v", err)
	}
	f := new(*parent)
	f.parent, f.path, f.contextPaths, f.context = parent, name, nil, nil
	for _, s := range all {
		if key, forFolder := folderKeys[s.Name]; forFolder && !in.isFixed(s.Name) {
			if err := cmp.Or(key.set(in, f, s), f.Validate()); err != nil {
				return nil, badInput("%s: %v", s.Place, err)
			}
		}
	}
	return f, nil
}

// isFixed reports whether the caller has chosen a setting, and not a file.
func (in *input) isFixed(name string) bool {
	return folderKeys[name].isSet(in.given) && !slices.Contains(in.fromFile, name)
}

// folderKey is how one key of a settings file changes a folder.
type folderKey struct {
	isSet func(*folder) bool
	clear func(*folder)
	set   func(*input, *folder, settings.Setting) error
}

// folderKeys has each of settings.ForFolder. The nearest file wins for a single value, and lists add up.
var folderKeys = map[string]folderKey{
	"namespace":    single(func(f *folder) *string { return &f.Namespace }),
	"pod-security": single(func(f *folder) *api.PodSecurityLevel { return &f.PodSecurity }),
	"apply":        single(func(f *folder) *api.ApplyWay { return &f.Apply }),
	"require":      single(func(f *folder) *api.QoSClass { return &f.Require }),
	"node-memory":  single(func(f *folder) *string { return &f.NodeMemory }),
	"fail-on":      words(func(f *folder) *[]api.FailOn { return &f.FailOn }),
	"ignore-rule":  words(func(f *folder) *[]string { return &f.IgnoreRules }),
	"ignore-kind":  words(func(f *folder) *[]string { return &f.IgnoreKinds }),
	"ignore-path":  globs(func(f *folder) *[]string { return &f.IgnorePaths }),
	"exclude":      globs(func(f *folder) *[]string { return &f.Exclude }),

	"kubernetes-version": {
		func(f *folder) bool { return f.KubernetesVersion != "" }, func(f *folder) { f.KubernetesVersion = "" }, (*input).setVersion,
	},
	"feature-gates": {func(f *folder) bool { return len(f.gates) > 0 }, func(f *folder) { f.gates = nil }, setGates},
	// These add to the caller's, since to drop one would loosen the check.
	"context": {func(*folder) bool { return false }, func(*folder) {}, (*input).addContext},
	"catalog": {func(*folder) bool { return false }, func(*folder) {}, (*input).addCatalogs},
}

func single[T ~string](field func(*folder) *T) folderKey {
	return folderKey{
		isSet: func(f *folder) bool { return *field(f) != "" },
		clear: func(f *folder) { *field(f) = "" },
		set: func(_ *input, f *folder, s settings.Setting) error {
			*field(f) = T(s.Text())
			return nil
		},
	}
}

func list[T ~string](field func(*folder) *[]T, items func(*input, *folder, settings.Setting) []string) folderKey {
	return folderKey{
		isSet: func(f *folder) bool { return len(*field(f)) > 0 },
		clear: func(f *folder) { *field(f) = nil },
		set: func(in *input, f *folder, s settings.Setting) error {
			for _, item := range items(in, f, s) {
				*field(f) = append(slices.Clip(*field(f)), T(item))
			}
			return nil
		},
	}
}

func words[T ~string](field func(*folder) *[]T) folderKey {
	return list(field, func(_ *input, _ *folder, s settings.Setting) []string { return s.Words() })
}

var escapeGlob = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// globs makes each pattern start at its file's folder.
func globs(field func(*folder) *[]string) folderKey {
	return list(field, func(in *input, f *folder, s settings.Setting) (anchored []string) {
		for _, glob := range s.Values {
			if glob = path.Clean(glob); !strings.Contains(glob, "/") {
				glob = "**/" + glob
			}
			anchored = append(anchored, path.Join(escapeGlob.Replace(in.tree.NameOf(f.path)), glob))
		}
		return anchored
	})
}

func (in *input) setVersion(f *folder, s settings.Setting) error {
	f.KubernetesVersion = s.Text()
	minors, err := in.checker.targetsOf(f)
	switch {
	case err != nil || f.path == cmp.Or(in.tree.Working, "."):
		return err
	case len(minors) > 1:
		return errors.New("a subfolder can name only one Kubernetes version")
	}
	f.ownMinor = minors[0]
	return nil
}

func setGates(_ *input, f *folder, s settings.Setting) (err error) {
	f.gates, err = settings.Gates(s.Words())
	return err
}

// pathIn resolves a path that a settings file names.
func (in *input) pathIn(f *folder, name string) (string, error) {
	resolved := path.Join(f.path, name)
	_, err := in.tree.View().IsDir(resolved)
	if path.IsAbs(name) {
		err = tree.ErrOutside
	}
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", name, err)
	}
	return resolved, nil
}

func (in *input) addContext(f *folder, s settings.Setting) error {
	for _, name := range s.Values {
		resolved, err := in.pathIn(f, name)
		if err != nil {
			return err
		}
		f.contextPaths = append(f.contextPaths, resolved)
	}
	return nil
}

func (in *input) addCatalogs(f *folder, s settings.Setting) error {
	for _, name := range s.Values {
		if catalog.IsURL(name) {
			if getter := in.checker.config.Remote; getter != nil {
				f.catalogs = append(slices.Clip(f.catalogs), catalog.URL(name, getter))
			}
			continue
		}
		resolved, err := in.pathIn(f, name)
		if err != nil {
			return err
		}
		f.catalogs = append(slices.Clip(f.catalogs), catalog.Folder(in.tree.NameOf(resolved), in.tree.View(), resolved))
	}
	return nil
}

// excludes matches a glob with a slash both as the user typed the walk's path, and from the working folder.
func (in *input) excludes(name string) (bool, error) {
	f, err := in.folderAt(path.Dir(name))
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(f.Exclude, func(glob string) bool {
		// The previous objects often lie in a folder that is kept out of the check.
		return in.matches(glob, name) && !(in.isPrevious && slices.ContainsFunc(in.tree.Paths, func(named string) bool { return in.matches(glob, named) }))
	}), nil
}

func (in *input) matches(glob, name string) bool {
	globs, working := []string{glob}, cmp.Or(in.tree.Working, ".")
	if !strings.Contains(strings.TrimSuffix(glob, "/"), "/") {
		return MatchesPath(globs, path.Base(name))
	}
	return MatchesPath(globs, in.tree.NameOf(name)) || tree.Within(name, working) && MatchesPath(globs, tree.Below(name, working))
}
