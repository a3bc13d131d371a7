// Command library uses kubevet's core from Go. It prints the errors in one file.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/kubevet/kubevet/policy"
	"github.com/kubevet/kubevet/policy/manifest"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("name one file")
	}
	data, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	checker, err := policy.New(policy.Config{KubernetesVersion: "1.36"})
	if err != nil {
		log.Fatal(err)
	}
	report, err := checker.Check(context.Background(), policy.Request{Files: []manifest.Source{manifest.NewSource(os.Args[1], data)}})
	if err != nil {
		log.Fatal(err)
	}
	for _, result := range report.Results {
		for _, f := range result.Errors {
			fmt.Printf("%s:%d: %s: %s\n", result.Source, f.Line, f.Field, f.Message)
		}
	}
}
