package manifest

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubevet/kubevet/policy/finding"
)

// Content is what the API server's side needs of an object. It outlives the tree that it was read from.
type Content struct {
	APIVersion, Kind string
	// Namespace, Name and GenerateName are as written.
	Namespace, Name, GenerateName string
	// JSON is what kubectl would send. It is nil when the object is unreadable or no map.
	JSON []byte
	// HugeNumber is set when some string in the object satisfies IsHugeNumber.
	HugeNumber bool
	// Secret is set when the object's values must stay out of reports.
	Secret bool
}

// Group is the API group, which is "" for the core group.
func (c *Content) Group() string {
	if group, _, grouped := strings.Cut(c.APIVersion, "/"); grouped {
		return group
	}
	return ""
}

// ID names an object within a cluster.
type ID struct{ Group, Kind, Namespace, Name string }

// ID names the object. A namespaced one that names no namespace is in the given one.
func (c *Content) ID(namespaced bool, namespace string) ID {
	id := ID{Group: c.Group(), Kind: c.Kind, Name: c.Name}
	if namespaced {
		id.Namespace = cmp.Or(c.Namespace, namespace)
	}
	return id
}

// Object is one Kubernetes object, or whatever stood in the place of one.
type Object struct {
	Content
	// Root is nil when the text could not be parsed.
	Root *Node
	Tree *Tree
	// Path leads to the object within its tree. It is empty unless the object is a List's item.
	Path finding.Path
	// Unreadable is set when the text could not be parsed, or is past a limit.
	Unreadable bool

	start  int
	faults []*fault
}

// Line is where the object starts.
func (o *Object) Line() int { return o.Tree.position(o.start).line }

func (t *Tree) unreadable(start int, problem *fault) *Object {
	return &Object{Tree: t, start: start, Unreadable: true, faults: []*fault{problem}}
}

func (t *Tree) findObjects() {
	root, list := t.Root, t.Document.list
	var path finding.Path
	switch {
	case root.Kind == Null && list == nil:
		return
	case list != nil && t.Document.json:
		t.addObject(root, "", list)
		return
	case list != nil:
	case root.Kind == List && slices.ContainsFunc(root.Children, (*Node).looksLikeManifest):
		list = &listType{}
	case listTypeOf(root) != nil:
		if problem := misplacedItems(root); problem != nil {
			t.Objects = []*Object{t.unreadable(0, problem)}
			return
		}
		list, path, root = listTypeOf(root), "items", root.Child("items")
	default:
		t.addObject(root, "", nil)
		return
	}
	for i := range root.Len() {
		t.addObject(root.Children[i], path.Index(i), list)
	}
}

func misplacedItems(list *Node) *fault {
	items := list.Child("items")
	if items != nil && items.Kind != List && items.Kind != Null {
		return syntaxFault(items.Start, "the items of a List must be a list")
	}
	for key := range Pairs(list.Entries) {
		if name := key.Name(); items == nil && name != "apiVersion" && name != "kind" && name != "metadata" {
			return syntaxFault(key.Start, "a List holds its objects in items, not in %q", name)
		}
	}
	return nil
}

func (t *Tree) addObject(written *Node, path finding.Path, list *listType) {
	root := written.Resolved()
	if list != nil && listTypeOf(root) != nil {
		problem := syntaxFault(written.Start, "kubectl cannot read a List inside a List").withHint("Move its items to the outer List.")
		t.Objects = append(t.Objects, t.unreadable(written.Start, problem))
		return
	}
	o := &Object{Tree: t, Root: root, Path: path, start: written.Start, faults: t.takeFaults(written)}
	t.Objects = append(t.Objects, o)
	if root.Kind != Map {
		return
	}
	text := func(n *Node) string {
		// A report keeps these, and must not keep the copy of the document that they are cut from.
		if t.Document.json {
			return strings.Clone(n.Text(""))
		}
		return n.Text("")
	}
	metadata := root.Child("metadata")
	o.APIVersion, o.Kind = text(root.Child("apiVersion")), text(root.Child("kind"))
	o.Namespace, o.Name, o.GenerateName = text(metadata.Child("namespace")), text(metadata.Child("name")), text(metadata.Child("generateName"))
	o.emit()
	if list != nil && list.itemKind != "" {
		o.Assume(list.apiVersion, list.itemKind)
	}
	o.Secret = o.Kind == "Secret" || root.IsSecret()
}

// takeFaults returns the faults up to the end of n. The last object also takes those of its List.
func (t *Tree) takeFaults(n *Node) []*fault {
	count := len(t.faults)
	if count == 0 {
		return nil
	}
	items := t.Root.Child("items")
	isLast := n == t.Root || items.Is(List) && n == items.Children[len(items.Children)-1]
	if !isLast {
		count = sort.Search(count, func(i int) bool { return t.faults[i].Start >= n.End })
	}
	taken := t.faults[:count:count]
	t.faults = t.faults[count:]
	return taken
}

