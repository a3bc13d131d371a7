// Package build tells which kubevet this is.
package build

import (
	"cmp"
	"runtime/debug"
)

// version is set by the linker in a release.
var version string

// Version is kubevet's own.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		return cmp.Or(version, info.Main.Version, "devel")
	}
	return cmp.Or(version, "devel")
}

// KubernetesLibrary is the release whose code is linked.
func KubernetesLibrary() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			if module.Path == "k8s.io/kubernetes" {
				return module.Version
			}
		}
	}
	return "unknown"
}
