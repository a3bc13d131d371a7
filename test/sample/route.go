package sample

import (
	"fmt"
	"math/rand/v2"
)

// RouteCRD defines the objects that Route makes. It has defaults, patterns, a keyed list and CEL rules.
const RouteCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: routes.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {plural: routes, kind: Route}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            status:
              type: object
              properties:
                attached: {type: integer, minimum: 0}
            spec:
              type: object
              required: [host, rules]
              x-kubernetes-validations:
                - {rule: "self.timeout >= self.retries", message: timeout must cover the retries}
              properties:
                host:
                  type: string
                  maxLength: 253
                  pattern: '^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$'
                  x-kubernetes-validations: [{rule: "self == oldSelf", message: host is immutable}]
                timeout: {type: integer, default: 30}
                retries: {type: integer, minimum: 0, default: 2}
                rules:
                  type: array
                  maxItems: 16
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name, path]
                    x-kubernetes-validations:
                      - {rule: "self.match != 'Prefix' || self.path.startsWith('/')", message: a prefix starts with a slash}
                    properties:
                      name: {type: string, maxLength: 63}
                      path: {type: string, maxLength: 1024}
                      match: {type: string, enum: [Prefix, Exact, Pattern], default: Prefix}
                      backend:
                        type: object
                        properties:
                          service: {type: string}
                          port: {type: integer, minimum: 1, maximum: 65535}
`

// Route is a custom resource of RouteCRD.
func Route(r *rand.Rand, name string, broken bool) string {
	text := header(r, "example.com/v1", "Route", name) + fmt.Sprintf("spec:\n  host: %s.example.com\n  retries: %s\n  rules:\n", name, either(broken, "3", "-1"))
	for i := range 1 + r.IntN(4) {
		text += fmt.Sprintf("    - name: rule-%d\n      path: /%s/%d\n      backend:\n        service: %s\n        port: %d\n",
			i, pick(r, "api", "static", "admin"), r.IntN(100), name, 8000+r.IntN(1000))
	}
	return text
}
