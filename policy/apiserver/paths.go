package apiserver

import (
	"regexp"
	"strings"

	"github.com/kubevet/kubevet/policy/finding"
)

// internalPaths turn the paths of the server's internal types into those that a file has.
var internalPaths = []struct {
	// marker spares most paths the pattern.
	marker  string
	pattern func() *regexp.Regexp
	written string
}{
	{"emplate.", finding.LazyRegexp(`([tT]emplate)\.(labels|annotations)`), "$1.metadata.$2"},
	{"resources[", finding.LazyRegexp(`resources\[storage\]`), "resources.requests[storage]"},
	{"securityContext.", finding.LazyRegexp(`securityContext\.(hostNetwork|hostPID|hostIPC|hostUsers|shareProcessNamespace)`), "$1"},
	{"spec.validation", finding.LazyRegexp(`^spec\.validation\.`), "spec.versions[0].schema."},
	{"spec.", finding.LazyRegexp(`^spec\.(subresources|additionalPrinterColumns|selectableFields)`), "spec.versions[0].$1"},
	{"spec.version", finding.LazyRegexp(`^spec\.version$`), "spec.versions[0].name"},
	{"status.storedVersions", finding.LazyRegexp(`^status\.storedVersions.*`), "spec.versions"},
	{"spec.conversion.", finding.LazyRegexp(`^spec\.conversion\.webhookClientConfig`), "spec.conversion.webhook.clientConfig"},
	{"spec.conversion.", finding.LazyRegexp(`^spec\.conversion\.conversionReviewVersions`), "spec.conversion.webhook.conversionReviewVersions"},
	{"spec.clusterIPs", finding.LazyRegexp(`^spec\.clusterIPs\[0\]$`), "spec.clusterIP"},
}

// writtenPath returns "" when a file has the path as it is.
func writtenPath(k *Kind, path string) string {
	for _, internal := range internalPaths {
		if k.Custom == nil && strings.Contains(path, internal.marker) && internal.pattern().MatchString(path) {
			return internal.pattern().ReplaceAllString(path, internal.written)
		}
	}
	return ""
}
