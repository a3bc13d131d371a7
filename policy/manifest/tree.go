package manifest

import (
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubevet/kubevet/policy/finding"
)

// Tree is a parsed document. Reading it is safe for concurrent use.
type Tree struct {
	Document *Document
	Limits   Limits
	// Root is nil when the text could not be parsed.
	Root *Node
	// Objects has one entry for each object, List item, or document that is neither.
	Objects []*Object
	// Template is set by ParseTemplate.
	Template Templating

	// faults are duplicate and overridden keys.
	faults []*fault
	// aliased is the size of all that aliases have added so far.
	aliased int
	blocks  []*block
	spare   []Node

	indexLines sync.Once
	lineStarts []int
}

// Parse reads the document. One that cannot be read gives a single unreadable object.
func (d *Document) Parse(limits Limits) *Tree {
	t := &Tree{Document: d, Limits: limits}
	problem := t.parse()
	if problem == nil {
		problem = t.noBreakIndent()
	}
	if problem != nil {
		t.Root = nil
		t.Objects = []*Object{t.unreadable(min(SkipBlank(d.Text, 0), problem.Start), problem)}
		return t
	}
	t.findObjects()
	return t
}

// Faults returns what reading found in all of the document's objects.
func (t *Tree) Faults() []finding.Finding {
	var found []finding.Finding
	for _, o := range t.Objects {
		found = append(found, o.Faults()...)
	}
	return found
}

// Expansion is how many bytes aliases add to the document.
func (t *Tree) Expansion() int { return t.aliased }

func (t *Tree) parse() (problem *fault) {
	d := t.Document
	switch {
	case d.fault != nil:
		return d.fault
	case len(d.Text) > 2*t.Limits.ObjectBytes:
		return limitFault(0, "max-object-bytes", "the document has %d bytes, and an object may have %d as JSON", len(d.Text), t.Limits.ObjectBytes)
	case len(d.Text) > t.Limits.separators() && d.Separators() > t.Limits.separators():
		return limitFault(0, "max-values", "the document has too many lines and commas for an object of %d values", t.Limits.Values)
	case d.json:
		t.Root, problem = t.parseJSON()
	default:
		t.Root, problem = t.parseYAML()
	}
	slices.SortFunc(t.faults, func(a, b *fault) int { return a.Start - b.Start })
	return problem
}

// block is memory for nodes. Using blocks again spares the collector much of its work.
type block [32]Node

var idleBlocks = sync.Pool{New: func() any { return new(block) }}

func (t *Tree) newNode() *Node {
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
	t.Root, t.Objects, t.blocks, t.spare = nil, nil, nil, nil
}

func (t *Tree) tooDeep(at int) *fault {
	return limitFault(at, "max-depth", "maps and lists nest more than %d deep", t.Limits.Depth)
}

// finish settles a collection whose children are complete.
func (t *Tree) finish(n *Node) *fault {
	for _, child := range n.Children {
		n.height = max(n.height, child.height+1)
		n.size += child.size
	}
	if int(n.height) > t.Limits.Depth {
		return t.tooDeep(n.Start)
	}
	if n.Kind != Map {
		return nil
	}
	for key := range Pairs(n.Children) {
		if kind := key.Resolved().Kind; kind != String && kind != Literal {
			return syntaxFault(key.Start, "a key must be a string, a number or a boolean")
		}
	}
	n.Entries = n.Children
	if n.HasMerge() || mayRepeatKey(n.Children) {
		return t.settleEntries(n)
	}
	return nil
}

func mayRepeatKey(children []*Node) bool {
	const fewKeys = 16
	if len(children) > 2*fewKeys {
		return true
	}
	for i := 0; i < len(children); i += 2 {
		for j := 0; j < i; j += 2 {
			if children[i].Name() == children[j].Name() {
				return true
			}
		}
	}
	return false
}

// settleEntries gives each key the value that kubectl's parser gives it: the last one set,
// where a merge key sets its keys at the place where it stands.
func (t *Tree) settleEntries(n *Node) *fault {
	var all []*Node
	winner, written := map[string]int{}, map[string]*Node{}
	set := func(key, value *Node) {
		winner[key.Name()] = len(all)
		all = append(all, key, value)
	}
	for key, value := range Pairs(n.Children) {
		if !key.IsMergeKey() {
			if written[key.Name()] != nil {
				f := finding.DuplicateKey.New("", "key %q is already set in this map", key.Name())
				f.Type = field.ErrorTypeDuplicate
				t.faults = append(t.faults, &fault{f.WithHint("kubectl would keep only this one. Merge the two, or remove one."), key.Start, key.End})
			}
			written[key.Name()] = key
			set(key, value)
			continue
		}
		sources, problem := mergeSources(value)
		if problem != nil {
			return problem
		}
		for _, source := range slices.Backward(sources) {
			for mergedKey, mergedValue := range Pairs(source.Entries) {
				if lost := written[mergedKey.Name()]; lost != nil && all[winner[lost.Name()]] == lost {
					f := finding.MergeOverride.New("", "kubectl replaces %q with the value from the merge key below it", lost.Name())
					t.faults = append(t.faults, &fault{f.WithHelp(), lost.Start, lost.End})
				}
				set(mergedKey, mergedValue)
			}
		}
	}
	n.Entries = make([]*Node, 0, 2*len(winner))
	for i := 0; i < len(all); i += 2 {
		if winner[all[i].Name()] == i {
			winner[all[i].Name()] = len(n.Entries)
			n.Entries = append(n.Entries, all[i], all[i+1])
		}
	}
	n.index = winner
	return nil
}

// MergeSources returns the maps that a merge key's value names. Earlier ones win.
func MergeSources(value *Node) []*Node {
	sources, _ := mergeSources(value) // a tree that has been read has no such fault
	return sources
}

func mergeSources(value *Node) ([]*Node, *fault) {
	sources := []*Node{value}
	if value.Kind == List {
		sources = slices.Clone(value.Children)
	}
	for i, source := range sources {
		if sources[i] = source.Resolved(); sources[i].Kind != Map {
			return nil, syntaxFault(source.Start, "a merge key takes a map or a list of maps")
		}
	}
	return sources, nil
}
