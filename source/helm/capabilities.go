package helm

import (
	"fmt"
	"slices"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v4/pkg/chart/common"
)

// This file runs in a worker.

// capabilities has the fields of Helm's own, in the same order, since some charts match its printed form.
type capabilities struct {
	KubeVersion common.KubeVersion
	APIVersions apiVersions
	HelmVersion any
}

// apiVersions notes what templates ask for, so that a chart is rendered again only for a CRD that it would notice.
type apiVersions []string

// unservedAPIs are those that the current task has asked for in vain.
var unservedAPIs []string

// Has is called by templates.
func (all apiVersions) Has(api string) bool {
	isServed := common.VersionSet(all).Has(api)
	if !isServed && !slices.Contains(unservedAPIs, api) {
		unservedAPIs = append(unservedAPIs, api)
	}
	return isServed
}

func capabilitiesOf(q request) *capabilities {
	c := &capabilities{common.DefaultCapabilities.KubeVersion, q.APIVersions, common.DefaultCapabilities.HelmVersion}
	if version, err := semver.NewVersion(q.Version); err == nil {
		c.KubeVersion = common.KubeVersion{Version: "v" + version.String(), Major: fmt.Sprint(version.Major()), Minor: fmt.Sprint(version.Minor())}
	}
	return c
}
