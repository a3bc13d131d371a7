package conformance

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/judge"
	"github.com/kubevet/kubevet/policy/judge/judgetest"
	"github.com/kubevet/kubevet/test/reference"
)

// TestControllers takes mutants of workloads that the server accepts. It creates each in a namespace of its own,
// and holds what a kube-controller-manager makes of it against what kubevet does.
func TestControllers(t *testing.T) {
	t.Parallel()
	w := startWorkshop(t)
	seeds := load("workloads.yaml")
	for n, seed := range seeds {
		one := must(w.try(-1-n, mutant{object: seed, seed: seed}))
		if w.add(n, one); !one.server.ok() || one.child != nil || len(one.made) < 2 {
			t.Fatalf("the seed %s does not run: the cluster says %q", seed, cmp.Or(one.child, &one.server).status.Message)
		}
	}
	m := newMutator(seeds)
	acceptedMutant := func(n int) mutant {
		// An odd step changes between the mutator's two manners, of which one never leaves its field.
		for ; ; n += *workloadCount | 1 {
			// A key that is written twice would bring back what readyToRun takes away.
			one := m.mutant(n, false)
			if !slices.ContainsFunc(one.changes, change.isDuplicate) && w.create(readyToRun(one.object, "default"), dryRun).ok() {
				return one
			}
		}
	}
	// Most of a trial's time is spent waiting for the controllers.
	w.inParallel(4*atOnce, *workloadCount, func(n int) (*trial, error) { return w.try(n, acceptedMutant(n)) }, w.add)
}

// workshop is a cluster whose controllers run, with one node and no kubelet.
type workshop struct {
	*comparison
	// policies are the cluster-wide objects of every trial.
	policies []object
	// creates has a channel for each trial's namespace, which gets what the controllers create there.
	creates sync.Map
}

var (
	workloadControllers = []string{"deployment", "replicaset", "replicationcontroller", "statefulset", "daemonset", "job", "cronjob", "ephemeral-volume"}
	childCollection     = regexp.MustCompile(`/namespaces/([^/]+)/(replicasets|jobs|pods|persistentvolumeclaims|controllerrevisions)$`)
)

func startWorkshop(t *testing.T) *workshop {
	if *workloadCount == 0 {
		t.Skip("pass -workloads with the number of mutants; TestOlderRelease does")
	}
	manager := reference.Tool(t, "kube-controller-manager-"+*version)
	w := &workshop{comparison: newComparison(t, api.ApplyWayAny)}
	w.policies = w.served(load("workshop.yaml"))
	for _, o := range w.policies {
		w.install(t, o)
	}
	// A node that no kubelet has reported on is tainted.
	w.install(t, parse([]byte(`{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "node", "labels": {"kubernetes.io/os": "linux"}}}`)))
	w.send(http.MethodPatch, "/api/v1/nodes/node", mergePatch, []byte(`{"spec": {"taints": null}}`))
	w.awaitPolicies(t)
	w.StartControllers(manager, func(write reference.Write) {
		if match := childCollection.FindStringSubmatch(write.Path); match != nil && write.Method == http.MethodPost {
			if creates, isOpen := w.creates.Load(match[1]); isOpen {
				select {
				case creates.(chan answer) <- answerOf(write.Response):
				default: // a controller that keeps trying has been heard
				}
			}
		}
	}, workloadControllers...)
	return w
}

func (c change) isDuplicate() bool { return c.operator == "duplicate" }

// try goes a second time if the controllers fall silent, since on a busy machine they may back off for long.
func (w *workshop) try(n int, m mutant) (*trial, error) {
	t, err := w.tryIn(fmt.Sprint("trial", n), n, m)
	if err == nil && t.child != nil && t.child.code == 0 {
		return w.tryIn(fmt.Sprint("again", n), n, m)
	}
	return t, err
}

func (w *workshop) tryIn(namespace string, n int, m mutant) (*trial, error) {
	m.object = readyToRun(m.object, namespace)
	t, context := &trial{mutant: m}, surroundings(n, namespace)
	if err := w.run(t, context); err != nil {
		return nil, fmt.Errorf("%s: %w", m, err)
	}
	context = slices.Concat(w.policies, context)
	var err error
	if t.result, err = w.judge(m, context...); err != nil || t.made == nil || t.child != nil {
		return t, err
	}
	request := judgetest.Request{Manifest: m.json(), Target: judge.Target{Minor: minor()}, Options: judge.Options{ListStored: true}}
	for _, o := range slices.Concat(classes, context) {
		request.Context = append(request.Context, o.json())
	}
	verdict, err := request.Verdict(w.t.Context())
	for _, stored := range verdict.Stored {
		t.foreseen = append(t.foreseen, parse(stored))
	}
	return t, err
}

