// Package oldest holds the tests that target the oldest Kubernetes version. They need a package of
// their own, because a process can have only one target.
package oldest
