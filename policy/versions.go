package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/policy/apiserver"
)

// parseVersions reads a list such as "1.33,1.37", and gives the oldest first.
func parseVersions(text string) (minors []int, _ error) {
	for version := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ' ' }) {
		minor, err := apiserver.ParseVersion(version)
		if err != nil {
			return nil, badInput("%v", err)
		}
		minors = append(minors, minor)
	}
	slices.Sort(minors)
	return slices.Compact(minors), nil
}

// targetsOf returns the versions that a folder's settings name, or else the checker's default.
func (c *Checker) targetsOf(f *folder) ([]int, error) {
	minors, err := parseVersions(f.KubernetesVersion)
	for _, minor := range minors {
		if !slices.Contains(c.minors, minor) {
			return nil, badInput("Kubernetes %s is not among the versions here, which are %s", versionOf(minor), strings.Join(c.KubernetesVersions(), ", "))
		}
	}
	if len(minors) == 0 {
		minors = []int{c.minor}
	}
	return minors, err
}

// resultKey is the same for an object on each version. nth tells equal ones apart.
type resultKey struct {
	unit, source, kind, namespace, name string
	line, nth                           int
}

// merged is one object on all versions that have it.
type merged struct {
	api.Result
	versions []string
}

// mergeVersions makes one report of those of several versions, the oldest first.
// A finding that all versions share is listed once. Each other one names its versions.
func mergeVersions(reports []*api.Report) *api.Report {
	if len(reports) == 1 {
		return reports[0]
	}
	all := &api.Report{Valid: true, Passed: true, Results: []api.Result{}, QosTotals: reports[len(reports)-1].QosTotals}
	var versions []string
	var results []*merged
	byKey := map[resultKey]*merged{}
	for _, report := range reports {
		version, seen := report.KubernetesVersion, map[resultKey]int{}
		one := api.VersionSummary{KubernetesVersion: version, Passed: report.Passed, Summary: report.Summary}
		for _, result := range report.Results {
			key := resultKey{result.Unit, result.Source, result.Kind, result.Namespace, result.Name, result.Line, 0}
			nth := seen[key]
			seen[key]++
			key.nth = nth
			if byKey[key] == nil {
				byKey[key] = &merged{}
				results = append(results, byKey[key])
			}
			if byKey[key].add(result, version, reports[0].KubernetesVersion) {
				one.Breaks++
			}
		}
		for _, resolved := range report.Resolved {
			if !slices.Contains(all.Resolved, resolved) {
				all.Resolved = append(all.Resolved, resolved)
			}
		}
		versions, all.Versions = append(versions, version), append(all.Versions, one)
		all.Valid, all.Passed, all.Failure = all.Valid && report.Valid, all.Passed && report.Passed, cmp.Or(all.Failure, report.Failure)
		all.Summary.Ignored, all.Summary.Old = max(all.Summary.Ignored, report.Summary.Ignored), max(all.Summary.Old, report.Summary.Old)
		all.Summary.Units, all.Summary.Unchanged = max(all.Summary.Units, report.Summary.Units), max(all.Summary.Unchanged, report.Summary.Unchanged)
	}
	all.KubernetesVersion = strings.Join(versions, ",")
	for _, m := range results {
		result := m.finish(versions)
		all.Results = append(all.Results, result)
		countResult(&all.Summary, &result)
		all.Summary.Errors, all.Summary.Warnings = all.Summary.Errors+len(result.Errors), all.Summary.Warnings+len(result.Warnings)
	}
	if all.Summary.Errors > 0 {
		all.Failure = ""
	}
	return all
}

var fromBest = []api.Status{api.StatusValid, api.StatusSkipped, api.StatusInvalid, api.StatusUnreadable}

// add takes in the object on one more version, and reports whether it has an error there that it lacks on the oldest.
func (m *merged) add(result api.Result, version, oldest string) (breaks bool) {
	errors, warnings := addFindings(m.Errors, result.Errors, version), addFindings(m.Warnings, result.Warnings, version)
	if slices.Index(fromBest, result.Status) >= slices.Index(fromBest, m.Status) {
		m.Result = result
	}
	m.Errors, m.Warnings, m.versions = errors, warnings, append(m.versions, version)
	return slices.ContainsFunc(errors, func(f api.Finding) bool {
		return slices.Contains(f.Versions, version) && !slices.Contains(f.Versions, oldest)
	})
}

func addFindings(known, more []api.Finding, version string) []api.Finding {
	for _, f := range more {
		// Kubernetes rewords its messages, and some name the version.
		i := slices.IndexFunc(known, func(k api.Finding) bool {
			isSame := k.Rule == f.Rule && k.Type == f.Type && k.Field == f.Field && k.Source == f.Source && k.Line == f.Line && k.Column == f.Column
			return isSame && !slices.Contains(k.Versions, version)
		})
		if i < 0 {
			i, known = len(known), append(known, f)
		}
		f.Versions = append(known[i].Versions, version)
		known[i] = f
	}
	return orEmpty(known)
}

func (m *merged) finish(versions []string) api.Result {
	// A subfolder with a version of its own has said so.
	if m.Versions == nil && len(m.versions) < len(versions) {
		m.Versions = m.versions
	}
	for _, findings := range [][]api.Finding{m.Errors, m.Warnings} {
		for i := range findings {
			if len(findings[i].Versions) == len(versions) {
				findings[i].Versions = nil
			}
		}
	}
	return m.Result
}
