package manifest

import (
	"bytes"
	"errors"
	"fmt"
)

// plan holds the changes to make at one path, and below it.
type plan struct {
	remove bool
	// add has keys and values by turns, to go at the end of a map.
	add   []*node
	below map[string]*plan
}

func (p *plan) removes() bool { return p != nil && p.remove }

func (p *plan) at(name string) *plan {
	if p == nil {
		return nil
	}
	return p.below[name]
}

func (p *plan) additions() []*node {
	if p == nil {
		return nil
	}
	return p.add
}

func (o *Object) planAt(path []string) *plan { return o.tree.plan.reach(o.path).reach(path) }

// reach returns the plan at a path, and makes it if need be.
func (p *plan) reach(path []string) *plan {
	for _, name := range path {
		if p.below == nil {
			p.below = map[string]*plan{}
		}
		if p.below[name] == nil {
			p.below[name] = &plan{}
		}
		p = p.below[name]
	}
	return p
}

// Remove plans to take out a map entry or list item. Indexes are those of the object as it was read.
func (o *Object) Remove(path []string) { o.planAt(path).remove = true }

// Without returns the object as JSON less some paths. It plans nothing.
func (o *Object) Without(paths [][]string) []byte {
	var trial plan
	for _, path := range paths {
		trial.reach(path).remove = true
	}
	var e emitter
	e.emit(o.root, &trial)
	return e.out
}

// Add plans a new entry, whose value is given as JSON. If the path is written as null, that goes.
func (o *Object) Add(path []string, value []byte) error {
	parsed := &Tree{document: &Document{Text: value, json: true}, limits: o.tree.limits}
	if problem := parsed.parse(); problem != nil {
		return errors.New(problem.Message)
	}
	// These spans mean nothing in the object's text.
	parsed.root.walk(func(n *node) { n.plain = false })
	last := len(path) - 1
	parent := o.planAt(path[:last])
	parent.add = append(parent.add, &node{kind: stringNode, value: path[last]}, parsed.root)
	if o.Has(path...) {
		o.Remove(path)
	}
	return nil
}

// Edited returns the document's text with the planned changes, and nothing else, made.
// It reads the result back, and fails if that is not the planned value.
func (t *Tree) Edited() ([]byte, error) {
	if t.plan.below == nil && t.plan.add == nil {
		return t.document.Text, nil
	}
	var want, got emitter
	want.emit(t.root, &t.plan)
	for edited, done := t, false; ; {
		if done {
			if got.emit(edited.root, nil); !bytes.Equal(got.out, want.out) {
				return nil, errors.New("the YAML is written in a way that cannot be edited safely")
			}
			return edited.document.Text, nil
		}
		e := newEditor(edited)
		if e.unshare(&t.plan); len(e.splices) == 0 {
			e.apply(edited.root, &t.plan)
			done = true
		}
		document := *edited.document
		document.Text = ApplySplices(document.Text, e.splices)
		edited = &Tree{document: &document, limits: t.limits}
		if problem := edited.parse(); problem != nil {
			return nil, fmt.Errorf("the YAML is written in a way that cannot be edited safely: %s", problem.Message)
		}
	}
}
