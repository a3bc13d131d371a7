package finding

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
