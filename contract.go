// Package kubevet embeds the HTTP contract. The checks are in package policy.
package kubevet

import _ "embed"

// Contract is openapi.yaml as it was written.
//
//go:embed openapi.yaml
var Contract []byte
