package main

import (
	"bytes"
	"os"
	"testing"
)

func TestEmbeddedCRDIsCurrent(t *testing.T) {
	want, err := derive()
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile("../crd.gen.json"); err != nil || !bytes.Equal(got, want) {
		t.Errorf("crd.gen.json is not the module's CRD (%v): run make generate", err)
	}
}
