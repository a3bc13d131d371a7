package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/kubevet/kubevet/policy/manifest"
)

// readToken returns "" only when no file is named: an empty file must not turn the token off.
func readToken(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("read the token: %w", err)
	}
	words := strings.Fields(string(manifest.NewSource(path, data).Text))
	if len(words) != 1 {
		return "", fmt.Errorf("%s must hold one token, and nothing else", path)
	}
	return words[0], nil
}