// readyToRun takes away what would keep a controller waiting, or have it make pods by the thousand.
func readyToRun(workload object, namespace string) object {
	workload = workload.clone()
	workload.set(namespace, "metadata", "namespace")
	spec, _ := workload["spec"].(map[string]any)
	job, _ := workload.at("spec", "jobTemplate", "spec").(map[string]any)
	for _, fields := range []map[string]any{spec, job} {
		for _, name := range []string{"paused", "suspend", "managedBy", "startingDeadlineSeconds"} {
			delete(fields, name)
		}
		for _, name := range []string{"replicas", "parallelism", "completions"} {
			count, isNumber := fields[name].(number)
			if value, err := count.Int64(); isNumber && err == nil && (value == 0 || value > 1 && name != "completions") {
				fields[name] = number("1")
			}
		}
	}
	return workload
}

// surroundings are the objects of a trial's namespace. Trials take turns at having limits and a Pod Security level.
func surroundings(n int, namespace string) []object {
	objects := load("namespace.yaml")
	objects[0].set(namespace, "metadata", "name")
	for _, o := range objects[1:] {
		o.set(namespace, "metadata", "namespace")
	}
	if n%3 != 1 {
		objects[0].remove("metadata", "labels")
	}
	return slices.DeleteFunc(objects, func(o object) bool { return o.text("kind") == "LimitRange" && n%3 != 2 })
}

// run creates the trial's workload, and waits until its pod and claims exist, or something is refused.
func (w *workshop) run(t *trial, surroundings []object) error {
	namespace, creates := namespaceOf(t.object), make(chan answer, 100)
	w.creates.Store(namespace, creates)
	defer w.creates.Delete(namespace)
	for _, o := range surroundings {
		if a := w.create(o, forReal); !a.ok() {
			return fmt.Errorf("create %s: %s", o, a.status.Message)
		}
	}
	if t.server = w.create(t.object, forReal); !t.server.ok() {
		return nil
	}
	workload := parse(t.server.body)
	t.made = []object{workload}
	defer w.stop(t)
	if workload.text("kind") == "CronJob" {
		// A run that it has missed is due at once.
		w.send(http.MethodPatch, w.address(workload)+"/status", mergePatch, []byte(`{"status": {"lastScheduleTime": "`+time.Now().AddDate(0, 0, -1).UTC().Format(time.RFC3339)+`"}}`))
	}
	for deadline := time.After(time.Minute); !isComplete(t.made); {
		select {
		case a := <-creates:
			switch made := parse(a.body); {
			case a.ok() && made.text("kind") != "ControllerRevision":
				t.made = append(t.made, made)
			case !accepted(made, a) && !w.supply(a, namespace):
				t.child = &a
				return nil
			}
		case <-time.After(200 * time.Millisecond):
			if t.isIdle = isIdle(parse(w.get(w.address(t.made[len(t.made)-1])).body)); t.isIdle {
				return nil
			}
		case <-deadline:
			// A controller may fail before it asks the server for anything.
			t.child = new(unsent(fmt.Sprintf("the controllers made %v, and no more", t.made)))
			return nil
		}
	}
	return nil
}

// stop deletes what the controllers would keep working on.
func (w *workshop) stop(t *trial) {
	if t.child == nil && t.text("kind") != "CronJob" {
		return
	}
	for _, o := range t.made {
		w.discard(w.t, o)
	}
}

// isComplete reports whether the objects include a pod, its owner, and the claims that controllers make for it.
func isComplete(made []object) bool {
	i := slices.IndexFunc(made, func(o object) bool { return o.text("kind") == "Pod" })
	// The answer to a pod's create may be heard before that to its owner's.
	isOwner := func(o object) bool { return o.text("kind") == made[i].text("metadata", "ownerReferences", 0, "kind") }
	if i < 0 || i > 0 && !slices.ContainsFunc(made, isOwner) {
		return false
	}
	// A StatefulSet's claims come before its pod.
	volumes, _ := made[i].at("spec", "volumes").([]any)
	return !slices.ContainsFunc(volumes, func(volume any) bool {
		claim := fmt.Sprint("PersistentVolumeClaim/", made[i].text("metadata", "name"), "-", path{"name"}.in(volume))
		return path{"ephemeral"}.in(volume) != nil && !slices.ContainsFunc(made, func(o object) bool { return o.String() == claim })
	})
}

