// Package conformance compares kubevet with a real kube-apiserver. It holds only tests, which
// docs/conformance.md describes.
package conformance
