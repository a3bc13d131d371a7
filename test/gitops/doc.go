// Package gitops runs the binary's --pull, its cache and its catalogs against real hosts on loopback.
package gitops
