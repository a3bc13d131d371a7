package conformance

import (
	"testing"

	"github.com/kubevet/kubevet/api"
)

// TestBuiltInKinds holds the default verdict against a create, and against kubectl's patch for an update.
func TestBuiltInKinds(t *testing.T) {
	compareBuiltIns(t, api.ApplyWayAny, *mutantCount)
}

func TestServerSideApply(t *testing.T) {
	compareBuiltIns(t, api.ApplyWayServer, *mutantCount)
}

func compareBuiltIns(t *testing.T, way api.ApplyWay, count int) {
	t.Parallel()
	c := newComparison(t, way)
	seeds, updates := c.seeds(t), count*2/5
	c.creates(seeds, count-updates)
	// The creates have made the objects that they name, of which some are seeds.
	c.cluster = startCluster(t, way)
	c.updates(c.installSeeds(seeds), updates)
}