func (o *Object) emit() {
	e := emitter{out: make([]byte, 0, o.Root.End-o.Root.Start+16)}
	e.emit(o.Root)
	var problem *fault
	switch limits := o.Tree.Limits; {
	case len(e.out) > limits.ObjectBytes:
		problem = limitFault(o.Root.Start, "max-object-bytes", "the object has %d bytes as JSON, and the limit is %d", len(e.out), limits.ObjectBytes)
	case e.values > limits.Values:
		problem = limitFault(o.Root.Start, "max-values", "the object has %d values, and the limit is %d", e.values, limits.Values)
	case e.longest.Len() > limits.ListItems:
		problem = limitFault(e.longest.Start, "max-list-items", "the list has %d items, and the limit is %d", e.longest.Len(), limits.ListItems)
	default:
		o.JSON, o.HugeNumber = e.out, e.hugeNumber
		return
	}
	if !o.Skip().IsSet() {
		o.Unreadable, o.faults = true, []*fault{problem}
	}
}

// Assume gives a type to an object that names neither apiVersion nor kind.
func (o *Object) Assume(apiVersion, kind string) {
	if o.JSON == nil || o.Kind != "" || o.Root.Has("apiVersion") || o.Root.Has("kind") {
		return
	}
	o.APIVersion, o.Kind = apiVersion, kind
	typed := appendQuoted([]byte(`{"apiVersion":`), apiVersion)
	typed = appendQuoted(append(typed, `,"kind":`...), kind)
	if o.Root.Len() > 0 {
		typed = append(typed, ',')
	}
	o.JSON = append(typed, o.JSON[1:]...)
}

// Faults returns what reading found: why the object is unreadable, or its duplicate and overridden keys.
func (o *Object) Faults() []finding.Finding {
	var found []finding.Finding
	for _, problem := range o.faults {
		found = append(found, problem.finding())
	}
	return found
}

// IsTyped reports whether the object has both an apiVersion and a kind.
func (o *Object) IsTyped() bool { return o.APIVersion != "" && o.Kind != "" }

// Skip says why the object is not for an API server to judge, if it is not.
func (o *Object) Skip() finding.Skip {
	switch {
	case o.Unreadable:
	case !o.IsTyped():
		if !o.isItem() && (o.Root.isForeignResource() || !o.Root.looksLikeManifest() && !o.Tree.Document.isAmongManifests()) {
			return finding.NotManifest.Because("not a Kubernetes manifest")
		}
	case o.Root.Child("sops").Child("mac") != nil:
		return finding.Encrypted.Because("encrypted with SOPS").WithOption(finding.Decrypt, "")
	}
	return finding.Skip{}
}

func (o *Object) isItem() bool { return o.Path != "" || o.Tree.Document.list != nil }

// Above returns the text of the manifest that a document with no type may have been cut from, or nil.
func (t *Tree) Above() []byte {
	if t.Document.list != nil || len(t.Objects) != 1 || t.Objects[0].IsTyped() {
		return nil
	}
	return t.Document.before
}

// MissingType reports the lack of apiVersion or kind.
func (o *Object) MissingType() []finding.Finding {
	// Further in, these keys are those of a reference to some other object.
	namesType := (o.Root.KeyInAnyCase("apiVersion") != "" || o.Root.KeyInAnyCase("kind") != "") && o.Tree.position(o.Root.Start).column == 1
	if !o.isItem() && !namesType && !o.Root.looksLikeManifest() && !o.Root.Has("metadata") {
		f := finding.TypeMeta.New("", "this document has no apiVersion and no kind, so kubectl refuses the file")
		f.Type = field.ErrorTypeRequired
		return []finding.Finding{f.WithHint("If it is a part of the object beside it, remove the --- between them.")}
	}
	var found []finding.Finding
	require := func(name, value string) {
		if value != "" {
			return
		}
		f := finding.TypeMeta.New(finding.Path(name), "Required value: every object needs %s, as a string", name)
		f.Type = field.ErrorTypeRequired
		if key := o.Root.KeyInAnyCase(name); key != "" && key != name {
			f.At, f.OnKey, f.Fix.Key = finding.Path(key), true, name
			f = f.WithHint("Did you mean %q?", name)
		}
		found = append(found, f)
	}
	require("apiVersion", o.APIVersion)
	require("kind", o.Kind)
	return found
}

// ListIndex is the object's place among its List's items, or 0.
func (o *Object) ListIndex() int {
	index, _ := strconv.Atoi(o.Path.Last())
	return index
}
