package argocd

import (
	"cmp"
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/helm"
	"github.com/kubevet/kubevet/source/kustomize"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// source is the rendering of one of an Application's sources.
type source struct {
	*application
	written render.Field
	// view is nil for a chart that is not at hand.
	view   tree.View
	folder string
	// overrides are the files in the folder that change the source's settings. A later one wins.
	overrides []render.Field
}

// setting is a field of the source, from the last place that sets it.
func (s *source) setting(name finding.Path) render.Field {
	for _, override := range slices.Backward(s.overrides) {
		if field := override.At(name); field.Exact {
			return field
		}
	}
	return s.written.At(name)
}

func (s *source) text(name finding.Path) string { return s.setting(name).String("") }
func (s *source) isOn(name finding.Path) bool   { return s.setting(name).Is("") }

// readOverrides follows mergeSourceParameters. It reports whether the files are sound.
func (s *source) readOverrides(ctx context.Context) bool {
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + s.Object.Name + ".yaml"} {
		file, err := s.view.Open(path.Join(s.folder, name))
		if err != nil {
			continue
		}
		s.unit.Inputs = append(s.unit.Inputs, file)
		for _, document := range s.Session.Documents(file) {
			if at, f, broken := document.SyntaxError(ctx, false); broken {
				s.unit.Fail(at, f)
				return false
			}
			s.overrides = append(s.overrides, document.Top())
		}
	}
	return true
}

// render chooses the tool as GetAppSourceType does.
func (s *source) render(ctx context.Context) {
	named := s.written.At("path")
	hasChart, hasKustomization := helm.IsChart(s.view, s.folder), kustomize.File(s.view, s.folder) != ""
	// Settings that are all empty or false choose nothing.
	chosen := slices.DeleteFunc([]finding.Path{"kustomize", "helm", "directory"}, func(tool finding.Path) bool { return isZero(s.setting(tool).Value()) })
	tool := finding.Path("directory")
	switch {
	case s.setting("plugin").IsSet():
		s.unit.Skip(s.setting("plugin").Where(ctx), runsPlugin)
		return
	case len(chosen) > 1:
		s.unit.Fail(s.setting(chosen[1]).OnItsKey().Where(ctx), render.Errorf("a source has one tool, and this one sets both %s and %s", chosen[0], chosen[1]))
		return
	case len(chosen) == 1:
		tool = chosen[0]
	case hasKustomization:
		tool = "kustomize"
	case hasChart:
		tool = "helm"
	}
	switch {
	case tool == "directory":
		s.addDirectory(ctx)
	case tool == "helm" && hasChart:
		s.addChart(ctx, helm.Load(ctx, s.Session, s.view, s.folder, named))
	case tool == "kustomize" && hasKustomization:
		s.addKustomization(ctx)
	default:
		needed := map[finding.Path]string{"helm": helm.ChartFile, "kustomize": "kustomization.yaml"}[tool]
		s.unit.Fail(s.setting(tool).OnItsKey().Where(ctx), render.Errorf("the source has settings for %s, and %s has no %s", tool, named.String(""), needed))
	}
}

func isZero(n *manifest.Node) bool {
	if n.Is(manifest.List) {
		return n.Len() == 0
	}
	for _, inner := range n.All() {
		if !isZero(inner) {
			return false
		}
	}
	return n.Scalar("") == "" || n.Is(manifest.Literal) && n.Scalar("") == "false"
}

// expand fills in Argo CD's build environment. Any other name is empty there.
func (s *source) expand(text string) string {
	if !strings.Contains(text, "$") {
		return text
	}
	const someCommit = "abcdef0123456789abcdef0123456789abcdef01"
	environment := map[string]string{
		"$": "$", "ARGOCD_APP_NAME": s.Object.Name, "ARGOCD_APP_NAMESPACE": s.unit.Namespace, "ARGOCD_APP_PROJECT_NAME": s.String("spec.project"),
		"ARGOCD_APP_REVISION": someCommit, "ARGOCD_APP_REVISION_SHORT": someCommit[:7], "ARGOCD_APP_REVISION_SHORT_8": someCommit[:8],
		"ARGOCD_APP_SOURCE_PATH": s.written.String("path"), "ARGOCD_APP_SOURCE_REPO_URL": s.written.String("repoURL"),
		"ARGOCD_APP_SOURCE_TARGET_REVISION": s.written.String("targetRevision"),
	}
	return os.Expand(text, func(name string) string {
		if value, known := environment[name]; known || !s.MayHavePlaceholders() {
			return value
		}
		// Some other tool may fill it in before the Application is applied.
		return "${" + name + "}"
	})
}

// leavesVariable reports whether some settings hold a ${NAME} that another tool is to fill in.
func (s *source) leavesVariable(settings render.Field) bool {
	_, found := settings.Search(func(text string) bool { return strings.Contains(text, "${") && strings.Contains(s.expand(text), "${") })
	return found && s.MayHavePlaceholders()
}

// target is the cluster as a tool's settings describe it.
func (s *source) target(tool finding.Path) render.Target {
	target := s.Target
	target.Version = cmp.Or(s.text(tool+".kubeVersion"), target.Version)
	for api := range s.setting(tool + ".apiVersions").Items() {
		target.BuiltIn = append(slices.Clip(target.BuiltIn), api.String(""))
	}
	return target
}
