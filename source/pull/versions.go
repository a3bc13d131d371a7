package pull

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/kubevet/kubevet/source/remote"
)

// exactVersion parses a version with all three numbers, as Flux does. To Helm and Argo CD, "1.2" is a version too.
func exactVersion(text string) (*semver.Version, error) {
	return semver.StrictNewVersion(strings.TrimPrefix(text, "v"))
}

func isExact(version string) bool {
	_, err := exactVersion(version)
	return err == nil
}

// newest returns the highest of the candidates in a range. It passes over those that parse refuses.
// Prereleases count only if the range names one.
func newest(candidates []string, versionRange string, parse func(string) (*semver.Version, error)) (string, error) {
	constraint, err := semver.NewConstraint(versionRange)
	if err != nil {
		return "", fmt.Errorf("%q is not a version or a range: %w", versionRange, err)
	}
	var best string
	var highest *semver.Version
	// Sorting settles a tie, such as 1.0.0+a against 1.0.0+b, in the same way on every run.
	for _, candidate := range slices.Sorted(slices.Values(candidates)) {
		version, err := parse(candidate)
		if err != nil || !constraint.Check(version) {
			continue
		}
		if highest == nil || !version.LessThan(highest) {
			best, highest = candidate, version
		}
	}
	if highest == nil {
		return "", fmt.Errorf("%w: no version matches %q", remote.ErrNotFound, versionRange)
	}
	return best, nil
}

// chartVersion picks a version as Helm does: the very text that is wanted, or else the highest in its range.
func chartVersion(candidates []string, wanted string, parse func(string) (*semver.Version, error)) (string, error) {
	if wanted != "" && slices.Contains(candidates, wanted) {
		return wanted, nil
	}
	return newest(candidates, cmp.Or(wanted, "*"), parse)
}
