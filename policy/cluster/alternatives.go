package cluster

import "slices"

// Settle finds the alternatives.
func (l *Layout) Settle() {
	// overlaps has, for each object that siblings share, those siblings.
	var overlaps [][]*Node
	var descend func(depth int, members []*Node)
	descend = func(depth int, members []*Node) {
		if len(members) < 2 {
			return
		}
		_, children, byChild := partition(depth, members, func(member *Node) *Node { return member })
		if len(children) > 1 {
			overlaps = append(overlaps, children)
		}
		for _, child := range children {
			descend(depth+1, byChild[child])
		}
	}
	for _, members := range l.definers {
		descend(0, members)
	}
	l.definers = nil

	shared := map[*Node]int{}
	for _, siblings := range overlaps {
		for _, n := range siblings {
			shared[n]++
		}
	}
	// Among files, one object that is written twice is more likely a mistake than a second cluster.
	sharesLittle := func(n *Node) bool { return shared[n] < 2 || 2*shared[n] <= n.objects }
	for _, siblings := range overlaps {
		if !slices.ContainsFunc(siblings, func(n *Node) bool { return !n.isFile }) {
			siblings = slices.DeleteFunc(siblings, sharesLittle)
		}
		for i := 1; i < len(siblings); i++ {
			join(siblings[0], siblings[i])
		}
	}
}

func join(a, b *Node) {
	for _, n := range []*Node{a, b} {
		if n.alternatives == nil {
			n.alternatives = &group{[]*Node{n}}
		}
	}
	larger, smaller := a.alternatives, b.alternatives
	if larger == smaller {
		return
	}
	if len(larger.nodes) < len(smaller.nodes) {
		larger, smaller = smaller, larger
	}
	for _, n := range smaller.nodes {
		n.alternatives = larger
	}
	larger.nodes = append(larger.nodes, smaller.nodes...)
}
