package apiserver

import (
	"github.com/kubevet/kubevet/policy/decode"
)

// This file lists all that differs between the targets, and that emulating an older release with the
// linked one does not bring about. Which version serves a kind comes from the kind's own type.
//
// To link a newer release, raise NewestMinor, add the one before it to the line below, and run go generate.
// Then add a row for each difference that make conformance shows.

//go:generate go run ./gen v0.32.13 v0.33.13 v0.34.13 v0.35.12 v0.36.8

// The minor versions that can be the target.
const (
	OldestMinor = 32
	NewestMinor = 37
)

// untaggedGates are the gates of fields whose source has no +featureGate tag for the generator to find, or a wrong one.
var untaggedGates = map[decode.Field]string{
	{Type: "k8s.io/api/core/v1.Lifecycle", Name: "stopSignal"}:            "ContainerStopSignals",
	{Type: "k8s.io/api/core/v1.Container", Name: "restartPolicy"}:         "ContainerRestartRules",
	{Type: "k8s.io/api/core/v1.VolumeProjection", Name: "podCertificate"}: "PodCertificateRequest",
	{Type: "k8s.io/api/core/v1.PodSpec", Name: "hostUsers"}:               "UserNamespacesSupport",
	{Type: "k8s.io/api/discovery/v1.EndpointHints", Name: "forNodes"}:     "PreferSameTrafficDistribution",
	{Type: "k8s.io/api/batch/v1.JobSpec", Name: "managedBy"}:              "JobManagedBy",
}

// laterRules are errors and warnings that a release brought with no gate.
var laterRules = []laterRule{
	{since: 33, field: "nodeSelectorTerms[].matchExpressions[].values[]"},
	{since: 33, field: "preference.matchExpressions[].values[]"},
	{since: 33, words: "duplicate port name"},
	{since: 33, words: "a negative value retains all historical revisions"},
	{since: 34, kind: "HorizontalPodAutoscaler", field: "apiVersion"},
	{since: 34, words: "is ignored for headless services"},
	{since: 34, field: "volumeDevices", words: "when `hostUsers` is false"},
	{since: 35, words: `"PreferClose" is deprecated`},
	{since: 35, words: "driver names should be lowercase"},
	{since: 36, words: "spec.externalIPs is deprecated"},
	{since: 36, words: "must not be set to 'RestartContainer' for non-sidecar initContainers"},
	{since: 37, field: "distinctAttribute"},
	{since: 37, field: "template.spec.volumes[].image.reference"},
}

// earlierRules are errors that the linked release no longer has, and whose gate, if they had one, it has lost.
var earlierRules = []earlierRule{
	{goneIn: 33, gate: "PodLifecycleSleepActionAllowZero", check: sleepOfZero},
	{goneIn: 33, gate: "RelaxedDNSSearchValidation", check: relaxedSearchDomains},
	{goneIn: 33, check: exposedKubeletPort},
	{goneIn: 33, check: changedHistoryLimit},
	{goneIn: 33, check: attributesClassScope},
	{goneIn: 34, check: containerRestartPolicy},
	{goneIn: 34, subresource: Resize, check: loweredMemoryLimit},
}
