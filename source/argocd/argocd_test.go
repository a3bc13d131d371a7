package argocd_test

import (
	"testing"

	"github.com/kubevet/kubevet/test/scenario"
)

func TestTools(t *testing.T) { scenario.Run(t, "tools.txt") }

func TestKustomize(t *testing.T) { scenario.Run(t, "kustomize.txt") }

func TestHelm(t *testing.T) { scenario.Run(t, "helm.txt", "chart.txt") }

func TestApplicationSets(t *testing.T) { scenario.Run(t, "sets.txt", "chart.txt") }
