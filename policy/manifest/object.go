package manifest

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubevet/kubevet/policy/finding"
)

// Object is one Kubernetes object, or whatever stood in the place of one.
type Object struct {
	APIVersion, Kind string
	// Namespace and Name are as written. Name falls back on generateName.
	Namespace, Name string
	// JSON is what kubectl would send. It is nil when the object is unreadable or no map.
	JSON []byte
	// Unreadable is set when the text could not be parsed, or is past a limit.
	Unreadable bool
	// HugeNumber is set when some string in the object satisfies IsHugeNumber.
	HugeNumber bool

	tree   *Tree
	root   *node
	at     position
	path   []string
	faults []*fault
}

// Line is where the object starts.
func (o *Object) Line() int { return o.at.line }

// Source is the file's name.
func (o *Object) Source() string { return o.tree.document.Source }

// Place is the file and line, for messages that name the object.
func (o *Object) Place() string { return o.Source() + ":" + strconv.Itoa(o.at.line) }

// Text returns the string at a path, or "". A list's items are named by their index.
func (o *Object) Text(path ...string) string { return o.root.text(path...) }

// Literal returns the number, boolean or null at a path as JSON, or "".
func (o *Object) Literal(path ...string) string {
	if n := o.root.get(path...); n != nil && (n.kind == literalNode || n.kind == nullNode) {
		return n.value
	}
	return ""
}

// Names lists the keys of the map at a path, or the indexes of the list.
func (o *Object) Names(path ...string) []string {
	var names []string
	if n := o.root.get(path...); n != nil && n.kind == listNode {
		for i := range n.children {
			names = append(names, strconv.Itoa(i))
		}
	} else if n != nil {
		for key := range pairs(n.entries) {
			names = append(names, key.name())
		}
	}
	return names
}

// IsMap reports whether the path holds a map.
func (o *Object) IsMap(path ...string) bool {
	n := o.root.get(path...)
	return n != nil && n.kind == mapNode
}

// Has reports whether the path is written, even as null.
func (o *Object) Has(path ...string) bool { return o.root.get(path...) != nil }

func (t *Tree) unreadable(at position, problem *fault) *Object {
	if t.root == nil {
		at = at.advance(t.document.Text, min(skipBlank(t.document.Text, 0), problem.start))
	}
	return &Object{tree: t, at: at, Unreadable: true, faults: []*fault{problem}}
}

func (t *Tree) findObjects() {
	root, list := t.root, t.document.list
	var path []string
	switch {
	case root.kind == nullNode && list == nil:
		return
	case list != nil && t.document.json:
		t.addObject(root, nil, list)
		return
	case list != nil:
	case root.kind == listNode && slices.ContainsFunc(root.children, looksLikeManifest):
		list = &listType{}
	case listTypeOf(root) != nil:
		list, path = listTypeOf(root), []string{"items"}
		for key := range pairs(root.entries) {
			if name := key.name(); root.get("items") == nil && name != "apiVersion" && name != "kind" && name != "metadata" {
				t.Objects = []*Object{t.unreadable(t.document.start(), syntaxFault(key.start, "a List holds its objects in items, not in %q", name))}
				return
			}
		}
		if root = root.get("items"); root != nil && root.kind != listNode && root.kind != nullNode {
			t.Objects = []*Object{t.unreadable(t.document.start(), syntaxFault(root.start, "the items of a List must be a list"))}
			return
		}
	default:
		t.addObject(root, nil, nil)
		return
	}
	if root != nil {
		for i, item := range root.children {
			t.addObject(item, append(slices.Clip(path), strconv.Itoa(i)), list)
		}
	}
}

func (t *Tree) addObject(written *node, path []string, list *listType) {
	at := t.document.start()
	if len(t.Objects) > 0 {
		at = t.Objects[len(t.Objects)-1].at
	}
	at = at.advance(t.document.Text, max(written.start, at.offset))
	root := written.resolved()
	if list != nil && listTypeOf(root) != nil {
		problem := syntaxFault(written.start, "kubectl cannot read a List inside a List").withHint("Move its items to the outer List.")
		t.Objects = append(t.Objects, t.unreadable(at, problem))
		return
	}
	o := &Object{
		tree: t, root: root, at: at, path: path,
		APIVersion: root.text("apiVersion"), Kind: root.text("kind"),
		Namespace: root.text("metadata", "namespace"), Name: root.text("metadata", "name"),
	}
	if o.Name == "" {
		o.Name = root.text("metadata", "generateName")
	}
	if t.document.json {
		// A report keeps these, and must not keep the copy of the document that they are cut from.
		o.APIVersion, o.Kind, o.Namespace, o.Name = strings.Clone(o.APIVersion), strings.Clone(o.Kind), strings.Clone(o.Namespace), strings.Clone(o.Name)
	}
	o.faults = t.takeFaults(written)
	t.Objects = append(t.Objects, o)
	if root.kind == mapNode {
		o.emit()
	}
	if list != nil && list.itemKind != "" {
		o.Assume(list.apiVersion, list.itemKind)
	}
}

