package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/api"
)

// Summary is the report in a line or a few: the counts, what an upgrade breaks, and why it failed with no errors.
func Summary(r *api.Report) []string {
	lines := []string{counts(r)}
	for i, version := range r.Versions {
		switch oldest := r.Versions[0].KubernetesVersion; {
		case i == 0:
		case version.Breaks == 0:
			lines = append(lines, fmt.Sprintf("An upgrade from %s to %s breaks nothing.", oldest, version.KubernetesVersion))
		default:
			lines = append(lines, fmt.Sprintf("An upgrade from %s to %s breaks %s.", oldest, version.KubernetesVersion, count(version.Breaks, "object")))
		}
	}
	if r.Failure != "" {
		lines = append(lines, r.Failure)
	}
	for i := range lines {
		lines[i] = Printable(lines[i])
	}
	return lines
}

func counts(r *api.Report) string {
	s := r.Summary
	parts := []string{fmt.Sprintf("%d valid", s.Valid)}
	add := func(n int, text string) {
		if n > 0 {
			parts = append(parts, text)
		}
	}
	add(s.Invalid, fmt.Sprintf("%d invalid", s.Invalid))
	add(s.Unreadable, fmt.Sprintf("%d unreadable", s.Unreadable))
	add(s.Skipped, fmt.Sprintf("%d skipped (%s)", s.Skipped, skipReasons(s.SkippedBy)))
	add(s.Warnings, count(s.Warnings, "warning"))
	add(s.Ignored, count(s.Ignored, "finding")+" ignored")
	add(s.Old, count(s.Old, "old finding")+" left out")
	add(s.Unchanged, count(s.Unchanged, "unchanged unit")+" not rendered")
	checked := count(s.Objects, "object")
	if s.Units > 0 {
		checked = count(s.Units, "unit") + ", " + checked
	}
	return fmt.Sprintf("%s on Kubernetes %s: %s", checked, inWords(r.KubernetesVersion), strings.Join(parts, ", "))
}

// inWords turns "1.33,1.35,1.37" into "1.33, 1.35 and 1.37".
func inWords(list string) string {
	if last := strings.LastIndex(list, ","); last >= 0 {
		return strings.ReplaceAll(list[:last], ",", ", ") + " and " + list[last+1:]
	}
	return list
}

// skipReasons puts the most frequent first.
func skipReasons(byCode map[string]int) string {
	codes := slices.SortedFunc(maps.Keys(byCode), func(a, b string) int { return cmp.Or(byCode[b]-byCode[a], strings.Compare(a, b)) })
	if len(codes) > 1 {
		for i, code := range codes {
			codes[i] = fmt.Sprint(byCode[code], " ", code)
		}
	}
	return strings.Join(codes, ", ")
}
