package policy

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/apply"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/lint"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/argocd"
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
	fluxReconcile  = "kustomize.toolkit.fluxcd.io/reconcile"
	argoOptions    = "argocd.argoproj.io/sync-options"
)

// fluxMarks have the values that switch each on. Flux reads them in any case, and as labels too.
var fluxMarks = map[string][]string{fluxForce: {"enabled"}, fluxApply: {"ifnotpresent", "ignore"}, fluxPrune: {"disabled"}, fluxReconcile: {"disabled"}}

var otherMarks = []string{IgnoreAnnotation, helm.HookAnnotation, helmHookWeight, helmKeep, argocd.HookAnnotation, argoOptions}

func marksOf(metadata *manifest.Node) (marks map[string]string) {
	for _, field := range []string{"labels", "annotations"} {
		for name, node := range metadata.Child(field).All() {
			value := node.Scalar("")
			if values, isFlux := fluxMarks[name]; isFlux && slices.Contains(values, strings.ToLower(value)) {
				value = strings.ToLower(value)
			} else if field == "labels" || !slices.Contains(otherMarks, name) {
				continue
			}
			if marks == nil {
				marks = map[string]string{}
			}
			marks[name] = value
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

// hasSyncOption reports whether the object or its Application has an option, such as Replace=true.
func (o *object) hasSyncOption(option string) bool {
	return slices.Contains(o.listed(argoOptions), option) || slices.Contains(o.unit().rendered.SyncOptions, option)
}

// usesArgoServerSide lets an object opt out of its Application's setting, which no other option allows.
func (o *object) usesArgoServerSide() bool {
	return o.hasSyncOption("ServerSideApply=true") && !slices.Contains(o.listed(argoOptions), "ServerSideApply=false")
}

func (o *object) isHook() bool {
	isHelmHook := o.marks[helm.HookAnnotation] != ""
	if o.unit().deployer() == render.ArgoCD {
		return isHelmHook && o.marks[helm.HookAnnotation] != "crd-install" || o.marks[argocd.HookAnnotation] != ""
	}
	return isHelmHook && (o.unit().isChart() || o.document.Template != "")
}

// way is how the object is sent. A deployer's own way wins over the caller's choice.
func (o *object) way() apply.Way {
	u := o.unit()
	switch deployer := u.deployer(); {
	case deployer == render.FluxKustomization:
		return apply.Server
	case deployer == render.ArgoCD && (o.hasSyncOption("Replace=true") || o.isHook() && o.Name == ""):
		return apply.Create
	case deployer == render.ArgoCD && o.usesArgoServerSide():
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
		isForced := u.rendered != nil && u.rendered.Force || o.marks[fluxForce] != ""
		return isForced || o.marks[fluxApply] != "" || o.marks[fluxReconcile] != ""
	case render.ArgoCD:
		// Argo CD reads Force only on the object. kubectl then deletes what it cannot patch, but not on the server side.
		isForced := slices.Contains(o.listed(argoOptions), "Force=true") && o.way() != apply.Server
		return o.isHook() || isForced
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
		return o.marks[fluxPrune] == "" && o.marks[fluxReconcile] == "" && o.marks[fluxApply] != "ignore"
	case render.ArgoCD:
		// The object's own option wins over its Application's.
		options := slices.Concat(o.listed(argoOptions), u.rendered.SyncOptions)
		i := slices.IndexFunc(options, func(option string) bool { return strings.HasPrefix(option, "Prune=") })
		return i < 0 || options[i] != "Prune=false" && options[i] != "Prune=confirm"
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

// softenForDeployer makes warnings of the errors that do not stop a deployment, or are not known to.
func (r *run) softenForDeployer(o *object, found []finding.Finding) {
	u := o.unit()
	switch {
	case !finding.HasErrors(found):
	case u.deployer() == render.ArgoCD && o.hasSyncOption("Validate=false") && o.way() != apply.Server:
		// The server drops such a field.
		for i := range found {
			found[i].Warning = found[i].Warning || found[i].Rule == finding.UnknownField
		}
	case u.isWalked() && !o.unreadable, u.isBare():
		if doubt := r.Doubt(u.path()); doubt.IsSet() {
			o.entry.skip, o.facts = doubt, nil
			for i := range found {
				found[i].Warning = true
			}
		}
	}
}

// lacksNamespace holds for a namespaced object that a Flux Kustomization would send with none. Flux has no default for it.
func (r *run) lacksNamespace(o *object, asked *inquiry) bool {
	u := o.unit()
	if o.Namespace != "" || u.rendered == nil || u.rendered.Deployer != render.FluxKustomization || u.rendered.Namespace != "" {
		return false
	}
	// A catalog does not say whether a kind is namespaced.
	return o.marks[fluxApply] != "ignore" && !asked.verdict.Skip.IsSet() && o.catalog == "" && r.idOf(o).Namespace != ""
}

func fluxNeedsNamespace() finding.Finding {
	f := finding.ServerSideApply.New("metadata.namespace", "Flux refuses it: namespace not specified")
	f.Warning = false
	return f.WithHint("Set metadata.namespace, or targetNamespace in the Flux Kustomization.")
}
