package policy

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/apply"
	"github.com/kubevet/kubevet/policy/lint"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/helm"
	"github.com/kubevet/kubevet/source/render"
)

// IgnoreAnnotation silences an object's warnings: those of the rules that it lists, or with "*" all.
const IgnoreAnnotation = "kubevet/ignore-warnings"

// The annotations by which an object changes what its deployer does with it.
const (
	helmHookWeight = "helm.sh/hook-weight"
	helmKeep       = "helm.sh/resource-policy"
	fluxForce      = "kustomize.toolkit.fluxcd.io/force"
	fluxApply      = "kustomize.toolkit.fluxcd.io/ssa"
	fluxPrune      = "kustomize.toolkit.fluxcd.io/prune"
	argoHook       = "argocd.argoproj.io/hook"
	argoOptions    = "argocd.argoproj.io/sync-options"
)

var knownMarks = []string{IgnoreAnnotation, helm.HookAnnotation, helmHookWeight, helmKeep, fluxForce, fluxApply, fluxPrune, argoHook, argoOptions}

func marksOf(metadata *manifest.Node) (marks map[string]string) {
	// Flux also reads its marks as labels.
	for _, field := range []string{"labels", "annotations"} {
		for name, value := range metadata.Child(field).All() {
			if !slices.Contains(knownMarks, name) || field == "labels" && name != fluxPrune && name != fluxForce {
				continue
			}
			if marks == nil {
				marks = map[string]string{}
			}
			marks[name] = value.Scalar("")
		}
	}
	return marks
}

// listed splits a mark at its commas.
func (s *subject) listed(mark string) []string {
	if s.marks[mark] == "" {
		return nil
	}
	return strings.FieldsFunc(s.marks[mark], func(r rune) bool { return r == ',' || r == ' ' })
}

func (u *unit) deployer() render.Deployer {
	switch {
	case u.rendered != nil && u.rendered.Deployer != render.NoDeployer:
		return u.rendered.Deployer
	case u.gitOpsCluster() != "":
		// Flux applies its own entry point.
		return render.FluxKustomization
	}
	return render.NoDeployer
}

func (u *unit) isChart() bool { return u.rendered != nil && u.rendered.IsChart }

// hasSyncOption lets the object's own annotation win over its Application's setting.
func (o *object) hasSyncOption(name string) bool {
	if own := o.listed(argoOptions); slices.Contains(own, name+"=true") || slices.Contains(own, name+"=false") {
		return slices.Contains(own, name+"=true")
	}
	return slices.Contains(o.unit().rendered.SyncOptions, name+"=true")
}

func (o *object) isHook() bool {
	isHelmHook := o.marks[helm.HookAnnotation] != ""
	if o.unit().deployer() == render.ArgoCD {
		return isHelmHook || o.marks[argoHook] != ""
	}
	return isHelmHook && (o.unit().isChart() || o.document.Template != "")
}

// way is how the object is sent. A deployer's own way wins over the caller's choice.
func (o *object) way() apply.Way {
	u := o.unit()
	switch deployer := u.deployer(); {
	case deployer == render.FluxKustomization:
		return apply.Server
	case deployer == render.ArgoCD && (o.hasSyncOption("Replace") || o.isHook() && o.Name == ""):
		return apply.Create
	case deployer == render.ArgoCD && o.hasSyncOption("ServerSideApply"):
		return apply.Server
	case deployer == render.ArgoCD:
		return apply.Client
	case u.folder.Apply != "" && u.folder.Apply != api.ApplyWayAny:
		return apply.Way(u.folder.Apply)
	case u.isChart():
		return apply.Helm
	}
	return apply.Unknown
}

// isNeverUpdated reports whether the deployer makes the object anew, or leaves it alone, when it has changed.
func (o *object) isNeverUpdated() bool {
	u := o.unit()
	switch u.deployer() {
	case render.FluxKustomization:
		isForced := u.rendered != nil && u.rendered.Force || strings.EqualFold(o.marks[fluxForce], "enabled")
		return isForced || strings.EqualFold(o.marks[fluxApply], "IfNotPresent") || strings.EqualFold(o.marks[fluxApply], "Ignore")
	case render.ArgoCD:
		return o.isHook() || o.hasSyncOption("Force") && o.hasSyncOption("Replace")
	}
	return o.isHook() || o.document.CreatedOnly
}

// isPruned reports whether the deployer deletes the object once its unit no longer has it.
func (o *object) isPruned() bool {
	u := o.unit()
	if u.rendered == nil || !u.rendered.Prunes || o.isHook() {
		return false
	}
	switch u.deployer() {
	case render.FluxKustomization:
		return !strings.EqualFold(o.marks[fluxPrune], "disabled")
	case render.ArgoCD:
		options := o.listed(argoOptions)
		return !slices.Contains(options, "Prune=false") && !slices.Contains(options, "Prune=confirm")
	}
	return o.marks[helmKeep] != "keep" && !o.document.CreatedOnly
}

// helmHook is zero for an object that is no pre-install hook.
func (o *object) helmHook() lint.Hook {
	if !o.isHook() || !slices.Contains(o.listed(helm.HookAnnotation), "pre-install") {
		return lint.Hook{}
	}
	weight, _ := strconv.Atoi(o.marks[helmHookWeight]) // Helm takes any other text as 0
	return lint.Hook{PreInstall: true, Weight: weight}
}
