// Package edit changes values in a file's text, and keeps its comments and layout. It reads each
// result back, and refuses one that is not what was planned.
package edit

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// Plan collects changes to one document. Indexes are always those of the document as it was read.
type Plan struct {
	tree *manifest.Tree
	root change
}

// NewPlan returns a plan with no changes.
func NewPlan(tree *manifest.Tree) *Plan { return &Plan{tree: tree} }

// change is what happens at one path, and below it.
type change struct {
	remove bool
	// add has keys and values by turns, to go at the end of a map.
	add   []*manifest.Node
	below map[string]*change
}

func (c *change) removes() bool { return c != nil && c.remove }

func (c *change) at(name string) *change {
	if c == nil {
		return nil
	}
	return c.below[name]
}

// reach returns the change at the end of some steps, and makes it if need be.
func (c *change) reach(steps []string) *change {
	for _, name := range steps {
		if c.below == nil {
			c.below = map[string]*change{}
		}
		if c.below[name] == nil {
			c.below[name] = &change{}
		}
		c = c.below[name]
	}
	return c
}

// Remove plans to take out a map entry or a list item, if the path leads to one.
func (p *Plan) Remove(path finding.Path) {
	if spot := p.tree.Top().Find(path); spot.Exact {
		p.root.reach(spot.Steps).remove = true
	}
}

// Add plans a new entry at the end of the map at parent. Its value is given as JSON.
// An entry of that name goes.
func (p *Plan) Add(parent finding.Path, key string, value []byte) error {
	parsed := manifest.ParseValue(value, p.tree.Limits)
	if parsed.Root == nil {
		return errors.New(parsed.Faults()[0].Message)
	}
	// These spans mean nothing in the document's text.
	parsed.Root.Walk(func(n *manifest.Node) { n.Plain = false })
	at := p.root.reach(p.tree.Top().Find(parent).Steps)
	at.add = append(at.add, &manifest.Node{Kind: manifest.String, Value: key}, parsed.Root)
	p.Remove(parent.Key(key))
	return nil
}

// Without returns an object as JSON, less some of its paths.
func Without(object *manifest.Object, paths []finding.Path) []byte {
	var trial change
	for _, path := range paths {
		if spot := object.Top().Find(path); spot.Exact {
			trial.reach(spot.Steps).remove = true
		}
	}
	return trial.result(object.Root).JSON()
}

// result is the value that n has once the change is made.
func (c *change) result(n *manifest.Node) *manifest.Node {
	if c == nil {
		return n
	}
	n = n.Resolved()
	changed := &manifest.Node{Kind: n.Kind, Value: n.Value}
	for name, value := range n.All() {
		below := c.at(name)
		switch {
		case below.removes():
		case n.Kind == manifest.List:
			changed.Children = append(changed.Children, below.result(value))
		default:
			changed.Entries = append(changed.Entries, &manifest.Node{Kind: manifest.String, Value: name}, below.result(value))
		}
	}
	changed.Entries = slices.Concat(changed.Entries, c.add)
	return changed
}

var errUnsafe = errors.New("the YAML is written in a way that cannot be edited safely")

// Text returns the document's text with the planned changes, and nothing else, made.
func (p *Plan) Text() ([]byte, error) {
	tree := p.tree
	if p.root.below == nil && p.root.add == nil {
		return tree.Document.Text, nil
	}
	// Each round writes out one layer of the aliases that are in the way. The last makes the changes.
	for done := false; !done; {
		e := newEditor(tree)
		e.unshare(&p.root)
		done = len(e.splices) == 0
		if done {
			e.apply(tree.Root, &p.root)
		}
		tree = tree.Document.WithText(ApplySplices(e.text, e.splices)).Parse(tree.Limits)
		if tree.Root == nil {
			return nil, fmt.Errorf("%w: %s", errUnsafe, tree.Faults()[0].Message)
		}
	}
	if !bytes.Equal(tree.Root.JSON(), p.root.result(p.tree.Root).JSON()) {
		return nil, errUnsafe
	}
	return tree.Document.Text, nil
}