// takeFaults returns the faults up to the end of n. The last object also takes those of its List.
func (t *Tree) takeFaults(n *node) []*fault {
	count := len(t.faults)
	if items := t.root.get("items"); n != t.root && (items == nil || items.kind != listNode || n != items.children[len(items.children)-1]) {
		count = sort.Search(count, func(i int) bool { return t.faults[i].start >= n.end })
	}
	taken := t.faults[:count:count]
	t.faults = t.faults[count:]
	return taken
}

func (o *Object) emit() {
	e := emitter{out: make([]byte, 0, o.root.end-o.root.start+16)}
	e.emit(o.root, nil)
	var problem *fault
	switch limits := o.tree.limits; {
	case len(e.out) > limits.ObjectBytes:
		problem = limitFault(o.root.start, "the object has %d bytes as JSON, and the limit is %d (--max-object-bytes)", len(e.out), limits.ObjectBytes)
	case e.values > limits.Values:
		problem = limitFault(o.root.start, "the object has %d values, and the limit is %d (--max-values)", e.values, limits.Values)
	case e.longest != nil && len(e.longest.children) > limits.ListItems:
		problem = limitFault(e.longest.start, "the list has %d items, and the limit is %d (--max-list-items)", len(e.longest.children), limits.ListItems)
	default:
		o.JSON, o.HugeNumber = e.out, e.hugeNumber
		return
	}
	if o.SkipReason() == "" {
		o.Unreadable, o.faults = true, []*fault{problem}
	}
}

// Assume gives a type to an object that names neither apiVersion nor kind.
func (o *Object) Assume(apiVersion, kind string) {
	if o.JSON == nil || o.Kind != "" || o.Has("apiVersion") || o.Has("kind") {
		return
	}
	o.APIVersion, o.Kind = apiVersion, kind
	typed := appendQuoted([]byte(`{"apiVersion":`), apiVersion)
	typed = appendQuoted(append(typed, `,"kind":`...), kind)
	if len(o.root.entries) > 0 {
		typed = append(typed, ',')
	}
	o.JSON = append(typed, o.JSON[1:]...)
}

// Faults returns what reading found: why the object is unreadable, or its duplicate and overridden keys.
func (o *Object) Faults() []finding.Finding {
	var found []finding.Finding
	for _, problem := range o.faults {
		f := problem.Finding
		f.Span = &[2]int{problem.start, problem.end}
		found = append(found, f)
	}
	return found
}

// NoManifest is the reason to skip YAML or JSON of some other use.
const NoManifest = "not a Kubernetes manifest"

// SkipReason says why the object is not for an API server to judge, or is "".
func (o *Object) SkipReason() string {
	switch {
	case o.Unreadable:
	case o.Kind == "" || o.APIVersion == "":
		if len(o.path) == 0 && o.tree.document.list == nil && !looksLikeManifest(o.root) {
			return NoManifest
		}
	case o.Has("sops", "mac"):
		return "encrypted with SOPS; decrypt it first: sops -d FILE | kubevet validate -"
	}
	return ""
}

// MissingType reports the lack of apiVersion or kind.
func (o *Object) MissingType() []finding.Finding {
	var found []finding.Finding
	for _, required := range [2][2]string{{"apiVersion", o.APIVersion}, {"kind", o.Kind}} {
		name, value := required[0], required[1]
		if value != "" {
			continue
		}
		f := finding.TypeMeta.New(name, "Required value: every object needs %s, as a string", name)
		f.Type = field.ErrorTypeRequired
		if key := foldedKey(o.root, name); key != "" && key != name {
			f.At, f.OnKey, f.Hint, f.Fix.Key = key, true, finding.DidYouMean(key, []string{name}), name
		}
		found = append(found, f)
	}
	return found
}

// foldedKey returns the key that is name in any letter case, or "".
func foldedKey(n *node, name string) string {
	for key := range pairs(n.resolved().entries) {
		if strings.EqualFold(key.name(), name) {
			return key.name()
		}
	}
	return ""
}

// looksLikeManifest wants two marks of one, since Chart.yaml has apiVersion and values often have kind.
func looksLikeManifest(n *node) bool {
	marks := 0
	for _, name := range []string{"apiVersion", "kind", "metadata", "spec"} {
		if foldedKey(n, name) != "" {
			marks++
		}
	}
	return marks >= 2
}
