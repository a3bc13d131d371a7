package policy_test

import (
	"fmt"

	_ "github.com/kubevet/kubevet/internal/heap"
	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/manifest"
)

var checker = func() *policy.Checker {
	c, err := policy.New(policy.Config{})
	if err != nil {
		panic(err)
	}
	return c
}()

// files names the texts a.yaml, b.yaml and so on.
func files(texts ...string) []manifest.Source {
	var sources []manifest.Source
	for i, text := range texts {
		sources = append(sources, manifest.NewSource(fmt.Sprintf("%c.yaml", 'a'+i), []byte(text)))
	}
	return sources
}
