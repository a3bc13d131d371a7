// Package api holds the wire types, generated from openapi.yaml. The Go client is in api/client.
package api

//go:generate go run github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0 -config types.cfg.yaml ../openapi.yaml