// isIdle reports whether a controller has seen a workload, and will make no pod of it now.
func isIdle(workload object) bool {
	switch workload.text("kind") {
	case "DaemonSet":
		return workload.at("status", "observedGeneration") != nil && workload.at("status", "desiredNumberScheduled") == number("0")
	case "ReplicaSet":
		// A Deployment's surge can overflow.
		return workload.at("spec", "replicas") == number("0")
	case "Job":
		return workload.at("status", "conditions", 0) != nil
	}
	return false
}

// compareChildren reports the first field in which each of the controllers' objects differs from kubevet's.
func (t *trial) compareChildren(report func(aspect, detail string)) {
	if t.foreseen == nil || t.isIdle {
		return
	}
	theirs, ours := withoutGenerated(t.made), withoutGenerated(t.foreseen)
	for _, name := range slices.Sorted(maps.Keys(theirs)) {
		if at, differs := firstDifference(nil, theirs[name], ours[name]); differs {
			show := func(o any) []byte { return must(json.Marshal(at.in(o))) }
			kind, _, _ := strings.Cut(name, "/")
			report(otherChild, fmt.Sprintf("%s %s is %.200s, and kubevet has %.200s", kind, at, show(theirs[name]), show(ours[name])))
		}
	}
	if len(ours) > len(theirs) {
		report(otherChild, fmt.Sprintf("the controllers make %v, and kubevet %v", t.made, t.foreseen))
	}
}

var (
	anyUID      = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	anyTime     = regexp.MustCompile(`20\d\d-\d\d-\d\dT[\d:]{8}(Z|[+-]\d\d:\d\d)`)
	tokenVolume = regexp.MustCompile(`kube-api-access-\w{5}\b`)
)

// withoutGenerated returns a workload's descendants by name, with fixed words for the names, hashes, ids and times that a cluster generates.
func withoutGenerated(family []object) map[string]any {
	var generated []string
	for _, o := range family {
		name, labels := o.text("metadata", "name"), o.at("metadata", "labels")
		hash, _ := cmp.Or(path{"pod-template-hash"}.in(labels), path{"controller-revision-hash"}.in(labels)).(string)
		if hash != "" {
			generated = append(generated, hash[strings.LastIndex(hash, "-")+1:], "HASH")
		}
		switch owner := o.text("metadata", "ownerReferences", 0, "kind"); {
		case owner == "CronJob":
			generated = append(generated, name[strings.LastIndex(name, "-")+1:], "MINUTE")
		case isGenerated(name, o.text("metadata", "generateName")) && owner != "StatefulSet" && o.text("kind") != "PersistentVolumeClaim":
			generated = append([]string{name, "GENERATED" + o.text("kind")}, generated...)
		}
	}
	descendants, replacer := map[string]any{}, strings.NewReplacer(generated...)
	for _, o := range family[1:] {
		text := tokenVolume.ReplaceAllString(replacer.Replace(string(o.json())), "TOKEN")
		o = parse([]byte(anyTime.ReplaceAllString(anyUID.ReplaceAllString(text, "UID"), "TIME")))
		o.remove("metadata", "managedFields")
		o.remove("metadata", "resourceVersion")
		if minor() < 33 && o.text("kind") == "Pod" {
			o.remove("metadata", "generation")
		}
		descendants[o.String()] = map[string]any(o)
	}
	return descendants
}

func isGenerated(name, prefix string) bool {
	const suffix = 5
	return prefix != "" && len(name) > suffix && strings.HasPrefix(prefix, name[:len(name)-suffix])
}

func firstDifference(at path, a, b any) (path, bool) {
	aFields, aIsMap := a.(map[string]any)
	bFields, bIsMap := b.(map[string]any)
	aItems, _ := a.([]any)
	bItems, _ := b.([]any)
	var steps []any
	switch {
	case aIsMap && bIsMap:
		for _, key := range slices.Concat(slices.Sorted(maps.Keys(aFields)), slices.Sorted(maps.Keys(bFields))) {
			steps = append(steps, key)
		}
	case len(aItems) > 0 && len(aItems) == len(bItems):
		for i := range aItems {
			steps = append(steps, i)
		}
	default:
		return at, !reflect.DeepEqual(a, b)
	}
	for _, step := range steps {
		if inner, differs := firstDifference(at.to(step), path{step}.in(a), path{step}.in(b)); differs {
			return inner, true
		}
	}
	return nil, false
}
