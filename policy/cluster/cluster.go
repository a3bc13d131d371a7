// Package cluster works out which parts of a repository go to the same cluster.
//
// The input is one cluster unless it cannot be. Sibling folders or units that define the same object,
// such as prod and staging, are alternatives: each is a cluster of its own, and what lies outside them
// applies to each, unless it lies in a folder that has the name of one of them.
package cluster

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/policy/manifest"
)

// Layout is the folders of an input. Add its members, say what each defines, and then call Settle.
type Layout struct {
	root *Node
	// named are the clusters that Flux or Argo CD spell out.
	named    map[string]*Node
	definers map[manifest.ID][]*Node
}

// Node is a folder, or a member: a loose file, or a unit.
type Node struct {
	// line leads from the root to the node itself.
	line     []*Node
	name     string
	children map[string]*Node
	isFile   bool
	// objects counts what a member defines.
	objects int
	// alternatives is nil, or the group that the node is in with some of its siblings.
	alternatives *group
	// isMarked is set on a node that is, or holds, a member with objects that apply to others.
	isMarked bool
}

type group struct{ nodes []*Node }

// NewLayout returns a layout with no members.
func NewLayout() *Layout {
	return &Layout{root: newNode(nil), named: map[string]*Node{}, definers: map[manifest.ID][]*Node{}}
}

func newNode(parent *Node) *Node {
	n := &Node{}
	if parent != nil {
		n.line = slices.Clip(parent.line)
	}
	n.line = append(n.line, n)
	return n
}

func (n *Node) child(name string) *Node {
	if n.children == nil {
		n.children = map[string]*Node{}
	}
	if n.children[name] == nil {
		n.children[name] = newNode(n)
		n.children[name].name = name
	}
	return n.children[name]
}

func (l *Layout) at(path string) *Node {
	n := l.root
	for name := range strings.SplitSeq(path, "/") {
		if name != "." && name != "" {
			n = n.child(name)
		}
	}
	return n
}

// AddFile adds a file of loose manifests.
func (l *Layout) AddFile(path string) *Node {
	n := l.at(path)
	n.isFile = true
	return n
}

// AddUnit adds the unit that a folder or a file stands for. It is a sibling of what else lies in that folder.
func (l *Layout) AddUnit(path string) *Node { return l.at(path).child("") }

// AddNamed returns the one member that stands for all of a Flux or Argo CD cluster.
func (l *Layout) AddNamed(cluster string) *Node {
	if l.named[cluster] == nil {
		l.named[cluster] = newNode(nil)
	}
	return l.named[cluster]
}

// Define notes that a member defines an object. All of one member's objects must come together.
func (l *Layout) Define(member *Node, id manifest.ID) {
	// Many parts of one cluster make sure that its Namespaces and CRDs exist.
	isShared := id.Kind == "Namespace" || id.Kind == "CustomResourceDefinition"
	definers := l.definers[id]
	isRepeat := len(definers) > 0 && definers[len(definers)-1] == member
	if id.Name == "" || isShared || isRepeat || member.line[0] != l.root {
		return
	}
	member.objects++
	l.definers[id] = append(definers, member)
}

// Mark notes that a member has objects that apply to others.
func (n *Node) Mark() {
	for _, above := range n.line {
		above.isMarked = true
	}
}

// Cluster is the innermost alternative that holds the node, or else its root.
func (n *Node) Cluster() *Node {
	return n.innermost(func(above *Node) bool { return above.alternatives != nil })
}

// Outer is the cluster whose objects also apply to this one, or nil.
func (n *Node) Outer() *Node {
	if len(n.line) == 1 {
		return nil
	}
	return n.Folder().Cluster()
}

// Viewpoint is a node that stands to all marked members as this one does. Many members share one.
func (n *Node) Viewpoint() *Node {
	return n.innermost(func(above *Node) bool { return above.alternatives != nil || above.isMarked })
}

func (n *Node) innermost(matches func(*Node) bool) *Node {
	for _, above := range slices.Backward(n.line) {
		if matches(above) {
			return above
		}
	}
	return n.line[0]
}

// Folder is the node's parent. A root is its own.
func (n *Node) Folder() *Node { return n.line[max(len(n.line)-2, 0)] }

// Nearness is the number of folders that hold both nodes. It is 0 for those of different named clusters.
func (n *Node) Nearness(other *Node) int {
	shared := 0
	for shared < min(len(n.line), len(other.line)) && n.line[shared] == other.line[shared] {
		shared++
	}
	return shared
}

// Visible returns those of some definitions of one object that reach the viewer's cluster. A viewer that
// lies outside some alternatives sees theirs only if each of them has one.
func Visible[T any](viewer *Node, definitions []T, memberOf func(T) *Node) []T {
	var below func(depth int, definitions []T) []T
	below = func(depth int, definitions []T) (seen []T) {
		here, children, byChild := partition(depth, definitions, memberOf)
		var own *Node
		if len(children) > 0 && viewer.Nearness(children[0]) > depth && len(viewer.line) > depth+1 {
			own = viewer.line[depth+1]
		} else if i := slices.IndexFunc(children, viewer.hasAlternativeNamedAs); i >= 0 {
			own = children[i]
		}
		isInEach := map[*group]bool{}
		for _, child := range children {
			if g := child.alternatives; g != nil && child != own {
				if _, known := isInEach[g]; !known {
					isInEach[g] = !slices.ContainsFunc(g.nodes, func(n *Node) bool { return n == own || byChild[n] == nil })
				}
				if !isInEach[g] {
					continue
				}
			}
			seen = append(seen, below(depth+1, byChild[child])...)
		}
		return append(here, seen...)
	}
	return below(0, slices.DeleteFunc(slices.Clone(definitions), func(d T) bool {
		return viewer.Nearness(memberOf(d)) == 0 || viewer.isRivalByName(memberOf(d))
	}))
}

// hasAlternativeNamedAs holds for apps/prod/web.yaml and the folder infra/prod, if apps/prod is an alternative.
func (n *Node) hasAlternativeNamedAs(folder *Node) bool {
	return folder.name != "" && slices.ContainsFunc(n.line, func(above *Node) bool { return above.alternatives != nil && above.name == folder.name })
}

// isRivalByName holds for apps/prod/web.yaml and infra/staging/quota.yaml, if apps/staging is an alternative to apps/prod.
func (n *Node) isRivalByName(member *Node) bool {
	apart := member.line[n.Nearness(member):]
	return slices.ContainsFunc(n.line, func(own *Node) bool {
		if own.alternatives == nil || slices.ContainsFunc(apart, func(folder *Node) bool { return folder.name == own.name }) {
			return false
		}
		return slices.ContainsFunc(apart, func(folder *Node) bool {
			namesake := own.Folder().children[folder.name]
			return folder.name != "" && namesake != nil && namesake.alternatives == own.alternatives
		})
	})
}

// partition sorts things that lie in one folder by the child that holds each. here are those of the folder itself.
func partition[T any](depth int, things []T, memberOf func(T) *Node) (here []T, children []*Node, byChild map[*Node][]T) {
	byChild = map[*Node][]T{}
	for _, thing := range things {
		line := memberOf(thing).line
		if len(line) == depth+1 {
			here = append(here, thing)
			continue
		}
		child := line[depth+1]
		if byChild[child] == nil {
			children = append(children, child)
		}
		byChild[child] = append(byChild[child], thing)
	}
	return here, children, byChild
}
