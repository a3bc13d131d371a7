package source_test

import (
	"testing"

	"github.com/kubevet/kubevet/test/scenario"
)

func TestRoots(t *testing.T) { scenario.Run(t, "roots.txt") }

func TestClusters(t *testing.T) { scenario.Run(t, "clusters.txt") }

func TestUnmatchedPatches(t *testing.T) { scenario.Run(t, "patches.txt") }

func TestWaysToApply(t *testing.T) { scenario.Run(t, "deployers.txt") }
