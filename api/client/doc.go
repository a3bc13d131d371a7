// Package client calls a kubevet server. It is generated from openapi.yaml.
package client

//go:generate go run github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0 -config client.cfg.yaml ../../openapi.yaml
