package manifest

import (
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubevet/kubevet/policy/finding"
)

// Tree is a parsed document. It is not safe for concurrent use.
type Tree struct {
	// Objects has one entry for each object, List item, or document that is neither.
	Objects []*Object

	document *Document
	limits   Limits
	root     *node
	// faults are duplicate and overridden keys, in no order.
	faults []*fault
	// aliased is the size of all that aliases have added so far.
	aliased int
	blocks  []*block
	spare   []node
	masked  []byte
	// hiddenKeys are the keys that the mask hides. lineStarts is built on first use.
	hiddenKeys []string
	hasSecrets bool
	lineStarts []int
	plan       plan
}

// Parse reads the document. One that cannot be read gives a single unreadable object.
func (d *Document) Parse(limits Limits) *Tree {
	t := &Tree{document: d, limits: limits}
	if problem := t.parse(); problem != nil {
		t.root = nil
		t.Objects = []*Object{t.unreadable(d.start(), problem)}
		return t
	}
	slices.SortFunc(t.faults, func(a, b *fault) int { return a.start - b.start })
	t.findObjects()
	return t
}

// Expansion is how many bytes aliases add to the document.
func (t *Tree) Expansion() int { return t.aliased }

func (t *Tree) parse() (problem *fault) {
	d := t.document
	switch {
	case d.fault != nil:
		return d.fault
	case len(d.Text) > 2*t.limits.ObjectBytes:
		return limitFault(0, "the document has %d bytes, and an object may have %d as JSON (--max-object-bytes)", len(d.Text), t.limits.ObjectBytes)
	case len(d.Text) > t.limits.separators() && d.Separators() > t.limits.separators():
		return limitFault(0, "the document has too many lines and commas for an object of %d values (--max-values)", t.limits.Values)
	case d.json:
		t.root, problem = t.parseJSON()
	default:
		t.root, problem = t.parseYAML()
	}
	return problem
}

// block is memory for nodes. Using blocks again spares the collector much of its work.
type block [32]node

var idleBlocks = sync.Pool{New: func() any { return new(block) }}

func (t *Tree) newNode() *node {
	if len(t.spare) == 0 {
		fresh := idleBlocks.Get().(*block)
		t.blocks, t.spare = append(t.blocks, fresh), fresh[:]
	}
	n := &t.spare[0]
	t.spare = t.spare[1:]
	return n
}

// Release gives the tree's memory to later trees. Its objects must not be used again, but what they have returned stays sound.
func (t *Tree) Release() {
	for _, used := range t.blocks {
		*used = block{}
		idleBlocks.Put(used)
	}
	*t = Tree{}
}

func (t *Tree) tooDeep(at int) *fault {
	return limitFault(at, "maps and lists nest more than %d deep (--max-depth)", t.limits.Depth)
}

// finish settles a collection whose children are complete.
func (t *Tree) finish(n *node) *fault {
	for _, child := range n.children {
		n.height = max(n.height, child.height+1)
		n.size += child.size
	}
	if int(n.height) > t.limits.Depth {
		return t.tooDeep(n.start)
	}
	if n.kind != mapNode {
		return nil
	}
	for key := range pairs(n.children) {
		if kind := key.resolved().kind; kind != stringNode && kind != literalNode {
			return syntaxFault(key.start, "a key must be a string, a number or a boolean")
		}
	}
	n.entries = n.children
	if n.hasMerge() || mayRepeatKey(n.children) {
		return t.settleEntries(n)
	}
	return nil
}

func mayRepeatKey(children []*node) bool {
	const fewKeys = 16
	if len(children) > 2*fewKeys {
		return true
	}
	for i := 0; i < len(children); i += 2 {
		for j := 0; j < i; j += 2 {
			if children[i].name() == children[j].name() {
				return true
			}
		}
	}
	return false
}

// settleEntries gives each key the value that kubectl's parser gives it: the last one set,
// where a merge key sets its keys at the place where it stands.
func (t *Tree) settleEntries(n *node) *fault {
	var all []*node
	winner, written := map[string]int{}, map[string]*node{}
	set := func(key, value *node) {
		winner[key.name()] = len(all)
		all = append(all, key, value)
	}
	for key, value := range pairs(n.children) {
		if !key.isMergeKey() {
			if written[key.name()] != nil {
				f := finding.DuplicateKey.New("", "key %q is already set in this map", key.name())
				f.Type = field.ErrorTypeDuplicate
				t.faults = append(t.faults, &fault{f.WithHint("kubectl would keep only this one. Merge the two, or remove one."), key.start, key.end})
			}
			written[key.name()] = key
			set(key, value)
			continue
		}
		sources, problem := mergeSources(value)
		if problem != nil {
			return problem
		}
		for _, source := range slices.Backward(sources) {
			for mergedKey, mergedValue := range pairs(source.entries) {
				if lost := written[mergedKey.name()]; lost != nil && all[winner[lost.name()]] == lost {
					f := finding.MergeOverride.New("", "kubectl replaces %q with the value from the merge key below it", lost.name())
					t.faults = append(t.faults, &fault{f.WithHint("%s", finding.MergeOverride.Help), lost.start, lost.end})
				}
				set(mergedKey, mergedValue)
			}
		}
	}
	n.entries = make([]*node, 0, 2*len(winner))
	for i := 0; i < len(all); i += 2 {
		if winner[all[i].name()] == i {
			n.entries = append(n.entries, all[i], all[i+1])
		}
	}
	return nil
}

// mergeSources returns the maps that a merge key names. Earlier ones win.
func mergeSources(value *node) ([]*node, *fault) {
	sources := []*node{value}
	if value.kind == listNode {
		sources = slices.Clone(value.children)
	}
	for i, source := range sources {
		if sources[i] = source.resolved(); sources[i].kind != mapNode {
			return nil, syntaxFault(source.start, "a merge key takes a map or a list of maps")
		}
	}
	return sources, nil
}
