package lint_test

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/test/policytest"
)

func TestSecretNewline(t *testing.T) {
	expectRule(t, finding.SecretNewline, policytest.Examples{
		"a value that was encoded with echo": secret("data:\n  password: aHVudGVyMgo=") + fromKey("secretKeyRef", "password # warning secret-newline"),
		"a block of text":                    secret("stringData:\n  password: |\n    hunter2") + fromKey("secretKeyRef", "password # warning secret-newline"),
		"a block of text at the end of a file with no last line break": fromKey("secretKeyRef", "password # warning secret-newline") +
			strings.TrimSuffix(secret("stringData:\n  password: |\n    hunter2"), "\n"),
		"all keys as variables": secret("data:\n  PASSWORD: aHVudGVyMgo=") + pod(container(`
envFrom:
- secretRef:
    name: settings # warning secret-newline: "PASSWORD"
`)),
		"a value with no line break": secret("data:\n  password: aHVudGVyMg==") + fromKey("secretKeyRef", "password"),
		"a file of several lines":    secret("stringData:\n  password: |\n    one\n    two") + fromKey("secretKeyRef", "password"),
		"a value that is only mounted": secret("data:\n  password: aHVudGVyMgo=") + pod(container("")+`
volumes:
- name: files
  secret:
    secretName: settings
`),
	})
}

func secret(body string) string { return object("v1", "Secret", "settings", body) }
