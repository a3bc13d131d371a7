package flux_test

import (
	"testing"

	"github.com/kubevet/kubevet/test/scenario"
)

func TestKustomizations(t *testing.T) { scenario.Run(t, "kustomizations.txt", "source.txt") }

func TestSources(t *testing.T) { scenario.Run(t, "sources.txt", "source.txt") }

func TestArtifactGenerators(t *testing.T) { scenario.Run(t, "generators.txt", "source.txt") }

func TestVariables(t *testing.T) { scenario.Run(t, "variables.txt", "source.txt") }

func TestReleases(t *testing.T) { scenario.Run(t, "releases.txt", "source.txt", "chart.txt") }

func TestValues(t *testing.T) { scenario.Run(t, "values.txt", "source.txt", "chart.txt") }
