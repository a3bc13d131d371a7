// Package pair finds the previous version of an object, among all that have its kind and name.
package pair

import (
	"path"
	"slices"
	"strings"
)

// What Match gives in place of an index.
const (
	// None means that the object is new.
	None = -1
	// Ambiguous means that a previous object is left over, and that it is not clear whose it is.
	Ambiguous = -2
)

// mostCompared keeps the work linear. More locations than this, on one side, pair only if they have not moved.
const mostCompared = 256

// Match returns, for each current object, the index of its previous version. Each is given by its
// location: its file, or its unit. Objects pair in the same location first, then in the same folder,
// and then with the location that is most alike. Of two previous objects in one location, the later counts.
func Match(current, previous []string) []int {
	open := map[string]int{}
	for i, location := range previous {
		open[location] = i
	}
	matched := map[string]int{}
	var moved []string
	for _, location := range current {
		if _, done := matched[location]; done {
			continue
		}
		if index, stayed := open[location]; stayed {
			matched[location] = index
			delete(open, location)
		} else {
			matched[location], moved = None, append(moved, location)
		}
	}
	for len(moved) <= mostCompared && len(open) <= mostCompared {
		before := len(moved)
		moved = matchClosest(moved, open, matched)
		if len(moved) == before {
			break
		}
	}
	if len(open) > 0 {
		for _, location := range moved {
			matched[location] = Ambiguous
		}
	}
	indexes := make([]int, len(current))
	for i, location := range current {
		indexes[i] = matched[location]
	}
	return indexes
}

// matchClosest pairs the locations that are each other's only closest, and returns those that are left.
func matchClosest(moved []string, open, matched map[string]int) (left []string) {
	var candidates []string
	for location := range open {
		candidates = append(candidates, location)
	}
	for _, location := range moved {
		best, isClear := closest(location, candidates)
		if back, isMutual := closest(best, moved); isClear && isMutual && back == location {
			matched[location] = open[best]
			delete(open, best)
		} else {
			left = append(left, location)
		}
	}
	return left
}

func closest(location string, others []string) (best string, isOnly bool) {
	highest := -1
	for _, other := range others {
		switch score := likeness(location, other); {
		case score > highest:
			best, highest, isOnly = other, score, true
		case score == highest:
			isOnly = false
		}
	}
	return best, isOnly
}

// likeness counts the words that two paths share. The same folder counts for more than any words.
func likeness(a, b string) int {
	const sameFolder = 1000
	score := 0
	if path.Dir(a) == path.Dir(b) {
		score = sameFolder
	}
	others := words(b)
	for _, word := range words(a) {
		if i := slices.Index(others, word); i >= 0 {
			score, others = score+1, slices.Delete(others, i, i+1)
		}
	}
	return score
}

func words(location string) []string {
	return strings.FieldsFunc(location, func(r rune) bool { return strings.ContainsRune("/.-_ ", r) })
}
