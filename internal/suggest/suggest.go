// Package suggest finds the word that a misspelt one was meant to be.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Closest returns the candidate that word is most likely a slip for, or "".
// Letter case costs nothing, and ties go to the earlier candidate.
func Closest(word string, candidates []string) string {
	word = strings.ToLower(word)
	best, bestDistance := "", min(3, (len(word)+2)/3)+1
	for _, candidate := range candidates {
		if gap := len(candidate) - len(word); max(gap, -gap) >= bestDistance {
			continue
		}
		if distance := levenshtein.ComputeDistance(word, strings.ToLower(candidate)); distance < bestDistance {
			best, bestDistance = candidate, distance
		}
	}
	return best
}

// DidYouMean is the hint for a slip, or "" when no candidate is close.
func DidYouMean(word string, candidates []string) string {
	if closest := Closest(word, candidates); closest != "" && closest != word {
		return `Did you mean "` + closest + `"?`
	}
	return ""
}

// IsSlip reports whether a word differs from another only in letter case, by one letter, or by two letters that are swapped.
func IsSlip(word, meant string) bool {
	a, b := strings.ToLower(word), strings.ToLower(meant)
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	isSwap := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return meant != "" && (max(len(a), len(b)) <= 1 || isSwap)
}
